//! When a version is tested: before it goes live, and otherwise until it has passed once.

use super::marks::{self, Mark};
use super::observed::{Observed, ObservedVersion};
use super::step::{Action, Step};
use crate::diagnostic::{Code, Diagnostic};

/// Unlike the other marks, this one holds on the active version too: a new template's first is live at once.
pub fn is_untested(version: &ObservedVersion) -> bool {
    marks::split(&version.message).1 == Some(Mark::Untested)
}

/// `id` is absent for a version that is yet to be built.
pub fn step(
    entry: usize,
    id: Option<&str>,
    name: &str,
    message: Option<String>,
    observed: &Observed,
) -> Step {
    let from = observed
        .template
        .as_ref()
        .map(|it| it.active_version_id.clone())
        .filter(|live| Some(&live[..]) != id);
    Action::Test { entry, from, message }.because(format!("Test version {name}"))
}

pub fn after_create() -> Diagnostic {
    Diagnostic::warning(Code::TestAfterCreate, "a new template is live before its first version is tested").detail(
        "Coder makes no workspace without a template, so only the build is checked before it exists. A fresh \
         workspace is tested right afterwards. There is no earlier version to update from.",
    )
}
