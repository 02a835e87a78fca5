//! Template settings: their defaults, and what a server's licence and release allow.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::observed::Observed;
use crate::diagnostic::Diagnostic;

/// By the names of the construct's props.
pub type Settings = BTreeMap<String, Value>;

pub const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

const SCHEDULING: &str = "advanced_template_scheduling";

/// Each setting, its default as JSON, and the licence feature that it needs. The defaults are those
/// of the official provider. A null default leaves the setting to Coder.
const SETTINGS: [(&str, &str, Option<&str>); 20] = [
    ("name", "null", None),
    ("displayName", "null", None),
    ("description", r#""""#, None),
    ("icon", r#""""#, None),
    ("defaultTtlMs", "0", None),
    ("activityBumpMs", "3600000", None),
    ("autoStopRequirement", r#"{"daysOfWeek":[],"weeks":1}"#, Some(SCHEDULING)),
    (
        "autoStartPermittedDaysOfWeek",
        r#"["monday","tuesday","wednesday","thursday","friday","saturday","sunday"]"#,
        Some(SCHEDULING),
    ),
    ("allowUserCancelWorkspaceJobs", "true", None),
    ("allowUserAutoStart", "true", Some(SCHEDULING)),
    ("allowUserAutoStop", "true", Some(SCHEDULING)),
    ("failureTtlMs", "0", Some(SCHEDULING)),
    ("timeTilDormantMs", "0", Some(SCHEDULING)),
    ("timeTilDormantAutodeleteMs", "0", Some(SCHEDULING)),
    ("requireActiveVersion", "false", Some("access_control")),
    ("deprecationMessage", r#""""#, Some("access_control")),
    ("maxPortShareLevel", "null", Some("control_shared_ports")),
    ("corsBehavior", "null", None),
    ("useClassicParameterFlow", "null", None),
    ("agentsAllowed", "null", None),
];

/// The 2.x release that first takes a setting on create. An existing template tells by its keys.
const SINCE: [(&str, u32); 3] =
    [("useClassicParameterFlow", 25), ("corsBehavior", 26), ("agentsAllowed", 37)];

#[derive(Default)]
pub struct Resolved {
    /// Every setting whose final value is known, as Coder will report it.
    pub settings: Settings,
    /// Those that must be written.
    pub changes: Settings,
    pub diagnostics: Vec<Diagnostic>,
}

/// A value in the form that Coder reports it back.
fn canonical(key: &str, value: &Value) -> Value {
    let days = |list: &Value| -> Vec<&str> {
        DAYS.into_iter()
            .filter(|day| list.as_array().is_some_and(|list| list.contains(&json!(day))))
            .collect()
    };
    match key {
        "autoStartPermittedDaysOfWeek" => json!(days(value)),
        "autoStopRequirement" => {
            json!({ "daysOfWeek": days(&value["daysOfWeek"]), "weeks": value["weeks"].as_u64().unwrap_or(1).max(1) })
        }
        _ => value.clone(),
    }
}

fn has_setting(key: &str, observed: &Observed) -> bool {
    if let Some(template) = &observed.template {
        return template.settings.contains_key(key);
    }
    let minor =
        observed.release.strip_prefix("v2.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    !SINCE.iter().any(|&(name, since)| name == key && minor.is_some_and(|minor| minor < since))
}

pub fn unlicensed(attribute: &str, feature: &str) -> Diagnostic {
    Diagnostic::error("licence-required", format!("{attribute} needs a Coder licence"))
        .detail(format!(
            "This server does not have the {feature} feature. Remove {attribute}, or add a licence."
        ))
        .attribute(attribute)
}

pub fn resolve(given: &Settings, observed: &Observed) -> Resolved {
    let mut resolved = Resolved::default();
    for (key, default, feature) in SETTINGS {
        let default = match key {
            "displayName" => given.get("name").cloned(),
            _ => serde_json::from_str::<Option<Value>>(default).ok().flatten(),
        };
        let given = given.get(key).map(|value| canonical(key, value));
        let stored = observed.template.as_ref().and_then(|template| template.settings.get(key));
        let stored = stored.map(|value| canonical(key, value));
        if !has_setting(key, observed) {
            resolved.diagnostics.extend(given.map(|_| {
                Diagnostic::error("setting-unsupported", format!("this Coder has no {key} setting"))
                    .detail(format!("The server is {}. Remove {key}, or upgrade Coder.", observed.release))
                    .attribute(key)
            }));
            continue;
        }
        // Without the feature Coder answers 200 and ignores the setting, but it does lift a deprecation.
        let lifts_deprecation = key == "deprecationMessage" && given.as_ref().is_none_or(|text| text == "");
        let value = match feature.filter(|feature| !observed.has_feature(feature) && !lifts_deprecation) {
            Some(feature) => {
                let fixed = stored.or(default).unwrap_or(json!("public"));
                if given.is_some_and(|given| given != fixed) {
                    resolved.diagnostics.push(unlicensed(key, feature));
                }
                fixed
            }
            None => {
                let Some(value) = given.or(default).or(stored.clone()) else { continue };
                if stored.as_ref() != Some(&value) {
                    resolved.changes.insert(key.to_owned(), value.clone());
                }
                value
            }
        };
        resolved.settings.insert(key.to_owned(), value);
    }
    let description = given.get("description").and_then(Value::as_str);
    if observed.template.is_none() && description.is_some_and(|text| text.chars().count() > 127) {
        let error = Diagnostic::error("invalid-setting", "description is too long for a new template");
        resolved.diagnostics.push(error.detail("Shorten it to 127 characters.").attribute("description"));
    }
    resolved
}
