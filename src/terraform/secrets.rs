//! Finds sensitive values in a template's files, and hides them.
//!
//! Masking keeps every line break, so that line numbers hold and a diff of the real lines can show
//! the masked ones. What cannot be parsed, and so cannot be told from a secret, is hidden too.

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::source::{Configuration, MAX_SOURCE_BYTES, Source, file_name};
use super::{FileValue, Module};
use crate::hcl::evaluate::evaluate;
use crate::hcl::syntax::{Expression, Span};
use crate::tree::TemplateFile;

/// Stands in for a hidden value.
pub const MASK: &str = "(sensitive)";

/// The names whose values are hidden, gathered from one template or from two that are compared.
#[derive(Default)]
pub struct Secrets {
    sensitive: BTreeSet<String>,
    declared: BTreeSet<String>,
}

impl Secrets {
    /// A name that is sensitive in any module among `files` is hidden in all of them.
    pub fn of<'a>(files: impl Iterator<Item = &'a TemplateFile>) -> Self {
        let mut secrets = Self::default();
        for file in files {
            if !has_extension(file, &[".tf", ".tofu"]) || file.bytes.len() > MAX_SOURCE_BYTES {
                continue;
            }
            let configuration = Source::new(file).configuration();
            secrets.sensitive.extend(suspected_secrets(&configuration).into_iter().map(str::to_owned));
            for block in configuration.body.blocks_of("variable") {
                secrets.declared.extend(block.labels.first().cloned());
                if block.body.attribute("sensitive").is_some_and(is_sensitive) {
                    secrets.sensitive.extend(block.labels.first().cloned());
                }
            }
        }
        secrets
    }

    /// A value for an undeclared name is hidden too: it may be a secret under a misspelt or former name.
    pub fn hides(&self, name: &str) -> bool {
        self.sensitive.contains(name) || !self.declared.contains(name)
    }

    /// Hides what has been read from the files.
    pub fn mask_module(&self, module: &mut Module, values: &mut [FileValue]) {
        for variable in module.variables.iter_mut().filter(|variable| self.hides(&variable.name)) {
            variable.sensitive = true;
            variable.default = variable.default.as_ref().map(|_| MASK.to_owned());
        }
        // An empty value tells nothing, and a required variable must still show as missing.
        for value in values.iter_mut().filter(|value| self.hides(&value.name) && !value.value.is_empty()) {
            value.value = MASK.to_owned();
        }
    }

    /// The file's bytes with secrets hidden, in as many lines as before.
    pub fn mask_file<'a>(&self, file: &'a TemplateFile) -> Cow<'a, [u8]> {
        let holds_values = has_extension(file, &[".tfvars"]);
        if !holds_values && !has_extension(file, &[".tf", ".tofu"]) {
            return Cow::Borrowed(&file.bytes);
        }
        let spans = if file.bytes.len() > MAX_SOURCE_BYTES {
            Vec::from_iter(std::iter::once(0..file.bytes.len()))
        } else if holds_values {
            self.in_values(&Source::new(file))
        } else {
            self.in_configuration(&Source::new(file).configuration())
        };
        if spans.is_empty() { Cow::Borrowed(&file.bytes) } else { Cow::Owned(replace(&file.bytes, spans)) }
    }

    fn in_values(&self, source: &Source) -> Vec<Span> {
        let whole = 0..source.bytes.len();
        let Ok(body) = source.values() else {
            return lines(source.bytes, &whole)
                .filter_map(|line| line.hidden(&|name| self.declared.contains(name)))
                .collect();
        };
        let hidden = body.attributes.iter().filter(|attribute| self.hides(&attribute.name));
        // An old secret is often left behind in a comment.
        let commented = lines(source.bytes, &whole)
            .filter_map(|line| line.commented_value(&|name| self.sensitive.contains(name)));
        hidden.map(|attribute| attribute.value.span.clone()).chain(commented).collect()
    }

    fn in_configuration(&self, file: &Configuration) -> Vec<Span> {
        const ARGUMENTS: [&str; 5] = ["default", "description", "nullable", "sensitive", "type"];
        let bytes = file.source.bytes;
        let mut spans = Vec::new();
        for block in file.body.blocks_of("variable") {
            if block.labels.first().is_none_or(|name| self.hides(name)) {
                let defaults = block.body.attributes.iter().filter(|attribute| attribute.name == "default");
                spans.extend(
                    defaults
                        .map(|default| default.value.span.clone())
                        .filter(|span| !is_blank(&bytes[span.clone()])),
                );
            }
        }
        for span in &file.unread {
            let mentions = |wanted: &dyn Fn(&str) -> bool| words(&bytes[span.clone()]).any(wanted);
            // UTF-16 has no words to find.
            if bytes[span.clone()].contains(&0)
                || mentions(&|word| word == "variable") && mentions(&|word| self.sensitive.contains(word))
            {
                spans.extend(
                    lines(bytes, span).filter_map(|line| line.hidden(&|name| ARGUMENTS.contains(&name))),
                );
            }
        }
        spans
    }
}

