//! The plan: a pure function from what is desired, remembered and observed to ordered steps.
//!
//! Terraform plans again during apply and compares, so the same input must give the same plan.

mod acl;
pub mod activation;
mod check;
mod desired;
mod drift;
mod given;
mod known;
mod lineage;
mod live;
pub mod losses;
pub mod marks;
mod matching;
mod memory;
mod observed;
mod place;
mod retention;
pub mod rollout;
pub mod settings;
mod step;
mod testing;
#[cfg(test)]
mod tests;
mod versions;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use check::{ROLES, check};
use desired::Desired;
use known::Known;
use matching::Matcher;
use memory::{Memory, Overlap, PendingMemory, Record, Remembered};
pub use memory::{Progress, remember};
pub use observed::{Need, Observed, OrNeed};
use settings::Settings;
use step::{Action, Step};
use versions::{Outcome, PlannedVersion};

use crate::diagnostic::prose::list;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::order::Gather;
use crate::risk::impact;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PlanRequest {
    pub desired: Desired,
    pub remembered: Remembered,
    pub observed: Observed,
    /// The steps are about to be carried out, as opposed to shown.
    pub applying: bool,
    /// Fresh random text. It shapes nothing but what is remembered.
    pub salt: String,
    /// An apply will follow even if this plan has no changes.
    #[serde(default)]
    pub will_apply: bool,
    #[serde(default)]
    pub overlap: Option<Overlap>,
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
    /// Another version than the active entry's stays active.
    pub leaves_other: bool,
    /// Another run's build. Wait for it and plan again, instead of carrying out the steps.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub twin: Option<String>,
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
    let mut diagnostics = place::check(request);
    diagnostics.extend(live::check_expected(request)?);

    let (mut settings, acl) = resolve_settings(request, &memory)?;
    let known = Known { memory: &memory, observed };
    let matcher =
        Matcher { remembered: &remembered.entries, known, policy, overlap: request.overlap.as_ref() };
    let mut outcomes = versions::plan(entries, matcher)?;
    let active = entries.iter().position(|entry| entry.active);
    let must_remember = memory.unfinished
        || memory.grants != acl.grants
        || outcomes
            .iter()
            .any(|it| !memory.record(&it.record.id).is_some_and(|old| old.says_as_much(&it.record)));

    let mut steps = Vec::new();
    let mut leaves_other = false;
    if observed.template.is_some() {
        if !request.applying {
            diagnostics.extend(losses::of_settings(&settings.changes, &settings.settings, observed)?);
        }
        // Builds come first, so that a failed one leaves the live template as it was. Access comes
        // last, since it may take the caller's own rights away.
        if outcomes.iter().any(|outcome| outcome.version.id.is_none()) {
            steps.extend(configure_for_builds(&mut settings.changes, observed));
        }
        outcomes.iter_mut().for_each(|outcome| steps.append(&mut outcome.steps));
        // A failed check leaves the settings alone too, except that a deprecated template allows no test.
        if settings.changes.get("deprecationMessage").is_some_and(|it| it.text() == Some("")) {
            steps.extend(configure(std::mem::take(&mut settings.changes), Settings::new(), observed));
        }
        let mut activation = None;
        if let Some(entry) = active {
            let decision = live::decide(request, &memory, entry, &outcomes[entry])?;
            if decision.step.is_some() && impact::needs_answer(&desired.strictness) {
                steps.push(Action::Assess { entry }.because("Check the impact on workspaces"));
            }
            let Outcome { version, test, .. } = &mut outcomes[entry];
            if decision.step.is_some() && entries[entry].is_tested {
                // The activation takes the mark off.
                *test = Some(testing::step(entry, version.id.as_deref(), &version.name, None, observed));
            }
            steps.extend(test.take().filter(|_| !decision.leaves_other));
            activation = decision.step;
            diagnostics.extend(decision.diagnostic);
            leaves_other = decision.leaves_other;
        }
        steps.extend(configure(settings.changes, Settings::new(), observed).into_iter().chain(activation));
        steps.extend(outcomes.iter_mut().filter_map(|outcome| outcome.test.take()));
        // Archiving rides along with other changes. A version that a workspace holds on to would
        // otherwise keep every plan from being empty.
        let will_apply = request.applying
            || request.will_apply
            || must_remember
            || !steps.is_empty()
            || acl.step.is_some();
        if let Some(keep) = desired.keep_versions.filter(|_| will_apply && !entries.is_empty()) {
            let archiving = archive(keep, &outcomes, active.is_some() && !leaves_other, &memory, observed)?;
            match request.applying {
                true => steps.extend(archiving),
                false => diagnostics.extend(retention::warn_of(&archiving)),
            }
        }
        steps.extend(acl.step);
    } else if let Some(entry) = active.or(policy.activates_first.then_some(0)) {
        // Only the active entry is ever live. The others need the template, and come last because
        // they are the likeliest to fail.
        steps.append(&mut outcomes[entry].steps);
        let (at_once, afterwards) = settings::split_for_create(settings.changes);
        let create = Action::Create { entry, settings: at_once, open: desired.acl.is_none() };
        steps.push(create.because("Create the template"));
        diagnostics.extend(entries[entry].is_tested.then(testing::after_create));
        steps.extend(outcomes[entry].test.take());
        steps.extend(configure(afterwards, Settings::new(), observed));
        steps.extend(acl.step);
        outcomes.iter_mut().for_each(|outcome| steps.append(&mut outcome.steps));
        steps.extend(outcomes.iter_mut().filter_map(|outcome| outcome.test.take()));
    } else {
        diagnostics.extend(place::cannot_create(desired.versions.as_deref(), request));
    }

    memory.trim(|record| is_needed(record, &outcomes, request));
    diagnostics.extend(settings.diagnostics.into_iter().chain(acl.diagnostics));
    let changes = must_remember || !steps.is_empty();
    let mut plan =
        Plan { steps, diagnostics, settings: settings.settings, leaves_other, changes, ..Plan::default() };
    let mut pending = PendingMemory { memory, grants: acl.grants, records: Vec::new() };
    for outcome in outcomes {
        plan.diagnostics.extend(outcome.diagnostics);
        plan.versions.push(outcome.version);
        plan.twin = plan.twin.or(outcome.twin);
        pending.records.push(outcome.record);
    }
    plan.pending_memory = serde_json::to_string(&pending).expect("memory holds only strings and flags");
    Ok(plan)
}

