//! Other tags send a build to another provisioner, whose Docker host, cluster or account may be another.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::hcl::{Likeness, Value};
use crate::identity::Strings;
use crate::risk::finding::Finding;
use crate::risk::update::Update;
use crate::risk::{Outcome, RiskCode};
use crate::workspace::{Inventory, Object};

/// Coder sets this itself, to whoever builds, if the scope is `user`.
const OWNER: &str = "owner";
const USUAL_SCOPE: (&str, &str) = ("scope", "organization");

fn blocks<'i, 'a>(build: &'i Inventory<'a>) -> impl Iterator<Item = &'i Object<'a>> {
    build.data_sources.iter().filter(|it| it.kind == "coder_workspace_tags")
}

fn tags(build: &Inventory, given: Option<&Strings>) -> Value {
    let given =
        given.into_iter().flatten().map(|(name, value)| (name.as_str().into(), value.as_str().into()));
    let (mut tags, mut unknown) = (given.collect::<BTreeMap<Rc<str>, Value>>(), Vec::new());
    for block in blocks(build) {
        let own = block.fields.field("tags");
        match own.entries().filter(|_| block.is_certain()) {
            Some(entries) => tags.extend(entries.map(|(name, value)| (name.clone(), value.clone()))),
            None => unknown.extend([own.clone(), block.conditions.clone()]),
        }
    }
    tags.retain(|name, value| {
        &**name != OWNER && Some(USUAL_SCOPE) != value.text().map(|value| (&**name, value))
    });
    Value::tuple([Value::object(tags), Value::tuple(unknown)])
}

/// Those that the template's own `coder_workspace_tags` give.
pub fn workspace_tags(build: &Inventory) -> Value {
    tags(build, None)
}

pub fn find(update: &Update) -> Vec<Finding> {
    let given = |side: usize| update.change.surroundings.provisioner_tags.map(|both| &both[side]);
    let (before, after) = (tags(&update.old.started, given(0)), tags(&update.new.started, given(1)));
    if before.compare_as_argument(&after) == Likeness::Same {
        return Vec::new();
    }
    let mut findings = Vec::new();
    for resource in update.new.stopped.resources.iter().filter(|it| !it.provider.is_null()) {
        let Some(prior) = resource.prior.as_ref().filter(|it| update.earlier.holds_data(it)) else {
            continue;
        };
        let block = prior.object.address.block();
        let summary =
            format!("{block} may be left behind: other tags send its builds to another provisioner");
        let fix =
            "Keep the tags, unless the new provisioners reach the same host or account as the old ones.";
        let mut finding =
            Finding::new(Outcome::MayLoseData, RiskCode::ProvisionerChanged, &block, summary, fix);
        finding.risk.instances.push(update.earlier.instance(&prior.object));
        let finding = finding.hinging_on([&before, &after]).only_if(&prior.object.conditions);
        findings
            .push(finding.at(blocks(&update.new.started).next().unwrap_or(&resource.object).locate("tags")));
    }
    findings
}
