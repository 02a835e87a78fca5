//! Functions of lists and maps. Most need only the collection's outline to be known.

use std::rc::Rc;
use std::slice::from_ref;

use unicode_segmentation::UnicodeSegmentation;

use super::{Call, element_type, items, text, unfit};
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Likeness, Reason, Type, Value, unify};

/// The items of a list or a tuple: a set has no indexes.
fn ordered(value: &Value) -> Computed<&[Value]> {
    if let Type::Set(_) = value.ty() { Err(Reason::WrongType.into()) } else { items(value) }
}

fn entries(call: &Call, map: &Value) -> Computed<Vec<(Rc<str>, Value)>> {
    let entries = map.entries().ok_or_else(|| unfit(map))?;
    let entries: Vec<_> = entries.map(|(key, item)| (key.clone(), item.clone())).collect();
    call.spend(1, entries.iter().map(|(key, _)| Budget::STEP + key.len()).sum())?;
    Ok(entries)
}

/// A tuple if `source` has a type for each element, and else a list.
fn like(call: &Call, source: &Value, items: Vec<Value>) -> Computed {
    call.spend(items.len(), Budget::STEP)?;
    Ok(match source.ty().element() {
        Some(element) => Value::list(element.clone(), items),
        None => Value::tuple(items),
    })
}

pub fn length(call: &Call) -> Computed {
    let value = &call.arguments[0];
    match (value.elements(), value.ty()) {
        (Some(elements), _) => Ok(elements.len().into()),
        (_, Type::String) => {
            call.spend(1, value.weight()).and_then(|()| Ok(text(value)?.graphemes(true).count().into()))
        }
        _ => Err(unfit(value)),
    }
}

pub fn keys(call: &Call) -> Computed {
    let map = &call.arguments[0];
    let keys = entries(call, map)?.into_iter().map(|(key, _)| key.into());
    Ok(if let Type::Map(_) = map.ty() { Value::list(Type::String, keys) } else { Value::tuple(keys) })
}

pub fn values(call: &Call) -> Computed {
    let map = &call.arguments[0];
    like(call, map, entries(call, map)?.into_iter().map(|(_, item)| item).collect())
}

pub fn lookup(call: &Call) -> Computed {
    let (map, key) = (&call.arguments[0], call.text(1)?);
    call.spend(1, key.len())?;
    if map.is_unknown() {
        return map.get(key).cloned().ok_or(Stop::Unknown);
    }
    let default = match map.ty() {
        Type::Map(element) => call.arguments[2].convert_within(element, call.budget())?,
        Type::Object(..) => call.arguments[2].clone(),
        _ => return Err(Reason::WrongType.into()),
    };
    Ok(map.get(key).cloned().unwrap_or(default))
}

pub fn merge(call: &Call) -> Computed {
    let mut merged = Vec::new();
    for map in call.arguments {
        if !map.is_null() {
            merged.extend(entries(call, map)?);
        } else if map.ty().is_primitive() || map.ty().is_sequence() {
            return Err(Stop::Unknown);
        }
    }
    Ok(match call.arguments.first().map(Value::ty) {
        Some(ty @ Type::Map(element)) if call.arguments.iter().all(|map| map.ty() == ty) => {
            Value::map((**element).clone(), merged)
        }
        _ => Value::object(merged),
    })
}

pub fn zipmap(call: &Call) -> Computed {
    let (keys, values) = (call.items(0)?, ordered(&call.arguments[1])?);
    call.check(keys.len() == values.len())?;
    let entry = |(key, value): (&Value, &Value)| Ok((text(key)?.into(), value.clone()));
    let entries = keys.iter().zip(values).map(entry).collect::<Computed<Vec<(Rc<str>, _)>>>()?;
    Ok(match call.arguments[1].ty().element() {
        Some(element) => Value::map(element.clone(), entries),
        None => Value::object(entries),
    })
}

pub fn concat(call: &Call) -> Computed {
    let are_lists = call.arguments.iter().all(|list| matches!(list.ty(), Type::List(_)));
    let common = are_lists.then(|| unify(call.arguments.iter().map(Value::ty), call.budget())).flatten();
    let mut all = Vec::new();
    for list in call.arguments {
        call.spend(ordered(list)?.len(), Budget::STEP)?;
        let list = list.convert_within(common.as_ref().unwrap_or(&Type::Any), call.budget())?;
        all.extend_from_slice(items(&list)?);
    }
    Ok(match common.as_ref().and_then(Type::element) {
        Some(element) => Value::list(element.clone(), all),
        None => Value::tuple(all),
    })
}

pub fn element(call: &Call) -> Computed {
    let (items, index) = (ordered(&call.arguments[0])?, call.integer(1)?);
    call.check(!items.is_empty())?;
    // Releases differ on whether a tuple takes a negative index.
    if index < 0 && matches!(call.arguments[0].ty(), Type::Tuple(_)) {
        return Err(Stop::Unknown);
    }
    Ok(items[index.rem_euclid(items.len() as i64) as usize].clone())
}

