//! Which paths are uploaded, and why the others are not.

use super::Options;
use super::patterns::{Match, Patterns};
use crate::diagnostic::Term::{Exclude, Executable, Include};
use crate::limits::Refusal;
use crate::tree::path::{file_name, quote};

pub const VALUES_REASON: &str = "read as variable values, not uploaded";

/// Why a name is left out of every source, whatever the options say.
pub fn never_uploaded(name: &str) -> Option<&'static str> {
    match name {
        ".git" => Some("Git's own data is never uploaded"),
        ".terraform" => Some("Terraform's working folder is never uploaded"),
        ".cdktf-coder.yaml" | ".cdktf-coder.yml" => Some("a template's own file is never uploaded"),
        _ if name == ".DS_Store" || name == "__MACOSX" || name.starts_with("._") => {
            Some("macOS metadata is never uploaded")
        }
        _ if name.contains(".tfstate") => Some("Terraform state is never uploaded"),
        _ => None,
    }
}

pub fn is_auto_values(name: &str) -> bool {
    name.ends_with(".auto.tfvars") || name.ends_with(".auto.tfvars.json")
}

/// Whether Terraform reads a root file of this name for variable values.
pub fn is_values(name: &str) -> bool {
    name == "terraform.tfvars" || name == "terraform.tfvars.json" || is_auto_values(name)
}

/// Whether a path could be among the things that are never uploaded, wherever the root turns out to be.
pub fn may_be_private(path: &str) -> bool {
    is_values(file_name(path)) || path.split('/').any(|name| never_uploaded(name).is_some())
}

/// Whether Terraform loads a file of this name. It skips hidden ones.
pub fn is_terraform(name: &str) -> bool {
    !name.starts_with('.') && (name.ends_with(".tf") || name.ends_with(".tf.json"))
}

/// What a path inherits from the folders above it.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    hidden: bool,
    include: Match,
    executable: Match,
}

pub enum Verdict {
    /// Upload the file, or look inside the folder.
    Keep(Scope),
    Values,
    LeaveOut(String),
}

pub struct Rules {
    include: Patterns,
    exclude: Patterns,
    executable: Patterns,
    /// Whoever packed an archive put its hidden files there on purpose.
    keeps_hidden: bool,
}

impl Rules {
    pub fn new(options: &Options, keeps_hidden: bool) -> Result<Self, Refusal> {
        let patterns = |name, texts: &Option<Vec<_>>| Patterns::new(name, texts.as_deref().unwrap_or(&[]));
        Ok(Self {
            include: patterns(("include", Include), &options.include)?,
            exclude: patterns(("exclude", Exclude), &options.exclude)?,
            executable: patterns(("executable", Executable), &options.executable)?,
            keeps_hidden,
        })
    }

    /// Judges a path in a folder that was kept.
    pub fn judge(&self, path: &str, is_folder: bool, above: Scope) -> Verdict {
        let name = file_name(path);
        if let Some(reason) = never_uploaded(name) {
            return Verdict::LeaveOut(reason.to_owned());
        }
        let excluded = self.exclude.find(None, path, is_folder);
        if self.exclude.verdict(excluded) == Some(true) {
            let pattern = quote(self.exclude.spelling(excluded));
            return Verdict::LeaveOut(format!("matches the {Exclude} pattern {pattern}"));
        }
        if !is_folder && name == path && is_values(name) {
            return Verdict::Values;
        }
        if !is_folder && is_auto_values(name) {
            return Verdict::LeaveOut(
                "variable values are never uploaded, and read only at the root".to_owned(),
            );
        }
        let hides = !self.keeps_hidden && name.starts_with('.') && name != ".terraform.lock.hcl";
        let scope = Scope {
            hidden: above.hidden || hides,
            include: self.include.find(above.include, path, is_folder),
            executable: self.executable.find(above.executable, path, is_folder),
        };
        match self.include.verdict(scope.include) {
            Some(true) => Verdict::Keep(scope),
            _ if !scope.hidden => Verdict::Keep(scope),
            // `**` does not open hidden folders, or `**/.env` would search every cache and virtualenv.
            _ if is_folder && self.include.leads_through(path, above.hidden) => Verdict::Keep(scope),
            Some(false) => Verdict::LeaveOut(format!(
                "hidden, and matches the {Include} pattern {}",
                quote(self.include.spelling(scope.include))
            )),
            None => Verdict::LeaveOut(format!("hidden; name it in {Include} to upload it")),
        }
    }

    /// A wildcard, or the name of a folder above, shows no thought of this very file.
    pub fn includes_by_name(&self, path: &str) -> bool {
        self.include.names(path)
    }

    /// Whether a file is executable, given what its source says.
    pub fn is_executable(&self, scope: Scope, in_source: bool) -> bool {
        self.executable.verdict(scope.executable).unwrap_or(in_source)
    }
}
