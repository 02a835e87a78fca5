use super::*;

fn call(from: &str, source: &str) -> String {
    format!("{from}main.tf = module \"m\" {{ source = \"{source}\" }}")
}

fn read(lines: &[String], options: &Options) -> Result<Contents, Refusal> {
    from_tar(&lines.iter().map(String::as_str).collect::<Vec<_>>(), options)
}

#[test]
fn local_modules_that_call_each_other_are_a_cycle() {
    let (root, t) = (Options::default(), under("t"));
    for (lines, options) in [
        (vec![call("", "./")], &root),
        (vec![call("", "./a"), call("a/", "../")], &root),
        (vec![call("", "./a"), call("a/", "../b"), call("b/", "../a")], &root),
        (vec![call("t/", "../a"), call("a/", "../b"), call("b/", "../a")], &t),
        (vec![call("t/", "../a"), call("a/", "../t")], &t),
    ] {
        assert_eq!(read(&lines, options).unwrap().diagnostics.len(), 1, "{lines:?}");
        fails(read(&lines, options), "invalid-terraform", &["module \"m\" makes a cycle"]);
    }
}

#[test]
fn a_module_that_two_others_call_is_no_cycle() {
    let second = "b.tf = module \"b\" { source = \"./b\" }".to_owned();
    let lines = [call("", "./a"), second, call("a/", "../c"), call("b/", "../a"), "c/main.tf".to_owned()];
    assert_eq!(files(read(&lines, &Options::default())).len(), 5);
}

#[test]
fn a_shared_module_that_cannot_be_found_says_why() {
    let with = |line: &str| read(&[call("t/", "../shared/m"), line.to_owned()], &under("t"));
    fails(with("shared/other/main.tf"), "module-not-uploaded", &["does not exist", "\"../shared/m\""]);
    fails(with("shared/m = a file"), "module-not-uploaded", &["does not exist"]);
    fails(with("shared/m -> m"), "invalid-link", &["cannot be reached"]);
    fails(read(&[call("t/", "../../m"), "x".into()], &under("t")), "module-outside-template", &[]);
}
