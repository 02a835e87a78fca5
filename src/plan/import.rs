//! What an import may do to settings. Those that the code leaves out return to their defaults, which is
//! meant once the code has set them, and a loss while only Coder has.

use serde::Deserialize;
use serde_json::json;
use tsify::Tsify;

use super::settings::{SETTINGS, SettingValue, Settings};
use crate::diagnostic::prose::list;
use crate::diagnostic::{Code, Diagnostic};

#[derive(Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Import {
    /// The settings that the code gives, known or not. Those with fields are named as `setting.field`.
    pub mentioned: Vec<String>,
    #[tsify(type = "object")]
    pub before: Settings,
    /// As the plan has them.
    #[tsify(type = "object")]
    pub after: Settings,
    pub syntax: PropSyntax,
}

/// How the lines to add are written.
#[derive(Clone, Copy, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum PropSyntax {
    Props,
    Hcl,
}

impl Import {
    fn resets(&self, name: &str, before: &SettingValue, after: &SettingValue) -> bool {
        use SettingValue::{Restart, Text};
        let is_left_out = |path: &str| !self.mentioned.iter().any(|it| it == name || it == path);
        match (before.canonical(), after.canonical()) {
            // Coder shows the name in place of an empty one, so nothing is lost.
            (Text(text), _) if name == "displayName" && text.is_empty() => false,
            (Restart { days_of_week, weeks }, Restart { days_of_week: new_days, weeks: new_weeks }) => {
                days_of_week != new_days && is_left_out(&format!("{name}.daysOfWeek"))
                    || weeks != new_weeks && is_left_out(&format!("{name}.weeks"))
            }
            (before, after) => before != after && is_left_out(name),
        }
    }
}

pub fn check(import: &Import) -> Option<Diagnostic> {
    let (mut names, mut lines) = (Vec::new(), String::new());
    for name in SETTINGS.iter().map(|setting| setting.name) {
        if let (Some(before), Some(after)) = (import.before.get(name), import.after.get(name))
            && import.resets(name, before, after)
        {
            names.push(import.syntax.name(name));
            lines += &import.syntax.line(name, &before.canonical());
        }
    }
    (!names.is_empty()).then(|| {
        let summary = format!("the import would reset {}, which the code does not mention", list(&names));
        Diagnostic::error(Code::ImportResets, summary).detail(format!(
            "To keep what Coder has, add these lines. To change a setting, give its new value.{lines}"
        ))
    })
}

impl PropSyntax {
    fn name(self, name: &str) -> String {
        let snake = |letter: char| match letter {
            'A'..='Z' => format!("_{}", letter.to_ascii_lowercase()),
            _ => letter.to_string(),
        };
        match self {
            Self::Props => name.to_owned(),
            Self::Hcl => name.chars().map(snake).collect(),
        }
    }

    fn line(self, name: &str, value: &SettingValue) -> String {
        let end = if matches!(self, Self::Props) { "," } else { "" };
        format!("\n  {}{end}", self.assign(name, &self.value(value)))
    }

    fn assign(self, name: &str, value: &str) -> String {
        let sign = if matches!(self, Self::Props) { ":" } else { " =" };
        format!("{}{sign} {value}", self.name(name))
    }

    fn value(self, value: &SettingValue) -> String {
        match value {
            SettingValue::Restart { days_of_week, weeks } => format!(
                "{{ {}, {} }}",
                self.assign("daysOfWeek", &json!(days_of_week).to_string()),
                self.assign("weeks", &json!(weeks).to_string())
            ),
            SettingValue::Text(text) => quote(text),
            _ => json!(value).to_string(),
        }
    }
}

/// A literal of both syntaxes. Terraform would take `${` and `%{` for a template.
fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        let opens_template = matches!(letter, '$' | '%') && letters.peek() == Some(&'{');
        match letter {
            '"' | '\\' => quoted.extend(['\\', letter]),
            _ if opens_template || letter.is_control() => quoted += &format!("\\u{:04x}", letter as u32),
            _ => quoted.push(letter),
        }
    }
    quoted + "\""
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value};

    use super::*;

    fn lines(syntax: &str, mentioned: &[&str], before: Value, after: Value) -> Vec<String> {
        let import = json!({ "mentioned": mentioned, "before": before, "after": after, "syntax": syntax });
        let detail = check(&from_value(import).unwrap()).map(|it| it.detail).unwrap_or_default();
        detail.lines().skip(1).map(|line| line.trim().to_owned()).collect()
    }

    #[test]
    fn gives_the_lines_that_keep_what_is_left_out() {
        let before = json!({
            "description": "\"${x}\"\n", "icon": "/a.svg", "defaultTtlMs": 28_800_000, "corsBehavior": "simple",
            "autoStopRequirement": { "daysOfWeek": ["sunday"], "weeks": 2 },
        });
        let after = json!({
            "description": "", "icon": "", "defaultTtlMs": 0, "corsBehavior": "simple",
            "autoStopRequirement": { "daysOfWeek": [], "weeks": 1 },
        });
        assert_eq!(
            lines("props", &["icon"], before.clone(), after.clone()),
            [
                r#"description: "\"\u0024{x}\"\u000a","#,
                "defaultTtlMs: 28800000,",
                r#"autoStopRequirement: { daysOfWeek: ["sunday"], weeks: 2 },"#,
            ]
        );
        assert_eq!(
            lines("hcl", &["icon", "description", "autoStopRequirement.daysOfWeek"], before, after),
            [
                "default_ttl_ms = 28800000",
                r#"auto_stop_requirement = { days_of_week = ["sunday"], weeks = 2 }"#
            ]
        );
    }

    #[test]
    fn what_loses_nothing_passes() {
        let before = json!({ "displayName": "", "autoStopRequirement": { "daysOfWeek": [], "weeks": 0 } });
        let after =
            json!({ "displayName": "a", "autoStopRequirement": { "daysOfWeek": ["monday"], "weeks": 1 } });
        assert_eq!(lines("props", &["autoStopRequirement.daysOfWeek"], before, after), [""; 0]);
    }
}
