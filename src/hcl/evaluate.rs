//! Works out constant expressions: what Terraform allows in a tfvars file or a default.
//!
//! The result is Terraform's, or there is none. Arithmetic is done only where it is exact in
//! binary, because Terraform rounds the rest to 512 bits and shows the rounding.

use std::collections::BTreeMap;

use super::arithmetic::calculate;
use super::syntax::{Expression, For, Kind, Loop, MAX_NESTING, Part, Step};
use super::value::{Number, Value};

/// Why an expression has no value. The reason is static, so that it cannot quote the source.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoValue {
    pub offset: usize,
    pub reason: &'static str,
}

impl NoValue {
    /// Whether Terraform finds no value either.
    pub fn is_certain(&self) -> bool {
        ![UNSUPPORTED, TOO_LARGE, LARGE_EXPONENT].contains(&self.reason)
    }
}

type Outcome<T> = Result<T, &'static str>;

const WRONG_TYPE: &str = "A part of this expression has the wrong type.";
const UNSUPPORTED: &str = "This expression cannot be worked out here. Write its result instead.";
const LARGE_EXPONENT: &str = "This number's exponent is above the limit of 1000.";
const TOO_LARGE: &str =
    "Loops, conditionals and exponents expand past the limit of 2 MiB. Write the result instead.";

/// Work is counted in bytes of text, and a value counts as this many.
const VALUE_COST: usize = 4;
const MAX_WORK: usize = 2 << 20;
/// A number may grow by this many digits at no cost.
const FREE_DIGITS: usize = 32;

/// The work that is left for what can outgrow its source: loops, conditionals and exponents.
/// Expressions share one, or many small ones could each expand to the limit.
pub struct Budget(usize);

impl Default for Budget {
    fn default() -> Self {
        Self(MAX_WORK)
    }
}

impl Budget {
    pub fn evaluate(&mut self, expression: &Expression) -> Result<Value, NoValue> {
        let mut evaluator =
            Evaluator { scope: Vec::new(), work_left: self.0, failed_at: None, typed_null: false };
        let value = evaluator.value(expression);
        self.0 = evaluator.work_left;
        value.map_err(|reason| NoValue {
            offset: evaluator.failed_at.unwrap_or(expression.span.start),
            reason,
        })
    }
}

/// The value of an expression that takes little more work than reading it does.
pub fn evaluate(expression: &Expression) -> Result<Value, NoValue> {
    Budget(expression.span.len().saturating_mul(2).min(MAX_WORK)).evaluate(expression)
}

/// The text of a constant string, number or bool.
pub fn constant_text(expression: &Expression) -> Option<String> {
    evaluate(expression).ok()?.text().map(str::to_owned)
}

struct Evaluator<'a> {
    /// The names bound by the enclosing `for`s, innermost last.
    scope: Vec<(&'a str, Value)>,
    work_left: usize,
    failed_at: Option<usize>,
    /// A conditional has yielded a null with a type, which a later one would convert its result to.
    typed_null: bool,
}

impl<'a> Evaluator<'a> {
    fn spend(&mut self, work: usize) -> Outcome<()> {
        self.work_left = self.work_left.checked_sub(work).ok_or(TOO_LARGE)?;
        Ok(())
    }

    fn spend_in_loop(&mut self, work: usize) -> Outcome<()> {
        if self.scope.is_empty() { Ok(()) } else { self.spend(work) }
    }

    fn spend_on_digits(&mut self, number: &Number, written: &str) -> Outcome<()> {
        self.spend(number.as_str().len().saturating_sub(written.len() + FREE_DIGITS))
    }

    fn value(&mut self, expression: &'a Expression) -> Outcome<Value> {
        let value = self.compute(&expression.kind).and_then(|value| {
            self.spend_in_loop(VALUE_COST + value.text().map_or(0, str::len))?;
            Ok(value)
        });
        if value.is_err() {
            self.failed_at.get_or_insert(expression.span.start);
        }
        value
    }

    fn text(&mut self, expression: &'a Expression) -> Outcome<String> {
        self.value(expression)?.text().map(str::to_owned).ok_or(WRONG_TYPE)
    }

    fn boolean(&mut self, expression: &'a Expression) -> Outcome<bool> {
        self.value(expression)?.boolean().ok_or(WRONG_TYPE)
    }

