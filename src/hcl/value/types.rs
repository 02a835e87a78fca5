//! Terraform's types.

use std::rc::Rc;

/// A null, an unknown or an empty collection keeps a type of up to this many parts.
const LARGEST_BARE_TYPE: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// In a constraint, whatever is given. It is also the type of a `null` that is written out.
    Any,
    /// Terraform will have a type here, but it cannot be told: that of a provider's attribute, say.
    Unknown,
    Bool,
    Number,
    String,
    List(Rc<Type>),
    Set(Rc<Type>),
    Map(Rc<Type>),
    Tuple(Rc<[Type]>),
    /// The names, sorted, and their types.
    Object(Rc<[Rc<str>]>, Rc<[Type]>),
}

impl Type {
    pub fn list(element: Self) -> Self {
        Self::List(element.into())
    }

    pub fn set(element: Self) -> Self {
        Self::Set(element.into())
    }

    pub fn map(element: Self) -> Self {
        Self::Map(element.into())
    }

    pub fn is_primitive(&self) -> bool {
        matches!(self, Self::Bool | Self::Number | Self::String)
    }

    /// A list, a set or a tuple.
    pub fn is_sequence(&self) -> bool {
        matches!(self, Self::List(_) | Self::Set(_) | Self::Tuple(_))
    }

    /// A map or an object.
    pub fn is_keyed(&self) -> bool {
        matches!(self, Self::Map(_) | Self::Object(..))
    }

    /// Of a list, a set or a map.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// The same kind of collection, of other elements. For a tuple that is a list, and for an object a map.
    pub fn holding(&self, element: Self) -> Self {
        match self {
            Self::Set(_) => Self::set(element),
            Self::Map(_) | Self::Object(..) => Self::map(element),
            _ => Self::list(element),
        }
    }

    /// The types directly inside this one.
    pub fn parts(&self) -> &[Self] {
        match self {
            Self::Tuple(parts) | Self::Object(_, parts) => parts,
            _ => self.element().map_or(&[], std::slice::from_ref),
        }
    }

    /// The type of an object's attribute, or of a map's elements.
    pub fn attribute(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Object(names, types) => types.get(names.binary_search_by(|it| (**it).cmp(name)).ok()?),
            Self::Map(element) => Some(element),
            _ => None,
        }
    }

    pub fn mentions(&self, wanted: &Self) -> bool {
        self == wanted || self.parts().iter().any(|part| part.mentions(wanted))
    }

    /// How many types it is made of.
    pub(super) fn size(&self) -> usize {
        1 + self.parts().iter().map(Self::size).sum::<usize>()
    }

    /// For a value that has no elements to pay for its type.
    pub(super) fn bounded(self) -> Self {
        fn fits(ty: &Type, room: &mut usize) -> bool {
            *room = room.saturating_sub(1);
            *room > 0 && ty.parts().iter().all(|part| fits(part, room))
        }
        if fits(&self, &mut { LARGEST_BARE_TYPE }) { self } else { Self::Unknown }
    }
}
