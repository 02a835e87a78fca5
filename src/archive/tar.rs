//! Reads v7, ustar, GNU and pax tars as a stream.
//!
//! The `tar` crate decodes each header. Its own iterator is not used, because it buffers extended
//! headers of any size and hands out pax sparse files in their stored form.

use std::io::{self, BufRead, BufReader, Read};

use tar::{GnuExtSparseHeader, GnuSparseHeader, Header};

use super::sparse::{Sparse, decimal};
use super::{
    Archive, BLOCK, Container, Entry, EntryKind, Payloads, admit, damaged, gzip, is_executable, truncated,
    unsupported,
};
use crate::limits::{self, EntryCount, Refusal, format_bytes};

/// Files are kept while listing until they add up to this, which spares a template a second pass.
const KEPT_BYTES: u64 = limits::CODER_MESSAGE_BYTES;
/// The long names, pax records and sparse maps of one entry, and of all.
const EXTENSION_BYTES: u64 = 1 << 20;
const ALL_EXTENSION_BYTES: u64 = 32 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    Any,
    /// Stops at the closing blocks, and takes only entries of the regular type for files.
    Provisioner,
}

pub fn starts_archive(bytes: &[u8]) -> bool {
    bytes
        .get(..BLOCK)
        .is_some_and(|block| block == [0; BLOCK] || has_checksum(Header::from_byte_slice(block)))
}

fn has_checksum(header: &Header) -> bool {
    fn sum(bytes: &[u8; BLOCK], value: impl Fn(u8) -> i32) -> i32 {
        let part = |bytes: &[u8]| bytes.iter().map(|&byte| value(byte)).sum::<i32>();
        part(&bytes[..148]) + part(b"        ") + part(&bytes[156..])
    }
    let bytes = header.as_bytes();
    // Some old writers summed signed bytes.
    header.cksum().is_ok_and(|stated| {
        stated as i32 == sum(bytes, i32::from) || stated as i32 == sum(bytes, |byte| i32::from(byte as i8))
    })
}

pub fn open<'a>(bytes: &'a [u8], container: Container, dialect: Dialect) -> Result<Archive<'a>, Refusal> {
    let mut files = Files { bytes, container, dialect, kept: Vec::new() };
    let mut stream = files.stream();
    let (mut entries, mut entry_count, mut room) = (Vec::new(), EntryCount::default(), KEPT_BYTES);
    while let Some((entry, data)) = stream.next_entry()? {
        admit(&entry, &mut entry_count)?;
        let keep = matches!(entry.kind, EntryKind::File { .. }) && data.memory() <= room;
        if keep {
            room -= data.memory();
        }
        files.kept.push(stream.finish_entry(data, keep)?);
        entries.push(entry);
    }
    Ok(Archive { container, entries, payloads: Box::new(files) })
}

struct Files<'a> {
    bytes: &'a [u8],
    container: Container,
    dialect: Dialect,
    kept: Vec<Option<Vec<u8>>>,
}

impl<'a> Files<'a> {
    fn stream(&self) -> Stream<'a> {
        let input: Box<dyn BufRead> = match self.container {
            Container::TarGz => Box::new(BufReader::with_capacity(1 << 17, gzip::Members::new(self.bytes))),
            _ => Box::new(self.bytes),
        };
        Stream { input, dialect: self.dialect, offset: 0, extension_bytes: 0 }
    }
}

impl Payloads for Files<'_> {
    fn read(&mut self, positions: &[usize]) -> Result<Vec<Vec<u8>>, Refusal> {
        let missing: Vec<_> = positions.iter().filter(|&&position| self.kept[position].is_none()).collect();
        if let Some(&&last) = missing.last() {
            let mut stream = self.stream();
            for position in 0..=last {
                let (_, data) = stream.next_entry()?.ok_or_else(truncated)?;
                if let Some(bytes) = stream.finish_entry(data, missing.binary_search(&&position).is_ok())? {
                    self.kept[position] = Some(bytes);
                }
            }
        }
        positions.iter().map(|&position| self.kept[position].take().ok_or_else(truncated)).collect()
    }
}

/// What follows an entry's header.
struct Data {
    stored: u64,
    sparse: Option<Sparse>,
}

impl Data {
    fn size(&self) -> u64 {
        self.sparse.as_ref().map_or(self.stored, |sparse| sparse.size)
    }

    fn memory(&self) -> u64 {
        self.size().max(self.stored)
    }
}

/// What extended headers say of the entry that follows them.
#[derive(Default)]
struct Overrides {
    name: Option<String>,
    sparse_name: Option<String>,
    target: Option<String>,
    size: Option<u64>,
    sparse: Option<Sparse>,
}

