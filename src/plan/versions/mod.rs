//! The steps that give every entry its version.

mod choices;
mod given;
pub mod known;
pub mod matching;
pub mod names;

use serde::Serialize;
use tsify::Tsify;

use super::{naming, testing};
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::identity::{Fingerprint, InEffect, Predecessor, Strings, digest};
use crate::plan::inputs::desired::Entry;
use crate::plan::inputs::memory::Record;
use crate::plan::inputs::observed::{ObservedVersion, OrNeed};
use crate::plan::marks::{self, Mark};
use crate::plan::step::{Action, Step};
pub use choices::Choice;
use known::{Known, origins};
use matching::{Lookup, Match, Matcher, Objection, Wanted};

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
    /// Nothing that is still unknown can change this.
    pub certain: bool,
}

/// An entry's part of a plan.
#[derive(Default)]
pub struct EntryPlan {
    pub version: PlannedVersion,
    pub record: Record,
    pub steps: Vec<Step>,
    pub diagnostics: Vec<Diagnostic>,
    /// Due unless the version has passed one.
    pub test: Option<Step>,
    /// The id of another run's build that is worth waiting for.
    pub concurrent_build: Option<String>,
    /// For an active entry that is not live, what a person chose instead.
    pub choice: Option<Choice>,
    /// For such an entry, whether Coder shows it to differ from a live version that has no record.
    pub differs_from_live: bool,
}

struct Planner<'a> {
    matcher: Matcher<'a>,
    /// Names that this plan gives out.
    names: Vec<String>,
    /// On create, the version that the other entries will inherit from.
    first: Option<Predecessor>,
}

/// One for each entry, in order.
pub fn plan(entries: &[Entry], matcher: Matcher) -> OrNeed<Vec<EntryPlan>> {
    let Matcher { known, policy, .. } = matcher;
    let mut wanted = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        wanted.extend(matcher.wanted(index, entry, || known.observed.live())?);
    }
    wanted.sort_by_key(|wanted| !wanted.entry.active);
    let names = entries.iter().filter_map(|entry| entry.name.clone()).collect();
    let mut planner = Planner { matcher, names, first: None };

    let all_known = wanted.len() == entries.len();
    let mut plans: Vec<_> = entries.iter().map(|_| EntryPlan::default()).collect();
    for (wanted, found) in wanted.iter().zip(matcher.run(&wanted)?) {
        let planned = &mut plans[wanted.index];
        let goes_live = wanted.entry.active && found.is_none_or(|it| !known.observed.is_live(&it.version.id));
        let version = found.map(|found| found.version);
        let choice = if goes_live { choices::at_stake(&matcher, wanted, version)? } else { None };
        let is_held = matches!(choice, Some(Choice::Stands(_)));
        *planned = match version {
            Some(version) => planner.keep(wanted, version, is_held)?,
            None => planner.build(wanted, is_held)?,
        };
        planned.choice = choice;
        if goes_live
            && let Some(live) = known.observed.live()?.filter(|it| known.memory.record(&it.id).is_none())
        {
            planned.differs_from_live = known.shows_difference(live, &wanted.proposal)?;
        }
        // Terraform hides an attribute that stays the same.
        if let Some(reason) = &mut planned.version.reason
            && let Some(last) =
                matcher.remembered.get(wanted.index).filter(|it| it.reason.as_ref() == Some(reason))
            && let Some(version) = known.observed.version(last.id.as_deref().unwrap_or_default())?
        {
            *reason = format!("{reason} (after version {})", version.name);
        }
        // An unknown entry may yet turn out to have the better claim to a version.
        let is_safe = |found: Match| {
            found.lookup <= Lookup::Position
                && (wanted.entry.active || !known.observed.is_live(&found.version.id))
        };
        planned.version.certain &= all_known || found.is_some_and(is_safe);
    }
    for (index, (entry, planned)) in entries.iter().zip(&mut plans).enumerate() {
        planned.diagnostics.extend(
            entry.contents.iter().flat_map(|contents| given::check(entry, contents, entries, policy)),
        );
        for diagnostic in &mut planned.diagnostics {
            let field = diagnostic.attribute.as_deref().unwrap_or("tfVars");
            diagnostic.attribute = Some(format!("versions.{index}.{field}"));
        }
    }
    Ok(plans)
}

impl Wanted<'_> {
    /// `base` with this entry written into it.
    fn record(&self, base: Record) -> Record {
        let fingerprint = self.proposal.fingerprint(&base.fingerprint);
        let mut record = Record { fingerprint, has_message: self.entry.message.is_some(), ..base };
        for (name, token) in record.fingerprint.values.iter().filter(|_| self.entry.adopt_secrets) {
            if digest::is_slow(token) && !record.origins.get(name).is_some_and(|old| digest::is_slow(old)) {
                record.origins.insert(name.clone(), token.clone());
            }
        }
        record
    }
}

