//! What a template comes to for one workspace: the parameters that it asks for, and the resources that it has.

pub mod address;
mod blocks;
mod build;
pub mod catalogue;
mod checks;
pub mod facts;
pub mod form;
pub mod kinds;
mod names;
mod program;
pub mod remote;
pub mod rule;

use std::rc::Rc;

pub use blocks::TRIGGERS;
pub use build::Circumstances;
pub use checks::check;
pub use program::Program;

use crate::diagnostic::Location;
use crate::hcl::partial::{STEP_WORK, Val};
use crate::order::Order;
use crate::terraform::declarations::Declaration;
use address::{Address, Move};
use blocks::{arguments, expand};
use build::{Build, Frame, Here, PARAMETER};
use rule::EvaluatedParameter;

const PRESET: &str = "data.coder_workspace_preset.";

/// An instance of a block.
pub struct Object<'a> {
    /// The type of a resource or a data source, or `module`.
    pub kind: &'a str,
    pub address: Address,
    /// A list of the unknowns that decide whether it exists.
    pub conditions: Val,
    pub fields: Val,
    pub declaration: Declaration<'a>,
}

impl Object<'_> {
    pub fn is_certain(&self) -> bool {
        self.conditions.is_known()
    }

    pub fn name(&self) -> Option<&str> {
        self.fields.field("name").text()
    }

    /// Of this argument or nested block, or else of the block.
    pub fn locate(&self, name: &str) -> Location {
        let nested = || {
            self.declaration
                .blocks
                .iter()
                .rev()
                .find_map(|(source, it)| Some(source.locate(it.body.blocks_of(name).next()?.offset)))
        };
        let argument = self.declaration.argument(name).map(|(source, value)| source.locate(value.span.start));
        argument.or_else(nested).unwrap_or_else(|| self.declaration.location())
    }
}

/// A build that starts has the parameters and presets. One that stops has the resources that last.
#[derive(Default)]
pub struct Inventory<'a> {
    pub parameters: Vec<Object<'a>>,
    pub presets: Vec<Object<'a>>,
    /// Only those of a type that may hold data.
    pub resources: Vec<Object<'a>>,
    pub remote_modules: Vec<Object<'a>>,
    pub moves: Vec<Move>,
    /// The budget ran out, so there may be more.
    pub is_cut_short: bool,
    pub work: usize,
    lists_all: bool,
}

impl<'a> Inventory<'a> {
    pub fn of(program: &'a Program<'a>, circumstances: Circumstances<'a>) -> Self {
        Self::default().filled(program, circumstances)
    }

    /// Whether or not they last or hold data, except Coder's own.
    pub fn with_all_resources(program: &'a Program<'a>, circumstances: Circumstances<'a>) -> Self {
        Self { lists_all: true, ..Self::default() }.filled(program, circumstances)
    }

    fn filled(self, program: &'a Program<'a>, circumstances: Circumstances<'a>) -> Self {
        let (build, mut inventory) = (Build::new(program, circumstances), self);
        let mut frames = std::collections::VecDeque::from_iter(build.root());
        while let Some(frame) = frames.pop_front() {
            frames.extend(inventory.add(Here { build: &build, frame: &frame }, circumstances.is_starting));
        }
        Self { is_cut_short: build.meter.is_spent(), work: build.meter.spent(), ..inventory }
    }

    /// Gives the instances of the local modules that it calls.
    fn add(&mut self, here: Here<'_, 'a>, is_starting: bool) -> Vec<Rc<Frame<'a>>> {
        let (frame, mut inner) = (here.frame, Vec::new());
        for address in frame.module.addresses.iter().take_while(|_| here.build.meter.spend(STEP_WORK)) {
            let name = address.strip_prefix("resource.").unwrap_or(address);
            let kind = name.strip_prefix("data.").unwrap_or(name).split('.').next().unwrap_or_default();
            let Some(declaration) = frame.module.find(address) else { continue };
            let list = match kind {
                "moved" | "removed" => {
                    let blocks =
                        declaration.blocks.iter().take_while(|_| here.build.meter.spend(32 * STEP_WORK));
                    self.moves.extend(blocks.filter_map(|(_, block)| Move::read(block, &frame.address)));
                    continue;
                }
                "module" => &mut self.remote_modules,
                _ if is_starting && address.starts_with(PARAMETER) => &mut self.parameters,
                _ if is_starting && address.starts_with(PRESET) => &mut self.presets,
                _ if self.lists_all && name != address && !kind.starts_with("coder_") => &mut self.resources,
                _ if !is_starting && name != address && kinds::holds_data(kind) => &mut self.resources,
                _ => continue,
            };
            for instance in expand(&declaration, &here).instances {
                if let Some(frame) = (kind == "module").then(|| here.enter(&declaration, &instance)).flatten()
                {
                    inner.push(frame);
                    continue;
                }
                list.push(Object {
                    kind,
                    address: frame.address.with(name, &instance.key),
                    conditions: Val::list(
                        frame.conditions.iter().chain(&instance.condition).cloned().collect(),
                    ),
                    fields: match address.starts_with(PARAMETER) {
                        true => here.parameter(&declaration, &instance),
                        false => arguments(&declaration, &here, &instance.bound),
                    },
                    declaration: declaration.clone(),
                });
            }
        }
        inner
    }

    /// For a workspace that has `answers`, and otherwise the defaults.
    pub fn at_start(program: &'a Program<'a>, answers: &'a Val) -> Self {
        Self::of(program, Circumstances { is_starting: true, answers, is_open: false, moves: &[] })
    }
}

/// In the order of Coder's form. Those of remote modules are not among them.
pub fn parameters(program: &Program) -> Vec<EvaluatedParameter> {
    let mut found = Inventory::at_start(program, &Val::Null).parameters;
    in_form_order(&mut found);
    found.iter().map(|it| EvaluatedParameter::of(&it.fields, it.is_certain())).collect()
}

fn in_form_order(parameters: &mut [Object]) {
    let order = |it: &Object| it.fields.field("order").integer().unwrap_or(0);
    parameters.order_by(|a, b| (order(a), a.name()).cmp(&(order(b), b.name())));
}
