//! Checks that the local modules and files that a configuration names are in the upload.

use std::collections::{BTreeMap, BTreeSet};

use super::declarations::{Declaration, declarations};
use super::report::Report;
use super::source::{Configuration, Source, file_name};
use crate::diagnostic::Term::{Exclude, Include};
use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::syntax::{Body, Expression, Kind, Part, Step};
use crate::tree::{Excluded, TemplateFile};

/// The functions that fail unless their first argument names a file.
const FILE_FUNCTIONS: [&str; 9] = [
    "file",
    "templatefile",
    "filebase64",
    "filemd5",
    "filesha1",
    "filesha256",
    "filesha512",
    "filebase64sha256",
    "filebase64sha512",
];

pub struct Upload<'a> {
    paths: BTreeSet<&'a str>,
    /// The reason for each file or folder that was left out.
    left_out: BTreeMap<&'a str, &'a str>,
    /// For the folder of each module that has been checked, those of the local modules that it calls.
    calls: BTreeMap<String, BTreeSet<String>>,
}

impl<'a> Upload<'a> {
    pub fn new(files: &'a [TemplateFile], value_files: &'a [TemplateFile], excluded: &'a [Excluded]) -> Self {
        let read_as_values = value_files.iter().map(|file| (file.path.as_str(), "read as variable values"));
        let excluded = excluded.iter().map(|entry| (entry.path.trim_end_matches('/'), entry.reason.as_str()));
        Self {
            paths: files.iter().map(|file| file.path.as_str()).collect(),
            left_out: read_as_values.chain(excluded).collect(),
            calls: BTreeMap::new(),
        }
    }

    fn has_folder(&self, folder: &str) -> bool {
        let prefix = format!("{folder}/");
        folder.is_empty()
            || self.paths.range(prefix.as_str()..).next().is_some_and(|path| path.starts_with(&prefix))
    }

    /// Says why `path` was left out, if it, a folder above it or something inside it was.
    fn why_left_out(&self, path: &str) -> Option<String> {
        let prefix = format!("{path}/");
        let above = prefix.match_indices('/').find_map(|(end, _)| self.left_out.get_key_value(&path[..end]));
        let inside =
            || self.left_out.range(prefix.as_str()..).next().filter(|(other, _)| other.starts_with(&prefix));
        let (entry, reason) = above.or_else(inside)?;
        Some(format!("{entry} was left out ({reason})."))
    }

    /// Checks the module in `folder`, and returns the folders of the local modules that it calls.
    pub fn check_module(
        &mut self,
        folder: &str,
        files: &[Configuration],
        report: &mut Report,
    ) -> Vec<String> {
        for file in files {
            FileCalls { upload: self, source: &file.source, folder, report }.in_body(&file.body);
        }
        declarations(files, "module", &[])
            .iter()
            .filter_map(|call| self.check_call(folder, call, report))
            .collect()
    }

    /// Whether the module in `from` is the one in `to`, or calls it by way of any others.
    fn leads_to(&self, from: &str, to: &str) -> bool {
        let (mut pending, mut seen) = (vec![from], BTreeSet::new());
        while let Some(folder) = pending.pop() {
            if seen.insert(folder) {
                pending.extend(self.calls.get(folder).into_iter().flatten().map(String::as_str));
            }
        }
        seen.contains(to)
    }

    fn check_call(&mut self, folder: &str, call: &Declaration, report: &mut Report) -> Option<String> {
        let (file, expression) = call.argument("source")?;
        let source = call.constant("source")?.replace('\\', "/");
        if !source.starts_with("./") && !source.starts_with("../") {
            return None;
        }
        let name = call.name;
        let link = link_advice(folder, &source, name);
        let problem = match resolve(&format!("{folder}/{source}")) {
            Some(target) if self.has_folder(&target) => {
                if !self.leads_to(&target, folder) {
                    self.calls.entry(folder.to_owned()).or_default().insert(target.clone());
                    return Some(target);
                }
                let callee = if target.is_empty() { "The template's root" } else { &target };
                Diagnostic::error(Code::InvalidTerraform, format!("module \"{name}\" makes a cycle"))
                    .detail(format!("{callee} is this module, or calls it in turn. Remove one of the calls."))
            }
            None => Diagnostic::error(
                Code::ModuleOutsideTemplate,
                format!("module \"{name}\" lies outside the template"),
            )
            .detail(format!("A module is bundled if it is a folder of the project or the archive, and does not hold the template. This one is not. {link}")),
            // Terraform composes accents in strings, so the folder may be there under another spelling.
            Some(target) if !target.is_ascii() && self.why_left_out(&target).is_none() => {
                Diagnostic::warning(
                    Code::ModuleNotUploaded,
                    format!("module \"{name}\" may not be in the upload"),
                )
                .detail(format!("No folder is spelled exactly {target}. {link}"))
            }
            Some(target) => {
                let cause = match self.why_left_out(&target) {
                    Some(reason) => format!("{reason} Change {Include} or {Exclude} to keep it."),
                    None => format!("There are no files in {target}."),
                };
                Diagnostic::error(Code::ModuleNotUploaded, format!("module \"{name}\" is not in the upload"))
                    .detail(format!("{cause} {link}"))
            }
        };
        report.add(problem.at(file.locate(expression.span.start)));
        None
    }
}

