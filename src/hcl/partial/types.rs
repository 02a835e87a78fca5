//! Terraform's conversions, where they can be told without its types.

use std::mem::discriminant;

use super::val::{Shape, Val};
use crate::hcl::evaluate::evaluate;
use crate::hcl::syntax::{Expression, Kind};
use crate::order::Order;

pub fn is_blank(value: &Val) -> bool {
    value.is_null() || matches!(value, Val::Unknown(_))
}

pub fn has_convertible(value: &Val) -> bool {
    match value {
        Val::Bool(_) | Val::Number(_) => true,
        Val::Many(many) => many.shape == Shape::Set || many.items.iter().any(has_convertible),
        _ => false,
    }
}

fn has_text(value: &Val) -> bool {
    matches!(value, Val::Text(_) | Val::TextNull)
        || value.any().is_some_and(|it| it.items.iter().any(has_text))
}

/// Whether values can share a type with none of them converted.
pub fn are_alike(values: &[&Val]) -> bool {
    if values.iter().any(|it| matches!(it, Val::TextNull)) && values.iter().copied().any(has_convertible) {
        return false;
    }
    let values: Vec<_> = values.iter().copied().filter(|value| !is_blank(value)).collect();
    let Some(first) = values.first() else { return true };
    let kind = |value: &Val| (discriminant(value), value.any().map(|many| many.shape));
    if values.iter().any(|value| kind(value) != kind(first)) {
        return false;
    }
    let all: Vec<_> = values.iter().filter_map(|value| value.any()).collect();
    match all.first() {
        None => true,
        Some(first) if all.iter().all(|it| it.keys == first.keys && it.items.len() == first.items.len()) => {
            (0..first.items.len())
                .all(|at| are_alike(&all.iter().map(|it| &it.items[at]).collect::<Vec<_>>()))
        }
        Some(_) => are_alike(&all.iter().flat_map(|it| &it.items).collect::<Vec<_>>()),
    }
}

/// The values in the one type that they all fit.
pub fn unify(values: &[Val]) -> Option<Vec<Val>> {
    let nulls_are_text = values.iter().any(Val::is_null) && values.iter().any(has_text);
    let typed = |value: &Val| if nulls_are_text && value.is_null() { Val::TextNull } else { value.clone() };
    if are_alike(&values.iter().collect::<Vec<_>>()) {
        return Some(values.iter().map(typed).collect());
    }
    values.iter().find(|value| matches!(value, Val::Text(_) | Val::TextNull))?;
    values
        .iter()
        .map(|value| if is_blank(value) { Some(typed(value)) } else { value.text().map(Val::from) })
        .collect()
}

/// Only sets of strings, or of numbers, have a known order.
pub fn set_of(items: &[Val]) -> Option<Val> {
    let mut items = unify(items)?;
    if items.iter().all(|item| matches!(item, Val::Text(_))) {
        items.order_by(|a, b| a.text().cmp(&b.text()));
    } else {
        let mut numbers = items.iter().map(Val::number).collect::<Option<Vec<_>>>()?;
        numbers.order_by(|a, b| a.compare(b));
        items = numbers.into_iter().map(Val::Number).collect();
    }
    items.dedup();
    Some(Val::many(Shape::Set, Vec::new(), items))
}

/// What a variable with this type constraint makes of a value.
pub fn conform(value: &Val, constraint: &Expression) -> Val {
    converted(value, constraint).unwrap_or_else(|| Val::unknown("a conversion", std::slice::from_ref(value)))
}

fn converted(value: &Val, constraint: &Expression) -> Option<Val> {
    let (name, inner) = match &constraint.kind {
        Kind::Name(name) => (name.as_str(), None),
        Kind::Call(name, arguments) => (&**name, arguments.first()),
        _ => return None,
    };
    let elements = |items: &[Val]| {
        let items: Vec<_> =
            items.iter().map(|item| inner.map_or(item.clone(), |inner| conform(item, inner))).collect();
        let is_loose = inner.is_none_or(|inner| mentions(inner, &["any", "list", "map"]));
        if is_loose { unify(&items) } else { Some(items) }
    };
    Some(match (name, inner.map(|inner| &inner.kind)) {
        _ if value.is_null() && mentions(constraint, &["string"]) => Val::TextNull,
        _ if is_blank(value) || name == "any" => value.clone(),
        ("string", _) => value.text()?.into(),
        ("number", _) => Val::Number(value.number()?),
        ("bool", _) => Val::Bool(value.boolean()?),
        ("optional", _) => conform(value, inner?),
        ("list", _) => Val::list(elements(value.items()?)?),
        ("set", _) => set_of(&elements(value.items()?)?)?,
        ("map", _) => {
            let many = value.any().filter(|many| many.shape == Shape::Object)?;
            Val::many(Shape::Object, many.keys.clone(), elements(&many.items)?)
        }
        ("tuple", Some(Kind::Tuple(types))) => {
            Val::list(value.items()?.iter().zip(types).map(|(it, kind)| conform(it, kind)).collect())
        }
        ("object", Some(Kind::Object(attributes))) => {
            let attribute = |(key, constraint): &(Expression, Expression)| {
                let Kind::Text(key) = &key.kind else { return None };
                let given = match (&constraint.kind, value.field(key)) {
                    (Kind::Call(name, arguments), given)
                        if given.is_null() && &**name == "optional" && arguments.len() > 1 =>
                    {
                        Val::from(&evaluate(&arguments[1]).ok()?)
                    }
                    (_, given) => given.clone(),
                };
                Some((key.as_str().into(), conform(&given, constraint)))
            };
            Val::object(attributes.iter().map(attribute).collect::<Option<_>>()?)
        }
        _ => return None,
    })
}

fn mentions(constraint: &Expression, types: &[&str]) -> bool {
    let mut found = matches!(&constraint.kind, Kind::Name(name) if types.contains(&name.as_str()));
    constraint.each_child(&mut |child| found |= mentions(child, types));
    found
}
