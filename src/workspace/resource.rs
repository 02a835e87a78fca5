//! An instance of a resource, and what others see of it once Terraform has planned it.

use std::rc::Rc;
use std::slice::from_ref;

use super::address::Address;
use super::blocks::{Instance, with_computed};
use super::build::Here;
use super::catalogue::{self, Argument, Effect, Holds, ResourceType};
use super::changes::{self, Change, Trigger};
use super::difference::{argument, at_path, leaves};
use super::lifecycle::Lifecycle;
use super::{Object, facts};
use crate::hcl::{Budget, Cause, Id, Type, Value};
use crate::terraform::declarations::Declaration;

/// What a build does to a resource, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Keep,
    MayUpdate,
    Update,
    MayReplace,
    Replace,
    Create,
}

pub struct ProviderBlock {
    pub module: Address,
    /// In that module, such as `provider.aws.west`. Without an alias it ends in a dot.
    pub address: String,
}

pub struct Resource<'a> {
    /// Its `fields` are the arguments as they are written.
    pub object: Object<'a>,
    pub row: &'static ResourceType,
    pub lifecycle: Lifecycle<'a>,
    /// See [`Here::provider_of`]. Null if it lives in the state alone.
    pub provider: Value,
    /// The `provider` block that it uses, if there is one.
    pub provider_block: Option<ProviderBlock>,
    pub triggers: Vec<Trigger>,
    /// What the state had at its address.
    pub prior: Option<Rc<Resource<'a>>>,
    /// How it differs from that.
    pub changes: Vec<Change>,
    pub action: Action,
    /// All that could replace it, as one value.
    pub essence: Value,
    /// What a reference to it gives.
    pub value: Value,
}

fn entries(value: &Value) -> impl Iterator<Item = (Rc<str>, Value)> {
    let known = value.attributes().unwrap_or(value).entries();
    known.into_iter().flatten().map(|(name, it)| (name.clone(), it.clone()))
}

impl Resource<'_> {
    pub fn may_hold_data(&self) -> bool {
        self.row.holds != Holds::Nothing
    }

    /// The arguments that are not ignored, and whose change may do more than update it: each with its
    /// dotted path, and what a change to some other value does.
    pub fn deciding_arguments(&self) -> Vec<(String, Value, Effect)> {
        let fields = &self.object.fields;
        let heeded = self.lifecycle.heeded(fields, &Value::NULL, self.row.takes_any_type);
        let with_effect = |(path, value): (String, Value)| {
            let effect =
                self.row.effect(&path, Argument::Other, Argument::Other, &|it| argument(at_path(fields, it)));
            (effect != Effect::InPlace).then_some((path, value, effect))
        };
        leaves(self.row, &heeded).into_iter().filter_map(with_effect).collect()
    }

    /// An argument as the provider gives it back. None if that cannot be told.
    fn as_attribute(&self, name: &str, value: &Value, computed: &Value) -> Option<Value> {
        let written = self.object.declaration.argument(name);
        let is_map = value.entries().is_some();
        match written {
            _ if self.row.takes_any_type => Some(value.clone()),
            _ if value.is_null() => None,
            Some((source, _)) if source.is_json() && value.elements().is_some() => None,
            Some(_) if is_map => {
                Some(value.convert(&Type::map(Type::String)).unwrap_or_else(|_| value.clone()))
            }
            Some(_) => Some(value.clone()),
            None => Some(with_computed(value, &computed.part(&name.into()))),
        }
    }

    /// An unknown of this resource's own. It is open to the parameters that leave its fate open.
    fn computed(&self, is_known_to_plan: bool) -> Value {
        let block: Rc<str> = self.object.address.block().into();
        let cause = if is_known_to_plan { Cause::Resource(block) } else { Cause::AfterApply(block) };
        let mut inputs = vec![Value::identified(
            Type::Unknown,
            cause,
            Id::of((&self.object.address, &self.essence, self.action as u8)),
        )];
        if matches!(self.action, Action::MayUpdate | Action::MayReplace) {
            let open = self.changes.iter().flat_map(|change| change.values.causes());
            let open = open.filter(|cause| matches!(cause, Cause::Parameter(_) | Cause::NotYetKnown(_)));
            inputs.extend(open.map(|cause| Value::unknown(Type::Unknown, cause)));
        }
        Value::derived(Type::Unknown, "computed", &inputs).computed_from(from_ref(&self.essence))
    }

    /// `known` are its attributes so far. An echo is its argument, but only once that has been applied.
    fn with_echoes(&self, mut known: Vec<(Rc<str>, Value)>, pending: Option<&Value>) -> Value {
        for (attribute, name) in self.row.echoes {
            let source =
                known.iter().rfind(|(own, _)| &**own == *name).map_or(Value::NULL, |(_, it)| it.clone());
            let is_changed = self.action != Action::Update || self.changes.iter().any(|it| it.is_about(name));
            let is_empty_anew = source.is_null() && self.action >= Action::Replace;
            let echo = match pending.filter(|_| is_changed && !is_empty_anew) {
                Some(pending) => {
                    let later = pending.part(&(*attribute).into()).computed_from(from_ref(&source));
                    source
                        .sample()
                        .filter(|_| self.action != Action::MayUpdate)
                        .into_iter()
                        .fold(later, Value::with_sample)
                }
                None => source,
            };
            known.push(((*attribute).into(), echo));
        }
        known.extend((self.object.kind == "coder_agent").then(|| ("token".into(), facts::agent_token())));
        Value::object(known)
    }

    /// As it is in the state. What is ignored may be what some earlier build made it.
    fn applied(&self) -> Value {
        let computed = self.computed(true);
        let known = entries(&self.object.fields).filter_map(|(name, value)| {
            let value = match self.lifecycle.ignores_argument(&name) {
                true => {
                    value.sample().into_iter().fold(computed.part(&name.clone().into()), Value::with_sample)
                }
                false => self.as_attribute(&name, &value, &computed)?,
            };
            Some((name, value))
        });
        Value::record(self.with_echoes(known.collect(), None), computed.clone())
    }

    /// As it is in the plan. `heeded` are the arguments that it is planned with.
    fn planned(&self, heeded: &Value) -> Value {
        let attributes = |fields: &Value, computed: &Value| -> Vec<_> {
            entries(fields)
                .filter_map(|(name, it)| Some((name.clone(), self.as_attribute(&name, &it, computed)?)))
                .collect()
        };
        let prior = match (self.action, &self.prior) {
            (Action::Keep, Some(prior)) => return prior.value.clone(),
            (Action::MayUpdate | Action::Update, Some(prior)) => prior,
            (action, _) => {
                let computed = self.computed(action == Action::MayReplace);
                let mut known = attributes(&self.object.fields, &computed);
                // Until it is replaced, it has the earlier value of what it ignores.
                known.retain(|(name, _)| {
                    action != Action::MayReplace || heeded.field(name) == self.object.fields.field(name)
                });
                return Value::record(self.with_echoes(known, Some(&computed)), computed);
            }
        };
        let (earlier, is_changed) =
            (prior.computed(true), |name: &str| self.changes.iter().any(|it| it.is_about(name)));
        let mut known: Vec<_> = entries(&prior.value).filter(|(name, _)| !is_changed(name)).collect();
        let kept = self.row.kept().filter(|name| !is_changed(name) && !name.contains(['*', '.']));
        known.extend(kept.map(|name| (name.into(), prior.value.part(&name.into()))));
        known.extend(attributes(heeded, &earlier).into_iter().filter(|(name, _)| is_changed(name)));
        let rest = if self.row.kept().any(|name| name == "*") { earlier } else { self.computed(true) };
        Value::record(self.with_echoes(known, Some(&self.computed(self.action == Action::MayUpdate))), rest)
    }
}

