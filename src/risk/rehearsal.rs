//! The rules of a test with real workspaces: which values they get, and what counts as a loss.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::RiskCode;
use crate::diagnostic::prose::{list, nearest};
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::hcl::syntax::parse_expression;
use crate::workspace::address::Address;
use crate::workspace::catalogue::{self, Holds};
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
    /// Absent where Coder makes no prebuilds.
    #[serde(default)]
    active: Option<ActivePresets>,
}

/// On the active version, Coder gives a prebuild to whoever asks for the values of its preset.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ActivePresets {
    /// The version under test is the active one. If not, the earlier one is.
    is_tested: bool,
    presets: Vec<ActivePreset>,
    /// Of the parameters that have one.
    defaults: Vec<(String, String)>,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ActivePreset {
    name: String,
    values: Vec<(String, String)>,
    has_prebuilds: bool,
}

impl ActivePresets {
    /// Coder's `FindMatchingPresetID`: of the presets whose values are all given, one with the most.
    fn claimed_by(&self, values: &Pairs) -> Option<&ActivePreset> {
        let fitting = || self.presets.iter().filter(|it| it.values.iter().all(|pair| values.contains(pair)));
        let most = fitting().map(|it| it.values.len()).max()?;
        fitting().find(|it| it.values.len() == most && it.has_prebuilds)
    }

    /// Leaves values out until no prebuild is claimed, and gives the preset for which that cannot be done.
    /// Unless `may_differ`, only those that the workspace gets anyway.
    fn avoid_claim(&self, values: &mut Pairs, may_differ: bool) -> Option<&str> {
        while let Some(preset) = self.claimed_by(values) {
            let is_default = |pair: &&(String, String)| self.defaults.contains(pair);
            let has_default = |(name, _): &&(String, String)| may_differ && has(&self.defaults, name);
            let spare = preset.values.iter().find(is_default).or(preset.values.iter().find(has_default));
            let Some(spare) = spare else { return Some(&preset.name) };
            values.retain(|pair| pair != spare);
        }
        None
    }
}

#[derive(Default, Serialize, Tsify)]
pub struct TestValues {
    fresh: Vec<(String, String)>,
    /// For the workspace that starts on the earlier version.
    earlier: Vec<(String, String)>,
    /// What its owner would be asked for on the update.
    update: Vec<(String, String)>,
    /// Why the update cannot be rehearsed.
    #[tsify(type = "string | null")]
    obstacle: Option<String>,
    diagnostics: Vec<Diagnostic>,
}

fn find<'a>(rules: &'a [Rule], name: &str) -> Option<&'a Rule> {
    rules.iter().find(|rule| rule.name == name)
}

fn has(values: &Pairs, name: &str) -> bool {
    values.iter().any(|(own, _)| own == name)
}

pub fn values(request: TestRequest) -> TestValues {
    let TestRequest { rules, earlier_rules, presets, preset, given, is_classic, active } = request;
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

    let claim = |preset| format!("would claim a prebuild of the preset \"{preset}\"");
    match &active {
        Some(active) if active.is_tested => {
            result.diagnostics.extend(active.avoid_claim(&mut result.fresh, false).map(|preset| {
                Diagnostic::error(Code::TestImpossible, format!("the test's workspace {}", claim(preset))).detail(
                    "That would take it from the developers, and prove no fresh build. Give the test other \
                     values, or test a version before it is active.",
                )
            }));
        }
        Some(active) if earlier_rules.is_some() => {
            result.obstacle = active.avoid_claim(&mut result.earlier, true).map(claim);
        }
        _ => {}
    }
    result
}

/// The addresses that Terraform acted on in one build. A replacement is in both.
#[derive(Default, Deserialize, Tsify)]
pub struct Applied {
    created: Vec<String>,
    deleted: Vec<String>,
}

/// The builds of a rehearsal, as far as they have run.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Upgrade {
    first_start: Applied,
    first_stop: Applied,
    update: Applied,
    #[serde(default)]
    second_stop: Option<Applied>,
}

