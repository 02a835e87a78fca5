//! What every source becomes: one tree of files, with what is known about it.

mod bundle;
mod index;
mod patterns;
mod read;
mod reading;
mod rules;
mod secret_files;
mod size;
pub mod storage;
mod stored;
mod summary;
mod walk;

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use self::read::{read_archive, read_archive_base64, read_directory, read_files};
pub use self::stored::read_stored_archive;
pub use self::summary::Summary;
use crate::archive::{Container, write::packed_size};
use crate::diagnostic::Diagnostic;
use crate::terraform::{self, FileValue, Module, Secrets};
use crate::tree::{Excluded, TemplateFile, content_hash, sha256};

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

impl From<Container> for Format {
    fn from(container: Container) -> Self {
        match container {
            Container::Tar => Self::Tar,
            Container::TarGz => Self::TarGz,
            Container::Zip => Self::Zip,
        }
    }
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
    /// Where the files are not byte for byte those of the source.
    pub adjusted: Vec<Adjustment>,
    /// The size of the tar that is uploaded.
    pub packed_bytes: usize,
    pub module: Module,
    /// What `value_files` set: the winning value of each name, sorted by name.
    pub values: Vec<FileValue>,
    /// Problems in contents that could be read. Contents with an error must not be published.
    pub diagnostics: Vec<Diagnostic>,
    /// The secrets of the other templates of a run, which are hidden wherever these contents are shown.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[tsify(optional)]
    pub other_secrets: Vec<String>,
}

/// A file that was changed on its way into the tree, or a folder that was brought in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Tsify)]
pub struct Adjustment {
    pub path: String,
    pub reason: String,
    /// For a bundled module, its path from the template's folder.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum LineEndings {
    Keep,
    Lf,
}

/// The caller's choices. `ContentsOptions` in `ts/core/contents.ts` documents them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    pub subdirectory: Option<String>,
    pub include: Option<Vec<String>>,
    pub exclude: Option<Vec<String>>,
    pub executable: Option<Vec<String>>,
    pub max_archive_bytes: Option<f64>,
    pub line_endings: Option<LineEndings>,
}

impl Contents {
    /// Every file that was read, uploaded or not.
    pub fn all_files(&self) -> impl Iterator<Item = &TemplateFile> {
        self.files.iter().chain(&self.value_files)
    }

    /// Hides the values and defaults in it, in its files and in their names. Hashes stay as they were.
    pub fn mask(&mut self, secrets: &Secrets) {
        secrets.mask_module(&mut self.module, &mut self.values);
        secrets.screen_problems(&mut self.diagnostics);
        secrets.screen(self.excluded.iter_mut().flat_map(|it| [&mut it.path, &mut it.reason]));
        for Adjustment { path, reason, from } in &mut self.adjusted {
            secrets.screen([path, reason].into_iter().chain(from));
        }
        self.other_secrets.clear();
        for file in self.files.iter_mut().chain(&mut self.value_files) {
            if let Cow::Owned(masked) = secrets.mask_file(file) {
                file.bytes = masked;
            }
            secrets.screen([&mut file.path]);
        }
    }

    /// For contents whose source does not say which files are executable.
    pub fn borrow_modes(&mut self, other: &Self) {
        for file in &mut self.files {
            let same = other.files.binary_search_by(|it| it.path.cmp(&file.path));
            file.executable = same.is_ok_and(|at| other.files[at].executable);
        }
        self.content_hash = content_hash(&self.files);
    }

    /// If its tfvars files hold a secret, a digest of all the rest. One of their bytes would let a guess
    /// at the secret be checked.
    pub fn digest_without_secrets(&self) -> Option<String> {
        let secrets = Secrets::of(self.all_files());
        self.value_files.iter().find(|file| matches!(secrets.mask_file(file), Cow::Owned(_)))?;
        let mut values = self.values.clone();
        secrets.mask_module(&mut Module::default(), &mut values);
        let pairs: Vec<_> = values.iter().map(|it| (&it.name, &it.value)).collect();
        Some(sha256(serde_json::json!([self.content_hash, pairs]).to_string().as_bytes()))
    }

    fn new(
        format: Format,
        files: Vec<TemplateFile>,
        value_files: Vec<TemplateFile>,
        excluded: Vec<Excluded>,
        mut diagnostics: Vec<Diagnostic>,
    ) -> Self {
        let analysis = terraform::analyze(&files, &value_files, &excluded);
        diagnostics.extend(analysis.diagnostics);
        let mut sizes = files.iter().map(|file| (file.path.as_str(), file.bytes.len() as u64));
        Self {
            format,
            content_hash: content_hash(&files),
            packed_bytes: packed_size(&mut sizes) as usize,
            files,
            value_files,
            excluded,
            adjusted: Vec::new(),
            module: analysis.module,
            values: analysis.values,
            diagnostics,
            other_secrets: Vec::new(),
        }
    }
}

#[cfg(test)]
mod tests;
