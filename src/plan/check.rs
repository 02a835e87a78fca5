//! What can be said of a template's configuration without a server.

use serde_json::Value;

use super::duration;
use super::marks::LONGEST_MESSAGE;
use super::settings::kind::{Kind, MINUTE_MS, Setting};
use super::settings::{DAYS, SETTINGS};
use super::versions::names::{LONGEST_NAME, NAME_SEPARATORS};
use crate::diagnostic::{Code, Diagnostic, Term};

pub const ROLES: [&str; 2] = ["admin", "use"];

/// Coder keeps durations as 64-bit nanoseconds.
const LONGEST_MS: u64 = i64::MAX as u64 / 1_000_000;
const DAY_MS: u64 = 24 * 60 * MINUTE_MS;

#[derive(Default)]
struct Checker(Vec<Diagnostic>);

/// Checks a request, given as JSON with every unknown value left out.
pub fn check(config: &Value) -> Vec<Diagnostic> {
    let mut checker = Checker::default();
    for setting in SETTINGS {
        checker.setting(setting, config);
    }
    checker.options(config);
    checker.acl(&config["acl"]);
    if let Some(versions) = config["versions"].as_array() {
        checker.versions(versions);
    }
    checker.0
}

/// Letters and digits, in runs that single separators join.
fn is_name(text: &str, longest: usize, separators: &[char]) -> bool {
    text.len() <= longest
        && text
            .split(separators)
            .all(|run| !run.is_empty() && run.bytes().all(|byte| byte.is_ascii_alphanumeric()))
}

fn last_step(attribute: &str) -> &str {
    attribute.rsplit('.').next().unwrap_or(attribute)
}

/// What the front end calls the field at a path. A setting is called by its own name.
fn spoken(attribute: &str) -> String {
    match attribute.split('.').collect::<Vec<_>>()[..] {
        ["versions", index, "name"] => Term::EntryName.of(index),
        ["versions", index, "message"] => Term::EntryMessage.of(index),
        ["versions", _, "test", "timeoutMs"] => Term::TestTimeout.to_string(),
        ["buildTimeoutMs"] => Term::BuildTimeout.to_string(),
        _ => attribute.to_owned(),
    }
}

impl Checker {
    fn fail(&mut self, code: Code, attribute: &str, summary: String, fix: &str) {
        self.0.push(Diagnostic::error(code, summary).detail(fix).attribute(attribute));
    }

    fn require(&mut self, attribute: &str, value: &Value, rule: &str, holds: bool) {
        if !value.is_null() && !holds {
            let shown =
                Some(value.to_string()).filter(|text| text.len() <= 80).map(|text| format!(" {text}"));
            let summary =
                format!("{} cannot be{}", spoken(attribute), shown.as_deref().unwrap_or(" what it is"));
            self.fail(Code::InvalidSetting, attribute, summary, &format!("It must be {rule}."));
        }
    }

    fn text(&mut self, attribute: &str, value: &Value, rule: &str, test: impl Fn(&str) -> bool) {
        match value.as_str() {
            Some(text) if text.contains('\0') => {
                self.require(attribute, value, "free of NUL characters", false)
            }
            text => self.require(attribute, value, rule, text.is_some_and(test)),
        }
    }

    fn short_text(&mut self, attribute: &str, value: &Value, most: usize) {
        self.text(attribute, value, &format!("text of at most {most} characters"), |text| {
            text.chars().count() <= most
        });
    }

    fn one_of(&mut self, attribute: &str, value: &Value, choices: &[&str]) {
        self.text(attribute, value, &format!("one of {}", choices.join(", ")), |text| {
            choices.contains(&text)
        });
    }

    fn number(&mut self, attribute: &str, value: &Value, rule: &str, test: impl Fn(u64) -> bool) {
        self.require(attribute, value, rule, value.as_u64().is_some_and(test));
    }

    fn days(&mut self, attribute: &str, value: &Value) {
        self.require(attribute, value, "a list of days", value.is_array());
        for day in value.as_array().into_iter().flatten() {
            self.one_of(attribute, day, &DAYS);
        }
    }

