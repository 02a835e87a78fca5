//! Reads a zip from its central directory, and unpacks only the entries that are asked for.

use flate2::{Decompress, FlushDecompress, Status};
use rawzip::extra_fields::ExtraFieldId;
use rawzip::{
    CompressionMethod, CreatorSystem, ErrorKind, ZipArchive, ZipArchiveEntryWayfinder, ZipFileHeaderRecord,
    ZipSliceArchive,
};

use super::{
    Archive, Container, Entry, EntryKind, Payloads, admit, damaged, is_executable, path_too_long, truncated,
};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, EntryCount, Refusal};
use crate::tree::path::quote;
use zlib_rs::crc32::crc32;

/// The upper half of code page 437, which the zip specification prescribes for names not marked as UTF-8.
const CP437: &str = "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐\
                     └┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u{a0}";

const SPLIT_SIGNATURE: &[u8] = b"PK\x07\x08";
const TYPE_MASK: u32 = 0o170_000;
const DOS_DIRECTORY: u32 = 0x10;

pub fn open<'a>(bytes: &'a [u8]) -> Result<Archive<'a>, Refusal> {
    if bytes.starts_with(SPLIT_SIGNATURE) && ZipArchive::from_slice(bytes).is_err() {
        return Err(damaged("It is one part of a split zip."));
    }
    let corrupt = || damaged("The zip's list of entries is corrupt.");
    let zip = ZipArchive::from_slice(bytes).map_err(|error| match error.kind() {
        ErrorKind::MissingEndOfCentralDirectory | ErrorKind::Eof => truncated(),
        _ => corrupt(),
    })?;
    let mut files = Files { zip: zip.clone(), members: Vec::new(), inflater: Decompress::new(false) };
    let (mut entries, mut entry_count, mut unclaimed) =
        (Vec::new(), EntryCount::default(), bytes.len() as u64);
    let mut start = zip.directory_offset();
    for record in zip.entries() {
        let record = record.map_err(|_| corrupt())?;
        start = start.min(record.local_header_offset());
        // Entries that share data could have the same bytes unpacked without end.
        unclaimed = (unclaimed.checked_sub(record.compressed_size_hint()))
            .ok_or_else(|| damaged("Its entries claim more data than it holds."))?;
        // A name has no checksum, but is stored twice.
        let local = zip.get_entry(record.wayfinder()).map_err(|_| corrupt())?.local_header();
        if !same_name(local.file_path().as_bytes(), record.file_path().as_bytes()) {
            return Err(corrupt());
        }
        let name = name(&record).replace('\\', "/");
        files.members.push(Member {
            name: name.clone(),
            place: record.wayfinder(),
            method: record.compression_method(),
            encrypted: record.flags().is_encrypted(),
            crc: record.crc32(),
        });
        let entry = Entry { kind: files.kind(&record, &name)?, name };
        admit(&entry, &mut entry_count)?;
        entries.push(entry);
    }
    // In a zip that is cut short, the last directory may be that of another zip stored inside it.
    if start > SPLIT_SIGNATURE.len() as u64 {
        return Err(truncated());
    }
    // Writers without zip64 let the 16-bit count wrap around.
    if entries.len() as u16 != zip.entries_hint() as u16 && zip.entries_hint() != 0xffff {
        return Err(corrupt());
    }
    Ok(Archive { container: Container::Zip, entries, payloads: Box::new(files) })
}

/// Some Windows writers differ between the two copies in code page or separator.
fn same_name(local: &[u8], central: &[u8]) -> bool {
    let separator = |byte| b"/\\".contains(byte);
    let same = |(a, b)| a == b || (separator(a) && separator(b));
    let in_code_pages = || str::from_utf8(local).is_err() && str::from_utf8(central).is_err();
    local.len() == central.len() && (local.iter().zip(central).all(same) || in_code_pages())
}

