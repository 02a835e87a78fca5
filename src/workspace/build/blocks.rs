//! A block's instances, and its arguments as one value.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::slice::from_ref;

use super::CurrentBlock;
use crate::hcl::syntax::{Block, Body, Kind};
use crate::hcl::{Bound, Budget, Cause, Type, Value};
use crate::terraform::declarations::Declaration;
use crate::terraform::source::Source;
use crate::workspace::address::Key;
use crate::workspace::facts::is_unknown_to_plan;
use crate::workspace::problem::Fault;

/// The budget allows about 16,000 in all.
const INSTANCE_WORK: usize = 32 * Budget::STEP;
const META: [&str; 8] =
    ["count", "for_each", "depends_on", "provider", "providers", "lifecycle", "provisioner", "connection"];

pub struct Instance {
    pub key: Key,
    pub bound: Bound,
    /// Of its module and then its own, the `count` and `for_each` that are unknown. If there is one, this
    /// instance stands for any. Known or not, it has their parameters.
    pub conditions: Value,
}

pub struct Expansion {
    pub instances: Vec<Instance>,
    /// The argument that repeats the block, and its value.
    repetition: Option<(&'static str, Value)>,
}

fn pair((key, value): (Value, Value)) -> Value {
    Value::object([("key", key), ("value", value)])
}

fn any_pair(collection: &Value) -> Value {
    let [key, value] = ["key", "value"].map(|part| Value::derived(Type::Unknown, part, from_ref(collection)));
    pair((key.nullable(false), value))
}

/// Why a `count` or a `for_each` gives no list of instances.
enum NoKeys {
    Unknown,
    Refused,
}

fn counted(count: &Value, budget: &Budget) -> Result<Vec<(Key, Value)>, NoKeys> {
    if count.is_unknown() {
        return Err(NoKeys::Unknown);
    }
    let count = count.integer().filter(|count| *count >= 0).ok_or(NoKeys::Refused)?;
    let count = usize::try_from(count).unwrap_or(usize::MAX);
    if !budget.spend(count.saturating_mul(INSTANCE_WORK)) {
        return Err(NoKeys::Unknown);
    }
    Ok((0..count).map(|at| (Key::Index(at), Value::object([("index", Value::from(at))]))).collect())
}

fn keyed(collection: &Value, budget: &Budget) -> Result<Vec<(Key, Value)>, NoKeys> {
    if collection.is_unknown() {
        return Err(NoKeys::Unknown);
    }
    let is_taken = collection.ty().is_keyed() || matches!(collection.ty(), Type::Set(_));
    let pairs = collection.pairs().filter(|_| is_taken).ok_or(NoKeys::Refused)?;
    if !budget.spend(pairs.len().saturating_mul(INSTANCE_WORK))
        || pairs.iter().any(|(key, _)| key.is_unknown())
    {
        return Err(NoKeys::Unknown);
    }
    if pairs.iter().any(|(key, _)| *key.ty() != Type::String || key.is_null()) {
        return Err(NoKeys::Refused);
    }
    Ok(pairs.into_iter().map(|each| (Key::of(&each.0), pair(each))).collect())
}

impl<'a> CurrentBlock<'_, 'a> {
    pub fn expand(&self, declaration: &Declaration) -> Expansion {
        let written =
            ["count", "for_each"].into_iter().find_map(|name| Some((name, declaration.argument(name)?)));
        let Some((name, (source, expression))) = written else {
            let only = Instance { key: Key::None, bound: Bound::new(), conditions: self.conditions.clone() };
            return Expansion { instances: vec![only], repetition: None };
        };
        let value = self.evaluate(source, expression, &Bound::new());
        self.build.found.borrow_mut().repetitions.entry(self.block()).or_default().push(value.clone());
        let (symbol, keys, any) = match name {
            "count" => {
                let index = Value::derived(Type::Number, "index", from_ref(&value));
                ("count", counted(&value, &self.build.budget), Value::object([("index", index)]))
            }
            _ => ("each", keyed(&value, &self.build.budget), any_pair(&value)),
        };
        let report = |fault| self.report(fault, true, value.clone(), source.locate(expression.span.start));
        let mut conditions = self.conditions.clone().taken_from(from_ref(&value));
        let keys = keys.unwrap_or_else(|why| {
            match why {
                NoKeys::Refused => report(Fault::Repetition(name)),
                NoKeys::Unknown if is_unknown_to_plan(&value) => report(Fault::RepetitionUnknown(name)),
                NoKeys::Unknown => {}
            }
            let own = Value::derived(Type::Unknown, name, from_ref(&value));
            conditions =
                Value::tuple(self.conditions.items().unwrap_or_default().iter().cloned().chain([own]));
            vec![(Key::Any, any)]
        });
        let instance = |(key, each): (Key, Value)| {
            let conditions = conditions.clone().taken_from(from_ref(each.field("key")));
            Instance { key, bound: vec![(symbol.to_owned(), each)], conditions }
        };
        Expansion { instances: keys.into_iter().map(instance).collect(), repetition: Some((name, value)) }
    }

