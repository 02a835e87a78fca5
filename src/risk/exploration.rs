//! Trying the values of the parameters on which a finding hinges.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;

use super::finding::Finding;
use super::update::Earlier;
use super::{Change, answers};
use crate::workspace::Answers;
use crate::workspace::rule::Rule;

/// How many sets of values are tried, and how much work they may take together.
const MOST_TRIALS: usize = 256;
const MOST_WORK: usize = 128 << 20;
/// A finding that hinges on more could not be settled within those trials.
const MOST_PARAMETERS: usize = 8;

#[derive(Default)]
pub struct Exploration {
    pub findings: Vec<Finding>,
    /// Those that hinge on no parameter.
    pub common: Vec<Finding>,
    /// Those that any hinges on.
    pub parameters: BTreeSet<Rc<str>>,
    /// The earlier rule and the later one, of those on which only their own refusal hinges.
    pub rules: BTreeMap<Rc<str>, [Rule; 2]>,
}

/// The values to try for one parameter.
struct Split {
    values: Vec<String>,
    /// A workspace can have no other.
    is_exhaustive: bool,
}

/// Values far apart, of which one is likely to show what a finding does.
fn probes(rule: &Rule, default: Option<&str>) -> Vec<String> {
    let validation = rule.validation.clone().unwrap_or_default();
    let bounds = [validation.min, validation.max].into_iter().flatten().map(|bound| bound.to_string());
    let typical: Vec<String> = match rule.kind.as_str() {
        _ if rule.is_multi_select => vec!["[]".into(), serde_json::json!(rule.options).to_string()],
        "number" => vec!["0".into(), "1000003".into()],
        "list(string)" => vec!["[]".into(), "[\"Any-Text\"]".into()],
        _ => vec!["Any-Text".into()],
    };
    default.map(str::to_owned).into_iter().chain(bounds).chain(typical).collect()
}

fn split(earlier: &Earlier, name: &str, finding: &Finding) -> Option<Split> {
    let rule = earlier.builds.rule(name)?;
    if !finding.is_provisional {
        let is_own = finding.risk.subject() == name && !finding.witnesses.is_empty();
        return is_own.then(|| Split { values: finding.witnesses.clone(), is_exhaustive: false });
    } else if let Some(values) = rule.values() {
        return Some(Split { values, is_exhaustive: true });
    }
    let mut values = probes(&rule, earlier.builds.parameter(name)?.fields.field("default").text());
    values.retain(|value| rule.refusal(value, earlier.change.surroundings.is_classic).is_none());
    values.dedup();
    (!values.is_empty()).then_some(Split { values, is_exhaustive: false })
}

/// Parameters that can be tried side by side, because no finding hinges on two of them.
fn splits(earlier: &Earlier, findings: &[(Finding, Vec<Rc<str>>)], room: usize) -> BTreeMap<Rc<str>, Split> {
    let mut sharing = BTreeMap::<&str, Vec<&[Rc<str>]>>::new();
    for (_, names) in
        findings.iter().filter(|(it, names)| it.is_provisional && names.len() <= MOST_PARAMETERS)
    {
        names.iter().for_each(|name| sharing.entry(name).or_default().push(names));
    }
    let (mut chosen, mut barred) = (BTreeMap::new(), BTreeSet::<&str>::new());
    let (provisional, sure): (Vec<_>, Vec<_>) = findings.iter().partition(|(it, _)| it.is_provisional);
    for (finding, names) in
        provisional.into_iter().chain(sure).filter(|(_, names)| names.len() <= MOST_PARAMETERS)
    {
        let free = names.iter().filter(|name| !barred.contains(&***name));
        let affordable = free.filter_map(|name| {
            Some((name, split(earlier, name, finding).filter(|it| it.values.len() <= room)?))
        });
        if let Some((name, split)) = affordable.min_by_key(|(_, it)| !it.is_exhaustive) {
            barred.extend(sharing.get(&**name).into_iter().flatten().copied().flatten().map(|it| &**it));
            barred.insert(name);
            chosen.insert(name.clone(), split);
        }
    }
    chosen
}

/// The parameters whose tried values no workspace can have, as the earlier version fails with them.
fn impossible(earlier: &Earlier, tried: &BTreeSet<Rc<str>>) -> BTreeSet<Rc<str>> {
    let failures = earlier.builds.started.problems.iter().filter(|it| it.is_certain);
    failures.flat_map(|it| it.inputs.parameters()).filter(|name| tried.contains(name)).collect()
}

fn refusing_rules(earlier: &Earlier, findings: &[(Finding, Vec<Rc<str>>)]) -> BTreeMap<Rc<str>, [Rule; 2]> {
    let mut rules = BTreeMap::new();
    let mut others = BTreeSet::new();
    for (finding, names) in findings {
        for name in names {
            match finding.rule.clone().filter(|rule| *rule.name == **name).zip(earlier.builds.rule(name)) {
                Some((new, old)) => _ = rules.insert(name.clone(), [old, new]),
                None => _ = others.insert(name),
            }
        }
    }
    rules.retain(|name, _| !others.contains(name));
    rules
}

/// For the workspaces that `had` stands for.
pub fn explore(change: &Change, had: Answers, sent: Option<&Answers>) -> Exploration {
    let mut found = Exploration::default();
    let (mut pending, mut trials, mut heaviest) = (VecDeque::from([(had, BTreeSet::new())]), 1, 1);
    while let Some((had, tried)) = pending.pop_front() {
        let earlier = Earlier::new(change, had);
        let (mut findings, impossible) = (answers::outcome(&earlier, sent), impossible(&earlier, &tried));
        findings.retain(|it| {
            impossible.is_empty() || !it.hinges.parameters().iter().any(|name| impossible.contains(name))
        });
        let names: Vec<_> = findings.iter().map(|it| earlier.open_parameters(it)).collect();
        let findings: Vec<_> = findings.into_iter().zip(names).collect();
        if tried.is_empty() {
            found.rules = refusing_rules(&earlier, &findings);
            found
                .common
                .extend(findings.iter().filter(|(_, names)| names.is_empty()).map(|(it, _)| it.clone()));
        }
        found.parameters.extend(findings.iter().flat_map(|(_, names)| names.iter().cloned()));

        heaviest = earlier.work.get().max(heaviest);
        let room = MOST_TRIALS.min(MOST_WORK / heaviest).saturating_sub(trials);
        let splits = splits(&earlier, &findings, room);
        let rounds = splits.values().map(|split| split.values.len()).max().unwrap_or(0);
        trials += rounds;
        for round in 0..rounds {
            let (mut had, mut tried) = (earlier.had.clone(), tried.clone());
            for (name, Split { values, .. }) in &splits {
                had.given.insert(name.clone(), values[round % values.len()].as_str().into());
                tried.insert(name.clone());
            }
            pending.push_back((had, tried));
        }
        let is_settled_later = |finding: &Finding, names: &[Rc<str>]| {
            finding.is_provisional
                && names.len() <= MOST_PARAMETERS
                && names.iter().any(|name| splits.get(name).is_some_and(|it| it.is_exhaustive))
        };
        found.findings.extend(
            findings.into_iter().filter(|(it, names)| !is_settled_later(it, names)).map(|(it, _)| it),
        );
    }
    found
}
