//! Turns each kind of source into [`Contents`].

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::index::Index;
use super::reading::Reading;
use super::rules;
use super::storage::{Fault, Kind, Storage};

use super::{Contents, Format, Options, walk};
use crate::archive::{self, Archive, Entry, EntryKind};
use crate::diagnostic::Term::Subdirectory;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{self, EntryCount, Refusal};
use crate::tree::Excluded;
use crate::tree::path::{self, quote};
use crate::unicode::nfc;

/// Reads a tar, a gzipped tar or a zip.
pub fn read_archive(bytes: &[u8], options: &Options) -> Result<Contents, Refusal> {
    let Archive { container, entries, payloads } = Archive::open(bytes)?;
    read_entries(container.into(), Index::new(container.into(), entries, payloads)?, options)
}

/// Reads an archive in either base64 alphabet, with or without padding and line breaks.
pub fn read_archive_base64(text: String, options: &Options) -> Result<Contents, Refusal> {
    let mut text = text.into_bytes();
    if text.starts_with(b"\xef\xbb\xbf") {
        text.drain(..3);
    }
    text.retain_mut(|byte| {
        *byte = match *byte {
            b'-' => b'+',
            b'_' => b'/',
            other => other,
        };
        !byte.is_ascii_whitespace()
    });
    let padding = text.iter().rev().take(2).take_while(|&&byte| byte == b'=').count();
    let bytes = STANDARD_NO_PAD.decode(&text[..text.len() - padding]).map_err(|error| {
        let cause = match error {
            _ if text.starts_with(b"data:") => {
                "It is a data URL. Give only what follows the comma.".to_owned()
            }
            base64::DecodeError::InvalidByte(offset, _) => {
                format!("Character {}, not counting white space, does not belong in base64.", offset + 1)
            }
            _ => "It ends in the middle of a byte, so it may have been cut short.".to_owned(),
        };
        Diagnostic::error(Code::InvalidSource, "The archive is not valid base64").detail(cause)
    })?;
    drop(text);
    read_archive(&bytes, options)
}

/// Reads files given by path. None is executable unless the options say so.
pub fn read_files(files: Vec<(String, Vec<u8>)>, options: &Options) -> Result<Contents, Refusal> {
    let (mut entries, mut payloads, mut entry_count) = (Vec::new(), Vec::new(), EntryCount::default());
    for (name, bytes) in files {
        let entry = Entry { name, kind: EntryKind::File { size: bytes.len() as u64, executable: false } };
        archive::admit(&entry, &mut entry_count)?;
        entries.push(entry);
        payloads.push(bytes);
    }
    let index = Index::new(Format::Files, entries, Box::new(payloads))?;
    let mut contents = read_entries(Format::Files, index, options)?;
    if let Some(file) = contents.files.iter().find(|file| file.path.contains('\\')) {
        let summary = format!("The path {} has a backslash, which stays part of the name", quote(&file.path));
        let warning = Diagnostic::warning(Code::BackslashInPath, summary);
        contents.diagnostics.push(warning.detail("Separate folders with `/`, also on Windows."));
    }
    Ok(contents)
}

/// Reads the folder `root` of a storage that holds the whole project.
pub fn read_directory(storage: &mut dyn Storage, root: &str, options: &Options) -> Result<Contents, Refusal> {
    let root = match subdirectory(options)? {
        Some(wanted) => open_folder(storage, &path::join(root, &wanted), &wanted, &[])?,
        None => root.to_owned(),
    };
    let mut contents = match read_tree(storage, &root, Format::Directory, options) {
        Err(refusal) if is_wrong_folder(&refusal, storage, &root) => {
            return Err(no_terraform("Give the template's own folder.".to_owned()).into());
        }
        read => read?,
    };
    let mut nested: Vec<_> = (contents.files.iter().filter_map(|file| file.path.rsplit_once('/')))
        .filter(|(_, name)| rules::is_terraform(name))
        .map(|(folder, _)| folder.to_owned())
        .collect();
    nested.dedup();
    require_terraform(&mut contents, &|| nested.clone());
    Ok(contents)
}