    fn setting(&mut self, Setting { name, kind, .. }: &Setting, config: &Value) {
        let value = &config[name];
        match *kind {
            Kind::Name => {
                let rule = "1 to 32 letters and digits with single hyphens between them, and not new, create or examples";
                self.text(name, value, rule, |text| {
                    is_name(text, 32, &['-']) && !["new", "create", "examples"].contains(&text)
                });
            }
            Kind::DisplayName => {
                self.text(name, value, "one line of at most 64 bytes, with no space at either end", |text| {
                    text.len() <= 64 && text.trim_ascii() == text && !text.contains('\n')
                });
            }
            Kind::Text { most: Some(most) } => self.short_text(name, value, most),
            Kind::Text { most: None } => self.text(name, value, "text", |_| true),
            Kind::Flag { .. } => self.require(name, value, "true or false", value.is_boolean()),
            Kind::Duration { least, .. } => {
                let fits = |least| move |ms| ms == 0 || (least..=LONGEST_MS).contains(&ms);
                self.duration_as_text(name, config, "0, or from a minute to 292 years", fits(MINUTE_MS));
                if least == 0 {
                    self.number(name, value, "a whole number of milliseconds, 0 or more", fits(0));
                    self.not_another_unit(name, value, MINUTE_MS, "a minute");
                } else {
                    let rule = format!("0, or a whole number of milliseconds from {least} up");
                    self.number(name, value, &rule, fits(least));
                }
            }
            Kind::Choice { of } => self.one_of(name, value, of),
            Kind::Days => self.days(name, value),
            Kind::Restart => {
                self.days(&format!("{name}.daysOfWeek"), &value["daysOfWeek"]);
                self.number(&format!("{name}.weeks"), &value["weeks"], "a whole number from 0 to 16", |n| {
                    n <= 16
                });
            }
        }
    }

    /// Coder takes such a duration, but it can only be a number of hours, minutes or seconds.
    fn not_another_unit(&mut self, attribute: &str, value: &Value, sensible_ms: u64, sensible: &str) {
        let Some(ms) = value.as_u64().filter(|ms| (1..sensible_ms).contains(ms)) else { return };
        let summary = format!("{} is {ms} milliseconds, which is less than {sensible}", spoken(attribute));
        let fix =
            format!("For {ms} minutes write {}, and for {ms} hours {}.", ms * MINUTE_MS, ms * 60 * MINUTE_MS);
        self.fail(Code::DurationTooShort, attribute, summary, &fix);
    }

    /// Beside each duration in milliseconds, such as `defaultTtlMs`, there is one as text: `defaultTtl`.
    fn duration_as_text(&mut self, in_ms: &str, parent: &Value, range: &str, fits: impl Fn(u64) -> bool) {
        let attribute = in_ms.trim_end_matches("Ms");
        let value = &parent[last_step(attribute)];
        self.only_one([(attribute, value), (in_ms, &parent[last_step(in_ms)])]);
        match value.as_str().and_then(duration::milliseconds) {
            Some(ms) => self.require(attribute, value, range, fits(ms)),
            None => {
                self.require(attribute, value, "a number with its unit, such as \"90m\" or \"8h\"", false)
            }
        }
    }

    /// For two ways to give the same thing.
    fn only_one(&mut self, [(first, a), (second, b)]: [(&str, &Value); 2]) {
        if !a.is_null() && !b.is_null() {
            let summary = format!("{} and {} are both given", spoken(first), spoken(second));
            self.fail(Code::InvalidSetting, first, summary, "Keep one of them.");
        }
    }

    fn time_limit(&mut self, attribute: &str, parent: &Value) {
        self.duration_as_text(attribute, parent, "from a second to a day", |ms| {
            (1000..=DAY_MS).contains(&ms)
        });
        let value = &parent[last_step(attribute)];
        let rule = "a whole number of milliseconds from 1 to 86400000 (a day)";
        self.number(attribute, value, rule, |ms| (1..=DAY_MS).contains(&ms));
        self.not_another_unit(attribute, value, 1000, "a second");
    }

