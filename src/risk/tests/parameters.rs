//! Values that are refused, missing or dropped.

use super::*;

fn classic(case: Case) -> Case {
    case.with(|it| it.is_classic = true)
}

#[test]
fn a_refused_value_asks_if_it_can_be_changed() {
    let removal =
        |is_mutable| case(choice("region", "eu us", is_mutable), choice("region", "eu", is_mutable));
    check(removal(true), "asks option-removed:region");
    check(removal(false).having("region=us"), "stuck option-removed:region");
    check(removal(false).having("region=eu"), FINE);
    check(removal(false).having(""), FINE);
    check(
        case(number("size", "min = 1"), number("size", "min = 8")).having("size=5"),
        "asks minimum-raised:size",
    );
    let growing = |max| number("size", &format!("max = {max}; monotonic = 'increasing'"));
    check(case(growing(100), growing(50)).having("size=80"), "stuck maximum-lowered:size");
    let repo = |more| parameter("repo", &format!("default = 'a'; mutable = true; {more}"));
    check(case(repo(""), repo("validation { regex = '^a' }")), "asks pattern-changed:repo");
    check(case(repo(""), repo("validation { regex = '^a' }")).having("repo=ab"), FINE);
}

#[test]
fn a_removed_option_is_placed_at_its_own_block() {
    let removal = || case(choice("region", "eu us ap", true), choice("region", "eu", true));
    let lines = |case| {
        let risk = check(case, "asks option-removed:region").unwrap();
        [risk.location, risk.removed_at].map(|it| it.unwrap().line.unwrap())
    };
    assert_eq!(lines(removal()), [2, 10]);
    assert_eq!(lines(removal().having("region=ap")), [2, 14]);
}

#[test]
fn a_pattern_that_only_takes_more_is_no_risk() {
    let with = |class| parameter("repo", &format!("default = 'a'; validation {{ regex = '^[{class}]+$' }}"));
    check(case(with("a-z"), with("a-z~")), FINE);
    check(case(with("a-z~"), with("a-z")), "stuck pattern-changed:repo");
}

#[test]
fn a_value_that_the_earlier_version_refuses_too_is_no_risk() {
    check(
        case(number("size", "min = 10; max = 99"), number("size", "min = 10; max = 90")).having("size=5"),
        FINE,
    );
}

#[test]
fn the_classic_flow_knows_only_the_parameters_of_the_defaults() {
    let (region, state) =
        (choice("region", "eu us", true), parameter("state", "count = P.region == 'us' ? 1 : 0"));
    let added = || case(&region, region.clone() + &state);
    check(added().having("region=us"), "asks parameter-required:state");
    check(added().having("region=eu"), FINE);
    check(classic(added().having("region=us")), FINE);
    let for_default = parameter("state", "count = P.region == 'eu' ? 1 : 0");
    check(
        classic(case(&region, region.clone() + &for_default).having("region=us")),
        "asks parameter-required:state",
    );
}

#[test]
fn options_that_follow_an_answer_ask_again() {
    let zone = "data 'coder_parameter' 'zone' { name = 'zone'; default = '${P.region}1'; mutable = MUTABLE; option { name = 'a'; value = '${P.region}1' } };";
    let change = |flag| {
        let [old, new] =
            ["eu us", "eu"].map(|options| choice("region", options, true) + &zone.replace("MUTABLE", flag));
        case(old, new).having("region=us zone=us1")
    };
    check(change("true"), "asks option-removed:region, asks option-removed:zone");
    check(change("false"), "stuck option-removed:region");
}

#[test]
fn a_renamed_parameter_loses_only_values_that_are_not_its_default() {
    let renamed = || case(choice("region", "eu us", true), choice("zone", "eu us", true));
    assert_eq!(
        check(renamed().having("region=us"), "fine value-lost:region").unwrap().renamed_to.unwrap(),
        "zone"
    );
    check(renamed(), "fine value-lost:region");
    check(renamed().having("region=eu"), FINE);
    check(renamed().having("region=us").sending("zone=us"), FINE);
    check(
        case(choice("region", "eu us", true), choice("shell", "sh zsh", true)),
        "fine parameter-removed:region",
    );
    let with = |more| parameter("a", &format!("default = 'x'; mutable = true; {more}"));
    check(case(with(""), with("ephemeral = true")).having("a=y"), "fine value-lost:a");
}

#[test]
fn a_rename_that_replaces_a_disk_is_blamed_for_it() {
    let with = |name| number(name, "max = 100") + &tied(&format!("P.{name}"));
    let risk =
        check(case(with("size"), with("gb")).having("size=80"), &format!("{REPLACED}, fine value-lost:size"))
            .unwrap();
    assert!(risk.detail.starts_with("Keep the name \"size\"."));
    check(case(with("size"), with("gb")).having("size=10"), FINE);
}

#[test]
fn a_default_counts_only_for_a_workspace_without_a_value() {
    let with = |options| choice("region", options, false) + &tied("P.region");
    check(case(with("eu us"), with("us eu")), FINE);
    check(case(tied("'us'"), with("eu us")), REPLACED);
    check(case(tied("'us'"), with("us eu")), FINE);
}

#[test]
fn many_parameters_are_tried_side_by_side() {
    let with = |spelling: &str| {
        let one = |at| {
            choice(&format!("p{at}"), "a b c", false)
                + &resource(
                    "terraform_data",
                    &format!("d{at}"),
                    &format!("triggers_replace = {spelling}(P.p{at})"),
                )
        };
        (0..150).map(one).collect::<String>()
    };
    check(case(with("tostring"), with("lower")), FINE);
}

#[test]
fn workspaces_need_to_be_read_only_if_a_risk_hinges_on_their_values() {
    let depends = |case: Case| json!(evaluated::assess(&case.0))["dependsOnValues"].clone();
    let region = choice("region", "eu us", true);
    assert_eq!(depends(case(region.clone() + &tied("1"), region.clone() + &tied("2"))), false);
    assert_eq!(depends(case(&region, choice("region", "eu", true))), true);
}

#[test]
fn workspaces_that_share_the_work_get_what_each_would_get_alone() {
    for user in [disk("input = P.size"), tied("P.size > 70"), tied("P.size")] {
        let change = || {
            case(number("size", "min = 1; max = 100") + &user, number("size", "min = 5; max = 50") + &user)
        };
        let values = ["size=10", "size=60", "size=80", "size=2", "size=50", ""];
        let together = change().with(|it| it.workspaces = values.map(|it| Some(strings(it))).to_vec());
        let together = evaluated::assess(&together.0).workspaces;
        // An update that carries one more value is judged by itself.
        let alone = values.map(|had| change().having(had).sending(&format!("{had} other=1")).risks());
        assert_eq!(together, alone, "{user}");
    }
}
