//! Whether two values are the same, as far as that can be proven.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::{Collection, Data, Form, Id, Type, Value};

/// In order: a collection is as unlike another as its most unlike element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Same,
    Unsure,
    Different,
}

use Likeness::{Different, Same, Unsure};

#[derive(Clone, Copy, PartialEq)]
enum Typing {
    /// Values of different types differ.
    Strict,
    /// Both are converted to one type, which is not known.
    Converted,
}

impl Value {
    /// As `==` compares them: `1` is not `"1"`, nor a list a tuple.
    pub fn compare(&self, other: &Self) -> Likeness {
        compare(self, other, Typing::Strict)
    }

    /// As arguments that a provider's schema converts to one type.
    pub fn compare_as_argument(&self, other: &Self) -> Likeness {
        compare(self, other, Typing::Converted)
    }

    /// What it was before it was converted to a number, a bool, or a type that cannot be told.
    fn unconverted(&self) -> &Self {
        match self.form() {
            Form::Converted(source) if *self.ty() != Type::String => source.unconverted(),
            _ => self,
        }
    }
}

fn proven(is_same: bool) -> Likeness {
    if is_same { Same } else { Different }
}

fn compare(a: &Value, b: &Value, typing: Typing) -> Likeness {
    let (a, b) = if typing == Typing::Strict { (a, b) } else { (a.unconverted(), b.unconverted()) };
    match (&a.data, &b.data) {
        (Data::Null(_), Data::Null(_)) => Same,
        (Data::Collection(a), Data::Collection(b)) => collections(a, b, typing),
        (Data::Number(a), Data::Number(b)) => proven(a.compare(b).is_eq()),
        _ if a == b => Same,
        (Data::Unknown(a), Data::Unknown(b)) if typing == Typing::Converted && a.origin == b.origin => Same,
        _ if a.may_be_null() && b.may_be_null() => Unsure,
        _ if a.is_null() || b.is_null() || kinds_differ(a.ty(), b.ty(), typing) => Different,
        _ if *a.ty() == Type::String && *b.ty() == Type::String => texts(a, b),
        _ => match a.text().zip(b.text()) {
            Some((left, right)) if left == right => Same,
            // As numbers or bools they are equal, but not as strings.
            Some(_) if spelt_otherwise(a, b) => Unsure,
            Some(_) => Different,
            None => Unsure,
        },
    }
}

fn spelt_otherwise(a: &Value, b: &Value) -> bool {
    a.number().zip(b.number()).is_some_and(|(a, b)| a.compare(&b).is_eq())
        || a.boolean().is_some_and(|flag| b.boolean() == Some(flag))
}

fn is_vague(ty: &Type) -> bool {
    *ty.element().unwrap_or(ty) == Type::Unknown
}

fn kinds_differ(a: &Type, b: &Type, typing: Typing) -> bool {
    if *a == Type::Unknown || *b == Type::Unknown {
        false
    } else if typing == Typing::Strict && !is_vague(a) && !is_vague(b) {
        discriminant(a) != discriminant(b)
    } else {
        (a.is_primitive(), a.is_keyed()) != (b.is_primitive(), b.is_keyed())
    }
}

fn collections(a: &Collection, b: &Collection, typing: Typing) -> Likeness {
    if a.id == b.id && (typing == Typing::Converted || a.ty == b.ty) {
        return Same;
    }
    if kinds_differ(&a.ty, &b.ty, typing) {
        return Different;
    }
    let elements = if a.keys == b.keys && a.items.len() == b.items.len() {
        a.items.iter().zip(&b.items).map(|(a, b)| compare(a, b, typing)).max().unwrap_or(Same)
    } else {
        Different
    };
    match typing {
        Typing::Strict if a.ty == b.ty => elements,
        Typing::Strict if a.ty.mentions(&Type::Unknown) || b.ty.mentions(&Type::Unknown) => {
            elements.max(if discriminant(&a.ty) == discriminant(&b.ty) { Same } else { Unsure })
        }
        Typing::Strict => Different,
        // The schema may take a set, and may drop what is null.
        Typing::Converted if elements == Different && members(a) == members(b) => Unsure,
        Typing::Converted => elements,
    }
}

fn members(collection: &Collection) -> Vec<(Option<&str>, Id)> {
    let present = collection.items.iter().enumerate().filter(|(_, item)| !item.is_null());
    let mut members: Vec<_> =
        present.map(|(at, item)| (collection.keys.get(at).map(|key| &**key), item.id())).collect();
    members.sort();
    members.dedup();
    members
}

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Byte(u8),
    Unknown(Id),
}

fn tokens(text: &Value) -> impl DoubleEndedIterator<Item = Token> {
    text.pieces().iter().flat_map(|piece| {
        let unknown = piece.is_unknown().then(|| Token::Unknown(piece.id()));
        piece.text().unwrap_or_default().bytes().map(Token::Byte).chain(unknown)
    })
}

/// Whether the first place at which two texts are not the same is known in both.
fn clash(a: impl Iterator<Item = Token>, b: impl Iterator<Item = Token>) -> bool {
    matches!(a.zip(b).find(|(a, b)| a != b), Some((Token::Byte(_), Token::Byte(_))))
}

/// Whether `a` has each unknown of `b`, and more of some byte than `b` has.
fn outnumbers(a: &Value, b: &Value) -> bool {
    let (mut bytes, mut unknowns) = ([0_isize; 256], BTreeMap::<Id, isize>::new());
    for (text, sign) in [(a, 1), (b, -1)] {
        for token in tokens(text) {
            match token {
                Token::Byte(byte) => bytes[usize::from(byte)] += sign,
                Token::Unknown(id) => *unknowns.entry(id).or_default() += sign,
            }
        }
    }
    unknowns.values().all(|&surplus| surplus >= 0) && bytes.iter().any(|&surplus| surplus > 0)
}

/// Of two strings with different identities.
fn texts(a: &Value, b: &Value) -> Likeness {
    let differ = a.is_known() && b.is_known()
        || clash(tokens(a), tokens(b))
        || clash(tokens(a).rev(), tokens(b).rev())
        || outnumbers(a, b)
        || outnumbers(b, a);
    if differ { Different } else { Unsure }
}
