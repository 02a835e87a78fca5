//! Values that may be unknown, in whole or in part.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use crate::hcl::value::{Number, Value};
use crate::order::{Gather, Order};

#[derive(Clone, Debug)]
pub enum Val {
    Null,
    /// A null whose type is a string, or holds one. It equals any null, but converts what must share its type.
    TextNull,
    Bool(bool),
    Number(Number),
    Text(Rc<str>),
    Many(Rc<Many>),
    Unknown(Rc<Unknown>),
}

/// Lists are not told from tuples, nor maps from objects. Where that matters, the result is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Hash)]
pub enum Shape {
    List,
    Set,
    Object,
}

#[derive(Debug)]
pub struct Many {
    pub shape: Shape,
    /// Sorted. Only an object has any.
    pub keys: Vec<Rc<str>>,
    pub items: Vec<Val>,
    id: u64,
    weight: usize,
    pub depth: usize,
    causes: Vec<Rc<str>>,
}

#[derive(Clone, Debug, Default)]
pub struct Unknown {
    /// Equal for two that come from the same expression and inputs.
    id: u64,
    /// What it depends on, sorted. Never empty.
    causes: Vec<Rc<str>>,
    /// What it would be for one imagined workspace, if that is all that is missing.
    pub sample: Option<Val>,
    /// For a string template, its known and unknown pieces.
    pub pieces: Vec<Val>,
    /// For an object of which some attributes are known: those, and where the others come from.
    pub record: Option<(Val, Val)>,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn ids(values: &[Val]) -> Vec<u64> {
    values.iter().map(Val::id).collect()
}

fn causes_of(values: &[Val]) -> Vec<Rc<str>> {
    let mut causes: Vec<_> = values.iter().flat_map(Val::causes).cloned().collect();
    causes.order();
    causes.dedup();
    causes
}

impl Unknown {
    /// What `operation` makes of `inputs`. If those are all known, it is the operation that is not.
    pub fn of(operation: &str, inputs: &[Val]) -> Self {
        let causes = Some(causes_of(inputs)).filter(|causes| !causes.is_empty());
        Self {
            id: digest((operation, ids(inputs))),
            causes: causes.unwrap_or_else(|| vec![operation.into()]),
            ..Self::default()
        }
    }
}

impl From<Unknown> for Val {
    fn from(unknown: Unknown) -> Self {
        Self::Unknown(unknown.into())
    }
}

impl From<&str> for Val {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<usize> for Val {
    fn from(count: usize) -> Self {
        Self::Number(Number::from(count as i128))
    }
}

impl From<&Value> for Val {
    fn from(value: &Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Number(number) => Self::Number(number.clone()),
            Value::String(text) => text.as_str().into(),
            Value::List(items) => Self::list(items.iter().map(Self::from).collect()),
            Value::Object(entries) => {
                Self::object(entries.iter().map(|(key, it)| (key.as_str().into(), it.into())).collect())
            }
        }
    }
}

impl PartialEq for Val {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Val {
    pub fn many(shape: Shape, keys: Vec<Rc<str>>, items: Vec<Val>) -> Self {
        let sizes = items.iter().map(Val::weight).chain(keys.iter().map(|key| key.len()));
        let depth = 1 + items.iter().filter_map(|item| item.any().map(|it| it.depth)).max().unwrap_or(0);
        let (id, causes) = (digest((shape, &keys, ids(&items))), causes_of(&items));
        Self::Many(
            Many { weight: sizes.fold(1, usize::saturating_add), shape, keys, items, id, depth, causes }
                .into(),
        )
    }

    pub fn list(items: Vec<Val>) -> Self {
        Self::many(Shape::List, Vec::new(), items)
    }

    /// Of two entries with one key, the later counts.
    pub fn object(mut entries: Vec<(Rc<str>, Val)>) -> Self {
        entries.reverse();
        entries.order_by(|a, b| a.0.cmp(&b.0));
        entries.dedup_by(|a, b| a.0 == b.0);
        let (keys, items) = entries.into_iter().unzip();
        Self::many(Shape::Object, keys, items)
    }

    pub fn unknown(operation: &str, inputs: &[Val]) -> Self {
        Unknown::of(operation, inputs).into()
    }

    /// An object that has `fields`, and whose other attributes come from the unknown `rest`.
    pub fn record(fields: Val, rest: Val) -> Self {
        Unknown { record: Some((fields.clone(), rest.clone())), ..Unknown::of("record", &[fields, rest]) }
            .into()
    }

    pub fn id(&self) -> u64 {
        match self {
            Self::Many(many) => many.id,
            Self::Unknown(unknown) => unknown.id,
            Self::TextNull => Self::Null.id(),
            _ => digest((std::mem::discriminant(self), self.text())),
        }
    }

