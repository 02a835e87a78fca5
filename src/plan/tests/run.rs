//! A model of the engine. It makes one write at a time, so that runs can overlap and die anywhere.

use std::collections::VecDeque;

use super::world::World;
use crate::diagnostic::Diagnostic;
use crate::plan::inputs::desired::{Entry, Policy};
use crate::plan::inputs::memory::{Progress, Remembered, RememberedEntry, RequestedBuild};
use crate::plan::inputs::observed::ObservedTemplate;
use crate::plan::live::activation::{self, Remark};
use crate::plan::step::Action;
use crate::plan::version_commands::VersionCommandPlan;
use crate::plan::{Overlap, marks, remember};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Refused,
    ReplyLost,
    BuildFails,
}

#[derive(Debug)]
enum Work {
    Step(Action),
    /// The end of the job that an entry's build began.
    Job(usize, String),
    ConcurrentBuild(String),
}

enum Write {
    Message(Remark),
    Unarchive,
    Activate,
}

#[derive(Default)]
pub struct Run {
    entries: Vec<Entry>,
    policy: Policy,
    remembered: Remembered,
    overlap: Overlap,
    pending_memory: String,
    work: VecDeque<Work>,
    progress: Progress,
    is_create: bool,
    has_failed: bool,
    /// For each entry, its version.
    pub ids: Vec<Option<String>>,
    pub diagnostics: Vec<Diagnostic>,
    /// How many of an activation's writes it lives to make.
    pub writes_left: Option<usize>,
}

impl Run {
    pub fn start(world: &World, entries: &[Entry], policy: Policy) -> Self {
        let remembered = if policy.remembers { world.remembered.clone() } else { Remembered::default() };
        let first_live = world.template.iter().map(|it| it.active_version_id.as_str()).collect();
        let overlap = Overlap { first_live, versions_seen: world.versions.len(), ..Overlap::default() };
        let mut run = Self { entries: entries.to_vec(), policy, remembered, overlap, ..Self::default() };
        run.is_create = world.template.is_none();
        run.plan(world, false);
        run
    }

    pub fn of_command(plan: &VersionCommandPlan) -> Self {
        let work = plan.steps.iter().map(|step| Work::Step(step.action.clone())).collect();
        Self { work, ids: vec![plan.version_id.clone()], ..Self::default() }
    }

    fn plan(&mut self, world: &World, again: bool) {
        if again && self.policy.remembers {
            self.remembered.memory = remember(&self.pending_memory, &self.progress).unwrap();
        }
        let plan = world
            .plan_from(&self.entries, self.policy, true, &self.remembered, again.then_some(&self.overlap))
            .0;
        self.note(plan.diagnostics);
        if self.has_failed {
            return;
        }
        self.ids = plan.versions.into_iter().map(|version| version.id).collect();
        (self.pending_memory, self.progress) = (plan.pending_memory, Progress::default());
        self.work = match plan.concurrent_build {
            Some(id) => [Work::ConcurrentBuild(id)].into(),
            None => plan.steps.into_iter().map(|step| Work::Step(step.action)).collect(),
        };
    }

    fn note(&mut self, diagnostics: Vec<Diagnostic>) {
        self.has_failed |= diagnostics.iter().any(Diagnostic::is_error);
        self.diagnostics.extend(diagnostics);
    }

    pub fn will_build(&self) -> bool {
        matches!(self.work.front(), Some(Work::Step(Action::Build { .. })))
    }

    pub fn is_over(&self) -> bool {
        self.has_failed || self.work.is_empty()
    }

    /// Goes on to its end, stores what it may, and says whether it succeeded. `fault` strikes the step with that index.
    pub fn finish(&mut self, world: &mut World, fault: Option<(usize, Fault)>) -> bool {
        let mut index = 0;
        while !self.is_over() {
            let is_build = self.will_build();
            match fault.filter(|(at, _)| *at == index).map(|(_, fault)| fault) {
                None => (0..=usize::from(is_build)).for_each(|_| self.advance(world)),
                Some(fault) => self.suffer(world, fault),
            }
            index += 1;
        }
        self.progress.finished = !self.has_failed;
        if world.template.is_none() {
            world.versions.clear();
        } else if self.policy.remembers && !self.pending_memory.is_empty() {
            world.remembered.memory = remember(&self.pending_memory, &self.progress).unwrap();
            if self.progress.finished || self.is_create {
                let stored = |(id, entry): (&Option<String>, &Entry)| RememberedEntry {
                    id: id.clone(),
                    active: entry.active,
                    reason: None,
                    manifest: entry.contents.as_ref().unwrap().manifest.clone(),
                };
                world.remembered.entries = self.ids.iter().zip(&self.entries).map(stored).collect();
            }
        }
        self.progress.finished
    }

