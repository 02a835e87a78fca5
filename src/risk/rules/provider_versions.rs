//! A provider that goes back to an earlier release, which may not read the state that a later one wrote.

use std::collections::BTreeMap;

use crate::diagnostic::Location;
use crate::risk::finding::Finding;
use crate::risk::{Outcome, RiskCode};
use crate::terraform::versions::{LOCK_FILE, Range, Subject, locked, requirements};
use crate::workspace::Program;

/// For each provider, the releases that all its constraints allow, and the constraint that ends soonest.
fn ranges(program: &Program) -> BTreeMap<String, (Range, Location)> {
    let mut all = Vec::new();
    for call in program.calls() {
        all.extend(requirements(&call.module.files).into_iter().map(|it| (it, call.entry.clone())));
    }
    let lock = program.sources.contents.files.iter().filter(|file| file.path == LOCK_FILE);
    all.extend(lock.flat_map(locked).map(|it| (it, None)));
    let mut ranges = BTreeMap::<String, (Range, Location)>::new();
    for (requirement, entry) in all {
        let Subject::Provider(source) = requirement.subject else { continue };
        let location = entry.unwrap_or(requirement.location);
        let (range, place) = ranges.entry(source).or_insert_with(|| (Range::default(), location.clone()));
        let end = range.end();
        range.narrow(&requirement.range);
        if range.end() != end {
            *place = location;
        }
    }
    ranges
}

pub fn find(old: &Program, new: &Program) -> Vec<Finding> {
    let earlier = ranges(old);
    let lowered = |(source, (range, location)): (String, (Range, Location))| {
        let (before, end) = (&earlier.get(&source)?.0, range.end()?);
        let is_lowered = before.end().map_or(end <= before.lowest(), |earlier_end| end < earlier_end);
        let summary = format!(
            "the provider {source} is held to an earlier release, which may not read the workspaces' state"
        );
        let fix = "Keep the earlier constraint, or try the update on a workspace.";
        is_lowered.then(|| {
            Finding::new(Outcome::Unknown, RiskCode::ProviderLowered, &source, summary, fix).at(location)
        })
    };
    ranges(new).into_iter().filter_map(lowered).collect()
}
