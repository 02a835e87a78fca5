//! A version's form for certain values: from its source where that can be evaluated, and else from Coder's list.
//!
//! [`Version::settle`] is the only way from a real workspace's values to a test's. It keeps none that the form
//! does not spell out itself, so what people have typed gets no further.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::request::BuiltVersion;
use crate::diff::evaluated::sources;
use crate::identity::{Strings, Values};
use crate::workspace::rule::{Refusal, Rule};
use crate::workspace::{self, Answers, Inventory, Program};

/// How deep parameters may depend on each other.
const MOST_ROUNDS: usize = 16;

/// A parameter's name, with one of its options.
pub type Choice = (String, String);

pub struct Field {
    pub rule: Rule,
    pub default: Option<String>,
    /// It is Coder's for the default values, and may be another for these.
    pub is_assumed: bool,
    is_classic: bool,
}

impl Field {
    /// A number on a slider is typed as freely as any other.
    pub fn has_options(&self) -> bool {
        !self.rule.options.is_empty() || self.rule.kind == "bool"
    }

    pub fn takes(&self, value: &str) -> bool {
        matches!(self.rule.refusal(value, self.is_classic), None | Some(Refusal::Unsure))
    }

    /// The options that a value has chosen.
    pub fn options_in(&self, value: &str) -> Vec<String> {
        let chosen = match self.rule.is_multi_select {
            true => serde_json::from_str(value).unwrap_or_default(),
            false => vec![value.to_owned()],
        };
        let offered = match self.rule.options.is_empty() {
            true => self.rule.values().filter(|_| self.has_options()).unwrap_or_default(),
            false => self.rule.options.clone(),
        };
        offered.into_iter().filter(|it| chosen.contains(it)).collect()
    }

    /// As much of a value as is among the options, in the form's own spelling.
    fn offered_part(&self, value: &str) -> Option<String> {
        let mut options = self.options_in(value);
        let part = match self.rule.is_multi_select && self.has_options() {
            true => serde_json::to_string(&options).ok(),
            false => options.pop(),
        };
        part.filter(|it| self.takes(it))
    }

    /// The values that it takes and that need no person to make up.
    pub fn stand_ins(&self) -> Vec<String> {
        let bounds = self.rule.validation.iter().flat_map(|it| [it.min, it.max]).flatten();
        let listed = match self.rule.is_multi_select {
            true => self.rule.options.iter().map(|it| serde_json::json!([it]).to_string()).collect(),
            false => self.rule.values().unwrap_or_else(|| bounds.map(|it| it.to_string()).collect()),
        };
        self.default.iter().cloned().chain(listed).filter(|it| self.takes(it)).collect()
    }

    /// Whether Coder builds nothing until it is given a value.
    fn needs_value(&self) -> bool {
        self.rule.required || self.default.as_ref().is_some_and(|it| !self.takes(it))
    }
}

pub struct Form {
    pub fields: BTreeMap<String, Field>,
    /// Set if the build surely fails: the parameters that have a part in that.
    pub failure: Option<BTreeSet<String>>,
}

pub struct Version<'a> {
    pub built: &'a BuiltVersion,
    pub is_classic: bool,
    program: Option<Program<'a>>,
    forms: RefCell<BTreeMap<Strings, Rc<Form>>>,
}

impl<'a> Version<'a> {
    /// `variables` are the values of its snapshot.
    pub fn new(built: &'a BuiltVersion, variables: Option<&'a Values>, is_classic: bool) -> Self {
        let program =
            built.snapshot.as_ref().zip(variables).map(|(it, values)| Program::new(sources(it, values)));
        Self { built, is_classic, program, forms: RefCell::default() }
    }

    pub fn form(&self, values: &Strings) -> Rc<Form> {
        let mut forms = self.forms.borrow_mut();
        forms.entry(values.clone()).or_insert_with(|| Rc::new(self.evaluate(values))).clone()
    }

    /// `fixed`, with what the form offers of `wanted`, and a stand-in where it needs a value.
    pub fn settle(&self, wanted: &Strings, fixed: &Strings) -> Strings {
        let mut values = fixed.clone();
        for _ in 0..MOST_ROUNDS {
            let form = self.form(&values);
            let choose = |(name, field): (&String, &Field)| {
                let offered =
                    wanted.get(name).filter(|_| !field.rule.ephemeral).and_then(|it| field.offered_part(it));
                let stand_in = || field.needs_value().then(|| field.stand_ins().into_iter().next())?;
                Some((name.clone(), offered.or_else(stand_in)?))
            };
            let next: Strings = form.fields.iter().filter_map(choose).chain(fixed.clone()).collect();
            if next == values {
                break;
            }
            values = next;
        }
        values
    }

