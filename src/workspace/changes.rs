//! Which of a resource's inputs a build changes, and so what Terraform does to it.
//!
//! An input that is not proven the same is a change, and a change whose effect is not known may replace it.

use std::slice::from_ref;

use super::address::PathStep;
use super::catalogue::{self, Argument, Effect};
use super::difference::{Difference, argument, at_path, differences};
use super::facts::{is_fleeting, is_unknown_to_plan, may_be_chosen};
use super::lifecycle::{dotted, step_into};
use super::resource::{Action, Change, Input, Resource, Trigger, head};
use super::state::State;
use crate::hcl::{Likeness, Type, Value};

/// A path as `ignore_changes` takes it: into single nested blocks, and no further than an argument. What
/// follows that is the key of a map, which may be a workspace's private value.
fn written_path(resource: &Resource, path: &str) -> String {
    let mut body = resource.object.declaration.blocks.last().map(|(_, block)| &block.body);
    let mut names = Vec::new();
    for name in path.split('.') {
        let Some(within) = body else { break };
        names.push(name);
        let blocks: Vec<_> = within.blocks_of(name).collect();
        let is_single = blocks.len() == 1 && !resource.row.is_unordered(&names.join("."));
        body = blocks.first().filter(|_| is_single).map(|block| &block.body);
    }
    names.join("[0].")
}

/// Whether every start or stop changes an argument, whatever a workspace's values.
fn alternates(prior: &Resource, path: &str, state: &State) -> bool {
    let Some(opposite) = state.opposite_of(prior) else { return false };
    let values = [prior, opposite].map(|it| at_path(&it.object.fields, path));
    values[0] != values[1] && values.iter().all(|it| !it.is_null() && !may_be_chosen(it))
}

fn of_arguments(resource: &Resource, prior: &Resource, heeded: &Value, state: &State) -> Vec<Change> {
    let row = resource.row;
    let typed = |value: &Value| {
        if row.takes_any_type && !value.is_null() { Argument::Other } else { argument(value) }
    };
    let change = |Difference { path, old, new, is_sure }| {
        let mut effect = row.effect(&path, typed(&old), typed(&new), &|it| argument(at_path(heeded, it)));
        // Of a type that is not known, a nested block may be a set, which has no `[0]`.
        let written =
            if effect == Effect::Unknown { head(&path).to_owned() } else { written_path(resource, &path) };
        // If every build changes an argument, either that happens in place or the resource never lasted.
        let was_heeded = !prior.lifecycle.may_ignore(head(&path));
        if was_heeded && (is_fleeting(&old) || effect == Effect::Unknown && alternates(prior, &path, state)) {
            effect = Effect::InPlace;
        }
        // An argument that is set on one side only may have that value by default.
        let is_plain = effect != Effect::InPlace || row.takes_any_type || !old.is_null() && !new.is_null();
        Change {
            input: Input::Argument(written),
            effect,
            is_sure: is_sure && is_plain,
            values: Value::tuple([old, new]),
        }
    };
    differences(row, &prior.object.fields, heeded).into_iter().map(change).collect()
}

fn of_unignored(resource: &Resource, prior: &Resource) -> Vec<Change> {
    let change =
        |name, effect| Change { input: Input::Unignored(name), effect, is_sure: false, values: Value::NULL };
    if prior.lifecycle.ignores_all && !resource.lifecycle.ignores_all {
        let is_all_covered =
            resource.row.takes_any_type && resource.lifecycle.ignores_argument("triggers_replace");
        return vec![change(
            "all".to_owned(),
            if is_all_covered { Effect::InPlace } else { Effect::Unknown },
        )];
    }
    let sibling = |it: &str| argument(at_path(&resource.object.fields, it));
    let lifted =
        prior.lifecycle.ignored.iter().filter(|path| !resource.lifecycle.ignores(path)).map(|it| dotted(it));
    lifted
        .map(|path| {
            change(
                head(&path).to_owned(),
                resource.row.effect(&path, Argument::Other, Argument::Other, &sibling),
            )
        })
        .collect()
}

