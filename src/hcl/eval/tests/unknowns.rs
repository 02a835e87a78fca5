use super::Want::{self, Compares, Fails, Is, MayFail, Unknown};
use super::{check, variable};
use crate::hcl::{Cause, Likeness, Reason, Type};

fn same(other: &str) -> Want<'_> {
    Compares(Likeness::Same, other)
}

#[test]
fn an_unknown_has_a_type_and_causes() {
    check(&[
        (r#""${s}-${n}""#, Unknown(Type::String, &[variable("n"), variable("s")])),
        ("length(l)", Unknown(Type::Number, &[variable("l")])),
        ("l[0]", Unknown(Type::String, &[variable("l")])),
        (r#"b ? 1 : "a""#, Unknown(Type::String, &[variable("b")])),
        ("r.id", Unknown(Type::Unknown, &[variable("r")])),
        ("timestamp()", Unknown(Type::String, &[Cause::Clock])),
        ("uuid()", Unknown(Type::String, &[Cause::Random])),
        (r#"file("/etc/motd")"#, Unknown(Type::String, &[Cause::OutsideFile])),
        (r#"base64gzip("a")"#, Unknown(Type::String, &[Cause::Function("base64gzip".into())])),
        ("provider::p::f(1)", Unknown(Type::Unknown, &[Cause::Function("provider::p::f".into())])),
    ]);
}

#[test]
fn what_does_not_depend_on_an_unknown_is_known() {
    check(&[
        ("length([s, t])", Is("2")),
        ("{ a = s, b = 1 }.b", Is("1")),
        ("keys(merge({ a = s }, { b = r }))", Is(r#"["a","b"]"#)),
        ("0 * length(l)", Is("0")),
        ("b && false", Is("false")),
        ("b ? 1 : 1", Is("1")),
        ("s == s", Is("true")),
        (r#""a-${s}" == "b-${t}""#, Is("false")),
        (r#"coalesce("", "a", s)"#, Is(r#""a""#)),
    ]);
}

#[test]
fn equal_values_are_equal_however_they_are_spelt() {
    let spelt = r#""coder-${s}-${t}""#;
    check(&[
        (r#"format("coder-%s-%v", s, t)"#, same(spelt)),
        (r#"format("%[2]s-%[1]s", t, "coder-${s}")"#, same(spelt)),
        (r#"join("-", ["coder", s, t])"#, same(spelt)),
        (r#"join("", concat(["coder-"], formatlist("%s-", [s]), [tostring(t)]))"#, same(spelt)),
        (r#""coder%{ for x in [s, t] }-${x}%{ endfor }""#, same(spelt)),
        (r#"templatefile("greet.tftpl", { name = s })"#, same(r#""Hello, ${s}""#)),
        (r#"format("%dGi", n)"#, same(r#""${n}Gi""#)),
        (r#"lower("Coder-${s}")"#, same(r#""coder-${lower(s)}""#)),
        ("lookup({ a = s }, t)", same("{ a = s }[t]")),
        ("r.id", same(r#"r["id"]"#)),
        ("n + 1", same("1 + n")),
        (r#"s != "a" ? 1 : 2"#, same(r#""a" == s ? 2 : 1"#)),
        ("[for x in l : upper(x)]", same("[for y in l : upper(y)]")),
        ("jsonencode({ a = s, b = 1 })", same("jsonencode({ b = 1.0, a = s })")),
    ]);
}

#[test]
fn other_values_are_never_called_equal() {
    let (unsure, different) = (|it| Compares(Likeness::Unsure, it), |it| Compares(Likeness::Different, it));
    check(&[
        ("s", unsure("t")),
        ("lower(s)", unsure("s")),
        (r#""${s}${t}""#, unsure(r#""${t}${s}""#)),
        ("n - 1", unsure("1 - n")),
        ("b ? s : t", unsure("b ? t : s")),
        (r#"format("%03d", n)"#, unsure("tostring(n)")),
        ("tostring(tonumber(s))", unsure("s")),
        ("[for x in l : [for y in l : x]]", unsure("[for x in l : [for y in l : y]]")),
        (r#"file("${s}.txt")"#, unsure(r#"file("deep/${s}.txt")"#)),
        (r#""a-${s}""#, different(r#""b-${s}""#)),
        (r#""${s}-home""#, different("s")),
        ("[s]", different("[s, s]")),
    ]);
}

#[test]
fn an_error_is_not_an_unknown() {
    check(&[
        ("s.a", Fails(Reason::WrongType)),
        ("upper(l)", Fails(Reason::WrongType)),
        ("[s][1]", Fails(Reason::MissingKey)),
        ("{ a = 1 }[s]", MayFail(Reason::MissingKey)),
        ("b ? [][0] : 1", MayFail(Reason::MissingKey)),
        ("s + 1", MayFail(Reason::WrongType)),
        ("jsondecode(s)", MayFail(Reason::Refused("jsondecode"))),
        ("try({ a = 1 }[s], 2)", Unknown(Type::Number, &[variable("s")])),
        ("can(signum(n))", Unknown(Type::Bool, &[variable("n")])),
        ("can(r.id)", Unknown(Type::Bool, &[variable("r")])),
    ]);
}
