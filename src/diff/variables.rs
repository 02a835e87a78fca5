//! How the variables of two templates differ, and whether that makes another version.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::{ChangeStatus, Snapshot};
use crate::contents::Summary;
use crate::diagnostic::{Code, Diagnostic, Severity};
use crate::identity::{
    Identity, InEffect, Mention, Predecessor, Proposal, Resolution, Strings, Values, check_declared,
    check_types, pairs, stored_values,
};
use crate::terraform::{Inputs, Secrets, ValueOrigin};

/// A variable on one side of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct VariableState {
    /// As `-var` text. Null if it is masked or unset.
    #[tsify(type = "string | null")]
    pub value: Option<String>,
    pub origin: ValueOrigin,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    pub type_constraint: Option<String>,
    /// As this side declares it.
    pub sensitive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct VariableChange {
    pub status: ChangeStatus,
    pub name: String,
    /// Both values are masked, as they are when either side calls the variable sensitive.
    pub sensitive: bool,
    /// False when only the type, the sensitivity or the origin of the value changed.
    pub value_changed: bool,
    /// It is a secret that Coder does not reveal, so it only counts as changed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub uncompared: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<VariableState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<VariableState>,
}

pub struct Verdict {
    pub publishes: bool,
    pub changes: Vec<VariableChange>,
    pub diagnostics: Vec<Diagnostic>,
    /// Those in effect on each side.
    pub values: [Values; 2],
}

const NONE: &Strings = &Strings::new();

/// Takes `before` for the active version, and `after` for what is proposed in its place.
pub fn compare(before: &Snapshot, after: &Snapshot, secrets: &Secrets) -> Verdict {
    let outlines = [before, after].map(|side| side.contents.outline());
    let proposals = [before.proposal(&outlines[0]), after.proposal(&outlines[1])];
    let old = before.resolve(&proposals[0], &Predecessor::default()).identity;
    let predecessor = predecessor_of(&old, &proposals[0]);
    let resolution = after.resolve(&proposals[1], &predecessor);
    let new = &resolution.identity;
    let differences = new.since(&old, &after.contents.module, "");

    let both_stored = before.stored.is_some() && after.stored.is_some();
    let changed: BTreeSet<_> = differences.variables.iter().chain(&differences.uncompared).collect();
    let mut diagnostics =
        Vec::from_iter(predecessor.warn_of(&resolution.kept_in_sight(), "the later version"));
    let mut changes = Vec::new();
    for name in old.values.keys().chain(new.values.keys()).collect::<BTreeSet<_>>() {
        let (from, to) = (before.state(&old, name), after.state(new, name));
        let is_hidden = |side: &Identity| matches!(side.values.get(name), Some(InEffect::Hidden(_)));
        if both_stored && is_hidden(&old) && is_hidden(new)
            || differences.uncompared.binary_search(name).is_ok()
        {
            diagnostics.push(not_compared(name, both_stored));
        }
        let has_value = |state: &VariableState| state.origin != ValueOrigin::Unset;
        let (status, value_changed) = match (&from, &to) {
            (Some(from), Some(to)) => {
                let has_moved =
                    before.stored.is_none() && after.stored.is_none() && from.is_given() != to.is_given();
                if !changed.contains(name) && !has_moved && from.declared_like(to) {
                    continue;
                }
                (ChangeStatus::Changed, changed.contains(name))
            }
            (None, _) => (ChangeStatus::Added, to.as_ref().is_some_and(has_value)),
            (_, None) => (ChangeStatus::Removed, from.as_ref().is_some_and(has_value)),
        };
        let may_be_secret = |side: &Snapshot| {
            let module = &side.contents.module;
            module.variable(name).map_or(!module.complete, |variable| variable.sensitive)
        };
        let sensitive = secrets.hides(name) || may_be_secret(before) || may_be_secret(after);
        let mask = |mut state: VariableState| {
            state.value.take_if(|_| sensitive);
            secrets.screen([&mut state.value, &mut state.type_constraint].into_iter().flatten());
            state
        };
        let (before, after) = (from.map(mask), to.map(mask));
        let uncompared = differences.uncompared.contains(name);
        changes.push(VariableChange {
            status,
            name: name.clone(),
            sensitive,
            value_changed,
            uncompared,
            before,
            after,
        });
    }
    Verdict {
        publishes: !differences.is_empty(),
        changes,
        diagnostics,
        values: [old.values, resolution.identity.values],
    }
}

