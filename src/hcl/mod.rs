//! Terraform's language: its syntax, its values, and what expressions come to.

mod budget;
mod eval;
pub mod syntax;
mod value;

pub use budget::Budget;
pub use eval::{
    Bound, Constants, Constraint, Evaluation, Failure, File, NoValue, Scope, constant, constant_text,
    evaluate, regex, working_folder,
};
pub use value::{Cause, Id, Likeness, Number, Reason, Type, Value, quote};
