//! What other blocks see of a resource: its arguments, and unknowns for what its provider computes.
//!
//! Those unknowns stay the same for as long as the resource does, which is how a replacement travels downstream.

use std::rc::Rc;
use std::slice::from_ref;

use super::facts;
use super::resource::{Action, Resource};
use crate::hcl::{Cause, Id, Type, Value};

/// A provider adds attributes of its own to each nested block. They come from `rest`.
pub fn with_computed(value: &Value, rest: &Value) -> Value {
    let is_blocks = |items: &&[Value]| !items.is_empty() && items.iter().all(|item| item.entries().is_some());
    let Some(blocks) = value.items().filter(is_blocks) else { return value.clone() };
    let open = |(at, block): (usize, &Value)| {
        let rest = rest.part(&at.to_string().into());
        let set = block.entries().into_iter().flatten().filter(|(_, inner)| !inner.is_null());
        let known =
            set.map(|(name, inner)| (name.clone(), with_computed(inner, &rest.part(&name.clone().into()))));
        Value::record(Value::object(known), rest.clone())
    };
    Value::tuple(blocks.iter().enumerate().map(open)).taken_from(from_ref(value))
}

fn entries(value: &Value) -> impl Iterator<Item = (Rc<str>, Value)> {
    let known = value.attributes().unwrap_or(value).entries();
    known.into_iter().flatten().map(|(name, it)| (name.clone(), it.clone()))
}

impl Resource<'_> {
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
    pub(super) fn applied(&self) -> Value {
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
    pub(super) fn planned(&self, heeded: &Value) -> Value {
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
