//! What a template's Terraform files declare, and what its tfvars files set.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::Location;

/// A `variable` block of the root module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    /// The type constraint as written.
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub type_constraint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// The default as `-var` text. Absent when there is none, or it cannot be worked out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<String>,
    /// As Coder sees it: there is no default, or the default is null.
    pub required: bool,
    pub sensitive: bool,
    pub location: Location,
}

/// One tag of a `coder_workspace_tags` block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct WorkspaceTag {
    pub name: String,
    /// Absent unless the value is a literal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<String>,
}

/// The root module, as far as it could be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Module {
    /// Sorted by name.
    pub variables: Vec<Variable>,
    pub workspace_tags: Vec<WorkspaceTag>,
    /// False when a root file could not be parsed, so that more may be declared than is listed.
    pub complete: bool,
}

/// A variable's value from a tfvars file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FileValue {
    pub name: String,
    /// The text that, given as `-var`, yields the value that the file does.
    pub value: String,
    pub location: Location,
}
