//! The plan: a pure function from what is desired, remembered and observed to ordered steps.
//!
//! Terraform plans again during apply and compares, so the same input must give the same plan.

mod acl;
mod check;
pub mod duration;
pub mod history;
pub mod import;
mod inputs;
pub mod live;
pub mod losses;
pub mod marks;
mod naming;
mod place;
mod sequence;
pub mod settings;
mod step;
pub mod testing;
#[cfg(test)]
mod tests;
pub mod version_commands;
mod versions;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use check::{ROLES, check};
use history::lineage::Lineage;
use history::retention;
use inputs::desired::Desired;
use inputs::memory::{Memory, Overlap, PendingMemory, Record, Remembered};
pub use inputs::memory::{Progress, remember};
use inputs::observed;
pub use inputs::observed::{Need, Observed, OrNeed};
use settings::Settings;
use step::Step;
use versions::known::Known;
use versions::matching::Matcher;
use versions::{EntryPlan, PlannedVersion};

use crate::diagnostic::{Code, Diagnostic, Severity};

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
    pub concurrent_build: Option<String>,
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

    let (settings, acl) = resolve_settings(request, &memory)?;
    let known = Known { memory: &memory, observed };
    let matcher = Matcher {
        remembered: &remembered.entries,
        known,
        policy,
        on_drift: desired.on_drift.unwrap_or_default(),
        overlap: request.overlap.as_ref(),
    };
    let mut planned = versions::plan(entries, matcher)?;
    let active = entries.iter().position(|entry| entry.active);
    let must_remember = memory.unfinished
        || memory.grants != acl.grants
        || planned
            .iter()
            .any(|it| !memory.record(&it.record.id).is_some_and(|old| old.says_as_much(&it.record)));

    let mut steps = Vec::new();
    let mut leaves_other = false;
    if observed.template.is_some() {
        diagnostics.extend(losses::of_settings(&settings.changes, &settings.settings, desired, observed)?);
        let mut activation = None;
        if let Some(entry) = active {
            let decision = live::decide(request, &memory, entry, &planned[entry])?;
            if decision.leaves_other || decision.step.is_some() {
                planned[entry].test = decision.test;
            }
            let reason = &mut planned[entry].version.reason;
            *reason = reason.take().or(decision.reason);
            activation = decision.step;
            diagnostics.extend(decision.diagnostic);
            leaves_other = decision.leaves_other;
        }
        steps = sequence::update(&mut planned, settings.changes, activation, observed);
        // Archiving rides along with other changes. A version that a workspace holds on to would
        // otherwise keep every plan from being empty.
        let will_apply = request.applying
            || request.will_apply
            || must_remember
            || !steps.is_empty()
            || acl.step.is_some();
        if let Some(keep) = desired.keep_versions.filter(|_| will_apply && !entries.is_empty()) {
            let archiving = archive(keep, &planned, active.filter(|_| !leaves_other), &memory, observed)?;
            match request.applying {
                true => steps.extend(archiving),
                false => diagnostics.extend(retention::warn_of(&archiving)),
            }
        }
        // Access comes last, since it may take the caller's own rights away.
        steps.extend(acl.step);
    } else if let Some(entry) = active.or(policy.activates_first.then_some(0)) {
        diagnostics.extend(entries[entry].is_tested.then(testing::after_create));
        let access = sequence::Access { is_open: desired.acl.is_none(), step: acl.step };
        steps = sequence::create(&mut planned, entry, settings.changes, access, observed);
    } else {
        diagnostics.extend(place::cannot_create(desired.versions.as_deref(), request));
    }

    memory.trim(|record| is_needed(record, &planned, request));
    diagnostics.extend(settings.diagnostics.into_iter().chain(acl.diagnostics));
    let changes = must_remember || !steps.is_empty();
    let mut plan =
        Plan { steps, diagnostics, settings: settings.settings, leaves_other, changes, ..Plan::default() };
    let mut pending = PendingMemory { memory, grants: acl.grants, records: Vec::new() };
    for entry in planned {
        plan.diagnostics.extend(entry.diagnostics);
        plan.versions.push(entry.version);
        plan.concurrent_build = plan.concurrent_build.or(entry.concurrent_build);
        pending.records.push(entry.record);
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

/// `live` is the entry whose version is active afterwards, if it is one.
fn archive(
    keep: usize,
    planned: &[EntryPlan],
    live: Option<usize>,
    memory: &Memory,
    observed: &Observed,
) -> OrNeed<Vec<Step>> {
    let history = observed.history()?;
    let is_declared = |id: &str| planned.iter().any(|entry| entry.record.id == id);
    let candidates = (memory.records.iter().rev())
        .filter(|record| record.published && !is_declared(&record.id))
        .filter(|record| live.is_some() || !observed.is_live(&record.id))
        .filter_map(|record| history.iter().find(|version| version.id == record.id));
    let next = live.map(|entry| planned[entry].record.id.as_str());
    Ok(retention::archive(candidates, keep, Lineage { history, observed }.way_back(next)))
}

/// Whether the record is of a version that is declared, live, or yet to be archived.
fn is_needed(Record { id, published, .. }: &Record, planned: &[EntryPlan], request: &PlanRequest) -> bool {
    let PlanRequest { desired, remembered, observed, .. } = request;
    let is_unarchived = || observed.versions.iter().any(|it| it.id == *id && it.is_built() && !it.archived);
    observed.is_live(id)
        || planned.iter().any(|entry| entry.record.id == *id)
        || remembered.entries.iter().any(|entry| entry.id.as_ref() == Some(id))
        || *published && desired.keep_versions.is_some() && is_unarchived()
}
