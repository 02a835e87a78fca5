//! Quoted strings and heredocs, with their interpolations and directives.

use super::cursor::{Cursor, LONE_RETURN, NOT_UTF8, invalid};
use super::{Expression, Kind, Loop, Parsed, Part, Span};

#[derive(Clone, Copy, PartialEq)]
enum Form<'a> {
    Quoted,
    /// With the word that ends it.
    Heredoc(&'a str),
    /// The decoded text of a JSON string.
    Bare,
}

/// A template before its directives are paired up. Indentation is judged in this flat form.
enum Piece {
    Text(String),
    Interpolation(Expression),
    If(Expression),
    For(Loop),
    Else,
    End,
}

/// Reads the text of a JSON string as a template. Every expression in it gets the string's `span`.
pub fn parse_bare(text: &str, span: Span) -> Parsed<Kind> {
    let mut cursor = Cursor::new(text.as_bytes(), 0);
    cursor.outer_span = Some(span);
    cursor.pieces(0, Form::Bare).map(assemble)
}

impl<'a> Cursor<'a> {
    pub fn quoted(&mut self) -> Parsed<Kind> {
        self.advance(1);
        self.pieces(self.offset - 1, Form::Quoted).map(assemble)
    }

    pub fn heredoc(&mut self) -> Parsed<Kind> {
        let start = self.offset;
        let flush = self.rest().starts_with(b"<<-");
        self.advance(2 + usize::from(flush));
        let marker = self.word();
        self.advance(marker.len());
        if self.lenient {
            self.advance(self.rest().iter().take_while(|byte| b" \t".contains(byte)).count());
        }
        match self.line_break_length() {
            Some(length) if !marker.is_empty() => self.advance(length),
            _ => {
                return invalid(
                    start,
                    "A heredoc starts with << or <<-, a word, and at once a line break, without a space.",
                );
            }
        }
        let mut pieces = self.pieces(start, Form::Heredoc(marker))?;
        if flush {
            remove_indentation(&mut pieces);
        }
        Ok(assemble(pieces))
    }

    fn pieces(&mut self, start: usize, form: Form<'a>) -> Parsed<Vec<Piece>> {
        let mut pieces = Vec::new();
        // The directives that are open: where each is, and its latest keyword.
        let mut open = Vec::new();
        let mut strip_next = false;
        loop {
            let mut text = String::new();
            let ended = self.literal(start, form, pieces.is_empty(), &mut text)?;
            let strip_last = !ended && self.rest().get(2) == Some(&b'~');
            if !text.is_empty() {
                pieces.push(Piece::Text(strip(&text, strip_next, strip_last, form == Form::Quoted)));
            }
            if ended {
                return match open.pop() {
                    Some((offset, _)) => invalid(offset, "This directive has no endif or endfor."),
                    None => Ok(pieces),
                };
            }
            let opened_at = self.offset;
            let interpolates = self.rest()[0] == b'$';
            self.advance(2 + usize::from(strip_last));
            let outer = std::mem::replace(&mut self.line_breaks_count, false);
            pieces.push(if interpolates {
                Piece::Interpolation(self.nested(false, Self::expression)?)
            } else {
                self.directive(opened_at, &mut open)?
            });
            strip_next = self.eat("~}");
            if !strip_next && !self.eat("}") {
                return self
                    .unclosed(opened_at, "Expected } here. For a literal ${ or %{, write $${ or %%{.");
            }
            self.line_breaks_count = outer;
        }
    }

