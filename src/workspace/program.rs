//! A template's modules, parsed once and indexed, with the values of its variables.

use std::collections::BTreeMap;

use super::address::Address;
use crate::contents::Contents;
use crate::hcl::partial::Val;
use crate::identity::{InEffect, Values};
use crate::terraform::declarations::Declaration;
use crate::terraform::resolve;
use crate::terraform::source::{Allowance, Configuration, configuration_stem, folder, is_override};
use crate::tree::{Host, TemplateFile};

#[derive(Default)]
pub struct Module<'a> {
    pub files: Vec<Configuration<'a>>,
    /// By address, such as `var.x`, `data.type.name` or `resource.type.name`: places among the files
    /// and their blocks. The original comes first, and then what overrides it.
    index: BTreeMap<String, Vec<(usize, usize)>>,
    /// The addresses in the order of their files and lines.
    pub addresses: Vec<String>,
    pub is_complete: bool,
}

impl<'a> Module<'a> {
    fn add(&mut self, file: Configuration<'a>) {
        for (at, block) in file.body.blocks.iter().enumerate() {
            let addresses = match block.kind.as_str() {
                "locals" => block.body.attributes.iter().map(|it| format!("local.{}", it.name)).collect(),
                "variable" => vec![format!("var.{}", block.labels.join("."))],
                kind => vec![format!("{kind}.{}", block.labels.join("."))],
            };
            for address in addresses {
                let places = self.index.entry(address.clone()).or_default();
                self.addresses.extend(places.is_empty().then_some(address));
                places.push((self.files.len(), at));
            }
        }
        self.is_complete &= file.error.is_none();
        self.files.push(file);
    }

    pub fn find(&self, address: &str) -> Option<Declaration<'_>> {
        let (address, places) = self.index.get_key_value(address)?;
        let blocks =
            places.iter().map(|&(file, at)| (&self.files[file].source, &self.files[file].body.blocks[at]));
        Some(Declaration { name: address.rsplit('.').next()?, blocks: blocks.collect() })
    }
}

/// The folder of a module call's source, if that is within the template.
pub fn local_source(folder: &str, call: &Declaration) -> Option<String> {
    let source = call.constant("source")?.replace('\\', "/");
    resolve(&format!("{folder}/{source}")).filter(|_| source.starts_with("./") || source.starts_with("../"))
}

pub struct Program<'a> {
    pub contents: &'a Contents,
    pub host: &'a dyn Host,
    /// By folder: the root, and those that it reaches.
    pub modules: BTreeMap<String, Module<'a>>,
    /// Those of the root that do not have their default.
    pub variables: Val,
}

impl<'a> Program<'a> {
    /// A secret is unknown. It is taken to be the one of `earlier`, unless both are at hand and differ.
    pub fn new(contents: &'a Contents, values: &Values, earlier: &Values, host: &'a dyn Host) -> Self {
        let mut folders: BTreeMap<&str, Vec<&TemplateFile>> = BTreeMap::new();
        for overrides in [false, true] {
            let files = contents
                .files
                .iter()
                .filter(|it| configuration_stem(&it.path).is_some() && is_override(&it.path) == overrides);
            files.for_each(|file| folders.entry(folder(&file.path)).or_default().push(file));
        }
        let (mut modules, mut queue, mut allowance) =
            (BTreeMap::new(), vec![String::new()], Allowance::default());
        while let Some(folder) = queue.pop() {
            let Some(files) = folders.remove(folder.as_str()) else { continue };
            let mut module = Module { is_complete: true, ..Module::default() };
            for file in files {
                match allowance.open(file) {
                    Ok(source) => module.add(source.configuration()),
                    Err(_) => module.is_complete = false,
                }
            }
            let calls = module.addresses.iter().filter(|address| address.starts_with("module."));
            queue.extend(calls.filter_map(|address| local_source(&folder, &module.find(address)?)));
            modules.insert(folder, module);
        }
        let variables = contents.module.variables.iter().filter_map(|variable| {
            let (name, value) = (&variable.name, values.get(&variable.name));
            let unknown = |has_changed| Val::unknown(&format!("var.{name}"), &[Val::Bool(has_changed)]);
            let texts = value.and_then(InEffect::text).zip(earlier.get(name).and_then(InEffect::text));
            let value = match value {
                _ if variable.sensitive => {
                    unknown(texts.is_some_and(|(new, old)| !variable.same_value(new, old)))
                }
                Some(InEffect::Text(text)) => {
                    let parsed = variable
                        .read(text)
                        .and_then(|it| crate::hcl::syntax::parse_expression(&it.encoded()).ok());
                    let value =
                        parsed.and_then(|it| crate::hcl::evaluate::Budget::default().evaluate(&it).ok());
                    value.map_or_else(|| unknown(false), |it| Val::from(&it))
                }
                Some(InEffect::Default(_)) if !variable.required => return None,
                _ => unknown(false),
            };
            Some((name.as_str().into(), value))
        });
        Self { contents, host, modules, variables: Val::object(variables.collect()) }
    }

    /// The block of the resource with this address, whether or not it has an instance.
    pub fn find(&self, address: &Address) -> Option<Declaration<'_>> {
        let ((name, _), calls) = address.0.split_last()?;
        let folder = calls.iter().try_fold(String::new(), |folder, (call, _)| {
            local_source(&folder, &self.modules.get(&folder)?.find(call)?)
        })?;
        self.modules.get(&folder)?.find(&format!("resource.{name}"))
    }

    pub fn is_complete(&self) -> bool {
        self.modules.values().all(|module| module.is_complete)
    }
}
