//! What is known of providers and their resource types. The facts are rows, in a file for each provider.
//!
//! To add a type, copy a row in `providers/`, fill it in from the provider's schema, and name that as
//! its `source`. Leave out what you are unsure of: it gives doubt, where a wrong row gives a wrong answer.
//!
//! A list is words with white space between them. An argument is a path such as `root_block_device.iops`,
//! without indexes. It covers all that lies under it, and the longest path that a row lists decides.

mod providers;
mod rules;
#[cfg(test)]
mod tests;

use rules::{Change, Rule};

/// What goes when a resource is destroyed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    Data,
    /// Other resources, which the cloud deletes with it whether or not Terraform plans that.
    Others,
    /// Nothing that a developer would miss.
    Nothing,
}

/// An argument's value, as far as the catalogue needs it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    Unset,
    /// A known string, number or bool.
    Text(String),
    /// It is set, but unknown or a collection.
    Other,
}

/// What a change of one argument does to a resource.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Or nothing at all, as when an argument is set to its default.
    InPlace,
    /// If the two values do differ, or the new one is unknown when Terraform plans.
    Replaces,
    /// The provider or its cloud fails the build.
    Refused,
    Unknown,
}

/// What an argument of a provider's configuration bears on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    /// Where resources live.
    Locates,
    Harmless,
    /// As for credentials that may be another account's.
    Unknown,
}

pub struct ResourceType {
    /// The types that the row is for. `*` stands for any text, and the first row that fits is taken.
    names: &'static str,
    /// Where the row's facts can be checked.
    pub source: &'static str,
    pub holds: Holds,
    /// The arguments whose change replaces it.
    replaced_by: &'static str,
    /// The arguments whose change does not.
    in_place: &'static str,
    /// The arguments whose effect depends on their values.
    rules: &'static [(&'static str, Rule)],
    /// The effect of an argument that is not listed.
    otherwise: Effect,
    /// Of the arguments that may replace it, those with a default.
    defaults: &'static [(&'static str, &'static str)],
    /// Those that are empty unless they are set.
    empty_by_default: &'static str,
    /// Those that keep their value when they are no longer set: optional and computed.
    remembered: &'static str,
    /// The collections and repeated blocks whose order does not count.
    sets: &'static str,
    /// The computed attributes that a change in place leaves as they are.
    kept: &'static str,
    /// Computed attributes that, once applied, equal an argument.
    pub echoes: &'static [(&'static str, &'static str)],
    /// Its arguments are not converted, so 1 differs from "1".
    pub takes_any_type: bool,
    /// The clock replaces it.
    pub expires: bool,
}

/// The row that knows nothing, from which the others start.
const UNLISTED: ResourceType = ResourceType {
    names: "*",
    source: "",
    holds: Holds::Data,
    replaced_by: "",
    in_place: "",
    rules: &[],
    otherwise: Effect::Unknown,
    defaults: &[],
    empty_by_default: "",
    remembered: "",
    sets: "",
    kept: "id",
    echoes: &[],
    takes_any_type: false,
    expires: false,
};

/// The block in which any provider's resource says how long to wait.
const TIMEOUTS: &str = "timeouts";

struct Provider {
    /// The first word of its types.
    name: &'static str,
    /// Where the facts about its configuration can be checked.
    #[cfg_attr(not(test), expect(dead_code, reason = "it is for the reader"))]
    source: &'static str,
    /// Its resources live in Terraform's state alone.
    is_placeless: bool,
    /// The arguments of its configuration that say where resources live.
    locates: &'static str,
    /// Those that cannot change where they live.
    harmless: &'static str,
    /// Data sources that find the newest of something, each with the argument that asks for that, if one must.
    finds_newest: &'static [(&'static str, Option<&'static str>)],
    types: &'static [ResourceType],
}

const UNLISTED_PROVIDER: Provider = Provider {
    name: "",
    source: "",
    is_placeless: false,
    locates: "",
    harmless: "",
    finds_newest: &[],
    types: &[],
};

/// A provider by its name, or by the name of one of its types.
fn provider(name: &str) -> &'static Provider {
    let name = name.split(['_', '-']).next().unwrap_or(name);
    providers::ALL.iter().find(|it| it.name == name).unwrap_or(&UNLISTED_PROVIDER)
}

