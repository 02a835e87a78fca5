//! Making unknowns, so that equal values have one identity however they are spelt.

use std::hash::Hash;
use std::rc::Rc;

use super::{Cause, Data, Form, Id, MAX_DEPTH, Trace, Type, Unknown, Value};

impl Value {
    /// An input from outside, which its cause identifies. It is never null, unless its type is unknown too.
    pub fn unknown(ty: Type, cause: Cause) -> Self {
        let id = Id::of(&cause);
        Self::identified(ty, cause, id)
    }

    /// An input with an identity of the caller's choice.
    pub fn identified(ty: Type, cause: Cause, id: Id) -> Self {
        Self::opaque(ty, Trace::of(cause), id)
    }

    /// What the operation `label` makes of `inputs`. It has their causes and parameters.
    pub fn derived(ty: Type, label: impl Hash, inputs: &[Self]) -> Self {
        let causes = Trace::union(inputs.iter().map(Self::cause_trace));
        let causes = if causes.is_empty() { Trace::of(Cause::Imprecise) } else { causes };
        Self::opaque(ty, causes, Id::of((label, inputs))).computed_from(inputs)
    }

    fn opaque(ty: Type, causes: Trace<Cause>, origin: Id) -> Self {
        let may_be_null = ty == Type::Unknown;
        let unknown =
            Unknown { ty: ty.bounded(), origin, causes, may_be_null, sample: None, form: Form::Opaque };
        Self::of(Data::Unknown(unknown.into()))
    }

    /// An object that has the attributes `known`, and whose others come from the unknown `rest`.
    pub fn record(known: Self, rest: Self) -> Self {
        let whole = Self::derived(Type::Unknown, "record", &[known.clone(), rest.clone()]);
        // The parameters of its attributes stay with them.
        Self { parameters: Trace::EMPTY, ..whole }.nullable(false).in_form(Form::Record { known, rest })
    }

    /// The known attributes of a record, as an object.
    pub fn attributes(&self) -> Option<&Self> {
        if let Form::Record { known, .. } = self.form() { Some(known) } else { None }
    }

    /// An attribute or element of an unknown. `key` is a string.
    pub fn part(&self, key: &Self) -> Self {
        let name = key.text();
        let ty = name.and_then(|name| self.ty().attribute(name)).or(self.ty().element());
        let source = match self.form() {
            Form::Record { rest, .. } if name.is_some() => rest,
            _ => self,
        };
        let derived =
            || Self::derived(ty.cloned().unwrap_or(Type::Unknown), "part", &[source.clone(), key.clone()]);
        name.and_then(|name| self.get(name)).cloned().unwrap_or_else(derived)
    }

    /// Joins strings. However it is cut up or nested, the same text gives the same value.
    pub fn joined(parts: &[Self]) -> Self {
        let (mut pieces, mut text) = (Vec::new(), String::new());
        for piece in parts.iter().flat_map(Self::pieces) {
            if let Some(known) = piece.text() {
                text.push_str(known);
                continue;
            }
            if !text.is_empty() {
                pieces.push(std::mem::take(&mut text).into());
            }
            pieces.push(piece.clone().retyped(Type::String).nullable(false));
        }
        if pieces.is_empty() || !text.is_empty() {
            pieces.push(text.into());
        }
        if let [only] = &pieces[..] {
            return only.clone().computed_from(parts);
        }
        let samples: Option<Vec<_>> = pieces.iter().map(Self::sample).collect();
        let sample = samples.and_then(|samples| samples.iter().map(Self::text).collect::<Option<String>>());
        Self::derived(Type::String, "text", &pieces)
            .in_form(Form::Text(pieces.into()))
            .changed(|unknown| unknown.sample = sample.map(Self::from))
            .computed_from(parts)
    }

    /// The known and unknown pieces of a string. Anything else is its own only piece.
    pub fn pieces(&self) -> &[Self] {
        if let Form::Text(pieces) = self.form() { pieces } else { std::slice::from_ref(self) }
    }

    /// The opposite of a bool.
    pub fn negated(&self) -> Self {
        let source = std::slice::from_ref(self);
        if let Some(flag) = self.boolean() {
            return Self::from(!flag).computed_from(source);
        }
        let opposite = match self.negation_of() {
            Some(inner) => inner.clone().computed_from(source),
            None => Self::derived(Type::Bool, "not", source).in_form(Form::Negated(self.clone())),
        };
        opposite.changed(|unknown| unknown.sample = self.sample().map(|sample| sample.negated()))
    }

    /// The unknown bool of which this one is the opposite.
    pub fn negation_of(&self) -> Option<&Self> {
        if let Form::Negated(inner) = self.form() { Some(inner) } else { None }
    }

    /// Gives an unknown the known value that it has for one imagined workspace.
    pub fn with_sample(self, sample: Self) -> Self {
        self.changed(|unknown| unknown.sample = Some(sample).filter(Self::is_known))
    }

    pub fn has_sample(&self) -> bool {
        match &self.data {
            Data::Collection(collection) => collection.has_sample,
            Data::Unknown(unknown) => unknown.sample.is_some(),
            _ => true,
        }
    }

    /// The value with the sample of each unknown in its place.
    pub fn sample(&self) -> Option<Self> {
        match &self.data {
            Data::Unknown(unknown) => unknown.sample.clone(),
            Data::Collection(collection) if !self.is_known() => {
                let samples = collection.items.iter().map(Self::sample).collect::<Option<Vec<_>>>()?;
                Some(match collection.ty {
                    Type::Tuple(_) => Self::tuple(samples),
                    Type::Object(..) => Self::object(collection.keys.iter().cloned().zip(samples)),
                    _ => Self::collection(collection.ty.clone(), collection.keys.clone(), samples),
                })
            }
            _ => Some(self.clone()),
        }
    }

    /// Says whether an unknown may turn out to be null.
    pub fn nullable(self, may_be_null: bool) -> Self {
        self.changed(|unknown| unknown.may_be_null = may_be_null)
    }

    pub(super) fn retyped(self, ty: Type) -> Self {
        self.changed(|unknown| unknown.ty = ty.bounded())
    }

    pub(super) fn in_form(self, form: Form) -> Self {
        let formed = self.clone().changed(|unknown| unknown.form = form);
        if formed.depth() > MAX_DEPTH { self } else { formed }
    }

    /// A known value stays as it is.
    pub(super) fn changed(mut self, change: impl FnOnce(&mut Unknown)) -> Self {
        if let Data::Unknown(unknown) = &mut self.data {
            change(Rc::make_mut(unknown));
        }
        self
    }
}
