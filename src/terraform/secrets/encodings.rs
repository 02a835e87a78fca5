//! The ways in which logs and scripts spell a value. Text is decoded, rather than each secret encoded,
//! because encoders disagree on what to escape.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use crate::hcl::syntax::Span;

/// Text with its escapes undone.
pub struct Decoded {
    pub bytes: Vec<u8>,
    /// Where each byte was in the original, and then the original's length.
    offsets: Vec<usize>,
}

/// What the escape at the start of a text stands for, and its length.
type Escape = fn(&[u8]) -> Option<(Vec<u8>, usize)>;

/// JSON within JSON within a log's line.
const ESCAPE_DEPTH: usize = 3;

impl Decoded {
    pub fn original(&self, span: Span) -> Span {
        self.offsets[span.start]..self.offsets[span.end]
    }

    /// `None` if the text has no such escape.
    fn of(text: &[u8], escape: Escape) -> Option<Self> {
        (0..text.len()).find_map(|at| escape(&text[at..]))?;
        let (mut bytes, mut offsets, mut at) = (Vec::new(), Vec::new(), 0);
        while at < text.len() {
            let length = match escape(&text[at..]) {
                Some((meant, length)) => {
                    bytes.extend(meant);
                    length
                }
                None => {
                    bytes.push(text[at]);
                    1
                }
            };
            offsets.resize(bytes.len(), at);
            at += length;
        }
        offsets.push(text.len());
        Some(Self { bytes, offsets })
    }

    fn again(&self, escape: Escape) -> Option<Self> {
        let Self { bytes, offsets } = Self::of(&self.bytes, escape)?;
        Some(Self { bytes, offsets: offsets.into_iter().map(|at| self.offsets[at]).collect() })
    }
}

/// The text as each kind of escaping would have it read.
pub fn unescaped(text: &[u8]) -> impl Iterator<Item = Decoded> {
    let kinds: [Escape; 5] = [in_string, in_shell, in_url, in_form, in_html];
    kinds.into_iter().flat_map(move |escape| {
        std::iter::successors(Decoded::of(text, escape), move |last| last.again(escape)).take(ESCAPE_DEPTH)
    })
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()
}

fn character(code: u32) -> Option<Vec<u8>> {
    Some(char::from_u32(code)?.to_string().into_bytes())
}

fn hex_byte(digits: &[u8]) -> Option<u8> {
    number(digits.get(..2)?, 16)?.try_into().ok()
}

/// A string literal of JSON, HCL, Go or Python, or a word that a shell's `printf %q` wrote.
fn in_string(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let unit = |at: usize| number(text.get(at..at + 6)?.strip_prefix(b"\\u")?, 16);
    match text {
        [b'\\', b'u', ..] => match unit(0)? {
            high @ 0xD800..0xDC00 => {
                let pair = char::decode_utf16([high as u16, unit(6)? as u16]).next()?.ok()?;
                Some((character(pair.into())?, 12))
            }
            code => Some((character(code)?, 6)),
        },
        [b'\\', b'U', rest @ ..] => Some((character(number(rest.get(..8)?, 16)?)?, 10)),
        [b'\\', b'x', rest @ ..] => Some((vec![hex_byte(rest)?], 4)),
        [b'\\', b'n', ..] => Some((vec![b'\n'], 2)),
        [b'\\', b'r', ..] => Some((vec![b'\r'], 2)),
        [b'\\', b't', ..] => Some((vec![b'\t'], 2)),
        [b'\\', sign @ (b' ' | b'!'..=b'~'), ..] if !sign.is_ascii_alphanumeric() => Some((vec![*sign], 2)),
        [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => Some((vec![text[0]], 2)),
        _ => None,
    }
}

/// A quote within single quotes, as `set -x`, Python's `shlex` and YAML write it.
fn in_shell(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    let spelling = [r"'\''", r#"'"'"'"#, "''"].into_iter().find(|it| text.starts_with(it.as_bytes()))?;
    Some((vec![b'\''], spelling.len()))
}

fn in_url(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    Some((vec![hex_byte(text.strip_prefix(b"%")?)?], 3))
}

fn in_form(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    if text.starts_with(b"+") { Some((vec![b' '], 1)) } else { in_url(text) }
}

fn in_html(text: &[u8]) -> Option<(Vec<u8>, usize)> {
    const LONGEST_NAME: usize = "#x10FFFF;".len();
    let rest = text.strip_prefix(b"&")?;
    let name = &rest[..rest.iter().take(LONGEST_NAME).position(|&b| b == b';')?];
    let code = match name {
        b"amp" => '&'.into(),
        b"lt" => '<'.into(),
        b"gt" => '>'.into(),
        b"quot" => '"'.into(),
        b"apos" => '\''.into(),
        [b'#', b'x', digits @ ..] => number(digits, 16)?,
        [b'#', digits @ ..] => number(digits, 10)?,
        _ => return None,
    };
    Some((character(code)?, name.len() + 2))
}

/// The stretches of a text that could be base64, in either alphabet, or hex.
pub fn packed_words(text: &[u8]) -> impl Iterator<Item = Span> {
    let is_digit = |b: &u8| b.is_ascii_alphanumeric() || b"+/-_".contains(b);
    text.split(move |b| !is_digit(b)).scan(0, |start, word| {
        let span = *start..*start + word.len();
        *start = span.end + 1;
        Some(span)
    })
}

/// What such a word holds, wherever in it the encoding starts.
pub fn unpacked(word: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let standard = |&digit: &u8| match digit {
        b'-' => b'+',
        b'_' => b'/',
        other => other,
    };
    let base64 = (0..4).filter_map(move |skipped| {
        let mut digits: Vec<u8> = word.iter().skip(skipped).map(standard).collect();
        // Zero bits complete the last group, whatever followed it.
        digits.resize(digits.len().next_multiple_of(4), b'A');
        STANDARD_NO_PAD.decode(digits).ok()
    });
    let hex =
        (0..2).filter_map(move |skipped| Some(word.get(skipped..)?.chunks(2).filter_map(hex_byte).collect()));
    base64.chain(hex)
}
