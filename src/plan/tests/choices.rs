//! What a person chose, or a test found, stands.

use super::world::{World, codes, entry, kinds, live};
use crate::plan::history::state::{self, VersionState};
use crate::plan::inputs::desired::{Entry, OnDrift};
use crate::plan::testing::{self, TestResult};
use crate::plan::version_commands::VersionCommand;

fn promote(version: &str, force: bool) -> VersionCommand {
    VersionCommand::Promote { version: version.into(), test: false, force }
}

fn pushed(texts: &[&str]) -> World {
    let mut world = World::default();
    for text in texts {
        world.push(live(text, &[]), false);
    }
    world
}

fn states(world: &World) -> Vec<VersionState> {
    world.ask(state::of_all).0.into_iter().map(|it| it.state).collect()
}

fn record(world: &mut World, id: &str, result: TestResult) {
    if let Some(message) = world.ask(|observed| testing::record(id, result, observed)).0 {
        world.version(id).message = message;
    }
}

#[test]
fn an_unchanged_push_leaves_what_a_person_activated() {
    let choices: [fn(&mut World); 4] = [
        |world| world.activate("v1"),
        |world| drop(world.roll(&promote("v1", false))),
        |world| drop(world.outsider("brave_turing1", &live("hotfix", &[]))),
        |world| {
            world.push(entry("canary", &[]), false);
            world.activate("v3");
        },
    ];
    for (at, choose) in choices.into_iter().enumerate() {
        let mut world = pushed(&["a", "b"]);
        choose(&mut world);
        let chosen = world.active().observed.id.clone();
        assert_eq!(codes(&world.push(live("b", &[]), false)), ["drift-kept"], "choice {at}");
        assert_eq!(world.active().observed.id, chosen);

        let mut restoring = World { on_drift: Some(OnDrift::Restore), ..world.clone() };
        assert_eq!(codes(&restoring.push(live("b", &[]), false)), ["drift"]);
        assert_eq!(restoring.active().observed.id, "v2");
        assert_eq!(kinds(&world.push(live("c", &[]), false).steps), ["build", "activate"]);
    }
}

#[test]
fn a_source_that_has_gone_back_counts_as_unchanged_from_there() {
    let mut world = pushed(&["a", "b", "a"]);
    world.activate("v2");
    assert_eq!(codes(&world.push(live("a", &[]), false)), ["drift-kept"]);
    assert_eq!(world.active().observed.id, "v2");
}

#[test]
fn an_unchanged_deploy_leaves_what_a_person_activated() {
    let mut world = World::with(&[live("a", &[])]);
    world.outsider("hotfix", &live("b", &[]));
    let plan = world.plan(&[live("a", &[])]);
    assert_eq!((codes(&plan), plan.changes), (vec!["drift-kept"], false));
}

#[test]
fn a_version_that_failed_its_test_needs_a_pass_or_force() {
    let mut world = pushed(&["a"]);
    world.push(entry("b", &[]), false);
    record(&mut world, "v2", TestResult::Failed);
    assert_eq!(states(&world), [VersionState::Active, VersionState::Untested]);
    assert_eq!(world.roll(&promote("v2", false)).diagnostics[0].code, "version-untested");
    assert_eq!(codes(&world.push(live("b", &[]), false)), ["version-untested"]);
    assert_eq!(world.activations, ["v1"]);

    let mut forced = world.clone();
    forced.roll(&promote("v2", true));
    record(&mut world, "v2", TestResult::Passed);
    world.roll(&promote("v2", false));
    assert_eq!([&world.activations[1], &forced.activations[1]], ["v2", "v2"]);
}

#[test]
fn a_hold_that_comes_during_a_test_outlasts_its_result() {
    for result in [TestResult::Failed, TestResult::Passed, TestResult::PassedToGoLive] {
        let mut world = pushed(&["a", "b"]);
        world.roll(&VersionCommand::Rollback { hold: true });
        record(&mut world, "v2", result);
        assert_eq!(states(&world), [VersionState::Active, VersionState::Held]);
    }
}

#[test]
fn promoting_equal_contents_ends_a_hold() {
    let mut world = pushed(&["a", "b"]);
    world.roll(&VersionCommand::Rollback { hold: true });
    world.push(live("b", &[]), true);
    world.roll(&promote("v3", false));
    assert_eq!(states(&world), [VersionState::Previous, VersionState::RolledBack, VersionState::Active]);
}

#[test]
fn pruning_keeps_the_version_to_roll_back_to() {
    let mut world = pushed(&["a"]);
    world.push(entry("b", &[]), false);
    world.push(entry("c", &[]), false);
    world.push(live("d", &[]), false);
    world.roll(&VersionCommand::Prune { keep: 2 });
    assert_eq!(world.roll(&VersionCommand::Rollback { hold: true }).version_id.as_deref(), Some("v1"));
}

#[test]
fn keep_versions_keeps_the_version_to_roll_back_to() {
    let mut world = World { keep_versions: Some(1), ..World::with(&[live("a", &[])]) };
    for staged in ["b", "c"] {
        world.apply(&[live("a", &[]), entry(staged, &[])]);
    }
    world.apply(&[live("d", &[])]);
    assert_eq!(world.roll(&VersionCommand::Rollback { hold: true }).version_id.as_deref(), Some("v1"));
}

#[test]
fn a_message_that_only_looks_like_a_mark_comes_back_whole() {
    let text = "Why\n\nThis version was rolled back.";
    let mut world = pushed(&["a"]);
    world.push(Entry { message: Some(text.into()), ..live("b", &[]) }, false);
    assert_eq!(world.version("v2").message, text);
    world.push(live("c", &[]), false);
    assert_eq!(world.roll(&VersionCommand::Rollback { hold: true }).version_id.as_deref(), Some("v2"));
    assert_eq!(world.version("v2").message, text);
}