    fn directive(&mut self, opened_at: usize, open: &mut Vec<(usize, &'a str)>) -> Parsed<Piece> {
        let keyword = self.eat_identifier().unwrap_or_default();
        match (keyword, open.last_mut()) {
            ("if" | "for", _) => {
                self.descend()?;
                open.push((opened_at, keyword));
                if keyword == "if" {
                    self.expression().map(Piece::If)
                } else {
                    self.loop_head().map(Piece::For)
                }
            }
            ("else", Some((_, latest @ "if"))) => {
                *latest = keyword;
                Ok(Piece::Else)
            }
            ("endif", Some((_, "if" | "else"))) | ("endfor", Some((_, "for"))) => {
                self.ascend();
                open.pop();
                Ok(Piece::End)
            }
            ("else" | "endif" | "endfor", _) => {
                invalid(opened_at, "This directive matches no open if or for.")
            }
            _ => invalid(opened_at, "Expected if, else, endif, for or endfor. For a literal %{, write %%{."),
        }
    }

    /// Reads text up to a `${` or `%{`, or to the end of the template, in which case it returns true.
    fn literal(
        &mut self,
        start: usize,
        form: Form,
        mut at_line_start: bool,
        text: &mut String,
    ) -> Parsed<bool> {
        let quoted = form == Form::Quoted;
        loop {
            if let (Form::Heredoc(marker), true) = (form, at_line_start)
                && self.eat_heredoc_end(marker)?
            {
                return Ok(true);
            }
            // Most of a string is plain text, which is taken in one step.
            let rest = self.rest();
            let is_plain =
                |byte: &&u8| byte.is_ascii() && !matches!(byte, b'$' | b'%' | b'"' | b'\\' | b'\r' | b'\n');
            let plain = rest.iter().take_while(is_plain).count();
            text.push_str(str::from_utf8(&rest[..plain]).unwrap_or_default());
            self.advance(plain);
            at_line_start = self.rest().first() == Some(&b'\n');
            match self.rest() {
                [b'$' | b'%', b'{', ..] => return Ok(false),
                [sign @ b'$', b'$', b'{', ..] | [sign @ b'%', b'%', b'{', ..] => {
                    text.extend([char::from(*sign), '{']);
                    self.advance(3);
                }
                [b'"', ..] if quoted => {
                    self.advance(1);
                    return Ok(true);
                }
                [b'\\', ..] if quoted => text.push(self.escape()?),
                [] | [b'\r' | b'\n', ..] if quoted => {
                    return invalid(
                        start,
                        "This string is not closed on its line. For several lines, use a heredoc.",
                    );
                }
                [] if form == Form::Bare => return Ok(true),
                [] => {
                    return invalid(
                        start,
                        "This heredoc never ends. Its word must stand alone on a later line.",
                    );
                }
                _ => match self.character() {
                    Some(c) if c != '\r' || form == Form::Bare || self.line_break_length().is_some() => {
                        text.push(c);
                        self.advance(c.len_utf8());
                    }
                    Some(_) => return invalid(self.offset, LONE_RETURN),
                    None => return invalid(self.offset, NOT_UTF8),
                },
            }
        }
    }

    /// Moves to the end of this line if it holds only `marker`.
    fn eat_heredoc_end(&mut self, marker: &str) -> Parsed<bool> {
        let rest = self.rest();
        // A line with an interpolation is not the end. Stopping there keeps nested heredocs linear.
        let length = rest.iter().position(|b| b"\r\n$%".contains(b)).unwrap_or(rest.len());
        if std::str::from_utf8(&rest[..length]).map(str::trim) != Ok(marker) {
            return Ok(false);
        }
        match rest[length..] {
            [] if !self.lenient => {
                return invalid(self.offset, "A line break must follow the end of a heredoc.");
            }
            [] | [b'\n', ..] | [b'\r', b'\n', ..] => self.advance(length),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn escape(&mut self) -> Parsed<char> {
        let rest = self.rest();
        let code_point = |digits: usize| {
            let code = rest
                .get(2..2 + digits)?
                .iter()
                .try_fold(0, |code, &b| Some(code << 4 | char::from(b).to_digit(16)?));
            Some((char::from_u32(code?)?, 2 + digits))
        };
        let decoded = match rest.get(1) {
            Some(b'n') => Some(('\n', 2)),
            Some(b'r') => Some(('\r', 2)),
            Some(b't') => Some(('\t', 2)),
            Some(&byte @ (b'"' | b'\\')) => Some((char::from(byte), 2)),
            Some(b'u') => code_point(4),
            Some(b'U') => code_point(8),
            _ => None,
        };
        let Some((c, length)) = decoded else {
            return invalid(self.offset, "This escape is not valid. For a literal backslash, write two.");
        };
        self.advance(length);
        Ok(c)
    }
}

/// Applies the `~` of the neighbouring sequences. Outside quotes, it reaches over one line only.
fn strip(mut text: &str, start: bool, end: bool, quoted: bool) -> String {
    let first_line = text.split_inclusive('\n').next().filter(|_| !quoted).unwrap_or(text);
    if start {
        text = &text[first_line.len() - first_line.trim_start().len()..];
    }
    let last_line = text.split_inclusive('\n').next_back().filter(|_| !quoted).unwrap_or(text);
    if end && !quoted && (text.ends_with("$\r\n") || text.ends_with("%\r\n")) {
        // Terraform's scanner takes this carriage return along with the sign before it.
        text = &text[..text.len() - 1];
    } else if end {
        text = &text[..text.len() - (last_line.len() - last_line.trim_end().len())];
    }
    text.to_owned()
}

/// Removes the indentation that the lines of a `<<-` heredoc share. Blank lines stay as they are.
fn remove_indentation(pieces: &mut [Piece]) {
    let indentation = |line: &str| {
        let blank = line.ends_with('\n') && line.trim_start().is_empty();
        (!blank).then(|| line.chars().take_while(|c| c.is_whitespace()).count())
    };
    let mut shared = usize::MAX;
    let mut at_line_start = true;
    for piece in pieces.iter() {
        match piece {
            Piece::Text(text) if !text.is_empty() => {
                let lines = text.split_inclusive('\n').skip(usize::from(!at_line_start));
                shared = lines.filter_map(indentation).fold(shared, usize::min);
                at_line_start = text.ends_with('\n');
            }
            _ if at_line_start => return,
            _ => {}
        }
    }
    for (index, piece) in pieces.iter_mut().enumerate() {
        let Piece::Text(text) = piece else { continue };
        let mut flush = String::new();
        for (number, line) in text.split_inclusive('\n').enumerate() {
            let starts_line = index == 0 || number > 0;
            flush.extend(line.chars().skip(if starts_line && indentation(line).is_some() {
                shared
            } else {
                0
            }));
        }
        *text = flush;
    }
}

fn assemble(pieces: Vec<Piece>) -> Kind {
    let (mut parts, _) = pair_up(&mut pieces.into_iter());
    if parts.len() > 1 {
        return Kind::Template(parts);
    }
    match parts.pop() {
        None => Kind::Text(String::new()),
        Some(Part::Text(text)) => Kind::Text(text),
        Some(Part::Interpolation(only)) => Kind::Parentheses(Box::new(only)),
        Some(directive) => Kind::Template(vec![directive]),
    }
}

/// The parts up to the end of the current directive, and whether an `else` ended them.
fn pair_up(pieces: &mut std::vec::IntoIter<Piece>) -> (Vec<Part>, bool) {
    let mut parts = Vec::new();
    loop {
        parts.push(match pieces.next() {
            Some(Piece::Text(text)) => Part::Text(text),
            Some(Piece::Interpolation(expression)) => Part::Interpolation(expression),
            Some(Piece::For(head)) => Part::For(head, pair_up(pieces).0),
            Some(Piece::If(condition)) => {
                let (then, has_else) = pair_up(pieces);
                Part::If(condition, then, if has_else { pair_up(pieces).0 } else { Vec::new() })
            }
            Some(Piece::Else) => return (parts, true),
            Some(Piece::End) | None => return (parts, false),
        });
    }
}
