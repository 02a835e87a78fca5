//! The kinds of risk.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// A row of the table of risks in docs/diagnostics.md.
#[derive(Debug, Serialize)]
pub struct RiskExplanation {
    pub code: RiskCode,
    pub change: &'static str,
    pub outcome: &'static str,
}

macro_rules! risks {
    ($($variant:ident $change:literal $outcome:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Tsify)]
        #[serde(rename_all = "kebab-case")]
        pub enum RiskCode {
            $($variant,)*
        }

        pub const RISKS: &[RiskExplanation] =
            &[$(RiskExplanation { code: RiskCode::$variant, change: $change, outcome: $outcome },)*];
    };
}

risks! {
    OptionRemoved
        "An option that workspaces may have is removed."
        "`asks`; `stuck` if no answer is allowed"
    OptionsAdded
        "A parameter that took any value now takes only its options."
        "`asks`; `stuck` if no answer is allowed"
    MinimumRaised
        "A parameter's minimum rises."
        "`asks`; `stuck` if no answer is allowed"
    MaximumLowered
        "A parameter's maximum falls."
        "`asks`; `stuck` if no answer is allowed"
    PatternChanged
        "A parameter's pattern refuses values that it took."
        "`asks`; `stuck` if no answer is allowed"
    TypeChanged
        "A parameter's new type refuses values that it took."
        "`asks`; `stuck` if no answer is allowed"
    ParameterRequired
        "A new parameter has no default."
        "`asks`"
    ParameterRemoved
        "A parameter's value is dropped, and nothing takes its place."
        "`fine`"
    ParameterUnknown
        "What a parameter takes cannot be worked out."
        "`unknown`"
    ValueLost
        "A parameter is renamed or made ephemeral, and its default is not the workspace's value."
        "`fine`, with a warning"
    AnswerRefused
        "The update sends a value that immutability or `monotonic` forbids."
        "`stuck`"
    ResourceDestroyed
        "A lasting resource is removed, renamed without `moved`, given another type or tied to `start_count`."
        "`loses-data`"
    ResourceReplaced
        "An input that replaces a lasting resource changes."
        "`loses-data`"
    ResourceChanged
        "An input of a lasting resource changes, and is not known to be harmless."
        "`may-lose-data`"
    ResourceForgotten
        "A `removed` block leaves a lasting resource behind."
        "`fine`"
    ResourceUnknown
        "A lasting resource's `count` or `for_each` cannot be worked out, or it is moved to another type."
        "`may-lose-data`; `unknown` for the type"
    DestroyPrevented
        "`prevent_destroy` refuses the plan."
        "`asks` or `stuck`"
    ChangeRefused
        "The cloud refuses the change, as when a volume shrinks."
        "`asks` or `stuck`"
    BuildFails
        "An expression, a condition, a module call or a `moved` block fails."
        "`asks` or `stuck`"
    BuildUnknown
        "Whether the build fails depends on what cannot be seen."
        "`unknown`"
    ModuleChanged
        "A remote module that is not read changes, or its release cannot be known."
        "`may-lose-data` if it may hold any, else `unknown`"
    ProviderLowered
        "A provider's version is lowered, so it may not read the state."
        "`unknown`"
    ProvisionerChanged
        "Other tags send the workspace's builds to another provisioner."
        "`may-lose-data`"
    AccountRequired
        "An external account is newly required."
        "`fine`"
    Unparsed
        "A version's source does not parse."
        "`may-lose-data` if it may hold any, else `unknown`"
    Unreadable
        "A workspace's version or values cannot be read."
        "`unknown`"
    TooComplex
        "A version is past the limits of an evaluation."
        "`may-lose-data` if it may hold any, else `unknown`"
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
