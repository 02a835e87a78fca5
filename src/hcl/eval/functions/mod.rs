//! Terraform's functions. Each gets arguments of the kinds in its row of the table, some of which may be unknown.

mod collections;
mod dates;
mod encodings;
mod files;
mod format;
mod hashes;
mod networks;
mod numbers;
mod patterns;
mod sets;
mod strings;
mod table;
mod yaml;

pub use files::working_folder;
pub use patterns::regex;
pub(super) use table::find;

use super::{Computed, Scope, Stop};
use crate::hcl::budget::Budget;
use crate::hcl::value::{Number, Reason, Type, Value};
use crate::unicode::nfc;

/// What a parameter takes, or a function returns.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Any,
    Bool,
    Number,
    Text,
    List,
    Set,
    Map,
    Bools,
    Numbers,
    Texts,
    TextSet,
    TextsByKey,
    OrNull(&'static Kind),
}

impl Kind {
    pub fn ty(self) -> Type {
        match self {
            Self::Any => Type::Any,
            Self::Bool => Type::Bool,
            Self::Number => Type::Number,
            Self::Text => Type::String,
            Self::List => Type::list(Type::Any),
            Self::Set => Type::set(Type::Any),
            Self::Map => Type::map(Type::Any),
            Self::Bools => Type::list(Type::Bool),
            Self::Numbers => Type::list(Type::Number),
            Self::Texts => Type::list(Type::String),
            Self::TextSet => Type::set(Type::String),
            Self::TextsByKey => Type::map(Type::list(Type::String)),
            Self::OrNull(kind) => kind.ty(),
        }
    }

    pub fn takes_null(self) -> bool {
        matches!(self, Self::OrNull(_))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Function {
    pub name: &'static str,
    parameters: &'static [Kind],
    /// The kind of any further arguments.
    rest: Option<Kind>,
    returns: Kind,
    /// It refuses some values of the right kinds.
    pub may_fail: bool,
    /// It picks or moves elements without looking into them, and pays for that itself.
    pub is_shallow: bool,
    pub body: fn(&Call) -> Computed,
}

impl Function {
    /// None if it does not take so many arguments.
    pub fn kinds_for(&self, count: usize) -> Option<impl Iterator<Item = Kind>> {
        let fits = count == self.parameters.len() || count > self.parameters.len() && self.rest.is_some();
        fits.then(|| self.parameters.iter().copied().chain(self.rest.into_iter().cycle()))
    }

    /// The type of a result that is unknown.
    pub fn result_type(&self) -> Type {
        match self.returns.ty() {
            Type::Any => Type::Unknown,
            ty if ty.element() == Some(&Type::Any) => ty.holding(Type::Unknown),
            ty => ty,
        }
    }
}

/// Reading an argument that is unknown ends the function, with a result that is unknown.
pub(super) struct Call<'a> {
    pub name: &'static str,
    pub arguments: &'a [Value],
    pub scope: &'a dyn Scope,
}

impl Call<'_> {
    fn refusal(&self) -> Stop {
        Reason::Refused(self.name).into()
    }

    fn check(&self, holds: bool) -> Computed<()> {
        if holds { Ok(()) } else { Err(self.refusal()) }
    }

    fn budget(&self) -> &Budget {
        self.scope.budget()
    }

    /// For a result that may be larger than the arguments, before it is made.
    fn spend(&self, count: usize, work_each: usize) -> Computed<()> {
        if self.budget().spend(count.saturating_mul(work_each)) { Ok(()) } else { Err(Stop::Unknown) }
    }

    /// A string that is not the whole result, which the evaluator would normalize.
    fn string(&self, text: &str) -> Value {
        nfc(text).into()
    }

    fn text(&self, at: usize) -> Computed<&str> {
        text(&self.arguments[at])
    }

    fn number(&self, at: usize) -> Computed<Number> {
        number(&self.arguments[at])
    }

    fn integer(&self, at: usize) -> Computed<i64> {
        self.number(at)?.integer().and_then(|integer| integer.try_into().ok()).ok_or_else(|| self.refusal())
    }

    /// An integer that is not negative.
    fn count(&self, at: usize) -> Computed<usize> {
        let integer = self.integer(at)?;
        self.check(integer >= 0)?;
        Ok(integer.try_into().unwrap_or(usize::MAX))
    }

    fn items(&self, at: usize) -> Computed<&[Value]> {
        items(&self.arguments[at])
    }

    /// An argument of which nothing is unknown.
    fn known(&self, at: usize) -> Computed<&Value> {
        Some(&self.arguments[at]).filter(|value| value.is_known()).ok_or(Stop::Unknown)
    }
}

/// Why a value is not of the kind that was wanted.
fn unfit(value: &Value) -> Stop {
    match value {
        _ if value.is_unknown() => Stop::Unknown,
        _ if value.is_null() => Reason::Null.into(),
        _ => Reason::WrongType.into(),
    }
}

fn text(value: &Value) -> Computed<&str> {
    value.text().ok_or_else(|| unfit(value))
}

fn number(value: &Value) -> Computed<Number> {
    let converted = value.convert(&Type::Number)?;
    converted.number().ok_or_else(|| unfit(&converted))
}

fn items(value: &Value) -> Computed<&[Value]> {
    value.items().ok_or_else(|| unfit(value))
}

fn element_type(collection: &Value) -> Type {
    collection.ty().element().cloned().unwrap_or(Type::Unknown)
}
