//! One workspace's update: the builds that it has had, and those that it would have.
//!
//! A start is compared with a start and a stop with a stop, so what every build does is not blamed on the update.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::Change;
use super::finding::Finding;
use crate::hcl::{Id, Value};
use crate::workspace::address::{Address, Key};
use crate::workspace::catalogue::Holds;
use crate::workspace::rule::Rule;
use crate::workspace::{Answers, Circumstances, Inventory, Object, Resource, State, facts};

/// One version, for one workspace.
pub struct Builds<'a> {
    pub started: Inventory<'a>,
    pub stopped: Inventory<'a>,
    /// Places among the parameters of the start, by name.
    parameters: BTreeMap<Rc<str>, usize>,
}

/// A workspace on the earlier version.
pub struct Earlier<'c, 'a> {
    pub change: &'c Change<'a>,
    pub had: Answers,
    /// Values that are unknown to the builds, and that only their parameters' rules see.
    pub checked: BTreeMap<Rc<str>, Value>,
    pub builds: Builds<'a>,
    /// After a stop and after a start.
    pub states: [State<'a>; 2],
    /// The conditions of the resources that outlive a stop.
    lasting: BTreeMap<Address, Value>,
    /// The same by block, of an instance that is in doubt if there is one.
    lasting_blocks: BTreeMap<String, Value>,
    /// The providers of those that hold data themselves.
    data_providers: BTreeSet<String>,
    /// Of all the builds that have been worked out for it.
    pub work: Cell<usize>,
    /// One answer has turned out to do other things than another.
    pub has_weighed_answers: Cell<bool>,
}

pub struct Update<'u, 'a> {
    pub change: &'u Change<'a>,
    pub earlier: &'u Earlier<'u, 'a>,
    pub old: &'u Builds<'a>,
    pub new: Builds<'a>,
    pub sent: Answers,
    /// The parameters whose values in `sent` stand for an owner's answers.
    pub answered: &'u BTreeSet<Rc<str>>,
}

/// The same transition, on the two versions.
pub struct Transition<'u, 'a> {
    pub before: &'u Inventory<'a>,
    pub state: &'u State<'a>,
    pub after: &'u Inventory<'a>,
    pub is_stop: bool,
}

impl<'a> Builds<'a> {
    fn new(started: Inventory<'a>, stopped: Inventory<'a>) -> Self {
        let named =
            started.parameters.iter().enumerate().filter_map(|(at, it)| Some((it.name()?.into(), at)));
        Self { parameters: named.collect(), started, stopped }
    }

    pub fn parameter(&self, name: &str) -> Option<&Object<'a>> {
        Some(&self.started.parameters[*self.parameters.get(name)?])
    }

    pub fn rule(&self, name: &str) -> Option<Rule> {
        Rule::of(&self.parameter(name)?.fields)
    }

    pub fn is_cut_short(&self) -> bool {
        self.started.is_cut_short || self.stopped.is_cut_short
    }

    /// Whether it may have parameters that cannot be seen.
    fn hides_parameters(&self) -> bool {
        !self.started.unread_modules.is_empty()
            || self.started.parameters.iter().any(|it| it.name().is_none())
    }
}

fn provider_name(resource: &Resource) -> String {
    resource.object.kind.split('_').next().unwrap_or_default().to_owned()
}

impl Change<'_> {
    /// Whether Coder found it in the earlier version.
    fn is_built_parameter(&self, name: &str) -> bool {
        self.surroundings.built.is_some_and(|[before, _]| before.parameters.iter().any(|it| it.name == name))
    }

    /// The classic flow sends values only to the parameters that it found at the version's import.
    fn in_flow(&self, answers: Answers, side: usize) -> Answers {
        let names = |imported: &[Inventory; 2]| {
            Rc::new(imported[side].parameters.iter().filter_map(Object::name).map(Rc::from).collect())
        };
        Answers { listed: self.imported.as_ref().map(names), ..answers }
    }
}

impl<'c, 'a> Earlier<'c, 'a> {
    pub fn checking(self, checked: BTreeMap<Rc<str>, Value>) -> Self {
        Self { checked, ..self }
    }

    pub fn new(change: &'c Change<'a>, had: Answers) -> Self {
        let had = change.in_flow(had, 0);
        let builds = Builds::new(Inventory::at_start(change.old, &had), Inventory::at_stop(change.old, &had));
        let Builds { started, stopped, .. } = &builds;
        let states = [(stopped, started), (started, stopped)]
            .map(|(built, opposite)| State::new(built, opposite, change.new, &change.moves));
        let lasting =
            stopped.resources.iter().map(|it| (it.object.address.clone(), it.object.conditions.clone()));
        let mut by_doubt: Vec<_> = stopped.resources.iter().map(|it| &it.object).collect();
        by_doubt.sort_by_key(|it| !it.is_certain());
        let holders = stopped.resources.iter().filter(|it| it.row.holds == Holds::Data);
        Self {
            change,
            had,
            states,
            lasting: lasting.collect(),
            lasting_blocks: by_doubt.iter().map(|it| (it.address.block(), it.conditions.clone())).collect(),
            data_providers: holders.map(|it| provider_name(it)).collect(),
            checked: BTreeMap::new(),
            has_weighed_answers: Cell::new(false),
            work: Cell::new(started.work + stopped.work),
            builds,
        }
    }

