//! Which old versions to archive.

use crate::diagnostic::prose::{counted, list};
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::inputs::observed::ObservedVersion;
use crate::plan::step::{Action, Step};

/// For a plan that is shown without these steps.
pub fn warn_of(steps: &[Step]) -> Option<Diagnostic> {
    let name =
        |step: &Step| if let Action::Archive { name, .. } = &step.action { Some(name.clone()) } else { None };
    let names: Vec<_> = steps.iter().filter_map(name).collect();
    (!names.is_empty()).then(|| {
        let summary = format!("applying archives {}: {}", counted(names.len(), "version"), list(&names));
        let detail =
            "Those that a workspace uses are left. No workspace can be built on an archived version.";
        Diagnostic::warning(Code::VersionsArchived, summary).detail(detail).attribute("keepVersions")
    })
}

/// Archives all but the first `keep` of the candidates that built, and every one that failed.
/// The candidates come newest first. `way_back` is kept too, unless none is to be.
pub fn archive<'a>(
    candidates: impl Iterator<Item = &'a ObservedVersion>,
    keep: usize,
    way_back: Option<&ObservedVersion>,
) -> Vec<Step> {
    let is_way_back = |version: &ObservedVersion| keep > 0 && way_back.is_some_and(|it| it.id == version.id);
    let mut built = 0;
    let mut steps = Vec::new();
    for version in candidates.filter(|version| !version.archived) {
        built += usize::from(version.is_built());
        let why = if version.is_spoiled() {
            "its build did not succeed".to_owned()
        } else if version.is_built() && built > keep && !is_way_back(version) {
            format!("the number of older versions to keep is {keep}")
        } else {
            continue;
        };
        let action = Action::Archive { id: version.id.clone(), name: version.name.clone() };
        steps.push(action.because(format!("Archive version {}: {why}", version.name)));
    }
    steps
}
