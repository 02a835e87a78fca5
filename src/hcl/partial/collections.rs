//! Functions of lists, sets and maps. Most need only the collection's outline to be known.

use super::types::{are_alike, is_blank, unify};
use super::val::{Shape, Val};
use super::{Evaluated, Failed};
use crate::order::Order;

/// Terraform's own limit on `range`.
const LONGEST_RANGE: usize = 1024;

fn list(value: &Val) -> Option<&[Val]> {
    value.any().filter(|many| many.shape == Shape::List).map(|many| &many.items[..])
}

fn texts(value: &Val) -> Option<Vec<&str>> {
    value.items()?.iter().map(Val::text).collect()
}

fn alike(items: Vec<Val>) -> Option<Vec<Val>> {
    are_alike(&items.iter().collect::<Vec<_>>()).then_some(items)
}

fn flatten(value: &Val, flat: &mut Vec<Val>) -> Option<()> {
    for item in value.items()? {
        match item.items() {
            Some(_) => flatten(item, flat)?,
            None if is_blank(item) => return None,
            None => flat.push(item.clone()),
        }
    }
    Some(())
}

pub fn call(name: &str, arguments: &[Val]) -> Option<Evaluated> {
    let place = |index: &Val| usize::try_from(index.integer()?).ok();
    Some(Ok(match (name, arguments) {
        ("length", [Val::Many(many)]) => many.items.len().into(),
        ("keys", [map]) => Val::list(map.entries()?.map(|(key, _)| Val::Text(key.clone())).collect()),
        ("values", [map]) => Val::list(map.entries()?.map(|(_, value)| value.clone()).collect()),
        ("lookup", [map, key, rest @ ..]) if rest.len() < 2 && map.entries().is_some() => {
            match (map.get(key.text()?), rest) {
                (Some(found), _) => found.clone(),
                // A map converts the default to the type of its elements, and an object does not.
                (None, [default]) => {
                    alike([&map.any()?.items[..], rest].concat()).map(|_| default.clone())?
                }
                (None, _) => return Some(Err(Failed)),
            }
        }
        ("merge", [_, ..]) => {
            let maps =
                arguments.iter().filter(|map| !map.is_null()).map(Val::entries).collect::<Option<Vec<_>>>();
            Val::object(
                maps.filter(|it| !it.is_empty())?
                    .into_iter()
                    .flatten()
                    .map(|(key, value)| (key.clone(), value.clone()))
                    .collect(),
            )
        }
        ("zipmap", [keys, values]) => {
            let (keys, values) =
                texts(keys).zip(list(values)).filter(|(keys, values)| keys.len() == values.len())?;
            Val::object(keys.into_iter().map(Into::into).zip(values.iter().cloned()).collect())
        }
        ("concat", [_, ..]) => {
            let lists = arguments.iter().map(list).collect::<Option<Vec<_>>>()?;
            let items = alike(lists.concat())?;
            // An empty list may be one of strings, to which the rest would be converted.
            let may_convert = lists.iter().any(|it| it.is_empty())
                && items.iter().any(|it| matches!(it, Val::Bool(_) | Val::Number(_)));
            (!may_convert).then(|| Val::list(items))?
        }
        ("element", [items, index]) => {
            list(items).and_then(|items| items.get(place(index)?.checked_rem(items.len())?))?.clone()
        }
        ("slice", [items, start, end]) => Val::list(list(items)?.get(place(start)?..place(end)?)?.to_vec()),
        ("reverse", [items]) => Val::list(items.items()?.iter().rev().cloned().collect()),
        ("flatten", [items]) => {
            let mut flat = Vec::new();
            flatten(items, &mut flat)?;
            Val::list(flat)
        }
        ("one", [items]) => match items.items()? {
            [] => Val::Null,
            [only] => only.clone(),
            _ => return Some(Err(Failed)),
        },
        ("contains", [items, wanted]) if items.is_known() && wanted.text().is_some() => {
            Val::Bool(items.items()?.contains(wanted))
        }
        ("index", [items, wanted]) if items.is_known() && wanted.text().is_some() => {
            return Some(list(items)?.iter().position(|item| item == wanted).map(Val::from).ok_or(Failed));
        }
        ("distinct", [items]) if items.is_known() => {
            let mut seen = std::collections::BTreeSet::new();
            Val::list(
                unify(items.items()?)?
                    .into_iter()
                    .filter(|item| seen.insert(format!("{:x}", item.id())))
                    .collect(),
            )
        }
        ("compact", [items]) => {
            let texts = items
                .items()?
                .iter()
                .filter(|it| !it.is_null())
                .map(Val::text)
                .collect::<Option<Vec<_>>>()?;
            Val::list(texts.into_iter().filter(|text| !text.is_empty()).map(Val::from).collect())
        }
        ("sort", [items]) => {
            let mut texts = texts(items)?;
            texts.order();
            Val::list(texts.into_iter().map(Val::from).collect())
        }
        ("coalesce", [_, ..]) => {
            let first = unify(arguments)?.into_iter().find(|it| !it.is_null() && it.text() != Some(""));
            let is_sure = |it: &Val| matches!(it, Val::Text(_)) || arguments.iter().all(Val::is_known);
            return first.map_or(Some(Err(Failed)), |first| is_sure(&first).then_some(Ok(first)));
        }
        ("coalescelist", _) => {
            Val::list(arguments.iter().map(list).find(|it| it.is_none_or(|it| !it.is_empty()))??.to_vec())
        }
        ("alltrue" | "anytrue", [items]) => {
            let flags = items.items()?.iter().map(Val::boolean).collect::<Option<Vec<_>>>()?;
            Val::Bool(if name == "alltrue" { !flags.contains(&false) } else { flags.contains(&true) })
        }
        ("sum", [items]) => {
            let mut numbers = items.items().filter(|items| !items.is_empty())?.iter();
            Val::Number(numbers.try_fold(0_i128, |sum, item| sum.checked_add(item.integer()?))?.into())
        }
        ("range", _) => {
            let (start, end, step) = match arguments
                .iter()
                .map(|it| i64::try_from(it.integer()?).ok())
                .collect::<Option<Vec<_>>>()?[..]
            {
                [end] => (0, end, if end < 0 { -1 } else { 1 }),
                [start, end] => (start, end, if end < start { -1 } else { 1 }),
                [start, end, step] if step != 0 && (end < start) == (step < 0) => (start, end, step),
                _ => return None,
            };
            let numbers = std::iter::successors(Some(start), |at| at.checked_add(step));
            let numbers =
                numbers.take_while(|&at| if step < 0 { at > end } else { at < end }).take(LONGEST_RANGE + 1);
            let items: Vec<_> = numbers.map(|at| Val::Number(i128::from(at).into())).collect();
            (items.len() <= LONGEST_RANGE).then(|| Val::list(items))?
        }
        _ => return None,
    }))
}
