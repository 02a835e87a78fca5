//! Making a version the active one. Minutes may have passed since the plan, so this is decided again,
//! on a fresh look at the template, just before the writes.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::{Code, Diagnostic, Term};
use crate::plan::history::lineage::Lineage;
use crate::plan::history::{drift, published};
use crate::plan::inputs::observed::{Observed, ObservedVersion, OrNeed};
use crate::plan::marks::{Link, Mark, Message};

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
    /// Even if it has not passed its test.
    pub is_forced: bool,
    /// See [`crate::plan::Overlap::began_ms`].
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub began_ms: Option<f64>,
}

/// A new message for a version.
#[derive(Debug, PartialEq, Serialize, Tsify)]
pub struct Remark {
    pub id: String,
    pub message: String,
}

/// The writes are in order. A mark is void on the active version, so a run may die after any of them.
#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ActivationPlan {
    pub before: Vec<Remark>,
    pub unarchives: bool,
    /// If not, the version is active already, or the run gives way.
    pub activates: bool,
    pub after: Vec<Remark>,
    pub diagnostics: Vec<Diagnostic>,
    /// The version that is active afterwards.
    pub active_id: String,
}

/// The messages as they are to become, each written once.
struct Messages<'a> {
    observed: &'a Observed,
    edited: Vec<(&'a ObservedVersion, Message<'a>)>,
}

impl<'a> Messages<'a> {
    fn of(&mut self, version: &'a ObservedVersion) -> &mut Message<'a> {
        let at = self.edited.iter().position(|(it, _)| it.id == version.id).unwrap_or_else(|| {
            self.edited.push((version, self.observed.message_of(version)));
            self.edited.len() - 1
        });
        &mut self.edited[at].1
    }

    fn remarks(&self) -> Vec<Remark> {
        let all = self.edited.iter().map(|(version, message)| (version, message.written()));
        let changed = all.filter(|(version, message)| *message != version.message);
        changed.map(|(version, message)| Remark { id: version.id.clone(), message }).collect()
    }
}

pub fn plan(id: &str, activation: &Activation, observed: &Observed) -> OrNeed<ActivationPlan> {
    let history = observed.history()?;
    let place = |id: &str| history.iter().position(|version| version.id == id);
    let (Some(from), Some(to)) = (history.iter().position(|it| observed.is_live(&it.id)), place(id)) else {
        let error = Diagnostic::error(Code::VersionNotFound, "the version to activate is gone");
        return Ok(ActivationPlan { diagnostics: vec![error], ..ActivationPlan::default() });
    };
    let (live, target) = (&history[from], &history[to]);
    let mut messages = Messages { observed, edited: Vec::new() };
    let mut plan = ActivationPlan { active_id: live.id.clone(), ..ActivationPlan::default() };

    if let Some(obstacle) = obstacle(activation, [from, to], observed)? {
        if observed.mark_of(target).is_some_and(Mark::is_on_its_way) {
            messages.of(target).mark = Some(Mark::Staged);
        }
        return Ok(ActivationPlan { after: messages.remarks(), diagnostics: vec![obstacle], ..plan });
    }
    if from != to {
        if activation.intent == Intent::Publish && live.id != activation.over {
            plan.diagnostics.extend(drift::by_hand(live, observed)?);
        }
        let lineage = Lineage { history, observed };
        let mut marks = match activation.intent {
            Intent::RollBack => vec![(from, Some(Mark::RolledBack))],
            Intent::Hold => vec![(from, Some(Mark::Held))],
            // A source that returns to an earlier state has given up what came after it.
            Intent::Publish if to < from && lineage.walk().contains(&to) => vec![(from, None)],
            Intent::Publish | Intent::Promote => lineage.advance_to(to),
        }
        .into_iter();
        *messages.of(live) = on_leaving(live, marks.next().and_then(|(_, mark)| mark), target, observed);
        plan.before = messages.remarks();
        for (at, mark) in marks {
            messages.of(&history[at]).mark = mark;
        }
        (plan.unarchives, plan.activates, plan.active_id) = (target.archived, true, target.id.clone());
    }

    if from != to || !target.is_untested() {
        messages.of(target).mark = None;
    }
    if activation.intent == Intent::Promote {
        for other in holds_ended_by(target, observed)? {
            messages.of(other).mark = Some(Mark::RolledBack);
        }
    }
    if activation.intent == Intent::Publish {
        messages.of(target).returned_to = None;
        if let Some(newest) = published::newest(observed, Some(target))?.filter(|it| it.id != target.id) {
            messages.of(newest).returned_to = Some(Link::to(&target.name, &target.id));
        }
    }
    plan.after = messages.remarks().into_iter().filter(|remark| !plan.before.contains(remark)).collect();
    Ok(plan)
}

/// Why the version at `to` must not replace the one at `from`.
fn obstacle(
    activation: &Activation,
    [from, to]: [usize; 2],
    observed: &Observed,
) -> OrNeed<Option<Diagnostic>> {
    let history = observed.history()?;
    let (live, target) = (&history[from], &history[to]);
    let has_moved = live.id != activation.over;
    let is_newer = from > to || activation.began_ms.is_some_and(|began| live.created_ms > began);
    let is_publish = activation.intent == Intent::Publish;
    Ok(if has_moved && activation.insists && (from != to || activation.intent == Intent::Hold) {
        Some(changed(live, "Nothing was activated."))
    } else if from == to {
        None
    } else if is_publish && observed.mark_of(target) == Some(Mark::Held) {
        Some(drift::held(target))
    } else if is_publish && has_moved && is_newer {
        Some(superseded(target, live))
    } else {
        (target.is_untested() && !activation.is_forced).then(|| untested(target))
    })
}

/// The message of the active version, which is about to be replaced.
fn on_leaving<'a>(
    live: &'a ObservedVersion,
    mark: Option<Mark<'a>>,
    successor: &'a ObservedVersion,
    observed: &Observed,
) -> Message<'a> {
    let as_written = live.parts();
    let is_rejected = mark.is_some_and(Mark::is_rejection);
    if as_written.mark == mark || live.is_untested() && !is_rejected {
        return as_written;
    }
    // The last mark counts, so one of ours keeps a sentence in the text from being taken for one.
    let reads_as_rejected = as_written.mark.is_some_and(Mark::is_rejection);
    let fence = reads_as_rejected.then(|| Mark::ReplacedBy(Link::to(&successor.name, &successor.id)));
    observed.message_of(live).marked(mark.or(fence))
}

