//! `count`, `for_each`, `moved` and `removed`.

use super::*;

fn moved(from: &str, to: &str) -> String {
    format!("moved {{ from = {from}; to = {to} }};")
}

fn home(body: &str) -> String {
    resource("terraform_data", "home", body)
}

fn called(name: &str, body: &str, inside: &str) -> String {
    format!("module '{name}' {{ source = './m'; {body} }} --- m/main.tf {inside}")
}

/// Checks that the block which the risk offers ends it.
#[track_caller]
fn check_advice(old: &str, new: &str, expected: &str, left: &str) {
    let detail = check(case(old, new), expected).unwrap().detail;
    check(case(old, format!("{}\n{new}", detail.split_once("add:\n").unwrap().1)), left);
}

#[test]
fn terraform_moves_between_no_key_and_zero_unless_a_block_names_the_resource() {
    check(case(disk(""), disk("count = 1")), FINE);
    check(case(disk("count = 1"), disk("")), FINE);
    check(case(disk("count = 2"), disk("")), DESTROYED);
    let renamed = moved("terraform_data.disk", "terraform_data.home");
    check(case(disk(""), home("") + &renamed), FINE);
    check_advice(&disk(""), &(home("count = 1") + &renamed), DESTROYED, FINE);
    check(
        case(called("m", "", &disk("")), called("m", "count = 1", &disk(""))),
        "loses-data resource-destroyed:module.m.terraform_data.disk",
    );
}

#[test]
fn the_block_that_a_risk_offers_ends_it() {
    check_advice(&disk(""), &home(""), DESTROYED, FINE);
    check_advice(&disk("count = 2"), &home("count = 2"), DESTROYED, FINE);
    check_advice(&disk(""), &disk("for_each = toset(['a'])"), DESTROYED, FINE);
    check_advice(&disk(""), &called("m", "", &disk("")), DESTROYED, FINE);
    check_advice(
        &called("a", "", &disk("")),
        &called("b", "", &disk("")),
        "loses-data resource-destroyed:module.a.terraform_data.disk",
        FINE,
    );
    check_advice(&disk(""), "", DESTROYED, "fine resource-forgotten:terraform_data.disk");
    let (gpu, only_if) = (choice("gpu", "no yes", true), "count = P.gpu == 'yes' ? 1 : 0");
    check_advice(&(gpu.clone() + &disk(only_if)), &(gpu + &home(only_if)), DESTROYED, FINE);
    let [claim, successor] = ["a_claim", "a_claim_v1"].map(|kind| resource(kind, "home", ""));
    check_advice(
        &claim,
        &successor,
        "loses-data resource-destroyed:a_claim.home",
        "unknown resource-unknown:a_claim.home",
    );
}

#[test]
fn a_move_that_would_not_save_the_disk_says_what_else_it_takes() {
    let risk = check(case(tied("1"), home("triggers_replace = 2")), DESTROYED).unwrap();
    assert!(risk.detail.contains("keep its triggers_replace as before"));
}

#[test]
fn moves_form_chains_and_hold_in_every_instance_of_their_module() {
    let chain =
        moved("terraform_data.b", "terraform_data.home") + &moved("terraform_data.disk", "terraform_data.b");
    check(case(disk(""), home("") + &chain), FINE);
    let inside = home("") + &moved("terraform_data.disk", "terraform_data.home");
    check(
        case(
            called("a", "count = 2", &disk("")),
            moved("module.a", "module.b") + &called("b", "count = 2", &inside),
        ),
        FINE,
    );
    let forgotten = "removed { from = terraform_data.disk; lifecycle { destroy = false } }";
    check(
        case(called("m", "count = 2", &disk("")), called("m", "count = 2", forgotten)),
        "fine resource-forgotten:module.m.terraform_data.disk",
    );
}

#[test]
fn nothing_moves_to_an_address_that_is_taken_or_from_one_that_is_declared() {
    let renamed = moved("terraform_data.disk", "terraform_data.home");
    check(case(disk("") + &home(""), home("") + &renamed), DESTROYED);
    check(case(disk(""), disk("") + &home("") + &renamed), "stuck build-fails:terraform_data.disk");
}

#[test]
fn a_risk_lists_its_instances_but_no_key_that_somebody_typed() {
    let keyed = |keys| disk(&format!("for_each = toset({keys})"));
    let risk = check(case(keyed("['a', 'b', 'c']"), keyed("['b']")), DESTROYED).unwrap();
    assert_eq!(risk.instances, ["terraform_data.disk[\"a\"]", "terraform_data.disk[\"c\"]"]);
    let name = parameter("name", "default = 'a'");
    let risk = check(
        case(name.clone() + &keyed("[P.name]"), name + &keyed("['x']")).having("name=private"),
        DESTROYED,
    );
    assert!(!format!("{risk:?}").contains("private"));
}

#[test]
fn a_loss_of_one_instance_hides_no_doubt_about_another() {
    let with = |names| disk(&format!("for_each = {{ {names} }}; triggers_replace = each.value"));
    let change = case(with("a = 'x'; b = WS.name"), with("a = 'y'; b = lower(WS.name)"));
    check(change, &format!("{REPLACED}, {CHANGED}"));
}

#[test]
fn a_disk_must_exist_both_while_stopped_and_while_running() {
    check(case(disk(""), disk("count = WS.start_count")), DESTROYED);
    check(case(disk(""), disk("count = 1 - WS.start_count")), DESTROYED);
    check(case(disk("count = WS.start_count"), home("count = WS.start_count")), FINE);
}

#[test]
fn a_count_is_tried_for_each_option_and_is_doubt_where_it_cannot_be() {
    let with = |count| choice("size", "s m l", false) + &disk(&format!("count = {count} ? 1 : 0"));
    check(case(with("P.size != 's'"), with("contains(['m', 'l'], P.size)")), FINE);
    check(case(with("P.size != 's'"), with("P.size == 'l'")), DESTROYED);
    check(case(with("P.size != 's'"), with("P.size == 'l'")).having("size=l"), FINE);
    let asked = "data 'acme_flag' 'a' {};".to_owned() + &disk("count = data.acme_flag.a.count");
    check(case(disk(""), &asked), "may-lose-data resource-unknown:terraform_data.disk");
    check(case(&asked, asked.clone() + "locals { a = 1 }"), FINE);
}

#[test]
fn prevent_destroy_turns_a_loss_into_a_failure() {
    let guard = "lifecycle { prevent_destroy = true }";
    let stuck = "stuck destroy-prevented:terraform_data.disk";
    check(case(tied("1"), disk(&format!("triggers_replace = 2; {guard}"))), stuck);
    check(case(disk("count = 2"), disk(&format!("count = 1; {guard}"))), stuck);
    check(case(disk("count = WS.start_count"), disk(&format!("count = WS.start_count; {guard}"))), stuck);
    check(case(disk(guard), ""), DESTROYED);
}
