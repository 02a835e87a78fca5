//! An external account that owners must newly have linked.

use crate::risk::finding::Finding;
use crate::risk::update::Update;
use crate::risk::{Outcome, RiskCode};
use crate::workspace::{Inventory, Object};

fn required<'i, 'a>(build: &'i Inventory<'a>) -> impl Iterator<Item = (&'i str, &'i Object<'a>)> {
    let accounts =
        build.data_sources.iter().filter(|it| ["coder_external_auth", "coder_git_auth"].contains(&it.kind));
    let required = accounts.filter(|it| it.fields.field("optional").boolean() != Some(true));
    required.map(|it| (it.fields.field("id").text().unwrap_or(it.declaration.name), it))
}

pub fn find(update: &Update) -> Vec<Finding> {
    let earlier: std::collections::BTreeSet<_> = required(&update.old.started).map(|(id, _)| id).collect();
    let note = |(id, account): (&str, &Object)| {
        let summary = format!("the external account \"{id}\" is now required");
        let detail = "A workspace whose owner has not linked it gets an empty token, or on a later Coder cannot start.";
        Finding::new(Outcome::Fine, RiskCode::AccountRequired, id, summary, detail).on(account, "id")
    };
    required(&update.new.started).filter(|(id, _)| !earlier.contains(id)).map(note).collect()
}
