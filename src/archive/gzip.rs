//! A gzip stream of one or more members.

use std::io::{self, Read};

use flate2::bufread::GzDecoder;

use crate::limits;

pub const SIGNATURE: &[u8] = b"\x1f\x8b";

/// Unlike flate2's `MultiGzDecoder`, this accepts the zeros with which bsdtar pads output to a pipe.
pub struct Members<'a> {
    decoder: GzDecoder<&'a [u8]>,
    count: usize,
}

impl<'a> Members<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { decoder: GzDecoder::new(bytes), count: 1 }
    }
}

impl Read for Members<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let length = self.decoder.read(buffer)?;
            let rest = *self.decoder.get_ref();
            if length > 0 || buffer.is_empty() || rest.iter().all(|byte| b"\0\r\n".contains(byte)) {
                return Ok(length);
            }
            self.count += 1;
            if self.count > limits::ENTRIES {
                return Err(io::ErrorKind::QuotaExceeded.into());
            }
            self.decoder = GzDecoder::new(rest);
        }
    }
}
