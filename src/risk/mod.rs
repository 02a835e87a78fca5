//! What in a change could hurt a workspace that updates.
//!
//! Both versions are evaluated with every parameter unknown, so what is untouched compares equal at once.
//! Only where a difference hinges on a parameter are its options tried, one by one.

pub mod acceptance;
mod code;
mod modules;
mod parameters;
pub mod rehearsal;
mod resources;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::Location;
use crate::diagnostic::prose::list;
use crate::hcl::partial::Val;
use crate::identity::{Strings, pairs};
use crate::order::{Gather, Order};
use crate::workspace::rule::Rule;
use crate::workspace::{Circumstances, Inventory, Program, facts};
pub use code::RiskCode;
pub use modules::Built;

/// How many sets of values are tried, and how much work they may take together.
const MOST_TRIALS: usize = 256;
const MOST_WORK: usize = 128 << 20;

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Stuck,
    LosesData,
    MayLoseData,
    Asks,
    Unknown,
    Fine,
}

/// What would turn a doubt into an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Settlement {
    /// The variables and files that are not known until Terraform applies.
    Values,
    /// Coder's own lists, once both versions are built.
    Build,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Risk {
    /// The code and its subject, such as `option-removed:region`. As an acceptance, it holds for good.
    pub id: String,
    /// `ID@DIGEST`, which accepts this change to this subject and no later one.
    pub accept: String,
    pub code: RiskCode,
    /// What it does to a workspace that it applies to.
    pub outcome: Outcome,
    pub summary: String,
    /// The way out.
    pub detail: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Its subject is gone, so the location is in the earlier version.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gone: bool,
    /// The addresses of the instances that are hurt, with their keys. Empty where the subject says it all.
    #[serde(default)]
    pub instances: Vec<String>,
    /// For `asks`: the parameters to which an answer could be given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks_for: Vec<String>,
    /// For `value-lost`: the parameter that takes the subject's place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_to: Option<String>,
    /// Set if it is a mere doubt, which this would settle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled_by: Option<Settlement>,
}

pub struct Finding {
    risk: Risk,
    /// The unknowns that it is not sure without.
    hinges: Val,
    /// It applies only to workspaces with certain values.
    is_selective: bool,
}

impl Finding {
    fn new(
        outcome: Outcome,
        code: RiskCode,
        subject: &str,
        summary: String,
        detail: impl Into<String>,
    ) -> Self {
        let risk = Risk {
            id: code.id(subject),
            accept: acceptance::acceptance(&code.id(subject), ""),
            code,
            instances: Vec::new(),
            asks_for: Vec::from_iter((outcome == Outcome::Asks).then(|| subject.to_owned())),
            renamed_to: None,
            settled_by: (code == RiskCode::ModuleChanged).then_some(Settlement::Build),
            outcome,
            summary,
            detail: detail.into(),
            location: None,
            gone: false,
        };
        Self { risk, hinges: Val::Null, is_selective: false }
    }

    fn at(mut self, location: Option<Location>) -> Self {
        self.risk.location = location;
        self
    }

    fn gone(mut self, is_gone: bool) -> Self {
        self.risk.gone = is_gone;
        self
    }

    fn hinges_on_values(&self) -> bool {
        facts::parameters_in(&self.hinges).next().is_some()
    }

    fn hinging_on(self, values: &[&Val]) -> Self {
        Self { hinges: Val::list(values.iter().copied().cloned().collect()), ..self }
    }
}

/// Names what the values depend on.
fn unseen(values: &[&Val]) -> String {
    let all = Val::list(values.iter().copied().cloned().collect());
    list(&all.causes().iter().map(|cause| cause.to_string()).collect::<Vec<_>>())
}

/// One version, for one workspace.
struct Side<'a> {
    started: Inventory<'a>,
    stopped: Inventory<'a>,
}

pub struct Change<'a> {
    pub old: &'a Program<'a>,
    pub new: &'a Program<'a>,
    pub is_classic: bool,
    /// What Coder found in the two versions, if both are built.
    pub built: Option<&'a [Built; 2]>,
}

#[derive(Debug, Default)]
pub struct Assessment {
    /// Worst first.
    pub risks: Vec<Risk>,
    /// If not, every workspace has exactly these risks.
    pub depends_on_values: bool,
    /// Those that apply whatever a workspace's values are.
    common: Vec<Risk>,
    /// Those to resources, if no value bears on them.
    to_resources: Option<Vec<Risk>>,
}

impl Risk {
    /// Whether Coder's own lists, once both versions are built, could tell more.
    pub fn is_unsettled(&self) -> bool {
        self.settled_by == Some(Settlement::Build)
    }

    fn unreadable(subject: &str, summary: &str, detail: &str) -> Self {
        Finding::new(Outcome::Unknown, RiskCode::Unreadable, subject, summary.to_owned(), detail).risk
    }

    pub fn of_unreadable_files() -> Self {
        Self::unreadable(
            "files",
            "the files of one of the two versions cannot be read",
            "Try the update on a workspace.",
        )
    }
}

impl Assessment {
    /// The risks of a workspace whose values cannot be read.
    pub fn without_values(&self) -> Vec<Risk> {
        let doubt = self.depends_on_values.then(|| {
            Risk::unreadable(
                "values",
                "the workspace's values cannot be read",
                "Only an owner of the deployment may read a dormant workspace's.",
            )
        });
        self.common.iter().cloned().chain(doubt).collect()
    }
}

struct Trial {
    findings: Vec<Finding>,
    /// Those of the earlier version.
    rules: Vec<Rule>,
    to_resources: Option<Vec<Risk>>,
    work: usize,
}

