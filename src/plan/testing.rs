//! When a version is tested: before it goes live, and otherwise until it has passed once.

use serde::Deserialize;
use tsify::Tsify;

use super::inputs::observed::{Observed, OrNeed};
use super::marks::Mark;
use super::naming;
use super::step::{Action, Step};
use crate::diagnostic::{Code, Diagnostic};

/// `id` is absent for a version that is yet to be built.
pub fn step(entry: usize, id: Option<&str>, name: &str, goes_live: bool, observed: &Observed) -> Step {
    let from = observed
        .template
        .as_ref()
        .map(|it| it.active_version_id.clone())
        .filter(|live| Some(&live[..]) != id);
    Action::Test { entry, from, goes_live }.because(format!("Test {}", naming::planned(id, name, observed)))
}

pub fn after_create() -> Diagnostic {
    Diagnostic::warning(Code::TestAfterCreate, "a new template is live before its first version is tested").detail(
        "Coder makes no workspace without a template, so only the build is checked before it exists. A fresh \
         workspace is tested right afterwards. There is no earlier version to update from.",
    )
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum TestResult {
    Failed,
    Passed,
    /// And the run goes on to activate the version.
    PassedToGoLive,
}

/// The version's message with the result in it, if that is another. It is decided on a fresh look, since
/// someone may have held or activated the version during its test.
pub fn record(id: &str, result: TestResult, observed: &Observed) -> OrNeed<Option<String>> {
    let Some(version) = observed.version(id)? else { return Ok(None) };
    let message = observed.message_of(version);
    let mark = match (result, message.mark) {
        (_, Some(Mark::Held)) => return Ok(None),
        (TestResult::Failed, _) if observed.is_live(id) => return Ok(None),
        (TestResult::Failed, _) => Some(Mark::Untested),
        (_, Some(Mark::Untested)) if observed.is_live(id) => None,
        (TestResult::PassedToGoLive, Some(Mark::Untested | Mark::Staged | Mark::Built)) => Some(Mark::Passed),
        (TestResult::Passed, Some(Mark::Untested)) => Some(Mark::Staged),
        _ => return Ok(None),
    };
    Ok(Some(message.marked(mark).written()).filter(|written| *written != version.message))
}
