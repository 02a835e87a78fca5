//! Paths, and the template's files. Terraform runs in the root module's folder.

use regex_lite::RegexBuilder;

use super::Call;
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, File, Stop};
use crate::hcl::value::{Cause, Id, Reason, Type, Value};

const LARGEST_GLOB_BYTES: usize = 1 << 16;

/// Without `.`, `..` and repeated slashes, as far as the path alone tells. The current folder is empty.
fn cleaned(path: &str) -> String {
    let (is_absolute, mut names) = (path.starts_with('/'), Vec::new());
    for name in path.split('/').filter(|name| !["", "."].contains(name)) {
        match names.last() {
            Some(&last) if name == ".." && last != ".." => _ = names.pop(),
            None if name == ".." && is_absolute => {}
            _ => names.push(name),
        }
    }
    if is_absolute { format!("/{}", names.join("/")) } else { names.join("/") }
}

/// Whether a clean path names something other than a file of the template. Terraform makes files of its own.
fn is_outside(path: &str) -> bool {
    path.starts_with(['/', '~'])
        || path.split('/').next() == Some("..")
        || path.starts_with("terraform.tfstate")
}

fn outside(call: &Call, ty: Type) -> Value {
    let unknown = Value::identified(ty.clone(), Cause::OutsideFile, Id::of(call.name));
    Value::derived(ty, call.name, &[&[unknown], call.arguments].concat())
}

pub fn basename(call: &Call) -> Computed {
    let path = call.text(0)?;
    Ok(path
        .rsplit('/')
        .find(|name| !name.is_empty())
        .unwrap_or(if path.is_empty() { "." } else { "/" })
        .into())
}

pub fn dirname(call: &Call) -> Computed {
    let folder = cleaned(call.text(0)?.trim_end_matches(|c| c != '/'));
    Ok(if folder.is_empty() { ".".into() } else { folder.into() })
}

pub fn abspath(call: &Call) -> Computed {
    let path = cleaned(call.text(0)?);
    if path.starts_with('/') {
        return Ok(path.into());
    }
    Ok(Value::joined(&[working_folder(), if path.is_empty() { path } else { format!("/{path}") }.into()]))
}

/// The root module's folder on the provisioner: `path.cwd`.
pub fn working_folder() -> Value {
    Value::unknown(Type::String, Cause::Function("abspath".into()))
}

pub fn pathexpand(call: &Call) -> Computed {
    let path = call.text(0)?;
    if path.starts_with('~') { Err(Stop::Unknown) } else { Ok(path.into()) }
}

/// A path that starts at the working folder is one within the template.
fn relative(path: &Value) -> Value {
    match path.pieces() {
        [first, rest @ ..] if *first == working_folder() => Value::joined(&[&[".".into()], rest].concat()),
        _ => path.clone(),
    }
}

/// The files that a path with unknown pieces could name: those that start and end as it does.
fn candidates<'a>(call: &Call<'a>, path: &Value) -> Computed<Vec<&'a File<'a>>> {
    let known = |piece: Option<&'_ Value>| piece.and_then(Value::text).unwrap_or_default().to_owned();
    let (start, end) = (known(path.pieces().first()), known(path.pieces().last()));
    let climbs = path.pieces().iter().skip(1).filter_map(Value::text).any(|text| text.contains(".."));
    // The sign keeps the last name, which may be cut short, from being cleaned away.
    let start = if climbs { String::new() } else { cleaned(&(start + "?")).trim_end_matches('?').to_owned() };
    let end = end.rsplit('/').next().unwrap_or_default();
    call.spend(call.scope.files().len(), Budget::STEP)?;
    Ok(call
        .scope
        .files()
        .iter()
        .filter(|file| file.path.starts_with(&start) && file.path.ends_with(end))
        .collect())
}

fn is_folder(files: &[File], path: &str) -> bool {
    let prefix = format!("{path}/");
    let next = files.get(files.partition_point(|file| file.path < prefix.as_str()));
    path.is_empty() || next.is_some_and(|file| file.path.starts_with(&prefix))
}

enum Found<'a> {
    File(&'a File<'a>),
    Folder,
    Missing,
    /// The call's result.
    Unknown(Value),
}

fn find<'a>(call: &Call<'a>, ty: Type) -> Computed<Found<'a>> {
    let path = relative(&call.arguments[0]);
    let Some(path) = path.text().map(cleaned) else {
        let files = candidates(call, &path)?;
        let state: Vec<_> =
            files.iter().map(|file| (file.path, (ty != Type::Bool).then_some(file.sha256))).collect();
        let inputs: Vec<_> = files.iter().filter_map(|file| file.unknown.clone()).chain([path]).collect();
        return Ok(Found::Unknown(Value::derived(ty, (call.name, state), &inputs)));
    };
    let files = call.scope.files();
    Ok(match files.binary_search_by_key(&path.as_str(), |file| file.path) {
        Ok(at) => Found::File(&files[at]),
        Err(_) if is_outside(&path) || path.starts_with(".terraform") => Found::Unknown(outside(call, ty)),
        Err(_) if is_folder(files, &path) => Found::Folder,
        Err(_) => Found::Missing,
    })
}

