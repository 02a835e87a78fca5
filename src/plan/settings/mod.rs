//! What a template's settings come to, under a server's licence and release.

pub mod kind;
mod table;

pub use kind::{DAYS, SettingValue, Settings};
use kind::{Kind, Setting};
pub use table::SETTINGS;

use super::observed::Observed;
use crate::diagnostic::{Code, Diagnostic};

#[derive(Default)]
pub struct Resolved {
    /// Every setting whose final value is known, as Coder will report it.
    pub settings: Settings,
    /// Those that must be written.
    pub changes: Settings,
    pub diagnostics: Vec<Diagnostic>,
}

fn has_setting(setting: &Setting, observed: &Observed) -> bool {
    if let Some(template) = &observed.template {
        return template.settings.contains_key(setting.name);
    }
    let minor =
        observed.release.strip_prefix("v2.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    minor.is_none_or(|minor| minor >= setting.since)
}

pub fn unlicensed(attribute: &str, feature: &str) -> Diagnostic {
    Diagnostic::error(Code::LicenceRequired, format!("{attribute} needs a Coder licence"))
        .detail(format!(
            "This server does not have the {feature} feature. Remove {attribute}, or add a licence."
        ))
        .attribute(attribute)
}

/// With `hopes`, as if the licence had every feature.
pub fn resolve(given: &Settings, observed: &Observed, hopes: bool) -> Resolved {
    let mut resolved = Resolved::default();
    for setting @ Setting { name, kind, .. } in SETTINGS {
        let default =
            if matches!(kind, Kind::DisplayName) { given.get("name").cloned() } else { kind.default() };
        let given = given.get(*name).map(SettingValue::canonical);
        let stored = observed.template.as_ref().and_then(|template| template.settings.get(*name));
        let stored = stored.map(SettingValue::canonical);
        if !has_setting(setting, observed) {
            resolved.diagnostics.extend(given.map(|_| {
                Diagnostic::error(Code::SettingUnsupported, format!("this Coder has no {name} setting"))
                    .detail(format!("The server is {}. Remove {name}, or upgrade Coder.", observed.release))
                    .attribute(*name)
            }));
            continue;
        }
        let is_free = setting.free_to_clear && (given.is_none() || given == default);
        let value =
            match setting.feature.filter(|feature| !(hopes || is_free || observed.has_feature(feature))) {
                Some(feature) => {
                    let fixed =
                        stored.or(default).or(setting.unpaid.map(|text| SettingValue::Text(text.into())));
                    if given.is_some() && given != fixed {
                        resolved.diagnostics.push(unlicensed(name, feature));
                    }
                    fixed
                }
                None => {
                    let value = given.or(default).or(stored.clone());
                    resolved
                        .changes
                        .extend(value.clone().filter(|_| stored != value).map(|it| ((*name).to_owned(), it)));
                    value
                }
            };
        resolved.settings.extend(value.map(|value| ((*name).to_owned(), value)));
    }
    let description = given.get("description").and_then(SettingValue::text);
    if observed.template.is_none() && description.is_some_and(|text| text.chars().count() > 127) {
        let error = Diagnostic::error(Code::InvalidSetting, "description is too long for a new template");
        resolved.diagnostics.push(error.detail("Shorten it to 127 characters.").attribute("description"));
    }
    resolved
}

/// The settings that a create takes, and those that have to follow it.
pub fn split_for_create(mut settings: Settings) -> (Settings, Settings) {
    let later = SETTINGS.iter().filter(|setting| !setting.is_creatable).filter_map(|setting| {
        settings
            .remove_entry(setting.name)
            .filter(|(_, value)| Some(value) != setting.kind.default().as_ref())
    });
    let later = later.collect();
    (settings, later)
}
