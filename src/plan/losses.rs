//! Warnings of what Coder would do for good when a setting changes, or a template goes.

use serde::Deserialize;
use tsify::Tsify;

use super::observed::{Observed, ObservedWorkspace, OrNeed};
use super::settings::{SettingValue, Settings};
use crate::diagnostic::prose::{counted, duration};
use crate::diagnostic::{Code, Diagnostic, Term};

const DORMANT: &str = "timeTilDormantMs";
const AUTODELETE: &str = "timeTilDormantAutodeleteMs";
const PORTS: &str = "maxPortShareLevel";

fn number(settings: &Settings, name: &str) -> Option<u64> {
    if let SettingValue::Number(number) = settings.get(name)? { Some(*number) } else { None }
}

/// The new time, if it is shorter than the stored one. 0 is for ever.
fn shortened(name: &str, changes: &Settings, observed: &Observed) -> Option<u64> {
    let old = number(&observed.template.as_ref()?.settings, name)?;
    number(changes, name).filter(|&new| new != 0 && (old == 0 || new < old))
}

/// Coder counts the new time from when a workspace became dormant, and so deletes at once, unless it is
/// told to start the clocks again (enterprise/coderd/schedule/template.go).
pub fn restarts_dormancy(changes: &Settings, observed: &Observed) -> bool {
    shortened(AUTODELETE, changes, observed).is_some()
}

fn count(observed: &Observed, test: impl Fn(&ObservedWorkspace) -> bool) -> OrNeed<String> {
    Ok(observed.workspaces()?.map_or("an unknown number of workspaces".to_owned(), |workspaces| {
        counted(workspaces.iter().filter(|it| test(it)).count(), "workspace")
    }))
}

/// `settings` is what the template has once `changes` are written.
pub fn of_settings(changes: &Settings, settings: &Settings, observed: &Observed) -> OrNeed<Vec<Diagnostic>> {
    let Some(template) = &observed.template else { return Ok(Vec::new()) };
    let mut warnings = Vec::new();
    if let Some(ms) = shortened(DORMANT, changes, observed) {
        let idle = count(observed, |it| !it.is_dormant && it.idle_ms > ms as f64)?;
        let then = match number(settings, AUTODELETE) {
            Some(ms @ 1..) => format!(", and deletes it {} later unless its owner wakes it", duration(ms)),
            _ => String::new(),
        };
        warnings.push(
            Diagnostic::warning(Code::DormancyShortened, format!("{idle} would become dormant at once"))
                .detail(format!("Coder stops a workspace that has gone unused for {}{then}.", duration(ms)))
                .attribute(DORMANT),
        );
    }
    if let Some(ms) = shortened(AUTODELETE, changes, observed) {
        let summary =
            format!("{} would be deleted in {}", count(observed, |it| it.is_dormant)?, duration(ms));
        warnings.push(
            Diagnostic::warning(Code::DormancyShortened, summary)
                .detail("That is every dormant one that its owner does not wake. Their time counts from the apply.")
                .attribute(AUTODELETE),
        );
    }
    let [old, new] = [&template.settings, changes].map(|it| it.get(PORTS).and_then(SettingValue::text));
    // coderd/templates.go, `patchTemplateMeta`.
    let loss = match (old, new) {
        (_, Some("owner")) => Some("every shared port of the template's workspaces would be closed"),
        (Some("public"), Some("authenticated")) => {
            Some("every public port of the template's workspaces would need a login")
        }
        _ => None,
    };
    warnings.extend(loss.map(|summary| {
        Diagnostic::warning(Code::PortSharesLost, summary)
            .detail("Raising the level again restores nothing: each owner has to share anew.")
            .attribute(PORTS)
    }));
    Ok(warnings)
}

/// What becomes of a template that is no longer declared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum DeletionPolicy {
    #[default]
    Delete,
    Abandon,
    Prevent,
}

pub fn of_deletion(policy: DeletionPolicy, observed: &Observed) -> OrNeed<Vec<Diagnostic>> {
    let how = Term::HowToAbandon;
    Ok(Vec::from_iter(match policy {
        DeletionPolicy::Abandon => Some(
            Diagnostic::warning(
                Code::TemplateAbandoned,
                "the template stays in Coder, and is only forgotten",
            )
            .detail("Its deletionPolicy is \"abandon\"."),
        ),
        DeletionPolicy::Prevent => Some(
            Diagnostic::error(Code::DeletionPrevented, "its deletionPolicy prevents deleting the template")
                .detail(
                    "Declare it again. To be rid of it, first apply the policy \"delete\" or \"abandon\".",
                ),
        ),
        DeletionPolicy::Delete => observed.workspaces()?.filter(|all| !all.is_empty()).map(|all| {
            let summary =
                format!("the template has {}, so Coder will not delete it", counted(all.len(), "workspace"));
            let name =
                observed.template.as_ref().and_then(|it| it.settings.get("name")?.text()).unwrap_or_default();
            Diagnostic::warning(Code::TemplateHasWorkspaces, summary).detail(format!(
                "Delete them first, stopped ones too: `coder list --search template:{name}` lists them. {how}"
            ))
        }),
    }))
}
