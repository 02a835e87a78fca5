//! Functions of numbers.

use std::cmp::Ordering;

use num_bigint::BigUint;

use super::{Call, number};
use crate::hcl::budget::Budget;
use crate::hcl::eval::operators::calculate;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Arithmetic, Number, Type, Value};

/// Terraform's own limit.
const LONGEST_RANGE: usize = 1024;
const MOST_PARSED_DIGITS: usize = 256;

fn all(values: &[Value]) -> Computed<Vec<Number>> {
    values.iter().map(number).collect()
}

fn finite(result: Option<Number>) -> Computed {
    result.map(Value::from).ok_or(Stop::Unknown)
}

pub fn abs(call: &Call) -> Computed {
    Ok(call.number(0)?.abs().into())
}

pub fn ceil(call: &Call) -> Computed {
    finite(call.number(0)?.whole(Ordering::Greater))
}

pub fn floor(call: &Call) -> Computed {
    finite(call.number(0)?.whole(Ordering::Less))
}

pub fn signum(call: &Call) -> Computed {
    Ok(Number::from(i128::from(call.integer(0)?.signum())).into())
}

pub fn min(call: &Call) -> Computed {
    finite(all(call.arguments)?.into_iter().min_by(Number::compare))
}

pub fn max(call: &Call) -> Computed {
    finite(all(call.arguments)?.into_iter().min_by(|a, b| b.compare(a)))
}

pub fn sum(call: &Call) -> Computed {
    let mut numbers = all(call.items(0)?)?.into_iter();
    let first = numbers.next().ok_or_else(|| call.refusal())?;
    Ok(numbers.try_fold(first, |sum, next| calculate(&sum, Arithmetic::Add, &next, call.budget()))?.into())
}

pub fn log(call: &Call) -> Computed {
    finite(Number::from_float(libm::log(call.number(0)?.float()) / libm::log(call.number(1)?.float())))
}

/// Go multiplies out a whole exponent by squaring. For any other, its last digit depends on the processor.
pub fn pow(call: &Call) -> Computed {
    let (mut square, exponent) = (call.number(0)?.float(), call.number(1)?);
    if exponent.as_str() == "0.5" {
        return finite(Number::from_float(square.sqrt()).filter(|_| square > 0.0));
    }
    let (mut rest, mut product) = (exponent.integer().ok_or(Stop::Unknown)?.unsigned_abs(), 1.0);
    while rest > 0 {
        if rest % 2 == 1 {
            product *= square;
        }
        (square, rest) = (square * square, rest / 2);
    }
    let result = if exponent.is_negative() { 1.0 / product } else { product };
    finite(
        Number::from_float(result)
            .filter(|_| product.is_normal() || product == 0.0 && !exponent.is_negative()),
    )
}

pub fn parseint(call: &Call) -> Computed {
    let (text, base) = (call.text(0)?, call.count(1)?);
    call.check(*call.arguments[0].ty() == Type::String && (2..=62).contains(&base))?;
    let digit = |c: char| {
        // Past base 36, capitals follow the small letters.
        let digit = c.to_digit(36)? + if base > 36 && c.is_ascii_uppercase() { 26 } else { 0 };
        u8::try_from(digit).ok()
    };
    let digits: Option<Vec<_>> = text.strip_prefix(['+', '-']).unwrap_or(text).chars().map(digit).collect();
    let digits = digits.filter(|digits| !digits.is_empty()).ok_or_else(|| call.refusal())?;
    if digits.len() > MOST_PARSED_DIGITS {
        return Err(Stop::Unknown);
    }
    let magnitude = BigUint::from_radix_be(&digits, base as u32).ok_or_else(|| call.refusal())?;
    let parsed =
        i128::try_from(&magnitude).ok().map(Number::from).or_else(|| Number::parse(&magnitude.to_string()));
    finite(parsed.map(|it| if text.starts_with('-') && magnitude.bits() > 0 { it.negated() } else { it }))
}

pub fn range(call: &Call) -> Computed {
    let toward = |start: &Number, end: &Number| Number::from(if end.compare(start).is_lt() { -1 } else { 1 });
    let zero = Number::from(0);
    let (mut next, end, step) = match &all(call.arguments)?[..] {
        [end] => (zero.clone(), end.clone(), toward(&zero, end)),
        [start, end] => (start.clone(), end.clone(), toward(start, end)),
        [start, end, step] => (start.clone(), end.clone(), step.clone()),
        _ => return Err(call.refusal()),
    };
    let before = if step.is_negative() { Ordering::Greater } else { Ordering::Less };
    call.check(next.compare(&end) != before.reverse())?;
    let mut items = Vec::new();
    while next.compare(&end) == before {
        call.check(items.len() < LONGEST_RANGE)?;
        call.spend(1, Budget::STEP)?;
        items.push(next.clone().into());
        next = calculate(&next, Arithmetic::Add, &step, call.budget())?;
    }
    Ok(Value::list(Type::Number, items))
}
