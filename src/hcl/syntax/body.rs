//! Arguments and blocks.

use std::collections::BTreeSet;

use super::cursor::{Cursor, invalid};
use super::{Attribute, Block, Body, Expression, Kind, Parsed};

/// Reads `bytes` from `start` to their end. `lenient` excuses slips in the white space around a heredoc.
pub fn parse_body(bytes: &[u8], start: usize, lenient: bool) -> Parsed<Body> {
    let mut cursor = Cursor::new(bytes, start);
    cursor.lenient = lenient;
    cursor.body(None)
}

/// Reads a `.terraformrc`. That is HCL 1, in which `dev_overrides` quotes the names of its arguments.
pub fn parse_cli_configuration(bytes: &[u8]) -> Parsed<Body> {
    let mut cursor = Cursor::new(bytes, 0);
    cursor.skips_quoted_names = true;
    cursor.body(None)
}

/// Reads one expression, as Terraform reads the text of a `-var`.
pub fn parse_expression(text: &str) -> Parsed<Expression> {
    let mut cursor = Cursor::new(text.as_bytes(), 0);
    cursor.line_breaks_count = false;
    let expression = cursor.expression()?;
    if cursor.at_end() { Ok(expression) } else { cursor.unexpected("Expected nothing after the value.") }
}

/// Reads the expression that starts at `start`, whatever follows it.
pub fn parse_expression_at(bytes: &[u8], start: usize) -> Parsed<Expression> {
    let mut cursor = Cursor::new(bytes, start);
    cursor.lenient = true;
    cursor.expression()
}

impl Cursor<'_> {
    fn body(&mut self, opened_at: Option<usize>) -> Parsed<Body> {
        const EXPECTED: &str = "Expected an argument, such as name = value, or a block.";
        let mut body = Body::default();
        let mut names = BTreeSet::new();
        loop {
            while self.eat_line_break() {}
            if self.skips_quoted_names && self.symbol() == b"\"" {
                self.quoted()?;
                self.expect("=", EXPECTED)?;
                self.expression()?;
                continue;
            }
            let offset = self.offset;
            let Some(name) = self.eat_identifier() else {
                return match opened_at {
                    None if self.at_end() => Ok(body),
                    Some(_) if self.eat("}") => Ok(body),
                    _ if self.symbol() == b"\"" => invalid(offset, "An argument's name takes no quotes."),
                    _ => self.unclosed(opened_at.unwrap_or(offset), EXPECTED),
                };
            };
            if self.eat("=") {
                if !names.insert(name) {
                    return invalid(offset, "This argument is already set above. Each may be set only once.");
                }
                body.attributes.push(Attribute { name: name.to_owned(), offset, value: self.expression()? });
            } else {
                body.blocks.push(self.block(name, offset)?);
            }
            if !self.eat_line_break() && !self.at_end() {
                return self.unexpected("Expected a line break: each argument or block ends its line.");
            }
        }
    }

    fn block(&mut self, kind: &str, offset: usize) -> Parsed<Block> {
        let mut labels = Vec::new();
        while !self.eat("{") {
            let start = self.offset;
            labels.push(if self.symbol() == b"\"" {
                match self.quoted()? {
                    Kind::Text(label) => label,
                    _ => return invalid(start, "A block's label cannot hold ${ } or %{ }."),
                }
            } else {
                self.identifier("Expected = to set an argument, or { on this line to open a block.")?
                    .to_owned()
            });
        }
        let opened_at = self.offset - 1;
        let body = self.nested(true, |cursor| {
            if cursor.eat_line_break() || cursor.at_end() || cursor.symbol() == b"}" {
                cursor.body(Some(opened_at))
            } else {
                cursor.one_line_body(opened_at)
            }
        })?;
        Ok(Block { kind: kind.to_owned(), labels, offset, end: self.end, body })
    }

    fn one_line_body(&mut self, opened_at: usize) -> Parsed<Body> {
        const EXPECTED: &str =
            "A block on one line holds one argument and its }. For more, break the line after {.";
        let offset = self.offset;
        let name = self.identifier(EXPECTED)?.to_owned();
        self.expect("=", EXPECTED)?;
        let value = self.expression()?;
        if !self.eat("}") {
            return self.unclosed(opened_at, EXPECTED);
        }
        Ok(Body { attributes: vec![Attribute { name, offset, value }], blocks: Vec::new() })
    }
}
