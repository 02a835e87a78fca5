//! The form that a developer gets for a new workspace, and what becomes of its resources at a stop.

use serde::Serialize;
use tsify::Tsify;

use super::moves::Moves;
use super::rule::{EvaluatedParameter, Refusal, Rule, why};
use super::{Action, Answers, Circumstances, Inventory, Object, Program, Resource, State, in_form_order};
use crate::diagnostic::Location;
use crate::diagnostic::prose::list;
use crate::hcl::syntax::json;
use crate::hcl::{Value, constant};
use crate::identity::Strings;
use crate::terraform::MASK;

/// A parameter's `form_type`.
#[derive(Clone, Copy, Serialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Control {
    Input,
    Textarea,
    Slider,
    Checkbox,
    Switch,
    Radio,
    Dropdown,
    MultiSelect,
    TagSelect,
    /// Its `form_type` does not go with its type and options.
    Error,
}

impl Control {
    /// As terraform-provider-coder's `ValidateFormType` has it.
    fn of(form_type: &str, parameter: &EvaluatedParameter) -> Self {
        let (Some(kind), Some(options)) = (&parameter.kind, &parameter.options) else { return Self::Input };
        match (form_type, kind.as_str(), !options.is_empty()) {
            ("" | "radio", _, true) => Self::Radio,
            ("dropdown", "string" | "number" | "bool", true) => Self::Dropdown,
            ("multi-select", "list(string)", true) => Self::MultiSelect,
            ("" | "input", "string" | "number", false) => Self::Input,
            ("textarea", "string", false) => Self::Textarea,
            ("slider", "number", false) => Self::Slider,
            ("" | "checkbox", "bool", false) => Self::Checkbox,
            ("switch", "bool", false) => Self::Switch,
            ("" | "tag-select", "list(string)", false) => Self::TagSelect,
            _ => Self::Error,
        }
    }
}

/// Text that is null was not given, or cannot be worked out.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
#[tsify(missing_as_null)]
pub struct Field {
    parameter: EvaluatedParameter,
    display_name: Option<String>,
    description: Option<String>,
    control: Control,
    placeholder: Option<String>,
    /// What stands beside a checkbox.
    label: Option<String>,
    /// The ends of a slider.
    min: Option<String>,
    max: Option<String>,
    /// What is typed is hidden, as a password is.
    masks_input: bool,
    /// By its styling, or by the preset.
    is_disabled: bool,
    /// What it takes, and when it is asked for, in words.
    notes: Vec<String>,
    /// The answer, or else the default.
    value: Option<String>,
    /// Why Coder would refuse that: in the template's own words, if it has any.
    refusal: Option<String>,
    /// What its unknown parts depend on.
    depends_on: String,
    location: Location,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FormPreset {
    name: String,
    /// Some of its values cannot be worked out.
    is_partial: bool,
    is_chosen: bool,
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
    /// Those of the chosen preset.
    pub preset_values: Vec<(String, String)>,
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

fn validation<'a>(object: &'a Object) -> &'a Value {
    object.fields.field("validation").items().and_then(<[Value]>::first).unwrap_or(&Value::NULL)
}

fn notes(object: &Object, is_preset: bool) -> Vec<String> {
    let rules = [
        ("min", "at least"),
        ("max", "at most"),
        ("regex", "matches"),
        ("monotonic", "later changes must be"),
    ];
    let limits = rules
        .iter()
        .filter_map(|(key, words)| Some(format!("{words} {}", validation(object).field(key).text()?)));
    let traits = [
        (object.fields.field("ephemeral").boolean() == Some(true), "reset at each build"),
        (object.declaration.argument("count").is_some(), "conditional"),
        (is_preset, "set by the preset"),
    ];
    limits.chain(traits.into_iter().filter(|it| it.0).map(|it| it.1.to_owned())).collect()
}

/// Where `masks_input`, the message does not repeat the value.
fn refusal(object: &Object, masks_input: bool) -> Option<String> {
    let value = object.fields.field("value").text()?;
    let rule = Rule::of(&object.fields)?;
    let refusal = rule.refusal(value, false)?;
    let reason = why(&refusal)?;
    let has_own_words = match refusal {
        Refusal::Minimum | Refusal::Maximum | Refusal::Pattern => true,
        Refusal::Type => rule.kind == "number",
        _ => false,
    };
    let part = |name| validation(object).field(name).text();
    Some(match part("error").filter(|it| has_own_words && !it.is_empty()) {
        Some(message) => message
            .replace("{min}", part("min").unwrap_or("0"))
            .replace("{max}", part("max").unwrap_or("0"))
            .replace("{value}", if masks_input { MASK } else { value }),
        None => format!("This value {reason}"),
    })
}

