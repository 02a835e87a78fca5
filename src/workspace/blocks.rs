//! A block's instances, and its arguments as one value.

use std::rc::Rc;

use super::address::ANY;
use crate::hcl::partial::{Bound, STEP_WORK, Scope, Val, evaluate, too_much};
use crate::hcl::syntax::{Block, Body, Expression, Kind, parse_expression};
use crate::hcl::value::Value;
use crate::order::Order;
use crate::terraform::declarations::Declaration;

/// The budget allows about 16,000 in all.
const INSTANCE_WORK: usize = 32 * STEP_WORK;
const META: [&str; 8] =
    ["count", "for_each", "depends_on", "provider", "providers", "lifecycle", "provisioner", "connection"];

/// An argument that stands for what `replace_triggered_by` names.
pub const TRIGGERS: &str = "replace_triggered_by";

pub struct Instance {
    /// As in an address: `[0]`, `["a"]` or nothing.
    pub key: String,
    pub bound: Bound,
    /// If `count` or `for_each` is unknown, its value. The one instance then stands for any.
    pub condition: Option<Val>,
}

#[derive(Clone, Copy)]
pub enum Repetition {
    Single,
    Count,
    ForEach,
}

pub struct Expansion {
    pub instances: Vec<Instance>,
    pub shape: Repetition,
}

fn pair(key: Val, value: Val) -> Val {
    Val::object(vec![("key".into(), key), ("value".into(), value)])
}

fn any_pair(collection: &Val) -> Val {
    let [key, value] =
        ["a key", "an element"].map(|part| Val::unknown(part, std::slice::from_ref(collection)));
    pair(key, value)
}

pub fn expand(declaration: &Declaration, scope: &dyn Scope) -> Expansion {
    let read = |name| Some(evaluate(declaration.argument(name)?.1, scope, &Bound::new()));
    let affords = |count: usize| scope.meter().spend(count.saturating_mul(INSTANCE_WORK));
    let instance = |key: String, name: &str, value, condition| Instance {
        key,
        bound: vec![(name.to_owned(), value)],
        condition,
    };
    let doubt = |value: Val| {
        Some(if scope.meter().is_spent() { too_much() } else { Val::unknown("a repetition", &[value]) })
    };
    let index = |at: Val| Val::object(vec![("index".into(), at)]);
    if let Some(count) = read("count") {
        let known = count
            .integer()
            .and_then(|count| usize::try_from(count.min(1 << 30)).ok())
            .filter(|&count| affords(count));
        let instances = match known {
            Some(count) => {
                (0..count).map(|at| instance(format!("[{at}]"), "count", index(at.into()), None)).collect()
            }
            None => vec![instance(
                ANY.to_owned(),
                "count",
                index(Val::unknown("an index", std::slice::from_ref(&count))),
                doubt(count),
            )],
        };
        return Expansion { instances, shape: Repetition::Count };
    }
    let Some(collection) = read("for_each") else {
        return Expansion {
            instances: vec![Instance { key: String::new(), bound: Bound::new(), condition: None }],
            shape: Repetition::Single,
        };
    };
    let pairs = collection
        .pairs()
        .filter(|pairs| affords(pairs.len()) && pairs.iter().all(|(key, _)| matches!(key, Val::Text(_))));
    let written =
        |key: &Val| format!("[{}]", Value::String(key.text().unwrap_or_default().to_owned()).encoded());
    let instances = match pairs {
        Some(pairs) => pairs
            .into_iter()
            .map(|(key, value)| instance(written(&key), "each", pair(key, value), None))
            .collect(),
        None => vec![instance(ANY.to_owned(), "each", any_pair(&collection), doubt(collection))],
    };
    Expansion { instances, shape: Repetition::ForEach }
}

