use serde_json::{Value, json};

use super::*;

const HOUR_MS: f64 = 3_600_000.0;
const NOW_MS: f64 = 100.0 * HOUR_MS;

/// Oldest first, each as `WHO TRANSITION VERSION [ENDING]`, a second apart and ten hours ago. The token is `us`.
fn workspace(history: &str) -> RolloutWorkspace {
    let build = |(at, text): (usize, &str)| {
        let words: Vec<_> = text.split(' ').collect();
        let time = NOW_MS - 10.0 * HOUR_MS + 1000.0 * at as f64;
        let build = json!({ "id": at.to_string(), "initiatorId": words[0], "transition": words[1],
            "versionId": words[2], "ending": words.get(3).unwrap_or(&"succeeded"), "hasOurReason": true,
            "createdMs": time, "completedMs": time + 500.0, "values": {} });
        serde_json::from_value(build).unwrap()
    };
    let mut builds: Vec<PastBuild> = history.split(", ").enumerate().map(build).collect();
    builds.reverse();
    RolloutWorkspace {
        owner_id: "owner".to_owned(),
        builds,
        has_history: true,
        has_values: true,
        judged: Some(JudgedUpdate::default()),
        ..RolloutWorkspace::default()
    }
}

fn request(options: Value, workspaces: Vec<RolloutWorkspace>) -> RolloutRequest {
    let target = RolloutTarget {
        version_id: "v2".to_owned(),
        parameters: ["image", "disk", "once"].map(str::to_owned).into(),
        ephemeral: vec!["once".to_owned()],
        ..RolloutTarget::default()
    };
    let options = serde_json::from_value(options).unwrap();
    RolloutRequest { options, target, user_id: "us".to_owned(), now_ms: NOW_MS, workspaces }
}

fn decide(options: Value, workspace: RolloutWorkspace) -> Value {
    json!(schedule(&request(options, vec![workspace])).decisions[0])
}

