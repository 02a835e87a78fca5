//! What a template's Terraform files declare, and what its tfvars files set.

pub mod cli_configuration;
pub mod declarations;
pub mod lock_file;
pub mod module_source;
pub mod patterns;
mod references;
mod report;
mod secrets;
pub mod source;
mod spelling;
#[cfg(test)]
mod tests;
mod tfvars;
mod typed;
mod variables;
pub mod versions;

use std::collections::{BTreeMap, VecDeque};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::{Diagnostic, Location};
use crate::tree::{Excluded, TemplateFile};
use references::Upload;
pub use references::resolve;
use report::Report;
pub use secrets::{MASK, Screen, Secrets};
use source::{Allowance, configuration_stem, folder, is_override};
pub use variables::{EffectiveVariable, Inputs, ValueOrigin, encode_json};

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
    /// The variables that the value names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<String>,
}

/// A provider that `required_providers` or a `provider` block names, or that a resource implies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Provider {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub location: Location,
}

/// A `module` block.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct ModuleCall {
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    pub location: Location,
}

/// The root module, as far as it could be read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Module {
    /// Sorted by name.
    pub variables: Vec<Variable>,
    pub workspace_tags: Vec<WorkspaceTag>,
    /// Sorted by name.
    pub providers: Vec<Provider>,
    /// In the order of their files and lines.
    pub module_calls: Vec<ModuleCall>,
    /// False when a root file could not be parsed, so that more may be declared than is listed.
    pub complete: bool,
}

impl Module {
    /// In a module that was read only in part, any name may be declared.
    pub fn may_declare(&self, name: &str) -> bool {
        !self.complete || self.variable(name).is_some()
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        let index = self.variables.binary_search_by(|variable| variable.name.as_str().cmp(name)).ok()?;
        Some(&self.variables[index])
    }
}

/// A variable's value from a tfvars file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FileValue {
    pub name: String,
    /// The text that, given as `-var`, yields the value that the file does.
    pub value: String,
    pub location: Location,
}

/// What [`analyze`] understood, together with the problems that it met.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    pub module: Module,
    /// The winning value of each name, sorted by name.
    pub values: Vec<FileValue>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads the root module, the local modules that it reaches, and the tfvars files, which come in
/// Terraform's order. Unset and undeclared variables are the plan's to report, since it knows all
/// the values that are given.
pub fn analyze(files: &[TemplateFile], value_files: &[TemplateFile], excluded: &[Excluded]) -> Analysis {
    let mut unvisited: BTreeMap<&str, Vec<&TemplateFile>> = BTreeMap::new();
    for overrides in [false, true] {
        let configurations = files.iter().filter(|file| configuration_stem(&file.path).is_some());
        for file in configurations.filter(|file| is_override(&file.path) == overrides) {
            unvisited.entry(folder(&file.path)).or_default().push(file);
        }
    }

    let mut upload = Upload::new(files, value_files, excluded);
    let mut report = Report::default();
    let mut allowance = Allowance::default();
    let mut module = Module::default();
    let mut queue = VecDeque::from([String::new()]);
    while let Some(folder) = queue.pop_front() {
        let Some(members) = unvisited.remove(folder.as_str()) else { continue };
        let mut configurations = Vec::new();
        for file in &members {
            match allowance.open(file) {
                Ok(source) => configurations.push(source.configuration()),
                Err(problem) => report.add(*problem),
            }
        }
        configurations.iter().filter_map(|file| file.problem()).for_each(|problem| report.add(problem));
        if folder.is_empty() {
            module = declarations::root_module(&configurations, &mut report);
            module.complete &= configurations.len() == members.len();
        }
        queue.extend(upload.check_module(&folder, &configurations, &mut report));
    }

    let values = tfvars::read_values(value_files, &module, &mut report);
    tfvars::check_uploaded(files, &mut report);
    Analysis { module, values, diagnostics: report.finish() }
}

/// A location as `file:line`, for messages.
fn place(location: &Location) -> String {
    format!("{}:{}", location.file, location.line.unwrap_or(1))
}
