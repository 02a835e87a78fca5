//! Whether a plan makes its active entry's version the live one.

use super::activation::{self, Activation, Intent};
use super::desired::OnDrift;
use super::memory::Memory;
use super::observed::OrNeed;
use super::step::{Action, Step};
use super::versions::Outcome;
use super::{PlanRequest, drift};
use crate::diagnostic::{Code, Diagnostic};

#[derive(Default)]
pub struct Decision {
    pub step: Option<Step>,
    pub diagnostic: Option<Diagnostic>,
    /// Another version than the entry's stays active.
    pub leaves_other: bool,
}

/// The error for a caller that expects another active version, which holds even if nothing would change.
pub fn check_expected(request: &PlanRequest) -> OrNeed<Option<Diagnostic>> {
    let Some(expected) = request.desired.if_active.as_ref().filter(|_| request.overlap.is_none()) else {
        return Ok(None);
    };
    Ok(match request.observed.live()? {
        Some(live) if live.name == *expected || live.id.eq_ignore_ascii_case(expected) => None,
        Some(live) => Some(activation::changed(live, "Nothing was written.")),
        None => Some(Diagnostic::error(
            Code::ActiveChanged,
            format!("there is no such template yet, so version \"{expected}\" is not active"),
        )),
    })
}

pub fn decide(request: &PlanRequest, memory: &Memory, entry: usize, outcome: &Outcome) -> OrNeed<Decision> {
    let PlanRequest { desired, remembered, observed, overlap, .. } = request;
    let id = outcome.version.id.as_ref();
    if id.is_some_and(|id| observed.is_live(id)) {
        return Ok(Decision::default());
    }
    let leave = |warning| Ok(Decision { step: None, diagnostic: Some(warning), leaves_other: true });
    if let Some(warning) = &outcome.held {
        return leave(warning.clone());
    }
    let Some(live) = observed.live()? else { return Ok(Decision::default()) };
    let left_live = remembered.entries.iter().find(|it| it.active).and_then(|it| it.id.as_ref());
    let has_drifted = left_live.is_some_and(|id| *id != live.id) && !memory.activated.contains(&live.id);
    if has_drifted && desired.on_drift == Some(OnDrift::Keep) && id == left_live {
        return leave(drift::kept(live));
    }

    let diagnostic = if overlap.is_some() {
        // The first plan has warned, and the activation looks at what went live since.
        None
    } else if remembered.shown_live.as_ref().is_some_and(|shown| *shown != live.id) {
        let summary = format!("version {} was activated after the plan was made", live.with_author());
        Some(
            Diagnostic::error(Code::PlanStale, summary)
                .detail("Applying would replace it. Nothing was written. Plan again."),
        )
    } else if has_drifted {
        Some(drift::outside(live))
    } else if outcome.undoes_rollback.is_some() {
        outcome.undoes_rollback.clone()
    } else if memory.record(&live.id).is_none() && outcome.differs_from_live {
        drift::by_hand(live, observed)?
    } else {
        None
    };
    let activation = Activation {
        intent: Intent::Publish,
        over: overlap.as_ref().map_or(&live.id, |overlap| &overlap.first_live).clone(),
        insists: desired.if_active.is_some(),
        is_new: id.is_none(),
        began_ms: overlap.as_ref().and_then(|overlap| overlap.began_ms),
    };
    let step =
        Action::Activate { entry, activation }.because(format!("Activate version {}", outcome.version.name));
    Ok(Decision { step: Some(step), diagnostic, leaves_other: false })
}
