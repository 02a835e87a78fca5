//! A model of one template on a Coder server, and of a resource that applies plans to it.

use serde_json::json;

use crate::contents::Summary;
use crate::diagnostic::Location;
use crate::identity::{StoredVariable, Strings, digest};
use crate::plan::desired::{Desired, Entry, Policy};
use crate::plan::memory::{Progress, Remembered, RememberedEntry, RequestedBuild};
use crate::plan::observed::{Need, Observed, ObservedTemplate, ObservedVersion, OrNeed};
use crate::plan::settings::{SettingValue, Settings};
use crate::plan::step::{Action, Step};
use crate::plan::{Plan, PlanRequest, plan, remember};
use crate::terraform::{Module, Variable};

pub const DEPLOY: Policy = Policy {
    manages_settings: true,
    relabels: true,
    remembers: true,
    stores_values: true,
    inherits_tags: false,
    activates_first: false,
    rebuilds: false,
};

pub fn strings(pairs: &[(&str, &str)]) -> Strings {
    pairs.iter().map(|(key, value)| ((*key).into(), (*value).into())).collect()
}

/// An entry whose only file holds `text`. Variables are `name=default`, or `name` if required;
/// those whose name starts with `secret` are sensitive.
pub fn entry(text: &str, variables: &[&str]) -> Entry {
    let digest = digest::quick(text, &variables.join(","));
    let variables = variables.iter().map(|variable| {
        let (name, default) =
            variable.split_once('=').map_or((*variable, None), |(n, d)| (n, Some(d.into())));
        Variable {
            name: name.into(),
            type_constraint: None,
            description: None,
            required: default.is_none(),
            default,
            sensitive: name.starts_with("secret"),
            location: Location { file: "main.tf".into(), line: Some(1), column: Some(1) },
        }
    });
    let mut variables: Vec<_> = variables.collect();
    variables.sort_by(|a, b| a.name.cmp(&b.name));
    let contents = Summary {
        manifest: strings(&[("main.tf", &format!("644 {digest}"))]),
        content_hash: digest,
        module: Module { variables, complete: true, ..Module::default() },
        values: Vec::new(),
    };
    Entry { contents: Some(contents), ..Entry::default() }
}

pub fn live(text: &str, variables: &[&str]) -> Entry {
    Entry { active: true, ..entry(text, variables) }
}

impl Entry {
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn given(mut self, name: &str, value: &str) -> Self {
        let values = if name.starts_with("secret") { &mut self.sensitive_tf_vars } else { &mut self.tf_vars };
        values.insert(name.into(), value.into());
        self
    }

    pub fn stem(&self) -> String {
        self.contents.as_ref().unwrap().content_hash[..12].to_owned()
    }
}

fn name_only() -> Settings {
    Settings::from([("name".to_owned(), SettingValue::Text("docker".into()))])
}

pub fn codes(plan: &Plan) -> Vec<&str> {
    plan.diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect()
}

pub fn kinds(steps: &[Step]) -> Vec<String> {
    steps.iter().map(|step| json!(step.action)["kind"].as_str().unwrap().to_owned()).collect()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Refused,
    ReplyLost,
    BuildFails,
}

#[derive(Clone, Debug)]
pub struct Version {
    pub observed: ObservedVersion,
    pub contents: Summary,
    pub values: Strings,
}

#[derive(Clone, Default)]
pub struct World {
    pub template: Option<ObservedTemplate>,
    pub versions: Vec<Version>,
    pub remembered: Remembered,
    pub keep_versions: Option<usize>,
}

impl World {
    pub fn with(entries: &[Entry]) -> Self {
        let mut world = Self::default();
        world.apply(entries);
        world
    }

    pub fn active(&self) -> &Version {
        self.versions
            .iter()
            .find(|v| v.observed.id == self.template.as_ref().unwrap().active_version_id)
            .unwrap()
    }

    pub fn version(&mut self, id: &str) -> &mut ObservedVersion {
        &mut self.versions.iter_mut().find(|version| version.observed.id == id).unwrap().observed
    }

    pub fn activate(&mut self, id: &str) {
        assert!(self.version(id).is_built() && !self.version(id).archived);
        self.template.as_mut().unwrap().active_version_id = id.into();
    }

