//! How two versions differ, in words that name files and variables but no values.

use super::{Strings, differing, pairs};
use crate::diagnostic::prose::list;

#[derive(Debug, Default)]
pub struct Differences {
    /// Phrases, of which there is at least one if the content hashes differ.
    pub files: Vec<String>,
    pub variables: Vec<String>,
    /// Secrets that may or may not differ. They count as changed.
    pub uncompared: Vec<String>,
    pub tags: Vec<String>,
    pub triggers: Vec<String>,
}

impl Differences {
    pub fn is_empty(&self) -> bool {
        !self.are_visible() && self.uncompared.is_empty() && self.triggers.is_empty()
    }

    /// Whether Coder shows a difference, which it does not for secrets and triggers.
    pub fn are_visible(&self) -> bool {
        !(self.files.is_empty() && self.variables.is_empty() && self.tags.is_empty())
    }

    pub fn phrases(&self) -> Vec<String> {
        let others = phrases([
            ("changed variable", &self.variables),
            ("changed tag", &self.tags),
            ("changed trigger", &self.triggers),
            ("Coder does not reveal secrets, so there is no comparing", &self.uncompared),
        ]);
        [self.files.clone(), others].concat()
    }
}

fn phrases(groups: [(&str, &[String]); 4]) -> Vec<String> {
    let groups = groups.into_iter().filter(|(_, names)| !names.is_empty());
    groups.map(|(label, names)| format!("{label} {}", list(names))).collect()
}

/// For two trees that are known to differ.
pub fn files(before: &Strings, after: &Strings) -> Vec<String> {
    let [mut changed, mut added, mut removed, mut modes] = [const { Vec::new() }; 4];
    for path in differing(pairs(before), pairs(after), |_, old, new| old == new) {
        match (before.get(&path), after.get(&path)) {
            (None, _) => added.push(path),
            (_, None) => removed.push(path),
            (Some(old), Some(new)) if old.get(3..) == new.get(3..) => modes.push(path),
            _ => changed.push(path),
        }
    }
    let named = phrases([
        ("changed", &changed),
        ("added", &added),
        ("removed", &removed),
        ("changed the mode of", &modes),
    ]);
    if named.is_empty() { vec!["changed files".to_owned()] } else { named }
}
