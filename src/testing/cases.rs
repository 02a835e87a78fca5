//! The workspaces of a test, and what stands in their way.

use super::covering::Covering;
use super::forms::Version;
use super::prebuilds::avoid_claim;
use super::request::{Cover, FreshTrial, Preset, TestCase, TestRequest, UpdateTrial};
use super::updates::Route;
use super::usage::{Usage, without_options};
use crate::diagnostic::prose::{counted, list, nearest};
use crate::diagnostic::{Code, Diagnostic, Term};
use crate::diff::Snapshot;
use crate::identity::Strings;

/// One case for each preset, or one for none.
pub fn plan(request: &TestRequest) -> Vec<TestCase> {
    let built = [Some(&request.tested), request.active.as_ref(), request.oldest.as_ref()];
    let variables = built.map(|it| it?.snapshot.as_ref().map(Snapshot::values));
    let version = |at: usize| Some(Version::new(built[at]?, variables[at].as_ref(), request.is_classic));
    let tested = Version::new(&request.tested, variables[0].as_ref(), request.is_classic);
    let planner = Planner { request, tested, active: version(1), oldest: version(2) };

    let mut presets: Vec<&Preset> = Vec::new();
    let all =
        request.tested.presets.iter().map(|it| &it.name).filter(|_| request.cover == Some(Cover::Presets));
    for name in request.presets.iter().chain(all) {
        let own = &request.tested.presets;
        let found = own
            .iter()
            .find(|it| it.name == *name)
            .or(own.iter().find(|it| it.name.eq_ignore_ascii_case(name)));
        match found {
            Some(preset) if presets.iter().any(|it| it.name == preset.name) => {}
            Some(preset) => presets.push(preset),
            None => return vec![TestCase { diagnostics: vec![no_preset(name, own)], ..TestCase::default() }],
        }
    }
    let covers = request.cover == Some(Cover::InUse);
    let mut cases = vec![planner.case(presets.first().copied(), covers)];
    cases.extend(presets.iter().skip(1).map(|it| planner.case(Some(it), false)));
    let of_run = planner.unknown_names().into_iter().chain(planner.claims(&cases));
    cases[0].diagnostics.splice(..0, of_run.collect::<Vec<_>>());
    cases
}

fn no_preset(wanted: &str, presets: &[Preset]) -> Diagnostic {
    let names: Vec<_> = presets.iter().map(|it| it.name.clone()).collect();
    let detail =
        if names.is_empty() { "It has none.".to_owned() } else { format!("Its presets: {}.", list(&names)) };
    Diagnostic::error(Code::TestParameters, format!("the version has no preset \"{wanted}\"")).detail(detail)
}

fn incomplete(summary: String, detail: &str) -> Diagnostic {
    Diagnostic::warning(Code::TestIncomplete, summary).detail(detail)
}

/// The required parameters that surely have no value.
fn missing(version: &Version, values: &Strings) -> Vec<String> {
    let form = version.form(values);
    // A given value may switch an assumed parameter off, which only Coder can tell.
    let required =
        form.fields.iter().filter(|(_, it)| it.rule.required && (!it.is_assumed || values.is_empty()));
    required.map(|(name, _)| name.clone()).filter(|name| !values.contains_key(name)).collect()
}

struct Planner<'a> {
    request: &'a TestRequest,
    tested: Version<'a>,
    active: Option<Version<'a>>,
    oldest: Option<Version<'a>>,
}