impl<'a> Here<'_, 'a> {
    pub fn resource(&self, kind: &'a str, declaration: &Declaration<'a>, instance: &Instance) -> Value {
        let name = format!("{kind}.{}", declaration.name);
        let address = self.frame.address.with(&name, instance.key.clone());
        let fields = self.arguments(declaration, &instance.bound);
        let lifecycle = Lifecycle::of(declaration);
        let state = self.build.circumstances.state;
        if !self.build.budget.spend(4 * Budget::STEP + fields.weight() / 8) {
            return Value::unknown(Type::Unknown, Cause::Budget);
        }
        let mut resource = Resource {
            row: catalogue::resource(kind),
            provider: self.provider_of(kind, declaration),
            provider_block: self
                .provider_block(kind, declaration)
                .map(|(frame, address)| ProviderBlock { module: frame.address.clone(), address }),
            triggers: self.triggers(declaration, &lifecycle, &instance.bound),
            prior: state.and_then(|state| state.at(&address)).cloned(),
            object: self.object(kind, declaration, address, fields),
            lifecycle,
            changes: Vec::new(),
            action: Action::Create,
            essence: Value::NULL,
            value: Value::NULL,
        };
        let deciding =
            resource.deciding_arguments().into_iter().flat_map(|(path, value, _)| [path.into(), value]);
        let watched = resource.triggers.iter().map(|trigger| trigger.watched.clone());
        resource.essence =
            Value::tuple(deciding.chain(watched).chain([resource.provider.clone(), self.conditions.clone()]));
        resource.value = match state {
            None => resource.applied(),
            Some(state) => {
                let before =
                    resource.prior.as_ref().map_or(&resource.object.fields, |prior| &prior.object.fields);
                let heeded =
                    resource.lifecycle.heeded(&resource.object.fields, before, resource.row.takes_any_type);
                (resource.changes, resource.action) = changes::plan(&resource, &heeded, state);
                resource.planned(&heeded)
            }
        };
        let resource = Rc::new(resource);
        self.check_lifecycle(declaration, &instance.bound, &resource.value);
        self.frame
            .resources
            .borrow_mut()
            .entry(format!("resource.{name}"))
            .or_default()
            .push(resource.clone());
        self.build.found.borrow_mut().resources.push(resource.clone());
        resource.value.clone()
    }
}