fn name(record: &ZipFileHeaderRecord) -> String {
    let stored = record.file_path().as_bytes();
    // Info-ZIP and WinZip add the name in UTF-8, after a version and the checksum of the stored name.
    let unicode = (record.extra_fields().find(|(id, _)| *id == ExtraFieldId::INFO_ZIP_UNICODE_PATH))
        .and_then(|(_, field)| field.strip_prefix(&[1])?.strip_prefix(&crc32(0, stored).to_le_bytes()))
        .filter(|name| !name.is_empty());
    // macOS and most Unix tools write UTF-8 without marking it.
    if unicode.is_some() || record.flags().is_utf8() || str::from_utf8(stored).is_ok() {
        return String::from_utf8_lossy(unicode.unwrap_or(stored)).into_owned();
    }
    let upper: Vec<char> = CP437.chars().collect();
    stored.iter().map(|&byte| if byte < 128 { byte.into() } else { upper[usize::from(byte - 128)] }).collect()
}

struct Member {
    name: String,
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    encrypted: bool,
    crc: u32,
}

struct Files<'a> {
    zip: ZipSliceArchive<&'a [u8]>,
    members: Vec<Member>,
    inflater: Decompress,
}

impl Files<'_> {
    /// The kind of the member that was added last.
    fn kind(&mut self, record: &ZipFileHeaderRecord, name: &str) -> Result<EntryKind, Refusal> {
        let attributes = record.external_attributes();
        let size = record.uncompressed_size_hint();
        let mode = match record.version_made_by().creator_system() {
            CreatorSystem::UNIX | CreatorSystem::MACOS => attributes >> 16,
            _ => 0,
        };
        let marked_as_folder = mode & TYPE_MASK == 0o040_000 || attributes & DOS_DIRECTORY != 0;
        Ok(match mode & TYPE_MASK {
            _ if name.ends_with('/') || (marked_as_folder && size == 0) => EntryKind::Directory,
            0o120_000 if size > limits::PATH_BYTES as u64 => return Err(path_too_long(name)),
            0o120_000 => EntryKind::Symlink(
                String::from_utf8_lossy(&self.unpack(self.members.len() - 1)?).into_owned(),
            ),
            // What Info-ZIP read from a pipe has the pipe's type, and is a file all the same.
            0o010_000 | 0o020_000 | 0o060_000 | 0o140_000 if size == 0 => EntryKind::Special,
            _ => EntryKind::File { size, executable: is_executable(mode) },
        })
    }

    fn unpack(&mut self, position: usize) -> Result<Vec<u8>, Refusal> {
        let member = &self.members[position];
        let name = || quote(&member.name);
        if member.encrypted {
            return Err(Diagnostic::error(Code::UnsupportedFormat, "The zip is encrypted")
                .detail(format!("{} needs a password. Pack it again without one.", name()))
                .into());
        }
        let corrupt =
            || damaged(&format!("The data of {} is corrupt, or does not match its checksum.", name()));
        let entry = self.zip.get_entry(member.place).map_err(|_| corrupt())?;
        let size = member.place.uncompressed_size_hint() as usize;
        let bytes = match member.method {
            CompressionMethod::STORE if entry.data().len() == size => entry.data().to_vec(),
            CompressionMethod::STORE => return Err(corrupt()),
            CompressionMethod::DEFLATE if entry.data().is_empty() => Vec::new(),
            CompressionMethod::DEFLATE => {
                // The spare room shows an entry that understates its size, and keeps zlib on its fast path.
                let mut bytes = Vec::with_capacity(size + 300);
                self.inflater.reset(false);
                match self.inflater.decompress_vec(entry.data(), &mut bytes, FlushDecompress::Finish) {
                    Ok(Status::StreamEnd) => bytes,
                    _ => return Err(corrupt()),
                }
            }
            other => {
                let method = other.name().unwrap_or("an unknown method").to_ascii_lowercase();
                return Err(Diagnostic::error(
                    Code::UnsupportedFormat,
                    format!("The zip is compressed with {method}"),
                )
                .detail(format!(
                    "{} cannot be unpacked. Pack it again with deflate, the usual method.",
                    name()
                ))
                .into());
            }
        };
        if bytes.len() == size && crc32(0, &bytes) == member.crc { Ok(bytes) } else { Err(corrupt()) }
    }
}

impl Payloads for Files<'_> {
    fn read(&mut self, positions: &[usize]) -> Result<Vec<Vec<u8>>, Refusal> {
        positions.iter().map(|&position| self.unpack(position)).collect()
    }
}
