//! The plan: a pure function from what is desired, remembered and observed to ordered steps.
//!
//! Terraform plans again during apply and compares, so the same input must give the same plan.

mod acl;
mod check;
mod desired;
mod given;
mod known;
mod matching;
mod memory;
mod observed;
mod retention;
pub mod rollout;
pub mod settings;
mod step;
#[cfg(test)]
mod tests;
mod versions;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use check::{ROLES, check};
use desired::{Desired, Entry};
use known::Known;
use matching::Matcher;
use memory::{Memory, PendingMemory, Remembered, RememberedEntry};
pub use memory::{Progress, remember};
pub use observed::{Need, Observed, OrNeed};
use settings::Settings;
use step::{Action, Step};
use versions::{Outcome, PlannedVersion};

use crate::diagnostic::prose::list;
use crate::diagnostic::{Code, Diagnostic, Term};

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct PlanRequest {
    pub desired: Desired,
    pub remembered: Remembered,
    pub observed: Observed,
    /// The steps are about to be carried out, as opposed to shown.
    pub applying: bool,
    /// Fresh random text. It shapes nothing but what is remembered.
    pub salt: String,
}

#[derive(Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Plan {
    pub steps: Vec<Step>,
    /// A plan with an error must not be carried out.
    pub diagnostics: Vec<Diagnostic>,
    /// The settings afterwards. Those that Coder will choose, or does not have, are absent.
    #[tsify(type = "object")]
    pub settings: Settings,
    /// One for each entry.
    pub versions: Vec<PlannedVersion>,
    /// There is something to do or to remember.
    pub changes: bool,
    /// To be handed to `remember`.
    pub pending_memory: String,
}

pub fn plan(request: &PlanRequest) -> OrNeed<Plan> {
    let PlanRequest { desired, remembered, observed, .. } = request;
    let policy = desired.policy;
    let mut memory = match Memory::open(&remembered.memory, &request.salt) {
        Ok(memory) => memory,
        Err(error) => return Ok(Plan { diagnostics: vec![*error], ..Plan::default() }),
    };
    memory.find_attempts(observed)?;
    let entries = desired.versions.as_deref().unwrap_or_default();
    let mut diagnostics = check_place(request);

    let settings = match observed.template {
        _ if policy.manages_settings => settings::resolve(&desired.settings, observed),
        Some(_) => settings::Resolved::default(),
        None => settings::Resolved { changes: desired.settings.clone(), ..Default::default() },
    };
    let acl = match &desired.acl {
        Some(acl) => acl::resolve(acl, &memory.grants, observed)?,
        None => acl::Resolved::default(),
    };
    let known = Known { memory: &memory, observed };
    let mut outcomes = versions::plan(entries, Matcher { remembered: &remembered.entries, known, policy })?;
    let active = entries.iter().position(|entry| entry.active);

    let mut steps = Vec::new();
    if observed.template.is_some() {
        // Builds come first, so that a failed one leaves the live template as it was. Access comes
        // last, since it may take the caller's own rights away.
        outcomes.iter_mut().for_each(|outcome| steps.append(&mut outcome.steps));
        steps.extend(configure(settings.changes));
        if let Some(entry) = active.filter(|&entry| !outcomes[entry].is_live(observed)) {
            let reason = format!("Activate version {}", outcomes[entry].version.name);
            steps.push(Action::Activate { entry }.because(reason));
            diagnostics.extend(drift(&remembered.entries, &memory, observed)?);
        }
        // Archiving rides along with other changes. A version that a workspace holds on to would
        // otherwise keep every plan from being empty.
        if let Some(keep) = desired.keep_versions.filter(|_| request.applying && !entries.is_empty()) {
            steps.extend(archive(keep, &outcomes, active.is_some(), &memory, observed)?);
        }
        steps.extend(acl.step);
    } else if let Some(entry) = active.or(policy.activates_first.then_some(0)) {
        // Only the active entry is ever live. The others need the template, and come last because
        // they are the likeliest to fail.
        steps.append(&mut outcomes[entry].steps);
        let (at_once, afterwards) = settings::split_for_create(settings.changes);
        let create = Action::Create { entry, settings: at_once, open: desired.acl.is_none() };
        steps.push(create.because("Create the template"));
        steps.extend(configure(afterwards));
        steps.extend(acl.step);
        outcomes.iter_mut().for_each(|outcome| steps.append(&mut outcome.steps));
    } else {
        diagnostics.extend(cannot_create(desired.versions.as_deref(), request));
    }

    diagnostics.extend(settings.diagnostics.into_iter().chain(acl.diagnostics));
    let mut pending = PendingMemory { grants: acl.grants, ..PendingMemory::default() };
    let mut versions = Vec::new();
    let mut changes = !steps.is_empty() || memory.unfinished || memory.grants != pending.grants;
    for outcome in outcomes {
        changes |=
            !memory.record(&outcome.record.id).is_some_and(|stored| stored.says_as_much(&outcome.record));
        diagnostics.extend(outcome.diagnostics);
        pending.records.push(outcome.record);
        versions.push(outcome.version);
    }
    let pending_memory = serde_json::to_string(&PendingMemory { memory, ..pending })
        .expect("memory holds only strings and flags");
    Ok(Plan { steps, diagnostics, settings: settings.settings, versions, changes, pending_memory })
}

