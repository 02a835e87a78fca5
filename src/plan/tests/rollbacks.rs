use super::entries::{PUSH, Random};
use super::run::{Fault, Run};
use super::world::{DEPLOY, World, codes, entry, kinds, live, strings};
use crate::plan::inputs::desired::Entry;
use crate::plan::version_commands::VersionCommand;

const HOLD: &VersionCommand = &VersionCommand::Rollback { hold: true };

fn back(world: &mut World) -> Option<String> {
    world.roll(&VersionCommand::Rollback { hold: false }).version_id
}

fn promote(world: &mut World, id: &str) {
    world.roll(&VersionCommand::Promote { version: id.into(), test: false, force: false });
}

#[test]
fn a_rollback_lands_on_the_last_version_that_was_live_and_not_rejected() {
    let mut rollbacks = 0;
    for seed in 0..400 {
        let mut random = Random(seed);
        let mut world = World::with(&[live("first", &[])]);
        let mut was_live = vec!["v1".to_owned()];
        for round in 0..14 {
            let text = round.to_string();
            match random.below(7) {
                0 | 1 => {
                    was_live.pop();
                    let Some(expected) = was_live.last() else { break };
                    assert_eq!(back(&mut world).as_ref(), Some(expected), "seed {seed}, round {round}");
                    rollbacks += 1;
                }
                2 => drop(world.push(entry(&text, &[]), false)),
                3 => drop(world.apply(&[live(&text, &[]), entry(&format!("staged {text}"), &[])])),
                4 => {
                    let id = format!("v{}", 1 + random.below(world.versions.len()));
                    promote(&mut world, &id);
                }
                _ => drop(world.push(live(&text, &[]), false)),
            }
            let active = world.active().observed.id.clone();
            was_live.retain(|id| *id != active);
            was_live.push(active);
        }
    }
    assert!(rollbacks > 300, "{rollbacks}");
}

#[test]
fn an_ordinary_run_leaves_every_message_as_given() {
    let said = |text| Entry { message: Some(format!("{text}\n")), ..live(text, &[]) };
    let mut world = World::with(&[said("a")]);
    world.push(said("b"), false);
    world.apply(&[said("c")]);
    world.push(Entry { active: false, ..said("d") }, false);
    assert!(world.version("v4").message.ends_with("has not been active."));
    promote(&mut world, "v4");
    let messages: Vec<_> = world.versions.iter().map(|it| it.observed.message.as_str()).collect();
    assert_eq!(messages, ["a\n", "b\n", "c\n", "d\n"]);
}

#[test]
fn a_hold_outlasts_force_secrets_and_triggers_and_ends_with_promote() {
    let bad = || live("bad", &["secret=0", "x=1"]);
    let mut world = World::with(&[live("good", &["secret=0", "x=1"])]);
    world.apply(&[bad()]);
    world.roll(HOLD);
    assert_eq!((codes(&world.plan(&[bad()])), world.plan(&[bad()]).changes), (vec!["version-held"], false));
    world.push(bad(), true);
    world.push(bad().given("secret", "s"), false);
    world.apply(&[Entry { triggers: strings(&[("t", "1")]), ..bad() }]);
    assert_eq!(world.activations, ["v1", "v2", "v1"]);

    let mut fixed = world.clone();
    fixed.push(bad().given("x", "2"), false);
    assert_eq!(fixed.active().values["x"], "2");
    promote(&mut world, "v2");
    world.push(live("next", &["secret=0", "x=1"]), false);
    world.push(bad(), false);
    assert_eq!(world.active().contents.content_hash, bad().contents.unwrap().content_hash);
}

#[test]
fn undoing_a_rollback_warns() {
    let mut world = World::with(&[live("a", &[])]);
    world.push(live("b", &[]), false);
    back(&mut world);
    assert_eq!(codes(&world.push(live("b", &[]), false)), ["drift"]);
}

#[test]
fn keeping_drift_lasts_until_the_entry_changes_and_spares_the_live_version() {
    let mut world = World { keep_versions: Some(1), ..World::with(&[live("a", &[])]) };
    world.apply(&[live("b", &[])]);
    back(&mut world);
    world.keep_versions = Some(0);
    assert_eq!(codes(&world.plan(&[live("b", &[])])), ["drift-kept"]);
    assert_eq!(world.apply(&[Entry { message: Some("new".into()), ..live("b", &[]) }]), ["label"]);
    assert_eq!(world.apply(&[live("c", &[])])[..2], ["build", "activate"]);
}

#[test]
fn only_an_unfinished_applys_own_activation_is_no_drift() {
    let mut world = World::with(&[live("a", &[])]);
    let mut own = world.clone();
    own.try_apply(&[live("b", &[])], Some((1, Fault::ReplyLost)));
    assert_eq!((own.active().observed.id.as_str(), codes(&own.plan(&[live("a", &[])]))), ("v2", vec![]));

    world.try_apply(&[live("b", &[])], Some((0, Fault::BuildFails)));
    world.outsider("hotfix", &live("c", &[]));
    assert_eq!(codes(&world.plan(&[live("b", &[])])), ["drift"]);
}

#[test]
fn a_named_entry_converges_after_a_kill_that_lost_its_secret() {
    let named = |name, secret| [live("a", &["secret=0"]).named(name).given("secret", secret)];
    let mut world = World::with(&named("one", "s1"));
    let mut killed = Run::start(&world, &named("two", "s2"), DEPLOY);
    while !killed.is_over() {
        killed.advance(&mut world);
    }
    let pushed = world.plan_with(&named("one", "s1"), PUSH, true).0;
    assert!(pushed.diagnostics[0].detail.contains("promote"), "{:?}", pushed.diagnostics);
    assert_eq!(world.apply(&named("two", "s2")), ["build", "rename", "label", "activate"]);
    assert_eq!(codes(&world.plan(&named("two", "s3"))), ["version-name-taken"]);
}

#[test]
fn an_adopted_secret_builds_nothing_until_it_is_rotated() {
    let given = |secret| [Entry { adopt_secrets: true, ..live("a", &["secret=0"]).given("secret", secret) }];
    for is_declared in [false, true] {
        let mut world = World::default();
        world.outsider("theirs", &live("a", &["secret=0"]).given("secret", "s1"));
        if is_declared {
            world.apply(&[live("a", &["secret=0"])]);
        }
        assert_eq!(kinds(&world.plan(&[live("a", &["secret=0"]).given("secret", "s1")]).steps)[0], "build");
        assert!(world.apply(&given("s1")).is_empty());
        world.outsider("again", &live("a", &["secret=0"]));
        assert_eq!(world.apply(&given("s2")), ["build", "activate"]);
    }
}

#[test]
fn a_source_that_goes_back_gives_up_what_came_after() {
    let mut world = World::with(&[live("a", &[])]);
    for text in ["b", "c", "b"] {
        world.push(live(text, &[]), false);
    }
    assert!(world.versions.iter().all(|version| version.observed.parts().mark.is_none()));
    world.push(live("d", &[]), false);
    assert_eq!([back(&mut world).unwrap(), back(&mut world).unwrap()], ["v2", "v1"]);
}
