//! What a template comes to for one workspace: the parameters that it asks for, the resources that it has,
//! and what goes wrong. Given the state of an earlier version, also what Terraform would plan.

pub mod address;
mod attributes;
mod build;
pub mod catalogue;
mod changes;
mod checks;
pub mod difference;
pub mod facts;
pub mod form;
pub mod lifecycle;
pub mod module;
pub mod moves;
pub mod names;
pub mod problem;
pub mod program;
pub mod remote;
pub mod resource;
pub mod rule;
mod state;

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub use checks::{check, check_quickly, check_test};
pub use facts::Answers;
pub use program::{Program, Sources};
pub use resource::{Action, Resource};
pub use state::State;

use crate::diagnostic::Location;
use crate::hcl::Value;
use crate::terraform::declarations::Declaration;
use address::Address;
use problem::Problem;
use rule::EvaluatedParameter;

const DEEPEST_MODULE: usize = 16;

/// The call in the template's own files through which a remote module is reached.
pub struct Entry {
    pub address: Address,
    pub location: Location,
}

impl Entry {
    /// Where a call says which release it wants.
    pub fn locate(call: &Declaration) -> Location {
        let release = call.argument("version").or(call.argument("source"));
        release.map_or_else(|| call.location(), |(source, it)| source.locate(it.span.start))
    }
}

/// An instance of a block.
pub struct Object<'a> {
    /// The type of a resource or a data source, or `module`.
    pub kind: &'a str,
    pub address: Address,
    /// A list of the unknowns that decide whether it exists.
    pub conditions: Value,
    pub fields: Value,
    pub declaration: Declaration<'a>,
    /// Set within a remote module.
    pub entry: Option<Rc<Entry>>,
}

impl Object<'_> {
    pub fn is_certain(&self) -> bool {
        self.conditions.is_known()
    }

    pub fn name(&self) -> Option<&str> {
        self.fields.field("name").text()
    }

    /// Of this argument or nested block, or else of the block. It is always in the template's own files.
    pub fn locate(&self, name: &str) -> Location {
        if let Some(entry) = &self.entry {
            return entry.location.clone();
        }
        let nested = || self.locate_blocks(name).into_iter().next();
        let argument = self.declaration.argument(name).map(|(source, value)| source.locate(value.span.start));
        argument.or_else(nested).unwrap_or_else(|| self.declaration.location())
    }

    /// Of each nested block of this name. None within a remote module.
    pub fn locate_blocks(&self, name: &str) -> Vec<Location> {
        // The blocks of an override file replace all the earlier ones.
        let latest_first = self.declaration.blocks.iter().rev().filter(|_| self.entry.is_none());
        latest_first
            .map(|(source, it)| Vec::from_iter(it.body.blocks_of(name).map(|it| source.locate(it.offset))))
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    }
}

#[derive(Clone, Copy)]
pub struct Circumstances<'b, 'a> {
    pub is_starting: bool,
    pub answers: &'b Answers,
    /// What an earlier build left. Without one, each resource is as it will be once it is applied.
    pub state: Option<&'b State<'a>>,
    /// That state is another version's.
    pub is_update: bool,
    /// The workspace is a prebuild that nobody has claimed.
    pub is_prebuild: bool,
    /// Variables of the root module that are unknown, whatever they are given.
    pub hidden_variables: &'b [&'b str],
}

impl<'b> Circumstances<'b, '_> {
    pub fn new(is_starting: bool, answers: &'b Answers) -> Self {
        Self {
            is_starting,
            answers,
            state: None,
            is_update: false,
            is_prebuild: false,
            hidden_variables: &[],
        }
    }
}

/// All that one build has. What a stop has is what lasts.
#[derive(Default)]
pub struct Inventory<'a> {
    /// The `fields` of each have its `value`.
    pub parameters: Vec<Object<'a>>,
    pub presets: Vec<Object<'a>>,
    /// The others.
    pub data_sources: Vec<Object<'a>>,
    /// Each comes after those that it depends on.
    pub resources: Vec<Rc<Resource<'a>>>,
    /// The instances of the modules that are read, with their conditions.
    pub calls: Vec<(Address, Value)>,
    pub unread_modules: Vec<Object<'a>>,
    pub problems: Vec<Problem>,
    /// The values of `count` and `for_each`, by block.
    repetitions: BTreeMap<String, Vec<Value>>,
    /// The budget ran out, so there may be more.
    pub is_cut_short: bool,
    pub work: usize,
}

impl<'a> Inventory<'a> {
    pub fn of(program: &'a Program<'a>, circumstances: Circumstances<'_, 'a>) -> Self {
        build::run(program, circumstances)
    }

    pub fn at_start(program: &'a Program<'a>, answers: &Answers) -> Self {
        Self::of(program, Circumstances::new(true, answers))
    }

    /// The `count` and `for_each` of a block and of the modules around it, whether or not it has an instance.
    pub fn repetitions_of(&self, address: &Address) -> Value {
        let blocks = (1..=address.0.len()).map(|length| address::block_of(&address.0[..length]));
        let values = blocks.filter_map(|block| self.repetitions.get(&block)?.first().cloned());
        // The values of a map have no say in which instances there are.
        let deciding = |it: Value| if it.ty().is_keyed() { Value::NULL.taken_from(&[it]) } else { it };
        Value::NULL.computed_from(&values.map(deciding).collect::<Vec<_>>())
    }

    pub fn at_stop(program: &'a Program<'a>, answers: &Answers) -> Self {
        Self::of(program, Circumstances::new(false, answers))
    }
}

/// In the order of Coder's form. Those of modules that are not read are not among them.
pub fn parameters(program: &Program) -> Vec<EvaluatedParameter> {
    let mut found = Inventory::at_start(program, &Answers::defaults()).parameters;
    in_form_order(&mut found);
    found.iter().map(|it| EvaluatedParameter::of(&it.fields, it.is_certain())).collect()
}

/// The resources whose `prevent_destroy` would keep a workspace from being deleted.
pub fn undeletable(program: &Program, answers: &Answers) -> Vec<String> {
    let builds = [Inventory::at_start(program, answers), Inventory::at_stop(program, answers)];
    let guarded = builds.iter().flat_map(|it| &it.resources).filter(|it| it.lifecycle.prevents_destroy);
    let blocks: BTreeSet<_> = guarded.map(|it| it.object.address.block()).collect();
    blocks.into_iter().collect()
}

fn in_form_order(parameters: &mut [Object]) {
    let order = |it: &Object| it.fields.field("order").integer().unwrap_or(0);
    parameters.sort_by(|a, b| (order(a), a.name()).cmp(&(order(b), b.name())));
}