    fn compute(&mut self, kind: &'a Kind) -> Outcome<Value> {
        Ok(match kind {
            Kind::Null => Value::Null,
            Kind::Bool(flag) => Value::Bool(*flag),
            Kind::Number(text) => {
                self.spend_in_loop(text.len())?;
                let number = Number::parse(text).ok_or(LARGE_EXPONENT)?;
                self.spend_on_digits(&number, text)?;
                Value::Number(number)
            }
            Kind::Text(text) => Value::String(text.clone()),
            Kind::Template(parts) => {
                let mut text = String::new();
                self.render(parts, &mut text)?;
                Value::String(text)
            }
            Kind::Name(name) => self.look_up(name)?,
            Kind::Call(..) => {
                return Err("Terraform allows no function calls here. Write the result instead.");
            }
            Kind::Tuple(items) => {
                Value::List(items.iter().map(|item| self.value(item)).collect::<Outcome<_>>()?)
            }
            Kind::Object(pairs) => {
                let mut entries = BTreeMap::new();
                for (key, value) in pairs {
                    entries.insert(self.text(key)?, self.value(value)?);
                }
                Value::Object(entries)
            }
            Kind::Parentheses(inner) => self.value(inner)?,
            Kind::Negate(inner) => {
                let operand = self.value(inner)?;
                let number = operand.number().ok_or(WRONG_TYPE)?;
                self.spend_on_digits(&number, operand.text().unwrap_or_default())?;
                Value::Number(number.negated())
            }
            Kind::Not(inner) => Value::Bool(!self.boolean(inner)?),
            Kind::Operations(first, rest) => {
                let first = self.value(first)?;
                rest.iter().try_fold(first, |left, (operator, right)| {
                    operate(&left, operator.symbol(), &self.value(right)?)
                })?
            }
            Kind::Conditional(cases, otherwise) => {
                let otherwise = self.value(otherwise)?;
                cases.iter().try_rfold(otherwise, |otherwise, (condition, then)| {
                    let (condition, then) = (self.boolean(condition)?, self.value(then)?);
                    self.spend(measure(&then).0 + measure(&otherwise).0)?;
                    let (chosen, other) = if condition { (then, otherwise) } else { (otherwise, then) };
                    if self.typed_null && other == Value::Null {
                        return Err(UNSUPPORTED);
                    }
                    self.typed_null |= chosen == Value::Null && other != Value::Null;
                    unify(chosen, &other)
                })?
            }
            Kind::Traversal(subject, steps) => {
                let subject = self.value(subject)?;
                steps.iter().try_fold(subject, |value, step| self.step(value, step))?
            }
            Kind::For(each) => self.collect(each)?,
        })
    }

    fn look_up(&mut self, name: &str) -> Outcome<Value> {
        let Some(index) = self.scope.iter().rposition(|(bound, _)| *bound == name) else {
            return Err(
                "Terraform allows no references here. Put text in double quotes, and write a literal ${ as $${.",
            );
        };
        let (size, depth) = measure(&self.scope[index].1);
        if depth > MAX_NESTING {
            return Err(TOO_LARGE);
        }
        self.spend(size + name.len())?;
        Ok(self.scope[index].1.clone())
    }

    fn step(&mut self, subject: Value, step: &'a Step) -> Outcome<Value> {
        let found = match (subject, step) {
            (_, Step::Splat { .. }) => return Err(UNSUPPORTED),
            (Value::Object(mut entries), Step::Attribute(name)) => entries.remove(name),
            (Value::Object(mut entries), Step::Index(key)) => entries.remove(&self.text(key)?),
            (Value::List(items), Step::Index(index)) => {
                let index =
                    self.value(index)?.number().and_then(|index| usize::try_from(index.integer()?).ok());
                index.and_then(|index| items.into_iter().nth(index))
            }
            _ => None,
        };
        found.ok_or("This value has no such element.")
    }