    /// An object, in which the nested blocks of each kind are a list. Override files have been applied.
    pub fn arguments(&self, declaration: &Declaration, bound: &Bound) -> Value {
        let blocks = declaration.blocks.iter();
        Value::object(blocks.flat_map(|(source, block)| self.fields(source, &block.body, &META, bound)))
    }

    fn fields(&self, source: &Source, body: &Body, skipped: &[&str], bound: &Bound) -> Vec<(Rc<str>, Value)> {
        let attributes = body.attributes.iter().filter(|it| !skipped.contains(&it.name.as_str()));
        let mut all: Vec<_> =
            attributes.map(|it| (it.name.as_str().into(), self.evaluate(source, &it.value, bound))).collect();
        let mut kinds = BTreeMap::<&str, Vec<Value>>::new();
        for block in body.blocks.iter().filter(|block| !skipped.contains(&kind_of(block))) {
            kinds.entry(kind_of(block)).or_default().push(self.nested(source, block, bound));
        }
        for (kind, groups) in kinds {
            let items: Option<Vec<_>> = groups.iter().map(Value::items).collect();
            let blocks = match items {
                Some(items) => Value::tuple(items.concat()).taken_from(&groups),
                None => Value::derived(Type::Unknown, "blocks", &groups).nullable(false),
            };
            all.push((kind.into(), blocks));
        }
        all
    }

    /// The list of blocks that a nested block comes to.
    fn nested(&self, source: &Source, block: &Block, bound: &Bound) -> Value {
        let too_much = || Value::unknown(Type::Unknown, Cause::Budget);
        let content = block.body.blocks_of("content").next().filter(|_| block.kind == "dynamic");
        let Some((content, collection)) = content.zip(block.body.attribute("for_each")) else {
            let fields = self.build.budget.deeper(|| self.fields(source, &block.body, &[], bound));
            return fields.map_or_else(too_much, |fields| Value::tuple([Value::object(fields)]));
        };
        let name = match block.body.attribute("iterator").map(|it| &it.kind) {
            Some(Kind::Name(name) | Kind::Text(name)) => name,
            _ => kind_of(block),
        };
        let content_for = |here: &Self, each| {
            Value::object(here.fields(
                source,
                &content.body,
                &[],
                &[&bound[..], &[(name.to_owned(), each)]].concat(),
            ))
        };
        let value = self.evaluate(source, collection, bound);
        match value.pairs() {
            Some(pairs) if self.build.budget.spend(pairs.len().saturating_mul(4 * Budget::STEP)) => {
                Value::tuple(pairs.into_iter().map(|each| content_for(self, pair(each))))
                    .taken_from(from_ref(&value))
            }
            Some(_) => too_much(),
            None => {
                if value.is_known() {
                    self.report(
                        Fault::Repetition("for_each"),
                        true,
                        value.clone(),
                        source.locate(collection.span.start),
                    );
                }
                let any = content_for(
                    &self.only_if(&Value::tuple([self.conditions.clone(), value.clone()])),
                    any_pair(&value),
                );
                Value::derived(Type::Unknown, "dynamic", &[value, any])
            }
        }
    }
}

fn kind_of(block: &Block) -> &str {
    block.labels.first().filter(|_| block.kind == "dynamic").unwrap_or(&block.kind)
}

impl Expansion {
    /// What a reference to the whole block gives, where `value_of` gives an instance's.
    pub fn gather(&self, mut value_of: impl FnMut(&Instance) -> Value) -> Value {
        let values = self.instances.iter().map(|instance| (&instance.key, value_of(instance)));
        let mut values: Vec<_> = values.collect();
        let Some((name, repetition)) = &self.repetition else { return values.swap_remove(0).1 };
        let gathered = match &values[..] {
            [(Key::Any, value)] => {
                Value::derived(Type::Unknown, "instances", &[repetition.clone(), value.clone()])
                    .nullable(false)
            }
            _ if *name == "count" => Value::tuple(values.into_iter().map(|(_, value)| value)),
            _ => Value::object(values.into_iter().filter_map(|(key, value)| match key {
                Key::Name(name) => Some((name.clone(), value)),
                _ => None,
            })),
        };
        gathered.taken_from(from_ref(repetition))
    }
}
