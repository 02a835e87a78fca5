//! One spelling for the values that a type constraint makes equal. Stored digests are of these spellings, so the
//! rules are fixed. They are looser than Terraform's conversion: what does not fit stays as it is.

use crate::hcl::{Constraint, Type, Value};

pub fn respelt(value: &Value, constraint: &Constraint) -> Value {
    match (constraint, value.items(), value.entries()) {
        (Constraint::Plain(ty), ..) => primitive(value, ty).unwrap_or_else(|| value.clone()),
        (Constraint::List(element), Some(items), _) => {
            Value::tuple(items.iter().map(|item| respelt(item, element)))
        }
        (Constraint::Set(element), Some(items), _) => {
            let mut items: Vec<_> = items.iter().map(|item| respelt(item, element)).collect();
            items.sort_by_cached_key(Value::encoded);
            items.dedup();
            Value::tuple(items)
        }
        (Constraint::Tuple(all), Some(items), _) => Value::tuple(
            (items.iter().enumerate())
                .map(|(at, item)| all.get(at).map_or_else(|| item.clone(), |inner| respelt(item, inner))),
        ),
        (Constraint::Map(element), _, Some(entries)) => {
            Value::object(entries.map(|(key, item)| (key.clone(), respelt(item, element))))
        }
        (Constraint::Object(attributes), _, Some(entries)) => {
            let declared = attributes.iter().filter_map(|(name, (inner, default))| {
                let given = value.get(name).filter(|given| default.is_none() || !given.is_null());
                Some((name.clone(), respelt(given.or(default.as_ref())?, inner)))
            });
            Value::object(entries.map(|(key, item)| (key.clone(), item.clone())).chain(declared))
        }
        _ => value.clone(),
    }
}

fn primitive(value: &Value, ty: &Type) -> Option<Value> {
    match ty {
        Type::String => value.text().map(Value::from),
        Type::Number => value.number().map(Value::from),
        Type::Bool => value.boolean().map(Value::from),
        _ => None,
    }
}
