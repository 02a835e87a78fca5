//! References, attributes, indexes and splats.

use std::slice::from_ref;

use super::{Computed, Evaluated, Evaluator, Operation, Stop, failure, too_much};
use crate::hcl::budget::Budget;
use crate::hcl::syntax::{Span, Step};
use crate::hcl::value::{Cause, Reason, Type, Value};

/// `data.type.name`, or `module.name.output`, and one to spare.
const LONGEST_ADDRESS: usize = 3;

/// `key` has the type that `subject` takes.
fn element(subject: &Value, key: &Value) -> Computed {
    if subject.is_unknown() {
        return Ok(subject.part(&key.convert(&Type::String)?));
    }
    let found = match subject.items() {
        _ if key.is_unknown() => return Err(Stop::Unknown),
        Some(items) => key.integer().and_then(|at| items.get(usize::try_from(at).ok()?)),
        None => key.text().and_then(|name| subject.get(name)),
    };
    Ok(found.ok_or(Reason::MissingKey)?.clone())
}

/// The type that every element has, if there is one.
fn element_type(collection: &Value) -> Type {
    match collection.ty().parts() {
        [first, rest @ ..] if *first != Type::Any && rest.iter().all(|ty| ty == first) => first.clone(),
        _ => Type::Unknown,
    }
}

impl Evaluator<'_> {
    pub fn reference(&mut self, root: &str, steps: &[Step], span: &Span) -> Evaluated {
        self.budget.spend(root.len() + self.bound.len());
        if let Some((_, value)) = self.bound.iter().rfind(|(name, _)| name == root) {
            return self.follow(value.clone(), steps, span);
        }
        let scope = self.scope.ok_or_else(|| failure(Reason::ReferenceInConstant, span, &[]))?;
        if self.is_in_template {
            let missing = failure(Reason::MissingVariable, span, &[root.into()]);
            return Err(self.missing_variable.insert(missing).clone());
        }
        let names = steps.iter().filter_map(|step| match step {
            Step::Attribute(name) => Some(name.as_str()),
            _ => None,
        });
        let (value, taken) = scope.resolve(root, &names.take(LONGEST_ADDRESS).collect::<Vec<_>>());
        match steps.split_at_checked(taken) {
            Some((taken, rest)) if taken.iter().all(|step| matches!(step, Step::Attribute(_))) => {
                self.follow(value, rest, span)
            }
            _ => Ok(Value::unknown(Type::Unknown, Cause::Failure)),
        }
    }

    pub fn follow(&mut self, mut value: Value, mut steps: &[Step], span: &Span) -> Evaluated {
        while let Some((step, rest)) = steps.split_first() {
            steps = rest;
            value = match step {
                _ if !self.budget.spend(Budget::STEP) => return Ok(too_much()),
                Step::Attribute(name) => self.index(&value, &name.as_str().into(), span)?,
                Step::Index(key) => self.value(key).and_then(|key| self.index(&value, &key, span))?,
                Step::Splat { reach } => {
                    let (each, after) = rest.split_at(rest.len().min(*reach));
                    steps = after;
                    self.splat(&value, each, span)?
                }
            };
        }
        Ok(value)
    }

    pub fn index(&mut self, subject: &Value, key: &Value, span: &Span) -> Evaluated {
        let key_type = match subject.ty() {
            _ if subject.is_null() => return Err(failure(Reason::Null, span, from_ref(subject))),
            Type::List(_) | Type::Tuple(_) => Type::Number,
            Type::Map(_) | Type::Object(..) | Type::Unknown => Type::String,
            _ => return Err(failure(Reason::WrongType, span, from_ref(subject))),
        };
        let key = self.require(key, &key_type, span)?;
        let mut returns = Type::Unknown;
        if !self.affords(from_ref(&key)) {
            return Ok(too_much());
        } else if subject.is_unknown() {
            self.doubts += usize::from(key.text().and_then(|name| subject.get(name)).is_none());
        } else if key.is_unknown() && self.affords(from_ref(subject)) {
            // Only the keys decide whether it fails.
            let keys = subject.pairs().into_iter().flatten().map(|(key, _)| key);
            self.hazard(Reason::MissingKey, span, &[Value::tuple(keys), key.clone()]);
            returns = element_type(subject);
        }
        let is_choice = key.is_unknown() && !subject.is_unknown();
        let index = Operation { name: "index", returns, hazard: None, is_shallow: true };
        let found = self.apply(&index, &[subject.clone(), key], span, &|it| element(&it[0], &it[1]))?;
        Ok(if is_choice { found.nullable(subject.may_hold_null()) } else { found })
    }

    fn splat(&mut self, subject: &Value, steps: &[Step], span: &Span) -> Evaluated {
        let ty = subject.ty();
        if subject.is_null() {
            let refused = || failure(Reason::Null, span, from_ref(subject));
            return if ty.is_sequence() {
                Err(refused())
            } else {
                Ok(Value::tuple([]).taken_from(from_ref(subject)))
            };
        }
        let is_single = subject.attributes().is_some()
            || !ty.is_sequence() && *ty != Type::Unknown && !subject.may_be_null();
        let each = |this: &mut Self, item: &Value| this.deeper(|this| this.follow(item.clone(), steps, span));
        let Some(items) = (if is_single { Some(from_ref(subject)) } else { subject.items() }) else {
            let any = self.any_element(subject).1;
            let result = self.for_any(subject, |this| each(this, &any)).unwrap_or(Value::NULL);
            return Ok(Value::derived(Type::Unknown, "splat", &[subject.clone(), result]).nullable(false));
        };
        if !self.budget.spend(items.len()) {
            return Ok(too_much());
        }
        let results = items.iter().map(|item| each(self, item)).collect::<Evaluated<Vec<_>>>()?;
        let gathered = match (ty, results.first()) {
            (Type::List(_) | Type::Set(_), Some(first)) => Value::list(first.ty().clone(), results),
            (Type::List(element) | Type::Set(element), None) => {
                let any = Value::unknown((**element).clone(), Cause::Imprecise);
                let ty = self.apart(|this| each(this, &any)).0?.ty().clone();
                Value::list(ty, [])
            }
            _ => Value::tuple(results),
        };
        Ok(gathered.taken_from(from_ref(subject)))
    }
}
