//! What an expression comes to.
//!
//! A known result is the one that Terraform would find, and a [`Failure`] one that it would report. Whatever
//! cannot be worked out is an unknown, so that an untouched expression equals itself in another version.

mod calls;
mod conditionals;
mod constants;
mod constraint;
mod functions;
mod loops;
mod operators;
#[cfg(test)]
mod tests;
mod traversals;
mod walker;

pub use constants::{Constants, NoValue, constant, constant_text};
pub use constraint::Constraint;
pub use functions::{regex, working_folder};

use super::budget::Budget;
use super::syntax::{Expression, Span};
use super::value::{Cause, Id, Reason, Type, Value};

/// Names that a `for`, a `dynamic` block, `count` or `for_each` binds, innermost last.
pub type Bound = Vec<(String, Value)>;

pub struct File<'a> {
    /// From the root module.
    pub path: &'a str,
    pub bytes: &'a [u8],
    pub sha256: &'a str,
    /// What stands for its text, if that is not known yet.
    pub unknown: Option<Value>,
}

/// What lies outside an expression.
pub trait Scope {
    /// The value of `root` and of so many of the attributes that follow it as it takes to name something.
    /// If that fails, the whole build does, even under `try`: the scope reports it, and gives an unknown.
    fn resolve(&self, root: &str, attributes: &[&str]) -> (Value, usize);
    /// Sorted by path.
    fn files(&self) -> &[File<'_>];
    /// Tells one build from another, for the clock and for random values.
    fn moment(&self) -> Id;
    fn budget(&self) -> &Budget;
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub reason: Reason,
    /// Within a template file, that of the call which reads it.
    pub span: Span,
    /// The operands. Their parameters include those of the conditions that led here.
    pub inputs: Value,
}

impl Failure {
    /// Equal in two versions if the same thing goes wrong with the same operands.
    pub fn id(&self) -> Id {
        Id::of((self.reason, &self.inputs))
    }
}

#[derive(Clone, Debug)]
pub struct Evaluation {
    /// Unknown if it failed.
    pub value: Value,
    /// Terraform certainly refuses the expression.
    pub failure: Option<Failure>,
    /// What may fail once the unknowns are known. A missing attribute of an unknown, or an unknown that turns
    /// out to be null, is not listed: nearly every reference to a resource would be.
    pub hazards: Vec<Failure>,
}

pub fn evaluate(expression: &Expression, scope: &dyn Scope, bound: &Bound) -> Evaluation {
    let mut evaluator = Evaluator::new(Some(scope), scope.budget(), bound.clone());
    let result = evaluator.value(expression);
    evaluator.finish(result)
}

type Evaluated<T = Value> = Result<T, Box<Failure>>;

/// Why an operation on values gives none.
enum Stop {
    Fails(Reason),
    Unknown,
}

type Computed<T = Value> = Result<T, Stop>;

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Fails(reason)
    }
}

/// What [`Evaluator::apply`] has to know of an operator or a function.
struct Operation {
    name: &'static str,
    /// The type of its result, if that is unknown.
    returns: Type,
    /// How it may fail on operands that are unknown.
    hazard: Option<Reason>,
    /// It picks or moves elements without looking into them.
    is_shallow: bool,
}

struct Evaluator<'a> {
    /// None in a constant, which has no references and no functions.
    scope: Option<&'a dyn Scope>,
    budget: &'a Budget,
    bound: Bound,
    /// In a template file, which sees only what it is given.
    is_in_template: bool,
    /// Terraform checks a template file's names before it renders any branch.
    missing_variable: Option<Box<Failure>>,
    /// How many loops over unknown collections enclose this place.
    unknown_loops: usize,
    hazards: Vec<Failure>,
    /// How many parts so far may fail in ways that are no hazards. `try` and `can` care.
    doubts: usize,
}

fn failure(reason: Reason, span: &Span, inputs: &[Value]) -> Box<Failure> {
    Box::new(Failure { reason, span: span.clone(), inputs: Value::tuple(inputs.iter().cloned()) })
}

fn too_much() -> Value {
    Value::unknown(Type::Unknown, Cause::Budget)
}
