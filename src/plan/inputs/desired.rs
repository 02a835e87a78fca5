//! What the user asks for.

use serde::Deserialize;
use tsify::Tsify;

use crate::contents::Summary;
use crate::identity::Strings;
use crate::plan::settings::Settings;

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
    /// By default, `keep`.
    #[serde(default)]
    pub on_drift: Option<OnDrift>,
    /// The name or id of the version that must be active, at the start and just before activating.
    #[serde(default)]
    pub if_active: Option<String>,
    /// The losses that are meant, beside those of each entry.
    #[serde(default)]
    #[tsify(type = "readonly string[]")]
    pub accept: Vec<String>,
    pub policy: Policy,
}

/// What to do when someone has activated another version, and the source has not changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum OnDrift {
    Restore,
    #[default]
    Keep,
}

/// How much of a template the caller answers for.
#[derive(Clone, Copy, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Policy {
    /// Settings that are left out return to their defaults. Without it, settings only shape a new template.
    pub manages_settings: bool,
    /// A version that is reused takes the entry's name and message.
    pub relabels: bool,
    /// The caller stores memory and hands it to the next plan.
    pub remembers: bool,
    /// The caller stores plain values, so a secret must not be among them.
    pub stores_values: bool,
    /// An entry with no tags takes those that the active version was requested with.
    pub inherits_tags: bool,
    /// A new template starts on the first entry, even if that is not active.
    pub activates_first: bool,
    /// Build even if an equal version exists.
    pub rebuilds: bool,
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

/// A version that should exist. Over time one entry stands for a line of versions.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct Entry {
    pub name: Option<String>,
    pub message: Option<String>,
    pub when_built: WhenBuilt,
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
    /// A given secret that Coder has already, and that was never given before, is taken to be the same.
    pub adopt_secrets: bool,
    /// Its version must pass a test before it goes live.
    pub is_tested: bool,
    /// The losses that are meant.
    #[tsify(type = "readonly string[]")]
    pub accept: Vec<String>,
    /// Variables that return to their defaults, unless they are given.
    pub reset: Vec<String>,
    /// Variables that are given a value which is not known yet. They count as neither missing nor kept.
    pub unknown_values: Vec<String>,
    /// Something that decides which version this is will be known only during apply.
    pub unknown: bool,
}

/// What a version is given if it has to be built. One that exists keeps what it has.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct WhenBuilt {
    /// If it is taken, it gets a suffix.
    pub name: Option<String>,
    pub message: Option<String>,
}
