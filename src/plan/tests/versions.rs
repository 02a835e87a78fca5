use super::run::Fault;
use super::world::{DEPLOY, World, codes, entry, kinds, live, strings};
use crate::plan::inputs::desired::{Entry, OnDrift};
use crate::plan::inputs::memory::Remembered;

const NOTHING: [&str; 0] = [];

#[test]
fn creating_makes_only_the_active_entry_live() {
    let mut world = World::default();
    let steps = world.apply(&[entry("b", &[]).named("canary"), live("a", &[])]);
    assert_eq!(steps, ["build", "create", "build", "label"]);
    assert_eq!(world.active().observed.name, live("a", &[]).stem());
}

#[test]
fn creating_needs_an_active_entry_unless_one_is_unknown() {
    let plan = World::default().plan(&[entry("a", &[])]);
    assert_eq!(codes(&plan), ["invalid-versions"]);
    assert!(plan.diagnostics[0].summary.contains("needs an active version"));
    assert_eq!(codes(&World::default().plan(&[Entry { unknown: true, ..Entry::default() }])), NOTHING);
}

#[test]
fn a_plan_with_no_changes_needs_nothing_more_than_a_refresh() {
    let entries = [live("a", &["x=1", "secret"]).given("secret", "s"), entry("b", &[]).named("canary")];
    assert_eq!(World::with(&entries).plan_with(&entries, DEPLOY, false).1, []);
}

#[test]
fn each_part_of_the_identity_publishes_once_and_says_why() {
    let base = || live("a", &["x=1", "secret=0"]).given("secret", "one");
    let pair = strings(&[("k", "v")]);
    for (changed, reason) in [
        (live("b", &["x=1", "secret=0"]).given("secret", "one"), "changed main.tf"),
        (base().given("x", "2"), "changed variable x"),
        (base().given("secret", "two"), "changed variable secret"),
        (Entry { provisioner_tags: pair.clone(), ..base() }, "changed tag k"),
        (Entry { triggers: pair.clone(), ..base() }, "changed trigger k"),
    ] {
        let mut world = World::with(&[base()]);
        let entries = [changed];
        assert_eq!(world.plan(&entries).versions[0].reason, Some(format!("Build a version: {reason}")));
        assert_eq!(world.apply(&entries), ["build", "activate"]);
    }
}

#[test]
fn a_promotion_says_that_it_builds_nothing() {
    let world = World::with(&[live("a", &[]).named("v1"), entry("b", &[]).named("canary")]);
    let plan = world.plan(&[live("b", &[]).named("canary")]);
    let steps: Vec<_> = plan.steps.iter().map(|step| step.reason.as_str()).collect();
    assert_eq!(steps, ["Activate canary, no build; it replaces v1"]);
    assert_eq!(plan.versions[0].reason.as_deref(), Some("Activate canary, no build"));
}

#[test]
fn no_step_calls_a_version_by_a_hash_alone() {
    let titled = Entry { message: Some("Move to 24.04\n\nAt last.".into()), ..live("a", &[]) };
    let world = World::with(&[titled.named("f1edb9475b8c-2")]);
    let plan = world.plan(&[live("b", &[]).named("0123456789ab")]);
    let author = &world.active().observed.author;
    assert_eq!(
        plan.steps.last().unwrap().reason,
        format!(
            "Activate the new version; it replaces {author}'s version \"Move to 24.04\" (f1edb9475b8c-2)"
        )
    );
}

#[test]
fn a_value_for_an_undeclared_variable_is_refused_and_publishes_nothing() {
    let plan = World::with(&[live("a", &["image=1"])]).plan(&[live("a", &["image=1"]).given("imgae", "2")]);
    assert!(!plan.changes);
    assert!(plan.diagnostics[0].is_error());
    assert!(plan.diagnostics[0].detail.contains("Did you mean \"image\"?"));

    let shared = [live("a", &[]).given("image", "2"), entry("b", &["image=1"]).given("image", "2")];
    assert_eq!(World::default().plan(&shared).diagnostics, []);
}