    /// Answers what `ask` needs, starting from what a refresh sees, and returns what it needed.
    pub fn ask<T>(&self, ask: impl Fn(&Observed) -> OrNeed<T>) -> (T, Vec<Need>) {
        let is_head =
            |v: &&Version| self.remembered.entries.iter().any(|h| h.id.as_ref() == Some(&v.observed.id));
        let mut observed = Observed {
            template: self.template.clone(),
            versions: self.versions.iter().filter(is_head).map(|version| version.observed.clone()).collect(),
            ..Observed::default()
        };
        let mut needs = Vec::new();
        loop {
            let need = match ask(&observed) {
                Ok(answer) => return (answer, needs),
                Err(need) => need,
            };
            assert!(!needs.contains(&need), "asked twice for {need:?}");
            match &need {
                Need::History => {
                    observed.versions =
                        self.versions.iter().map(|version| version.observed.clone()).collect();
                    observed.has_history = true;
                }
                Need::Variables { id } => {
                    let version = self.versions.iter().find(|version| version.observed.id == *id).unwrap();
                    let stored = version.contents.module.variables.iter().map(|variable| {
                        let shown =
                            |text: &str| if variable.sensitive { "*redacted*" } else { text }.to_owned();
                        StoredVariable {
                            name: variable.name.clone(),
                            value: shown(&version.values[&variable.name]),
                            default_value: shown(variable.default.as_deref().unwrap_or_default()),
                            sensitive: variable.sensitive,
                        }
                    });
                    observed.variables.insert(id.clone(), stored.collect());
                }
                Need::Contents { id } => {
                    let version =
                        self.versions.iter().find(|version| version.observed.file_id == *id).unwrap();
                    observed.contents.insert(id.clone(), Some(version.contents.clone()));
                }
                Need::Access => unreachable!("the model has no ACL"),
            }
            needs.push(need);
        }
    }

    pub fn plan_with(&self, entries: &[Entry], policy: Policy, applying: bool) -> (Plan, Vec<Need>) {
        let desired = Desired {
            settings: name_only(),
            versions: Some(entries.to_vec()),
            keep_versions: self.keep_versions,
            policy,
            acl: None,
        };
        let remembered = if policy.remembers { self.remembered.clone() } else { Remembered::default() };
        self.ask(|observed| {
            let (desired, remembered, observed) = (desired.clone(), remembered.clone(), observed.clone());
            plan(&PlanRequest { desired, remembered, observed, applying, salt: "salt".into() })
        })
    }

    pub fn plan(&self, entries: &[Entry]) -> Plan {
        self.plan_with(entries, DEPLOY, false).0
    }

    /// Applies the entries, checks that nothing is left to do, and returns the kinds of the steps.
    pub fn apply(&mut self, entries: &[Entry]) -> Vec<String> {
        let (plan, finished) = self.try_apply(entries, None);
        assert!(finished, "{:?}", plan.diagnostics);
        let next = self.plan(entries);
        assert!(!next.changes, "the next plan is not empty: {:?}", next.steps);
        kinds(&plan.steps)
    }

