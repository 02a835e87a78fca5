//! Line-by-line comparison. The core has no clock, so its cost is bounded by counting.

use std::ops::Range;

use imara_diff::{Algorithm, InternedInput};
use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::terraform::MASK;

const CONTEXT_LINES: usize = 3;
/// Of one side of one file.
const MAX_FILE_LINES: usize = 200_000;
/// In the hunks of all files together.
const MAX_SHOWN_LINES: usize = 200_000;
/// For all files together, where searching `n` lines for the shortest edit counts as `n * sqrt(n)`.
const MAX_SEARCH_WORK: u64 = 30_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum LineKind {
    Context,
    Added,
    Removed,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DiffLine {
    pub kind: LineKind,
    /// With secrets masked, and without its line feed. A carriage return stays.
    pub text: String,
    /// The line's number in the old file, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<usize>,
    /// The line's number in the new file, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<usize>,
    /// Set on a last line that has no line feed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_newline: bool,
}

/// Changed lines with three lines of context. The numbers are those of a unified diff's `@@` line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Hunk {
    pub before_start: usize,
    pub before_count: usize,
    pub after_start: usize,
    pub after_count: usize,
    pub lines: Vec<DiffLine>,
}

/// A file's bytes, and the same lines with secrets masked.
#[derive(Clone, Copy)]
pub struct Text<'a> {
    pub real: &'a [u8],
    pub shown: &'a [u8],
}

struct Lines<'a> {
    real: Vec<&'a [u8]>,
    shown: Vec<&'a [u8]>,
}

impl<'a> Lines<'a> {
    fn new(text: Text<'a>) -> Option<Self> {
        let split = |bytes: &'a [u8]| {
            bytes.split_inclusive(|&b| b == b'\n').take(MAX_FILE_LINES + 1).collect::<Vec<_>>()
        };
        Some(Self { real: split(text.real), shown: split(text.shown) })
            .filter(|lines| lines.real.len() <= MAX_FILE_LINES)
    }

    /// What to show for a line that holds part of a secret.
    fn masked(&self, index: usize) -> Option<&'a [u8]> {
        let shown = self.shown.get(index).copied().unwrap_or_default();
        (shown != self.real[index])
            .then(|| if shown.trim_ascii().is_empty() { MASK.as_bytes() } else { shown })
    }
}

/// Old lines and the new lines that replace them.
type Edit = (Range<usize>, Range<usize>);

/// What is left of the limits that all files share.
pub struct Differ {
    lines_left: usize,
    work_left: u64,
}

impl Differ {
    pub fn new() -> Self {
        Self { lines_left: MAX_SHOWN_LINES, work_left: MAX_SEARCH_WORK }
    }

    /// `None` when the file has too many lines, or its hunks would.
    pub fn hunks(&mut self, before: Text, after: Text) -> Option<Vec<Hunk>> {
        let (before, after) = (Lines::new(before)?, Lines::new(after)?);
        let edits = self.edits(&before.real, &after.real);
        let groups: Vec<_> = edits.chunk_by(|a, b| b.0.start - a.0.end <= 2 * CONTEXT_LINES).collect();
        let size = |group: &&[Edit]| {
            extent(group, before.real.len()).0.len() + group.iter().map(|(_, new)| new.len()).sum::<usize>()
        };
        self.lines_left = self.lines_left.checked_sub(groups.iter().map(size).sum())?;
        Some(groups.iter().map(|group| hunk(group, &before, &after)).collect())
    }

    /// Once the work is spent, all between the first and the last difference counts as replaced.
    fn edits(&mut self, before: &[&[u8]], after: &[&[u8]]) -> Vec<Edit> {
        let head = before.iter().zip(after).take_while(|(old, new)| old == new).count();
        let tails = before[head..].iter().rev().zip(after[head..].iter().rev());
        let tail = tails.take_while(|(old, new)| old == new).count();
        let (old, new) = (head..before.len() - tail, head..after.len() - tail);
        let searched = if old.is_empty() || new.is_empty() { 0 } else { (old.len() + new.len()) as u64 };
        let Some(work_left) = self.work_left.checked_sub(searched * searched.isqrt()) else {
            return vec![(old, new)];
        };
        self.work_left = work_left;
        let mut input = InternedInput::default();
        input.update_before(before.iter().copied());
        input.update_after(after.iter().copied());
        let mut diff = imara_diff::Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_lines(&input);
        let widen = |range: Range<u32>| range.start as usize..range.end as usize;
        diff.hunks().map(|hunk| (widen(hunk.before), widen(hunk.after))).collect()
    }
}

/// The lines that a group of edits covers on each side, context included.
fn extent(group: &[Edit], old_length: usize) -> Edit {
    let (first, last) = (&group[0], &group[group.len() - 1]);
    let (above, below) = (CONTEXT_LINES.min(first.0.start), CONTEXT_LINES.min(old_length - last.0.end));
    (first.0.start - above..last.0.end + below, first.1.start - above..last.1.end + below)
}

fn hunk(group: &[Edit], before: &Lines, after: &Lines) -> Hunk {
    let line = |kind, old: Option<usize>, new: Option<usize>| {
        let real =
            old.map(|index| before.real[index]).or(new.map(|index| after.real[index])).unwrap_or_default();
        // An unchanged line may be part of a secret on one side only.
        let shown = new.and_then(|index| after.masked(index)).or_else(|| before.masked(old?)).unwrap_or(real);
        DiffLine {
            kind,
            text: String::from_utf8_lossy(shown.strip_suffix(b"\n").unwrap_or(shown)).into_owned(),
            before: old.map(|index| index + 1),
            after: new.map(|index| index + 1),
            no_newline: !real.ends_with(b"\n"),
        }
    };
    let (old, new) = extent(group, before.real.len());
    let mut lines = Vec::new();
    let mut next = (old.start, new.start);
    for (removed, added) in group.iter().cloned().chain([(old.end..old.end, new.end..new.end)]) {
        let context = (next.0..removed.start).zip(next.1..);
        next = (removed.end, added.end);
        lines.extend(context.map(|(old, new)| line(LineKind::Context, Some(old), Some(new))));
        lines.extend(removed.map(|index| line(LineKind::Removed, Some(index), None)));
        lines.extend(added.map(|index| line(LineKind::Added, None, Some(index))));
    }
    // An empty range is named by the line before it.
    let start = |range: &Range<usize>| range.start + usize::from(!range.is_empty());
    Hunk {
        before_start: start(&old),
        before_count: old.len(),
        after_start: start(&new),
        after_count: new.len(),
        lines,
    }
}
