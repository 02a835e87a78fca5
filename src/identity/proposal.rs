//! A version that is asked for, and the values that it would have. Coder fills each variable that a
//! request leaves out from the active version, even past a changed default, so what is left out needs
//! as much thought as what is given.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use tsify::Tsify;

use super::tags::Tags;
use super::{Identity, InEffect, Strings, Values, pairs};
use crate::contents::Summary;
use crate::diagnostic::prose::list;
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::terraform::Variable;

#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub text: &'a str,
    pub secret: bool,
}

pub struct Proposal<'a> {
    pub contents: &'a Summary,
    /// Without the names that are not declared. Coder drops those, so they must not publish.
    pub given: BTreeMap<&'a str, Given<'a>>,
    /// Variables that return to their defaults, whoever set them, unless they are given.
    pub reset: &'a [String],
    /// Variables that are given a value which is not known yet. They are neither missing nor kept.
    pub unknown: &'a [String],
    pub tags: Strings,
    pub triggers: Strings,
    /// For digests.
    pub salt: &'a str,
}

/// The version that a new one inherits values from.
#[derive(Default)]
pub struct Predecessor {
    pub name: String,
    pub content_hash: String,
    pub values: Values,
    /// The variables whose values the proposer gave earlier, and withdraws by no longer giving them.
    pub withdrawn: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SentVariable {
    pub name: String,
    pub value: String,
    /// The value must be kept out of logs.
    pub secret: bool,
}

/// What a proposal comes to.
pub struct Resolution<'a> {
    pub identity: Identity<'a>,
    /// What a build must send, sorted by name.
    pub sent: Vec<SentVariable>,
    /// The variables that have someone's earlier value in place of their default.
    pub kept: Vec<String>,
    /// What is wrong with building it.
    pub diagnostics: Vec<Diagnostic>,
}

impl<'a> Proposal<'a> {
    /// `secrets` win over `values`, and both over the tfvars files.
    pub fn new(contents: &'a Summary, values: &'a Strings, secrets: &'a Strings) -> Self {
        let module = &contents.module;
        // A declaration that could not be read may be a sensitive one.
        let sensitive = |name| module.variable(name).is_none_or(|variable| variable.sensitive);
        let given = (contents.values.iter().map(|file| (file.name.as_str(), file.value.as_str())))
            .chain(pairs(values))
            .map(|(name, text)| (name, Given { text, secret: sensitive(name) }))
            .chain(pairs(secrets).map(|(name, text)| (name, Given { text, secret: true })))
            .filter(|(name, _)| module.may_declare(name))
            .collect();
        Self {
            contents,
            given,
            reset: &[],
            unknown: &[],
            tags: Strings::new(),
            triggers: Strings::new(),
            salt: "",
        }
    }

