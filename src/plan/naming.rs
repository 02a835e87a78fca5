//! What a step calls a version. A hash alone, such as a generated name or a commit's, tells a reader nothing.

use super::inputs::observed::{Observed, ObservedVersion};

const SHORTEST_HASH: usize = 7;
const LONGEST_TITLE: usize = 60;

fn is_hash(name: &str) -> bool {
    let (stem, number) = name.split_once('-').unwrap_or((name, ""));
    stem.len() >= SHORTEST_HASH
        && stem.chars().all(|it| it.is_ascii_hexdigit())
        && number.chars().all(|it| it.is_ascii_digit())
}

/// A version that exists, by the name that it has or is about to get.
pub fn existing(version: &ObservedVersion, name: &str) -> String {
    if !is_hash(name) {
        return name.to_owned();
    }
    let text = version.parts().text;
    let title: String = text.lines().next().unwrap_or_default().trim().chars().take(LONGEST_TITLE).collect();
    let quoted = if title.is_empty() { title } else { format!(" \"{title}\"") };
    format!("{}'s version{quoted} ({name})", version.author)
}

/// An entry's version. It has no id until it is built, and no name while the entry is unknown.
pub fn planned(id: Option<&str>, name: &str, observed: &Observed) -> String {
    match observed.versions.iter().find(|version| Some(version.id.as_str()) == id) {
        Some(version) => existing(version, name),
        None if name.is_empty() => "the version that the apply settles on".to_owned(),
        None if is_hash(name) => "the new version".to_owned(),
        None => name.to_owned(),
    }
}
