//! Resources that outlive a stop, and whose inputs change.

use std::collections::{BTreeMap, BTreeSet};

use super::destroyed::prevented;
use super::dropped_values::Renames;
use crate::diagnostic::prose::list;
use crate::hcl::{Cause, Likeness, Value};
use crate::risk::finding::{Finding, TRY_IT};
use crate::risk::update::Update;
use crate::risk::{Outcome, RiskCode};
use crate::workspace::address::Address;
use crate::workspace::catalogue::Effect;
use crate::workspace::moves::Destination;
use crate::workspace::resource::{Change, Input};
use crate::workspace::{Action, Resource, facts};

/// Why a resource changes, and what to do about it.
struct Explanation {
    cause: String,
    fix: String,
    /// The argument to point at.
    place: String,
}

struct Context<'u, 'a> {
    update: &'u Update<'u, 'a>,
    renames: &'u Renames<'u>,
    /// The blocks that this build changes.
    changing: BTreeSet<String>,
}

fn ignoring(resource: &Resource, names: &[String]) -> String {
    let names = names.join(", ");
    match resource.lifecycle.is_written {
        true => format!(
            "Undo that or, to change only new workspaces, list {names} under ignore_changes in its lifecycle block."
        ),
        false => format!(
            "Undo that or, to change only new workspaces, add:\n  lifecycle {{\n    ignore_changes = [{names}]\n  }}"
        ),
    }
}

impl Context<'_, '_> {
    fn of_arguments(&self, resource: &Resource, changes: &[&Change]) -> Explanation {
        let names = changes
            .iter()
            .filter_map(|it| if let Input::Argument(name) = &it.input { Some(name.clone()) } else { None });
        let names = Vec::from_iter(names.collect::<BTreeSet<_>>());
        let later = Value::tuple(changes.iter().filter_map(|it| it.values.items()?.last().cloned()));
        let upstream = later.causes().into_iter().find_map(|cause| match cause {
            Cause::AfterApply(block) | Cause::Resource(block) => {
                self.changing.contains(&*block).then_some(block)
            }
            _ => None,
        });
        let sources = if self.renames.is_empty() { Vec::new() } else { later.parameters() };
        let renamed = sources.iter().find_map(|new| Some((self.renames.get(&**new)?, new)));
        let (own, s) = (list(&names), if names.len() == 1 { "s" } else { "" });
        let (cause, fix) = match (renamed, upstream) {
            (Some((old, new)), _) => (
                format!(
                    "its {own} change{s}, as the parameter \"{old}\" is renamed to \"{new}\" and loses its value"
                ),
                format!("Keep the name \"{old}\". To show it under another, set its display_name."),
            ),
            // To ignore the argument would leave it tied to something that is destroyed.
            (None, Some(block)) => {
                (format!("its {own} follow{s} {block}, which changes"), format!("Keep {block} as it was."))
            }
            (None, None) => (format!("its {own} change{s}"), ignoring(resource, &names)),
        };
        Explanation { cause, fix, place: names[0].split('[').next().unwrap_or_default().to_owned() }
    }

    /// `changes` is not empty.
    fn explain(&self, resource: &Resource, changes: &[&Change]) -> Explanation {
        let (cause, fix, place) = match changes.iter().map(|it| &it.input).min().unwrap_or(&Input::Existence) {
            Input::Argument(_) => return self.of_arguments(resource, changes),
            Input::Trigger(block) => (
                format!("{block} changes, which its replace_triggered_by names"),
                format!("Keep {block} as it was, or take it out of replace_triggered_by."),
                "lifecycle",
            ),
            Input::Provider(name) => (
                format!("its provider's {name} changes, and with that perhaps the place where it is looked for"),
                "Keep the provider's configuration, unless it reaches the same place. For another place, make another template.".to_owned(),
                "provider",
            ),
            Input::Unignored(name) => (
                format!("it no longer ignores {name}, of which a workspace may have kept an earlier value"),
                format!("Keep {name} in ignore_changes."),
                if name == "all" { "" } else { name.as_str() },
            ),
            Input::Existence => (
                "its count or for_each, or its module's, changes in a way that cannot be worked out".to_owned(),
                "Keep that as it was, or try the update on a workspace.".to_owned(),
                "count",
            ),
        };
        Explanation { cause, fix, place: place.to_owned() }
    }

