//! A gzip stream of one or more members (RFC 1952).

use std::io::{self, ErrorKind, Read};

use flate2::bufread::{DeflateDecoder, GzDecoder};

use crate::limits;
use crate::tree::Host;

pub const SIGNATURE: &[u8] = b"\x1f\x8b";

/// Unlike flate2's `MultiGzDecoder`, this accepts the zeros with which bsdtar pads output to a pipe,
/// and leaves the checksum to the host: in wasm it takes a seventh of the time to read a template.
pub struct Members<'a> {
    /// Its input is what is left of the stream.
    inflater: DeflateDecoder<&'a [u8]>,
    host: &'a dyn Host,
    /// The checksum so far of the member that is being read.
    crc: Option<u32>,
    count: usize,
}

impl<'a> Members<'a> {
    pub fn new(bytes: &'a [u8], host: &'a dyn Host) -> Self {
        Self { inflater: DeflateDecoder::new(bytes), host, crc: None, count: 0 }
    }

    fn start_member(&mut self) -> io::Result<()> {
        self.count += 1;
        if self.count > limits::ENTRIES {
            return Err(ErrorKind::QuotaExceeded.into());
        }
        let mut member = GzDecoder::new(*self.inflater.get_ref());
        if member.header().is_none() {
            return Err(member.read(&mut [0]).err().unwrap_or(ErrorKind::InvalidData.into()));
        }
        self.inflater.reset(member.into_inner());
        self.crc = Some(0);
        Ok(())
    }

    fn end_member(&mut self, crc: u32) -> io::Result<()> {
        let mut trailer = [0; 8];
        self.inflater.get_mut().read_exact(&mut trailer)?;
        self.crc = None;
        let intact = u64::from_le_bytes(trailer) == self.inflater.total_out() << 32 | u64::from(crc);
        if intact { Ok(()) } else { Err(ErrorKind::InvalidData.into()) }
    }
}

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while !buffer.is_empty() {
            match self.crc {
                None if self.inflater.get_ref().iter().all(|byte| b"\0\r\n".contains(byte)) => break,
                None => self.start_member()?,
                Some(crc) => match self.inflater.read(buffer)? {
                    0 => self.end_member(crc)?,
                    length => {
                        self.crc = Some(self.host.crc32(crc, &buffer[..length]));
                        return Ok(length);
                    }
                },
            }
        }
        Ok(0)
    }
}
