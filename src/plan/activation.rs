//! Making a version the active one. Minutes may have passed since the plan, so this is decided again,
//! on a fresh look at the template, just before the writes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::drift;
use super::lineage::Lineage;
use super::marks::{self, Mark};
use super::observed::{Observed, ObservedVersion, OrNeed};
use crate::diagnostic::{Code, Diagnostic, Term};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Intent {
    /// The version is what a source comes to. It gives way to a hold, and to a newer run.
    Publish,
    /// Someone chose this version.
    Promote,
    /// Someone rejected the active version.
    RollBack,
    /// The same, and no run may publish the rejected one again.
    Hold,
}

/// On what terms a plan activates a version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Activation {
    pub intent: Intent,
    /// The id of the version that was active when the run began.
    pub over: String,
    /// It must replace no other.
    pub insists: bool,
    /// The run builds the version, so it has never been active.
    pub is_new: bool,
    /// See [`super::memory::Overlap::began_ms`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub began_ms: Option<f64>,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Write {
    Message { id: String, message: String },
    Unarchive,
    Activate,
}

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ActivationPlan {
    /// A mark is void on the active version, so in this order a run may die after any of them.
    pub writes: Vec<Write>,
    pub diagnostics: Vec<Diagnostic>,
    /// The version that is active afterwards.
    pub active_id: String,
}

pub fn plan(id: &str, activation: &Activation, observed: &Observed) -> OrNeed<ActivationPlan> {
    let history = observed.history()?;
    let place = |id: &str| history.iter().position(|version| version.id == id);
    let (Some(from), Some(to)) = (history.iter().position(|it| observed.is_live(&it.id)), place(id)) else {
        let error = Diagnostic::error(Code::VersionNotFound, "the version to activate is gone");
        return Ok(ActivationPlan { diagnostics: vec![error], ..ActivationPlan::default() });
    };
    let (live, target) = (&history[from], &history[to]);
    let leave = |diagnostic: Option<Diagnostic>, mark| ActivationPlan {
        writes: Vec::from_iter(remark(target, mark)),
        diagnostics: Vec::from_iter(diagnostic),
        active_id: live.id.clone(),
    };
    let mark = observed.mark_of(target);
    let has_moved = live.id != activation.over;
    if has_moved && activation.insists && (from != to || activation.intent == Intent::Hold) {
        return Ok(leave(Some(changed(live, "Nothing was activated.")), mark));
    }
    if from == to {
        return Ok(leave(None, None));
    }

    let mut diagnostics = Vec::new();
    if activation.intent == Intent::Publish {
        if mark == Some(Mark::Held) {
            return Ok(leave(Some(held(target)), mark));
        }
        let is_newer = from > to || activation.began_ms.is_some_and(|began| live.created_ms > began);
        if has_moved && is_newer {
            let mark = mark.or(activation.is_new.then_some(Mark::Staged));
            return Ok(leave(Some(superseded(target, live)), mark));
        }
        if has_moved {
            diagnostics.extend(drift::by_hand(live, observed)?);
        }
    }

    let lineage = Lineage { history, observed };
    let mut marks = match activation.intent {
        Intent::RollBack => vec![(from, Some(Mark::RolledBack))],
        Intent::Hold => vec![(from, Some(Mark::Held))],
        // A source that returns to an earlier state has given up what came after it.
        Intent::Publish if to < from && lineage.walk().contains(&to) => vec![(from, None)],
        Intent::Publish | Intent::Promote => lineage.advance_to(to),
    };
    for (at, other) in
        history.iter().enumerate().filter(|(at, _)| activation.intent == Intent::Promote && *at != to)
    {
        // An equal version would go on holding back what has just been chosen.
        if observed.mark_of(other) == Some(Mark::Held) && other.file_id == target.file_id {
            marks.push((at, Some(Mark::RolledBack)));
        }
    }
    let mut remarks = marks.into_iter().map(|(at, mark)| remark(&history[at], mark));
    let mut writes = Vec::from_iter(remarks.next().flatten());
    writes.extend(target.archived.then_some(Write::Unarchive));
    writes.push(Write::Activate);
    writes.extend(remark(target, None).into_iter().chain(remarks.flatten()));
    Ok(ActivationPlan { writes, diagnostics, active_id: target.id.clone() })
}

fn remark(version: &ObservedVersion, mark: Option<Mark>) -> Option<Write> {
    let message = marks::join(version.text(), mark);
    (message != version.message).then(|| Write::Message { id: version.id.clone(), message })
}

pub fn changed(live: &ObservedVersion, consequence: &str) -> Diagnostic {
    let summary = format!("the active version is {}, which is not the expected one", live.with_author());
    Diagnostic::error(Code::ActiveChanged, summary)
        .detail(format!("{consequence} Look at what that version changed, and then run this again."))
}

pub fn held(version: &ObservedVersion) -> Diagnostic {
    let summary =
        format!("version {} was rolled back and is held, so the active version stays", version.name);
    Diagnostic::warning(Code::VersionHeld, summary).detail(format!(
        "This source comes to the same. Change its files or values, or end the hold. {}",
        Term::HowToPromote.of(&version.name)
    ))
}

fn superseded(own: &ObservedVersion, live: &ObservedVersion) -> Diagnostic {
    let summary = format!("version {} is not activated: a newer one went live meanwhile", own.name);
    Diagnostic::warning(Code::Superseded, summary).detail(format!(
        "Version {} stays active. {}",
        live.with_author(),
        Term::HowToPromote.of(&own.name)
    ))
}
