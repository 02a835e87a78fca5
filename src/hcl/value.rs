//! Terraform's values, and the text that stands for one on a command line.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::Write;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    List(Vec<Value>),
    Object(BTreeMap<String, Value>),
}

/// An exact number, held as the plain decimal that Terraform converts it to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Number(String);

/// Keeps a short literal from expanding to a huge run of zeros.
const MAX_EXPONENT: u16 = 1000;

impl Number {
    pub fn parse(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let exponent =
            exponent.parse::<i16>().ok().filter(|exponent| exponent.unsigned_abs() <= MAX_EXPONENT)?;
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        if digits.is_empty() || !digits.bytes().all(|b| b.is_ascii_digit()) {
            return None;
        }
        let padding = "0".repeat(exponent.unsigned_abs().into());
        let (padded, point) = match exponent {
            ..0 => (padding + &digits, whole.len()),
            _ => (digits + &padding, whole.len() + padding.len()),
        };
        let (whole, fraction) =
            (padded[..point].trim_start_matches('0'), padded[point..].trim_end_matches('0'));
        let sign = if text.starts_with('-') { "-" } else { "" };
        let zero = if whole.is_empty() { "0" } else { "" };
        let dot = if fraction.is_empty() { "" } else { "." };
        Some(Self([sign, zero, whole, dot, fraction].concat()))
    }

    pub fn negated(&self) -> Self {
        Self(self.0.strip_prefix('-').map_or_else(|| format!("-{}", self.0), str::to_owned))
    }

    pub fn integer(&self) -> Option<i128> {
        self.0.parse().ok()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn compare(&self, other: &Self) -> Ordering {
        fn magnitude(text: &str) -> (usize, &str) {
            let digits = text.trim_start_matches('-');
            (digits.find('.').unwrap_or(digits.len()), digits)
        }
        let negative = |number: &Self| number.0.starts_with('-') && number.0 != "-0";
        let by_magnitude = magnitude(&self.0).cmp(&magnitude(&other.0));
        negative(other).cmp(&negative(self)).then(if negative(self) {
            by_magnitude.reverse()
        } else {
            by_magnitude
        })
    }
}

impl From<i128> for Number {
    fn from(integer: i128) -> Self {
        Self(integer.to_string())
    }
}

impl Value {
    /// The string that Terraform converts a primitive value to.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Bool(true) => Some("true"),
            Self::Bool(false) => Some("false"),
            Self::Number(number) => Some(number.as_str()),
            Self::String(text) => Some(text),
            Self::Null | Self::List(_) | Self::Object(_) => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        match self {
            Self::Number(_) => None,
            _ => match self.text()? {
                "true" | "1" => Some(true),
                "false" | "0" => Some(false),
                _ => None,
            },
        }
    }

    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(number.clone()),
            Self::String(text) => Number::parse(text),
            _ => None,
        }
    }

    /// The kind of value, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Null => "null",
            Self::Bool(_) => "a bool",
            Self::Number(_) => "a number",
            Self::String(_) => "a string",
            Self::List(_) => "a list",
            Self::Object(_) => "an object",
        }
    }

    /// Calls `visit` with this value and each one inside it, and with how deep each is.
    pub fn walk(&self, depth: usize, visit: &mut dyn FnMut(&Value, usize)) {
        visit(self, depth);
        match self {
            Self::List(items) => items.iter().for_each(|item| item.walk(depth + 1, visit)),
            Self::Object(entries) => entries.values().for_each(|item| item.walk(depth + 1, visit)),
            _ => {}
        }
    }

    /// A primitive value's text, or else the encoded value.
    pub fn plain(&self) -> String {
        self.text().map_or_else(|| self.encoded(), str::to_owned)
    }

    /// Text that means this value both as an HCL expression and as JSON, with keys sorted.
    pub fn encoded(&self) -> String {
        let mut text = String::new();
        self.encode(&mut text);
        text
    }

    fn encode(&self, out: &mut String) {
        match self {
            Self::String(text) => quote(text, out),
            Self::List(items) => {
                out.push('[');
                for (index, item) in items.iter().enumerate() {
                    out.push_str(if index > 0 { "," } else { "" });
                    item.encode(out);
                }
                out.push(']');
            }
            Self::Object(entries) => {
                out.push('{');
                for (index, (key, item)) in entries.iter().enumerate() {
                    out.push_str(if index > 0 { "," } else { "" });
                    quote(key, out);
                    out.push(':');
                    item.encode(out);
                }
                out.push('}');
            }
            _ => out.push_str(self.text().unwrap_or("null")),
        }
    }
}

/// Uses only the escapes that HCL and JSON share. HCL's own `$${` would reach a template that
/// calls `jsondecode` with both dollars, so the sign before a brace is written by its code point.
fn quote(text: &str, out: &mut String) {
    out.push('"');
    for (index, c) in text.char_indices() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            '\r' => out.push_str("\\r"),
            '\t' => out.push_str("\\t"),
            _ if c.is_control() || matches!(c, '$' | '%') && text[index + 1..].starts_with('{') => {
                _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out.push('"');
}