    /// `fault` strikes the step with that index.
    pub fn try_apply(&mut self, entries: &[Entry], fault: Option<(usize, Fault)>) -> (Plan, bool) {
        let (plan, _) = self.plan_with(entries, DEPLOY, true);
        if plan.diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            return (plan, false);
        }
        let is_create = self.template.is_none();
        let (ids, progress) = self.run(&plan, entries, fault);
        if self.template.is_none() {
            self.versions.clear();
            return (plan, false);
        }
        self.remembered.memory = remember(&plan.pending_memory, &progress).unwrap();
        if progress.finished || is_create {
            let head = |(id, entry): (Option<String>, &Entry)| RememberedEntry {
                id,
                active: entry.active,
                manifest: entry.contents.as_ref().unwrap().manifest.clone(),
            };
            self.remembered.entries = ids.into_iter().zip(entries).map(head).collect();
        }
        (plan, progress.finished)
    }

    pub fn push(&mut self, entry: Entry, force: bool) -> Plan {
        let entries = [entry];
        let (plan, _) = self.plan_with(
            &entries,
            Policy { inherits_tags: true, activates_first: true, rebuilds: force, ..Policy::default() },
            true,
        );
        if !plan.diagnostics.iter().any(|diagnostic| diagnostic.is_error()) {
            self.run(&plan, &entries, None);
        }
        plan
    }

    /// What `coder templates push` does: always a new version, with Coder's own carry-over.
    pub fn outsider(&mut self, name: &str, entry: &Entry) -> String {
        let mut values = entry.tf_vars.clone();
        values.extend(entry.sensitive_tf_vars.clone());
        let id = self.build(name, "", entry, &values, &entry.provisioner_tags);
        let first =
            ObservedTemplate { active_version_id: id.clone(), settings: name_only(), ..Default::default() };
        self.template.get_or_insert(first);
        if entry.active {
            self.activate(&id);
        }
        id
    }

    fn build(&mut self, name: &str, message: &str, entry: &Entry, sent: &Strings, tags: &Strings) -> String {
        assert!(self.versions.iter().all(|version| version.observed.name != name), "{name} is taken");
        let contents = entry.contents.clone().unwrap();
        let inherited = self.template.as_ref().map(|_| self.active().values.clone()).unwrap_or_default();
        let values = contents.module.variables.iter().map(|variable| {
            let value =
                sent.get(&variable.name).or(inherited.get(&variable.name)).or(variable.default.as_ref());
            (variable.name.clone(), value.expect("a required variable has a value").clone())
        });
        let mut job_tags = strings(&[("scope", "organization"), ("owner", "")]);
        let own_tags = contents.module.workspace_tags.iter();
        job_tags
            .extend(own_tags.map(|tag| (tag.name.clone(), tag.value.clone().unwrap_or("evaluated".into()))));
        job_tags.extend(tags.clone().into_iter().filter(|(_, value)| !value.is_empty()));
        let id = format!("v{}", self.versions.len() + 1);
        let observed = ObservedVersion {
            id: id.clone(),
            name: name.into(),
            message: message.into(),
            archived: false,
            status: "succeeded".into(),
            file_id: contents.content_hash.clone(),
            tags: job_tags,
        };
        self.versions.push(Version { observed, values: values.collect(), contents });
        id
    }

    fn run(
        &mut self,
        plan: &Plan,
        entries: &[Entry],
        fault: Option<(usize, Fault)>,
    ) -> (Vec<Option<String>>, Progress) {
        let mut ids: Vec<_> = plan.versions.iter().map(|version| version.id.clone()).collect();
        let mut progress = Progress::default();
        for (index, step) in plan.steps.iter().enumerate() {
            let fault = fault.filter(|(at, _)| *at == index).map(|(_, fault)| fault);
            if let Action::Build { entry, name, .. } = &step.action {
                let file_id = entries[*entry].contents.as_ref().unwrap().content_hash.clone();
                progress.builds.push(RequestedBuild { entry: *entry, name: name.clone(), file_id, id: None });
            }
            if fault == Some(Fault::Refused) {
                return (ids, progress);
            }
            let id = |entry: &usize| ids[*entry].clone().unwrap();
            match &step.action {
                Action::Build { entry, name, message, variables, tags } => {
                    let sent = variables.iter().map(|sent| (sent.name.clone(), sent.value.clone())).collect();
                    let id =
                        self.build(name, message, &entries[*entry], &sent, &tags.iter().cloned().collect());
                    if fault != Some(Fault::ReplyLost) {
                        progress.builds.last_mut().unwrap().id = Some(id.clone());
                    }
                    match fault {
                        Some(Fault::BuildFails) => self.version(&id).status = "failed".into(),
                        Some(_) => {}
                        None => ids[*entry] = Some(id),
                    }
                }
                Action::Await { entry } => self.version(&id(entry)).status = "succeeded".into(),
                Action::Create { entry, settings, .. } => {
                    let (active_version_id, settings) = (id(entry), settings.clone());
                    self.template =
                        Some(ObservedTemplate { active_version_id, settings, ..Default::default() });
                }
                Action::Unarchive { entry } => self.version(&id(entry)).archived = false,
                Action::Label { entry, name, message } => {
                    let id = id(entry);
                    assert!(self.versions.iter().all(|v| v.observed.name != *name || v.observed.id == id));
                    let version = self.version(&id);
                    (version.name, version.message) = (name.clone(), message.clone());
                }
                Action::Configure { settings } => {
                    self.template.as_mut().unwrap().settings.extend(settings.clone())
                }
                Action::Activate { entry } => self.activate(&id(entry)),
                Action::Archive { id, .. } => {
                    assert_ne!(&self.active().observed.id, id);
                    self.version(id).archived = true;
                }
                Action::Grant { .. } => unreachable!("the model has no ACL"),
            }
            if fault.is_some() {
                return (ids, progress);
            }
        }
        progress.finished = true;
        (ids, progress)
    }
}
