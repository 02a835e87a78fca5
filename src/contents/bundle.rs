//! Brings local modules from outside the template's folder into its tree.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};

use super::Adjustment;
use super::reading::Reading;
use super::rules;
use super::storage::{Fault, Kind, Storage};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::hcl::quote;
use crate::limits::Refusal;
use crate::terraform::declarations::declarations;
use crate::terraform::resolve;
use crate::terraform::source::{Allowance, configuration_stem, folder, is_override};
use crate::tree::{TemplateFile, path};
use crate::unicode::nfc;

/// Not hidden, so that a pulled version reads back whole. Hashes depend on it, so it is for good.
const FOLDER: &str = "_shared";

/// A `source` that is a relative path, and where it is written.
struct Call {
    name: String,
    location: Location,
    span: std::ops::Range<usize>,
    source: String,
}

/// The folders of a storage that are in the tree, each with its place there. The template's own is first.
struct Mounts(Vec<(String, String)>);

fn calls(files: &[TemplateFile], place: &str, allowance: &mut Allowance) -> Vec<Call> {
    let own = |overrides| {
        files.iter().filter(move |it| {
            folder(&it.path) == place
                && configuration_stem(&it.path).is_some()
                && is_override(&it.path) == overrides
        })
    };
    let parsed: Vec<_> =
        own(false).chain(own(true)).filter_map(|it| Some(allowance.open(it).ok()?.configuration())).collect();
    let mut found = Vec::new();
    for call in declarations(&parsed, "module", &[]) {
        let source = call.constant("source").unwrap_or_default().replace('\\', "/");
        if let Some((file, expression)) =
            call.argument("source").filter(|_| source.starts_with("./") || source.starts_with("../"))
        {
            found.push(Call {
                name: call.name.to_owned(),
                location: file.locate(expression.span.start),
                span: expression.span.clone(),
                source,
            });
        }
    }
    found
}

/// How many folders to go up from `from`, and the path down from there to `to`.
fn route(from: &str, to: &str) -> (usize, String) {
    let [from, to] = [from, to].map(|it| it.split_terminator('/').collect::<Vec<_>>());
    let shared = from.iter().zip(&to).take_while(|(a, b)| a == b).count();
    (from.len() - shared, to[shared..].join("/"))
}

fn relative(from: &str, to: &str) -> String {
    let (ups, down) = route(from, to);
    format!("{}{down}", if ups == 0 { "./".to_owned() } else { "../".repeat(ups) })
}

impl Mounts {
    fn place_of(&self, real: &str) -> Option<(String, String)> {
        self.0
            .iter()
            .find_map(|(own, place)| Some((path::join(place, path::within(real, own)?), place.clone())))
    }
}

/// Why a call leads to no folder that can be bundled.
enum Obstacle {
    Missing,
    LinkLoop,
    /// It is the template itself.
    Cycle,
    /// The check of the finished tree reports this.
    OutOfBounds,
}

impl From<Fault> for Obstacle {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Missing => Self::Missing,
            Fault::Loop => Self::LinkLoop,
            _ => Self::OutOfBounds,
        }
    }
}

impl Obstacle {
    fn problem(self, Call { name, location, source, .. }: Call) -> Option<Diagnostic> {
        let source = path::quote(&source);
        let (code, fault, detail) = match self {
            Self::Missing => (
                Code::ModuleNotUploaded,
                "does not exist",
                format!("There is no folder at {source}. Correct the path."),
            ),
            Self::LinkLoop => (
                Code::InvalidLink,
                "cannot be reached",
                format!("The links on the way to {source} make a cycle."),
            ),
            Self::Cycle => (
                Code::InvalidTerraform,
                "makes a cycle",
                format!("{source} is the template itself. Remove one of the calls."),
            ),
            Self::OutOfBounds => return None,
        };
        Some(Diagnostic::error(code, format!("module \"{name}\" {fault}")).detail(detail).at(location))
    }
}