fn predecessor_of(old: &Identity, proposal: &Proposal) -> Predecessor {
    Predecessor {
        name: "the earlier version".to_owned(),
        content_hash: old.content_hash.to_owned(),
        values: old.values.clone(),
        // Nothing says who set a stored value. A source withdraws a value by dropping it.
        withdrawn: proposal.given.keys().map(|&name| name.to_owned()).collect(),
    }
}

/// What a push of `after` would say of its values, onto `before` or onto no template.
pub fn check_values(after: &Snapshot, before: Option<&Snapshot>) -> Vec<Diagnostic> {
    if after.stored.is_some() {
        return Vec::new();
    }
    let predecessor = before.map(|it| {
        let outline = it.contents.outline();
        let proposal = it.proposal(&outline);
        predecessor_of(&it.resolve(&proposal, &Predecessor::default()).identity, &proposal)
    });
    let outline = after.contents.outline();
    let mut diagnostics = after.proposal(&outline).resolve(&predecessor.unwrap_or_default()).diagnostics;
    // An earlier source that lacks the same value was given it some other way, and Coder carries it over.
    let earlier = before.map(|it| check_values(it, None)).unwrap_or_default();
    diagnostics.retain(|it| earlier.iter().all(|old| old.summary != it.summary));
    // A push may yet give the value.
    for missing in diagnostics.iter_mut().filter(|it| it.is(Code::VariableRequired)) {
        missing.severity = Severity::Warning;
    }
    diagnostics.extend(check_types(pairs(after.given()), &outline.module));
    let in_files = outline.values.iter().map(|it| (it.name.as_str(), Mention::InFile(it.location.clone())));
    let direct = after.given().keys().map(|name| (name.as_str(), Mention::Direct));
    diagnostics.extend(check_declared(in_files.chain(direct), &[&outline.module]));
    diagnostics
}

fn not_compared(name: &str, both_stored: bool) -> Diagnostic {
    let summary = format!("secret \"{name}\" cannot be compared, because Coder does not reveal it");
    Diagnostic::warning(Code::SecretNotCompared, summary).detail(if both_stored {
        "It may differ between the two versions."
    } else {
        "It counts as changed. Give it only when it changes: Coder carries it over to new versions."
    })
}

impl Snapshot {
    /// Those in effect, if it inherits nothing.
    pub fn values(&self) -> Values {
        let outline = self.contents.outline();
        self.resolve(&self.proposal(&outline), &Predecessor::default()).identity.values
    }

    fn given(&self) -> &Strings {
        self.given.as_ref().filter(|_| self.stored.is_none()).unwrap_or(NONE)
    }

    fn proposal<'a>(&'a self, outline: &'a Summary) -> Proposal<'a> {
        Proposal {
            reset: self.reset.as_deref().unwrap_or_default(),
            unknown: self.unknown_values.as_deref().unwrap_or_default(),
            ..Proposal::new(outline, self.given(), NONE)
        }
    }

    /// A version in Coder has its values already, and inherits nothing.
    fn resolve<'a>(&self, proposal: &'a Proposal, predecessor: &Predecessor) -> Resolution<'a> {
        let Some(stored) = &self.stored else { return proposal.resolve(predecessor) };
        let mut resolution = proposal.resolve(&Predecessor::default());
        resolution.identity.values.extend(stored_values(stored, |_| String::new()));
        resolution.identity.lists_all = true;
        resolution
    }

    fn state(&self, identity: &Identity, name: &str) -> Option<VariableState> {
        let (value, module) = (identity.values.get(name)?, &self.contents.module);
        let variable = module.variable(name);
        let (_, origin) = Inputs { module, values: &self.contents.values, given: self.given() }.resolve(name);
        let is_given = !matches!(value, InEffect::Default(_)) && origin != ValueOrigin::File;
        Some(VariableState {
            value: value.text().map(str::to_owned),
            origin: if is_given { ValueOrigin::Given } else { origin },
            type_constraint: variable.and_then(|variable| variable.type_constraint.clone()),
            sensitive: variable.is_some_and(|variable| variable.sensitive),
        })
    }
}

impl VariableState {
    fn is_given(&self) -> bool {
        matches!(self.origin, ValueOrigin::Given | ValueOrigin::File)
    }

    fn declared_like(&self, other: &Self) -> bool {
        let unspaced =
            |state: &Self| state.type_constraint.as_ref().map(|text| text.replace(char::is_whitespace, ""));
        self.sensitive == other.sensitive && unspaced(self) == unspaced(other)
    }
}
