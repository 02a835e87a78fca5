//! Functions of text. A character is a grapheme cluster, as in Terraform.

use std::collections::BTreeSet;
use std::slice::from_ref;

use unicode_segmentation::UnicodeSegmentation;

use super::{Call, items, text};
use crate::hcl::budget::Budget;
use crate::hcl::eval::{Computed, Stop};
use crate::hcl::value::{Reason, Type, Value};

/// Go changes the case of one character to one character. Where Unicode's full mapping gives several, Go leaves
/// most alone, and the rest are not worked out.
fn one_to_one(c: char, mut mapped: impl ExactSizeIterator<Item = char>) -> Computed<char> {
    match (mapped.len(), c) {
        (1, _) => mapped.next().ok_or(Stop::Unknown),
        (_, 'ß') => Ok(c),
        _ => Err(Stop::Unknown),
    }
}

/// Piece by piece, so that it makes no difference whether a text is joined before or after.
fn recased(call: &Call, recase: fn(char) -> Computed<char>) -> Computed {
    let known = |text: &str| text.chars().map(recase).collect::<Computed<String>>().map(Value::from);
    let piece = |piece: &Value| {
        piece.text().map(known).unwrap_or_else(|| {
            let sample = piece.sample().and_then(|sample| known(sample.text()?).ok());
            Ok(sample
                .into_iter()
                .fold(Value::derived(Type::String, call.name, from_ref(piece)), Value::with_sample))
        })
    };
    Ok(Value::joined(&call.arguments[0].pieces().iter().map(piece).collect::<Computed<Vec<_>>>()?))
}

pub fn lower(call: &Call) -> Computed {
    recased(call, |c| one_to_one(c, c.to_lowercase()))
}

pub fn upper(call: &Call) -> Computed {
    recased(call, |c| one_to_one(c, c.to_uppercase()))
}

pub fn title(call: &Call) -> Computed {
    let (mut titled, mut starts_word) = (String::new(), true);
    for c in call.text(0)?.chars() {
        titled.push(match c {
            _ if !starts_word => c,
            // The digraphs and Georgian have a title case that is not their upper case.
            'Ǆ'..='ǌ' | 'Ǳ'..='ǳ' | 'ა'..='ჿ' => return Err(Stop::Unknown),
            _ => one_to_one(c, c.to_uppercase())?,
        });
        starts_word = if c.is_ascii() { !c.is_ascii_alphanumeric() && c != '_' } else { c.is_whitespace() };
    }
    Ok(titled.into())
}

pub fn substr(call: &Call) -> Computed {
    let (text, offset, length) = (call.text(0)?, call.integer(1)?, call.integer(2)?);
    let start = if offset < 0 { offset + text.graphemes(true).count() as i64 } else { offset };
    // go-cty takes a length of 0 for the whole rest if the offset is negative.
    let is_rest = length < 0 || length == 0 && offset < 0;
    let size = |count: i64| usize::try_from(count.max(0)).unwrap_or(usize::MAX);
    let characters = text.graphemes(true).skip(size(start));
    Ok(characters.take(if is_rest { usize::MAX } else { size(length) }).collect::<String>().into())
}

pub fn strrev(call: &Call) -> Computed {
    let characters: Vec<_> = call.text(0)?.graphemes(true).collect();
    Ok(characters.into_iter().rev().collect::<String>().into())
}

pub fn chomp(call: &Call) -> Computed {
    Ok(call.text(0)?.trim_end_matches(['\r', '\n']).into())
}

pub fn trimspace(call: &Call) -> Computed {
    Ok(call.text(0)?.trim().into())
}

pub fn trim(call: &Call) -> Computed {
    let cut: BTreeSet<_> = call.text(1)?.chars().collect();
    Ok(call.text(0)?.trim_matches(|c| cut.contains(&c)).into())
}

pub fn trimprefix(call: &Call) -> Computed {
    let text = call.text(0)?;
    Ok(text.strip_prefix(call.text(1)?).unwrap_or(text).into())
}

pub fn trimsuffix(call: &Call) -> Computed {
    let text = call.text(0)?;
    Ok(text.strip_suffix(call.text(1)?).unwrap_or(text).into())
}

pub fn startswith(call: &Call) -> Computed {
    Ok(call.text(0)?.starts_with(call.text(1)?).into())
}

pub fn endswith(call: &Call) -> Computed {
    Ok(call.text(0)?.ends_with(call.text(1)?).into())
}

pub fn strcontains(call: &Call) -> Computed {
    Ok(call.text(0)?.contains(call.text(1)?).into())
}

pub fn indent(call: &Call) -> Computed {
    let (spaces, text) = (call.count(0)?, call.text(1)?);
    call.spend(text.split('\n').count(), spaces)?;
    Ok(text.replace('\n', &("\n".to_owned() + &" ".repeat(spaces))).into())
}

pub fn split(call: &Call) -> Computed {
    let (separator, text) = (call.text(0)?, call.text(1)?);
    call.spend(text.split(separator).count(), Budget::STEP)?;
    // An empty separator lies between characters, and not at the ends.
    let parts = text.split(separator).filter(|part| !separator.is_empty() || !part.is_empty());
    Ok(Value::list(Type::String, parts.map(Value::from)))
}

pub fn join(call: &Call) -> Computed {
    let (separator, mut pieces) = (&call.arguments[0], Vec::new());
    for list in &call.arguments[1..] {
        call.spend(items(list)?.len(), separator.weight())?;
        pieces.extend(items(list)?.iter().flat_map(|item| [separator.clone(), item.clone()]));
    }
    if pieces.iter().any(Value::is_null) {
        return Err(Reason::Null.into());
    }
    Ok(Value::joined(pieces.get(1..).unwrap_or_default()))
}

pub fn sort(call: &Call) -> Computed {
    let mut texts = call.items(0)?.iter().map(text).collect::<Computed<Vec<_>>>()?;
    texts.sort();
    Ok(Value::list(Type::String, texts.into_iter().map(Value::from)))
}
