//! Terraform's values, as go-cty has them: each has a type, nulls and unknowns too.
//!
//! An unknown also has an identity, which is equal for two that come from the same operations and inputs,
//! and causes. Any value remembers the parameters that it came from. Cloning and identities cost O(1).

mod binary;
mod cause;
mod collection;
mod compare;
mod convert;
mod encode;
mod id;
mod number;
mod reason;
mod trace;
mod types;
mod unify;
mod unknown;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

pub use cause::Cause;
pub use compare::Likeness;
pub use encode::quote;
pub use id::Id;
pub use number::{Arithmetic, Notation, Number};
pub use reason::Reason;
use trace::Trace;
pub use types::Type;
pub use unify::unify;

/// What a value weighs besides its text.
const BASE_WEIGHT: usize = 8;
/// A value that would be deeper or heavier is unknown, so that no walk over one outgrows the stack or the clock.
const MAX_DEPTH: usize = 160;
const MAX_WEIGHT: usize = 64 << 20;

/// Equality and hashing go by [`Value::id`]. For Terraform's equality, see [`Value::compare`].
#[derive(Clone, Debug)]
pub struct Value {
    data: Data,
    /// Without those of its elements.
    parameters: Trace<Rc<str>>,
}

#[derive(Clone, Debug)]
enum Data {
    Null(Type),
    Bool(bool),
    Number(Number),
    String(Rc<str>, Id),
    Collection(Rc<Collection>),
    Unknown(Rc<Unknown>),
}

/// A list, set, map, tuple or object whose length and keys are known.
#[derive(Debug)]
struct Collection {
    ty: Type,
    /// Sorted. Empty for a sequence.
    keys: Rc<[Rc<str>]>,
    items: Vec<Value>,
    // The rest sums up the items, at any depth.
    id: Id,
    causes: Trace<Cause>,
    parameters: Trace<Rc<str>>,
    weight: usize,
    depth: usize,
    may_hold_null: bool,
    has_sample: bool,
}

#[derive(Clone, Debug)]
struct Unknown {
    ty: Type,
    /// What it was made from. A conversion to a string keeps this.
    origin: Id,
    /// Never empty.
    causes: Trace<Cause>,
    may_be_null: bool,
    sample: Option<Value>,
    form: Form,
}

/// What is known of an unknown's make-up.
#[derive(Clone, Debug)]
enum Form {
    Opaque,
    /// A string of known and unknown pieces, none of which has pieces itself.
    Text(Rc<[Value]>),
    /// An object with some known attributes, and the unknown from which the others come.
    Record {
        known: Value,
        rest: Value,
    },
    /// A primitive after a conversion that may have changed how it is written.
    Converted(Value),
    Negated(Value),
}

impl Value {
    pub const NULL: Self = Self { data: Data::Null(Type::Any), parameters: Trace::EMPTY };

    fn of(data: Data) -> Self {
        Self { data, parameters: Trace::EMPTY }
    }

    pub fn null(ty: Type) -> Self {
        Self::of(Data::Null(ty.bounded()))
    }

    pub fn ty(&self) -> &Type {
        match &self.data {
            Data::Null(ty) => ty,
            Data::Bool(_) => &Type::Bool,
            Data::Number(_) => &Type::Number,
            Data::String(..) => &Type::String,
            Data::Collection(collection) => &collection.ty,
            Data::Unknown(unknown) => &unknown.ty,
        }
    }

    /// It tells `1` from `"1"` and a set from a list, but not a list from a tuple, a map from an object,
    /// or one null from another.
    pub fn id(&self) -> Id {
        match &self.data {
            Data::Null(_) => Id::of("null"),
            Data::Bool(flag) => Id::of(("bool", flag)),
            Data::Number(number) => Id::of(("number", number.as_str())),
            Data::String(_, id) => *id,
            Data::Collection(collection) => collection.id,
            Data::Unknown(unknown) => match unknown.ty {
                Type::Bool => Id::of(("bool", unknown.origin)),
                Type::Number => Id::of(("number", unknown.origin)),
                _ => unknown.origin,
            },
        }
    }

    /// Whether all of it is known.
    pub fn is_known(&self) -> bool {
        self.cause_trace().is_empty()
    }

