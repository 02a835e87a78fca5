//! One build of one workspace: a walk over its modules that evaluates each thing once.

mod blocks;
mod calls;
mod data;
mod resources;

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use crate::diagnostic::Location;
use crate::hcl::syntax::{Body, Expression};
use crate::hcl::{Bound, Budget, Cause, Evaluation, File, Id, Scope, Type, Value, evaluate, working_folder};
use crate::terraform::declarations::Declaration;
use crate::terraform::source::Source;
use crate::workspace::address::{Address, Key};
use crate::workspace::module::{Module, referent};
use crate::workspace::problem::{Fault, Problem};
use crate::workspace::program::Program;
use crate::workspace::resource::Resource;
use crate::workspace::{Circumstances, Entry, Inventory, Object};

/// An instance of a module.
pub struct Frame<'a> {
    pub module: &'a Module<'a>,
    pub folder: &'a str,
    pub address: Address,
    /// As an instance's.
    pub conditions: Value,
    pub caller: Option<Caller<'a>>,
    pub entry: Option<Rc<Entry>>,
    /// By address. None while it is being worked out.
    pub values: RefCell<BTreeMap<String, Option<Value>>>,
    /// The instances of each resource that has been worked out, by its address.
    pub resources: RefCell<BTreeMap<String, Vec<Rc<Resource<'a>>>>>,
}

pub struct Caller<'a> {
    pub frame: Rc<Frame<'a>>,
    pub call: Declaration<'a>,
    pub bound: Bound,
}

pub struct Build<'b, 'a> {
    pub program: &'a Program<'a>,
    pub circumstances: Circumstances<'b, 'a>,
    pub budget: Budget,
    pub frames: RefCell<BTreeMap<Address, Rc<Frame<'a>>>>,
    pub found: RefCell<Inventory<'a>>,
    files: OnceCell<Vec<File<'a>>>,
}

/// A block that is being evaluated.
#[derive(Clone)]
pub struct CurrentBlock<'b, 'a> {
    pub build: &'b Build<'b, 'a>,
    pub frame: Rc<Frame<'a>>,
    /// Its address in the module.
    subject: Rc<str>,
    /// What goes wrong here does so only if these allow. See [`blocks::Instance`].
    pub conditions: Value,
}

pub fn run<'a>(program: &'a Program<'a>, circumstances: Circumstances<'_, 'a>) -> Inventory<'a> {
    run_part(program, circumstances, "")
}

/// Only the blocks of the root module whose addresses start so, and what they need.
pub fn run_part<'a>(
    program: &'a Program<'a>,
    circumstances: Circumstances<'_, 'a>,
    prefix: &str,
) -> Inventory<'a> {
    let build = Build {
        program,
        circumstances,
        budget: Budget::default(),
        frames: RefCell::default(),
        found: RefCell::default(),
        files: OnceCell::new(),
    };
    if let Some(module) = program.modules.get("") {
        let root = Frame {
            module,
            folder: "",
            address: Address::default(),
            conditions: Value::tuple([]),
            caller: None,
            entry: None,
            values: RefCell::default(),
            resources: RefCell::default(),
        };
        CurrentBlock::new(&build, Rc::new(root), "").walk_part(prefix);
    }
    Inventory { is_cut_short: build.budget.is_spent(), work: build.budget.spent(), ..build.found.take() }
}

impl<'b, 'a> CurrentBlock<'b, 'a> {
    fn new(build: &'b Build<'b, 'a>, frame: Rc<Frame<'a>>, subject: &str) -> Self {
        Self { build, conditions: frame.conditions.clone(), frame, subject: subject.into() }
    }

    pub fn at(&self, frame: &Rc<Frame<'a>>, subject: &str) -> Self {
        Self::new(self.build, frame.clone(), subject)
    }

    pub fn only_if(&self, conditions: &Value) -> Self {
        Self { conditions: conditions.clone(), ..self.clone() }
    }

    /// Evaluates all of this module's instance, and the modules that it calls.
    pub fn walk(&self) {
        self.walk_part("");
    }

    fn walk_part(&self, prefix: &str) {
        let addresses = self.frame.module.addresses.iter().filter(|it| it.starts_with(prefix));
        for address in addresses.take_while(|_| self.build.budget.spend(Budget::STEP)) {
            let Some(declaration) = self.frame.module.find(address) else { continue };
            let here = self.at(&self.frame, address);
            match address.split('.').next().unwrap_or_default() {
                "module" => here.walk_call(&declaration),
                "import" => here.imports(&declaration),
                "local" | "data" | "resource" => _ = self.named(address, None),
                kind @ ("var" | "output") => {
                    self.named(address, None);
                    let checks = if kind == "var" { "validation" } else { "precondition" };
                    for (source, block) in &declaration.blocks {
                        here.check(source, &block.body, checks, &Bound::new());
                    }
                }
                _ => {}
            }
        }
    }

    fn imports(&self, declaration: &Declaration) {
        for (source, block) in &declaration.blocks {
            let attributes = block.body.attributes.iter();
            let written: Vec<_> = attributes.map(|it| source.text(&it.value.span)).collect();
            let found =
                Value::identified(Type::Bool, Cause::Fact("the workspace's resources"), Id::of(written));
            self.report(Fault::Import, false, found, source.locate(block.offset));
        }
    }

    /// Its address from the root, without keys.
    pub fn block(&self) -> String {
        let own = self.subject.strip_prefix("resource.").unwrap_or(&self.subject);
        self.frame.address.with(own, Key::None).block().trim_end_matches('.').to_owned()
    }