/// Terraform plans every resource before it applies any, so a licence, user or group that is missing now
/// may be there in time. A plan that is only shown warns of it, and goes on as if it were.
fn resolve_settings(request: &PlanRequest, memory: &Memory) -> OrNeed<(settings::Resolved, acl::Resolved)> {
    let PlanRequest { desired, observed, .. } = request;
    let mut settings = match observed.template {
        _ if desired.policy.manages_settings => settings::resolve(&desired.settings, observed, false),
        Some(_) => settings::Resolved::default(),
        None => settings::Resolved { changes: desired.settings.clone(), ..Default::default() },
    };
    let mut acl = match &desired.acl {
        Some(acl) => acl::resolve(acl, &memory.grants, observed)?,
        None => acl::Resolved::default(),
    };
    let mut lacks_licence = false;
    for problem in settings.diagnostics.iter_mut().chain(&mut acl.diagnostics).filter(|_| !request.applying) {
        lacks_licence |= problem.is(Code::LicenceRequired);
        if problem.is(Code::LicenceRequired) || problem.is(Code::AclUnknown) {
            problem.severity = Severity::Warning;
            problem.detail += " The apply fails, unless it makes that first.";
        }
    }
    if lacks_licence {
        let hoped = settings::resolve(&desired.settings, observed, true);
        settings = settings::Resolved { diagnostics: settings.diagnostics, ..hoped };
    }
    Ok((settings, acl))
}

fn configure(settings: Settings, undo: Settings, observed: &Observed) -> Option<Step> {
    let reason = format!("Change {}", list(&settings.keys().cloned().collect::<Vec<_>>()));
    let restarts_dormancy = losses::restarts_dormancy(&settings, observed);
    (!settings.is_empty()).then(|| Action::Configure { settings, restarts_dormancy, undo }.because(reason))
}

/// Coder checks a new version by the parameter flow that the template has at that moment.
fn configure_for_builds(changes: &mut Settings, observed: &Observed) -> Option<Step> {
    let (name, value) = changes.remove_entry("useClassicParameterFlow")?;
    let stored = observed.template.as_ref().and_then(|template| template.settings.get(&name));
    let undo = stored.map(|stored| (name.clone(), stored.clone())).into_iter().gather();
    configure(Settings::from([(name, value)]), undo, observed)
}

fn archive(
    keep: usize,
    outcomes: &[Outcome],
    replaces_live: bool,
    memory: &Memory,
    observed: &Observed,
) -> OrNeed<Vec<Step>> {
    let history = observed.history()?;
    let is_declared = |id: &str| outcomes.iter().any(|outcome| outcome.record.id == id);
    let candidates = (memory.records.iter().rev())
        .filter(|record| record.published && !is_declared(&record.id))
        .filter(|record| replaces_live || !observed.is_live(&record.id))
        .filter_map(|record| history.iter().find(|version| version.id == record.id));
    Ok(retention::archive(candidates, keep))
}

/// Whether the record is of a version that is declared, live, or yet to be archived.
fn is_needed(Record { id, published, .. }: &Record, outcomes: &[Outcome], request: &PlanRequest) -> bool {
    let PlanRequest { desired, remembered, observed, .. } = request;
    let is_unarchived = || observed.versions.iter().any(|it| it.id == *id && it.is_built() && !it.archived);
    observed.is_live(id)
        || outcomes.iter().any(|outcome| outcome.record.id == *id)
        || remembered.entries.iter().any(|entry| entry.id.as_ref() == Some(id))
        || *published && desired.keep_versions.is_some() && is_unarchived()
}
