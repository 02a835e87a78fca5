//! What a test is planned from, and the plan.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::Diagnostic;
use crate::diff::Snapshot;
use crate::identity::Strings;
use crate::workspace::rule::Rule;

#[derive(Clone, Copy, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Cover {
    InUse,
    Presets,
}

/// A version in Coder.
#[derive(Deserialize, Tsify)]
pub struct BuiltVersion {
    pub id: String,
    /// Null if its files cannot be read.
    #[tsify(type = "Snapshot | null")]
    pub snapshot: Option<Snapshot>,
    /// Its parameters, as Coder lists them for the default values.
    pub rules: Vec<Rule>,
    /// Of those that have one.
    #[tsify(type = "Record<string, string>")]
    pub defaults: Strings,
    pub presets: Vec<Preset>,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Preset {
    pub name: String,
    #[tsify(type = "Record<string, string>")]
    pub values: Strings,
    /// Coder keeps some ready, which it does only for the active version.
    pub has_prebuilds: bool,
}

/// Somebody's workspace.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceInUse {
    pub version_id: String,
    /// Whatever its owner typed is among them. Null if they cannot be read.
    #[tsify(type = "Record<string, string> | null")]
    pub values: Option<Strings>,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TestRequest {
    pub tested: BuiltVersion,
    /// Absent if that is the one under test.
    #[serde(default)]
    pub active: Option<BuiltVersion>,
    /// The oldest version in use, if it is a third one.
    #[serde(default)]
    pub oldest: Option<BuiltVersion>,
    /// Only for `in-use`.
    pub workspaces: Vec<WorkspaceInUse>,
    pub is_classic: bool,
    #[serde(default)]
    pub cover: Option<Cover>,
    pub presets: Vec<String>,
    #[tsify(type = "Readonly<Record<string, string>>")]
    pub given: Strings,
    pub rehearses_updates: bool,
}

/// One of a parameter's options, one item of a multi-select, or a state of a checkbox.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct OptionInUse {
    pub parameter: String,
    pub value: String,
    /// How many have it. It is 0 for a new default, which the next one will have.
    pub workspaces: usize,
}

/// A workspace that is made on the version under test.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
pub struct FreshTrial {
    #[tsify(type = "Record<string, string>")]
    pub values: Strings,
    /// Those that it has, if the test is to cover them.
    pub options: Vec<OptionInUse>,
    /// Why it cannot be made.
    #[tsify(type = "string | null")]
    pub obstacle: Option<String>,
}

/// A workspace that is made on an earlier version, and updates.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct UpdateTrial {
    /// The version's id.
    pub from: String,
    #[tsify(type = "Record<string, string>")]
    pub values: Strings,
    /// What its owner would be asked for on the update.
    #[tsify(type = "Record<string, string>")]
    pub answers: Strings,
    /// The options in use for which the update asks for another.
    pub options: Vec<OptionInUse>,
    /// The ids of the losses that an update to the active version has too, which are not this change's.
    pub already: Vec<String>,
    /// Why it cannot be rehearsed.
    #[tsify(type = "string | null")]
    pub obstacle: Option<String>,
}

/// The workspaces for one preset, or for none. The updates follow once the fresh ones have passed.
#[derive(Debug, Default, Serialize, Tsify)]
pub struct TestCase {
    #[tsify(type = "string | null")]
    pub preset: Option<String>,
    pub fresh: Vec<FreshTrial>,
    pub updates: Vec<UpdateTrial>,
    /// With an error among them, no workspace is made.
    pub diagnostics: Vec<Diagnostic>,
}
