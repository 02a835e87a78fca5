use super::Want::{Fails, From, Is};
use super::check;
use crate::hcl::Reason;

#[test]
fn operators_convert_their_operands_and_equality_does_not() {
    check(&[
        (r#"1 + "2" * 3"#, Is("7")),
        ("0.1 + 0.2", Is("0.3")),
        ("-7 % 4", Is("-3")),
        ("9007199254740993 * 1024", Is("9223372036854776832")),
        (r#""10" > 9 && !"false""#, Is("true")),
        (r#"1 == "1""#, Is("false")),
        ("[1] == tolist([1])", Is("false")),
        (r#""e\u0301" == "é""#, Is("true")),
        (r#""a" + 1"#, Fails(Reason::WrongType)),
        ("null + 1", Fails(Reason::Null)),
    ]);
}

#[test]
fn a_conditional_takes_the_type_that_both_results_fit() {
    check(&[
        (r#"true ? 1 : "a""#, Is(r#""1""#)),
        ("false ? null : 5", Is("5")),
        (r#"true ? { a = 1 } : { b = "x" }"#, Is(r#"{"a":"1"}"#)),
        (r#"contains(true ? [1] : slice(tolist(["a"]), 0, 0), "1")"#, Is("true")),
        (r#"coalesce(true ? null : "a", 5)"#, Is(r#""5""#)),
        ("alltrue(false ? tolist([{ a = 1 }]) : [])", Fails(Reason::WrongType)),
        ("true ? 1 : [][0]", Is("1")),
        ("false ? 1 : [][0]", Fails(Reason::MissingKey)),
        ("true ? 1 : [1]", Fails(Reason::InconsistentTypes)),
    ]);
}

#[test]
fn loops_and_traversals() {
    check(&[
        ("[for k, v in { b = 1, a = 2 } : [k, v] if v > 0]", Is(r#"[["a",2],["b",1]]"#)),
        (r#"[for k, v in toset(["b", "a"]) : k]"#, Is(r#"["a","b"]"#)),
        (r#"{ for i, x in ["a", "a"] : x => i... }"#, Is(r#"{"a":[0,1]}"#)),
        (r#"{ for i, x in ["a", "a"] : x => i }"#, Fails(Reason::RepeatedKey)),
        (r#""%{ for x in [1, 2] }${x},%{ endfor }""#, Is(r#""1,2,""#)),
        ("[{ a = [1] }, { a = [2] }][*].a[0]", Is("[1,2]")),
        ("[{ a = [1] }, { a = [2] }].*.a[0]", Is("[1]")),
        ("null[*]", Is("[]")),
        (r#"{ a = 1 }["b"]"#, Fails(Reason::MissingKey)),
        ("toset([1])[0]", Fails(Reason::WrongType)),
        (r#"try({ a = 1 }.b, "else")"#, Is(r#""else""#)),
        ("can([][0])", Is("false")),
        ("max([1, 3, 2]...)", Is("3")),
    ]);
}

#[test]
fn a_value_remembers_the_parameters_that_made_or_chose_it() {
    check(&[
        (r#""${p}-${upper(q)}""#, From(&["p", "q"])),
        (r#"p == "a" ? 1 : 2"#, From(&["p"])),
        ("{ a = 1, b = 2 }[q]", From(&["q"])),
        ("{ a = p, b = q }.a", From(&["p"])),
        ("try({ b = 1 }[p], 2)", From(&["p"])),
    ]);
}
