//! What a plan says to do.

use serde::Serialize;
use tsify::Tsify;

use super::live::activation::Activation;
use super::settings::Settings;
use crate::identity::{SentVariable, Strings};

#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
pub struct Step {
    pub action: Action,
    /// A sentence for people.
    pub reason: String,
}

/// `entry` is an index into the plan's `versions`.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Action {
    /// Upload the entry's contents, create a version and wait for its job.
    Build {
        entry: usize,
        name: String,
        message: String,
        variables: Vec<SentVariable>,
        /// Pairs, because in an object the name `__proto__` would be lost.
        tags: Vec<(String, String)>,
        /// A stored file with these contents, which spares the upload.
        #[serde(skip_serializing_if = "Option::is_none")]
        file_id: Option<String>,
    },
    /// Wait for a job that an earlier run started.
    Await {
        entry: usize,
    },
    /// Create the template with the entry's version as its active one.
    Create {
        entry: usize,
        #[tsify(type = "object")]
        settings: Settings,
        /// Whether Everyone gets access.
        open: bool,
    },
    Unarchive {
        entry: usize,
    },
    /// Set a version's name and, around whatever mark it has by then, its message.
    Label {
        entry: usize,
        name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        message: Option<String>,
    },
    /// Free a name that a version of no entry has.
    Rename {
        id: String,
        name: String,
    },
    /// Change these settings and keep the others.
    Configure {
        #[tsify(type = "object")]
        settings: Settings,
        /// Count each dormant workspace's time from now.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        restarts_dormancy: bool,
        /// What to write back if the run fails before its version is live.
        #[serde(default, skip_serializing_if = "Settings::is_empty")]
        #[tsify(type = "object", optional)]
        undo: Settings,
        /// The entry that goes live with them. It must pass the gate first.
        #[serde(skip_serializing_if = "Option::is_none")]
        gated: Option<usize>,
    },
    /// Rehearse with workspaces: a fresh one and, if there is a version to come from, an update.
    Test {
        entry: usize,
        #[serde(skip_serializing_if = "Option::is_none")]
        from: Option<String>,
        /// The run goes on to activate the version, so it must pass the gate first.
        goes_live: bool,
    },
    /// Pass the gate, and ask [`super::activation`] what to write.
    Activate {
        entry: usize,
        activation: Activation,
    },
    /// Archive a version unless a workspace uses it.
    Archive {
        id: String,
        name: String,
    },
    /// Merge these roles into the ACL. An empty role removes the entry.
    Grant {
        #[tsify(type = "Record<string, string>")]
        users: Strings,
        #[tsify(type = "Record<string, string>")]
        groups: Strings,
    },
}

impl Action {
    pub fn because(self, reason: impl Into<String>) -> Step {
        Step { action: self, reason: reason.into() }
    }
}
