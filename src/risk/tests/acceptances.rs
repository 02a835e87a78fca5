//! What an acceptance's digest follows, and what it does not.

use super::*;

fn accept(case: Case) -> String {
    case.risks().remove(0).accept
}

#[test]
fn it_is_the_same_for_every_workspace_and_beside_other_edits() {
    let with = |prefix, rest: &str| {
        choice("region", "eu us", false) + &tied(&format!("'{prefix}${{P.region}}'")) + rest
    };
    let change = || case(with("a", ""), with("b", ""));
    assert_eq!(accept(change()), accept(change().having("region=us")));
    assert_eq!(accept(change()), accept(case(with("a", ""), with("b", "locals { a = 1 }"))));
    let from_older =
        case(with("older", ""), with("b", "")).with(|it| it.base = Some(snapshot(&with("a", ""))));
    assert_eq!(accept(change()), accept(from_older));
}

#[test]
fn it_does_not_matter_whether_an_unchanged_variable_is_at_hand() {
    let with = |prefix| "variable 'site' {};".to_owned() + &tied(&format!("'{prefix}${{var.site}}'"));
    let given = |values: [&str; 2], new| {
        case(with("a"), with(new))
            .sides(|old, new| [old.given, new.given] = values.map(|it| Some(strings(it))))
    };
    assert_eq!(accept(case(with("a"), with("b"))), accept(given(["site=x"; 2], "b")));
    assert_ne!(accept(given(["site=x", "site=y"], "a")), accept(given(["site=y", "site=z"], "a")));
}

#[test]
fn it_lets_no_later_loss_through() {
    let upstream =
        |at| resource("random_id", "a", &format!("keepers = {{ a = {at} }}")) + &tied("random_id.a.hex");
    let keyed = |keys| disk(&format!("for_each = toset({keys})"));
    let asked = |options| choice("region", options, true) + &tied("P.region");
    let hosted =
        |host| format!("provider 'docker' {{ host = '{host}' }};") + &resource("docker_volume", "a", "");
    let histories = [
        ["1", "2", "3"].map(tied),
        [1, 2, 3].map(upstream),
        [1, 2, 3].map(|at| tied("WS.template_version") + &format!("locals {{ a = {at} }}")),
        ["['a', 'b']", "['a']", "[]"].map(keyed),
        ["a b c", "a b", "a"].map(asked),
        ["a", "b", "c"].map(hosted),
    ];
    for [first, second, third] in histories {
        assert_ne!(accept(case(&first, &second)), accept(case(&second, &third)), "{first}");
    }
}
