//! Values as text.

use std::fmt::Write;

use super::{Data, Type, Value};

impl Value {
    /// Text that means this value both as an HCL expression and as JSON, with keys sorted.
    pub fn encoded(&self) -> String {
        self.encoded_with(quote)
    }

    /// A primitive value's text, or else the encoded value.
    pub fn plain(&self) -> String {
        self.text().map_or_else(|| self.encoded(), str::to_owned)
    }

    /// As JSON, with each string written by `quote`. What is unknown is written as null.
    pub fn encoded_with(&self, quote: fn(&str) -> String) -> String {
        let mut text = String::new();
        self.encode(quote, &mut text);
        text
    }

    fn encode(&self, quote: fn(&str) -> String, out: &mut String) {
        match &self.data {
            Data::String(text, _) => out.push_str(&quote(text)),
            Data::Collection(collection) => {
                let (open, close) = if collection.ty.is_keyed() { ('{', '}') } else { ('[', ']') };
                out.push(open);
                for (at, item) in collection.items.iter().enumerate() {
                    if at > 0 {
                        out.push(',');
                    }
                    if let Some(key) = collection.keys.get(at) {
                        out.push_str(&quote(key));
                        out.push(':');
                    }
                    item.encode(quote, out);
                }
                out.push(close);
            }
            _ => out.push_str(self.text().unwrap_or("null")),
        }
    }

    /// The kind of value, for messages.
    pub fn kind(&self) -> &'static str {
        match self.ty() {
            _ if self.is_null() => "null",
            Type::Any | Type::Unknown => "a value",
            Type::Bool => "a bool",
            Type::Number => "a number",
            Type::String => "a string",
            Type::List(_) | Type::Set(_) | Type::Tuple(_) => "a list",
            Type::Map(_) | Type::Object(..) => "an object",
        }
    }
}

/// A string in quotes, with only the escapes that HCL and JSON share. HCL's own `$${` would reach a template
/// that calls `jsondecode` with both dollars, so the sign before a brace is written by its code point.
pub fn quote(text: &str) -> String {
    let mut out = String::from('"');
    for (index, c) in text.char_indices() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if c.is_control() || matches!(c, '$' | '%') && text[index + 1..].starts_with('{') => {
                _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out + "\""
}
