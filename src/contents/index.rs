//! The entries of an archive or a file map, arranged as folders.
//!
//! A clash is recorded where it occurs and reported only if the walk gets there, so that the rest
//! of a repository cannot spoil the one template that is picked from it.

use std::collections::BTreeMap;

use super::storage::{Fault, Kind, Stat, Storage};
use super::{Format, rules};
use crate::archive::{Entry, EntryKind, Payloads};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, EntryCount, Refusal};
use crate::tree::path;
use crate::unicode::nfc;

const ROOT: usize = 0;

#[derive(Clone)]
enum Content {
    Folder,
    File { position: usize, size: u64, executable: bool },
    Link { target: String, from_root: bool },
    Special,
    Clash(Fault),
}

struct Node {
    /// In NFC.
    name: String,
    /// The path before NFC, where that differs. A tar's later entry replaces only the same spelling.
    spelling: Option<String>,
    parent: usize,
    children: BTreeMap<String, usize>,
    content: Content,
    /// Where a link leads, and through how many links, once that is known.
    resolved: Option<(usize, usize)>,
}

impl Node {
    fn new(name: &str, parent: usize, content: Content) -> Self {
        let name = name.to_owned();
        Self { name, spelling: None, parent, children: BTreeMap::new(), content, resolved: None }
    }

    fn kind(&self) -> Kind {
        match self.content {
            Content::Folder | Content::Clash(Fault::FileAndFolder) => Kind::Directory,
            Content::File { .. } | Content::Clash(_) => Kind::File,
            Content::Link { .. } => Kind::Link,
            Content::Special => Kind::Special,
        }
    }
}

pub struct Index<'a> {
    nodes: Vec<Node>,
    payloads: Box<dyn Payloads + 'a>,
    last_wins: bool,
    entry_count: EntryCount,
}

impl<'a> Index<'a> {
    pub fn new(
        format: Format,
        entries: Vec<Entry>,
        payloads: Box<dyn Payloads + 'a>,
    ) -> Result<Self, Refusal> {
        let mut index = Self {
            nodes: vec![Node::new("", ROOT, Content::Folder)],
            payloads,
            last_wins: matches!(format, Format::Tar | Format::TarGz),
            entry_count: EntryCount::default(),
        };
        for (position, entry) in entries.into_iter().enumerate() {
            index.add(position, entry)?;
        }
        Ok(index)
    }

    fn add(&mut self, position: usize, entry: Entry) -> Result<(), Refusal> {
        let content = match entry.kind {
            // Dropbox's zips name their root so.
            EntryKind::Directory if entry.name == "/" => return Ok(()),
            EntryKind::Directory => Content::Folder,
            EntryKind::File { size, executable } => Content::File { position, size, executable },
            EntryKind::Symlink(target) => Content::Link { target: nfc(&target), from_root: false },
            EntryKind::HardLink(target) => self.hard_link(nfc(&target)),
            EntryKind::Special => Content::Special,
        };
        let spelling = path::clean(&entry.name).ok_or_else(|| path::not_local(&entry.name))?;
        let is_folder = matches!(content, Content::Folder);
        if !is_folder && (spelling.is_empty() || entry.name.ends_with('/')) {
            let summary = format!("The path {} does not name a file", path::quote(&entry.name));
            return Err(Diagnostic::error(Code::InvalidPath, summary).into());
        }
        let path = nfc(&spelling);
        let known = self.nodes.len();
        let id = self.create(&path)?;
        let spelling = (spelling != path).then_some(spelling);
        let node = &mut self.nodes[id];
        node.content = match &node.content {
            _ if id >= known => content,
            Content::Clash(_) => return Ok(()),
            Content::Folder if is_folder => return Ok(()),
            old if is_folder || matches!(old, Content::Folder) => Content::Clash(Fault::FileAndFolder),
            _ if self.last_wins && node.spelling == spelling => content,
            _ => Content::Clash(Fault::Collision),
        };
        node.spelling = spelling;
        Ok(())
    }

    /// The node at a path, made as a folder, with those above it, if it is not there.
    fn create(&mut self, path: &str) -> Result<usize, Refusal> {
        let mut id = ROOT;
        for name in path.split_terminator('/') {
            let next = self.nodes.len();
            let folder = &mut self.nodes[id];
            if !matches!(folder.content, Content::Folder) {
                folder.content = Content::Clash(Fault::FileAndFolder);
            }
            if let Some(&child) = folder.children.get(name) {
                id = child;
                continue;
            }
            self.entry_count.add(name.len())?;
            folder.children.insert(name.to_owned(), next);
            self.nodes.push(Node::new(name, id, Content::Folder));
            id = next;
        }
        Ok(id)
    }

    /// A hard link is its target as that is now, even if a later entry replaces the target.
    /// Any other case stays a link, for the walk to follow or refuse.
    fn hard_link(&self, target: String) -> Content {
        let found = path::clean(&target).filter(|path| !rules::may_be_private(path));
        match found.and_then(|path| self.find(&path).ok()).map(|node| &node.content) {
            Some(Content::Folder) | None => Content::Link { target, from_root: true },
            Some(content) => content.clone(),
        }
    }

    fn find(&self, path: &str) -> Result<&Node, Fault> {
        let mut node = &self.nodes[ROOT];
        for name in path.split_terminator('/') {
            node = &self.nodes[*node.children.get(name).ok_or(Fault::Missing)?];
        }
        match &node.content {
            Content::Clash(fault) => Err(fault.clone()),
            _ => Ok(node),
        }
    }

