//! The gate: whether a change may go live, given its risks and the workspaces that have them.

pub mod acceptance;
#[cfg(test)]
mod tests;
mod wording;

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use acceptance::Acceptances;

use crate::diagnostic::strictness::{self, Strictness};
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::risk::{Outcome, Risk, RiskCode};

/// What hangs on the verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Stakes {
    /// Nothing: harm is an error only where the user says so.
    #[default]
    Report,
    /// The version is only staged and hurts nobody, so harm is never an error.
    Staged,
    /// An activation that will be judged again once the version is built, so a doubt that this settles can wait.
    Planned,
    Activation,
}

/// Workspaces that have the same risks.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct WorkspaceGroup {
    pub count: usize,
    pub risks: Vec<Risk>,
    /// The risks of an update to the active version, which are not this change's doing.
    pub already: Vec<Risk>,
}

/// What was seen of a template's workspaces.
#[derive(Debug, Default, Deserialize, Tsify)]
pub struct SeenWorkspaces {
    pub groups: Vec<WorkspaceGroup>,
    /// Those whose values or files cannot be read, with the risks that they could have.
    pub unread: Vec<WorkspaceGroup>,
    /// Warnings that some or all are missing.
    pub gaps: Vec<Diagnostic>,
}

#[derive(Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct GateRequest {
    pub stakes: Stakes,
    /// Of the change from the active version, for any workspace.
    pub risks: Vec<Risk>,
    /// Without them, each of those risks counts.
    pub workspaces: Option<SeenWorkspaces>,
    #[tsify(type = "readonly string[]")]
    pub accept: Vec<String>,
    pub strictness: Vec<Strictness>,
    /// The template's name.
    pub template: String,
    /// The run has other templates, which share `accept`.
    pub is_one_of_several: bool,
    /// The version cannot be edited, so the usual ways out are of no use.
    pub is_rollback: bool,
    /// A test may find a loss that is not foreseen, for which there may be an acceptance.
    pub is_tested: bool,
    pub requires_active_version: bool,
}

/// A risk, and the workspaces that have it.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct GroupedRisk {
    pub risk: Risk,
    /// Places among the groups.
    pub groups: Vec<usize>,
    pub count: usize,
    /// Of those, the ones to which an update to the active version does not do this already.
    pub new_count: usize,
    pub is_accepted: bool,
}

#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Verdict {
    /// For each group, the worst of its risks.
    pub outcomes: Vec<Outcome>,
    /// The worst of the harm that is new and not accepted.
    pub worst: Outcome,
    /// Every risk that a workspace has. Worst first, then commonest.
    pub causes: Vec<GroupedRisk>,
    /// Those of the request, each with the acceptance to show.
    pub risks: Vec<Risk>,
    /// The given acceptances that fit a risk.
    pub used: Vec<String>,
    /// The ids of the risks that they fit.
    pub accepted: Vec<String>,
    /// The user's strictness has been applied to them.
    pub diagnostics: Vec<Diagnostic>,
}

/// The code under which a risk is reported, unless it is a mere note.
fn code_of(risk: &Risk) -> Option<Code> {
    Some(match risk.outcome {
        Outcome::Stuck => Code::WorkspaceStuck,
        Outcome::LosesData => Code::WorkspaceLosesData,
        Outcome::MayLoseData => Code::WorkspaceMayLoseData,
        Outcome::Asks => Code::WorkspaceAsks,
        Outcome::Unknown => Code::WorkspaceUnknown,
        Outcome::Fine if risk.code == RiskCode::ValueLost => Code::WorkspaceValueLost,
        Outcome::Fine => return None,
    })
}

/// The first three stop an activation unless they are accepted.
const CODES: [Code; 6] = [
    Code::WorkspaceStuck,
    Code::WorkspaceLosesData,
    Code::WorkspaceMayLoseData,
    Code::WorkspaceAsks,
    Code::WorkspaceUnknown,
    Code::WorkspaceValueLost,
];

fn subject(risk: &Risk) -> &str {
    risk.id.split_once(':').map_or(&risk.id, |(_, subject)| subject)
}

impl WorkspaceGroup {
    fn of_any(risks: &[Risk]) -> Self {
        Self { count: 1, risks: risks.to_vec(), already: Vec::new() }
    }

