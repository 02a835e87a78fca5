//! What Coder or its provider refuses as it builds the version, which it does with the default values.
//!
//! The rules are those of coder/coder's `provisioner/terraform/resources.go`, and of the provider's
//! `parameter.go` and `workspace_preset.go`.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::Value;
use crate::workspace::rule::{Rule, why};
use crate::workspace::{Inventory, Object};

const RENAME_ONE: &str = "Rename or remove one.";

pub fn check(started: &Inventory) -> Vec<Diagnostic> {
    let of_kind = |kind| {
        let objects = started.resources.iter().map(|resource| &resource.object);
        certain(objects.filter(move |object| object.kind == kind))
    };
    let mut found = parameters(&certain(&started.parameters));
    found.extend(presets(&certain(&started.presets)));
    found.extend(apps(&of_kind("coder_app")));
    found.extend(agents(&of_kind("coder_agent")));
    found
}

fn certain<'i, 'a>(objects: impl IntoIterator<Item = &'i Object<'a>>) -> Vec<&'i Object<'a>> {
    objects.into_iter().filter(|object| object.is_certain()).collect()
}

fn refusal(object: &Object, argument: &str, summary: String, fix: &str) -> Diagnostic {
    let warning = Diagnostic::warning(Code::BuildRefused, summary);
    warning.detail(format!("Coder refuses that. {fix}")).at(object.locate(argument))
}

/// Each item whose key an earlier one has, with that key.
fn repeated<T, Key: Ord + Clone>(items: &[T], key_of: impl Fn(&T) -> Option<Key>) -> Vec<(&T, Key)> {
    let mut seen = BTreeSet::new();
    let keyed = items.iter().filter_map(|item| Some((item, key_of(item)?)));
    keyed.filter(|(_, key)| !seen.insert(key.clone())).collect()
}

/// Small letters and digits, with single hyphens between them.
fn is_slug(text: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.split('-').all(|word| !word.is_empty() && word.chars().all(is_allowed))
}

/// Why a parameter certainly refuses a value.
pub fn refused(parameter: &Object, value: &Value) -> Option<&'static str> {
    why(&Rule::of(&parameter.fields)?.refusal(value.text()?, false)?)
}

fn parameters(all: &[&Object]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (parameter, name) in repeated(all, |it| it.name()) {
        let warning =
            Diagnostic::warning(Code::ParameterRepeated, format!("two parameters are named \"{name}\""));
        found.push(warning.detail(format!("Coder refuses that. {RENAME_ONE}")).at(parameter.locate("name")));
    }
    for (parameter, name) in all.iter().filter_map(|it| Some((it, it.name()?))) {
        found.extend(refused(parameter, parameter.fields.field("default")).map(|why| {
            Diagnostic::warning(
                Code::DefaultRefused,
                format!("the default of the parameter \"{name}\" {why}"),
            )
            .detail("Coder refuses that. Correct the default, or what the parameter takes.")
            .at(parameter.locate("default"))
        }));
        found.extend(ephemeral(parameter, name));
        found.extend(options(parameter, name));
    }
    found
}

fn ephemeral(parameter: &Object, name: &str) -> Option<Diagnostic> {
    let field = |name| parameter.fields.field(name);
    let (fault, fix) = match field("ephemeral").boolean()? {
        true if field("mutable").is_null() || field("mutable").boolean() == Some(false) => {
            ("is immutable", "Add `mutable = true`.")
        }
        true if field("default").is_null() => ("has no default", "Give it one."),
        _ => return None,
    };
    Some(refusal(parameter, "ephemeral", format!("the ephemeral parameter \"{name}\" {fault}"), fix))
}

fn options(parameter: &Object, name: &str) -> Vec<Diagnostic> {
    let (all, mut found) = (parameter.fields.field("option").items().unwrap_or_default(), Vec::new());
    for key in ["name", "value"] {
        for (_, text) in repeated(all, |option| option.field(key).text().map(str::to_owned)) {
            let summary = format!("two options of the parameter \"{name}\" have the {key} \"{text}\"");
            found.push(refusal(parameter, "option", summary, "Change or remove one."));
        }
    }
    if let Some(rule) = Rule::of(&parameter.fields).filter(|rule| !rule.is_multi_select) {
        let of_type = Rule { kind: rule.kind, ..Rule::default() };
        for value in rule.options.iter().filter(|value| of_type.refusal(value, false).is_some()) {
            let summary =
                format!("the option \"{value}\" of the parameter \"{name}\" is not a {}", of_type.kind);
            found.push(refusal(parameter, "option", summary, "Correct the value, or the parameter's type."));
        }
    }
    found
}

fn presets(all: &[&Object]) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    for (preset, name) in repeated(all, |it| it.name()) {
        found.push(refusal(preset, "name", format!("two presets are named \"{name}\""), RENAME_ONE));
    }
    for preset in all.iter().filter(|it| it.name() == Some("")) {
        found.push(refusal(preset, "name", "a preset's name is empty".to_owned(), "Give it one."));
    }
    for preset in all.iter().filter(|it| it.fields.field("default").boolean() == Some(true)).skip(1) {
        found.push(refusal(preset, "default", "two presets are the default".to_owned(), "Choose one."));
    }
    found
}

fn apps(all: &[&Object]) -> Vec<Diagnostic> {
    let slug_of = |app: &&Object| app.fields.field("slug").text().map(str::to_owned);
    let mut found = Vec::new();
    for (app, slug) in repeated(all, slug_of) {
        found.push(refusal(app, "slug", format!("two apps have the slug \"{slug}\""), "Change one."));
    }
    for (app, slug) in all.iter().filter_map(|app| Some((app, slug_of(app).filter(|it| !is_slug(it))?))) {
        let fix = "Use small letters and digits, with single hyphens between them.";
        found.push(refusal(app, "slug", format!("the app slug \"{slug}\" is malformed"), fix));
    }
    found
}

/// An agent is named by its block's label.
fn agents(all: &[&Object]) -> Vec<Diagnostic> {
    let name_of = |agent: &&Object| agent.declaration.name.to_lowercase();
    let mut found = Vec::new();
    for (agent, name) in repeated(all, |agent| Some(name_of(agent))) {
        found.push(refusal(agent, "", format!("two agents are named \"{name}\""), RENAME_ONE));
    }
    for agent in all.iter().filter(|agent| !is_slug(&name_of(agent))) {
        let summary = format!("the agent's name \"{}\" is malformed", agent.declaration.name);
        found.push(refusal(agent, "", summary, "Use letters and digits, with single hyphens between them."));
    }
    found
}
