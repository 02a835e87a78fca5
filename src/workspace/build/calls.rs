//! Module calls: their variables, their outputs, and the providers that they pass on.

use std::cell::RefCell;
use std::rc::Rc;

use super::blocks::Instance;
use super::{Caller, CurrentBlock, Frame};
use crate::hcl::syntax::{Expression, Kind};
use crate::hcl::{Bound, Budget, Cause, Constraint, Id, Type, Value, constant};
use crate::terraform::declarations::Declaration;
use crate::workspace::address::{Address, Key, PathStep, steps_of};
use crate::workspace::catalogue::{self, Setting};
use crate::workspace::problem::Fault;
use crate::workspace::program::{Target, key_of, unknown_variable};
use crate::workspace::{DEEPEST_MODULE, Entry, remote};

const META: [&str; 6] = ["source", "version", "count", "for_each", "providers", "depends_on"];

/// A provider's local name, and its alias or nothing.
type ProviderName = (String, String);

fn provider_name(reference: &Expression) -> Option<ProviderName> {
    let reference = if let Kind::Parentheses(inner) = &reference.kind { inner } else { reference };
    let steps = steps_of(reference, &constant)?;
    let name = |at: usize| steps.get(at).and_then(PathStep::attribute).map(str::to_owned);
    Some((name(0)?, name(1).unwrap_or_default()))
}

/// A provider's configuration, less what cannot change where its resources live.
fn locating(provider: &str, path: &str, value: &Value) -> Option<Value> {
    if value.is_null()
        || !path.is_empty() && catalogue::provider_argument(provider, path) == Setting::Harmless
    {
        return None;
    }
    if let Some(entries) = value.entries() {
        let inner = |name: &str, it| locating(provider, format!("{path}.{name}").trim_start_matches('.'), it);
        return Some(Value::object(entries.filter_map(|(name, it)| Some((name.clone(), inner(name, it)?)))));
    }
    let items = value.items().map(|items| items.iter().filter_map(|item| locating(provider, path, item)));
    Some(items.map_or_else(|| value.clone(), Value::tuple))
}

/// A module hangs its scripts and apps on an agent's id. That it gets another says nothing of the module.
fn is_of_agent(value: &Value) -> bool {
    let is_agent = |cause: &Cause| match cause {
        Cause::Resource(block) | Cause::AfterApply(block) => block.rsplit('.').nth(1) == Some("coder_agent"),
        _ => false,
    };
    value.is_unknown() && value.causes().iter().all(is_agent)
}