    /// Whether an update to the active version does not do this harm already. Two doubts about one subject
    /// are the same doubt only if the subject is unchanged.
    fn is_new(&self, risk: &Risk) -> bool {
        let is_doubt = matches!(risk.outcome, Outcome::MayLoseData | Outcome::Unknown);
        let is_about_data = matches!(risk.outcome, Outcome::LosesData | Outcome::MayLoseData);
        let does_as_much = |old: &&Risk| {
            let is_same = old.id == risk.id && old.outcome <= risk.outcome;
            let is_lost_anyway = old.outcome == Outcome::LosesData && subject(old) == subject(risk);
            is_same && (!is_doubt || old.accept == risk.accept) || is_about_data && is_lost_anyway
        };
        let done: Vec<_> = self.already.iter().filter(does_as_much).collect();
        let is_done = |instance| done.iter().any(|old| old.instances.contains(instance));
        done.is_empty() || !risk.instances.iter().all(is_done)
    }
}

impl GateRequest {
    fn acceptances(&self) -> Acceptances<'_> {
        Acceptances { given: &self.accept, template: &self.template }
    }

    fn accepts(&self, risk: &Risk) -> bool {
        self.acceptances().cover(&risk.id, &risk.accept)
    }

    fn shown(&self, risk: &Risk) -> Risk {
        let mut risk = risk.clone();
        if self.is_one_of_several {
            risk.accept = self.acceptances().own(&risk.id, &risk.accept);
        }
        risk
    }

    /// The risks that pass `test`, each with its groups. Worst first, then commonest.
    fn causes(
        &self,
        groups: &[WorkspaceGroup],
        test: impl Fn(&WorkspaceGroup, &Risk) -> bool,
    ) -> Vec<GroupedRisk> {
        let mut causes: Vec<GroupedRisk> = Vec::new();
        let mut places = BTreeMap::new();
        for (at, group) in groups.iter().enumerate() {
            for risk in group.risks.iter().filter(|risk| test(group, risk)) {
                let place = *places.entry((&risk.id, &risk.summary, risk.outcome)).or_insert_with(|| {
                    let is_accepted = self.accepts(risk);
                    causes.push(GroupedRisk {
                        risk: self.shown(risk),
                        groups: Vec::new(),
                        count: 0,
                        new_count: 0,
                        is_accepted,
                    });
                    causes.len() - 1
                });
                causes[place].groups.push(at);
                causes[place].count += group.count;
                causes[place].new_count += if group.is_new(risk) { group.count } else { 0 };
            }
        }
        causes.sort_by_key(|cause| (cause.risk.outcome, Reverse(cause.count)));
        causes
    }

    fn new_harm(&self, groups: &[WorkspaceGroup]) -> Vec<GroupedRisk> {
        self.causes(groups, |group, risk| code_of(risk).is_some() && group.is_new(risk))
    }

    fn is_set_to_fail(&self, code: Code) -> bool {
        let judged = strictness::judge(vec![Diagnostic::warning(code, "")], &self.strictness);
        judged.iter().any(Diagnostic::is_error)
    }

    fn may_wait(&self, risk: &Risk) -> bool {
        self.stakes == Stakes::Staged || self.stakes == Stakes::Planned && risk.settled_by.is_some()
    }

    fn stops_by_default(&self, risk: &Risk) -> bool {
        self.stakes != Stakes::Report && risk.outcome <= Outcome::MayLoseData && !self.may_wait(risk)
    }

    /// A warning about `causes`, with the severity that they and the user give it. None if it is silenced.
    fn weigh(&self, warning: Diagnostic, causes: &[&GroupedRisk]) -> Option<Diagnostic> {
        if causes.iter().any(|cause| self.stops_by_default(&cause.risk)) {
            return Some(Diagnostic { severity: Severity::Error, ..warning });
        }
        let judged = strictness::judge(vec![warning.clone()], &self.strictness).pop()?;
        Some(if causes.iter().all(|cause| self.may_wait(&cause.risk)) { warning } else { judged })
    }

    /// What to say of the workspaces that could not be read. They matter only if they could be hurt.
    fn of_unseen(&self, seen: &SeenWorkspaces) -> Vec<Diagnostic> {
        let wants_answer = CODES.into_iter().any(|code| self.is_set_to_fail(code));
        let matters = |GroupedRisk { risk, is_accepted, .. }: &&GroupedRisk| {
            !is_accepted && (self.stops_by_default(risk) || wants_answer && !self.may_wait(risk))
        };
        let of_any = [WorkspaceGroup::of_any(&self.risks)];
        let gaps = seen.gaps.iter().map(|gap| (Some(gap), &of_any[..]));
        let mut diagnostics = Vec::new();
        for (gap, groups) in gaps.chain([(None, &seen.unread[..])]) {
            let harm = self.new_harm(groups);
            let open: Vec<_> = harm.iter().filter(matters).collect();
            if !open.is_empty() {
                let gap = gap.cloned().unwrap_or_else(|| wording::unread(groups, &open));
                diagnostics.push(wording::unseen(gap, &open, self));
            } else {
                diagnostics.extend(strictness::judge(Vec::from_iter(gap.cloned()), &self.strictness));
            }
            let accepted: Vec<_> = harm.iter().filter(|cause| cause.is_accepted).collect();
            diagnostics.extend(wording::accepted(None, &accepted));
        }
        diagnostics
    }
}

