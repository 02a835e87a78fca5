//! What a run says when a person has chosen the active version.

use crate::diagnostic::{Code, Diagnostic, Term};
use crate::plan::history::published;
use crate::plan::inputs::observed::{Observed, ObservedVersion, OrNeed};

/// For a caller with no memory of the active version.
pub fn by_hand(live: &ObservedVersion, observed: &Observed) -> OrNeed<Option<Diagnostic>> {
    Ok(published::is_foreign(live, observed)?.then(|| {
        let summary =
            format!("this replaces version {}, which was not made with cdktf-coder", live.with_author());
        Diagnostic::warning(Code::Drift, summary).detail(format!(
            "What was changed there is lost unless the source has it too. {}",
            Term::HowToPull.of(&live.name)
        ))
    }))
}

/// For a caller that remembers having left another version active.
pub fn outside(live: &ObservedVersion) -> Diagnostic {
    let summary = format!("version {} was activated outside Terraform", live.name);
    Diagnostic::warning(Code::Drift, summary).detail(format!(
        "It was made by {}. Applying activates the declared version in its place. {}",
        live.author,
        Term::HowToLeaveVersionsAlone
    ))
}

/// For a caller with no memory, whose source has not changed.
pub fn restored(live: &ObservedVersion) -> Diagnostic {
    let summary = format!("this replaces version {}, which someone activated", live.with_author());
    Diagnostic::warning(Code::Drift, summary).detail(Term::HowToPull.of(&live.name))
}

pub fn kept(live: &ObservedVersion) -> Diagnostic {
    let summary = format!("version {} stays active, since someone activated it", live.with_author());
    Diagnostic::warning(Code::DriftKept, summary).detail(format!(
        "The source has not changed since its own version was active. The next change replaces this one. {}",
        Term::HowToRestore
    ))
}

pub fn undoes_rollback(rejected: &ObservedVersion) -> Diagnostic {
    let summary = format!("this brings back version {}, which was rolled back", rejected.name);
    Diagnostic::warning(Code::Drift, summary)
        .detail("Correct the source first. A rollback with a hold would stay.")
}

pub fn held(version: &ObservedVersion) -> Diagnostic {
    let summary =
        format!("version {} was rolled back and is held, so the active version stays", version.name);
    Diagnostic::warning(Code::VersionHeld, summary).detail(format!(
        "Your source has the files and values of that version. Change them, and it goes live. {}",
        Term::HowToPromote.of(&version.name)
    ))
}