    pub fn report(&self, fault: Fault, is_certain: bool, inputs: Value, location: Location) {
        let is_certain = is_certain && self.conditions.is_known();
        let inputs = Value::tuple([inputs, self.conditions.clone()]);
        let entry = self.frame.entry.clone();
        self.build.budget.spend(4 * Budget::STEP);
        self.build.found.borrow_mut().problems.push(Problem {
            fault,
            is_certain,
            inputs,
            subject: self.block(),
            location: entry.as_ref().map_or(location, |entry| entry.location.clone()),
            entry,
        });
    }

    /// The value, once what goes wrong has been reported.
    pub fn settle(&self, source: &Source, Evaluation { value, failure, hazards }: Evaluation) -> Value {
        let failures =
            failure.into_iter().map(|it| (it, true)).chain(hazards.into_iter().map(|it| (it, false)));
        for (failure, is_certain) in failures {
            let location = source.locate(failure.span.start.min(source.bytes.len()));
            self.report(Fault::Expression(failure.reason), is_certain, failure.inputs, location);
        }
        value
    }

    pub fn evaluate(&self, source: &Source, expression: &Expression, bound: &Bound) -> Value {
        self.settle(source, evaluate(expression, self, bound))
    }

    pub fn argument(&self, declaration: &Declaration, name: &str, bound: &Bound) -> Option<Value> {
        declaration.argument(name).map(|(source, expression)| self.evaluate(source, expression, bound))
    }

    /// Reports each block of this kind whose `condition` is false, or may be.
    pub fn check(&self, source: &Source, body: &Body, kind: &'static str, bound: &Bound) {
        for condition in body.blocks_of(kind).filter_map(|block| block.body.attribute("condition")) {
            let holds = self.evaluate(source, condition, bound);
            if holds.boolean() != Some(true) {
                let location = source.locate(condition.span.start);
                self.report(Fault::Condition(kind), holds.is_known(), holds, location);
            }
        }
    }

    /// The preconditions and postconditions of an instance that has come to `value`.
    pub fn check_lifecycle(&self, declaration: &Declaration, bound: &Bound, value: &Value) {
        for (source, block) in &declaration.blocks {
            for lifecycle in block.body.blocks_of("lifecycle") {
                self.check(source, &lifecycle.body, "precondition", bound);
                let with_self = [&bound[..], &[("self".to_owned(), value.clone())]].concat();
                self.check(source, &lifecycle.body, "postcondition", &with_self);
            }
        }
    }

    pub fn object(
        &self,
        kind: &'a str,
        declaration: &Declaration<'a>,
        address: Address,
        fields: Value,
    ) -> Object<'a> {
        let (conditions, entry) = (self.conditions.clone(), self.frame.entry.clone());
        Object { kind, address, conditions, fields, declaration: declaration.clone(), entry }
    }

    /// The value of what has this address in the module. Of a call, only the `wanted` output, if one is.
    pub fn named(&self, address: &str, wanted: Option<&str>) -> Value {
        let place = wanted.map_or_else(|| address.to_owned(), |wanted| format!("{address} {wanted}"));
        let known = self.frame.values.borrow().get(&place).cloned();
        if let Some(Some(value)) = known {
            return value;
        }
        let Some(declaration) = self.frame.module.find(address) else {
            return Value::identified(Type::Unknown, Cause::Failure, Id::of(address));
        };
        let here = self.at(&self.frame, address);
        if known.is_some() {
            let cycle = Value::identified(Type::Unknown, Cause::Cycle, Id::of(address));
            here.report(Fault::Cycle, false, cycle.clone(), declaration.location());
            return cycle;
        }
        self.frame.values.borrow_mut().insert(place.clone(), None);
        let value = self.build.budget.deeper(|| here.compute(address, &declaration, wanted));
        let value = value.unwrap_or_else(|| Value::unknown(Type::Unknown, Cause::Budget));
        self.frame.values.borrow_mut().insert(place, Some(value.clone()));
        value
    }

    fn compute(&self, address: &str, declaration: &Declaration<'a>, wanted: Option<&str>) -> Value {
        let read = |name| self.argument(declaration, name, &Bound::new()).unwrap_or(Value::NULL);
        let kind = declaration.blocks[0].1.labels.first().map_or("", String::as_str);
        match address.split('.').next().unwrap_or_default() {
            "var" => self.variable(declaration),
            "local" => read(declaration.name),
            "output" => read("value"),
            "provider" => self.provider_settings(kind, declaration),
            "module" => self.expand(declaration).gather(|it| self.outputs(declaration, it, wanted)),
            "resource" => self
                .expand(declaration)
                .gather(|it| self.only_if(&it.conditions).resource(kind, declaration, it)),
            _ => {
                self.expand(declaration).gather(|it| self.only_if(&it.conditions).data(kind, declaration, it))
            }
        }
    }
}

impl Scope for CurrentBlock<'_, '_> {
    fn resolve(&self, root: &str, attributes: &[&str]) -> (Value, usize) {
        match (root, attributes, referent(root, attributes)) {
            ("path", ["module", ..], _) if !self.frame.folder.is_empty() => (self.frame.folder.into(), 1),
            ("path", ["module" | "root", ..], _) => (".".into(), 1),
            ("path", ["cwd", ..], _) => (working_folder(), 1),
            ("terraform", ["workspace", ..], _) => ("default".into(), 1),
            (_, _, Some((address, taken))) => {
                let wanted = attributes.get(1).filter(|_| root == "module");
                (self.named(&address, wanted.copied()), taken)
            }
            _ => (Value::identified(Type::Unknown, Cause::Failure, Id::of(root)), 0),
        }
    }

    fn files(&self) -> &[File<'_>] {
        self.build.files.get_or_init(|| self.build.program.files())
    }

    /// What the clock does to a workspace, it does without an update too. So all builds share a moment.
    fn moment(&self) -> Id {
        Id::of("now")
    }

    fn budget(&self) -> &Budget {
        &self.build.budget
    }
}
