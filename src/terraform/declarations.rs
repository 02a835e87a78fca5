//! What the files of one module declare, with override files applied.

use std::collections::{BTreeMap, BTreeSet};

use super::report::Report;
use super::secrets::{is_sensitive, suspected_secrets};
use super::source::{Configuration, Source, is_override};
use super::typed::Reading;
use super::{Module, ModuleCall, Provider, Variable, WorkspaceTag};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::hcl::syntax::{Block, Expression, Kind, Step};
use crate::hcl::{Constants, constant_text};

/// The blocks that share a type and labels: the original, then those that override it.
#[derive(Clone)]
pub struct Declaration<'a> {
    pub name: &'a str,
    pub blocks: Vec<(&'a Source<'a>, &'a Block)>,
}

impl<'a> Declaration<'a> {
    pub fn argument(&self, name: &str) -> Option<(&'a Source<'a>, &'a Expression)> {
        self.blocks.iter().rev().find_map(|&(source, block)| Some((source, block.body.attribute(name)?)))
    }

    pub fn constant(&self, name: &str) -> Option<String> {
        constant_text(self.argument(name)?.1)
    }

    pub fn location(&self) -> Location {
        self.blocks[0].0.locate(self.blocks[0].1.offset)
    }
}

/// Finds the blocks of a `kind` whose labels are `prefix` and a name. `files` has override files last.
pub fn declarations<'a>(files: &'a [Configuration], kind: &'a str, prefix: &[&str]) -> Vec<Declaration<'a>> {
    let mut found: Vec<Declaration> = Vec::new();
    let mut indexes = BTreeMap::new();
    for file in files {
        for block in file.body.blocks_of(kind) {
            let Some((name, _)) = block.labels.split_last().filter(|(_, before)| *before == prefix) else {
                continue;
            };
            let index = *indexes.entry(name.as_str()).or_insert(found.len());
            if index == found.len() {
                found.push(Declaration { name, blocks: Vec::new() });
            }
            found[index].blocks.push((&file.source, block));
        }
    }
    found
}

pub(super) fn root_module(files: &[Configuration], report: &mut Report) -> Module {
    let suspects: BTreeSet<_> = files.iter().flat_map(suspected_secrets).collect();
    let mut variables = BTreeMap::new();
    let mut constants = Constants::default();
    for declaration in declarations(files, "variable", &[]) {
        let mut variable = variable(&declaration, &mut constants, report);
        variable.sensitive |= suspects.contains(declaration.name);
        variables.insert(declaration.name, variable);
    }
    let call = |declaration: &Declaration| ModuleCall {
        name: declaration.name.to_owned(),
        source: declaration.constant("source"),
        version: declaration.constant("version").or_else(|| reference_of(&declaration.constant("source")?)),
        location: declaration.location(),
    };
    Module {
        variables: variables.into_values().collect(),
        workspace_tags: declarations(files, "data", &["coder_workspace_tags"])
            .iter()
            .flat_map(tags)
            .collect(),
        providers: providers(files),
        module_calls: declarations(files, "module", &[]).iter().map(call).collect(),
        complete: files.iter().all(|file| file.error.is_none()),
    }
}

