//! Evaluation with references and functions, in which unknown is a value.
//!
//! A known result is the one that Terraform would find. Whatever is not understood becomes an unknown
//! that remembers how it was made, so that an untouched expression equals itself in another version.

mod collections;
mod functions;
mod operations;
mod strings;
pub mod types;
mod val;

use std::cell::Cell;

pub use strings::regex;
pub use val::{Shape, Unknown, Val};

use super::syntax::{EXPAND, Expression, For, Kind, Loop, Part, Step, parse_bare};
use super::value::Number;
use operations::apply;

/// In bytes handled. An expression counts as [`STEP_WORK`], and a block's instance as many of those.
const MAX_WORK: usize = 16 << 20;
pub const STEP_WORK: usize = 32;
/// Of expressions within expressions, through references and modules too.
const MAX_DEPTH: usize = 200;
const MAX_VALUE_DEPTH: usize = 64;

/// Terraform certainly finds an error here, which `try` and `can` would catch.
#[derive(Debug)]
pub struct Failed;

pub type Evaluated = Result<Val, Failed>;

/// Names that a `for`, a `dynamic` block, `count` or `for_each` binds, innermost last.
pub type Bound = Vec<(String, Val)>;

/// What one evaluation of a template may still spend. Past that, everything is unknown.
#[derive(Default)]
pub struct Meter {
    work: Cell<usize>,
    depth: Cell<usize>,
}

impl Meter {
    /// False once the budget is spent.
    pub fn spend(&self, work: usize) -> bool {
        self.work.set(self.work.get().saturating_add(work));
        !self.is_spent()
    }

    pub fn is_spent(&self) -> bool {
        self.work.get() > MAX_WORK
    }

    pub fn spent(&self) -> usize {
        self.work.get().min(MAX_WORK)
    }
}

pub fn too_much() -> Val {
    Val::unknown("more than the budget allows", &[])
}

/// What lies outside an expression.
pub trait Scope {
    /// The value of `root` and of so many of the attributes that follow it as it takes to name something.
    fn resolve(&self, root: &str, attributes: &[&str]) -> (Val, usize);
    /// A file's bytes, or None if there is none. An unknown if that cannot be told.
    fn file(&self, path: &str) -> Result<Option<&[u8]>, Val>;
    /// To Unicode's form NFC, as Terraform brings every string.
    fn compose(&self, text: &str) -> String;
    fn meter(&self) -> &Meter;
}

/// An error is unknown too: it is Coder's to report.
pub fn evaluate(expression: &Expression, scope: &dyn Scope, bound: &Bound) -> Val {
    Evaluator { scope, bound: bound.clone(), is_closed: false, doubts: 0 }.or_unknown(expression)
}

struct Evaluator<'a> {
    scope: &'a dyn Scope,
    bound: Bound,
    /// In a template file, which sees only what it is given.
    is_closed: bool,
    /// How many parts so far may have been errors. The value can be known all the same, but `try` and `can` care.
    doubts: usize,
}

