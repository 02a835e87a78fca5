//! A snapshot as it may be shown.

use serde::Serialize;
use tsify::Tsify;

use super::Snapshot;
use crate::contents::Contents;
use crate::identity::{StoredVariable, pairs};
use crate::terraform::source::{configuration_stem, folder};
use crate::terraform::{EffectiveVariable, Inputs, Secrets};
use crate::tree::TemplateFile;
use crate::workspace::remote::{self, RemoteModule};

#[derive(Serialize, Tsify)]
pub struct Shown {
    pub contents: Contents,
    pub variables: Vec<EffectiveVariable>,
    pub modules: Vec<RemoteModule>,
    /// For a version in Coder: its variables, without the sensitive ones.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stored: Option<Vec<StoredVariable>>,
    /// The files, of either side, that may set a secret but cannot be parsed. That secret may not be masked.
    pub unparsed: Vec<String>,
}

/// What is secret on either side of a comparison is secret on both.
pub fn secrets_of(sides: &[&Snapshot]) -> Secrets {
    let credentials: Vec<_> =
        sides.iter().flat_map(|side| remote::credentials(&side.contents.files)).collect();
    let given = sides.iter().flat_map(|side| &side.given).flat_map(pairs);
    let known = sides.iter().flat_map(|side| &side.contents.other_secrets).chain(&credentials);
    let own = sides.iter().flat_map(|side| side.contents.all_files());
    let remote = sides.iter().flat_map(|side| &side.modules).flat_map(declarations);
    Secrets::of_run(own, remote, given, known.map(String::as_str))
}

/// The files that say which of a remote module's inputs are sensitive.
fn declarations(module: &RemoteModule) -> impl Iterator<Item = &TemplateFile> {
    let is_own = |path: &str| folder(path) == module.folder && configuration_stem(path).is_some();
    module.files.iter().filter(move |file| is_own(&file.path))
}

pub fn show(snapshot: Snapshot, other: Option<&Snapshot>) -> Shown {
    let secrets = secrets_of(&Vec::from_iter(other.into_iter().chain([&snapshot])));
    let Snapshot { mut contents, given, mut stored, mut modules, .. } = snapshot;
    contents.mask(&secrets);
    for file in modules.iter_mut().flat_map(|module| &mut module.files) {
        file.bytes = secrets.mask_file(file).into_owned();
    }
    let inputs =
        Inputs { module: &contents.module, values: &contents.values, given: &given.unwrap_or_default() };
    let variables = secrets.list(inputs);
    if let Some(stored) = &mut stored {
        stored.retain(|it| contents.module.variable(&it.name).is_some_and(|variable| !variable.sensitive));
        secrets.screen(stored.iter_mut().flat_map(|it| [&mut it.value, &mut it.default_value]));
    }
    let mut unparsed: Vec<_> = secrets.unparsed_files().iter().cloned().collect();
    secrets.screen(&mut unparsed);
    Shown { contents, variables, modules, stored, unparsed }
}
