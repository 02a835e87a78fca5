//! A list of gitignore-style patterns, which tells which of them decided.

use gix_ignore::glob::pattern::Case;
use gix_ignore::glob::{Pattern, wildmatch};

use crate::diagnostic::{Code, Diagnostic, Term};
use crate::limits::Refusal;
use crate::tree::path::{file_name, quote};
use crate::unicode::nfc;

struct Rule {
    /// As the user wrote it.
    spelling: String,
    pattern: Pattern,
    /// The folders that the pattern spells out on its way: `/a` and `/a/b` for `a/b/c`.
    folders: Vec<Pattern>,
}

/// The position of the last pattern that matches a path or a folder above it.
pub type Match = Option<usize>;

pub struct Patterns(Vec<Rule>);

fn parse(line: &str) -> Option<Pattern> {
    gix_ignore::parse(line.as_bytes(), false).next().map(|(pattern, ..)| pattern)
}

fn matches(pattern: &Pattern, path: &str, is_folder: bool) -> bool {
    let name_start = path.rfind('/').map(|slash| slash + 1);
    let mode = wildmatch::Mode::NO_MATCH_SLASH_LITERAL;
    pattern.matches_repo_relative_path(path.into(), name_start, Some(is_folder), Case::Sensitive, mode)
}

impl Patterns {
    /// `option` is the field that holds them, and `term` what users call it.
    pub fn new((option, term): (&str, Term), texts: &[String]) -> Result<Self, Refusal> {
        let mut rules = Vec::new();
        for spelling in texts.iter().flat_map(|text| text.lines()) {
            let line = nfc(spelling);
            let (sign, body) = line.split_at(usize::from(line.starts_with('!')));
            // Git matches nothing with a leading `./`, which would upload what was meant to stay behind.
            let body = if body.starts_with("./") { &body[1..] } else { body };
            if body.split('/').any(|name| name == "..") {
                let summary = format!("The {term} pattern {} leaves the template", quote(spelling));
                return Err(Diagnostic::error(Code::InvalidOption, summary)
                    .detail(
                        "Patterns match paths inside the template. To bring in another folder, link to it.",
                    )
                    .attribute(option)
                    .into());
            }
            let Some(pattern) = parse(&[sign, body].concat()) else { continue };
            let route = body.trim_matches('/');
            let folders =
                route.match_indices('/').filter_map(|(slash, _)| parse(&["/", &route[..slash]].concat()));
            rules.push(Rule { spelling: spelling.to_owned(), pattern, folders: folders.collect() });
        }
        Ok(Self(rules))
    }

    /// The match for a path, given the one for its folder.
    pub fn find(&self, above: Match, path: &str, is_folder: bool) -> Match {
        self.0.iter().rposition(|rule| matches(&rule.pattern, path, is_folder)).max(above)
    }

    /// True for a plain pattern, false for one with `!`, and `None` without a match.
    pub fn verdict(&self, found: Match) -> Option<bool> {
        found.map(|position| !self.0[position].pattern.is_negative())
    }

    pub fn spelling(&self, found: Match) -> &str {
        found.map_or("", |position| &self.0[position].spelling)
    }

    /// Whether a pattern spells out this file's own name, and no later one takes it back.
    pub fn names(&self, path: &str) -> bool {
        let spells_name =
            |rule: &Rule| file_name(&rule.pattern.text.to_string()).replace('\\', "") == file_name(path);
        let mut matching = self.0.iter().rev().filter(|rule| matches(&rule.pattern, path, false));
        matching
            .find(|rule| rule.pattern.is_negative() || spells_name(rule))
            .is_some_and(|it| !it.pattern.is_negative())
    }

    /// Whether a plain pattern leads through this folder. `**` counts only with `by_wildcard`.
    pub fn leads_through(&self, folder: &str, by_wildcard: bool) -> bool {
        (self.0.iter().filter(|rule| !rule.pattern.is_negative()).flat_map(|rule| &rule.folders))
            .any(|route| (by_wildcard || !route.text.ends_with(b"**")) && matches(route, folder, true))
    }
}
