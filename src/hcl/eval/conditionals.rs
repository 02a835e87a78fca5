//! `a ? b : c` and `%{ if }`. Both branches are evaluated, because the result takes a type that both fit.

use std::slice::from_ref;

use super::{Evaluated, Evaluator, Failure, failure, too_much};
use crate::hcl::budget::Budget;
use crate::hcl::syntax::{Expression, Kind, Operator, Part, Span};
use crate::hcl::value::{Reason, Type, Value, unify};

/// What goes wrong in a branch counts only if the branch is taken.
struct Branch {
    result: Evaluated,
    hazards: Vec<Failure>,
    may_fail: bool,
    type_if_failed: Type,
}

impl Branch {
    fn ty(&self) -> &Type {
        self.result.as_ref().map_or(&self.type_if_failed, Value::ty)
    }
}

/// HCL gives even a failed expression a type, to which the other branch is converted.
fn type_if_failed(expression: &Expression) -> Type {
    match &expression.kind {
        Kind::Parentheses(inner) => type_if_failed(inner),
        Kind::Template(_) => Type::String,
        Kind::Negate(_) => Type::Number,
        Kind::Not(_) => Type::Bool,
        Kind::Operations(_, rest) => match rest.last() {
            Some((
                Operator::Add
                | Operator::Subtract
                | Operator::Multiply
                | Operator::Divide
                | Operator::Remainder,
                _,
            )) => Type::Number,
            _ => Type::Bool,
        },
        Kind::Tuple(_) | Kind::Object(_) | Kind::Conditional(..) | Kind::For(_) => Type::Unknown,
        _ => Type::Any,
    }
}

impl Evaluator<'_> {
    pub fn conditional(
        &mut self,
        cases: &[(Expression, Expression)],
        last: &Expression,
        span: &Span,
    ) -> Evaluated {
        let mut otherwise = self.branch(type_if_failed(last), |this| this.value(last));
        for (condition, then) in cases.iter().rev() {
            let then = self.branch(type_if_failed(then), |this| this.value(then));
            otherwise = self.branch(Type::Unknown, |this| this.choose(condition, then, otherwise, span));
        }
        self.hazards.append(&mut otherwise.hazards);
        otherwise.result
    }

    pub fn render_if(
        &mut self,
        condition: &Expression,
        then: &[Part],
        otherwise: &[Part],
        span: &Span,
    ) -> Evaluated {
        let [then, otherwise] = [then, otherwise]
            .map(|parts| self.branch(Type::String, |this| this.deeper(|this| this.render(parts, span))));
        self.choose(condition, then, otherwise, span)
    }

    fn branch(&mut self, type_if_failed: Type, work: impl FnOnce(&mut Self) -> Evaluated) -> Branch {
        let doubts = self.doubts;
        let (result, hazards) = self.apart(work);
        Branch { may_fail: !hazards.is_empty() || self.doubts > doubts, result, hazards, type_if_failed }
    }

    /// A failure that happens only if `condition` holds.
    pub fn guarded(&self, failure: Failure, condition: &Value) -> Failure {
        self.budget.spend(Budget::STEP);
        let inputs = match condition.is_known() {
            true => failure.inputs.computed_from(from_ref(condition)),
            false => Value::tuple([failure.inputs, condition.clone()]),
        };
        Failure { inputs, ..failure }
    }

    pub fn keep_guarded(&mut self, hazards: Vec<Failure>, condition: &Value) {
        for hazard in hazards {
            if !self.budget.is_spent() {
                self.hazards.push(self.guarded(hazard, condition));
            }
        }
    }

    fn choose(&mut self, condition: &Expression, then: Branch, otherwise: Branch, span: &Span) -> Evaluated {
        let condition = self.required(condition, &Type::Bool)?;
        let results: Vec<_> = [&then.result, &otherwise.result].into_iter().flatten().cloned().collect();
        if results.iter().any(|result| !result.ty().is_primitive() && !self.affords(from_ref(result))) {
            return Ok(too_much());
        }
        let ty = match (then.ty(), otherwise.ty()) {
            (Type::Any, ty) | (ty, Type::Any) => ty.clone(),
            (a, b) => match unify([a, b], self.budget) {
                Some(ty) => ty,
                // A branch that fails has no type to clash with.
                None if then.may_fail || otherwise.may_fail => {
                    self.hazard(Reason::InconsistentTypes, span, &results);
                    Type::Unknown
                }
                None => return Err(failure(Reason::InconsistentTypes, span, &results)),
            },
        };
        self.doubts += usize::from([&then, &otherwise].iter().any(|it| it.ty().mentions(&Type::Unknown)));
        let Some(holds) = condition.boolean() else {
            return match condition.negation_of() {
                Some(opposite) => self.either(opposite, otherwise, then, &ty, span),
                None => self.either(&condition, then, otherwise, &ty, span),
            };
        };
        let chosen = self.take(if holds { then } else { otherwise }, &condition, &ty, span)?;
        Ok(chosen.computed_from(from_ref(&condition)))
    }

    fn take(&mut self, branch: Branch, condition: &Value, ty: &Type, span: &Span) -> Evaluated {
        self.keep_guarded(branch.hazards, condition);
        let converted = branch.result.and_then(|value| self.convert(&value, ty, span));
        converted.map_err(|failure| self.guarded(*failure, condition).into())
    }

    fn either(
        &mut self,
        condition: &Value,
        then: Branch,
        otherwise: Branch,
        ty: &Type,
        span: &Span,
    ) -> Evaluated {
        match (self.take(then, condition, ty, span), self.take(otherwise, &condition.negated(), ty, span)) {
            (Ok(then), Ok(otherwise)) if then == otherwise => Ok(then.computed_from(&[otherwise])),
            (Ok(then), Ok(otherwise)) => {
                let holds = condition.sample().and_then(|sample| sample.boolean());
                let sample = holds.and_then(|holds| if holds { &then } else { &otherwise }.sample());
                let may_be_null = then.may_be_null() || otherwise.may_be_null();
                let either = Value::derived(ty.clone(), "if", &[condition.clone(), then, otherwise]);
                Ok(sample.into_iter().fold(either.nullable(may_be_null), Value::with_sample))
            }
            // If there is a result at all, it is the other one.
            (Ok(value), Err(failure)) | (Err(failure), Ok(value)) => {
                self.hazards.push(*failure);
                Ok(value)
            }
            (Err(failure), Err(_)) => Err(failure),
        }
    }
}
