//! Files that people keep secrets in, and that an upload would take along.

use std::collections::BTreeSet;

use super::comments::Comments;
use super::found::Found;
use super::has_extension;
use super::screen::literals;
use super::text::{narrowed, words};
use crate::terraform::source::{MAX_SOURCE_BYTES, Source, file_name};
use crate::tree::TemplateFile;

/// What a copy of such a file is called when it holds placeholders.
const SAMPLE_ENDINGS: [&str; 7] = [".example", ".sample", ".template", ".dist", ".tpl", ".tmpl", ".tftpl"];
/// In `app.env`, which is as often plain configuration, a name with one of these in it.
const SECRET_WORDS: [&str; 7] = ["TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASS", "KEY", "CREDENTIALS"];

/// Where a file gives a secret its value.
pub struct Setting {
    pub name: String,
    pub line: Option<u32>,
}

pub fn is_sample(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    SAMPLE_ENDINGS.iter().any(|ending| path.ends_with(ending))
}

/// Nothing says which values of such a file are secret, so all count.
fn is_dotenv(path: &str) -> bool {
    let name = file_name(path).to_ascii_lowercase();
    name == ".envrc" || name.strip_prefix(".env").is_some_and(|rest| !rest.starts_with(char::is_alphanumeric))
}

pub fn is_environment(path: &str) -> bool {
    !is_sample(path) && (is_dotenv(path) || path.to_ascii_lowercase().ends_with(".env"))
}

/// Whether a file of this name is worth a look.
pub fn may_hold_secrets(path: &str) -> bool {
    is_environment(path) || !is_sample(path) && has_extension(path, &[".tfvars"])
}

/// The secrets that a tfvars or an environment file sets. Of those in comments or unparsed text, only one.
pub fn set_in(sensitive: &BTreeSet<String>, file: &TemplateFile) -> Vec<Setting> {
    if is_environment(&file.path) {
        in_environment(sensitive, file)
    } else if may_hold_secrets(&file.path) {
        set_in_values(sensitive, file)
    } else {
        Vec::new()
    }
}

pub fn in_environment(sensitive: &BTreeSet<String>, file: &TemplateFile) -> Vec<Setting> {
    let is_secret = |name: &str| {
        is_dotenv(&file.path)
            || sensitive.contains(name.trim_start_matches("TF_VAR_"))
            || name.to_ascii_uppercase().split('_').any(|word| SECRET_WORDS.contains(&word))
    };
    let setting = |(line, text): (u32, &str)| {
        let (before, value) = text.split_once('=').filter(|_| !text.trim_start().starts_with('#'))?;
        let name = words(before.as_bytes()).last().filter(|name| is_secret(name))?;
        let value = value.split(" #").next()?.trim().trim_matches(['"', '\'']);
        (!value.is_empty()).then(|| Setting { name: name.to_owned(), line: Some(line) })
    };
    let text = narrowed(&file.bytes).replace("\r\n", "\n");
    (1..).zip(text.split(['\n', '\r'])).filter_map(setting).collect()
}

fn set_in_values(sensitive: &BTreeSet<String>, file: &TemplateFile) -> Vec<Setting> {
    let is_secret = |name: &str| sensitive.contains(name);
    let mentioned =
        Vec::from_iter(mentioned_in(sensitive, &file.bytes).map(|name| Setting { name, line: None }));
    let source = Source::new(file);
    let Some(Ok(body)) = (file.bytes.len() <= MAX_SOURCE_BYTES).then(|| source.values()) else {
        return mentioned;
    };
    let has_text = |texts: &[String]| texts.iter().any(|text| !text.is_empty());
    let mut settings = Vec::new();
    for attribute in body.attributes.iter().filter(|it| is_secret(&it.name)) {
        let mut texts = Vec::new();
        literals(&attribute.value, &mut texts);
        if has_text(&texts) {
            settings
                .push(Setting { name: attribute.name.clone(), line: source.locate(attribute.offset).line });
        }
    }
    let mut in_comments = Found::default();
    Comments::of(&file.bytes, &body).find_assignments(&[], &is_secret, &|_| false, &mut in_comments);
    if settings.is_empty() && has_text(&in_comments.values) { mentioned } else { settings }
}

/// The first sensitive variable that is named in text which may not parse.
pub fn mentioned_in(sensitive: &BTreeSet<String>, bytes: &[u8]) -> Option<String> {
    words(narrowed(bytes).as_bytes()).find(|word| sensitive.contains(*word)).map(str::to_owned)
}
