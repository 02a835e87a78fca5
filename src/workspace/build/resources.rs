//! Evaluating a resource, and planning it against the state.

use std::rc::Rc;

use super::CurrentBlock;
use super::blocks::Instance;
use crate::hcl::{Bound, Budget, Cause, Type, Value, evaluate};
use crate::terraform::declarations::Declaration;
use crate::workspace::address::{Key, PathStep, steps_of};
use crate::workspace::lifecycle::Lifecycle;
use crate::workspace::problem::Fault;
use crate::workspace::resource::{Action, ProviderBlock, Resource, Trigger};
use crate::workspace::{catalogue, changes};

impl<'a> CurrentBlock<'_, 'a> {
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

    fn triggers(&self, declaration: &Declaration, lifecycle: &Lifecycle, bound: &Bound) -> Vec<Trigger> {
        let mut triggers = Vec::new();
        let Some(list) = lifecycle.triggers else { return triggers };
        list.each_child(&mut |item| {
            let steps = steps_of(item, &|key| Some(evaluate(key, self, bound).value)).unwrap_or_default();
            let [PathStep::Attribute(kind), PathStep::Attribute(name), rest @ ..] = &steps[..] else {
                return;
            };
            let (key, path) = match rest {
                [PathStep::Index(key), path @ ..] => (Some(Key::of(key)), path),
                path => (None, path),
            };
            let address = format!("resource.{kind}.{name}");
            let (named, before) = (self.named(&address, None), triggers.len());
            let resources = self.frame.resources.borrow();
            for target in resources
                .get(&address)
                .into_iter()
                .flatten()
                .take_while(|_| self.build.budget.spend(Budget::STEP))
            {
                let own = target.object.address.key();
                let is_meant = key.as_ref().is_none_or(|key| key == own);
                if is_meant || key == Some(Key::Any) || *own == Key::Any {
                    triggers.push(Trigger::on(target, path, is_meant && target.object.is_certain()));
                }
            }
            // At a stop it may just have been destroyed, which Terraform lets pass.
            if triggers.len() == before && self.build.circumstances.is_starting {
                self.report(
                    Fault::MissingTrigger,
                    true,
                    Value::NULL.taken_from(&[named]),
                    declaration.location(),
                );
            }
        });
        triggers
    }
}
