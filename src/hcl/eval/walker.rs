//! The walk over an expression, and how every operation treats unknowns, samples and the budget.

use std::rc::Rc;
use std::slice::from_ref;

use super::{
    Bound, Computed, Evaluated, Evaluation, Evaluator, Failure, Operation, Scope, Stop, failure, too_much,
};
use crate::hcl::budget::Budget;
use crate::hcl::syntax::{Expression, Kind, Part, Span};
use crate::hcl::value::{Cause, Number, Reason, Type, Value};
use crate::unicode::nfc;

/// What an expression counts as in a constant, whose budget is stated in bytes of text.
const CONSTANT_STEP: usize = 4;

impl<'a> Evaluator<'a> {
    pub fn new(scope: Option<&'a dyn Scope>, budget: &'a Budget, bound: Bound) -> Self {
        Self {
            scope,
            budget,
            bound,
            is_in_template: false,
            missing_variable: None,
            unknown_loops: 0,
            hazards: Vec::new(),
            doubts: 0,
        }
    }

    pub fn finish(self, result: Evaluated) -> Evaluation {
        match result {
            // What was skipped might have changed the outcome.
            _ if self.budget.is_spent() => {
                Evaluation { value: too_much(), failure: None, hazards: Vec::new() }
            }
            Ok(value) => Evaluation { value, failure: None, hazards: self.hazards },
            Err(failure) => {
                let value =
                    Value::unknown(Type::Unknown, Cause::Failure).computed_from(from_ref(&failure.inputs));
                Evaluation { value, failure: Some(*failure), hazards: self.hazards }
            }
        }
    }

    pub fn value(&mut self, expression: &Expression) -> Evaluated {
        self.deeper(|this| this.compute(expression))
    }