    /// What Coder stores for a workspace that is given these: the values of its form, defaults included.
    pub fn in_effect(&self, values: &Strings) -> Strings {
        let form = self.form(values);
        let value = |(name, field): (&String, &Field)| {
            Some((name.clone(), values.get(name).or(field.default.as_ref())?.clone()))
        };
        form.fields.iter().filter_map(value).collect()
    }

    /// The options that such a workspace has.
    pub fn choices(&self, values: &Strings) -> BTreeSet<Choice> {
        let form = self.form(values);
        let lasting =
            self.in_effect(values).into_iter().filter(|(name, _)| !form.fields[name].rule.ephemeral);
        let options = |(name, value): (String, String)| {
            form.fields[&name].options_in(&value).into_iter().map(move |it| (name.clone(), it))
        };
        lasting.flat_map(options).collect()
    }

    /// The parameters for which the form refuses these values, or lacks one.
    pub fn questions(&self, values: &Strings) -> BTreeSet<String> {
        let form = self.form(values);
        let is_asked = |(name, field): &(&String, &Field)| {
            values.get(*name).map_or_else(|| field.needs_value(), |it| !field.takes(it))
        };
        form.fields.iter().filter(is_asked).map(|(name, _)| name.clone()).collect()
    }

    /// The parameters that have options for some values, whether or not Coder lists them.
    pub fn parameters_with_options(&self) -> BTreeSet<String> {
        let Some(program) = self.program.as_ref().filter(|_| !self.is_classic) else {
            return BTreeSet::new();
        };
        let parameters = Inventory::at_start(program, &Answers::any()).parameters;
        let with_options = parameters.iter().filter(|it| {
            let options = it.fields.field("option");
            !options.is_null() && options.items().is_none_or(|all| !all.is_empty())
        });
        with_options.filter_map(|it| it.name().map(str::to_owned)).collect()
    }

    /// Why a workspace with these values must not be made.
    pub fn undeletable(&self, values: &Strings) -> Option<String> {
        let guarded = workspace::undeletable(self.program.as_ref()?, &Answers::of(values));
        (!guarded.is_empty())
            .then(|| format!("could not be deleted, since {} has prevent_destroy", guarded.join(", ")))
    }

    fn evaluate(&self, values: &Strings) -> Form {
        let is_classic = self.is_classic;
        let listed = |rule: &Rule| {
            let default = self.built.defaults.get(&rule.name).cloned();
            (rule.name.clone(), Field { rule: rule.clone(), default, is_assumed: !is_classic, is_classic })
        };
        let mut fields: BTreeMap<_, _> = self.built.rules.iter().map(listed).collect();
        let Some(program) = &self.program else { return Form { fields, failure: None } };

        let names = is_classic.then(|| Rc::new(fields.keys().map(|it| it.as_str().into()).collect()));
        let inventory =
            Inventory::at_start(program, &Answers { are_typed: true, listed: names, ..Answers::of(values) });
        let certain: Vec<_> = inventory.problems.iter().filter(|it| it.is_certain).collect();
        let involved = certain.iter().flat_map(|it| it.inputs.parameters()).map(|it| it.to_string());
        let failure = (!certain.is_empty()).then(|| involved.collect());
        if is_classic {
            return Form { fields, failure };
        }

        let shown: Option<BTreeSet<_>> = inventory.parameters.iter().map(|it| it.name()).collect();
        let sees_all =
            inventory.unread_modules.is_empty() && program.is_complete() && !inventory.is_cut_short;
        if let Some(shown) = shown.filter(|_| sees_all) {
            fields.retain(|name, _| shown.contains(name.as_str()));
        }
        for parameter in inventory.parameters.iter().filter(|it| it.is_certain()) {
            let Some(rule) = Rule::of(&parameter.fields) else { continue };
            let default = parameter.fields.field("default").text().map(str::to_owned);
            let default =
                default.or_else(|| self.built.defaults.get(&rule.name).filter(|_| !rule.required).cloned());
            fields.insert(rule.name.clone(), Field { rule, default, is_assumed: false, is_classic });
        }
        Form { fields, failure }
    }
}
