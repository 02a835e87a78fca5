//! What a row of the table says, and the values that a setting can have.

use std::collections::BTreeMap;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

pub const MINUTE_MS: u64 = 60_000;
pub const DAYS: [&str; 7] = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];

/// By the names of the table.
pub type Settings = BTreeMap<String, SettingValue>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(remote = "Self", untagged, rename_all_fields = "camelCase")]
pub enum SettingValue {
    Flag(bool),
    Number(u64),
    Text(String),
    Days(Vec<String>),
    Restart { days_of_week: Option<Vec<String>>, weeks: Option<u64> },
}

/// By way of JSON. Each variant that does not fit makes an error, and JavaScript's errors are slow to make.
impl<'de> Deserialize<'de> for SettingValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::deserialize(serde_json::Value::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

impl Serialize for SettingValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

impl SettingValue {
    pub fn text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// In the form that Coder reports it back.
    pub fn canonical(&self) -> Self {
        let in_order =
            |days: &[String]| DAYS.map(String::from).into_iter().filter(|day| days.contains(day)).collect();
        match self {
            Self::Days(days) => Self::Days(in_order(days)),
            Self::Restart { days_of_week, weeks } => Self::Restart {
                days_of_week: Some(in_order(days_of_week.as_deref().unwrap_or_default())),
                weeks: Some(weeks.unwrap_or(1).max(1)),
            },
            _ => self.clone(),
        }
    }
}

/// A setting with no default is left as Coder has it.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Kind {
    Name,
    /// Its default is the name.
    DisplayName,
    /// Of at most so many characters. Its default is empty.
    Text {
        most: Option<usize>,
    },
    Flag {
        default: Option<bool>,
    },
    /// In milliseconds: 0, or at least `least`.
    Duration {
        default: Option<u64>,
        least: u64,
    },
    Choice {
        of: &'static [&'static str],
    },
    /// Its default is all seven.
    Days,
    /// Days, and the weeks between them. Its default is no day.
    Restart,
}

impl Kind {
    pub fn default(self) -> Option<SettingValue> {
        match self {
            Self::Name | Self::DisplayName | Self::Choice { .. } => None,
            Self::Text { .. } => Some(SettingValue::Text(String::new())),
            Self::Flag { default } => default.map(SettingValue::Flag),
            Self::Duration { default, .. } => default.map(SettingValue::Number),
            Self::Days => Some(SettingValue::Days(DAYS.map(String::from).into())),
            Self::Restart => Some(SettingValue::Restart { days_of_week: Some(Vec::new()), weeks: Some(1) }),
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Setting {
    /// In camelCase. Terraform's attribute is the same in snake_case.
    pub name: &'static str,
    pub kind: Kind,
    pub meaning: &'static str,
    /// The licence feature without which Coder answers 200 and ignores it.
    pub feature: Option<&'static str>,
    /// What Coder reports without the feature, if not the default.
    pub unpaid: Option<&'static str>,
    /// It can return to its default without the feature.
    pub free_to_clear: bool,
    /// The 2.x release from which a new template can have it. One that exists tells by its keys.
    pub since: u32,
    /// Its key in a template and in a PATCH, if not the name in snake_case.
    pub wire: Option<&'static str>,
    /// Its key in a create, if not the one above.
    pub on_create: Option<&'static str>,
    pub is_creatable: bool,
}

impl Setting {
    pub(super) const fn new(name: &'static str, kind: Kind, meaning: &'static str) -> Self {
        Self {
            name,
            kind,
            meaning,
            feature: None,
            unpaid: None,
            free_to_clear: false,
            since: 0,
            wire: None,
            on_create: None,
            is_creatable: true,
        }
    }

    pub(super) const fn paid(self, feature: &'static str) -> Self {
        Self { feature: Some(feature), ..self }
    }

    pub(super) const fn unpaid(self, value: &'static str) -> Self {
        Self { unpaid: Some(value), ..self }
    }

    pub(super) const fn free_to_clear(self) -> Self {
        Self { free_to_clear: true, ..self }
    }

    pub(super) const fn since(self, since: u32) -> Self {
        Self { since, ..self }
    }

    pub(super) const fn wire(self, key: &'static str) -> Self {
        Self { wire: Some(key), ..self }
    }

    pub(super) const fn on_create(self, key: &'static str) -> Self {
        Self { on_create: Some(key), ..self }
    }

    pub(super) const fn not_on_create(self) -> Self {
        Self { is_creatable: false, ..self }
    }
}
