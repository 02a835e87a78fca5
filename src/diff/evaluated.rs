//! What evaluation says of snapshots, without their secrets.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::shown::secrets_of;
use super::{Snapshot, WorkspaceFilter};
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::{Strings, Values};
use crate::risk::acceptance::Acceptances;
use crate::risk::{Built, Change, Risk, Surroundings, for_change};
use crate::terraform::Secrets;
use crate::workspace::rule::EvaluatedParameter;
use crate::workspace::{self, Answers, Inventory, Object, Program, Sources};

pub fn sources<'a>(snapshot: &'a Snapshot, values: &'a Values) -> Sources<'a> {
    Sources {
        contents: &snapshot.contents,
        modules: &snapshot.modules,
        values,
        unknown_values: snapshot.unknown_values.as_deref().unwrap_or_default(),
        unknown_files: snapshot.unknown_files.as_deref().unwrap_or_default(),
    }
}

pub fn programs<'a>([before, after]: [&'a Snapshot; 2], [old, new]: [&'a Values; 2]) -> [Program<'a>; 2] {
    Program::pair([sources(before, old), sources(after, new)])
}

/// Gives risks their acceptances, and takes the secrets out of them.
struct Finisher<'a> {
    /// The active version and the new one.
    programs: &'a [Program<'a>; 2],
    acceptances: OnceCell<Acceptances>,
    provisioner_tags: Option<&'a Strings>,
    secrets: &'a Secrets,
}

impl Finisher<'_> {
    fn finish(&self, mut risks: Vec<Risk>) -> Vec<Risk> {
        for risk in &mut risks {
            let acceptances = self.acceptances.get_or_init(|| Acceptances::new(self.programs));
            risk.accept = acceptances.of(&risk.id, self.provisioner_tags);
        }
        self.secrets.screen(risks.iter_mut().flat_map(|it| {
            let texts = [&mut it.id, &mut it.accept, &mut it.summary, &mut it.detail];
            texts.into_iter().chain(&mut it.instances).chain(&mut it.asks_for).chain(&mut it.renamed_to)
        }));
        risks
    }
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

pub fn acceptance(SeenLoss { id, base, after }: &SeenLoss) -> String {
    let (Some(base), Some(after)) = (base, after) else { return for_change(id, "") };
    Acceptances::new(&programs([base, after], [&base.values(), &after.values()])).of(id, None)
}

