//! An instance of a resource, what it depends on, and what a build does to it.

use std::rc::Rc;

use super::Object;
use super::address::{Address, PathStep};
use super::catalogue::{Argument, Effect, Holds, ResourceType};
use super::difference::{argument, at_path, leaves};
use super::lifecycle::Lifecycle;
use crate::hcl::Value;

/// What a build does to a resource, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    Keep,
    MayUpdate,
    Update,
    MayReplace,
    Replace,
    Create,
}

/// All that a resource depends on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Input {
    /// By its path, such as `metadata[0].name`. Through its value come variables, parameters, files and what lies upstream.
    Argument(String),
    /// The block that `replace_triggered_by` names.
    Trigger(String),
    /// An argument of its provider's configuration.
    Provider(String),
    /// An argument that was ignored and no longer is, or `all`. The state may have any earlier value of it.
    Unignored(String),
    /// The `count` or `for_each` that decides whether this is the instance that the state has.
    Existence,
}

pub struct Change {
    pub input: Input,
    /// If it does change.
    pub effect: Effect,
    pub is_sure: bool,
    /// The earlier value and the later one.
    pub values: Value,
}

/// An entry of `replace_triggered_by`, for one instance that it names.
pub struct Trigger {
    /// In the state, if that has the instance.
    pub target: Address,
    pub path: Vec<PathStep>,
    /// The attribute, or all the arguments.
    pub watched: Value,
    /// Whether this build sets it off. None if that cannot be told.
    pub fires: Option<bool>,
    /// What that hangs on.
    pub grounds: Value,
}

impl Change {
    pub fn is_about(&self, name: &str) -> bool {
        matches!(&self.input, Input::Argument(own) | Input::Unignored(own) if head(own) == name || own == "all")
    }

    pub fn action(&self) -> Action {
        match (self.effect, self.is_sure) {
            (Effect::Replaces, true) => Action::Replace,
            (Effect::Replaces | Effect::Unknown, _) => Action::MayReplace,
            (Effect::InPlace | Effect::Refused, true) => Action::Update,
            (Effect::InPlace | Effect::Refused, false) => Action::MayUpdate,
        }
    }
}

/// The name of the argument at which a path starts.
pub(super) fn head(path: &str) -> &str {
    path.split(['.', '[']).next().unwrap_or_default()
}

pub struct ProviderBlock {
    pub module: Address,
    /// In that module, such as `provider.aws.west`. Without an alias it ends in a dot.
    pub address: String,
}

pub struct Resource<'a> {
    /// Its `fields` are the arguments as they are written.
    pub object: Object<'a>,
    pub row: &'static ResourceType,
    pub lifecycle: Lifecycle<'a>,
    /// Its provider's source, and the arguments that could say where that works. Null if it lives in the state alone.
    pub provider: Value,
    /// The `provider` block that it uses, if there is one.
    pub provider_block: Option<ProviderBlock>,
    pub triggers: Vec<Trigger>,
    /// What the state had at its address.
    pub prior: Option<Rc<Resource<'a>>>,
    /// How it differs from that.
    pub changes: Vec<Change>,
    pub action: Action,
    /// All that could replace it, as one value.
    pub essence: Value,
    /// What a reference to it gives.
    pub value: Value,
}

impl Resource<'_> {
    pub fn may_hold_data(&self) -> bool {
        self.row.holds != Holds::Nothing
    }

    /// The arguments that are not ignored, and whose change may do more than update it: each with its
    /// dotted path, and what a change to some other value does.
    pub fn deciding_arguments(&self) -> Vec<(String, Value, Effect)> {
        let fields = &self.object.fields;
        let heeded = self.lifecycle.heeded(fields, &Value::NULL, self.row.takes_any_type);
        let with_effect = |(path, value): (String, Value)| {
            let effect =
                self.row.effect(&path, Argument::Other, Argument::Other, &|it| argument(at_path(fields, it)));
            (effect != Effect::InPlace).then_some((path, value, effect))
        };
        leaves(self.row, &heeded).into_iter().filter_map(with_effect).collect()
    }
}
