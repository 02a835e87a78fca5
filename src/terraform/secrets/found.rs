//! The secrets that one file sets.

use super::screen::literals;
use super::text::narrowed;
use crate::hcl::constant;
use crate::hcl::syntax::{Body, Expression, Kind, Span};

#[derive(Default)]
pub struct Found {
    /// Values to hide.
    pub spans: Vec<Span>,
    /// Comments to hide.
    pub remarks: Vec<Span>,
    /// Values that are known to be secret, and so are hidden elsewhere too.
    pub values: Vec<String>,
    /// It may set a secret in text that cannot be parsed, so that `values` may lack one.
    pub is_partial: bool,
}

impl Found {
    pub fn learn(&mut self, value: &Expression) {
        literals(value, &mut self.values);
        self.values.extend(constant(value).map(|value| value.plain()));
    }

    /// Learns what it can from the stretches of unparsed text that are hidden.
    pub fn learn_unparsed(&mut self, bytes: &[u8], spans: &[Span]) {
        self.is_partial = true;
        for text in spans.iter().map(|span| narrowed(&bytes[span.clone()])) {
            self.values.extend(text.split(['"', '\'', '“', '”']).map(|part| part.trim().to_owned()));
        }
    }

    pub fn take(&mut self, value: &Expression) {
        if !matches!(&value.kind, Kind::Null) && !matches!(&value.kind, Kind::Text(text) if text.is_empty()) {
            self.spans.push(value.span.clone());
            self.learn(value);
        }
    }

    /// Takes the constant arguments at this position in each call of a function.
    pub fn take_arguments(&mut self, expression: &Expression, function: &str, position: usize) {
        if let Kind::Call(name, arguments) = &expression.kind
            && let Some(argument) =
                arguments.get(position).filter(|it| **name == *function && constant(it).is_some())
        {
            self.take(argument);
        }
        expression.each_child(&mut |child| self.take_arguments(child, function, position));
    }

    pub fn take_marked(&mut self, body: &Body) {
        body.attributes.iter().for_each(|attribute| self.take_arguments(&attribute.value, "sensitive", 0));
        body.blocks.iter().for_each(|block| self.take_marked(&block.body));
    }
}
