//! Collects a template's secrets, and hides them: where they are set, and wherever they are repeated.
//!
//! Masking keeps every line break, so that line numbers hold and a diff of the real lines can show
//! the masked ones. What cannot be parsed, and so cannot be told from a secret, is hidden too.

mod comments;
mod encodings;
mod files;
mod flows;
mod found;
mod places;
mod screen;
mod text;

use std::borrow::Cow;
use std::collections::BTreeSet;

use super::source::{Configuration, MAX_SOURCE_BYTES, Source, file_name};
use super::{EffectiveVariable, FileValue, Inputs, Module};
use crate::diagnostic::Diagnostic;
use crate::hcl::constant;
use crate::hcl::syntax::{Expression, Span};
use crate::tree::TemplateFile;
use files::Setting;
use flows::Flows;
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
    /// The files that may set a secret in text which cannot be parsed.
    unparsed: BTreeSet<String>,
}

impl Secrets {
    /// A name that is sensitive in any module among `files` is hidden in all of them.
    pub fn of<'a>(files: impl Iterator<Item = &'a TemplateFile>) -> Self {
        Self::of_run(files, std::iter::empty(), [], [])
    }

    /// The files of `remote` modules only say which names are sensitive: their defaults are published.
    /// `given` holds names and values from elsewhere, and `known` the values that are secret whatever they
    /// are given to.
    pub fn of_run<'a>(
        files: impl Iterator<Item = &'a TemplateFile>,
        remote: impl Iterator<Item = &'a TemplateFile>,
        given: impl IntoIterator<Item = (&'a str, &'a str)>,
        known: impl IntoIterator<Item = &'a str>,
    ) -> Self {
        let files: Vec<_> = files.collect();
        let mut values: BTreeSet<_> =
            known.into_iter().filter(|it| !it.is_empty()).map(str::to_owned).collect();
        let given: Vec<_> = given.into_iter().collect();
        let (mut names, mut flows) = (Names::default(), Flows::default());
        names
            .sensitive
            .extend(given.iter().filter(|(_, value)| values.contains(*value)).map(|it| it.0.to_owned()));

        let declaring: Vec<_> = files.iter().copied().chain(remote).collect();
        let configurations =
            || declaring.iter().filter(|it| is_configuration(it) && it.bytes.len() <= MAX_SOURCE_BYTES);
        let marks_values = !names.sensitive.is_empty()
            || configurations().any(|file| words(&file.bytes).any(|word| word == "sensitive"));
        for file in configurations() {
            let configuration = Source::new(file).configuration();
            names.read(&configuration);
            if marks_values {
                flows.read(&configuration.body);
            }
        }
        for name in flows.upstream_of(&names.sensitive) {
            match name.strip_prefix("var.") {
                Some(variable) => names.sensitive.insert(variable.to_owned()),
                None => names.secret_locals.insert(name),
            };
        }

        values.extend(
            given.iter().filter(|(name, _)| names.sensitive.contains(*name)).map(|it| it.1.to_owned()),
        );
        let mut unparsed = BTreeSet::new();
        for file in files.iter().filter(|_| marks_values) {
            let found = names.find(file);
            values.extend(found.values);
            unparsed.extend(found.is_partial.then(|| file.path.clone()));
        }
        let screen = Screen::of(repeatable(&values, &names), LEAST_REPEATED_BYTES);
        Self { names, values, screen, unparsed }
    }

    /// Finds what the screen of any of them would.
    pub fn joint_screen(all: &[Self]) -> Screen {
        Screen::of(all.iter().flat_map(|it| repeatable(&it.values, &it.names)), LEAST_REPEATED_BYTES)
    }

    /// While there are any, a secret may be unknown, and so be shown where another file repeats it.
    pub fn unparsed_files(&self) -> &BTreeSet<String> {
        &self.unparsed
    }

    /// Whether a file of this name is one that people keep secrets in.
    pub fn may_be_in(path: &str) -> bool {
        files::may_hold_secrets(path)
    }

    /// The secrets that such a file sets.
    pub fn set_in(&self, file: &TemplateFile) -> Vec<Setting> {
        files::set_in(&self.names.sensitive, file)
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

    /// Hides the secrets that these problems repeat, as the name of a file may.
    pub fn screen_problems(&self, problems: &mut [Diagnostic]) {
        for Diagnostic { summary, detail, location, .. } in problems {
            self.screen([summary, detail].into_iter().chain(location.as_mut().map(|it| &mut it.file)));
        }
    }

    /// Hides what has been read from the files.
    pub fn mask_module(&self, module: &mut Module, values: &mut [FileValue]) {
        for variable in &mut module.variables {
            if self.hides(&variable.name) {
                variable.sensitive = true;
                variable.default = variable.default.as_ref().map(|_| MASK.to_owned());
            }
            self.screen([&mut variable.location.file]);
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
            self.screen([&mut value.value, &mut value.location.file]);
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

/// A value that is also a declared name would be found wherever that is used.
fn repeatable<'a>(values: &'a BTreeSet<String>, names: &'a Names) -> impl Iterator<Item = &'a str> {
    values.iter().filter(|value| !names.declared.contains(*value)).map(String::as_str)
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
    has_extension(&file.path, &[".tf", ".tofu"])
}

/// Also true of `main.tf.json`, and of copies such as `main.tf.bak`, `main.tf~` and `MAIN.TF`.
fn has_extension(path: &str, extensions: &[&str]) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    let endings = extensions.iter().flat_map(|extension| name.split(extension).skip(1));
    endings.into_iter().any(|ending| !ending.starts_with(|c: char| c.is_ascii_alphanumeric()))
}

/// Puts a mask between the given quotes in place of each span, followed by the line breaks that the span held.
fn replace(bytes: &[u8], mut spans: Vec<(Span, &str)>) -> Vec<u8> {
    spans.sort_by_key(|(span, _)| span.start);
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
