//! Which existing version, if any, each entry stands for. Two entries never share one.

use super::known::Known;
use crate::identity::{Differences, InEffect, Predecessor, Proposal, digest};
use crate::plan::history::published;
use crate::plan::inputs::desired::{Entry, OnDrift, Policy};
use crate::plan::inputs::memory::{Overlap, Record, RememberedEntry};
use crate::plan::inputs::observed::{ObservedVersion, OrNeed};
use crate::plan::marks::Mark;

/// Where to look for a version, best first. Every entry tries one before any tries the next.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Lookup {
    Name,
    /// An active entry keeps the live version, even if an equal one stands at its position.
    Live,
    Position,
    Declared,
    History,
    /// A version that is not remembered: made by a pipeline, or before an import.
    Server,
}

#[derive(Clone, Copy)]
pub struct Match<'a> {
    pub version: &'a ObservedVersion,
    pub lookup: Lookup,
}

/// An entry of which all is known.
pub struct Wanted<'a> {
    pub index: usize,
    pub entry: &'a Entry,
    pub proposal: Proposal<'a>,
}

/// Why an entry cannot stand for a version.
pub enum Objection {
    Because(&'static str),
    Differs(Differences),
}

impl Objection {
    pub fn phrases(&self) -> Vec<String> {
        match self {
            Self::Because(reason) => vec![(*reason).to_owned()],
            Self::Differs(differences) => differences.phrases(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Matcher<'a> {
    pub remembered: &'a [RememberedEntry],
    pub known: Known<'a>,
    pub policy: Policy,
    pub on_drift: OnDrift,
    pub overlap: Option<&'a Overlap>,
}

impl<'a> Matcher<'a> {
    /// What an entry comes to. Where the policy says so, it takes the tags of `earlier`.
    pub fn wanted<'b>(
        &self,
        index: usize,
        entry: &'b Entry,
        earlier: impl Fn() -> OrNeed<Option<&'a ObservedVersion>>,
    ) -> OrNeed<Option<Wanted<'b>>>
    where
        'a: 'b,
    {
        let Some(contents) = entry.contents.as_ref().filter(|_| !entry.unknown) else { return Ok(None) };
        let inherits_tags = self.policy.inherits_tags && entry.provisioner_tags.is_empty();
        let proposal = Proposal {
            reset: &entry.reset,
            unknown: &entry.unknown_values,
            tags: if inherits_tags {
                self.known.tags_of(earlier()?)?
            } else {
                entry.provisioner_tags.clone()
            },
            triggers: entry.triggers.clone(),
            salt: &self.known.memory.salt,
            ..Proposal::new(contents, &entry.tf_vars, &entry.sensitive_tf_vars)
        };
        Ok(Some(Wanted { index, entry, proposal }))
    }

    /// One result for each of `wanted`, of which the earlier have the first choice.
    pub fn run(&self, wanted: &[Wanted]) -> OrNeed<Vec<Option<Match<'a>>>> {
        use Lookup::{Declared, History, Live, Name, Position, Server};
        let lookups: &[Lookup] = match self.policy {
            Policy { rebuilds: true, .. } => &[],
            Policy { relabels: true, .. } => &[Name, Live, Position, Declared, History, Server],
            // The live version is kept under any name, so that an unchanged run writes nothing.
            _ => &[Live, Name, Position, Declared, History, Server],
        };
        let mut matches: Vec<Option<Match>> = vec![None; wanted.len()];
        for &lookup in lookups {
            for (at, wanted) in wanted.iter().enumerate() {
                if matches[at].is_some() {
                    continue;
                }
                for version in self.candidates(lookup, wanted)? {
                    let taken = matches.iter().flatten().any(|other| other.version.id == version.id);
                    if !taken && self.objection(wanted, version)?.is_none() {
                        matches[at] = Some(Match { version, lookup });
                        break;
                    }
                }
            }
        }
        Ok(matches)
    }

    fn candidates(&self, lookup: Lookup, wanted: &Wanted) -> OrNeed<Vec<&'a ObservedVersion>> {
        let (Known { memory, observed }, Wanted { index, entry, proposal }) = (self.known, wanted);
        if lookup == Lookup::Live && !self.policy.relabels {
            return Ok(observed.live()?.into_iter().collect());
        }
        // A name that is in use settles the matter: it is that version, or an error.
        if let Some(name) = &entry.name
            && let Some(version) = observed.version_named(name)?
        {
            return Ok(if lookup == Lookup::Name { vec![version] } else { Vec::new() });
        }
        let ids: Vec<&str> = match lookup {
            Lookup::Name => Vec::new(),
            Lookup::Live => self.declared().filter(|id| entry.active && observed.is_live(id)).collect(),
            Lookup::Position => {
                self.remembered.get(*index).and_then(|it| it.id.as_deref()).into_iter().collect()
            }
            Lookup::Declared => self.declared().collect(),
            Lookup::History => {
                let alike =
                    memory.records.iter().rev().filter(|record| proposal.may_repeat(&record.fingerprint));
                alike.map(|record| record.id.as_str()).collect()
            }
            Lookup::Server => return self.unrecorded(proposal),
        };
        let versions = ids.into_iter().filter_map(|id| observed.version(id).transpose());
        let mut versions: Vec<_> = versions.collect::<OrNeed<_>>()?;
        versions.sort_by_key(|version| !(entry.active && observed.is_live(&version.id)));
        Ok(versions)
    }