impl Planner<'_> {
    /// What changed since the entry's last version or, failing that, from the live one.
    fn changes(&self, wanted: &Wanted, predecessor: &Predecessor) -> OrNeed<Vec<String>> {
        let known = self.matcher.known;
        let (earlier, manifest) = match self.matcher.predecessor(wanted) {
            Some((entry, record)) => (known.observed.version(&record.id)?, &entry.manifest),
            None => (known.observed.live()?, const { &Strings::new() }),
        };
        let Some(earlier) = earlier else { return Ok(Vec::new()) };
        Ok(known.differences(earlier, manifest, &wanted.proposal, predecessor)?.phrases())
    }

    fn keep(&self, wanted: &Wanted, version: &ObservedVersion, is_held: bool) -> OrNeed<EntryPlan> {
        let Matcher { remembered, known, policy, .. } = self.matcher;
        let (Wanted { index, entry, proposal }, record) = (wanted, known.memory.record(&version.id));
        let (entry_index, is_live) = (*index, known.observed.is_live(&version.id));
        let (mut steps, mut diagnostics) = (Vec::new(), Vec::new());
        let text = version.parts().text;
        let (mut name, mut message) = (version.name.clone(), text.clone());
        if policy.relabels {
            name = entry.name.clone().unwrap_or(name);
            // A message that has moved to `whenBuilt` is not dropped.
            let had_message = record.is_some_and(|record| record.has_message);
            let dropped = (had_message && entry.when_built.message.is_none()).then(String::new);
            message = entry.message.clone().or(dropped).unwrap_or(message);
        } else if self.matcher.is_shared(wanted, version) {
            name = entry.name.clone().unwrap_or(name);
        } else if let Some(unused) = entry.name.as_ref().filter(|wanted| **wanted != name) {
            diagnostics.push(
                Diagnostic::warning(Code::NameUnused, format!("no version named \"{unused}\" is made"))
                    .detail(format!("Version {name} is the same already. {}", Term::HowToRebuild)),
            );
        }
        if !policy.remembers {
            // With no memory, a value that was just removed looks like anyone else's.
            let predecessor = known.predecessor(version, proposal)?;
            let resolution = proposal.resolve(&predecessor);
            let predecessor =
                Predecessor { name: "one version to the next".to_owned(), ..Predecessor::default() };
            diagnostics.extend(predecessor.warn_of(&resolution.kept_in_sight(), &format!("version {name}")));
            diagnostics.extend(resolution.diagnostics.into_iter().filter(|it| it.is(Code::DefaultUnknown)));
        }
        let called = naming::existing(version, &version.name);
        if version.is_building() {
            let reason = format!("Wait for {called}, which an earlier run began");
            steps.push(Action::Await { entry: entry_index }.because(reason));
        }
        if version.archived && !is_held {
            steps.push(Action::Unarchive { entry: entry_index }.because(format!("Unarchive {called}")));
        }
        let reworded =
            Some(message.clone()).filter(|message| *message != text && *message != version.message);
        if name != version.name || reworded.is_some() {
            let reason = format!("Update the name and message of {called}");
            let label = Action::Label { entry: entry_index, name: name.clone(), message: reworded };
            steps.push(label.because(reason));
        }
        let stays = remembered.iter().any(|it| it.id.as_ref() == Some(&version.id));
        let reason = if stays || record.is_none() && is_live {
            None
        } else {
            let changes = self.changes(wanted, &known.predecessor(version, proposal)?)?;
            Some(sentence(&format!("Reuse version {name}"), &changes))
        };
        let test = (entry.is_tested && version.is_untested())
            .then(|| testing::step(entry_index, Some(&version.id), &name, false, known.observed));
        let id = version.id.clone();
        let record = record.cloned().unwrap_or(Record { id: id.clone(), ..Record::default() });
        let record = if policy.remembers { wanted.record(record) } else { record };
        let version = PlannedVersion { id: Some(id), name, message, reason, certain: version.is_built() };
        Ok(EntryPlan { version, record, steps, diagnostics, test, ..EntryPlan::default() })
    }

    fn build(&mut self, wanted: &Wanted, is_held: bool) -> OrNeed<EntryPlan> {
        let Matcher { known: known @ Known { observed, .. }, policy, .. } = self.matcher;
        let Wanted { index, entry, proposal } = wanted;
        let is_first = observed.template.is_none() && (entry.active || policy.activates_first);

        // Coder spends a failed build's name for good, so a given name is taken only on success.
        // A version with no template spends nothing.
        let working_name = match (&entry.name, &entry.when_built.name) {
            (Some(name), _) if is_first => name.clone(),
            (None, Some(stem)) => self.generate_name(stem)?,
            _ => self.generate_name(proposal.contents.name_stem())?,
        };
        let name = entry.name.clone().unwrap_or_else(|| working_name.clone());
        let message = entry.message.clone().or_else(|| entry.when_built.message.clone()).unwrap_or_default();
        let is_tested = entry.is_tested && !is_held;
        let test = is_tested.then(|| testing::step(*index, None, &name, false, observed));
        let mark = if is_tested {
            Some(Mark::Untested)
        } else if is_first {
            None
        } else if entry.active && !is_held {
            Some(Mark::Built)
        } else {
            Some(Mark::Staged)
        };

        let rename = self.free_name(wanted)?;
        let live = known.live_predecessor(proposal)?;
        let predecessor = self.first.as_ref().unwrap_or(&live);
        let resolution = proposal.resolve(predecessor);
        let mut diagnostics = resolution.diagnostics;
        diagnostics.extend(predecessor.warn_of(&resolution.kept, "the new version"));
        if observed.template.is_none() && !is_first && self.first.is_none() {
            // What it will inherit depends on an entry that is still unknown.
            diagnostics.clear();
        }
        let rename = rename.map_err(|error| diagnostics.push(*error)).unwrap_or_default();

        let changes = if is_first { Vec::new() } else { self.changes(wanted, predecessor)? };
        let reason = sentence(if is_first { "Build the first version" } else { "Build a version" }, &changes);
        // Only the step has the name. Terraform holds the apply to the reason, and a name may be taken by then.
        let step_reason = match entry.when_built.name {
            Some(_) => sentence(&format!("Build {name}"), &changes),
            None => reason.clone(),
        };
        let concurrent_build = self.matcher.concurrent_build(wanted)?.map(|build| build.id.clone());
        let build = Action::Build {
            file_id: known.file_with(&proposal.contents.content_hash),
            entry: *index,
            name: working_name.clone(),
            message: marks::join(&message, mark),
            variables: resolution.sent,
            tags: proposal.tags.clone().into_iter().collect(),
        };
        let mut steps = vec![build.because(step_reason)];
        steps.extend(rename);
        if name != working_name {
            let label = Action::Label { entry: *index, name: name.clone(), message: None };
            steps.push(label.because(format!("Name it {name}")));
        }
        let mut values = resolution.identity.values;
        // Digests of secrets are slow by design, and of no use to a caller that stores nothing.
        let record = match policy.remembers {
            true => wanted.record(Record {
                origins: origins(proposal, &values),
                published: true,
                ..Record::default()
            }),
            false => Record::default(),
        };
        if is_first {
            let Fingerprint { content_hash, values: given, .. } = record.fingerprint.clone();
            values.extend(
                record.origins.iter().map(|(name, token)| (name.clone(), InEffect::Hidden(token.clone()))),
            );
            let name = format!("the active version, {name}");
            self.first =
                Some(Predecessor { name, content_hash, values, withdrawn: given.into_keys().collect() });
        }
        let version = PlannedVersion { id: None, name, message, reason: Some(reason), certain: true };
        Ok(EntryPlan { version, record, steps, diagnostics, test, concurrent_build, ..EntryPlan::default() })
    }

    /// What it takes for the entry's name to be free. A name stays with its version, unless that looks like
    /// the work of an apply that was killed: its secrets and triggers are then lost, so it is built again.
    fn free_name(&mut self, wanted: &Wanted) -> OrNeed<Result<Option<Step>, Box<Diagnostic>>> {
        let Matcher { known: Known { memory, observed }, policy, .. } = self.matcher;
        let Some(name) = &wanted.entry.name else { return Ok(Ok(None)) };
        let Some(owner) = observed.version_named(name)? else { return Ok(Ok(None)) };
        let objection = self.matcher.objection(wanted, owner)?;
        // What it inherited may differ, since another version may have been live at the time.
        let is_given = |name: &String| wanted.proposal.given.contains_key(name.as_str());
        let looks_equal = memory.record(&owner.id).is_none()
            && matches!(&objection, Some(Objection::Differs(it)) if it.files.is_empty() && it.tags.is_empty() && !it.variables.iter().any(is_given));
        if looks_equal && self.matcher.predecessor(wanted).is_some() {
            let generated = self.generate_name(wanted.proposal.contents.name_stem())?;
            let rename = Action::Rename { id: owner.id.clone(), name: generated };
            return Ok(Ok(Some(
                rename.because(format!("Take the name {name} from a version that an earlier run left")),
            )));
        }
        let way_out = match looks_equal {
            true if policy.remembers => Term::HowToAdoptSecrets.to_string(),
            true if !observed.is_live(&owner.id) => Term::HowToPromote.of(name),
            _ => Term::HowToNameBuilds.to_string(),
        };
        let detail = format!(
            "{}. A name belongs to one version for good: give a new name, or none to have one generated. {way_out}",
            sentence(
                "That version cannot stand in for this one",
                &objection.map(|it| it.phrases()).unwrap_or_default()
            )
        );
        let error = Diagnostic::error(Code::VersionNameTaken, format!("version name \"{name}\" is taken"));
        Ok(Err(error.detail(detail).attribute("name").into()))
    }

    fn generate_name(&mut self, stem: &str) -> OrNeed<String> {
        let history = self.matcher.known.observed.history()?;
        let name = names::first_free(stem, |name| {
            self.names.iter().any(|it| it == name) || history.iter().any(|version| version.name == name)
        });
        self.names.push(name.clone());
        Ok(name)
    }
}

fn sentence(start: &str, phrases: &[String]) -> String {
    if phrases.is_empty() { start.to_owned() } else { format!("{start}: {}", phrases.join("; ")) }
}
