//! Holds a template to the size that Coder takes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::rules;
use super::walk::Picked;
use crate::archive::write::packed_size;
use crate::diagnostic::Term::{Exclude, SizeLimit};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, CODER_MESSAGE_BYTES, Refusal, format_bytes};
use crate::tree::path::quote;

const LISTED: usize = 5;
const TAR_BLOCK: u64 = 512;

/// The size that the upload must stay under.
pub fn upload_limit(max_archive_bytes: Option<f64>) -> Result<u64, Refusal> {
    let Some(given) = max_archive_bytes else { return Ok(limits::DEFAULT_ARCHIVE_BYTES) };
    if given.fract() == 0.0 && (1.0..=CODER_MESSAGE_BYTES as f64).contains(&given) {
        return Ok(given as u64);
    }
    let summary = format!("{SizeLimit} must be a whole number from 1 to {CODER_MESSAGE_BYTES}");
    Err(Diagnostic::error(Code::InvalidOption, summary)
        .detail("Coder cannot send more than 4 MiB to a provisioner.")
        .attribute("maxArchiveBytes")
        .into())
}

fn total<'a>(files: impl Iterator<Item = &'a Picked>) -> u64 {
    files.fold(0, |total, file| total.saturating_add(file.size))
}

/// Judges files, sorted by path, before any is read. A template that is too large is refused
/// outright only where reading or parsing it would be costly.
pub fn check(files: &[Picked], limit: u64) -> Result<Option<Diagnostic>, Refusal> {
    if total(files.iter().filter(|file| file.holds_values)) > limits::VALUES_BYTES {
        let summary =
            format!("The tfvars files are larger than the limit of {}", format_bytes(limits::VALUES_BYTES));
        return Err(limits::exceeded(
            summary,
            "Put large data in a file of the template, and read it with file().",
        ));
    }
    let uploaded = || files.iter().filter(|file| !file.holds_values);
    let packed = packed_size(&mut uploaded().map(|file| (file.path.as_str(), file.size)));
    if packed < limit {
        return Ok((packed > CODER_MESSAGE_BYTES / 4 * 3).then(|| near_ceiling(packed)));
    }
    let error = too_large(uploaded().collect(), packed, limit);
    let parsed = uploaded().filter(|file| rules::is_terraform(crate::tree::path::file_name(&file.path)));
    if packed > limits::TEMPLATE_BYTES || total(parsed) > limit.max(limits::DEFAULT_ARCHIVE_BYTES) {
        return Err(error.into());
    }
    Ok(Some(error))
}

fn near_ceiling(packed: u64) -> Diagnostic {
    Diagnostic::warning(Code::NearSizeCeiling, format!("The template packs to {}", format_bytes(packed)))
        .detail(
            "Each workspace build carries the template and the workspace's Terraform state in one message \
         of at most 4 MiB, so builds may fail although the template imports.",
        )
}

/// The deepest folder that takes most of the room, and has too many files to list.
fn bulky_folder<'a>(files: &[&'a Picked]) -> Option<(&'a str, u64)> {
    let room = |file: &Picked| file.size.div_ceil(TAR_BLOCK).saturating_add(1).saturating_mul(TAR_BLOCK);
    let mut folders = BTreeMap::<&str, (u64, usize)>::new();
    let mut whole = 0u64;
    for file in files {
        whole = whole.saturating_add(room(file));
        for (end, _) in file.path.match_indices('/') {
            let (size, count) = folders.entry(&file.path[..end]).or_default();
            (*size, *count) = (size.saturating_add(room(file)), *count + 1);
        }
    }
    let bulky = folders.into_iter().filter(|&(_, (size, count))| size > whole / 4 * 3 && count > LISTED);
    bulky.map(|(folder, (size, _))| (folder, size)).next_back()
}

fn too_large(mut files: Vec<&Picked>, packed: u64, limit: u64) -> Diagnostic {
    let count = files.len();
    let mut detail = String::new();
    if let Some((folder, size)) = bulky_folder(&files) {
        detail += &format!("The folder {} takes {} of that.\n", quote(folder), format_bytes(size));
    }
    detail += "Its largest files:\n";
    files.sort_by_key(|file| Reverse(file.size));
    for file in files.iter().take(LISTED) {
        detail += &format!("  {:>9}  {}\n", format_bytes(file.size), quote(&file.path));
    }
    if count as u64 * 1024 > packed / 2 {
        detail += &format!("It has {count} files, and each takes at least 512 bytes more in a tar.\n");
    }
    detail += &format!(
        "Leave files out with {Exclude}, or have the workspace's image or startup script fetch them."
    );
    detail += &if packed < CODER_MESSAGE_BYTES {
        format!(" Or raise {SizeLimit}: Coder takes up to 4 MiB.")
    } else {
        format!(" Raising {SizeLimit} goes only to Coder's ceiling of 4 MiB.")
    };
    let (size, limit) = match (format_bytes(packed), format_bytes(limit)) {
        (size, rounded) if size == rounded => {
            (format!("{packed} bytes"), format!("{rounded} (less than {limit} bytes)"))
        }
        rounded => rounded,
    };
    let summary = format!("The template is too large: as a tar it takes {size}, and the limit is {limit}");
    Diagnostic::error(Code::TooLarge, summary).detail(detail)
}