    pub fn values(&mut self, expressions: &[Expression]) -> Evaluated<Vec<Value>> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    /// A constant is no deeper than the parser allows.
    pub fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let budget = self.budget;
        let result = match self.scope {
            Some(_) => budget.deeper(|| work(self)),
            None => budget.spend(CONSTANT_STEP).then(|| work(self)),
        };
        result.unwrap_or_else(|| Ok(too_much()))
    }

    fn compute(&mut self, expression: &Expression) -> Evaluated {
        let span = &expression.span;
        match &expression.kind {
            Kind::Null => Ok(Value::NULL),
            Kind::Bool(flag) => Ok((*flag).into()),
            Kind::Number(text) => Ok(self.number(text)),
            Kind::Text(text) => Ok(self.string(text)),
            Kind::Template(parts) => self.render(parts, span),
            Kind::Name(name) => self.reference(name, &[], span),
            Kind::Tuple(items) => self.values(items).map(Value::tuple),
            Kind::Object(pairs) => self.object(pairs),
            Kind::Call(name, arguments) => self.call(name, arguments, span),
            Kind::Parentheses(inner) => self.value(inner),
            Kind::Negate(inner) => self.negate(inner),
            Kind::Not(inner) => self.required(inner, &Type::Bool).map(|flag| flag.negated()),
            Kind::Operations(first, rest) => self.operations(first, rest, span),
            Kind::Conditional(cases, otherwise) => self.conditional(cases, otherwise, span),
            Kind::Traversal(subject, steps) => match &subject.kind {
                Kind::Name(name) => self.reference(name, steps, span),
                _ => self.value(subject).and_then(|subject| self.follow(subject, steps, span)),
            },
            Kind::For(each) => self.collect(each),
        }
    }

    fn number(&self, text: &str) -> Value {
        let value = Number::parse(text).map_or_else(|| Value::derived(Type::Number, text, &[]), Value::from);
        self.budget.spend(value.text().map_or(0, str::len).max(text.len()));
        value
    }

    fn string(&self, text: &str) -> Value {
        self.composed(text.into())
    }

    /// Pays for a new string, and brings it to NFC as Terraform does. A constant is sent as it was written.
    fn composed(&self, value: Value) -> Value {
        let Some(text) = value.text() else { return value };
        self.budget.spend(text.len());
        if self.scope.is_none() || text.is_ascii() {
            return value;
        }
        Value::from(nfc(text)).taken_from(from_ref(&value))
    }

    pub fn hazard(&mut self, reason: Reason, span: &Span, inputs: &[Value]) {
        self.hazards.push(*failure(reason, span, inputs));
    }

    pub fn convert(&mut self, value: &Value, to: &Type, span: &Span) -> Evaluated {
        if *to == Type::Any || to.is_primitive() && value.ty() == to {
            return Ok(value.clone());
        }
        if !self.budget.spend(value.weight()) {
            return Ok(too_much());
        }
        let converted = value.convert_within(to, self.budget);
        let converted = converted.map_err(|reason| failure(reason, span, from_ref(value)))?;
        if value.may_not_convert(to) {
            self.hazard(Reason::WrongType, span, from_ref(value));
        }
        self.doubts += usize::from(value.ty().mentions(&Type::Unknown));
        self.budget.spend(converted.weight().saturating_sub(value.weight()));
        Ok(converted)
    }

    /// Converts a value that must not be null.
    pub fn require(&mut self, value: &Value, to: &Type, span: &Span) -> Evaluated {
        if value.is_null() {
            return Err(failure(Reason::Null, span, from_ref(value)));
        }
        self.doubts += usize::from(value.may_be_null());
        Ok(self.convert(value, to, span)?.nullable(false))
    }

    pub fn required(&mut self, expression: &Expression, to: &Type) -> Evaluated {
        let value = self.value(expression)?;
        self.require(&value, to, &expression.span)
    }

    /// Pays for looking at all of each value.
    pub fn affords(&self, values: &[Value]) -> bool {
        self.budget.spend(values.iter().map(Value::weight).fold(0, usize::saturating_add))
    }

    /// The result or, failing that, an unknown which has a sample if the operands do.
    pub fn apply(
        &mut self,
        operation: &Operation,
        operands: &[Value],
        span: &Span,
        compute: &dyn Fn(&[Value]) -> Computed,
    ) -> Evaluated {
        if !operation.is_shallow && !self.affords(operands) {
            return Ok(too_much());
        }
        let are_known = operands.iter().all(Value::is_known);
        let mut result = match compute(operands) {
            Ok(result) if operation.is_shallow => result.taken_from(operands),
            Ok(result) => self.composed(result).computed_from(operands),
            Err(Stop::Fails(reason)) => return Err(failure(reason, span, operands)),
            Err(Stop::Unknown) => {
                self.doubts += usize::from(are_known || operands.iter().any(Value::may_hold_null));
                let unknown = Value::derived(operation.returns.clone(), operation.name, operands);
                let cause = Cause::Function(operation.name.into());
                match are_known {
                    true => {
                        Value::identified(unknown.ty().clone(), cause, unknown.id()).computed_from(operands)
                    }
                    false => unknown,
                }
            }
        };
        if result.is_unknown() && !are_known {
            if let Some(reason) = operation.hazard {
                self.hazard(reason, span, operands);
            }
            if !result.has_sample()
                && let Some(sample) = self.samples(operands).and_then(|samples| compute(&samples).ok())
            {
                result = result.with_sample(self.composed(sample));
            }
        }
        Ok(result)
    }

    fn samples(&self, operands: &[Value]) -> Option<Vec<Value>> {
        (operands.iter().all(Value::has_sample) && self.affords(operands))
            .then(|| operands.iter().map(Value::sample).collect())?
    }

    /// Runs `work`, and gives the hazards that it met instead of keeping them.
    pub fn apart<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> (T, Vec<Failure>) {
        let before = self.hazards.len();
        let result = work(self);
        (result, self.hazards.split_off(before))
    }

    fn object(&mut self, pairs: &[(Expression, Expression)]) -> Evaluated {
        let mut entries = Vec::new();
        for (key, value) in pairs {
            entries.push((self.required(key, &Type::String)?, self.value(value)?));
        }
        Ok(self.object_of(entries))
    }

    /// The keys are strings.
    pub fn object_of(&self, entries: Vec<(Value, Value)>) -> Value {
        let (keys, values): (Vec<_>, Vec<_>) = entries.into_iter().unzip();
        if !self.affords(&keys) {
            return too_much();
        }
        match keys.iter().map(|key| key.text().map(Rc::<str>::from)).collect::<Option<Vec<_>>>() {
            Some(names) => Value::object(names.into_iter().zip(values)).computed_from(&keys),
            None => Value::derived(Type::Unknown, "object", &[keys, values].concat()).nullable(false),
        }
    }

    pub fn render(&mut self, parts: &[Part], span: &Span) -> Evaluated {
        let mut pieces = Vec::new();
        for part in parts {
            pieces.push(match part {
                Part::Text(text) => self.string(text),
                Part::Interpolation(expression) => self.required(expression, &Type::String)?,
                Part::If(condition, then, otherwise) => self.render_if(condition, then, otherwise, span)?,
                Part::For(head, body) => self.render_for(head, body, span)?,
            });
        }
        Ok(self.join(&pieces))
    }

    pub fn join(&self, pieces: &[Value]) -> Value {
        if self.affords(pieces) { self.composed(Value::joined(pieces)) } else { too_much() }
    }
}