impl<'a> Planner<'a> {
    fn case(&self, preset: Option<&Preset>, covers: bool) -> TestCase {
        let mut wanted = preset.map_or_else(Strings::new, |it| it.values.clone());
        wanted.extend(self.request.given.clone());
        let mut case = TestCase { preset: preset.map(|it| it.name.clone()), ..TestCase::default() };
        if covers {
            let mut fixed = without_options(&self.tested, &wanted, &wanted);
            fixed.extend(self.request.given.clone());
            let wanted = self.tested.settle(&Strings::new(), &wanted);
            self.cover(&mut case, &wanted, &fixed);
            case.updates = self.updates_in_use(&wanted, &fixed);
        } else {
            case.updates.extend(self.route_from_active().map(|it| it.towards(&wanted).0));
            case.fresh.push(FreshTrial { values: wanted, ..FreshTrial::default() });
        }
        for trial in &mut case.fresh {
            trial.obstacle = avoid_claim(self.tested.built, &mut trial.values, false);
        }
        let obstacle = self.obstacle(&case);
        case.diagnostics.extend(obstacle);
        case
    }

    /// The values of the workspaces on one version, or on any.
    fn workspaces(&self, version: Option<&Version>) -> Vec<&'a Strings> {
        let own = self
            .request
            .workspaces
            .iter()
            .filter(|it| version.is_none_or(|version| it.version_id == version.built.id));
        own.filter_map(|it| it.values.as_ref()).collect()
    }

    /// `wanted` is for a preset's workspace, or for the only one where no option is in use.
    fn cover(&self, case: &mut TestCase, wanted: &Strings, fixed: &Strings) {
        let (version, workspaces) = (&self.tested, self.workspaces(None));
        let mut usage = Usage::of(version, &workspaces, fixed);
        if let Some(active) = &self.active {
            for new_default in
                &version.choices(&version.settle(&Strings::new(), fixed)) - &active.choices(&Strings::new())
            {
                usage.options.entry(new_default).or_default();
            }
        }
        let mut covering =
            Covering { version, usage: &usage, fixed, left: usage.options.keys().cloned().collect() };
        let mut all = Vec::new();
        if case.preset.is_some() {
            covering.left = &covering.left - &version.choices(wanted);
            all.push(wanted.clone());
        }
        all.extend(covering.cover());
        if all.is_empty() {
            all.push(wanted.clone());
        }
        let trial =
            |values| FreshTrial { options: usage.among(version.choices(&values)), values, obstacle: None };
        case.fresh = all.into_iter().map(trial).collect();

        let left: Vec<_> = (usage.among(covering.left).iter())
            .map(|it| {
                format!("\"{}\" of \"{}\" ({})", it.value, it.parameter, counted(it.workspaces, "workspace"))
            })
            .collect();
        if !left.is_empty() {
            let detail =
                format!("A value from {} holds for every workspace of the test.", Term::TestParameters);
            case.diagnostics
                .push(incomplete(format!("the test leaves out options in use: {}", list(&left)), &detail));
        }
        if !usage.unseen.is_empty() {
            let names: Vec<_> = usage.unseen.iter().map(|it| format!("\"{it}\"")).collect();
            let detail =
                "They depend on what people have typed, or on something that cannot be worked out here.";
            case.diagnostics
                .push(incomplete(format!("the test may leave out options of {}", list(&names)), detail));
        }
        let unread = self.request.workspaces.len() - workspaces.len();
        if unread > 0 {
            let summary = format!(
                "the test may leave out options of {}, whose values cannot be read",
                counted(unread, "workspace")
            );
            case.diagnostics
                .push(incomplete(summary, "Only an owner of the deployment may read a dormant workspace's."));
        }
    }

    fn route_from_active(&self) -> Option<Route<'_, 'a>> {
        let old = self.active.as_ref().filter(|_| self.request.rehearses_updates)?;
        Some(Route { old, new: &self.tested, active: None })
    }

    /// The update that a test with no cover has, one from the oldest version, and one for each question.
    fn updates_in_use(&self, wanted: &Strings, fixed: &Strings) -> Vec<UpdateTrial> {
        let mut all = Vec::new();
        if let Some(route) = self.route_from_active() {
            let (plain, is_answered) = route.towards(wanted);
            let usage = Usage::of(route.old, &self.workspaces(None), fixed);
            // If no answer gets it through, the workspaces that people have may do better.
            let (mut trials, spare) =
                if is_answered { (vec![plain], None) } else { (Vec::new(), Some(plain)) };
            trials.extend(route.in_use(&usage, fixed, &trials));
            all.extend(if trials.is_empty() { Vec::from_iter(spare) } else { trials });
        }
        if let Some(old) = self.oldest.as_ref().filter(|_| self.request.rehearses_updates) {
            let route = Route { old, new: &self.tested, active: self.request.active.as_ref() };
            let mut trials = route.in_use(&Usage::of(old, &self.workspaces(Some(old)), fixed), fixed, &[]);
            let is_possible = |it: &UpdateTrial| missing(old, &it.values).is_empty();
            let obstacle = match trials.iter().any(is_possible) {
                true => None,
                false if trials.is_empty() => {
                    Some("has no values with which it could be made and updated".to_owned())
                }
                false => Some(format!("needs a value for {}", list(&missing(old, &trials[0].values)))),
            };
            trials.retain(is_possible);
            all.extend(trials);
            all.extend(obstacle.map(|it| UpdateTrial {
                from: old.built.id.clone(),
                obstacle: Some(it),
                ..UpdateTrial::default()
            }));
        }
        all
    }

    /// What keeps a case from making any workspace.
    fn obstacle(&self, case: &TestCase) -> Option<Diagnostic> {
        let needs = |whose: &str, names: Vec<String>, way_out: String| {
            let summary = format!("{whose} needs a value for {}", list(&names));
            let detail = format!("Give it with {}{way_out}.", Term::TestParameters);
            (!names.is_empty()).then(|| Diagnostic::error(Code::TestParameters, summary).detail(detail))
        };
        let of_fresh = |trial: &FreshTrial| {
            let guarded = self.tested.undeletable(&trial.values).map(|why| {
                Diagnostic::error(Code::TestImpossible, format!("the test's workspace {why}"))
                    .detail("Remove prevent_destroy, or publish without a test.")
            });
            guarded.or_else(|| needs("the test", missing(&self.tested, &trial.values), String::new()))
        };
        let of_update = |trial: &UpdateTrial| {
            let active =
                self.active.as_ref().filter(|it| it.built.id == trial.from && trial.obstacle.is_none())?;
            let whose = "the test of an update from the active version";
            needs(whose, missing(active, &trial.values), format!(", or choose {}", Term::NoUpgrade))
        };
        case.fresh.iter().find_map(of_fresh).or_else(|| case.updates.iter().find_map(of_update))
    }

    /// A workspace that would claim a prebuild is skipped, unless it was asked for by name or there is no other.
    fn claims(&self, cases: &[TestCase]) -> Option<Diagnostic> {
        let trials = || cases.iter().flat_map(|it| &it.fresh);
        let obstacle = trials().find_map(|it| it.obstacle.as_ref())?;
        let has_others = self.request.cover.is_some() && trials().any(|it| it.obstacle.is_none());
        let error = Diagnostic::error(Code::TestImpossible, format!("the test's workspace {obstacle}")).detail(
            "That would take it from the developers, and prove no fresh build. Give the test other values, or test a \
             version before it is active.",
        );
        (!has_others).then_some(error)
    }

    fn unknown_names(&self) -> Vec<Diagnostic> {
        let given = &self.request.given;
        let forms: Vec<_> = [Some(&self.tested), self.active.as_ref(), self.oldest.as_ref()]
            .into_iter()
            .flatten()
            .map(|it| it.form(given))
            .collect();
        let warn = |name: &String| {
            let hint = nearest(name, forms[0].fields.keys().map(String::as_str))
                .map_or("Coder drops it, unless another value switches it on.".to_owned(), |near| {
                    format!("Did you mean \"{near}\"?")
                });
            Diagnostic::warning(Code::TestParameters, format!("the version shows no parameter \"{name}\""))
                .detail(hint)
        };
        given.keys().filter(|name| forms.iter().all(|it| !it.fields.contains_key(*name))).map(warn).collect()
    }
}
