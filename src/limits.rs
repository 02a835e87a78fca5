//! How much input is read. Each limit lies above real use, and keeps time and memory bounded.

use crate::diagnostic::{Code, Diagnostic};

const MIB: u64 = 1 << 20;

/// An archive, its base64 text, or the contents of a file map. It is held twice: by the caller and here.
pub const INPUT_BYTES: u64 = 56 * MIB;
/// What a gzip stream may unpack to. It is never held in memory as a whole.
pub const UNPACKED_BYTES: u64 = 200 * MIB;
/// Files, folders and links in a source, including those that are left out.
pub const ENTRIES: usize = 100_000;
/// The paths and link targets of those entries, together.
pub const NAME_BYTES: u64 = 16 * MIB;
/// Files and folders in the template itself. Coder's 4 MiB cannot hold more than 8,192.
pub const TEMPLATE_ENTRIES: usize = 10_000;
/// A template that is too large is still read up to this size, so that it can be looked at.
pub const TEMPLATE_BYTES: u64 = 16 * MIB;
/// The tfvars files that are read as values, together.
pub const VALUES_BYTES: u64 = MIB;
pub const PATH_BYTES: usize = 1024;
/// One name in a path. Linux file systems, where Coder unpacks, allow no more.
pub const FILE_NAME_BYTES: usize = 255;
/// Links that lead to further links, as on Linux.
pub const LINK_DEPTH: usize = 40;
/// What Coder's CLI allows for an upload.
pub const DEFAULT_ARCHIVE_BYTES: u64 = MIB;
/// The largest message that Coder sends to a provisioner. It holds the whole upload.
pub const CODER_MESSAGE_BYTES: u64 = 4 * MIB;

/// Why nothing could be read.
pub type Refusal = Box<Diagnostic>;

pub fn exceeded(summary: String, detail: &str) -> Refusal {
    Diagnostic::error(Code::LimitExceeded, summary).detail(detail).into()
}

pub fn check_input(bytes: u64) -> Result<(), Refusal> {
    if bytes <= INPUT_BYTES {
        return Ok(());
    }
    let summary = format!("The input is larger than the limit of {}", format_bytes(INPUT_BYTES));
    Err(exceeded(summary, "Pack only the template's folder."))
}

/// Counts a source's entries and their names against [`ENTRIES`] and [`NAME_BYTES`].
#[derive(Default)]
pub struct EntryCount {
    entries: usize,
    name_bytes: u64,
}

impl EntryCount {
    pub fn add(&mut self, name_bytes: usize) -> Result<(), Refusal> {
        self.entries += 1;
        self.name_bytes += name_bytes as u64;
        let summary = if self.entries > ENTRIES {
            format!("The source has more entries than the limit of {ENTRIES}")
        } else if self.name_bytes > NAME_BYTES {
            format!("The source's paths add up to more than the limit of {}", format_bytes(NAME_BYTES))
        } else {
            return Ok(());
        };
        Err(exceeded(summary, "Give only the template's folder."))
    }
}

/// A size for people to read, such as `1.5 MiB`.
pub fn format_bytes(bytes: u64) -> String {
    let (unit, name) = match bytes {
        ..0x400 => return format!("{bytes} B"),
        0x400..MIB => (1 << 10, "KiB"),
        MIB..0x4000_0000 => (MIB, "MiB"),
        _ => (1 << 30, "GiB"),
    };
    let tenths = bytes.saturating_mul(10).saturating_add(unit / 2) / unit;
    match tenths % 10 {
        0 => format!("{} {name}", tenths / 10),
        digit => format!("{}.{digit} {name}", tenths / 10),
    }
}
