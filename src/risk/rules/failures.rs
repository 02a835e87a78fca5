//! Errors that the later version has, or may have, and the earlier one had not.

use std::collections::BTreeSet;

use crate::hcl::{Cause, Reason, Value};
use crate::risk::finding::{Finding, TRY_IT, quoted, unseen};
use crate::risk::update::{Transition, Update};
use crate::risk::{Outcome, RiskCode};
use crate::workspace::problem::{Fault, Problem};
use crate::workspace::{Program, facts, names};

/// A reference to what is not declared fails every build, even in a block that has no instance.
pub fn undeclared(old: &Program, new: &Program) -> Vec<Finding> {
    let own = |program: &'_ Program| {
        let mut folders = BTreeSet::new();
        let calls = program
            .calls()
            .into_iter()
            .filter(|it| it.entry.is_none() && folders.insert(it.folder.to_owned()));
        calls.flat_map(|it| names::undeclared(it.module)).collect::<Vec<_>>()
    };
    let (later, mut findings) = (own(new), Vec::new());
    let earlier = if later.is_empty() { Vec::new() } else { own(old) };
    for warning in later.into_iter().filter(|it| earlier.iter().all(|old| old.summary != it.summary)) {
        let subject = warning.summary.split(' ').next().unwrap_or_default();
        let summary = format!("the build fails: {}", warning.summary);
        let mut finding = Finding::new(
            Outcome::Stuck,
            RiskCode::BuildFails,
            subject,
            summary,
            "Declare it, or correct the name.",
        );
        finding.risk.location = warning.location;
        findings.push(finding.stopping(&Value::NULL));
    }
    findings
}

fn first_operand(inputs: &Value) -> &Value {
    inputs.items().and_then(<[Value]>::first).map_or(inputs, first_operand)
}

/// Whether it is the reading of a parameter's value as the type to which Coder holds it.
fn is_ruled_out_by_type(update: &Update, problem: &Problem) -> bool {
    let types: &[&str] = match problem.fault {
        Fault::Expression(Reason::WrongType | Reason::Refused("tonumber" | "tobool")) => &["number", "bool"],
        Fault::Expression(Reason::Refused("jsondecode")) => &["list(string)"],
        _ => return false,
    };
    let operand = first_operand(&problem.inputs);
    let is_typed = |name: &str| {
        let fields = update.new.parameter(name).map_or(&Value::NULL, |it| &it.fields);
        fields.field("value") == operand && fields.field("type").text().is_some_and(|it| types.contains(&it))
    };
    facts::open_parameters(operand).iter().any(|name| is_typed(name))
}

/// What is the same for every workspace would fail Coder's own build of the version, which so never goes live.
fn varies_by_workspace(problem: &Problem) -> bool {
    let varies =
        |it: &Cause| matches!(it, Cause::Fact(_) | Cause::Resource(_) | Cause::AfterApply(_) | Cause::Cycle);
    !problem.inputs.parameters().is_empty() || problem.inputs.causes().iter().any(varies)
}

fn is_computed_only(problem: &Problem) -> bool {
    problem.inputs.causes().iter().all(|it| matches!(it, Cause::Resource(_) | Cause::AfterApply(_)))
}

/// Terraform learns such a value only as it applies. For an imagined workspace, it is known here.
fn fails_at_apply(problem: &Problem) -> bool {
    let is_false = first_operand(&problem.inputs).sample().is_some_and(|it| it.boolean() == Some(false));
    let is_pending = problem.inputs.causes().iter().all(|it| matches!(it, Cause::AfterApply(_)));
    matches!(problem.fault, Fault::Condition(_)) && is_false && is_pending
}

fn describe(problem: &Problem, is_stop: bool) -> Finding {
    let Problem { subject, fault, inputs, .. } = problem;
    let build = if is_stop { "a stop" } else { "the build" };
    let mut finding = if problem.is_certain || fails_at_apply(problem) {
        let (values, fix) = match &inputs.parameters()[..] {
            [] => (String::new(), "Correct it."),
            names => (
                format!(", for the value of {}", quoted(names)),
                "Let it work for the values that are in use.",
            ),
        };
        let summary = format!("{build} fails at {subject}{values}: {fault}");
        Finding::new(Outcome::Stuck, RiskCode::BuildFails, subject, summary, fix).stopping(inputs)
    } else {
        let summary = format!("{build} may fail at {subject}, depending on {}, if {fault}", unseen(inputs));
        Finding::new(Outcome::Unknown, RiskCode::BuildUnknown, subject, summary, TRY_IT).hinging_on([inputs])
    };
    finding.entry = problem.entry.clone();
    finding.at(problem.location.clone())
}

/// Terraform refuses a `moved` or `removed` block whose `from` is still there.
fn still_declared(update: &Update, Transition { after, .. }: &Transition) -> Vec<Finding> {
    let resources = after.resources.iter().map(|it| (&it.object.address, &it.object.conditions));
    let mut findings = Vec::new();
    for (address, conditions) in resources.chain(after.calls.iter().map(|(address, it)| (address, it))) {
        for step in update.change.moves.from(&address.0).iter().filter(|it| it.selects(address)) {
            let summary =
                format!("the build fails: {} is moved or removed, but still declared", address.block());
            let fix = "Remove that block, or what it names.";
            let finding = Finding::new(Outcome::Stuck, RiskCode::BuildFails, &address.block(), summary, fix);
            findings.push(
                finding
                    .stopping(if step.is_whole() { &Value::NULL } else { conditions })
                    .at(step.location.clone()),
            );
        }
    }
    findings
}

pub fn find(update: &Update) -> Vec<Finding> {
    let mut findings = Vec::new();
    for transition in update.transitions().iter().rev() {
        // The workspace was built, so what could go wrong then did not.
        let passed: BTreeSet<_> = transition.before.problems.iter().map(Problem::id).collect();
        let places: BTreeSet<_> = transition.before.problems.iter().map(Problem::place).collect();
        let is_harmless = |it: &Problem| {
            it.inputs.causes().contains(&Cause::Failure)
                || !varies_by_workspace(it)
                || is_computed_only(it) && places.contains(&it.place())
                || is_ruled_out_by_type(update, it)
        };
        let mut seen = BTreeSet::new();
        let new = transition
            .after
            .problems
            .iter()
            .filter(|it| !passed.contains(&it.id()) && seen.insert((it.id(), &it.subject)));
        let real = new.filter(|it| it.is_certain || fails_at_apply(it) || !is_harmless(it));
        findings.extend(real.map(|it| describe(it, transition.is_stop)));
        findings.extend(still_declared(update, transition));
    }
    findings
}
