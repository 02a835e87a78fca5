//! A tree as it is read from a storage, folder by folder.

use super::rules::{self, Rules};
use super::storage::Storage;
use super::walk::{self, Picked, Selection, Walk};
use super::{Adjustment, Contents, Format, LineEndings, Options, secret_files, size};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::Refusal;
use crate::terraform::Secrets;
use crate::tree::{Excluded, TemplateFile, as_text, path};

pub struct Reading<'a> {
    pub storage: &'a mut dyn Storage,
    /// What is uploaded.
    pub files: Vec<TemplateFile>,
    pub adjusted: Vec<Adjustment>,
    /// Why a module outside the template could not be brought in, where the storage has more to say than the tree.
    pub unbundled: Vec<Diagnostic>,
    format: Format,
    rules: Rules,
    limit: u64,
    line_endings: Option<LineEndings>,
    picked: Vec<Picked>,
    value_files: Vec<TemplateFile>,
    excluded: Vec<Excluded>,
    problems: Vec<Diagnostic>,
    size_problem: Option<Diagnostic>,
}

impl<'a> Reading<'a> {
    pub fn new(storage: &'a mut dyn Storage, format: Format, options: &Options) -> Result<Self, Refusal> {
        let limit = size::upload_limit(options.max_archive_bytes)?;
        let rules = Rules::new(options, !matches!(format, Format::Directory | Format::Files))?;
        Ok(Self {
            storage,
            files: Vec::new(),
            adjusted: Vec::new(),
            unbundled: Vec::new(),
            format,
            rules,
            limit,
            line_endings: options.line_endings,
            picked: Vec::new(),
            value_files: Vec::new(),
            excluded: Vec::new(),
            problems: Vec::new(),
            size_problem: None,
        })
    }

    /// Puts the storage's folder `source` at `place` in the tree.
    pub fn add_folder(&mut self, place: &str, source: &str) -> Result<(), Refusal> {
        let Selection { files: mut picked, excluded, problems } =
            Walk::new(self.storage, &self.rules).run(place, source)?;
        self.excluded.extend(excluded);
        self.problems.extend(problems);
        picked.retain(|file| {
            let is_private = !file.holds_values
                && path::within(&file.path, place)
                    .is_some_and(|rest| rules::is_values(rest) && !rest.contains('/'));
            let reason = "a module's own variable values are never uploaded".to_owned();
            self.excluded.extend(is_private.then(|| Excluded { path: file.path.clone(), reason }));
            !is_private
        });
        picked.sort_by(|a, b| a.path.cmp(&b.path));
        self.picked.extend(picked.iter().cloned());
        self.picked.sort_by(|a, b| a.path.cmp(&b.path));
        self.size_problem = size::check(&self.picked, self.limit)?;

        let read = self.storage.read(&picked.iter().map(|file| file.source.as_str()).collect::<Vec<_>>())?;
        for (file, bytes) in picked.into_iter().zip(read) {
            match bytes {
                Ok(bytes) => {
                    let bytes = self.with_line_endings(&file.path, bytes);
                    let list = if file.holds_values { &mut self.value_files } else { &mut self.files };
                    list.push(TemplateFile::new(file.path, bytes, file.executable));
                }
                Err(fault) => self.problems.push(walk::problem(&file.path, fault)),
            }
        }
        Ok(())
    }

    fn with_line_endings(&mut self, path: &str, bytes: Vec<u8>) -> Vec<u8> {
        if self.line_endings != Some(LineEndings::Lf) {
            return bytes;
        }
        let Some(text) = as_text(&bytes).filter(|text| text.contains("\r\n")) else {
            return bytes;
        };
        self.adjusted.push(Adjustment {
            path: path.to_owned(),
            reason: "CRLF line ends are made LF".to_owned(),
            from: None,
        });
        text.replace("\r\n", "\n").into_bytes()
    }

    /// Whether a `source` could lead out of the template. It spares most templates a second parse.
    pub fn may_call_outside(&self) -> bool {
        let climbs = |file: &TemplateFile| {
            String::from_utf8_lossy(&file.bytes)
                .lines()
                .any(|line| line.contains("..") && line.contains("source"))
        };
        self.files.iter().any(|file| {
            rules::is_terraform(path::file_name(&file.path)) && (file.path.ends_with(".json") || climbs(file))
        })
    }

    pub fn finish(mut self) -> Contents {
        self.files.sort_by(|a, b| a.path.cmp(&b.path));
        // Terraform reads terraform.tfvars, then terraform.tfvars.json, then the others by name.
        self.value_files.sort_by_key(|file| rules::is_auto_values(&file.path));
        self.problems.extend(self.size_problem);
        let mut contents =
            Contents::new(self.format, self.files, self.value_files, self.excluded, self.problems);
        contents.adjusted = self.adjusted;

        let line = |it: &Diagnostic| it.location.as_ref().map(|at| (at.file.clone(), at.line));
        let is_of_module =
            |it: &&mut Diagnostic| it.is(Code::ModuleOutsideTemplate) || it.is(Code::ModuleNotUploaded);
        for problem in contents.diagnostics.iter_mut().filter(is_of_module) {
            if let Some(at) = self.unbundled.iter().position(|cause| line(cause) == line(problem)) {
                *problem = self.unbundled.remove(at);
            }
        }

        if !contents.diagnostics.is_empty() || contents.files.iter().any(secret_files::may_hold_secrets) {
            let secrets = Secrets::of(contents.all_files());
            contents.diagnostics.extend(secret_files::check(&contents.files, &secrets, &self.rules));
            secrets.screen_problems(&mut contents.diagnostics);
        }
        contents
    }
}
