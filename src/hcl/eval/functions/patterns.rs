//! Regular expressions.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::Call;
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Outcome, Stop};
use crate::hcl::value::{Type, Value};

const LARGEST_REGEX_BYTES: usize = 1 << 16;
/// Matching takes the time of the text times that of the compiled pattern.
const LONGEST_MATCHED_BYTES: usize = 1 << 14;
/// What compiling a pattern counts as, in bytes of text matched, and the least size that a pattern counts as.
const OVERHEAD: usize = 64;

/// A pattern in Go's syntax, if it certainly means the same here for this text.
pub fn regex(pattern: &str, text: &str) -> Option<Regex> {
    const OTHER_SYNTAX: [&str; 11] =
        ["&&", "--", "~~", "\\<", "\\>", "(?x", "(?R", "(?u", "\\u", "\\U", "\\b{"];
    let differs = OTHER_SYNTAX.iter().any(|it| pattern.contains(it))
        || text.contains('\x0b')
        || pattern.contains("(?") && !(pattern.is_ascii() && text.is_ascii());
    let is_usable = !differs && text.len() <= LONGEST_MATCHED_BYTES;
    is_usable.then(|| RegexBuilder::new(pattern).size_limit(LARGEST_REGEX_BYTES).build().ok())?
}

fn matcher(call: &Call, pattern: &str, text: &str) -> Outcome<Regex> {
    let regex = regex(pattern, text).ok_or(Stop::Unknown)?;
    call.spend(text.len() + OVERHEAD, pattern.len() + OVERHEAD)?;
    Ok(regex)
}

/// The matches in turn. A search may read to the end of the text, so each pays for that.
fn matches<'a>(call: &Call, regex: &Regex, text: &'a str) -> Outcome<Vec<Captures<'a>>> {
    let paid = |found| call.spend(1, Budget::STEP * regex.captures_len() + text.len()).map(|()| found);
    regex.captures_iter(text).map(paid).collect()
}

/// The whole match, or else its groups by place or by name. Without a match, they are null.
fn groups(call: &Call, regex: &Regex, found: Option<&Captures>) -> Outcome {
    let group =
        |at| found.and_then(|it| it.get(at)).map_or(Value::null(Type::String), |it| it.as_str().into());
    let (names, all) =
        (regex.capture_names().flatten().collect::<Vec<_>>(), (1..regex.captures_len()).map(group));
    match (names.len(), all.len()) {
        (0, 0) => Ok(group(0)),
        (0, _) => Ok(Value::tuple(all)),
        (named, count) if named == count => Ok(Value::object(names.into_iter().zip(all))),
        _ => Err(call.refusal()),
    }
}

pub fn first_match(call: &Call) -> Outcome {
    let (pattern, text) = (call.text(0)?, call.text(1)?);
    let regex = matcher(call, pattern, text)?;
    groups(call, &regex, Some(&regex.captures(text).ok_or_else(|| call.refusal())?))
}

pub fn all_matches(call: &Call) -> Outcome {
    let (pattern, text) = (call.text(0)?, call.text(1)?);
    let regex = matcher(call, pattern, text)?;
    let found = matches(call, &regex, text)?;
    let found = found.iter().map(|found| groups(call, &regex, Some(found))).collect::<Outcome<Vec<_>>>()?;
    Ok(Value::list(groups(call, &regex, None)?.ty().clone(), found))
}

pub fn replace(call: &Call) -> Outcome {
    let (text, old, new) = (call.text(0)?, call.text(1)?, call.text(2)?);
    let Some(pattern) = old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) else {
        call.spend(text.matches(old).count(), new.len())?;
        return Ok(text.replace(old, new).into());
    };
    // Go reads a group's name differently if it has other letters, a leading zero or odd braces.
    let is_plain = |after: &str| {
        let name = after.strip_prefix('{').map_or(after, |rest| rest.split('}').next().unwrap_or(rest));
        let is_word = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') && !name.is_empty();
        let has_leading_zero = matches!(name.as_bytes(), [b'0', b'0'..=b'9', ..]);
        after.is_ascii() && !has_leading_zero && (is_word || !after.starts_with('{'))
    };
    if !new.split('$').skip(1).all(is_plain) {
        return Err(Stop::Unknown);
    }
    let (mut replaced, mut copied) = (String::new(), 0);
    for found in matches(call, &matcher(call, pattern, text)?, text)? {
        let whole = found.get(0).map_or(0..0, |whole| whole.range());
        call.spend(new.len(), 1 + if new.contains('$') { whole.len() } else { 0 })?;
        replaced.push_str(&text[copied..whole.start]);
        found.expand(new, &mut replaced);
        copied = whole.end;
    }
    Ok((replaced + &text[copied..]).into())
}
