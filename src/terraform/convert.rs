//! What a value becomes under a type constraint, as far as that makes two spellings one value.

use crate::hcl::evaluate::evaluate;
use crate::hcl::syntax::{Expression, Kind};
use crate::hcl::value::Value;
use crate::order::{Gather, Order};

/// Whatever does not fit the constraint stays as it is, for Terraform to refuse.
pub fn convert(value: Value, constraint: Option<&Expression>) -> Value {
    let (name, inner) = match constraint.map(|constraint| &constraint.kind) {
        Some(Kind::Name(name)) => (name.as_str(), None),
        Some(Kind::Call(name, arguments)) => (&**name, arguments.first()),
        _ => return value,
    };
    match (name, value, inner.map(|inner| &inner.kind)) {
        ("string", value, _) => value.text().map(|text| Value::String(text.to_owned())).unwrap_or(value),
        ("number", value, _) => value.number().map_or(value, Value::Number),
        ("bool", value, _) => value.boolean().map_or(value, Value::Bool),
        ("optional", value, _) => convert(value, inner),
        ("list" | "set", Value::List(items), _) => {
            let mut items: Vec<_> = items.into_iter().map(|item| convert(item, inner)).collect();
            if name == "set" {
                items.order_by_key(Value::encoded);
                items.dedup();
            }
            Value::List(items)
        }
        ("tuple", Value::List(items), Some(Kind::Tuple(types))) => Value::List(
            items.into_iter().enumerate().map(|(at, item)| convert(item, types.get(at))).collect(),
        ),
        ("map", Value::Object(entries), _) => {
            Value::Object(entries.into_iter().map(|(key, item)| (key, convert(item, inner))).gather())
        }
        ("object", Value::Object(mut entries), Some(Kind::Object(attributes))) => {
            for (key, constraint) in attributes {
                let Kind::Text(key) = &key.kind else { continue };
                let given = entries.remove(key);
                let value = match &constraint.kind {
                    Kind::Call(name, arguments) if &**name == "optional" => {
                        let default = || arguments.get(1).map_or(Some(Value::Null), |it| evaluate(it).ok());
                        given.filter(|given| *given != Value::Null).or_else(default)
                    }
                    _ => given,
                };
                entries.extend(value.map(|value| (key.clone(), convert(value, Some(constraint)))));
            }
            Value::Object(entries)
        }
        (_, value, _) => value,
    }
}
