//! A remote module of which it cannot be known what workspaces were built with.

use std::collections::BTreeSet;

use crate::risk::finding::Finding;
use crate::risk::remote::Releases;
use crate::risk::update::Update;
use crate::risk::{Outcome, RiskCode};
use crate::workspace::Object;
use crate::workspace::address::Address;
use crate::workspace::program::key_of;
use crate::workspace::remote::Floating;

pub fn find(update: &Update) -> Vec<Finding> {
    let mut findings = Vec::new();
    let modules = [update.change.old, update.change.new].into_iter().flat_map(|it| it.sources.modules);
    for module in modules.filter(|it| it.unread.is_none()) {
        let Some(floating) = module.floats else { continue };
        let call_of = |object: &Object| {
            let parts = &object.address.0;
            (1..parts.len())
                .map(|length| Address(parts[..length].to_vec()))
                .find(|it| key_of(it) == module.key)
        };
        let sides = [&update.new, update.old];
        let disks = sides.iter().flat_map(|it| &it.stopped.resources).filter(|it| it.may_hold_data());
        let disks = disks.map(|it| (&it.object, Outcome::MayLoseData));
        let parameters = sides.iter().flat_map(|it| &it.started.parameters).map(|it| (it, Outcome::Unknown));
        let Some((call, object, outcome)) =
            disks.chain(parameters).find_map(|(it, outcome)| Some((call_of(it)?, it, outcome)))
        else {
            continue;
        };
        let why = match floating {
            Floating::Range => "its range has moved, and Coder may resolve it anew for each build",
            Floating::Branch => "its source does not say what it was then",
        };
        let title = Releases::of(update.change, &call).title();
        let summary = format!("{title}: which release workspaces are built with cannot be known, as {why}");
        let fix = "Give the module an exact version or a commit, and try the update on a workspace.";
        let finding =
            Finding::new(outcome, RiskCode::ModuleChanged, &call.block(), summary, fix).at(object.locate(""));
        findings.push(if update.change.new.find(&call).is_none() { finding.gone() } else { finding });
    }
    let mut seen = BTreeSet::new();
    findings.retain(|it| seen.insert(it.risk.id.clone()));
    findings
}
