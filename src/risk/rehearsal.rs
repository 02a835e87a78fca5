//! The rules of a test with real workspaces: which values they get, and what counts as a loss.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::prose::{list, nearest};
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::hcl::syntax::parse_expression;
use crate::workspace::address::Address;
use crate::workspace::kinds::holds_data;
use crate::workspace::rule::{Refusal, Rule};

/// Names with their values. Of two with one name, the later counts.
type Pairs = Vec<(String, String)>;

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TestRequest {
    /// The parameters of the version under test, as Coder lists them for the default values.
    rules: Vec<Rule>,
    /// Those of the version to update from, if there is one.
    #[serde(default)]
    earlier_rules: Option<Vec<Rule>>,
    presets: Vec<(String, Vec<(String, String)>)>,
    #[serde(default)]
    preset: Option<String>,
    given: Vec<(String, String)>,
    is_classic: bool,
}

#[derive(Default, Serialize, Tsify)]
pub struct TestValues {
    fresh: Vec<(String, String)>,
    /// For the workspace that starts on the earlier version.
    earlier: Vec<(String, String)>,
    /// What its owner would be asked for on the update.
    update: Vec<(String, String)>,
    diagnostics: Vec<Diagnostic>,
}

fn find<'a>(rules: &'a [Rule], name: &str) -> Option<&'a Rule> {
    rules.iter().find(|rule| rule.name == name)
}

fn has(values: &Pairs, name: &str) -> bool {
    values.iter().any(|(own, _)| own == name)
}

pub fn values(request: TestRequest) -> TestValues {
    let TestRequest { rules, earlier_rules, presets, preset, given, is_classic } = request;
    let mut result = TestValues::default();
    if let Some(wanted) = &preset {
        match presets.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)) {
            Some((_, values)) => {
                result.fresh.extend(values.iter().filter(|(name, _)| !has(&given, name)).cloned())
            }
            None => {
                let names: Vec<_> = presets.into_iter().map(|(name, _)| name).collect();
                let detail = if names.is_empty() {
                    "It has none.".to_owned()
                } else {
                    format!("Its presets: {}.", list(&names))
                };
                let error = Diagnostic::error(
                    Code::TestParameters,
                    format!("the version has no preset \"{wanted}\""),
                );
                return TestValues { diagnostics: vec![error.detail(detail)], ..result };
            }
        }
    }
    let old = earlier_rules.as_deref().unwrap_or_default();
    for (name, _) in given.iter().filter(|(name, _)| find(&rules, name).or(find(old, name)).is_none()) {
        let hint = nearest(name, rules.iter().map(|rule| rule.name.as_str()))
            .map_or("Coder drops it, unless another value switches it on.".to_owned(), |near| {
                format!("Did you mean \"{near}\"?")
            });
        let warning =
            Diagnostic::warning(Code::TestParameters, format!("the version shows no parameter \"{name}\""));
        result.diagnostics.push(warning.detail(hint));
    }
    result.fresh.extend(given);

    for pair @ (name, value) in &result.fresh {
        let takes = |rule: &Rule| matches!(rule.refusal(value, is_classic), None | Some(Refusal::Unsure));
        match (find(old, name), find(&rules, name)) {
            (Some(old), new) if !takes(old) => {
                let stand_in = old.options.first().filter(|_| old.required && !old.is_multi_select);
                result.earlier.extend(stand_in.map(|value| (name.clone(), value.clone())));
                result.update.extend(new.filter(|it| it.mutable).map(|_| pair.clone()));
            }
            (old, new) => {
                result.earlier.push(pair.clone());
                result.update.extend(new.filter(|it| old.is_none() || it.ephemeral).map(|_| pair.clone()));
            }
        }
    }

    // In the dynamic flow a given value may switch a parameter off, which only Coder can tell.
    let is_certain = is_classic || result.fresh.is_empty();
    for (rules, values, whose, way_out) in [
        (&rules[..], &result.fresh, "the test", String::new()),
        (
            old,
            &result.earlier,
            "the test of an update from the active version",
            format!(", or choose {}", Term::NoUpgrade),
        ),
    ] {
        let missing: Vec<_> = rules
            .iter()
            .filter(|it| it.required && !has(values, &it.name))
            .map(|it| it.name.clone())
            .collect();
        if is_certain && !missing.is_empty() {
            let error = Diagnostic::error(
                Code::TestParameters,
                format!("{whose} needs a value for {}", list(&missing)),
            );
            result.diagnostics.push(error.detail(format!("Give it with {}{way_out}.", Term::TestParameters)));
            break;
        }
    }
    result
}

/// The addresses that Terraform acted on in one build. A replacement is in both.
#[derive(Default, Deserialize, Tsify)]
pub struct Applied {
    created: Vec<String>,
    deleted: Vec<String>,
}

/// The builds after the first, as far as they have run.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    first_stop: Applied,
    update: Applied,
    #[serde(default)]
    second_stop: Option<Applied>,
    /// The ids of risks that are meant.
    accept: Vec<String>,
}

/// The resources that outlived a stop on the earlier version, may hold data, and were destroyed.
pub fn losses(Upgrade { first_stop, update, second_stop, accept }: Upgrade) -> Vec<String> {
    let at_stop =
        second_stop.unwrap_or_default().deleted.into_iter().filter(|it| !update.created.contains(it));
    let is_loss = |written: &String| {
        let Some(address) = parse_expression(written).ok().as_ref().and_then(Address::read) else {
            return true;
        };
        let kind = address.0.last().and_then(|(name, _)| name.split('.').next()).unwrap_or_default();
        let is_meant = |id: &String| {
            id.split_once(':')
                .is_some_and(|(code, subject)| code.starts_with("resource-") && subject == address.block())
        };
        holds_data(kind) && !accept.iter().any(is_meant)
    };
    // What a mere stop makes or destroys never lasted.
    let lasted = |it: &String| !first_stop.created.contains(it) && !first_stop.deleted.contains(it);
    update.deleted.iter().cloned().chain(at_stop).filter(lasted).filter(is_loss).collect()
}
