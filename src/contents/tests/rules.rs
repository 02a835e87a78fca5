use super::*;

fn including(patterns: &[&str]) -> Options {
    Options { include: list(patterns), ..Options::default() }
}

fn excluding(patterns: &[&str]) -> Options {
    Options { exclude: list(patterns), ..Options::default() }
}

fn reasons(result: Result<Contents, Refusal>) -> Vec<String> {
    result.unwrap().excluded.iter().map(|entry| format!("{}: {}", entry.path, entry.reason)).collect()
}

#[test]
fn hash_is_pinned() {
    // The order is that of the paths' UTF-8 bytes: not a walk's, and not UTF-16's.
    let lines = ["\u{1f600} = 5", "\u{ff5e} = 4", "a/b = 3*", "a.b = 2", "Z = 1", "main.tf"];
    let contents = from_tar(&lines, &Options::default()).unwrap();
    assert_eq!(contents.content_hash, "0de99eb4a93b99d8f5cf2fbe159dbc1bf3465c61aac1c1506d8cc469311d5478");
}

#[test]
fn upload_is_pinned() {
    let contents = from_tar(&["main.tf", "bin/run = go*"], &Options::default()).unwrap();
    let packed = crate::archive::write::pack(&contents.files);
    let mut archive = tar::Archive::new(packed.as_slice());
    let describe = |header: &Header| {
        let (mode, owner, time) = (header.mode().unwrap(), header.uid().unwrap(), header.mtime().unwrap());
        format!("{} {mode:o} {owner} {time}", header.path().unwrap().display())
    };
    let entries: Vec<_> = archive.entries().unwrap().map(|entry| describe(entry.unwrap().header())).collect();
    assert_eq!(entries, ["bin/ 755 0 946684800", "bin/run 755 0 946684800", "main.tf 644 0 946684800"]);
}

#[test]
fn own_file_is_neither_uploaded_nor_hashed() {
    let paths = [".cdktf-coder.yaml", "main.tf", "module/.cdktf-coder.yml"];
    let plain = from_paths(&["main.tf"], &Options::default()).unwrap().content_hash;
    for options in [Options::default(), including(&[".*"]), including(&[".cdktf-coder.yaml"])] {
        for contents in [from_paths(&paths, &options).unwrap(), from_tar(&paths, &options).unwrap()] {
            assert_eq!((&contents.content_hash, &contents.excluded[0].path[..]), (&plain, paths[0]));
        }
    }
}

#[test]
fn litter_state_and_values_stay_out_whatever_include_says() {
    let paths = [
        "main.tf",
        ".git/HEAD",
        "m/.terraform/x",
        "a.tfstate.backup",
        "terraform.tfstate.d/x",
        ".DS_Store",
        "._main.tf",
        "__MACOSX/x",
        "terraform.tfvars",
        "m/a.auto.tfvars",
        "m/b.auto.tfvars.json",
        "m/terraform.tfvars",
        "prod.tfvars",
    ];
    let kept = ["m/terraform.tfvars", "main.tf", "prod.tfvars"];
    assert_eq!(files(from_paths(&paths, &including(&["*"]))), kept);
    assert_eq!(files(from_tar(&paths, &Options::default())), kept);
    assert_eq!(reasons(from_tar(&paths, &Options::default())).len(), paths.len() - kept.len());
}

#[test]
fn value_files_come_in_terraforms_order() {
    let lines = [
        "main.tf",
        "z.auto.tfvars",
        "a.auto.tfvars.json = {}",
        "terraform.tfvars.json = {}",
        "terraform.tfvars",
        "no.auto.tfvars",
    ];
    let contents = from_tar(&lines, &excluding(&["no.*"])).unwrap();
    let order: Vec<_> = contents.value_files.iter().map(|file| &file.path).collect();
    assert_eq!(order, ["terraform.tfvars", "terraform.tfvars.json", "a.auto.tfvars.json", "z.auto.tfvars"]);
}