impl<'a> CurrentBlock<'_, 'a> {
    fn address_of(&self, call: &Declaration, instance: &Instance) -> Address {
        self.frame.address.with(&format!("module.{}", call.name), instance.key.clone())
    }

    /// The instance of a module. None for one that is not read.
    fn enter(&self, call: &Declaration<'a>, instance: &Instance) -> Option<Rc<Frame<'a>>> {
        let address = self.address_of(call, instance);
        if let Some(frame) = self.build.frames.borrow().get(&address) {
            return Some(frame.clone());
        }
        if address.0.len() > DEEPEST_MODULE {
            self.build.budget.exhaust();
        }
        self.build.budget.spend(16 * Budget::STEP);
        let target = self.build.program.target(self.frame.folder, &address, call);
        let (folder, module) = self.build.program.modules.get_key_value(target.folder()?)?;
        let own_entry = || {
            matches!(target, Target::Remote(..))
                .then(|| Rc::new(Entry { address: address.clone(), location: Entry::locate(call) }))
        };
        let frame = Rc::new(Frame {
            module,
            folder,
            entry: self.frame.entry.clone().or_else(own_entry),
            address: address.clone(),
            conditions: instance.conditions.clone(),
            caller: Some(Caller {
                frame: self.frame.clone(),
                call: call.clone(),
                bound: instance.bound.clone(),
            }),
            values: RefCell::default(),
            resources: RefCell::default(),
        });
        self.build.frames.borrow_mut().insert(address, frame.clone());
        Some(frame)
    }

    pub fn walk_call(&self, call: &Declaration<'a>) {
        let block = self.frame.address.with(&format!("module.{}", call.name), Key::None);
        if let Target::Refused = self.build.program.target(self.frame.folder, &block, call) {
            return self.report(Fault::MalformedSource, true, Value::NULL, Entry::locate(call));
        }
        for instance in self.expand(call).instances {
            let here = self.only_if(&instance.conditions);
            let address = self.address_of(call, &instance);
            if let Some(frame) = self.enter(call, &instance) {
                self.build.found.borrow_mut().calls.push((address, instance.conditions));
                self.at(&frame, "").check_inputs(call);
                self.at(&frame, "").walk();
            } else {
                let fields = here.unread_inputs(call, &instance);
                self.build
                    .found
                    .borrow_mut()
                    .unread_modules
                    .push(here.object("module", call, address, fields));
            }
        }
    }

    /// From inside the module.
    fn check_inputs(&self, call: &Declaration) {
        let module = self.frame.module;
        let given =
            call.blocks.iter().flat_map(|(_, block)| &block.body.attributes).map(|it| it.name.as_str());
        let unknown =
            given.filter(|name| !META.contains(name) && module.find(&format!("var.{name}")).is_none());
        let missing = module
            .all("var.")
            .filter(|it| it.argument("default").is_none() && call.argument(it.name).is_none());
        let faults = unknown.map(|name| Fault::UnknownInput(name.to_owned()));
        for fault in faults.chain(missing.map(|it| Fault::MissingInput(it.name.to_owned()))) {
            self.report(fault, true, Value::NULL, call.location());
        }
    }

    /// All that can be seen of a module that is not read: its call, and the release if that is known.
    fn unread_inputs(&self, call: &Declaration, instance: &Instance) -> Value {
        let arguments = self.arguments(call, &instance.bound);
        let known = self.build.program.remote(&key_of(&self.address_of(call, instance)));
        let providers = call.argument("providers").map(|(source, it)| source.text(&it.span));
        let own = [
            ("source", call.constant("source").map(|it| remote::shown(&it))),
            ("providers", providers.map(|text| text.split_whitespace().collect())),
            (
                "version",
                known.and_then(|it| it.version.clone()).filter(|_| call.argument("version").is_none()),
            ),
        ];
        let own = own.into_iter().filter_map(|(name, text)| Some((name.into(), Value::from(text?))));
        let inputs = arguments
            .entries()
            .into_iter()
            .flatten()
            .map(|(name, it)| (name.clone(), if is_of_agent(it) { "agent".into() } else { it.clone() }));
        Value::object(inputs.chain(own))
    }

    /// Only the `wanted` output, if one is: two modules may each need another of the other's.
    pub fn outputs(&self, call: &Declaration<'a>, instance: &Instance, wanted: Option<&str>) -> Value {
        let Some(frame) = self.enter(call, instance) else {
            let inputs = self.only_if(&instance.conditions).unread_inputs(call, instance);
            let source = inputs.field("source").text().unwrap_or_default();
            let module = Value::unknown(Type::Unknown, Cause::Module(source.into()));
            return Value::record(
                Value::object::<&str>([]),
                Value::derived(Type::Unknown, "outputs", &[module, inputs]),
            );
        };
        let inside = self.at(&frame, "");
        let names: Vec<_> = match wanted.filter(|name| frame.module.find(&format!("output.{name}")).is_some())
        {
            Some(name) => vec![name],
            None => frame.module.addresses.iter().filter_map(|it| it.strip_prefix("output.")).collect(),
        };
        Value::object(names.into_iter().map(|name| (name, inside.named(&format!("output.{name}"), None))))
    }

    fn root_variable(&self, name: &str) -> Option<Value> {
        let (program, circumstances) = (self.build.program, self.build.circumstances);
        if circumstances.hidden_variables.contains(&name) {
            Some(unknown_variable(name))
        } else if circumstances.is_update && program.changed_secrets.contains(name) {
            Some(
                Value::identified(Type::Unknown, Cause::Variable(name.into()), Id::of(("changed", name)))
                    .nullable(false),
            )
        } else {
            program.given(name).cloned()
        }
    }

    pub fn variable(&self, declaration: &Declaration) -> Value {
        let name = declaration.name;
        let given = match &self.frame.caller {
            Some(Caller { frame, call, bound }) => self
                .at(frame, &format!("module.{}", call.name))
                .only_if(&self.conditions)
                .argument(call, name, bound),
            None => self.root_variable(name),
        };
        let read = |name| self.argument(declaration, name, &Bound::new());
        let is_nullable = read("nullable").and_then(|it| it.boolean()) != Some(false);
        let value = match given {
            Some(given) if given.is_null() && !is_nullable => {
                read("default").map(|it| it.taken_from(&[given]))
            }
            Some(given) if given.may_be_null() && !is_nullable => {
                let either = [given.clone(), read("default").unwrap_or(Value::NULL)];
                Some(Value::derived(given.ty().clone(), "default", &either).nullable(false))
            }
            given => given.or_else(|| read("default")),
        };
        let value = value.unwrap_or_else(|| unknown_variable(name));
        let Some((source, written)) = declaration.argument("type") else { return value };
        match Constraint::parse(written) {
            Some(constraint) => self.settle(source, constraint.apply(&value, self, written.span.clone())),
            None => value,
        }
    }

    pub fn provider_settings(&self, name: &str, declaration: &Declaration) -> Value {
        let arguments = self.arguments(declaration, &Bound::new());
        let own = arguments
            .entries()
            .into_iter()
            .flatten()
            .filter(|(name, _)| !["alias", "version"].contains(&&***name));
        let own = Value::object(own.map(|(name, it)| (name.clone(), it.clone())));
        locating(name, "", &own).unwrap_or(own)
    }

    /// The block that configures the provider of a resource or a data source, in this module or one around it.
    pub fn provider_block(&self, kind: &str, declaration: &Declaration) -> Option<(Rc<Frame<'a>>, String)> {
        let (mut frame, mut name) = (&self.frame, provider_used(kind, declaration));
        loop {
            let address = format!("provider.{}.{}", name.0, name.1);
            // An empty block in a module only says that the caller has one to pass.
            let is_set = |own: &Declaration| {
                let bodies = own.blocks.iter().map(|(_, block)| &block.body);
                bodies.clone().any(|it| !it.blocks.is_empty())
                    || bodies.flat_map(|it| &it.attributes).any(|it| it.name != "alias")
            };
            if frame.module.find(&address).is_some_and(|own| frame.caller.is_none() || is_set(&own)) {
                return Some((frame.clone(), address));
            }
            let caller = frame.caller.as_ref()?;
            name = passed(&caller.call, &name).unwrap_or(name);
            frame = &caller.frame;
        }
    }

    /// Where that provider works: its source, and the arguments that could say. An alias counts only through
    /// the configuration that it names.
    pub fn provider_of(&self, kind: &str, declaration: &Declaration) -> Value {
        if catalogue::is_placeless(kind) {
            return Value::NULL;
        }
        let origin = self.frame.module.provider_source(&provider_used(kind, declaration).0);
        let block = self.provider_block(kind, declaration);
        let settings =
            block.map_or(Value::NULL, |(frame, address)| self.at(&frame, "").named(&address, None));
        let settings = settings.entries().into_iter().flatten().map(|(name, it)| (name.clone(), it.clone()));
        Value::object(settings.chain([("source".into(), origin.into())]))
    }
}

fn provider_used(kind: &str, declaration: &Declaration) -> ProviderName {
    let written = declaration.argument("provider").and_then(|(_, reference)| provider_name(reference));
    written.unwrap_or_else(|| (kind.split('_').next().unwrap_or(kind).to_owned(), String::new()))
}

/// The caller's name for a provider that a call passes on.
fn passed(call: &Declaration, inner: &ProviderName) -> Option<ProviderName> {
    let Kind::Object(pairs) = &call.argument("providers")?.1.kind else { return None };
    provider_name(&pairs.iter().find(|(key, _)| provider_name(key).as_ref() == Some(inner))?.1)
}
