//! Whether a plan makes its active entry's version the live one.

pub mod activation;

use activation::{Activation, Intent};

use super::history::drift;
use super::inputs::desired::OnDrift;
use super::inputs::memory::Memory;
use super::inputs::observed::OrNeed;
use super::marks::Mark;
use super::step::{Action, Step};
use super::versions::{Choice, EntryPlan};
use super::{PlanRequest, naming, sequence, testing};
use crate::diagnostic::{Code, Diagnostic};

#[derive(Default)]
pub struct Decision {
    /// What must pass before the activation.
    pub test: Option<Step>,
    pub step: Option<Step>,
    /// For an entry that goes live with the version that it has. It is stored, so it names nothing else.
    pub reason: Option<String>,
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

pub fn decide(request: &PlanRequest, memory: &Memory, entry: usize, planned: &EntryPlan) -> OrNeed<Decision> {
    let PlanRequest { desired, remembered, observed, overlap, .. } = request;
    let (id, name) = (planned.version.id.as_ref(), &planned.version.name);
    let Some(live) = observed.live()? else { return Ok(Decision::default()) };
    let activation = Activation {
        intent: Intent::Publish,
        over: overlap.as_ref().map_or(&live.id, |overlap| &overlap.first_live).clone(),
        insists: desired.if_active.is_some(),
        is_forced: false,
        began_ms: overlap.as_ref().and_then(|overlap| overlap.began_ms),
    };
    let activate = Action::Activate { entry, activation };
    if id == Some(&live.id) {
        // A run was killed between the activation and the write that takes the mark off.
        let is_unfinished = live.parts().mark.is_some_and(Mark::is_on_its_way);
        let step = is_unfinished
            .then(|| activate.because(format!("Record that {} is active", naming::existing(live, name))));
        return Ok(Decision { step, ..Decision::default() });
    }
    let leave =
        |warning| Ok(Decision { diagnostic: Some(warning), leaves_other: true, ..Decision::default() });
    if let Some(Choice::Stands(warning)) = &planned.choice {
        return leave(warning.clone());
    }
    let left_live = remembered.entries.iter().find(|it| it.active).and_then(|it| it.id.as_ref());
    let has_drifted = left_live.is_some_and(|id| *id != live.id) && !memory.activated.contains(&live.id);
    if has_drifted && id == left_live && desired.on_drift.unwrap_or_default() == OnDrift::Keep {
        return leave(drift::kept(live));
    }

    let version = observed.version(id.map_or("", String::as_str))?;
    let is_tested = desired.versions.iter().flatten().nth(entry).is_some_and(|it| it.is_tested);
    let diagnostic = if let Some(version) = version.filter(|it| it.is_untested() && !is_tested) {
        Some(activation::untested(version))
    } else if overlap.is_some() {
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
    } else if let Some(Choice::IsUndone(warning)) = &planned.choice {
        Some(warning.clone())
    } else if memory.record(&live.id).is_none() && planned.differs_from_live {
        drift::by_hand(live, observed)?
    } else {
        None
    };
    // A run that deprecated the template after the pass, and then failed, has made another test impossible.
    let pass_stands =
        sequence::is_deprecated(observed) && version.is_some_and(|it| it.parts().mark == Some(Mark::Passed));
    let test = (is_tested && !pass_stands)
        .then(|| testing::step(entry, id.map(String::as_str), name, true, observed));
    let is_built = version.is_some_and(|it| it.is_built());
    let step = Some(activate.because(format!(
        "Activate {}{}; it replaces {}",
        naming::planned(id.map(String::as_str), name, observed),
        if is_built { ", no build" } else { "" },
        naming::existing(live, &live.name)
    )));
    let reason = is_built.then(|| format!("Activate {name}, no build"));
    Ok(Decision { test, step, reason, diagnostic, leaves_other: false })
}
