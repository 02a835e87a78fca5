//! A value as another type, by the rules of go-cty's `convert.Convert`.

use std::slice::from_ref;

use super::unify::{converts, element_for, unify};
use super::{Cause, Collection, Data, Form, Reason, Type, Value};
use crate::hcl::budget::Budget;

type Converted = Result<Value, Reason>;

impl Value {
    /// An error is certain. What is unknown is taken to convert, if any value of its type does.
    pub fn convert(&self, to: &Type) -> Converted {
        self.convert_within(to, &Budget::default())
    }

    pub fn convert_within(&self, to: &Type, budget: &Budget) -> Converted {
        if *to == Type::Any || self.ty() == to {
            return Ok(self.clone());
        }
        if !budget.spend(Budget::STEP) {
            return Ok(Self::unknown(Type::Unknown, Cause::Budget));
        }
        let converted = match &self.data {
            _ if *to == Type::Unknown => self.to_unknown_type(budget)?,
            Data::Collection(collection) => convert_collection(collection, to, budget)?,
            _ if !converts(self.ty(), to, budget) => return Err(Reason::WrongType),
            Data::Null(from) => Self::null(settled(from, to, &Type::Any, budget)),
            Data::Unknown(_) => self.convert_unknown(to, budget)?,
            _ => self.convert_primitive(to).ok_or(Reason::WrongType)?,
        };
        Ok(converted.taken_from(from_ref(self)))
    }

    /// Whether the conversion reads a number or a bool from a string that is unknown, and so may yet fail.
    pub fn may_not_convert(&self, to: &Type) -> bool {
        fn parses(from: &Type, to: &Type) -> bool {
            match (from.element(), to.element()) {
                (Some(from), Some(to)) => parses(from, to),
                _ => *from == Type::String && matches!(to, Type::Number | Type::Bool),
            }
        }
        match &self.data {
            Data::Unknown(unknown) => parses(&unknown.ty, to),
            Data::Collection(collection) if !self.is_known() => {
                collection.items.iter().enumerate().any(|(at, item)| {
                    let attribute = || to.attribute(collection.keys.get(at)?);
                    let wanted =
                        if to.is_keyed() { attribute() } else { to.element().or(to.parts().get(at)) };
                    wanted.is_some_and(|wanted| item.may_not_convert(wanted))
                })
            }
            _ => false,
        }
    }

    fn convert_primitive(&self, to: &Type) -> Option<Self> {
        let text = self.text()?;
        match to {
            Type::Bool => self.boolean().map(Self::from),
            Type::Number => self.number().map(Self::from).or_else(|| {
                // Terraform also takes infinity, binary exponents, and exponents past our limit.
                let is_number = text.replace(['p', 'P'], "e").parse::<f64>().is_ok_and(|it| !it.is_nan());
                is_number.then(|| self.converted(Type::Number))
            }),
            _ => Some(text.into()),
        }
    }

    fn converted(&self, to: Type) -> Self {
        Self::derived(to, "conversion", from_ref(self))
            .nullable(self.may_be_null())
            .in_form(Form::Converted(self.clone()))
    }

    /// Beside a value whose type cannot be told, a number may stay one or become a string.
    fn to_unknown_type(&self, budget: &Budget) -> Converted {
        Ok(match &self.data {
            Data::Null(_) => Self::null(Type::Unknown),
            Data::Bool(_) | Data::Number(_) => self.converted(Type::Unknown).with_sample(self.clone()),
            Data::Collection(collection) => {
                let items = convert_each(&collection.items, &Type::Unknown, budget)?;
                Self::collection(collection.ty.holding(Type::Unknown), collection.keys.clone(), items)
            }
            _ if *self.ty() == Type::String => self.clone(),
            _ => self.clone().retyped(Type::Unknown),
        })
    }

    fn convert_unknown(&self, to: &Type, budget: &Budget) -> Converted {
        let from = self.ty();
        let ty = settled(from, to, &Type::Unknown, budget);
        let converted = match (self.form(), to) {
            (Form::Converted(source), _) if *from == Type::Unknown => {
                return source.convert_within(to, budget);
            }
            (Form::Record { .. }, Type::Object(names, _)) => {
                let attributes = names.iter().map(|name| (name.clone(), self.part(&name.clone().into())));
                return Self::object(attributes).convert_within(to, budget);
            }
            (Form::Record { .. }, _) if !to.is_keyed() => return Err(Reason::WrongType),
            (Form::Record { .. }, _) => Self::derived(ty, "map", from_ref(self)),
            (_, Type::String) => self.clone().retyped(ty),
            (_, Type::Bool | Type::Number) => self.converted(ty),
            // These keep every element and its place.
            (_, Type::List(element) | Type::Map(element))
                if matches!(**element, Type::String | Type::Any) && *from == Type::Unknown =>
            {
                self.clone().retyped(ty)
            }
            _ => Self::derived(ty.clone(), ("conversion", &ty), from_ref(self)).nullable(self.may_be_null()),
        };
        let sample = self.sample().and_then(|sample| sample.convert_within(to, budget).ok());
        Ok(converted.changed(|unknown| unknown.sample = sample.filter(Self::is_known)))
    }
}

