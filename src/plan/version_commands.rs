//! Plans for the commands that act on the versions that a template has: promote, test, roll back and prune.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::history::lineage::Lineage;
use super::history::retention;
use super::inputs::observed::{Observed, ObservedVersion, OrNeed};
use super::live::activation::{self, Activation, Intent};
use super::naming;
use super::step::{Action, Step};
use super::testing;
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::{StoredVariable, differing};

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum VersionCommand {
    /// Activate the version with this name or id, or `latest`.
    Promote {
        version: String,
        /// It must pass a test first.
        #[serde(default)]
        test: bool,
        /// It need not have passed an earlier one.
        #[serde(default)]
        force: bool,
    },
    /// Test the version with this name or id, and activate nothing.
    Test { version: String },
    /// Activate the version that was live before, and with `hold` keep runs from undoing that.
    Rollback { hold: bool },
    /// Archive all but the active version, the newest `keep` others, and the one to roll back to.
    Prune { keep: usize },
}

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct VersionCommandPlan {
    /// The version to activate, which the steps call entry 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version_id: Option<String>,
    /// The variables whose value in that version differs, or may differ, from the active version's.
    pub variables: Vec<String>,
    /// The ids of the versions that would be archived, but that a workspace uses.
    pub in_use: Vec<String>,
    pub steps: Vec<Step>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn plan(wanted: &VersionCommand, observed: &Observed) -> OrNeed<VersionCommandPlan> {
    let lineage = Lineage { history: observed.history()?, observed };
    let (found, intent) = match wanted {
        VersionCommand::Prune { keep } => return prune(*keep, &lineage),
        VersionCommand::Promote { version, .. } | VersionCommand::Test { version } => {
            (observed.look_up(version)?.map_err(|error| *error), Intent::Promote)
        }
        VersionCommand::Rollback { hold } => {
            let found = lineage.way_back(None).ok_or_else(|| {
                Diagnostic::error(Code::VersionNotFound, "there is no older version to roll back to").detail(
                    "Versions that failed, are archived, were rolled back or were never active are passed over. \
                     Promote one by name instead.",
                )
            });
            (found, if *hold { Intent::Hold } else { Intent::RollBack })
        }
    };
    let version = match found {
        Ok(version) if version.is_built() => version,
        Ok(version) => {
            let summary = format!("version {} cannot be used: its build is {}", version.name, version.status);
            return Ok(refuse(Diagnostic::error(Code::VersionNotBuilt, summary)));
        }
        Err(error) => return Ok(refuse(error)),
    };
    match *wanted {
        VersionCommand::Test { .. } => Ok(test(version, observed)),
        VersionCommand::Promote { test, force, .. } => {
            activate(version, Terms { intent, test, force }, observed)
        }
        _ => activate(version, Terms { intent, test: false, force: false }, observed),
    }
}

fn prune(keep: usize, lineage @ Lineage { history, observed }: &Lineage) -> OrNeed<VersionCommandPlan> {
    let others = history.iter().rev().filter(|version| !observed.is_live(&version.id));
    let mut steps = retention::archive(others, keep, lineage.way_back(None));
    let workspaces = if steps.is_empty() { None } else { observed.workspaces()? }.unwrap_or_default();
    let mut in_use = Vec::new();
    steps.retain(|step| match &step.action {
        Action::Archive { id, .. } if workspaces.iter().any(|it| it.version_id == *id) => {
            in_use.push(id.clone());
            false
        }
        _ => true,
    });
    Ok(VersionCommandPlan { steps, in_use, ..VersionCommandPlan::default() })
}

fn test(version: &ObservedVersion, observed: &Observed) -> VersionCommandPlan {
    if version.archived {
        let error = Diagnostic::error(Code::TestImpossible, format!("version {} is archived", version.name));
        return refuse(
            error.detail(
                "Coder makes no workspace on such a version. Unarchive it, or promote it with a test.",
            ),
        );
    }
    let step = testing::step(0, Some(&version.id), &version.name, false, observed);
    VersionCommandPlan {
        version_id: Some(version.id.clone()),
        steps: vec![step],
        ..VersionCommandPlan::default()
    }
}

fn refuse(error: Diagnostic) -> VersionCommandPlan {
    VersionCommandPlan { diagnostics: vec![error], ..VersionCommandPlan::default() }
}

fn by_name(variables: &[StoredVariable]) -> impl Iterator<Item = (&str, &StoredVariable)> {
    variables.iter().map(|variable| (variable.name.as_str(), variable))
}

struct Terms {
    intent: Intent,
    test: bool,
    force: bool,
}

fn activate(version: &ObservedVersion, terms: Terms, observed: &Observed) -> OrNeed<VersionCommandPlan> {
    let Terms { intent, test, force } = terms;
    let mut plan =
        VersionCommandPlan { version_id: Some(version.id.clone()), ..VersionCommandPlan::default() };
    let Some(live) = observed.live()? else { return Ok(plan) };
    // A second rollback must not reject the version that the first one has just gone back to.
    let insists = intent != Intent::Promote;
    let activation = Activation { intent, over: live.id.clone(), insists, is_forced: force, began_ms: None };
    let action = Action::Activate { entry: 0, activation };
    if live.id == version.id {
        let held = activation::holds_ended_by(version, observed)?;
        let reason =
            held.first().map(|held| format!("End the hold on version {}, which is the same", held.name));
        plan.steps.extend(reason.map(|reason| action.because(reason)));
        return Ok(plan);
    }
    if version.is_untested() && !test && !force {
        return Ok(refuse(activation::untested(version)));
    }

    plan.variables = differing(
        by_name(observed.variables_of(live)?),
        by_name(observed.variables_of(version)?),
        |_, old, new| !old.sensitive && !new.sensitive && old.value == new.value,
    );
    if version.archived {
        plan.steps
            .push(Action::Unarchive { entry: 0 }.because(format!("Unarchive version {}", version.name)));
    }
    plan.steps.extend(test.then(|| testing::step(0, Some(&version.id), &version.name, true, observed)));
    let [next, live] = [version, live].map(|it| naming::existing(it, &it.name));
    plan.steps.push(action.because(format!("Activate {next}, no build; it replaces {live}")));
    Ok(plan)
}
