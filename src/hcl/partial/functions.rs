//! Terraform's pure functions, as far as templates use them. Each gives None for what it is not sure of.

use super::types::{set_of, unify};
use super::val::{Shape, Val};
use super::{Evaluated, Failed, Meter, collections, strings};
use crate::hcl::evaluate::Budget;
use crate::hcl::syntax::json;
use crate::hcl::value::{Number, Value};

pub fn call(name: &str, arguments: &[Val], meter: &Meter) -> Option<Evaluated> {
    let numbers = || arguments.iter().map(Val::number).collect::<Option<Vec<_>>>();
    Some(Ok(match (name, arguments) {
        ("sensitive" | "nonsensitive", [value]) => value.clone(),
        ("tostring" | "tonumber" | "tobool" | "tolist" | "toset" | "tomap", [it]) if it.is_null() => {
            return None;
        }
        ("tostring", [value @ Val::Unknown(_)]) => value.clone(),
        ("tostring", [value]) => value.text()?.into(),
        ("tonumber", [value]) => match (value.number(), value.text()?) {
            (Some(number), _) => Val::Number(number),
            // It also takes infinity, and forms of exponent that we do not.
            (None, text) => {
                return (!text.contains(|c: char| c.is_ascii_digit())
                    && !text.to_ascii_lowercase().contains("inf"))
                .then_some(Err(Failed));
            }
        },
        ("tobool", [value]) => Val::Bool(value.boolean()?),
        ("tolist", [list]) => Val::list(unify(list.items()?)?),
        ("toset", [list]) => set_of(list.items()?)?,
        ("tomap", [Val::Many(map)]) if map.shape == Shape::Object => {
            Val::many(map.shape, map.keys.clone(), unify(&map.items)?)
        }
        ("min", _) => Val::Number(numbers()?.into_iter().min_by(Number::compare)?),
        ("max", _) => Val::Number(numbers()?.into_iter().max_by(Number::compare)?),
        ("abs", [value]) => Val::Number(Number::parse(value.number()?.as_str().trim_start_matches('-'))?),
        ("floor" | "ceil", [value]) => {
            let number = value.number().filter(|it| it.as_str().len() < 30)?;
            let (whole, fraction) = number.as_str().split_once('.').unwrap_or((number.as_str(), ""));
            let step = match (fraction.is_empty(), whole.starts_with('-'), name) {
                (false, true, "floor") => -1,
                (false, false, "ceil") => 1,
                _ => 0,
            };
            Val::Number((whole.parse::<i128>().ok()? + step).into())
        }
        ("jsonencode", [value]) => go_json(&value.value()?)?.as_str().into(),
        ("jsondecode", [Val::Text(text)])
            if text.is_ascii() || !text.starts_with('\u{FEFF}') && !text.contains("\\u") =>
        {
            match json::parse_value(text.as_bytes()) {
                Ok(parsed) => Val::from(&Budget::default().evaluate(&parsed).ok()?),
                Err(_) => {
                    return (!text
                        .trim_start()
                        .starts_with(|c: char| "[{\"-tfn".contains(c) || c.is_ascii_digit()))
                    .then_some(Err(Failed));
                }
            }
        }
        _ => return collections::call(name, arguments).or_else(|| strings::call(name, arguments, meter)),
    }))
}

/// Go escapes what is special in HTML, and its releases differ on control characters.
fn go_json(value: &Value) -> Option<String> {
    let mut is_plain = true;
    value.walk(0, &mut |inner, _| {
        let keys = if let Value::Object(entries) = inner {
            entries.keys().map(String::as_str).collect()
        } else {
            Vec::new()
        };
        let is_odd = |c: char| c.is_control() && !"\n\r\t".contains(c) || "\u{2028}\u{2029}".contains(c);
        is_plain &= !inner
            .text()
            .into_iter()
            .chain(keys)
            .any(|text| text.contains(is_odd) || text.contains("${") || text.contains("%{"));
    });
    is_plain.then(|| value.encoded().replace('<', "\\u003c").replace('>', "\\u003e").replace('&', "\\u0026"))
}
