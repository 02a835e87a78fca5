//! One build of one workspace, evaluated only as far as it is asked about.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use super::address::{Address, Move, moved};
use super::blocks::{Expansion, Instance, arguments, expand};
use super::facts;
use super::kinds::{self, Effect};
use super::program::{Module, Program, local_source};
use crate::hcl::partial::types::conform;
use crate::hcl::partial::{Bound, Meter, STEP_WORK, Scope, Val, evaluate, too_much};
use crate::hcl::syntax::{Kind, parse_expression};
use crate::terraform::declarations::Declaration;
use crate::terraform::resolve;

const DEEPEST_MODULE: usize = 16;
pub const PARAMETER: &str = "data.coder_parameter.";

#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    pub is_starting: bool,
    /// The values that the workspace has, by parameter.
    pub answers: &'a Val,
    /// Any other parameter has an unknown value, instead of its default.
    pub is_open: bool,
    /// What a later version does to addresses.
    pub moves: &'a [Move],
}

/// An instance of a module.
pub struct Frame<'a> {
    pub module: &'a Module<'a>,
    folder: &'a str,
    pub address: Address,
    /// The unknowns that decide whether it exists.
    pub conditions: Vec<Val>,
    caller: Option<(Rc<Frame<'a>>, Declaration<'a>, Bound)>,
    /// By address. None while it is being worked out.
    values: RefCell<BTreeMap<String, Option<Val>>>,
}

pub struct Build<'a> {
    program: &'a Program<'a>,
    circumstances: Circumstances<'a>,
    pub meter: Meter,
    /// The instances of modules, by their addresses.
    frames: RefCell<BTreeMap<String, Rc<Frame<'a>>>>,
}

/// A place from which names are looked up.
#[derive(Clone, Copy)]
pub struct Here<'b, 'a> {
    pub build: &'b Build<'a>,
    pub frame: &'b Rc<Frame<'a>>,
}

impl<'a> Build<'a> {
    pub fn new(program: &'a Program<'a>, circumstances: Circumstances<'a>) -> Self {
        Self { program, circumstances, meter: Meter::default(), frames: RefCell::default() }
    }

    pub fn root(&self) -> Option<Rc<Frame<'a>>> {
        let (module, values) = (self.program.modules.get("")?, RefCell::default());
        Some(
            Frame {
                module,
                folder: "",
                address: Address::default(),
                conditions: Vec::new(),
                caller: None,
                values,
            }
            .into(),
        )
    }
}

