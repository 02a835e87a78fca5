//! The order of a plan's steps. What may fail comes first, so that a failure changes nothing live.

use super::inputs::observed::Observed;
use super::losses;
use super::settings::{self, SettingValue, Settings};
use super::step::{Action, Step};
use super::versions::EntryPlan;
use crate::diagnostic::prose::list;

const FLOW: &str = "useClassicParameterFlow";
const DEPRECATION: &str = "deprecationMessage";

/// Builds, tests, settings, and the activation.
pub fn update(
    entries: &mut [EntryPlan],
    mut changes: Settings,
    activation: Option<Step>,
    observed: &Observed,
) -> Vec<Step> {
    let mut steps = Vec::new();
    // Coder checks a new version by the parameter flow that the template has at that moment.
    if entries.iter().any(|entry| entry.version.id.is_none()) {
        steps.extend(configure_early(FLOW, &mut changes, observed));
    }
    entries.iter_mut().for_each(|entry| steps.append(&mut entry.steps));

    let tests: Vec<_> = entries.iter_mut().filter_map(|entry| entry.test.take()).collect();
    // A deprecated template allows no test.
    if !tests.is_empty() && changes.get(DEPRECATION).and_then(SettingValue::text) == Some("") {
        steps.extend(configure_early(DEPRECATION, &mut changes, observed));
    }
    steps.extend(tests);

    let gated = activation.as_ref().and_then(|step| match step.action {
        Action::Activate { entry, .. } => Some(entry),
        _ => None,
    });
    let undo = if gated.is_some() { as_stored(&changes, observed) } else { Settings::new() };
    steps.extend(configure(changes, undo, gated, observed));
    steps.extend(activation);
    steps
}

/// Only the entry at `first` is ever live. The others need the template, and come last because they are
/// the likeliest to fail.
pub fn create(
    entries: &mut [EntryPlan],
    first: usize,
    settings: Settings,
    access: Access,
    observed: &Observed,
) -> Vec<Step> {
    let mut steps = std::mem::take(&mut entries[first].steps);
    let (at_once, afterwards) = settings::split_for_create(settings);
    let create = Action::Create { entry: first, settings: at_once, open: access.is_open };
    steps.push(create.because("Create the template"));
    steps.extend(entries[first].test.take());
    steps.extend(configure(afterwards, Settings::new(), None, observed));
    steps.extend(access.step);
    entries.iter_mut().for_each(|entry| steps.append(&mut entry.steps));
    steps.extend(entries.iter_mut().filter_map(|entry| entry.test.take()));
    steps
}

/// Who may use a new template.
pub struct Access {
    pub is_open: bool,
    pub step: Option<Step>,
}

pub fn is_deprecated(observed: &Observed) -> bool {
    let message = observed.template.as_ref().and_then(|it| it.settings.get(DEPRECATION)?.text());
    message.is_some_and(|text| !text.is_empty())
}

fn as_stored(changes: &Settings, observed: &Observed) -> Settings {
    let stored = observed.template.iter().flat_map(|template| template.settings.clone());
    stored.filter(|(name, _)| changes.contains_key(name)).collect()
}

fn configure_early(name: &str, changes: &mut Settings, observed: &Observed) -> Option<Step> {
    let early = Settings::from([changes.remove_entry(name)?]);
    let undo = as_stored(&early, observed);
    configure(early, undo, None, observed)
}

fn configure(settings: Settings, undo: Settings, gated: Option<usize>, observed: &Observed) -> Option<Step> {
    let reason = format!("Change {}", list(&settings.keys().cloned().collect::<Vec<_>>()));
    let restarts_dormancy = losses::restarts_dormancy(&settings, observed);
    (!settings.is_empty())
        .then(|| Action::Configure { settings, restarts_dormancy, undo, gated }.because(reason))
}