pub fn slice(call: &Call) -> Computed {
    let list = &call.arguments[0];
    let part = ordered(list)?.get(call.count(1)?..call.count(2)?).ok_or_else(|| call.refusal())?;
    like(call, list, part.to_vec())
}

pub fn reverse(call: &Call) -> Computed {
    like(call, &call.arguments[0], call.items(0)?.iter().rev().cloned().collect())
}

pub fn chunklist(call: &Call) -> Computed {
    let (items, element) = (call.items(0)?, element_type(&call.arguments[0]));
    let size = Some(call.count(1)?).filter(|&size| size > 0).unwrap_or(usize::MAX);
    let chunks = items.chunks(size).map(|chunk| Value::list(element.clone(), chunk.iter().cloned()));
    Ok(Value::list(Type::list(element.clone()), chunks))
}

pub fn flatten(call: &Call) -> Computed {
    fn add(call: &Call, list: &Value, flat: &mut Vec<Value>) -> Computed<()> {
        call.spend(items(list)?.len(), Budget::STEP)?;
        for item in items(list)? {
            let item = item.clone().taken_from(from_ref(list));
            let may_be_list =
                item.ty().is_sequence() || *item.ty() == Type::Unknown && item.attributes().is_none();
            if may_be_list && !item.is_null() { add(call, &item, flat)? } else { flat.push(item) }
        }
        Ok(())
    }
    let mut flat = Vec::new();
    add(call, &call.arguments[0], &mut flat)?;
    Ok(Value::tuple(flat))
}

pub fn one(call: &Call) -> Computed {
    match call.items(0)? {
        [] => Ok(Value::null(call.arguments[0].ty().element().cloned().unwrap_or(Type::Any))),
        [only] => Ok(only.clone()),
        _ => Err(call.refusal()),
    }
}

pub fn contains(call: &Call) -> Computed {
    let items = call.items(0)?;
    call.spend(items.len(), call.arguments[1].weight())?;
    match items.iter().map(|item| item.compare(&call.arguments[1])).min() {
        Some(Likeness::Unsure) => Err(Stop::Unknown),
        nearest => Ok((nearest == Some(Likeness::Same)).into()),
    }
}

pub fn index(call: &Call) -> Computed {
    for (at, item) in ordered(&call.arguments[0])?.iter().enumerate() {
        call.spend(1, call.arguments[1].weight())?;
        match item.compare(&call.arguments[1]) {
            Likeness::Same => return Ok(at.into()),
            Likeness::Unsure => return Err(Stop::Unknown),
            Likeness::Different => {}
        }
    }
    Err(call.refusal())
}

/// Whether it is null or the empty string.
fn is_blank(value: &Value) -> Computed<bool> {
    match [Value::NULL, "".into()].map(|blank| value.compare(&blank)) {
        [Likeness::Different, Likeness::Different] => Ok(false),
        _ if value.is_unknown() => Err(Stop::Unknown),
        _ => Ok(true),
    }
}

pub fn compact(call: &Call) -> Computed {
    let mut kept = Vec::new();
    for item in call.items(0)? {
        if !is_blank(item)? {
            kept.push(item.clone());
        }
    }
    Ok(Value::list(Type::String, kept))
}

pub fn coalesce(call: &Call) -> Computed {
    let ty = unify(call.arguments.iter().map(Value::ty), call.budget()).ok_or(Reason::InconsistentTypes)?;
    for (at, value) in call.arguments.iter().enumerate() {
        let value = value.convert_within(&ty, call.budget())?;
        match is_blank(&value) {
            Ok(true) => {}
            Ok(false) => return Ok(value),
            // If the last one is blank, the call fails.
            Err(_) if at + 1 == call.arguments.len() => return Ok(value.nullable(false)),
            Err(_) => return Ok(Value::derived(ty, call.name, &call.arguments[at..]).nullable(false)),
        }
    }
    Err(call.refusal())
}

pub fn coalescelist(call: &Call) -> Computed {
    let is_list = |list: &Value| {
        list.is_unknown() || matches!(list.ty(), Type::List(_) | Type::Tuple(_) | Type::Unknown)
    };
    call.check(call.arguments.iter().all(is_list))?;
    for list in call.arguments.iter().filter(|list| !list.is_null()) {
        if !items(list)?.is_empty() {
            return Ok(list.clone());
        }
    }
    Err(call.refusal())
}

/// Whether some item is `wanted`. A null counts as false.
fn has_flag(call: &Call, wanted: bool) -> Computed<bool> {
    let is_wanted = |item: &Value| item.is_known() && item.boolean().unwrap_or(false) == wanted;
    let is_found = call.items(0)?.iter().any(is_wanted);
    if is_found || call.arguments[0].is_known() { Ok(is_found) } else { Err(Stop::Unknown) }
}

pub fn alltrue(call: &Call) -> Computed {
    Ok((!has_flag(call, false)?).into())
}

pub fn anytrue(call: &Call) -> Computed {
    Ok(has_flag(call, true)?.into())
}