impl Repetition {
    /// What a reference to the whole block gives.
    pub fn gather(self, mut values: Vec<(&Instance, Val)>) -> Val {
        if let [(Instance { condition: Some(condition), .. }, value)] = &values[..] {
            return Val::unknown("instances", &[condition.clone(), value.clone()]);
        }
        let key = |instance: &Instance| instance.bound[0].1.field("key").text().unwrap_or_default().into();
        match self {
            Self::Single => values.swap_remove(0).1,
            Self::Count => Val::list(values.into_iter().map(|(_, value)| value).collect()),
            Self::ForEach => {
                Val::object(values.into_iter().map(|(instance, value)| (key(instance), value)).collect())
            }
        }
    }
}

/// An object, in which the nested blocks of each kind are a list. Override files have been applied.
pub fn arguments(declaration: &Declaration, scope: &dyn Scope, bound: &Bound) -> Val {
    let mut all = Vec::new();
    for (_, block) in &declaration.blocks {
        all.extend(fields(&block.body, &META, scope, bound));
        let lists =
            block.body.blocks_of("lifecycle").filter_map(|lifecycle| lifecycle.body.attribute(TRIGGERS));
        all.extend(lists.map(|list| (TRIGGERS.into(), triggers(list, scope, bound))));
    }
    Val::object(all)
}

/// JSON gives each reference as a string.
fn triggers(list: &Expression, scope: &dyn Scope, bound: &Bound) -> Val {
    let mut values = Vec::new();
    list.each_child(&mut |item| {
        let parsed = if let Kind::Text(text) = &item.kind { parse_expression(text).ok() } else { None };
        values.push(evaluate(parsed.as_ref().unwrap_or(item), scope, bound));
    });
    Val::list(values)
}

fn kind_of(block: &Block) -> &str {
    block.labels.first().filter(|_| block.kind == "dynamic").unwrap_or(&block.kind)
}

fn fields(body: &Body, skipped: &[&str], scope: &dyn Scope, bound: &Bound) -> Vec<(Rc<str>, Val)> {
    let attributes = body.attributes.iter().filter(|it| !skipped.contains(&it.name.as_str()));
    let mut all: Vec<_> =
        attributes.map(|it| (it.name.as_str().into(), evaluate(&it.value, scope, bound))).collect();
    let mut blocks: Vec<_> = body.blocks.iter().filter(|block| !skipped.contains(&kind_of(block))).collect();
    blocks.order_by_key(|block| kind_of(block));
    for group in blocks.chunk_by(|a, b| kind_of(a) == kind_of(b)) {
        let (mut items, mut is_known) = (Vec::new(), true);
        for block in group {
            is_known &= nested(block, scope, bound, &mut items);
        }
        all.push((
            kind_of(group[0]).into(),
            if is_known { Val::list(items) } else { Val::unknown("a dynamic block", &items) },
        ));
    }
    all
}

/// Adds what a nested block comes to, and says whether their number is known.
fn nested(block: &Block, scope: &dyn Scope, bound: &Bound, items: &mut Vec<Val>) -> bool {
    let content = block.body.blocks_of("content").next().filter(|_| block.kind == "dynamic");
    let Some((content, collection)) = content.zip(block.body.attribute("for_each")) else {
        items.push(if scope.meter().spend(STEP_WORK) {
            Val::object(fields(&block.body, &[], scope, bound))
        } else {
            too_much()
        });
        return true;
    };
    let name = match block.body.attribute("iterator").map(|it| &it.kind) {
        Some(Kind::Name(name) | Kind::Text(name)) => name,
        _ => kind_of(block),
    };
    let collection = evaluate(collection, scope, bound);
    let pairs =
        collection.pairs().filter(|pairs| scope.meter().spend(pairs.len().saturating_mul(4 * STEP_WORK)));
    let is_known = pairs.is_some();
    items.extend((!is_known).then(|| collection.clone()));
    for each in pairs.map_or_else(
        || vec![any_pair(&collection)],
        |pairs| pairs.into_iter().map(|(key, value)| pair(key, value)).collect(),
    ) {
        items.push(Val::object(fields(
            &content.body,
            &[],
            scope,
            &[&bound[..], &[(name.to_owned(), each)]].concat(),
        )));
    }
    is_known
}
