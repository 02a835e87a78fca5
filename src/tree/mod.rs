//! A template's files as paths, bytes and executable bits, whatever they came from.

mod hash;
pub mod path;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use hash::{content_hash, sha256};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct TemplateFile {
    /// Relative, in NFC, with `/` between folders.
    pub path: String,
    #[serde(with = "serde_bytes")]
    #[tsify(type = "Uint8Array")]
    pub bytes: Vec<u8>,
    pub executable: bool,
    /// Of `bytes`, in lower-case hex.
    pub sha256: String,
}

/// A file or folder that was left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Excluded {
    pub path: String,
    pub reason: String,
}

impl TemplateFile {
    pub fn new(path: String, bytes: Vec<u8>, executable: bool) -> Self {
        Self { sha256: sha256(&bytes), path, bytes, executable }
    }
}

/// The bytes as text, unless they are binary: not UTF-8, or with a NUL.
pub fn as_text(bytes: &[u8]) -> Option<&str> {
    str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}
