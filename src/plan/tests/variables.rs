use super::world::{World, codes, entry, live};

#[test]
fn a_changed_default_takes_effect() {
    let mut world = World::with(&[live("a", &["x=1"])]);
    world.apply(&[live("a", &["x=2"])]);
    assert_eq!(world.active().values["x"], "2");
}

#[test]
fn a_removed_value_gives_way_to_the_default() {
    let mut world = World::with(&[live("a", &["x=1"]).given("x", "mine")]);
    world.apply(&[live("a", &["x=1"])]);
    assert_eq!(world.active().values["x"], "1");
}

#[test]
fn someone_elses_value_is_kept_and_the_plan_says_so() {
    let mut world = World::with(&[live("a", &["x=1"])]);
    world.outsider("edited", &live("a", &["x=1"]).given("x", "theirs"));
    let entries = [live("b", &["x=2"])];
    assert_eq!(codes(&world.plan(&entries)), ["drift", "variable-kept"]);
    world.apply(&entries);
    assert_eq!(world.active().values["x"], "theirs");
}

#[test]
fn a_secret_is_always_kept() {
    let mut world = World::with(&[live("a", &["secret"]).given("secret", "s")]);
    world.apply(&[live("b", &["secret=other"])]);
    assert_eq!(world.active().values["secret"], "s");
}

#[test]
fn a_staged_entry_does_not_inherit_what_the_active_one_was_given() {
    let world = World::with(&[live("a", &["x=1", "y=1"]).given("x", "live"), entry("b", &["x=1", "y=2"])]);
    assert_eq!((world.versions[1].values["x"].as_str(), world.versions[1].values["y"].as_str()), ("1", "2"));
}

#[test]
fn a_required_variable_needs_a_value_unless_it_inherits_someone_elses() {
    assert_eq!(codes(&World::default().plan(&[live("a", &["x"])])), ["variable-required"]);
    assert_eq!(codes(&World::default().plan(&[live("a", &["x"]).given("x", "")])), ["variable-required"]);
    let ours = World::with(&[live("a", &["x"]).given("x", "1")]);
    assert_eq!(codes(&ours.plan(&[live("b", &["x"])])), ["variable-required"]);
    let mut theirs = World::default();
    theirs.outsider("first", &live("a", &["x"]).given("x", "1"));
    assert_eq!(codes(&theirs.plan(&[live("b", &["x"])])), ["variable-kept"]);
}

#[test]
fn going_back_does_not_revert_a_value_that_changed_since() {
    for name in ["x", "secret"] {
        let declared = format!("{name}=1");
        let mut world = World::with(&[live("a", &[&declared])]);
        world.apply(&[live("b", &[&declared])]);
        assert_eq!(world.clone().apply(&[live("a", &[&declared])]), ["activate"]);
        world.outsider("edited", &live("b", &[&declared]).given(name, "rotated"));
        assert_eq!(world.apply(&[live("a", &[&declared])]), ["build", "activate"]);
        assert_eq!(world.active().values[name], "rotated");
    }
}

#[test]
fn secrets_and_plain_values_must_be_given_in_their_own_props() {
    let mut wrong = live("a", &["secret", "x"]);
    wrong.tf_vars.insert("secret".into(), "hunter2".into());
    wrong.sensitive_tf_vars.insert("x".into(), "hunter2".into());
    let plan = World::default().plan(&[wrong]);
    assert_eq!(codes(&plan), ["variable-sensitive", "variable-exposed"]);
    assert!(!format!("{:?}", plan.diagnostics).contains("hunter2"));
}

#[test]
fn a_removed_value_does_not_live_on_in_someone_elses_equal_version() {
    let mut world = World::with(&[live("a", &["x=1"]).given("x", "mine")]);
    world.outsider("again", &live("a", &["x=1"]));
    world.apply(&[live("a", &["x=1"])]);
    assert_eq!(world.active().values["x"], "1");
}
