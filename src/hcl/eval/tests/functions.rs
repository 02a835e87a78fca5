use super::Want::{Fails, Is};
use super::check;
use crate::hcl::Reason::{self, Refused};

#[test]
fn text() {
    check(&[
        (r#"format("%-4s|%05.1f|%q|%x", "é", 2.25, "a", 255)"#, Is(r#""é   |002.2|\"a\"|ff""#)),
        (r#"formatlist("%s=%d", ["a", "b"], 1)"#, Is(r#"["a=1","b=1"]"#)),
        (r#"substr("👩‍👧ab", 1, -1)"#, Is(r#""ab""#)),
        (r#"replace("ab", "/(a)(b)/", "$2$1")"#, Is(r#""ba""#)),
        (r#"regex("(?P<major>\\d+)\\.", "v12.3")"#, Is(r#"{"major":"12"}"#)),
        (r#"length(replace(format("%2000s", ""), "/ /", "ab"))"#, Is("4000")),
        (r#"replace("a  b-c", "/[^a-z0-9]{1,63}/", "_")"#, Is(r#""a_b_c""#)),
        (r#"regex("x", "a")"#, Fails(Refused("regex"))),
        (r#"format("%s")"#, Fails(Refused("format"))),
        ("upper()", Fails(Reason::ArgumentCount)),
    ]);
}

#[test]
fn collections() {
    check(&[
        (r#"setunion([2, 10], ["1"])"#, Is(r#"["1","10","2"]"#)),
        ("setsubtract([10, 2, 1], [1])", Is("[2,10]")),
        (r#"setproduct(["a"], [1, 2])"#, Is(r#"[["a",1],["a",2]]"#)),
        (r#"transpose({ a = ["x"], b = ["x"] })"#, Is(r#"{"x":["a","b"]}"#)),
        ("flatten([[1, [2]], 3])", Is("[1,2,3]")),
        ("merge({ a = 1 }, null, { a = 2 })", Is(r#"{"a":2}"#)),
        ("range(3, 0)", Is("[3,2,1]")),
        ("one([1, 2])", Fails(Refused("one"))),
    ]);
}

#[test]
fn formats_and_hashes() {
    check(&[
        (r#"yamldecode("a: [yes, 0x10, ~, '1']")"#, Is(r#"{"a":[true,16,null,"1"]}"#)),
        (r#"yamlencode({ a = [1, "b"] })"#, Is(r#""\"a\":\n- 1\n- \"b\"\n""#)),
        (r#"jsonencode({ b = "<", a = null })"#, Is(r#""{\"a\":null,\"b\":\"\\u003c\"}""#)),
        (r#"csvdecode("a,b\n1,2")"#, Is(r#"[{"a":"1","b":"2"}]"#)),
        (r#"jsondecode("{")"#, Fails(Refused("jsondecode"))),
        (r#"md5("")"#, Is(r#""d41d8cd98f00b204e9800998ecf8427e""#)),
        (r#"sha1("")"#, Is(r#""da39a3ee5e6b4b0d3255bfef95601890afd80709""#)),
        (r#"base64sha256("")"#, Is(r#""47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU=""#)),
        (r#"timeadd("2024-02-28T23:00:00Z", "1h")"#, Is(r#""2024-02-29T00:00:00Z""#)),
    ]);
}

#[test]
fn networks() {
    check(&[
        (r#"cidrsubnet("10.0.0.0/16", 8, 2)"#, Is(r#""10.0.2.0/24""#)),
        (r#"cidrsubnets("10.0.0.0/16", 8, 4)"#, Is(r#"["10.0.0.0/24","10.0.16.0/20"]"#)),
        (r#"cidrhost("fd00::/112", -1)"#, Is(r#""fd00::ffff""#)),
        (r#"cidrsubnet("10.0.0.0/16", 1, 2)"#, Fails(Refused("cidrsubnet"))),
    ]);
}

#[test]
fn files() {
    check(&[
        (r#"file("./deep/../a.txt")"#, Is(r#""text""#)),
        (r#"file("${abspath(".")}/a.txt")"#, Is(r#""text""#)),
        (r#"fileset(".", "**/*.txt")"#, Is(r#"["a.txt","deep/b.txt"]"#)),
        (r#"filemd5("deep/b.txt") == md5("")"#, Is("true")),
        (r#"fileexists("none")"#, Is("false")),
        (r#"fileexists("deep")"#, Fails(Refused("fileexists"))),
        (r#"templatefile("a.txt", { "a b" = 1 })"#, Fails(Refused("templatefile"))),
        (r#"file("none")"#, Fails(Reason::MissingFile)),
        (r#"templatefile("greet.tftpl", { name = 1 })"#, Is(r#""Hello, 1""#)),
        (r#"templatefile("greet.tftpl", {})"#, Fails(Reason::MissingVariable)),
    ]);
}
