//! Whether the values that a run is given suit the variables of its templates.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::proposal::unset;
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic, Location, Term};
use crate::terraform::{Module, Variable};

/// Each suggestion compares a name with every declared one.
const MAX_UNDECLARED_LISTED: usize = 100;

/// How a run comes to name a variable.
#[derive(Clone, Debug, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Mention {
    /// A flag or a prop gives it a value.
    Direct,
    /// A file does, which may serve other templates too.
    InFile(Location),
    Reset,
}

/// A problem for each name that none of the `modules` declares: an error where its value was given directly.
pub fn check_declared<'a>(
    names: impl Iterator<Item = (&'a str, Mention)>,
    modules: &[&Module],
) -> Vec<Diagnostic> {
    let mut names: Vec<_> =
        names.filter(|(name, _)| !modules.iter().any(|it| it.may_declare(name))).collect();
    // The errors are never among those that are only counted.
    names.sort_by_key(|(_, mention)| *mention != Mention::Direct);
    let unlisted = names.len().saturating_sub(MAX_UNDECLARED_LISTED);
    let problem = |(name, mention): (&str, Mention)| {
        let declared = modules.iter().flat_map(|it| &it.variables).map(|variable| variable.name.as_str());
        let hint =
            nearest(name, declared).map(|near| format!(" Did you mean \"{near}\"?")).unwrap_or_default();
        let (code, summary) = (Code::VariableUndeclared, format!("variable \"{name}\" is not declared"));
        match mention {
            Mention::Direct => Diagnostic::error(code, summary)
                .detail(format!("Correct the name, or remove the value.{hint}")),
            Mention::InFile(location) => {
                Diagnostic::warning(code, summary).detail(format!("Its value is ignored.{hint}")).at(location)
            }
            Mention::Reset => {
                Diagnostic::warning(code, summary).detail(format!("There is nothing to reset.{hint}"))
            }
        }
    };
    let mut diagnostics: Vec<_> = names.into_iter().take(MAX_UNDECLARED_LISTED).map(problem).collect();
    if unlisted > 0 {
        let summary = format!("{unlisted} more variables are not declared");
        diagnostics.push(Diagnostic::warning(Code::VariableUndeclared, summary));
    }
    diagnostics
}

/// Values that do not suit their variables' types.
pub fn check_types<'a>(given: impl Iterator<Item = (&'a str, &'a str)>, module: &Module) -> Vec<Diagnostic> {
    let problem = |(name, text): (&str, &str)| {
        let variable = module.variable(name)?;
        let problem = variable.check(text)?;
        Some(match variable.check(&text.to_ascii_lowercase()) {
            None => {
                let detail = format!("Terraform takes true and false only in lower case. {}", problem.detail);
                problem.detail(detail)
            }
            Some(_) => problem,
        })
    };
    given.filter_map(problem).collect()
}

/// Required variables that are given an empty value. One that is left out is no mistake, since Coder may
/// hold a value for it.
pub fn check_not_empty<'a>(
    given: impl Iterator<Item = (&'a str, &'a str)>,
    module: &Module,
) -> Vec<Diagnostic> {
    let emptied = given.filter(|(_, text)| text.is_empty()).filter_map(|(name, _)| module.variable(name));
    emptied.filter(|variable| variable.required).map(|variable| unset(variable, true)).collect()
}

/// For a caller that stores its `values` but not its `secrets`: the names that are among the wrong ones.
pub fn check_secrecy<T>(
    values: &BTreeMap<String, T>,
    secrets: &BTreeMap<String, T>,
    module: &Module,
) -> Vec<Diagnostic> {
    let problem = |variable: &Variable| match variable.sensitive {
        true => values.contains_key(&variable.name).then(|| stored_in_clear(variable)),
        false => secrets.contains_key(&variable.name).then(|| exposed(variable)),
    };
    module.variables.iter().filter_map(problem).collect()
}

fn stored_in_clear(Variable { name, location, .. }: &Variable) -> Diagnostic {
    let (plain, secret) = (Term::Values, Term::Secrets);
    Diagnostic::error(Code::VariableSensitive, format!("sensitive variable \"{name}\" is given in {plain}"))
        .detail(format!("{plain} is stored in plans and in the state. Move it to {secret}."))
        .at(location.clone())
}

/// The error for a secret that is given to a variable which is not sensitive.
fn exposed(variable: &Variable) -> Diagnostic {
    Diagnostic::error(
        Code::VariableExposed,
        format!("secret \"{}\" is not declared sensitive", variable.name),
    )
    .detail("Coder would show its value to template admins. Add `sensitive = true` to the variable.")
    .at(variable.location.clone())
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SharedProblems {
    of_run: Vec<Diagnostic>,
    of_templates: Vec<Vec<Diagnostic>>,
}

/// The problems of a run whose templates are all offered the same values. A template is `None` if it cannot
/// be read, and may then declare anything.
pub fn check_shared(names: &[(String, Mention)], templates: &[Option<Module>]) -> SharedProblems {
    let unread = Module::default();
    let modules: Vec<_> = templates.iter().map(|it| it.as_ref().unwrap_or(&unread)).collect();
    let undeclared = check_declared(names.iter().map(|(name, how)| (name.as_str(), how.clone())), &modules);
    let is_secret = |name: &str| modules.iter().any(|it| it.variable(name).is_some_and(|it| it.sensitive));
    let secrets: Vec<_> =
        names.iter().filter(|(name, how)| *how != Mention::Reset && is_secret(name)).collect();
    let problems = |module: &&Module| {
        let shown = secrets.iter().filter_map(|(name, _)| module.variable(name)).filter(|it| !it.sensitive);
        let explained = shown.map(exposed).map(|problem| {
            let detail = format!("Another template calls the same value sensitive. {}", problem.detail);
            problem.detail(detail)
        });
        explained.collect()
    };
    SharedProblems { of_run: undeclared, of_templates: modules.iter().map(problems).collect() }
}
