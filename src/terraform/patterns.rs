//! Whether a regular expression has only been widened. The syntax has no negation but that of a class, so
//! a pattern whose parts each take more takes more as a whole.

use crate::hcl::regex;

/// The classes, the escapes, and each other character. None for syntax that is not told apart here.
fn parts(pattern: &str) -> Option<Vec<&str>> {
    if !pattern.is_ascii()
        || ["[:", "[]", "[^]", "\\Q", "\\p", "\\P", "\\x"].iter().any(|it| pattern.contains(it))
    {
        return None;
    }
    let (mut parts, mut start, mut is_escaped, mut is_in_class) = (Vec::new(), 0, false, false);
    for (at, character) in pattern.char_indices() {
        match character {
            _ if is_escaped => is_escaped = false,
            '\\' => is_escaped = true,
            '[' => is_in_class = true,
            ']' => is_in_class = false,
            _ => {}
        }
        if !is_escaped && !is_in_class {
            parts.push(&pattern[start..=at]);
            start = at + 1;
        }
    }
    Some(parts)
}

fn class_contains(new: &str, old: &str) -> Option<bool> {
    let (old, new) = (regex(old, "")?, regex(new, "")?);
    // A class that is written in ASCII treats all other characters alike.
    let mut characters = ('\0'..='\x7f').chain(['é']).map(String::from);
    Some(characters.all(|it| new.is_match(&it) || !old.is_match(&it)))
}

/// True if `new` is `old` with larger classes, or with further alternatives at its end. False proves nothing.
pub fn is_widened(old: &str, new: &str) -> bool {
    // Where case is ignored, a negated class is not what it is by itself.
    let has_flags = old.split("(?").skip(1).any(|rest| !rest.starts_with(':'));
    let (Some(old), Some(new)) = (parts(old), parts(new)) else { return false };
    let takes_more = |(old, new): (&&str, &&str)| {
        let are_classes = old.starts_with('[') && new.starts_with('[') && !has_flags;
        old == new || are_classes && class_contains(new, old) == Some(true)
    };
    let ends_alike = new.get(old.len()).map_or(new.len() == old.len(), |next| *next == "|");
    !old.is_empty() && ends_alike && old.iter().zip(&new).all(takes_more)
}

#[cfg(test)]
mod tests {
    use super::is_widened;

    #[test]
    fn larger_classes_and_further_alternatives_widen() {
        for (old, new) in [
            ("^$|^(https?://|git@)[a-z0-9._/:@-]+$", "^$|^(https?://|git@)[a-z0-9._/:@~-]+$"),
            ("^[^ab]\\[$", "^[^a]\\[$"),
            ("^[a-z]+$", "^[a-z]+$|^$"),
        ] {
            assert!(is_widened(old, new), "{new}");
            assert!(!is_widened(new, old), "{old}");
        }
    }

    #[test]
    fn nothing_else_does() {
        for (old, new) in
            [("", "|a"), ("a", "ab"), ("[a-z]", "[a-z]{2}"), ("[^a]", "[ -~]"), ("\\[a]", "\\[ab]")]
        {
            assert!(!is_widened(old, new), "{old} to {new}");
        }
    }
}
