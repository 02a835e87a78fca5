//! Operators, and how any operation treats unknowns.

use std::rc::Rc;

use super::types::{has_convertible, unify};
use super::val::{Shape, Unknown, Val};
use super::{Evaluated, Failed, Meter, functions, too_much};
use crate::hcl::evaluate::operate;
use crate::order::Order;

/// None where the result cannot be worked out.
pub fn compute(operation: &str, arguments: &[Val], meter: &Meter) -> Option<Evaluated> {
    Some(Ok(match (operation, arguments) {
        ("\"\"", _) if arguments.iter().all(|it| it.text().is_some() || matches!(it, Val::Unknown(_))) => {
            Val::joined(arguments)
        }
        ("[]", [subject, key]) => return index(subject, key),
        ("{}" | "{for}" | "{for...}", _) => return object(operation, arguments),
        ("!", [operand]) => Val::Bool(!operand.boolean()?),
        ("negate", [operand]) => {
            Val::Number(operand.number().filter(|it| it.integer() != Some(0))?.negated())
        }
        ("&&" | "||", [left, right]) => {
            let deciding = Some(operation == "||");
            let is_decided = [left, right].iter().any(|it| it.boolean() == deciding);
            Val::Bool(if is_decided { deciding? } else { left.boolean().and(right.boolean())? })
        }
        // Two collections with equal elements are unequal if their types are.
        ("==" | "!=", [left @ Val::Many(_), right]) if left == right => return None,
        ("==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%", [left, right]) => {
            let result = Val::from(&operate(&left.value()?, operation, &right.value()?).ok()?);
            // Terraform has a negative zero, which shows once it is made text.
            let is_signed =
                [left, right].iter().any(|it| it.text().is_some_and(|text| text.starts_with('-')));
            let has_negative_zero = [left, right].iter().any(|it| it.text() == Some("-0"));
            return (!(has_negative_zero || is_signed && result.integer() == Some(0))).then_some(Ok(result));
        }
        _ => return functions::call(operation.strip_suffix("()")?, arguments, meter),
    }))
}

/// The result or, failing that, an unknown which has a sample if its inputs do.
pub fn apply(operation: &str, arguments: &[Val], meter: &Meter) -> Evaluated {
    let handled = if operation == "[]" { &arguments[1..] } else { arguments };
    if !handled.iter().all(|argument| meter.spend(argument.weight())) {
        return Ok(too_much());
    }
    compute(operation, arguments, meter).unwrap_or_else(|| {
        let is_partial = !arguments.iter().all(Val::is_known)
            && arguments.iter().all(|it| it.is_known() || meter.spend(it.weight()));
        let samples =
            is_partial.then(|| arguments.iter().map(Val::sample).collect::<Option<Vec<_>>>()).flatten();
        let sample = samples.and_then(|samples| compute(operation, &samples, meter)?.ok());
        let mut unknown = Unknown::of(operation, arguments);
        unknown.sample = sample.filter(Val::is_known);
        Ok(unknown.into())
    })
}

/// Whether it is known, or is an unknown that comes straight from outside and so cannot fail.
pub fn is_input(value: &Val) -> bool {
    value.is_known() || matches!(value.causes(), [cause] if *value == Val::unknown(cause, &[]))
}

pub fn choose(condition: Val, then: Evaluated, otherwise: Evaluated, meter: &Meter) -> Evaluated {
    if ![&then, &otherwise].into_iter().flatten().all(|result| meter.spend(result.weight())) {
        return Ok(too_much());
    }
    let Some(holds) = condition.boolean() else {
        let [then, otherwise] =
            [then, otherwise].map(|it| it.unwrap_or_else(|Failed| Val::unknown("an error", &[])));
        let chosen = condition
            .sample()
            .and_then(|it| it.boolean())
            .map(|holds| if holds { &then } else { &otherwise });
        let sample = chosen.and_then(Val::sample);
        let mut unknown = Unknown::of("a condition", &[condition, then, otherwise]);
        unknown.sample = sample;
        return Ok(unknown.into());
    };
    let (chosen, other) = if holds { (then?, otherwise) } else { (otherwise?, then) };
    // The result is converted to a type that the other one also fits. That leaves a string as it is.
    let is_settled = |other: &Val| other.is_known() || !has_convertible(&chosen);
    Ok(match other {
        Ok(other) if is_settled(&other) => {
            unify(&[chosen.clone(), other]).map(|mut both| both.swap_remove(0))
        }
        _ if !has_convertible(&chosen) => Some(chosen.clone()),
        _ => None,
    }
    .unwrap_or_else(|| Val::unknown("a conversion", &[chosen])))
}

fn index(subject: &Val, key: &Val) -> Option<Evaluated> {
    if let Val::Unknown(unknown) = subject {
        let (fields, rest) = unknown.record.as_ref()?;
        let other = || Val::unknown("an attribute", &[rest.clone(), key.clone()]);
        return Some(Ok(fields.get(key.text()?).filter(|it| !it.is_null()).cloned().unwrap_or_else(other)));
    }
    let found = match subject.any().map(|many| many.shape) {
        Some(Shape::Object) => subject.get(key.text()?),
        Some(Shape::List) => usize::try_from(key.integer()?).ok().and_then(|at| subject.items()?.get(at)),
        _ => None,
    };
    Some(found.cloned().ok_or(Failed))
}

/// From keys and values in turn.
fn object(operation: &str, parts: &[Val]) -> Option<Evaluated> {
    let entry = |pair: &[Val]| Some((Rc::<str>::from(pair[0].text()?), pair[1].clone()));
    let mut entries = parts.chunks_exact(2).map(entry).collect::<Option<Vec<_>>>()?;
    entries.order_by(|a, b| a.0.cmp(&b.0));
    let groups = entries.chunk_by(|a, b| a.0 == b.0);
    let group = |group: &[(Rc<str>, Val)]| {
        (group[0].0.clone(), Val::list(group.iter().map(|it| it.1.clone()).collect()))
    };
    Some(match operation {
        "{for...}" => Ok(Val::object(groups.map(group).collect())),
        "{for}" if groups.count() < entries.len() => Err(Failed),
        _ => Ok(Val::object(entries)),
    })
}
