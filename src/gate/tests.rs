use std::slice::from_ref;

use serde_json::json;

use super::acceptance::{Acceptances, share};
use super::*;

fn risk(id: &str, outcome: &str, digest: &str, instances: &[&str]) -> Risk {
    let (code, accept) = (id.split(':').next(), format!("{id}@{digest}"));
    let fields = json!({ "id": id, "accept": accept, "code": code, "outcome": outcome, "instances": instances,
        "summary": format!("of {id}"), "detail": "Add a moved block." });
    serde_json::from_value(fields).unwrap()
}

fn lost(instances: &[&str]) -> Risk {
    risk("resource-destroyed:vol", "loses-data", "aaaa", instances)
}

fn doubt(digest: &str) -> Risk {
    risk("resource-changed:vol", "may-lose-data", digest, &["vol"])
}

fn strings(all: &[&str]) -> Vec<String> {
    all.iter().map(|&it| it.to_owned()).collect()
}

/// Two workspaces have the risks.
fn activation(risks: &[Risk], already: &[Risk]) -> GateRequest {
    let groups = vec![WorkspaceGroup { count: 2, risks: risks.to_vec(), already: already.to_vec() }];
    let workspaces = Some(SeenWorkspaces { groups, ..SeenWorkspaces::default() });
    GateRequest { stakes: Stakes::Activation, risks: risks.to_vec(), workspaces, ..GateRequest::default() }
}

fn strictness(fail_on: &[&str], silence: &[&str]) -> Vec<Strictness> {
    vec![Strictness { fail_on: Some(strings(fail_on)), silence: Some(strings(silence)) }]
}

/// The codes, with `!` before those of errors.
#[track_caller]
fn check(request: GateRequest, expected: &[&str]) {
    let said = |it: &Diagnostic| format!("{}{}", if it.is_error() { "!" } else { "" }, it.code);
    assert_eq!(judge(&request).diagnostics.iter().map(said).collect::<Vec<_>>(), expected);
}

#[test]
fn harm_stops_an_activation_with_no_flag() {
    for (id, outcome, expected) in [
        ("option-removed:x", "stuck", &["!workspace-stuck"][..]),
        ("resource-destroyed:x", "loses-data", &["!workspace-loses-data"]),
        ("resource-changed:x", "may-lose-data", &["!workspace-may-lose-data"]),
        ("option-removed:x", "asks", &["workspace-asks"]),
        ("parameter-unknown:x", "unknown", &["workspace-unknown"]),
        ("value-lost:x", "fine", &["workspace-value-lost"]),
        ("parameter-removed:x", "fine", &[]),
    ] {
        check(activation(&[risk(id, outcome, "1", &[])], &[]), expected);
    }
}

#[test]
fn a_cause_counts_apart_those_to_which_the_active_version_does_it_already() {
    let mut request = activation(&[lost(&[])], &[lost(&[])]);
    let fresh = WorkspaceGroup { count: 3, risks: vec![lost(&[])], already: Vec::new() };
    request.workspaces.as_mut().unwrap().groups.push(fresh);
    let cause = &judge(&request).causes[0];
    assert_eq!((cause.count, cause.new_count), (5, 3));
}

#[test]
fn the_stakes_and_the_strictness_decide_the_rest() {
    let at = |stakes, strictness| GateRequest { stakes, strictness, ..activation(&[lost(&[])], &[]) };
    check(
        at(Stakes::Activation, strictness(&[], &["warnings", "workspace-loses-data"])),
        &["!workspace-loses-data"],
    );
    check(at(Stakes::Planned, Vec::new()), &["!workspace-loses-data"]);
    check(at(Stakes::Report, Vec::new()), &["workspace-loses-data"]);
    check(at(Stakes::Report, strictness(&["workspace-loses-data"], &[])), &["!workspace-loses-data"]);
    check(at(Stakes::Staged, strictness(&["warnings"], &[])), &["workspace-loses-data"]);
    check(GateRequest { workspaces: None, ..activation(&[lost(&[])], &[]) }, &["!workspace-loses-data"]);
    check(GateRequest { workspaces: Some(SeenWorkspaces::default()), ..activation(&[lost(&[])], &[]) }, &[]);
}

#[test]
fn a_doubt_that_the_build_settles_waits_for_it() {
    let risks = [Risk { settled_by: Some(crate::risk::Settlement::Values), ..doubt("1") }];
    check(GateRequest { stakes: Stakes::Planned, ..activation(&risks, &[]) }, &["workspace-may-lose-data"]);
    check(activation(&risks, &[]), &["!workspace-may-lose-data"]);
}

