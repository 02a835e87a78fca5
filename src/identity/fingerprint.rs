//! A proposal in a form that can be stored. It recognizes the same proposal with no request to
//! Coder, and is the only trace of triggers and secrets.

use serde::{Deserialize, Serialize};

use super::tags::Tags;
use super::{Proposal, Strings, differing, digest, pairs};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fingerprint {
    pub content_hash: String,
    /// Variable name to a digest of its given value.
    pub values: Strings,
    pub tags: Strings,
    /// Trigger name to a digest of its value.
    pub triggers: Strings,
}

impl Proposal<'_> {
    /// A value that was a secret in `earlier` is never stored under the quick digest.
    pub fn fingerprint(&self, earlier: &Fingerprint) -> Fingerprint {
        let values = self.given.iter().map(|(&name, given)| {
            let secret = given.secret || earlier.values.get(name).is_some_and(|old| digest::is_slow(old));
            (name.to_owned(), digest::of_value(secret, self.salt, self.variable(name), given.text))
        });
        let triggers =
            pairs(&self.triggers).map(|(name, value)| (name.to_owned(), digest::quick(self.salt, value)));
        Fingerprint {
            content_hash: self.contents.content_hash.clone(),
            values: values.collect(),
            tags: self.tags.clone(),
            triggers: triggers.collect(),
        }
    }

    pub fn changed_triggers(&self, earlier: &Fingerprint) -> Vec<String> {
        differing(pairs(&earlier.triggers), pairs(&self.triggers), |_, digest, value| {
            digest::matches(digest, self.salt, value)
        })
    }

    /// Whether all but the values is the same.
    pub fn resembles(&self, earlier: &Fingerprint) -> bool {
        earlier.content_hash == self.contents.content_hash
            && Tags::Requested(&self.tags)
                .since(Tags::Requested(&earlier.tags), &self.contents.module)
                .is_empty()
            && self.changed_triggers(earlier).is_empty()
    }

    /// Whether it resembles `earlier`, and the values that both give are the same.
    pub fn may_repeat(&self, earlier: &Fingerprint) -> bool {
        self.resembles(earlier)
            && pairs(&earlier.values).all(|(name, digest)| {
                let matches = |text| digest::matches_value(digest, self.salt, self.variable(name), text);
                self.given.get(name).is_none_or(|given| matches(given.text))
            })
    }

    /// Whether it asks for exactly what `earlier` did. If not, it may still come to the same.
    pub fn repeats(&self, earlier: &Fingerprint) -> bool {
        let declared = earlier.values.keys().filter(|name| self.contents.module.may_declare(name));
        declared.eq(self.given.keys()) && self.may_repeat(earlier)
    }
}