    /// The versions that entries stood for, and those that an unfinished apply meant them to.
    fn declared(&self) -> impl Iterator<Item = &'a str> {
        let attempts = self.known.memory.records.iter().filter(|record| record.attempt.is_some());
        self.remembered
            .iter()
            .filter_map(|it| it.id.as_deref())
            .chain(attempts.map(|record| record.id.as_str()))
    }

    /// The unremembered versions that are worth a download: the live one, those named after these
    /// contents, and the newest, which is where a pipeline's staged version is.
    fn unrecorded(&self, proposal: &Proposal) -> OrNeed<Vec<&'a ObservedVersion>> {
        const MOST: usize = 5;
        let Known { memory, observed } = self.known;
        let history = observed.history()?;
        let built = || history.iter().rev().filter(|version| version.is_built());
        let named =
            built().filter(|version| version.name.starts_with(proposal.contents.name_stem())).take(MOST);
        // A source that a person has overruled is not built again, whatever its version is called.
        let held = built().filter(|version| observed.mark_of(version) == Some(Mark::Held)).take(MOST);
        let overruled = held.chain(published::last(observed)?);
        let versions = observed.live()?.into_iter().chain(named).chain(built().take(1)).chain(overruled);
        Ok(versions.filter(|version| memory.record(&version.id).is_none()).collect())
    }

    /// The entry that this one most likely continues, with the record of its version.
    pub fn predecessor(&self, wanted: &Wanted) -> Option<(&'a RememberedEntry, &'a Record)> {
        let alike = |it: &&RememberedEntry| it.active == wanted.entry.active;
        let here = self.remembered.get(wanted.index);
        let entry =
            here.filter(alike).or(self.remembered.iter().find(alike)).or(here).or(self.remembered.first())?;
        Some((entry, self.known.memory.record(entry.id.as_ref()?)?))
    }

    pub fn objection(&self, wanted: &Wanted, version: &ObservedVersion) -> OrNeed<Option<Objection>> {
        let because = |reason| Ok(Some(Objection::Because(reason)));
        let (Known { memory, observed }, Wanted { entry, proposal, .. }) = (self.known, wanted);
        let record = memory.record(&version.id).map(|record| &record.fingerprint);
        let last = self.predecessor(wanted).map(|(_, record)| &record.fingerprint);
        let is_declared = self.declared().any(|id| id == version.id);
        let is_live = observed.is_live(&version.id);
        if !(version.is_built() || is_declared && version.is_building()) {
            return because("its build did not succeed");
        }
        let can_be_renamed =
            is_declared || self.is_shared(wanted, version) || is_live && (record.is_none() || last.is_none());
        if !can_be_renamed && entry.name.as_ref().is_some_and(|name| *name != version.name) {
            return because("it has another name");
        }
        if (is_declared || is_live) && record.is_some_and(|record| proposal.repeats(record)) {
            return Ok(None);
        }
        // Until a build is over, Coder does not say what values it has.
        if version.is_building() || record.is_some_and(|record| !proposal.resembles(record)) {
            return because("it has other contents, values, tags or triggers");
        }
        let predecessor = self.predecessor_for(version, wanted, is_declared)?;
        let mut differences =
            self.known.differences(version, &proposal.contents.manifest, proposal, &predecessor)?;
        if let (None, Some(last)) = (record, last) {
            // Coder knows nothing of triggers, so no unrecorded version can satisfy one that has changed.
            differences.triggers = proposal.changed_triggers(last);
        }
        if entry.adopt_secrets && (is_declared || is_live) {
            // A secret that was given before and has changed is a rotation.
            let was_given =
                |name: &String| last.and_then(|it| it.values.get(name)).is_some_and(|it| digest::is_slow(it));
            differences.uncompared.retain(was_given);
        }
        Ok((!differences.is_empty()).then_some(Objection::Differs(differences)))
    }

    fn has_awaited(&self, version: &ObservedVersion) -> bool {
        self.overlap.is_some_and(|overlap| overlap.awaited.contains(&version.id))
    }

    /// Whether the version was built while this run was under way.
    fn is_concurrent(&self, version: &ObservedVersion) -> bool {
        let since = |overlap: &Overlap| self.known.observed.versions.iter().skip(overlap.versions_seen);
        self.has_awaited(version) || self.overlap.into_iter().flat_map(since).any(|it| it.id == version.id)
    }

    /// Whether the version is such a one, and still has the name that it was built under.
    pub fn is_shared(&self, wanted: &Wanted, version: &ObservedVersion) -> bool {
        self.is_concurrent(version) && version.name.starts_with(wanted.proposal.contents.name_stem())
    }

    /// Another run's build that may turn out to be this entry's version. Until it is over, Coder shows
    /// only its name and tags. A given secret could never be compared.
    pub fn concurrent_build(&self, Wanted { proposal, .. }: &Wanted) -> OrNeed<Option<&'a ObservedVersion>> {
        if self.policy.rebuilds || proposal.given.values().any(|given| given.secret) {
            return Ok(None);
        }
        Ok(self.known.observed.history()?.iter().rfind(|version| {
            version.is_building()
                && version.name.starts_with(proposal.contents.name_stem())
                && !self.has_awaited(version)
                && self.known.memory.record(&version.id).is_none()
                && proposal.has_tags_of(&version.tags)
        }))
    }

    /// A version that an entry stands for already keeps what it inherited. Any other must have what a
    /// new build would inherit, or going back to it would silently revert a value.
    fn predecessor_for(
        &self,
        version: &ObservedVersion,
        wanted: &Wanted,
        is_declared: bool,
    ) -> OrNeed<Predecessor> {
        let Known { memory, observed } = self.known;
        let own = || self.known.predecessor(version, &wanted.proposal);
        // With no memory, the newest version takes the place of a staged entry.
        let is_staged = !self.policy.remembers && !wanted.entry.active;
        if is_declared
            || is_staged && observed.history()?.last().is_some_and(|newest| newest.id == version.id)
        {
            return own();
        }
        let mut live = self.known.live_predecessor(&wanted.proposal)?;
        if self.is_concurrent(version) && observed.mark_of(version).is_none_or(Mark::is_on_its_way) {
            // It is about to go live, and a build after that would inherit its secrets.
            live.values
                .extend(own()?.values.into_iter().filter(|(_, value)| matches!(value, InEffect::Hidden(_))));
        }
        if memory.record(&version.id).is_none() {
            return Ok(live);
        }
        // There is nothing to revert in a variable that the live version does not have.
        let Predecessor { mut values, mut withdrawn, content_hash, .. } = own()?;
        withdrawn.retain(|name| !live.values.contains_key(name));
        values.extend(live.values);
        withdrawn.extend(live.withdrawn);
        Ok(Predecessor { values, withdrawn, content_hash, ..live })
    }
}
