//! Templates, and the traps that are found in them.

use std::fmt::Write;

use crate::contents::{Options, read_files};
use crate::diff::{Snapshot, evaluated};
use crate::tree::TemplateFile;
use crate::workspace::remote::RemoteModule;

/// Starts another file of a case.
const NEXT_FILE: &str = "\n--- ";
/// The files under this folder are those of the remote module `m`.
const REMOTE: &str = "remote/";

const BASE: &str = r#"
data "coder_workspace" "me" {}
data "coder_workspace_owner" "me" {}
"#;

/// Each case is the text of main.tf, in which `;` is a line break, and what is found: for each diagnostic, a
/// part of "SEVERITY CODE FILE: SUMMARY. DETAIL".
#[track_caller]
fn check(cases: &[(&str, &[&str])]) {
    let mut wrong = String::new();
    for (source, wanted) in cases {
        let found = found(source);
        if found.len() != wanted.len()
            || !found.iter().zip(*wanted).all(|(found, wanted)| found.contains(wanted))
        {
            _ = writeln!(wrong, "{source}\n  want {wanted:?}\n  got {found:#?}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
}

fn found(source: &str) -> Vec<String> {
    let source = format!("base.tf\n{BASE}{NEXT_FILE}main.tf\n{}", source.replace(';', "\n"));
    let files = source.split(NEXT_FILE).map(|file| file.split_once('\n').unwrap());
    let (remote, own): (Vec<_>, Vec<_>) = files.partition(|(path, _)| path.starts_with(REMOTE));
    let own = own.into_iter().map(|(path, text)| (path.into(), text.into())).collect();
    let mut snapshot = Snapshot::from(read_files(own, &Options::default()).unwrap());
    assert!(snapshot.contents.module.complete, "{source}");
    let file =
        |(path, text): (&str, &str)| TemplateFile::new(path[REMOTE.len()..].into(), text.into(), false);
    if !remote.is_empty() {
        let files = remote.into_iter().map(file).collect();
        snapshot.modules.push(RemoteModule { key: "m".into(), files, ..RemoteModule::default() });
    }
    let described = evaluated::check(&snapshot).into_iter().map(|it| {
        let severity = if it.is_error() { "error" } else { "warning" };
        let (code, file) = (serde_json::to_value(it.code).unwrap(), it.location.unwrap().file);
        format!("{severity} {} {file}: {}. {}", code.as_str().unwrap(), it.summary, it.detail)
    });
    described.collect()
}

/// A parameter with these options, of which the first is the default.
fn parameter(name: &str, options: &[&str], more: &str) -> String {
    let default = options.first().map(|it| format!(r#"default = "{it}""#)).unwrap_or_default();
    let options: String =
        options.iter().map(|it| format!(r#"option {{; name = "{it}"; value = "{it}"; }};"#)).collect();
    format!(r#"data "coder_parameter" "{name}" {{; name = "{name}"; {default}; {options} {more}; }};"#)
}

fn disk(arguments: &str) -> String {
    format!(r#"resource "terraform_data" "disk" {{; {arguments}; }};"#)
}

fn agent(name: &str, os: &str, more: &str) -> String {
    format!(r#"resource "coder_agent" "{name}" {{; os = {os}; arch = "amd64"; {more}; }};"#)
}

#[test]
fn a_backend_is_an_error() {
    check(&[
        (r#"terraform {; backend "s3" {}; }"#, &["error backend-block main.tf"]),
        ("terraform {; cloud {}; }", &["error backend-block main.tf"]),
        (r#"module "m" { source = "./m" };--- m/main.tf;terraform {; backend "s3" {}; }"#, &[]),
    ]);
}

#[test]
fn crlf_is_an_error_where_a_unix_agent_runs_it() {
    const RUN: &str = ";--- run.sh;#!/bin/sh\r\nls\r\n";
    let starting = |os, script: &str| agent("main", os, &format!("startup_script = {script}"));
    let unix = |script| starting(r#""linux""#, script);
    let script_on = |name| {
        let script = format!(
            r#"resource "coder_script" "s" {{; agent_id = coder_agent.{name}.id; script = "ls\r\n"; }}"#
        );
        agent("unix", r#""darwin""#, "") + &agent("win", r#""windows""#, "") + &script
    };
    check(&[
        (
            &unix("<<-EOT\r\n  ls\r\n  EOT\r"),
            &["error script-crlf main.tf: the startup_script of coder_agent.main"],
        ),
        (&(unix(r#"file("run.sh")"#) + RUN), &["error script-crlf run.sh: run.sh, the startup_script"]),
        (
            &(unix(r#"templatefile("run.tftpl", { a = data.coder_workspace.me.id })"#)
                + ";--- run.tftpl;set -e\r\nls ${a}\r\n"),
            &["error script-crlf run.tftpl"],
        ),
        (&script_on("unix"), &["error script-crlf main.tf: the script of coder_script.s"]),
        (&script_on("win"), &[]),
        (&(starting("var.os", r#""ls\r\n""#) + r#"variable "os" {}"#), &["warning script-crlf"]),
        (RUN, &["warning script-crlf run.sh"]),
        (&(unix(r#"replace(file("run.sh"), "\r\n", "\n")"#) + RUN), &["warning script-crlf run.sh"]),
        (";--- run.cmd;dir\r\n", &[]),
        (&unix(r##""#!/usr/bin/env python3\r\nprint(1)\r\n""##), &[]),
        (&unix(r#""printf 'HTTP/1.1 200 OK\r\n'\n""#), &[]),
        (&unix(r#""cat >a.cmd <<END\ndir\r\nEND\n""#), &[]),
    ]);
}

#[test]
fn what_coder_refuses_at_the_build() {
    let app = |name, more| format!(r#"resource "coder_app" "{name}" {{; {more}; }};"#);
    let preset = |name, more| format!(r#"data "coder_workspace_preset" "{name}" {{; {more}; }};"#);
    let option = r#"option {; name = "Other"; value = "a"; }"#;
    check(&[
        (
            &(app("a", r#"slug = "ide""#) + &app("b", r#"slug = lower("IDE")"#)),
            &["two apps have the slug \"ide\""],
        ),
        (&app("a", r#"count = 2; slug = "ide""#), &["warning build-refused main.tf: two apps"]),
        (&app("a", r#"count = 2; slug = "ide-${count.index}""#), &[]),
        (&(app("a", r#"slug = "ide""#) + &app("b", r#"count = 0; slug = "ide""#)), &[]),
        (&app("a", r#"slug = "my_ide""#), &["\"my_ide\" is malformed"]),
        (&app("a", r#"slug = "a--b""#), &["\"a--b\" is malformed"]),
        (
            &(app("a", r#"slug = "ide""#)
                + r#"module "m" { source = "a/b/c" };--- remote/main.tf;"#
                + &app("a", r#"slug = "ide""#)),
            &["build-refused main.tf: two apps"],
        ),
        (&agent("my_agent", r#""linux""#, ""), &["\"my_agent\" is malformed"]),
        (
            &(agent("Dev", r#""linux""#, "") + &agent("dev", r#""linux""#, "")),
            &["two agents are named \"dev\""],
        ),
        (&(preset("a", r#"name = "P""#) + &preset("b", r#"name = "P""#)), &["two presets are named \"P\""]),
        (&preset("a", r#"name = """#), &["a preset's name is empty"]),
        (&preset("a", r#"count = 2; name = count.index; default = true"#), &["two presets are the default"]),
        (&parameter("p", &["a"], option), &["two options of the parameter \"p\" have the value \"a\""]),
        (
            &parameter("p", &["1", "two"], r#"type = "number""#),
            &["\"two\" of the parameter \"p\" is not a number"],
        ),
        (&parameter("p", &["a"], "ephemeral = true"), &["\"p\" is immutable"]),
        (&parameter("p", &[], "ephemeral = true; mutable = true"), &["\"p\" has no default"]),
        (&parameter("p", &["a"], "ephemeral = true; mutable = true"), &[]),
    ]);
}

#[test]
fn names_and_values_that_nothing_takes() {
    let preset = |values| {
        parameter("region", &["eu"], "")
            + &format!(
                r#"data "coder_workspace_preset" "p" {{; name = "P"; parameters = {{ {values} }}; }};"#
            )
    };
    let same_name = |count| {
        parameter("a", &[], "")
            + &format!(r#"data "coder_parameter" "b" {{; count = {count}; name = "a"; }}"#)
    };
    check(&[
        (&disk("input = var.absent"), &["warning reference-undeclared main.tf"]),
        (&disk(r#"input = "${local.absent}""#), &["reference-undeclared"]),
        (&disk("input = terraform_data.absent.id"), &["reference-undeclared"]),
        (&disk("input = [for my_item in [{ a = 1 }] : my_item.a]"), &[]),
        (&preset(r#"regoin = "eu""#), &["Did you mean \"region\"?"]),
        (&preset(r#"region = "us""#), &["warning preset-refused"]),
        (&preset(r#"ide = "a""#), &["warning preset-unknown"]),
        (&(preset(r#"ide = "a""#) + r#"module "m" { source = "a/b/c" }"#), &[]),
        (&parameter("p", &[], r#"type = "number"; default = "c""#), &["warning default-refused"]),
        (&same_name(1), &["warning parameter-repeated"]),
        (&same_name(0), &[]),
    ]);
}

#[test]
fn an_option_for_which_the_template_fails() {
    let with = |more: &str| {
        parameter("os", &["a", "b", "c"], "")
            + &parameter("size", &["s", "l"], "")
            + "locals {; os = data.coder_parameter.os.value; size = data.coder_parameter.size.value; };"
            + more
    };
    let demanding = |condition| {
        disk(&format!(
            r#"lifecycle {{; precondition {{; condition = {condition}; error_message = "No."; }}; }}"#
        ))
    };
    let many: String = (0..40).map(|at| parameter(&format!("p{at}"), &["a", "b", "c"], "")).collect();
    check(&[
        (&with(&disk("input = { a = 1, b = 2, c = 3 }[local.os]")), &[]),
        (&with(&disk("input = lookup({ a = 1 }, local.os, 2)")), &[]),
        (
            &with(&disk("input = { a = 1, b = 2 }[local.os]")),
            &[
                "warning option-broken main.tf: the template fails for the option \"c\" of the parameter \"os\"",
            ],
        ),
        (&with(&disk("input = { b = 2, c = 3 }[local.os]")), &["the option \"a\""]),
        (&with(&disk("input = { a = local.size, c = 3 }[local.os]")), &["the option \"b\""]),
        (&with(&disk("input = { a = { x = 1 }, b = { x = 1 }, c = {} }[local.os].x")), &["the option \"c\""]),
        (&(with(&disk(r#"input = file("${local.size}.txt")"#)) + ";--- s.txt;"), &["the option \"l\""]),
        (&with(&disk(r#"count = local.os == "c" ? 0 : 1; input = { a = 1, b = 2 }[local.os]"#)), &[]),
        (&with(&demanding(r#"local.os != "b""#)), &["its precondition is false"]),
        (&with(&demanding(r#"local.os != "b" || local.size == "l""#)), &[]),
        (
            &(parameter("p", &[], r#"type = "bool"; default = false"#)
                + &demanding("data.coder_parameter.p.value")),
            &[],
        ),
        (
            &parameter("p", &["1", "9"], r#"type = "number"; validation { max = 8 }"#),
            &["\"9\" of the parameter \"p\" is above"],
        ),
        (
            &(many + &disk("input = { a = 1, c = 3 }[data.coder_parameter.p33.value]")),
            &["\"b\" of the parameter \"p33\""],
        ),
    ]);
}

#[test]
fn a_disk_that_the_clock_or_a_new_image_replaces() {
    let machine = |source, more| {
        format!(
            r#"data "aws_ami" "it" {{ {source} }}; resource "aws_instance" "dev" {{; ami = data.aws_ami.it.id; {more}; }};"#
        )
    };
    let clock = &[
        "warning disk-volatile main.tf: terraform_data.disk outlives a stop, but its triggers_replace depends on the clock",
    ];
    check(&[
        (&disk(r#"triggers_replace = formatdate("YYYY", timestamp())"#), clock),
        (
            &(disk("triggers_replace = time_rotating.t.id")
                + r#"resource "time_rotating" "t" { rotation_days = 1 }"#),
            clock,
        ),
        (
            &(disk("triggers_replace = random_id.r.hex")
                + r#"resource "random_id" "r" { keepers = { a = timestamp() } }"#),
            clock,
        ),
        (&(disk("triggers_replace = time_static.t.id") + r#"resource "time_static" "t" {}"#), &[]),
        (
            &(disk("lifecycle { replace_triggered_by = [null_resource.n] }")
                + r#"resource "null_resource" "n" { triggers = { a = uuid() } }"#),
            &["Remove that trigger."],
        ),
        (&disk("input = timestamp()"), &[]),
        (&disk("triggers_replace = timestamp(); count = data.coder_workspace.me.start_count"), &[]),
        (&disk("triggers_replace = timestamp(); lifecycle { ignore_changes = all }"), &[]),
        (&machine("most_recent = true", ""), &["ignore_changes = [ami]"]),
        (
            &(machine("most_recent = true", "") + r#"data "aws_ami" "pinned" {}"#),
            &["the newest image that data.aws_ami finds"],
        ),
        (&(machine("", "") + r#"data "aws_ami" "other" { most_recent = true }"#), &[]),
        (&machine("most_recent = true", "lifecycle { ignore_changes = [ami] }"), &[]),
    ]);
}

#[test]
fn a_disk_that_an_answer_replaces() {
    const VALUE: &str = "data.coder_parameter.p.value";
    let mutable = parameter("p", &["a", "b", "c"], "mutable = true");
    let with = |parameter: &str, more: &str| format!("{parameter}{}", more.replace("VALUE", VALUE));
    let size =
        |more| parameter("p", &[], &format!(r#"type = "number"; default = 10; mutable = true; {more}"#));
    let sized = r#"resource "google_compute_disk" "home" { size = VALUE }"#;
    let found = &["depends on the mutable parameter \"p\""];
    check(&[
        (&with(&mutable, &disk("triggers_replace = VALUE")), found),
        (
            &with(
                &parameter("p", &[], "mutable = true"),
                r#"resource "docker_volume" "home" { name = "v-${VALUE}" }"#,
            ),
            found,
        ),
        (&with(&mutable, &disk("triggers_replace = { a = 1, b = 1, c = 2 }[VALUE]")), found),
        (
            &with(
                &mutable,
                &(disk("triggers_replace = random_id.r.hex")
                    + r#"resource "random_id" "r" { keepers = { a = VALUE } }"#),
            ),
            found,
        ),
        (
            &with(
                &mutable,
                &(disk("lifecycle { replace_triggered_by = [terraform_data.t] }")
                    + r#"resource "terraform_data" "t" { input = VALUE }"#),
            ),
            found,
        ),
        (&with(&size(""), sized), &["A smaller number would replace it"]),
        (&with(&size(""), &disk("triggers_replace = VALUE")), &["Another answer would replace it"]),
        (&with(&size(r#"validation { monotonic = "increasing" }"#), sized), &[]),
        (&with(&parameter("p", &["a", "b"], ""), &disk("triggers_replace = VALUE")), &[]),
        (&with(&mutable, &disk("input = VALUE")), &[]),
        (&with(&mutable, &disk("triggers_replace = { a = 1, b = 1, c = 1 }[VALUE]")), &[]),
        (&with(&size(""), &disk("count = VALUE; triggers_replace = count.index")), &[]),
        (
            &with(
                &mutable,
                &disk("triggers_replace = VALUE; lifecycle { ignore_changes = [triggers_replace] }"),
            ),
            &[],
        ),
    ]);
}

#[test]
fn a_disk_that_an_update_or_a_claim_replaces() {
    let prebuilds = |count| {
        format!(
            r#"data "coder_workspace_preset" "p" {{; name = "P"; prebuilds {{ instances = {count} }}; }};"#
        )
    };
    let named = |name| disk(&format!("triggers_replace = data.{name}"));
    check(&[
        (&named("coder_workspace.me.template_version"), &["depends on the version's name"]),
        (&(prebuilds(1) + &named("coder_workspace_owner.me.id")), &["when a prebuild is claimed"]),
        (&(prebuilds(1) + &named("coder_workspace.me.is_prebuild")), &["when a prebuild is claimed"]),
        (
            &(prebuilds(1) + &named("coder_workspace.me.name")),
            &["disk-renamable", "when a prebuild is claimed"],
        ),
        (&(prebuilds(1) + &named("coder_workspace.me.id")), &[]),
        (&(prebuilds(0) + &named("coder_workspace_owner.me.id")), &[]),
        (&named("coder_workspace_owner.me.id"), &[]),
        (&named("coder_workspace_owner.me.name"), &["warning disk-renamable main.tf"]),
        (&named("coder_workspace.me.name; lifecycle { ignore_changes = all }"), &[]),
    ]);
}

#[test]
fn versions_that_cannot_agree() {
    let needs = |name, version| {
        format!(
            r#"terraform {{; required_providers {{; {name} = {{ source = "coder/coder", version = "{version}" }}; }}; }};"#
        )
    };
    let local =
        |root: &str, inner: &str| format!(r#"{root}module "m" {{ source = "./m" }};--- m/main.tf;{inner}"#);
    let remote = |root: &str, inner: &str| {
        format!(r#"{root}module "m" {{ source = "a/b/c" }};--- remote/main.tf;{inner}"#)
    };
    let terraform = |version| format!(r#"terraform {{ required_version = "{version}" }};"#);
    let lock =
        r#";--- .terraform.lock.hcl;provider "registry.terraform.io/coder/coder" { version = "2.1.0" }"#;
    check(&[
        (
            &remote(&needs("coder", "~> 0.23"), &needs("coder", ">= 2.5")),
            &[
                r#"warning versions-conflict main.tf: no release of the provider coder/coder meets "~> 0.23" of the template and ">= 2.5" of module.m."#,
            ],
        ),
        (&local(&needs("coder", "< 2"), &needs("other", "2.5.0")), &["versions-conflict m/main.tf"]),
        (&local(&needs("coder", "~> 2.1"), &needs("coder", ">= 2.5")), &[]),
        (&local(&terraform("~> 1.5.0"), &terraform(">= 1.9")), &["no release of Terraform"]),
        (&local(&terraform("~> 1.5"), &terraform(">= 1.9")), &[]),
        (&(remote("", &needs("coder", ">= 2.5")) + lock), &["terraform init -upgrade"]),
        (&(needs("coder", ">= 2") + lock), &[]),
    ]);
}

#[test]
fn a_given_value_must_pass_its_validation() {
    let source = |condition: &str, values: &str| {
        format!(
            r#"variable "most" {{ default = 1 }};variable "cpu" {{; type = number; default = 99; validation {{; condition = {condition}; error_message = "Too many."; }}; }};--- terraform.tfvars;{values};"#
        )
    };
    let refused =
        r#"error value-invalid main.tf: the value of variable "cpu" fails its validation. Too many."#;
    check(&[
        (&source("var.cpu <= 8", "cpu = 16"), &[refused]),
        (&source("var.cpu <= 8", "cpu = 8"), &[]),
        (&source("var.cpu <= var.most", "cpu = 8;most = 4"), &[refused]),
        // Coder may hold a value for whatever is left out.
        (&source("var.cpu <= 8", ""), &[]),
        (&source("var.cpu <= var.most", "cpu = 8"), &[]),
    ]);
}