#[derive(Debug, PartialEq, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TestLoss {
    address: String,
    /// If not, it was made anew: its provider no longer found the old one.
    is_destroyed: bool,
    /// The risks whose acceptance lets it through, the one to show first. A doubt is never among them.
    ids: [String; 2],
}

/// The resources that outlived a stop on the earlier version, may hold data, and did not outlive the update.
pub fn losses(Upgrade { first_start, first_stop, update, second_stop }: Upgrade) -> Vec<TestLoss> {
    let second_stop = second_stop.unwrap_or_default();
    let at_stop = second_stop.deleted.iter().filter(|it| !update.created.contains(it));
    let destroyed: Vec<_> = update.deleted.iter().chain(at_stop).collect();
    let made_anew = (update.created.iter().chain(&second_stop.created))
        .filter(|it| first_start.created.contains(it) && !destroyed.contains(it));
    // What a mere stop makes or destroys never lasted.
    let lasted = |it: &&String| !first_stop.created.contains(it) && !first_stop.deleted.contains(it);
    let loss = |written: &String| {
        let address = parse_expression(written).ok().as_ref().and_then(Address::read);
        let kind = address.as_ref().map(Address::kind);
        let block = address.as_ref().map_or(written.clone(), Address::block);
        kind.is_none_or(|kind| catalogue::resource(kind).holds != Holds::Nothing).then(|| TestLoss {
            address: written.clone(),
            is_destroyed: destroyed.contains(&written),
            ids: [RiskCode::ResourceDestroyed, RiskCode::ResourceReplaced].map(|code| code.id(&block)),
        })
    };
    destroyed.iter().copied().chain(made_anew).filter(lasted).filter_map(loss).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn what_lasted_and_is_destroyed_or_made_anew_is_lost() {
        let [disk, machine] = [r#"docker_volume.home["a"]"#, "docker_container.machine[0]"];
        let lost = |created: &[&str], deleted: &[&str]| {
            let builds = json!({ "firstStart": { "created": [disk, machine], "deleted": [] },
                "firstStop": { "created": [], "deleted": [machine] },
                "update": { "created": created, "deleted": deleted } });
            json!(losses(serde_json::from_value(builds).unwrap()))
        };
        let ids = ["resource-destroyed:docker_volume.home", "resource-replaced:docker_volume.home"];
        let loss = |is_destroyed| json!([{ "address": disk, "isDestroyed": is_destroyed, "ids": ids }]);
        assert_eq!(lost(&[machine, "docker_volume.added"], &[]), json!([]));
        assert_eq!(lost(&[machine, disk], &[disk]), loss(true));
        assert_eq!(lost(&[machine, disk], &[]), loss(false));
    }

    #[test]
    fn no_prebuild_is_claimed() {
        let with = |is_tested: bool, defaults: Value| {
            let rules = json!([{ "name": "size", "type": "string", "required": false, "mutable": true,
                "ephemeral": false, "isMultiSelect": false, "options": [] }]);
            let given = json!([["size", "l"]]);
            let presets = json!([{ "name": "Big", "values": given, "hasPrebuilds": true }]);
            let request = json!({ "rules": rules, "earlierRules": rules, "presets": [], "given": given,
                "isClassic": false, "active": { "isTested": is_tested, "presets": presets, "defaults": defaults } });
            let TestValues { fresh, earlier, obstacle, diagnostics, .. } =
                values(serde_json::from_value(request).unwrap());
            (
                fresh.len(),
                earlier.len(),
                obstacle.is_some(),
                diagnostics.iter().any(|it| it.is(Code::TestImpossible)),
            )
        };
        assert_eq!(with(true, json!([["size", "l"]])), (0, 1, false, false));
        assert_eq!(with(true, json!([["size", "s"]])), (1, 1, false, true));
        assert_eq!(with(false, json!([["size", "s"]])), (1, 0, false, false));
        assert_eq!(with(false, json!([])), (1, 1, true, false));
    }
}
