//! What in a change could hurt a workspace that updates.
//!
//! The later version is planned against the state of the earlier one, and each rule reads that plan. First
//! every parameter is unknown, so what is untouched is proven the same for all workspaces at once. Only
//! where a finding hinges on a parameter are its values tried.

pub mod acceptance;
mod answers;
mod change;
mod code;
mod exploration;
mod finding;
mod remote;
mod rules;
#[cfg(test)]
pub(crate) mod tests;
mod update;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::Location;
use crate::identity::digest;
pub use change::{Assessment, Change, Surroundings};
pub use code::{RISKS, RiskCode};
pub use rules::Built;

const DIGEST_DIGITS: usize = 8;

/// `ID@DIGEST` for one change, which `change` describes.
pub fn for_change(id: &str, change: &str) -> String {
    format!("{id}@{}", &digest::quick(id, change)[..DIGEST_DIGITS])
}

/// Worst first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Stuck,
    LosesData,
    MayLoseData,
    Asks,
    Unknown,
    Fine,
}

/// What would turn a doubt into an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum Settlement {
    /// The variables and files that are not known until Terraform applies.
    Values,
    /// Coder's own lists, once both versions are built.
    Build,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Risk {
    /// The code and its subject, such as `option-removed:region`. As an acceptance, it holds for good.
    pub id: String,
    /// `ID@DIGEST`, which accepts this change to this subject and no later one.
    pub accept: String,
    pub code: RiskCode,
    /// What it does to a workspace that it applies to.
    pub outcome: Outcome,
    pub summary: String,
    /// The way out.
    pub detail: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// Its subject is gone, so the location is in the earlier version.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub gone: bool,
    /// Only a part of its subject is gone, such as an option. This is where the earlier version has that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub removed_at: Option<Location>,
    /// The addresses of the instances that are hurt, with their keys. Empty where the subject says it all.
    #[serde(default)]
    pub instances: Vec<String>,
    /// For `asks`: the parameters to which an answer could be given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub asks_for: Vec<String>,
    /// For `value-lost`: the parameter that takes the subject's place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renamed_to: Option<String>,
    /// Set if it is a mere doubt, which this would settle.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settled_by: Option<Settlement>,
}

impl Risk {
    /// Whether Coder's own lists, once both versions are built, could tell more.
    pub fn is_unsettled(&self) -> bool {
        self.settled_by == Some(Settlement::Build)
    }

    pub fn subject(&self) -> &str {
        self.id.split_once(':').map_or(&self.id, |(_, subject)| subject)
    }

    fn unreadable(subject: &str, summary: &str, detail: &str) -> Self {
        finding::Finding::new(Outcome::Unknown, RiskCode::Unreadable, subject, summary, detail).risk
    }

    pub fn of_unreadable_files() -> Self {
        Self::unreadable("files", "the files of one of the two versions cannot be read", finding::TRY_IT)
    }
}
