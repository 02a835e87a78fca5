//! A version's past in one word, for listings.

use serde::Serialize;
use tsify::Tsify;

use crate::plan::inputs::observed::{Observed, ObservedVersion, OrNeed};
use crate::plan::marks::Mark;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum VersionState {
    Active,
    /// It has no mark that says otherwise, so it counts as having been active.
    Previous,
    Staged,
    Untested,
    RolledBack,
    Held,
    Failed,
}

#[derive(Debug, Serialize, Tsify)]
pub struct VersionStanding {
    pub id: String,
    pub state: VersionState,
    /// Without its marks.
    pub message: String,
}

pub fn of(version: &ObservedVersion, observed: &Observed) -> VersionState {
    if observed.is_live(&version.id) {
        return VersionState::Active;
    }
    if version.is_spoiled() {
        return VersionState::Failed;
    }
    match observed.mark_of(version) {
        Some(Mark::Built | Mark::Passed | Mark::Staged) => VersionState::Staged,
        Some(Mark::Untested) => VersionState::Untested,
        Some(Mark::RolledBack) => VersionState::RolledBack,
        Some(Mark::Held) => VersionState::Held,
        _ if !version.is_built() => VersionState::Staged,
        Some(Mark::ReplacedBy(_)) | None => VersionState::Previous,
    }
}

/// Oldest first.
pub fn of_all(observed: &Observed) -> OrNeed<Vec<VersionStanding>> {
    let standing = |version: &ObservedVersion| VersionStanding {
        id: version.id.clone(),
        state: of(version, observed),
        message: observed.message_of(version).text,
    };
    Ok(observed.history()?.iter().map(standing).collect())
}
