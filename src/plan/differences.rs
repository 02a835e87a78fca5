//! How an entry differs from a version, in words that name files and variables but no values.

use super::desired::Strings;
use super::identity::{Identity, differing, pairs};
use super::memory::Record;
use super::observed::{Asking, Observed, ObservedVersion};
use super::tags;
use crate::terraform::same_value;

/// `a, b, c`, cut short where a reader would stop reading.
pub fn list(names: &[String]) -> String {
    const SHOWN: usize = 10;
    match names.split_at_checked(SHOWN) {
        Some((shown, rest)) if !rest.is_empty() => format!("{} and {} more", shown.join(", "), rest.len()),
        _ => names.join(", "),
    }
}

fn phrases<const N: usize>(groups: [(&str, Vec<String>); N]) -> Vec<String> {
    let groups = groups.into_iter().filter(|(_, names)| !names.is_empty());
    groups.map(|(label, names)| format!("{label} {}", list(&names))).collect()
}

fn files(before: &Strings, after: &Strings) -> Vec<String> {
    let [mut changed, mut added, mut removed, mut modes] = [const { Vec::new() }; 4];
    for path in differing(pairs(before), pairs(after), |old, new| old == new) {
        match (before.get(&path), after.get(&path)) {
            (None, _) => added.push(path),
            (_, None) => removed.push(path),
            (Some(old), Some(new)) if old.get(3..) == new.get(3..) => modes.push(path),
            _ => changed.push(path),
        }
    }
    phrases([("changed", changed), ("added", added), ("removed", removed), ("changed the mode of", modes)])
}

/// Differences from a version that is remembered, and whose files `manifest` lists.
pub fn from_record(identity: &Identity, record: &Record, manifest: &Strings) -> Vec<String> {
    let mut differences = files(manifest, &identity.contents.manifest);
    differences.extend(phrases([
        ("changed variable", identity.changed_values(record)),
        ("changed tag", identity.changed_tags(record)),
        ("changed trigger", identity.changed_triggers(record)),
    ]));
    differences
}

/// Differences from a version that is known only through the server. Variables with no given value
/// do not count, since inherited values never cause a build.
pub fn from_server(
    identity: &Identity,
    version: &ObservedVersion,
    observed: &Observed,
) -> Asking<Vec<String>> {
    let Some(contents) = observed.contents_of(version)? else {
        return Ok(vec![format!("the files of version {} cannot be read", version.name)]);
    };
    let (mut changed, mut hidden) = (Vec::new(), Vec::new());
    for stored in observed.variables_of(version)? {
        let Some(given) = identity.values.get(stored.name.as_str()) else { continue };
        let same = match identity.contents.variable(&stored.name) {
            Some(variable) => same_value(variable, given.value, &stored.value),
            None => given.value == stored.value,
        };
        if stored.sensitive {
            hidden.push(stored.name.clone());
        } else if !same {
            changed.push(stored.name.clone());
        }
    }
    changed.sort();
    hidden.sort();
    let mut differences = files(&contents.manifest, &identity.contents.manifest);
    differences.extend(phrases([
        ("changed variable", changed),
        ("changed tag", tags::changed(&identity.tags, &identity.contents.module, &version.tags)),
        ("Coder does not reveal secrets, so there is no comparing", hidden),
    ]));
    Ok(differences)
}