/// No provider plans a replacement for this. It looks in the new place, finds nothing, and starts afresh.
fn of_provider(resource: &Resource, prior: &Resource) -> Vec<Change> {
    if resource.provider == prior.provider || resource.provider.is_null() || prior.provider.is_null() {
        return Vec::new();
    }
    // A resource's own `region`, `project` or `zone` wins over its provider's.
    let is_overruled = |name: &str| {
        ["region", "project", "zone"].contains(&name)
            && [resource, prior].iter().all(|it| !it.object.fields.field(name).may_be_null())
    };
    let all = differences(catalogue::resource(""), &prior.provider, &resource.provider);
    let change = |Difference { path, old, new, is_sure }| Change {
        input: Input::Provider(head(&path).to_owned()),
        effect: Effect::Unknown,
        is_sure,
        values: Value::tuple([old, new]),
    };
    all.into_iter().filter(|it| !is_overruled(&it.path)).map(change).collect()
}

/// `heeded` are the arguments that the resource is planned with.
pub fn plan(resource: &Resource, heeded: &Value, state: &State) -> (Vec<Change>, Action) {
    let existence = |earlier: Value| Change {
        input: Input::Existence,
        effect: Effect::Unknown,
        is_sure: false,
        values: Value::tuple([earlier, resource.object.conditions.clone()]),
    };
    let Some(prior) = &resource.prior else {
        return match state.unsure_conditions(&resource.object.address) {
            None => (Vec::new(), Action::Create),
            Some(earlier) => (vec![existence(earlier)], Action::MayReplace),
        };
    };
    let mut changes = of_arguments(resource, prior, heeded, state);
    changes.extend(of_unignored(resource, prior));
    changes.extend(of_provider(resource, prior));
    changes.extend(resource.triggers.iter().filter(|it| it.fires != Some(false)).map(|trigger| Change {
        input: Input::Trigger(trigger.target.block()),
        effect: Effect::Replaces,
        is_sure: trigger.fires.is_some(),
        values: trigger.grounds.clone(),
    }));
    if prior.object.conditions != resource.object.conditions {
        changes.push(existence(prior.object.conditions.clone()));
    }
    let action = changes.iter().map(Change::action).max().unwrap_or(Action::Keep);
    (changes, action)
}

/// A change's values as one unknown, so that a chain of triggers piles up no depth.
fn flattened(change: &Change) -> Value {
    Value::derived(Type::Unknown, "grounds", from_ref(&change.values))
}

impl Trigger {
    /// Terraform's `EvaluateReplaceTriggeredBy`: an update or a replacement sets it off, but not a creation.
    pub(super) fn on(target: &Resource, path: &[PathStep], is_surely_meant: bool) -> Self {
        let attribute = |resource: &Resource| {
            path.iter().fold(resource.value.clone(), |value, step| step_into(&value, step))
        };
        let watched = if path.is_empty() { target.object.fields.clone() } else { attribute(target) };
        let fires = match (target.action, &target.prior) {
            (Action::Keep | Action::Create, _) => Some(false),
            (action, Some(prior)) if !path.is_empty() => match attribute(prior).compare(&watched) {
                Likeness::Same => Some(false),
                _ if matches!(action, Action::MayUpdate | Action::MayReplace) => None,
                Likeness::Different => Some(true),
                Likeness::Unsure => {
                    let named = |it: &Change| it.is_sure && path.len() == 1 && it.is_about(&dotted(path));
                    (is_unknown_to_plan(&watched) || target.changes.iter().any(named)).then_some(true)
                }
            },
            (Action::Update | Action::Replace, _) => Some(true),
            (Action::MayUpdate | Action::MayReplace, _) => target
                .changes
                .iter()
                .any(|it| {
                    it.is_sure && matches!(it.input, Input::Argument(_)) && it.effect == Effect::InPlace
                })
                .then_some(true),
        };
        Self {
            target: target.object.address.clone(),
            path: path.to_vec(),
            watched: Value::tuple([watched]).computed_from(from_ref(&target.essence)),
            fires: fires.filter(|fires| is_surely_meant || !fires),
            grounds: Value::tuple(
                target.changes.iter().map(flattened).chain([target.object.conditions.clone()]),
            ),
        }
    }
}
