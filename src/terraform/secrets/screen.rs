//! Finds known secret values wherever they are repeated, also escaped or in base64 or hex.

use std::collections::BTreeSet;
use std::ops::Bound::{Included, Unbounded};

use super::encodings::{packed_words, unescaped, unpacked};
use super::{LEAST_REPEATED_BYTES, MASK};
use crate::hcl::syntax::{Expression, Kind, Part, Span, parse_expression};

/// A long value is looked for in pieces, because Coder cuts a log's lines short.
const PIECE_BYTES: usize = 200;
/// A shorter value counts only as a whole word.
const WORD_BYTES: usize = 8;
/// A shorter line or element of a value, such as `}`, tells nothing.
const LEAST_PART_BYTES: usize = 4;

/// Up to so many small letters may be a word of ours, or part of a template's name: `password`, `postgres`.
const PLAIN_WORD_BYTES: usize = 8;

/// Base64 comes wrapped in lines, each of which holds only a part of a long value.
const FRAGMENT_BYTES: usize = 12;

#[derive(Default)]
pub struct Screen {
    pieces: Needles,
    /// What gives a secret away in a word of base64 or hex.
    fragments: Needles,
}

#[derive(Default)]
struct Needles {
    all: BTreeSet<Vec<u8>>,
    /// The bytes that one starts with.
    starts: BTreeSet<u8>,
}

impl Needles {
    fn add(&mut self, needle: &[u8]) {
        self.starts.insert(needle[0]);
        self.all.insert(needle.to_vec());
    }

    /// The length of the longest that `text` starts with and that `fits`.
    fn longest(&self, text: &[u8], fits: impl Fn(usize) -> bool) -> Option<usize> {
        self.starts.get(text.first()?)?;
        let mut key = text;
        loop {
            let needle = self.all.range::<[u8], _>((Unbounded, Included(key))).next_back()?;
            let shared = needle.iter().zip(key).take_while(|(a, b)| a == b).count();
            if shared == needle.len() && fits(shared) {
                return Some(shared);
            }
            key = &key[..shared.min(needle.len() - 1)];
        }
    }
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
    /// Looks for each value whole, by line and by element.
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
            // Line breaks are kept when masking, so several lines are one piece only as a string spells them.
            let text = text.replace('\n', "\\n").replace('\r', "\\r");
            for start in (0..text.len()).step_by(PIECE_BYTES) {
                let start = text.floor_char_boundary(start.min(text.len().saturating_sub(PIECE_BYTES)));
                self.pieces.add(&text.as_bytes()[start..text.ceil_char_boundary(start + PIECE_BYTES + 3)]);
            }
            if text.len() >= LEAST_PART_BYTES {
                let size = FRAGMENT_BYTES.min(text.len());
                let (from_start, last) =
                    (text.as_bytes().chunks_exact(size), &text.as_bytes()[text.len() - size..]);
                from_start.chain([last]).for_each(|fragment| self.fragments.add(fragment));
            }
        }
    }

    fn find_plain(&self, text: &[u8]) -> Vec<Span> {
        let is_edge = |at: usize| {
            at == 0 || !text.get(at - 1..=at).is_some_and(|pair| pair.iter().all(u8::is_ascii_alphanumeric))
        };
        let found_at = |start: usize| {
            let fits = |length| length >= WORD_BYTES || is_edge(start) && is_edge(start + length);
            Some(start..start + self.pieces.longest(&text[start..], fits)?)
        };
        joined((0..text.len()).filter_map(found_at))
    }

    fn find_packed(&self, text: &[u8]) -> impl Iterator<Item = Span> {
        let holds_secret = |bytes: Vec<u8>| {
            (0..bytes.len()).any(|at| self.fragments.longest(&bytes[at..], |_| true).is_some())
        };
        let words = packed_words(text).filter(|word| word.len() >= (LEAST_PART_BYTES * 4).div_ceil(3));
        words.filter(move |word| unpacked(&text[word.clone()]).any(holds_secret))
    }

    /// Where `text` repeats a secret, in order. No span holds a line break or touches another.
    pub fn find(&self, text: &[u8]) -> Vec<Span> {
        if self.pieces.all.is_empty() {
            return Vec::new();
        }
        let mut spans = self.find_plain(text);
        for decoded in unescaped(text) {
            spans.extend(self.find_plain(&decoded.bytes).into_iter().map(|span| decoded.original(span)));
        }
        spans.extend(self.find_packed(text));
        spans.sort_by_key(|span| span.start);
        joined(spans)
    }

    pub fn hide(&self, text: &mut String) {
        mask(text, self.find(text.as_bytes()));
    }

    /// For our own sentences, which name files and settings. To mask a plain word there would give it away.
    pub fn hide_in_sentences(values: &[String], texts: &mut [String]) {
        let screen = Self::of(values.iter().map(String::as_str), LEAST_REPEATED_BYTES);
        let is_plain = |it: &str| it.len() <= PLAIN_WORD_BYTES && it.bytes().all(|b| b.is_ascii_lowercase());
        for text in texts {
            let mut spans = screen.find(text.as_bytes());
            spans.retain(|span| !is_plain(&text[span.clone()]));
            mask(text, spans);
        }
    }
}

