//! Remote modules, whose insides only Coder sees.

use serde::Deserialize;
use tsify::Tsify;

use super::{Change, Finding, Outcome, RiskCode, Side, parameters};
use crate::hcl::partial::Val;
use crate::workspace::address::moved;
use crate::workspace::rule::Rule;
use crate::workspace::{Object, kinds};

/// What Coder found when it built a version, with the default values.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct Built {
    pub parameters: Vec<Rule>,
    /// `type.name` for each resource that outlives a stop. Coder does not say in which module it is.
    pub lasting: Vec<String>,
}

pub(super) fn compare(old: &Side, new: &Side, answers: &Val, change: &Change) -> Vec<Finding> {
    let target = |module: &Object| moved(&module.address, &new.started.moves).map(|it| it.block());
    let identity = |all: &[Object], block: &str, is_old: bool| {
        let instances = all.iter().filter(|it| {
            if is_old { target(it) } else { Some(it.address.block()) }.as_deref() == Some(block)
        });
        Val::list(instances.flat_map(|it| [it.fields.clone(), it.conditions.clone()]).collect())
    };
    // One that is gone matters only if it had anything that lasts.
    let mut modules: Vec<_> = new.started.remote_modules.iter().map(|it| (it.address.block(), it)).collect();
    modules.extend(old.stopped.remote_modules.iter().filter_map(|it| Some((target(it)?, it))));
    let mut seen = std::collections::BTreeSet::new();
    modules.retain(|(block, _)| seen.insert(block.clone()));

    let mut findings = Vec::new();
    for (block, module) in modules.into_iter().take(500) {
        let [before, after] = [(old, true), (new, false)]
            .map(|(side, is_old)| identity(&side.started.remote_modules, &block, is_old));
        let is_absent = |value: &Val| value.items().is_some_and(<[Val]>::is_empty);
        let stops_lasting = !is_absent(&identity(&old.stopped.remote_modules, &block, true))
            && is_absent(&identity(&new.stopped.remote_modules, &block, false));
        let what = match (is_absent(&before), is_absent(&after)) {
            (true, _) => "is new",
            (_, true) => "is removed",
            _ if stops_lasting => "no longer outlives a stop",
            _ if before == after => continue,
            _ => "has changed",
        };
        let summary = format!("the remote {block} {what}, and its parameters and resources cannot be seen");
        let finding = Finding::new(
            Outcome::Unknown,
            RiskCode::ModuleChanged,
            &block,
            summary,
            "Read its changes. Once the version is built, Coder's own lists settle most of this.",
        );
        findings.push(finding.at(Some(module.locate("source"))).gone(is_absent(&after)));
    }
    match change.built.filter(|_| !findings.is_empty()) {
        Some(built) => settle(findings, [old, new], built, answers, change.is_classic),
        None => findings,
    }
}

/// Compares what Coder found beyond what the sources show.
fn settle(
    doubts: Vec<Finding>,
    [old, new]: [&Side; 2],
    [before, after]: &[Built; 2],
    answers: &Val,
    is_classic: bool,
) -> Vec<Finding> {
    let (location, is_gone) = (doubts[0].risk.location.clone(), doubts[0].risk.gone);
    let mut findings = Vec::new();
    for rule in after.parameters.iter().filter(|rule| {
        !rule.ephemeral && new.started.parameters.iter().all(|it| it.name() != Some(&rule.name))
    }) {
        let value = answers.get(&rule.name);
        findings.extend(match before.parameters.iter().find(|it| it.name == rule.name) {
            Some(earlier) if earlier == rule => Vec::new(),
            Some(earlier) => parameters::refusals(earlier, rule, value.and_then(Val::text), is_classic),
            None => {
                Vec::from_iter((rule.required && value.is_none()).then(|| parameters::required(&rule.name)))
            }
        });
    }
    let count = |all: &[String], name: &str| all.iter().filter(|it| *it == name).count();
    let unexplained = |built: &Built, side: &Side, name: &str| {
        let is_it = |it: &&Object| it.is_certain() && it.address.0.last().is_some_and(|(own, _)| own == name);
        count(&built.lasting, name).saturating_sub(side.stopped.resources.iter().filter(is_it).count())
    };
    let holds_data = |name: &&String| kinds::holds_data(name.split('.').next().unwrap_or_default());
    let hidden: Vec<_> =
        before.lasting.iter().filter(holds_data).filter(|name| unexplained(before, old, name) > 0).collect();
    for name in hidden.iter().filter(|name| unexplained(after, new, name) < unexplained(before, old, name)) {
        let summary = format!("{name} of a remote module no longer outlives a stop under that name");
        findings.push(Finding::new(
            Outcome::MayLoseData,
            RiskCode::ResourceChanged,
            name,
            summary,
            "It is destroyed unless the module moves it. Keep the module as it was.",
        ));
    }
    let mut findings: Vec<_> = findings.into_iter().map(|it| it.at(location.clone()).gone(is_gone)).collect();
    // Coder's list does not show whether a resource is replaced.
    findings.extend(doubts.into_iter().filter(|_| !hidden.is_empty()));
    findings
}
