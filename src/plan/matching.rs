//! Which existing version, if any, each entry stands for. Two entries never share one.

use super::desired::Push;
use super::differences;
use super::identity::Identity;
use super::memory::{Head, Memory};
use super::observed::{Asking, Observed, ObservedVersion};
use super::variables::Donor;

/// The ways to find a version, best first. Every entry tries one before any tries the next.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Way {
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
    pub way: Way,
}

pub struct Matcher<'a> {
    /// One for each entry; none while it is unknown.
    pub identities: &'a [Option<Identity<'a>>],
    pub heads: &'a [Head],
    pub memory: &'a Memory,
    pub observed: &'a Observed,
    pub push: Option<Push>,
}

impl<'a> Matcher<'a> {
    pub fn run(&self) -> Asking<Vec<Option<Match<'a>>>> {
        use Way::{Declared, History, Live, Name, Position, Server};
        let ways: &[Way] = match self.push {
            None => &[Name, Live, Position, Declared, History, Server],
            Some(Push { force: true }) => &[],
            // An unchanged push writes nothing, whatever name it gives.
            Some(_) => &[Live, Name, Server],
        };
        let mut order: Vec<_> = (self.identities.iter().enumerate())
            .filter_map(|(index, identity)| Some((index, identity.as_ref()?)))
            .collect();
        order.sort_by_key(|(_, identity)| !identity.entry.active);

        let mut matches: Vec<Option<Match>> = vec![None; self.identities.len()];
        for &way in ways {
            for &(index, identity) in &order {
                if matches[index].is_some() {
                    continue;
                }
                for version in self.candidates(way, index, identity)? {
                    let taken = matches.iter().flatten().any(|other| other.version.id == version.id);
                    if !taken && self.objections(index, identity, version)?.is_empty() {
                        matches[index] = Some(Match { version, way });
                        break;
                    }
                }
            }
        }
        Ok(matches)
    }

    fn candidates(&self, way: Way, index: usize, identity: &Identity) -> Asking<Vec<&'a ObservedVersion>> {
        let observed = self.observed;
        if let Some(name) = identity.entry.name.as_ref().filter(|_| self.push.is_none() || way != Way::Live) {
            // A name that is in use settles the matter: it is that version, or an error.
            if let Some(version) = observed.version_named(name)? {
                return Ok(if way == Way::Name { vec![version] } else { Vec::new() });
            }
        }
        let equal = self.memory.records.iter().rev().filter(|record| identity.matches(record));
        let ids: Vec<&str> = match way {
            Way::Name => Vec::new(),
            Way::Live if self.push.is_some() => return Ok(observed.live()?.into_iter().collect()),
            Way::Live if !identity.entry.active => Vec::new(),
            Way::Live => self.declared().filter(|id| observed.is_live(id)).collect(),
            Way::Position => self.heads.get(index).and_then(|head| head.id.as_deref()).into_iter().collect(),
            Way::Declared => self.declared().collect(),
            Way::History => equal.map(|record| record.id.as_str()).collect(),
            Way::Server => return self.strangers(identity),
        };
        let mut versions = ids.into_iter().filter_map(|id| observed.version(id).transpose());
        let mut versions: Vec<_> = versions.by_ref().collect::<Asking<_>>()?;
        versions.sort_by_key(|version| !(identity.entry.active && observed.is_live(&version.id)));
        Ok(versions)
    }

    /// The versions that entries stood for, and those that an unfinished apply meant them to.
    fn declared(&self) -> impl Iterator<Item = &'a str> {
        let attempts = self.memory.records.iter().filter(|record| record.attempt.is_some());
        self.heads
            .iter()
            .filter_map(|head| head.id.as_deref())
            .chain(attempts.map(|record| record.id.as_str()))
    }

    /// The unremembered versions that are worth a download: the live one, those named after these
    /// contents, and the newest, which is where a pipeline's staged version is.
    fn strangers(&self, identity: &Identity) -> Asking<Vec<&'a ObservedVersion>> {
        const MOST: usize = 5;
        let history = self.observed.history()?;
        let built = || history.iter().rev().filter(|version| version.is_built());
        let named = built().filter(|version| version.name.starts_with(identity.name_stem())).take(MOST);
        let versions = self.observed.live()?.into_iter().chain(named).chain(built().take(1));
        Ok(versions.filter(|version| self.memory.record(&version.id).is_none()).collect())
    }

    /// The entry that the one at `index` most likely continues.
    pub fn predecessor(&self, index: usize, identity: &Identity) -> Option<&'a Head> {
        let alike = |head: &&Head| head.active == identity.entry.active;
        let here = self.heads.get(index);
        here.filter(alike).or(self.heads.iter().find(alike)).or(here).or(self.heads.first())
    }

    /// Why the entry cannot stand for `version`. Empty if it can.
    pub fn objections(
        &self,
        index: usize,
        identity: &Identity,
        version: &ObservedVersion,
    ) -> Asking<Vec<String>> {
        let objection = |text: &str| Ok(vec![text.to_owned()]);
        let record = self.memory.record(&version.id);
        let is_declared = self.declared().any(|id| id == version.id);
        let is_live = self.observed.is_live(&version.id);
        if !(version.is_built() || is_declared && version.is_building()) {
            return objection("its build did not succeed");
        }
        let last = self.predecessor(index, identity).and_then(|head| self.memory.record(head.id.as_ref()?));
        let can_be_renamed = is_declared || is_live && (record.is_none() || last.is_none());
        if !can_be_renamed && identity.entry.name.as_ref().is_some_and(|name| *name != version.name) {
            return objection("it has another name");
        }
        if let Some(record) = record {
            if !identity.matches(record) {
                return objection("it has other contents, values, tags or triggers");
            }
        } else {
            // Coder knows nothing of triggers, so no stranger can satisfy one that has changed.
            if last.is_some_and(|last| !identity.changed_triggers(last).is_empty()) {
                return objection("a trigger changed");
            }
            let differences = differences::from_server(identity, version, self.observed)?;
            if !differences.is_empty() {
                return Ok(differences);
            }
        }
        // A live stranger may have inherited a value that the entry has since stopped giving.
        let is_settled = is_live && (record.is_some() || last.is_none());
        if is_declared || is_settled || self.is_staged_again(identity, version)? {
            return Ok(Vec::new());
        }
        let stale = Donor::live(self.observed)?.stale_in(version, identity, self.memory, self.observed)?;
        if stale.is_empty() {
            return Ok(Vec::new());
        }
        objection(&format!("what it inherited for {} may have changed since", differences::list(&stale)))
    }

    /// A push remembers nothing, so the newest version takes the place of its staged entry.
    fn is_staged_again(&self, identity: &Identity, version: &ObservedVersion) -> Asking<bool> {
        let is_newest = self.observed.history()?.last().is_some_and(|newest| newest.id == version.id);
        Ok(self.push.is_some() && !identity.entry.active && is_newest)
    }
}