impl<'a> Here<'_, 'a> {
    fn once(self, address: &str, work: impl FnOnce() -> Val) -> Val {
        if let Some(known) = self.frame.values.borrow().get(address) {
            return known.clone().unwrap_or_else(|| Val::unknown("a cycle", &[address.into()]));
        }
        self.frame.values.borrow_mut().insert(address.to_owned(), None);
        let value = work();
        self.frame.values.borrow_mut().insert(address.to_owned(), Some(value.clone()));
        value
    }

    fn argument(self, declaration: &Declaration, name: &str, bound: &Bound) -> Option<Val> {
        Some(evaluate(declaration.argument(name)?.1, &self, bound))
    }

    /// The instance of a local module. None for a remote one.
    pub fn enter(self, call: &Declaration<'a>, instance: &Instance) -> Option<Rc<Frame<'a>>> {
        let (folder, module) =
            self.build.program.modules.get_key_value(&local_source(self.frame.folder, call)?)?;
        let address = self.frame.address.with(&format!("module.{}", call.name), &instance.key);
        self.build.meter.spend(if address.0.len() > DEEPEST_MODULE { usize::MAX } else { 16 * STEP_WORK });
        let mut frames = self.build.frames.borrow_mut();
        let frame = frames.entry(address.written()).or_insert_with(|| {
            let conditions = self.frame.conditions.iter().chain(&instance.condition).cloned().collect();
            let caller = Some((self.frame.clone(), call.clone(), instance.bound.clone()));
            Frame { module, folder, address, conditions, caller, values: RefCell::default() }.into()
        });
        Some(frame.clone())
    }

    fn variable(self, declaration: &Declaration) -> Val {
        let given = match &self.frame.caller {
            Some((frame, call, bound)) => Here { frame, ..self }.argument(call, declaration.name, bound),
            None => self.build.program.variables.get(declaration.name).cloned(),
        };
        let read = |name| self.argument(declaration, name, &Bound::new());
        let is_nullable = read("nullable").and_then(|it| it.boolean()) != Some(false);
        let value = given.filter(|it| is_nullable || !it.is_null()).or_else(|| read("default"));
        let value = value.unwrap_or_else(|| Val::unknown(&format!("var.{}", declaration.name), &[]));
        let Some((_, constraint)) = declaration.argument("type") else { return value };
        match &constraint.kind {
            Kind::Text(text) => {
                parse_expression(text).map_or(value.clone(), |parsed| conform(&value, &parsed))
            }
            _ => conform(&value, constraint),
        }
    }

    /// Only the `wanted` output, if one is: two modules may each need another of the other's.
    fn outputs(self, call: &Declaration<'a>, instance: &Instance, wanted: Option<&str>) -> Val {
        let Some(frame) = self.enter(call, instance) else {
            let inputs = arguments(call, &self, &instance.bound);
            return Val::record(
                Val::object(Vec::new()),
                Val::unknown(
                    &format!("the module {}", call.constant("source").unwrap_or_default()),
                    &[inputs.id().to_string().as_str().into()],
                ),
            );
        };
        let inside = Here { frame: &frame, ..self };
        let names = frame.module.addresses.iter().filter_map(|address| address.strip_prefix("output."));
        let is_wanted = |name: &&str| {
            wanted.is_none_or(|wanted| {
                wanted == *name || frame.module.find(&format!("output.{wanted}")).is_none()
            })
        };
        Val::object(
            names
                .filter(is_wanted)
                .map(|name| (name.into(), inside.named(&format!("output.{name}"), None)))
                .collect(),
        )
    }

    /// A parameter's arguments, with its `value`.
    pub fn parameter(self, declaration: &Declaration, instance: &Instance) -> Val {
        let fields = arguments(declaration, &self, &instance.bound);
        let Circumstances { answers, is_open, .. } = self.build.circumstances;
        let (default, is_ephemeral) =
            (fields.field("default"), fields.field("ephemeral").boolean() == Some(true));
        let value = match fields.field("name").text() {
            None => Val::unknown("a parameter", std::slice::from_ref(&fields)),
            Some(name) => match answers.get(name).filter(|_| !is_ephemeral) {
                Some(answer) => answer.clone(),
                None if default.is_null() || is_open && !is_ephemeral => facts::any_value(name, default),
                None => Val::joined(std::slice::from_ref(default)),
            },
        };
        Val::object(
            fields
                .entries()
                .into_iter()
                .flatten()
                .map(|(key, it)| (key.clone(), it.clone()))
                .chain([("value".into(), value)])
                .collect(),
        )
    }

    fn data(self, kind: &str, declaration: &Declaration, instance: &Instance) -> Val {
        if kind == "coder_parameter" {
            return Val::record(self.parameter(declaration, instance), Val::unknown("a parameter", &[]));
        }
        let Build { program, circumstances, .. } = self.build;
        facts::data_source(kind, circumstances.is_starting, &program.contents.content_hash).unwrap_or_else(
            || {
                let fields = arguments(declaration, &self, &instance.bound);
                Val::record(
                    Val::object(Vec::new()),
                    Val::unknown("a query", &[Val::unknown(&format!("data.{kind}"), &[]), fields]),
                )
            },
        )
    }

    /// What a resource has computed stays the same for as long as the resource is not replaced.
    fn resource(self, kind: &str, declaration: &Declaration, instance: &Instance) -> Val {
        if kind.starts_with("coder_") {
            return Val::record(Val::object(Vec::new()), Val::unknown(kind, &[]));
        }
        let address = self.frame.address.with(&format!("{kind}.{}", declaration.name), &instance.key);
        let address = moved(&address, self.build.circumstances.moves).unwrap_or(address);
        let fields = arguments(declaration, &self, &instance.bound);
        let lifecycle = kinds::Lifecycle::of(declaration);
        let heeded: Vec<_> =
            fields.entries().into_iter().flatten().filter(|(name, _)| !lifecycle.ignores(name)).collect();
        let mut origin = vec![Val::unknown(&address.block(), &[address.identity().as_str().into()])];
        origin.extend(
            heeded
                .iter()
                .filter(|(name, _)| kinds::effect(kind, name, &fields) == Effect::Replaces)
                .map(|(_, value)| (*value).clone()),
        );
        // The provider adds attributes of its own to a nested block.
        let plain = heeded
            .iter()
            .map(|(name, value)| ((*name).clone(), with_computed(value, &origin[0], declaration, name)));
        let output = fields
            .get("input")
            .filter(|_| kind == "terraform_data" && !lifecycle.ignores("input"))
            .map(|it| ("output".into(), it.clone()));
        Val::record(Val::object(plain.chain(output).collect()), Val::unknown("a resource", &origin))
    }

    /// The value of what has this address in the module.
    fn named(self, address: &str, wanted: Option<&str>) -> Val {
        let Some(declaration) = self.frame.module.find(address) else { return Val::unknown(address, &[]) };
        let each = |value_of: &dyn Fn(&Instance) -> Val| {
            let Expansion { instances, shape } = expand(&declaration, &self);
            shape.gather(instances.iter().map(|instance| (instance, value_of(instance))).collect())
        };
        let read = |name| self.argument(&declaration, name, &Bound::new()).unwrap_or(Val::Null);
        self.once(&format!("{address} {}", wanted.unwrap_or_default()), || {
            match address.split('.').collect::<Vec<_>>()[..] {
                _ if self.build.meter.is_spent() => too_much(),
                ["var", ..] => self.variable(&declaration),
                ["local", name] => read(name),
                ["output", ..] => read("value"),
                ["module", ..] => each(&|instance| self.outputs(&declaration, instance, wanted)),
                ["data", kind, ..] => each(&|instance| self.data(kind, &declaration, instance)),
                [_, kind, ..] => each(&|instance| self.resource(kind, &declaration, instance)),
                _ => Val::Null,
            }
        })
    }
}

