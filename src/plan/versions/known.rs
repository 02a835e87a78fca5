//! What is known of the versions that exist, from Coder and from memory, in the terms of [`crate::identity`].

use crate::identity::tags::{self, Tags};
use crate::identity::{
    Differences, Identity, InEffect, Predecessor, Proposal, Strings, Values, digest, stored_values,
};
use crate::plan::inputs::memory::{Memory, Record};
use crate::plan::inputs::observed::{Observed, ObservedVersion, OrNeed};

#[derive(Clone, Copy)]
pub struct Known<'a> {
    pub memory: &'a Memory,
    pub observed: &'a Observed,
}

impl Known<'_> {
    /// A secret that no record knows is told apart by its version's id.
    fn values_of(self, version: &ObservedVersion) -> OrNeed<Values> {
        let record = self.memory.record(&version.id);
        let token =
            |name: &str| record.and_then(|record| record.origins.get(name)).unwrap_or(&version.id).clone();
        Ok(stored_values(self.observed.variables_of(version)?, token))
    }

    pub fn predecessor(self, version: &ObservedVersion, proposal: &Proposal) -> OrNeed<Predecessor> {
        let values = self.values_of(version)?;
        let was_given = |(name, value): &(&String, &InEffect)| {
            let InEffect::Text(text) = value else { return false };
            let mut digests =
                self.memory.records.iter().filter_map(|record| record.fingerprint.values.get(*name));
            digests.any(|digest| digest::matches_value(digest, proposal.salt, proposal.variable(name), text))
        };
        let withdrawn = values.iter().filter(was_given).map(|(name, _)| name.clone()).collect();
        let content_hash = match self.memory.record(&version.id) {
            Some(record) => Some(&record.fingerprint.content_hash),
            None => self.observed.contents_of(version)?.map(|contents| &contents.content_hash),
        };
        let name = format!("the active version, {}", version.name);
        Ok(Predecessor { name, content_hash: content_hash.cloned().unwrap_or_default(), values, withdrawn })
    }

    /// What a build would inherit from.
    pub fn live_predecessor(self, proposal: &Proposal) -> OrNeed<Predecessor> {
        self.observed.live()?.map_or(Ok(Predecessor::default()), |live| self.predecessor(live, proposal))
    }

    /// What sets `proposal`, inheriting from `predecessor`, apart from `version`. A remembered version's
    /// files are not downloaded, so `manifest` has to name them.
    pub fn differences(
        self,
        version: &ObservedVersion,
        manifest: &Strings,
        proposal: &Proposal,
        predecessor: &Predecessor,
    ) -> OrNeed<Differences> {
        let remembered = self.memory.record(&version.id).map(|Record { fingerprint, .. }| fingerprint);
        let (content_hash, manifest, tags) = match remembered {
            Some(fingerprint) => (&fingerprint.content_hash, manifest, Tags::Requested(&fingerprint.tags)),
            None => match self.observed.contents_of(version)? {
                Some(contents) => (&contents.content_hash, &contents.manifest, Tags::OfJob(&version.tags)),
                None => {
                    let files = vec![format!("the files of version {} cannot be read", version.name)];
                    return Ok(Differences { files, ..Differences::default() });
                }
            },
        };
        let theirs =
            Identity { content_hash, manifest, values: self.values_of(version)?, lists_all: true, tags };
        let differences =
            proposal.resolve(predecessor).identity.since(&theirs, &proposal.contents.module, proposal.salt);
        let triggers = remembered.map(|fingerprint| proposal.changed_triggers(fingerprint));
        Ok(Differences { triggers: triggers.unwrap_or_default(), ..differences })
    }

    /// Whether `proposal` is known to differ from `version` even if it inherits from it.
    pub fn shows_difference(self, version: &ObservedVersion, proposal: &Proposal) -> OrNeed<bool> {
        let predecessor = self.predecessor(version, proposal)?;
        Ok(self.differences(version, &proposal.contents.manifest, proposal, &predecessor)?.are_visible())
    }

    /// The stored file of a version that is known to have these contents. It asks for nothing more, since
    /// the search for an equal version has looked at the likely ones.
    pub fn file_with(self, content_hash: &str) -> Option<String> {
        let has_them = |version: &&ObservedVersion| {
            let remembered = self.memory.record(&version.id).map(|it| &it.fingerprint.content_hash);
            let downloaded =
                self.observed.contents.get(&version.file_id).and_then(|it| Some(&it.as_ref()?.content_hash));
            remembered.or(downloaded).is_some_and(|hash| hash == content_hash)
        };
        self.observed.versions.iter().rfind(has_them).map(|version| version.file_id.clone())
    }

    /// The tags that a version was requested with. Those that came from its source are left for the new
    /// source to set.
    pub fn tags_of(self, version: Option<&ObservedVersion>) -> OrNeed<Strings> {
        let Some(version) = version else { return Ok(Strings::new()) };
        let from_source =
            self.observed.contents_of(version)?.map(|contents| &contents.module.workspace_tags[..]);
        Ok(tags::requested_for(&version.tags, from_source.unwrap_or_default()))
    }
}

/// The tokens that will stand for a new version's secrets once Coder hides them.
pub fn origins(proposal: &Proposal, values: &Values) -> Strings {
    let token = |(name, value): (&String, &InEffect)| {
        let variable = proposal.variable(name);
        let token = match value {
            InEffect::Hidden(token) => token.clone(),
            _ if variable.is_some_and(|variable| !variable.sensitive) => return None,
            _ => digest::of_value(true, proposal.salt, variable, value.text()?),
        };
        Some((name.clone(), token))
    };
    values.iter().filter_map(token).collect()
}
