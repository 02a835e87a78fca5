//! Standard functions that a JavaScript host has faster or smaller than wasm does.

use sha2::{Digest, Sha256};
pub use zlib_rs::crc32::crc32;

pub trait Host {
    /// Unicode normalization form C.
    fn compose(&self, text: &str) -> String;

    /// SHA-256 in lower-case hex.
    fn sha256(&self, bytes: &[u8]) -> String {
        sha256(bytes)
    }

    /// The CRC-32 of earlier bytes, continued over these.
    fn crc32(&self, earlier: u32, bytes: &[u8]) -> u32 {
        crc32(earlier, bytes)
    }

    /// [`Host::compose`], without the call for ASCII.
    fn nfc(&self, text: &str) -> String {
        if text.is_ascii() { text.to_owned() } else { self.compose(text) }
    }
}

/// SHA-256 in lower-case hex.
pub fn sha256(bytes: &[u8]) -> String {
    let digit = |nibble: u8| char::from(b"0123456789abcdef"[usize::from(nibble)]);
    Sha256::digest(bytes).iter().flat_map(|byte| [digit(byte >> 4), digit(byte & 15)]).collect()
}

/// The host of tests and fuzzers.
#[cfg(not(target_arch = "wasm32"))]
pub struct Native;

#[cfg(not(target_arch = "wasm32"))]
impl Host for Native {
    fn compose(&self, text: &str) -> String {
        unicode_normalization::UnicodeNormalization::nfc(text).collect()
    }
}
