//! Sources are written as in `src/risk/tests/`. A workspace is its values, such as `size=l region=eu`.

use serde_json::json;

use super::covering::suspect;
use super::forms::Version;
use super::request::{BuiltVersion, Cover, Preset, TestCase, WorkspaceInUse};
use super::*;
use crate::identity::Strings;
use crate::risk::tests::{choice, disk, parameter, snapshot, strings, tied};

/// With the list that Coder would have of it.
fn built(id: &str, source: &str) -> BuiltVersion {
    let mut built = BuiltVersion {
        id: id.into(),
        snapshot: Some(snapshot(source)),
        rules: Vec::new(),
        defaults: Strings::new(),
        presets: Vec::new(),
    };
    let variables = built.snapshot.as_ref().unwrap().values();
    let form = Version::new(&built, Some(&variables), false).form(&Strings::new());
    built.rules = form.fields.values().map(|it| it.rule.clone()).collect();
    built.defaults =
        form.fields.iter().filter_map(|(name, it)| Some((name.clone(), it.default.clone()?))).collect();
    built
}

fn on(version: &str, values: &str) -> WorkspaceInUse {
    WorkspaceInUse { version_id: version.into(), values: Some(strings(values)) }
}

fn change(old: &str, new: &str, workspaces: &[&str]) -> TestRequest {
    TestRequest {
        tested: built("new", new),
        active: Some(built("active", old)),
        oldest: None,
        workspaces: workspaces.iter().map(|it| on("active", it)).collect(),
        is_classic: false,
        cover: Some(Cover::InUse),
        presets: Vec::new(),
        given: Strings::new(),
        rehearses_updates: true,
    }
}

fn same(source: &str, workspaces: &[&str]) -> TestRequest {
    change(source, source, workspaces)
}

fn case(request: &TestRequest) -> TestCase {
    plan(request).remove(0)
}

fn written(values: &Strings) -> String {
    values.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
}

fn fresh(request: &TestRequest) -> Vec<String> {
    let mut all: Vec<_> = case(request).fresh.iter().map(|it| written(&it.values)).collect();
    all.sort();
    all
}

/// Such as `active: size=s > size=l`, with the answers last.
fn updates(request: &TestRequest) -> Vec<String> {
    case(request)
        .updates
        .iter()
        .map(|it| format!("{}: {} > {}", it.from, written(&it.values), written(&it.answers)))
        .collect()
}

fn problems(request: &TestRequest) -> Vec<String> {
    case(request).diagnostics.into_iter().map(|it| it.summary).collect()
}

fn three_of_four() -> String {
    ["a", "b", "c"].map(|name| choice(name, "0 1 2 3", false)).concat()
}

fn forbidding(condition: &str) -> String {
    disk(&format!("lifecycle {{ precondition {{ condition = !({condition}); error_message = 'No.' }} }}"))
}

#[test]
fn three_parameters_of_four_options_take_four_workspaces() {
    let all: Vec<_> = (0..64).map(|it| format!("a={} b={} c={}", it % 4, it / 4 % 4, it / 16)).collect();
    let one_apart: Vec<_> = all.iter().filter(|it| it.matches('0').count() >= 2).cloned().collect();
    for (workspaces, first_count) in [(all, 16), (one_apart, 7)] {
        let workspaces: Vec<_> = workspaces.iter().map(String::as_str).collect();
        let TestCase { fresh, updates, diagnostics, .. } = case(&same(&three_of_four(), &workspaces));
        let mut options: Vec<_> = fresh
            .iter()
            .flat_map(|it| &it.options)
            .map(|it| (&it.parameter, &it.value, it.workspaces))
            .collect();
        options.sort();
        options.dedup();
        assert_eq!((fresh.len(), options.len(), options[0].2), (4, 12, first_count));
        assert_eq!((updates.len(), diagnostics.len()), (1, 0));
    }
}

