//! A variable's type constraint.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::slice::from_ref;

use super::constants::constant;
use super::{Evaluation, Evaluator, Scope, too_much};
use crate::hcl::budget::Budget;
use crate::hcl::syntax::{Expression, Kind, Span, parse_expression};
use crate::hcl::value::{Type, Value};

/// A type whose objects may have optional attributes.
#[derive(Clone, Debug, Hash)]
pub enum Constraint {
    /// A primitive type, or `any`.
    Plain(Type),
    List(Box<Constraint>),
    Set(Box<Constraint>),
    Map(Box<Constraint>),
    Tuple(Vec<Constraint>),
    /// With the default of each optional attribute, which is null if none is given.
    Object(BTreeMap<Rc<str>, (Constraint, Option<Value>)>),
}

impl Constraint {
    /// JSON gives a constraint as a string.
    pub fn parse(expression: &Expression) -> Option<Self> {
        match &expression.kind {
            Kind::Text(text) => Self::of(&parse_expression(text).ok()?),
            _ => Self::of(expression),
        }
    }

    fn of(expression: &Expression) -> Option<Self> {
        let any = || Box::new(Self::Plain(Type::Any));
        Some(match &expression.kind {
            Kind::Parentheses(inner) => Self::of(inner)?,
            Kind::Name(name) => match name.as_str() {
                "any" => Self::Plain(Type::Any),
                "bool" => Self::Plain(Type::Bool),
                "number" => Self::Plain(Type::Number),
                "string" => Self::Plain(Type::String),
                "list" => Self::List(any()),
                "map" => Self::Map(any()),
                _ => return None,
            },
            Kind::Call(name, arguments) => match (&**name, &arguments[..]) {
                ("list", [element]) => Self::List(Self::of(element)?.into()),
                ("set", [element]) => Self::Set(Self::of(element)?.into()),
                ("map", [element]) => Self::Map(Self::of(element)?.into()),
                ("tuple", [Expression { kind: Kind::Tuple(items), .. }]) => {
                    Self::Tuple(items.iter().map(Self::of).collect::<Option<_>>()?)
                }
                ("object", [Expression { kind: Kind::Object(pairs), .. }]) => {
                    let mut attributes = BTreeMap::new();
                    for (key, constraint) in pairs {
                        let Kind::Text(name) = &key.kind else { return None };
                        attributes.insert(name.as_str().into(), Self::attribute(constraint)?);
                    }
                    Self::Object(attributes)
                }
                _ => return None,
            },
            _ => return None,
        })
    }

    fn attribute(expression: &Expression) -> Option<(Self, Option<Value>)> {
        match &expression.kind {
            Kind::Call(name, arguments) if &**name == "optional" => {
                let default = arguments.get(1).map_or(Some(Value::NULL), constant)?;
                Some((Self::of(arguments.first()?)?, Some(default)))
            }
            _ => Some((Self::of(expression)?, None)),
        }
    }

    pub fn ty(&self) -> Type {
        match self {
            Self::Plain(ty) => ty.clone(),
            Self::List(element) => Type::list(element.ty()),
            Self::Set(element) => Type::set(element.ty()),
            Self::Map(element) => Type::map(element.ty()),
            Self::Tuple(items) => Type::Tuple(items.iter().map(Self::ty).collect()),
            Self::Object(attributes) => Type::Object(
                attributes.keys().cloned().collect(),
                attributes.values().map(|(constraint, _)| constraint.ty()).collect(),
            ),
        }
    }

    /// What a variable with this constraint makes of a value. `span` is where the value is given.
    pub fn apply(&self, value: &Value, scope: &dyn Scope, span: Span) -> Evaluation {
        let mut evaluator = Evaluator::new(Some(scope), scope.budget(), Vec::new());
        let result = evaluator.convert(&self.with_defaults(value, scope.budget()), &self.ty(), &span);
        evaluator.finish(result)
    }

    fn has_optional(&self) -> bool {
        match self {
            Self::Plain(_) => false,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.has_optional(),
            Self::Tuple(items) => items.iter().any(Self::has_optional),
            Self::Object(all) => {
                all.values().any(|(inner, default)| default.is_some() || inner.has_optional())
            }
        }
    }

    /// Fills in the optional attributes, at any depth. Whatever does not fit stays as it is.
    pub fn with_defaults(&self, value: &Value, budget: &Budget) -> Value {
        if value.is_null() || !self.has_optional() {
            return value.clone();
        } else if !budget.spend(value.weight()) {
            return too_much();
        } else if value.is_unknown() {
            return Value::derived(Type::Unknown, self, from_ref(value)).nullable(value.may_be_null());
        }
        let filled = match (self, value.items(), value.entries()) {
            (Self::List(element) | Self::Set(element), Some(items), _) => {
                Value::tuple(items.iter().map(|item| element.with_defaults(item, budget)))
            }
            (Self::Tuple(all), Some(items), _) => Value::tuple(items.iter().enumerate().map(|(at, item)| {
                all.get(at).map_or_else(|| item.clone(), |constraint| constraint.with_defaults(item, budget))
            })),
            (Self::Map(element), _, Some(entries)) => {
                Value::object(entries.map(|(key, item)| (key.clone(), element.with_defaults(item, budget))))
            }
            (Self::Object(attributes), _, Some(entries)) => {
                let filled = attributes.iter().filter_map(|(name, (constraint, default))| {
                    budget.spend(name.len() + default.as_ref().map_or(0, Value::weight));
                    let given = or_default(value.get(name), default.as_ref())?;
                    Some((name.clone(), constraint.with_defaults(&given, budget)))
                });
                Value::object(entries.map(|(key, item)| (key.clone(), item.clone())).chain(filled))
            }
            _ => return value.clone(),
        };
        filled.taken_from(from_ref(value))
    }
}

fn or_default(given: Option<&Value>, default: Option<&Value>) -> Option<Value> {
    match given.zip(default.filter(|default| !default.is_null())) {
        Some((given, default)) if given.is_null() => Some(default.clone().taken_from(from_ref(given))),
        Some((given, default)) if given.may_be_null() => Some(
            Value::derived(given.ty().clone(), "default", &[given.clone(), default.clone()]).nullable(false),
        ),
        _ => given.or(default).cloned(),
    }
}