fn with_computed(value: &Val, resource: &Val, declaration: &Declaration, name: &str) -> Val {
    let is_block = declaration.argument(name).is_none();
    let open = |block: &Val| Val::record(block.clone(), Val::unknown(name, std::slice::from_ref(resource)));
    value
        .items()
        .filter(|_| is_block)
        .map_or(value.clone(), |blocks| Val::list(blocks.iter().map(open).collect()))
}

impl Scope for Here<'_, '_> {
    fn resolve(&self, root: &str, attributes: &[&str]) -> (Val, usize) {
        match (root, attributes) {
            ("path", ["module", ..]) => {
                (if self.frame.folder.is_empty() { "." } else { self.frame.folder }.into(), 1)
            }
            ("path", ["root", ..]) => (".".into(), 1),
            ("var" | "local", [name, ..]) => (self.named(&format!("{root}.{name}"), None), 1),
            ("module", [name, rest @ ..]) => {
                (self.named(&format!("module.{name}"), rest.first().copied()), 1)
            }
            ("data", [kind, name, ..]) => (self.named(&format!("data.{kind}.{name}"), None), 2),
            (_, [name, ..]) => (self.named(&format!("resource.{root}.{name}"), None), 1),
            _ => (Val::unknown(root, &[]), 0),
        }
    }

    fn file(&self, path: &str) -> Result<Option<&[u8]>, Val> {
        let inside = resolve(path).filter(|_| !path.starts_with(['/', '~']));
        let path = inside.ok_or_else(|| Val::unknown("a file outside the template", &[path.into()]))?;
        let files = &self.build.program.contents.files;
        Ok(files.binary_search_by(|file| file.path.cmp(&path)).ok().map(|at| &files[at].bytes[..]))
    }

    fn compose(&self, text: &str) -> String {
        self.build.program.host.compose(text)
    }

    fn meter(&self) -> &Meter {
        &self.build.meter
    }
}
