//! What evaluation says of snapshots, without their secrets.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::shown::secrets_of;
use super::{Audience, Snapshot};
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::partial::Val;
use crate::identity::{Strings, Values, pairs};
use crate::risk::acceptance::{self, Acceptances};
use crate::risk::{Built, Change, Risk};
use crate::terraform::Secrets;
use crate::tree::Host;
use crate::workspace::form::Form;
use crate::workspace::rule::EvaluatedParameter;
use crate::workspace::{self, Inventory, Object, Program};

pub fn programs<'a>(
    [before, after]: [&'a Snapshot; 2],
    [old, new]: &[Values; 2],
    host: &'a dyn Host,
) -> [Program<'a>; 2] {
    [Program::new(&before.contents, old, old, host), Program::new(&after.contents, new, old, host)]
}

/// With their acceptances, and without secrets.
pub fn finished(mut risks: Vec<Risk>, acceptances: &Acceptances, secrets: &Secrets) -> Vec<Risk> {
    for risk in &mut risks {
        risk.accept = acceptances.of(&risk.id);
    }
    secrets.screen(risks.iter_mut().flat_map(|it| {
        [&mut it.id, &mut it.accept, &mut it.summary, &mut it.detail].into_iter().chain(&mut it.instances)
    }));
    risks
}

/// A loss that only a test has seen.
#[derive(Deserialize, Tsify)]
pub struct SeenLoss {
    /// Such as `resource-destroyed:docker_volume.home`.
    id: String,
    /// The active version. Either is null if its files cannot be read.
    #[tsify(type = "Snapshot | null")]
    base: Option<Snapshot>,
    #[tsify(type = "Snapshot | null")]
    after: Option<Snapshot>,
}

pub fn acceptance(SeenLoss { id, base, after }: &SeenLoss, host: &dyn Host) -> String {
    let (Some(base), Some(after)) = (base, after) else { return acceptance::acceptance(id, "") };
    let [base, new] = programs([base, after], &[base.values(), after.values()], host);
    Acceptances::new(&base, &new).of(id)
}

/// A misspelt name would narrow nothing, and pass for a workspace that is fine.
pub fn unknown_parameters(given: &Strings, program: &Program) -> Vec<Diagnostic> {
    let answers = Val::object(pairs(given).map(|(name, value)| (name.into(), value.into())).collect());
    let parameters = Inventory::at_start(program, &answers).parameters;
    let names = || parameters.iter().filter_map(Object::name);
    let warn = |name: &String| {
        let hint = nearest(name, names()).map(|near| format!("Did you mean \"{near}\"?"));
        Diagnostic::warning(
            Code::ParameterUnknown,
            format!("the earlier version shows no parameter \"{name}\""),
        )
        .detail(hint.unwrap_or_default())
    };
    given.keys().filter(|name| names().all(|it| it != *name)).map(warn).collect()
}

pub fn parameters(snapshot: &Snapshot, host: &dyn Host) -> Vec<EvaluatedParameter> {
    let values = snapshot.values();
    let mut parameters = workspace::parameters(&Program::new(&snapshot.contents, &values, &values, host));
    let texts = parameters.iter_mut().flat_map(|it| {
        let options =
            it.options.iter_mut().flatten().flat_map(|option| [&mut option.name, &mut option.value]);
        [&mut it.name, &mut it.kind, &mut it.default].into_iter().flatten().chain(options)
    });
    secrets_of(&[snapshot]).screen(texts);
    parameters
}

pub fn check(snapshot: &Snapshot, host: &dyn Host) -> Vec<Diagnostic> {
    let values = snapshot.values();
    let mut warnings = workspace::check(&Program::new(&snapshot.contents, &values, &values, host));
    if !warnings.is_empty() {
        secrets_of(&[snapshot]).screen(warnings.iter_mut().flat_map(|it| [&mut it.summary, &mut it.detail]));
    }
    warnings
}

