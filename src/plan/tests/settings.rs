use serde_json::{Value, from_value, json};

use super::world::{DEPLOY, codes, kinds, live};
use crate::plan::Progress;
use crate::plan::{Plan, PlanRequest, plan, remember};

const LICENSED: [&str; 4] =
    ["advanced_template_scheduling", "access_control", "control_shared_ports", "template_rbac"];

/// `stored` is the template's settings, or null if it does not exist yet.
fn request(mut desired: Value, stored: &Value, features: &[&str]) -> PlanRequest {
    let template = stored
        .is_object()
        .then(|| json!({ "organizationId": "o", "activeVersionId": "v", "settings": stored }));
    let observed = json!({
        "release": "v2.26.1+abc", "features": features, "organization": { "id": "o", "name": "acme" },
        "template": template, "nameTaken": false, "versions": [], "hasHistory": true, "variables": {}, "contents": {},
    });
    desired["policy"] = json!({});
    let mut request = PlanRequest {
        desired: from_value(desired).unwrap(),
        observed: from_value(observed).unwrap(),
        applying: true,
        ..PlanRequest::default()
    };
    request.desired.policy = DEPLOY;
    request.desired.versions = stored.is_null().then(|| vec![live("a", &[])]);
    request
}

fn settle(settings: Value, stored: &Value, features: &[&str]) -> Plan {
    plan(&request(json!({ "settings": settings }), stored, features)).unwrap()
}

fn actions(plan: &Plan) -> Value {
    plan.steps.iter().map(|step| json!(step.action)).collect()
}

#[test]
fn omitted_settings_return_to_their_defaults_or_stay_with_coder() {
    let stored = json!({ "name": "a", "displayName": "A", "defaultTtlMs": 5, "corsBehavior": "passthru" });
    assert_eq!(
        actions(&settle(json!({ "name": "a" }), &stored, &LICENSED)),
        json!([{ "kind": "configure", "settings": { "displayName": "a", "defaultTtlMs": 0 } }])
    );
}

#[test]
fn days_and_weeks_compare_as_coder_reports_them() {
    let stored = json!({ "autoStopRequirement": { "daysOfWeek": ["monday", "sunday"], "weeks": 1 } });
    let given = json!({ "autoStopRequirement": { "daysOfWeek": ["sunday", "monday"], "weeks": 0 } });
    assert!(!settle(given, &stored, &LICENSED).changes);
}

#[test]
fn a_paid_setting_needs_its_licence() {
    for given in [
        json!({ "failureTtlMs": 60000 }),
        json!({ "allowUserAutoStop": false }),
        json!({ "requireActiveVersion": true }),
        json!({ "deprecationMessage": "old" }),
        json!({ "maxPortShareLevel": "owner" }),
    ] {
        assert_eq!(codes(&settle(given.clone(), &Value::Null, &[])), ["licence-required"], "{given}");
        assert!(codes(&settle(given, &Value::Null, &LICENSED)).is_empty());
    }
}

#[test]
fn an_unlicensed_create_leaves_the_port_level_out() {
    let plan = settle(json!({ "maxPortShareLevel": "public" }), &Value::Null, &[]);
    assert_eq!((codes(&plan), &actions(&plan)[1]["settings"]["maxPortShareLevel"]), (vec![], &Value::Null));
}

#[test]
fn leftovers_of_a_lapsed_licence_stay_but_a_deprecation_can_be_lifted() {
    let stored = json!({ "failureTtlMs": 60000, "deprecationMessage": "old" });
    assert_eq!(
        actions(&settle(json!({}), &stored, &[])),
        json!([{ "kind": "configure", "settings": { "deprecationMessage": "" } }])
    );
}

#[test]
fn a_setting_that_the_server_lacks_is_an_error() {
    assert_eq!(
        codes(&settle(json!({ "agentsAllowed": false }), &Value::Null, &LICENSED)),
        ["setting-unsupported"]
    );
    assert_eq!(
        codes(&settle(json!({ "corsBehavior": "simple" }), &json!({}), &LICENSED)),
        ["setting-unsupported"]
    );
    assert!(codes(&settle(json!({ "corsBehavior": "simple" }), &Value::Null, &LICENSED)).is_empty());
}

#[test]
fn a_deprecation_follows_the_create() {
    let plan = settle(json!({ "deprecationMessage": "old" }), &Value::Null, &LICENSED);
    assert_eq!(kinds(&plan.steps), ["build", "create", "configure"]);
}

#[test]
fn only_an_existing_template_takes_128_characters_of_description() {
    let given = json!({ "description": "é".repeat(128) });
    assert_eq!(codes(&settle(given.clone(), &Value::Null, &[])), ["invalid-setting"]);
    assert!(codes(&settle(given, &json!({ "description": "" }), &[])).is_empty());
}

#[test]
fn a_taken_name_warns_at_plan_and_fails_at_apply() {
    let mut request = request(json!({ "settings": { "name": "docker" } }), &Value::Null, &[]);
    request.observed.name_taken = true;
    request.applying = false;
    assert!(!plan(&request).unwrap().diagnostics[0].is_error());
    request.applying = true;
    let error = &plan(&request).unwrap().diagnostics[0];
    assert!(error.is_error() && error.detail.contains("import acme/docker"));
}

#[test]
fn a_suspended_user_is_granted_once_and_can_still_be_removed() {
    let with = |users: Value, named: Value, memory: &str| {
        let desired = json!({ "settings": {}, "acl": { "users": users, "groups": [] } });
        let mut request = request(desired, &json!({}), &LICENSED);
        let access =
            json!({ "users": { "roles": {}, "named": named }, "groups": { "roles": {}, "named": [] } });
        request.observed.access = Some(from_value(access).unwrap());
        request.remembered.memory = memory.into();
        plan(&request).unwrap()
    };
    let (users, named) = (json!([{ "who": "away", "role": "use" }]), json!([{ "id": "u", "hidden": true }]));
    let first = with(users.clone(), named.clone(), "");
    assert_eq!(actions(&first), json!([{ "kind": "grant", "users": { "u": "use" }, "groups": {} }]));
    let memory =
        remember(&first.pending_memory, &Progress { finished: true, ..Progress::default() }).unwrap();
    assert!(!with(users, named, &memory).changes);
    assert_eq!(actions(&with(json!([]), json!([]), &memory))[0]["users"], json!({ "u": "" }));
}
