mod archives;
mod links;
mod modules;
mod rules;
mod secrets;

use tar::{Builder, EntryType, Header};

use super::{Contents, Options, read_archive, read_files};
use crate::limits::Refusal;

/// A GNU tar with one entry for each line: `path`, `path = text`, `path/`, `path -> symlink target`,
/// `path => hard link target` or `path |` for a pipe. A closing `*` makes a file executable.
fn tar(lines: &[&str]) -> Vec<u8> {
    let mut builder = Builder::new(Vec::new());
    for line in lines {
        let (line, mode) = line.strip_suffix('*').map_or((*line, 0o644), |line| (line, 0o755));
        let marks = [
            (" -> ", EntryType::Symlink),
            (" => ", EntryType::Link),
            (" = ", EntryType::Regular),
            (" |", EntryType::Fifo),
        ];
        let plain = if line.ends_with('/') { EntryType::Directory } else { EntryType::Regular };
        let ((path, rest), kind) = marks
            .iter()
            .find_map(|&(mark, kind)| Some((line.split_once(mark)?, kind)))
            .unwrap_or(((line, ""), plain));
        // As long names, because the builder refuses or tidies the paths that matter here.
        append(&mut builder, EntryType::GNULongName, 0, path.as_bytes());
        if kind == EntryType::Regular {
            append(&mut builder, kind, mode, rest.as_bytes());
        } else {
            append(&mut builder, EntryType::GNULongLink, 0, rest.as_bytes());
            append(&mut builder, kind, mode, &[]);
        }
    }
    builder.into_inner().unwrap()
}

fn append(builder: &mut Builder<Vec<u8>>, kind: EntryType, mode: u32, data: &[u8]) {
    let mut header = Header::new_gnu();
    header.set_entry_type(kind);
    header.set_mode(mode);
    header.set_size(data.len() as u64);
    header.set_cksum();
    builder.append(&header, data).unwrap();
}

fn from_tar(lines: &[&str], options: &Options) -> Result<Contents, Refusal> {
    read_archive(&tar(lines), options)
}

fn from_paths(paths: &[&str], options: &Options) -> Result<Contents, Refusal> {
    read_files(paths.iter().map(|&path| (path.to_owned(), Vec::new())).collect(), options)
}

fn list(patterns: &[&str]) -> Option<Vec<String>> {
    Some(patterns.iter().map(|&pattern| pattern.to_owned()).collect())
}

fn under(subdirectory: &str) -> Options {
    Options { subdirectory: Some(subdirectory.to_owned()), ..Options::default() }
}

/// The files of contents that have no problem, written as [`tar`] takes them.
#[track_caller]
fn files(result: Result<Contents, Refusal>) -> Vec<String> {
    let contents = result.unwrap();
    assert_eq!(contents.diagnostics, []);
    let lines = contents.files.iter().map(|file| {
        let text = if file.bytes.is_empty() {
            String::new()
        } else {
            format!(" = {}", str::from_utf8(&file.bytes).unwrap())
        };
        format!("{}{text}{}", file.path, if file.executable { "*" } else { "" })
    });
    lines.collect()
}

/// Asserts the first problem's code, and that its text has each phrase.
#[track_caller]
fn fails(result: Result<Contents, Refusal>, code: &str, phrases: &[&str]) {
    let problem = result.map_or_else(
        |refusal| *refusal,
        |contents| contents.diagnostics.first().expect("no problem").clone(),
    );
    let text = format!("{}\n{}", problem.summary, problem.detail);
    assert_eq!(problem.code, code, "{text}");
    assert!(problem.is_error());
    for phrase in phrases {
        assert!(text.contains(phrase), "{phrase} is not in: {text}");
    }
}
