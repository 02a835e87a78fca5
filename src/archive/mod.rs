//! Tar, gzipped tar and zip as lists of entries. What the names mean is left to `contents`.

mod gzip;
mod sparse;
mod tar;
pub mod write;
mod zip;

use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, EntryCount, Refusal};
use crate::tree::path::quote;

#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    Tar,
    TarGz,
    Zip,
}

/// A tar is made of blocks of this size.
const BLOCK: usize = 512;

pub struct Entry {
    /// As stored, with U+FFFD in place of bytes that are not text.
    pub name: String,
    pub kind: EntryKind,
}

#[derive(Clone)]
pub enum EntryKind {
    File {
        size: u64,
        executable: bool,
    },
    Directory,
    /// The target starts at the link's folder.
    Symlink(String),
    /// The target starts at the archive's root.
    HardLink(String),
    /// A device, pipe or socket.
    Special,
}

/// Gives the bytes of files, so that those that are not needed are never unpacked or held.
pub trait Payloads {
    /// Reads each of the file entries at these positions, which ascend. The caller bounds their sizes.
    fn read(&mut self, positions: &[usize]) -> Result<Vec<Vec<u8>>, Refusal>;
}

impl Payloads for Vec<Vec<u8>> {
    fn read(&mut self, positions: &[usize]) -> Result<Vec<Vec<u8>>, Refusal> {
        Ok(positions.iter().map(|&position| self[position].clone()).collect())
    }
}

pub struct Archive<'a> {
    pub container: Container,
    pub entries: Vec<Entry>,
    pub payloads: Box<dyn Payloads + 'a>,
}

impl<'a> Archive<'a> {
    /// Tells the format from the bytes, and lists the entries.
    pub fn open(bytes: &'a [u8]) -> Result<Self, Refusal> {
        limits::check_input(bytes.len() as u64)?;
        // A tar starts with a file's name, which may look like any signature, so its checksum decides first.
        if tar::starts_archive(bytes) {
            tar::open(bytes, Container::Tar, tar::Dialect::Any)
        } else if bytes.starts_with(gzip::SIGNATURE) {
            tar::open(bytes, Container::TarGz, tar::Dialect::Any)
        } else if bytes.starts_with(b"PK") && bytes.get(2).is_some_and(|&kind| kind < 8) {
            zip::open(bytes)
        } else if bytes.get(257..262) == Some(b"ustar") {
            Err(if bytes.len() < BLOCK { truncated() } else { damaged("Its first header is corrupt.") })
        } else {
            Err(unsupported("The input", bytes))
        }
    }

    /// Lists a plain tar as Coder's provisioner sees it.
    pub fn open_stored(bytes: &'a [u8]) -> Result<Self, Refusal> {
        limits::check_input(bytes.len() as u64)?;
        tar::open(bytes, Container::Tar, tar::Dialect::Provisioner)
    }
}

/// Git's rule: the owner's bit decides.
fn is_executable(mode: u32) -> bool {
    mode & 0o100 != 0
}

/// Counts an entry against the limits on their number and their names.
pub fn admit(entry: &Entry, entry_count: &mut EntryCount) -> Result<(), Refusal> {
    let target = match &entry.kind {
        EntryKind::Symlink(target) | EntryKind::HardLink(target) => target.as_str(),
        _ => "",
    };
    match [entry.name.trim_end_matches('/'), target].iter().find(|path| path.len() > limits::PATH_BYTES) {
        Some(path) => Err(path_too_long(path)),
        None => entry_count.add(entry.name.len() + target.len()),
    }
}

pub fn path_too_long(path: &str) -> Refusal {
    let start = quote(&path[..path.floor_char_boundary(80)]);
    let summary = format!("A path is longer than the limit of {} bytes", limits::PATH_BYTES);
    limits::exceeded(summary, &format!("It starts with {start}."))
}

fn truncated() -> Refusal {
    Diagnostic::error(Code::ArchiveDamaged, "The archive is truncated")
        .detail("It ends too early, as after an interrupted download. Download or pack it again.")
        .into()
}

fn damaged(cause: &str) -> Refusal {
    Diagnostic::error(Code::ArchiveDamaged, "The archive is damaged")
        .detail(format!("{cause} Download or pack it again."))
        .into()
}

const SIGNATURES: &[(&[u8], &str)] = &[
    (b"\xfd7zXZ\0", "compressed with xz"),
    (b"BZh", "compressed with bzip2"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd"),
    (b"\x04\x22\x4d\x18", "compressed with lz4"),
    (b"LZIP", "compressed with lzip"),
    (b"\x5d\0\0", "compressed with lzma"),
    (b"\x1f\x9d", "compressed with compress (.Z)"),
    (gzip::SIGNATURE, "compressed with gzip a second time"),
    (b"PK\x03\x04", "a zip"),
    (b"7z\xbc\xaf\x27\x1c", "a 7z archive"),
    (b"Rar!", "a RAR archive"),
    (b"Salted__", "encrypted with OpenSSL"),
    (b"age-encryption.org/", "encrypted with age"),
    (b"-----BEGIN PGP MESSAGE", "encrypted with PGP"),
    (b"version https://git-lfs", "a Git LFS pointer, which `git lfs pull` replaces with the file"),
    (b"H4sI", "base64 text"),
    (b"UEsDB", "base64 text"),
    (b"\xff\xfe", "UTF-16 text, which is what `>` in Windows PowerShell makes of binary output"),
    (b"<", "a web page or XML, such as a sign-in or error page saved by a download"),
    (b"{", "JSON, such as an error saved by a download"),
];

/// Says what the bytes are instead, where their start tells.
fn unsupported(subject: &str, bytes: &[u8]) -> Refusal {
    let start = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    let summary = match SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature)) {
        Some((_, what)) => format!("{subject} is {what}"),
        None if bytes.is_empty() => format!("{subject} is empty"),
        None => format!("{subject} is not in a known archive format"),
    };
    Diagnostic::error(Code::UnsupportedFormat, summary)
        .detail("An archive must be a tar, a gzipped tar or a zip. Pack it as one, or give the directory.")
        .into()
}
