//! Collects a template's secrets, and hides them: where they are set, and wherever they are repeated.
//!
//! Masking keeps every line break, so that line numbers hold and a diff of the real lines can show
//! the masked ones. What cannot be parsed, and so cannot be told from a secret, is hidden too.

mod comments;
mod found;
mod places;
mod screen;
mod text;

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::source::{Configuration, MAX_SOURCE_BYTES, Source, file_name};
use super::{EffectiveVariable, FileValue, Inputs, Module};
use crate::hcl::constant;
use crate::hcl::syntax::{Expression, Span};
use crate::order::{Gather, Order};
use crate::tree::TemplateFile;
use found::Found;
use places::Names;
pub use screen::Screen;
use text::words;

/// Stands in for a hidden value.
pub const MASK: &str = "(sensitive)";

/// A shorter value, such as `true` or `admin`, occurs in files by chance.
const LEAST_REPEATED_BYTES: usize = 6;

/// The secrets of one template, or of two that are compared.
pub struct Secrets {
    names: Names,
    values: BTreeSet<String>,
    screen: Screen,
}

impl Secrets {
    /// A name that is sensitive in any module among `files` is hidden in all of them. `given` holds
    /// names and values from elsewhere.
    pub fn of<'a>(
        files: impl Iterator<Item = &'a TemplateFile>,
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Self {
        let files: Vec<_> = files.collect();
        let mut names = Names::default();
        let mut marks_values = false;
        for file in files.iter().filter(|file| is_configuration(file) && file.bytes.len() <= MAX_SOURCE_BYTES)
        {
            let configuration = Source::new(file).configuration();
            marks_values |= words(&file.bytes).any(|word| word == "sensitive");
            names.sensitive.extend(suspected_secrets(&configuration).into_iter().map(str::to_owned));
            for block in configuration.body.blocks_of("variable") {
                names.declared.extend(block.labels.first().cloned());
                if block.body.attribute("sensitive").is_some_and(is_sensitive) {
                    names.sensitive.extend(block.labels.first().cloned());
                }
            }
        }
        let given = given.into_iter().filter(|(name, _)| names.sensitive.contains(*name));
        let mut values: BTreeSet<_> = given.map(|(_, value)| value.to_owned()).gather();
        values.extend(files.iter().filter(|_| marks_values).flat_map(|file| names.find(file).values));
        let repeatable = values.iter().filter(|value| !names.declared.contains(*value));
        let screen = Screen::of(repeatable.map(String::as_str), LEAST_REPEATED_BYTES);
        Self { names, values, screen }
    }

    /// For a [`Screen`] of a build's log.
    pub fn into_values(self) -> BTreeSet<String> {
        self.values
    }

    pub fn hides(&self, name: &str) -> bool {
        self.names.hides(name)
    }

    /// Hides the secrets that these texts repeat.
    pub fn screen<'a>(&self, texts: impl IntoIterator<Item = &'a mut String>) {
        texts.into_iter().for_each(|text| self.screen.hide(text));
    }

    /// Hides what has been read from the files.
    pub fn mask_module(&self, module: &mut Module, values: &mut [FileValue]) {
        for variable in &mut module.variables {
            if self.hides(&variable.name) {
                variable.sensitive = true;
                variable.default = variable.default.as_ref().map(|_| MASK.to_owned());
            }
            self.screen(
                [&mut variable.default, &mut variable.description, &mut variable.type_constraint]
                    .into_iter()
                    .flatten(),
            );
        }
        for value in values {
            // An empty value tells nothing, and a required variable must still show as missing.
            if self.hides(&value.name) && !value.value.is_empty() {
                value.value = MASK.to_owned();
            }
            self.screen([&mut value.value]);
        }
        self.screen(module.workspace_tags.iter_mut().flat_map(|tag| &mut tag.value));
        self.screen(module.providers.iter_mut().flat_map(|it| [&mut it.source, &mut it.version]).flatten());
        self.screen(
            module.module_calls.iter_mut().flat_map(|it| [&mut it.source, &mut it.version]).flatten(),
        );
    }

    /// Every declared variable, sorted by name.
    pub fn list(&self, inputs: Inputs) -> Vec<EffectiveVariable> {
        let mut variables = inputs.list();
        self.screen(
            variables
                .iter_mut()
                .flat_map(|it| [&mut it.value, &mut it.description, &mut it.type_constraint])
                .flatten(),
        );
        variables
    }

    /// The file's bytes with secrets hidden, in as many lines as before.
    pub fn mask_file<'a>(&self, file: &'a TemplateFile) -> Cow<'a, [u8]> {
        let Found { spans, remarks, .. } = self.names.find(file);
        let bare = remarks.into_iter().chain(self.screen.find(&file.bytes));
        let spans = spans.into_iter().map(|span| (span, "\"")).chain(bare.map(|span| (span, "")));
        let spans: Vec<_> = spans.filter(|(span, _)| !span.is_empty()).collect();
        if spans.is_empty() { Cow::Borrowed(&file.bytes) } else { Cow::Owned(replace(&file.bytes, spans)) }
    }
}

/// Whether a `sensitive` argument may be true.
pub(super) fn is_sensitive(flag: &Expression) -> bool {
    constant(flag).and_then(|value| value.boolean()) != Some(false)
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

fn is_configuration(file: &TemplateFile) -> bool {
    has_extension(file, &[".tf", ".tofu"])
}

/// Also true of `main.tf.json`, and of copies such as `main.tf.bak` and `main.tf~`.
fn has_extension(file: &TemplateFile, extensions: &[&str]) -> bool {
    let name = file_name(&file.path);
    let endings = extensions.iter().flat_map(|extension| name.split(extension).skip(1));
    endings.into_iter().any(|ending| !ending.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

/// Puts a mask between the given quotes in place of each span, followed by the line breaks that the span held.
fn replace(bytes: &[u8], mut spans: Vec<(Span, &str)>) -> Vec<u8> {
    spans.order_by_key(|(span, _)| span.start);
    let mut masked = Vec::new();
    let mut done = 0;
    for (span, quote) in spans {
        if span.start >= done {
            masked.extend(&bytes[done..span.start]);
            masked.extend([quote, MASK, quote].concat().bytes());
        }
        let start = span.start.max(done);
        done = span.end.max(done);
        masked.extend(bytes[start..done].iter().filter(|&&b| b == b'\n'));
    }
    masked.extend(&bytes[done..]);
    masked
}