pub fn judge(request: &GateRequest) -> Verdict {
    let of_any = [WorkspaceGroup::of_any(&request.risks)];
    let groups = request.workspaces.as_ref().map_or(&of_any[..], |seen| &seen.groups);
    let counted = request.workspaces.as_ref().map(|_| groups);
    let harm = request.new_harm(groups);
    let (accepted, open): (Vec<_>, Vec<_>) = harm.iter().partition(|cause| cause.is_accepted);

    let mut diagnostics = Vec::new();
    for code in CODES {
        let own: Vec<_> = open.iter().copied().filter(|cause| code_of(&cause.risk) == Some(code)).collect();
        if !own.is_empty() {
            diagnostics.extend(request.weigh(wording::harm(code, counted, &own, request), &own));
        }
    }
    diagnostics.extend(request.workspaces.iter().flat_map(|seen| request.of_unseen(seen)));

    let mut notes = Vec::from_iter(wording::accepted(counted, &accepted));
    let is_behind =
        |group: &WorkspaceGroup, risk: &Risk| risk.outcome <= Outcome::Asks && !group.is_new(risk);
    if matches!(request.stakes, Stakes::Planned | Stakes::Activation) {
        notes.extend(wording::behind(groups, &request.causes(groups, is_behind), request));
    }
    let unread = request.workspaces.iter().flat_map(|seen| &seen.unread);
    // A template whose workspaces are all known to be spared has no claim to another's acceptance.
    let has_gaps = request.workspaces.as_ref().is_some_and(|seen| !seen.gaps.is_empty());
    let of_change = request.risks.iter().filter(|_| has_gaps || !request.is_one_of_several);
    let all_risks = groups.iter().chain(unread).flat_map(|group| &group.risks).chain(of_change);
    let (mut used, mut accepted) = (Vec::new(), Vec::new());
    for risk in all_risks.filter(|risk| request.accepts(risk)) {
        used.extend(request.acceptances().fitting(&risk.id, &risk.accept).into_iter().cloned());
        accepted.push(risk.id.clone());
    }
    for list in [&mut used, &mut accepted] {
        list.sort();
        list.dedup();
    }
    if !request.is_one_of_several {
        let is_for_others = |given: &str| {
            given.starts_with(Code::DormancyShortened.as_str())
                || request.is_tested && RiskCode::split(given).is_some_and(|(code, _)| code.is_proven_loss())
        };
        notes.extend(acceptance::unused(
            request.accept.iter().filter(|it| !used.contains(it) && !is_for_others(it)),
        ));
    }
    diagnostics.extend(strictness::judge(notes, &request.strictness));

    let worst_of = |group: &WorkspaceGroup| group.risks.iter().map(|risk| risk.outcome).min();
    Verdict {
        outcomes: groups.iter().map(|group| worst_of(group).unwrap_or(Outcome::Fine)).collect(),
        worst: open.first().map_or(Outcome::Fine, |cause| cause.risk.outcome),
        causes: request.causes(groups, |_, _| true),
        risks: request.risks.iter().map(|risk| request.shown(risk)).collect(),
        used,
        accepted,
        diagnostics,
    }
}
