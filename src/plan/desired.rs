//! What the user asks for.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;

use super::settings::Settings;
use crate::terraform::{FileValue, Module};

pub type Strings = BTreeMap<String, String>;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Desired {
    /// The settings that are given and known, `name` among them.
    #[tsify(type = "object")]
    pub settings: Settings,
    /// Absent when access is not managed.
    #[serde(default)]
    pub acl: Option<DesiredAcl>,
    /// Absent when only settings are managed.
    #[serde(default)]
    pub versions: Option<Vec<Entry>>,
    #[serde(default)]
    pub keep_versions: Option<usize>,
    /// Present for a push, which leaves settings alone and renames nothing.
    #[serde(default)]
    pub push: Option<Push>,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
pub struct Push {
    /// Build even if an equal version exists.
    pub force: bool,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct DesiredAcl {
    pub users: Vec<Grant>,
    pub groups: Vec<Grant>,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct Grant {
    /// A name or an id.
    pub who: String,
    pub role: String,
}

/// The head of a line of versions.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub name: Option<String>,
    pub message: Option<String>,
    pub active: bool,
    /// Absent while the source is unknown.
    pub contents: Option<Summary>,
    #[tsify(type = "Record<string, string>")]
    pub tf_vars: Strings,
    #[tsify(type = "Record<string, string>")]
    pub sensitive_tf_vars: Strings,
    #[tsify(type = "Record<string, string>")]
    pub provisioner_tags: Strings,
    #[tsify(type = "Record<string, string>")]
    pub triggers: Strings,
    /// Something that decides which version this is will be known only during apply.
    pub unknown: bool,
}

/// Contents without their bytes.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub content_hash: String,
    /// Path to `<644 or 755> <sha256>`.
    #[tsify(type = "Record<string, string>")]
    pub manifest: Strings,
    pub module: Module,
    pub values: Vec<FileValue>,
}
