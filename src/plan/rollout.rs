//! Plans that move among the versions that a template has: promote, roll back and prune.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::activation::{Activation, Intent};
use super::lineage::Lineage;
use super::marks::{self, Mark};
use super::observed::{Observed, ObservedVersion, OrNeed};
use super::step::{Action, Step};
use super::{retention, testing};
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::{StoredVariable, differing};

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Rollout {
    /// Activate the version with this name or id, or `latest`.
    Promote {
        version: String,
        /// It must pass a test first.
        #[serde(default)]
        test: bool,
    },
    /// Test the version with this name or id, and activate nothing.
    Test { version: String },
    /// Activate the version that was live before, and with `hold` keep runs from undoing that.
    Rollback { hold: bool },
    /// Archive all but the active version and the newest `keep` others.
    Prune { keep: usize },
}

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RolloutPlan {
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

pub fn plan(rollout: &Rollout, observed: &Observed) -> OrNeed<RolloutPlan> {
    let history = observed.history()?;
    let is_other = |version: &&ObservedVersion| !observed.is_live(&version.id);
    let (target, intent) = match rollout {
        Rollout::Prune { keep } => {
            return prune(retention::archive(history.iter().rev().filter(is_other), *keep), observed);
        }
        Rollout::Promote { version, .. } | Rollout::Test { version } => {
            (observed.look_up(version)?.map_err(|error| *error), Intent::Promote)
        }
        Rollout::Rollback { hold } => {
            let mut earlier = Lineage { history, observed }.walk().into_iter().skip(1).map(|at| &history[at]);
            let target = earlier.find(|version| !version.archived).ok_or_else(|| {
                Diagnostic::error(Code::NoOlderVersion, "there is no older version to roll back to").detail(
                    "Versions that failed, are archived, were rolled back or were only staged are passed over. \
                     Promote one by name instead.",
                )
            });
            (target, if *hold { Intent::Hold } else { Intent::RollBack })
        }
    };
    match target {
        Ok(version) if version.is_built() && matches!(rollout, Rollout::Test { .. }) => {
            Ok(test(version, observed))
        }
        Ok(version) if version.is_built() => {
            activate(version, intent, matches!(rollout, Rollout::Promote { test: true, .. }), observed)
        }
        Ok(version) => {
            let summary = format!("version {} cannot be used: its build is {}", version.name, version.status);
            Ok(refuse(Diagnostic::error(Code::VersionNotBuilt, summary)))
        }
        Err(error) => Ok(refuse(error)),
    }
}

fn prune(mut steps: Vec<Step>, observed: &Observed) -> OrNeed<RolloutPlan> {
    let workspaces = if steps.is_empty() { None } else { observed.workspaces()? }.unwrap_or_default();
    let mut in_use = Vec::new();
    steps.retain(|step| match &step.action {
        Action::Archive { id, .. } if workspaces.iter().any(|it| it.version_id == *id) => {
            in_use.push(id.clone());
            false
        }
        _ => true,
    });
    Ok(RolloutPlan { steps, in_use, ..RolloutPlan::default() })
}

fn test(version: &ObservedVersion, observed: &Observed) -> RolloutPlan {
    if version.archived {
        let error = Diagnostic::error(Code::TestImpossible, format!("version {} is archived", version.name));
        return refuse(
            error.detail(
                "Coder makes no workspace on such a version. Unarchive it, or promote it with a test.",
            ),
        );
    }
    let passed = || marks::join(version.text(), (!observed.is_live(&version.id)).then_some(Mark::Staged));
    let step = testing::step(
        0,
        Some(&version.id),
        &version.name,
        testing::is_untested(version).then(passed),
        observed,
    );
    RolloutPlan { version_id: Some(version.id.clone()), steps: vec![step], ..RolloutPlan::default() }
}

fn refuse(error: Diagnostic) -> RolloutPlan {
    RolloutPlan { diagnostics: vec![error], ..RolloutPlan::default() }
}

fn by_name(variables: &[StoredVariable]) -> impl Iterator<Item = (&str, &StoredVariable)> {
    variables.iter().map(|variable| (variable.name.as_str(), variable))
}

fn activate(
    version: &ObservedVersion,
    intent: Intent,
    is_tested: bool,
    observed: &Observed,
) -> OrNeed<RolloutPlan> {
    let mut plan = RolloutPlan { version_id: Some(version.id.clone()), ..RolloutPlan::default() };
    let Some(live) = observed.live()?.filter(|live| live.id != version.id) else { return Ok(plan) };
    plan.variables = differing(
        by_name(observed.variables_of(live)?),
        by_name(observed.variables_of(version)?),
        |_, old, new| !old.sensitive && !new.sensitive && old.value == new.value,
    );
    if version.archived {
        plan.steps
            .push(Action::Unarchive { entry: 0 }.because(format!("Unarchive version {}", version.name)));
    }
    plan.steps.extend(is_tested.then(|| testing::step(0, Some(&version.id), &version.name, None, observed)));
    let reason = format!("Activate version {} in place of {}", version.name, live.name);
    // A second rollback must not reject the version that the first one has just gone back to.
    let insists = intent != Intent::Promote;
    let activation = Activation { intent, over: live.id.clone(), insists, is_new: false, began_ms: None };
    plan.steps.push(Action::Activate { entry: 0, activation }.because(reason));
    Ok(plan)
}
