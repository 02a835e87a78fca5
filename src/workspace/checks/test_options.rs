//! What a version's test is given, held against the source before anything is built.

use std::collections::BTreeMap;

use super::refusals::refused;
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic};
use crate::workspace::{Answers, Inventory, Object, Program};

/// A value is `None` while it is not known.
pub fn check_test(
    program: &Program,
    given: &BTreeMap<String, Option<String>>,
    preset: Option<&str>,
) -> Vec<Diagnostic> {
    let inventory = Inventory::at_start(program, &Answers::any());
    let sees_all = program.is_complete()
        && !program.awaits_configuration()
        && !inventory.is_cut_short
        && inventory.unread_modules.is_empty();
    let (parameters, presets) = (names(&inventory.parameters), names(&inventory.presets));
    let mut found = Vec::new();
    for (name, value) in given {
        // Only a warning, since the rehearsal of an update may need it for the active version.
        if let Some(names) = parameters.as_ref().filter(|all| sees_all && !all.contains(&name.as_str())) {
            let summary = format!("the version has no parameter \"{name}\"");
            found.push(Diagnostic::warning(Code::TestParameters, summary).detail(hint(name, names)));
        }
        let parameter = inventory.parameters.iter().find(|it| it.is_certain() && it.name() == Some(name));
        if let Some(why) = parameter.zip(value.as_deref()).and_then(|(it, value)| refused(it, &value.into()))
        {
            let summary = format!("the test's value for the parameter \"{name}\" {why}");
            found.push(Diagnostic::error(Code::TestParameters, summary).detail("Correct the value."));
        }
    }
    if let Some((wanted, names)) = preset.zip(presets).filter(|_| sees_all)
        && !names.iter().any(|it| it.eq_ignore_ascii_case(wanted))
    {
        let summary = format!("the version has no preset \"{wanted}\"");
        found.push(Diagnostic::error(Code::TestParameters, summary).detail(hint(wanted, &names)));
    }
    found
}

/// None if any is unknown.
fn names<'o>(objects: &'o [Object]) -> Option<Vec<&'o str>> {
    objects.iter().map(Object::name).collect()
}

fn hint(wanted: &str, names: &[&str]) -> String {
    nearest(wanted, names.iter().copied())
        .map_or("Correct the name.".to_owned(), |near| format!("Did you mean \"{near}\"?"))
}