/// The link goes beside the calling file, where `source` leads to the module even if that folder
/// is itself reached through a link.
fn link_advice(folder: &str, source: &str, call_name: &str) -> String {
    let source = source.trim_end_matches('/');
    let name = Some(file_name(source)).filter(|name| !name.starts_with(['.', '-'])).unwrap_or(call_name);
    let (opening, target) = match resolve(source) {
        None => ("Link the module in, and its files are uploaded with the rest", source),
        Some(_) => ("If the module is kept elsewhere, link it in", "PATH/TO/MODULE"),
    };
    let link = if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") };
    let (target, link) = (shell_word(target), shell_word(&link));
    format!(
        "{opening}. In the template's folder, run:\n  ln -s {target} {link}\nThen set source = \"./{name}\"."
    )
}

fn shell_word(text: &str) -> String {
    let text = if text.starts_with('-') { format!("./{text}") } else { text.to_owned() };
    if text.bytes().all(|b| b.is_ascii_alphanumeric() || b"._/-".contains(&b)) {
        return text;
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// A path without `.` and `..`, or `None` if it climbs above where it starts.
pub fn resolve(path: &str) -> Option<String> {
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            _ => segments.push(segment),
        }
    }
    Some(segments.join("/"))
}

/// Finds the calls in one file that read another.
struct FileCalls<'a> {
    upload: &'a Upload<'a>,
    source: &'a Source<'a>,
    folder: &'a str,
    report: &'a mut Report,
}

impl FileCalls<'_> {
    fn in_body(&mut self, body: &Body) {
        body.attributes.iter().for_each(|attribute| self.in_expression(&attribute.value, false));
        body.blocks.iter().for_each(|block| self.in_body(&block.body));
    }

    /// `guarded` is set where the author may have allowed for a missing file.
    fn in_expression(&mut self, expression: &Expression, mut guarded: bool) {
        match &expression.kind {
            Kind::Conditional(..) => guarded = true,
            Kind::Call(function, _) if matches!(&**function, "try" | "can") => guarded = true,
            Kind::Call(function, arguments) if FILE_FUNCTIONS.contains(&&**function) => {
                if let Some(path) = arguments.first().and_then(|argument| self.literal_path(argument))
                    && let Some(problem) = self.problem(function, &path, guarded)
                {
                    self.report.add(problem.at(self.source.locate(expression.span.start)));
                }
            }
            _ => {}
        }
        expression.each_child(&mut |child| self.in_expression(child, guarded));
    }

    /// A path from the root, where Terraform runs. Absolute paths name the provisioner's own files.
    fn literal_path(&self, argument: &Expression) -> Option<String> {
        match &argument.kind {
            Kind::Text(path) => Some(path.clone()).filter(|path| !path.starts_with(['/', '~'])),
            Kind::Template(parts) => {
                let [Part::Interpolation(base), Part::Text(rest)] = &parts[..] else { return None };
                let Kind::Traversal(subject, steps) = &base.kind else { return None };
                let (Kind::Name(object), [Step::Attribute(attribute)]) = (&subject.kind, &steps[..]) else {
                    return None;
                };
                match (object.as_str(), attribute.as_str()) {
                    ("path", "module") if rest.starts_with('/') => Some(format!("{}{rest}", self.folder)),
                    ("path", "root" | "cwd") if rest.starts_with('/') => Some(rest.clone()),
                    _ => None,
                }
            }
            _ => None,
        }
    }

    fn problem(&self, function: &str, path: &str, guarded: bool) -> Option<Diagnostic> {
        let (what, detail) = match resolve(path) {
            None => (
                "a file outside the template".to_owned(),
                "Coder sees only what is uploaded. Link the file into the template with ln -s.".to_owned(),
            ),
            Some(path) if self.upload.paths.contains(path.as_str()) => return None,
            Some(path) => (
                format!("{path}, which is not in the upload"),
                match self.upload.why_left_out(&path) {
                    Some(reason) => {
                        format!("{reason} Change {Include} or {Exclude} to keep it, or rename it.")
                    }
                    None if guarded => return None,
                    None => "The template has no such file.".to_owned(),
                },
            ),
        };
        Some(Diagnostic::warning(Code::FileNotUploaded, format!("{function}() reads {what}")).detail(detail))
    }
}