    fn finding(&self, resource: &Resource, prior: &Resource, changes: &[&Change]) -> Option<Finding> {
        let those = |test: &dyn Fn(&Change) -> bool| {
            Some(changes.iter().copied().filter(|it| test(it)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let replacing = those(&|it| it.action() == Action::Replace);
        let refused = those(&|it| it.effect == Effect::Refused && it.is_sure).filter(|_| replacing.is_none());
        // A provider that looks elsewhere destroys nothing, so `prevent_destroy` does not hold it back.
        let elsewhere = those(&|it| matches!(it.input, Input::Provider(_)));
        let may_be_left = elsewhere.is_some();
        let doubtful = those(&|it| it.action() == Action::MayReplace || it.effect == Effect::Refused);
        let (is_replaced, is_refused) = (replacing.is_some(), refused.is_some());
        let deciding = replacing.or(refused).or(elsewhere).or(doubtful)?;
        let (block, is_guarded) = (prior.object.address.block(), resource.lifecycle.prevents_destroy);
        if !is_guarded && !is_refused && !self.update.earlier.holds_data(prior) {
            return None;
        }
        let values = Value::tuple(deciding.iter().map(|it| it.values.clone()));
        let Explanation { cause, fix, place } = self.explain(resource, &deciding);
        let finding = |outcome, code, what: &str| {
            Finding::new(outcome, code, &block, format!("{block} {what}: {cause}"), &fix)
        };
        let finding = if is_refused {
            finding(Outcome::Stuck, RiskCode::ChangeRefused, "cannot be changed that way").stopping(&values)
        } else if is_replaced && is_guarded {
            let mut finding = prevented(&block, &format!("replaced, as {cause}")).stopping(&values);
            finding.risk.detail.clone_from(&fix);
            finding
        } else if is_replaced {
            finding(Outcome::LosesData, RiskCode::ResourceReplaced, "is replaced")
        } else if may_be_left {
            finding(Outcome::MayLoseData, RiskCode::ResourceChanged, "may be left behind")
        } else if is_guarded {
            finding(
                Outcome::Unknown,
                RiskCode::ResourceChanged,
                "may refuse to update, by its prevent_destroy",
            )
        } else if deciding.iter().all(|it| it.input == Input::Existence) {
            finding(Outcome::MayLoseData, RiskCode::ResourceUnknown, "may be destroyed")
        } else {
            finding(Outcome::MayLoseData, RiskCode::ResourceChanged, "may be replaced")
        };
        Some(finding.hinging_on([&values]).on(&resource.object, &place))
    }
}

/// Triggers that are new, and that every start or stop will set off.
fn restless_triggers(update: &Update, stopped: &Resource, started: &Resource) -> Vec<Change> {
    let moved = |address| match update.change.moves.destination(address, &|_| false) {
        Destination::Address(target) => Some(target.block()),
        _ => None,
    };
    let earlier = stopped.prior.iter().flat_map(|it| &it.triggers);
    let earlier: Vec<_> = earlier.map(|it| (moved(&it.target), &it.path, &it.watched)).collect();
    let mut changes = Vec::new();
    for trigger in &stopped.triggers {
        let running =
            started.triggers.iter().find(|it| it.target == trigger.target && it.path == trigger.path);
        let alternates =
            running.is_some_and(|it| it.watched.compare(&trigger.watched) == Likeness::Different);
        let is_new = !earlier
            .iter()
            .any(|(block, path, _)| *block == Some(trigger.target.block()) && **path == trigger.path);
        if is_new && (alternates || facts::is_fleeting(&trigger.watched)) {
            let input = Input::Trigger(trigger.target.block());
            changes.push(Change { input, effect: Effect::Replaces, is_sure: true, values: Value::NULL });
        }
    }
    changes
}

/// Only its provider knows whether it can take over the state of another type.
fn retyped(resource: &Resource, prior: &Resource) -> Option<Finding> {
    let (block, kind) = (prior.object.address.block(), resource.object.kind);
    let summary = format!("whether {block} can be moved to the type {kind} depends on its provider");
    let finding = Finding::new(Outcome::Unknown, RiskCode::ResourceUnknown, &block, summary, TRY_IT);
    (kind != prior.object.kind).then(|| finding.on(&resource.object, ""))
}

pub fn find(update: &Update, renames: &Renames) -> Vec<Finding> {
    let started: BTreeMap<&Address, _> =
        update.new.started.resources.iter().map(|it| (&it.object.address, it)).collect();
    let mut findings = Vec::new();
    for transition in update.transitions() {
        let resources = &transition.after.resources;
        let changing = resources.iter().filter(|it| it.prior.is_some() && it.action != Action::Keep);
        let context =
            Context { update, renames, changing: changing.map(|it| it.object.address.block()).collect() };
        for resource in resources {
            let Some((prior, lasts_if)) =
                resource.prior.as_ref().and_then(|it| Some((it, update.earlier.lasts(it)?)))
            else {
                continue;
            };
            let running = started.get(&resource.object.address).filter(|_| transition.is_stop);
            let restless = running.map_or_else(Vec::new, |it| restless_triggers(update, resource, it));
            let changes: Vec<_> = resource.changes.iter().chain(&restless).collect();
            for mut finding in
                context.finding(resource, prior, &changes).into_iter().chain(retyped(resource, prior))
            {
                finding.risk.instances.push(update.earlier.instance(&prior.object));
                findings.push(finding.only_if(lasts_if));
            }
        }
    }
    findings
}