    /// About how many bytes it would take to write it out.
    pub fn weight(&self) -> usize {
        match self {
            Self::Many(many) => many.weight,
            Self::Unknown(unknown) => {
                1 + unknown.causes.len()
                    + unknown.pieces.iter().chain(&unknown.sample).map(Val::weight).sum::<usize>()
            }
            _ => 4 + self.text().map_or(0, str::len),
        }
    }

    /// Empty if all of it is known.
    pub fn causes(&self) -> &[Rc<str>] {
        match self {
            Self::Many(many) => &many.causes,
            Self::Unknown(unknown) => &unknown.causes,
            _ => &[],
        }
    }

    pub fn is_known(&self) -> bool {
        self.causes().is_empty()
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null | Self::TextNull)
    }

    pub fn sample(&self) -> Option<Val> {
        match self {
            _ if self.is_known() => Some(self.clone()),
            Self::Many(it) => Some(Self::many(
                it.shape,
                it.keys.clone(),
                it.items.iter().map(Val::sample).collect::<Option<_>>()?,
            )),
            Self::Unknown(unknown) => unknown.sample.clone(),
            _ => None,
        }
    }

    /// The string that Terraform converts a primitive value to.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Bool(flag) => Some(if *flag { "true" } else { "false" }),
            Self::Number(number) => Some(number.as_str()),
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn boolean(&self) -> Option<bool> {
        self.text().and(self.value()?.boolean())
    }

    pub fn number(&self) -> Option<Number> {
        self.text().filter(|_| !matches!(self, Self::Bool(_))).and_then(Number::parse)
    }

    pub fn integer(&self) -> Option<i128> {
        self.number()?.integer()
    }

    pub fn any(&self) -> Option<&Many> {
        if let Self::Many(many) = self { Some(many) } else { None }
    }

    /// The items of a list or a set.
    pub fn items(&self) -> Option<&[Val]> {
        self.any().filter(|many| many.shape != Shape::Object).map(|many| &many.items[..])
    }

    pub fn entries(&self) -> Option<impl Iterator<Item = (&Rc<str>, &Val)>> {
        self.any().filter(|many| many.shape == Shape::Object).map(|many| many.keys.iter().zip(&many.items))
    }

    pub fn get(&self, key: &str) -> Option<&Val> {
        let many = self.any()?;
        many.items.get(many.keys.binary_search_by(|it| (**it).cmp(key)).ok()?)
    }

    /// An argument that is left out is null.
    pub fn field(&self, key: &str) -> &Val {
        self.get(key).unwrap_or(&Val::Null)
    }

    /// Keys and values, as a `for` sees them.
    pub fn pairs(&self) -> Option<Vec<(Val, Val)>> {
        let many = self.any()?;
        let key = |at: usize| match many.shape {
            Shape::List => at.into(),
            Shape::Set => many.items[at].clone(),
            Shape::Object => Self::Text(many.keys[at].clone()),
        };
        Some(many.items.iter().enumerate().map(|(at, item)| (key(at), item.clone())).collect())
    }

    /// None unless all of it is known.
    pub fn value(&self) -> Option<Value> {
        Some(match self {
            Self::Null | Self::TextNull => Value::Null,
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Number(number) => Value::Number(number.clone()),
            Self::Text(text) => Value::String(text.to_string()),
            Self::Many(many) => {
                let items = many.items.iter().map(Val::value).collect::<Option<Vec<_>>>()?;
                match many.shape {
                    Shape::Object => {
                        Value::Object(many.keys.iter().map(|key| key.to_string()).zip(items).gather())
                    }
                    _ => Value::List(items),
                }
            }
            Self::Unknown(_) => return None,
        })
    }

    /// Joins pieces of text. However it is cut up or nested, the same text gives the same unknown.
    pub fn joined(parts: &[Val]) -> Self {
        let (mut pieces, mut text) = (Vec::new(), String::new());
        for part in parts.iter().flat_map(Val::pieces) {
            if let Some(known) = part.text() {
                text.push_str(known);
                continue;
            }
            pieces.extend((!text.is_empty()).then(|| Val::from(std::mem::take(&mut text).as_str())));
            pieces.push(part.clone());
        }
        pieces.extend((pieces.is_empty() || !text.is_empty()).then(|| text.as_str().into()));
        if let [only @ (Val::Text(_) | Val::Unknown(_))] = &pieces[..] {
            return only.clone();
        }
        let sample =
            pieces.iter().map(|piece| Some(piece.sample()?.text()?.to_owned())).collect::<Option<String>>();
        Unknown {
            sample: sample.map(|it| it.as_str().into()),
            pieces: pieces.clone(),
            ..Unknown::of("a template", &pieces)
        }
        .into()
    }

    pub fn pieces(&self) -> &[Val] {
        match self {
            Self::Unknown(unknown) if !unknown.pieces.is_empty() => &unknown.pieces,
            _ => std::slice::from_ref(self),
        }
    }
}
