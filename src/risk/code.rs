//! The kinds of risk.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// docs/impact.md says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
pub enum RiskCode {
    OptionRemoved,
    OptionsAdded,
    MinimumRaised,
    MaximumLowered,
    PatternChanged,
    TypeChanged,
    ParameterRequired,
    ParameterRemoved,
    ParameterUnknown,
    ValueLost,
    AnswerRefused,
    ResourceDestroyed,
    ResourceReplaced,
    ResourceChanged,
    ResourceForgotten,
    ResourceUnknown,
    DestroyPrevented,
    ChangeRefused,
    BuildFails,
    BuildUnknown,
    ModuleChanged,
    ProviderLowered,
    ProvisionerChanged,
    AccountRequired,
    Unparsed,
    Unreadable,
    TooComplex,
}

impl RiskCode {
    /// As it is written in an id.
    pub fn name(self) -> String {
        let name = serde_json::to_value(self).ok();
        name.as_ref().and_then(|it| it.as_str()).expect("a code is written as a string").to_owned()
    }

    /// The code and the subject of an id.
    pub fn split(id: &str) -> Option<(Self, &str)> {
        let (code, subject) = id.split_once(':')?;
        Some((serde_json::from_value(code.into()).ok()?, subject))
    }

    pub fn id(self, subject: &str) -> String {
        format!("{}:{subject}", self.name())
    }

    /// A lasting resource is destroyed or replaced for certain. To accept a doubt is not to accept this.
    pub fn is_proven_loss(self) -> bool {
        matches!(self, Self::ResourceDestroyed | Self::ResourceReplaced)
    }

    /// The code of the doubt that this one is the proof of.
    pub fn doubt(self) -> Option<Self> {
        match self {
            Self::ResourceDestroyed => Some(Self::ResourceUnknown),
            Self::ResourceReplaced => Some(Self::ResourceChanged),
            Self::BuildFails => Some(Self::BuildUnknown),
            _ => None,
        }
    }

    /// Its subject is a parameter whose value is refused or missing.
    pub fn is_refused_value(self) -> bool {
        matches!(
            self,
            Self::OptionRemoved
                | Self::OptionsAdded
                | Self::MinimumRaised
                | Self::MaximumLowered
                | Self::PatternChanged
                | Self::TypeChanged
                | Self::ParameterRequired
        )
    }
}
