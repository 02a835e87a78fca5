//! Provisioner tags. A job's tags are the source's `coder_workspace_tags` overlaid with the
//! request's, less the empty ones, plus `scope` and `owner` (coderd/templateversions.go).

use super::desired::Strings;
use super::identity::{differing, pairs};
use super::observed::{Asking, Observed};
use crate::terraform::Module;

/// The tags that say something, without those that Coder adds to every job.
fn meaningful(&(name, value): &(&str, &str)) -> bool {
    match name {
        "owner" => false,
        "scope" => value == "user",
        _ => !value.is_empty(),
    }
}

/// The names of the tags in which a job built from `requested` and `module` would differ from `job`.
pub fn changed(requested: &Strings, module: &Module, job: &Strings) -> Vec<String> {
    // What only Coder can evaluate is taken to come out as it did before.
    let mut expected = if module.complete { Strings::new() } else { job.clone() };
    for tag in &module.workspace_tags {
        let value = tag.value.as_ref().or(job.get(&tag.name));
        expected.insert(tag.name.clone(), value.cloned().unwrap_or_default());
    }
    expected.extend(requested.clone());
    differing(pairs(job).filter(meaningful), pairs(&expected).filter(meaningful), |old, new| old == new)
}

/// The tags that the active version was requested with. Those that came from its source are left
/// for the new source to set.
pub fn of_live_version(observed: &Observed) -> Asking<Strings> {
    let Some(live) = observed.live()? else { return Ok(Strings::new()) };
    let from_source = observed.contents_of(live)?.map_or(&[][..], |contents| &contents.module.workspace_tags);
    let requested = pairs(&live.tags).filter(meaningful).filter(|(name, value)| {
        !from_source.iter().any(|tag| tag.name == *name && tag.value.as_ref().is_none_or(|own| own == value))
    });
    Ok(requested.map(|(name, value)| (name.to_owned(), value.to_owned())).collect())
}