fn mask(text: &mut String, spans: Vec<Span>) {
    let (mut shown, mut done) = (String::new(), 0);
    for span in spans {
        shown.extend([&text[done..span.start], MASK]);
        done = span.end;
    }
    text.replace_range(..done, &shown);
}

/// Spans in the order of their starts, with those that touch made one.
fn joined(sorted: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<Span> = Vec::new();
    for span in sorted {
        match spans.last_mut().filter(|last| last.end >= span.start) {
            Some(last) => last.end = last.end.max(span.end),
            None => spans.push(span),
        }
    }
    spans
}

#[cfg(test)]
mod tests {
    use base64::Engine;
    use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};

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
    fn a_plain_word_stays_in_a_sentence() {
        let values =
            ["postgres", "a1", "hunter2", r#"{"user":"default","key":"topsecret"}"#].map(String::from);
        let mut texts = ["default/postgres a1: changed hunter2.pem, topsecret.txt".to_owned()];
        Screen::hide_in_sentences(&values, &mut texts);
        assert_eq!(texts[0].replace(MASK, "*"), "default/postgres a1: changed *.pem, *.txt");
    }

    #[test]
    fn a_value_is_found_however_it_is_encoded() {
        let secret = "p<a\"s s'/é&${w}😀";
        for spelling in [
            r#"p<a\"s s'/é&${w}😀"#,
            r#"p\u003ca\"s s'/é\u0026${w}😀"#,
            r#"p<a\"s s'\/\u00e9&${w}\ud83d\ude00"#,
            r#"p\\u003ca\\\"s s'/é\\u0026${w}😀"#,
            r#"p<a\"s s'/é&$${w}\U0001f600"#,
            r#"p\<a\"s\ s\'/é\&\$\{w\}😀"#,
            r#"p<a"s s'\''/é&${w}😀"#,
            "p%3Ca%22s%20s'%2F%C3%A9%26%24%7Bw%7D%F0%9F%98%80",
            "p%3ca%22s+s%27%2f%c3%a9%26%24%7bw%7d%f0%9f%98%80",
            "p&lt;a&#34;s s&#x27;/é&amp;${w}😀",
            "703c6122732073272fc3a926247b777df09f9880",
        ] {
            assert_eq!(hidden(&[secret], &format!("is {spelling}.")), "is *.", "{spelling}");
        }
        for user in ["", "a:", "ab:", "abc:"] {
            for engine in [STANDARD_NO_PAD, URL_SAFE_NO_PAD] {
                let header = format!("Basic {} sent", engine.encode(format!("{user}{secret}\n")));
                assert_eq!(hidden(&[secret], &header), "Basic * sent");
            }
        }
        let harmless = "c29tZXRoaW5nIGVsc2U 100%25 \\u00e9 \\ud83d &#x110000; %F0";
        assert_eq!(hidden(&[secret], harmless), harmless);
    }

    #[test]
    fn each_line_of_wrapped_base64_is_found_alone() {
        let secret: String = (0..100).map(|at| format!("k{at}")).collect();
        for line in STANDARD_NO_PAD.encode(&secret).as_bytes().chunks_exact(76) {
            assert_eq!(hidden(&[&secret], str::from_utf8(line).unwrap()), "*");
        }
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
