//! What Coder's own data sources say of the workspace that is being built.

use crate::hcl::partial::{Unknown, Val};

const PARAMETER: &str = "the parameter ";

/// What users or admins can change at any time.
pub const CHANGEABLE: [&str; 4] =
    ["the workspace's name", "the owner's name", "the owner's email", "the owner's full_name"];

/// An unknown from outside, with what it is for one imagined workspace.
fn input(cause: &str, sample: &str) -> Val {
    let mut unknown = Unknown::of(cause, &[]);
    unknown.sample = Some(sample.into());
    unknown.into()
}

/// The value of a parameter, whatever a workspace has chosen.
pub fn any_value(name: &str, default: &Val) -> Val {
    input(&format!("{PARAMETER}{name}"), default.text().filter(|text| !text.is_empty()).unwrap_or("1"))
}

/// The names of the parameters that a value depends on.
pub fn parameters_in(value: &Val) -> impl Iterator<Item = &str> {
    value.causes().iter().filter_map(|cause| cause.strip_prefix(PARAMETER))
}

/// `source` tells one version from another.
pub fn data_source(kind: &str, is_starting: bool, source: &str) -> Option<Val> {
    let owner = |field: &str, sample| input(&format!("the owner's {field}"), sample);
    let (id, name, email) = (
        owner("id", "0a1b2c3d-0000-4000-8000-000000000001"),
        owner("name", "owner"),
        owner("email", "owner@example.com"),
    );
    let fields = match kind {
        "coder_workspace" => vec![
            ("id", input("the workspace's id", "4e5f6a7b-0000-4000-8000-000000000002")),
            ("name", input("the workspace's name", "workspace")),
            ("start_count", usize::from(is_starting).into()),
            ("transition", if is_starting { "start" } else { "stop" }.into()),
            ("is_prebuild", Val::Bool(false)),
            ("prebuild_count", 0.into()),
            ("template_version", Val::unknown("the version's name", &[source.into()])),
            // Before version 1.0 of the provider.
            ("owner_id", id),
            ("owner", name),
            ("owner_email", email),
        ],
        "coder_workspace_owner" => {
            vec![("id", id), ("name", name), ("email", email), ("full_name", owner("full_name", "An Owner"))]
        }
        _ => return None,
    };
    let fields = Val::object(fields.into_iter().map(|(name, value)| (name.into(), value)).collect());
    Some(Val::record(fields, Val::unknown(&format!("data.{kind}"), &[])))
}
