//! Values for variables that do not exist.

use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::terraform::Module;

/// Each suggestion compares a name with every declared one.
const MAX_UNDECLARED_LISTED: usize = 100;

pub fn undeclared<'a>(
    names: impl Iterator<Item = (&'a str, Option<&'a Location>)>,
    module: &Module,
) -> Vec<Diagnostic> {
    let mut names = names.filter(|(name, _)| !module.may_declare(name));
    let warn = |(name, location): (&str, Option<&Location>)| {
        let near = nearest(name, module.variables.iter().map(|variable| variable.name.as_str()));
        let hint = near.map(|near| format!(" Did you mean \"{near}\"?")).unwrap_or_default();
        let warning =
            Diagnostic::warning(Code::VariableUndeclared, format!("variable \"{name}\" is not declared"));
        Diagnostic { location: location.cloned(), ..warning.detail(format!("Its value is ignored.{hint}")) }
    };
    let mut diagnostics: Vec<_> = names.by_ref().take(MAX_UNDECLARED_LISTED).map(warn).collect();
    if let more @ 1.. = names.count() {
        diagnostics.push(Diagnostic::warning(
            Code::VariableUndeclared,
            format!("{more} more variables are not declared"),
        ));
    }
    diagnostics
}
