//! The files of one folder, parsed and indexed by address.

use std::collections::{BTreeMap, BTreeSet};

use crate::hcl::constant_text;
use crate::hcl::syntax::{Block, Body, Expression, Kind, Step};
use crate::terraform::declarations::Declaration;
use crate::terraform::source::Configuration;

pub struct Module<'a> {
    pub files: Vec<Configuration<'a>>,
    /// By address, such as `var.x`, `data.type.name`, `resource.type.name` or `provider.name.alias`: places
    /// among the files and their blocks. The original comes first, and then what overrides it.
    index: BTreeMap<String, Vec<(usize, usize)>>,
    /// In the order of their files and lines, except that each follows what it refers to. Evaluated in
    /// this order, a chain of any length takes no depth.
    pub addresses: Vec<String>,
    pub is_complete: bool,
}

fn addresses_of(block: &Block) -> Vec<String> {
    let labels = block.labels.join(".");
    match block.kind.as_str() {
        "locals" => block.body.attributes.iter().map(|it| format!("local.{}", it.name)).collect(),
        "variable" => vec![format!("var.{labels}")],
        "provider" => {
            let alias = block.body.attribute("alias").and_then(constant_text).unwrap_or_default();
            vec![format!("provider.{labels}.{alias}")]
        }
        kind => vec![format!("{kind}.{labels}")],
    }
}

/// The address that a reference names, and how many of the attributes after its root that takes.
pub fn referent(root: &str, attributes: &[&str]) -> Option<(String, usize)> {
    match (root, attributes) {
        ("var" | "local" | "module", [name, ..]) => Some((format!("{root}.{name}"), 1)),
        ("data" | "ephemeral" | "resource", [kind, name, ..]) => Some((format!("{root}.{kind}.{name}"), 2)),
        (_, [name, ..]) => Some((format!("resource.{root}.{name}"), 1)),
        _ => None,
    }
}

fn references_in(expression: &Expression, found: &mut Vec<String>) {
    if let Kind::Traversal(subject, steps) = &expression.kind
        && let Kind::Name(root) = &subject.kind
    {
        let names = steps.iter().map_while(|step| match step {
            Step::Attribute(name) => Some(name.as_str()),
            _ => None,
        });
        found.extend(referent(root, &names.take(2).collect::<Vec<_>>()).map(|(address, _)| address));
    }
    expression.each_child(&mut |child| references_in(child, found));
}

/// The addresses that a block's arguments and nested blocks may refer to.
pub fn references(body: &Body) -> Vec<String> {
    let mut found: Vec<_> = body.blocks.iter().flat_map(|block| references(&block.body)).collect();
    body.attributes.iter().for_each(|attribute| references_in(&attribute.value, &mut found));
    found
}

impl<'a> Module<'a> {
    /// `files` has override files last.
    pub fn new(files: Vec<Configuration<'a>>, has_all_files: bool) -> Self {
        let (mut index, mut written) = (BTreeMap::<String, Vec<_>>::new(), Vec::new());
        let mut needs = BTreeMap::<String, Vec<String>>::new();
        for (file, configuration) in files.iter().enumerate() {
            for (at, block) in configuration.body.blocks.iter().enumerate() {
                for (nth, address) in addresses_of(block).into_iter().enumerate() {
                    let needed = needs.entry(address.clone()).or_default();
                    match block.kind.as_str() {
                        "locals" => references_in(&block.body.attributes[nth].value, needed),
                        _ => needed.extend(references(&block.body)),
                    }
                    index.entry(address.clone()).or_default().push((file, at));
                    written.push(address);
                }
            }
        }
        let is_complete = has_all_files && files.iter().all(|file| file.error.is_none());
        Self { addresses: needed_first(&written, &needs), files, index, is_complete }
    }

    pub fn find(&self, address: &str) -> Option<Declaration<'_>> {
        let (address, places) = self.index.get_key_value(address)?;
        let blocks =
            places.iter().map(|&(file, at)| (&self.files[file].source, &self.files[file].body.blocks[at]));
        Some(Declaration { name: address.rsplit('.').next()?, blocks: blocks.collect() })
    }

    /// The declarations whose addresses start so.
    pub fn all<'m>(&'m self, prefix: &'m str) -> impl Iterator<Item = Declaration<'m>> {
        self.addresses.iter().filter(move |it| it.starts_with(prefix)).filter_map(|it| self.find(it))
    }

    /// The source of the provider with this local name, such as `kreuzwerker/docker`.
    pub fn provider_source(&self, name: &str) -> String {
        let blocks = self.find("terraform.").into_iter().flat_map(|it| it.blocks);
        let entries = blocks.flat_map(|(_, block)| block.body.blocks_of("required_providers"));
        let source =
            entries.filter_map(|it| it.body.attribute(name)).last().and_then(|entry| match &entry.kind {
                Kind::Object(pairs) => constant_text(
                    &pairs.iter().find(|(key, _)| constant_text(key).as_deref() == Some("source"))?.1,
                ),
                _ => None,
            });
        let source = source.unwrap_or_else(|| format!("hashicorp/{name}")).to_lowercase();
        source.trim_start_matches("registry.terraform.io/").to_owned()
    }
}

/// A walk in depth, with a stack of its own.
fn needed_first(written: &[String], needs: &BTreeMap<String, Vec<String>>) -> Vec<String> {
    let (mut order, mut seen) = (Vec::new(), BTreeSet::new());
    let mut pending: Vec<_> = written.iter().rev().map(|address| (address, false)).collect();
    while let Some((address, is_ready)) = pending.pop() {
        if is_ready {
            order.push(address.clone());
        } else if let Some(needed) = needs.get(address).filter(|_| seen.insert(address)) {
            pending.push((address, true));
            pending.extend(needed.iter().rev().map(|address| (address, false)));
        }
    }
    order
}