#[test]
fn an_option_that_nobody_has_is_left_out_unless_it_is_a_new_default() {
    let old = choice("size", "s m l xl", true);
    assert_eq!(fresh(&same(&old, &["size=m", "size=l", "size=l"])), ["size=l", "size=m"]);
    let new_default = case(&change(&old, &choice("size", "xl s m l", true), &["size=m"]));
    let options: Vec<_> =
        new_default.fresh.iter().map(|it| (&it.options[0].value[..], it.options[0].workspaces)).collect();
    assert_eq!(options, [("m", 1), ("xl", 0)]);
    assert_eq!(fresh(&same(&old, &[])), [""]);
}

#[test]
fn options_that_depend_on_another_parameter_come_with_it() {
    let zones = "dynamic 'option' { for_each = [1, 2]; content { name = 'z'; value = '${P.region}${option.value}' } }";
    let source = choice("region", "eu us", false)
        + &parameter("zone", &format!("default = '${{P.region}}1'; {zones}"))
        + &choice("gpu", "a b", true).replacen("name =", "count = P.region == 'us' ? 1 : 0; name =", 1);
    let request =
        same(&source, &["region=eu zone=eu2", "region=us zone=us1 gpu=b", "region=us zone=us2 gpu=a"]);
    assert_eq!(
        fresh(&request),
        ["gpu=a region=us zone=us2", "gpu=b region=us zone=us1", "region=eu zone=eu2"]
    );
    assert_eq!(problems(&request), [""; 0]);
}

