//! Warnings that a run replaces a version which someone else chose.

use super::observed::{Observed, ObservedVersion, OrNeed};
use crate::diagnostic::{Code, Diagnostic, Term};

/// Coder names a version `adjective_surname` and a number when it is given no name. We always give one.
fn is_named_by_coder(name: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let words = name.trim_end_matches(|c: char| c.is_ascii_digit());
    words != name && words.split_once('_').is_some_and(|(first, second)| is_word(first) && is_word(second))
}

/// For a caller with no memory of the active version. Coder does not say how a version was made, but
/// neither its editor nor its CLI packs files or names versions as we do.
pub fn by_hand(live: &ObservedVersion, observed: &Observed) -> OrNeed<Option<Diagnostic>> {
    let is_ours =
        observed.contents_of(live)?.is_some_and(|contents| live.name.starts_with(contents.name_stem()));
    // One of ours may be built from the stored file of an earlier one.
    let is_first_with_file =
        observed.history()?.iter().find(|it| it.file_id == live.file_id).is_none_or(|it| it.id == live.id);
    let is_foreign =
        observed.foreign_files.contains(&live.file_id) && is_first_with_file || is_named_by_coder(&live.name);
    Ok((is_foreign && !is_ours).then(|| {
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

pub fn kept(live: &ObservedVersion) -> Diagnostic {
    let summary = format!("version {} stays active in place of the declared one", live.with_author());
    Diagnostic::warning(Code::DriftKept, summary)
        .detail("It was activated outside Terraform, and is kept until the active entry changes.")
}

pub fn undoes_rollback(rejected: &ObservedVersion) -> Diagnostic {
    let summary = format!("this brings back version {}, which was rolled back", rejected.name);
    Diagnostic::warning(Code::Drift, summary)
        .detail("Correct the source first. A rollback with a hold would stay.")
}
