//! Arithmetic, comparison and logic.

use std::slice::from_ref;

use super::{Computed, Evaluated, Evaluator, Operation, Stop};
use crate::hcl::budget::Budget;
use crate::hcl::syntax::{Expression, Operator, Span};
use crate::hcl::value::{Arithmetic, Likeness, Number, Type, Value};

/// What arithmetic on fractions counts as, for each digit of its operands and of 512 bits.
const DIGIT_WORK: usize = 16;
const WIDEST_DIGITS: usize = 155;

pub(super) fn calculate(
    left: &Number,
    operation: Arithmetic,
    right: &Number,
    budget: &Budget,
) -> Computed<Number> {
    let result = budget.spend(0).then(|| left.calculate(operation, right)).flatten().ok_or(Stop::Unknown)?;
    if ![left, right, &result].iter().all(|number| number.is_small_integer()) {
        budget.spend(DIGIT_WORK * (WIDEST_DIGITS + left.as_str().len() + right.as_str().len()));
    }
    Ok(result)
}

fn operation(name: &'static str, returns: Type) -> Operation {
    Operation { name, returns, hazard: None, is_shallow: false }
}

fn number(value: &Value) -> Computed<Number> {
    value.number().ok_or(Stop::Unknown)
}

/// The order of the operands makes no difference, so it makes none to an unknown's identity.
fn unordered(mut operands: [Value; 2]) -> [Value; 2] {
    operands.sort_by_key(Value::id);
    operands
}

impl Evaluator<'_> {
    pub fn negate(&mut self, operand: &Expression) -> Evaluated {
        let operands = [self.required(operand, &Type::Number)?];
        self.apply(&operation("negate", Type::Number), &operands, &operand.span, &|operands| {
            Ok(number(&operands[0])?.negated().into())
        })
    }

    pub fn operations(
        &mut self,
        first: &Expression,
        rest: &[(Operator, Expression)],
        span: &Span,
    ) -> Evaluated {
        let mut left = self.value(first);
        for (operator, right) in rest {
            let right = self.value(right);
            left = match operator {
                Operator::And => self.logic(false, left, right, span),
                Operator::Or => self.logic(true, left, right, span),
                _ => left.and_then(|left| self.operate(*operator, left, right?, span)),
            };
        }
        left
    }

    fn operate(&mut self, operator: Operator, left: Value, right: Value, span: &Span) -> Evaluated {
        let (arithmetic, name) = match operator {
            Operator::Equal => return self.equal(left, right, span),
            Operator::NotEqual => return Ok(self.equal(left, right, span)?.negated()),
            Operator::Less => return self.less(&left, &right, span),
            Operator::Greater => return self.less(&right, &left, span),
            Operator::LessOrEqual => return Ok(self.less(&right, &left, span)?.negated()),
            Operator::GreaterOrEqual => return Ok(self.less(&left, &right, span)?.negated()),
            Operator::Add => (Arithmetic::Add, "add"),
            Operator::Subtract => (Arithmetic::Subtract, "subtract"),
            Operator::Multiply => (Arithmetic::Multiply, "multiply"),
            Operator::Divide => (Arithmetic::Divide, "divide"),
            Operator::Remainder => (Arithmetic::Remainder, "remainder"),
            Operator::And | Operator::Or => {
                return self.logic(operator == Operator::Or, Ok(left), Ok(right), span);
            }
        };
        let mut operands = self.numbers(&left, &right, span)?;
        // So `start_count * x` is no instance at a stop, whatever x is. Only the sign of that zero is in doubt.
        if arithmetic == Arithmetic::Multiply
            && operands.iter().any(Value::is_unknown)
            && let Some(zero) = operands.iter().find(|operand| operand.text() == Some("0"))
        {
            return Ok(zero.clone());
        }
        if matches!(arithmetic, Arithmetic::Add | Arithmetic::Multiply) {
            operands = unordered(operands);
        }
        // Zero by zero is an error.
        self.doubts += usize::from(arithmetic == Arithmetic::Divide && operands[1].is_unknown());
        let budget = self.budget;
        self.apply(&operation(name, Type::Number), &operands, span, &|operands| {
            calculate(&number(&operands[0])?, arithmetic, &number(&operands[1])?, budget).map(Value::from)
        })
    }

    fn numbers(&mut self, left: &Value, right: &Value, span: &Span) -> Evaluated<[Value; 2]> {
        Ok([self.require(left, &Type::Number, span)?, self.require(right, &Type::Number, span)?])
    }

    fn less(&mut self, left: &Value, right: &Value, span: &Span) -> Evaluated {
        let operands = self.numbers(left, right, span)?;
        self.apply(&operation("less", Type::Bool), &operands, span, &|operands| {
            Ok(number(&operands[0])?.compare(&number(&operands[1])?).is_lt().into())
        })
    }

    fn equal(&mut self, left: Value, right: Value, span: &Span) -> Evaluated {
        // Comparing with null is how an optional value is tested, and costs nothing however large that is.
        let is_shallow = left.is_null() || right.is_null();
        let equal = Operation { is_shallow, ..operation("equal", Type::Bool) };
        self.apply(&equal, &unordered([left, right]), span, &|operands| match operands[0]
            .compare(&operands[1])
        {
            Likeness::Unsure => Err(Stop::Unknown),
            likeness => Ok((likeness == Likeness::Same).into()),
        })
    }

    /// `deciding` is the operand that settles the result alone: true for `||`.
    fn logic(&mut self, deciding: bool, left: Evaluated, right: Evaluated, span: &Span) -> Evaluated {
        let is_null = |operand: &Evaluated| operand.as_ref().is_ok_and(Value::is_null);
        let has_null = is_null(&left) || is_null(&right);
        let operands = [left, right].map(|operand| self.require(&operand?, &Type::Bool, span));
        // Terraform forgives an error beside a deciding operand since 1.12, and treats null differently.
        if let Some(decisive) = operands.iter().flatten().find(|operand| operand.boolean() == Some(deciding))
        {
            self.doubts += usize::from(operands.iter().any(Result::is_err));
            return Ok(decisive.clone());
        }
        match operands {
            [Ok(left), Ok(right)] if left.is_known() => Ok(right.computed_from(from_ref(&left))),
            [Ok(left), Ok(right)] if right.is_known() => Ok(left.computed_from(from_ref(&right))),
            [Ok(left), Ok(right)] => {
                let name = if deciding { "or" } else { "and" };
                self.apply(&operation(name, Type::Bool), &unordered([left, right]), span, &|operands| {
                    let (left, right) =
                        operands[0].boolean().zip(operands[1].boolean()).ok_or(Stop::Unknown)?;
                    Ok(if left == deciding { left } else { right }.into())
                })
            }
            _ if has_null => {
                self.doubts += 1;
                let known: Vec<_> = operands.into_iter().flatten().collect();
                Ok(Value::derived(Type::Bool, ("logic on null", deciding), &known))
            }
            [Ok(other), Err(failure)] | [Err(failure), Ok(other)] => {
                let failure = self.guarded(*failure, &other);
                if other.is_known() {
                    return Err(failure.into());
                }
                self.hazards.push(failure);
                Ok(other)
            }
            [Err(failure), Err(_)] => Err(failure),
        }
    }
}
