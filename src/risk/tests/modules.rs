//! Remote modules, read and not.

use super::*;
use crate::risk::{Built, Settlement};
use crate::workspace::remote::Floating;

fn call(version: &str, more: &str) -> String {
    format!("module 'ide' {{ source = 'acme/it/coder'; version = '{version}'; {more} }};")
}

fn bump(old: &str, new: &str, rest: &str) -> Case {
    let packages = [package("ide", "1.0.0", old), package("ide", "2.0.0", new)];
    case(call("1.0.0", "") + rest, call("2.0.0", "") + rest)
        .sides(|old, new| [old.modules, new.modules] = packages.map(|it| vec![it]))
}

#[test]
fn a_finding_names_the_releases_and_points_to_the_call() {
    let uri = |more| parameter("uri", &format!("default = ''; mutable = true; {more}"));
    let risk =
        check(bump(&uri(""), &uri("validation { regex = '^$|^https' }"), ""), "asks pattern-changed:uri")
            .unwrap();
    assert!(risk.summary.starts_with("ide 1.0.0 → 2.0.0: the parameter \"uri\" has a new pattern"));
    assert_eq!(risk.detail, "Stay on ide 1.0.0.");
    assert_eq!(risk.location.map(|it| (it.file, it.line)), Some(("main.tf".into(), Some(4))));

    let risk = check(bump(&disk(""), "", ""), "loses-data resource-destroyed:module.ide.terraform_data.disk")
        .unwrap();
    assert_eq!((risk.detail.as_str(), risk.gone), ("Stay on ide 1.0.0.", false));
}

#[test]
fn a_module_that_harms_nobody_is_fine() {
    let script = |text| {
        format!(
            "{} --- run.sh {text}",
            resource("coder_script", "a", "script = file('${path.module}/run.sh')")
        )
    };
    check(bump(&script("a"), &script("b"), ""), FINE);
    let inside = choice("theme", "dark light", true) + &disk("") + &script("a");
    check(
        case("", call("1.0.0", "")).sides(|_, new| new.modules = vec![package("ide", "1.0.0", &inside)]),
        FINE,
    );
}

#[test]
fn an_output_reaches_the_disk_for_those_whose_value_it_changes() {
    let regions = |options| choice("region", options, false) + "output 'value' { value = P.region }";
    let excluding = || bump(&regions("eu us ap"), &regions("eu ap"), &tied("module.ide.value"));
    check(excluding(), "stuck option-removed:region");
    check(excluding().having("region=ap"), FINE);
}

#[test]
fn a_renamed_call_can_be_moved_by_its_caller() {
    let renamed = |more: &str| {
        let change = case(call("1.0.0", ""), call("1.0.0", "").replace("'ide'", "'editor'") + more);
        change.sides(|old, new| {
            [old.modules, new.modules] = ["ide", "editor"].map(|key| vec![package(key, "1.0.0", &disk(""))])
        })
    };
    let risk = check(renamed(""), "loses-data resource-destroyed:module.ide.terraform_data.disk").unwrap();
    check(renamed(risk.detail.split_once("add:\n").unwrap().1), FINE);
}

#[test]
fn a_range_that_has_moved_is_a_change_and_may_hide_others() {
    let moved = |inside: [&str; 2], floats| {
        case(call("~> 1.0", ""), call("~> 1.0", "")).sides(|old, new| {
            old.modules = vec![RemoteModule { floats, ..package("ide", "1.0.0", inside[0]) }];
            new.modules = vec![package("ide", "1.1.0", inside[1])];
        })
    };
    check(
        moved([&tied("1"), &tied("2")], None),
        "loses-data resource-replaced:module.ide.terraform_data.disk",
    );
    check(moved([&tied("1"), &tied("1")], Some(Floating::Range)), "may-lose-data module-changed:module.ide");
    check(moved(["", "locals { a = 1 }"], Some(Floating::Range)), FINE);
}

#[test]
fn a_module_that_is_not_read_is_doubt_with_its_cause() {
    let running = "count = WS.start_count";
    check(case("", call("1.0.0", "")), "unknown module-changed:module.ide");
    check(case(call("1.0.0", running), call("2.0.0", running)), "unknown module-changed:module.ide");
    check(case(call("1.0.0", running), ""), FINE);
    check(case(call("1.0.0", ""), call("1.0.0", "") + "locals { a = 1 }"), FINE);
    let offline =
        bump(&disk(""), "", "").sides(|_, new| new.modules[0].unread = Some("the run is offline".into()));
    let risk = check(offline, "may-lose-data module-changed:module.ide").unwrap();
    assert_eq!(
        risk.summary,
        "ide 1.0.0 → 2.0.0: the module has changed, and was not read, as the run is offline"
    );
    assert_eq!(risk.settled_by, Some(Settlement::Build));
}

#[test]
fn coders_own_lists_settle_a_module_that_holds_nothing() {
    let built = |lasting: &[&str]| Built {
        lasting: lasting.iter().map(|it| it.to_string()).collect(),
        ..Built::default()
    };
    let bumped = |lasting| {
        case(call("1.0.0", ""), call("2.0.0", ""))
            .with(|it| it.built = Some([built(lasting), built(lasting)]))
    };
    check(bumped(&[]), FINE);
    assert_eq!(
        check(bumped(&["docker_volume.home"]), "may-lose-data module-changed:module.ide").unwrap().settled_by,
        None
    );
}

#[test]
fn a_call_that_terraform_refuses_fails_the_build_and_never_held_anything() {
    let malformed = call("1.0.0", "").replace("acme/it/coder", "registry.acme.test/modules/acme/it/coder");
    check(case("", &malformed), "stuck build-fails:module.ide");
    check(case(&malformed, ""), FINE);
}