    fn suffer(&mut self, world: &mut World, fault: Fault) {
        match &self.work[0] {
            Work::Step(Action::Build { entry, name, .. }) if fault == Fault::Refused => {
                self.request(*entry, name.clone())
            }
            _ if fault == Fault::Refused => {}
            _ => self.advance(world),
        }
        if let Some(Work::Job(_, id)) = self.work.front() {
            world.version(id).status = if fault == Fault::BuildFails { "failed" } else { "succeeded" }.into();
            self.progress.builds.last_mut().unwrap().id.take_if(|_| fault == Fault::ReplyLost);
        }
        self.has_failed = true;
    }

    fn request(&mut self, entry: usize, name: String) {
        let file_id = self.entries[entry].contents.as_ref().unwrap().content_hash.clone();
        self.progress.builds.push(RequestedBuild { entry, name, file_id, id: None });
    }

    pub fn advance(&mut self, world: &mut World) {
        let Some(work) = self.work.pop_front().filter(|_| !self.has_failed) else { return };
        let mut await_job = |id: &str| {
            let version = world.version(id);
            if version.is_building() {
                version.status = "succeeded".into();
            }
            self.overlap.began_ms.get_or_insert(version.created_ms);
        };
        match work {
            Work::Job(entry, id) => {
                await_job(&id);
                self.ids[entry] = Some(id);
            }
            Work::ConcurrentBuild(id) => {
                await_job(&id);
                self.overlap.awaited.push(id);
                self.plan(world, true);
            }
            Work::Step(Action::Await { entry }) => await_job(self.ids[entry].as_ref().unwrap()),
            Work::Step(action) => self.write(world, action),
        }
    }

    fn write(&mut self, world: &mut World, action: Action) {
        let id = |entry: usize| self.ids[entry].clone().unwrap();
        let is_taken = |name: &str, id: &str| {
            world.versions.iter().any(|it| it.observed.name == name && it.observed.id != id)
        };
        match action {
            Action::Build { name, .. } | Action::Rename { name, .. } if is_taken(&name, "") => {
                self.plan(world, true)
            }
            Action::Label { entry, name, .. } if is_taken(&name, &id(entry)) => self.plan(world, true),
            Action::Build { entry, name, message, variables, tags, .. } => {
                let sent = variables.into_iter().map(|sent| (sent.name, sent.value)).collect();
                let id =
                    world.build(&name, &message, &self.entries[entry], &sent, &tags.into_iter().collect());
                world.version(&id).status = "running".into();
                self.request(entry, name);
                self.progress.builds.last_mut().unwrap().id = Some(id.clone());
                self.work.push_front(Work::Job(entry, id));
            }
            Action::Create { entry, settings, .. } => {
                world.template = Some(ObservedTemplate { settings, ..Default::default() });
                world.activate(&id(entry));
            }
            Action::Unarchive { entry } => world.version(&id(entry)).archived = false,
            Action::Label { entry, name, message } => {
                let version = world.version(&id(entry));
                version.message =
                    message.map_or(version.message.clone(), |text| marks::reword(&version.message, &text));
                version.name = name;
            }
            Action::Rename { id, name } => world.version(&id).name = name,
            Action::Configure { settings, .. } => world.template.as_mut().unwrap().settings.extend(settings),
            Action::Activate { entry, activation } => {
                let id = id(entry);
                let plan = world.ask(|observed| activation::plan(&id, &activation, observed)).0;
                self.note(plan.diagnostics);
                let left = if self.has_failed { 0 } else { self.writes_left.unwrap_or(usize::MAX) };
                let before = plan.before.into_iter().map(Write::Message);
                let writes: Vec<_> = (before.chain(plan.unarchives.then_some(Write::Unarchive)))
                    .chain(plan.activates.then_some(Write::Activate))
                    .chain(plan.after.into_iter().map(Write::Message))
                    .collect();
                self.has_failed |= left < writes.len();
                for write in writes.into_iter().take(left) {
                    match write {
                        Write::Message(Remark { id, message }) => world.version(&id).message = message,
                        Write::Unarchive => world.version(&id).archived = false,
                        Write::Activate => world.activate(&id),
                    }
                }
                self.progress.activated = Some(id);
            }
            // Coder refuses to archive the active version.
            Action::Archive { id, .. } => world.version(&id).archived = world.active().observed.id != id,
            Action::Await { .. } | Action::Test { .. } | Action::Grant { .. } => {
                unreachable!("it is no write, or the model has no ACL")
            }
        }
    }
}
