//! The variables of a new version. Coder fills each one that a request leaves out from the active
//! version, even past a changed default, so what is left out needs as much thought as what is sent.

use serde::Serialize;
use tsify::Tsify;

use super::desired::{Entry, Strings, Summary};
use super::differences::list;
use super::digest;
use super::identity::Identity;
use super::memory::{Memory, Record};
use super::observed::{Asking, Observed, ObservedVersion, StoredVariable};
use crate::diagnostic::Diagnostic;
use crate::terraform::{Variable, nearest_name, same_value};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct SentVariable {
    pub name: String,
    pub value: String,
    /// The value must be kept out of logs.
    pub secret: bool,
}

/// The version that a build inherits from.
#[derive(Default)]
pub struct Donor {
    id: String,
    name: String,
    variables: Vec<StoredVariable>,
    /// Set for a version that is yet to be built, and so is not in memory.
    planned: Option<Record>,
}

/// What a variable with no given value comes to.
enum Fallback<'a> {
    /// Its default, or nothing if it has none.
    Default,
    /// Its default, which has to be sent to displace the stored value.
    Reset(&'a str),
    Kept(&'a str),
    /// The stored value, which Coder hides. The token stands for it.
    Hidden(String),
}

pub struct Resolved {
    pub variables: Vec<SentVariable>,
    pub origins: Strings,
    pub diagnostics: Vec<Diagnostic>,
}

fn origin(record: Option<&Record>, id: &str, name: &str) -> String {
    record.and_then(|record| record.origins.get(name)).map_or(id, String::as_str).to_owned()
}

impl Donor {
    pub fn live(observed: &Observed) -> Asking<Self> {
        let Some(live) = observed.live()? else { return Ok(Self::default()) };
        let variables = observed.variables_of(live)?.to_vec();
        Ok(Self { id: live.id.clone(), name: live.name.clone(), variables, planned: None })
    }

    /// The first version of a template that is being created, as Coder will store it.
    pub fn first(name: &str, identity: &Identity, record: &Record) -> Self {
        let stored = |variable: &Variable| {
            let default_value = variable.default.clone().unwrap_or_default();
            let given = identity.values.get(variable.name.as_str());
            StoredVariable {
                name: variable.name.clone(),
                value: given.map_or_else(|| default_value.clone(), |given| given.value.to_owned()),
                default_value,
                sensitive: variable.sensitive,
            }
        };
        let variables = identity.contents.module.variables.iter().map(stored).collect();
        Self { id: String::new(), name: name.to_owned(), variables, planned: Some(record.clone()) }
    }

    fn fallback<'a>(&'a self, variable: &'a Variable, memory: &Memory) -> Fallback<'a> {
        let Some(stored) = self.variables.iter().find(|stored| stored.name == variable.name) else {
            return Fallback::Default;
        };
        if stored.sensitive || variable.sensitive {
            let record = self.planned.as_ref().or(memory.record(&self.id));
            return Fallback::Hidden(origin(record, &self.id, &variable.name));
        }
        let default = variable.default.as_deref();
        if default.is_some_and(|default| same_value(variable, default, &stored.value)) {
            return Fallback::Default;
        }
        let given_earlier = (memory.records.iter().chain(&self.planned))
            .filter_map(|record| record.values.get(&variable.name))
            .any(|given| digest::matches(given, &memory.salt, &stored.value));
        let ours = given_earlier || same_value(variable, &stored.value, &stored.default_value);
        match default {
            Some(default) if ours => Fallback::Reset(default),
            None if ours && variable.required => Fallback::Default,
            _ => Fallback::Kept(&stored.value),
        }
    }

    /// What to send for a build of `identity`.
    pub fn resolve(&self, identity: &Identity, memory: &Memory) -> Resolved {
        let sent =
            |name: &str, value: &str, secret| SentVariable { name: name.into(), value: value.into(), secret };
        let mut variables = Vec::new();
        let mut origins = Strings::new();
        let mut diagnostics = Vec::new();
        let mut kept = Vec::new();
        for (name, given) in &identity.values {
            variables.push(sent(name, given.value, given.secret));
            if given.secret {
                origins.insert((*name).to_owned(), identity.digest(*given));
            }
        }
        for variable in &identity.contents.module.variables {
            let name = &variable.name;
            if let Some(given) = identity.values.get(name.as_str()) {
                if variable.required && given.value.is_empty() {
                    diagnostics.push(unset(variable, "Coder counts an empty string as no value. "));
                }
                continue;
            }
            match self.fallback(variable, memory) {
                Fallback::Default | Fallback::Kept("") if variable.required => {
                    diagnostics.push(unset(variable, ""))
                }
                Fallback::Default => {}
                Fallback::Reset(default) => variables.push(sent(name, default, false)),
                Fallback::Kept(_) => kept.push(name.clone()),
                Fallback::Hidden(origin) => {
                    origins.insert(name.clone(), origin);
                    kept.push(name.clone());
                }
            }
        }
        if !kept.is_empty() {
            let summary = format!("the new version keeps the stored value of {}", list(&kept));
            diagnostics.push(Diagnostic::warning("variable-kept", summary).detail(format!(
                "No value is given, so Coder carries it over from the active version, {}, whatever the default \
                 says. Give a value to replace it.",
                self.name
            )));
        }
        variables.sort_by(|a, b| a.name.cmp(&b.name));
        Resolved { variables, origins, diagnostics }
    }

    /// The variables in which `version` holds something other than what a new build would inherit.
    /// Going back to such a version would silently revert them.
    pub fn stale_in(
        &self,
        version: &ObservedVersion,
        identity: &Identity,
        memory: &Memory,
        observed: &Observed,
    ) -> Asking<Vec<String>> {
        let record = memory.record(&version.id);
        let mut stale = Vec::new();
        for stored in observed.variables_of(version)? {
            if identity.values.contains_key(stored.name.as_str()) {
                continue;
            }
            let donated = self.variables.iter().any(|donated| donated.name == stored.name);
            let current = match identity.contents.variable(&stored.name) {
                None => !donated,
                Some(_) if !donated && record.is_some() => true,
                Some(variable) => match self.fallback(variable, memory) {
                    Fallback::Hidden(token) => token == origin(record, &version.id, &stored.name),
                    Fallback::Kept(value) => same_value(variable, value, &stored.value),
                    Fallback::Default | Fallback::Reset(_) => {
                        !stored.sensitive && same_value(variable, &stored.default_value, &stored.value)
                    }
                },
            };
            if !current {
                stale.push(stored.name.clone());
            }
        }
        Ok(stale)
    }
}

fn unset(variable: &Variable, cause: &str) -> Diagnostic {
    let place = if variable.sensitive { "sensitiveTfVars" } else { "tfVars or a tfvars file" };
    Diagnostic::error("variable-required", format!("required variable \"{}\" has no value", variable.name))
        .detail(format!("{cause}Give it one in {place} (--variable on the command line), or a default."))
        .at(variable.location.clone())
}

/// Problems with the names that an entry gives values to, and with where it gives them. A push has
/// one way to give any value, so `has_props` is false for it.
pub fn check_given(entry: &Entry, contents: &Summary, has_props: bool) -> Vec<Diagnostic> {
    let mut diagnostics = Vec::new();
    let given = (contents.values.iter().map(|value| (&value.name, Some(&value.location))))
        .chain(entry.tf_vars.keys().chain(entry.sensitive_tf_vars.keys()).map(|name| (name, None)));
    for (name, location) in given.filter(|(name, _)| !contents.may_declare(name)) {
        let hint = nearest_name(name, &contents.module).map(|near| format!(" Did you mean \"{near}\"?"));
        let warning =
            Diagnostic::warning("variable-undeclared", format!("variable \"{name}\" is not declared"))
                .detail(format!("Its value is ignored.{}", hint.unwrap_or_default()));
        diagnostics.push(Diagnostic { location: location.cloned(), ..warning });
    }
    for variable in contents.module.variables.iter().filter(|_| has_props) {
        let name = &variable.name;
        if variable.sensitive && entry.tf_vars.contains_key(name) {
            diagnostics.push(
                Diagnostic::error(
                    "variable-sensitive",
                    format!("sensitive variable \"{name}\" is given in tfVars"),
                )
                .detail("tfVars is stored in plans and in the state. Move it to sensitiveTfVars.")
                .at(variable.location.clone()),
            );
        } else if !variable.sensitive && entry.sensitive_tf_vars.contains_key(name) {
            diagnostics.push(
                Diagnostic::warning(
                    "variable-exposed",
                    format!("secret \"{name}\" is not declared sensitive"),
                )
                .detail("Coder shows its value to template admins. Add `sensitive = true` to the variable.")
                .at(variable.location.clone()),
            );
        }
    }
    diagnostics
}
