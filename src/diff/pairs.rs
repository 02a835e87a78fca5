//! Decides which file became which.

use std::collections::{BTreeMap, VecDeque};
use std::hash::{DefaultHasher, Hasher};

use crate::contents::Contents;
use crate::tree::{TemplateFile, as_text};

/// As in Git, a file was renamed if half of it is still there.
const MIN_SIMILARITY_PERCENT: u64 = 50;
/// How many lines may be compared in search of renames with edits. Beyond it, only exact ones are found.
const MAX_COMPARED_LINES: u64 = 20_000_000;
const MAX_COMPARED_PAIRS: u64 = 250_000;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub file: &'a TemplateFile,
    pub uploaded: bool,
}

#[derive(Clone, Copy)]
pub struct Pair<'a> {
    pub before: Option<Entry<'a>>,
    pub after: Option<Entry<'a>>,
}

impl<'a> Pair<'a> {
    pub fn path(&self) -> &'a str {
        self.after.or(self.before).map_or("", |entry| &entry.file.path)
    }
}

/// The files that differ, sorted by path.
pub fn pair_up<'a>(before: &'a Contents, after: &'a Contents, with_value_files: bool) -> Vec<Pair<'a>> {
    let mut removed = entries(before, with_value_files);
    let mut pairs = BTreeMap::new();
    for (path, new) in entries(after, with_value_files) {
        let old = removed.remove(path);
        // The mode of a file that is not uploaded makes no difference.
        let identity =
            |entry: Entry<'a>| (&entry.file.sha256, entry.uploaded, entry.uploaded && entry.file.executable);
        if old.map(identity) != Some(identity(new)) {
            pairs.insert(path, Pair { before: old, after: Some(new) });
        }
    }
    for find in [find_identical, find_similar] {
        let added: Vec<_> =
            pairs.values().filter(|pair| pair.before.is_none()).filter_map(|pair| pair.after).collect();
        for (old, new) in find(&removed.values().copied().collect::<Vec<_>>(), &added) {
            if let Some(pair) = pairs.get_mut(new).filter(|pair| pair.before.is_none()) {
                pair.before = removed.remove(old);
            }
        }
    }
    pairs.extend(removed.into_iter().map(|(path, old)| (path, Pair { before: Some(old), after: None })));
    pairs.into_values().collect()
}

fn entries(contents: &Contents, with_value_files: bool) -> BTreeMap<&str, Entry<'_>> {
    let mut entries = BTreeMap::new();
    let value_files = if with_value_files { &contents.value_files[..] } else { &[] };
    for (files, uploaded) in [(value_files, false), (&contents.files, true)] {
        entries.extend(files.iter().map(|file| (file.path.as_str(), Entry { file, uploaded })));
    }
    entries
}

/// Old and new paths, the likeliest first.
type Renames<'a> = Vec<(&'a str, &'a str)>;

/// All empty files are alike, which says nothing of where one went.
fn find_identical<'a>(removed: &[Entry<'a>], added: &[Entry<'a>]) -> Renames<'a> {
    let mut by_digest: BTreeMap<&str, VecDeque<&str>> = BTreeMap::new();
    for Entry { file, .. } in removed.iter().filter(|entry| !entry.file.bytes.is_empty()) {
        by_digest.entry(&file.sha256).or_default().push_back(&file.path);
    }
    let origin =
        |entry: &Entry<'a>| Some((by_digest.get_mut(&*entry.file.sha256)?.pop_front()?, &*entry.file.path));
    added.iter().filter_map(origin).collect()
}

fn find_similar<'a>(removed: &[Entry<'a>], added: &[Entry<'a>]) -> Renames<'a> {
    let line_count = |entries: &[Entry]| {
        entries
            .iter()
            .map(|entry| entry.file.bytes.iter().filter(|&&b| b == b'\n').count() as u64 + 1)
            .sum::<u64>()
    };
    let (old_count, new_count) = (removed.len() as u64, added.len() as u64);
    // Sorting a file's lines costs about as much as comparing them this many times.
    const SORTING: u64 = 16;
    let work = line_count(removed) * (new_count + SORTING) + line_count(added) * (old_count + SORTING);
    if !(1..=MAX_COMPARED_PAIRS).contains(&(old_count * new_count)) || work > MAX_COMPARED_LINES {
        return Vec::new();
    }
    let added: Vec<_> = added.iter().map(|entry| (entry.file, fingerprint(entry.file))).collect();
    let mut ranked = vec![Vec::new(); 101];
    for Entry { file: old, .. } in removed {
        let old_lines = fingerprint(old);
        for (new, new_lines) in &added {
            let percent = 100 * shared_bytes(&old_lines, new_lines)
                / old.bytes.len().max(new.bytes.len()).max(1) as u64;
            if percent >= MIN_SIMILARITY_PERCENT {
                ranked[100 - percent as usize].push((old.path.as_str(), new.path.as_str()));
            }
        }
    }
    ranked.concat()
}

/// Each line's hash in the high half and its length in the low half, sorted. Empty for a binary file.
fn fingerprint(file: &TemplateFile) -> Vec<u64> {
    let line_print = |line: &str| {
        let mut hasher = DefaultHasher::new();
        hasher.write(line.as_bytes());
        hasher.finish() << 32 | line.len() as u64
    };
    let mut lines: Vec<_> =
        as_text(&file.bytes).unwrap_or_default().split_inclusive('\n').map(line_print).collect();
    lines.sort();
    lines
}

fn shared_bytes(mut a: &[u64], mut b: &[u64]) -> u64 {
    let mut shared = 0;
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b) {
        if x == y {
            shared += x & u64::from(u32::MAX);
        }
        (a, b) = (if x <= y { rest_a } else { a }, if y <= x { rest_b } else { b });
    }
    shared
}
