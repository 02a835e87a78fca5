//! Between a variable's values and the `-var` text that Coder stores and passes on. Every value takes
//! this path, wherever it was given: it is written as text, and the text is read as its type.

use std::borrow::Cow;

use super::spelling::respelt;
use super::{Variable, place};
use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::syntax::{Fault, json, parse_expression};
use crate::hcl::{Budget, Constants, Constraint, NoValue, Type, Value, constant};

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

    fn is_expression(self) -> bool {
        matches!(self, Self::List | Self::Object | Self::Any)
    }

    pub fn write(self, value: &Value) -> String {
        if self.is_expression() { value.encoded() } else { value.plain() }
    }

    /// The kind of value that is expected, if `value` is of another.
    fn mismatch(self, value: &Value) -> Option<&'static str> {
        let (fits, expected) = match self {
            Self::Untyped | Self::Any => return None,
            Self::String => (value.text().is_some(), "a string"),
            // Terraform also takes infinity, and exponents past our limit.
            Self::Number => (value.text().is_some_and(|text| text.parse::<f64>().is_ok()), "a number"),
            Self::Bool => (value.boolean().is_some(), "a bool"),
            Self::List => (value.is_null() || value.ty().is_sequence(), "a list"),
            Self::Object => (value.is_null() || value.ty().is_keyed(), "an object"),
        };
        (!fits).then_some(expected)
    }
}

impl Variable {
    fn reading(&self) -> Reading {
        Reading::of(self.type_constraint.as_deref())
    }

    fn constraint(&self) -> Option<Constraint> {
        Constraint::parse(&parse_expression(self.type_constraint.as_deref()?).ok()?)
    }

    /// The text that gives it `value`, and what is wrong with that, if anything. No text is no value.
    pub fn write(&self, value: &Value) -> (Option<String>, Option<Diagnostic>) {
        let (name, reading) = (&self.name, self.reading());
        let string = value.text().filter(|_| *value.ty() == Type::String);
        let text = match (reading, string) {
            _ if value.is_null() && !reading.is_expression() => {
                return (None, self.default.as_ref().map(|_| null_warning(name)));
            }
            (Reading::Untyped, None) => {
                let summary =
                    format!("variable \"{name}\" is given {} but will receive a string", value.kind());
                let declared = place(&self.location);
                let detail = format!(
                    "Coder passes text, which only a declared type converts. Add a type at {declared}."
                );
                return (
                    Some(value.plain()),
                    Some(Diagnostic::warning(Code::UntypedVariable, summary).detail(detail)),
                );
            }
            // Coder's own CLI reads no maps from a tfvars file, so its users write them inside a string.
            (Reading::List | Reading::Object, Some(text)) => text.to_owned(),
            _ => match reading.mismatch(value) {
                Some(expected) => return (None, Some(self.wrong_type(expected, value.kind()))),
                None => reading.write(value),
            },
        };
        match self.check(&text) {
            None => (Some(text), None),
            problem => (None, problem),
        }
    }

    /// Why Terraform would certainly refuse `text` as its value, if it would.
    pub fn check(&self, text: &str) -> Option<Diagnostic> {
        if text.contains('\0') {
            let summary = format!("the value of \"{}\" holds a NUL character", self.name);
            let detail = "Coder passes values on a command line, which cannot carry one.";
            return Some(Diagnostic::error(Code::InvalidValue, summary).detail(detail));
        }
        let (reading, literal) = (self.reading(), Value::from(text));
        if !reading.is_expression() {
            return reading.mismatch(&literal).map(|expected| self.wrong_type(expected, literal.kind()));
        }
        let is_refused = match parse_expression(text).map(|parsed| Constants::default().evaluate(&parsed)) {
            Ok(Ok(value)) => {
                return match reading.mismatch(&value) {
                    Some(expected) => Some(self.wrong_type(expected, value.kind())),
                    None => self.converted(&value).is_none().then(|| self.wrong_elements()),
                };
            }
            Ok(Err(why)) => matches!(why, NoValue::Refused(..)),
            Err(error) => error.fault == Fault::Invalid,
        };
        let expected =
            reading.mismatch(&literal).unwrap_or("an expression, such as a string in double quotes,");
        is_refused.then(|| self.wrong_type(expected, "a string"))
    }

    fn wrong_type(&self, expected: &str, given: &str) -> Diagnostic {
        let summary = format!("variable \"{}\" expects {expected} but is given {given}", self.name);
        Diagnostic::error(Code::WrongValueType, summary)
            .detail(format!("It is declared at {}.", place(&self.location)))
    }

    fn wrong_elements(&self) -> Diagnostic {
        let summary = format!("an element or attribute of \"{}\" is missing, or of another type", self.name);
        Diagnostic::error(Code::WrongValueType, summary)
            .detail(format!("The variable's type is declared at {}.", place(&self.location)))
    }

    /// None if Terraform would certainly refuse it.
    fn converted(&self, value: &Value) -> Option<Value> {
        let Some(constraint) = self.constraint() else { return Some(value.clone()) };
        constraint.with_defaults(value, &Budget::default()).convert(&constraint.ty()).ok()
    }

    /// The value that the template gets from this text, if that can be worked out.
    pub fn receives(&self, text: &str) -> Option<Value> {
        self.converted(&self.read(text)?).filter(Value::is_known)
    }

    /// One spelling for all the texts that give it the same value. Coder may have written the text:
    /// it stores a string default bare, and any other default as JSON.
    pub fn canonical<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (reading, literal) = (self.reading(), || Value::from(text));
        let value = match reading {
            Reading::Untyped | Reading::String => None,
            Reading::Number => literal().number().map(Value::from),
            Reading::Bool => literal().boolean().map(Value::from),
            _ => {
                let parsed = parse_expression(text).ok().and_then(|parsed| constant(&parsed));
                let value = parsed.or_else(|| constant(&json::parse_value(text.as_bytes()).ok()?));
                let value = value.unwrap_or_else(literal);
                Some(
                    self.constraint()
                        .map_or_else(|| value.clone(), |constraint| respelt(&value, &constraint)),
                )
            }
        };
        value.map_or(Cow::Borrowed(text), |value| reading.write(&value).into())
    }

    /// What Terraform reads from this text, before it converts that to the variable's type.
    pub fn read(&self, text: &str) -> Option<Value> {
        if !self.reading().is_expression() {
            return Some(Value::from(text));
        }
        Constants::default().evaluate(&parse_expression(&self.canonical(text)).ok()?).ok()
    }

    pub fn same_value(&self, a: &str, b: &str) -> bool {
        a == b || self.canonical(a) == self.canonical(b)
    }
}

fn null_warning(name: &str) -> Diagnostic {
    Diagnostic::warning(Code::NullValue, format!("variable \"{name}\" is set to null, which counts as giving no value"))
        .detail("Coder cannot pass null to a string, number, bool or untyped variable. Give a value or remove the line.")
}
