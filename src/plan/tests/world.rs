//! A model of one template on a Coder server, and of a resource that applies plans to it.

pub use super::entries::{DEPLOY, codes, entry, kinds, live, strings};
use super::entries::{PUSH, name_only};
use super::run::{Fault, Run};
use crate::contents::Summary;
use crate::identity::{StoredVariable, Strings};
use crate::plan::inputs::desired::{Desired, Entry, OnDrift, Policy};
use crate::plan::inputs::memory::Remembered;
use crate::plan::inputs::observed::{Need, Observed, ObservedTemplate, ObservedVersion, OrNeed, Workspaces};
use crate::plan::version_commands::{self, VersionCommand, VersionCommandPlan};
use crate::plan::{Overlap, Plan, PlanRequest, plan};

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
    pub on_drift: Option<OnDrift>,
    /// The ids of the versions that were activated, in order.
    pub activations: Vec<String>,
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
        self.activations.push(id.into());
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
                Need::Workspaces => observed.workspaces = Some(Workspaces { all: None, has_gaps: true }),
                Need::Access => unreachable!("the model has no ACL"),
            }
            needs.push(need);
        }
    }

    pub fn plan_with(&self, entries: &[Entry], policy: Policy, applying: bool) -> (Plan, Vec<Need>) {
        let remembered = if policy.remembers { self.remembered.clone() } else { Remembered::default() };
        self.plan_from(entries, policy, applying, &remembered, None)
    }

    pub fn plan_from(
        &self,
        entries: &[Entry],
        policy: Policy,
        applying: bool,
        remembered: &Remembered,
        overlap: Option<&Overlap>,
    ) -> (Plan, Vec<Need>) {
        let desired = Desired {
            settings: name_only(),
            versions: Some(entries.to_vec()),
            keep_versions: self.keep_versions,
            on_drift: self.on_drift,
            policy,
            ..Desired::default()
        };
        self.ask(|observed| {
            let (desired, remembered, observed) = (desired.clone(), remembered.clone(), observed.clone());
            plan(&PlanRequest {
                desired,
                remembered,
                observed,
                applying,
                salt: "salt".into(),
                will_apply: false,
                overlap: overlap.cloned(),
            })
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
        let plan = self.plan_with(entries, DEPLOY, true).0;
        (plan, Run::start(self, entries, DEPLOY).finish(self, fault))
    }

    pub fn push(&mut self, entry: Entry, rebuilds: bool) -> Plan {
        let (entries, policy) = ([entry], Policy { rebuilds, ..PUSH });
        let plan = self.plan_with(&entries, policy, true).0;
        Run::start(self, &entries, policy).finish(self, None);
        plan
    }

    /// Carries it out, unless it is refused.
    pub fn roll(&mut self, wanted: &VersionCommand) -> VersionCommandPlan {
        let plan = self.ask(|observed| version_commands::plan(wanted, observed)).0;
        Run::of_command(&plan).finish(self, None);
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

    pub fn build(
        &mut self,
        name: &str,
        message: &str,
        entry: &Entry,
        sent: &Strings,
        tags: &Strings,
    ) -> String {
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
            author: "someone".into(),
            created_ms: self.versions.len() as f64,
            archived: false,
            status: "succeeded".into(),
            file_id: contents.content_hash.clone(),
            tags: job_tags,
        };
        self.versions.push(Version { observed, values: values.collect(), contents });
        id
    }
}
