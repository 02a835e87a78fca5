//! Values that a workspace has, or lacks, and that a later version refuses.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::provisioners::workspace_tags;
use crate::diagnostic::Location;
use crate::diagnostic::prose::list;
use crate::hcl::{Cause, Type, Value};
use crate::risk::finding::{Finding, TRY_IT, unseen};
use crate::risk::update::Update;
use crate::risk::{Outcome, RiskCode};
use crate::terraform::patterns::is_widened;
use crate::workspace::Object;
use crate::workspace::rule::{Refusal, Rule, Validation};

pub fn find(update: &Update) -> Vec<Finding> {
    // The classic flow checks what it found at the import, whether or not this workspace has it.
    let imported = update.change.imported.iter().flat_map(|[_, new]| &new.parameters);
    let inactive = imported.filter(|it| it.name().is_some_and(|name| update.new.parameter(name).is_none()));
    let all = update.new.started.parameters.iter().chain(inactive);
    all.filter(|it| it.name().is_none_or(|name| update.sent.lists(name)))
        .flat_map(|it| changed(update, it))
        .collect()
}

fn earlier_of<'u, 'a>(update: &'u Update<'_, 'a>, new: &Object) -> Option<&'u Object<'a>> {
    let imported = update.change.imported.iter().flat_map(|[old, _]| &old.parameters);
    let has_its_name = |it: &&Object| it.fields.field("name") == new.fields.field("name");
    match new.name() {
        Some(name) => update
            .old
            .parameter(name)
            .or_else(|| imported.clone().find(has_its_name))
            .filter(|_| update.earlier.had.lists(name)),
        None => update.old.started.parameters.iter().find(has_its_name),
    }
}

fn changed(update: &Update, new: &Object) -> Vec<Finding> {
    let (name, old) = (new.name().unwrap_or(new.declaration.name), earlier_of(update, new));
    let doubt = |values: &[&Value]| {
        let values = Value::tuple(values.iter().copied().cloned());
        let summary = format!(
            "whether workspaces can give the parameter \"{name}\" a value depends on {}",
            unseen(&values)
        );
        let finding = Finding::new(Outcome::Unknown, RiskCode::ParameterUnknown, name, summary, TRY_IT);
        vec![finding.hinging_on([&values]).on(new, "")]
    };
    let (sent, old_conditions) = (update.sent.get(name), old.map_or(&Value::NULL, |it| &it.conditions));
    let is_answer = update.answered.contains(name);
    let has_value = match old {
        Some(old) if !old.is_certain() => old.conditions == new.conditions,
        Some(_) if new.name().is_none() || update.old.parameter(name).is_none() => true,
        _ => sent.is_some(),
    };
    if !has_value && !is_answer && new.fields.field("default").is_null() {
        return match old_conditions.is_known() && new.is_certain() && new.name().is_some() {
            true => vec![required(name).on(new, "")],
            false => doubt(&[old_conditions, &new.conditions, new.fields.field("name")]),
        };
    }
    let had = old.map(|it| it.fields.field("value"));
    let (source, old_source) =
        (Rule::source(&new.fields), old.map_or(Value::NULL, |it| Rule::source(&it.fields)));
    let is_reset = new.fields.field("ephemeral").boolean() == Some(true);
    let value = sent.or(had.filter(|_| new.name().is_none()));
    let Some(value) = value.filter(|it| {
        !is_reset && (source != old_source || Some(*it) != had) && (it.is_known() || !is_answer)
    }) else {
        return Vec::new();
    };
    let value = update.earlier.checked.get(name).filter(|_| !is_answer).unwrap_or(value);
    let (Some(rule), Some(earlier)) =
        (Rule::of(&new.fields), old.map_or(Some(Rule::default()), |it| Rule::of(&it.fields)))
    else {
        return doubt(&[&source, &old_source]);
    };
    let mut findings = refusals(&earlier, &rule, value, update.change.surroundings.is_classic);
    if !findings.is_empty() && !new.is_certain() && new.conditions != *old_conditions {
        return doubt(&[&new.conditions, value]);
    }
    if let Some((had, value)) =
        had.and_then(Value::text).zip(value.text()).filter(|_| findings.is_empty() && !is_answer)
    {
        let is_given = update.earlier.had.get(name).is_some() && !earlier.ephemeral;
        findings.extend((is_given && !rule.allows_change(had, value)).then(|| unchangeable(&rule)));
    }
    let place = |mut finding: Finding| {
        let argument = match finding.risk.code {
            RiskCode::OptionRemoved => {
                finding.risk.removed_at = old.and_then(|old| removed_option(old, &earlier, &rule, value));
                ""
            }
            RiskCode::OptionsAdded => "option",
            RiskCode::TypeChanged => "type",
            _ => "validation",
        };
        finding.hinging_on([&source]).on(new, argument)
    };
    findings.into_iter().map(place).collect()
}

