//! A resource's `lifecycle` block.

use std::rc::Rc;

use super::address::{PathStep, steps_of};
use crate::hcl::syntax::Expression;
use crate::hcl::{Type, Value, constant};
use crate::terraform::declarations::Declaration;

#[derive(Default)]
pub struct Lifecycle<'a> {
    pub ignores_all: bool,
    pub ignored: Vec<Vec<PathStep>>,
    pub prevents_destroy: bool,
    /// The list of `replace_triggered_by`.
    pub triggers: Option<&'a Expression>,
    pub is_written: bool,
}

impl<'a> Lifecycle<'a> {
    pub fn of(resource: &Declaration<'a>) -> Self {
        let mut lifecycle = Self::default();
        for block in resource.blocks.iter().flat_map(|(_, block)| block.body.blocks_of("lifecycle")) {
            lifecycle.is_written = true;
            lifecycle.triggers = block.body.attribute("replace_triggered_by").or(lifecycle.triggers);
            if let Some(flag) = block.body.attribute("prevent_destroy") {
                lifecycle.prevents_destroy = constant(flag).and_then(|it| it.boolean()) == Some(true);
            }
            if let Some(list) = block.body.attribute("ignore_changes") {
                lifecycle.ignores_all = steps_of(list, &constant).is_some();
                lifecycle.ignored.clear();
                list.each_child(&mut |item| lifecycle.ignored.extend(steps_of(item, &constant)));
            }
        }
        lifecycle
    }

    /// Whether all that lies under a path is ignored.
    pub fn ignores(&self, path: &[PathStep]) -> bool {
        let covers = |ignored: &Vec<PathStep>| {
            ignored.len() <= path.len() && ignored.iter().zip(path).all(|(a, b)| a.key() == b.key())
        };
        self.ignores_all || self.ignored.iter().any(covers)
    }

    pub fn ignores_argument(&self, name: &str) -> bool {
        self.ignores(&[PathStep::Attribute(name.to_owned())])
    }

    /// Whether all or a part of an argument is ignored.
    pub fn may_ignore(&self, name: &str) -> bool {
        self.ignores_all
            || self.ignored.iter().any(|path| path.first().and_then(PathStep::attribute) == Some(name))
    }

    /// The arguments that Terraform plans with: what is ignored stays as `prior` has it.
    pub fn heeded(&self, written: &Value, prior: &Value, takes_any_type: bool) -> Value {
        if self.ignores_all {
            return prior.clone();
        }
        self.ignored.iter().fold(written.clone(), |value, path| restored(&value, prior, path, takes_any_type))
    }
}

/// A path as the catalogue writes it.
pub fn dotted(path: &[PathStep]) -> String {
    let keys: Vec<_> = path.iter().map(PathStep::key).filter(|key| *key.ty() == Type::String).collect();
    keys.iter().filter_map(Value::text).collect::<Vec<_>>().join(".")
}

/// What lies one step into a value. Null if nothing does.
pub fn step_into(value: &Value, step: &PathStep) -> Value {
    let key = step.key();
    match (value.items(), key.text()) {
        _ if value.is_unknown() => value.part(&key.convert(&Type::String).unwrap_or(key)),
        (Some(items), _) => {
            key.integer().and_then(|at| items.get(usize::try_from(at).ok()?)).cloned().unwrap_or(Value::NULL)
        }
        // JSON may write a single nested block without its list.
        (None, Some("0")) if *key.ty() == Type::Number => value.clone(),
        (None, name) => value.field(name.unwrap_or_default()).clone(),
    }
}

/// Terraform's `processIgnoreChangesIndividual`, for one path.
fn restored(written: &Value, prior: &Value, path: &[PathStep], takes_any_type: bool) -> Value {
    let Some((step, rest)) = path.split_first() else { return prior.clone() };
    let key = step.key();
    // A last key in brackets picks from a map. Of any other type of value, Terraform then ignores the whole.
    let is_key = matches!(step, PathStep::Index(_)) && *key.ty() == Type::String && rest.is_empty();
    if takes_any_type && is_key && !matches!(written.ty(), Type::Map(_) | Type::Unknown) {
        return prior.clone();
    }
    let inner = restored(&step_into(written, step), &step_into(prior, step), rest, takes_any_type);
    if let Some(items) = written.items() {
        let at = key.integer().filter(|_| !step_into(prior, step).is_null());
        let items = items
            .iter()
            .enumerate()
            .map(|(own, it)| if at == Some(own as i128) { &inner } else { it }.clone());
        return match written.ty() {
            Type::List(element) => Value::list((**element).clone(), items),
            Type::Set(_) => written.clone(),
            _ => Value::tuple(items),
        };
    }
    let Some(name) =
        key.text().filter(|_| written.entries().is_some() || written.is_null() && !inner.is_null())
    else {
        return written.clone();
    };
    if *key.ty() == Type::Number {
        return inner;
    }
    let others = written.entries().into_iter().flatten().filter(|(own, _)| &***own != name);
    let own = (!inner.is_null()).then(|| (Rc::from(name), inner));
    let entries = others.map(|(own, it)| (own.clone(), it.clone())).chain(own);
    match written.ty() {
        Type::Map(element) => Value::map((**element).clone(), entries.collect()),
        _ => Value::object(entries),
    }
}
