//! A version's identity: its content hash, given values, requested tags and triggers.

use std::collections::{BTreeMap, BTreeSet};

use super::desired::{Entry, Strings, Summary};
use super::digest;
use super::memory::Record;
use crate::terraform::Variable;

#[derive(Clone, Copy)]
pub struct Given<'a> {
    pub value: &'a str,
    pub secret: bool,
}

pub struct Identity<'a> {
    pub entry: &'a Entry,
    pub contents: &'a Summary,
    /// Without the names that are not declared. Coder drops those, so they must not publish.
    pub values: BTreeMap<&'a str, Given<'a>>,
    pub tags: Strings,
    salt: &'a str,
}

impl Summary {
    pub fn variable(&self, name: &str) -> Option<&Variable> {
        self.module.variables.iter().find(|variable| variable.name == name)
    }

    pub fn may_declare(&self, name: &str) -> bool {
        !self.module.complete || self.variable(name).is_some()
    }
}

/// The keys that only one side has, or whose values `same` tells apart.
pub fn differing<'a, A, B>(
    before: impl IntoIterator<Item = (&'a str, A)>,
    after: impl IntoIterator<Item = (&'a str, B)>,
    same: impl Fn(&A, &B) -> bool,
) -> Vec<String> {
    let mut before: BTreeMap<_, _> = before.into_iter().collect();
    let mut keys = BTreeSet::new();
    for (key, new) in after {
        if !before.remove(key).is_some_and(|old| same(&old, &new)) {
            keys.insert(key);
        }
    }
    keys.extend(before.into_keys());
    keys.into_iter().map(str::to_owned).collect()
}

pub fn pairs(map: &Strings) -> impl Iterator<Item = (&str, &str)> {
    map.iter().map(|(key, value)| (key.as_str(), value.as_str()))
}

impl<'a> Identity<'a> {
    pub fn new(entry: &'a Entry, contents: &'a Summary, tags: Strings, salt: &'a str) -> Self {
        // A declaration that could not be read may be a sensitive one.
        let sensitive = |name| contents.variable(name).is_none_or(|variable| variable.sensitive);
        let values = (contents.values.iter().map(|file| (file.name.as_str(), file.value.as_str())))
            .chain(pairs(&entry.tf_vars))
            .map(|(name, value)| (name, Given { value, secret: sensitive(name) }))
            .chain(pairs(&entry.sensitive_tf_vars).map(|(name, value)| (name, Given { value, secret: true })))
            .filter(|(name, _)| contents.may_declare(name))
            .collect();
        Self { entry, contents, values, tags, salt }
    }

    pub fn digest(&self, given: Given) -> String {
        if given.secret {
            digest::slow(self.salt, given.value)
        } else {
            digest::quick(self.salt, given.value)
        }
    }

    pub fn changed_values(&self, record: &Record) -> Vec<String> {
        differing(
            pairs(&record.values).filter(|(name, _)| self.contents.may_declare(name)),
            self.values.iter().map(|(name, given)| (*name, given.value)),
            |digest, value| digest::matches(digest, self.salt, value),
        )
    }

    pub fn changed_tags(&self, record: &Record) -> Vec<String> {
        differing(pairs(&record.tags), pairs(&self.tags), |old, new| old == new)
    }

    pub fn changed_triggers(&self, record: &Record) -> Vec<String> {
        differing(pairs(&record.triggers), pairs(&self.entry.triggers), |digest, value| {
            digest::matches(digest, self.salt, value)
        })
    }

    pub fn matches(&self, record: &Record) -> bool {
        record.content_hash == self.contents.content_hash
            && self.changed_tags(record).is_empty()
            && self.changed_triggers(record).is_empty()
            && self.changed_values(record).is_empty()
    }

    /// `base` with this identity written into it.
    pub fn record(&self, base: Record) -> Record {
        let digest = |(name, given): (&&str, &Given)| {
            // A value that was a secret once is never stored under the quick digest.
            let secret = given.secret || base.values.get(*name).is_some_and(|old| digest::is_slow(old));
            ((*name).to_owned(), self.digest(Given { secret, ..*given }))
        };
        Record {
            content_hash: self.contents.content_hash.clone(),
            values: self.values.iter().map(digest).collect(),
            tags: self.tags.clone(),
            triggers: pairs(&self.entry.triggers)
                .map(|(name, value)| (name.to_owned(), digest::quick(self.salt, value)))
                .collect(),
            has_message: self.entry.message.is_some(),
            ..base
        }
    }

    /// The start of every name that is generated for these contents.
    pub fn name_stem(&self) -> &'a str {
        self.contents.content_hash.get(..12).unwrap_or(&self.contents.content_hash)
    }
}
