//! Problems with the values and tags that an entry gives.

use crate::contents::Summary;
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::identity::{pairs, undeclared};
use crate::plan::inputs::desired::{Entry, Policy};

pub fn check(entry: &Entry, contents: &Summary, policy: Policy) -> Vec<Diagnostic> {
    let module = &contents.module;
    let direct = || pairs(&entry.tf_vars).chain(pairs(&entry.sensitive_tf_vars));
    let names = (contents.values.iter().map(|value| (value.name.as_str(), Some(&value.location))))
        .chain(direct().map(|(name, _)| (name, None)))
        .chain(entry.reset.iter().map(|name| (name.as_str(), None)));
    let mut diagnostics = undeclared(names, module);
    // The values of tfvars files were checked when they were read.
    diagnostics.extend(direct().filter_map(|(name, text)| module.variable(name)?.check(text)));

    for variable in module.variables.iter().filter(|_| policy.stores_values) {
        let (name, plain, secret) = (&variable.name, Term::Values, Term::Secrets);
        let problem = if variable.sensitive && entry.tf_vars.contains_key(name) {
            Diagnostic::error(
                Code::VariableSensitive,
                format!("sensitive variable \"{name}\" is given in {plain}"),
            )
            .detail(format!("{plain} is stored in plans and in the state. Move it to {secret}."))
        } else if !variable.sensitive && entry.sensitive_tf_vars.contains_key(name) {
            Diagnostic::warning(Code::VariableExposed, format!("secret \"{name}\" is not declared sensitive"))
                .detail("Coder shows its value to template admins. Add `sensitive = true` to the variable.")
        } else {
            continue;
        };
        diagnostics.push(problem.at(variable.location.clone()));
    }

    let emptied = |name: &String| entry.provisioner_tags.get(name).is_some_and(String::is_empty);
    for tag in module.workspace_tags.iter().filter(|tag| emptied(&tag.name)) {
        let summary = format!("the empty tag \"{}\" removes nothing", tag.name);
        let warning = Diagnostic::warning(Code::EmptyTag, summary).attribute("provisionerTags");
        diagnostics
            .push(warning.detail("Coder skips an empty value, and keeps that of coder_workspace_tags."));
    }
    diagnostics
}
