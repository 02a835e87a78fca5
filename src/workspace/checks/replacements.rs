//! Plans of a template against its own state, after something else has changed: an answer, the version's name,
//! or the owner of a prebuild.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::disks::{TRIGGERS, Threat, volatile};
use super::{MOST_LISTED, Trials};
use crate::diagnostic::Diagnostic;
use crate::hcl::{Cause, Value};
use crate::workspace::moves::Moves;
use crate::workspace::resource::{Change, Input};
use crate::workspace::rule::Rule;
use crate::workspace::{Action, Answers, Circumstances, Inventory, Object, State, facts};

/// Of the values that one parameter is taken through.
const MOST_VALUES: usize = 24;

pub fn check(trials: &Trials, started: &Inventory) -> Vec<Diagnostic> {
    let defaults = Answers::defaults();
    let usual = Circumstances::new(false, &defaults);
    let Some(stopped) = trials.run(usual) else { return Vec::new() };
    let mut found = Vec::new();
    let arguments = Value::tuple(stopped.resources.iter().map(|it| it.object.fields.clone()));
    if arguments.causes().contains(&Cause::Fact(facts::VERSION_NAME)) {
        let updated = Circumstances { is_update: true, ..usual };
        found.extend(replaced(trials, &stopped, updated, &|_| Some(Threat::VersionName)));
    }
    if started.presets.iter().any(has_prebuilds)
        && let Some(prebuilt) = trials.run(Circumstances { is_prebuild: true, ..usual })
    {
        found.extend(replaced(trials, &prebuilt, usual, &|_| Some(Threat::Claim)));
    }
    found.extend(by_answers(trials, &stopped));
    found
}

fn has_prebuilds(preset: &Object) -> bool {
    let is_wanted =
        |it: &Value| it.field("instances").integer() != Some(0) || !it.field("scheduling").is_null();
    let prebuilds = preset.fields.field("prebuilds");
    prebuilds.items().map_or(!prebuilds.is_null(), |blocks| blocks.iter().any(is_wanted))
}

/// The disks of `built` that a build in the `later` circumstances certainly replaces.
fn replaced<'a>(
    trials: &Trials<'a>,
    built: &Inventory<'a>,
    later: Circumstances<'_, 'a>,
    blame: &dyn Fn(&Change) -> Option<Threat>,
) -> Vec<Diagnostic> {
    let state = State::new(built, built, trials.program, &Moves::default());
    let Some(planned) = trials.run(Circumstances { state: Some(&state), ..later }) else { return Vec::new() };
    let disks = planned.resources.iter().filter(|it| it.may_hold_data() && it.action == Action::Replace);
    let warnings = disks.take(MOST_LISTED).filter_map(|disk| {
        disk.changes.iter().filter(|change| change.action() == Action::Replace).find_map(|change| {
            let argument = if let Input::Argument(name) = &change.input { name } else { TRIGGERS };
            Some(volatile(&disk.object, argument, &blame(change)?))
        })
    });
    warnings.collect()
}

/// Takes all the mutable parameters that bear on a disk through their values at once, so that the number of
/// plans does not grow with theirs.
fn by_answers(trials: &Trials, stopped: &Inventory) -> Vec<Diagnostic> {
    let disks = stopped.resources.iter().filter(|it| it.may_hold_data());
    let inputs = disks.flat_map(|disk| {
        let arguments = disk.deciding_arguments().into_iter().map(|(_, value, _)| value);
        arguments.chain(disk.triggers.iter().map(|trigger| trigger.watched.clone()))
    });
    let bearing = BTreeSet::from_iter(Value::NULL.computed_from(&inputs.collect::<Vec<_>>()).parameters());
    let journeys: BTreeMap<_, _> = (stopped.parameters.iter())
        .filter_map(|it| {
            Some((bearing.get(it.name()?)?.clone(), journey(it).filter(|values| values.len() > 1)?))
        })
        .collect();
    let is_number = |it: &&Object| it.fields.field("type").text() == Some("number");
    let numbers: BTreeSet<_> = stopped.parameters.iter().filter(is_number).filter_map(Object::name).collect();
    let answers_at = |step: usize| {
        let value = |(name, values): (&Rc<str>, &Vec<String>)| {
            (name.clone(), values[step.min(values.len() - 1)].as_str().into())
        };
        Answers { given: journeys.iter().map(value).collect(), are_typed: true, ..Answers::defaults() }
    };
    let mut found = Vec::new();
    for step in 1..journeys.values().map(Vec::len).max().unwrap_or(0) {
        let (before, after) = (answers_at(step - 1), answers_at(step));
        let Some(built) = trials.run(Circumstances::new(false, &before)) else { break };
        found.extend(replaced(trials, &built, Circumstances::new(false, &after), &|change| {
            let mut involved = change.values.parameters().into_iter();
            let name = involved.find(|name| before.get(name) != after.get(name))?;
            // A number's journey goes up first, and of two warnings about one argument the first is kept.
            let [old, new] = [&before, &after].map(|answers| answers.get(&name).and_then(Value::number));
            let is_lowered =
                numbers.contains(&*name) && old.zip(new).is_some_and(|(old, new)| new.compare(&old).is_lt());
            Some(if is_lowered { Threat::LoweredParameter(name) } else { Threat::MutableParameter(name) })
        }));
    }
    found
}

/// Values that a workspace could give a parameter one after another, and back to the first if it may.
fn journey(parameter: &Object) -> Option<Vec<String>> {
    let rule = Rule::of(&parameter.fields).filter(|rule| rule.mutable)?;
    let default = parameter.fields.field("default").text();
    let mut values = Vec::from_iter(default.map(str::to_owned));
    values.extend(
        some_values(&rule, default).into_iter().filter(|it| Some(it.as_str()) != default).take(MOST_VALUES),
    );
    values.retain(|value| rule.refusal(value, false).is_none());
    if rule.kind == "number" {
        let number = |value: &String| value.parse::<f64>().unwrap_or(0.0);
        values.sort_by(|a, b| number(a).total_cmp(&number(b)));
    }
    if !rule.allows_step(values.first()?, values.last()?) {
        values.reverse();
    } else if rule.allows_step(values.last()?, values.first()?) {
        values.push(values[0].clone());
    }
    values.dedup();
    Some(values)
}

/// Its options, or else values near its default. It may refuse some of them.
fn some_values(rule: &Rule, default: Option<&str>) -> Vec<String> {
    let alone = |item: &str| serde_json::json!([item]).to_string();
    match rule.kind.as_str() {
        _ if rule.is_multi_select => rule.options.iter().map(|it| alone(it)).collect(),
        _ if let Some(values) = rule.values() => values,
        "number" => {
            let least = rule.validation.as_ref().and_then(|it| it.min);
            let start = default.and_then(|it| it.parse().ok()).or(least).unwrap_or(2.0);
            [start + 1.0, start - 1.0, start].map(|it: f64| it.to_string()).into()
        }
        "list(string)" => vec![alone("a"), alone("b")],
        _ => {
            let default = default.unwrap_or_default();
            let last = default.chars().last().unwrap_or('b');
            vec![format!("{default}a"), format!("{default}{last}")]
        }
    }
}