fn read_entries(format: Format, mut index: Index, options: &Options) -> Result<Contents, Refusal> {
    let wrapper = index.wrapper().filter(|_| format != Format::Files);
    let mut litter = Vec::new();
    let root = match (subdirectory(options)?, wrapper) {
        (Some(wanted), wrapper) => {
            let wanted = nfc(&wanted);
            let unwrapped = wrapper.map(|wrapper| path::join(&wrapper, &wanted));
            let chosen = unwrapped.filter(|unwrapped| {
                !index.is_template(&wanted) && !matches!(index.resolve(unwrapped), Err(Fault::Missing))
            });
            let chosen = chosen.as_ref().unwrap_or(&wanted);
            let known = if index.is_template(chosen) { Vec::new() } else { index.template_folders() };
            open_folder(&mut index, chosen, &wanted, &known)?
        }
        (None, Some(wrapper)) if index.is_template(&wrapper) => {
            litter = index.list("").unwrap_or_default();
            wrapper
        }
        (None, _) => String::new(),
    };
    let mut contents = match read_tree(&mut index, &root, format, options) {
        Err(refusal) if is_wrong_folder(&refusal, &mut index, &root) => {
            return Err(no_terraform(suggest(&index.template_folders(), "")).into());
        }
        read => read?,
    };
    for (path, _) in litter {
        let reason =
            rules::never_uploaded(&path).map(|reason| format!("{reason} (beside the wrapping folder)"));
        contents.excluded.extend(reason.map(|reason| Excluded { path, reason }));
    }
    require_terraform(&mut contents, &|| index.template_folders());
    Ok(contents)
}

fn subdirectory(options: &Options) -> Result<Option<String>, Refusal> {
    let Some(given) = &options.subdirectory else { return Ok(None) };
    let wanted = path::clean(&given.replace('\\', "/"));
    let wanted = wanted.ok_or_else(|| path::not_local(given).attribute("subdirectory"))?;
    Ok(Some(wanted).filter(|wanted| !wanted.is_empty()))
}

fn open_folder(
    storage: &mut dyn Storage,
    path: &str,
    wanted: &str,
    known: &[String],
) -> Result<String, Refusal> {
    let fault = match storage.resolve(path).and_then(|folder| Ok((storage.stat(&folder)?.kind, folder))) {
        Ok((Kind::Directory, folder)) => return Ok(folder),
        Ok(_) => "is not a folder",
        Err(Fault::Missing) => "does not exist",
        Err(Fault::Outside) => "is a link that leads outside",
        Err(Fault::Loop) => "is a link that makes a cycle",
        Err(fault) => return Err(walk::problem(wanted, fault).attribute("subdirectory").into()),
    };
    Err(Diagnostic::error(Code::InvalidSource, format!("The subdirectory {} {fault}", quote(wanted)))
        .detail(suggest(known, wanted))
        .attribute("subdirectory")
        .into())
}

/// Lists folders that could be the template, first those with the name that was asked for.
fn suggest(folders: &[String], wanted: &str) -> String {
    const LISTED: usize = 8;
    let (alike, others): (Vec<_>, Vec<_>) = (folders.iter().filter(|folder| !folder.is_empty()))
        .partition(|folder| path::file_name(folder) == path::file_name(wanted));
    let lines: String =
        alike.iter().chain(&others).take(LISTED).map(|folder| format!("\n  {}", quote(folder))).collect();
    if lines.is_empty() {
        return lines;
    }
    let more = if folders.len() > LISTED { "\n  and more" } else { "" };
    format!("These folders hold Terraform files. Pick one with {Subdirectory}:{lines}{more}")
}

/// A whole repository is too large for a template, but what its user needs to hear is to pick one.
fn is_wrong_folder(refusal: &Diagnostic, storage: &mut dyn Storage, root: &str) -> bool {
    (refusal.is(Code::TooLarge) || refusal.is(Code::LimitExceeded))
        && storage.list(root).is_ok_and(|entries| {
            entries.len() <= limits::ENTRIES && !entries.iter().any(|(name, _)| rules::is_terraform(name))
        })
}

fn no_terraform(detail: String) -> Diagnostic {
    Diagnostic::error(Code::NoTerraform, "The template has no .tf or .tf.json file at its root")
        .detail(detail)
}

fn require_terraform(contents: &mut Contents, folders: &dyn Fn() -> Vec<String>) {
    let is_root_module = |path: &str| !path.contains('/') && rules::is_terraform(path);
    if contents.files.iter().any(|file| is_root_module(&file.path)) {
        return;
    }
    let detail =
        match (contents.excluded.iter().find(|entry| is_root_module(&entry.path)), &contents.files[..]) {
            (Some(entry), _) => format!("{} was left out: {}.", quote(&entry.path), entry.reason),
            (_, [only])
                if [".zip", ".tar", ".gz", ".tgz"].iter().any(|ending| only.path.ends_with(ending)) =>
            {
                format!("It holds only another archive, {}. Give that one instead.", quote(&only.path))
            }
            _ => suggest(&folders(), ""),
        };
    contents.diagnostics.retain(|problem| !problem.is(Code::TooLarge));
    contents.diagnostics.push(no_terraform(detail));
}

fn read_tree(
    storage: &mut dyn Storage,
    root: &str,
    format: Format,
    options: &Options,
) -> Result<Contents, Refusal> {
    let mut reading = Reading::new(storage, format, options)?;
    reading.add_folder("", root)?;
    if reading.may_call_outside() {
        reading.bundle(root)?;
    }
    Ok(reading.finish())
}