impl Outcome {
    fn is_live(&self, observed: &Observed) -> bool {
        self.version.id.as_ref().is_some_and(|id| observed.is_live(id))
    }
}

fn configure(settings: Settings) -> Option<Step> {
    let reason = format!("Change {}", list(&settings.keys().cloned().collect::<Vec<_>>()));
    (!settings.is_empty()).then(|| Action::Configure { settings }.because(reason))
}

fn archive(
    keep: usize,
    outcomes: &[Outcome],
    has_active_entry: bool,
    memory: &Memory,
    observed: &Observed,
) -> OrNeed<Vec<Step>> {
    let history = observed.history()?;
    let is_declared = |id: &str| outcomes.iter().any(|outcome| outcome.record.id == id);
    let candidates = (memory.records.iter().rev())
        .filter(|record| record.published && !is_declared(&record.id))
        .filter(|record| has_active_entry || !observed.is_live(&record.id))
        .filter_map(|record| history.iter().find(|version| version.id == record.id));
    Ok(retention::archive(candidates, keep))
}

fn drift(entries: &[RememberedEntry], memory: &Memory, observed: &Observed) -> OrNeed<Option<Diagnostic>> {
    let kept_live = entries.iter().find(|entry| entry.active).and_then(|entry| entry.id.as_ref());
    if memory.unfinished || kept_live.is_none_or(|id| observed.is_live(id)) {
        return Ok(None);
    }
    Ok(observed.live()?.map(|live| {
        Diagnostic::warning(Code::Drift, format!("version {} was activated outside Terraform", live.name))
            .detail(format!(
                "Applying activates the declared version again. {}",
                Term::HowToLeaveVersionsAlone
            ))
    }))
}

fn how_to_import(request: &PlanRequest) -> String {
    let name = request.desired.settings.get("name").and_then(settings::SettingValue::text).unwrap_or("NAME");
    Term::HowToImport.of(format!("{}/{name}", request.observed.organization.name))
}

/// Whether the template can have the name and the organization that it asks for.
fn check_place(request: &PlanRequest) -> Vec<Diagnostic> {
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
    }
    diagnostics
}

fn cannot_create(entries: Option<&[Entry]>, request: &PlanRequest) -> Option<Diagnostic> {
    let error = match entries {
        Some(entries) if entries.iter().any(|entry| entry.unknown) => return None,
        Some(_) => Diagnostic::error(Code::NoActiveVersion, "a new template needs an active version")
            .detail(Term::HowToActivate.to_string()),
        None => Diagnostic::error(Code::NoVersions, "a new template needs versions").detail(format!(
            "List an active version. Only the settings of a template that exists can be managed without one. {}",
            how_to_import(request)
        )),
    };
    Some(error.attribute("versions"))
}
