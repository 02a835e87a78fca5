//! Words and lines, for text that the parser has nothing to say about.

use crate::hcl::syntax::Span;

pub fn is_word_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-".contains(byte) || !byte.is_ascii()
}

pub fn words(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let words = bytes.split(|byte| !is_word_byte(byte)).filter_map(|word| std::str::from_utf8(word).ok());
    words.map(|word| word.trim_start_matches('\u{FEFF}')).filter(|word| !word.is_empty())
}

/// Enough of any encoding to find ASCII in it: UTF-16 has a NUL beside each such character.
pub fn narrowed(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).replace(['\0', '\u{FEFF}', char::REPLACEMENT_CHARACTER], "")
}

/// A line without the white space around it.
pub struct Line<'a> {
    text: &'a [u8],
    end: usize,
}

pub fn lines<'a>(bytes: &'a [u8], span: &Span) -> impl Iterator<Item = Line<'a>> + use<'a> {
    bytes[span.clone()].split_inclusive(|&b| b == b'\n').scan(span.start, |offset, line| {
        let end = *offset + line.trim_ascii_end().len();
        *offset += line.len();
        Some(Line { text: line.trim_ascii(), end })
    })
}

impl Line<'_> {
    fn tail(&self, tail: &[u8]) -> Option<Span> {
        Some(self.end - tail.trim_ascii_start().len()..self.end).filter(|span| !span.is_empty())
    }

    /// What follows `name =` or `"name":`, if the line starts so and the name is `known`.
    fn value(&self, known: &dyn Fn(&str) -> bool) -> Option<&[u8]> {
        let separator = self.text.iter().position(|b| b"=:".contains(b))?;
        let mut before = words(&self.text[..separator]);
        (before.next().is_some_and(known) && before.next().is_none()).then(|| &self.text[separator + 1..])
    }

    /// Where the value is, if the line gives one to a `wanted` name.
    pub fn value_of(&self, wanted: &dyn Fn(&str) -> bool) -> Option<Span> {
        self.tail(self.value(wanted)?)
    }

    /// All of an environment file's line but `NAME=` or `export NAME=`. A value may run over lines.
    pub fn after_environment_name(&self) -> Option<Span> {
        let text = self.text.strip_prefix(b"export ").unwrap_or(self.text);
        let length =
            text.iter().take_while(|b| b.is_ascii_uppercase() || b.is_ascii_digit() || **b == b'_').count();
        self.tail(text[length..].strip_prefix(b"=").unwrap_or(text))
    }

    /// All of an unparsed line but a `known` name, a variable's header or mere brackets.
    pub fn hidden(&self, known: &dyn Fn(&str) -> bool) -> Option<Span> {
        if self.text.iter().all(|b| b"{}[](),".contains(b)) {
            return None;
        }
        let header =
            self.text.iter().position(|&b| b == b'{').filter(|_| self.text.starts_with(b"variable \""));
        self.tail(
            header.map(|brace| &self.text[brace + 1..]).or_else(|| self.value(known)).unwrap_or(self.text),
        )
    }
}
