//! Where two sets of arguments differ, in the catalogue's terms.

use std::collections::{BTreeMap, BTreeSet};

use super::catalogue::{Argument, ResourceType};
use super::facts::is_unknown_to_plan;
use crate::hcl::{Likeness, Value};

/// An argument whose two values are not known to be the same.
pub struct Difference {
    /// With dots, and without indexes.
    pub path: String,
    pub old: Value,
    pub new: Value,
    /// Terraform will see a change, for the imagined workspace at least.
    pub is_sure: bool,
}

pub fn argument(value: &Value) -> Argument {
    match value.text() {
        _ if value.is_null() => Argument::Unset,
        Some(text) => Argument::Text(text.to_owned()),
        None => Argument::Other,
    }
}

/// The value at a dotted path, through the first of any nested blocks.
pub fn at_path<'v>(fields: &'v Value, path: &str) -> &'v Value {
    path.split('.').fold(fields, |value, name| match value.items() {
        _ if value.is_unknown() => value,
        Some([first, ..]) => first.field(name),
        _ => value.field(name),
    })
}

/// The nested blocks that a value stands for. A map counts as one, as JSON cannot tell the two apart.
fn blocks(value: &Value) -> Option<Vec<&Value>> {
    match value.items() {
        _ if value.is_null() => Some(Vec::new()),
        Some(items) => items.iter().all(|item| item.entries().is_some()).then(|| items.iter().collect()),
        None => value.entries().map(|_| vec![value]),
    }
}

/// Leaves out what is in both.
fn unmatched<'v>(own: &[&'v Value], others: &[&Value]) -> Vec<&'v Value> {
    let others: BTreeSet<_> = others.iter().map(|it| it.id()).collect();
    own.iter().copied().filter(|it| !others.contains(&it.id())).collect()
}

fn as_set(value: &Value) -> Value {
    let members =
        value.items().map(|items| items.iter().map(|it| (it.id(), it.clone())).collect::<BTreeMap<_, _>>());
    members.map_or_else(|| value.clone(), |members| Value::tuple(members.into_values()))
}

struct Comparison<'r> {
    row: &'r ResourceType,
    found: Vec<Difference>,
}

impl Comparison<'_> {
    fn likeness(&self, path: &str, old: &Value, new: &Value) -> Likeness {
        if self.row.takes_any_type {
            old.compare(new)
        } else if self.row.is_unordered(path) {
            as_set(old).compare_as_argument(&as_set(new))
        } else {
            old.compare_as_argument(new)
        }
    }

    fn fields(&mut self, path: &str, old: &Value, new: &Value) {
        let names: BTreeSet<_> =
            [old, new].into_iter().flat_map(Value::entries).flatten().map(|(name, _)| name).collect();
        for name in names {
            self.values(format!("{path}.{name}").trim_start_matches('.'), old.field(name), new.field(name));
        }
    }

    fn values(&mut self, path: &str, old: &Value, new: &Value) {
        let likeness = self.likeness(path, old, new);
        if likeness == Likeness::Same {
            return;
        }
        let Some((mut before, mut after)) = blocks(old).zip(blocks(new)).filter(|_| !self.row.takes_any_type)
        else {
            let samples = || old.sample().zip(new.sample());
            let is_sure = likeness == Likeness::Different
                || is_unknown_to_plan(new)
                || samples().is_some_and(|(old, new)| self.likeness(path, &old, &new) == Likeness::Different);
            return self.found.push(Difference {
                path: path.to_owned(),
                old: old.clone(),
                new: new.clone(),
                is_sure,
            });
        };
        // Blocks that only change places may be a set of which the catalogue does not know.
        let (only_before, only_after) = (unmatched(&before, &after), unmatched(&after, &before));
        let is_reordered = before.len() > 1 && only_before.is_empty() && only_after.is_empty();
        if self.row.is_unordered(path) {
            (before, after) = (only_before, only_after);
        }
        let start = self.found.len();
        for at in 0..before.len().max(after.len()) {
            let [old, new] = [&before, &after].map(|blocks| blocks.get(at).copied().unwrap_or(&Value::NULL));
            self.fields(path, old, new);
        }
        // An empty block says something by being there.
        if self.found.len() == start && before.len() != after.len() && old.items().or(new.items()).is_some() {
            self.found.push(Difference {
                path: path.to_owned(),
                old: old.clone(),
                new: new.clone(),
                is_sure: false,
            });
        }
        for difference in &mut self.found[start..] {
            difference.is_sure &= !is_reordered;
            // Whatever chose the blocks bears on each of their arguments.
            difference.new = difference.new.clone().taken_from(std::slice::from_ref(new));
        }
    }
}

pub fn differences(row: &ResourceType, old: &Value, new: &Value) -> Vec<Difference> {
    let mut comparison = Comparison { row, found: Vec::new() };
    comparison.fields("", old, new);
    comparison.found
}

/// Each argument that is set, by its path.
pub fn leaves(row: &ResourceType, fields: &Value) -> Vec<(String, Value)> {
    differences(row, &Value::NULL, fields).into_iter().map(|it| (it.path, it.new)).collect()
}