    fn repeat(&mut self, head: &'a Loop, body: &mut dyn FnMut(&mut Self) -> Outcome<()>) -> Outcome<()> {
        let entries: Vec<_> = match self.value(&head.collection)? {
            Value::List(items) => (0..).map(|index| Value::Number(Number::from(index))).zip(items).collect(),
            Value::Object(entries) => {
                entries.into_iter().map(|(key, item)| (Value::String(key), item)).collect()
            }
            _ => return Err(WRONG_TYPE),
        };
        let outer = self.scope.len();
        for (key, item) in entries {
            self.scope.extend(head.key.as_deref().map(|name| (name, key)));
            self.scope.push((&head.value, item));
            body(self)?;
            self.scope.truncate(outer);
        }
        Ok(())
    }

    fn collect(&mut self, each: &'a For) -> Outcome<Value> {
        let mut items = Vec::new();
        let mut entries = BTreeMap::new();
        self.repeat(&each.head, &mut |evaluator| {
            if let Some(condition) = &each.condition
                && !evaluator.boolean(condition)?
            {
                return Ok(());
            }
            let item = evaluator.value(&each.value)?;
            let Some(key) = &each.key else {
                items.push(item);
                return Ok(());
            };
            let key = evaluator.text(key)?;
            match entries.get_mut(&key) {
                Some(Value::List(group)) if each.grouped => group.push(item),
                Some(_) => return Err("This for expression yields one key twice."),
                None => _ = entries.insert(key, if each.grouped { Value::List(vec![item]) } else { item }),
            }
            Ok(())
        })?;
        Ok(if each.key.is_some() { Value::Object(entries) } else { Value::List(items) })
    }

    fn render(&mut self, parts: &'a [Part], out: &mut String) -> Outcome<()> {
        for part in parts {
            match part {
                Part::Text(text) => {
                    self.spend_in_loop(1 + text.len())?;
                    out.push_str(text);
                }
                Part::Interpolation(expression) => out.push_str(&self.text(expression)?),
                Part::If(condition, then, otherwise) => {
                    let chosen = if self.boolean(condition)? { then } else { otherwise };
                    self.render(chosen, out)?;
                }
                Part::For(head, body) => self.repeat(head, &mut |evaluator| evaluator.render(body, out))?,
            }
        }
        Ok(())
    }
}

/// The work of copying a value, and its depth.
fn measure(value: &Value) -> (usize, usize) {
    let (mut size, mut deepest) = (0, 0);
    value.walk(0, &mut |inner, depth| {
        size += VALUE_COST + inner.text().map_or(0, str::len);
        if let Value::Object(entries) = inner {
            size += entries.keys().map(String::len).sum::<usize>();
        }
        deepest = deepest.max(depth);
    });
    (size, deepest)
}

pub(super) fn operate(left: &Value, operator: &str, right: &Value) -> Outcome<Value> {
    match operator {
        "==" => return Ok(Value::Bool(left == right)),
        "!=" => return Ok(Value::Bool(left != right)),
        "&&" | "||" => {
            let (left, right) = left.boolean().zip(right.boolean()).ok_or(WRONG_TYPE)?;
            return Ok(Value::Bool(if operator == "&&" { left && right } else { left || right }));
        }
        _ => {}
    }
    let (left, right) = left.number().zip(right.number()).ok_or(WRONG_TYPE)?;
    let order = left.compare(&right);
    Ok(match operator {
        "<" => Value::Bool(order.is_lt()),
        "<=" => Value::Bool(order.is_le()),
        ">" => Value::Bool(order.is_gt()),
        ">=" => Value::Bool(order.is_ge()),
        _ => Value::Number(calculate(&left, operator, &right).ok_or(UNSUPPORTED)?),
    })
}

/// A conditional's result is converted to a type that its other result also fits.
fn unify(chosen: Value, other: &Value) -> Outcome<Value> {
    if chosen == Value::Null || *other == Value::Null {
        return Ok(chosen);
    }
    if let (Some(text), Value::String(_), _) | (Some(text), _, Value::String(_)) =
        (chosen.text(), &chosen, other)
    {
        return if other.text().is_some() { Ok(Value::String(text.to_owned())) } else { Err(WRONG_TYPE) };
    }
    // With one kind of value at each depth, nothing needs converting.
    let mut kinds = BTreeMap::new();
    let mut uniform = true;
    for value in [&chosen, other] {
        value.walk(0, &mut |inner, depth| {
            uniform &= *kinds.entry(depth).or_insert(inner.kind()) == inner.kind()
        });
    }
    if uniform { Ok(chosen) } else { Err(UNSUPPORTED) }
}