/// Whether a `sensitive` argument may be true.
pub(super) fn is_sensitive(flag: &Expression) -> bool {
    evaluate(flag).ok().and_then(|value| value.boolean()) != Some(false)
}

/// The words of each unparsed stretch that may declare a sensitive variable. Its name is among them.
pub(super) fn suspected_secrets<'a>(file: &Configuration<'a>) -> Vec<&'a str> {
    let stretches = file.unread.iter().map(|span| &file.source.bytes[span.clone()]);
    let mentions = |bytes, wanted| words(bytes).any(|word| word == wanted);
    stretches
        .filter(|bytes| mentions(bytes, "variable") && mentions(bytes, "sensitive"))
        .flat_map(words)
        .collect()
}

fn is_blank(value: &[u8]) -> bool {
    value == b"null" || value == b"\"\""
}

/// Also true of `main.tf.json`, and of copies such as `main.tf.bak` and `main.tf~`.
fn has_extension(file: &TemplateFile, extensions: &[&str]) -> bool {
    let name = file_name(&file.path);
    let endings = extensions.iter().flat_map(|extension| name.split(extension).skip(1));
    endings.into_iter().any(|ending| !ending.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(byte) || !byte.is_ascii()
}

fn words(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let words = bytes.split(|byte| !is_word_byte(byte)).filter_map(|word| std::str::from_utf8(word).ok());
    words.map(|word| word.trim_start_matches('\u{FEFF}')).filter(|word| !word.is_empty())
}

/// A line without the white space around it.
struct Line<'a> {
    text: &'a [u8],
    end: usize,
}

fn lines<'a>(bytes: &'a [u8], span: &Span) -> impl Iterator<Item = Line<'a>> {
    bytes[span.clone()].split_inclusive(|&b| b == b'\n').scan(span.start, |offset, line| {
        let end = *offset + line.trim_ascii_end().len();
        *offset += line.len();
        Some(Line { text: line.trim_ascii(), end })
    })
}

impl Line<'_> {
    fn tail(&self, tail: &[u8]) -> Option<Span> {
        Some(self.end - tail.trim_ascii_start().len()..self.end).filter(|span| !span.is_empty())
    }

    /// What follows `name =` or `"name":`, if the line starts so and the name is `known`.
    fn value(&self, known: &dyn Fn(&str) -> bool) -> Option<&[u8]> {
        let separator = self.text.iter().position(|b| b"=:".contains(b))?;
        let mut before = words(&self.text[..separator]);
        (before.next().is_some_and(known) && before.next().is_none()).then(|| &self.text[separator + 1..])
    }

    fn commented_value(&self, known: &dyn Fn(&str) -> bool) -> Option<Span> {
        self.tail(self.value(known).filter(|_| matches!(self.text, [b'#' | b'/', ..]))?)
    }

    /// All of an unparsed line but a `known` name, a variable's header or mere brackets.
    fn hidden(&self, known: &dyn Fn(&str) -> bool) -> Option<Span> {
        if self.text.iter().all(|b| b"{}[](),".contains(b)) {
            return None;
        }
        let header =
            self.text.iter().position(|&b| b == b'{').filter(|_| self.text.starts_with(b"variable \""));
        self.tail(
            header.map(|brace| &self.text[brace + 1..]).or_else(|| self.value(known)).unwrap_or(self.text),
        )
    }
}

/// Puts a quoted mask in place of each span, followed by the line breaks that the span held.
fn replace(bytes: &[u8], mut spans: Vec<Span>) -> Vec<u8> {
    spans.sort_by_key(|span| span.start);
    let mut masked = Vec::new();
    let mut done = 0;
    for span in spans {
        if span.start >= done {
            masked.extend(&bytes[done..span.start]);
            masked.extend(format!("\"{MASK}\"").bytes());
        }
        let start = span.start.max(done);
        done = span.end.max(done);
        masked.extend(bytes[start..done].iter().filter(|&&b| b == b'\n'));
    }
    masked.extend(&bytes[done..]);
    masked
}