fn read(call: &Call, result: &dyn Fn(&[u8]) -> Computed) -> Computed {
    match find(call, Type::String)? {
        Found::File(File { unknown: Some(text), .. }) => {
            Ok(Value::derived(Type::String, call.name, std::slice::from_ref(text)))
        }
        Found::File(file) => call.spend(1, file.bytes.len()).and_then(|()| result(file.bytes)),
        Found::Missing | Found::Folder => Err(Reason::MissingFile.into()),
        Found::Unknown(unknown) => Ok(unknown),
    }
}

pub fn file(call: &Call) -> Computed {
    read(call, &|bytes| Ok(str::from_utf8(bytes).map_err(|_| call.refusal())?.into()))
}

pub fn encoded(call: &Call, encode: fn(&[u8]) -> String) -> Computed {
    read(call, &|bytes| Ok(encode(bytes).into()))
}

pub fn fileexists(call: &Call) -> Computed {
    Ok(match find(call, Type::Bool)? {
        Found::File(_) => true.into(),
        Found::Missing => false.into(),
        Found::Folder => return Err(call.refusal()),
        Found::Unknown(unknown) => unknown,
    })
}

/// A pattern of the doublestar library as a regular expression.
fn glob_to_regex(glob: &str) -> String {
    let (mut regex, mut rest, mut open_braces) = ("(?s)^".to_owned(), glob, 0);
    let escaped = |c: char| regex_lite::escape(c.encode_utf8(&mut [0; 4]));
    let mut is_in_class = false;
    while let Some(c) = rest.chars().next() {
        let starts_name = rest.len() == glob.len() || glob[..glob.len() - rest.len()].ends_with('/');
        let (length, part) = match c {
            '\\' => rest.chars().nth(1).map_or((1, "\\".into()), |next| (1 + next.len_utf8(), escaped(next))),
            ']' if is_in_class => (1, "]".into()),
            '-' if is_in_class => (1, "-".into()),
            _ if is_in_class => (c.len_utf8(), escaped(c)),
            '[' if rest.starts_with("[^") => (2, "[^/".into()),
            '[' => (1, "[".into()),
            '*' if starts_name && rest == "**" => (2, ".*".into()),
            '*' if starts_name && rest.starts_with("**/") => (3, "(?:.*/)?".into()),
            '*' => (1, "[^/]*".into()),
            '?' => (1, "[^/]".into()),
            '{' => (1, "(?:".into()),
            ',' if open_braces > 0 => (1, "|".into()),
            '}' if open_braces > 0 => (1, ")".into()),
            _ => (c.len_utf8(), escaped(c)),
        };
        match part.as_str() {
            "[" | "[^/" | "]" => is_in_class = part != "]",
            "(?:" => open_braces += 1,
            ")" => open_braces -= 1,
            _ => {}
        }
        regex += &part;
        rest = &rest[length..];
    }
    regex + "$"
}

pub fn fileset(call: &Call) -> Computed {
    let (ty, folder) = (Type::set(Type::String), relative(&call.arguments[0]));
    let (Some(folder), Some(pattern)) = (folder.text().map(cleaned), call.arguments[1].text()) else {
        let any_name = Value::unknown(Type::String, Cause::Imprecise);
        let files = candidates(call, &Value::joined(&[folder, "/".into(), any_name]))?;
        let paths: Vec<_> = files.iter().map(|file| file.path).collect();
        return Ok(Value::derived(ty, (call.name, paths), call.arguments));
    };
    let prefix = if folder.is_empty() { folder } else { folder + "/" };
    let glob = cleaned(&format!("./{prefix}{pattern}"));
    if is_outside(&prefix) || is_outside(&glob) {
        return Ok(outside(call, ty));
    }
    let regex = RegexBuilder::new(&glob_to_regex(&glob)).size_limit(LARGEST_GLOB_BYTES).build().ok();
    let fixed = &glob[..glob.find(['*', '?', '[', '{', '\\']).unwrap_or(glob.len())];
    call.spend(call.scope.files().len(), Budget::STEP)?;
    let mut names = Vec::new();
    for file in call.scope.files().iter().filter(|file| file.path.starts_with(fixed)) {
        call.spend(file.path.len(), glob.len())?;
        if regex.as_ref().is_none_or(|regex| regex.is_match(file.path)) {
            names.push(file.path);
        }
    }
    let within: Option<Vec<_>> =
        names.iter().map(|path| path.strip_prefix(&prefix).map(Value::from)).collect();
    Ok(match within.filter(|_| regex.is_some()) {
        Some(within) => Value::set(Type::String, within),
        None => Value::derived(ty, (call.name, names), call.arguments),
    })
}
