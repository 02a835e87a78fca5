//! What has been seen on the server, and how a plan asks to see more.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::contents::Summary;
use crate::diagnostic::prose::list;
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::{StoredVariable, Strings};
use crate::plan::marks::{self, Mark, Message};
use crate::plan::settings::kind::Settings;

/// Something that the caller must fetch into [`Observed`] before it asks again. A plan with no
/// changes needs next to nothing, which keeps it cheap.
#[derive(Clone, Debug, PartialEq, Serialize, Tsify)]
#[serde(tag = "kind", rename_all = "camelCase")]
pub enum Need {
    /// Every version of the template.
    History,
    /// The variables of the version with this id.
    Variables { id: String },
    /// The contents of the file with this id.
    Contents { id: String },
    /// The template's ACL, and whom the desired one names.
    Access,
    /// The template's workspaces.
    Workspaces,
}

/// An answer, or what must be observed first.
pub type OrNeed<T> = Result<T, Need>;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Observed {
    /// The server's version, such as `v2.26.0`.
    pub release: String,
    /// The licence features that are enabled.
    pub features: Vec<String>,
    /// Where the template is asked to be.
    pub organization: ObservedOrganization,
    #[serde(default)]
    pub template: Option<ObservedTemplate>,
    /// Another template has the desired name.
    pub name_taken: bool,
    /// If no organization was chosen for a new template, the others that have one of its name.
    #[serde(default)]
    pub namesakes: Vec<String>,
    /// Oldest first when `has_history` is set; otherwise any few.
    pub versions: Vec<ObservedVersion>,
    pub has_history: bool,
    /// By version id.
    #[tsify(type = "Record<string, StoredVariable[]>")]
    pub variables: BTreeMap<String, Vec<StoredVariable>>,
    /// By file id. Null for a file that cannot be read.
    #[tsify(type = "Record<string, Summary | null>")]
    pub contents: BTreeMap<String, Option<Summary>>,
    /// The ids of those among them that are not packed as we pack.
    #[serde(default)]
    pub foreign_files: Vec<String>,
    #[serde(default)]
    pub access: Option<Access>,
    #[serde(default)]
    pub workspaces: Option<Workspaces>,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Workspaces {
    /// Absent if they cannot be read.
    #[serde(default)]
    pub all: Option<Vec<ObservedWorkspace>>,
    /// Some may be missing.
    pub has_gaps: bool,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ObservedWorkspace {
    pub version_id: String,
    /// How long ago it was last used.
    pub idle_ms: f64,
    /// How long ago it became dormant, if it is.
    #[serde(default)]
    pub dormant_ms: Option<f64>,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct ObservedOrganization {
    pub id: String,
    pub name: String,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ObservedTemplate {
    pub organization_id: String,
    pub active_version_id: String,
    /// Only the settings that this server has.
    #[tsify(type = "object")]
    pub settings: Settings,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ObservedVersion {
    pub id: String,
    pub name: String,
    /// With its mark, if it has one.
    pub message: String,
    pub author: String,
    /// Since 1970, on the server's clock.
    pub created_ms: f64,
    pub archived: bool,
    /// The job's status.
    pub status: String,
    pub file_id: String,
    /// The job's tags, after Coder's overlay.
    #[tsify(type = "Record<string, string>")]
    pub tags: Strings,
}

impl ObservedVersion {
    pub fn parts(&self) -> Message<'_> {
        Message::read(&self.message)
    }

    /// Unlike the other marks, this one holds on the active version too: a new template's first is live at once.
    pub fn is_untested(&self) -> bool {
        self.parts().mark == Some(Mark::Untested)
    }

    pub fn with_author(&self) -> String {
        format!("{} by {}", self.name, self.author)
    }

    pub fn is_built(&self) -> bool {
        self.status == "succeeded"
    }

    pub fn is_building(&self) -> bool {
        matches!(self.status.as_str(), "pending" | "running")
    }

    pub fn is_spoiled(&self) -> bool {
        matches!(self.status.as_str(), "failed" | "canceled")
    }
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct Access {
    pub users: AccessList,
    pub groups: AccessList,
}

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct AccessList {
    /// Id to role, as Coder reports them.
    #[tsify(type = "Record<string, string>")]
    pub roles: Strings,
    /// For each desired grant, in order, whom it names. Null if nobody.
    #[tsify(type = "(Principal | null)[]")]
    pub named: Vec<Option<Principal>>,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
pub struct Principal {
    pub id: String,
    /// A suspended user, whom Coder leaves out of its ACL replies.
    pub hidden: bool,
}

impl Observed {
    pub fn has_feature(&self, feature: &str) -> bool {
        self.features.iter().any(|enabled| enabled == feature)
    }

    pub fn is_live(&self, id: &str) -> bool {
        self.template.as_ref().is_some_and(|template| template.active_version_id == id)
    }

    /// Someone may activate a marked version without us, so a mark is void on the active one.
    pub fn mark_of<'a>(&self, version: &'a ObservedVersion) -> Option<Mark<'a>> {
        version.parts().mark.filter(|_| !self.is_live(&version.id))
    }

    /// A sentence that says that the active version was rolled back is either someone's own text or
    /// true of its past, so it counts as text, and is never removed.
    pub fn message_of<'a>(&self, version: &'a ObservedVersion) -> Message<'a> {
        let parts = version.parts();
        if self.is_live(&version.id) && parts.mark.is_some_and(Mark::is_rejection) {
            let text = marks::join(&parts.text, parts.mark);
            return Message { text, mark: None, ..parts };
        }
        parts
    }

    pub fn workspaces(&self) -> OrNeed<Option<&[ObservedWorkspace]>> {
        Ok(self.workspaces.as_ref().ok_or(Need::Workspaces)?.all.as_deref())
    }

    pub fn history(&self) -> OrNeed<&[ObservedVersion]> {
        if self.has_history || self.template.is_none() { Ok(&self.versions) } else { Err(Need::History) }
    }

    /// The version that passes `test`, asking for the history only if none at hand does.
    fn find(&self, test: impl Fn(&ObservedVersion) -> bool) -> OrNeed<Option<&ObservedVersion>> {
        match self.versions.iter().find(|version| test(version)) {
            Some(version) => Ok(Some(version)),
            None => self.history().map(|_| None),
        }
    }

    pub fn version(&self, id: &str) -> OrNeed<Option<&ObservedVersion>> {
        self.find(|version| version.id == id)
    }

    pub fn version_named(&self, name: &str) -> OrNeed<Option<&ObservedVersion>> {
        self.find(|version| version.name == name)
    }

    pub fn live(&self) -> OrNeed<Option<&ObservedVersion>> {
        self.find(|version| self.is_live(&version.id))
    }

    /// By name or id, or else `active` or `latest` as in `coder templates pull`.
    pub fn look_up(&self, wanted: &str) -> OrNeed<Result<&ObservedVersion, Box<Diagnostic>>> {
        let history = self.history()?;
        let found = self.version_named(wanted)?.or(match wanted {
            "active" => self.live()?,
            "latest" => history.iter().rfind(|version| !version.archived),
            id => self.version(id)?,
        });
        Ok(found.ok_or_else(|| {
            let names: Vec<_> = history.iter().rev().map(|version| version.name.clone()).collect();
            let error = Diagnostic::error(Code::VersionNotFound, format!("there is no version \"{wanted}\""));
            error.detail(format!("The versions, newest first: {}.", list(&names))).into()
        }))
    }

    pub fn variables_of(&self, version: &ObservedVersion) -> OrNeed<&[StoredVariable]> {
        if version.is_building() {
            return Ok(&[]);
        }
        let variables = self.variables.get(&version.id);
        variables.map(Vec::as_slice).ok_or_else(|| Need::Variables { id: version.id.clone() })
    }

    pub fn contents_of(&self, version: &ObservedVersion) -> OrNeed<Option<&Summary>> {
        let contents = self.contents.get(&version.file_id);
        contents.map(Option::as_ref).ok_or_else(|| Need::Contents { id: version.file_id.clone() })
    }
}
