//! What Coder says of the workspace that is being built: its own data sources, and the parameters' values.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::hcl::{Cause, Id, Type, Value};
use crate::identity::Strings;

/// What users or admins can change at any time.
pub const CHANGEABLE: [&str; 4] =
    ["the workspace's name", "the owner's name", "the owner's email", "the owner's full name"];
pub const VERSION_NAME: &str = "the version's name";
/// The provider makes a new one at each build.
pub const AGENT_TOKEN: &str = "an agent's token";
const PREBUILDS_OWNER_ID: &str = "c42fdf75-3097-471c-8c33-fb52454d81c0";

/// The values that a build is sent.
#[derive(Clone, Default)]
pub struct Answers {
    /// Strings, by parameter. Null stands for none.
    pub given: BTreeMap<Rc<str>, Value>,
    /// Any other parameter has an unknown value, instead of its default.
    pub is_open: bool,
    /// They were typed for this very build, so they count for an ephemeral parameter too.
    pub are_typed: bool,
    /// In the classic flow, the parameters that Coder knows of. Any other has its default, or is empty.
    pub listed: Option<Rc<BTreeSet<Rc<str>>>>,
}

impl Answers {
    pub fn defaults() -> Self {
        Self::default()
    }

    /// Those of any workspace.
    pub fn any() -> Self {
        Self { is_open: true, ..Self::default() }
    }

    /// These values, and otherwise the defaults.
    pub fn of(values: &Strings) -> Self {
        let given = values.iter().map(|(name, value)| (name.as_str().into(), value.as_str().into()));
        Self { given: given.collect(), ..Self::default() }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.given.get(name).filter(|value| !value.is_null())
    }

    pub fn lists(&self, name: &str) -> bool {
        self.listed.as_ref().is_none_or(|listed| listed.contains(name))
    }

    /// The `value` of the parameter that has these arguments.
    pub(super) fn value(&self, name: &str, fields: &Value) -> Value {
        let default = fields.field("default");
        let is_reset =
            fields.field("ephemeral").boolean() == Some(true) && !self.are_typed || !self.lists(name);
        let is_open = self.is_open && !is_reset && !self.given.contains_key(name);
        let value = match self.get(name).filter(|_| !is_reset) {
            Some(answer) => answer.clone(),
            None if !is_open && !default.is_null() => Value::joined(std::slice::from_ref(default)),
            None if !self.lists(name) => "".into(),
            None => {
                let option =
                    fields.field("option").items().and_then(<[Value]>::first).map(|it| it.field("value"));
                let sample = default.text().filter(|text| !text.is_empty()).or(option.and_then(Value::text));
                Value::unknown(Type::String, Cause::Parameter(name.into()))
                    .with_sample(sample.unwrap_or("1").into())
            }
        };
        value.from_parameter(name)
    }
}

/// The names of the parameters without whose values this one is unknown.
pub fn open_parameters(value: &Value) -> Vec<Rc<str>> {
    let name = |cause| if let Cause::Parameter(name) = cause { Some(name) } else { None };
    value.causes().into_iter().filter_map(name).collect()
}

/// Whether a value that people give could choose among the branches that this one comes from.
pub fn may_be_chosen(value: &Value) -> bool {
    value
        .causes()
        .iter()
        .any(|it| matches!(it, Cause::Parameter(_) | Cause::Variable(_) | Cause::NotYetKnown(_)))
}

/// Whether a value is another at every build.
pub fn is_fleeting(value: &Value) -> bool {
    let is_drawn = |it: &Cause| matches!(it, Cause::Clock | Cause::Random | Cause::Fact(AGENT_TOKEN));
    match value.elements() {
        Some(elements) => !value.is_known() && elements.iter().any(is_fleeting),
        None => {
            value.pieces().iter().any(|piece| piece.causes().iter().any(is_drawn) && !may_be_chosen(piece))
        }
    }
}

/// Whether Terraform, as it plans, surely has no value here.
pub fn is_unknown_to_plan(value: &Value) -> bool {
    if let Some(elements) = value.elements() {
        return !value.is_known() && elements.iter().any(is_unknown_to_plan);
    }
    value.pieces().iter().any(|piece| {
        let causes = piece.causes();
        // One of these could choose a branch that is known.
        let may_choose = |cause: &Cause| {
            !matches!(
                cause,
                Cause::AfterApply(_) | Cause::Resource(_) | Cause::Fact(_) | Cause::Clock | Cause::Random
            )
        };
        causes.iter().any(|cause| matches!(cause, Cause::AfterApply(_) | Cause::Clock | Cause::Random))
            && !causes.iter().any(may_choose)
    })
}

/// An unknown from outside, with what it is for one imagined workspace.
fn fact(words: &'static str, sample: &str) -> Value {
    Value::unknown(Type::String, Cause::Fact(words)).with_sample(sample.into())
}

pub(super) fn agent_token() -> Value {
    fact(AGENT_TOKEN, "7c8d9e0f-0000-4000-8000-000000000003")
}

/// The attributes of one of Coder's data sources.
pub(super) fn data_source(
    kind: &str,
    is_starting: bool,
    is_update: bool,
    is_prebuild: bool,
) -> Option<Value> {
    // Until it is claimed, a prebuild belongs to a user of Coder's own.
    let claimed = |words, sample, before: &str| if is_prebuild { before.into() } else { fact(words, sample) };
    let [workspace_name, name, email, full_name] = CHANGEABLE;
    let id = claimed("the owner's id", "0a1b2c3d-0000-4000-8000-000000000001", PREBUILDS_OWNER_ID);
    let name = claimed(name, "owner", "prebuilds");
    let email = claimed(email, "owner@example.com", "prebuilds@system");
    let full_name = claimed(full_name, "An Owner", "Prebuilds Owner");
    let version =
        Value::identified(Type::String, Cause::Fact(VERSION_NAME), Id::of((VERSION_NAME, is_update)));
    // These are the same for all of a template's workspaces.
    let shared = |name| Value::unknown(Type::String, Cause::DataSource(format!("data.{kind}.{name}").into()));
    let (fields, others) = match kind {
        "coder_workspace" => (
            vec![
                ("id", fact("the workspace's id", "4e5f6a7b-0000-4000-8000-000000000002")),
                ("name", claimed(workspace_name, "workspace", "prebuild-1")),
                ("start_count", usize::from(is_starting).into()),
                ("transition", if is_starting { "start" } else { "stop" }.into()),
                ("is_prebuild", is_prebuild.into()),
                ("is_prebuild_claim", false.into()),
                ("prebuild_count", usize::from(is_prebuild).into()),
                ("template_version", version.with_sample(if is_update { "later" } else { "earlier" }.into())),
                ("access_url", shared("access_url")),
                ("template_id", shared("template_id")),
                ("template_name", shared("template_name")),
                // Before version 1.0 of the provider.
                ("owner_id", id),
                ("owner", name),
                ("owner_email", email),
            ],
            "the workspace",
        ),
        "coder_workspace_owner" => {
            (vec![("id", id), ("name", name), ("email", email), ("full_name", full_name)], "the owner")
        }
        _ => return None,
    };
    Some(Value::record(Value::object(fields), Value::unknown(Type::Unknown, Cause::Fact(others))))
}
