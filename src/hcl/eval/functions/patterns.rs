//! Regular expressions.

use regex_lite::{Captures, Regex, RegexBuilder};

use super::Call;
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Type, Value};

/// A pattern's compiled size is found by trying these limits, in bytes.
const SIZES: [usize; 5] = [1 << 8, 1 << 10, 1 << 12, 1 << 14, 1 << 16];
/// A search may visit each state of the compiled pattern at each byte of the text.
const STATE_BYTES: usize = 16;
/// What compiling a pattern counts as, in bytes of text searched.
const COMPILING: usize = 64;
/// A call that could take more than this is not worked out.
const MOST_WORK: usize = 1 << 20;

struct Matcher {
    regex: Regex,
    states: usize,
    /// A search may read far past its match.
    has_repetition: bool,
}

impl Matcher {
    fn new(pattern: &str, text: &str) -> Option<Self> {
        const OTHER_SYNTAX: [&str; 11] =
            ["&&", "--", "~~", "\\<", "\\>", "(?x", "(?R", "(?u", "\\u", "\\U", "\\b{"];
        let differs = OTHER_SYNTAX.iter().any(|it| pattern.contains(it))
            || text.contains('\x0b')
            || pattern.contains("(?") && !(pattern.is_ascii() && text.is_ascii());
        let is_affordable = |size: &usize| (size / STATE_BYTES).saturating_mul(text.len()) <= MOST_WORK;
        SIZES.into_iter().filter(|size| !differs && is_affordable(size)).find_map(|size| {
            let regex = RegexBuilder::new(pattern).size_limit(size).build().ok()?;
            Some(Self {
                regex,
                states: size / STATE_BYTES,
                has_repetition: pattern.contains(['*', '+', '{']),
            })
        })
    }

    /// It has paid for one search of `text`.
    fn paid(call: &Call, pattern: &str, text: &str) -> Computed<Self> {
        let matcher = Self::new(pattern, text);
        let tried = matcher.as_ref().map_or(SIZES[SIZES.len() - 1], |it| it.states * COMPILING);
        call.spend(1, tried + pattern.len() * COMPILING)?;
        let matcher = matcher.ok_or(Stop::Unknown)?;
        call.spend(text.len(), matcher.states)?;
        Ok(matcher)
    }

    fn matches<'a>(&self, call: &Call, text: &'a str) -> Computed<Vec<Captures<'a>>> {
        let (mut all, mut total) = (Vec::new(), 0);
        for found in self.regex.captures_iter(text) {
            let rest = text.len() - found.get(0).map_or(0, |whole| whole.end());
            let reread = if self.has_repetition { rest } else { rest.min(self.states) };
            let work = reread * self.states + Budget::STEP * self.regex.captures_len();
            total += work;
            call.spend(1, work)?;
            if total > MOST_WORK {
                return Err(Stop::Unknown);
            }
            all.push(found);
        }
        Ok(all)
    }
}

/// A pattern in Go's syntax, if it certainly means the same here for this text, and is quick on it.
pub fn regex(pattern: &str, text: &str) -> Option<Regex> {
    Matcher::new(pattern, text).map(|matcher| matcher.regex)
}

/// The whole match, or else its groups by place or by name. Without a match, they are null.
fn groups(call: &Call, regex: &Regex, found: Option<&Captures>) -> Computed {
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

pub fn first_match(call: &Call) -> Computed {
    let (pattern, text) = (call.text(0)?, call.text(1)?);
    let regex = Matcher::paid(call, pattern, text)?.regex;
    groups(call, &regex, Some(&regex.captures(text).ok_or_else(|| call.refusal())?))
}

pub fn all_matches(call: &Call) -> Computed {
    let (pattern, text) = (call.text(0)?, call.text(1)?);
    let matcher = Matcher::paid(call, pattern, text)?;
    let (found, regex) = (matcher.matches(call, text)?, matcher.regex);
    let found = found.iter().map(|found| groups(call, &regex, Some(found))).collect::<Computed<Vec<_>>>()?;
    Ok(Value::list(groups(call, &regex, None)?.ty().clone(), found))
}

pub fn replace(call: &Call) -> Computed {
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
    for found in Matcher::paid(call, pattern, text)?.matches(call, text)? {
        let whole = found.get(0).map_or(0..0, |whole| whole.range());
        call.spend(new.len(), 1 + if new.contains('$') { whole.len() } else { 0 })?;
        replaced.push_str(&text[copied..whole.start]);
        found.expand(new, &mut replaced);
        copied = whole.end;
    }
    Ok((replaced + &text[copied..]).into())
}