    fn options(&mut self, config: &Value) {
        let rule = "a whole number from 0 to 1000000";
        self.number("keepVersions", &config["keepVersions"], rule, |count| count <= 1_000_000);
        self.time_limit("buildTimeoutMs", config);
        self.one_of("deletionPolicy", &config["deletionPolicy"], &["delete", "abandon", "prevent"]);
        self.one_of("onDrift", &config["onDrift"], &["restore", "keep"]);
    }

    fn acl(&mut self, acl: &Value) {
        for list in ["users", "groups"] {
            let attribute = format!("acl.{list}");
            for grant in acl[list].as_array().into_iter().flatten() {
                self.one_of(&attribute, &grant["role"], &ROLES);
                // An id or name that is still unknown has been left out.
                if grant["id"].is_null() == grant["name"].is_null() && grant["unknown"] != true {
                    let summary = format!("an entry of {attribute} needs exactly one of id and name");
                    self.fail(
                        Code::InvalidSetting,
                        &attribute,
                        summary,
                        "Name the user or group, or give its id.",
                    );
                }
                self.text(&attribute, &grant["name"], "a name", |name| !name.is_empty());
                self.text(&attribute, &grant["id"], "a UUID, or given as a name", |id| {
                    id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                        && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
                });
            }
        }
    }

    /// A version's name and message.
    fn label(&mut self, path: &str, label: &Value) {
        let rule = "1 to 64 letters and digits with single dots, hyphens or underscores between them";
        self.text(&format!("{path}name"), &label["name"], rule, |name| {
            is_name(name, LONGEST_NAME, &NAME_SEPARATORS)
        });
        self.short_text(&format!("{path}message"), &label["message"], LONGEST_MESSAGE);
    }

    fn versions(&mut self, versions: &[Value]) {
        if versions.is_empty() {
            let fix = "List at least one version, or leave the list out to manage only the settings.";
            self.fail(Code::InvalidVersions, "versions", format!("{} is an empty list", Term::Entries), fix);
        }
        for (index, version) in versions.iter().enumerate() {
            let at = |prop: &str| format!("versions.{index}.{prop}");
            let this = Term::Entry.of(index);
            let earlier =
                |prop: &str| versions[..index].iter().position(|other| other[prop] == version[prop]);
            let sources: Vec<_> =
                version["sources"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
            if sources.len() != 1 {
                let has = if sources.is_empty() { "no source".to_owned() } else { sources.join(" and ") };
                let attribute = at(sources.last().unwrap_or(&"directory"));
                let summary = format!("{this} has {has}");
                self.fail(
                    Code::InvalidSource,
                    &attribute,
                    summary,
                    &format!("Give exactly one of {}.", Term::Sources),
                );
            }
            self.label(&at(""), version);
            self.label(&at("whenBuilt."), &version["whenBuilt"]);
            for prop in ["name", "message"] {
                let when_built = at(&format!("whenBuilt.{prop}"));
                self.only_one([(&at(prop), &version[prop]), (&when_built, &version["whenBuilt"][prop])]);
            }
            self.one_of(&at("lineEndings"), &version["lineEndings"], &["keep", "lf"]);
            self.time_limit(&at("test.timeoutMs"), &version["test"]);
            self.one_of(&at("test.cover"), &version["test"]["cover"], &["in-use", "presets"]);
            if let Some(first) = earlier("name").filter(|_| version["name"].is_string()) {
                let summary =
                    format!("{} and {this} are both named {}", Term::Entry.of(first), version["name"]);
                self.fail(Code::InvalidVersions, &at("name"), summary, "Give each its own name, or none.");
            }
            if let Some(first) = earlier("active").filter(|_| version["active"] == true) {
                let summary = format!("{} and {this} are both active", Term::Entry.of(first));
                self.fail(Code::InvalidVersions, &at("active"), summary, "Keep one of them active.");
            }
        }
    }
}