    /// Whether not even its outline is known.
    pub fn is_unknown(&self) -> bool {
        matches!(self.data, Data::Unknown(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.data, Data::Null(_))
    }

    pub fn may_be_null(&self) -> bool {
        self.is_null() || self.as_unknown().is_some_and(|unknown| unknown.may_be_null)
    }

    /// Whether it, or anything in it, may be null.
    pub fn may_hold_null(&self) -> bool {
        self.may_be_null() || self.as_collection().is_some_and(|collection| collection.may_hold_null)
    }

    /// The string that Terraform converts a known primitive to.
    pub fn text(&self) -> Option<&str> {
        match &self.data {
            Data::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            Data::Number(number) => Some(number.as_str()),
            Data::String(text, _) => Some(text),
            _ => None,
        }
    }

    /// Of a bool, or a string that converts to one.
    pub fn boolean(&self) -> Option<bool> {
        match self.text().filter(|_| *self.ty() != Type::Number)? {
            "true" | "1" => Some(true),
            "false" | "0" => Some(false),
            _ => None,
        }
    }

    /// Of a number, or a string that converts to one.
    pub fn number(&self) -> Option<Number> {
        match &self.data {
            Data::Number(number) => Some(number.clone()),
            Data::String(text, _) => Number::parse(text),
            _ => None,
        }
    }

    pub fn integer(&self) -> Option<i128> {
        self.number()?.integer()
    }

    /// Why it is unknown, sorted. Empty if all of it is known.
    pub fn causes(&self) -> Vec<Cause> {
        self.cause_trace().list()
    }

    /// The parameters that it, or anything in it, was computed from or chosen by. Sorted.
    pub fn parameters(&self) -> Vec<Rc<str>> {
        self.parameter_trace().list()
    }

    /// Marks it as this parameter's value.
    pub fn from_parameter(self, name: &str) -> Self {
        Self { parameters: Trace::union([self.parameters, Trace::of(name.into())]), ..self }
    }

    /// Adds the parameters of `inputs` and of all that is in them.
    pub fn computed_from(self, inputs: &[Self]) -> Self {
        let traces = inputs.iter().map(Self::parameter_trace);
        Self { parameters: Trace::union(traces.chain([self.parameters])), ..self }
    }

    /// Adds the parameters of `sources` themselves, but not those of their elements.
    pub fn taken_from(self, sources: &[Self]) -> Self {
        let traces = sources.iter().map(|source| source.parameters.clone());
        Self { parameters: Trace::union(traces.chain([self.parameters])), ..self }
    }

    /// About the work of visiting all of it, in bytes.
    pub fn weight(&self) -> usize {
        match &self.data {
            Data::Null(ty) => BASE_WEIGHT * ty.size(),
            Data::Collection(collection) => collection.weight,
            Data::Unknown(unknown) => {
                let pieces = if let Form::Text(pieces) = &unknown.form { &pieces[..] } else { &[] };
                let parts = pieces.iter().chain(&unknown.sample).map(Self::weight);
                parts.fold(BASE_WEIGHT * unknown.ty.size(), usize::saturating_add)
            }
            _ => BASE_WEIGHT + self.text().map_or(0, str::len),
        }
    }

    fn depth(&self) -> usize {
        match &self.data {
            Data::Collection(collection) => collection.depth,
            Data::Unknown(unknown) => match &unknown.form {
                Form::Opaque => 0,
                Form::Text(pieces) => 1 + pieces.iter().map(Self::depth).max().unwrap_or(0),
                Form::Record { known, rest } => 1 + known.depth().max(rest.depth()),
                Form::Converted(inner) | Form::Negated(inner) => 1 + inner.depth(),
            },
            _ => 0,
        }
    }

    fn as_collection(&self) -> Option<&Collection> {
        if let Data::Collection(collection) = &self.data { Some(collection) } else { None }
    }

    fn as_unknown(&self) -> Option<&Unknown> {
        if let Data::Unknown(unknown) = &self.data { Some(unknown) } else { None }
    }

    fn form(&self) -> &Form {
        self.as_unknown().map_or(&Form::Opaque, |unknown| &unknown.form)
    }

    fn cause_trace(&self) -> Trace<Cause> {
        match &self.data {
            Data::Collection(collection) => collection.causes.clone(),
            Data::Unknown(unknown) => unknown.causes.clone(),
            _ => Trace::EMPTY,
        }
    }

    fn parameter_trace(&self) -> Trace<Rc<str>> {
        let inner = self.attributes().unwrap_or(self).as_collection().map(|it| it.parameters.clone());
        Trace::union(inner.into_iter().chain([self.parameters.clone()]))
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for Value {}

impl Hash for Value {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.id().hash(hasher);
    }
}

impl From<Rc<str>> for Value {
    fn from(text: Rc<str>) -> Self {
        let id = Id::of(("string", &text));
        Self::of(Data::String(text, id))
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Rc::<str>::from(text).into()
    }
}

impl From<String> for Value {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::of(Data::Bool(flag))
    }
}

impl From<Number> for Value {
    fn from(number: Number) -> Self {
        Self::of(Data::Number(number))
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Number::from(count as i128).into()
    }
}
