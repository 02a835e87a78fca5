//! What a resource depends on, and which of that a build changes.
//!
//! This is the whole list of inputs. One that is not proven the same is a change, and a change whose effect
//! is not known may replace the resource.

use std::slice::from_ref;

use super::address::{Address, Key, PathStep, steps_of};
use super::build::Here;
use super::catalogue::{self, Argument, Effect};
use super::difference::{Difference, argument, at_path, differences};
use super::facts::{is_fleeting, may_be_chosen};
use super::lifecycle::{Lifecycle, dotted, step_into};
use super::problem::Fault;
use super::resource::{Action, Resource};
use super::state::State;
use crate::hcl::{Bound, Budget, Likeness, Type, Value, evaluate};
use crate::terraform::declarations::Declaration;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// By its path, such as `metadata[0].name`. Through its value come variables, parameters, files and what lies upstream.
    Argument(String),
    /// The block that `replace_triggered_by` names.
    Trigger(String),
    /// An argument of its provider's configuration.
    Provider(String),
    /// An argument that was ignored and no longer is, or `all`. The state may have any earlier value of it.
    Unignored(String),
    /// The `count` or `for_each` that decides whether this is the instance that the state has.
    Existence,
}

pub struct Change {
    pub input: Input,
    /// If it does change.
    pub effect: Effect,
    pub is_sure: bool,
    /// The earlier value and the later one.
    pub values: Value,
}

/// An entry of `replace_triggered_by`, for one instance that it names.
pub struct Trigger {
    /// In the state, if that has the instance.
    pub target: Address,
    pub path: Vec<PathStep>,
    /// The attribute, or all the arguments.
    pub watched: Value,
    /// Whether this build sets it off. None if that cannot be told.
    fires: Option<bool>,
    /// What that hangs on.
    grounds: Value,
}

impl Change {
    pub fn is_about(&self, name: &str) -> bool {
        matches!(&self.input, Input::Argument(own) | Input::Unignored(own) if head(own) == name || own == "all")
    }

    pub fn action(&self) -> Action {
        match (self.effect, self.is_sure) {
            (Effect::Replaces, true) => Action::Replace,
            (Effect::Replaces | Effect::Unknown, _) => Action::MayReplace,
            (Effect::InPlace | Effect::Refused, true) => Action::Update,
            (Effect::InPlace | Effect::Refused, false) => Action::MayUpdate,
        }
    }
}

fn head(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or_default()
}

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

impl Trigger {
    /// Terraform's `EvaluateReplaceTriggeredBy`: an update or a replacement sets it off, but not a creation.
    fn on(target: &Resource, path: &[PathStep], is_surely_meant: bool) -> Self {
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
                    (super::blocks::is_unknown_to_plan(&watched) || target.changes.iter().any(named))
                        .then_some(true)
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
                target.changes.iter().map(Change::grounds).chain([target.object.conditions.clone()]),
            ),
        }
    }
}

impl Change {
    /// Its values, less the history that a chain of triggers would pile up.
    fn grounds(&self) -> Value {
        Value::derived(Type::Unknown, "grounds", from_ref(&self.values))
    }
}

impl Here<'_, '_> {
    pub fn triggers(&self, declaration: &Declaration, lifecycle: &Lifecycle, bound: &Bound) -> Vec<Trigger> {
        let mut triggers = Vec::new();
        let Some(list) = lifecycle.triggers else { return triggers };
        list.each_child(&mut |item| {
            let steps = steps_of(item, &|key| Some(evaluate(key, self, bound).value)).unwrap_or_default();
            let [PathStep::Attribute(kind), PathStep::Attribute(name), rest @ ..] = &steps[..] else {
                return;
            };
            let (key, path) = match rest {
                [PathStep::Index(key), path @ ..] => (Some(Key::of(key)), path),
                path => (None, path),
            };
            let address = format!("resource.{kind}.{name}");
            let (named, before) = (self.named(&address, None), triggers.len());
            let resources = self.frame.resources.borrow();
            for target in resources
                .get(&address)
                .into_iter()
                .flatten()
                .take_while(|_| self.build.budget.spend(Budget::STEP))
            {
                let own = target.object.address.key();
                let is_meant = key.as_ref().is_none_or(|key| key == own);
                if is_meant || key == Some(Key::Any) || *own == Key::Any {
                    triggers.push(Trigger::on(target, path, is_meant && target.object.is_certain()));
                }
            }
            // At a stop it may just have been destroyed, which Terraform lets pass.
            if triggers.len() == before && self.build.circumstances.is_starting {
                self.report(
                    Fault::MissingTrigger,
                    true,
                    Value::NULL.taken_from(&[named]),
                    declaration.location(),
                );
            }
        });
        triggers
    }
}
