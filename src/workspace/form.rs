//! The form that a developer gets for a new workspace, and what becomes of its resources at a stop.

use serde::Serialize;
use tsify::Tsify;

use super::kinds::{self, Effect, Lifecycle};
use super::rule::{EvaluatedParameter, Rule, why};
use super::{Circumstances, Inventory, Object, Program, in_form_order};
use crate::diagnostic::Location;
use crate::diagnostic::prose::list;
use crate::hcl::partial::Val;

/// Text that is null was not given, or cannot be worked out.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Field {
    parameter: EvaluatedParameter,
    display_name: Option<String>,
    description: Option<String>,
    form_type: Option<String>,
    /// What it takes, and when it is asked for, in words.
    notes: Vec<String>,
    /// The answer, or else the default.
    value: Option<String>,
    /// Why Coder would refuse that.
    refusal: Option<&'static str>,
    /// What its unknown parts depend on.
    depends_on: String,
    location: Location,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FormPreset {
    name: String,
    values: Vec<(String, String)>,
    /// Some of its values cannot be worked out.
    is_partial: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum AtStop {
    Survives,
    Replaced,
    Destroyed,
    Created,
    Unknown,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Lifetime {
    address: String,
    at_stop: AtStop,
    holds_data: bool,
    /// For an unknown, its cause.
    depends_on: String,
    location: Location,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    fields: Vec<Field>,
    presets: Vec<FormPreset>,
    /// Without Coder's own, which are no infrastructure. A remote module counts as one.
    lifetimes: Vec<Lifetime>,
    /// They may ask for more.
    remote_modules: Vec<String>,
    /// False if a file could not be parsed, or the budget ran out.
    is_complete: bool,
}

fn causes(value: &Val) -> String {
    list(&value.causes().iter().map(|it| it.to_string()).collect::<Vec<_>>())
}

fn field(object: &Object) -> Field {
    let text = |name| object.fields.field(name).text().map(str::to_owned);
    let validation = object.fields.field("validation").items().and_then(<[Val]>::first).unwrap_or(&Val::Null);
    let rules = [
        ("min", "at least"),
        ("max", "at most"),
        ("regex", "matches"),
        ("monotonic", "later changes must be"),
    ];
    let mut notes: Vec<_> = rules
        .iter()
        .filter_map(|(key, words)| Some(format!("{words} {}", validation.field(key).text()?)))
        .collect();
    notes.extend(
        (object.fields.field("ephemeral").boolean() == Some(true)).then(|| "reset at each build".to_owned()),
    );
    notes.extend(object.declaration.argument("count").map(|_| "conditional".to_owned()));
    let value = text("value");
    let refusal = Rule::of(&object.fields)
        .zip(value.as_ref())
        .and_then(|(rule, value)| why(&rule.refusal(value, false)?));
    let parts = ["name", "default", "option", "validation"].map(|name| object.fields.field(name).clone());
    Field {
        parameter: EvaluatedParameter::of(&object.fields, object.is_certain()),
        display_name: text("display_name"),
        description: text("description"),
        form_type: text("form_type"),
        notes,
        value,
        refusal,
        depends_on: causes(&Val::list([&parts[..], std::slice::from_ref(&object.conditions)].concat())),
        location: object.locate(""),
    }
}

fn preset(object: &Object) -> FormPreset {
    let given = object.fields.field("parameters");
    let values = given
        .entries()
        .into_iter()
        .flatten()
        .filter_map(|(name, it)| Some((name.to_string(), it.text()?.to_owned())));
    FormPreset {
        name: object.name().unwrap_or(object.declaration.name).to_owned(),
        values: values.collect(),
        is_partial: !given.is_known(),
    }
}

fn lifetime(running: Option<&Object>, stopped: Option<&Object>) -> Option<Lifetime> {
    let object = running.or(stopped)?;
    let is_replaced = |old: &Object, new: &Object| {
        let (before, after, lifecycle) =
            (kinds::flatten(&old.fields), kinds::flatten(&new.fields), Lifecycle::of(&new.declaration));
        let replaces = |path: &str| {
            kinds::effect(new.kind, path, &new.fields) == Effect::Replaces && !lifecycle.ignores(path)
        };
        after
            .entries()
            .into_iter()
            .flatten()
            .any(|(path, value)| before.field(path) != value && replaces(path))
    };
    let (at_stop, depends_on) = match (running, stopped) {
        (_, None) => (AtStop::Destroyed, String::new()),
        (_, Some(it)) if !it.is_certain() => (AtStop::Unknown, causes(&it.conditions)),
        (_, Some(it)) if it.kind == "module" => (AtStop::Unknown, "the inside of a remote module".to_owned()),
        (None, _) => (AtStop::Created, String::new()),
        (Some(old), Some(new)) => {
            (if is_replaced(old, new) { AtStop::Replaced } else { AtStop::Survives }, String::new())
        }
    };
    let holds_data = object.kind != "module" && kinds::holds_data(object.kind);
    Some(Lifetime {
        address: object.address.identity(),
        at_stop,
        holds_data,
        depends_on,
        location: object.locate(""),
    })
}

/// For a workspace that has `answers`, and otherwise the defaults.
pub fn form(program: &Program, answers: &Val) -> Form {
    let at = |is_starting| {
        Inventory::with_all_resources(
            program,
            Circumstances { is_starting, answers, is_open: false, moves: &[] },
        )
    };
    let (mut running, stopped) = (at(true), at(false));
    in_form_order(&mut running.parameters);

    let mut pairs = std::collections::BTreeMap::<String, [Option<&Object>; 2]>::new();
    for (side, inventory) in [&running, &stopped].into_iter().enumerate() {
        for object in inventory.resources.iter().chain(&inventory.remote_modules) {
            pairs.entry(object.address.identity()).or_default()[side] = Some(object);
        }
    }
    Form {
        fields: running.parameters.iter().map(field).collect(),
        presets: running.presets.iter().map(preset).collect(),
        lifetimes: pairs.into_values().filter_map(|[running, stopped]| lifetime(running, stopped)).collect(),
        remote_modules: running.remote_modules.iter().map(|it| it.address.identity()).collect(),
        is_complete: program.is_complete() && !running.is_cut_short && !stopped.is_cut_short,
    }
}
