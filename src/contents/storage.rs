//! The view of a source that the walk needs, alike for a disk, an archive and a file map.

use serde::Deserialize;

use crate::limits::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    File,
    Directory,
    Link,
    /// A device, pipe or socket.
    Special,
}

#[derive(Clone, Copy)]
pub struct Stat {
    pub kind: Kind,
    pub size: u64,
    pub executable: bool,
    /// Git has it as a link, and wrote the target's path into a file.
    pub is_link_as_text: bool,
}

#[derive(Clone, Debug)]
pub enum Fault {
    Missing,
    /// A link leads out of the project or the archive.
    Outside,
    /// Links lead back to themselves, or through too many others.
    Loop,
    /// Several entries have this path.
    Collision,
    FileAndFolder,
    /// With the system's reason.
    Unreadable(String),
}

/// Paths start at the boundary that links must stay within. Only `resolve` is given paths with links.
pub trait Storage {
    /// The project that links must stay inside, for messages. An archive has none.
    fn project(&self) -> Option<&str> {
        None
    }

    /// A folder's entries, in any order. It may stop once there are more than `limits::ENTRIES`.
    fn list(&mut self, folder: &str) -> Result<Vec<(String, Kind)>, Fault>;
    /// Where a path leads once every link in it is followed.
    fn resolve(&mut self, path: &str) -> Result<String, Fault>;
    fn stat(&mut self, path: &str) -> Result<Stat, Fault>;
    /// The bytes of each of these files. It is called once for the template, and once for each bundled module.
    fn read(&mut self, paths: &[&str]) -> Result<Vec<Result<Vec<u8>, Fault>>, Refusal>;
}
