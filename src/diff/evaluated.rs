//! What evaluation says of snapshots, without their secrets.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::Snapshot;
use super::shown::secrets_of;
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::partial::Val;
use crate::identity::{Strings, Values, pairs};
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

pub fn screened(mut risks: Vec<Risk>, secrets: &Secrets) -> Vec<Risk> {
    secrets.screen(risks.iter_mut().flat_map(|it| [&mut it.id, &mut it.summary, &mut it.detail]));
    risks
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
    is_classic: bool,
    #[serde(default)]
    built: Option<[Built; 2]>,
    /// The values of some workspaces. Null where they cannot be read.
    #[tsify(type = "(Record<string, string> | null)[]")]
    workspaces: Vec<Option<Strings>>,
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

pub fn assess(Update { before, after, is_classic, built, workspaces }: &Update, host: &dyn Host) -> Assessed {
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
    let any = change.assess(None);
    let risks_of = |values: &Option<Strings>| {
        values.as_ref().map_or_else(|| any.without_values(), |it| change.narrow(&any, it))
    };
    let workspaces = workspaces.iter().map(|values| screened(risks_of(values), &secrets)).collect();
    let is_unsettled = built.is_none() && any.risks.iter().any(Risk::is_unsettled);
    Assessed {
        is_unsettled,
        risks: screened(any.risks, &secrets),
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
