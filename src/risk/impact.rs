//! Risks, added up over a template's workspaces.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{Outcome, Risk};
use crate::diagnostic::prose::counted;
use crate::diagnostic::strictness::{Strictness, judge};
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::order::Order;

const HARMS: [(Outcome, Code, &str); 5] = [
    (Outcome::Stuck, Code::WorkspaceStuck, "could not be updated"),
    (Outcome::LosesData, Code::WorkspaceLosesData, "would lose data on update"),
    (Outcome::MayLoseData, Code::WorkspaceMayLoseData, "may lose data on update"),
    (Outcome::Asks, Code::WorkspaceAsks, "could not be updated without an answer from the owner"),
    (Outcome::Unknown, Code::WorkspaceUnknown, "may or may not update safely"),
];
const CAUSES_SHOWN: usize = 5;

/// Workspaces that have one version and the same risks.
#[derive(Deserialize, Tsify)]
pub struct Cohort {
    pub count: usize,
    pub risks: Vec<Risk>,
    /// The risks of an update to the active version, which are not this change's doing.
    pub already: Vec<Risk>,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Census {
    pub cohorts: Vec<Cohort>,
    /// The ids of risks that are meant.
    pub accept: Vec<String>,
    /// Warnings that workspaces may be missing from it.
    pub gaps: Vec<Diagnostic>,
    /// The version will be built, and looked at again, before it is activated.
    pub is_provisional: bool,
    pub strictness: Vec<Strictness>,
}

#[derive(Serialize, Tsify)]
pub struct Cause {
    pub risk: Risk,
    /// The places of the cohorts that have it.
    pub cohorts: Vec<usize>,
    pub count: usize,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Tally {
    /// For each cohort, the worst of its risks.
    pub outcomes: Vec<Outcome>,
    /// The worst of the harm that is new and not accepted.
    pub worst: Outcome,
    /// Worst first, then commonest.
    pub causes: Vec<Cause>,
    /// Of the harm that is new and not accepted. They have been judged.
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether any of the warnings about workspaces is set to fail the run.
pub fn needs_answer(strictness: &[Strictness]) -> bool {
    judge(HARMS.map(|(_, code, _)| Diagnostic::warning(code, "")).into(), strictness)
        .iter()
        .any(Diagnostic::is_error)
}

fn causes(cohorts: &[Cohort], counts: impl Fn(&Cohort, &Risk) -> bool) -> Vec<Cause> {
    let mut causes: Vec<Cause> = Vec::new();
    for (at, cohort) in cohorts.iter().enumerate() {
        for risk in cohort.risks.iter().filter(|risk| counts(cohort, risk)) {
            let place = causes
                .iter()
                .position(|it| it.risk.summary == risk.summary && it.risk.outcome == risk.outcome)
                .unwrap_or_else(|| {
                    causes.push(Cause { risk: risk.clone(), cohorts: Vec::new(), count: 0 });
                    causes.len() - 1
                });
            causes[place].cohorts.push(at);
            causes[place].count += cohort.count;
        }
    }
    causes.order_by_key(|cause| (cause.risk.outcome, usize::MAX - cause.count));
    causes
}

pub fn tally(Census { cohorts, accept, gaps, is_provisional, strictness }: &Census) -> Tally {
    let is_new = |cohort: &Cohort, risk: &Risk| {
        !accept.contains(&risk.id)
            && !cohort.already.iter().any(|it| it.id == risk.id && it.outcome <= risk.outcome)
    };
    let harms = causes(cohorts, is_new);
    let mut diagnostics = Vec::new();
    for (outcome, code, fate) in HARMS {
        let own: Vec<_> = harms.iter().filter(|cause| cause.risk.outcome == outcome).collect();
        let Some(first) = own.first() else { continue };
        let has_it = |cohort: &&Cohort| {
            cohort.risks.iter().any(|risk| risk.outcome == outcome && is_new(cohort, risk))
        };
        let count = cohorts.iter().filter(has_it).map(|cohort| cohort.count).sum();
        let mut lines: Vec<_> = own.iter().take(CAUSES_SHOWN).map(|cause| line(cause)).collect();
        lines
            .extend(own.get(CAUSES_SHOWN).map(|_| "`cdktf-coder impact` lists the other causes.".to_owned()));
        lines.push(Term::HowToAccept.of(&first.risk.id));
        let warning = Diagnostic::warning(code, format!("{} {fate}", counted(count, "workspace")))
            .detail(lines.join("\n"));
        let judged = judge(vec![warning.clone()], strictness);
        let can_wait = *is_provisional && own.iter().all(|cause| cause.risk.is_unsettled());
        diagnostics.extend(judged.into_iter().map(|it| if can_wait { warning.clone() } else { it }));
    }
    diagnostics.extend(match needs_answer(strictness) {
        true => gaps
            .iter()
            .map(|gap| {
                Diagnostic { severity: crate::diagnostic::Severity::Error, ..gap.clone() }.detail(format!(
                    "{}\nThe run is set to fail on harm to workspaces, so it needs to see them all.",
                    gap.detail
                ))
            })
            .collect(),
        false => judge(gaps.clone(), strictness),
    });
    Tally {
        outcomes: cohorts
            .iter()
            .map(|it| it.risks.iter().map(|risk| risk.outcome).min().unwrap_or(Outcome::Fine))
            .collect(),
        worst: harms.first().map_or(Outcome::Fine, |it| it.risk.outcome),
        causes: causes(cohorts, |_, _| true),
        diagnostics,
    }
}

fn line(Cause { risk, count, .. }: &Cause) -> String {
    let place = risk.location.as_ref().map(|it| format!(" ({}:{})", it.file, it.line.unwrap_or(1)));
    format!(
        "{count} because {}{} [{}]\n  {}",
        risk.summary,
        place.unwrap_or_default(),
        risk.id,
        risk.detail.replace('\n', "\n  ")
    )
}
