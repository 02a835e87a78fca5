//! The gate's messages. Each refusal gives the way out, and the line that accepts it.

use std::collections::BTreeSet;

use super::{GateRequest, GroupedRisk, Stakes, WorkspaceGroup};
use crate::diagnostic::prose::counted;
use crate::diagnostic::{Code, Diagnostic, Severity, Term};
use crate::risk::{Outcome, Risk};

const CAUSES_SHOWN: usize = 20;
const GO_FORWARD: &str = "A rollback cannot change the earlier version. Go forward instead: restore its \
     source and publish that, with the fix that the run will then give.";

/// How many workspaces have any of the causes.
fn count(groups: &[WorkspaceGroup], causes: &[&GroupedRisk]) -> usize {
    let places: BTreeSet<_> = causes.iter().flat_map(|cause| &cause.groups).collect();
    places.into_iter().map(|&at| groups[at].count).sum()
}

/// `groups` is absent where no real workspaces are known.
fn whom(groups: Option<&[WorkspaceGroup]>, causes: &[&GroupedRisk]) -> String {
    groups.map_or("workspaces".to_owned(), |groups| counted(count(groups, causes), "workspace"))
}

fn fate(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Stuck => "could not be updated",
        Outcome::LosesData => "would lose data on update",
        Outcome::MayLoseData => "may lose data on update",
        Outcome::Asks => "could not be updated without an answer from the owner",
        Outcome::Unknown => "may or may not update safely",
        Outcome::Fine => "would lose a value that the owner chose",
    }
}

fn heading(GroupedRisk { risk, count, .. }: &GroupedRisk, is_counted: bool) -> String {
    let Risk { summary, id, location, .. } = risk;
    let place = location.as_ref().map(|it| format!(" ({}:{})", it.file, it.line.unwrap_or(1)));
    let start = if is_counted { format!("{count} because") } else { "Because".to_owned() };
    format!("{start} {summary}{} [{id}]", place.unwrap_or_default())
}

/// Each cause with what `advice` gives for it, indented.
fn lines(causes: &[&GroupedRisk], is_counted: bool, advice: impl Fn(&Risk) -> Vec<String>) -> String {
    let mut lines = Vec::new();
    for cause in causes.iter().take(CAUSES_SHOWN) {
        lines.push(heading(cause, is_counted));
        lines.extend(advice(&cause.risk).iter().flat_map(|it| it.lines()).map(|line| format!("  {line}")));
    }
    if causes.len() > CAUSES_SHOWN {
        lines.push(format!("`cdktf-coder impact` lists the other {}.", causes.len() - CAUSES_SHOWN));
    }
    lines.join("\n")
}

fn ways_out(causes: &[&GroupedRisk], is_counted: bool, request: &GateRequest) -> String {
    let accept = |risk: &Risk| Term::HowToAccept.of(&risk.accept);
    if request.is_rollback {
        return format!("{}\n{GO_FORWARD}", lines(causes, is_counted, |risk| vec![accept(risk)]));
    }
    lines(causes, is_counted, |risk| vec![risk.detail.clone(), accept(risk)])
}

/// A warning of causes that have one outcome.
pub fn harm(
    code: Code,
    groups: Option<&[WorkspaceGroup]>,
    causes: &[&GroupedRisk],
    request: &GateRequest,
) -> Diagnostic {
    let mut summary = format!("{} {}", whom(groups, causes), fate(causes[0].risk.outcome));
    let mut detail = ways_out(causes, groups.is_some(), request);
    if request.stakes == Stakes::Staged {
        summary += ", once the staged version is activated";
    } else if causes.iter().all(|cause| request.may_wait(&cause.risk)) {
        detail += "\nThis is judged again once the version is built.";
    }
    if request.requires_active_version && matches!(code, Code::WorkspaceStuck | Code::WorkspaceAsks) {
        detail += "\nThe template requires the active version, so they could not start either.";
    }
    Diagnostic::warning(code, summary).detail(detail)
}

pub fn accepted(groups: Option<&[WorkspaceGroup]>, causes: &[&GroupedRisk]) -> Option<Diagnostic> {
    let worst = causes.first()?.risk.outcome;
    let worst_hit: Vec<_> = causes.iter().copied().filter(|cause| cause.risk.outcome == worst).collect();
    let summary = format!("accepted: {} {}", whom(groups, &worst_hit), fate(worst));
    let all: Vec<_> = causes.iter().map(|cause| heading(cause, groups.is_some())).collect();
    Some(Diagnostic::warning(Code::RiskAccepted, summary).detail(all.join("\n")))
}

/// Of harm that the active version does already.
pub fn behind(
    groups: &[WorkspaceGroup],
    causes: &[GroupedRisk],
    request: &GateRequest,
) -> Option<Diagnostic> {
    let causes: Vec<_> = causes.iter().collect();
    let cannot_update =
        causes.iter().any(|cause| matches!(cause.risk.outcome, Outcome::Stuck | Outcome::Asks));
    let summary = format!("{} still cannot take the version safely", whom(Some(groups), &causes));
    let mut detail = lines(&causes, true, |_| Vec::new()) + "\nThe active version does this already.";
    if request.requires_active_version && cannot_update {
        detail +=
            " The template requires the active version, so a workspace that cannot update cannot start.";
    }
    (!causes.is_empty()).then(|| Diagnostic::warning(Code::WorkspacesBehind, summary).detail(detail))
}

pub fn unread(groups: &[WorkspaceGroup], causes: &[&GroupedRisk]) -> Diagnostic {
    let summary = format!("the values or files of {} could not be read", whom(Some(groups), causes));
    Diagnostic::warning(Code::WorkspacesUnread, summary)
        .detail("Only an owner of the deployment may read a dormant workspace's values.")
}

/// A gap as an error, since the workspaces in it could have these risks.
pub fn unseen(gap: Diagnostic, causes: &[&GroupedRisk], request: &GateRequest) -> Diagnostic {
    let detail = format!(
        "{}\nThe change could hurt a workspace that was not read:\n{}",
        gap.detail,
        ways_out(causes, false, request)
    );
    Diagnostic { severity: Severity::Error, ..gap }.detail(detail)
}