/// An update from one version to another. Each has its values already.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Update {
    /// Either is null if its files cannot be read.
    #[tsify(type = "Snapshot | null")]
    before: Option<Snapshot>,
    #[tsify(type = "Snapshot | null")]
    after: Option<Snapshot>,
    /// The active version, from which acceptances are worked out. By default, `before`.
    #[serde(default)]
    base: Option<Snapshot>,
    is_classic: bool,
    #[serde(default)]
    built: Option<[Built; 2]>,
    /// The values of some workspaces. Null where they cannot be read.
    #[tsify(type = "(Record<string, string> | null)[]")]
    workspaces: Vec<Option<Strings>>,
    /// In the same order: all the values that the update carries, where they are not those that made the state.
    #[serde(default)]
    #[tsify(type = "(Record<string, string> | null)[]")]
    sent: Vec<Option<Strings>>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Assessed {
    /// For any workspace.
    risks: Vec<Risk>,
    /// If not, every workspace has exactly those.
    depends_on_values: bool,
    /// What Coder found in the two versions would tell more.
    is_unsettled: bool,
    /// For each of the given workspaces.
    workspaces: Vec<Vec<Risk>>,
}

pub fn assess(
    Update { before, after, base, is_classic, built, workspaces, sent }: &Update,
    host: &dyn Host,
) -> Assessed {
    let (Some(before), Some(after)) = (before, after) else {
        return Assessed {
            risks: vec![Risk::of_unreadable_files()],
            depends_on_values: false,
            is_unsettled: false,
            workspaces: Vec::new(),
        };
    };
    let [old, new] = programs([before, after], &[before.values(), after.values()], host);
    let (change, secrets) = (
        Change { old: &old, new: &new, is_classic: *is_classic, built: built.as_ref() },
        secrets_of(&[before, after]),
    );
    let base = base.as_ref().map(|it| Program::new(&it.contents, &it.values(), &it.values(), host));
    let acceptances = Acceptances::new(base.as_ref().unwrap_or(&old), &new);
    let any = change.assess(None);
    let risks_of = |values: &Option<Strings>| {
        values.as_ref().map_or_else(|| any.without_values(), |it| change.narrow(&any, it))
    };
    let workspaces = workspaces
        .iter()
        .enumerate()
        .map(|(at, values)| {
            finished(
                risks_of(sent.get(at).filter(|it| it.is_some()).unwrap_or(values)),
                &acceptances,
                &secrets,
            )
        })
        .collect();
    let is_unsettled = built.is_none() && any.risks.iter().any(Risk::is_unsettled);
    Assessed {
        is_unsettled,
        risks: finished(any.risks, &acceptances, &secrets),
        depends_on_values: any.depends_on_values,
        workspaces,
    }
}

/// Nothing is screened here, so the snapshot must be one whose secrets are masked already.
pub fn form(snapshot: &Snapshot, answers: &Strings, host: &dyn Host) -> Form {
    let values = snapshot.values();
    let answers = Val::object(pairs(answers).map(|(name, value)| (name.into(), value.into())).collect());
    workspace::form::form(&Program::new(&snapshot.contents, &values, &values, host), &answers)
}

/// The risks of a comparison, and warnings about the values that it is narrowed to.
pub fn compare(
    sides: [&Snapshot; 2],
    values: &[Values; 2],
    secrets: &Secrets,
    audience: &Audience,
    host: &dyn Host,
) -> (Vec<Risk>, Vec<Diagnostic>) {
    let [old, new] = programs(sides, values, host);
    let doubts = audience.parameters.iter().flat_map(|given| unknown_parameters(given, &old)).collect();
    let change = Change {
        old: &old,
        new: &new,
        is_classic: audience.classic_parameter_flow == Some(true),
        built: None,
    };
    (
        finished(change.assess(audience.parameters.as_ref()).risks, &Acceptances::new(&old, &new), secrets),
        doubts,
    )
}
