//! A risk as a rule finds it, with what it hangs on.

use std::rc::Rc;

use super::{Outcome, Risk, RiskCode, Settlement, for_change};
use crate::diagnostic::Location;
use crate::diagnostic::prose::list;
use crate::hcl::{Cause, Value};
use crate::workspace::rule::Rule;
use crate::workspace::{Entry, Object};

pub const TRY_IT: &str = "Try the update on a workspace.";

#[derive(Clone)]
pub struct Finding {
    pub risk: Risk,
    /// The values that decide it.
    pub hinges: Value,
    /// It might not hold for any workspace, so the values of its parameters are worth trying.
    pub is_provisional: bool,
    /// Values of its subject for which it surely holds.
    pub witnesses: Vec<String>,
    /// For a refused value, the rule that refuses it.
    pub rule: Option<Rule>,
    /// Set if it stops the update: the parameters to which another value might avoid that.
    pub avoided_by: Option<Vec<Rc<str>>>,
    /// Set if its subject is in a remote module.
    pub entry: Option<Rc<Entry>>,
    /// Its advice can be followed even there.
    pub advises_caller: bool,
}

impl Finding {
    pub fn new(
        outcome: Outcome,
        code: RiskCode,
        subject: &str,
        summary: impl Into<String>,
        detail: impl Into<String>,
    ) -> Self {
        let risk = Risk {
            id: code.id(subject),
            accept: for_change(&code.id(subject), ""),
            code,
            outcome,
            summary: summary.into(),
            detail: detail.into(),
            location: None,
            gone: false,
            removed_at: None,
            instances: Vec::new(),
            asks_for: Vec::new(),
            renamed_to: None,
            settled_by: None,
        };
        let is_provisional = matches!(outcome, Outcome::MayLoseData | Outcome::Unknown);
        Self {
            risk,
            hinges: Value::NULL,
            is_provisional,
            witnesses: Vec::new(),
            rule: None,
            avoided_by: None,
            entry: None,
            advises_caller: false,
        }
    }

    pub fn at(mut self, location: Location) -> Self {
        self.risk.location = Some(location);
        self
    }

    /// At an argument of an object, or at the object. It holds only if that exists.
    pub fn on(mut self, object: &Object, argument: &str) -> Self {
        self.entry = object.entry.clone();
        self.only_if(&object.conditions).at(object.locate(argument))
    }

    pub fn only_if(mut self, conditions: &Value) -> Self {
        self.is_provisional |= !conditions.is_known();
        self.hinging_on([conditions])
    }

    /// Its location is in the earlier version.
    pub fn gone(mut self) -> Self {
        self.risk.gone = true;
        self
    }

    pub fn hinging_on<'v>(mut self, values: impl IntoIterator<Item = &'v Value>) -> Self {
        self.hinges = Value::tuple(values.into_iter().cloned().chain([self.hinges.clone()]));
        self
    }

    /// It stops the update, unless one of the parameters that `values` come from gets another answer.
    pub fn stopping(mut self, values: &Value) -> Self {
        self.avoided_by = Some(values.parameters());
        self.is_provisional |= !values.is_known();
        self.hinging_on([values])
    }

    pub fn is_doubt(&self) -> bool {
        matches!(self.risk.outcome, Outcome::MayLoseData | Outcome::Unknown)
    }

    pub fn concerns_data(&self) -> bool {
        matches!(self.risk.outcome, Outcome::LosesData | Outcome::MayLoseData)
    }

    pub fn into_risk(mut self) -> Risk {
        if self.is_doubt() && self.hinges.causes().iter().any(|it| matches!(it, Cause::NotYetKnown(_))) {
            self.risk.settled_by = Some(Settlement::Values);
        }
        self.risk
    }
}

/// Names what is unknown in a value.
pub fn unseen(value: &Value) -> String {
    let mut causes: Vec<_> = value.causes().iter().map(Cause::to_string).collect();
    causes.dedup();
    list(&causes)
}

pub fn quoted(names: &[impl AsRef<str>]) -> String {
    list(&names.iter().map(|name| format!("\"{}\"", name.as_ref())).collect::<Vec<_>>())
}
