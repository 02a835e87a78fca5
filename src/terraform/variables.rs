//! Variables and their values as `-var` text, which is all that Coder stores and passes on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{FileValue, Module, Variable};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::hcl::Constants;
use crate::hcl::syntax::{Fault, MAX_NESTING, json};

/// The `-var` text of a value that is given as JSON. A string stands for itself.
pub fn encode_json(text: &str) -> Result<String, Box<Diagnostic>> {
    let refusal = |detail: &str| {
        Diagnostic::error(Code::InvalidValue, "a variable's value cannot be encoded").detail(detail)
    };
    let expression = json::parse_value(text.as_bytes()).map_err(|error| match error.fault {
        Fault::TooDeep => refusal(&format!("It nests deeper than the limit of {MAX_NESTING} levels.")),
        _ => refusal("It holds a string that is not valid Unicode."),
    })?;
    Ok(Constants::default().evaluate(&expression).map_err(|why| refusal(&why.advice()))?.plain())
}

/// Where a variable's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ValueOrigin {
    /// From the caller, such as `tfVars`.
    Given,
    /// From a tfvars file.
    File,
    Default,
    Unset,
}

/// A declared variable with the value that it would get in a new template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EffectiveVariable {
    pub name: String,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub type_constraint: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// As `-var` text. Null if it is sensitive or unset, or a default that cannot be worked out.
    #[tsify(type = "string | null")]
    pub value: Option<String>,
    pub origin: ValueOrigin,
    /// The line that sets the value, when it comes from a tfvars file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub set_at: Option<Location>,
    pub required: bool,
    /// Required, and unset or empty. Coder refuses both.
    pub missing: bool,
    pub sensitive: bool,
    /// Of the declaration.
    pub location: Location,
}

/// A module with the values that are offered to it. `given` wins over `values`.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub module: &'a Module,
    /// Sorted by name.
    pub values: &'a [FileValue],
    pub given: &'a BTreeMap<String, String>,
}

impl<'a> Inputs<'a> {
    fn in_file(&self, name: &str) -> Option<&'a FileValue> {
        self.values
            .binary_search_by(|value| value.name.as_str().cmp(name))
            .ok()
            .map(|index| &self.values[index])
    }

    /// The value of `name`, sensitive or not, and its origin.
    pub fn resolve(&self, name: &str) -> (Option<&'a str>, ValueOrigin) {
        match (self.given.get(name), self.in_file(name), self.module.variable(name)) {
            (Some(given), _, _) => (Some(given), ValueOrigin::Given),
            (_, Some(in_file), _) => (Some(&in_file.value), ValueOrigin::File),
            (_, _, Some(variable)) if !variable.required => {
                (variable.default.as_deref(), ValueOrigin::Default)
            }
            _ => (None, ValueOrigin::Unset),
        }
    }

    /// Every declared variable, sorted by name.
    pub fn list(&self) -> Vec<EffectiveVariable> {
        let describe = |variable: &Variable| {
            let (value, origin) = self.resolve(&variable.name);
            let in_file = self.in_file(&variable.name).filter(|_| origin == ValueOrigin::File);
            EffectiveVariable {
                name: variable.name.clone(),
                type_constraint: variable.type_constraint.clone(),
                description: variable.description.clone(),
                value: value.filter(|_| !variable.sensitive).map(str::to_owned),
                origin,
                set_at: in_file.map(|value| value.location.clone()),
                required: variable.required,
                missing: variable.required && value.is_none_or(str::is_empty),
                sensitive: variable.sensitive,
                location: variable.location.clone(),
            }
        };
        self.module.variables.iter().map(describe).collect()
    }
}
