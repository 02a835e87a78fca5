//! How the variables of two templates differ.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::ChangeStatus;
use crate::terraform::{Inputs, Secrets, ValueOrigin, same_value};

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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<VariableState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<VariableState>,
}

/// The changes, and whether any is to a given value, which is part of a version's identity.
pub fn compare(before: Inputs, after: Inputs, secrets: &Secrets) -> (Vec<VariableChange>, bool) {
    let mut names = BTreeSet::new();
    for side in [before, after] {
        names.extend(side.module.variables.iter().map(|variable| &variable.name));
        names.extend(side.values.iter().map(|value| &value.name).chain(side.given.keys()));
    }
    let mut changes = Vec::new();
    let mut given_differ = false;
    for name in names {
        let (old, new) = (state(before, name), state(after, name));
        let declared = after.module.variable(name).or(before.module.variable(name));
        let [old_value, new_value] =
            [&old, &new].map(|state| state.as_ref().and_then(|state| state.value.as_deref()));
        let value_changed = match (declared, old_value, new_value) {
            (Some(variable), Some(old), Some(new)) => !same_value(variable, old, new),
            _ => old_value != new_value,
        };
        let [was_given, is_given] =
            [&old, &new].map(|state| state.as_ref().is_some_and(VariableState::is_given));
        given_differ |= was_given != is_given || is_given && value_changed;
        let status = match (&old, &new) {
            (None, None) => continue,
            (None, _) => ChangeStatus::Added,
            (_, None) => ChangeStatus::Removed,
            (Some(old), Some(new)) if !value_changed && was_given == is_given && old.declared_like(new) => {
                continue;
            }
            _ => ChangeStatus::Changed,
        };
        let may_be_secret = |side: Inputs| {
            side.module.variable(name).map_or(!side.module.complete, |variable| variable.sensitive)
        };
        let sensitive = secrets.hides(name) || may_be_secret(before) || may_be_secret(after);
        let mask =
            |state: VariableState| VariableState { value: state.value.filter(|_| !sensitive), ..state };
        let (before, after) = (old.map(mask), new.map(mask));
        changes.push(VariableChange { status, name: name.clone(), sensitive, value_changed, before, after });
    }
    (changes, given_differ)
}

/// Coder drops a value for an undeclared name. In a module that was read in part, any name may be declared.
fn state(side: Inputs, name: &str) -> Option<VariableState> {
    let variable = side.module.variable(name);
    let (value, origin) = side.resolve(name);
    (variable.is_some() || value.is_some() && !side.module.complete).then(|| VariableState {
        value: value.map(str::to_owned),
        origin,
        type_constraint: variable.and_then(|variable| variable.type_constraint.clone()),
        sensitive: variable.is_some_and(|variable| variable.sensitive),
    })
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
