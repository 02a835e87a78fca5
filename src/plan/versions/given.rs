//! Problems with the values and tags that an entry gives.

use crate::contents::Summary;
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::{Mention, check_declared, check_secrecy, check_types, pairs};
use crate::plan::inputs::desired::{Entry, Policy};
use crate::terraform::Module;

/// Entries often share their values, so it is enough that one of `all` declares a name that is given directly.
pub fn check(entry: &Entry, contents: &Summary, all: &[Entry], policy: Policy) -> Vec<Diagnostic> {
    let module = &contents.module;
    let unread = Module::default();
    let modules: Vec<_> =
        all.iter().map(|it| it.contents.as_ref().map_or(&unread, |it| &it.module)).collect();
    let direct = || pairs(&entry.tf_vars).chain(pairs(&entry.sensitive_tf_vars));
    let mut diagnostics = check_declared(direct().map(|(name, _)| (name, Mention::Direct)), &modules);

    let in_files = contents.values.iter().map(|it| (it.name.as_str(), Mention::InFile(it.location.clone())));
    let reset = entry.reset.iter().map(|name| (name.as_str(), Mention::Reset));
    diagnostics.extend(check_declared(in_files.chain(reset), &[module]));
    // The values of tfvars files were checked when they were read.
    diagnostics.extend(check_types(direct(), module));
    if policy.stores_values {
        diagnostics.extend(check_secrecy(&entry.tf_vars, &entry.sensitive_tf_vars, module));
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
