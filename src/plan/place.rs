//! Whether a template can be where it is asked to be.

use super::inputs::desired::Entry;
use super::{PlanRequest, settings};
use crate::diagnostic::prose::list;
use crate::diagnostic::{Code, Diagnostic, Term};

fn how_to_import(request: &PlanRequest) -> String {
    let name = request.desired.settings.get("name").and_then(settings::SettingValue::text).unwrap_or("NAME");
    Term::HowToImport.of(format!("{}/{name}", request.observed.organization.name))
}

/// Whether the template can have the name and the organization that it asks for.
pub fn check(request: &PlanRequest) -> Vec<Diagnostic> {
    let observed = &request.observed;
    let mut diagnostics = Vec::new();
    if observed.template.as_ref().is_some_and(|template| template.organization_id != observed.organization.id)
    {
        let summary = format!("the template cannot move to organization \"{}\"", observed.organization.name);
        diagnostics.push(
            Diagnostic::error(Code::OrganizationChanged, summary).attribute("organization").detail(
                "Coder cannot move templates, and replacing this one would lose its versions. Restore the \
             organization, and declare a second template in the other one.",
            ),
        );
    } else if observed.name_taken {
        // A replacement plans exactly like a new resource, and frees the name before it needs it.
        let report = if request.applying { Diagnostic::error } else { Diagnostic::warning };
        let fix = match observed.template {
            Some(_) => "Choose another name.".to_owned(),
            None => format!("It is never taken over. {}", how_to_import(request)),
        };
        let summary = "another template has this name already";
        diagnostics.push(report(Code::TemplateExists, summary).detail(fix).attribute("name"));
    } else if !observed.namesakes.is_empty() {
        let summary = format!(
            "the new template goes to organization {}, though {} has one of this name",
            observed.organization.name,
            list(&observed.namesakes)
        );
        diagnostics.push(
            Diagnostic::warning(Code::TemplateElsewhere, summary)
                .detail("Name the organization that is meant."),
        );
    }
    diagnostics
}

pub fn cannot_create(entries: Option<&[Entry]>, request: &PlanRequest) -> Option<Diagnostic> {
    let error = match entries {
        Some(entries) if entries.iter().any(|entry| entry.unknown) => return None,
        Some(_) => Diagnostic::error(Code::InvalidVersions, "a new template needs an active version")
            .detail(Term::HowToActivate.to_string()),
        None => Diagnostic::error(Code::InvalidVersions, "a new template needs versions").detail(format!(
            "List an active version. Only the settings of a template that exists can be managed without one. {}",
            how_to_import(request)
        )),
    };
    Some(error.attribute("versions"))
}
