//! The JSON syntax. A general JSON reader would lose spans, repeated keys and long numbers.

use super::cursor::{BOM, Cursor, invalid};
use super::template::parse_bare;
use super::{Attribute, Block, Body, Expression, Fault, Kind, Parsed, SyntaxError};

/// The key that Terraform takes for a comment.
const COMMENT: &str = "//";

/// Reads one JSON value. Its strings are literal.
pub fn parse_value(bytes: &[u8]) -> Parsed<Expression> {
    let mut cursor = Cursor::new(bytes, 0);
    if cursor.json_byte().is_none() {
        return invalid(0, "The file is empty. JSON needs at least {}.");
    }
    let value = cursor.json_value()?;
    match cursor.json_byte() {
        None => Ok(value),
        Some(_) => cursor.unexpected("Expected nothing after the JSON value."),
    }
}

/// Reads a `.tfvars.json` file.
pub fn parse_values(bytes: &[u8]) -> Parsed<Body> {
    let root = parse_value(bytes)?;
    let Kind::Object(pairs) = root.kind else {
        return invalid(root.span.start, "Expected one JSON object, with a property for each variable.");
    };
    Ok(body(pairs, "", false))
}

/// Reads a `.tf.json` file. Whether its blocks have the right shape is left to Terraform.
pub fn parse_configuration(bytes: &[u8]) -> Parsed<Body> {
    if bytes.starts_with(BOM) {
        return invalid(
            0,
            "Terraform refuses a byte order mark in JSON. Save the file as UTF-8 without one.",
        );
    }
    let root = parse_value(bytes)?;
    if !matches!(root.kind, Kind::Object(_) | Kind::Tuple(_)) {
        return invalid(root.span.start, "Expected a JSON object.");
    }
    Ok(body(objects(root).into_iter().flatten().collect(), "file", false))
}

type Pairs = Vec<(Expression, Expression)>;

/// JSON does not mark blocks, so the ones that are read here are listed, with their number of labels.
fn label_count(parent: &str, name: &str) -> Option<usize> {
    match (parent, name) {
        ("file", "data" | "resource") => Some(2),
        ("file", "variable" | "module" | "provider" | "output")
        | ("data" | "resource", "dynamic")
        | ("terraform", "backend") => Some(1),
        ("file", "terraform" | "locals" | "moved" | "removed")
        | ("resource" | "data" | "removed", "lifecycle")
        | ("lifecycle", "precondition" | "postcondition")
        | ("output", "precondition")
        | ("variable", "validation")
        | ("terraform", "cloud")
        | ("terraform", "required_providers")
        | ("data", "option" | "validation")
        | ("dynamic", "content") => Some(0),
        _ => None,
    }
}

fn body(pairs: Pairs, kind: &str, has_templates: bool) -> Body {
    let mut body = Body::default();
    for (key, mut value) in pairs {
        let Kind::Text(name) = key.kind else { continue };
        if let Some(count) = label_count(kind, &name) {
            add_blocks(&mut body.blocks, &name, &[], count, key.span.start, value);
        } else if name != COMMENT {
            if has_templates {
                read_templates(&mut value);
            }
            body.attributes.push(Attribute { name, offset: key.span.start, value });
        }
    }
    body
}

fn add_blocks(
    blocks: &mut Vec<Block>,
    kind: &str,
    labels: &[String],
    count: usize,
    offset: usize,
    value: Expression,
) {
    /// Every block under a label holds a copy of it, so a huge one would cost quadratic memory.
    const MAX_LABEL_BYTES: usize = 256;
    for pairs in objects(value) {
        if labels.len() == count {
            let has_templates = !matches!(kind, "variable" | "terraform" | "required_providers");
            let body = body(pairs, kind, has_templates);
            blocks.push(Block { kind: kind.to_owned(), labels: labels.to_vec(), offset, end: offset, body });
            continue;
        }
        for (key, value) in pairs {
            if let Kind::Text(mut label) = key.kind {
                label.truncate(label.floor_char_boundary(MAX_LABEL_BYTES));
                add_blocks(blocks, kind, &[labels, &[label]].concat(), count, key.span.start, value);
            }
        }
    }
}

/// An object, or each of an array of objects.
fn objects(value: Expression) -> Vec<Pairs> {
    match value.kind {
        Kind::Object(pairs) => vec![pairs],
        Kind::Tuple(items) => items.into_iter().flat_map(objects).collect(),
        _ => Vec::new(),
    }
}

