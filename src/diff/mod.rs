//! Compares two templates: their files, their variables, and whether the second would be published.
//!
//! Real bytes are compared and masked ones are shown, so a changed secret shows only that it changed.

pub mod evaluated;
mod lines;
mod pairs;
mod shown;
pub mod trial;
mod variables;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::contents::Contents;
use crate::diagnostic::Diagnostic;
use crate::identity::{StoredVariable, Strings};
use crate::risk::Risk;
use crate::terraform::Secrets;
use crate::tree::as_text;
use crate::workspace::remote::RemoteModule;
pub use lines::{DiffLine, Hunk, LineKind};
use lines::{Differ, Text};
use pairs::{Entry, Pair};
pub use shown::{secrets_of, show};
pub use variables::{VariableChange, VariableState, check_values};

/// Only a file can be renamed. A renamed file may have changed as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum ChangeStatus {
    Added,
    Removed,
    Renamed,
    Changed,
}

/// A file on one side of a comparison.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct FileState {
    pub path: String,
    pub size: usize,
    pub executable: bool,
    /// False for a tfvars file that is read as values.
    pub uploaded: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct FileChange {
    pub status: ChangeStatus,
    /// The new path, or the old one of a removed file.
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<FileState>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<FileState>,
    /// False when only the path or the mode changed.
    pub bytes_changed: bool,
    /// One side is not UTF-8 text, so there are no hunks.
    pub binary: bool,
    /// The text is past a limit of the comparison, so there are no hunks.
    pub too_large: bool,
    /// Another file sets a secret but cannot be parsed, and this one may repeat it, so there are no hunks.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub withheld: bool,
    pub additions: usize,
    pub deletions: usize,
    pub hunks: Vec<Hunk>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Diff {
    /// Whether the second is another version than the first: its files or its values in effect differ.
    pub publishes: bool,
    /// Sorted by path.
    pub files: Vec<FileChange>,
    /// Sorted by name.
    pub variables: Vec<VariableChange>,
    /// What could hurt a workspace that updates from the first to the second. Worst first.
    pub risks: Vec<Risk>,
}

/// Which workspaces a comparison is about.
#[derive(Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WorkspaceFilter {
    /// One workspace, with these values and otherwise the defaults. Without them, any.
    #[tsify(optional, type = "Readonly<Record<string, string>>")]
    pub parameters: Option<Strings>,
    #[tsify(optional)]
    pub classic_parameter_flow: Option<bool>,
}

/// One of two templates that are compared: a source, or a version in Coder.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Snapshot {
    pub contents: Contents,
    /// Values as `-var` text, which win over those of the tfvars files.
    #[tsify(optional, type = "Readonly<Record<string, string>>")]
    pub given: Option<Strings>,
    /// Variables that return to their defaults, unless they have a value.
    #[tsify(optional)]
    pub reset: Option<Vec<String>>,
    /// Set for a version in Coder, which keeps every variable's value but no tfvars file.
    #[tsify(optional)]
    pub stored: Option<Vec<StoredVariable>>,
    /// Its source does not say which files are executable, so a comparison takes that from the other side.
    #[tsify(optional)]
    pub lacks_modes: Option<bool>,
    /// Variables whose values are not known yet, as at a Terraform plan. What else sets them is a placeholder.
    #[tsify(optional)]
    pub unknown_values: Option<Vec<String>>,
    /// Paths of files whose bytes are not known yet. What `contents` holds for them is a placeholder.
    #[tsify(optional)]
    pub unknown_files: Option<Vec<String>>,
    /// The remote modules that it calls, as far as they have been asked for.
    #[serde(default)]
    #[tsify(optional)]
    pub modules: Vec<RemoteModule>,
}

impl From<Contents> for Snapshot {
    fn from(contents: Contents) -> Self {
        Self {
            contents,
            given: None,
            reset: None,
            stored: None,
            lacks_modes: None,
            unknown_values: None,
            unknown_files: None,
            modules: Vec::new(),
        }
    }
}

#[derive(Serialize, Tsify)]
pub struct Comparison {
    pub diff: Diff,
    /// Where the verdict rests on something that a reader may not expect.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn diff(before: &Snapshot, after: &Snapshot, filter: &WorkspaceFilter) -> Comparison {
    let secrets = secrets_of(&[before, after]);
    let variables::Verdict { publishes, changes, mut diagnostics, values } =
        variables::compare(before, after, &secrets);
    let files = compare_files(before, after, &secrets);
    let (risks, doubts) = evaluated::compare([before, after], &values, &secrets, filter);
    diagnostics.extend(doubts);
    Comparison { diff: Diff { publishes, files, variables: changes, risks }, diagnostics }
}

/// [`diff`] with no risks, for a caller that has them already. It evaluates nothing.
pub fn without_risks(before: &Snapshot, after: &Snapshot) -> Diff {
    let secrets = secrets_of(&[before, after]);
    let variables::Verdict { publishes, changes, .. } = variables::compare(before, after, &secrets);
    Diff { publishes, files: compare_files(before, after, &secrets), variables: changes, risks: Vec::new() }
}

fn compare_files(before: &Snapshot, after: &Snapshot, secrets: &Secrets) -> Vec<FileChange> {
    let mut differ = Differ::new();
    let with_value_files = before.stored.is_none() && after.stored.is_none();
    let pairs = pairs::pair_up(&before.contents, &after.contents, with_value_files);
    pairs.into_iter().map(|pair| compare(pair, secrets, &mut differ)).collect()
}

fn compare(pair: Pair, secrets: &Secrets, differ: &mut Differ) -> FileChange {
    let Pair { before, after } = pair;
    let state = |Entry { file, uploaded }: Entry| FileState {
        path: file.path.clone(),
        size: file.bytes.len(),
        executable: file.executable,
        uploaded,
    };
    let (old, new) = (before.map(|entry| entry.file), after.map(|entry| entry.file));
    let mut change = FileChange {
        status: match (old, new) {
            (None, _) => ChangeStatus::Added,
            (_, None) => ChangeStatus::Removed,
            (Some(old), Some(new)) if old.path != new.path => ChangeStatus::Renamed,
            _ => ChangeStatus::Changed,
        },
        path: pair.path().to_owned(),
        before: before.map(state),
        after: after.map(state),
        bytes_changed: old.map(|file| &file.sha256) != new.map(|file| &file.sha256),
        binary: [old, new].into_iter().flatten().any(|file| as_text(&file.bytes).is_none()),
        too_large: false,
        withheld: false,
        additions: 0,
        deletions: 0,
        hunks: Vec::new(),
    };
    if change.bytes_changed && !change.binary {
        let shown =
            [old, new].map(|file| file.map_or(Cow::Borrowed(&[][..]), |file| secrets.mask_file(file)));
        let real = [old, new].map(|file| file.map_or(&[][..], |file| &file.bytes));
        let hunks =
            differ.hunks(Text { real: real[0], shown: &shown[0] }, Text { real: real[1], shown: &shown[1] });
        change.too_large = hunks.is_none();
        change.hunks = hunks.unwrap_or_default();
        let count =
            |kind| change.hunks.iter().flat_map(|hunk| &hunk.lines).filter(|line| line.kind == kind).count();
        (change.additions, change.deletions) = (count(LineKind::Added), count(LineKind::Removed));
        let unparsed = secrets.unparsed_files();
        if !unparsed.is_empty() && !unparsed.contains(&change.path) {
            change.withheld = true;
            change.hunks.clear();
        }
    }
    let states = change.before.iter_mut().chain(&mut change.after);
    secrets.screen(states.map(|state| &mut state.path).chain([&mut change.path]));
    change
}
