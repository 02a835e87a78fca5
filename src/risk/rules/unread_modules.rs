//! Remote modules that could not be read, whose insides only Coder sees.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;

use super::refused_values;
use crate::hcl::Value;
use crate::risk::finding::Finding;
use crate::risk::remote::Releases;
use crate::risk::update::{Builds, Update};
use crate::risk::{Outcome, RiskCode, Settlement};
use crate::workspace::Object;
use crate::workspace::catalogue::{self, Holds};
use crate::workspace::moves::Destination;
use crate::workspace::program::key_of;
use crate::workspace::rule::Rule;

/// What Coder found when it built a version, with the default values.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct Built {
    pub parameters: Vec<Rule>,
    /// `type.name` for each resource that outlives a stop. Coder does not say in which module it is.
    pub lasting: Vec<String>,
}

/// The instances of one call, in the earlier version and the later one.
#[derive(Default)]
struct Instances<'u, 'a> {
    started: [Vec<(String, &'u Object<'a>)>; 2],
    stopped: [Vec<(String, &'u Object<'a>)>; 2],
}

fn identity(instances: &[(String, &Object)]) -> Value {
    Value::tuple(
        instances
            .iter()
            .flat_map(|(address, it)| [address.as_str().into(), it.fields.clone(), it.conditions.clone()]),
    )
}

fn by_call<'u, 'a>(update: &'u Update<'_, 'a>) -> BTreeMap<String, Instances<'u, 'a>> {
    let mut calls = BTreeMap::<String, Instances>::new();
    for (side, builds) in [update.old, &update.new].into_iter().enumerate() {
        for (is_stop, build) in [(false, &builds.started), (true, &builds.stopped)] {
            for module in &build.unread_modules {
                let address = match update.change.moves.destination(&module.address, &|_| false) {
                    _ if side == 1 => module.address.clone(),
                    Destination::Address(target) => target,
                    _ => continue,
                };
                let call = calls.entry(address.block()).or_default();
                (if is_stop { &mut call.stopped } else { &mut call.started })[side]
                    .push((address.to_string(), module));
            }
        }
    }
    calls
}

fn doubt(update: &Update, block: &str, Instances { started, stopped }: &Instances) -> Option<Finding> {
    let [before, after] =
        [0, 1].map(|side| Value::tuple([identity(&started[side]), identity(&stopped[side])]));
    let [old, new] = [0, 1].map(|side| started[side].first().or(stopped[side].first()).map(|(_, it)| *it));
    let lasted = !stopped[0].is_empty();
    let (what, module) = match (old, new) {
        _ if before == after => return None,
        (None, new) => ("is new", new?),
        // One that is gone matters only if it had anything that lasts.
        (Some(old), None) => lasted.then_some(("is removed", old))?,
        (_, Some(new)) if lasted && stopped[1].is_empty() => ("no longer outlives a stop", new),
        (_, Some(new)) => ("has changed", new),
    };
    let key = key_of(&module.address);
    let why = [update.change.new, update.change.old].iter().find_map(|it| it.remote(&key)?.unread.as_deref());
    let title = Releases::of(update.change, &module.address).title();
    let summary = format!(
        "{title}: the module {what}, and was not read{}",
        why.map_or(String::new(), |why| format!(", as {why}"))
    );
    let fix = "Let it be fetched, or read its changes. Once the version is built, Coder's own lists settle most of this.";
    let outcome = if lasted { Outcome::MayLoseData } else { Outcome::Unknown };
    let mut finding =
        Finding::new(outcome, RiskCode::ModuleChanged, block, summary, fix).at(module.locate("source"));
    finding.risk.settled_by = update.change.surroundings.built.is_none().then_some(Settlement::Build);
    // No value would tell what is inside, but one may show that the call does not change or has no instance.
    let conditions = [old, new].into_iter().flatten().map(|it| &it.conditions);
    let is_same_release = old.zip(new).is_some_and(|(old, new)| {
        ["source", "version"].iter().all(|it| old.fields.field(it) == new.fields.field(it))
    });
    let finding =
        finding.hinging_on(conditions).hinging_on([&before, &after].into_iter().filter(|_| is_same_release));
    Some(if new.is_none() { finding.gone() } else { finding })
}

pub fn find(update: &Update) -> Vec<Finding> {
    let doubts: Vec<_> =
        by_call(update).iter().filter_map(|(block, instances)| doubt(update, block, instances)).collect();
    match update.change.surroundings.built.filter(|_| !doubts.is_empty()) {
        Some(built) => settle(update, doubts, built),
        None => doubts,
    }
}

/// What Coder lists as lasting beyond what the sources show, by name.
fn hidden<'b>(built: &'b Built, builds: &Builds) -> BTreeMap<&'b str, usize> {
    let mut counts = BTreeMap::<&str, usize>::new();
    let holds_data = |name: &&String| {
        catalogue::resource(name.split('.').next().unwrap_or_default()).holds != Holds::Nothing
    };
    built.lasting.iter().filter(holds_data).for_each(|name| *counts.entry(name).or_default() += 1);
    let seen = builds.stopped.resources.iter().filter(|it| it.object.is_certain());
    for part in seen.filter_map(|it| it.object.address.0.last()) {
        if let Some(count) = counts.get_mut(&*part.name) {
            *count = count.saturating_sub(1);
        }
    }
    counts.retain(|_, count| *count > 0);
    counts
}

/// Compares what Coder found beyond what the sources show.
fn settle(update: &Update, doubts: Vec<Finding>, [before, after]: &[Built; 2]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for rule in after.parameters.iter().filter(|it| !it.ephemeral && update.new.parameter(&it.name).is_none())
    {
        let earlier = before.parameters.iter().find(|it| it.name == rule.name);
        findings.extend(refused_values::of_hidden(update, earlier, rule));
    }
    let (was, is) = (hidden(before, update.old), hidden(after, &update.new));
    for (name, _) in was.iter().filter(|(name, count)| is.get(*name).is_none_or(|later| later < count)) {
        let summary = format!("{name} of a remote module no longer outlives a stop under that name");
        let fix = "It is destroyed unless the module moves it. Keep the module as it was.";
        findings.push(Finding::new(Outcome::MayLoseData, RiskCode::ResourceChanged, name, summary, fix));
    }
    for finding in &mut findings {
        (finding.risk.location, finding.risk.gone) = (doubts[0].risk.location.clone(), doubts[0].risk.gone);
    }
    // Coder's list does not show whether a resource is replaced.
    findings.extend(doubts.into_iter().filter(|it| !was.is_empty() && it.concerns_data()));
    findings
}
