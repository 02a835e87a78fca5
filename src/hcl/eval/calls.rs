//! Calls: those of the table of functions, and the few that need the evaluator itself.

use std::slice::from_ref;

use unicode_ident::{is_xid_continue, is_xid_start};

use super::functions::{self, Call, Function};
use super::{Evaluated, Evaluator, Operation, Scope, Stop, failure, too_much};
use crate::hcl::syntax::{EXPAND, Expression, Fault, Kind, Span, parse_bare};
use crate::hcl::value::{Cause, Id, Reason, Type, Value};

/// What parsing a template counts as, for each byte.
const PARSE_WORK: usize = 4;

/// For a provider's function, or one of a later Terraform.
fn not_computed(name: &str, arguments: &[Value]) -> Value {
    let result = Value::identified(Type::Unknown, Cause::Function(name.into()), Id::of(name));
    Value::derived(Type::Unknown, "call", &[&[result], arguments].concat())
}

fn is_name(text: &str) -> bool {
    text.starts_with(|c| c == '_' || is_xid_start(c)) && text.chars().all(|c| c == '-' || is_xid_continue(c))
}

impl Evaluator<'_> {
    pub fn call(&mut self, name: &str, expressions: &[Expression], span: &Span) -> Evaluated {
        let scope = self.scope.ok_or_else(|| failure(Reason::CallInConstant, span, &[]))?;
        let name = name.strip_prefix("core::").unwrap_or(name);
        let expanded = expressions.last().and_then(|last| match &last.kind {
            Kind::Call(name, list) if &**name == EXPAND => list.first(),
            _ => None,
        });
        match (name, expressions, expanded) {
            ("try", _, None) => return self.first_that_works(expressions, span),
            ("can", [only], None) => return Ok(self.can(only)),
            _ => {}
        }
        let mut arguments =
            self.values(&expressions[..expressions.len() - usize::from(expanded.is_some())])?;
        if let Some(expanded) = expanded {
            let list = self.required(expanded, &Type::Any)?;
            match list.items() {
                _ if !self.affords(from_ref(&list)) => return Ok(too_much()),
                Some(items) => {
                    arguments.extend(items.iter().map(|it| it.clone().taken_from(from_ref(&list))))
                }
                None if list.is_unknown() => {
                    self.doubts += 1;
                    arguments.push(list);
                    return Ok(Value::derived(Type::Unknown, (name, EXPAND), &arguments));
                }
                None => return Err(failure(Reason::WrongType, &expanded.span, &[list])),
            }
        }
        self.call_with(name, &arguments, scope, span)
    }

    fn call_with(&mut self, name: &str, arguments: &[Value], scope: &dyn Scope, span: &Span) -> Evaluated {
        match (name, arguments, functions::find(name)) {
            ("lookup", [map, key], _) if !map.ty().is_sequence() => self.index(map, key, span),
            ("templatefile", [path, variables], _) => {
                let text = self.call_with("file", from_ref(path), scope, span)?;
                self.template(&text, variables, span)
            }
            ("templatestring", [text, variables], _) => {
                let text = self.require(text, &Type::String, span)?;
                let rendered = self.template(&text, variables, span)?;
                self.require(&rendered, &Type::String, span)
            }
            ("templatefile" | "templatestring", ..) => Err(failure(Reason::ArgumentCount, span, &[])),
            (_, _, Some(function)) => self.call_function(function, arguments, scope, span),
            _ => {
                self.doubts += 1;
                Ok(not_computed(name, arguments))
            }
        }
    }

    fn call_function(
        &mut self,
        function: &Function,
        given: &[Value],
        scope: &dyn Scope,
        span: &Span,
    ) -> Evaluated {
        let kinds =
            function.kinds_for(given.len()).ok_or_else(|| failure(Reason::ArgumentCount, span, &[]))?;
        let mut arguments = Vec::new();
        for (value, kind) in given.iter().zip(kinds) {
            arguments.push(match kind.takes_null() {
                true => self.convert(value, &kind.ty(), span)?,
                false => self.require(value, &kind.ty(), span)?,
            });
        }
        let operation = Operation {
            name: function.name,
            returns: function.result_type(),
            hazard: function.may_fail.then_some(Reason::Refused(function.name)),
            is_shallow: function.is_shallow,
        };
        let result = self.apply(&operation, &arguments, span, &|arguments| {
            if scope.budget().is_spent() {
                return Err(Stop::Unknown);
            }
            (function.body)(&Call { name: function.name, arguments, scope })
        })?;
        // Nearly every function refuses some value, though few do so often enough to count as a hazard.
        let is_unsettled =
            arguments.iter().any(Value::is_unknown) || !function.is_shallow && !result.is_known();
        self.doubts += usize::from(is_unsettled);
        Ok(result)
    }

    /// The result, and whether it may yet turn out to be a failure.
    fn attempt(&mut self, expression: &Expression) -> Evaluated<(Value, bool)> {
        let before = self.doubts;
        let (result, hazards) = self.apart(|this| this.value(expression));
        let is_doubtful = !hazards.is_empty() || self.doubts > before;
        self.doubts = before;
        Ok((result?, is_doubtful))
    }

    fn first_that_works(&mut self, expressions: &[Expression], span: &Span) -> Evaluated {
        let (mut candidates, mut failed) = (Vec::new(), Vec::new());
        for (at, expression) in expressions.iter().enumerate() {
            // If the last one fails, so does the call.
            let attempt = match at + 1 == expressions.len() && candidates.is_empty() {
                true => self.value(expression).map(|value| (value, false)),
                false => self.attempt(expression),
            };
            match attempt {
                Ok((value, false)) if candidates.is_empty() => return Ok(value.computed_from(&failed)),
                Ok((value, false)) => {
                    return Ok(one_of(&[&candidates[..], &[value]].concat()).computed_from(&failed));
                }
                Ok((value, true)) => candidates.push(value),
                Err(failure) => failed.push(failure.inputs),
            }
        }
        if candidates.is_empty() {
            return Err(failure(Reason::Refused("try"), span, &failed));
        }
        self.hazard(Reason::Refused("try"), span, &candidates);
        Ok(one_of(&candidates).computed_from(&failed))
    }

    fn can(&mut self, expression: &Expression) -> Value {
        match self.attempt(expression) {
            Ok((value, true)) => Value::derived(Type::Bool, "can", &[value]),
            Ok((value, false)) => Value::from(true).computed_from(&[value]),
            Err(failure) => Value::from(false).computed_from(&[failure.inputs]),
        }
    }

    fn template(&mut self, source: &Value, variables: &Value, span: &Span) -> Evaluated {
        let inputs = [source.clone(), self.require(variables, &Type::Any, span)?];
        if variables.ty().is_primitive() || variables.ty().is_sequence() {
            return Err(failure(Reason::WrongType, span, &inputs));
        }
        let text = source.text().filter(|text| !text.starts_with('\u{FEFF}'));
        let text = text.filter(|text| self.budget.spend(text.len().saturating_mul(PARSE_WORK)));
        let (kind, entries) = match (text.map(|text| parse_bare(text, span.clone())), variables.entries()) {
            (Some(Ok(kind)), Some(entries)) => (kind, entries),
            (Some(Err(error)), _) if error.fault == Fault::Invalid => {
                return Err(failure(Reason::Refused("templatefile"), span, from_ref(source)));
            }
            _ => {
                self.doubts += 1;
                return Ok(Value::derived(Type::String, "template", &inputs));
            }
        };
        let bound: Vec<_> = entries.map(|(name, value)| (name.to_string(), value.clone())).collect();
        self.budget.spend(bound.iter().map(|(name, _)| name.len() + PARSE_WORK).sum());
        if !bound.iter().all(|(name, _)| is_name(name)) {
            return Err(failure(Reason::Refused("templatefile"), span, &inputs));
        }
        let mut inner = Self::new(self.scope, self.budget, bound);
        (inner.is_in_template, inner.unknown_loops) = (true, self.unknown_loops);
        let rendered = inner.value(&Expression { span: span.clone(), kind });
        self.hazards.append(&mut inner.hazards);
        self.doubts += inner.doubts;
        let rendered = inner.missing_variable.map_or(rendered, Err);
        Ok(rendered.map_err(|failure| self.guarded(*failure, source))?.taken_from(&inputs))
    }
}

/// The first of several that does not fail.
fn one_of(candidates: &[Value]) -> Value {
    let first = &candidates[0];
    if candidates.iter().all(|it| it == first) {
        return first.clone();
    }
    let is_one_type = candidates.iter().all(|it| it.ty() == first.ty());
    Value::derived(if is_one_type { first.ty().clone() } else { Type::Unknown }, "try", candidates)
        .nullable(candidates.iter().any(Value::may_be_null))
}
