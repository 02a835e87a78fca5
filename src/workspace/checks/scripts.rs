//! Scripts with CRLF line ends. A Unix shell takes the CR for a part of the line's last word.

use std::collections::{BTreeMap, BTreeSet};

use super::MOST_LISTED;
use crate::diagnostic::{Code, Diagnostic, Location, Severity};
use crate::hcl::{Id, Value};
use crate::terraform::source::file_name;
use crate::tree::TemplateFile;
use crate::workspace::{Inventory, Object, Program};

const CRLF: &str = "\r\n";
const FIX: &str = "Save the file with LF. In Git, `* text=auto eol=lf` in .gitattributes keeps it so.";

/// A text file of the template that has CRLF.
struct Saved<'a> {
    file: &'a TemplateFile,
    text: &'a str,
    /// Of the first CRLF.
    location: Location,
}

impl<'a> Saved<'a> {
    fn of(file: &'a TemplateFile) -> Option<Self> {
        let text = file.bytes.utf8_chunks().next()?.valid().trim_start_matches('\u{FEFF}');
        let line = text[..text.find(CRLF)?].matches('\n').count() + 1;
        let location = Location { file: file.path.clone(), line: Some(line as u32), column: None };
        (!file.bytes.contains(&0)).then_some(Self { file, text, location })
    }

    fn is_script(&self) -> bool {
        let mut extensions = file_name(&self.file.path).split('.').skip(1);
        self.text.starts_with("#!") || extensions.any(|it| ["sh", "bash", "zsh"].contains(&it))
    }

    /// Whether a script with these lines was read from it, by `file` or `templatefile`.
    fn is_source_of(&self, lines: &BTreeSet<&str>) -> bool {
        let is_literal =
            |line: &&str| !line.contains("${") && !line.contains("%{") && !line.trim().is_empty();
        let mut literal = self.text.lines().filter(is_literal).peekable();
        literal.peek().is_some() && literal.all(|line| lines.contains(line.trim()))
    }
}

pub fn has_crlf(program: &Program) -> bool {
    let files = program.sources.contents.files.iter();
    files.filter(|file| file.bytes.contains(&b'\r')).any(|file| Saved::of(file).is_some())
}

pub fn check(program: &Program, started: &Inventory) -> Vec<Diagnostic> {
    let saved: Vec<_> = program.sources.contents.files.iter().filter_map(Saved::of).collect();
    let agents = Agents::of(started);
    let scripts = started.resources.iter().flat_map(|resource| {
        let arguments: &[&str] = match resource.object.kind {
            "coder_agent" => &["startup_script", "shutdown_script"],
            "coder_script" => &["script"],
            _ => &[],
        };
        arguments.iter().filter_map(|name| of_script(&resource.object, name, &agents, &saved))
    });
    let mut found: Vec<_> = scripts.take(MOST_LISTED).collect();
    let reported: Vec<_> = found.iter().filter_map(|it| it.location.clone()).collect();
    for it in saved.iter().filter(|it| it.is_script() && !reported.contains(&it.location)) {
        found.push(crlf(&it.file.path, it.location.clone()));
    }
    found
}

fn crlf(what: &str, location: Location) -> Diagnostic {
    let summary = format!("{what} has CRLF line ends, which a Unix shell cannot run");
    Diagnostic::warning(Code::ScriptCrlf, summary).detail(FIX).at(location)
}

/// Whether each agent runs on Unix, by the identity of its id. None if that is unknown.
struct Agents(BTreeMap<Id, Option<bool>>);

impl Agents {
    fn of(started: &Inventory) -> Self {
        let agents = started.resources.iter().filter(|it| it.object.kind == "coder_agent");
        Self(agents.map(|it| (it.value.part(&"id".into()).id(), Self::is_unix(&it.object))).collect())
    }

    fn is_unix(agent: &Object) -> Option<bool> {
        agent.fields.field("os").text().map(|os| os != "windows")
    }

    /// Whether the agent that runs the scripts of this agent or `coder_script` does so on Unix.
    fn run_on_unix(&self, object: &Object) -> Option<bool> {
        if object.kind == "coder_agent" {
            return Self::is_unix(object);
        }
        self.0.get(&object.fields.field("agent_id").id()).copied().unwrap_or_else(|| {
            let first = *self.0.values().next()?;
            first.filter(|_| self.0.values().all(|it| *it == first))
        })
    }
}

fn of_script(object: &Object, argument: &str, agents: &Agents, saved: &[Saved]) -> Option<Diagnostic> {
    let pieces = object.fields.field(argument).pieces();
    let script: String = pieces.iter().map(|piece| Value::text(piece).unwrap_or("?")).collect();
    if !is_for_shell(&script) || !ends_a_command_with_crlf(&script) {
        return None;
    }
    let is_unix = agents.run_on_unix(object);
    if is_unix == Some(false) {
        return None;
    }
    let subject = format!("the {argument} of {}", object.address.block());
    let lines = script.lines().map(str::trim).collect();
    let problem = match saved.iter().filter(|it| it.is_source_of(&lines)).max_by_key(|it| it.text.len()) {
        Some(source) => crlf(&format!("{}, {subject},", source.file.path), source.location.clone()),
        None => crlf(&subject, object.locate(argument)),
    };
    let is_certain = is_unix.is_some() && object.is_certain();
    Some(Diagnostic { severity: if is_certain { Severity::Error } else { Severity::Warning }, ..problem })
}

/// The agent trims the line with `#!`, and then Python or PowerShell do not mind the others.
fn is_for_shell(script: &str) -> bool {
    let is_shell = |word: &str| file_name(word).ends_with("sh") && file_name(word) != "pwsh";
    let shebang = script.trim_start().lines().next().and_then(|line| line.strip_prefix("#!"));
    shebang.is_none_or(|line| line.split_whitespace().any(is_shell))
}

/// A CRLF may be meant within quotes or in the shell's own here-document, and does no harm after a comment.
fn ends_a_command_with_crlf(script: &str) -> bool {
    let mut quote = None;
    for line in script.split_inclusive('\n') {
        let (mut characters, mut is_word_start, mut has_comment) = (line.chars(), true, false);
        while let Some(c) = characters.next().filter(|_| !has_comment) {
            match (c, quote) {
                ('\\', None | Some('"')) => _ = characters.next(),
                ('#', None) => has_comment = is_word_start,
                ('"' | '\'', None) => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                _ => {}
            }
            is_word_start = c.is_whitespace();
        }
        if line.ends_with(CRLF) && quote.is_none() && !has_comment {
            return true;
        }
        if line.contains("<<") && !has_comment {
            break;
        }
    }
    false
}