/// The held versions with the files and values of `chosen`, which would go on holding it back.
pub fn holds_ended_by<'a>(
    chosen: &ObservedVersion,
    observed: &'a Observed,
) -> OrNeed<Vec<&'a ObservedVersion>> {
    let hash = |version| Ok(observed.contents_of(version)?.map(|contents| &contents.content_hash));
    let values = |version| {
        let variables = observed.variables_of(version)?.iter();
        Ok(variables.map(|it| (&it.name, &it.value)).collect::<std::collections::BTreeMap<_, _>>())
    };
    let mut ended = Vec::new();
    for other in observed.history()? {
        if other.id == chosen.id || observed.mark_of(other) != Some(Mark::Held) {
            continue;
        }
        let has_same_files =
            other.file_id == chosen.file_id || hash(other)?.is_some() && hash(other)? == hash(chosen)?;
        if has_same_files && values(other)? == values(chosen)? {
            ended.push(other);
        }
    }
    Ok(ended)
}

pub fn changed(live: &ObservedVersion, consequence: &str) -> Diagnostic {
    let summary = format!("the active version is {}, which is not the expected one", live.with_author());
    Diagnostic::error(Code::ActiveChanged, summary)
        .detail(format!("{consequence} Look at what that version changed, and then run this again."))
}

pub fn untested(version: &ObservedVersion) -> Diagnostic {
    let summary = format!("version {} has not passed its test, so it is not activated", version.name);
    Diagnostic::error(Code::VersionUntested, summary).detail(Term::HowToForce.to_string())
}

fn superseded(own: &ObservedVersion, live: &ObservedVersion) -> Diagnostic {
    let summary = format!("version {} is not activated: a newer one went live meanwhile", own.name);
    Diagnostic::warning(Code::Superseded, summary).detail(format!(
        "Version {} stays active. {}",
        live.with_author(),
        Term::HowToPromote.of(&own.name)
    ))
}