    /// Follows a path from a folder, through at most `room` nested links. Also gives how many it took.
    fn follow(&mut self, mut id: usize, path: &str, room: usize) -> Result<(usize, usize), Fault> {
        if path::is_absolute(path) {
            return Err(Fault::Outside);
        }
        let mut depth = 0;
        for name in path.split('/') {
            id = match name {
                "" | "." => id,
                ".." if id == ROOT => return Err(Fault::Outside),
                ".." => self.nodes[id].parent,
                _ => *self.nodes[id].children.get(name).ok_or(Fault::Missing)?,
            };
            let node = &self.nodes[id];
            let Content::Link { target, from_root } = &node.content else { continue };
            let inner_room = room.checked_sub(1).ok_or(Fault::Loop)?;
            let (end, inner) = match node.resolved {
                Some(resolved) => resolved,
                None if target.is_empty() => return Err(Fault::Missing),
                None => {
                    self.follow(if *from_root { ROOT } else { node.parent }, &target.clone(), inner_room)?
                }
            };
            if inner > inner_room {
                return Err(Fault::Loop);
            }
            self.nodes[id].resolved = Some((end, inner));
            (id, depth) = (end, depth.max(inner + 1));
        }
        Ok((id, depth))
    }

    /// Each folder that holds a Terraform file, the shallowest first, up to a hundred.
    pub fn template_folders(&self) -> Vec<String> {
        let (mut queue, mut found, mut next) = (vec![ROOT], Vec::new(), 0);
        while let Some(&id) = queue.get(next).filter(|_| found.len() < 100) {
            next += 1;
            if self.holds_terraform(id) {
                found.push(self.path_of(id));
            }
            queue.extend(self.kept_children(id));
        }
        found
    }

    fn holds_terraform(&self, id: usize) -> bool {
        (self.kept_children(id).map(|child| &self.nodes[child]))
            .any(|node| node.kind() != Kind::Directory && rules::is_terraform(&node.name))
    }

    pub fn is_template(&mut self, folder: &str) -> bool {
        self.follow(ROOT, folder, limits::LINK_DEPTH).is_ok_and(|(id, _)| self.holds_terraform(id))
    }

    /// The one folder at the root that holds everything, apart from litter and empty folders.
    pub fn wrapper(&self) -> Option<String> {
        let mut filled = self.kept_children(ROOT).filter(|&id| self.holds_anything(id));
        let only = &self.nodes[filled.next()?];
        (filled.next().is_none() && only.kind() == Kind::Directory).then(|| only.name.clone())
    }

    fn holds_anything(&self, id: usize) -> bool {
        !matches!(self.nodes[id].content, Content::Folder)
            || self.kept_children(id).any(|child| self.holds_anything(child))
    }

    fn kept_children(&self, id: usize) -> impl Iterator<Item = usize> {
        let children = self.nodes[id].children.iter();
        children.filter(|(name, _)| rules::never_uploaded(name).is_none()).map(|(_, &child)| child)
    }

    fn path_of(&self, mut id: usize) -> String {
        let mut names = Vec::new();
        while id != ROOT {
            names.push(self.nodes[id].name.as_str());
            id = self.nodes[id].parent;
        }
        names.reverse();
        names.join("/")
    }
}

impl Storage for Index<'_> {
    fn list(&mut self, folder: &str) -> Result<Vec<(String, Kind)>, Fault> {
        let children = self.find(folder)?.children.iter();
        Ok(children.map(|(name, &id)| (name.clone(), self.nodes[id].kind())).collect())
    }

    fn resolve(&mut self, path: &str) -> Result<String, Fault> {
        self.follow(ROOT, path, limits::LINK_DEPTH).map(|(id, _)| self.path_of(id))
    }

    fn stat(&mut self, path: &str) -> Result<Stat, Fault> {
        let node = self.find(path)?;
        Ok(match node.content {
            Content::File { size, executable, .. } => {
                Stat { kind: Kind::File, size, executable, is_link_as_text: false }
            }
            _ => Stat { kind: node.kind(), size: 0, executable: false, is_link_as_text: false },
        })
    }

    fn read(&mut self, paths: &[&str]) -> Result<Vec<Result<Vec<u8>, Fault>>, Refusal> {
        let position = |path| match self.find(path).ok()?.content {
            Content::File { position, .. } => Some(position),
            _ => None,
        };
        let wanted: Vec<_> = paths.iter().map(|path| position(path)).collect();
        let mut positions: Vec<_> = wanted.iter().flatten().copied().collect();
        positions.sort();
        positions.dedup();
        let mut unpacked = self.payloads.read(&positions)?;
        // Only a file that links repeat is copied, from where it was first given.
        let mut first_given = vec![None; positions.len()];
        let mut files: Vec<Result<Vec<u8>, Fault>> = Vec::new();
        for position in wanted {
            let slot = position.and_then(|position| positions.binary_search(&position).ok());
            files.push(match slot.map(|slot| (slot, *first_given[slot].get_or_insert(files.len()))) {
                Some((_, first)) if first < files.len() => files[first].clone(),
                Some((slot, _)) => Ok(std::mem::take(&mut unpacked[slot])),
                None => Err(Fault::Missing),
            });
        }
        Ok(files)
    }
}
