use super::world::{World, codes, entry, kinds, live, strings};
use crate::plan::inputs::desired::Entry;
use crate::plan::version_commands::{self, VersionCommand, VersionCommandPlan};
use crate::terraform::WorkspaceTag;

fn pushed(world: &mut World, entry: Entry) -> Vec<String> {
    kinds(&world.push(entry, false).steps)
}

fn roll(world: &World, wanted: &VersionCommand) -> VersionCommandPlan {
    world.ask(|observed| version_commands::plan(wanted, observed)).0
}

#[test]
fn an_unchanged_push_writes_nothing_whatever_it_is_called() {
    let mut world = World::default();
    assert_eq!(pushed(&mut world, entry("a", &["x=1"]).given("x", "2")), ["build", "create"]);
    let plan = world.push(Entry { message: Some("new".into()), ..live("a", &["x=1"]).named("abc") }, false);
    assert_eq!((plan.steps.len(), codes(&plan)), (0, vec!["name-unused", "variable-kept"]));
    assert_eq!(kinds(&world.push(live("a", &["x=1"]), true).steps), ["build", "activate"]);
}

#[test]
fn staging_twice_builds_once_and_then_only_activates() {
    let mut world = World::default();
    world.outsider("first", &live("a", &["secret=0"]));
    assert_eq!(pushed(&mut world, entry("b", &["secret=0"])), ["build"]);
    assert!(pushed(&mut world, entry("b", &["secret=0"])).is_empty());
    assert_eq!(pushed(&mut world, entry("c", &[]).named("rc")), ["build", "label"]);
    assert_eq!(pushed(&mut world, live("c", &[]).named("rc")), ["activate"]);
}

#[test]
fn pushing_older_contents_reuses_their_version_unless_its_values_differ() {
    let mut world = World::default();
    pushed(&mut world, live("a", &["x=1"]));
    pushed(&mut world, live("b", &["x=1"]));
    assert_eq!(pushed(&mut world.clone(), live("a", &["x=1"])), ["activate"]);
    pushed(&mut world, live("b", &["x=1"]).given("x", "2"));
    assert_eq!(pushed(&mut world, live("a", &["x=1"])), ["build", "activate"]);
}

#[test]
fn a_push_keeps_requested_tags_and_leaves_the_sources_own_to_it() {
    let tagged = |text, zone: &str| {
        let mut entry = live(text, &[]);
        entry.contents.as_mut().unwrap().module.workspace_tags = vec![
            WorkspaceTag { name: "zone".into(), value: Some(zone.into()), variables: Vec::new() },
            WorkspaceTag { name: "size".into(), value: None, variables: Vec::new() },
        ];
        entry
    };
    let mut world = World::default();
    world.outsider("first", &Entry { provisioner_tags: strings(&[("team", "web")]), ..tagged("a", "eu") });
    assert!(pushed(&mut world, tagged("a", "eu")).is_empty());
    pushed(&mut world, tagged("b", "us"));
    let tags = &world.active().observed.tags;
    assert_eq!((tags["team"].as_str(), tags["zone"].as_str()), ("web", "us"));
    let cleared = Entry { provisioner_tags: strings(&[("team", "")]), ..tagged("b", "us") };
    assert_eq!(pushed(&mut world, cleared), ["build", "activate"]);
}

fn five_versions() -> World {
    let mut world = World::default();
    for (name, x) in [("one", "1"), ("two", "2"), ("three", "3"), ("four", "4"), ("five", "5")] {
        world.outsider(name, &live(name, &["same=0", "secret=0", "x"]).given("x", x));
    }
    world.version("v3").status = "failed".into();
    world.activate("v4");
    world
}

#[test]
fn rollback_takes_the_newest_good_version_before_the_active_one() {
    let mut world = five_versions();
    let plan = roll(&world, &VersionCommand::Rollback { hold: false });
    assert_eq!((plan.version_id.as_deref(), plan.variables), (Some("v2"), vec!["secret".into(), "x".into()]));
    world.activate("v1");
    let refusal = &roll(&world, &VersionCommand::Rollback { hold: false }).diagnostics[0];
    assert_eq!(refusal.code, "version-not-found");
    assert!(refusal.summary.contains("no older version"));
}

#[test]
fn promote_takes_a_name_or_an_id_and_refuses_what_did_not_build() {
    let mut world = five_versions();
    world.version("v1").archived = true;
    let promote = |version: &str| {
        roll(&world, &VersionCommand::Promote { version: version.into(), test: false, force: false })
    };
    assert_eq!(kinds(&promote("one").steps), ["unarchive", "activate"]);
    assert_eq!(kinds(&promote("v5").steps), ["activate"]);
    assert!(promote("four").steps.is_empty());
    assert_eq!(promote("three").diagnostics[0].code, "version-not-built");
    assert_eq!(promote("six").diagnostics[0].code, "version-not-found");
}

#[test]
fn prune_keeps_the_active_version_and_the_newest_others() {
    let steps = roll(&five_versions(), &VersionCommand::Prune { keep: 2 }).steps;
    assert_eq!(
        steps.iter().map(|step| step.reason.as_str()).collect::<Vec<_>>(),
        [
            "Archive version three: its build did not succeed",
            "Archive version one: the number of older versions to keep is 2"
        ]
    );
}