/// The decision's kind, and its route or wanted state.
fn brief(options: Value, workspace: RolloutWorkspace) -> String {
    let decision = decide(options, workspace);
    ["kind", "route", "wanted"].iter().filter_map(|key| decision[key].as_str()).collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check_histories(cases: &[(&str, &str)]) {
    for (history, expected) in cases {
        assert_eq!(brief(json!({}), workspace(history)), *expected, "{history}");
    }
}

#[test]
fn each_state_has_its_route() {
    check_histories(&[
        ("owner stop v1", "move update"),
        ("owner start v1", "waiting"),
        ("owner start v2", "current"),
        ("owner stop v2", "current"),
        ("owner stop v1, owner start v1 underWay", "waiting"),
        ("owner stop v1, owner start v3 failed", "move repairRunning"),
        ("owner start v1, owner stop v1 failed", "move repairStopped"),
        ("owner stop v1, owner start v1 cancelled", "move repairStopped"),
        ("owner start v1, owner stop v1 cancelled", "waiting"),
        ("owner stop v1, owner start v2 failed", "skipped"),
        ("owner stop v1, owner delete v1 failed", "skipped"),
    ]);
    assert_eq!(
        brief(json!({}), RolloutWorkspace { is_dormant: true, ..workspace("owner stop v1") }),
        "skipped"
    );
}

#[test]
fn a_trial_is_finished_wherever_it_was_cut_off() {
    check_histories(&[
        ("owner stop v1, us stop v1 underWay", "finish stop"),
        ("owner stop v1, us stop v1", "move update"),
        ("owner stop v1, us stop v1, us start v2 underWay", "finish stop"),
        ("owner stop v1, us stop v1, us start v2", "finish stop"),
        ("owner stop v1, other stop v1, other start v2 failed", "finish stop"),
        ("owner stop v1, us stop v1, us start v3", "finish stop"),
        ("owner stop v1, us stop v1, us start v2, us stop v2 underWay", "finish stop"),
        ("owner stop v1, us stop v1, us start v2, us stop v2 failed", "finish stop"),
        ("owner stop v1, us stop v1, us start v2, us stop v2", "current"),
        ("owner stop v1, us stop v1, us start v2, us stop v1", "move update"),
        ("owner stop v1, us stop v1, us start v2 failed, us stop v1", "move update"),
        ("owner stop v1, us stop v2 failed", "finish stop"),
        ("owner stop v1 failed, us stop v2 failed", "skipped"),
    ]);
}

#[test]
fn a_restart_is_finished_wherever_it_was_cut_off() {
    check_histories(&[
        ("owner start v1, us stop v2 underWay", "finish start"),
        ("owner start v1, us stop v2", "finish start"),
        ("owner start v1, us stop v2 failed", "finish start"),
        ("owner start v1, us stop v2, us start v2 failed", "finish start"),
        ("owner start v1, us stop v2, us start v2", "current"),
        ("owner start v1, us stop v2, us start v2, us stop v1", "finish start"),
        ("owner start v1, us stop v2, us start v2, us stop v1, us start v1", "waiting"),
        ("owner start v1, us stop v2, owner stop v2", "current"),
    ]);
}

#[test]
fn what_people_do_is_not_taken_for_a_rollouts_work() {
    check_histories(&[
        // An admin stops, starts, updates and repairs somebody's workspace.
        ("owner start v2, us stop v2", "current"),
        ("owner stop v2, us start v2", "current"),
        ("owner stop v1, us start v2", "current"),
        ("owner start v1, us stop v1, us start v2", "current"),
        ("owner start v3 failed, us stop v2", "current"),
        ("owner stop v1, us stop v2, us start v2", "current"),
        // Its owner does what a rollout would.
        ("owner start v1, owner stop v2", "current"),
        ("owner stop v1, owner stop v1, owner start v2", "current"),
        ("owner stop v1, us stop v1, owner start v2", "current"),
    ]);
    let trial = || workspace("owner stop v1, us stop v1, us start v2");
    assert_eq!(brief(json!({}), RolloutWorkspace { last_used_ms: NOW_MS, ..trial() }), "current");
    let (mut late, mut from_dashboard) = (trial(), trial());
    late.builds[0].created_ms += HOUR_MS;
    from_dashboard.builds[0].has_our_reason = false;
    assert_eq!([brief(json!({}), late), brief(json!({}), from_dashboard)], ["current", "current"]);
    // A use that is recorded after the workspace was put back starts nothing.
    let put_back = workspace("owner stop v1, us stop v1, us start v2, us stop v1");
    assert_eq!(brief(json!({}), RolloutWorkspace { last_used_ms: NOW_MS, ..put_back }), "move update");
}

#[test]
fn a_running_workspace_goes_only_on_request() {
    let used = |hours: f64| RolloutWorkspace {
        last_used_ms: NOW_MS - hours * HOUR_MS,
        ..workspace("owner start v1")
    };
    assert_eq!(brief(json!({ "restartIdle": "2h" }), used(3.0)), "move restart");
    assert_eq!(brief(json!({ "restartIdle": "2h" }), used(1.0)), "waiting");
    assert_eq!(brief(json!({ "restartIdle": "20h" }), used(50.0)), "waiting", "it was started ten hours ago");
    assert_eq!(brief(json!({ "restartRunning": true }), used(-1.0)), "move restart");
    assert_eq!(
        brief(json!({ "restartRunning": true }), RolloutWorkspace { is_changed: true, ..used(3.0) }),
        "waiting"
    );
}

#[test]
fn it_asks_only_for_what_it_needs() {
    let unread = |history| RolloutWorkspace {
        has_history: false,
        has_values: false,
        judged: None,
        ..workspace(history)
    };
    for (history, expected) in [
        ("owner start v1", "waiting"),
        ("owner stop v2", "current"),
        ("us stop v2", "needsHistory"),
        ("owner stop v1", "needsHistory"),
    ] {
        assert_eq!(brief(json!({}), unread(history)), expected, "{history}");
    }
    let mut seen = RolloutWorkspace { has_history: true, ..unread("owner stop v1") };
    assert_eq!(brief(json!({}), seen.clone()), "needsValues");
    seen.has_values = true;
    assert_eq!(brief(json!({}), seen), "needsRisks");
}

fn risk(id: &str, outcome: &str) -> Value {
    let (code, subject) = id.split_once(':').unwrap();
    let asks_for = Vec::from_iter((outcome == "asks").then_some(subject));
    json!({ "id": id, "accept": format!("{id}@1"), "code": code, "outcome": outcome, "summary": id, "detail": "",
        "asksFor": asks_for, "renamedTo": (code == "value-lost").then_some("disk") })
}

/// The final decision for a stopped workspace, whose risks depend on the values that are sent.
fn settle(options: Value, values: Value, risks_of: impl Fn(&Values) -> Vec<Value>) -> Value {
    let mut seen = RolloutWorkspace { judged: None, ..workspace("owner stop v1") };
    seen.builds[0].values = serde_json::from_value(values).unwrap();
    for _ in 0..5 {
        let decision = decide(options.clone(), seen.clone());
        if decision["kind"] != "needsRisks" {
            return decision.get("sent").unwrap_or(&decision["reasons"]).clone();
        }
        let risks = risks_of(&serde_json::from_value(decision["sent"].clone()).unwrap());
        seen.judged = serde_json::from_value(json!({ "sent": decision["sent"], "risks": risks })).unwrap();
    }
    panic!("it does not settle")
}

#[test]
fn an_answer_goes_only_to_those_that_need_it() {
    let refused = |sent: &Values| match sent.get("image").map(String::as_str) {
        Some("new") => vec![],
        _ => vec![risk("option-removed:image", "asks")],
    };
    let (answer, old) = (|it| json!({ "answer": { "image": it } }), || json!({ "image": "old" }));
    assert_eq!(settle(answer("new"), old(), refused), json!({ "image": "new" }));
    assert_eq!(settle(answer("new"), json!({ "image": "other" }), |_| vec![]), json!({}));
    assert_eq!(
        settle(answer("bad"), old(), refused),
        json!(["option-removed:image. The given answer does not end that."])
    );
    assert_eq!(
        settle(json!({ "accept": ["option-removed:image"] }), old(), refused),
        json!(["option-removed:image. Use the answer image=VALUE"])
    );
}

#[test]
fn a_renamed_parameter_needs_its_value_carried_or_its_loss_accepted() {
    let with = |options| settle(options, json!({ "size": "50" }), |_| vec![risk("value-lost:size", "fine")]);
    let skipped =
        json!(["value-lost:size. Use a carry of size=disk. If it is meant, accept value-lost:size@1."]);
    assert_eq!(with(json!({})), skipped);
    assert_eq!(with(json!({ "carry": { "size": "dsik" } })), skipped);
    assert_eq!(with(json!({ "carry": { "size": "disk" } })), json!({ "disk": "50" }));
    assert_eq!(with(json!({ "accept": ["value-lost:size@1"] })), json!({}));
}

#[test]
fn every_outcome_but_fine_needs_its_own_acceptance() {
    for outcome in ["stuck", "loses-data", "may-lose-data", "unknown"] {
        let with = |accept| {
            settle(json!({ "accept": [accept] }), json!({}), |_| vec![risk("build-fails:a", outcome)])
        };
        assert_eq!(with("build-fails:a@1"), json!({}));
        assert!(with("build-fails:a@2").is_array() && with("build-fails:b").is_array());
    }
    let stuck = |_: &Values| vec![risk("option-removed:image", "stuck")];
    assert!(settle(json!({ "accept": ["option-removed:image"] }), json!({}), stuck).is_array());
}

#[test]
fn values_that_a_version_dropped_are_sent_again() {
    let mut seen =
        RolloutWorkspace { judged: None, ..workspace("owner stop v1, owner stop v2, owner start v3 failed") };
    let values = [
        json!({ "image": "mine" }),
        json!({ "image": "earlier", "disk": "50", "conditional": "on", "once": "true" }),
        json!({ "disk": "20", "gone": "x" }),
    ];
    for (build, values) in seen.builds.iter_mut().zip(values) {
        build.values = serde_json::from_value(values).unwrap();
    }
    assert_eq!(decide(json!({}), seen)["sent"], json!({ "disk": "50", "conditional": "on" }));
}

#[test]
fn waves_begin_with_the_longest_unused_sound_workspace() {
    let used = |history, last_used_ms| RolloutWorkspace { last_used_ms, ..workspace(history) };
    let workspaces = vec![
        used("owner start v1", 1.0),
        used("owner stop v1", 5.0),
        used("owner start v1 failed", 2.0),
        used("owner stop v1", 4.0),
        used("owner stop v2", 0.0),
    ];
    let RolloutSchedule { order, waves, .. } =
        schedule(&request(json!({ "restartRunning": true }), workspaces));
    assert_eq!((order, waves), (vec![3, 2, 1, 0], vec![1, 1, 2]));

    for (options, total, expected) in [
        (json!({}), 180, &[1, 18, 161][..]),
        (json!({}), 1, &[1]),
        (json!({}), 0, &[]),
        (json!({ "waves": ["2", " 50% "] }), 9, &[2, 5]),
    ] {
        assert_eq!(schedule(&request(options, vec![workspace("owner stop v1"); total])).waves, expected);
    }
}

#[test]
fn options_that_make_no_sense_are_named() {
    for (attribute, value) in [
        ("waves", json!([])),
        ("waves", json!(["0"])),
        ("waves", json!(["101%"])),
        ("waves", json!(["100%", "1"])),
        ("bake", json!("10")),
        ("restartIdle", json!("-2h")),
        ("workspaceTimeout", json!("0s")),
        ("parallel", json!(0)),
        ("maxFailures", json!(1.5)),
        ("carry", json!({ "a": "a" })),
        ("carry", json!({ "a": "c", "b": "c" })),
    ] {
        let checked = json!(check(&serde_json::from_value(json!({ attribute: value })).unwrap()));
        assert_eq!(checked["diagnostics"][0]["attribute"], attribute, "{value}");
    }
    let checked = json!(check(&serde_json::from_value(json!({ "bake": "1h30M", "timeout": null })).unwrap()));
    assert_eq!((&checked["limits"]["bakeMs"], &checked["diagnostics"]), (&json!(5_400_000.0), &json!([])));
}

#[test]
fn half_of_the_provisioners_that_fit_are_used() {
    let plain = json!({ "scope": "organization", "owner": "" });
    let gpu = json!({ "scope": "organization", "owner": "", "kind": "gpu" });
    let provisioners = [vec![&plain; 7], vec![&gpu; 4]].concat();
    for (tags, expected) in [(&plain, 3), (&gpu, 2), (&json!({ "kind": "other" }), 1)] {
        let capacity = serde_json::from_value(json!({ "provisioners": provisioners, "tags": tags })).unwrap();
        assert_eq!(default_parallel(&capacity), expected);
    }
}