#[test]
fn hidden_paths_need_include_except_in_archives() {
    let paths =
        [".config/a/deep.yml", ".config/app.yml", ".config/key", ".env", ".venv/.env", "m/.env", "main.tf"];
    assert_eq!(files(from_tar(&paths, &Options::default())), paths);
    assert_eq!(
        files(from_paths(&[".terraform.lock.hcl", ".x", "main.tf"], &Options::default())),
        [".terraform.lock.hcl", "main.tf"]
    );
    let cases: &[(&[&str], &[&str])] = &[
        (&[], &[]),
        (&[".env"], &[".env", "m/.env"]),
        (&["**/.env"], &[".env", "m/.env"]),
        (&["/.env"], &[".env"]),
        (&["./.env"], &[".env"]),
        (&["*.yml"], &[]),
        (&[".config"], &[".config/a/deep.yml", ".config/app.yml", ".config/key"]),
        (&[".config/", "!key"], &[".config/a/deep.yml", ".config/app.yml"]),
        (&[".config/**"], &[".config/a/deep.yml", ".config/app.yml", ".config/key"]),
        (&[".config/app.yml"], &[".config/app.yml"]),
        (&["**/.config/*.yml"], &[".config/app.yml"]),
        (&[".config/**/*.yml"], &[".config/a/deep.yml", ".config/app.yml"]),
    ];
    for (patterns, expected) in cases {
        assert_eq!(
            files(from_paths(&paths, &including(patterns))),
            [expected, &["main.tf"][..]].concat(),
            "{patterns:?}"
        );
    }
}

#[test]
fn exclude_follows_gitignore() {
    let paths = ["README.md", "build", "cafe\u{301}", "docs/a.md", "docs/build/x", "main.tf"];
    let cases: &[(&[&str], &[&str])] = &[
        (&["*.md"], &["README.md", "docs/a.md"]),
        (&["/*.md"], &["README.md"]),
        (&["./docs"], &["docs"]),
        (&["build/"], &["docs/build"]),
        (&["*.md", "!README.md"], &["docs/a.md"]),
        (&["docs", "!docs/a.md"], &["docs"]),
        (&["docs/*", "!docs/a.md"], &["docs/build"]),
        (&["# build", "", "*.MD"], &[]),
        (&["README.md\r\ndocs\r\n"], &["README.md", "docs"]),
        (&["cafe\u{301}"], &["caf\u{e9}"]),
    ];
    for (patterns, expected) in cases {
        let excluded = from_paths(&paths, &excluding(patterns)).unwrap().excluded;
        assert_eq!(excluded.iter().map(|entry| &entry.path).collect::<Vec<_>>(), *expected, "{patterns:?}");
    }
    fails(from_paths(&paths, &including(&["../modules"])), "invalid-option", &["inclusion", "link"]);
}

#[test]
fn reasons_name_the_deciding_pattern() {
    let options = Options { include: list(&[".*", "!.key"]), ..excluding(&["*.md", "./.env", "NOTES.*"]) };
    assert_eq!(
        reasons(from_paths(&["main.tf", "NOTES.md", ".env", ".key"], &options)),
        [
            r#".env: matches the exclusion pattern "./.env""#,
            r#".key: hidden, and matches the inclusion pattern "!.key""#,
            r#"NOTES.md: matches the exclusion pattern "NOTES.*""#,
        ]
    );
}

#[test]
fn last_executable_pattern_decides() {
    let lines = ["a.sh", "bin/lib.sh", "bin/run", "main.tf*"];
    let marking =
        |patterns| files(from_tar(&lines, &Options { executable: list(patterns), ..Options::default() }));
    assert_eq!(marking(&["*.sh"]), ["a.sh*", "bin/lib.sh*", "bin/run", "main.tf*"]);
    assert_eq!(marking(&["bin/", "!lib.sh"]), ["a.sh", "bin/lib.sh", "bin/run*", "main.tf*"]);
    assert_eq!(marking(&["!*", "bin/"]), ["a.sh", "bin/lib.sh*", "bin/run*", "main.tf"]);
}

#[test]
fn paths_are_normalized() {
    let paths = ["./main.tf", "a//b", "a/../c", "e\u{301}/x", "\u{e9}/y", "a..b"];
    assert_eq!(
        files(from_paths(&paths, &Options::default())),
        ["a..b", "a/b", "c", "main.tf", "\u{e9}/x", "\u{e9}/y"]
    );
    let contents = from_paths(&["main.tf", "a\\b"], &Options::default()).unwrap();
    assert_eq!(contents.diagnostics[0].code, "backslash-in-path");
}

