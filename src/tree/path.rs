//! Paths inside a source: relative, with `/` between names, and empty for the root.

use crate::diagnostic::Term::Exclude;
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;

/// A path in quotes, with control characters spelled out, for a message.
pub fn quote(path: &str) -> String {
    let mut quoted = String::from('"');
    for character in path.chars() {
        if character.is_control() {
            quoted.extend(character.escape_default());
        } else {
            quoted.push(character);
        }
    }
    quoted + "\""
}

pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() || name.is_empty() { [folder, name].concat() } else { [folder, "/", name].concat() }
}

pub fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The rest of `path`, if it is `folder` or lies in it.
pub fn within<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    if folder.is_empty() || rest.is_empty() { Some(rest) } else { rest.strip_prefix('/') }
}

pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

/// Removes `.`, `..` and repeated slashes. `None` if the path is absolute or leaves the root.
pub fn clean(path: &str) -> Option<String> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => drop(names.pop()?),
            _ => names.push(name),
        }
    }
    (!is_absolute(path)).then(|| names.join("/"))
}

/// The error for a path that [`clean`] refuses.
pub fn not_local(path: &str) -> Diagnostic {
    let fault = if is_absolute(path) { "is absolute" } else { "leaves the root" };
    Diagnostic::error(Code::InvalidPath, format!("The path {} {fault}", quote(path))).detail(
        "Coder unpacks a template into one folder, so every path must be relative and stay inside it.",
    )
}

/// Why the last name of a path cannot be uploaded, if so.
pub fn check_name(path: &str) -> Option<Diagnostic> {
    let name = file_name(path);
    let fault = if name.contains(char::is_control) {
        "has a control character in its name".to_owned()
    } else if name.contains(char::REPLACEMENT_CHARACTER) {
        "has a name that is not valid UTF-8".to_owned()
    } else if name.len() > limits::FILE_NAME_BYTES {
        format!("has a name longer than the limit of {} bytes", limits::FILE_NAME_BYTES)
    } else {
        return None;
    };
    let summary = format!("{} {fault}", quote(path));
    Some(
        Diagnostic::error(Code::InvalidPath, summary)
            .detail(format!("Rename it, or leave it out with {Exclude}.")),
    )
}
