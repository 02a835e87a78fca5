//! Values that a workspace has, or lacks, and that a later version refuses.

use super::{Finding, Outcome, RiskCode, Side, unseen};
use crate::diagnostic::prose::list;
use crate::hcl::partial::Val;
use crate::workspace::Object;
use crate::workspace::rule::{Refusal, Rule, Validation};

pub(super) fn compare(old: &Side, new: &Side, answers: &Val, is_classic: bool) -> Vec<Finding> {
    let (old, new) = (&old.started.parameters, &new.started.parameters);
    let by_name = |all: &[Object]| {
        Val::object(all.iter().enumerate().map(|(at, it)| (key(it).into(), at.into())).collect())
    };
    let (old_places, new_places) = (by_name(old), by_name(new));
    let mut findings = Vec::new();
    for parameter in new {
        let earlier = old_places.get(&key(parameter)).and_then(|at| old.get(at.integer()? as usize));
        findings.extend(changed(earlier, parameter, answers, is_classic));
    }
    for (parameter, name) in
        old.iter().filter(|it| new_places.get(&key(it)).is_none()).filter_map(|it| Some((it, it.name()?)))
    {
        let detail = "Workspaces drop their value without a word. If it was renamed, the new one starts at its default.";
        let note = Finding::new(
            Outcome::Fine,
            RiskCode::ParameterRemoved,
            name,
            format!("the parameter \"{name}\" is removed"),
            detail,
        );
        findings.push(note.at(Some(parameter.locate(""))).gone(true));
    }
    findings
}

fn key(parameter: &Object) -> String {
    parameter.name().map_or_else(|| format!("\0{}", parameter.fields.field("name").id()), str::to_owned)
}

fn changed(old: Option<&Object>, new: &Object, answers: &Val, is_classic: bool) -> Vec<Finding> {
    let name = new.name().unwrap_or(new.declaration.name);
    let (source, old_source) =
        (Rule::source(&new.fields), old.map_or(Val::Null, |it| Rule::source(&it.fields)));
    let doubt = |values: &[&Val]| {
        let summary = format!(
            "whether workspaces can give the parameter \"{name}\" a value depends on {}",
            unseen(values)
        );
        let finding = Finding::new(
            Outcome::Unknown,
            RiskCode::ParameterUnknown,
            name,
            summary,
            "Try the update on a workspace.",
        );
        vec![finding.at(Some(new.locate(""))).hinging_on(values)]
    };
    let (is_required, old_conditions) =
        (new.fields.field("default").is_null(), old.map_or(&Val::Null, |it| &it.conditions));
    let is_answered =
        old.map_or(answers.get(name).is_some(), |old| old.is_certain() || old.conditions == new.conditions);
    if !is_answered && is_required {
        return match old.is_none() && new.is_certain() && new.name().is_some() {
            true => vec![required(name).at(Some(new.locate("")))],
            false => doubt(&[old_conditions, &new.conditions, new.fields.field("name")]),
        };
    }
    let value = old.map(|it| it.fields.field("value")).or(answers.get(name));
    let Some(value) =
        value.filter(|_| source != old_source && new.fields.field("ephemeral").boolean() != Some(true))
    else {
        return Vec::new();
    };
    let (Some(rule), Some(earlier)) =
        (Rule::of(&new.fields), old.map_or(Some(Rule::default()), |it| Rule::of(&it.fields)))
    else {
        return doubt(&[&source, &old_source]);
    };
    let findings = refusals(&earlier, &rule, value.text(), is_classic);
    if !findings.is_empty() && !new.is_certain() && new.conditions != *old_conditions {
        return doubt(&[&new.conditions]);
    }
    let place = |it: &Finding| {
        if matches!(it.risk.code, RiskCode::OptionRemoved | RiskCode::OptionsAdded) {
            "option"
        } else if it.risk.code == RiskCode::TypeChanged {
            "type"
        } else {
            "validation"
        }
    };
    findings
        .into_iter()
        .map(|it| {
            let location = new.locate(place(&it));
            it.at(Some(location))
        })
        .collect()
}

pub(super) fn required(name: &str) -> Finding {
    Finding::new(
        Outcome::Asks,
        RiskCode::ParameterRequired,
        name,
        format!("the new parameter \"{name}\" has no default"),
        "Give it a default.",
    )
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

/// For a workspace that has `value` or, without one, for any that the earlier rule allowed.
pub(super) fn refusals(old: &Rule, new: &Rule, value: Option<&str>, is_classic: bool) -> Vec<Finding> {
    let pattern = |rule: &Rule| rule.validation.as_ref().map(|it| it.regex.clone()).unwrap_or_default();
    let values = value.map_or_else(|| witnesses(old, new, is_classic), |value| vec![value.to_owned()]);
    let mut refused: Vec<_> =
        values.iter().filter_map(|it| Some((new.refusal(it, is_classic)?, new.allows_another(it)))).collect();
    if value.is_none() && old.values().is_none() && old.options.is_empty() {
        refused.retain(|(refusal, _)| ![Refusal::Pattern, Refusal::Unsure].contains(refusal));
        refused.extend(
            (!pattern(new).is_empty() && pattern(new) != pattern(old))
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
        is_selective: true,
        ..describe(old, new, refusal, &lost, *has_way)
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
            format!("{subject} refuses values that do not match its new pattern"),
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
    let (outcome, other_way) = match (has_way, new.mutable) {
        _ if *refusal == Refusal::Unsure => (Outcome::Unknown, ""),
        (true, _) => (Outcome::Asks, ""),
        (false, true) => (Outcome::Stuck, ", or drop `monotonic`"),
        (false, false) => (Outcome::Stuck, ", or make the parameter mutable"),
    };
    Finding::new(outcome, code, &new.name, summary, format!("{fix}{other_way}."))
}
