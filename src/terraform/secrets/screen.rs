//! Finds known secret values wherever they are repeated.

use std::collections::BTreeSet;
use std::ops::Bound::{Included, Unbounded};

use super::MASK;
use crate::hcl::quote;
use crate::hcl::syntax::{Expression, Kind, Part, Span, parse_expression};

/// A long value is looked for in pieces, because Coder cuts a log's lines short.
const PIECE_BYTES: usize = 200;
/// A shorter value counts only as a whole word.
const WORD_BYTES: usize = 8;
/// A shorter line or element of a value, such as `}`, tells nothing.
const LEAST_PART_BYTES: usize = 4;

#[derive(Default)]
pub struct Screen {
    pieces: BTreeSet<Vec<u8>>,
    /// The bytes that a piece starts with.
    starts: BTreeSet<u8>,
}

/// Adds the constants in an expression, without the keys of objects.
pub fn literals(expression: &Expression, found: &mut Vec<String>) {
    match &expression.kind {
        Kind::Text(text) | Kind::Number(text) => return found.push(text.clone()),
        Kind::Object(pairs) => return pairs.iter().for_each(|(_, value)| literals(value, found)),
        Kind::Template(parts) => {
            found.extend(
                parts
                    .iter()
                    .filter_map(|part| if let Part::Text(text) = part { Some(text.clone()) } else { None }),
            );
        }
        _ => {}
    }
    expression.each_child(&mut |child| literals(child, found));
}

impl Screen {
    /// Looks for each value whole, by line and by element, and as a string literal would spell those.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a str>, least_bytes: usize) -> Self {
        let mut screen = Self::default();
        for value in values {
            screen.add(value, least_bytes, least_bytes.max(LEAST_PART_BYTES));
        }
        screen
    }

    fn add(&mut self, value: &str, least: usize, least_part: usize) {
        let value = value.trim();
        if value.starts_with(['{', '[', '"'])
            && let Ok(expression) = parse_expression(value)
        {
            let mut elements = Vec::new();
            literals(&expression, &mut elements);
            let is_collection = !value.starts_with('"');
            elements.iter().for_each(|element| self.add(element, least_part, least_part));
            // Its lines hold keys and brackets, which are no secret.
            if is_collection && value.contains('\n') {
                return;
            }
        }
        let lines = value.lines().map(str::trim).filter(|line| line.len() >= least_part);
        for text in lines.chain([value]).filter(|text| text.len() >= least && *text != MASK) {
            let quoted = quote(text);
            for form in [text, &quoted[1..quoted.len() - 1]].into_iter().filter(|form| !form.contains('\n')) {
                for start in (0..form.len()).step_by(PIECE_BYTES) {
                    let start = form.floor_char_boundary(start.min(form.len().saturating_sub(PIECE_BYTES)));
                    let piece = &form.as_bytes()[start..form.ceil_char_boundary(start + PIECE_BYTES + 3)];
                    self.starts.insert(piece[0]);
                    self.pieces.insert(piece.to_vec());
                }
            }
        }
    }

    /// The length of the longest piece that `text` starts with and that `fits`.
    fn longest(&self, text: &[u8], fits: impl Fn(usize) -> bool) -> Option<usize> {
        let mut key = text;
        loop {
            let piece = self.pieces.range::<[u8], _>((Unbounded, Included(key))).next_back()?;
            let shared = piece.iter().zip(key).take_while(|(a, b)| a == b).count();
            if shared == piece.len() && fits(shared) {
                return Some(shared);
            }
            key = &key[..shared.min(piece.len() - 1)];
        }
    }

    /// Where `text` repeats a secret, in order. No span holds a line break or touches another.
    pub fn find(&self, text: &[u8]) -> Vec<Span> {
        let mut spans: Vec<Span> = Vec::new();
        let is_edge = |at: usize| {
            at == 0 || !text.get(at - 1..=at).is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
        };
        for start in (0..text.len()).filter(|&at| self.starts.contains(&text[at])) {
            let fits = |length| length >= WORD_BYTES || is_edge(start) && is_edge(start + length);
            let Some(length) = self.longest(&text[start..], fits) else { continue };
            match spans.last_mut().filter(|last| last.end >= start) {
                Some(last) => last.end = last.end.max(start + length),
                None => spans.push(start..start + length),
            }
        }
        spans
    }

    pub fn hide(&self, text: &mut String) {
        let (mut shown, mut done) = (String::new(), 0);
        for span in self.find(text.as_bytes()) {
            shown.extend([&text[done..span.start], MASK]);
            done = span.end;
        }
        text.replace_range(..done, &shown);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hidden(values: &[&str], text: &str) -> String {
        let mut text = text.to_owned();
        Screen::of(values.iter().copied(), 1).hide(&mut text);
        text.replace(MASK, "*")
    }

    #[test]
    fn a_short_value_counts_only_as_a_word_and_a_mask_is_not_masked_again() {
        assert_eq!(hidden(&["e", "sensitive"], "the e in (e) is sensitive"), "the * in (*) is *");
        assert_eq!(hidden(&["abcdefgh", "efghijkl"], "xabcdefghijklx"), "x*x");
        assert_eq!(hidden(&["", " "], "a b"), "a b");
    }

    #[test]
    fn a_value_is_found_by_element_by_line_quoted_and_cut_short() {
        let map = r#"{"user":"root-user","more":["{\"key\":\"inner-secret\"}",123456]}"#;
        assert_eq!(hidden(&[map], "user root-user inner-secret 123456 key"), "user * * * key");
        assert_eq!(
            hidden(&["first line\r\nsecond \"line\"\n}"], r#"first line, second \"line\" }"#),
            "*, * }"
        );
        let long: String = (0..700).map(|at| format!("é{at}")).collect();
        assert_eq!(hidden(&[&long], &format!("a {long} b")), "a * b");
        assert!(hidden(&[&long], &long[..long.floor_char_boundary(1024)]).len() < PIECE_BYTES);
    }
}