/// A misspelt name would narrow nothing, and pass for a workspace that is fine.
pub fn unknown_parameters(given: &Strings, program: &Program) -> Vec<Diagnostic> {
    let parameters = Inventory::at_start(program, &Answers::of(given)).parameters;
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

pub fn parameters(snapshot: &Snapshot) -> Vec<EvaluatedParameter> {
    let values = snapshot.values();
    let mut parameters = workspace::parameters(&Program::new(sources(snapshot, &values)));
    secrets_of(&[snapshot]).screen(parameters.iter_mut().flat_map(EvaluatedParameter::texts));
    parameters
}

pub fn check(snapshot: &Snapshot) -> Vec<Diagnostic> {
    checked_by(&workspace::check, snapshot)
}

pub fn check_quickly(snapshot: &Snapshot) -> Vec<Diagnostic> {
    checked_by(&workspace::check_quickly, snapshot)
}

/// A version, and what its test is given.
#[derive(Deserialize, Tsify)]
pub struct EarlyTest {
    snapshot: Snapshot,
    /// A value is null while it is not known.
    #[tsify(type = "Record<string, string | null>")]
    parameters: BTreeMap<String, Option<String>>,
    #[serde(default)]
    preset: Option<String>,
}

pub fn check_test(EarlyTest { snapshot, parameters, preset }: &EarlyTest) -> Vec<Diagnostic> {
    checked_by(&|program| workspace::check_test(program, parameters, preset.as_deref()), snapshot)
}

fn checked_by(check: &dyn Fn(&Program) -> Vec<Diagnostic>, snapshot: &Snapshot) -> Vec<Diagnostic> {
    let values = snapshot.values();
    let mut warnings = check(&Program::new(sources(snapshot, &values)));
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
    pub before: Option<Snapshot>,
    #[tsify(type = "Snapshot | null")]
    pub after: Option<Snapshot>,
    /// The active version, from which acceptances are worked out. By default, `before`.
    #[serde(default)]
    pub base: Option<Snapshot>,
    pub is_classic: bool,
    #[serde(default)]
    pub built: Option<[Built; 2]>,
    /// Those that `before` and `after` were given, if they are known.
    #[serde(default)]
    #[tsify(type = "[Record<string, string>, Record<string, string>]")]
    pub provisioner_tags: Option<[Strings; 2]>,
    /// The values of some workspaces. Null where they cannot be read.
    #[tsify(type = "(Record<string, string> | null)[]")]
    pub workspaces: Vec<Option<Strings>>,
    /// In the same order: all the values that the update carries, where they are not those that made the state.
    #[serde(default)]
    #[tsify(type = "(Record<string, string> | null)[]")]
    pub sent: Vec<Option<Strings>>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Assessed {
    /// For any workspace.
    pub risks: Vec<Risk>,
    /// If not, every workspace has exactly those.
    depends_on_values: bool,
    /// What Coder found in the two versions would tell more.
    is_unsettled: bool,
    /// For each of the given workspaces.
    pub workspaces: Vec<Vec<Risk>>,
}

pub fn assess(
    Update { before, after, base, is_classic, built, provisioner_tags, workspaces, sent }: &Update,
) -> Assessed {
    let (Some(before), Some(after)) = (before, after) else {
        return Assessed {
            risks: vec![Risk::of_unreadable_files()],
            depends_on_values: false,
            is_unsettled: false,
            workspaces: Vec::new(),
        };
    };
    let (old, new, active) = (before.values(), after.values(), base.as_ref().map(Snapshot::values));
    let pair = programs([before, after], [&old, &new]);
    let from_base =
        base.as_ref().zip(active.as_ref()).map(|(base, values)| programs([base, after], [values, &new]));
    let provisioner_tags = provisioner_tags.as_ref();
    let change =
        Change::new(&pair, Surroundings { is_classic: *is_classic, built: built.as_ref(), provisioner_tags });
    let finisher = Finisher {
        programs: from_base.as_ref().unwrap_or(&pair),
        acceptances: OnceCell::new(),
        provisioner_tags: provisioner_tags.filter(|[before, after]| before != after).map(|[_, after]| after),
        secrets: &secrets_of(&[before, after]),
    };
    let any = change.for_any();
    let risks_of = |(at, had): (usize, &Option<Strings>)| {
        let sent = sent.get(at).and_then(Option::as_ref);
        finisher
            .finish(had.as_ref().map_or_else(|| any.without_values(), |had| change.narrow(&any, had, sent)))
    };
    Assessed {
        workspaces: workspaces.iter().enumerate().map(risks_of).collect(),
        is_unsettled: any.risks.iter().any(Risk::is_unsettled),
        depends_on_values: any.depends_on_values(),
        risks: finisher.finish(any.risks),
    }
}

/// The risks of a comparison, and warnings about the values that it is narrowed to.
pub fn compare(
    sides: [&Snapshot; 2],
    values: &[Values; 2],
    secrets: &Secrets,
    filter: &WorkspaceFilter,
) -> (Vec<Risk>, Vec<Diagnostic>) {
    let pair = programs(sides, values.each_ref());
    let doubts = filter.parameters.iter().flat_map(|given| unknown_parameters(given, &pair[0])).collect();
    let is_classic = filter.classic_parameter_flow == Some(true);
    let change = Change::new(&pair, Surroundings { is_classic, ..Surroundings::default() });
    let risks = match &filter.parameters {
        Some(had) => change.for_workspace(had, None),
        None => change.for_any().risks,
    };
    let finisher =
        Finisher { programs: &pair, acceptances: OnceCell::new(), provisioner_tags: None, secrets };
    (finisher.finish(risks), doubts)
}
