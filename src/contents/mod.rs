//! What every source becomes: one tree of files, with what is known about it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::Diagnostic;
use crate::terraform::{FileValue, Module};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Format {
    Directory,
    Files,
    Tar,
    #[serde(rename = "tar.gz")]
    TarGz,
    Zip,
}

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    pub format: Format,
    pub content_hash: String,
    /// What is uploaded, sorted by the path's UTF-8 bytes.
    pub files: Vec<TemplateFile>,
    /// The root tfvars files, in the order Terraform reads them. They are not uploaded.
    pub value_files: Vec<TemplateFile>,
    pub excluded: Vec<Excluded>,
    /// The size of the tar that is uploaded.
    pub packed_bytes: usize,
    pub module: Module,
    /// What `value_files` set: the winning value of each name, sorted by name.
    pub values: Vec<FileValue>,
    /// Problems in contents that could be read. Contents with an error must not be published.
    pub diagnostics: Vec<Diagnostic>,
}
