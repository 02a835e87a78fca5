//! Making and reading lists, sets, maps, tuples and objects.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::rc::Rc;

use super::{BASE_WEIGHT, Cause, Collection, Data, Id, MAX_DEPTH, MAX_WEIGHT, Notation, Trace, Type, Value};

impl Value {
    pub fn tuple(items: impl IntoIterator<Item = Self>) -> Self {
        let items: Vec<_> = items.into_iter().collect();
        Self::collection(Type::Tuple(types_of(&items)), Rc::default(), items)
    }

    /// Of two entries with one key, the later counts.
    pub fn object<Key: Into<Rc<str>>>(entries: impl IntoIterator<Item = (Key, Self)>) -> Self {
        let (keys, items) = sorted(entries.into_iter().map(|(key, item)| (key.into(), item)).collect());
        Self::collection(Type::Object(keys.clone(), types_of(&items)), keys, items)
    }

    /// The items have the type `element` already, here and in [`Value::map`] and [`Value::set`].
    pub fn list(element: Type, items: impl IntoIterator<Item = Self>) -> Self {
        Self::collection(Type::list(element), Rc::default(), items.into_iter().collect())
    }

    pub fn map(element: Type, entries: Vec<(Rc<str>, Self)>) -> Self {
        let (keys, items) = sorted(entries);
        Self::collection(Type::map(element), keys, items)
    }

    /// Unknown if its length or its order is.
    pub fn set(element: Type, items: impl IntoIterator<Item = Self>) -> Self {
        let unique: BTreeMap<_, _> = items.into_iter().map(|item| (item.id(), item)).collect();
        let mut items: Vec<_> = unique.into_values().collect();
        if items.len() > 1 && !items.iter().all(Self::is_known) {
            return Self::derived(Type::set(element), "set", &items);
        }
        if items.iter().any(|item| item.as_collection().is_some()) {
            items.sort_by_cached_key(|item| (item.is_null(), sort_key(item)));
        } else {
            items.sort_by(primitive_order);
            items.dedup_by(|a, b| primitive_order(a, b).is_eq());
        }
        Self::collection(Type::set(element), Rc::default(), items)
    }

    pub(super) fn collection(ty: Type, keys: Rc<[Rc<str>]>, items: Vec<Self>) -> Self {
        let ty = match ty.element() {
            Some(element) if items.is_empty() => ty.holding(element.clone().bounded()),
            _ => ty,
        };
        let id = Id::of((ty.is_keyed(), matches!(ty, Type::Set(_)), &keys, &items));
        let own_weight = BASE_WEIGHT + ty.element().map_or(0, Type::size);
        let weights = items.iter().map(Self::weight).chain(keys.iter().map(|key| key.len()));
        let weight = weights.fold(own_weight, usize::saturating_add);
        let depth = 1 + items.iter().map(Self::depth).max().unwrap_or(0);
        if depth > MAX_DEPTH || weight > MAX_WEIGHT {
            return Self::identified(Type::Unknown, Cause::Budget, id).computed_from(&items);
        }
        Self::of(Data::Collection(Rc::new(Collection {
            causes: Trace::union(items.iter().map(Self::cause_trace)),
            parameters: Trace::union(items.iter().map(Self::parameter_trace)),
            may_hold_null: items.iter().any(Self::may_hold_null),
            has_sample: items.iter().all(Self::has_sample),
            ty,
            keys,
            items,
            id,
            weight,
            depth,
        })))
    }

    /// The items of a sequence.
    pub fn items(&self) -> Option<&[Self]> {
        self.elements().filter(|_| self.ty().is_sequence())
    }

    /// The items of a sequence, or the values of a map or an object.
    pub fn elements(&self) -> Option<&[Self]> {
        self.as_collection().map(|collection| &collection.items[..])
    }

    /// Of a map or an object, by key.
    pub fn entries(&self) -> Option<impl Iterator<Item = (&Rc<str>, &Self)>> {
        self.as_collection().filter(|it| it.ty.is_keyed()).map(|it| it.keys.iter().zip(&it.items))
    }

    /// An entry of a map or an object, or a known attribute of a record.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let collection = self.attributes().unwrap_or(self).as_collection()?;
        collection.items.get(collection.keys.binary_search_by(|it| (**it).cmp(key)).ok()?)
    }

    /// An argument that is left out is null.
    pub fn field(&self, key: &str) -> &Self {
        self.get(key).unwrap_or(&Self::NULL)
    }

    /// Keys and values, as a `for` sees them.
    pub fn pairs(&self) -> Option<Vec<(Self, Self)>> {
        let collection = self.as_collection()?;
        let pair = |(at, item): (usize, &Self)| {
            let key = match collection.ty {
                Type::Set(_) => item.clone(),
                _ => collection.keys.get(at).map_or_else(|| at.into(), |key| key.clone().into()),
            };
            let source = std::slice::from_ref(self);
            (key.taken_from(source), item.clone().taken_from(source))
        };
        Some(collection.items.iter().enumerate().map(pair).collect())
    }
}

fn types_of(items: &[Value]) -> Rc<[Type]> {
    items.iter().map(|item| item.ty().clone()).collect()
}

fn sorted(entries: Vec<(Rc<str>, Value)>) -> (Rc<[Rc<str>]>, Vec<Value>) {
    let mut by_key = BTreeMap::new();
    by_key.extend(entries);
    (by_key.keys().cloned().collect(), by_key.into_values().collect())
}

/// Nulls come last.
fn primitive_order(a: &Value, b: &Value) -> Ordering {
    match (&a.data, &b.data) {
        (Data::Number(a), Data::Number(b)) => a.compare(b),
        _ => (a.is_null(), a.text()).cmp(&(b.is_null(), b.text())),
    }
}

/// go-cty orders a set of collections by the text from which it computes their hashes.
fn sort_key(value: &Value) -> String {
    let mut key = String::new();
    write_sort_key(value, &mut key);
    key
}

fn write_sort_key(value: &Value, out: &mut String) {
    match &value.data {
        Data::Null(_) => out.push('~'),
        Data::Unknown(_) => out.push('?'),
        Data::Bool(flag) => out.push(if *flag { 'T' } else { 'F' }),
        Data::Number(number) => out.push_str(&number.written(Notation::General, Some(10))),
        Data::String(text, _) => write_go_string(text, out),
        Data::Collection(collection) => {
            let (open, close) = match collection.ty {
                Type::Map(_) => ('{', '}'),
                Type::List(_) | Type::Set(_) => ('[', ']'),
                _ => ('<', '>'),
            };
            out.push(open);
            for (at, item) in collection.items.iter().enumerate() {
                if let Type::Map(_) = collection.ty {
                    write_go_string(&collection.keys[at], out);
                    out.push(':');
                }
                write_sort_key(item, out);
                out.push(';');
            }
            out.push(close);
        }
    }
}

fn write_go_string(text: &str, out: &mut String) {
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => out.extend(c.escape_default()),
            _ if c.is_control() => _ = write!(out, "\\x{:02x}", u32::from(c)),
            _ => out.push(c),
        }
    }
    out.push('"');
}
