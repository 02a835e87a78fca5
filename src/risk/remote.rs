//! What is found inside a remote module, said to somebody who can only change its call.

use super::finding::Finding;
use super::{Change, Outcome};
use crate::workspace::Program;
use crate::workspace::address::Address;
use crate::workspace::program::key_of;

/// A call's name, with its releases in the two versions.
pub struct Releases {
    name: String,
    before: Option<String>,
    after: Option<String>,
    is_added: bool,
    is_removed: bool,
}

impl Releases {
    pub fn of(change: &Change, call: &Address) -> Self {
        let key = key_of(call);
        let release = |program: &Program| {
            let written = || program.find(call)?.constant("version");
            program.remote(&key).and_then(|it| it.version.clone()).or_else(written)
        };
        Self {
            before: release(change.old),
            after: release(change.new),
            is_added: change.old.find(call).is_none(),
            is_removed: change.new.find(call).is_none(),
            name: key,
        }
    }

    /// Such as `dotfiles 1.2.0 → 1.4.2`.
    pub fn title(&self) -> String {
        match (&self.before, &self.after) {
            (Some(before), Some(after)) if before != after => format!("{} {before} → {after}", self.name),
            (_, Some(only)) | (Some(only), None) => format!("{} {only}", self.name),
            (None, None) => self.name.clone(),
        }
    }

    pub fn advice(&self) -> String {
        let name = &self.name;
        match &self.before {
            _ if self.is_added => format!("Leave {name} out, or see whether one of its inputs avoids this."),
            _ if self.is_removed => format!("Keep {name}."),
            Some(before) if self.after.as_ref() != Some(before) => format!("Stay on {name} {before}."),
            _ => format!("Keep the source and the inputs of {name} as they were."),
        }
    }
}

pub fn in_callers_words(change: &Change, mut finding: Finding) -> Finding {
    let Some(entry) = finding.entry.take() else { return finding };
    let releases = Releases::of(change, &entry.address);
    let risk = &mut finding.risk;
    risk.summary = format!("{}: {}", releases.title(), risk.summary);
    let is_note = risk.outcome == Outcome::Fine && risk.code != super::RiskCode::ValueLost;
    if !finding.advises_caller && !is_note {
        risk.detail = releases.advice();
    }
    // What is gone from a module that stays is still the doing of its call.
    if let Some(call) = change.new.find(&entry.address).filter(|_| risk.gone) {
        (risk.location, risk.gone) = (Some(crate::workspace::Entry::locate(&call)), false);
    }
    finding
}
