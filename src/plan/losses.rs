//! What Coder would do for good when a setting changes, or a template goes.

use serde::Deserialize;
use tsify::Tsify;

use super::inputs::desired::Desired;
use super::inputs::observed::{Observed, ObservedWorkspace, OrNeed};
use super::settings::{SettingValue, Settings};
use crate::diagnostic::prose::{counted, duration};
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::gate::Acceptances;
use crate::risk::for_change;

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

/// How many workspaces pass the test. None if they cannot all be read.
fn count(observed: &Observed, test: impl Fn(&ObservedWorkspace) -> bool) -> OrNeed<Option<usize>> {
    let is_whole = observed.workspaces.as_ref().is_some_and(|it| !it.has_gaps);
    Ok(observed.workspaces()?.filter(|_| is_whole).map(|all| all.iter().filter(|it| test(it)).count()))
}

fn spoken(count: Option<usize>) -> String {
    count.map_or("an unknown number of workspaces".to_owned(), |count| counted(count, "workspace"))
}

/// A shorter time, as a warning.
struct Shortening {
    setting: &'static str,
    ms: u64,
    summary: String,
    detail: String,
    /// How many workspaces are past it already.
    past: Option<usize>,
}

impl Shortening {
    fn judge(self, desired: &Desired, stored: &Settings) -> Diagnostic {
        let Self { setting, ms, summary, detail, past } = self;
        let id = format!("{}:{setting}", Code::DormancyShortened.as_str());
        let accept = for_change(&id, &format!("{} {ms}", number(stored, setting).unwrap_or(0)));
        let entries = desired.versions.iter().flatten().flat_map(|entry| &entry.accept);
        let given: Vec<_> = desired.accept.iter().chain(entries).cloned().collect();
        let diagnostic = if past == Some(0) {
            Diagnostic::warning(Code::DormancyShortened, summary).detail(detail)
        } else if (Acceptances { given: &given, template: "" }).cover(&id, &accept) {
            Diagnostic::warning(Code::RiskAccepted, format!("accepted: {summary}")).detail(detail)
        } else {
            Diagnostic::error(Code::DormancyShortened, summary)
                .detail(format!("{detail} Keep the longer time. {}", Term::HowToAccept.of(&accept)))
        };
        diagnostic.attribute(setting)
    }
}

/// `settings` is what the template has once `changes` are written.
pub fn of_settings(
    changes: &Settings,
    settings: &Settings,
    desired: &Desired,
    observed: &Observed,
) -> OrNeed<Vec<Diagnostic>> {
    let Some(template) = &observed.template else { return Ok(Vec::new()) };
    let mut shortenings = Vec::new();
    if let Some(ms) = shortened(DORMANT, changes, observed) {
        let past = count(observed, |it| it.dormant_ms.is_none() && it.idle_ms > ms as f64)?;
        let then = match number(settings, AUTODELETE) {
            Some(ms @ 1..) => format!(", and deletes it {} later unless its owner wakes it", duration(ms)),
            _ => String::new(),
        };
        let summary = format!("{} would become dormant at once", spoken(past));
        let detail = format!("Coder stops a workspace that has gone unused for {}{then}.", duration(ms));
        shortenings.push(Shortening { setting: DORMANT, ms, summary, detail, past });
    }
    if let Some(ms) = shortened(AUTODELETE, changes, observed) {
        let dormant = count(observed, |it| it.dormant_ms.is_some())?;
        let past = count(observed, |it| it.dormant_ms.is_some_and(|since| since > ms as f64))?;
        let summary = format!("{} would be deleted in {}", spoken(dormant), duration(ms));
        let detail =
            "That is every dormant one that its owner does not wake. Their time counts from the apply."
                .to_owned();
        shortenings.push(Shortening { setting: AUTODELETE, ms, summary, detail, past });
    }
    let mut warnings: Vec<_> =
        shortenings.into_iter().map(|it| it.judge(desired, &template.settings)).collect();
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