fn variable(declaration: &Declaration, constants: &mut Constants, report: &mut Report) -> Variable {
    let name = declaration.name;
    let location = declaration.location();
    if let Some((source, again)) = declaration.blocks.get(1).filter(|(source, _)| !is_override(source.path)) {
        report.add(
            Diagnostic::error(Code::InvalidTerraform, format!("variable \"{name}\" is declared twice"))
                .detail(format!("It is also declared at {}. Remove one of the two.", super::place(&location)))
                .at(source.locate(again.offset)),
        );
    }
    let type_constraint = declaration.argument("type").map(|(source, expression)| match &expression.kind {
        Kind::Text(text) => text.trim().to_owned(),
        _ => source.text(&expression.span),
    });
    // Terraform merges an override into the original block, but Coder keeps only the last block,
    // and it is Coder that supplies the default (terraform-config-inspect, `LoadModuleFromFile`).
    let default = declaration.blocks.last().and_then(|(_, block)| block.body.attribute("default"));
    let default = default.map(|default| constants.evaluate(default));
    let reading = Reading::of(type_constraint.as_deref());
    Variable {
        name: name.to_owned(),
        description: declaration.constant("description"),
        required: default.as_ref().is_none_or(|default| default.as_ref().is_ok_and(|value| value.is_null())),
        default: default
            .and_then(Result::ok)
            .filter(|value| !value.is_null())
            .map(|value| reading.write(&value)),
        sensitive: declaration.argument("sensitive").is_some_and(|(_, flag)| is_sensitive(flag)),
        type_constraint,
        location,
    }
}

fn tags(declaration: &Declaration) -> Vec<WorkspaceTag> {
    let Some((_, Expression { kind: Kind::Object(pairs), .. })) = declaration.argument("tags") else {
        return Vec::new();
    };
    let tag = |(key, value): &(_, _)| {
        let mut variables = Vec::new();
        named_variables(value, &mut variables);
        Some(WorkspaceTag { name: constant_text(key)?, value: constant_text(value), variables })
    };
    pairs.iter().filter_map(tag).collect()
}

fn named_variables(expression: &Expression, names: &mut Vec<String>) {
    if let Kind::Traversal(subject, steps) = &expression.kind
        && matches!(&subject.kind, Kind::Name(name) if name == "var")
        && let Some(Step::Attribute(name)) = steps.first()
    {
        names.push(name.clone());
    }
    expression.each_child(&mut |child| named_variables(child, names));
}

/// The tag, branch or commit of a Git source.
fn reference_of(source: &str) -> Option<String> {
    source.split_once('?')?.1.split('&').find_map(|pair| pair.strip_prefix("ref=")).map(str::to_owned)
}

pub(super) fn providers(files: &[Configuration]) -> Vec<Provider> {
    let mut providers = BTreeMap::new();
    for file in files {
        for block in file
            .body
            .blocks_of("resource")
            .chain(file.body.blocks_of("data"))
            .filter(|it| it.body.attribute("provider").is_none())
        {
            // A type's first word implies its provider, unless that is the one built into Terraform.
            if let Some(name) =
                block.labels.first().and_then(|kind| kind.split('_').next()).filter(|it| *it != "terraform")
            {
                let location = || file.source.locate(block.offset);
                providers.entry(name).or_insert_with(|| Provider {
                    name: name.to_owned(),
                    source: None,
                    version: None,
                    location: location(),
                });
            }
        }
    }
    for declaration in declarations(files, "provider", &[]) {
        let (name, location) = (declaration.name, declaration.location());
        let version = declaration.constant("version");
        providers.insert(name, Provider { name: name.to_owned(), source: None, version, location });
    }
    for file in files {
        let lists =
            file.body.blocks_of("terraform").flat_map(|block| block.body.blocks_of("required_providers"));
        for requirement in lists.flat_map(|list| &list.body.attributes) {
            let (source, version) = match &requirement.value.kind {
                Kind::Object(pairs) => (entry(pairs, "source"), entry(pairs, "version")),
                _ => (None, constant_text(&requirement.value)),
            };
            let (name, location) = (requirement.name.as_str(), file.source.locate(requirement.offset));
            let version = version.or_else(|| providers.remove(name)?.version);
            providers.insert(name, Provider { name: name.to_owned(), source, version, location });
        }
    }
    providers.into_values().collect()
}

fn entry(pairs: &[(Expression, Expression)], name: &str) -> Option<String> {
    let (_, value) = pairs.iter().rfind(|(key, _)| matches!(&key.kind, Kind::Text(key) if key == name))?;
    constant_text(value)
}
