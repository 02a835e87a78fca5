//! Constants: what Terraform allows in a tfvars file or a default.

use super::Evaluator;
use crate::hcl::budget::Budget;
use crate::hcl::syntax::Expression;
use crate::hcl::value::{Cause, Reason, Value};

const SHARED_WORK: usize = 2 << 20;
/// For each byte of its source, which is enough for any literal.
const OWN_WORK: usize = 16;

/// Why a constant has no value. It holds none, so that no message can quote the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoValue {
    /// Terraform finds none either, for this reason at this offset.
    Refused(Reason, usize),
    TooLarge,
    Imprecise,
}

impl NoValue {
    pub fn advice(self) -> String {
        match self {
            Self::Refused(Reason::ReferenceInConstant, _) => {
                "Terraform allows no references here. Put text in double quotes, and write a literal ${ as $${.".into()
            }
            Self::Refused(reason @ Reason::CallInConstant, _) => format!("{reason}. Write the result instead."),
            Self::Refused(reason, _) => format!("Terraform refuses it: {reason}."),
            Self::TooLarge => {
                "Loops, conditionals and exponents expand past the limit of 2 MiB. Write the result instead.".into()
            }
            Self::Imprecise => "It cannot be worked out here, as with an infinity or an exponent above the limit \
                                of 1000. Write its result instead."
                .into(),
        }
    }
}

/// The work that is left for what can outgrow its source: loops, conditionals and exponents.
/// Expressions share it, or many small ones could each expand to the limit.
pub struct Constants {
    work_left: usize,
}

impl Default for Constants {
    fn default() -> Self {
        Self { work_left: SHARED_WORK }
    }
}

impl Constants {
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value, NoValue> {
        let own = expression.span.len().saturating_mul(OWN_WORK);
        let budget = Budget::new(own.saturating_add(self.work_left));
        let result = Evaluator::new(None, &budget, Vec::new()).value(expression);
        // A value shares its parts, but the text that is made of it does not.
        budget.spend(result.as_ref().map_or(0, Value::weight));
        self.work_left -= budget.spent().saturating_sub(own);
        match result {
            _ if budget.is_spent() => Err(NoValue::TooLarge),
            Err(failure) => Err(NoValue::Refused(failure.reason, failure.span.start)),
            Ok(value) if value.is_known() => Ok(value),
            Ok(value) if value.causes().contains(&Cause::Budget) => Err(NoValue::TooLarge),
            Ok(_) => Err(NoValue::Imprecise),
        }
    }
}

/// The value of a constant that takes little more work than reading it does.
pub fn constant(expression: &Expression) -> Option<Value> {
    Constants { work_left: 0 }.evaluate(expression).ok()
}

/// The text of a constant string, number or bool.
pub fn constant_text(expression: &Expression) -> Option<String> {
    constant(expression)?.text().map(str::to_owned)
}