/// The row of a resource type. One that is not listed holds data, unless its name says otherwise.
pub fn resource(kind: &str) -> &'static ResourceType {
    let kind = kind.strip_suffix("_v1").unwrap_or(kind);
    let mut rows = provider(kind).types.iter().chain([&providers::EMPTY_BY_NAME]);
    rows.find(|row| row.names.split_whitespace().any(|name| fits(name, kind))).unwrap_or(&UNLISTED)
}

/// Whether a provider's alias, its configuration and the provisioner that runs it cannot matter.
pub fn is_placeless(name: &str) -> bool {
    provider(name).is_placeless
}

pub fn provider_argument(name: &str, path: &str) -> Setting {
    let provider = provider(name);
    if longest_cover(provider.locates, path).is_some() {
        Setting::Locates
    } else if provider.is_placeless || longest_cover(provider.harmless, path).is_some() {
        Setting::Harmless
    } else {
        Setting::Unknown
    }
}

/// Whether a data source with these arguments gives another result when its cloud gains an image.
pub fn finds_newest(data_source: &str, argument: &dyn Fn(&str) -> Argument) -> bool {
    let asks = |name| !argument(name).is_empty();
    let mut rows = provider(data_source).finds_newest.iter();
    rows.any(|(name, condition)| *name == data_source && condition.is_none_or(asks))
}

impl ResourceType {
    /// For an argument whose two values are not known to be equal. `sibling` reads the new configuration.
    pub fn effect(
        &self,
        path: &str,
        old: Argument,
        new: Argument,
        sibling: &dyn Fn(&str) -> Argument,
    ) -> Effect {
        let lists = [
            (self.replaced_by, rules::replaces as Rule),
            (self.in_place, rules::in_place),
            (TIMEOUTS, rules::in_place),
        ];
        let listed = lists.iter().chain(self.rules);
        let found = listed.filter_map(|(paths, rule)| Some((longest_cover(paths, path)?, *rule)));
        let rule = match found.max_by_key(|(length, _)| *length) {
            Some((_, rule)) => rule,
            None if self.otherwise == Effect::Replaces => rules::replaces,
            None => return self.otherwise,
        };
        if new == Argument::Unset && longest_cover(self.remembered, path).is_some() {
            return Effect::InPlace;
        }
        let (old, new) = (self.or_default(path, old), self.or_default(path, new));
        if old == new && old != Argument::Other {
            return Effect::InPlace;
        }
        let is_empty_by_default = longest_cover(self.empty_by_default, path).is_some();
        rule(&Change { old, new, is_empty_by_default, sibling })
    }

    fn or_default(&self, path: &str, value: Argument) -> Argument {
        match self.defaults.iter().find(|(name, _)| *name == path) {
            Some((_, default)) if value == Argument::Unset => Argument::Text((*default).to_owned()),
            _ => value,
        }
    }

    pub fn is_unordered(&self, path: &str) -> bool {
        longest_cover(self.sets, path).is_some()
    }

    /// Whether a computed attribute is the same, and known to the plan, through a change in place.
    pub fn keeps(&self, attribute: &str) -> bool {
        longest_cover(self.kept, attribute).is_some()
    }

    /// Those attributes. `*` stands for all.
    pub fn kept(&self) -> impl Iterator<Item = &'static str> {
        self.kept.split_whitespace()
    }

    /// The argument that a computed attribute equals once it is applied.
    pub fn echoes(&self, attribute: &str) -> Option<&'static str> {
        self.echoes.iter().find(|(name, _)| *name == attribute).map(|(_, argument)| *argument)
    }
}

impl Argument {
    fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Unset | Self::Other => None,
        }
    }

    /// Many providers cannot tell these values from none.
    fn is_empty(&self) -> bool {
        *self == Self::Unset || matches!(self.text(), Some("" | "0" | "false"))
    }
}

/// The length of the longest of `paths` that is `path` or lies above it. `*` lies above all.
fn longest_cover(paths: &str, path: &str) -> Option<usize> {
    let covers = |listed: &&str| {
        let rest = path.strip_prefix(listed);
        *listed == "*" || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
    };
    paths.split_whitespace().filter(covers).map(str::len).max()
}

fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, pattern)) = pattern.split_once('*') else { return pattern == name };
    name.strip_prefix(start)
        .is_some_and(|rest| (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|end| fits(pattern, end)))
}
