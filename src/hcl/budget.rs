//! What an evaluation may spend, so that hostile input ends quickly and within the stack.

use std::cell::Cell;

const DEFAULT_WORK: usize = 16 << 20;
/// Of expressions within expressions, through references and modules too.
const MAX_DEPTH: usize = 200;

/// Work is counted in bytes handled. Once it is spent, every result is unknown.
pub struct Budget {
    limit: usize,
    work: Cell<usize>,
    depth: Cell<usize>,
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(DEFAULT_WORK)
    }
}

impl Budget {
    /// What one expression counts as.
    pub const STEP: usize = 32;

    pub fn new(limit: usize) -> Self {
        Self { limit, work: Cell::new(0), depth: Cell::new(0) }
    }

    /// False once the budget is spent.
    pub fn spend(&self, work: usize) -> bool {
        self.work.update(|spent| spent.saturating_add(work));
        !self.is_spent()
    }

    pub fn exhaust(&self) {
        self.work.set(usize::MAX);
    }

    pub fn is_spent(&self) -> bool {
        self.work.get() > self.limit
    }

    pub fn spent(&self) -> usize {
        self.work.get().min(self.limit)
    }

    /// Takes one step down a recursion. None if the budget is spent, which going too deep also does.
    pub fn deeper<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.depth.get() >= MAX_DEPTH {
            self.exhaust();
        }
        if !self.spend(Self::STEP) {
            return None;
        }
        self.depth.update(|depth| depth + 1);
        let result = work();
        self.depth.update(|depth| depth - 1);
        Some(result)
    }
}