#[test]
fn bad_paths_are_named() {
    let long_name = "n".repeat(256);
    let long_path = "d/".repeat(512) + "f";
    let cases: &[(&[&str], &str, &str)] = &[
        (&["/etc/x"], "invalid-path", r#""/etc/x" is absolute"#),
        (&["C:\\x"], "invalid-path", "is absolute"),
        (&["a/../../x"], "invalid-path", r#""a/../../x" leaves the root"#),
        (&[""], "invalid-path", "does not name a file"),
        (&["a/"], "invalid-path", "does not name a file"),
        (&["a\x1b[2J/b"], "invalid-path", r#""a\u{1b}[2J" has a control character"#),
        (&["a\u{9b}"], "invalid-path", "control character"),
        (&["caf\u{fffd}"], "invalid-path", "not valid UTF-8"),
        (&[&long_name], "invalid-path", "limit of 255 bytes"),
        (&[&long_path], "limit-exceeded", "limit of 1024 bytes"),
        (&["a", "./a"], "invalid-path", r#"collide at the path "a""#),
        (&["\u{e9}", "e\u{301}"], "invalid-path", "collide at the path \"\u{e9}\""),
        (&["a", "a/b"], "invalid-path", r#""a" is both a file and a folder"#),
        (&["a/b", "a"], "invalid-path", r#""a" is both a file and a folder"#),
    ];
    for (paths, code, phrase) in cases {
        fails(from_paths(&[paths, &["main.tf"][..]].concat(), &Options::default()), code, &[phrase]);
    }
    assert_eq!(files(from_paths(&["main.tf", "Icon\r"], &excluding(&["Icon?"]))), ["main.tf"]);
}

#[test]
fn root_needs_a_terraform_file() {
    assert_eq!(files(from_tar(&["main.tf.json = {}"], &Options::default())), ["main.tf.json = {}"]);
    fails(from_paths(&[], &Options::default()), "no-terraform", &[]);
    fails(from_tar(&[".main.tf", "x.tf/a"], &Options::default()), "no-terraform", &[]);
    fails(
        from_paths(&["app/main.tf"], &Options::default()),
        "no-terraform",
        &["with a subdirectory", r#""app""#],
    );
    fails(from_paths(&["main.tf"], &excluding(&["*"])), "no-terraform", &[r#""main.tf" was left out"#]);
}

#[test]
fn a_repository_of_any_size_is_told_to_pick_a_template() {
    for size in [2 << 20, 20 << 20] {
        let files = vec![("t/main.tf".to_owned(), Vec::new()), ("video".to_owned(), vec![0; size])];
        fails(read_files(files, &Options::default()), "no-terraform", &["with a subdirectory", r#""t""#]);
    }
}

fn sized(bytes: usize, limit: Option<f64>) -> Result<Contents, Refusal> {
    let files = [("main.tf", 0), ("small", 512), ("big.bin", bytes)]
        .map(|(path, size)| (path.to_owned(), vec![0; size]));
    read_files(files.into(), &Options { max_archive_bytes: limit, ..Options::default() })
}

#[test]
fn upload_must_stay_under_the_limit() {
    // Three headers, the small file and the closing blocks.
    let fills = (1 << 20) - 6 * 512;
    let fitting = sized(fills - 512, None).unwrap();
    assert_eq!((fitting.packed_bytes, fitting.diagnostics), ((1 << 20) - 512, vec![]));
    let largest = "1021 KiB  \"big.bin\"\n      512 B  \"small\"";
    fails(sized(fills, None), "too-large", &["limit is 1 MiB", largest, "exclusion", "raise the size limit"]);
    assert_eq!(sized(fills, None).unwrap().files.len(), 3);
    assert_eq!(sized(fills, Some(2e6)).unwrap().diagnostics, []);
    assert_eq!(sized(7 << 19, Some(4_194_304.0)).unwrap().diagnostics[0].code, "near-size-ceiling");
    fails(sized(17 << 20, None), "too-large", &["17 MiB", "only to Coder's ceiling"]);
}

#[test]
fn max_archive_bytes_has_bounds() {
    for limit in [0.0, -1.0, 1.5, 4_194_305.0, f64::NAN, f64::INFINITY] {
        fails(sized(0, Some(limit)), "invalid-option", &["from 1 to 4194304"]);
    }
}
