use super::*;
use crate::terraform::Secrets;

const MAIN: &str = "main.tf = variable \"token\" { sensitive = true }\nvariable \"size\" {}";

fn refused(line: &str, include: &[&str]) -> bool {
    let contents =
        from_tar(&[MAIN, line], &Options { include: list(include), ..Options::default() }).unwrap();
    assert!(!format!("{:?}", contents.diagnostics).contains("hunter2"));
    contents.diagnostics.iter().any(|it| it.code == "secret-file" && it.is_error())
}

#[test]
fn a_file_that_would_upload_a_secret_is_refused() {
    for line in [
        "prod.tfvars = token = \"hunter2\"",
        "envs/terraform.tfvars = size = 1\r\ntoken = [\"hunter2\"]\r\n",
        "prod.tfvars.json = {\"token\": \"hunter2\"}",
        "terraform.tfvars.bak = token = \"hunter2\"",
        "prod.tfvars = token = \"hunter2",
        "prod.tfvars = # token = \"hunter2\"",
        "prod.tfvars = t\0o\0k\0e\0n\0=\0\"\0x\0\"\0",
        ".env = ANYTHING=hunter2",
        "app/.env.production = \u{FEFF}# note\r\nexport A='hunter2'\r\n",
        ".envrc = export A=hunter2",
        "prod.env = PORT=80\nDB_PASSWORD=hunter2",
        "prod.env = TF_VAR_token=hunter2",
        "PROD.ENV = # note\rPORT=80\rDB_PASSWORD=hunter2\r",
        "PROD.TFVARS = token = \"hunter2\"",
    ] {
        assert!(refused(line, &[]), "{line}");
    }
    let text = ["\"prod.tfvars\" would upload the value of \"token\"", "inclusion \"/prod.tfvars\""];
    fails(from_tar(&[MAIN, "prod.tfvars = token = 1"], &Options::default()), "secret-file", &text);
}

#[test]
fn a_file_without_a_secret_is_uploaded() {
    for line in [
        "prod.tfvars = size = \"token\"",
        "prod.tfvars = token = \"\"",
        "prod.tfvars = token = null # from the pipeline",
        "terraform.tfvars = token = \"hunter2\"",
        "terraform.tfvars.example = token = \"yours\"",
        ".env.example = TOKEN=yours",
        ".env = # A=1\nB=\nC=\"\" # none",
        ".environment = A=1",
        "app.env = PORT=80\nKEYBOARD=us",
    ] {
        assert!(!refused(line, &[]), "{line}");
    }
}

#[test]
fn only_its_own_name_lets_such_a_file_through_and_the_hash_stays() {
    let line = "app/.env = A=hunter2";
    for include in
        [&[".env"][..], &["/app/.env"], &["./app/.env"], &["**/.env"], &["*", ".env"], &[".env", "*"]]
    {
        assert!(!refused(line, include), "{include:?}");
    }
    for include in [&["*"][..], &[".*"], &["app"], &["app/*"], &["/.env"], &[".env", "!app/.env"]] {
        assert!(refused(line, include), "{include:?}");
    }
    let hash =
        |include| from_tar(&[MAIN, line], &Options { include, ..Options::default() }).unwrap().content_hash;
    assert_eq!(hash(list(&[".env"])), hash(None));
}

#[test]
fn a_stored_version_with_such_a_file_opens() {
    let stored = super::super::read_stored_archive(&tar(&[MAIN, ".env = A=1", "prod.tfvars = token = 1"]));
    assert_eq!(files(stored).len(), 3);
}

/// All that would be shown of these files, and whether every secret is known.
fn shown(lines: &[&str]) -> (String, bool) {
    let mut contents = from_tar(lines, &Options::default()).unwrap();
    let secrets = Secrets::of(contents.all_files());
    contents.mask(&secrets);
    let texts: String = contents.all_files().map(|file| String::from_utf8_lossy(&file.bytes)).collect();
    (format!("{texts} {contents:?}"), secrets.unparsed_files().is_empty())
}

#[test]
fn a_secret_is_hidden_by_way_of_a_local_or_a_plain_variable() {
    let module = "m/main.tf = variable \"key\" { sensitive = true }";
    for source in [
        "locals { a = \"hunter2\" }\nmodule \"m\" {\nsource = \"./m\"\nkey = local.a\n}",
        "locals {\na = \"hunter2\"\nb = \"Bearer ${local.a}\"\n}\noutput \"o\" { value = sensitive(local.b) }",
        "locals { a = { b = \"hunter2\", c = \"harmless\" } }\noutput \"o\" { value = sensitive(local.a[\"b\"]) }",
        "variable \"v\" { default = \"hunter2\" }\nmodule \"m\" {\nsource = \"./m\"\nkey = var.v\n}",
    ] {
        let (text, _) = shown(&[&format!("main.tf = {source}"), module, "run.sh = echo hunter2 harmless"]);
        assert!(!text.contains("hunter2") && text.contains("echo (sensitive) harmless"), "{text}");
    }
    let mixed = "main.tf = locals { a = \"prefix\" }\noutput \"o\" { value = sensitive(\"${local.a}${random_id.k.hex}\") }";
    assert!(shown(&[mixed]).0.contains("prefix"));
}

#[test]
fn a_secret_is_hidden_in_a_file_name_and_in_an_environment_file() {
    let lines = [
        MAIN,
        "terraform.tfvars = token = \"hunter2\"",
        "keys/hunter2.txt",
        "hunter2.tfstate",
        "hunter2.tf = {",
    ];
    assert!(!shown(&lines).0.contains("hunter2"));
    let (text, _) = shown(&["main.tf", ".env = export A=hunter2\nB=\"one\nhunter2==\"\n"]);
    assert!(!text.contains("hunter2") && text.contains("export A=(sensitive)\nB="), "{text}");
}

#[test]
fn a_secret_in_a_file_that_does_not_parse_is_not_known_for_sure() {
    let script = "run.sh = echo hunter2";
    let default = "main.tf = variable \"token\" {\nsensitive = true\ndefault = \"hunter2\n}";
    for lines in [&[MAIN, "terraform.tfvars = token = \"hunter2\nsize = 1", script][..], &[default, script]] {
        let (text, is_sure) = shown(lines);
        assert!(!text.contains("hunter2") && !is_sure, "{text}");
    }
    for line in ["terraform.tfvars = size = \"1", "terraform.tfvars.example = token = <yours>"] {
        assert!(shown(&[MAIN, line]).1, "{line}");
    }
}