    pub fn variable(&self, name: &str) -> Option<&'a Variable> {
        self.contents.module.variable(name)
    }

    pub fn has_tags_of(&self, job: &Strings) -> bool {
        Tags::Requested(&self.tags).since(Tags::OfJob(job), &self.contents.module).is_empty()
    }

    pub fn resolve(&self, predecessor: &Predecessor) -> Resolution<'_> {
        let Summary { content_hash, manifest, module, .. } = self.contents;
        let mut values: Values = self
            .given
            .iter()
            .map(|(&name, given)| (name.to_owned(), InEffect::Text(given.text.into())))
            .collect();
        let (mut kept, mut diagnostics) = (Vec::new(), Vec::new());
        for variable in &module.variables {
            let name = &variable.name;
            if self.unknown.contains(name) {
                values.entry(name.clone()).or_insert_with(|| self.inherit(variable, predecessor).0);
                continue;
            }
            let value = values.entry(name.clone()).or_insert_with(|| {
                let (value, problem) = self.inherit(variable, predecessor);
                if problem.is_none() && !matches!(value, InEffect::Default(_)) {
                    kept.push(name.clone());
                }
                diagnostics.extend(problem);
                value
            });
            if variable.required
                && !matches!(value, InEffect::Hidden(_))
                && value.text().is_none_or(str::is_empty)
            {
                diagnostics.push(unset(variable, self.given.contains_key(name.as_str())));
            }
        }
        for tag in
            module.workspace_tags.iter().filter(|tag| self.tags.get(&tag.name).is_none_or(String::is_empty))
        {
            let hidden = tag.variables.iter().filter(|name| {
                matches!(values.get(*name), Some(InEffect::Hidden(_))) && !self.unknown.contains(name)
            });
            diagnostics.extend(hidden.map(|name| {
                let summary =
                    format!("the tag \"{}\" needs the secret \"{name}\", which is not given", tag.name);
                Diagnostic::warning(Code::TagNeedsSecret, summary).detail(
                    "Coder works out tags before it carries secrets over. Give the secret, or set the tag.",
                )
            }));
        }
        // A default is sent to displace the predecessor's value. A kept value is sent because Coder works
        // out a job's tags from the request alone, before it inherits anything.
        let send = |(name, value): (&String, &InEffect)| {
            let given = self.given.get(name.as_str());
            let is_implied = matches!(value, InEffect::Default(_))
                && predecessor.values.get(name).is_none_or(|old| old == value);
            let secret =
                given.map_or(self.variable(name).is_some_and(|it| it.sensitive), |given| given.secret);
            Some(SentVariable {
                name: name.clone(),
                value: value.text().filter(|_| !is_implied)?.into(),
                secret,
            })
        };
        let sent = values.iter().filter_map(send).collect();
        let tags = Tags::Requested(&self.tags);
        let identity = Identity { content_hash, manifest, values, lists_all: module.complete, tags };
        Resolution { identity, sent, kept, diagnostics }
    }

    /// What a variable with no given value comes to.
    fn inherit(&self, variable: &Variable, predecessor: &Predecessor) -> (InEffect, Option<Diagnostic>) {
        let name = &variable.name;
        let default = InEffect::Default(variable.default.clone());
        let Some(old) = predecessor.values.get(name) else { return (default, None) };
        let was_default = matches!(old, InEffect::Default(_));
        let is_default = match (&variable.default, old.text()) {
            (Some(default), Some(old)) => variable.same_value(default, old),
            _ => was_default && predecessor.content_hash == self.contents.content_hash,
        };
        if is_default {
            return (InEffect::Default(variable.default.clone().or(old.text().map(str::to_owned))), None);
        }
        let carried = old.text().map_or_else(|| old.clone(), |text| InEffect::Text(text.into()));
        let is_reset = self.reset.contains(name);
        // Nobody could put a secret back, so it is only ever given up on request.
        let is_secret = variable.sensitive || matches!(old, InEffect::Hidden(_));
        if !is_reset && (is_secret || !(was_default || predecessor.withdrawn.contains(name))) {
            return (carried, None);
        }
        if variable.default.is_some() || variable.required {
            return (default, None);
        }
        let report = if is_reset { Diagnostic::error } else { Diagnostic::warning };
        let summary = format!("the default of \"{name}\" cannot be worked out, so it keeps its stored value");
        let detail = "Coder carries values over unless it is sent new ones. Write the default's result, or give a value.";
        (carried, Some(report(Code::DefaultUnknown, summary).detail(detail).at(variable.location.clone())))
    }
}

impl Predecessor {
    /// The warning that `subject` has these values of the predecessor's.
    pub fn warn_of(&self, kept: &[String], subject: &str) -> Option<Diagnostic> {
        let how_to_reset = Term::HowToReset.of(kept.first()?);
        let summary = format!("{subject} keeps the stored value of {}", list(kept));
        Some(Diagnostic::warning(Code::VariableKept, summary).detail(format!(
            "No value is given, so Coder carries it over from {}, whatever the default says. Give a value to \
             replace it. {how_to_reset}",
            self.name
        )))
    }
}

impl Resolution<'_> {
    /// The kept values that are no secrets. Leaving a secret out is the usual way to keep it.
    pub fn kept_in_sight(&self) -> Vec<String> {
        self.kept.iter().filter(|&name| self.identity.values[name].text().is_some()).cloned().collect()
    }
}

pub(super) fn unset(variable: &Variable, is_empty: bool) -> Diagnostic {
    let cause = if is_empty { "Coder counts an empty string as no value. " } else { "" };
    let place = if variable.sensitive {
        Term::Secrets.to_string()
    } else {
        format!("{} or a tfvars file", Term::Values)
    };
    Diagnostic::error(Code::VariableRequired, format!("required variable \"{}\" has no value", variable.name))
        .detail(format!("{cause}Give it one in {place}, or a default."))
        .at(variable.location.clone())
}
