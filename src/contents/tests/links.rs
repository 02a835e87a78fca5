use super::*;

fn with_root(lines: &[&str]) -> Result<Contents, Refusal> {
    from_tar(&[lines, &["main.tf"][..]].concat(), &Options::default())
}

#[test]
fn links_become_their_targets() {
    let cases: &[(&[&str], &[&str])] = &[
        (&["a -> b", "b = x*"], &["a = x*", "b = x*"]),
        (&["a -> d/", "b -> a/f", "d/f = x"], &["a/f = x", "b = x", "d/f = x"]),
        // `..` starts where the link before it leads.
        (&["a -> d/e", "b -> a/../f", "d/e/", "d/f = x", "f = no"], &["b = x", "d/f = x", "f = no"]),
        (&["a -> e\u{301}", "\u{e9} = x"], &["a = x", "\u{e9} = x"]),
        (&["./d/a = x", "./d/b => ./d/a"], &["d/a = x", "d/b = x"]),
        (&["d/b => d/a", "d/a = x"], &["d/a = x", "d/b = x"]),
        (&["a = old", "b => a", "a = new"], &["a = new", "b = old"]),
        (&["a = x", "a => a"], &["a = x"]),
    ];
    for (lines, expected) in cases {
        let mut found = files(with_root(lines));
        found.retain(|line| line != "main.tf");
        assert_eq!(found, *expected, "{lines:?}");
    }
}

#[test]
fn bad_links_are_named() {
    let cases: &[(&[&str], &str, &str)] = &[
        (&["d/a -> gone"], "invalid-link", r#""d/a" is dangling"#),
        (&["a => gone"], "invalid-link", r#""a" is dangling"#),
        (&["a -> "], "invalid-link", r#""a" is dangling"#),
        (&["a -> ../x"], "invalid-link", r#""a" leads outside"#),
        (&["a -> /main.tf"], "invalid-link", r#""a" leads outside"#),
        (&["a -> a"], "invalid-link", r#""a" makes a cycle"#),
        (&["a -> b", "b -> a"], "invalid-link", r#""a" makes a cycle"#),
        (&["a -> ."], "invalid-link", r#""a" makes a cycle"#),
        (&["d/e/up -> .."], "invalid-link", r#""d/e/up" makes a cycle"#),
        (&["a/l -> ../b", "b/l -> ../a"], "invalid-link", r#""a/l/l" makes a cycle"#),
        (&["a -> .git/config", ".git/config"], "invalid-link", r#"".git/config", which is never uploaded"#),
        (&["a -> .terraform", ".terraform/x"], "invalid-link", r#"".terraform", which is never uploaded"#),
        (&["x.tfstate", "a => x.tfstate"], "invalid-link", r#""x.tfstate", which is never uploaded"#),
        (&["a -> terraform.tfvars", "terraform.tfvars"], "invalid-link", "secret"),
        (
            &["a -> b", "b -> d/x.auto.tfvars", "d/x.auto.tfvars"],
            "invalid-link",
            r#""a" leads to "d/x.auto.tfvars", which is never"#,
        ),
        (&["a -> d", "d/", "a/x"], "invalid-path", "both a file and a folder"),
    ];
    for (lines, code, phrase) in cases {
        fails(with_root(lines), code, &[phrase]);
    }
}

#[test]
fn links_that_are_left_out_are_not_followed() {
    let options = Options { exclude: list(&["result", "node_modules/", "self/"]), ..Options::default() };
    let lines =
        ["main.tf", "result -> /nix/store/x", "node_modules -> ../shared", "self -> .", ".git -> gone"];
    assert_eq!(files(from_tar(&lines, &options)), ["main.tf"]);
}

#[test]
fn shared_values_are_read_through_a_link() {
    let lines = ["a/main.tf", "a/team.auto.tfvars -> ../team.auto.tfvars", "team.auto.tfvars = # shared"];
    let contents = from_tar(&lines, &under("a")).unwrap();
    assert_eq!(contents.value_files[0].bytes, b"# shared");
    assert_eq!(files(Ok(contents)), ["main.tf"]);
}

#[test]
fn link_depth_is_limited_in_either_order() {
    for step in [1, -1] {
        let chain = |length: i32| {
            let name = |position| format!("l{}", 500 + step * position);
            let mut lines: Vec<_> =
                (0..length).map(|at| format!("{} -> {}", name(at), name(at + 1))).collect();
            lines.push(name(length));
            with_root(&lines.iter().map(String::as_str).collect::<Vec<_>>())
        };
        assert_eq!(files(chain(40)).len(), 42);
        fails(chain(41), "invalid-link", &["limit of 40"]);
    }
}

#[test]
fn reading_stops_after_twenty_problems() {
    let lines: Vec<_> = (0..50).map(|number| format!("x{number} -> gone")).collect();
    let problems = with_root(&lines.iter().map(String::as_str).collect::<Vec<_>>()).unwrap().diagnostics;
    assert_eq!((problems.len(), problems[20].code.as_str()), (21, "too-many-problems"));
}
