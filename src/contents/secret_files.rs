//! Refuses to upload a tfvars or `.env` file with a secret in it. Everyone who may edit the template can
//! download the upload, and Coder keeps it for good.

use super::rules::Rules;
use crate::archive::{Archive, EntryKind};
use crate::diagnostic::Term::{Exclude, Include};
use crate::diagnostic::{Code, Diagnostic, Location};
use crate::limits;
use crate::terraform::Secrets;
use crate::tree::TemplateFile;
use crate::tree::path::quote;

/// More would help nobody.
const MAX_LISTED: usize = 20;

pub fn may_hold_secrets(file: &TemplateFile) -> bool {
    Secrets::may_be_in(&file.path) || is_zip(file)
}

/// The CDK packs a stack's archive assets as zips.
fn is_zip(file: &TemplateFile) -> bool {
    file.path.to_ascii_lowercase().ends_with(".zip") && file.bytes.starts_with(b"PK")
}

pub fn check(files: &[TemplateFile], secrets: &Secrets, rules: &Rules) -> Vec<Diagnostic> {
    let mut room = limits::TEMPLATE_BYTES;
    let refusal = |file: &TemplateFile| {
        let path = quote(&file.path);
        let (summary, line) = if is_zip(file) {
            let members = members(file, &mut room);
            let (member, setting) =
                members.iter().find_map(|it| Some((it, secrets.set_in(it).into_iter().next()?)))?;
            (
                format!("{path} would upload the value of \"{}\" in {}", setting.name, quote(&member.path)),
                None,
            )
        } else {
            let setting = secrets.set_in(file).into_iter().next()?;
            (format!("{path} would upload the value of \"{}\"", setting.name), setting.line)
        };
        let pattern = quote(&format!("/{}", file.path));
        let detail = format!(
            "Whoever may edit the template could read it. Leave the file out with {Exclude} {pattern}. \
             If it is meant to be uploaded, name it with {Include} {pattern}."
        );
        let location = Location { file: file.path.clone(), line, column: None };
        Some(Diagnostic::error(Code::SecretFile, summary).detail(detail).at(location))
    };
    let unnamed = files.iter().filter(|file| may_hold_secrets(file) && !rules.includes_by_name(&file.path));
    unnamed.filter_map(refusal).take(MAX_LISTED).collect()
}

/// Those of a zip's files that may hold secrets, for as long as there is `room` to unpack them.
fn members(zip: &TemplateFile, room: &mut u64) -> Vec<TemplateFile> {
    let Ok(Archive { entries, mut payloads, .. }) = Archive::open(&zip.bytes) else {
        return Vec::new();
    };
    let mut positions = Vec::new();
    for (position, entry) in entries.iter().enumerate() {
        if let EntryKind::File { size, .. } = entry.kind
            && Secrets::may_be_in(&entry.name)
            && size <= *room
        {
            *room -= size;
            positions.push(position);
        }
    }
    let unpacked = positions.iter().zip(payloads.read(&positions).unwrap_or_default());
    unpacked.map(|(&at, bytes)| TemplateFile::new(entries[at].name.clone(), bytes, false)).collect()
}