#[test]
fn a_value_that_is_not_known_yet_is_not_missing() {
    let mut required = live("a", &["image"]);
    assert!(World::default().plan(&[required.clone()]).diagnostics[0].is_error());
    required.unknown_values.push("image".into());
    assert_eq!(World::default().plan(&[required]).diagnostics, []);
}

#[test]
fn reordering_changes_nothing_even_among_equal_entries() {
    let mut world = World::with(&[entry("a", &[]), live("a", &[]), entry("b", &[])]);
    assert_eq!(world.versions[1].observed.name, format!("{}-2", entry("a", &[]).stem()));
    assert_eq!(world.apply(&[live("a", &[]), entry("b", &[]), entry("a", &[])]), NOTHING);
}

#[test]
fn a_new_name_or_message_builds_nothing() {
    let mut world = World::with(&[live("a", &[])]);
    assert_eq!(
        world.apply(&[Entry { message: Some("hello".into()), ..live("a", &[]).named("v1") }]),
        ["label"]
    );
    assert_eq!(world.apply(&[live("a", &[])]), ["label"]);
    assert_eq!((world.active().observed.name.as_str(), world.active().observed.message.as_str()), ("v1", ""));
}

#[test]
fn promoting_a_staged_entry_is_one_step() {
    let mut world = World::with(&[live("a", &[]), entry("b", &[]).named("canary")]);
    assert_eq!(world.apply(&[live("b", &[])]), ["activate"]);
}

#[test]
fn going_back_reuses_the_old_version_even_if_archived() {
    let mut world = World::with(&[live("a", &[])]);
    world.apply(&[live("b", &[])]);
    world.version("v1").archived = true;
    assert_eq!(world.apply(&[live("a", &[])]), ["unarchive", "activate"]);
    assert_eq!(world.versions.len(), 2);
}

#[test]
fn going_back_under_another_name_builds() {
    let mut world = World::with(&[live("a", &[]).named("one")]);
    world.apply(&[live("b", &[]).named("two")]);
    assert_eq!(world.clone().apply(&[live("a", &[]).named("one")]), ["activate"]);
    assert_eq!(world.apply(&[live("a", &[]).named("three")]), ["build", "label", "activate"]);
}

#[test]
fn a_taken_name_is_an_error() {
    let plan = World::with(&[live("a", &[]).named("one")]).plan(&[live("b", &[]).named("one")]);
    assert_eq!(codes(&plan), ["version-name-taken"]);
    assert_eq!(plan.diagnostics[0].attribute.as_deref(), Some("versions.0.name"));
}

#[test]
fn a_failed_build_does_not_spend_the_given_name() {
    let mut world = World::with(&[live("a", &[])]);
    let entries = [live("b", &[]).named("two")];
    world.try_apply(&entries, Some((0, Fault::BuildFails)));
    assert_eq!(world.active().observed.id, "v1");
    assert_eq!(world.apply(&entries), ["build", "label", "activate"]);
}

#[test]
fn a_build_whose_reply_was_lost_is_found_and_awaited() {
    let mut world = World::with(&[live("a", &["secret=0"])]);
    let entries = [live("b", &["secret=0"]).named("two").given("secret", "s")];
    world.try_apply(&entries, Some((0, Fault::ReplyLost)));
    world.version("v2").status = "running".into();
    assert_eq!(world.apply(&entries), ["await", "label", "activate"]);
}

#[test]
fn restoring_undoes_drift_only_for_an_active_entry() {
    let mut world = World { on_drift: Some(OnDrift::Restore), ..World::with(&[live("a", &[])]) };
    world.outsider("hotfix", &live("b", &[]));
    assert_eq!(codes(&world.plan(&[live("a", &[])])), ["drift"]);
    assert_eq!(world.clone().apply(&[entry("a", &[])]), NOTHING);
    assert_eq!(world.clone().apply(&[live("b", &[])]), NOTHING);
    assert_eq!(world.apply(&[live("a", &[])]), ["activate"]);
}

