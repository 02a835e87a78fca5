//! The options that workspaces have, as one version's form offers them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::forms::{Choice, Version};
use super::request::OptionInUse;
use crate::identity::Strings;

pub struct Usage {
    /// The combinations that workspaces have, the most common first.
    pub combinations: Vec<Strings>,
    /// How many workspaces have each option.
    pub options: BTreeMap<Choice, usize>,
    /// The parameters of which some workspace may have an option that cannot be seen.
    pub unseen: BTreeSet<String>,
}

impl Usage {
    /// `given` stands in for what people have typed. Where it has an option, theirs counts.
    pub fn of(version: &Version, workspaces: &[&Strings], given: &Strings) -> Self {
        let typed = without_options(version, given, given);
        let mut counts = BTreeMap::<Strings, usize>::new();
        let (mut options, mut unseen) = (BTreeMap::new(), BTreeSet::new());
        let mut never_shown = version.parameters_with_options();
        for &had in workspaces {
            let values = version.settle(had, &typed);
            let form = version.form(&values);
            for (name, field) in form.fields.iter().filter(|(_, it)| !it.rule.ephemeral) {
                let Some(value) = had.get(name) else { continue };
                for option in field.options_in(value) {
                    *options.entry((name.clone(), option)).or_default() += 1;
                }
                unseen.extend(
                    (field.is_assumed && field.has_options() && !field.takes(value)).then(|| name.clone()),
                );
            }
            never_shown.retain(|name| !form.fields.contains_key(name));
            *counts.entry(values).or_default() += 1;
        }
        unseen
            .extend(never_shown.into_iter().filter(|name| workspaces.iter().any(|it| it.contains_key(name))));
        let mut counts = Vec::from_iter(counts);
        counts.sort_by_key(|(_, count)| Reverse(*count));
        Self { combinations: counts.into_iter().map(|(values, _)| values).collect(), options, unseen }
    }

    /// Those of the choices that are in use, the most used first.
    pub fn among(&self, choices: impl IntoIterator<Item = Choice>) -> Vec<OptionInUse> {
        let in_use = |choice: Choice| {
            let workspaces = *self.options.get(&choice)?;
            Some(OptionInUse { parameter: choice.0, value: choice.1, workspaces })
        };
        let mut found: Vec<_> = choices.into_iter().filter_map(in_use).collect();
        found.sort_by_key(|it| Reverse(it.workspaces));
        found
    }
}

/// Those of `values` that are for no parameter with options in the form for `shown`.
pub fn without_options(version: &Version, values: &Strings, shown: &Strings) -> Strings {
    let form = version.form(shown);
    let mut values = values.clone();
    values.retain(|name, _| !form.fields.get(name).is_some_and(|it| it.has_options() && !it.rule.ephemeral));
    values
}