#[test]
fn the_items_of_a_multi_select_share_a_workspace() {
    let options =
        ["go", "node", "rust"].map(|it| format!("option {{ name = '{it}'; value = '{it}' }};")).concat();
    let source = parameter(
        "tools",
        &format!("type = 'list(string)'; form_type = 'multi-select'; default = '[]'; {options}"),
    );
    let request = same(&source, &[r#"tools=["rust"]"#, r#"tools=["go","typed"]"#, "tools=garbage"]);
    assert_eq!(fresh(&request), [r#"tools=["go","rust"]"#]);
}

#[test]
fn no_combination_is_made_up_that_the_template_refuses() {
    let source = choice("a", "0 1", true) + &choice("b", "0 1", true);
    let workspaces = ["a=0 b=0", "a=0 b=0", "a=1 b=0", "a=0 b=1"];
    assert_eq!(fresh(&same(&source, &workspaces)), ["a=0 b=0", "a=1 b=1"]);
    let guarded = source + &forbidding("P.a == '1' && P.b == '1'");
    let found = fresh(&same(&guarded, &workspaces));
    assert!(
        !found.contains(&"a=1 b=1".to_owned())
            && ["a=1 b=0", "a=0 b=1"].iter().all(|it| found.contains(&it.to_string())),
        "{found:?}"
    );
}

#[test]
fn an_option_in_use_that_cannot_be_evaluated_is_tested_all_the_same() {
    let old = choice("size", "s l", true);
    for broken in [forbidding("P.size == 'l'"), disk("input = { s = 1 }[P.size]")] {
        assert_eq!(
            fresh(&change(&old, &(old.clone() + &broken), &["size=s", "size=l"])),
            ["size=l", "size=s"]
        );
    }
}

#[test]
fn what_people_typed_is_never_copied() {
    let branch =
        "dynamic 'option' { for_each = [P.repo]; content { name = 'b'; value = '${option.value}/main' } }";
    let source = parameter("repo", "default = 'ours'")
        + &parameter("branch", &format!("default = '${{P.repo}}/main'; {branch}"))
        + &parameter("cores", "type = 'number'; default = 2; validation { min = 1; max = 8 }")
        + &parameter("labels", "type = 'list(string)'; default = '[]'")
        + &parameter("spot", "type = 'bool'; default = false")
        + &choice("size", "s l", true)
        + &choice("mirror", "x y", true).replacen("name =", "count = P.repo == 'ours' ? 0 : 1; name =", 1);
    let typed =
        r#"repo=private branch=private/main cores=7 labels=["private"] spot=true size=private mirror=y"#;
    let mut request = same(&source, &[typed]);
    (request.oldest, request.workspaces) =
        (Some(built("oldest", &source)), vec![on("active", typed), on("oldest", typed)]);
    let planned = json!(plan(&request)).to_string();
    assert!(!planned.contains("private") && !planned.contains('7'), "{planned}");
    assert_eq!(fresh(&request), ["spot=true"]);
    assert_eq!(problems(&request), [r#"the test may leave out options of "mirror""#]);
}

#[test]
fn a_given_value_holds_for_every_workspace() {
    let source = choice("size", "s l", true) + &choice("os", "x y", true) + &parameter("team", "");
    let mut request = same(&source, &["size=l os=x team=a", "size=l os=y team=b"]);
    assert_eq!(problems(&request), ["the test needs a value for team"]);
    request.given = strings("team=ci size=s");
    assert_eq!(fresh(&request), ["os=x size=s team=ci", "os=y size=s team=ci"]);
    assert_eq!(problems(&request), [r#"the test leaves out options in use: "l" of "size" (2 workspaces)"#]);
}

#[test]
fn without_the_files_coders_list_is_the_form() {
    let mut request = same(&three_of_four(), &["a=1 b=1 c=1", "a=2 b=1 c=1"]);
    request.tested.snapshot = None;
    request.workspaces.push(WorkspaceInUse { version_id: "active".into(), values: None });
    assert_eq!(fresh(&request), ["a=1 b=1 c=1", "a=2 b=1 c=1"]);
    assert_eq!(
        problems(&request),
        ["the test may leave out options of 1 workspace, whose values cannot be read"]
    );
}

#[test]
fn an_update_that_asks_is_rehearsed_with_an_answer() {
    let [old, new] = ["b a c", "b c"].map(|options| choice("image", options, true));
    let mut request = change(&old, &new, &["image=a", "image=a", "image=b"]);
    assert_eq!(updates(&request), ["active:  > ", "active: image=a > image=b"]);
    assert_eq!(
        json!(case(&request).updates[1].options),
        json!([{ "parameter": "image", "value": "a", "workspaces": 2 }])
    );
    request.given = strings("image=c");
    assert_eq!(updates(&request), ["active: image=c > ", "active: image=a > image=c"]);

    // With no cover too.
    let plain = TestRequest { cover: None, ..change(&choice("image", "a b c", true), &new, &[]) };
    assert_eq!(updates(&plain), ["active:  > image=b"]);
}

#[test]
fn the_answer_is_one_that_keeps_the_disk() {
    let family = tied("P.image == 'b'");
    let [old, new] = ["b a c", "b c"].map(|options| choice("image", options, true) + &family);
    assert_eq!(updates(&change(&old, &new, &["image=a"]))[1], "active: image=a > image=c");
}

#[test]
fn an_immutable_value_is_never_answered() {
    let [old, new] = ["a b c", "b c"].map(|options| choice("region", options, false));
    assert_eq!(updates(&change(&old, &new, &["region=a", "region=a", "region=c"])), ["active: region=c > "]);
}

#[test]
fn the_oldest_version_is_updated_from_and_its_old_losses_are_not_this_changes() {
    let size = choice("size", "s l", true);
    let (oldest, later) = (size.clone() + &tied("1"), size + &tied("2"));
    let mut request = TestRequest { oldest: Some(built("oldest", &oldest)), ..same(&later, &["size=s"]) };
    request.workspaces.push(on("oldest", "size=l"));
    assert_eq!(updates(&request), ["active:  > ", "oldest: size=l > "]);
    assert_eq!(case(&request).updates[1].already, ["resource-replaced:terraform_data.disk"]);
    request.active = Some(built("active", &oldest));
    assert_eq!(case(&request).updates[1].already, [""; 0]);
    request.rehearses_updates = false;
    assert_eq!(updates(&request), [""; 0]);
}

fn preset(name: &str, values: &str, has_prebuilds: bool) -> Preset {
    Preset { name: name.into(), values: strings(values), has_prebuilds }
}

#[test]
fn each_preset_is_a_case() {
    let mut request =
        TestRequest { cover: Some(Cover::Presets), ..same(&choice("size", "s m l", true), &[]) };
    assert_eq!(fresh(&request), [""]);
    request.tested.presets = vec![preset("Big", "size=l", false), preset("Mid", "size=m", false)];
    request.presets = vec!["mid".into()];
    let cases: Vec<_> = plan(&request)
        .into_iter()
        .map(|it| (it.preset.unwrap(), written(&it.fresh[0].values), it.updates.len()))
        .collect();
    assert_eq!(json!(cases), json!([["Mid", "size=m", 1], ["Big", "size=l", 1]]));
}

#[test]
fn no_prebuild_is_claimed() {
    let with = |is_tested: bool, body: &str| {
        let mut request =
            TestRequest { cover: None, given: strings("size=l"), ..same(&parameter("size", body), &[]) };
        let active = if is_tested { &mut request.tested } else { request.active.as_mut().unwrap() };
        active.presets = vec![preset("Big", "size=l", true)];
        let TestCase { fresh, updates, diagnostics, .. } = case(&request);
        (fresh[0].values.len(), updates[0].values.len(), updates[0].obstacle.is_some(), diagnostics.len())
    };
    assert_eq!(with(true, "default = 'l'"), (0, 1, false, 0));
    assert_eq!(with(true, "default = 's'"), (1, 1, false, 1));
    assert_eq!(with(false, "default = 's'"), (1, 0, false, 0));
    assert_eq!(with(false, ""), (1, 1, true, 0));
}

#[test]
fn probes_tell_the_options_of_a_failed_workspace_apart() {
    let request = same(&three_of_four(), &["a=0 b=0 c=0", "a=0 b=0 c=0", "a=1 b=1 c=0"]);
    let trials = case(&request).fresh;
    let version = Version::new(&request.tested, None, false);
    let found = suspect(&version, &trials[1], &trials[..1], &[]);
    let probes: Vec<_> = found.probes.iter().map(|it| written(&it.values)).collect();
    assert_eq!((found.suspects.len(), probes), (2, vec!["a=1 b=0 c=0".to_owned(), "a=0 b=1 c=0".to_owned()]));
    let last = suspect(&version, &found.probes[1], &[trials[0].clone(), found.probes[0].clone()], &[]);
    assert_eq!((&last.suspects[0].parameter[..], last.suspects.len(), last.probes.len()), ("b", 1, 0));
}

#[test]
fn options_that_fail_only_together_are_narrowed_by_leaving_each_out() {
    let request = same(&three_of_four(), &["a=0 b=0 c=0", "a=0 b=0 c=0", "a=1 b=1 c=1", "a=1 b=1 c=0"]);
    let version = Version::new(&request.tested, None, false);
    let (mut passed, failed): (Vec<_>, Vec<_>) =
        case(&request).fresh.into_iter().partition(|it| it.values["a"] == "0");
    passed.extend(suspect(&version, &failed[0], &passed, &[]).probes);
    let all = suspect(&version, &failed[0], &passed, &request.workspaces);
    let probes: Vec<_> = all.probes.iter().map(|it| written(&it.values)).collect();
    assert_eq!((all.together, probes.join(", ")), (Some(1), "a=0 b=1 c=1, a=1 b=0 c=1, a=1 b=1 c=0".into()));
    let pair = suspect(&version, &all.probes[2], &passed, &request.workspaces);
    assert_eq!((pair.suspects.len(), pair.together, pair.probes.len()), (2, Some(2), 0));
}

#[test]
fn the_room_is_half_of_the_provisioners() {
    let tags = strings("owner= scope=organization");
    let rooms = [0, 1, 3, 4, 100]
        .map(|count| room(&Capacity { provisioners: vec![tags.clone(); count], tags: tags.clone() }));
    assert_eq!(rooms, [1, 1, 2, 2, 8]);
}
