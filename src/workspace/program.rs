//! A template's modules, parsed once, with the values of its variables.
//!
//! The files of a remote module lie where Terraform puts them, so from here on it is a folder like any other.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::address::{Address, Key, Part};
use super::module::Module;
use super::remote::RemoteModule;
use crate::contents::Contents;
use crate::diagnostic::Location;
use crate::hcl::{Cause, File, Id, Type, Value, constant};
use crate::identity::{InEffect, Values};
use crate::terraform::declarations::Declaration;
use crate::terraform::source::{Allowance, configuration_stem, folder, is_override};
use crate::terraform::{module_source, resolve};
use crate::tree::TemplateFile;

const PACKAGES: &str = ".terraform/modules/";
/// Modules that each call the next twice would otherwise have calls without number.
const MOST_CALLS: usize = 2000;

/// What a program is made from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub contents: &'a Contents,
    pub modules: &'a [RemoteModule],
    pub values: &'a Values,
    /// The variables and the files that are not known yet.
    pub unknown_values: &'a [String],
    pub unknown_files: &'a [String],
}

pub struct Program<'a> {
    pub sources: Sources<'a>,
    /// By folder: the root, and those that it reaches.
    pub modules: BTreeMap<String, Module<'a>>,
    /// Those of the root that do not have their default.
    variables: BTreeMap<&'a str, Value>,
    /// The secrets that differ from those of the version before.
    pub changed_secrets: BTreeSet<&'a str>,
    /// The remote modules that are read, by key.
    packages: BTreeMap<&'a str, &'a RemoteModule>,
    /// By path from the root module.
    files: BTreeMap<String, &'a TemplateFile>,
}

/// What a `module` block leads to.
pub enum Target<'a> {
    Local(String),
    Remote(String, &'a RemoteModule),
    Unread,
    /// Terraform refuses the call, so no workspace was ever built with it.
    Refused,
}

/// A module as it is called, whatever its instances.
pub struct Call<'p> {
    pub address: Address,
    pub folder: &'p str,
    pub module: &'p Module<'p>,
    /// In a remote module, the call in the template's own files.
    pub entry: Option<Location>,
}

/// The names of the calls in an address, as in Terraform's `modules.json`.
pub fn key_of(address: &Address) -> String {
    address.0.iter().filter_map(|part| part.name.strip_prefix("module.")).collect::<Vec<_>>().join(".")
}

/// Where the files of a folder's package start.
fn package_of(folder: &str) -> &str {
    let key = folder.strip_prefix(PACKAGES).and_then(|rest| rest.split('/').next());
    key.map_or("", |key| &folder[..PACKAGES.len() + key.len()])
}

/// Whether a folder is a remote module's.
pub fn is_remote(folder: &str) -> bool {
    !package_of(folder).is_empty()
}

fn root_of(package: &RemoteModule) -> Option<String> {
    resolve(&format!("{PACKAGES}{}/{}", package.key, package.folder))
}

fn local_source(folder: &str, source: &str) -> Option<String> {
    let inner = resolve(&format!("{folder}/{}", source.replace('\\', "/")));
    inner.filter(|inner| module_source::is_local(source) && package_of(inner) == package_of(folder))
}

fn parse<'a>(files: &BTreeMap<String, &'a TemplateFile>, roots: Vec<String>) -> BTreeMap<String, Module<'a>> {
    let mut folders: BTreeMap<&str, Vec<&TemplateFile>> = BTreeMap::new();
    for (path, file) in files.iter().filter(|(path, _)| configuration_stem(path).is_some()) {
        folders.entry(folder(path)).or_default().push(file);
    }
    let (mut modules, mut pending) = (BTreeMap::new(), roots);
    let mut allowances = BTreeMap::<String, Allowance>::new();
    while let Some(folder) = pending.pop() {
        let Some(mut members) = folders.remove(folder.as_str()) else { continue };
        members.sort_by_key(|file| is_override(&file.path));
        let allowance = allowances.entry(package_of(&folder).to_owned()).or_default();
        let parsed: Vec<_> =
            members.iter().filter_map(|file| Some(allowance.open(file).ok()?.configuration())).collect();
        let has_all_files = parsed.len() == members.len();
        let module = Module::new(parsed, has_all_files);
        pending.extend(
            module.all("module.").filter_map(|call| local_source(&folder, &call.constant("source")?)),
        );
        modules.insert(folder, module);
    }
    modules
}