impl Overrides {
    /// Takes in records of the form `<length> <key>=<value>\n`. `None` means that one is malformed.
    fn pax(&mut self, mut records: &[u8]) -> Option<()> {
        while records.first().is_some_and(|&byte| byte != 0) {
            let space = records.iter().position(|&byte| byte == b' ')?;
            let length = usize::try_from(decimal(&records[..space])?).ok()?;
            let record = records.split_off(..length)?.get(space + 1..)?.strip_suffix(b"\n")?;
            let equals = record.iter().position(|&byte| byte == b'=')?;
            match (&record[..equals], &record[equals + 1..]) {
                (_, b"") => {}
                (b"path", value) => self.name = Some(text(value)),
                (b"linkpath", value) => self.target = Some(text(value)),
                (b"size", value) => self.size = Some(decimal(value)?),
                (b"GNU.sparse.name", value) => self.sparse_name = Some(text(value)),
                (key, value) => {
                    if let Some(key) = key.strip_prefix(b"GNU.sparse.") {
                        self.sparse.get_or_insert_default().record(key, value)?;
                    }
                }
            }
        }
        Some(())
    }
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).trim_end_matches('\0').to_owned()
}

fn from_io(error: io::Error) -> Refusal {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => truncated(),
        io::ErrorKind::QuotaExceeded => limits::exceeded(
            format!("The gzip stream has more members than the limit of {}", limits::ENTRIES),
            "",
        ),
        _ => damaged("Its gzip data is corrupt, or does not match its checksum."),
    }
}

struct Stream<'a> {
    input: Box<dyn BufRead + 'a>,
    dialect: Dialect,
    offset: u64,
    extension_bytes: u64,
}