/// The block of the first option that is lost to a workspace which has `held`, or to any.
fn removed_option(old: &Object, earlier: &Rule, rule: &Rule, held: &Value) -> Option<Location> {
    let lost = match held.text().and_then(|it| rule.refusal(it, false)) {
        Some(Refusal::Options(lost)) => lost,
        _ => earlier.options.iter().filter(|it| !rule.options.contains(it)).cloned().collect(),
    };
    let at = earlier.options.iter().position(|it| lost.contains(it))?;
    // A `dynamic` block has no place for each of its options.
    let blocks = old.locate_blocks("option");
    (blocks.len() == earlier.options.len()).then(|| blocks[at].clone())
}

/// For a parameter that only Coder's own list shows. Whether an answer gets past it is the rule's to say.
pub(super) fn of_hidden(update: &Update, earlier: Option<&Rule>, rule: &Rule) -> Vec<Finding> {
    let any = Value::unknown(Type::String, Cause::Parameter(rule.name.as_str().into()));
    let value = update.sent.get(&rule.name);
    let mut findings = match earlier {
        Some(earlier) if earlier == rule => Vec::new(),
        Some(earlier) => {
            refusals(earlier, rule, value.unwrap_or(&any), update.change.surroundings.is_classic)
        }
        None => Vec::from_iter((rule.required && value.is_none()).then(|| required(&rule.name))),
    };
    for finding in &mut findings {
        finding.risk.asks_for =
            finding.avoided_by.take().into_iter().flatten().map(|it| it.to_string()).collect();
    }
    findings
}

fn required(name: &str) -> Finding {
    let summary = format!("the new parameter \"{name}\" has no default");
    let finding =
        Finding::new(Outcome::Asks, RiskCode::ParameterRequired, name, summary, "Give it a default.");
    Finding { avoided_by: Some(vec![name.into()]), ..finding }
}

/// For an update that sends another value than the workspace has.
fn unchangeable(rule: &Rule) -> Finding {
    let why = if rule.mutable {
        "goes against its monotonic rule"
    } else {
        "differs from its own, and the parameter is immutable"
    };
    let summary = format!("the value that the update gives \"{}\" {why}", rule.name);
    Finding::new(
        Outcome::Stuck,
        RiskCode::AnswerRefused,
        &rule.name,
        summary,
        "Send the value that the workspace has.",
    )
    .stopping(&Value::NULL)
}

/// The parameters of the later version that could replace or remove something which holds data.
fn parameters_behind_data(update: &Update) -> BTreeSet<Rc<str>> {
    let lasting = &update.new.stopped;
    let disks = lasting.resources.iter().filter(|it| it.may_hold_data()).map(|it| it.essence.clone());
    let modules = lasting.unread_modules.iter().flat_map(|it| [it.fields.clone(), it.conditions.clone()]);
    let tags = workspace_tags(&update.new.started);
    Value::tuple(disks.chain(modules).chain([tags])).parameters().into_iter().collect()
}

/// To let owners change a value is a way out only if no change of it can cost them data.
pub fn offer_mutability(update: &Update, findings: &mut [Finding]) {
    let is_stuck = |it: &&mut Finding| it.risk.outcome == Outcome::Stuck && it.risk.code.is_refused_value();
    let mut feeding = None::<BTreeSet<_>>;
    for finding in findings.iter_mut().filter(is_stuck) {
        let feeding = feeding.get_or_insert_with(|| parameters_behind_data(update));
        let name = finding.risk.subject();
        let Some(rule) = update.new.rule(name).filter(|_| !feeding.contains(name)) else { continue };
        let is_monotonic = rule.validation.is_some_and(|it| !it.monotonic.is_empty());
        let other_way = match (rule.mutable, is_monotonic) {
            (false, false) => "make the parameter mutable",
            (false, true) => "make the parameter mutable and drop `monotonic`",
            (true, true) => "drop `monotonic`",
            (true, false) => continue,
        };
        finding.risk.detail = format!("{}, or {other_way}.", finding.risk.detail.trim_end_matches('.'));
    }
}

/// Values that the earlier rule takes, among which are some that a stricter one would refuse.
fn witnesses(old: &Rule, new: &Rule, is_classic: bool) -> Vec<String> {
    if !old.options.is_empty() {
        let chosen =
            |it: &String| if old.is_multi_select { serde_json::json!([it]).to_string() } else { it.clone() };
        return old.options.iter().map(chosen).collect();
    }
    let [before, after] = [old, new].map(|rule| rule.validation.clone().unwrap_or_default());
    let edges = [before.min, before.max, after.min.map(|it| it - 1.0), after.max.map(|it| it + 1.0)];
    let mut values: Vec<_> = edges.into_iter().flatten().map(|number| (number as i64).to_string()).collect();
    let typical: &[&str] = match old.kind.as_str() {
        "bool" => &["true", "false"],
        "number" => &["1000003"],
        "list(string)" => &["[\"any text\"]"],
        _ => &["any text", ""],
    };
    values.extend(typical.iter().map(|it| it.to_string()));
    // A pattern may hold back every one of these.
    let loose = Rule {
        validation: old.validation.clone().map(|it| Validation { regex: String::new(), ..it }),
        ..old.clone()
    };
    values.retain(|value| loose.refusal(value, is_classic).is_none());
    values
}

