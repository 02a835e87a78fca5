//! Options for which the template cannot be evaluated.
//!
//! One evaluation tries an option of each of many parameters, so their number does not grow with the number of
//! parameters. A failure knows the parameters that it came from. If those are several, the option is tried alone.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Trials;
use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::{Id, Value};
use crate::workspace::problem::{Fault, Problem};
use crate::workspace::rule::{Refusal, Rule, why};
use crate::workspace::{Answers, Inventory, Object};

/// One option may switch off the part that another breaks, so they are spread over at least this many trials.
const LEAST_TRIALS: usize = 8;
const MOST_TRIED_ALONE: usize = 16;

#[derive(Clone)]
struct Choice {
    parameter: Rc<str>,
    /// The option's own.
    value: String,
    /// What Coder sends for it.
    answer: Value,
    /// It is no `option`, but a state of a checkbox or a slider, which a condition may well demand.
    is_implied: bool,
    is_default: bool,
}

fn choices(parameter: &Object) -> Vec<Choice> {
    let Some(rule) = Rule::of(&parameter.fields).filter(|_| parameter.is_certain()) else {
        return Vec::new();
    };
    let values = if rule.is_multi_select { Some(rule.options.clone()) } else { rule.values() };
    let choice = |value: String| {
        let answer =
            if rule.is_multi_select { serde_json::json!([value]).to_string() } else { value.clone() };
        Choice {
            parameter: rule.name.as_str().into(),
            is_implied: rule.options.is_empty(),
            is_default: parameter.fields.field("value").text() == Some(&answer),
            answer: answer.into(),
            value,
        }
    };
    values.into_iter().flatten().map(choice).collect()
}

fn answers(choices: &[Choice], is_open: bool) -> Answers {
    let given = choices.iter().map(|it| (it.parameter.clone(), it.answer.clone())).collect();
    Answers { given, is_open, are_typed: true, ..Answers::defaults() }
}

fn failures<'i>(inventory: &'i Inventory) -> impl Iterator<Item = &'i Problem> {
    inventory.problems.iter().filter(|problem| problem.is_certain)
}

struct Search<'t, 'a> {
    trials: &'t Trials<'a>,
    /// Where the template fails with its defaults.
    failing_anyway: BTreeSet<Id>,
    tried_alone: usize,
    broken: BTreeSet<(Rc<str>, String)>,
    found: Vec<Diagnostic>,
}

pub fn check(trials: &Trials, started: &Inventory) -> Vec<Diagnostic> {
    let all: Vec<_> = started.parameters.iter().map(choices).collect();
    let count = all.iter().map(Vec::len).max().unwrap_or(0).max(LEAST_TRIALS);
    let (defaults, others): (Vec<_>, Vec<_>) = all.into_iter().flatten().partition(|it| it.is_default);
    let mut groups = vec![Vec::new(); count.min(others.len())];
    for (at, choice) in others.into_iter().enumerate() {
        groups[at % count].push(choice);
    }
    let mut search = Search {
        trials,
        failing_anyway: failures(started).map(Problem::place).collect(),
        tried_alone: 0,
        broken: BTreeSet::new(),
        found: started.parameters.iter().flat_map(refused_options).collect(),
    };
    search.blame(started, defaults);
    for group in groups {
        let Some(inventory) = trials.start(&answers(&group, false)) else { continue };
        search.blame(&inventory, group);
    }
    search.found
}

impl Search<'_, '_> {
    /// Reports those of `tried` that `inventory` fails for.
    fn blame(&mut self, inventory: &Inventory, mut tried: Vec<Choice>) {
        tried.sort_by(|a, b| a.parameter.cmp(&b.parameter));
        for problem in failures(inventory).take(super::MOST_LISTED) {
            let involved = problem.inputs.parameters();
            let suspects =
                involved.iter().filter_map(|name| tried.binary_search_by(|it| it.parameter.cmp(name)).ok());
            for choice in suspects.map(|at| &tried[at]) {
                let key = (choice.parameter.clone(), choice.value.clone());
                if !self.broken.contains(&key) && self.is_to_blame(choice, problem, involved.len() == 1) {
                    self.broken.insert(key);
                    self.found.push(broken(choice, problem));
                }
            }
        }
    }

    fn is_to_blame(&mut self, choice: &Choice, problem: &Problem, is_only_parameter: bool) -> bool {
        let is_condition = matches!(problem.fault, Fault::Condition(_));
        if is_condition && choice.is_implied {
            return false;
        } else if is_only_parameter {
            return true;
        }
        // A condition on several parameters is there to forbid a combination, so it must fail whatever the
        // others are. The same goes for what the others' defaults could be to blame for.
        let is_open = is_condition || self.failing_anyway.contains(&problem.place());
        self.tried_alone += 1;
        let alone = || self.trials.start(&answers(std::slice::from_ref(choice), is_open));
        self.tried_alone <= MOST_TRIED_ALONE
            && alone().is_some_and(|alone| failures(&alone).any(|it| it.place() == problem.place()))
    }
}

fn broken(choice: &Choice, problem: &Problem) -> Diagnostic {
    let Choice { parameter, value, .. } = choice;
    let summary = format!("the template fails for the option \"{value}\" of the parameter \"{parameter}\"");
    let detail = format!("In {}, {}. Handle the option there, or remove it.", problem.subject, problem.fault);
    Diagnostic::warning(Code::OptionBroken, summary).detail(detail).at(problem.location.clone())
}

/// The provider holds an option against the parameter's `validation` only once someone chooses it.
fn refused_options(parameter: &Object) -> Vec<Diagnostic> {
    let rule = Rule::of(&parameter.fields).filter(|it| it.validation.is_some() && !it.is_multi_select);
    let Some(mut rule) = rule.filter(|_| parameter.is_certain()) else { return Vec::new() };
    let default = parameter.fields.field("default").text();
    let options = std::mem::take(&mut rule.options);
    let warn = |value: &String| {
        let refusal = rule.refusal(value, false).filter(|it| *it != Refusal::Type)?;
        let summary = format!("the option \"{value}\" of the parameter \"{}\" {}", rule.name, why(&refusal)?);
        let warning = Diagnostic::warning(Code::OptionBroken, summary).at(parameter.locate("validation"));
        Some(warning.detail("Nobody can choose it. Widen the validation, or remove the option."))
    };
    options
        .iter()
        .filter(|value| Some(value.as_str()) != default)
        .take(super::MOST_LISTED)
        .filter_map(warn)
        .collect()
}