/// Some arguments are taken literally, so a string that is no valid template is not an error here.
fn read_templates(value: &mut Expression) {
    match &mut value.kind {
        Kind::Text(text) if text.contains('{') => {
            if let Ok(template) = parse_bare(text, value.span.clone()) {
                value.kind = template;
            }
        }
        Kind::Tuple(items) => items.iter_mut().for_each(read_templates),
        Kind::Object(pairs) => {
            pairs.iter_mut().flat_map(|(key, value)| [key, value]).for_each(read_templates)
        }
        _ => {}
    }
}

impl Cursor<'_> {
    /// The next byte that is not white space.
    fn json_byte(&mut self) -> Option<u8> {
        self.offset += self.rest().iter().take_while(|b| b" \t\r\n".contains(b)).count();
        self.rest().first().copied()
    }

    fn json_eat(&mut self, byte: u8) -> bool {
        let found = self.json_byte() == Some(byte);
        if found {
            self.advance(1);
        }
        found
    }

    fn json_unexpected<T>(&self, expected: &'static str) -> Parsed<T> {
        match self.rest() {
            [b'/' | b'#', ..] => invalid(self.offset, "JSON has no comments."),
            _ => self.unexpected(expected).map_err(|error| SyntaxError { fault: Fault::Invalid, ..error }),
        }
    }

    fn json_value(&mut self) -> Parsed<Expression> {
        let first = self.json_byte();
        let start = self.offset;
        let kind = match first {
            Some(b'"') => Kind::Text(self.json_string()?),
            Some(b'[') => Kind::Tuple(self.json_items(b']', Self::json_value)?),
            Some(b'{') => Kind::Object(self.json_items(b'}', Self::json_property)?),
            Some(b'-' | b'0'..=b'9') => Kind::Number(self.json_number()?),
            _ => {
                let kind = match self.word() {
                    "null" => Kind::Null,
                    "true" => Kind::Bool(true),
                    "false" => Kind::Bool(false),
                    _ => return self.json_unexpected("Expected a JSON value."),
                };
                self.advance(self.word().len());
                kind
            }
        };
        Ok(self.finish(start, kind))
    }

    fn json_property(&mut self) -> Parsed<(Expression, Expression)> {
        if self.json_byte() != Some(b'"') {
            return self.json_unexpected("Expected a property's name in double quotes.");
        }
        let key = self.json_value()?;
        if !self.json_eat(b':') {
            return self.json_unexpected("Expected : after the property's name.");
        }
        Ok((key, self.json_value()?))
    }

    fn json_items<T>(&mut self, closer: u8, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let opened_at = self.offset;
        self.descend()?;
        self.advance(1);
        let mut items = Vec::new();
        while !self.json_eat(closer) {
            if self.rest().is_empty() {
                return invalid(opened_at, "This bracket is never closed.");
            }
            if !items.is_empty() {
                let comma = self.offset;
                if !self.json_eat(b',') {
                    return self.json_unexpected("Expected a comma or a closing bracket.");
                } else if self.json_byte() == Some(closer) {
                    return invalid(comma, "JSON allows no comma after the last item.");
                }
            }
            items.push(item(self)?);
        }
        self.ascend();
        Ok(items)
    }

    fn json_number(&mut self) -> Parsed<String> {
        let rest = self.rest();
        let number = &rest[..rest.iter().take_while(|b| b.is_ascii_digit() || b"+-.eE".contains(b)).count()];
        if serde_json::from_slice::<serde::de::IgnoredAny>(number).is_err() {
            return invalid(self.offset, "This is not a JSON number. Text takes double quotes.");
        }
        self.advance(number.len());
        Ok(String::from_utf8_lossy(number).into_owned())
    }

    fn json_string(&mut self) -> Parsed<String> {
        let rest = self.rest();
        let mut length = 1;
        loop {
            length += match rest.get(length) {
                Some(b'"') => break,
                Some(b'\\') => 2,
                Some(b' '..) => 1,
                _ => {
                    return invalid(
                        self.offset,
                        "This string is not closed before a line break or control character.",
                    );
                }
            };
        }
        let quoted = &rest[..=length];
        if let Ok(text) = serde_json::from_slice(quoted) {
            self.advance(quoted.len());
            return Ok(text);
        }
        if serde_json::from_slice::<serde::de::IgnoredAny>(quoted).is_err() {
            return invalid(
                self.offset,
                "This string has an escape that is not valid. For a literal backslash, write two.",
            );
        }
        // Terraform puts U+FFFD in place of what it cannot decode.
        let message = "This string is not valid Unicode. Save the file as UTF-8.";
        Err(SyntaxError { fault: Fault::Doubtful, offset: self.offset, message })
    }
}
