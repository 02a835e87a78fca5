//! What can be said of a template's configuration without a server. The rules for names and text
//! are Coder's (codersdk/name.go, coderd/templates.go and the widths of its columns).

use serde_json::Value;

use super::settings::DAYS;
use crate::diagnostic::Diagnostic;

const SOURCES: &str = "directory, files, archiveFile and archiveBase64";

/// Coder keeps durations as 64-bit nanoseconds.
const LONGEST_MS: u64 = i64::MAX as u64 / 1_000_000;

#[derive(Default)]
struct Checker(Vec<Diagnostic>);

/// Checks props, given as JSON with every unknown value left out.
pub fn check(config: &Value) -> Vec<Diagnostic> {
    let mut checker = Checker::default();
    checker.settings(config);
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

impl Checker {
    fn fail(&mut self, code: &str, attribute: &str, summary: String, fix: &str) {
        self.0.push(Diagnostic::error(code, summary).detail(fix).attribute(attribute));
    }

    fn require(&mut self, attribute: &str, value: &Value, rule: &str, holds: bool) {
        if !value.is_null() && !holds {
            let shown =
                Some(value.to_string()).filter(|text| text.len() <= 80).map(|text| format!(" {text}"));
            let summary = format!("{attribute} cannot be{}", shown.as_deref().unwrap_or(" what it is"));
            self.fail("invalid-setting", attribute, summary, &format!("It must be {rule}."));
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

    fn settings(&mut self, config: &Value) {
        let rule =
            "1 to 32 letters and digits with single hyphens between them, and not new, create or examples";
        self.text("name", &config["name"], rule, |name| {
            is_name(name, 32, &['-']) && !["new", "create", "examples"].contains(&name)
        });
        let rule = "one line of at most 64 bytes, with no space at either end";
        self.text("displayName", &config["displayName"], rule, |text| {
            text.len() <= 64 && text.trim_ascii() == text && !text.contains('\n')
        });
        self.short_text("description", &config["description"], 128);
        self.short_text("icon", &config["icon"], 256);
        self.text("deprecationMessage", &config["deprecationMessage"], "text", |_| true);
        for key in ["defaultTtlMs", "activityBumpMs"] {
            self.number(key, &config[key], "a whole number of milliseconds, 0 or more", |ms| {
                ms <= LONGEST_MS
            });
        }
        for key in ["failureTtlMs", "timeTilDormantMs", "timeTilDormantAutodeleteMs"] {
            self.number(key, &config[key], "0, or a whole number of milliseconds from 60000 up", |ms| {
                ms == 0 || (60_000..=LONGEST_MS).contains(&ms)
            });
        }
        let autostop = &config["autoStopRequirement"];
        self.days("autoStopRequirement.daysOfWeek", &autostop["daysOfWeek"]);
        self.number("autoStopRequirement.weeks", &autostop["weeks"], "a whole number from 0 to 16", |n| {
            n <= 16
        });
        self.days("autoStartPermittedDaysOfWeek", &config["autoStartPermittedDaysOfWeek"]);
        let levels = ["owner", "authenticated", "organization", "public"];
        self.one_of("maxPortShareLevel", &config["maxPortShareLevel"], &levels);
        self.one_of("corsBehavior", &config["corsBehavior"], &["simple", "passthru"]);
        let rule = "a whole number from 0 to 1000000";
        self.number("keepVersions", &config["keepVersions"], rule, |count| count <= 1_000_000);
        let rule = "a whole number of milliseconds from 1 to 86400000 (a day)";
        self.number("buildTimeoutMs", &config["buildTimeoutMs"], rule, |ms| (1..=86_400_000).contains(&ms));
    }

    fn acl(&mut self, acl: &Value) {
        for list in ["users", "groups"] {
            let attribute = format!("acl.{list}");
            for grant in acl[list].as_array().into_iter().flatten() {
                self.one_of(&attribute, &grant["role"], &["admin", "use"]);
                // An id or name that is still unknown has been left out.
                if grant["id"].is_null() == grant["name"].is_null() && grant["unknown"] != true {
                    let summary = format!("an entry of {attribute} needs exactly one of id and name");
                    self.fail("invalid-acl", &attribute, summary, "Name the user or group, or give its id.");
                }
                self.text(&attribute, &grant["name"], "a name", |name| !name.is_empty());
                self.text(&attribute, &grant["id"], "a UUID, or given as `name`", |id| {
                    id.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                        && id.bytes().all(|byte| byte == b'-' || byte.is_ascii_hexdigit())
                });
            }
        }
    }

    fn versions(&mut self, versions: &[Value]) {
        if versions.is_empty() {
            let fix = "List at least one version, or leave versions out to manage only the settings.";
            self.fail("no-versions", "versions", "versions is an empty list".to_owned(), fix);
        }
        for (index, version) in versions.iter().enumerate() {
            let at = |prop: &str| format!("versions.{index}.{prop}");
            let earlier =
                |prop: &str| versions[..index].iter().position(|other| other[prop] == version[prop]);
            let sources: Vec<_> =
                version["sources"].as_array().into_iter().flatten().filter_map(Value::as_str).collect();
            if sources.len() != 1 {
                let has = if sources.is_empty() { "no source".to_owned() } else { sources.join(" and ") };
                let attribute = at(sources.last().unwrap_or(&"directory"));
                let summary = format!("versions.{index} has {has}");
                self.fail("source-count", &attribute, summary, &format!("Give exactly one of {SOURCES}."));
            }
            let rule = "1 to 64 letters and digits with single dots, hyphens or underscores between them";
            self.text(&at("name"), &version["name"], rule, |name| is_name(name, 64, &['.', '-', '_']));
            self.short_text(&at("message"), &version["message"], 1 << 20);
            if let Some(first) = earlier("name").filter(|_| version["name"].is_string()) {
                let summary =
                    format!("versions.{first} and versions.{index} are both named {}", version["name"]);
                self.fail("version-name-repeated", &at("name"), summary, "Give each its own name, or none.");
            }
            if let Some(first) = earlier("active").filter(|_| version["active"] == true) {
                let summary = format!("versions.{first} and versions.{index} are both active");
                self.fail("several-active", &at("active"), summary, "Set active on one of them only.");
            }
        }
    }
}
