//! `for` expressions and `%{ for }`. Over a collection that is unknown, the body runs once, on unknowns.

use std::collections::BTreeMap;
use std::slice::from_ref;

use super::{Evaluated, Evaluator, failure};
use crate::hcl::budget::Budget;
use crate::hcl::syntax::{For, Loop, Part, Span};
use crate::hcl::value::{Reason, Type, Value};

/// What a `for` makes of one element.
struct Row {
    condition: Value,
    key: Value,
    value: Value,
}

impl Evaluator<'_> {
    /// A key and an element that stand for any of an unknown collection.
    pub fn any_element(&self, collection: &Value) -> (Value, Value) {
        let element = collection.ty().element().cloned().unwrap_or(Type::Unknown);
        let any = |ty, part| Value::derived(ty, (part, self.unknown_loops), from_ref(collection));
        let key = match collection.ty() {
            Type::List(_) | Type::Tuple(_) => Type::Number,
            Type::Map(_) | Type::Object(..) => Type::String,
            _ => element.clone(),
        };
        (any(key, "key").nullable(false), any(element, "element"))
    }

    /// Runs what Terraform runs only for some values of the unknown `guard`, so that a failure is a hazard.
    pub fn for_any<T>(&mut self, guard: &Value, work: impl FnOnce(&mut Self) -> Evaluated<T>) -> Option<T> {
        self.unknown_loops += 1;
        let (result, mut hazards) = self.apart(work);
        self.unknown_loops -= 1;
        let result = result.map_err(|failure| hazards.push(*failure)).ok();
        self.keep_guarded(hazards, guard);
        result
    }

    /// The collection, and what `body` gives for each of its elements.
    fn repeat<T>(
        &mut self,
        head: &Loop,
        body: &dyn Fn(&mut Self) -> Evaluated<T>,
    ) -> Evaluated<(Value, Vec<T>)> {
        let collection = self.required(&head.collection, &Type::Any)?;
        if collection.ty().is_primitive() {
            return Err(failure(Reason::WrongType, &head.collection.span, &[collection]));
        }
        let once = |this: &mut Self, (key, item): (Value, Value)| {
            let outer = this.bound.len();
            this.budget.spend(head.value.len() + head.key.as_ref().map_or(0, String::len));
            this.bound.extend(head.key.clone().map(|name| (name, key)));
            this.bound.push((head.value.clone(), item));
            let result = body(this);
            this.bound.truncate(outer);
            result
        };
        let mut results = Vec::new();
        if collection.is_unknown() {
            let any = self.any_element(&collection);
            results.extend(self.for_any(&collection, |this| once(this, any)));
        } else if !self.budget.is_spent() {
            for pair in collection.pairs().unwrap_or_default() {
                if self.budget.spend(Budget::STEP + pair.0.text().map_or(0, str::len)) {
                    results.push(once(self, pair)?);
                }
            }
        }
        Ok((collection, results))
    }

    fn row(&mut self, each: &For) -> Evaluated<Row> {
        let condition = match &each.condition {
            Some(condition) => self.required(condition, &Type::Bool)?,
            None => true.into(),
        };
        let pair = |this: &mut Self| {
            let key = each.key.as_ref().map_or(Ok(Value::NULL), |key| this.required(key, &Type::String))?;
            Ok((key, this.value(&each.value)?))
        };
        let pair = match condition.boolean() {
            Some(true) => Some(pair(self)?),
            Some(false) => None,
            None => self.for_any(&condition, pair),
        };
        let (key, value) = pair.unwrap_or((Value::NULL, Value::NULL));
        Ok(Row { condition, key, value })
    }

    pub fn collect(&mut self, each: &For) -> Evaluated {
        let (collection, mut rows) = self.repeat(&each.head, &|this| this.row(each))?;
        // Terraform checks a condition even if there is no element.
        self.doubts += usize::from(rows.is_empty() && each.condition.is_some());
        let conditions: Vec<_> = rows.iter().map(|row| row.condition.clone()).collect();
        rows.retain(|row| row.condition.boolean() != Some(false));
        let is_settled = |row: &Row| row.condition.is_known() && row.key.is_known();
        let result = if collection.is_unknown() || !rows.iter().all(is_settled) {
            let parts = rows.into_iter().flat_map(|row| [row.condition, row.key, row.value]);
            let parts: Vec<_> = parts.chain(collection.is_unknown().then(|| collection.clone())).collect();
            self.doubts += usize::from(each.key.is_some() && !each.grouped);
            Value::derived(Type::Unknown, ("for", each.key.is_some(), each.grouped), &parts).nullable(false)
        } else if let Some(key) = &each.key {
            self.by_key(rows, each.grouped, &key.span)?
        } else {
            Value::tuple(rows.into_iter().map(|row| row.value))
        };
        Ok(result.taken_from(&[collection]).computed_from(&conditions))
    }

    fn by_key(&mut self, rows: Vec<Row>, is_grouped: bool, span: &Span) -> Evaluated {
        let mut groups = BTreeMap::new();
        for Row { key, value, .. } in rows {
            let (earlier, values) = groups.entry(key.id()).or_insert_with(|| (key.clone(), Vec::new()));
            if !is_grouped && !values.is_empty() {
                return Err(failure(Reason::RepeatedKey, span, &[earlier.clone(), key]));
            }
            values.push(value);
        }
        let entry = |(key, mut values): (Value, Vec<Value>)| {
            (key, if is_grouped { Value::tuple(values) } else { values.swap_remove(0) })
        };
        Ok(self.object_of(groups.into_values().map(entry).collect()))
    }

    pub fn render_for(&mut self, head: &Loop, body: &[Part], span: &Span) -> Evaluated {
        let (collection, mut pieces) =
            self.repeat(head, &|this| this.deeper(|this| this.render(body, span)))?;
        if collection.is_unknown() {
            pieces.push(collection);
            return Ok(Value::derived(Type::String, "for", &pieces));
        }
        Ok(self.join(&pieces).taken_from(&[collection]))
    }
}