impl Stream<'_> {
    /// Reads up to an entry's data, which `finish_entry` must then take.
    fn next_entry(&mut self) -> Result<Option<(Entry, Data)>, Refusal> {
        let mut overrides = Overrides::default();
        let mut pending = false;
        let mut used = 0;
        loop {
            let Some(header) = self.header()? else {
                return if pending { Err(truncated()) } else { Ok(None) };
            };
            let flag = header.as_old().linkflag[0];
            if !b"LKxXgV".contains(&flag) {
                return self.entry(&header, overrides, used).map(Some);
            }
            // A volume label leaves its size blank.
            let size = if flag == b'V' { 0 } else { header.entry_size().map_err(|_| self.corrupt())? };
            self.count_extension(&mut used, size)?;
            let bytes = self.finish_entry(Data { stored: size, sparse: None }, true)?.unwrap_or_default();
            match flag {
                b'L' => overrides.name = Some(text(&bytes)),
                b'K' => overrides.target = Some(text(&bytes)),
                b'x' | b'X' => overrides.pax(&bytes).ok_or_else(|| self.corrupt())?,
                _ => continue,
            }
            pending = true;
        }
    }

    fn entry(&mut self, header: &Header, overrides: Overrides, used: u64) -> Result<(Entry, Data), Refusal> {
        let flag = header.as_old().linkflag[0];
        let name = overrides.sparse_name.or(overrides.name).unwrap_or_else(|| text(&header.path_bytes()));
        let target = overrides.target.unwrap_or_else(|| text(&header.link_name_bytes().unwrap_or_default()));
        let stored = match flag {
            // These have no data, whatever size they state.
            b'1'..=b'6' => 0,
            _ => overrides.size.or_else(|| header.entry_size().ok()).ok_or_else(|| self.corrupt())?,
        };
        let sparse = if flag == b'S' { Some(self.gnu_sparse(header, used)?) } else { overrides.sparse };
        let data = Data { stored, sparse };
        // The stored form is read whole, so it may exceed the file only by its map.
        if data.stored > data.size().saturating_add(EXTENSION_BYTES) {
            return Err(self.corrupt());
        }
        let kind = match flag {
            b'1' => EntryKind::HardLink(target),
            b'2' => EntryKind::Symlink(target),
            b'3' | b'4' | b'6' => EntryKind::Special,
            b'5' | b'D' => EntryKind::Directory,
            // Before ustar, a closing slash was all that marked a folder.
            b'0' | 0 if name.ends_with('/') => EntryKind::Directory,
            b'M' => return Err(damaged("It is one volume of several.")),
            _ if self.dialect == Dialect::Provisioner && !matches!(flag, b'0' | 0) => EntryKind::Special,
            // POSIX has readers take any other type for a file.
            _ => EntryKind::File { size: data.size(), executable: header.mode().is_ok_and(is_executable) },
        };
        Ok((Entry { name, kind }, data))
    }

    fn gnu_sparse(&mut self, header: &Header, mut used: u64) -> Result<Sparse, Refusal> {
        fn numbers(runs: &[GnuSparseHeader]) -> impl Iterator<Item = Option<u64>> {
            runs.iter().filter(|run| !run.is_empty()).flat_map(|run| [run.offset().ok(), run.length().ok()])
        }
        let gnu = header.as_gnu().ok_or_else(|| self.corrupt())?;
        let mut map: Vec<_> = numbers(&gnu.sparse).collect();
        let mut extended = gnu.is_extended();
        while extended {
            let mut more = GnuExtSparseHeader::new();
            self.count_extension(&mut used, 0)?;
            self.advance(BLOCK as u64)?;
            self.input.read_exact(more.as_mut_bytes()).map_err(from_io)?;
            map.extend(numbers(more.sparse()));
            extended = more.is_extended();
        }
        let (size, map) =
            gnu.real_size().ok().zip(map.into_iter().collect()).ok_or_else(|| self.corrupt())?;
        Ok(Sparse { size, map, map_in_data: false })
    }

    /// The next header. Closing blocks are optional, and what follows them is read on, so that
    /// nothing is lost from tars joined with `cat`.
    fn header(&mut self) -> Result<Option<Header>, Refusal> {
        let mut block = Vec::with_capacity(BLOCK);
        let mut zero_blocks = 0;
        loop {
            block.clear();
            (&mut self.input).take(BLOCK as u64).read_to_end(&mut block).map_err(from_io)?;
            if self.offset == 0 && !starts_archive(&block) {
                // Corrupt deflate data can decode to anything, which only the checksum at the end reveals.
                io::copy(&mut (&mut self.input).take(KEPT_BYTES), &mut io::sink()).map_err(from_io)?;
                return Err(unsupported("The data inside", &block));
            }
            if block.len() < BLOCK {
                return if block.is_empty() || zero_blocks > 0 { Ok(None) } else { Err(truncated()) };
            }
            self.advance(BLOCK as u64)?;
            if !is_zero(&block) {
                let header = Header::from_byte_slice(&block);
                let intact = zero_blocks != 1 && has_checksum(header);
                return if intact { Ok(Some(header.clone())) } else { Err(self.corrupt()) };
            }
            zero_blocks += 1;
            if self.dialect == Dialect::Provisioner {
                return Ok(None);
            }
        }
    }

    /// Reads or skips an entry's data.
    fn finish_entry(&mut self, data: Data, keep: bool) -> Result<Option<Vec<u8>>, Refusal> {
        let padding = data.stored.wrapping_neg() % BLOCK as u64;
        self.advance(data.stored.saturating_add(padding))?;
        if !keep {
            return self.skip(data.stored + padding).map(|()| None);
        }
        let mut bytes = vec![0; data.stored as usize];
        self.input.read_exact(&mut bytes).map_err(from_io)?;
        self.skip(padding)?;
        match data.sparse {
            Some(sparse) => sparse.expand(&bytes).map(Some).ok_or_else(|| self.corrupt()),
            None => Ok(Some(bytes)),
        }
    }

    fn skip(&mut self, mut length: u64) -> Result<(), Refusal> {
        while length > 0 {
            let step = length.min(self.input.fill_buf().map_err(from_io)?.len() as u64);
            if step == 0 {
                return Err(truncated());
            }
            self.input.consume(step as usize);
            length -= step;
        }
        Ok(())
    }

    /// Counts bytes before they are read, so that a huge entry is refused without unpacking it.
    fn advance(&mut self, length: u64) -> Result<(), Refusal> {
        self.offset = self.offset.saturating_add(length);
        if self.offset <= limits::UNPACKED_BYTES {
            return Ok(());
        }
        let limit = format_bytes(limits::UNPACKED_BYTES);
        Err(limits::exceeded(
            format!("The archive unpacks to more than the limit of {limit}"),
            "Pack only the template's folder, or use a zip, of which only the needed files are unpacked.",
        ))
    }

    fn count_extension(&mut self, used: &mut u64, size: u64) -> Result<(), Refusal> {
        // An empty header counts too, but far less than its block: pax writers add one to every entry.
        let size = size.saturating_add(64);
        *used = used.saturating_add(size);
        self.extension_bytes = self.extension_bytes.saturating_add(size);
        if *used <= EXTENSION_BYTES && self.extension_bytes <= ALL_EXTENSION_BYTES {
            return Ok(());
        }
        let (one, all) = (format_bytes(EXTENSION_BYTES), format_bytes(ALL_EXTENSION_BYTES));
        Err(limits::exceeded(
            format!("The tar's extended headers exceed the limit of {one} for an entry or {all} in all"),
            "They hold long paths and extended attributes. Pack it with --no-xattrs.",
        ))
    }

    fn corrupt(&self) -> Refusal {
        damaged(&format!("The tar header before byte {} is corrupt.", self.offset))
    }
}

/// By words, because comparing slices goes byte by byte in wasm.
fn is_zero(block: &[u8]) -> bool {
    block.as_chunks().0.iter().all(|&word| u64::from_ne_bytes(word) == 0)
}
