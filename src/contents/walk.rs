//! Walks a source from the template's root, following links, and picks files without reading them.

use super::rules::{self, Rules, Scope, Verdict};
use super::storage::{Fault, Kind, Storage};
use crate::archive::path_too_long;
use crate::diagnostic::Term::{Exclude, Subdirectory};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, EntryCount, Refusal};
use crate::tree::Excluded;
use crate::tree::path::{self, quote};
use crate::unicode::nfc;

/// The walk ends after this many. More would help nobody, and each can be costly to find.
const MAX_PROBLEMS: usize = 20;

#[derive(Clone)]
pub struct Picked {
    /// In the template.
    pub path: String,
    /// In the storage, free of links.
    pub source: String,
    pub size: u64,
    pub executable: bool,
    /// A root tfvars file.
    pub holds_values: bool,
}

#[derive(Default)]
pub struct Selection {
    pub files: Vec<Picked>,
    pub excluded: Vec<Excluded>,
    pub problems: Vec<Diagnostic>,
}

pub struct Walk<'a> {
    storage: &'a mut dyn Storage,
    rules: &'a Rules,
    /// The source paths of the folders being walked, the root first.
    trail: Vec<String>,
    seen: EntryCount,
    visited: usize,
    selection: Selection,
}

impl<'a> Walk<'a> {
    pub fn new(storage: &'a mut dyn Storage, rules: &'a Rules) -> Self {
        Self {
            storage,
            rules,
            trail: Vec::new(),
            seen: EntryCount::default(),
            visited: 0,
            selection: Selection::default(),
        }
    }

    /// `place` is where the storage's folder `root` is in the template.
    pub fn run(mut self, place: &str, root: &str) -> Result<Selection, Refusal> {
        // The patterns apply to the folders above it too, but a hidden one that a module is named by is kept.
        let mut scope = Scope::default();
        for end in format!("{place}/").match_indices('/').map(|(end, _)| end).filter(|_| !place.is_empty()) {
            if let Verdict::Keep(inner) = self.rules.judge(&place[..end], true, scope) {
                scope = inner;
            }
        }
        self.folder(place, root, scope)?;
        if self.selection.problems.len() >= MAX_PROBLEMS {
            let summary = format!("Reading stopped after {MAX_PROBLEMS} problems");
            self.selection.problems.push(Diagnostic::error(Code::TooManyProblems, summary));
        }
        Ok(self.selection)
    }

    fn folder(&mut self, path: &str, source: &str, scope: Scope) -> Result<(), Refusal> {
        let listed = match self.storage.list(source) {
            Ok(listed) => listed,
            Err(fault) if path.is_empty() => return Err(problem(".", fault).into()),
            Err(fault) => return self.report(problem(path, fault)),
        };
        let mut entries = Vec::new();
        for (name, kind) in listed {
            self.seen.add(path.len() + name.len())?;
            entries.push((nfc(&name), name, kind));
        }
        entries.sort_by(|a, b| (&a.0, &a.1).cmp(&(&b.0, &b.1)));
        self.trail.push(source.to_owned());
        let mut previous = None;
        for (name, spelling, kind) in &entries {
            if self.selection.problems.len() >= MAX_PROBLEMS {
                break;
            }
            let repeats = previous.replace(name) == Some(name);
            self.entry(path::join(path, name), path::join(source, spelling), *kind, scope, repeats)?;
        }
        self.trail.pop();
        Ok(())
    }

    fn entry(
        &mut self,
        path: String,
        source: String,
        kind: Kind,
        above: Scope,
        repeats: bool,
    ) -> Result<(), Refusal> {
        let verdict = self.rules.judge(&path, kind == Kind::Directory, above);
        // Until it is followed, a link may be a file or a folder.
        let as_folder = (kind == Kind::Link).then(|| self.rules.judge(&path, true, above));
        if let (Verdict::LeaveOut(reason), None | Some(Verdict::LeaveOut(_))) = (&verdict, &as_folder) {
            return self.leave_out(path, reason);
        }
        self.count(&path)?;
        if let Some(problem) =
            path::check_name(&path).or_else(|| repeats.then(|| problem(&path, Fault::Collision)))
        {
            return self.report(problem);
        }
        let Some(as_folder) = as_folder else { return self.take(path, source, kind, verdict) };
        let followed =
            (self.storage.resolve(&source)).and_then(|target| Ok((self.storage.stat(&target)?.kind, target)));
        match (followed, verdict, as_folder) {
            (Ok((Kind::Directory, target)), _, verdict) => self.link(path, target, Kind::Directory, verdict),
            (Ok((kind, target)), verdict, _) => self.link(path, target, kind, verdict),
            (Err(_), _, Verdict::LeaveOut(reason)) => self.leave_out(path, &reason),
            (Err(fault), ..) => self.report(self.link_problem(&path, fault)),
        }
    }

    fn link(&mut self, path: String, target: String, kind: Kind, verdict: Verdict) -> Result<(), Refusal> {
        if matches!(verdict, Verdict::LeaveOut(_)) {
            return self.take(path, target, kind, verdict);
        }
        if self.trail.iter().any(|folder| path::within(folder, &target).is_some()) {
            let summary = format!("The link {} makes a cycle", quote(&path));
            let detail =
                format!("It leads to a folder that holds it. Remove it, or leave it out with {Exclude}.");
            return self.report(Diagnostic::error(Code::InvalidLink, summary).detail(detail));
        }
        let uploads = kind == Kind::File && matches!(verdict, Verdict::Keep(_));
        if let Some(reason) = self.privacy(&target, uploads) {
            let summary =
                format!("The link {} leads to {}, which is never uploaded", quote(&path), quote(&target));
            let detail = format!("{reason}. Remove the link, or leave it out with {Exclude}.");
            return self.report(Diagnostic::error(Code::InvalidLink, summary).detail(detail));
        }
        self.take(path, target, kind, verdict)
    }

