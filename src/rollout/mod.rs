//! Which workspace moves to the active version when, and why not.
//!
//! Like the plan, it asks for what it needs: the engine fetches that, and asks again.

mod clearance;
mod history;
mod options;
#[cfg(test)]
mod tests;
mod waves;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::{Diagnostic, Term};
use crate::risk::Outcome;
use clearance::{Clearance, JudgedUpdate, RolloutTarget, Values};
use history::BuildEnding::{Cancelled, Failed, Succeeded, UnderWay};
use history::BuildTransition::{self, Delete, Start, Stop};
use history::{History, PastBuild};
pub use options::RolloutOptions;
use options::{Policy, RolloutLimits};
pub use waves::{Capacity, default_parallel};

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RolloutWorkspace {
    pub owner_id: String,
    pub last_used_ms: f64,
    pub is_dormant: bool,
    /// It was built by someone else after the run had planned it.
    pub is_changed: bool,
    /// Newest first. Only the latest, until its history is asked for.
    pub builds: Vec<PastBuild>,
    pub has_history: bool,
    /// Those of its latest build, and of the earlier ones that may hold dropped values.
    pub has_values: bool,
    #[serde(default)]
    pub judged: Option<JudgedUpdate>,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RolloutRequest {
    pub options: RolloutOptions,
    pub target: RolloutTarget,
    /// The token's user.
    pub user_id: String,
    pub now_ms: f64,
    pub workspaces: Vec<RolloutWorkspace>,
}

/// In the order in which they go.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Route {
    /// Its last build failed or was cancelled, and its owner wants it running: one start.
    RepairRunning,
    /// The same, and its owner wants it stopped: one stop.
    RepairStopped,
    /// It is stopped: one stop, or a trial.
    Update,
    /// It is running: a stop and a start.
    Restart,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Decision {
    NeedsHistory,
    NeedsValues,
    NeedsRisks {
        #[tsify(type = "Record<string, string>")]
        sent: Values,
    },
    /// A rollout has left it half way. It must be brought to the state that is wanted.
    Finish {
        wanted: BuildTransition,
    },
    Move {
        route: Route,
        #[tsify(type = "Record<string, string>")]
        sent: Values,
        /// It is expected not to start, which a stop build would hide.
        needs_trial: bool,
    },
    Current {
        /// The start by which a rollout tried it on this version, if nobody has built it since.
        #[tsify(type = "string | null")]
        trial_id: Option<String>,
    },
    /// A later run may take it as it is.
    Waiting {
        reasons: Vec<String>,
    },
    Skipped {
        reasons: Vec<String>,
    },
}

#[derive(Debug, Serialize, Tsify)]
pub struct RolloutSchedule {
    /// For each workspace.
    pub decisions: Vec<Decision>,
    /// The places of those that move, in their order.
    pub order: Vec<usize>,
    /// How many of them each wave takes. Any that are left over wait.
    pub waves: Vec<usize>,
}

#[derive(Serialize, Tsify)]
pub struct CheckedRollout {
    limits: RolloutLimits,
    diagnostics: Vec<Diagnostic>,
}

pub fn check(options: &RolloutOptions) -> CheckedRollout {
    let Policy { limits, diagnostics, .. } = Policy::of(options);
    CheckedRollout { limits, diagnostics }
}

pub fn schedule(request: &RolloutRequest) -> RolloutSchedule {
    let policy = Policy::of(&request.options);
    let decisions: Vec<_> = request.workspaces.iter().map(|it| request.decide(&policy, it)).collect();
    let mut moves: Vec<_> = (decisions.iter().enumerate())
        .filter_map(|(at, decision)| match decision {
            Decision::Move { route, .. } => Some((*route, request.workspaces[at].last_used_ms as i64, at)),
            _ => None,
        })
        .collect();
    // The longest unused go first. So a bad version meets the same workspace in every run.
    moves.sort();
    // The first wave must prove the version, which takes workspaces that had no failure before.
    let waves = waves::sizes(&policy.waves, moves.len());
    let (repairs, sound): (Vec<_>, Vec<_>) = moves.into_iter().partition(|it| it.0 < Route::Update);
    let stopped = sound.iter().filter(|it| it.0 == Route::Update).count();
    let (first, rest) = sound.split_at(waves.first().map_or(0, |&size| size.min(stopped)));
    let order = first.iter().chain(&repairs).chain(rest).map(|it| it.2).collect();
    RolloutSchedule { decisions, order, waves }
}

/// The state that the owner of each workspace last asked for.
pub fn wanted(request: &RolloutRequest) -> Vec<BuildTransition> {
    request.workspaces.iter().map(|it| request.history(it).wanted()).collect()
}

fn waiting(reason: impl Into<String>) -> Decision {
    Decision::Waiting { reasons: vec![reason.into()] }
}

fn skipped(reason: &str) -> Decision {
    Decision::Skipped { reasons: vec![reason.to_owned()] }
}

impl RolloutRequest {
    fn history<'a>(&'a self, workspace: &'a RolloutWorkspace) -> History<'a> {
        let RolloutWorkspace { builds, owner_id, last_used_ms, .. } = workspace;
        History { builds, owner_id, user_id: &self.user_id, last_used_ms: *last_used_ms }
    }

    fn decide(&self, policy: &Policy, workspace: &RolloutWorkspace) -> Decision {
        let history = self.history(workspace);
        let latest = history.latest();
        let is_on_target = latest.version_id == self.target.version_id;
        if workspace.is_dormant {
            return if is_on_target && latest.ending == Succeeded {
                Decision::Current { trial_id: None }
            } else {
                skipped("dormant. A run takes it once its owner has activated it")
            };
        }
        let is_broken = matches!(latest.ending, Failed | Cancelled);
        if !workspace.has_history && (history.may_be_a_rollouts() || is_broken && !is_on_target) {
            return Decision::NeedsHistory;
        }
        if history.is_unfinished(&self.target.version_id) {
            return Decision::Finish { wanted: history.wanted() };
        }

        let route = match (latest.ending, history.wanted()) {
            (UnderWay, _) => return waiting("in a build. The next run takes it"),
            (_, Delete) => return skipped("its owner has tried to delete it"),
            (Succeeded, _) if is_on_target => {
                return Decision::Current { trial_id: history.stopped_trial().map(|it| it.id.clone()) };
            }
            _ if is_on_target => {
                return skipped("it has the active version, and its last build did not succeed");
            }
            (Succeeded, Stop) => Route::Update,
            (_, Stop) => Route::RepairStopped,
            (Failed, Start) => Route::RepairRunning,
            // After a cancelled build, what ran before it may be running still.
            (_, Start) => Route::Restart,
        };
        if route == Route::Restart
            && let Some(reason) = self.why_not_restart(policy, workspace)
        {
            return waiting(reason);
        }
        self.clear(policy, workspace, route)
    }

    fn why_not_restart(&self, policy: &Policy, workspace: &RolloutWorkspace) -> Option<String> {
        // A build does not count as use, but whoever has just started a workspace is about to use it.
        let idle_ms = self.now_ms - workspace.last_used_ms.max(workspace.builds[0].created_ms);
        match policy.restart_after_ms {
            _ if workspace.is_changed => {
                Some("started during the run, so it is left to its owner".to_owned())
            }
            None => Some(format!(
                "running. The next run takes those that have stopped, or use {}",
                Term::RestartIdle.of("2h")
            )),
            Some(least_ms) if idle_ms < least_ms => Some(
                "running, and not idle for long enough. A later run takes it, or give a shorter idle time"
                    .to_owned(),
            ),
            Some(_) => None,
        }
    }

    fn clear(&self, policy: &Policy, workspace: &RolloutWorkspace, route: Route) -> Decision {
        if !workspace.has_history {
            return Decision::NeedsHistory;
        }
        if !workspace.has_values {
            return Decision::NeedsValues;
        }
        if workspace.builds[0].values.is_none() {
            return skipped("its values cannot be read");
        }
        let clearance = Clearance { policy, target: &self.target, builds: &workspace.builds };
        let sent = clearance.values_to_send(workspace.judged.as_ref());
        let Some(judged) = workspace.judged.as_ref().filter(|it| it.sent == sent) else {
            return Decision::NeedsRisks { sent };
        };
        let reasons = clearance.objections(judged);
        if !reasons.is_empty() {
            return Decision::Skipped { reasons };
        }
        Decision::Move {
            route,
            sent,
            needs_trial: judged.risks.iter().any(|it| it.outcome == Outcome::Stuck),
        }
    }
}
