//! Variables and their values as `-var` text, which is all that Coder stores and passes on.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::evaluate::{Budget, evaluate};
use super::syntax::{Fault, MAX_NESTING, json, parse_expression};
use super::value::Value;
use super::{FileValue, Module, Variable};
use crate::diagnostic::{Diagnostic, Location};

/// How Terraform reads a variable's `-var` text: literally for the first four, else as an expression.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    Untyped,
    String,
    Number,
    Bool,
    List,
    Object,
    Any,
}

impl Reading {
    pub fn of(type_constraint: Option<&str>) -> Self {
        let Some(constraint) = type_constraint else { return Self::Untyped };
        match constraint.split(|c: char| !c.is_ascii_alphabetic()).next() {
            Some("string") => Self::String,
            Some("number") => Self::Number,
            Some("bool") => Self::Bool,
            Some("list" | "set" | "tuple") => Self::List,
            Some("map" | "object") => Self::Object,
            _ => Self::Any,
        }
    }

    pub fn write(self, value: &Value) -> String {
        if matches!(self, Self::List | Self::Object | Self::Any) { value.encoded() } else { value.plain() }
    }

    /// The kind of value that is expected, if `value` is of another. Elements are left to Terraform.
    pub fn mismatch(self, value: &Value) -> Option<&'static str> {
        let (fits, expected) = match self {
            Self::Untyped | Self::Any => return None,
            Self::String => (value.text().is_some(), "a string"),
            Self::Number => (value.number().is_some(), "a number"),
            Self::Bool => (value.boolean().is_some(), "a bool"),
            Self::List => (matches!(value, Value::List(_)), "a list"),
            Self::Object => (matches!(value, Value::Object(_)), "an object"),
        };
        (!fits).then_some(expected)
    }
}

/// The value of a `-var` text that is read as an expression.
pub(super) fn parse_text(text: &str) -> Option<Value> {
    evaluate(&parse_expression(text).ok()?).ok()
}

/// Whether two `-var` texts give `variable` the same value. Either may have been written by Coder,
/// which stores a string default bare and any other default as JSON.
pub fn same_value(variable: &Variable, a: &str, b: &str) -> bool {
    let meaning = |text: &str| {
        let literal = Value::String(text.to_owned());
        let converted = match Reading::of(variable.type_constraint.as_deref()) {
            Reading::Untyped | Reading::String => None,
            Reading::Number => literal.number().map(Value::Number),
            Reading::Bool => literal.boolean().map(Value::Bool),
            _ => parse_text(text).or_else(|| evaluate(&json::parse_value(text.as_bytes()).ok()?).ok()),
        };
        converted.unwrap_or(literal)
    };
    a == b || meaning(a) == meaning(b)
}

/// The `-var` text of a value that is given as JSON. A string stands for itself.
pub fn encode_json(text: &str) -> Result<String, Box<Diagnostic>> {
    let refusal = |detail: &str| {
        Diagnostic::error("invalid-value", "a variable's value cannot be encoded").detail(detail)
    };
    let expression = json::parse_value(text.as_bytes()).map_err(|error| match error.fault {
        Fault::TooDeep => refusal(&format!("It nests deeper than the limit of {MAX_NESTING} levels.")),
        _ => refusal("It holds a string that is not valid Unicode."),
    })?;
    Ok(Budget::new().evaluate(&expression).map_err(|failure| refusal(failure.reason))?.plain())
}

/// The declared variable that `name` is most likely a misspelling of.
pub fn nearest_name<'a>(name: &str, module: &'a Module) -> Option<&'a str> {
    /// Comparing takes quadratic time.
    const MAX_COMPARED_BYTES: usize = 100;
    let essence = |name: &str| name.replace(['_', '-'], "").to_ascii_lowercase();
    let wanted = Some(essence(name)).filter(|wanted| wanted.len() <= MAX_COMPARED_BYTES)?;
    let tolerance = (wanted.len() / 3).clamp(1, 3);
    let candidates = module.variables.iter().filter_map(|variable| {
        let other =
            Some(essence(&variable.name)).filter(|other| other.len().abs_diff(wanted.len()) <= tolerance)?;
        Some((strsim::osa_distance(&wanted, &other), variable.name.as_str()))
    });
    candidates
        .min()
        .filter(|&(distance, _)| distance <= tolerance && distance < wanted.len())
        .map(|(_, name)| name)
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
