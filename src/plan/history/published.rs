//! Which version the source last came to, for a caller that keeps no state. If another one is active,
//! a person chose that.

use crate::plan::inputs::observed::{Observed, ObservedVersion, OrNeed};
use crate::plan::marks::Mark;

/// How many versions are downloaded, at most, to find one that was made with cdktf-coder.
const MOST_DOWNLOADS: usize = 10;

/// Coder names a version `adjective_surname` and a number when it is given no name. We always give one.
fn is_named_by_coder(version: &ObservedVersion) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    let words = version.name.trim_end_matches(|c: char| c.is_ascii_digit());
    words != version.name
        && words.split_once('_').is_some_and(|(first, second)| is_word(first) && is_word(second))
}

/// Coder does not say how a version was made, but neither its editor nor its CLI packs files or names
/// versions as we do.
pub fn is_foreign(version: &ObservedVersion, observed: &Observed) -> OrNeed<bool> {
    if is_named_by_coder(version) {
        return Ok(true);
    }
    if observed.contents_of(version)?.is_some_and(|contents| version.name.starts_with(contents.name_stem())) {
        return Ok(false);
    }
    // One of ours may be built from the stored file of an earlier one.
    let first_with_file = observed.history()?.iter().find(|it| it.file_id == version.file_id);
    Ok(observed.foreign_files.contains(&version.file_id)
        && first_with_file.is_none_or(|it| it.id == version.id))
}

/// Whether no run and no command has activated it. Coder's dashboard leaves the mark where it is.
fn is_waiting(version: &ObservedVersion, observed: &Observed) -> bool {
    match version.parts().mark {
        Some(Mark::Built | Mark::Passed | Mark::Staged) => true,
        Some(Mark::Untested) => !observed.is_live(&version.id),
        _ => false,
    }
}

/// The newest version of ours that has been active, once `next` has replaced the active one.
/// It is the one that says where the source went.
pub fn newest<'a>(
    observed: &'a Observed,
    next: Option<&ObservedVersion>,
) -> OrNeed<Option<&'a ObservedVersion>> {
    let is_next = |version: &ObservedVersion| next.is_some_and(|next| next.id == version.id);
    let has_been_active = |version: &&ObservedVersion| {
        let loses_its_mark = is_next(version) || next.is_some() && observed.is_live(&version.id);
        version.is_built()
            && !is_named_by_coder(version)
            && (loses_its_mark || !is_waiting(version, observed))
    };
    for version in observed.history()?.iter().rev().filter(has_been_active).take(MOST_DOWNLOADS) {
        // Only our builds wait with a mark, which spares the usual run a download.
        if is_waiting(version, observed) || !is_foreign(version, observed)? {
            return Ok(Some(version));
        }
    }
    Ok(None)
}

pub fn last(observed: &Observed) -> OrNeed<Option<&ObservedVersion>> {
    let Some(newest) = newest(observed, None)? else { return Ok(None) };
    Ok(match newest.parts().returned_to {
        Some(link) => observed.history()?.iter().find(|version| link.leads_to(&version.id)),
        None => Some(newest),
    })
}