pub fn unknown_variable(name: &str) -> Value {
    Value::unknown(Type::Unknown, Cause::Variable(name.into())).nullable(false)
}

fn variables<'a>(Sources { contents, values, unknown_values, .. }: Sources<'a>) -> BTreeMap<&'a str, Value> {
    let given = contents.module.variables.iter().filter_map(|variable| {
        let name = variable.name.as_str();
        let value = match values.get(name) {
            _ if unknown_values.contains(&variable.name) => Some(
                Value::unknown(Type::Unknown, Cause::NotYetKnown(format!("var.{name}").into()))
                    .nullable(false),
            ),
            _ if variable.sensitive => None,
            Some(InEffect::Text(text)) => variable.read(text),
            Some(InEffect::Default(_)) if !variable.required => return None,
            _ => None,
        };
        Some((name, value.unwrap_or_else(|| unknown_variable(name))))
    });
    given.collect()
}

impl<'a> Program<'a> {
    /// A secret is unknown.
    pub fn new(sources: Sources<'a>) -> Self {
        let read = sources.modules.iter().filter(|it| it.unread.is_none());
        let packages: BTreeMap<_, _> = read.map(|it| (it.key.as_str(), it)).collect();
        let mut files: BTreeMap<_, _> =
            sources.contents.files.iter().map(|it| (it.path.clone(), it)).collect();
        for (key, package) in &packages {
            files.extend(package.files.iter().map(|it| (format!("{PACKAGES}{key}/{}", it.path), it)));
        }
        let roots = packages.values().filter_map(|it| root_of(it)).chain([String::new()]);
        let modules = parse(&files, roots.collect());
        Self {
            sources,
            modules,
            variables: variables(sources),
            changed_secrets: BTreeSet::new(),
            packages,
            files,
        }
    }

    /// Two versions that are to be compared. What one of them hides, the other hides too.
    pub fn pair(sources: [Sources<'a>; 2]) -> [Self; 2] {
        let [mut old, mut new] = sources.map(Self::new);
        for key in [old.unread_keys(), new.unread_keys()].concat() {
            old.packages.remove(key.as_str());
            new.packages.remove(key.as_str());
        }
        let [before, after] = sources;
        for variable in &after.contents.module.variables {
            let name = variable.name.as_str();
            let Some(earlier) = before.contents.module.variable(name) else { continue };
            let text = |side: Sources<'a>| side.values.get(name).and_then(InEffect::text);
            // Coder does not reveal a stored secret, so it is taken to be the same unless both are at hand.
            if (variable.sensitive || earlier.sensitive) && !after.unknown_values.contains(&variable.name) {
                old.variables.insert(name, unknown_variable(name));
                new.variables.insert(name, unknown_variable(name));
                let differs = text(before).zip(text(after)).is_some_and(|(a, b)| !variable.same_value(a, b));
                new.changed_secrets.extend(differs.then_some(name));
            }
        }
        [old, new]
    }

    /// What is given to a variable of the root module. None leaves it its default.
    pub fn given(&self, name: &str) -> Option<&Value> {
        self.variables.get(name)
    }

    /// The same, or else its default.
    pub fn value_of(&self, name: &str) -> Option<Value> {
        let default = || constant(self.modules.get("")?.find(&format!("var.{name}"))?.argument("default")?.1);
        self.given(name).cloned().or_else(default)
    }

    /// For the call `address`, which is in `folder`.
    pub fn target(&self, folder: &str, address: &Address, call: &Declaration) -> Target<'a> {
        let source = call.constant("source").unwrap_or_default();
        if module_source::is_malformed(&source, call.argument("version").is_some()) {
            return Target::Refused;
        }
        let target = match module_source::is_local(&source) {
            true => local_source(folder, &source).map(Target::Local),
            false => {
                self.packages.get(&*key_of(address)).and_then(|it| Some(Target::Remote(root_of(it)?, it)))
            }
        };
        target
            .filter(|it| it.folder().is_some_and(|it| self.modules.contains_key(it)))
            .unwrap_or(Target::Unread)
    }

