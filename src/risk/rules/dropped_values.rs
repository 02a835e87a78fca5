//! Values that an update drops without a word.

use std::collections::BTreeMap;

use crate::hcl::{Likeness, Value};
use crate::risk::finding::Finding;
use crate::risk::update::{Builds, Update};
use crate::risk::{Outcome, RiskCode};
use crate::workspace::Object;

/// The old name of each parameter that is taken to be renamed, by its new one.
pub type Renames<'u> = BTreeMap<&'u str, &'u str>;

/// More than this are not matched, as each is compared with each.
const MOST_RENAMED: usize = 64;

fn only_in<'u, 'a>(own: &'u Builds<'a>, other: &Builds) -> Vec<(&'u str, &'u Object<'a>)> {
    let named = own.started.parameters.iter().filter_map(|it| Some((it.name()?, it)));
    named.filter(|(name, _)| other.parameter(name).is_none()).collect()
}

fn option_values(parameter: &Object) -> Vec<Value> {
    parameter
        .fields
        .field("option")
        .items()
        .into_iter()
        .flatten()
        .map(|it| it.field("value").clone())
        .collect()
}

fn kind<'o>(parameter: &'o Object) -> &'o str {
    parameter.fields.field("type").text().unwrap_or("string")
}

/// The signs that one takes the other's place, strongest first.
fn kinship(old: &Object, new: &Object, is_alone: bool) -> [bool; 4] {
    let shares = |name| !old.fields.field(name).is_null() && old.fields.field(name) == new.fields.field(name);
    let (before, after) = (option_values(old), option_values(new));
    let takes_same = kind(old) == kind(new) && before.is_empty() == after.is_empty();
    let shares_options = takes_same && before.iter().any(|it| after.contains(it));
    let is_alike =
        takes_same && before.is_empty() && (is_alone || shares("default") && shares("description"));
    [old.address == new.address, shares("display_name"), shares_options, is_alike]
}

pub fn renames<'u>(update: &'u Update) -> Renames<'u> {
    let (removed, added) = (only_in(update.old, &update.new), only_in(&update.new, update.old));
    let is_alone = removed.len() == 1 && added.len() == 1;
    let mut pairs = Vec::new();
    for (old_name, old) in removed.iter().take(MOST_RENAMED) {
        let all = added
            .iter()
            .take(MOST_RENAMED)
            .map(|(name, new)| (kinship(old, new, is_alone), *name, *old_name));
        pairs.extend(all.filter(|(signs, ..)| signs.contains(&true)));
    }
    pairs.sort_by_key(|(signs, ..)| std::cmp::Reverse(*signs));
    let mut renames = Renames::new();
    for (_, new, old) in pairs {
        if renames.values().all(|taken| *taken != old) {
            renames.entry(new).or_insert(old);
        }
    }
    renames
}

/// None if the workspace ends up with the value that it had.
fn lost(name: &str, old: &Object, new: &Object, summary: String, fix: String) -> Option<Finding> {
    let (had, gets) = (old.fields.field("value"), new.fields.field("value"));
    let mut finding = Finding::new(Outcome::Fine, RiskCode::ValueLost, name, summary, fix);
    // Of several values, one is sure not to be the default.
    finding.is_provisional = option_values(old).len() == 1 || !gets.is_known();
    (had.compare(gets) != Likeness::Same)
        .then(|| finding.hinging_on([had, gets, &old.conditions]).on(new, "name"))
}

pub fn find(update: &Update, renames: &Renames) -> Vec<Finding> {
    let is_ephemeral = |it: &Object| it.fields.field("ephemeral").boolean() == Some(true);
    let successors: BTreeMap<_, _> = renames.iter().map(|(new, old)| (*old, *new)).collect();
    let mut findings = Vec::new();
    for old in update.old.started.parameters.iter().filter(|it| !is_ephemeral(it)) {
        let Some(name) = old.name() else { continue };
        let successor = successors.get(name).and_then(|it| Some((*it, update.new.parameter(it)?)));
        findings.extend(match (update.new.parameter(name), successor) {
            (Some(new), _) if is_ephemeral(new) => {
                let summary = format!(
                    "the parameter \"{name}\" is now ephemeral, so its value gives way to the default"
                );
                lost(name, old, new, summary, "Do not make it ephemeral.".to_owned())
            }
            (Some(_), _) => None,
            (None, Some((successor, new))) => {
                let summary = format!(
                    "the parameter \"{name}\" is renamed to \"{successor}\", which does not get its value"
                );
                let fix =
                    format!("Keep the name \"{name}\". To show it under another, set its display_name.");
                lost(name, old, new, summary, fix).map(|mut finding| {
                    finding.risk.renamed_to = Some(successor.to_owned());
                    finding
                })
            }
            (None, None) => {
                let summary = format!("the parameter \"{name}\" is removed");
                let detail = "Workspaces drop their value, and do not get it back from a rollback.";
                Some(
                    Finding::new(Outcome::Fine, RiskCode::ParameterRemoved, name, summary, detail)
                        .on(old, "")
                        .gone(),
                )
            }
        });
    }
    findings
}
