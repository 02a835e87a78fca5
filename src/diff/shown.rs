//! A snapshot as it may be shown.

use serde::Serialize;
use tsify::Tsify;

use super::Snapshot;
use crate::contents::Contents;
use crate::identity::{StoredVariable, pairs};
use crate::terraform::{EffectiveVariable, Inputs, Secrets};

#[derive(Serialize, Tsify)]
pub struct Shown {
    pub contents: Contents,
    pub variables: Vec<EffectiveVariable>,
    /// For a version in Coder: its variables, without the sensitive ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<Vec<StoredVariable>>,
    /// The files, of either side, that may set a secret but cannot be parsed. That secret may not be masked.
    pub unparsed: Vec<String>,
}

/// What is secret on either side of a comparison is secret on both.
pub fn secrets_of(sides: &[&Snapshot]) -> Secrets {
    let given = sides.iter().flat_map(|side| &side.given).flat_map(pairs);
    let known = sides.iter().flat_map(|side| &side.contents.other_secrets).map(String::as_str);
    Secrets::of(sides.iter().flat_map(|side| side.contents.all_files()), given, known)
}

pub fn show(snapshot: Snapshot, other: Option<&Snapshot>) -> Shown {
    let secrets = secrets_of(&Vec::from_iter(other.into_iter().chain([&snapshot])));
    let Snapshot { mut contents, given, mut stored, .. } = snapshot;
    contents.mask(&secrets);
    let inputs =
        Inputs { module: &contents.module, values: &contents.values, given: &given.unwrap_or_default() };
    let variables = secrets.list(inputs);
    if let Some(stored) = &mut stored {
        stored.retain(|it| contents.module.variable(&it.name).is_some_and(|variable| !variable.sensitive));
        secrets.screen(stored.iter_mut().flat_map(|it| [&mut it.value, &mut it.default_value]));
    }
    let mut unparsed: Vec<_> = secrets.unparsed_files().iter().cloned().collect();
    secrets.screen(&mut unparsed);
    Shown { contents, variables, stored, unparsed }
}