    /// What is known of the remote module with this key, whether or not it is read.
    pub fn remote(&self, key: &str) -> Option<&'a RemoteModule> {
        self.sources.modules.iter().find(|it| it.key == key)
    }

    /// The root module, and those that are called and read.
    pub fn calls(&self) -> Vec<Call<'_>> {
        let call_of = |address, folder: &str, entry| {
            let (folder, module) = self.modules.get_key_value(folder)?;
            Some(Call { address, folder, module, entry })
        };
        let (mut calls, mut pending) =
            (Vec::new(), VecDeque::from_iter(call_of(Address::default(), "", None)));
        while let Some(call) = pending.pop_front() {
            let room = MOST_CALLS.saturating_sub(calls.len() + pending.len());
            for inner in call.module.all("module.").take(if call.address.0.len() < super::DEEPEST_MODULE {
                room
            } else {
                0
            }) {
                let address = call.address.with(&format!("module.{}", inner.name), Key::None);
                let target = self.target(call.folder, &address, &inner);
                let own_entry = matches!(target, Target::Remote(..)).then(|| inner.location());
                pending.extend(
                    target.folder().and_then(|it| call_of(address, it, call.entry.clone().or(own_entry))),
                );
            }
            calls.push(call);
        }
        calls
    }

    fn unread_keys(&self) -> Vec<String> {
        let mut keys = Vec::new();
        for call in self.calls() {
            for inner in call.module.all("module.").take(MOST_CALLS) {
                let address = call.address.with(&format!("module.{}", inner.name), Key::None);
                if let Target::Unread = self.target(call.folder, &address, &inner) {
                    keys.push(key_of(&address));
                }
            }
        }
        keys
    }

    /// The module that these calls lead to, if it is read.
    pub fn module_at(&self, calls: &[Part]) -> Option<&Module<'a>> {
        let mut folder = String::new();
        for (at, part) in calls.iter().enumerate() {
            let call = self.modules.get(&folder)?.find(&part.name)?;
            folder = self.target(&folder, &Address(calls[..=at].to_vec()), &call).folder()?.to_owned();
        }
        self.modules.get(&folder)
    }

    /// The block of the resource or the call with this address, whether or not it has an instance.
    pub fn find(&self, address: &Address) -> Option<Declaration<'_>> {
        let (own, calls) = address.0.split_last()?;
        let prefix = if own.is_module() { "" } else { "resource." };
        self.module_at(calls)?.find(&format!("{prefix}{}", own.name))
    }

    /// Sorted by path.
    pub fn files(&self) -> Vec<File<'_>> {
        let files = self.files.iter().map(|(path, file)| File {
            path,
            bytes: &file.bytes,
            sha256: &file.sha256,
            unknown: (self.sources.unknown_files.contains(path))
                .then(|| Value::unknown(Type::String, Cause::NotYetKnown(path.as_str().into()))),
        });
        files.collect()
    }

    pub fn is_complete(&self) -> bool {
        self.modules.values().all(|module| module.is_complete)
    }

    /// Whether a Terraform file is among those that are not known yet.
    pub fn awaits_configuration(&self) -> bool {
        self.sources.unknown_files.iter().any(|path| configuration_stem(path).is_some())
    }

    /// Equal for two programs that come to the same for every workspace.
    pub fn id(&self) -> Id {
        let files: Vec<_> = self.files.iter().map(|(path, file)| (path, &file.sha256)).collect();
        let releases: Vec<_> = self.sources.modules.iter().map(|it| (&it.key, &it.version)).collect();
        Id::of((files, releases, &self.variables, &self.changed_secrets, self.sources.unknown_files))
    }
}

impl Target<'_> {
    pub fn folder(&self) -> Option<&str> {
        match self {
            Self::Local(folder) | Self::Remote(folder, _) => Some(folder),
            Self::Unread | Self::Refused => None,
        }
    }
}
