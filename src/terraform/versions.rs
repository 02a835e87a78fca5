//! Version constraints, such as `>= 2.5, < 3`.

use super::declarations::providers;
use super::source::{Configuration, Source, is_override};
use crate::diagnostic::Location;
use crate::hcl::constant_text;
use crate::hcl::syntax::parse_body;
use crate::tree::TemplateFile;

pub const LOCK_FILE: &str = ".terraform.lock.hcl";
const DEFAULT_REGISTRY: &str = "registry.terraform.io/";

/// Major, minor and patch.
pub type Release = [u32; 3];

/// What a constraint is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Terraform,
    /// By its source, such as `coder/coder`.
    Provider(String),
}

/// The releases that a constraint allows.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Range {
    lowest: Release,
    /// The first that is too new.
    end: Option<Release>,
    excluded: Vec<Release>,
}

fn next(release: Release, place: usize) -> Release {
    std::array::from_fn(|at| if at > place { 0 } else { release[at].saturating_add((at == place).into()) })
}

impl Range {
    /// None if it is malformed, or names a prerelease.
    pub fn parse(constraint: &str, subject: &Subject) -> Option<Self> {
        let mut all = Self::default();
        for term in constraint.split(',') {
            all.narrow(&Self::of_term(term.trim(), subject)?);
        }
        Some(all)
    }

    fn of_term(term: &str, subject: &Subject) -> Option<Self> {
        let (operator, version) = term.split_at(term.find(|c: char| c.is_ascii_digit())?);
        let numbers: Vec<u32> = version.split('.').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        let release: Release = std::array::from_fn(|at| numbers.get(at).copied().unwrap_or(0));
        let (lowest, end) = match (operator.trim_end_matches('v').trim(), numbers.len()) {
            (_, 4..) => return None,
            ("!=", _) => return Some(Self { excluded: vec![release], ..Self::default() }),
            ("" | "=", _) => (release, Some(next(release, 2))),
            (">=", _) => (release, None),
            (">", _) => (next(release, 2), None),
            ("<", _) => ([0; 3], Some(release)),
            ("<=", _) => ([0; 3], Some(next(release, 2))),
            // `~> 1` has no end for Terraform itself, and ends at 2 for a provider.
            ("~>", 1) if *subject == Subject::Terraform => (release, None),
            ("~>", count) => (release, Some(next(release, count.saturating_sub(2)))),
            _ => return None,
        };
        Some(Self { lowest, end, excluded: Vec::new() })
    }

    /// Keeps the releases that `other` allows too.
    pub fn narrow(&mut self, other: &Self) {
        self.lowest = self.lowest.max(other.lowest);
        self.end = self.end.into_iter().chain(other.end).min();
        self.excluded.extend(&other.excluded);
    }

    pub fn lowest(&self) -> Release {
        self.lowest
    }

    /// The first release that is too new, if any is.
    pub fn end(&self) -> Option<Release> {
        self.end
    }

    pub fn is_empty(&self) -> bool {
        let mut excluded = self.excluded.clone();
        excluded.sort();
        let first = excluded.iter().fold(self.lowest, |at, &it| if it == at { next(at, 2) } else { at });
        self.end.is_some_and(|end| first >= end)
    }
}

/// One constraint of a module, or one entry of the lock file.
#[derive(Clone, Debug)]
pub struct Requirement {
    pub subject: Subject,
    /// As written.
    pub text: String,
    pub range: Range,
    pub location: Location,
}

impl Requirement {
    fn new(subject: Subject, text: String, location: Location) -> Option<Self> {
        Some(Self { range: Range::parse(&text, &subject)?, subject, text, location })
    }
}

pub fn provider(source: &str) -> Subject {
    let source = source.to_lowercase();
    let source = source.strip_prefix(DEFAULT_REGISTRY).unwrap_or(&source);
    Subject::Provider(if source.contains('/') { source.to_owned() } else { format!("hashicorp/{source}") })
}

/// What one module asks of Terraform and of its providers. `files` has override files last.
pub fn requirements(files: &[Configuration]) -> Vec<Requirement> {
    let mut found = Vec::new();
    for file in files {
        let blocks = file.body.blocks_of("terraform");
        let constraints: Vec<_> = blocks.filter_map(|it| it.body.attribute("required_version")).collect();
        if is_override(file.source.path) && !constraints.is_empty() {
            found.clear();
        }
        found.extend(constraints.into_iter().filter_map(|it| {
            Requirement::new(Subject::Terraform, constant_text(it)?, file.source.locate(it.span.start))
        }));
    }
    found.extend(providers(files).into_iter().filter_map(|it| {
        Requirement::new(provider(it.source.as_ref().unwrap_or(&it.name)), it.version?, it.location)
    }));
    found
}

/// The releases that a lock file holds providers to.
pub fn locked(file: &TemplateFile) -> Vec<Requirement> {
    let (source, body) = (Source::new(file), parse_body(&file.bytes, 0, false).unwrap_or_default());
    let entries = body.blocks_of("provider").filter_map(|block| {
        let version = block.body.attribute("version")?;
        Requirement::new(
            provider(block.labels.first()?),
            constant_text(version)?,
            source.locate(version.span.start),
        )
    });
    entries.collect()
}

#[test]
fn a_range_is_empty_if_no_release_meets_every_term() {
    let of_provider = provider("coder/coder");
    for (constraint, subject, is_empty) in [
        (">= 2.5, < 3", &of_provider, Some(false)),
        ("~> 2.4, >= 2.12", &of_provider, Some(false)),
        ("~> 2.4.0, >= 2.5", &of_provider, Some(true)),
        ("~> 1, >= 2", &of_provider, Some(true)),
        ("~> 1, >= 2", &Subject::Terraform, Some(false)),
        ("2.5, = 2.5.0, <= v2.5", &of_provider, Some(false)),
        ("> 2.5.0, <= 2.5.0", &of_provider, Some(true)),
        ("!= 1.0.1, != 1.0.0, >= 1, <= 1.0.1", &of_provider, Some(true)),
        ("!= 1.0.0, ~> 1.0.0", &of_provider, Some(false)),
        ("2.0.0-pre1", &of_provider, None),
        ("latest", &of_provider, None),
    ] {
        assert_eq!(Range::parse(constraint, subject).map(|it| it.is_empty()), is_empty, "{constraint}");
    }
}
