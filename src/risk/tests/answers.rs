//! Outcomes that take in the owner's answers, and errors.

use super::*;

const FAILS: &str = "build-fails:terraform_data.machine";

fn machine(body: &str) -> String {
    resource("terraform_data", "machine", &format!("count = WS.start_count; {body}"))
}

fn requiring(condition: &str) -> String {
    machine(&format!("lifecycle {{ precondition {{ condition = {condition}; error_message = 'No.' }} }}"))
}

#[test]
fn if_every_answer_replaces_the_disk_the_update_loses_data() {
    let with = |options, is_mutable| choice("region", options, is_mutable) + &tied("P.region");
    let both = format!("{REPLACED}, asks option-removed:region");
    let risk = check(case(with("eu us", false), with("eu", true)).having("region=us"), &both).unwrap();
    assert_eq!(risk.detail, "Keep the option.");
    check(case(with("eu us", false), with("eu", true)), &both);
    check(case(with("eu us", false), with("eu", true)).having("region=eu"), FINE);
    let sized = |max| number("size", &format!("max = {max}")) + &tied("P.size");
    check(case(sized(100), sized(50)).having("size=80"), &format!("{REPLACED}, asks maximum-lowered:size"));
}

#[test]
fn if_one_answer_keeps_the_disk_the_update_asks_and_warns() {
    let with = |options| choice("zone", options, true) + &tied("substr(P.zone, 0, 2)");
    let risk =
        check(case(with("eu1 us1 us2"), with("eu1 us2")).having("zone=us1"), "asks option-removed:zone")
            .unwrap();
    assert!(risk.summary.ends_with("not every answer is sure to keep terraform_data.disk"));
    assert_eq!(risk.asks_for, ["zone"]);
    check(case(tied("'us'"), parameter("region", "") + &tied("P.region")), "asks parameter-required:region");
}

#[test]
fn an_answer_that_is_sent_is_judged_as_it_is() {
    let with = |options| choice("zone", options, true) + &tied("substr(P.zone, 0, 2)");
    let sending = |values| case(with("eu1 us1 us2"), with("eu1 us2")).having("zone=us1").sending(values);
    check(sending("zone=us2"), FINE);
    check(sending("zone=eu1"), REPLACED);
    let fixed = choice("zone", "a b", false);
    check(case(&fixed, &fixed).having("zone=a").sending("zone=b"), "stuck answer-refused:zone");
}

#[test]
fn making_a_parameter_mutable_is_advised_only_where_it_costs_no_data() {
    let advice = |user: &str| {
        let [old, new] = ["eu us", "eu"].map(|options| choice("region", options, false) + user);
        check(case(old, new), "stuck option-removed:region").unwrap().detail
    };
    assert_eq!(advice(&disk("input = P.region")), "Keep the option, or make the parameter mutable.");
    assert_eq!(advice(&tied("P.region")), "Keep the option.");
    assert_eq!(
        advice(&(resource("random_id", "a", "keepers = { a = P.region }") + &tied("random_id.a.hex"))),
        "Keep the option."
    );
}

#[test]
fn an_error_asks_if_an_answer_avoids_it_and_else_is_stuck() {
    let with = |table, is_mutable| {
        choice("region", "eu us", is_mutable) + &machine(&format!("input = {{ {table} }}[P.region]"))
    };
    let losing_us = |is_mutable| case(with("eu = 1; us = 2", is_mutable), with("eu = 1", is_mutable));
    assert_eq!(
        check(losing_us(true).having("region=us"), &format!("asks {FAILS}")).unwrap().asks_for,
        ["region"]
    );
    check(losing_us(true), &format!("asks {FAILS}"));
    check(losing_us(true).having("region=eu"), FINE);
    check(losing_us(false).having("region=us"), &format!("stuck {FAILS}"));
    check(
        case(with("eu = 1; us = 2", true), with("ap = 1", true)).having("region=us"),
        &format!("stuck {FAILS}"),
    );
    check(case(with("eu = 1", true), with("eu = 2", true)), FINE);
}

#[test]
fn the_answer_that_avoids_an_error_may_cost_the_disk() {
    let with = |rest: &str| choice("region", "eu us", true) + &tied("P.region") + rest;
    check(
        case(with(""), with(&requiring("P.region == 'eu'"))).having("region=us"),
        &format!("{REPLACED}, asks {FAILS}"),
    );
}

#[test]
fn a_condition_on_a_number_is_tried_at_its_edges() {
    let change = |rule, condition| case(number("size", rule), number("size", rule) + &requiring(condition));
    check(change("max = 100", "P.size <= 50"), &format!("asks {FAILS}"));
    check(change("max = 100", "P.size <= 50").having("size=50"), FINE);
    check(change("max = 100", "P.size == '7'").having("size=80"), &format!("asks {FAILS}"));
    check(change("monotonic = 'increasing'", "P.size <= 50").having("size=80"), &format!("stuck {FAILS}"));
    check(change("monotonic = 'increasing'", "P.size >= 90").having("size=80"), &format!("asks {FAILS}"));
    check(
        case(number("size", "max = 100"), number("size", "max = 100") + &machine("input = P.size * 2")),
        FINE,
    );
}

#[test]
fn a_shrinking_that_the_owner_can_undo_asks() {
    let with = |factor| {
        number("size", "max = 100") + &resource("aws_ebs_volume", "a", &format!("size = P.size * {factor}"))
    };
    check(case(with(2), with(1)).having("size=10"), "asks change-refused:aws_ebs_volume.a");
}

#[test]
fn errors_that_no_value_bears_on() {
    check(case("", requiring("false")), &format!("stuck {FAILS}"));
    check(case("", machine("input = file('gone')")), &format!("stuck {FAILS}"));
    check(case("", machine("input = local.gone")), "stuck build-fails:local.gone");
    check(
        case(
            "",
            machine("") + &resource("null_resource", "a", "triggers = { a = terraform_data.machine[0].id }"),
        ),
        "stuck build-fails:null_resource.a",
    );
    check(
        case("", resource("random_id", "a", "") + &disk("count = length(random_id.a.hex)")),
        "stuck build-fails:terraform_data.disk",
    );
    check(
        case("", "module 'm' { source = './m' } --- m/main.tf variable 'a' {}"),
        "stuck build-fails:module.m",
    );
    check(case("", requiring("WS.name != 'root'")), "unknown build-unknown:terraform_data.machine");
}
