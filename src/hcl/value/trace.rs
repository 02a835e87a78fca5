//! A set that is cheap to unite with others, and is listed only on demand.

use std::collections::BTreeSet;
use std::rc::Rc;

/// Up to this many members are copied. Larger sets are shared, so that a long chain stays linear.
const FEW: usize = 8;

#[derive(Clone, Debug)]
pub struct Trace<T>(Option<Rc<Node<T>>>);

#[derive(Debug)]
struct Node<T> {
    members: Vec<T>,
    parts: Vec<Rc<Node<T>>>,
}

impl<T: Clone + Ord> Trace<T> {
    pub const EMPTY: Self = Self(None);

    pub fn of(member: T) -> Self {
        Self(Some(Rc::new(Node { members: vec![member], parts: Vec::new() })))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn union(traces: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<_> = traces.into_iter().filter_map(|trace| trace.0).collect();
        parts.dedup_by(|a, b| Rc::ptr_eq(a, b));
        if parts.len() < 2 {
            return Self(parts.pop());
        }
        let mut members = BTreeSet::new();
        let is_few = parts.iter().all(|part| {
            members.extend(&part.members);
            part.parts.is_empty() && members.len() <= FEW
        });
        Self(Some(Rc::new(if is_few {
            Node { members: members.into_iter().cloned().collect(), parts: Vec::new() }
        } else {
            Node { members: Vec::new(), parts }
        })))
    }

    /// Sorted.
    pub fn list(&self) -> Vec<T> {
        let (mut members, mut seen) = (BTreeSet::new(), BTreeSet::new());
        let mut pending = Vec::from_iter(&self.0);
        while let Some(node) = pending.pop() {
            if seen.insert(Rc::as_ptr(node)) {
                members.extend(&node.members);
                pending.extend(&node.parts);
            }
        }
        members.into_iter().cloned().collect()
    }
}

/// Without recursion, which a long chain would overflow the stack with.
impl<T> Drop for Node<T> {
    fn drop(&mut self) {
        while let Some(part) = self.parts.pop() {
            if let Some(mut node) = Rc::into_inner(part) {
                self.parts.append(&mut node.parts);
            }
        }
    }
}