#[test]
fn an_import_adopts_the_live_version_and_records_triggers() {
    let mut world = World::default();
    world.outsider("brave_turing1", &live("a", &["x=1", "y=1"]).given("x", "2").given("y", "3"));
    world.version("v1").message = "by hand".into();
    let with = |trigger| Entry {
        triggers: strings(&[("t", trigger)]),
        ..live("a", &["x=1", "y=1"]).given("x", "2")
    };
    assert!(world.plan(&[with("1")]).changes);
    assert_eq!(world.apply(&[with("1")]), NOTHING);
    assert_eq!(world.apply(&[with("2")]), ["build", "activate"]);
}

#[test]
fn a_changed_trigger_is_not_met_by_someone_elses_version() {
    let with = |trigger| Entry { triggers: strings(&[("t", trigger)]), ..live("a", &[]) };
    let mut world = World::with(&[with("1")]);
    world.outsider("again", &live("a", &[]));
    assert_eq!(world.apply(&[with("2")]), ["build", "activate"]);
}

#[test]
fn a_secret_cannot_be_compared_so_an_import_publishes_once() {
    let mut world = World::default();
    let entries = [live("a", &["secret"]).given("secret", "s")];
    world.outsider("first", &entries[0]);
    assert!(world.plan(&entries).versions[0].reason.as_ref().unwrap().contains("no comparing secret"));
    assert_eq!(world.apply(&entries), ["build", "activate"]);
}

#[test]
fn memory_holds_no_value() {
    let world =
        World::with(&[live("a", &["x", "secret"]).given("x", "plain-value").given("secret", "hunter2")]);
    let memory = &world.remembered.memory;
    assert!(!memory.contains("plain-value") && !memory.contains("hunter2"));
    assert!(memory.contains(r#""secret":"argon2id:"#));
}

#[test]
fn memory_in_a_later_format_is_refused() {
    let remembered = Remembered { memory: r#"{"format":2}"#.into(), ..Remembered::default() };
    assert_eq!(codes(&World { remembered, ..World::default() }.plan(&[live("a", &[])])), ["state-format"]);
}

#[test]
fn keep_versions_archives_only_older_versions_of_this_resource() {
    let mut world = World::with(&[live("a", &[]), entry("staged", &[])]);
    world.outsider("pipeline", &entry("p", &[]));
    world.keep_versions = Some(1);
    for text in ["b", "a", "c"] {
        world.apply(&[live(text, &[]), entry("staged", &[])]);
    }
    let archived = world.versions.iter().filter(|version| version.observed.archived);
    assert_eq!(
        archived.map(|version| version.observed.name.clone()).collect::<Vec<_>>(),
        [live("b", &[]).stem()]
    );
}

#[test]
fn keep_versions_spares_a_live_version_that_is_no_longer_declared() {
    let mut world = World { keep_versions: Some(0), ..World::with(&[live("a", &[])]) };
    assert_eq!(world.apply(&[entry("b", &[])]), ["build"]);
}

#[test]
fn an_unknown_entry_leaves_its_neighbours_known() {
    let world = World::with(&[live("a", &[]), entry("b", &[])]);
    let plan = world.plan(&[live("a", &[]), Entry { unknown: true, ..Entry::default() }]);
    assert_eq!(plan.versions.iter().map(|version| version.certain).collect::<Vec<_>>(), [true, false]);
    assert_eq!(kinds(&plan.steps), NOTHING);
}

#[test]
fn declaring_versions_again_takes_the_live_one_back_under_any_name() {
    let mut world = World::with(&[live("a", &[])]);
    world.remembered.entries.clear();
    assert_eq!(world.apply(&[live("a", &[]).named("one")]), ["label"]);
}
