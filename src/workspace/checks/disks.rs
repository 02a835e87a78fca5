//! Resources that outlive a stop, and that something other than a change to the template would replace.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::{Cause, Value};
use crate::workspace::catalogue::{self, Effect};
use crate::workspace::difference::{argument, at_path};
use crate::workspace::module::references;
use crate::workspace::{Inventory, Object, Resource, facts};

/// It stands in the place of an argument's name.
pub const TRIGGERS: &str = "replace_triggered_by";

/// What can replace a resource.
#[derive(Clone)]
pub enum Threat {
    Clock,
    Random,
    /// The type of the data source that finds it.
    NewestImage(Rc<str>),
    MutableParameter(Rc<str>),
    /// The same, but only as its number falls.
    LoweredParameter(Rc<str>),
    VersionName,
    Claim,
}

pub fn check(stopped: &Inventory) -> Vec<Diagnostic> {
    let disks = stopped.resources.iter().filter(|it| it.may_hold_data());
    let mut found: Vec<_> = disks.filter_map(|it| renamable(it)).collect();
    found.extend(drifting(stopped));
    found
}

/// The arguments that replace it, by their own names. No resource keeps its data through a new name.
fn replacing_arguments(resource: &Resource) -> Vec<(String, Value)> {
    let replacing = resource.deciding_arguments().into_iter().filter(|(path, _, effect)| {
        *effect == Effect::Replaces || ["name", "metadata.name"].contains(&path.as_str())
    });
    replacing.map(|(path, value, _)| (path.split('.').next().unwrap_or_default().to_owned(), value)).collect()
}

/// To advise another value instead would itself replace the disks that exist.
fn ignoring(argument: &str) -> String {
    format!("add:\n  lifecycle {{\n    ignore_changes = [{argument}]\n  }}")
}

fn renamable(resource: &Resource) -> Option<Diagnostic> {
    let is_changeable = |it: &Cause| matches!(it, Cause::Fact(words) if facts::CHANGEABLE.contains(words));
    let (argument, cause) = replacing_arguments(resource)
        .into_iter()
        .find_map(|(argument, value)| Some((argument, value.causes().into_iter().find(is_changeable)?)))?;
    let block = resource.object.address.block();
    let summary = format!("{block} outlives a stop, but its {argument} depends on {cause}, which can change");
    let fix = format!("A rename would replace it and lose its data. To keep it, {}", ignoring(&argument));
    Some(Diagnostic::warning(Code::DiskRenamable, summary).detail(fix).at(resource.object.locate(&argument)))
}

pub fn volatile(disk: &Object, argument: &str, threat: &Threat) -> Diagnostic {
    let (source, occasion) = match threat {
        Threat::Clock => ("the clock".to_owned(), "A later build"),
        Threat::Random => ("a value that is drawn anew at each build".to_owned(), "The next build"),
        Threat::NewestImage(source) => (format!("the newest image that {source} finds"), "A new image"),
        Threat::MutableParameter(name) => (format!("the mutable parameter \"{name}\""), "Another answer"),
        Threat::LoweredParameter(name) => (format!("the mutable parameter \"{name}\""), "A smaller number"),
        Threat::VersionName => (facts::VERSION_NAME.to_owned(), "Any update"),
        Threat::Claim => ("what changes when a prebuild is claimed".to_owned(), "The claim"),
    };
    let fix = match (threat, argument) {
        (Threat::LoweredParameter(_), _) => {
            "Add `monotonic = \"increasing\"` to the parameter's validation.".to_owned()
        }
        (Threat::MutableParameter(_), TRIGGERS) => {
            "Make the parameter immutable, or remove that trigger.".to_owned()
        }
        (Threat::MutableParameter(_), _) => {
            format!("Make the parameter immutable, or {}", ignoring(argument))
        }
        (_, TRIGGERS) => "Remove that trigger.".to_owned(),
        _ => format!("To keep it, {}", ignoring(argument)),
    };
    let summary = format!("{} outlives a stop, but its {argument} depends on {source}", disk.address.block());
    Diagnostic::warning(Code::DiskVolatile, summary)
        .detail(format!("{occasion} would replace it and lose its data. {fix}"))
        .at(disk.locate(if argument == TRIGGERS { "lifecycle" } else { argument }))
}

/// Follows what changes by itself, the clock or the newest image, through each resource that it replaces.
fn drifting(stopped: &Inventory) -> Vec<Diagnostic> {
    let images = Images::of(stopped);
    let (mut replaced, mut found) = (BTreeMap::<Rc<str>, Threat>::new(), Vec::new());
    for resource in &stopped.resources {
        let threat_in = |value: &Value| {
            value.causes().into_iter().find_map(|cause| match cause {
                Cause::Clock => Some(Threat::Clock),
                Cause::Random => Some(Threat::Random),
                Cause::DataSource(kind) => {
                    images.is_newest(&kind, resource).then_some(Threat::NewestImage(kind))
                }
                Cause::Resource(block) => replaced.get(&block).cloned(),
                _ => None,
            })
        };
        let by_trigger = resource.triggers.iter().find_map(|trigger| {
            let target = replaced.get(trigger.target.block().as_str()).filter(|_| trigger.path.is_empty());
            Some((TRIGGERS.to_owned(), target.cloned().or_else(|| threat_in(&trigger.watched))?))
        });
        let mut arguments = replacing_arguments(resource).into_iter();
        let threatened = arguments.find_map(|(name, value)| Some((name, threat_in(&value)?))).or(by_trigger);
        if let Some((argument, threat)) = threatened.as_ref().filter(|_| resource.may_hold_data()) {
            found.push(volatile(&resource.object, argument, threat));
        }
        let threat = threatened.map(|(_, threat)| threat).or(resource.row.expires.then_some(Threat::Clock));
        replaced.extend(threat.map(|threat| (resource.object.address.block().into(), threat)));
    }
    found
}

/// The data sources that find the newest of something. A cause names only their type.
struct Images {
    /// By type, such as `data.aws_ami`: whether all of that type do.
    types: BTreeMap<String, bool>,
    blocks: BTreeSet<String>,
}

impl Images {
    fn of(inventory: &Inventory) -> Self {
        let mut images = Self { types: BTreeMap::new(), blocks: BTreeSet::new() };
        for source in &inventory.data_sources {
            let is_newest =
                catalogue::finds_newest(source.kind, &|path| argument(at_path(&source.fields, path)));
            *images.types.entry(format!("data.{}", source.kind)).or_insert(true) &= is_newest;
            images
                .blocks
                .extend(is_newest.then(|| format!("data.{}.{}", source.kind, source.declaration.name)));
        }
        images
    }

    fn is_newest(&self, kind: &str, user: &Resource) -> bool {
        let named = || user.object.declaration.blocks.iter().flat_map(|(_, block)| references(&block.body));
        let is_of_kind =
            |address: &String| address.strip_prefix(kind).is_some_and(|rest| rest.starts_with('.'));
        self.types.get(kind) == Some(&true) || named().filter(is_of_kind).any(|it| self.blocks.contains(&it))
    }
}
