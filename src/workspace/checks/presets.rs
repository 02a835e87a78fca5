//! Presets that set what no parameter takes.

use std::rc::Rc;
use std::slice::from_ref;

use super::refusals::refused;
use super::{MOST_LISTED, Trials};
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::Value;
use crate::workspace::{Answers, Inventory, Object};

/// Each takes an evaluation of its own, because its values may switch parameters on.
const MOST_PRESETS: usize = 32;

pub fn check(trials: &Trials, started: &Inventory) -> Vec<Diagnostic> {
    started.presets.iter().take(MOST_PRESETS).filter_map(|it| preset(trials, it)).flatten().collect()
}

fn preset(trials: &Trials, preset: &Object) -> Option<Vec<Diagnostic>> {
    let given = preset.fields.field("parameters").entries()?;
    let texts = given.map(|(name, value)| (name.clone(), Value::joined(from_ref(value))));
    let answers = Answers { given: texts.collect(), ..Answers::defaults() };
    let Inventory { parameters, unread_modules, .. } = trials.start(&answers)?;
    let sees_all = unread_modules.is_empty() && parameters.iter().all(|it| it.name().is_some());
    let subject = format!("the preset \"{}\"", preset.name().unwrap_or(preset.declaration.name));
    let check = |(name, value): (&Rc<str>, &Value)| {
        let warning = if let Some(parameter) = parameters.iter().find(|it| it.name() == Some(name)) {
            let summary = format!("{subject} gives \"{name}\" a value that {}", refused(parameter, value)?);
            Diagnostic::warning(Code::PresetRefused, summary)
                .detail("Nobody can create a workspace with it. Correct the value.")
        } else {
            let fix = nearest(name, parameters.iter().filter_map(Object::name))
                .map(|near| format!("Did you mean \"{near}\"?"))
                .or_else(|| sees_all.then(|| "Correct the name, or remove it.".to_owned()))?;
            let summary = format!("{subject} sets \"{name}\", which is no parameter of the template");
            Diagnostic::warning(Code::PresetUnknown, summary).detail(fix)
        };
        Some(warning.at(preset.locate("parameters")))
    };
    Some(answers.given.iter().take(MOST_LISTED).filter_map(check).collect())
}