impl Evaluator<'_> {
    fn or_unknown(&mut self, expression: &Expression) -> Val {
        self.value(expression).unwrap_or_else(|Failed| Val::unknown("an error", &[]))
    }

    fn value(&mut self, expression: &Expression) -> Evaluated {
        self.deeper(|this| this.compute(&expression.kind))
    }

    fn deeper(&mut self, work: impl FnOnce(&mut Self) -> Evaluated) -> Evaluated {
        let meter = self.scope.meter();
        if !meter.spend(if meter.depth.get() < MAX_DEPTH { STEP_WORK } else { usize::MAX }) {
            return Ok(too_much());
        }
        meter.depth.update(|depth| depth + 1);
        let value = work(self);
        meter.depth.update(|depth| depth - 1);
        self.doubts += usize::from(matches!(value, Ok(Val::Unknown(_))));
        Ok(match value? {
            Val::Many(many) if many.depth > MAX_VALUE_DEPTH && !meter.spend(usize::MAX) => too_much(),
            value if value.weight() > MAX_WORK && !meter.spend(usize::MAX) => too_much(),
            Val::Text(text) if !meter.spend(text.len()) => too_much(),
            Val::Text(text) if !text.is_ascii() => self.scope.compose(&text).as_str().into(),
            value => value,
        })
    }

    fn values(&mut self, expressions: &[Expression]) -> Result<Vec<Val>, Failed> {
        expressions.iter().map(|expression| self.value(expression)).collect()
    }

    fn apply(&mut self, operation: &str, arguments: &[Val]) -> Evaluated {
        let result = apply(operation, arguments, self.scope.meter())?;
        let is_doubtful = match operation {
            "&&" | "||" => arguments.iter().any(|it| it.boolean().is_none()),
            // An empty list may be one of numbers.
            "alltrue()" | "anytrue()" => arguments.iter().any(|it| it.items().is_some_and(<[Val]>::is_empty)),
            "coalescelist()" => arguments.iter().any(|it| it.any().is_none_or(|it| it.shape != Shape::List)),
            _ => false,
        };
        self.doubts += usize::from(is_doubtful);
        Ok(result)
    }

    fn compute(&mut self, kind: &Kind) -> Evaluated {
        match kind {
            Kind::Null => Ok(Val::Null),
            Kind::Bool(flag) => Ok(Val::Bool(*flag)),
            Kind::Number(text) => {
                Ok(Number::parse(text).map_or_else(|| Val::unknown(text, &[]), Val::Number))
            }
            Kind::Text(text) => Ok(text.as_str().into()),
            Kind::Template(parts) => self.render(parts),
            Kind::Name(name) => self.traverse(name, &[]),
            Kind::Tuple(items) => self.values(items).map(Val::list),
            Kind::Object(pairs) => {
                let parts = pairs.iter().flat_map(|(key, value)| [key, value]).map(|it| self.value(it));
                parts.collect::<Result<Vec<_>, _>>().and_then(|parts| self.apply("{}", &parts))
            }
            Kind::Call(name, arguments) => self.call(name, arguments),
            Kind::Parentheses(inner) => self.value(inner),
            Kind::Negate(inner) => self.value(inner).and_then(|it| self.apply("negate", &[it])),
            Kind::Not(inner) => self.value(inner).and_then(|it| self.apply("!", &[it])),
            Kind::Operations(first, rest) => {
                // Releases of Terraform differ on whether an error counts beside a deciding operand.
                let is_logic = rest.iter().any(|(operator, _)| ["&&", "||"].contains(&operator.symbol()));
                let operand =
                    |this: &mut Self, it| if is_logic { Ok(this.or_unknown(it)) } else { this.value(it) };
                let first = operand(self, first)?;
                rest.iter().try_fold(first, |left, (operator, right)| {
                    let right = operand(self, right)?;
                    self.apply(operator.symbol(), &[left, right])
                })
            }
            Kind::Conditional(cases, otherwise) => {
                cases.iter().rfold(self.branch(otherwise), |otherwise, (condition, then)| {
                    let (condition, then) = (self.value(condition)?, self.branch(then));
                    // Two objects may have no type in common.
                    self.doubts += usize::from(then.as_ref().is_ok_and(|it| it.entries().is_some()));
                    let chosen = operations::choose(condition, then, otherwise, self.scope.meter());
                    // In a chain, this is a branch of the case before it.
                    self.doubts += usize::from(cases.len() > 1 && chosen.as_ref().is_ok_and(Val::is_null));
                    chosen
                })
            }
            Kind::Traversal(subject, steps) => match &subject.kind {
                Kind::Name(name) => self.traverse(name, steps),
                _ => self.value(subject).and_then(|subject| self.follow(subject, steps)),
            },
            Kind::For(each) => self.collect(each),
        }
    }

    /// A null that is not written out has a type, which the conditional's other result may not fit.
    fn branch(&mut self, expression: &Expression) -> Evaluated {
        let value = self.value(expression)?;
        self.doubts += usize::from(value.is_null() && !matches!(expression.kind, Kind::Null));
        Ok(value)
    }

    fn traverse(&mut self, root: &str, steps: &[Step]) -> Evaluated {
        if let Some((_, value)) = self.bound.iter().rfind(|(name, _)| name == root) {
            return self.follow(value.clone(), steps);
        }
        if self.is_closed {
            return Ok(Val::unknown("an error", &[]));
        }
        let names = steps
            .iter()
            .filter_map(|step| if let Step::Attribute(name) = step { Some(name.as_str()) } else { None });
        let (value, taken) = self.scope.resolve(root, &names.take(3).collect::<Vec<_>>());
        match steps.split_at_checked(taken) {
            Some((taken, rest)) if taken.iter().all(|step| matches!(step, Step::Attribute(_))) => {
                self.follow(value, rest)
            }
            _ => Ok(Val::unknown("an error", &[])),
        }
    }

    fn follow(&mut self, mut value: Val, steps: &[Step]) -> Evaluated {
        for (at, step) in steps.iter().enumerate() {
            let rest = &steps[at + 1..];
            let key = match step {
                Step::Attribute(name) => name.as_str().into(),
                Step::Index(index) => self.value(index)?,
                Step::Splat { reach } => {
                    // After `.*`, an index may belong to the elements or to the result.
                    let is_plain =
                        *reach == usize::MAX || rest.iter().all(|step| matches!(step, Step::Attribute(_)));
                    let items = value.items().filter(|_| is_plain).map(<[Val]>::to_vec);
                    let mut each = |item| self.deeper(|this| this.follow(item, rest));
                    return match items {
                        Some(items) => items.into_iter().map(each).collect::<Result<_, _>>().map(Val::list),
                        None => each(Val::unknown("a splat", &[value])),
                    };
                }
            };
            value = self.apply("[]", &[value, key])?;
        }
        Ok(value)
    }

    /// The results of `body` for each element. For a collection that is unknown, it runs once, on unknowns.
    fn repeat(
        &mut self,
        head: &Loop,
        body: &mut dyn FnMut(&mut Self) -> Result<Vec<Val>, Failed>,
    ) -> Result<(bool, Vec<Val>), Failed> {
        let collection = self.value(&head.collection)?;
        let pairs = collection.pairs().filter(|pairs| self.scope.meter().spend(pairs.len() * STEP_WORK));
        let any = |part| Val::unknown(part, std::slice::from_ref(&collection));
        let (is_known, outer) = (pairs.is_some(), self.bound.len());
        let mut results = Vec::from_iter((!is_known).then(|| any("a for expression")));
        for (key, item) in pairs.unwrap_or_else(|| vec![(any("a key"), any("an element"))]) {
            self.bound.extend(head.key.clone().map(|name| (name, key)));
            self.bound.push((head.value.clone(), item));
            let result = body(self);
            self.bound.truncate(outer);
            results.extend(if is_known { result? } else { result.unwrap_or_default() });
        }
        Ok((is_known, results))
    }

    fn collect(&mut self, each: &For) -> Evaluated {
        let mut conditions = Vec::new();
        let (is_known, mut parts) = self.repeat(&each.head, &mut |this| {
            let condition = each.condition.as_ref().map_or(Ok(Val::Bool(true)), |it| this.value(it))?;
            let parts = each.key.iter().chain([&each.value]);
            match condition.boolean() {
                Some(true) => parts.map(|part| this.value(part)).collect(),
                Some(false) => Ok(Vec::new()),
                None => {
                    conditions.push(condition);
                    Ok(parts.map(|part| this.or_unknown(part)).collect())
                }
            }
        })?;
        // Terraform checks a condition's type even if there is no element.
        self.doubts += usize::from(parts.is_empty() && each.condition.is_some());
        if !is_known || !conditions.is_empty() {
            parts.extend(conditions);
            return Ok(Val::unknown("a for expression", &parts));
        }
        match (&each.key, each.grouped) {
            (None, _) => Ok(Val::list(parts)),
            (_, false) => self.apply("{for}", &parts),
            (_, true) => self.apply("{for...}", &parts),
        }
    }

    fn render(&mut self, parts: &[Part]) -> Evaluated {
        let mut pieces = Vec::new();
        for part in parts {
            pieces.push(match part {
                Part::Text(text) => text.as_str().into(),
                Part::Interpolation(expression) => self.value(expression)?,
                Part::If(condition, then, otherwise) => {
                    let condition = self.value(condition)?;
                    let [then, otherwise] =
                        [then, otherwise].map(|parts| self.deeper(|this| this.render(parts)));
                    operations::choose(condition, then, otherwise, self.scope.meter())?
                }
                Part::For(head, body) => {
                    match self.repeat(head, &mut |this| Ok(vec![this.deeper(|this| this.render(body))?]))? {
                        (true, pieces) => self.apply("\"\"", &pieces)?,
                        (false, pieces) => Val::unknown("a for expression", &pieces),
                    }
                }
            });
        }
        self.apply("\"\"", &pieces)
    }

    /// For `try` and `can`: known only if it is surely no error.
    fn caught(&mut self, expression: &Expression) -> Evaluated {
        let before = self.doubts;
        let value = self.value(expression)?;
        Ok(if value.is_known() && self.doubts > before {
            Val::unknown("a possible error", &[value])
        } else {
            value
        })
    }

    fn call(&mut self, name: &str, arguments: &[Expression]) -> Evaluated {
        match name {
            "try" => {
                let mut values = arguments.iter().filter_map(|argument| self.caught(argument).ok());
                let first = values.next().ok_or(Failed)?;
                let is_sure = first.is_known() || first.pieces().iter().all(operations::is_input);
                return Ok(if is_sure {
                    first
                } else {
                    Val::unknown("try()", &[vec![first], values.collect()].concat())
                });
            }
            "can" if arguments.len() == 1 => {
                return Ok(match self.caught(&arguments[0]) {
                    Ok(value) if !value.is_known() => Val::unknown("can()", &[value]),
                    result => Val::Bool(result.is_ok()),
                });
            }
            _ => {}
        }
        let mut values = self.values(arguments)?;
        match (name, &values[..]) {
            (EXPAND, [list]) => return Ok(list.clone()),
            (_, [Val::Text(path), ..]) if name.contains("file") => return self.read(name, path, &values),
            _ => {}
        }
        if arguments.last().is_some_and(|last| matches!(&last.kind, Kind::Call(name, _) if &**name == EXPAND))
        {
            let Some(items) = values.last().and_then(Val::items).map(<[Val]>::to_vec) else {
                return Ok(Val::unknown(&format!("{name}(…)"), &values));
            };
            values.pop();
            values.extend(items);
        }
        self.apply(&format!("{name}()"), &values)
    }

    /// A function of a file. If its result is not worked out, it still follows the file's bytes.
    fn read(&mut self, function: &str, path: &str, arguments: &[Val]) -> Evaluated {
        let unknown =
            |more: Val| Ok(Val::unknown(&format!("{function}()"), &[&[more], &arguments[1..]].concat()));
        let bytes = match self.scope.file(path) {
            Err(why) => return unknown(why),
            Ok(found) if function == "fileexists" => return Ok(Val::Bool(found.is_some())),
            Ok(None) => return unknown(path.into()),
            Ok(Some(bytes)) if self.scope.meter().spend(bytes.len()) => bytes,
            Ok(Some(_)) => return Ok(too_much()),
        };
        let text = std::str::from_utf8(bytes).ok();
        match (function, text, arguments.get(1).and_then(Val::entries)) {
            ("file", Some(text), _) => Ok(text.into()),
            ("templatefile", Some(text), Some(given)) if !self.is_closed && !text.starts_with('\u{FEFF}') => {
                let Ok(template) = parse_bare(text, 0..0) else { return unknown(text.into()) };
                let bound = given.map(|(name, value)| (name.to_string(), value.clone())).collect();
                Evaluator { scope: self.scope, bound, is_closed: true, doubts: 0 }.compute(&template)
            }
            _ => unknown(strings::base64(bytes)),
        }
    }
}
