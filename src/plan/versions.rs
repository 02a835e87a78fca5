//! The steps that give every entry its version.

use serde::Serialize;
use tsify::Tsify;

use super::desired::{Entry, Push};
use super::differences;
use super::identity::Identity;
use super::matching::{Match, Matcher, Way};
use super::memory::{Head, Memory, Record};
use super::observed::{Asking, Observed};
use super::step::{Action, Step};
use super::tags;
use super::variables::{Donor, check_given};
use crate::diagnostic::Diagnostic;

/// What an entry comes to.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct PlannedVersion {
    /// Absent for a version that is yet to be built.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    pub name: String,
    pub message: String,
    /// Why the entry moves to another version. Absent if it stays.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Nothing that is still unknown can change this outcome.
    pub certain: bool,
}

#[derive(Default)]
pub struct Outcome {
    pub version: PlannedVersion,
    pub record: Record,
    pub steps: Vec<Step>,
    pub diagnostics: Vec<Diagnostic>,
}

struct Planner<'a> {
    matcher: Matcher<'a>,
    /// Names that this plan gives out.
    names: Vec<String>,
    /// On create, the version that the other entries will inherit from.
    first: Option<Donor>,
}

/// One outcome for each entry, in order.
pub fn plan(
    entries: &[Entry],
    heads: &[Head],
    memory: &Memory,
    observed: &Observed,
    push: Option<Push>,
) -> Asking<Vec<Outcome>> {
    let mut identities = Vec::new();
    for entry in entries {
        let keeps_tags = push.is_some() && entry.provisioner_tags.is_empty();
        let tags = if keeps_tags { tags::of_live_version(observed)? } else { entry.provisioner_tags.clone() };
        let contents = entry.contents.as_ref().filter(|_| !entry.unknown);
        identities.push(contents.map(|contents| Identity::new(entry, contents, tags, &memory.salt)));
    }
    let matcher = Matcher { identities: &identities, heads, memory, observed, push };
    let matches = matcher.run()?;
    let names = entries.iter().filter_map(|entry| entry.name.clone()).collect();
    let mut planner = Planner { matcher, names, first: None };

    let all_known = identities.iter().all(Option::is_some);
    let mut outcomes: Vec<_> = entries.iter().map(|_| Outcome::default()).collect();
    let mut order: Vec<_> = (0..entries.len()).collect();
    order.sort_by_key(|&index| !entries[index].active);
    for index in order {
        let (entry, outcome) = (&entries[index], &mut outcomes[index]);
        if let Some(identity) = &identities[index] {
            *outcome = match matches[index] {
                Some(found) => planner.keep(index, identity, found)?,
                None => planner.build(index, identity)?,
            };
            // An unknown entry may yet turn out to have the better claim to a version.
            let is_safe = |found: Match| {
                found.way <= Way::Position && (entry.active || !observed.is_live(&found.version.id))
            };
            outcome.version.certain &= all_known || matches[index].is_some_and(is_safe);
        }
        if let Some(contents) = &entry.contents {
            outcome.diagnostics.extend(check_given(entry, contents, push.is_none()));
        }
        for diagnostic in outcome.diagnostics.iter_mut().filter(|_| push.is_none()) {
            let prop = diagnostic.attribute.as_deref().unwrap_or("tfVars");
            diagnostic.attribute = Some(format!("versions.{index}.{prop}"));
        }
    }
    Ok(outcomes)
}