    /// Why a link must not bring in this target, if so.
    fn privacy(&self, target: &str, uploads: bool) -> Option<&'static str> {
        let root = &self.trail[0];
        let name = path::file_name(target);
        let is_nested = path::within(target, root).is_some_and(|rest| rest != name);
        if uploads && (rules::is_auto_values(name) || (rules::is_values(name) && !is_nested)) {
            return Some("Variable values may be secret");
        }
        // The template itself may lie anywhere, such as under `.terraform/modules`.
        let shared = target.split('/').zip(root.split('/')).take_while(|(a, b)| a == b).count();
        target.split('/').skip(shared).find_map(rules::never_uploaded)
    }

    fn take(&mut self, path: String, source: String, kind: Kind, verdict: Verdict) -> Result<(), Refusal> {
        let scope = match (verdict, kind) {
            (Verdict::LeaveOut(reason), _) => return self.leave_out(path, &reason),
            (Verdict::Keep(scope), Kind::Directory) => return self.folder(&path, &source, scope),
            (Verdict::Keep(scope), Kind::File) => Some(scope),
            (Verdict::Values, Kind::File) => None,
            _ => return self.leave_out(path, "a device, pipe or socket, which has no contents to upload"),
        };
        let stat = match self.storage.stat(&source) {
            Ok(stat) => stat,
            Err(fault) => return self.report(problem(&path, fault)),
        };
        if stat.is_link_as_text {
            let summary = format!("{} is a link that Git has checked out as a text file", quote(&path));
            return self.report(Diagnostic::error(Code::LinkAsText, summary).detail(
                "Its target's path would be uploaded in place of its target. Run `git config core.symlinks true` and \
                 check it out again, which on Windows takes Developer Mode. A module needs no link: name it by a relative path.",
            ));
        }
        let executable = scope.is_some_and(|scope| self.rules.is_executable(scope, stat.executable));
        let holds_values = scope.is_none();
        self.selection.files.push(Picked {
            path: path.clone(),
            source,
            size: stat.size,
            executable,
            holds_values,
        });
        if holds_values { self.leave_out(path, rules::VALUES_REASON) } else { Ok(()) }
    }

    fn count(&mut self, path: &str) -> Result<(), Refusal> {
        self.visited += 1;
        if path.len() > limits::PATH_BYTES {
            return Err(path_too_long(path));
        }
        if self.visited <= limits::TEMPLATE_ENTRIES {
            return Ok(());
        }
        let top = quote(path.split('/').next().unwrap_or(path));
        Err(limits::exceeded(
            format!("The template has more files and folders than the limit of {}", limits::TEMPLATE_ENTRIES),
            &format!(
                "The limit was reached in {top}. Leave out what Coder does not need with {Exclude}, or pick \
                 the template's folder with {Subdirectory}. A linked folder counts once for each link."
            ),
        ))
    }

    fn leave_out(&mut self, path: String, reason: &str) -> Result<(), Refusal> {
        self.selection.excluded.push(Excluded { path, reason: reason.to_owned() });
        Ok(())
    }

    fn report(&mut self, problem: Diagnostic) -> Result<(), Refusal> {
        self.selection.problems.push(problem);
        Ok(())
    }

    fn link_problem(&self, path: &str, fault: Fault) -> Diagnostic {
        let project = self.storage.project();
        let pack_targets = "Pack the target too, as `tar -h` does";
        let (what, fix) = match (fault, project) {
            (Fault::Missing, Some(_)) => ("is dangling".to_owned(), "Restore its target"),
            (Fault::Missing, None) => {
                ("is dangling: its target is not in the archive".to_owned(), pack_targets)
            }
            (Fault::Outside, Some(project)) => {
                (format!("leads outside the project {}", quote(project)), "Move its target into the project")
            }
            (Fault::Outside, None) => ("leads outside the archive".to_owned(), pack_targets),
            (Fault::Loop, _) => (
                format!(
                    "makes a cycle, or leads through more links than the limit of {}",
                    limits::LINK_DEPTH
                ),
                "Point it at a file or folder",
            ),
            (fault, _) => return problem(path, fault),
        };
        Diagnostic::error(Code::InvalidLink, format!("The link {} {what}", quote(path))).detail(format!(
            "Coder drops links, so each is replaced by its target. {fix}, or leave the link out with {Exclude}."
        ))
    }
}

/// The error for a path that could not be listed or read.
pub fn problem(path: &str, fault: Fault) -> Diagnostic {
    let path = quote(path);
    let reason = match fault {
        Fault::Collision => {
            return Diagnostic::error(Code::InvalidPath, format!("Two entries collide at the path {path}"))
                .detail("They are the same, or differ only in `./`, slashes or how accents are encoded. Keep one.");
        }
        Fault::FileAndFolder => {
            return Diagnostic::error(Code::InvalidPath, format!("{path} is both a file and a folder"))
                .detail("Rename or remove one of them.");
        }
        Fault::Unreadable(reason) => reason,
        Fault::Missing | Fault::Outside | Fault::Loop => "it is no longer there".to_owned(),
    };
    Diagnostic::error(Code::Unreadable, format!("Cannot read {path}: {reason}"))
        .detail(format!("Make it readable, or leave it out with {Exclude}."))
}
