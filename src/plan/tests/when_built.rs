use super::run::Fault;
use super::world::{World, entry, live};
use crate::plan::inputs::desired::{Entry, WhenBuilt};

const NOTHING: [&str; 0] = [];

fn at(commit: &str, entry: Entry) -> [Entry; 1] {
    let when_built = WhenBuilt { name: Some(commit.into()), message: Some(format!("From {commit}")) };
    [Entry { when_built, ..entry }]
}

fn live_label(world: &World) -> [&str; 2] {
    let version = &world.active().observed;
    [&version.name, &version.message]
}

#[test]
fn a_version_keeps_the_label_of_its_build() {
    let mut world = World::with(&at("one", live("a", &[])));
    assert!(!world.plan(&at("two", live("a", &[]))).changes);
    assert_eq!(world.apply(&at("three", live("b", &[]))), ["build", "activate"]);
    assert_eq!(live_label(&world), ["three", "From three"]);
    assert_eq!(world.apply(&at("four", live("a", &[]))), ["activate"]);
    assert_eq!(live_label(&world), ["one", "From one"]);
}

#[test]
fn one_entry_is_staged_and_promoted_and_takes_a_suffix_for_a_new_secret() {
    let with_secret = |entry: Entry, secret| entry.given("secret", secret);
    let mut world = World::with(&at("one", with_secret(live("a", &["secret"]), "x")));
    assert_eq!(world.apply(&at("two", with_secret(entry("b", &["secret"]), "x"))), ["build"]);
    assert_eq!(live_label(&world), ["one", "From one"]);
    assert_eq!(world.apply(&at("three", with_secret(live("b", &["secret"]), "x"))), ["activate"]);
    assert_eq!(live_label(&world), ["two", "From two"]);
    world.apply(&at("two", with_secret(live("b", &["secret"]), "y")));
    assert_eq!(live_label(&world), ["two-2", "From two"]);
}

#[test]
fn a_name_never_clashes() {
    let [first, second] = ["a", "b"].map(|text| at("v", entry(text, &[]))[0].clone());
    let plan = World::default().plan(&[first, second, live("c", &[]).named("v")]);
    assert_eq!(plan.versions.iter().map(|it| &it.name).collect::<Vec<_>>(), ["v-2", "v-3", "v"]);

    let longest = format!("{}.bc", "a".repeat(61));
    let mut world = World::with(&at(&longest, live("a", &[])));
    world.try_apply(&at(&longest, live("b", &[])), Some((0, Fault::BuildFails)));
    world.apply(&at(&longest, live("b", &[])));
    assert_eq!(live_label(&world)[0], format!("{}-3", "a".repeat(61)));
}

#[test]
fn moving_the_label_to_when_built_leaves_the_live_version_as_it_is() {
    let labelled = Entry { message: Some("From one".into()), ..live("a", &[]).named("one") };
    let mut world = World::with(&[labelled]);
    assert_eq!(world.apply(&at("two", live("a", &[]))), NOTHING);
    assert_eq!(live_label(&world), ["one", "From one"]);
}