#[test]
fn harm_is_old_only_if_the_active_version_does_all_of_it() {
    let (cache, both) = (lost(&["vol[\"cache\"]"]), lost(&["vol[\"cache\"]", "vol[\"home\"]"]));
    check(activation(from_ref(&both), from_ref(&cache)), &["!workspace-loses-data"]);
    check(activation(&[cache], &[both]), &["workspaces-behind"]);
    check(activation(&[doubt("2")], &[doubt("1")]), &["!workspace-may-lose-data"]);
    check(activation(&[doubt("1")], &[doubt("1")]), &["workspaces-behind"]);
    check(activation(&[doubt("2")], &[lost(&["vol"])]), &["workspaces-behind"]);
    check(activation(&[lost(&["vol"])], &[doubt("1")]), &["!workspace-loses-data"]);
    let strict = strictness(&["warnings"], &[]);
    check(
        GateRequest { strictness: strict, ..activation(&[doubt("1")], &[doubt("1")]) },
        &["workspaces-behind"],
    );
}

#[test]
fn an_acceptance_holds_for_its_own_change_and_is_always_shown() {
    let with = |accept: &str| GateRequest { accept: strings(&[accept]), ..activation(&[lost(&[])], &[]) };
    check(with("resource-destroyed:vol"), &["risk-accepted"]);
    check(with("resource-destroyed:vol@aaaa"), &["risk-accepted"]);
    check(with("resource-destroyed:vol@bbbb"), &["!workspace-loses-data", "accept-unused"]);
    check(with("resource-changed:vol"), &["!workspace-loses-data", "accept-unused"]);
    for strictness in [strictness(&["warnings"], &[]), strictness(&[], &["warnings", "risk-accepted"])] {
        check(GateRequest { strictness, ..with("resource-destroyed:vol") }, &["risk-accepted"]);
    }
}

#[test]
fn one_templates_acceptance_is_its_own() {
    let of = |template: &str, accept: &[&str]| GateRequest {
        template: template.to_owned(),
        is_one_of_several: true,
        accept: strings(accept),
        ..activation(&[lost(&[])], &[])
    };
    let own = judge(&of("a", &[])).risks[0].accept.clone();
    check(of("a", &[&own]), &["risk-accepted"]);
    check(GateRequest { is_one_of_several: false, ..of("A", &[&own]) }, &["risk-accepted"]);
    check(of("b", &[&own]), &["!workspace-loses-data"]);

    let request = json!({ "accept": ["both", "one", "none"], "used": [["both", "one"], ["both"]] });
    let shared = json!(share(serde_json::from_value(request).unwrap()));
    assert_eq!(shared["accept"], json!(["one", "none"]));
    assert_eq!(shared["diagnostics"].as_array().unwrap().len(), 2);
}

#[test]
fn workspaces_that_cannot_be_read_matter_only_if_they_could_be_hurt() {
    let hidden = |risks: &[Risk]| GateRequest {
        workspaces: Some(SeenWorkspaces {
            gaps: vec![Diagnostic::warning(Code::WorkspacesHidden, "")],
            ..SeenWorkspaces::default()
        }),
        ..activation(risks, &[])
    };
    check(hidden(&[]), &["workspaces-hidden"]);
    check(hidden(&[risk("option-removed:x", "asks", "1", &[])]), &["workspaces-hidden"]);
    check(hidden(&[lost(&[])]), &["!workspaces-hidden"]);
    let accept = strings(&["resource-destroyed:vol"]);
    check(GateRequest { accept, ..hidden(&[lost(&[])]) }, &["workspaces-hidden", "risk-accepted"]);

    let unread = vec![WorkspaceGroup::of_any(&[lost(&[])])];
    let workspaces = Some(SeenWorkspaces { unread, ..SeenWorkspaces::default() });
    check(GateRequest { workspaces, ..activation(&[], &[]) }, &["!workspaces-unread"]);
}

#[test]
fn a_rollback_is_told_to_go_forward() {
    let verdict = judge(&GateRequest { is_rollback: true, ..activation(&[lost(&[])], &[]) });
    let detail = &verdict.diagnostics[0].detail;
    assert!(detail.contains("Go forward") && !detail.contains("moved block"), "{detail}");
}

#[test]
fn an_acceptance_fits_whether_or_not_a_secret_in_its_id_is_masked() {
    let ids = ["resource-destroyed:vol.postgres_data", "resource-destroyed:vol.(sensitive)_data"];
    let fits = |given: &str, template, id: &str, digest| {
        Acceptances { given: &strings(&[given]), template }.cover(id, &format!("{id}@{digest}"))
    };
    for [shown, judged] in [ids, [ids[1], ids[0]]] {
        let accept = format!("{shown}@aaaa");
        let own = Acceptances { given: &[], template: "a" }.own(shown, &accept);
        assert!(fits(&accept, "a", judged, "aaaa") && fits(&own, "a", judged, "aaaa"));
        assert!(!fits(&accept, "a", judged, "bbbb") && !fits(&own, "b", judged, "aaaa"));
    }
    assert!(!fits("resource-destroyed:vol.cache@aaaa", "a", ids[0], "aaaa"));
}
