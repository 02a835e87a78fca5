//! What a workspace's builds say: the state that its owner wants, and what a rollout has left half done.
//!
//! A rollout keeps no state, and a build has no field of ours. So each step that leaves a workspace in a
//! state that its owner did not ask for is made in a way that Coder's own clients never use:
//!
//! | Step              | Builds                                                                  |
//! | ----------------- | ----------------------------------------------------------------------- |
//! | A trial start     | A second stop of a stopped workspace, and at once a start that moves it |
//! | Half of a restart | A stop that moves a running workspace                                   |
//!
//! Later releases must read these the same way.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// How soon a trial start follows its stop, at the latest. It allows for retries.
const TRIAL_GAP_MS: f64 = 5.0 * 60_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum BuildTransition {
    Start,
    Stop,
    Delete,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum BuildEnding {
    UnderWay,
    Succeeded,
    Failed,
    Cancelled,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PastBuild {
    pub id: String,
    pub version_id: String,
    pub transition: BuildTransition,
    pub ending: BuildEnding,
    pub initiator_id: String,
    /// False if Coder reports a reason that a rollout's start would not have.
    pub has_our_reason: bool,
    pub created_ms: f64,
    #[serde(default)]
    pub completed_ms: Option<f64>,
    /// Where they were read.
    #[serde(default)]
    #[tsify(type = "Record<string, string>")]
    pub values: Option<BTreeMap<String, String>>,
}

use BuildEnding::{Cancelled, Failed, Succeeded, UnderWay};
use BuildTransition::{Delete, Start, Stop};

#[derive(Clone, Copy)]
pub struct History<'a> {
    /// Newest first, and never empty.
    pub builds: &'a [PastBuild],
    pub owner_id: &'a str,
    /// The token's user.
    pub user_id: &'a str,
    pub last_used_ms: f64,
}

impl<'a> History<'a> {
    pub fn latest(self) -> &'a PastBuild {
        &self.builds[0]
    }

    /// As it was before the latest build.
    fn earlier(self) -> Option<Self> {
        let builds = &self.builds[1..];
        // Only the last use is known, and one that came later says nothing of that time.
        let was_by_then = self.last_used_ms <= self.latest().created_ms;
        let last_used_ms = if was_by_then { self.last_used_ms } else { 0.0 };
        (!builds.is_empty()).then_some(Self { builds, last_used_ms, ..self })
    }

    /// What owners do to their own workspaces is theirs, unless the token is theirs too.
    pub fn may_be_a_rollouts(self) -> bool {
        let initiator = &self.latest().initiator_id;
        initiator != self.owner_id || initiator == self.user_id
    }

    fn is_moving_stop(self) -> bool {
        matches!(self.builds, [stop, before, ..] if stop.transition == Stop && stop.version_id != before.version_id)
            && self.may_be_a_rollouts()
    }

    /// Whether the latest build is a start that its initiator began at once after a stop of their own.
    fn is_prompt_start(self) -> bool {
        let [start, stop, ..] = self.builds else { return false };
        (start.transition, stop.transition) == (Start, Stop)
            && start.has_our_reason
            && start.initiator_id == stop.initiator_id
            && stop.completed_ms.is_some_and(|it| start.created_ms - it <= TRIAL_GAP_MS)
            && self.may_be_a_rollouts()
    }

    fn is_second_stop(self) -> bool {
        let [second, first, ..] = self.builds else { return false };
        (second.transition, first.transition, first.ending) == (Stop, Stop, Succeeded)
            && second.version_id == first.version_id
            && self.may_be_a_rollouts()
    }

    fn is_trial_start(self) -> bool {
        let follows = |it: Self| it.is_second_stop() && it.latest().version_id != self.latest().version_id;
        self.is_prompt_start() && self.earlier().is_some_and(follows)
    }

    /// The trial start that the latest build has stopped, on the same version.
    pub fn stopped_trial(self) -> Option<&'a PastBuild> {
        let start = self.earlier().filter(|it| it.is_trial_start())?.latest();
        let stop = self.latest();
        let is_its_stop = stop.transition == Stop
            && stop.version_id == start.version_id
            && stop.initiator_id == start.initiator_id;
        is_its_stop.then_some(start)
    }

    /// The state that the owner last asked for.
    pub fn wanted(self) -> BuildTransition {
        let before = || self.earlier().map_or(Stop, Self::wanted);
        let latest = self.latest();
        let was_running = |it: &PastBuild| (it.transition, it.ending) == (Start, Succeeded);
        match latest.transition {
            Delete => Delete,
            // To cancel is to take the request back.
            _ if latest.ending == Cancelled => before(),
            Start if self.is_trial_start() && self.last_used_ms <= latest.created_ms => Stop,
            Stop if self.is_moving_stop() && was_running(&self.builds[1]) => before(),
            transition => transition,
        }
    }

    /// The last build on another version, which a workspace would be put back to.
    pub fn origin(self) -> Option<&'a PastBuild> {
        self.builds.iter().find(|it| it.version_id != self.latest().version_id)
    }

    /// Whether the latest build is a rollout's, and more must follow or may have to.
    pub fn is_unfinished(self, target_id: &str) -> bool {
        let latest = self.latest();
        let is_restart = self.is_prompt_start() && self.earlier().is_some_and(|it| it.wanted() == Start);
        let is_trial = self.is_trial_start() && self.wanted() == Stop;
        if self.is_second_stop() {
            return latest.ending == UnderWay;
        }
        if !(is_trial || is_restart || self.is_moving_stop() || self.stopped_trial().is_some()) {
            return false;
        }
        let is_new_failure =
            latest.version_id == target_id && self.origin().is_some_and(|it| it.ending == Succeeded);
        match latest.ending {
            UnderWay => true,
            Failed if is_new_failure => true,
            _ => latest.transition != self.wanted(),
        }
    }
}