/// The folder outside the template that a call names.
fn target(storage: &mut dyn Storage, root: &str, caller: &str, source: &str) -> Result<String, Obstacle> {
    let caller = storage.resolve(caller)?;
    let real = storage.resolve(&resolve(&format!("{caller}/{source}")).ok_or(Obstacle::OutOfBounds)?)?;
    let is_private = route(root, &real).1.split('/').any(|name| rules::never_uploaded(name).is_some());
    if real == root {
        Err(Obstacle::Cycle)
    } else if is_private || path::within(root, &real).is_some() {
        Err(Obstacle::OutOfBounds)
    } else if storage.stat(&real)?.kind == Kind::Directory {
        Ok(real)
    } else {
        Err(Obstacle::Missing)
    }
}

impl Reading<'_> {
    /// Follows the calls from the root, adds the folders outside, and points each `source` at the copy.
    pub(super) fn bundle(&mut self, root: &str) -> Result<(), Refusal> {
        let (mut mounts, mut allowance) =
            (Mounts(vec![(root.to_owned(), String::new())]), Allowance::default());
        // A module's place, its folder in the storage, and the place of the mount that it is in.
        let mut queue = VecDeque::from([(String::new(), root.to_owned(), String::new())]);
        let mut seen = BTreeSet::new();
        while let Some((place, real, mount)) = queue.pop_front() {
            if !seen.insert(place.clone()) {
                continue;
            }
            let mut edits = Vec::new();
            for call in calls(&self.files, &place, &mut allowance) {
                let written = resolve(&format!("{place}/{}", call.source));
                if let Some(inside) = written.as_ref().filter(|it| path::within(it, &mount).is_some()) {
                    queue.push_back((
                        inside.clone(),
                        resolve(&format!("{real}/{}", call.source)).unwrap_or_default(),
                        mount.clone(),
                    ));
                    continue;
                }
                let target = match target(self.storage, root, &real, &call.source) {
                    Ok(target) => target,
                    Err(obstacle) => {
                        self.unbundled.extend(obstacle.problem(call));
                        continue;
                    }
                };
                let (copy, its_mount) = match mounts.place_of(&target) {
                    Some(found) => found,
                    None => {
                        let copy = self.free_place(&route(root, &target).1);
                        self.add_folder(&copy, &target)?;
                        let from = relative(root, &target);
                        self.adjusted.push(Adjustment {
                            path: copy.clone(),
                            reason: format!("a module, bundled from {from}"),
                            from: Some(from),
                        });
                        mounts.0.push((target.clone(), copy.clone()));
                        (copy.clone(), copy)
                    }
                };
                if written.as_ref() != Some(&copy) {
                    edits.push((call, relative(&place, &copy)));
                }
                queue.push_back((copy, target, its_mount));
            }
            self.rewrite(edits);
        }
        Ok(())
    }

    fn free_place(&self, name: &str) -> String {
        let name = nfc(name);
        let is_taken = |place: &str| {
            self.files
                .iter()
                .any(|it| path::within(&it.path, place).or(path::within(place, &it.path)).is_some())
        };
        let place = |number: usize| {
            if number == 1 { format!("{FOLDER}/{name}") } else { format!("{FOLDER}-{number}/{name}") }
        };
        (1..).map(place).find(|place| !is_taken(place)).unwrap_or_default()
    }

    fn rewrite(&mut self, mut edits: Vec<(Call, String)>) {
        edits.sort_by_key(|(call, _)| Reverse(call.span.start));
        for (Call { location: Location { file, .. }, span, source, .. }, new) in edits {
            let Some(found) = self.files.iter_mut().find(|it| it.path == file) else { continue };
            let mut bytes = std::mem::take(&mut found.bytes);
            bytes.splice(span, quote(&new).bytes());
            *found = TemplateFile::new(file.clone(), bytes, found.executable);
            self.adjusted.push(Adjustment {
                path: file,
                reason: format!("the source {source} is rewritten as {new}"),
                from: None,
            });
        }
    }
}
