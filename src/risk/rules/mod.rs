//! The rules. Each reads one update, and knows nothing of the others.

mod accounts;
mod destroyed;
mod dropped_values;
mod failures;
mod floating_modules;
mod provider_versions;
mod provisioners;
mod refused_values;
mod replaced;
mod unread_modules;

pub use provisioners::workspace_tags;
pub use refused_values::offer_mutability;
pub use unread_modules::Built;

use super::finding::{Finding, TRY_IT};
use super::update::Update;
use super::{Outcome, RiskCode, Settlement};
use crate::workspace::Program;

/// What no workspace's values bear on.
pub fn of_sources(old: &Program, new: &Program) -> Vec<Finding> {
    [failures::undeclared(old, new), provider_versions::find(old, new)].concat()
}

pub fn all(update: &Update) -> Vec<Finding> {
    if let Some(finding) = blindness(update) {
        return vec![finding];
    }
    let renames = dropped_values::renames(update);
    let found = [
        refused_values::find(update),
        dropped_values::find(update, &renames),
        destroyed::find(update),
        replaced::find(update, &renames),
        provisioners::find(update),
        failures::find(update),
        unread_modules::find(update),
        floating_modules::find(update),
        accounts::find(update),
        update.change.of_sources.clone(),
    ];
    found.into_iter().flatten().collect()
}

/// Where a version is seen only in part, nothing can be proven of it.
fn blindness(update: &Update) -> Option<Finding> {
    let (old, new) = (update.change.old, update.change.new);
    let (code, summary, fix) = if new.awaits_configuration() {
        (RiskCode::Unparsed, "a Terraform file is not known yet", "It is judged once Terraform applies.")
    } else if !old.is_complete() || !new.is_complete() {
        (
            RiskCode::Unparsed,
            "one of the two versions cannot be parsed in full",
            "Correct the syntax errors that inspect lists.",
        )
    } else if update.old.is_cut_short() || update.new.is_cut_short() {
        (RiskCode::TooComplex, "one of the two versions is too large to evaluate", TRY_IT)
    } else {
        return None;
    };
    let lasting = &update.old.stopped;
    let has_nothing_to_lose = old.is_complete()
        && !lasting.is_cut_short
        && lasting.unread_modules.is_empty()
        && !lasting.resources.iter().any(|it| update.earlier.holds_data(it));
    let outcome = if has_nothing_to_lose { Outcome::Unknown } else { Outcome::MayLoseData };
    let mut finding = Finding::new(outcome, code, "template", summary, fix);
    finding.risk.settled_by = new.awaits_configuration().then_some(Settlement::Values);
    Some(finding)
}
