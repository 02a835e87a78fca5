//! Plans that move among the versions that a template has: promote, roll back and prune.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::observed::{Observed, ObservedVersion, OrNeed};
use super::retention;
use super::step::{Action, Step};
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::{StoredVariable, differing};

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Rollout {
    /// Activate the version with this name or id, or `latest`.
    Promote { version: String },
    /// Activate the newest version that built, is not archived and is older than the active one.
    /// Coder keeps no record of which versions were active.
    Rollback,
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
    pub steps: Vec<Step>,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn plan(rollout: &Rollout, observed: &Observed) -> OrNeed<RolloutPlan> {
    let history = observed.history()?;
    let is_other = |version: &&ObservedVersion| !observed.is_live(&version.id);
    let target = match rollout {
        Rollout::Prune { keep } => {
            let steps = retention::archive(history.iter().rev().filter(is_other), *keep);
            return Ok(RolloutPlan { steps, ..RolloutPlan::default() });
        }
        Rollout::Promote { version } => observed.look_up(version)?.map_err(|error| *error),
        Rollout::Rollback => {
            let older = history.iter().take_while(is_other);
            older.filter(|version| version.is_built() && !version.archived).last().ok_or_else(|| {
                Diagnostic::error(Code::NoOlderVersion, "there is no older version to roll back to")
                    .detail("Failed and archived versions are passed over. Promote one by name instead.")
            })
        }
    };
    match target {
        Ok(version) if version.is_built() => activate(version, observed),
        Ok(version) => {
            let summary =
                format!("version {} cannot be activated: its build is {}", version.name, version.status);
            Ok(refuse(Diagnostic::error(Code::VersionNotBuilt, summary)))
        }
        Err(error) => Ok(refuse(error)),
    }
}

fn refuse(error: Diagnostic) -> RolloutPlan {
    RolloutPlan { diagnostics: vec![error], ..RolloutPlan::default() }
}

fn by_name(variables: &[StoredVariable]) -> impl Iterator<Item = (&str, &StoredVariable)> {
    variables.iter().map(|variable| (variable.name.as_str(), variable))
}

fn activate(version: &ObservedVersion, observed: &Observed) -> OrNeed<RolloutPlan> {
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
    let reason = format!("Activate version {} in place of {}", version.name, live.name);
    plan.steps.push(Action::Activate { entry: 0 }.because(reason));
    Ok(plan)
}