impl Planner<'_> {
    /// What changed since the entry's last version or, failing that, from the live one.
    fn changes(&self, index: usize, identity: &Identity) -> Asking<Vec<String>> {
        let Matcher { memory, observed, .. } = self.matcher;
        let head = self.matcher.predecessor(index, identity);
        if let Some((head, record)) = head.and_then(|head| Some((head, memory.record(head.id.as_ref()?)?))) {
            return Ok(differences::from_record(identity, record, &head.manifest));
        }
        observed.live()?.map_or(Ok(Vec::new()), |live| differences::from_server(identity, live, observed))
    }

    fn keep(&self, index: usize, identity: &Identity, Match { version, .. }: Match) -> Asking<Outcome> {
        let Matcher { heads, memory, observed, push, .. } = self.matcher;
        let (entry, known) = (identity.entry, memory.record(&version.id));
        let mut outcome = Outcome::default();
        let (mut name, mut message) = (version.name.clone(), version.message.clone());
        if push.is_none() {
            name = entry.name.clone().unwrap_or(name);
            let dropped = known.is_some_and(|record| record.has_message).then(String::new);
            message = entry.message.clone().or(dropped).unwrap_or(message);
        } else if let Some(unused) = entry.name.as_ref().filter(|wanted| **wanted != name) {
            outcome.diagnostics.push(
                Diagnostic::warning("name-unused", format!("no version named \"{unused}\" is made"))
                    .detail(format!("Version {name} is the same already. Pass --force to build anyway.")),
            );
        }
        if version.is_building() {
            let reason = format!("Wait for version {}, which an earlier run began", version.name);
            outcome.steps.push(Action::Await { entry: index }.because(reason));
        }
        if version.archived {
            outcome
                .steps
                .push(Action::Unarchive { entry: index }.because(format!("Unarchive version {name}")));
        }
        if name != version.name || message != version.message {
            let reason = format!("Update the name and message of version {}", version.name);
            let label = Action::Label { entry: index, name: name.clone(), message: message.clone() };
            outcome.steps.push(label.because(reason));
        }
        let stays = heads.iter().any(|head| head.id.as_ref() == Some(&version.id));
        let reason = if stays || known.is_none() && observed.is_live(&version.id) {
            None
        } else {
            Some(sentence(&format!("Reuse version {name}"), &self.changes(index, identity)?))
        };
        let id = version.id.clone();
        outcome.record =
            identity.record(known.cloned().unwrap_or(Record { id: id.clone(), ..Record::default() }));
        outcome.version = PlannedVersion { id: Some(id), name, message, reason, certain: version.is_built() };
        Ok(outcome)
    }

    fn build(&mut self, index: usize, identity: &Identity) -> Asking<Outcome> {
        let Matcher { memory, observed, .. } = self.matcher;
        let entry = identity.entry;
        let is_first = observed.template.is_none() && (entry.active || self.matcher.push.is_some());
        let mut resolved = match &self.first {
            Some(first) => first.resolve(identity, memory),
            None => Donor::live(observed)?.resolve(identity, memory),
        };
        if observed.template.is_none() && !is_first && self.first.is_none() {
            // What it will inherit depends on an entry that is still unknown.
            resolved.diagnostics.clear();
        }
        resolved.diagnostics.extend(self.name_clash(index, identity)?);

        // Coder spends a failed build's name for good, so a given name is taken only on success.
        // A version with no template spends nothing.
        let working_name = match &entry.name {
            Some(name) if is_first => name.clone(),
            _ => self.generate_name(identity)?,
        };
        let name = entry.name.clone().unwrap_or_else(|| working_name.clone());
        let message = entry.message.clone().unwrap_or_default();
        let reason = if is_first {
            "Build the first version".to_owned()
        } else {
            sentence("Build a version", &self.changes(index, identity)?)
        };
        let build = Action::Build {
            entry: index,
            name: working_name.clone(),
            message: message.clone(),
            variables: resolved.variables,
            tags: identity.tags.clone(),
        };
        let mut steps = vec![build.because(&reason)];
        if name != working_name {
            let label = Action::Label { entry: index, name: name.clone(), message: message.clone() };
            steps.push(label.because(format!("Name it {name}")));
        }
        let record =
            identity.record(Record { origins: resolved.origins, published: true, ..Record::default() });
        if is_first {
            self.first = Some(Donor::first(&name, identity, &record));
        }
        let version = PlannedVersion { id: None, name, message, reason: Some(reason), certain: true };
        Ok(Outcome { version, record, steps, diagnostics: resolved.diagnostics })
    }

    fn name_clash(&self, index: usize, identity: &Identity) -> Asking<Option<Diagnostic>> {
        let Some(name) = &identity.entry.name else { return Ok(None) };
        let Some(owner) = self.matcher.observed.version_named(name)? else { return Ok(None) };
        let objections = self.matcher.objections(index, identity, owner)?;
        let detail = format!(
            "{}. A name belongs to one version for good: give a new name, or none to have one generated.",
            sentence("That version cannot stand in for this one", &objections)
        );
        let error = Diagnostic::error("version-name-taken", format!("version name \"{name}\" is taken"));
        Ok(Some(error.detail(detail).attribute("name")))
    }

    fn generate_name(&mut self, identity: &Identity) -> Asking<String> {
        let history = self.matcher.observed.history()?;
        let stem = identity.name_stem();
        let (mut name, mut number) = (stem.to_owned(), 1);
        while self.names.contains(&name) || history.iter().any(|version| version.name == name) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        self.names.push(name.clone());
        Ok(name)
    }
}

fn sentence(start: &str, phrases: &[String]) -> String {
    if phrases.is_empty() { start.to_owned() } else { format!("{start}: {}", phrases.join("; ")) }
}
