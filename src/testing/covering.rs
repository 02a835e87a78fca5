//! Few workspaces that take in every option in use, and which of its options made one fail.
//!
//! Each starts from a combination that somebody has, and takes on further options for as long as the form offers
//! them and the template can be evaluated. So where parameters are independent, there are as many workspaces as the
//! one with the most options in use has.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde::Serialize;
use tsify::Tsify;

use super::forms::{Choice, Version};
use super::prebuilds::avoid_claim;
use super::request::{FreshTrial, OptionInUse, WorkspaceInUse};
use super::usage::Usage;
use crate::identity::Strings;

/// How many sound combinations are tried as a start, before one that is known to fail is taken.
const MOST_STARTS: usize = 8;
/// How many workspaces one step of narrowing takes.
const MOST_PROBES: usize = 4;

fn choice_of(option: &OptionInUse) -> Choice {
    (option.parameter.clone(), option.value.clone())
}

/// A combination that we make up must not fail for a reason that nobody's workspace has.
fn is_sound(version: &Version, values: &Strings) -> bool {
    version.form(values).failure.is_none() && avoid_claim(version.built, &mut values.clone(), false).is_none()
}

/// In place of the parameter's value or, in a multi-select, beside it.
fn add(version: &Version, values: &mut Strings, (name, option): &Choice) {
    let form = version.form(values);
    let value = match form.fields.get(name).filter(|it| it.rule.is_multi_select) {
        Some(field) => {
            let mut items = values.get(name).map_or_else(Vec::new, |it| field.options_in(it));
            items.push(option.clone());
            serde_json::json!(items).to_string()
        }
        None => option.clone(),
    };
    values.insert(name.clone(), value);
}

pub struct Covering<'v, 'a> {
    pub version: &'v Version<'a>,
    pub usage: &'v Usage,
    /// What every workspace is given.
    pub fixed: &'v Strings,
    /// The options that no workspace has so far.
    pub left: BTreeSet<Choice>,
}

impl Covering<'_, '_> {
    /// The values of each workspace. What none can have stays in `left`.
    pub fn cover(&mut self) -> Vec<Strings> {
        let combinations = self.usage.combinations.iter().cloned().chain([Strings::new()]);
        let starts: Vec<_> = combinations
            .map(|it| self.version.settle(&it, self.fixed))
            .map(|it| (self.version.choices(&it), it))
            .collect();
        let mut all = Vec::new();
        while let Some(values) = self.next(&starts) {
            self.left = &self.left - &self.version.choices(&values);
            all.push(values);
        }
        all
    }

    fn gain(&self, values: &Strings) -> usize {
        self.version.choices(values).intersection(&self.left).count()
    }

    fn next(&self, starts: &[(BTreeSet<Choice>, Strings)]) -> Option<Strings> {
        let mut ranked: Vec<_> = starts.iter().collect();
        ranked.sort_by_cached_key(|(choices, _)| Reverse(choices.intersection(&self.left).count()));
        let ranked = ranked.into_iter().map(|(_, values)| values);
        let sound = ranked.clone().filter(|it| is_sound(self.version, it)).take(MOST_STARTS);
        // An option that works in no combination is broken, and its workspace shows how.
        sound.chain(ranked.take(1)).map(|it| self.filled(it)).find(|it| self.gain(it) > 0)
    }

    fn filled(&self, start: &Strings) -> Strings {
        let (mut values, mut gain) = (start.clone(), self.gain(start));
        let mut wanted = self.usage.among(self.left.iter().cloned());
        wanted.retain(|it| !self.fixed.contains_key(&it.parameter));
        for choice in wanted.iter().map(choice_of) {
            let mut next = values.clone();
            add(self.version, &mut next, &choice);
            let next = self.version.settle(&next, self.fixed);
            if self.gain(&next) > gain && is_sound(self.version, &next) {
                (gain, values) = (self.gain(&next), next);
            }
        }
        values
    }
}

#[derive(Debug, Serialize, Tsify)]
pub struct Suspicion {
    /// The options of the failed workspace that none has passed with or, if there are none, all that it has.
    pub suspects: Vec<OptionInUse>,
    /// Set if each has passed, so that they fail only together: how many workspaces have them all.
    #[tsify(type = "number | null")]
    pub together: Option<usize>,
    /// Workspaces that would tell them apart. Each is one that has passed, with some of the suspects.
    pub probes: Vec<FreshTrial>,
}

/// Each group alone, for one option at fault. For several, all but each group.
fn groups_to_try(suspects: &[OptionInUse], is_combination: bool) -> Vec<Vec<OptionInUse>> {
    let groups = suspects.chunks(suspects.len().div_ceil(MOST_PROBES).max(1));
    let others = |group: &[OptionInUse]| suspects.iter().filter(|it| !group.contains(it)).cloned().collect();
    match is_combination {
        true => groups.map(others).filter(|it: &Vec<_>| it.len() > 1).collect(),
        false => groups.map(<[_]>::to_vec).collect(),
    }
}

pub fn suspect(
    version: &Version,
    failed: &FreshTrial,
    passed: &[FreshTrial],
    workspaces: &[WorkspaceInUse],
) -> Suspicion {
    let is_cleared = |option: &&OptionInUse| passed.iter().any(|it| it.options.contains(option));
    let uncleared: Vec<_> = failed.options.iter().filter(|it| !is_cleared(it)).cloned().collect();
    let is_combination = uncleared.is_empty() && failed.options.len() > 1;
    let suspects = if uncleared.is_empty() { failed.options.clone() } else { uncleared };
    let probe = |group: &[OptionInUse], base: &FreshTrial| {
        let mut values = base.values.clone();
        group.iter().for_each(|it| add(version, &mut values, &choice_of(it)));
        let choices = version.choices(&values);
        let options: Vec<_> =
            suspects.iter().filter(|it| choices.contains(&choice_of(it))).cloned().collect();
        let is_telling = !options.is_empty() && options.len() < suspects.len();
        // A failure that can be foreseen is the one to be found, if the failed workspace has it too.
        let is_fair = version.form(&values).failure.is_none()
            || version.form(&values).failure == version.form(&failed.values).failure;
        (is_telling && is_fair && version.questions(&values).is_empty()).then_some(FreshTrial {
            values,
            options,
            obstacle: None,
        })
    };
    let groups = groups_to_try(&suspects, is_combination);
    let probes = groups.iter().filter_map(|group| passed.iter().find_map(|base| probe(group, base)));
    let can_be_made = |it: &FreshTrial| {
        version.undeletable(&it.values).is_none()
            && avoid_claim(version.built, &mut it.values.clone(), false).is_none()
    };
    let form = version.form(&failed.values);
    let has = |values: &Strings, OptionInUse { parameter, value, .. }: &OptionInUse| {
        let own = form.fields.get(parameter).zip(values.get(parameter));
        own.is_some_and(|(field, own)| field.options_in(own).contains(value))
    };
    let with_all = (workspaces.iter().filter_map(|it| it.values.as_ref()))
        .filter(|values| suspects.iter().all(|it| has(values, it)));
    let together = is_combination.then(|| with_all.count());
    Suspicion { probes: probes.filter(can_be_made).collect(), together, suspects }
}
