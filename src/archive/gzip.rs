//! A gzip stream of one or more members (RFC 1952).

use std::io::{self, ErrorKind, Read};

use flate2::bufread::GzDecoder;

use crate::limits;

pub const SIGNATURE: &[u8] = b"\x1f\x8b";

/// Unlike flate2's `MultiGzDecoder`, this accepts the zeros with which bsdtar pads output to a pipe,
/// and limits the number of members.
pub struct Members<'a> {
    /// Its input is what is left of the stream.
    member: GzDecoder<&'a [u8]>,
    count: usize,
}

impl<'a> Members<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { member: GzDecoder::new(bytes), count: 1 }
    }
}

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.member.read(buffer)?;
            let rest = *self.member.get_ref();
            if length > 0 || buffer.is_empty() || rest.iter().all(|byte| b"\0\r\n".contains(byte)) {
                return Ok(length);
            }
            if self.count == limits::ENTRIES {
                return Err(ErrorKind::QuotaExceeded.into());
            }
            *self = Self { member: GzDecoder::new(rest), count: self.count + 1 };
        }
    }
}
