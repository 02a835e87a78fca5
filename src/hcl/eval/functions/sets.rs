//! Functions that tell elements apart.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::{Call, element_type, items, text};
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Id, Reason, Type, Value, unify};

/// The two zeros are one number.
fn identity(value: &Value) -> Id {
    if *value.ty() == Type::Number && value.text() == Some("-0") { Value::from(0).id() } else { value.id() }
}

/// Of a sequence that is wholly known.
fn members(sequence: &Value) -> Computed<BTreeSet<Id>> {
    if sequence.is_known() { Ok(items(sequence)?.iter().map(identity).collect()) } else { Err(Stop::Unknown) }
}

/// The arguments as sets of one element type.
fn alike(call: &Call) -> Computed<(Type, Vec<Value>)> {
    let is_blank = |set: &&Value| element_type(set) == Type::Any && set.items().is_some_and(<[_]>::is_empty);
    let types = call.arguments.iter().filter(|set| !is_blank(set)).filter_map(|set| set.ty().element());
    let element = unify(types, call.budget()).ok_or(Reason::InconsistentTypes)?;
    let sets =
        call.arguments.iter().map(|set| set.convert_within(&Type::set(element.clone()), call.budget()));
    let sets = sets.collect::<Result<Vec<_>, _>>()?;
    // Where sets of collections and of bare nulls meet, go-cty has no sound answer.
    if sets.iter().any(|set| element_type(set) != element) {
        return Err(Stop::Unknown);
    }
    Ok((element, sets))
}

pub fn setunion(call: &Call) -> Computed {
    let (element, sets) = alike(call)?;
    Ok(Value::set(element, sets.iter().map(items).collect::<Computed<Vec<_>>>()?.concat()))
}

/// Those of the first set that are in each of the others, or else in none.
fn filtered(call: &Call, are_in_others: bool) -> Computed {
    let (element, sets) = alike(call)?;
    call.known(0)?;
    let mut kept = items(&sets[0])?.to_vec();
    for other in &sets[1..] {
        let members = members(other)?;
        kept.retain(|item| members.contains(&identity(item)) == are_in_others);
    }
    Ok(Value::set(element, kept))
}

pub fn setintersection(call: &Call) -> Computed {
    filtered(call, true)
}

pub fn setsubtract(call: &Call) -> Computed {
    filtered(call, false)
}

pub fn setproduct(call: &Call) -> Computed {
    let (mut types, mut rows) = (Vec::new(), vec![Vec::new()]);
    for factor in call.arguments {
        let factor_items = items(factor)?;
        let ty = unify(factor.ty().parts(), call.budget()).ok_or(Reason::InconsistentTypes)?;
        if ty == Type::Any && !factor_items.is_empty() {
            return Err(Stop::Unknown);
        }
        let converted = factor_items.iter().map(|item| item.convert_within(&ty, call.budget()));
        let converted = converted.collect::<Result<Vec<_>, _>>()?;
        types.push(ty);
        call.spend(rows.len().saturating_mul(converted.len()), types.len() * Budget::STEP)?;
        let extended = |row: &Vec<Value>| -> Vec<_> {
            converted.iter().map(|item| [row, std::slice::from_ref(item)].concat()).collect()
        };
        rows = rows.iter().flat_map(extended).collect();
    }
    let rows: Vec<_> = rows.into_iter().map(Value::tuple).collect();
    call.spend(1, rows.iter().map(Value::weight).fold(0, usize::saturating_add))?;
    let has_set = call.arguments.iter().any(|factor| matches!(factor.ty(), Type::Set(_)));
    let element = Type::Tuple(types.into());
    Ok(if has_set { Value::set(element, rows) } else { Value::list(element, rows) })
}

pub fn distinct(call: &Call) -> Computed {
    let mut seen = BTreeSet::new();
    let kept: Vec<_> = call.items(0)?.iter().filter(|item| seen.insert(identity(item))).cloned().collect();
    if kept.len() > 1 {
        call.known(0)?;
    }
    Ok(Value::list(element_type(&call.arguments[0]), kept))
}

pub fn matchkeys(call: &Call) -> Computed {
    let lists = &call.arguments[1..];
    let ty = unify(lists.iter().map(Value::ty), call.budget()).ok_or(Reason::InconsistentTypes)?;
    let (keys, wanted) = (call.known(1)?.convert(&ty)?, members(&lists[1].convert(&ty)?)?);
    let (values, keys) = (call.items(0)?, items(&keys)?);
    call.check(values.len() == keys.len())?;
    let matching = values.iter().zip(keys).filter(|(_, key)| wanted.contains(&identity(key)));
    Ok(Value::list(element_type(&call.arguments[0]), matching.map(|(value, _)| value.clone())))
}

pub fn transpose(call: &Call) -> Computed {
    let mut keys_by_item = BTreeMap::<Rc<str>, Vec<Value>>::new();
    for (key, list) in call.known(0)?.pairs().unwrap_or_default() {
        for item in items(&list)? {
            keys_by_item.entry(text(item)?.into()).or_default().push(key.clone());
        }
    }
    let entries = keys_by_item.into_iter().map(|(item, keys)| (item, Value::list(Type::String, keys)));
    Ok(Value::map(Type::list(Type::String), entries.collect()))
}
