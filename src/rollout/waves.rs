//! How many workspaces go at a time.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Wave {
    Count(usize),
    /// Of all the workspaces that can go, rounded up.
    Percent(usize),
}

impl Wave {
    pub fn read(text: &str) -> Option<Self> {
        match text.trim().strip_suffix('%') {
            Some(share) => share.parse().ok().filter(|it| (1..=100).contains(it)).map(Self::Percent),
            None => text.trim().parse().ok().filter(|&it| it > 0).map(Self::Count),
        }
    }
}

/// The size of each wave that gets any of `total` workspaces. They may add up to less.
pub fn sizes(waves: &[Wave], total: usize) -> Vec<usize> {
    let mut left = total;
    let sizes = waves.iter().map(|wave| {
        let size = match wave {
            Wave::Count(count) => *count,
            Wave::Percent(share) => (total * share).div_ceil(100),
        };
        let size = size.min(left);
        left -= size;
        size
    });
    sizes.filter(|&size| size > 0).collect()
}

type Tags = BTreeMap<String, String>;

#[derive(Deserialize, Tsify)]
pub struct Capacity {
    /// The tags of each provisioner that is online.
    #[tsify(type = "Record<string, string>[]")]
    pub provisioners: Vec<Tags>,
    /// Those of the version's jobs.
    #[tsify(type = "Record<string, string>")]
    pub tags: Tags,
}

/// Half of the provisioners that can take the jobs, so that people's own builds go on.
pub fn default_parallel(capacity: &Capacity) -> usize {
    (capacity.able() / 2).max(1)
}

impl Capacity {
    /// How many provisioners can take the jobs.
    pub fn able(&self) -> usize {
        let Self { provisioners, tags } = self;
        // Coder's `provisioner_tagset_contains`: only an untagged provisioner takes an untagged job.
        let is_untagged = tags.len() == 2 && tags.get("scope").is_some_and(|it| it == "organization");
        let can_take = |own: &&Tags| {
            if is_untagged {
                *own == tags
            } else {
                tags.iter().all(|(key, value)| own.get(key) == Some(value))
            }
        };
        provisioners.iter().filter(can_take).count()
    }
}
