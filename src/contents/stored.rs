//! A tar from Coder, as its provisioner unpacks it (`provisionersdk/tfpath/tfpath.go`).

use std::collections::BTreeMap;

use super::{Contents, Format};
use crate::archive::{Archive, EntryKind};
use crate::limits::{self, Refusal, format_bytes};
use crate::tree::{Excluded, TemplateFile, path};

/// Nothing is filtered, unwrapped or normalized, and tfvars files are files like any other.
pub fn read_stored_archive(bytes: &[u8]) -> Result<Contents, Refusal> {
    let Archive { entries, mut payloads, .. } = Archive::open_stored(bytes)?;
    let (mut positions, mut named, mut excluded, mut total) = (Vec::new(), Vec::new(), Vec::new(), 0_u64);
    for (position, entry) in entries.into_iter().enumerate() {
        let path = path::clean(&entry.name).ok_or_else(|| path::not_local(&entry.name))?;
        match entry.kind {
            EntryKind::Directory => {}
            EntryKind::File { size, executable } if !path.is_empty() => {
                total = total.saturating_add(size);
                positions.push(position);
                named.push((path, executable));
            }
            _ => excluded.push(Excluded { path, reason: "Coder skips links and special files".to_owned() }),
        }
    }
    if total > limits::TEMPLATE_BYTES {
        let summary =
            format!("The version's files exceed the limit of {}", format_bytes(limits::TEMPLATE_BYTES));
        return Err(limits::exceeded(summary, "Coder cannot build a version of more than 4 MiB."));
    }
    let mut slots = BTreeMap::<String, usize>::new();
    let mut unpacked: Vec<(Vec<u8>, bool)> = Vec::new();
    for ((path, executable), mut bytes) in named.into_iter().zip(payloads.read(&positions)?) {
        let Some(&slot) = slots.get(&path) else {
            slots.insert(path, unpacked.len());
            unpacked.push((bytes, executable));
            continue;
        };
        // A repeated name is written over the first without truncating it, and keeps the first mode.
        let first = &mut unpacked[slot].0;
        match first.get_mut(..bytes.len()) {
            Some(start) => start.copy_from_slice(&bytes),
            None => std::mem::swap(first, &mut bytes),
        }
    }
    let files = slots.into_iter().map(|(path, slot)| {
        let (bytes, executable) = std::mem::take(&mut unpacked[slot]);
        TemplateFile::new(path, bytes, executable)
    });
    Ok(Contents::new(Format::Tar, files.collect(), Vec::new(), excluded, Vec::new()))
}
