//! `ID@DIGEST`: the line that accepts one change to one subject.
//!
//! The digest is of the subject as the base version and the new one have it, for any workspace. A variable
//! that is not known to change is left unknown, so it makes no difference whether its value is at hand.

use std::collections::BTreeMap;

use super::{RiskCode, for_change};
use crate::hcl::{Id, Value};
use crate::identity::Strings;
use crate::workspace::moves::{Destination, Moves};
use crate::workspace::rule::Rule;
use crate::workspace::{Answers, Circumstances, Inventory, Object, Program};

/// All that a version says of each subject.
#[derive(Default)]
struct Subjects {
    parts: BTreeMap<String, Vec<Value>>,
    workspace_tags: Vec<Id>,
}

pub struct Acceptances {
    sides: [Subjects; 2],
    /// The blocks of the base version that the new one moves, with where to.
    moved: BTreeMap<String, String>,
    /// For a change that does not show in its subject.
    contents: [String; 2],
}

fn parameter(object: &Object) -> Value {
    Value::tuple([
        Rule::source(&object.fields),
        object.fields.field("default").clone(),
        object.conditions.clone(),
    ])
}

impl Subjects {
    fn add(&mut self, build: &Inventory, is_lasting: bool, program: &Program) {
        let mut add = |subject: String, part: Value| self.parts.entry(subject).or_default().push(part);
        for object in &build.parameters {
            add(object.name().unwrap_or(object.declaration.name).to_owned(), parameter(object));
        }
        for resource in &build.resources {
            let object = &resource.object;
            let place = format!("{} {is_lasting} {}", object.address, resource.lifecycle.prevents_destroy);
            add(object.address.block(), Value::tuple([place.into(), resource.essence.clone()]));
        }
        for object in &build.unread_modules {
            add(object.address.block(), Value::tuple([object.fields.clone(), object.conditions.clone()]));
        }
        for module in program.sources.modules.iter().filter(|it| it.floats.is_none() && it.unread.is_none()) {
            add(format!("module.{}", module.key.replace('.', ".module.")), module.source.as_str().into());
        }
        for problem in &build.problems {
            add(
                problem.subject.clone(),
                Value::tuple([problem.fault.to_string().into(), problem.inputs.clone()]),
            );
        }
        self.workspace_tags.push(super::rules::workspace_tags(build).id());
    }

    /// With the parameters that it comes from, since an answer to one of them can replace it too.
    fn describe(&self, subject: &str) -> Option<Id> {
        let own = Value::tuple(self.parts.get(subject)?.iter().cloned());
        let sources: Vec<_> = own.parameters().iter().filter_map(|name| self.parts.get(&**name)).collect();
        Some(Id::of((own, sources)))
    }
}

impl Acceptances {
    pub fn new(programs: &[Program; 2]) -> Self {
        let [base, new] = programs;
        let names =
            programs.iter().flat_map(|it| &it.sources.contents.module.variables).map(|it| it.name.as_str());
        let differs = |name: &&str| {
            let values = base.value_of(name).zip(new.value_of(name));
            values.is_some_and(|(a, b)| a.is_known() && b.is_known() && a != b)
        };
        let hidden: Vec<_> = names.filter(|name| !differs(name)).collect();
        let (moves, mut moved, any) = (Moves::of(new), BTreeMap::new(), Answers::any());
        let sides = [(base, true), (new, false)].map(|(program, is_base)| {
            let mut subjects = Subjects::default();
            for is_starting in [true, false] {
                let circumstances =
                    Circumstances { hidden_variables: &hidden, ..Circumstances::new(is_starting, &any) };
                let build = Inventory::of(program, circumstances);
                subjects.add(&build, !is_starting, program);
                for address in build.resources.iter().filter(|_| is_base).map(|it| &it.object.address) {
                    if let Destination::Address(target) = moves.destination(address, &|_| false) {
                        moved.insert(address.block(), target.block());
                    }
                }
            }
            subjects
        });
        Self {
            sides,
            moved,
            contents: programs.each_ref().map(|it| it.sources.contents.content_hash.clone()),
        }
    }

    /// `provisioner_tags` are the new version's, where they are not those of the version before.
    pub fn of(&self, id: &str, provisioner_tags: Option<&Strings>) -> String {
        let (code, subject) = RiskCode::split(id).map_or((None, id), |(code, subject)| (Some(code), subject));
        let [base, new] = &self.sides;
        let target = self.moved.get(subject).map_or(subject, String::as_str);
        let change = match [base.describe(subject), new.describe(target)] {
            _ if code == Some(RiskCode::ProvisionerChanged) => {
                Id::of((&base.workspace_tags, &new.workspace_tags, provisioner_tags))
            }
            [before, after] if before == after => Id::of(&self.contents),
            sides => Id::of(sides),
        };
        for_change(id, &change.to_string())
    }
}
