//! Provisioner tags. A job's tags are the source's `coder_workspace_tags` overlaid with those of the
//! request that are not empty, plus `scope` and `owner` (provisionersdk/provisionertags.go).

use super::{Strings, differing, pairs};
use crate::terraform::{Module, WorkspaceTag};

#[derive(Clone, Copy)]
pub enum Tags<'a> {
    Requested(&'a Strings),
    /// As Coder reports them, after its overlay.
    OfJob(&'a Strings),
}

/// The tags that say something, without those that Coder adds to every job.
fn meaningful(&(name, value): &(&str, &str)) -> bool {
    match name {
        "owner" => false,
        "scope" => value == "user",
        _ => !value.is_empty(),
    }
}

impl Tags<'_> {
    /// The names of the tags in which the two jobs differ. `module` is the source of both.
    pub fn since(self, earlier: Tags, module: &Module) -> Vec<String> {
        let old = earlier.of_job(module, &Strings::new());
        let new = self
            .of_job(module, if matches!(earlier, Tags::OfJob(_)) { &old } else { const { &Strings::new() } });
        differing(pairs(&old).filter(meaningful), pairs(&new).filter(meaningful), |_, old, new| old == new)
    }

    /// What only Coder can evaluate is taken to come out as it did for the `earlier` job.
    fn of_job(self, module: &Module, earlier: &Strings) -> Strings {
        let requested = match self {
            Self::OfJob(tags) => return tags.clone(),
            Self::Requested(tags) => tags,
        };
        let mut tags = if module.complete { Strings::new() } else { earlier.clone() };
        for tag in &module.workspace_tags {
            let value = tag.value.as_ref().or(earlier.get(&tag.name));
            tags.insert(tag.name.clone(), value.cloned().unwrap_or_default());
        }
        tags.extend(requested.clone().into_iter().filter(|(_, value)| !value.is_empty()));
        tags
    }
}

/// The tags that a job was requested with, as opposed to those that came from its source.
pub fn requested_for(job: &Strings, from_source: &[WorkspaceTag]) -> Strings {
    let requested = pairs(job).filter(meaningful).filter(|(name, value)| {
        !from_source.iter().any(|tag| tag.name == *name && tag.value.as_ref().is_none_or(|own| own == value))
    });
    requested.map(|(name, value)| (name.to_owned(), value.to_owned())).collect()
}
