//! What is sent to Coder and what counts as the same value. Users' states hold digests of these texts, and
//! their versions are named after these hashes, so no row may change.

use crate::contents::{Contents, Options, read_files};
use crate::terraform::encode_json;

fn read(constraint: &str, values: &str) -> Contents {
    let constraint = if constraint.is_empty() { String::new() } else { format!("type = {constraint}") };
    let files =
        [("main.tf", format!("variable \"v\" {{\n{constraint}\n}}\n")), ("terraform.tfvars", values.into())];
    read_files(files.map(|(path, text)| (path.into(), text.into())).into(), &Options::default()).unwrap()
}

#[test]
fn the_content_hash_is_fixed() {
    assert_eq!(
        read("string", "v = 1").content_hash,
        "bb76cbbe159ea12d55b672d860fd81a35cd30021df536039337b6c7dcb963e8c"
    );
}

#[test]
fn a_value_in_a_file_is_sent_as_fixed_text() {
    for (constraint, written, sent) in [
        ("", r#""a\n""#, "a\n"),
        ("", "[1.50, true]", "[1.5,true]"),
        ("string", "1e3", "1000"),
        ("string", r#""e\u0301""#, "e\u{301}"),
        ("string", r#""%{ for k, v in { b = 1, a = 2 } }${k}${v}%{ endfor }""#, "a2b1"),
        ("string", r#"true ? 1 : "a""#, "1"),
        ("number", "0.1", "0.1"),
        ("number", "-0", "-0"),
        ("number", "-007.250e-1", "-0.725"),
        ("number", r#""1.0""#, "1.0"),
        ("number", "123456789012345678901234567890.5", "123456789012345678901234567890.5"),
        ("number", "(1.5 + 2) * 4 / 8 - 7 % 4", "-1.25"),
        ("number", "9007199254740993 * 1024", "9223372036854776832"),
        ("bool", r#"1 < 2 && "a" != "b" && [1] == [1]"#, "true"),
        ("any", r#""a""#, r#""a""#),
        ("any", "null", "null"),
        ("any", r#"true ? 1 : "a""#, r#""1""#),
        ("any", "false ? [] : [1, 2]", "[1,2]"),
        ("any", r#"{ for k, v in ["a", "b", "a"] : v => k... }"#, r#"{"a":[0,2],"b":[1]}"#),
        ("any", "{ a = [5, 6] }.a[1]", "6"),
        (
            "list(string)",
            r#"[1, "$${a}", "%%{b}", "<\t\u0001é>"]"#,
            r#"[1,"\u0024{a}","\u0025{b}","<\t\u0001é>"]"#,
        ),
        ("set(string)", r#"["b", "a", "b"]"#, r#"["b","a","b"]"#),
        ("any", r#"{ b = null, a = 1, 10 = 2, a = 3, B = {} }"#, r#"{"10":2,"B":{},"a":3,"b":null}"#),
        ("map(number)", r#""{ a = 1 }""#, "{ a = 1 }"),
    ] {
        let contents = read(constraint, &format!("v = {written}"));
        assert_eq!(contents.values.first().map(|it| it.value.as_str()), Some(sent), "{written}");
    }
}

/// Each verdict is that of `terraform plan`.
#[test]
fn elements_are_refused_where_terraform_refuses_them() {
    for (constraint, written, is_refused) in [
        ("list(number)", r#"["1", "x"]"#, true),
        ("list(number)", r#"["Inf", "+1"]"#, false),
        ("map(any)", "{ a = 3, b = {} }", true),
        ("map(any)", r#"{ a = 1, b = "x", c = null }"#, false),
        ("object({ a = string, b = number })", "{ a = 1 }", true),
        ("object({ a = string })", "{ a = 1, extra = [2] }", false),
        ("list(object({ a = optional(any), b = optional(list(string), []) }))", "[{ a = 1 }, {}]", false),
    ] {
        let contents = read(constraint, &format!("v = {written}"));
        assert_eq!(contents.diagnostics.iter().any(|it| it.is_error()), is_refused, "{constraint} {written}");
    }
}

#[test]
fn a_value_given_as_json_is_sent_as_fixed_text() {
    for (json, sent) in [
        (r#""${a}""#, "${a}"),
        ("1.0E2", "100"),
        ("null", "null"),
        (r#"{"b": [-0, "${a}"], "a": 1, "a": 2}"#, r#"{"a":2,"b":[-0,"\u0024{a}"]}"#),
    ] {
        assert_eq!(encode_json(json).unwrap(), sent);
    }
}

#[test]
fn each_value_has_one_fixed_spelling() {
    const OBJECT: &str = "object({ a = string, b = optional(number, \"1\"), c = optional(set(bool)) })";
    for (constraint, text, canonical) in [
        ("", " 1.0", " 1.0"),
        ("string", "e\u{301}", "e\u{301}"),
        ("number", "+01.50", "1.5"),
        ("number", "Inf", "Inf"),
        ("bool", "1", "true"),
        ("bool", "TRUE", "TRUE"),
        ("any", "bare", r#""bare""#),
        ("any", r#"{ b = 1.0, a = "1" }"#, r#"{"a":"1","b":1}"#),
        ("any", r#"["${a}", "\/"]"#, r#"["\u0024{a}","/"]"#),
        ("list(string)", "[1, true, null]", r#"["1","true",null]"#),
        ("list(any)", r#"[1, "a"]"#, r#"[1,"a"]"#),
        ("list(number)", r#"["01", "x", true]"#, r#"[1,"x",true]"#),
        ("list(bool)", r#"["0", 1]"#, "[false,1]"),
        ("list(string)", "{ a = 1 }", r#"{"a":1}"#),
        ("list", "[1,\n2]", "[1,2]"),
        ("set(number)", r#"[9, 10, "9", null, -1]"#, "[-1,10,9,null]"),
        ("set(string)", r#"["a b", "a", "a"]"#, r#"["a b","a"]"#),
        ("set(list(string))", "[[2], [1], [\"1\"]]", r#"[["1"],["2"]]"#),
        ("tuple([string, number])", r#"[1, "2", "3"]"#, r#"["1",2,"3"]"#),
        ("map(set(string))", r#"{ k = ["b", "a"] }"#, r#"{"k":["a","b"]}"#),
        (OBJECT, "{ a = 1, extra = 2 }", r#"{"a":"1","b":1,"c":null,"extra":2}"#),
        (OBJECT, r#"{ b = null, c = ["true", false] }"#, r#"{"b":1,"c":[false,true]}"#),
        (OBJECT, "null", "null"),
    ] {
        assert_eq!(
            read(constraint, "").module.variables[0].canonical(text),
            canonical,
            "{constraint} {text}"
        );
    }
}
