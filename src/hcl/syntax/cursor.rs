//! A position in the source, and the tokens that can be read there.

use unicode_ident::{is_xid_continue, is_xid_start};

use super::{Expression, Fault, Kind, MAX_NESTING, Parsed, Span, SyntaxError};

pub const BOM: &[u8] = b"\xEF\xBB\xBF";

/// Works on bytes, because Terraform lets a comment hold text that is not UTF-8.
pub struct Cursor<'a> {
    bytes: &'a [u8],
    pub offset: usize,
    /// Where the last token ended.
    pub end: usize,
    depth: usize,
    /// Whether a line break ends an expression here. Within brackets it does not.
    pub line_breaks_count: bool,
    /// The span that every expression gets, when the text was decoded from a JSON string.
    pub outer_span: Option<Span>,
    /// Whether spaces may follow a heredoc's opening word, and its last line may lack its line break.
    /// Terraform refuses both.
    pub lenient: bool,
    /// Whether an argument with a quoted name is passed over. Only HCL 1 has those.
    pub skips_quoted_names: bool,
}

pub fn invalid<T>(offset: usize, message: &'static str) -> Parsed<T> {
    Err(SyntaxError { fault: Fault::Invalid, offset, message })
}

impl<'a> Cursor<'a> {
    pub fn new(bytes: &'a [u8], start: usize) -> Self {
        let offset = if start == 0 && bytes.starts_with(BOM) { BOM.len() } else { start };
        Self {
            bytes,
            offset,
            end: offset,
            depth: 0,
            line_breaks_count: true,
            outer_span: None,
            lenient: false,
            skips_quoted_names: false,
        }
    }

    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.offset..]
    }

    pub fn advance(&mut self, length: usize) {
        self.offset += length;
        self.end = self.offset;
    }

    /// The next character, or `None` at the end and at bytes that are not UTF-8.
    pub fn character(&self) -> Option<char> {
        first_character(self.rest())
    }

    pub fn line_break_length(&self) -> Option<usize> {
        match self.rest() {
            [b'\n', ..] => Some(1),
            [b'\r', b'\n', ..] => Some(2),
            _ => None,
        }
    }

    /// Moves past spaces and comments, and past line breaks where they do not count.
    pub fn skip_space(&mut self) {
        loop {
            let rest = self.rest();
            self.offset += match rest {
                [b' ' | b'\t', ..] => 1,
                [b'!' | b'"' | b'$'..=b'.' | b'0'.., ..] => return,
                [b'#', ..] | [b'/', b'/', ..] => rest.iter().position(|&b| b == b'\n').unwrap_or(rest.len()),
                [b'/', b'*', comment @ ..] => match comment.windows(2).position(|pair| pair == b"*/") {
                    Some(length) => length + 4,
                    None => return,
                },
                _ => match self.line_break_length() {
                    Some(length) if !self.line_breaks_count => length,
                    _ => return,
                },
            };
        }
    }

    pub fn at_end(&mut self) -> bool {
        self.skip_space();
        self.rest().is_empty()
    }

    pub fn eat_line_break(&mut self) -> bool {
        self.skip_space();
        self.line_break_length().map(|length| self.offset += length).is_some()
    }

    /// The longest operator that comes next, or else one byte.
    pub fn symbol(&mut self) -> &'a [u8] {
        self.skip_space();
        let rest = self.rest();
        let length = match rest {
            [] => 0,
            [b'.', b'.', b'.', ..] => 3,
            [b'=' | b'!' | b'<' | b'>', b'=', ..]
            | [b'&', b'&', ..]
            | [b'|', b'|', ..]
            | [b':', b':', ..]
            | [b'=', b'>', ..]
            | [b'~', b'}', ..]
            | [b'/', b'*', ..] => 2,
            _ => 1,
        };
        &rest[..length]
    }

    pub fn eat(&mut self, symbol: &str) -> bool {
        let found = self.symbol() == symbol.as_bytes();
        if found {
            self.advance(symbol.len());
        }
        found
    }

    pub fn expect(&mut self, symbol: &str, message: &'static str) -> Parsed<()> {
        if self.eat(symbol) { Ok(()) } else { self.unexpected(message) }
    }

    /// The identifier that starts exactly here, or "".
    pub fn word(&self) -> &'a str {
        let rest = self.rest();
        let mut length = rest.iter().take_while(|byte| matches!(byte, b'a'..=b'z' | b'_')).count();
        while let Some(c) = first_character(&rest[length..]) {
            let fits = if length == 0 { c == '_' || is_xid_start(c) } else { c == '-' || is_xid_continue(c) };
            if !fits {
                break;
            }
            length += c.len_utf8();
        }
        std::str::from_utf8(&rest[..length]).unwrap_or_default()
    }

    pub fn eat_identifier(&mut self) -> Option<&'a str> {
        self.skip_space();
        let word = Some(self.word()).filter(|word| !word.is_empty())?;
        self.advance(word.len());
        Some(word)
    }

    pub fn identifier(&mut self, message: &'static str) -> Parsed<&'a str> {
        self.eat_identifier().map_or_else(|| self.unexpected(message), Ok)
    }

    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        self.skip_space();
        let found = self.word() == keyword;
        if found {
            self.advance(keyword.len());
        }
        found
    }

    /// Fails here with what was `expected`, unless the character itself explains more.
    pub fn unexpected<T>(&self, expected: &'static str) -> Parsed<T> {
        let message = match self.character() {
            None if self.rest().is_empty() => expected,
            // Terraform lets some of these bytes pass in a name.
            None if matches!(self.rest(), [0xC0..=0xF7, ..]) => {
                return Err(SyntaxError { fault: Fault::Doubtful, offset: self.offset, message: NOT_UTF8 });
            }
            None => NOT_UTF8,
            Some('\0') => "This is not UTF-8 text, and may be UTF-16. Save the file as UTF-8.",
            Some('\x1b') => "This is a terminal's colour code. Save the text without colours.",
            Some('`') if self.rest().starts_with(b"```") => "This is a Markdown code fence. Remove its line.",
            Some('\'' | '`') => "Strings take double quotes.",
            Some('‘' | '’' | '“' | '”' | '„') => {
                "This is a typographic quote. Strings take straight double quotes."
            }
            Some('/') if self.rest().starts_with(b"/*") => "This comment is never closed.",
            Some('\r') if self.line_break_length().is_none() => LONE_RETURN,
            Some(c) if !c.is_ascii() && (c.is_whitespace() || matches!(c, '\u{200B}' | '\u{FEFF}')) => {
                "This is an invisible character, such as a no-break space. Delete it or type a plain space."
            }
            // Which characters may be part of a name differs between versions of Unicode.
            Some(c) if !c.is_ascii() && !is_xid_continue(c) => {
                return Err(SyntaxError { fault: Fault::Doubtful, offset: self.offset, message: expected });
            }
            Some(_) => expected,
        };
        invalid(self.offset, message)
    }

    /// Like [`Self::unexpected`], but at the end of the file it points at the bracket left open.
    pub fn unclosed<T>(&mut self, opened_at: usize, expected: &'static str) -> Parsed<T> {
        if self.at_end() {
            invalid(opened_at, "This bracket is never closed.")
        } else {
            self.unexpected(expected)
        }
    }

    pub fn descend(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(SyntaxError { fault: Fault::TooDeep, offset: self.offset, message: "" });
        }
        Ok(())
    }

    pub fn ascend(&mut self) {
        self.depth -= 1;
    }

    /// Runs `read` one level deeper.
    pub fn nested<T>(
        &mut self,
        line_breaks_count: bool,
        read: impl FnOnce(&mut Self) -> Parsed<T>,
    ) -> Parsed<T> {
        self.descend()?;
        let outer = std::mem::replace(&mut self.line_breaks_count, line_breaks_count);
        let result = read(self)?;
        self.line_breaks_count = outer;
        self.ascend();
        Ok(result)
    }

    /// An expression that runs from `start` to the end of the last token.
    pub fn finish(&self, start: usize, kind: Kind) -> Expression {
        Expression { span: self.outer_span.clone().unwrap_or(start..self.end), kind }
    }
}

pub const NOT_UTF8: &str = "This is not UTF-8 text. Save the file as UTF-8.";
pub const LONE_RETURN: &str =
    "A carriage return alone does not end a line. Save the file with LF or CRLF line ends.";

fn first_character(bytes: &[u8]) -> Option<char> {
    match *bytes.first()? {
        byte if byte.is_ascii() => Some(char::from(byte)),
        _ => bytes[..bytes.len().min(4)].utf8_chunks().next()?.valid().chars().next(),
    }
}
