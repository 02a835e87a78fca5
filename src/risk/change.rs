//! A change from one version to another, assessed for any workspace or for one.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::exploration::{Exploration, explore};
use super::finding::Finding;
use super::update::Earlier;
use super::{Built, Risk, answers, rules};
use crate::hcl::Value;
use crate::identity::Strings;
use crate::workspace::moves::Moves;
use crate::workspace::rule::Rule;
use crate::workspace::{Answers, Inventory, Program};

/// What bears on an update besides the two sources.
#[derive(Clone, Copy, Default)]
pub struct Surroundings<'a> {
    pub is_classic: bool,
    /// What Coder found in the two versions, if both are built.
    pub built: Option<&'a [Built; 2]>,
    /// Those that the two versions were given, if they are known.
    pub provisioner_tags: Option<&'a [Strings; 2]>,
}

/// What a workspace has for one of the parameters that matter, as far as that tells it from others.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Trait {
    Value(Option<String>),
    /// What the earlier rule and the later one say of the value.
    Verdict(String),
}

pub struct Change<'a> {
    pub(super) old: &'a Program<'a>,
    pub(super) new: &'a Program<'a>,
    pub(super) surroundings: Surroundings<'a>,
    /// Those of the later version.
    pub(super) moves: Moves,
    /// What the classic flow knows of each version: its build with the default values.
    pub(super) imported: Option<[Inventory<'a>; 2]>,
    /// What the sources show by themselves, whatever a workspace's values.
    pub(super) of_sources: Vec<Finding>,
    is_nothing: bool,
    /// None if other values turn out to matter too.
    narrowed: RefCell<BTreeMap<Vec<Trait>, Option<Vec<Risk>>>>,
}

#[derive(Debug, Default)]
pub struct Assessment {
    /// Worst first.
    pub risks: Vec<Risk>,
    /// The parameters on whose values they depend.
    parameters: BTreeSet<Rc<str>>,
    /// The earlier rule and the later one, of those that seem to matter only in whether they are refused.
    rules: BTreeMap<Rc<str>, [Rule; 2]>,
    /// Those that apply whatever a workspace's values are.
    common: Vec<Risk>,
}

impl Assessment {
    /// If not, every workspace has exactly these risks.
    pub fn depends_on_values(&self) -> bool {
        !self.parameters.is_empty()
    }

    /// The risks of a workspace whose values cannot be read.
    pub fn without_values(&self) -> Vec<Risk> {
        let doubt = self.depends_on_values().then(|| {
            let detail = "Only an owner of the deployment may read a dormant workspace's.";
            Risk::unreadable("values", "the workspace's values cannot be read", detail)
        });
        self.common.iter().cloned().chain(doubt).collect()
    }
}

impl<'a> Change<'a> {
    pub fn new([old, new]: &'a [Program<'a>; 2], surroundings: Surroundings<'a>) -> Self {
        let has_same_tags = surroundings.provisioner_tags.is_none_or(|[before, after]| before == after);
        let at_defaults = |program| Inventory::at_start(program, &Answers::defaults());
        Self {
            old,
            new,
            surroundings,
            moves: Moves::of(new),
            imported: surroundings.is_classic.then(|| [old, new].map(at_defaults)),
            of_sources: rules::of_sources(old, new),
            is_nothing: has_same_tags && old.id() == new.id(),
            narrowed: RefCell::default(),
        }
    }

    pub fn for_any(&self) -> Assessment {
        if self.is_nothing || self.old.modules.is_empty() {
            return Assessment::default();
        }
        let Exploration { findings, common, parameters, rules } = explore(self, Answers::any(), None);
        Assessment { risks: self.risks(findings), common: self.risks(common), parameters, rules }
    }

    /// For a workspace whose state was made with `had`, and otherwise the defaults. `sent` are all the
    /// values that its update carries, if they are others.
    pub fn for_workspace(&self, had: &Strings, sent: Option<&Strings>) -> Vec<Risk> {
        if self.is_nothing && sent.is_none() || self.old.modules.is_empty() {
            return Vec::new();
        }
        self.risks(explore(self, Answers::of(had), sent.map(Answers::of).as_ref()).findings)
    }

    /// The same, from what is known for `any`. Workspaces that agree in the values that matter share the work.
    pub fn narrow(&self, any: &Assessment, had: &Strings, sent: Option<&Strings>) -> Vec<Risk> {
        if sent.is_some_and(|sent| sent != had) {
            return self.for_workspace(had, sent);
        } else if !any.depends_on_values() {
            return any.risks.clone();
        }
        let by_verdict = self.shared(any, had, &any.rules);
        let by_value = || self.shared(any, had, &BTreeMap::new());
        by_verdict.or_else(by_value).unwrap_or_else(|| self.for_workspace(had, None))
    }

    /// The risks of all the workspaces that are like this one. The value of a parameter in `rules` is seen by
    /// its rule alone, and any other that does not matter is unknown, so the result holds for them all.
    fn shared(
        &self,
        any: &Assessment,
        had: &Strings,
        rules: &BTreeMap<Rc<str>, [Rule; 2]>,
    ) -> Option<Vec<Risk>> {
        let (mut traits, mut answers, mut checked) = (Vec::new(), Answers::any(), BTreeMap::new());
        let is_classic = self.surroundings.is_classic;
        for name in &any.parameters {
            let value = had.get(&**name);
            if let Some(([old, new], value)) = rules.get(name).zip(value) {
                let refusals = [old, new].map(|rule| rule.refusal(value, is_classic));
                traits.push(Trait::Verdict(format!("{refusals:?} {}", new.allows_another(value))));
                checked.insert(name.clone(), Value::from(value.as_str()));
            } else {
                traits.push(Trait::Value(value.cloned()));
                answers.given.insert(name.clone(), value.map_or(Value::NULL, |it| it.as_str().into()));
            }
        }
        let judge = || {
            let earlier = Earlier::new(self, answers).checking(checked);
            let findings = answers::outcome(&earlier, None);
            let is_open = findings.iter().any(|it| !earlier.open_parameters(it).is_empty());
            // Which answers are safe depends on the very value that a workspace has.
            let needs_values = earlier.has_weighed_answers.get() && !earlier.checked.is_empty();
            (!is_open && !needs_values).then(|| self.risks(findings))
        };
        self.narrowed.borrow_mut().entry(traits).or_insert_with(judge).clone()
    }

    /// One risk for each id, worst first.
    fn risks(&self, mut findings: Vec<Finding>) -> Vec<Risk> {
        // A doubt says nothing more about an instance for which there is a proof.
        let about = |code, risk: &Risk| (code, risk.subject().to_owned(), risk.instances.clone());
        let proven: BTreeSet<_> =
            findings.iter().filter_map(|it| Some(about(it.risk.code.doubt()?, &it.risk))).collect();
        findings.retain(|it| !proven.contains(&about(it.risk.code, &it.risk)));
        findings.sort_by_key(|it| it.risk.outcome);
        let (mut risks, mut places) = (Vec::<Risk>::new(), BTreeMap::new());
        for finding in findings {
            let place = *places.entry(finding.risk.id.clone()).or_insert(risks.len());
            match risks.get_mut(place) {
                Some(first) => first.instances.extend(finding.risk.instances),
                None => risks.push(super::remote::in_callers_words(self, finding).into_risk()),
            }
        }
        for risk in &mut risks {
            risk.instances.sort();
            risk.instances.dedup();
        }
        risks
    }
}