fn field(object: &Object, preset: &Strings) -> Field {
    let text = |value: &Value, name| value.field(name).text().map(str::to_owned);
    let fields = &object.fields;
    let styling = text(fields, "styling")
        .and_then(|text| constant(&json::parse_value(text.as_bytes()).ok()?))
        .unwrap_or(Value::NULL);
    let is_styled = |name| styling.field(name).boolean() == Some(true);
    let is_preset = object.name().is_some_and(|name| preset.contains_key(name));
    let parameter = EvaluatedParameter::of(fields, object.is_certain());
    let parts = ["name", "default", "option", "validation"].map(|name| fields.field(name).clone());
    Field {
        control: Control::of(fields.field("form_type").text().unwrap_or_default(), &parameter),
        parameter,
        display_name: text(fields, "display_name"),
        description: text(fields, "description"),
        placeholder: text(&styling, "placeholder"),
        label: text(&styling, "label"),
        min: text(validation(object), "min"),
        max: text(validation(object), "max"),
        masks_input: is_styled("mask_input"),
        is_disabled: is_styled("disabled") || is_preset,
        notes: notes(object, is_preset),
        value: text(fields, "value"),
        refusal: refusal(object, is_styled("mask_input")),
        depends_on: causes(&Value::tuple(parts.into_iter().chain([object.conditions.clone()]))),
        location: object.locate(""),
    }
}

/// `chosen` is the name of the one in use. Without it, that is the default one.
fn preset(object: &Object, chosen: Option<&str>) -> FormPreset {
    let name = object.name().unwrap_or(object.declaration.name);
    let is_default = object.fields.field("default").boolean() == Some(true);
    FormPreset {
        name: name.to_owned(),
        is_partial: !object.fields.field("parameters").is_known(),
        is_chosen: chosen.map_or(is_default, |it| it == name),
    }
}

fn values_of(preset: &Object) -> Strings {
    let given = preset.fields.field("parameters").entries().into_iter().flatten();
    given.filter_map(|(name, it)| Some((name.to_string(), it.text()?.to_owned()))).collect()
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

/// For a workspace that has the values of the preset, then those that are `typed`, and otherwise the defaults.
/// Without the name of a preset it is the default one, as when Coder's form opens.
pub fn form(program: &Program, typed: &Strings, chosen: Option<&str>) -> Form {
    // Coder finds the presets once, as it imports the version.
    let imported = Inventory::at_start(program, &Answers::defaults()).presets;
    let presets: Vec<_> = imported.iter().map(|it| preset(it, chosen)).collect();
    let of_preset = presets.iter().position(|it| it.is_chosen).map(|at| values_of(&imported[at]));
    let of_preset = of_preset.unwrap_or_default();
    let given: Strings = typed.clone().into_iter().chain(of_preset.clone()).collect();

    let answers = Answers::of(&given);
    let mut running = Inventory::at_start(program, &Answers { are_typed: true, ..answers.clone() });
    let state = State::new(&running, &Inventory::default(), program, &Moves::default());
    let at_stop =
        Circumstances { state: Some(&state), is_update: false, ..Circumstances::new(false, &answers) };
    let stopped = Inventory::of(program, at_stop);
    in_form_order(&mut running.parameters);
    Form {
        fields: running.parameters.iter().map(|it| field(it, &of_preset)).collect(),
        presets,
        preset_values: of_preset.into_iter().collect(),
        lifetimes: lifetimes(&running, &stopped),
        remote_modules: running.unread_modules.iter().map(|it| it.address.to_string()).collect(),
        is_complete: program.is_complete() && !running.is_cut_short && !stopped.is_cut_short,
    }
}

impl Form {
    /// Whether Coder would refuse one of its values.
    pub fn refuses(&self) -> bool {
        self.fields.iter().any(|it| it.refusal.is_some())
    }

    /// All in it that could repeat a secret.
    pub fn texts(&mut self) -> Vec<&mut String> {
        let mut texts: Vec<_> = self.remote_modules.iter_mut().collect();
        for it in &mut self.fields {
            let shown = [&mut it.display_name, &mut it.description, &mut it.placeholder, &mut it.label];
            let checked = [&mut it.min, &mut it.max, &mut it.value, &mut it.refusal];
            texts.extend(shown.into_iter().chain(checked).flatten());
            texts.extend(it.parameter.texts().chain(&mut it.notes));
            texts.extend([&mut it.depends_on, &mut it.location.file]);
        }
        for it in &mut self.lifetimes {
            texts.extend([&mut it.address, &mut it.depends_on, &mut it.location.file]);
        }
        texts.extend(self.presets.iter_mut().map(|it| &mut it.name));
        texts.extend(self.preset_values.iter_mut().flat_map(|(name, value)| [name, value]));
        texts
    }
}
