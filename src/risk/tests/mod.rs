//! Changes as data. In a source, `'` stands for `"`, `;` for a line break, and `--- path` starts a file.
//! `WS` is the workspace's data source, and `P.name` a parameter's value.

mod acceptances;
mod addresses;
mod answers;
mod inputs;
mod modules;
mod parameters;

use regex_lite::Regex;
use serde_json::json;

use super::Risk;
use crate::contents::{Options, read_files};
use crate::diff::Snapshot;
use crate::diff::evaluated::{self, Update};
use crate::identity::Strings;
use crate::tree::TemplateFile;
use crate::workspace::remote::RemoteModule;

const FINE: &str = "";
const REPLACED: &str = "loses-data resource-replaced:terraform_data.disk";
const DESTROYED: &str = "loses-data resource-destroyed:terraform_data.disk";
const CHANGED: &str = "may-lose-data resource-changed:terraform_data.disk";

fn files(source: &str) -> Vec<(String, Vec<u8>)> {
    let source = Regex::new(r"\bP\.(\w+)").unwrap().replace_all(source, "data.coder_parameter.$1.value");
    let source = source.replace("WS.", "data.coder_workspace.me.").replace('\'', "\"");
    let file = |part: &str| {
        let (path, text) = part.split_once(' ').unwrap();
        let text = match path.ends_with(".tf") {
            true => format!(
                "data \"coder_workspace\" \"me\" {{}}\n{}\n",
                text.replace("{ ", "{\n").replace(" }", "\n}").replace(';', "\n")
            ),
            false => text.trim().to_owned(),
        };
        (path.to_owned(), text.into_bytes())
    };
    format!("main.tf {source}").split("--- ").map(file).collect()
}

pub fn snapshot(source: &str) -> Snapshot {
    let contents = read_files(files(source), &Options::default()).unwrap();
    assert!(contents.module.complete, "{source}: {:?}", contents.diagnostics);
    contents.into()
}

pub fn strings(pairs: &str) -> Strings {
    pairs
        .split_whitespace()
        .map(|pair| pair.split_once('=').unwrap())
        .map(|(name, value)| (name.into(), value.into()))
        .collect()
}

fn package(key: &str, version: &str, source: &str) -> RemoteModule {
    let mut files: Vec<_> =
        files(source).into_iter().map(|(path, bytes)| TemplateFile::new(path, bytes, false)).collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    RemoteModule {
        key: key.into(),
        source: "acme/it/coder".into(),
        version: Some(version.into()),
        files,
        ..RemoteModule::default()
    }
}

fn resource(kind: &str, name: &str, body: &str) -> String {
    format!("resource '{kind}' '{name}' {{ {body} }};")
}

pub fn disk(body: &str) -> String {
    resource("terraform_data", "disk", body)
}

/// A disk that is replaced when this expression changes.
pub fn tied(expression: &str) -> String {
    disk(&format!("triggers_replace = {expression}"))
}

pub fn parameter(name: &str, body: &str) -> String {
    format!("data 'coder_parameter' '{name}' {{ name = '{name}'; {body} }};")
}

/// The first option is the default.
pub fn choice(name: &str, options: &str, is_mutable: bool) -> String {
    let blocks: String =
        options.split(' ').map(|it| format!("option {{ name = '{it}'; value = '{it}' }};")).collect();
    parameter(
        name,
        &format!("default = '{}'; mutable = {is_mutable}; {blocks}", options.split(' ').next().unwrap()),
    )
}

fn number(name: &str, validation: &str) -> String {
    parameter(name, &format!("type = 'number'; default = 10; mutable = true; validation {{ {validation} }}"))
}

/// An update, for any workspace unless it is given one's values.
struct Case(Update);

fn case(old: impl AsRef<str>, new: impl AsRef<str>) -> Case {
    let empty = json!({ "before": null, "after": null, "isClassic": false, "workspaces": [] });
    let (before, after) = (Some(snapshot(old.as_ref())), Some(snapshot(new.as_ref())));
    Case(Update { before, after, ..serde_json::from_value(empty).unwrap() })
}

impl Case {
    fn having(mut self, values: &str) -> Self {
        self.0.workspaces = vec![Some(strings(values))];
        self
    }

    fn sending(mut self, values: &str) -> Self {
        self.0.sent = vec![Some(strings(values))];
        self
    }

    fn with(mut self, edit: impl FnOnce(&mut Update)) -> Self {
        edit(&mut self.0);
        self
    }

    fn sides(self, edit: impl FnOnce(&mut Snapshot, &mut Snapshot)) -> Self {
        self.with(|it| edit(it.before.as_mut().unwrap(), it.after.as_mut().unwrap()))
    }

    fn risks(&self) -> Vec<Risk> {
        let mut assessed = evaluated::assess(&self.0);
        assessed.workspaces.pop().unwrap_or(assessed.risks)
    }
}

/// `expected` is the outcome and the id of each risk, with commas between. Gives the worst risk.
#[track_caller]
fn check(case: Case, expected: &str) -> Option<Risk> {
    let risks = case.risks();
    let found: Vec<_> =
        risks.iter().map(|it| format!("{} {}", json!(it.outcome).as_str().unwrap(), it.id)).collect();
    assert_eq!(found.join(", "), expected, "{risks:#?}");
    risks.into_iter().next()
}