/// `to`, with what `from` has in the place of each `any`, or else `fallback`.
fn settled(from: &Type, to: &Type, fallback: &Type, budget: &Budget) -> Type {
    let inner = |from: Option<&Type>, to| settled(from.unwrap_or(fallback), to, fallback, budget);
    if !budget.spend(1) {
        return Type::Unknown;
    }
    match to {
        Type::Any => from.clone(),
        Type::List(element) | Type::Set(element) | Type::Map(element) => {
            let common =
                Some(from.parts()).filter(|parts| !parts.is_empty()).and_then(|it| unify(it, budget));
            to.holding(inner(common.as_ref(), element))
        }
        Type::Tuple(types) => {
            Type::Tuple(types.iter().enumerate().map(|(at, to)| inner(from.parts().get(at), to)).collect())
        }
        Type::Object(names, types) => {
            let types = names.iter().zip(types.iter()).map(|(name, to)| inner(from.attribute(name), to));
            Type::Object(names.clone(), types.collect())
        }
        _ => to.clone(),
    }
}

fn convert_each(items: &[Value], to: &Type, budget: &Budget) -> Result<Vec<Value>, Reason> {
    items.iter().map(|item| item.convert_within(to, budget)).collect()
}

fn convert_collection(from: &Collection, to: &Type, budget: &Budget) -> Converted {
    if from.ty.is_keyed() != to.is_keyed() || to.is_primitive() {
        return Err(Reason::WrongType);
    }
    match to {
        Type::Tuple(types) => {
            // Where the elements' type cannot be told, what stands as a list may be a tuple.
            let may_be_tuple = matches!(from.ty, Type::Tuple(_)) || from.ty.element() == Some(&Type::Unknown);
            if !may_be_tuple || types.len() != from.items.len() {
                return Err(Reason::WrongType);
            }
            let items = from.items.iter().zip(types.iter()).map(|(item, ty)| item.convert_within(ty, budget));
            Ok(Value::tuple(items.collect::<Result<Vec<_>, _>>()?))
        }
        Type::Object(names, types) => {
            let attribute = |(name, ty): (&std::rc::Rc<str>, &Type)| {
                let at = from.keys.binary_search(name).map_err(|_| Reason::WrongType)?;
                Ok((name.clone(), from.items[at].convert_within(ty, budget)?))
            };
            Ok(Value::object(names.iter().zip(types.iter()).map(attribute).collect::<Result<Vec<_>, _>>()?))
        }
        _ => {
            if from.items.is_empty() && !converts(&from.ty, to, budget) {
                return Err(Reason::WrongType);
            }
            let mut element = element_for(&from.ty, to, budget).ok_or(Reason::InconsistentTypes)?;
            let mut items = convert_each(&from.items, &element, budget)?;
            if element.mentions(&Type::Any) && !items.is_empty() {
                (element, items) = alike(&items, budget)?;
            }
            Ok(match to {
                Type::Set(_) => Value::set(element, items),
                _ => Value::collection(to.holding(element), from.keys.clone(), items),
            })
        }
    }
}

/// Brings elements to one type, which an `any` in the wanted one has left open.
fn alike(items: &[Value], budget: &Budget) -> Result<(Type, Vec<Value>), Reason> {
    let common = unify(items.iter().map(Value::ty), budget).ok_or(Reason::InconsistentTypes)?;
    let items = convert_each(items, &common, budget)?;
    if common.mentions(&Type::Unknown) {
        return Ok((common, items));
    }
    let mut types = items.iter().map(Value::ty).filter(|ty| **ty != Type::Any);
    let element = types.next().unwrap_or(&Type::Any).clone();
    if types.any(|ty| *ty != element) {
        return Err(Reason::InconsistentTypes);
    }
    let items = convert_each(&items, &element, budget)?;
    Ok((element, items))
}
