//! Whether activating an entry's version would undo what a person chose: a rollback, or another version.
//!
//! A name, a secret that cannot be compared, a trigger or a forced build would bring a version back under
//! another id, so any in which Coder shows no difference from the entry counts as the entry's.

use super::matching::{Matcher, Wanted};
use crate::diagnostic::Diagnostic;
use crate::plan::history::{drift, published};
use crate::plan::inputs::desired::OnDrift;
use crate::plan::inputs::observed::{ObservedVersion, OrNeed};
use crate::plan::marks::Mark;

/// With the warning that says so.
#[derive(Clone)]
pub enum Choice {
    /// The entry's version is not activated.
    Stands(Diagnostic),
    IsUndone(Diagnostic),
}

/// For an active entry whose version, if it has been `found`, is not live.
pub fn at_stake(
    matcher: &Matcher,
    wanted: &Wanted,
    found: Option<&ObservedVersion>,
) -> OrNeed<Option<Choice>> {
    let observed = matcher.known.observed;
    let Some(live) = observed.live()? else { return Ok(None) };
    let is_same = |version: &ObservedVersion, wanted: &Wanted| -> OrNeed<bool> {
        Ok(found.is_some_and(|found| found.id == version.id)
            || !matcher.known.shows_difference(version, &wanted.proposal)?)
    };
    let newest_first = || observed.versions.iter().rev();

    observed.history()?;
    for version in newest_first().filter(|it| observed.mark_of(it) == Some(Mark::Held)) {
        if is_same(version, wanted)? {
            return Ok(Some(Choice::Stands(drift::held(version))));
        }
    }
    // A rollback with no hold is over once a newer version has been live.
    let newer = newest_first().take_while(|version| version.id != live.id);
    for version in found.into_iter().chain(newer).filter(|it| observed.mark_of(it) == Some(Mark::RolledBack))
    {
        if is_same(version, wanted)? {
            return Ok(Some(Choice::IsUndone(drift::undoes_rollback(version))));
        }
    }

    // A caller with state knows which version it left active.
    if !matcher.remembered.is_empty() {
        return Ok(None);
    }
    let Some(last) = published::last(observed)?.filter(|last| last.id != live.id) else { return Ok(None) };
    let as_then = matcher.wanted(wanted.index, wanted.entry, || Ok(Some(last)))?;
    if !is_same(last, as_then.as_ref().unwrap_or(wanted))? {
        return Ok(None);
    }
    Ok(Some(match matcher.on_drift {
        OnDrift::Keep => Choice::Stands(drift::kept(live)),
        OnDrift::Restore => Choice::IsUndone(drift::restored(live)),
    }))
}
