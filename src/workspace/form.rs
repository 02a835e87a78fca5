//! The form that a developer gets for a new workspace, and what becomes of its resources at a stop.

use serde::Serialize;
use tsify::Tsify;

use super::moves::Moves;
use super::rule::{EvaluatedParameter, Rule, why};
use super::{Action, Answers, Circumstances, Inventory, Object, Program, Resource, State, in_form_order};
use crate::diagnostic::Location;
use crate::diagnostic::prose::list;
use crate::hcl::syntax::json;
use crate::hcl::{Value, constant};

/// Text that is null was not given, or cannot be worked out.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Field {
    parameter: EvaluatedParameter,
    display_name: Option<String>,
    description: Option<String>,
    form_type: Option<String>,
    /// What is typed is hidden, as a password is.
    masks_input: bool,
    is_disabled: bool,
    /// What it takes, and when it is asked for, in words.
    notes: Vec<String>,
    /// The answer, or else the default.
    value: Option<String>,
    /// Why Coder would refuse that.
    refusal: Option<&'static str>,
    /// The template's own words for a value that fails its validation.
    error: Option<String>,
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
    is_default: bool,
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
    /// Without Coder's own, which are no infrastructure. A module that is not read counts as one.
    lifetimes: Vec<Lifetime>,
    /// Those that are not read. They may ask for more.
    remote_modules: Vec<String>,
    /// False if a file could not be parsed, or the budget ran out.
    is_complete: bool,
}

fn causes(value: &Value) -> String {
    list(&value.causes().iter().map(|it| it.to_string()).collect::<Vec<_>>())
}

fn field(object: &Object) -> Field {
    let text = |name| object.fields.field(name).text().map(str::to_owned);
    let validation =
        object.fields.field("validation").items().and_then(<[Value]>::first).unwrap_or(&Value::NULL);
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
    let error = validation.field("error").text().map(|message| {
        let bound = |name| validation.field(name).text().unwrap_or("0");
        let message = message.replace("{min}", bound("min")).replace("{max}", bound("max"));
        message.replace("{value}", value.as_deref().unwrap_or_default())
    });
    let styling = text("styling").and_then(|text| constant(&json::parse_value(text.as_bytes()).ok()?));
    let is_styled = |name| styling.as_ref().is_some_and(|it| it.field(name).boolean() == Some(true));
    let parts = ["name", "default", "option", "validation"].map(|name| object.fields.field(name).clone());
    Field {
        parameter: EvaluatedParameter::of(&object.fields, object.is_certain()),
        display_name: text("display_name"),
        description: text("description"),
        form_type: text("form_type"),
        masks_input: is_styled("mask_input"),
        is_disabled: is_styled("disabled"),
        notes,
        value,
        refusal,
        error,
        depends_on: causes(&Value::tuple(parts.into_iter().chain([object.conditions.clone()]))),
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
        is_default: object.fields.field("default").boolean() == Some(true),
    }
}

fn lifetime(object: &Object, holds_data: bool, (at_stop, depends_on): (AtStop, String)) -> Lifetime {
    let address = object.address.to_string();
    let address =
        address.strip_suffix("[0]").filter(|_| object.kind != "module").unwrap_or(&address).to_owned();
    Lifetime { address, at_stop, holds_data, depends_on, location: object.locate("") }
}

/// For a resource that a stop has.
fn fate(resource: &Resource) -> (AtStop, String) {
    match resource.action {
        _ if !resource.object.is_certain() => (AtStop::Unknown, causes(&resource.object.conditions)),
        Action::Create => (AtStop::Created, String::new()),
        Action::Replace => (AtStop::Replaced, String::new()),
        Action::MayReplace => {
            (AtStop::Unknown, "what its provider makes of an argument that a stop changes".to_owned())
        }
        Action::Keep | Action::MayUpdate | Action::Update => (AtStop::Survives, String::new()),
    }
}

fn lifetimes(running: &Inventory, stopped: &Inventory) -> Vec<Lifetime> {
    let mut all = std::collections::BTreeMap::new();
    let mut add = |lifetime: Lifetime| all.insert(lifetime.address.clone(), lifetime);
    for (build, is_stop) in [(running, false), (stopped, true)] {
        let destroyed = || (AtStop::Destroyed, String::new());
        for resource in build.resources.iter().filter(|it| !it.object.kind.starts_with("coder_")) {
            add(lifetime(
                &resource.object,
                resource.may_hold_data(),
                if is_stop { fate(resource) } else { destroyed() },
            ));
        }
        for module in &build.unread_modules {
            let inside = (AtStop::Unknown, "the inside of a remote module".to_owned());
            add(lifetime(module, false, if is_stop { inside } else { destroyed() }));
        }
    }
    all.into_values().collect()
}

/// For a workspace that has `answers`, and otherwise the defaults.
pub fn form(program: &Program, answers: Answers) -> Form {
    let mut running = Inventory::at_start(program, &Answers { are_typed: true, ..answers.clone() });
    let state = State::new(&running, &Inventory::default(), program, &Moves::default());
    let at_stop =
        Circumstances { state: Some(&state), is_update: false, ..Circumstances::new(false, &answers) };
    let stopped = Inventory::of(program, at_stop);
    in_form_order(&mut running.parameters);
    Form {
        fields: running.parameters.iter().map(field).collect(),
        presets: running.presets.iter().map(preset).collect(),
        lifetimes: lifetimes(&running, &stopped),
        remote_modules: running.unread_modules.iter().map(|it| it.address.to_string()).collect(),
        is_complete: program.is_complete() && !running.is_cut_short && !stopped.is_cut_short,
    }
}