impl Change<'_> {
    /// For a workspace that has `values`, and otherwise the defaults. Without any, for all workspaces.
    pub fn assess(&self, values: Option<&Strings>) -> Assessment {
        self.explore(values, None)
    }

    /// As `assess`, but with what `any` has settled for all workspaces. Resources are most of the work.
    pub fn narrow(&self, any: &Assessment, values: &Strings) -> Vec<Risk> {
        self.explore(Some(values), any.to_resources.as_deref()).risks
    }

    fn explore(&self, values: Option<&Strings>, settled: Option<&[Risk]>) -> Assessment {
        let (old, new) = (self.old, self.new);
        let is_same =
            old.contents.content_hash == new.contents.content_hash && old.variables == new.variables;
        if is_same || old.modules.is_empty() {
            return Assessment::default();
        }
        let mut assessment = Assessment::default();
        let mut queue = std::collections::VecDeque::from([values.cloned().unwrap_or_default()]);
        let (mut trials, mut work) = (1, 0);
        while let Some(given) = queue.pop_front() {
            let Trial { findings, rules, to_resources, work: spent } =
                self.attempt(&given, values.is_none(), settled.is_none());
            work = work.max(spent);
            let mut hinges = findings.iter().flat_map(|it| facts::parameters_in(&it.hinges)).peekable();
            assessment.depends_on_values |=
                hinges.peek().is_some() || findings.iter().any(|it| it.is_selective);
            if trials == 1 {
                let is_common = |it: &&Finding| !it.is_selective && !it.hinges_on_values();
                assessment.common = findings.iter().filter(is_common).map(|it| it.risk.clone()).collect();
                assessment.to_resources = to_resources;
            }
            let affords =
                |more: usize| trials + more <= MOST_TRIALS && work.saturating_mul(trials + more) <= MOST_WORK;
            let split = hinges.find_map(|name| {
                Some((
                    name,
                    rules.iter().find(|it| it.name == name)?.values().filter(|it| affords(it.len()))?,
                ))
            });
            for (name, value) in
                split.iter().flat_map(|(name, values)| values.iter().map(move |value| (name, value)))
            {
                queue
                    .push_back(given.clone().into_iter().chain([(name.to_string(), value.clone())]).gather());
                trials += 1;
            }
            let is_settled = |it: &&Finding| split.is_none() || !it.hinges_on_values();
            assessment.risks.extend(findings.iter().filter(is_settled).map(|it| it.risk.clone()));
        }
        assessment.risks.extend_from_slice(settled.unwrap_or_default());
        assessment.risks.order_by_key(|risk| risk.outcome);
        let mut places = std::collections::BTreeMap::new();
        for risk in std::mem::take(&mut assessment.risks) {
            let place = *places.entry(risk.id.clone()).or_insert(assessment.risks.len());
            match assessment.risks.get_mut(place) {
                Some(first) => {
                    first.instances.extend(risk.instances);
                    first.instances.dedup();
                }
                None => assessment.risks.push(risk),
            }
        }
        assessment
    }

    fn attempt(&self, given: &Strings, is_open: bool, stops: bool) -> Trial {
        let mut answers: Vec<_> = pairs(given).map(|(name, value)| (name.into(), Val::from(value))).collect();
        let known = Val::object(answers.clone());
        let starting = Circumstances { is_starting: true, answers: &known, is_open, moves: &[] };
        let started = Inventory::of(self.old, starting);
        answers.extend(
            started
                .parameters
                .iter()
                .filter_map(|it| Some((it.name()?.into(), it.fields.field("value").clone()))),
        );
        let answers = Val::object(answers);
        let starting = Circumstances { answers: &answers, is_open: false, ..starting };
        let stopping = Circumstances { is_starting: false, ..starting };
        let stopped = |program, moves| match stops {
            true => Inventory::of(program, Circumstances { moves, ..stopping }),
            false => Inventory::default(),
        };
        let new = Side { started: Inventory::of(self.new, starting), stopped: stopped(self.new, &[]) };
        let old = Side { started, stopped: stopped(self.old, &new.started.moves) };

        let all = [&old.started, &old.stopped, &new.started, &new.stopped];
        let blind = |code, why: &str, fix| {
            vec![Finding::new(Outcome::Unknown, code, "template", why.to_owned(), fix)]
        };
        let mut to_resources = None;
        let findings = if !self.old.is_complete() || !self.new.is_complete() {
            blind(
                RiskCode::Unparsed,
                "one of the two versions cannot be parsed in full",
                "Correct the syntax errors that inspect lists.",
            )
        } else if all.iter().any(|it| it.is_cut_short) {
            blind(
                RiskCode::TooComplex,
                "one of the two versions is too large to evaluate",
                "Try the update on a workspace.",
            )
        } else {
            let mut findings = parameters::compare(&old, &new, &answers, self.is_classic);
            let resources = resources::compare(&old, &new, self.new, is_open);
            let modules = modules::compare(&old, &new, &answers, self);
            // What a remote module hides is judged by the resources too.
            if self.built.is_none() && modules.is_empty() && !resources.iter().any(Finding::hinges_on_values)
            {
                to_resources = Some(resources.iter().map(|it| it.risk.clone()).collect());
            }
            findings.extend(resources);
            findings.extend(modules);
            findings
        };
        let rules = old.started.parameters.iter().filter_map(|it| Rule::of(&it.fields)).collect();
        Trial { findings, rules, to_resources, work: all.iter().map(|it| it.work).sum() }
    }
}
