//! Functions of text. Those that count characters or change case are worked out for ASCII only.

use base64::prelude::{BASE64_STANDARD, Engine};
use regex_lite::{Regex, RegexBuilder};

use super::val::Val;
use super::{Evaluated, Failed, Meter};

const LARGEST_REGEX_BYTES: usize = 1 << 16;
/// Matching takes the time of the text times that of the compiled pattern.
const LONGEST_MATCHED_BYTES: usize = 1 << 14;

pub fn base64(bytes: &[u8]) -> Val {
    BASE64_STANDARD.encode(bytes).as_str().into()
}

/// A pattern in Go's syntax, if it certainly means the same here for this text.
pub fn regex(pattern: &str, text: &str) -> Option<Regex> {
    let differs = ["&&", "--", "~~", "\\<", "\\>", "(?x", "(?R", "(?u", "\\u", "\\U", "\\b{"]
        .iter()
        .any(|it| pattern.contains(it))
        || text.contains('\x0b')
        || pattern.contains("(?") && !(pattern.is_ascii() && text.is_ascii());
    let is_usable = !differs && text.len() <= LONGEST_MATCHED_BYTES;
    is_usable.then(|| RegexBuilder::new(pattern).size_limit(LARGEST_REGEX_BYTES).build().ok())?
}

/// With plain `%s`, `%d` and `%v`.
fn format(pattern: &str, arguments: &[Val]) -> Option<Val> {
    let (mut pieces, mut rest, mut arguments) = (Vec::new(), pattern, arguments.iter());
    while let Some((before, after)) = rest.split_once('%') {
        let verb = after.get(..1)?;
        let piece = match (verb, if verb == "%" { None } else { Some(arguments.next()?) }) {
            (_, None) => "%".into(),
            ("s" | "v", Some(it @ (Val::Text(_) | Val::Bool(_) | Val::Unknown(_)))) => it.clone(),
            ("s", Some(it @ Val::Number(_))) => it.clone(),
            ("d" | "v", Some(it)) => {
                Val::Number(it.integer().filter(|it| it.abs() < 100_000 || verb == "d")?.into())
            }
            _ => return None,
        };
        pieces.extend([before.into(), piece]);
        rest = &after[1..];
    }
    pieces.push(rest.into());
    arguments.next().is_none().then(|| Val::joined(&pieces))
}

fn captured(regex: &Regex, found: &regex_lite::Captures) -> Option<Val> {
    let groups = found.iter().skip(1).map(|group| group.map_or(Val::TextNull, |it| it.as_str().into()));
    regex
        .capture_names()
        .all(|name| name.is_none())
        .then(|| if found.len() == 1 { found[0].into() } else { Val::list(groups.collect()) })
}

pub fn call(name: &str, arguments: &[Val], meter: &Meter) -> Option<Evaluated> {
    match (name, arguments) {
        ("format", [Val::Text(pattern), rest @ ..]) => return format(pattern, rest).map(Ok),
        ("join", [separator, list]) => {
            let items = list
                .items()
                .filter(|all| all.iter().all(|it| it.text().is_some() || matches!(it, Val::Unknown(_))))?;
            meter.spend(separator.text()?.len().saturating_mul(items.len())).then_some(())?;
            let pieces: Vec<_> =
                items.iter().flat_map(|item| [separator.clone(), item.clone()]).skip(1).collect();
            return Some(Ok(Val::joined(&pieces)));
        }
        ("length", [Val::Number(_) | Val::Bool(_)]) => return None,
        _ => {}
    }
    let texts = arguments.iter().map(Val::text).collect::<Option<Vec<_>>>()?;
    // A carriage return and a line feed are one character to Terraform.
    let is_simple = |text: &str| text.is_ascii() && !text.contains('\r');
    let matcher = |pattern: &str, text: &str| {
        regex(pattern, text).filter(|_| meter.spend((text.len() + 64) * (pattern.len() + 64)))
    };
    Some(Ok(match (name, &texts[..]) {
        ("lower", [text]) if text.is_ascii() => text.to_ascii_lowercase().as_str().into(),
        ("upper", [text]) if text.is_ascii() => text.to_ascii_uppercase().as_str().into(),
        ("title", [text]) if text.is_ascii() => {
            let words = text.split_inclusive(|c: char| !c.is_ascii_alphanumeric() && c != '_');
            words.map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect::<String>().as_str().into()
        }
        ("length", [text]) if is_simple(text) => text.len().into(),
        ("substr", [text, _, _]) if is_simple(text) => {
            let (offset, length) = (arguments[1].integer()?, arguments[2].integer()?);
            let start = usize::try_from(if offset < 0 {
                offset.checked_add(text.len() as i128).filter(|_| length != 0)?
            } else {
                offset
            })
            .ok()?;
            let rest = text.get(start..).unwrap_or_default();
            usize::try_from(length).ok().and_then(|length| rest.get(..length)).unwrap_or(rest).into()
        }
        ("trimspace", [text]) => text.trim().into(),
        ("chomp", [text]) => text.trim_end_matches(['\r', '\n']).into(),
        ("trim", [text, cut]) if cut.len() < 100 => text.trim_matches(|c| cut.contains(c)).into(),
        ("trimprefix", [text, prefix]) => text.strip_prefix(prefix).unwrap_or(text).into(),
        ("trimsuffix", [text, suffix]) => text.strip_suffix(suffix).unwrap_or(text).into(),
        ("startswith", [text, prefix]) => Val::Bool(text.starts_with(prefix)),
        ("endswith", [text, suffix]) => Val::Bool(text.ends_with(suffix)),
        ("strcontains", [text, part]) => Val::Bool(text.contains(part)),
        ("split", [separator, text]) if !separator.is_empty() => {
            Val::list(text.split(separator).map(Val::from).collect())
        }
        ("basename", [path]) => path.rsplit('/').find(|name| !name.is_empty())?.into(),
        ("base64encode", [text]) => base64(text.as_bytes()),
        ("base64decode", [text]) => std::str::from_utf8(&BASE64_STANDARD.decode(text).ok()?).ok()?.into(),
        ("replace", [text, old, new])
            if meter.spend((text.len() + 1).saturating_mul(new.len()) / old.len().max(1)) =>
        {
            match old.strip_prefix('/').and_then(|it| it.strip_suffix('/')) {
                Some(pattern) if !new.contains('$') && meter.spend(text.len().saturating_mul(new.len())) => {
                    matcher(pattern, text)?.replace_all(text, *new).as_ref().into()
                }
                Some(_) => return None,
                None => text.replace(old, new).as_str().into(),
            }
        }
        ("regex", [pattern, text]) => {
            let regex = matcher(pattern, text)?;
            return regex.captures(text).map_or(Some(Err(Failed)), |found| captured(&regex, &found).map(Ok));
        }
        ("regexall", [pattern, text]) => {
            let regex = matcher(pattern, text)?;
            Val::list(regex.captures_iter(text).map(|found| captured(&regex, &found)).collect::<Option<_>>()?)
        }
        _ => return None,
    }))
}