    /// What an update carries by itself: the values of the latest build.
    pub fn carried(&self) -> Answers {
        let mut given = self.had.given.clone();
        // The classic flow stores a value even for a parameter that is switched off.
        let hides_parameters = self.builds.hides_parameters() || self.change.surroundings.is_classic;
        given.retain(|name, _| hides_parameters || self.builds.parameter(name).is_some());
        for parameter in &self.builds.started.parameters {
            if let Some(name) = parameter.name().filter(|name| self.had.lists(name)) {
                given.insert(
                    name.into(),
                    self.had.get(name).unwrap_or(parameter.fields.field("value")).clone(),
                );
            }
        }
        given.retain(|name, _| self.had.lists(name));
        Answers { given, ..Answers::defaults() }
    }

    pub fn update<'u>(&'u self, sent: Answers, answered: &'u BTreeSet<Rc<str>>) -> Update<'u, 'a> {
        let sent = self.change.in_flow(sent, 1);
        let build = |is_starting: bool| {
            let state = Some(&self.states[usize::from(is_starting)]);
            Inventory::of(
                self.change.new,
                Circumstances { state, is_update: true, ..Circumstances::new(is_starting, &sent) },
            )
        };
        let new = Builds::new(build(true), build(false));
        self.work.update(|work| work + new.started.work + new.stopped.work);
        Update { change: self.change, earlier: self, old: &self.builds, new, sent, answered }
    }

    /// The conditions under which a resource of this version outlives a stop. None if it does not.
    pub fn lasts(&self, resource: &Resource) -> Option<&Value> {
        let address = &resource.object.address;
        let may_be_among = |conditions: &&Value| !(conditions.is_known() && resource.object.is_certain());
        self.lasting.get(address).or_else(|| self.lasting_blocks.get(&address.block()).filter(may_be_among))
    }

    /// Whether data would go with it.
    pub fn holds_data(&self, resource: &Resource) -> bool {
        resource.may_hold_data() && self.data_providers.contains(&provider_name(resource))
            || resource.row.holds == Holds::Data
    }

    /// The parameters of this version whose values would tell more about a finding.
    pub fn open_parameters(&self, finding: &Finding) -> Vec<Rc<str>> {
        let is_open = |name: &Rc<str>| {
            let is_unknown = |it: &Object| facts::open_parameters(it.fields.field("value")).contains(name);
            let is_hidden =
                || self.had.is_open && self.had.get(name).is_none() && self.change.is_built_parameter(name);
            self.builds.parameter(name).map_or_else(is_hidden, is_unknown)
        };
        facts::open_parameters(&finding.hinges).into_iter().filter(is_open).collect()
    }

    /// An instance's address. A key that may be what somebody typed is given as a digest.
    pub fn instance(&self, object: &Object) -> String {
        let is_public = |key: &str| {
            let options = |name: &Rc<str>| self.builds.rule(name).and_then(|rule| rule.values());
            let is_typed = |name: &Rc<str>| options(name).is_none() && self.had.get(name).is_some();
            let is_option = |name: &Rc<str>| {
                self.builds.rule(name).is_some_and(|it| it.options.iter().any(|it| it == key))
            };
            let sources = object.conditions.parameters();
            !sources.iter().any(is_typed) || sources.iter().any(is_option)
        };
        let mut address = object.address.clone();
        for part in &mut address.0 {
            if let Key::Name(key) = &part.key
                && !is_public(key)
            {
                part.key = Key::Name(format!("#{}", Id::of(key)).into());
            }
        }
        address.to_string()
    }
}

impl<'a> Update<'_, 'a> {
    /// The stop first, as it is what says most about what lasts.
    pub fn transitions(&self) -> [Transition<'_, 'a>; 2] {
        let [at_stop, at_start] = &self.earlier.states;
        [
            Transition { before: &self.old.stopped, state: at_stop, after: &self.new.stopped, is_stop: true },
            Transition {
                before: &self.old.started,
                state: at_start,
                after: &self.new.started,
                is_stop: false,
            },
        ]
    }

    /// Whether an owner could give this parameter a value of their choice.
    pub fn takes_answer(&self, name: &str) -> bool {
        let Some(parameter) = self.parameter_in_form(name) else { return false };
        let is = |flag| parameter.fields.field(flag).boolean() == Some(true);
        !is("ephemeral") && (is("mutable") || self.sent.get(name).is_none() || self.answered.contains(name))
    }

    pub fn parameter_in_form(&self, name: &str) -> Option<&Object<'a>> {
        let imported =
            || self.change.imported.as_ref()?[1].parameters.iter().find(|it| it.name() == Some(name));
        self.new.parameter(name).or_else(imported).filter(|_| self.sent.lists(name))
    }
}
