//! What a resource remembers between runs. Users store this, so every format written here must
//! stay readable.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::observed::{Observed, OrNeed};
use crate::diagnostic::{Code, Diagnostic};
use crate::identity::{Fingerprint, Strings};

const FORMAT: u32 = 1;
/// How many records are kept beside those that are still needed.
const SPARE_RECORDS: usize = 50;

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Remembered {
    /// The entries as the last finished apply left them, in order.
    pub entries: Vec<RememberedEntry>,
    /// What [`remember`] last returned, or empty.
    pub memory: String,
    /// The id of the version that was active in the plan that the user approved.
    #[serde(default)]
    pub shown_live: Option<String>,
}

/// The version that an entry stood for.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct RememberedEntry {
    /// Absent for an entry that was never built.
    pub id: Option<String>,
    pub active: bool,
    pub reason: Option<String>,
    #[tsify(type = "Record<string, string>")]
    pub manifest: Strings,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    format: u32,
    pub salt: String,
    /// Ordered by when each was last declared, oldest first.
    pub records: Vec<Record>,
    /// The roles last granted to users, because Coder does not report those of suspended ones.
    pub grants: Strings,
    /// The last apply stopped early.
    pub unfinished: bool,
    /// The versions that unfinished applies tried to activate.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub activated: Vec<String>,
}

/// A version whose identity is known.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Empty while it is unknown whether Coder made the version.
    pub id: String,
    #[serde(flatten)]
    pub fingerprint: Fingerprint,
    /// For each variable whose value Coder hides, a token that stands for that value.
    pub origins: Strings,
    /// This resource built it, as opposed to finding it.
    pub published: bool,
    /// The entry gave a message, so dropping the message clears it.
    pub has_message: bool,
    /// Set from the request to build until an apply finishes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub attempt: Option<Attempt>,
}

impl Record {
    /// Whether there is nothing to store. Digests of values are left out: they only spare requests,
    /// and a plan must stay empty when a value is merely respelt.
    pub fn says_as_much(&self, other: &Self) -> bool {
        self.fingerprint.triggers == other.fingerprint.triggers
            && self.origins == other.origins
            && self.has_message == other.has_message
    }
}

/// What it takes to find a version whose id never came back.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub name: String,
    pub file_id: String,
}

impl Memory {
    /// Reads stored memory. `salt` is taken up only if there is none yet.
    pub fn open(text: &str, salt: &str) -> Result<Self, Box<Diagnostic>> {
        if text.is_empty() {
            return Ok(Self { format: FORMAT, salt: salt.to_owned(), ..Self::default() });
        }
        serde_json::from_str::<Self>(text).ok().filter(|memory| memory.format == FORMAT).ok_or_else(|| {
            Diagnostic::error(Code::StateFormat, "the stored state is damaged, or from a newer cdktf-coder")
                .detail("Upgrade cdktf-coder, or remove the template from the state and import it again.")
                .into()
        })
    }

    /// Looks up the versions whose creation got no reply, and forgets those that were never made.
    pub fn find_attempts(&mut self, observed: &Observed) -> OrNeed<()> {
        for record in self.records.iter_mut().filter(|record| record.id.is_empty()) {
            let Some(attempt) = &record.attempt else { continue };
            let version = observed.version_named(&attempt.name)?;
            if let Some(version) = version.filter(|version| version.file_id == attempt.file_id) {
                record.id.clone_from(&version.id);
            }
        }
        self.records.retain(|record| !record.id.is_empty());
        Ok(())
    }

    /// Forgets the oldest records that are not needed. Such a version can still be found among those with no record.
    pub fn trim(&mut self, is_needed: impl Fn(&Record) -> bool) {
        let mut excess =
            self.records.iter().filter(|it| !is_needed(it)).count().saturating_sub(SPARE_RECORDS);
        self.records.retain(|record| {
            let goes = excess > 0 && !is_needed(record);
            excess -= usize::from(goes);
            !goes
        });
        let records = &self.records;
        self.activated.retain(|id| records.iter().any(|record| record.id == *id));
    }

    pub fn record(&self, id: &str) -> Option<&Record> {
        self.records.iter().find(|record| record.id == id)
    }
}

/// What a plan would remember once its steps are done.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct PendingMemory {
    pub memory: Memory,
    /// One for each entry.
    pub records: Vec<Record>,
    pub grants: Strings,
}

/// How far an apply got.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct Progress {
    /// The builds that were requested, whether or not a reply came.
    pub builds: Vec<RequestedBuild>,
    /// The version whose activation was requested.
    #[serde(default)]
    pub activated: Option<String>,
    pub finished: bool,
}

#[derive(Clone, Debug, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RequestedBuild {
    pub entry: usize,
    pub name: String,
    pub file_id: String,
    #[serde(default)]
    pub id: Option<String>,
}

/// The memory to store after carrying out some or all of the plan that `pending` came from.
pub fn remember(pending: &str, progress: &Progress) -> serde_json::Result<String> {
    let PendingMemory { mut memory, records, grants } = serde_json::from_str(pending)?;
    for (entry, mut record) in records.into_iter().enumerate() {
        if let Some(build) = progress.builds.iter().find(|build| build.entry == entry) {
            record.id = build.id.clone().unwrap_or_default();
            record.attempt = Some(Attempt { name: build.name.clone(), file_id: build.file_id.clone() });
        } else if record.id.is_empty() || (!progress.finished && memory.record(&record.id).is_some()) {
            continue;
        }
        memory.records.retain(|old| old.id != record.id);
        memory.records.push(record);
    }
    memory.unfinished = !progress.finished;
    memory.activated.extend(progress.activated.clone().filter(|id| !memory.activated.contains(id)));
    if progress.finished {
        memory.activated.clear();
        memory.grants = grants;
        memory.records.iter_mut().for_each(|record| record.attempt = None);
    }
    serde_json::to_string(&memory)
}

/// What a run carries over when it has met another run, and plans again.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Overlap {
    /// The id of the version that was active for its first plan, or empty.
    pub first_live: String,
    /// When the first version that it built or waited for was created. Planning again must not make it
    /// the newer of two runs.
    #[serde(default)]
    pub began_ms: Option<f64>,
    /// How many versions there were then. Any further ones were made during the run.
    pub versions_seen: usize,
    /// The builds that it has waited for.
    pub awaited: Vec<String>,
}
