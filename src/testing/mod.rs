//! A test with real workspaces: which ones it makes, with which values, and what counts as a loss.

mod cases;
mod covering;
mod forms;
mod losses;
mod prebuilds;
mod request;
#[cfg(test)]
mod tests;
mod updates;
mod usage;

use serde::Deserialize;
use tsify::Tsify;

use crate::diff::Snapshot;
use crate::rollout::Capacity;
pub use cases::plan;
use covering::Suspicion;
use forms::Version;
pub use losses::{Upgrade, losses};
pub use request::TestRequest;
use request::{BuiltVersion, FreshTrial};

/// Each has a machine running.
const MOST_AT_ONCE: usize = 8;

/// How many test workspaces a run has at once: half of the provisioners, so that people's own builds go on.
pub fn room(capacity: &Capacity) -> usize {
    capacity.able().div_ceil(2).clamp(1, MOST_AT_ONCE)
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FailedTrial {
    tested: BuiltVersion,
    is_classic: bool,
    failed: FreshTrial,
    passed: Vec<FreshTrial>,
    workspaces: Vec<request::WorkspaceInUse>,
}

pub fn suspect(FailedTrial { tested, is_classic, failed, passed, workspaces }: &FailedTrial) -> Suspicion {
    let variables = tested.snapshot.as_ref().map(Snapshot::values);
    covering::suspect(&Version::new(tested, variables.as_ref(), *is_classic), failed, passed, workspaces)
}
