//! The one answer to "is this the same version?". Two versions are the same when Coder would get the
//! same files, the same values in effect and the same tags, and their triggers agree.
//!
//! A [`Proposal`] is what someone asks for. With the [`Predecessor`] that it would inherit values from, it
//! comes to an [`Identity`], which can be compared with that of any other version.

mod differences;
pub mod digest;
mod fingerprint;
mod given;
mod proposal;
pub mod tags;

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use differences::Differences;
pub use fingerprint::Fingerprint;
pub use given::{Mention, check_declared, check_not_empty, check_secrecy, check_shared, check_types};
pub use proposal::{Given, Predecessor, Proposal, Resolution, SentVariable};
use tags::Tags;

use crate::terraform::{Module, Variable};

pub type Strings = BTreeMap<String, String>;

/// A variable as Coder keeps it. A sensitive one's value and default are placeholders.
#[derive(Clone, Debug, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct StoredVariable {
    pub name: String,
    pub value: String,
    pub default_value: String,
    pub sensitive: bool,
}

/// The value that a version's variable has, however it came by it.
#[derive(Clone, Debug, PartialEq)]
pub enum InEffect {
    /// Its default, with the text if it has one that can be worked out.
    Default(Option<String>),
    Text(String),
    /// A secret that Coder does not reveal. Equal tokens stand for equal values. A token is the
    /// value's digest where that is known.
    Hidden(String),
}

/// Variables by name.
pub type Values = BTreeMap<String, InEffect>;

impl InEffect {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Default(text) => text.as_deref(),
            Self::Text(text) => Some(text),
            Self::Hidden(_) => None,
        }
    }

    /// Whether two values of a variable are the same, if there is a way to know.
    fn equals(&self, other: &Self, variable: Option<&Variable>, salt: &str) -> Option<bool> {
        match (self, other) {
            (Self::Hidden(a), Self::Hidden(b)) => {
                (a == b || digest::is_slow(a) && digest::is_slow(b)).then_some(a == b)
            }
            (Self::Hidden(token), known) | (known, Self::Hidden(token)) => {
                let text = known.text().filter(|_| digest::is_slow(token))?;
                Some(digest::matches_value(token, salt, variable, text))
            }
            _ => Some(match (self.text(), other.text()) {
                (Some(a), Some(b)) => variable.map_or(a == b, |variable| variable.same_value(a, b)),
                _ => matches!((self, other), (Self::Default(_), Self::Default(_))),
            }),
        }
    }
}

/// The values of a version in Coder. `token` gives what stands for the secret of that name.
pub fn stored_values(variables: &[StoredVariable], token: impl Fn(&str) -> String) -> Values {
    let in_effect = |stored: &StoredVariable| match stored {
        StoredVariable { sensitive: true, name, .. } => InEffect::Hidden(token(name)),
        StoredVariable { value, default_value, .. } if value == default_value => {
            InEffect::Default(Some(value.clone()))
        }
        StoredVariable { value, .. } => InEffect::Text(value.clone()),
    };
    variables.iter().map(|stored| (stored.name.clone(), in_effect(stored))).collect()
}

pub struct Identity<'a> {
    pub content_hash: &'a str,
    /// Only to say which files differ.
    pub manifest: &'a Strings,
    pub values: Values,
    /// False when more variables may be declared than `values` lists.
    pub lists_all: bool,
    pub tags: Tags<'a>,
}

impl Identity<'_> {
    /// What sets this apart from an `earlier` version. `module` is this one's.
    pub fn since(&self, earlier: &Identity, module: &Module, salt: &str) -> Differences {
        let mut differences =
            Differences { tags: self.tags.since(earlier.tags, module), ..Default::default() };
        if self.content_hash != earlier.content_hash {
            differences.files = differences::files(earlier.manifest, self.manifest);
        }
        for (name, value) in &self.values {
            // A variable that is new comes with a change to the files.
            let is_same = (earlier.values.get(name))
                .map_or(Some(earlier.lists_all), |old| old.equals(value, module.variable(name), salt));
            match is_same {
                Some(true) => {}
                Some(false) => differences.variables.push(name.clone()),
                None => differences.uncompared.push(name.clone()),
            }
        }
        differences
    }
}

/// The keys that only one side has, or whose values `same` tells apart.
pub fn differing<'a, A, B>(
    before: impl IntoIterator<Item = (&'a str, A)>,
    after: impl IntoIterator<Item = (&'a str, B)>,
    same: impl Fn(&str, &A, &B) -> bool,
) -> Vec<String> {
    let mut before: BTreeMap<_, _> = before.into_iter().collect();
    let mut keys = BTreeSet::new();
    for (key, new) in after {
        if !before.remove(key).is_some_and(|old| same(key, &old, &new)) {
            keys.insert(key);
        }
    }
    keys.extend(before.into_keys());
    keys.into_iter().map(str::to_owned).collect()
}

pub fn pairs(map: &Strings) -> impl Iterator<Item = (&str, &str)> {
    map.iter().map(|(key, value)| (key.as_str(), value.as_str()))
}
