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

/// A workspace's values for the parameters of an [`Assessment`], in their order.
type ValuesThatMatter = Vec<Option<String>>;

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
    narrowed: RefCell<BTreeMap<ValuesThatMatter, Option<Vec<Risk>>>>,
}

#[derive(Debug, Default)]
pub struct Assessment {
    /// Worst first.
    pub risks: Vec<Risk>,
    /// The parameters on whose values they depend.
    parameters: BTreeSet<Rc<str>>,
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
        let Exploration { findings, common, parameters } = explore(self, Answers::any(), None);
        Assessment { risks: self.risks(findings), common: self.risks(common), parameters }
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
        let values: Vec<_> = any.parameters.iter().map(|name| had.get(&**name).cloned()).collect();
        let shared = self
            .narrowed
            .borrow_mut()
            .entry(values)
            .or_insert_with_key(|values| self.given_only(any, values))
            .clone();
        shared.unwrap_or_else(|| self.for_workspace(had, None))
    }

    fn given_only(&self, any: &Assessment, values: &[Option<String>]) -> Option<Vec<Risk>> {
        let values = values.iter().map(|value| value.as_deref().map_or(Value::NULL, Value::from));
        let had = Answers { given: any.parameters.iter().cloned().zip(values).collect(), ..Answers::any() };
        let earlier = Earlier::new(self, had);
        let findings = answers::outcome(&earlier, None);
        findings.iter().all(|it| earlier.open_parameters(it).is_empty()).then(|| self.risks(findings))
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
