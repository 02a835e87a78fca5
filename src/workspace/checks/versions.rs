//! Constraints on Terraform or on a provider that no release can meet together.

use std::collections::{BTreeMap, BTreeSet};

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::terraform::versions::{LOCK_FILE, Range, Requirement, Subject, locked, requirements};
use crate::workspace::Program;

/// How many of one subject are tested for their part in a conflict.
const MOST_CONSTRAINTS: usize = 256;

struct Demand {
    requirement: Requirement,
    /// Who makes it, in words.
    maker: String,
    /// In the template's own files.
    location: Location,
}

pub fn check(program: &Program) -> Vec<Diagnostic> {
    let mut by_subject = BTreeMap::<Subject, Vec<Demand>>::new();
    let mut calls = program.calls();
    let mut folders = BTreeSet::new();
    calls.retain(|call| folders.insert(call.folder));
    for call in calls {
        for requirement in requirements(&call.module.files) {
            let maker = if call.folder.is_empty() { "the template".to_owned() } else { call.address.block() };
            let location = call.entry.clone().unwrap_or_else(|| requirement.location.clone());
            by_subject.entry(requirement.subject.clone()).or_default().push(Demand {
                requirement,
                maker,
                location,
            });
        }
    }
    let lock_file = program.sources.contents.files.iter().find(|file| file.path == LOCK_FILE);
    for requirement in lock_file.into_iter().flat_map(locked) {
        if let Some(demands) = by_subject.get_mut(&requirement.subject) {
            demands.push(Demand {
                location: requirement.location.clone(),
                requirement,
                maker: LOCK_FILE.to_owned(),
            });
        }
    }
    by_subject.iter().filter_map(|(subject, demands)| conflict(subject, demands)).collect()
}

fn is_met<'d>(demands: impl IntoIterator<Item = &'d Demand>) -> bool {
    let mut common = Range::default();
    demands.into_iter().for_each(|demand| common.narrow(&demand.requirement.range));
    !common.is_empty()
}

fn conflict(subject: &Subject, demands: &[Demand]) -> Option<Diagnostic> {
    if is_met(demands) {
        return None;
    }
    // Leaves out each one that the conflict does not need, the later ones first.
    let mut needed: Vec<_> = demands.iter().collect();
    for at in (0..needed.len()).rev().take(MOST_CONSTRAINTS) {
        let left_out = needed.remove(at);
        if is_met(needed.iter().copied()) {
            needed.insert(at, left_out);
        }
    }
    let name = match subject {
        Subject::Terraform => "Terraform".to_owned(),
        Subject::Provider(source) => format!("the provider {source}"),
    };
    let quoted = needed.iter().take(3).map(|it| format!("\"{}\" of {}", it.requirement.text, it.maker));
    let summary = format!("no release of {name} meets {}", quoted.collect::<Vec<_>>().join(" and "));
    let last = needed.last()?;
    let fix = match last.maker.as_str() {
        LOCK_FILE => "Run `terraform init -upgrade`, and keep the new lock file.",
        _ => "Widen a constraint, or take another release of the module.",
    };
    let warning = Diagnostic::warning(Code::VersionsConflict, summary);
    Some(warning.detail(format!("Coder cannot build the template. {fix}")).at(last.location.clone()))
}
