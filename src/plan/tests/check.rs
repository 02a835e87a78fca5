use serde_json::{Value, json};

use crate::plan::check;

fn faults(config: &Value) -> Vec<String> {
    check(config)
        .into_iter()
        .filter(|it| it.is_error())
        .map(|diagnostic| diagnostic.attribute.unwrap())
        .collect()
}

#[test]
fn accepts_what_coder_accepts() {
    let config = json!({
        "name": "A-b2", "displayName": "Büro\u{a0}", "description": "é".repeat(128), "failureTtlMs": 60000,
        "autoStopRequirement": { "weeks": 16 }, "keepVersions": 0, "defaultTtl": "8h", "activityBump": "0",
        "acl": { "users": [{ "id": "0A1B2C3D-0000-4000-8000-000000000000", "role": "use" }, { "unknown": true }] },
        "versions": [{ "sources": ["files"], "name": "v1.2_3-a", "active": true }, { "sources": ["files"] }],
    });
    assert_eq!(check(&config), []);
}

#[test]
fn names_the_prop_at_fault() {
    let version = |extra: Value| {
        let mut version = extra;
        version["sources"] = json!(["files"]);
        version
    };
    for (config, attribute) in [
        (json!({ "name": "" }), "name"),
        (json!({ "name": "a--b" }), "name"),
        (json!({ "name": "a_b" }), "name"),
        (json!({ "name": "new" }), "name"),
        (json!({ "name": "a".repeat(33) }), "name"),
        (json!({ "displayName": " a" }), "displayName"),
        (json!({ "displayName": "é".repeat(33) }), "displayName"),
        (json!({ "description": "a".repeat(129) }), "description"),
        (json!({ "icon": "a".repeat(257) }), "icon"),
        (json!({ "deprecationMessage": "a\u{0}" }), "deprecationMessage"),
        (json!({ "defaultTtlMs": -1 }), "defaultTtlMs"),
        (json!({ "activityBumpMs": 1.5 }), "activityBumpMs"),
        (json!({ "defaultTtlMs": 28800 }), "defaultTtlMs"),
        (json!({ "defaultTtl": "8" }), "defaultTtl"),
        (json!({ "defaultTtl": "30s" }), "defaultTtl"),
        (json!({ "failureTtl": "300y" }), "failureTtl"),
        (json!({ "defaultTtl": "0", "defaultTtlMs": 0 }), "defaultTtl"),
        (json!({ "buildTimeout": "2d" }), "buildTimeout"),
        (json!({ "versions": [version(json!({ "test": { "timeout": "0" } }))] }), "versions.0.test.timeout"),
        (json!({ "versions": [version(json!({ "test": { "cover": "all" } }))] }), "versions.0.test.cover"),
        (
            json!({ "versions": [version(json!({ "whenBuilt": { "name": "v-" } }))] }),
            "versions.0.whenBuilt.name",
        ),
        (
            json!({ "versions": [version(json!({ "name": "a", "whenBuilt": { "name": "b" } }))] }),
            "versions.0.name",
        ),
        (json!({ "buildTimeoutMs": 600 }), "buildTimeoutMs"),
        (json!({ "timeTilDormantMs": 59999 }), "timeTilDormantMs"),
        (json!({ "autoStopRequirement": { "weeks": 17 } }), "autoStopRequirement.weeks"),
        (json!({ "autoStartPermittedDaysOfWeek": ["mon"] }), "autoStartPermittedDaysOfWeek"),
        (json!({ "maxPortShareLevel": "all" }), "maxPortShareLevel"),
        (json!({ "buildTimeoutMs": 0 }), "buildTimeoutMs"),
        (json!({ "acl": { "users": [{ "role": "use" }] } }), "acl.users"),
        (json!({ "acl": { "groups": [{ "id": "devs", "role": "use" }] } }), "acl.groups"),
        (json!({ "acl": { "groups": [{ "name": "devs", "role": "owner" }] } }), "acl.groups"),
        (json!({ "versions": [] }), "versions"),
        (json!({ "versions": [{ "sources": [] }] }), "versions.0.directory"),
        (json!({ "versions": [{ "sources": ["directory", "files"] }] }), "versions.0.files"),
        (json!({ "versions": [version(json!({ "name": "1.0+build" }))] }), "versions.0.name"),
        (json!({ "versions": vec![version(json!({ "name": "a" })); 2] }), "versions.1.name"),
        (json!({ "versions": vec![version(json!({ "active": true })); 2] }), "versions.1.active"),
    ] {
        assert_eq!(faults(&config), [attribute], "{config}");
    }
}
