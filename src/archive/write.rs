//! Writes the tar that is uploaded. Equal files give equal bytes, so Coder stores them once.

use tar::{EntryType, Header};

use super::BLOCK;
use crate::tree::TemplateFile;

/// 2000-01-01. Some tars warn of time zero, and the zips that Coder makes cannot hold it.
const MODIFIED: u64 = 946_684_800;
const NAME_FIELD: usize = 100;
const PREFIX_FIELD: usize = 155;

/// Packs files in the order of their paths, each folder ahead of what it holds, as Coder requires.
pub fn pack(files: &[TemplateFile]) -> Vec<u8> {
    let mut files: Vec<_> = files.iter().collect();
    files.sort_by(|a, b| a.path.cmp(&b.path));
    let size = packed_size(&mut files.iter().map(|file| (file.path.as_str(), file.bytes.len() as u64)));
    let mut tar = Vec::with_capacity(size as usize);
    let mut previous = "";
    for file in files {
        for folder in new_folders(previous, &file.path) {
            append(&mut tar, folder, EntryType::Directory, 0o755, &[]);
        }
        let mode = if file.executable { 0o755 } else { 0o644 };
        append(&mut tar, &file.path, EntryType::Regular, mode, &file.bytes);
        previous = &file.path;
    }
    tar.resize(tar.len() + 2 * BLOCK, 0);
    tar
}

/// The length of what [`pack`] makes of files with these paths and sizes, which are sorted by path.
pub fn packed_size(files: &mut dyn Iterator<Item = (&str, u64)>) -> u64 {
    let blocks = |size: u64| size.div_ceil(BLOCK as u64);
    let header = |name: &str| if split(name).is_some() { 1 } else { 2 + blocks(name.len() as u64 + 1) };
    let (mut total, mut previous) = (2_u64, "");
    for (path, size) in files {
        let headers = new_folders(previous, path).map(header).sum::<u64>() + header(path);
        total = total.saturating_add(headers + blocks(size));
        previous = path;
    }
    total.saturating_mul(BLOCK as u64)
}

/// The folders of `path`, with their closing slash, that the path before it is not in.
fn new_folders<'a>(previous: &str, path: &'a str) -> impl Iterator<Item = &'a str> {
    let shared = previous.bytes().zip(path.bytes()).take_while(|(a, b)| a == b).count();
    path.match_indices('/').filter(move |&(slash, _)| slash >= shared).map(|(slash, _)| &path[..=slash])
}

/// A path as ustar's prefix and name, if it fits them.
fn split(path: &str) -> Option<(&str, &str)> {
    if path.len() <= NAME_FIELD {
        return Some(("", path));
    }
    let searched = &path.as_bytes()[..(path.len() - 1).min(PREFIX_FIELD + 1)];
    let slash = searched.iter().rposition(|&byte| byte == b'/')?;
    Some((&path[..slash], &path[slash + 1..])).filter(|(_, name)| name.len() <= NAME_FIELD)
}

fn append(tar: &mut Vec<u8>, path: &str, kind: EntryType, mode: u32, bytes: &[u8]) {
    let mut header = if kind == EntryType::GNULongName { Header::new_gnu() } else { Header::new_ustar() };
    let (prefix, name) = split(path).unwrap_or_else(|| {
        // GNU's long names rather than pax, which has broken Coder's web editor.
        append(tar, "././@LongLink", EntryType::GNULongName, 0o644, &[path.as_bytes(), &[0]].concat());
        header = Header::new_gnu();
        ("", &path[..path.floor_char_boundary(NAME_FIELD)])
    });
    header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
    if let Some(ustar) = header.as_ustar_mut() {
        ustar.prefix[..prefix.len()].copy_from_slice(prefix.as_bytes());
    }
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_uid(0);
    header.set_gid(0);
    header.set_mtime(MODIFIED);
    header.set_size(bytes.len() as u64);
    header.set_cksum();
    tar.extend_from_slice(header.as_bytes());
    tar.extend_from_slice(bytes);
    tar.resize(tar.len().next_multiple_of(BLOCK), 0);
}