/// For a workspace that has `held` or, if that is unknown, for any that the earlier rule allowed.
fn refusals(old: &Rule, new: &Rule, held: &Value, is_classic: bool) -> Vec<Finding> {
    let value = held.text();
    let pattern = |rule: &Rule| rule.validation.as_ref().map(|it| it.regex.clone()).unwrap_or_default();
    let values = value.map_or_else(|| witnesses(old, new, is_classic), |value| vec![value.to_owned()]);
    let is_newly_refused =
        |it: &String| new.refusal(it, is_classic).is_some_and(|why| Some(why) != old.refusal(it, is_classic));
    let values: Vec<_> = values.into_iter().filter(is_newly_refused).collect();
    let mut refused: Vec<_> =
        values.iter().filter_map(|it| Some((new.refusal(it, is_classic)?, new.allows_another(it)))).collect();
    if value.is_none() && old.values().is_none() && old.options.is_empty() {
        refused.retain(|(refusal, _)| ![Refusal::Pattern, Refusal::Unsure].contains(refusal));
        refused.extend(
            (!pattern(new).is_empty()
                && pattern(new) != pattern(old)
                && !is_widened(&pattern(old), &pattern(new)))
            .then_some((Refusal::Pattern, new.mutable)),
        );
        let wants_whole = new.kind == "number" && old.validation.is_none() && new.validation.is_some();
        refused.extend((refused.is_empty() && wants_whole).then_some((Refusal::Type, new.mutable)));
    }
    // A workspace's own value may be private, so only what was an option is named.
    let lost = refused
        .iter()
        .flat_map(|(refusal, _)| if let Refusal::Options(lost) = refusal { &lost[..] } else { &[] });
    let lost: Vec<_> = lost.filter(|it| old.options.contains(it)).map(|it| format!("\"{it}\"")).collect();
    refused.dedup_by(|a, b| std::mem::discriminant(&a.0) == std::mem::discriminant(&b.0) && a.1 == b.1);
    let finding = |(refusal, has_way): &(Refusal, bool)| Finding {
        rule: Some(new.clone()),
        witnesses: if value.is_none() && *has_way { values.clone() } else { Vec::new() },
        avoided_by: (*refusal != Refusal::Unsure)
            .then(|| Vec::from_iter(has_way.then(|| new.name.as_str().into()))),
        ..describe(old, new, refusal, &lost, *has_way).hinging_on([held])
    };
    refused.iter().map(finding).collect()
}

fn describe(old: &Rule, new: &Rule, refusal: &Refusal, lost: &[String], has_way: bool) -> Finding {
    let subject = format!("the {}parameter \"{}\"", if new.mutable { "" } else { "immutable " }, new.name);
    let [before, after] = [old, new].map(|rule| rule.validation.clone().unwrap_or_default());
    let moves = |limit: &str, verb: &str, from: Option<f64>, to: Option<f64>| match (
        from.map(|it| it as i64),
        to.unwrap_or_default() as i64,
    ) {
        (Some(from), to) => format!("the {limit} of {subject} {verb} from {from} to {to}"),
        (None, to) => format!("{subject} gets a {limit} of {to}"),
    };
    let (code, summary, fix) = match (refusal, lost) {
        (Refusal::Options(_), []) => (
            RiskCode::OptionsAdded,
            format!("{subject} now takes only its options"),
            "Add an option for each value that is in use",
        ),
        (Refusal::Options(_), [only]) => {
            (RiskCode::OptionRemoved, format!("option {only} of {subject} is removed"), "Keep the option")
        }
        (Refusal::Options(_), _) => (
            RiskCode::OptionRemoved,
            format!("options {} of {subject} are removed", list(lost)),
            "Keep the options",
        ),
        (Refusal::Minimum, _) => (
            RiskCode::MinimumRaised,
            moves("minimum", "rises", before.min, after.min),
            "Keep the earlier minimum",
        ),
        (Refusal::Maximum, _) => (
            RiskCode::MaximumLowered,
            moves("maximum", "falls", before.max, after.max),
            "Keep the earlier maximum",
        ),
        (Refusal::Pattern, _) => (
            RiskCode::PatternChanged,
            format!("{subject} has a new pattern"),
            "Let the pattern match the values that are in use",
        ),
        (Refusal::Unsure, _) => (
            RiskCode::PatternChanged,
            format!("the pattern of {subject} cannot be checked here"),
            "Let the pattern match the values that are in use",
        ),
        (Refusal::Type, _) if old.kind == new.kind => (
            RiskCode::TypeChanged,
            format!("{subject} takes fewer forms of {}", new.kind),
            "Keep its earlier form and validation",
        ),
        (Refusal::Type, _) => (
            RiskCode::TypeChanged,
            format!("{subject} is now of type {}", new.kind),
            "Keep the type, or add a parameter of another name",
        ),
        (Refusal::Empty, _) => {
            (RiskCode::ParameterRequired, format!("{subject} may no longer be empty"), "Give it a default")
        }
    };
    let outcome = match has_way {
        _ if *refusal == Refusal::Unsure => Outcome::Unknown,
        true => Outcome::Asks,
        false => Outcome::Stuck,
    };
    Finding::new(outcome, code, &new.name, summary, format!("{fix}."))
}
