//! Old secrets are often left behind in comments.

use super::found::Found;
use super::text::{is_word_byte, words};
use crate::hcl::syntax::{Body, Kind, Span, parse_expression_at};

/// A file's comments. It keeps the file's offsets.
pub struct Comments {
    /// Their text, without the markers, in order.
    spans: Vec<Span>,
    /// The file with a space for every byte that is neither in a comment nor a line feed.
    bare: Vec<u8>,
    /// Runs of them with no code between.
    passages: Vec<Span>,
}

fn arguments(body: &Body, spans: &mut Vec<Span>) {
    spans.extend(body.attributes.iter().map(|attribute| attribute.value.span.clone()));
    body.blocks.iter().for_each(|block| arguments(&block.body, spans));
}

pub fn line_end(bytes: &[u8], from: usize) -> usize {
    bytes[from..].iter().position(|&b| b == b'\n').map_or(bytes.len(), |length| from + length)
}

fn passages(bytes: &[u8], spans: &[Span]) -> Vec<Span> {
    let is_gap = |b: &u8| b.is_ascii_whitespace() || b"#/*".contains(b);
    let mut passages: Vec<Span> = Vec::new();
    for span in spans {
        // With its line feed, which a heredoc's last line may need.
        let end = span.end + usize::from(bytes.get(span.end) == Some(&b'\n'));
        match passages.last_mut().filter(|last| bytes[last.end..span.start].iter().all(is_gap)) {
            Some(last) => last.end = end,
            None => passages.push(span.start..end),
        }
    }
    passages
}

impl Comments {
    pub fn of(bytes: &[u8], body: &Body) -> Self {
        let mut values = Vec::new();
        arguments(body, &mut values);
        values.sort_by_key(|span| span.start);
        let (mut spans, mut at, mut starts_line) = (Vec::new(), 0, true);
        while at < bytes.len() {
            // Within a value a marker may be part of a string, so there only one that starts a line counts.
            let in_value =
                values.get(values.partition_point(|span| span.end <= at)).is_some_and(|it| it.start <= at);
            let text = match &bytes[at..] {
                _ if in_value && !starts_line => None,
                [b'#', ..] | [b'/', b'/', ..] => {
                    let markers = bytes[at..].iter().take_while(|b| b"#/".contains(b)).count();
                    Some(at + markers..line_end(bytes, at))
                }
                [b'/', b'*', rest @ ..] if !in_value => Some(
                    at + 2..at + 2 + rest.windows(2).position(|pair| pair == b"*/").unwrap_or(rest.len()),
                ),
                _ => None,
            };
            starts_line = bytes[at] == b'\n' || starts_line && bytes[at].is_ascii_whitespace();
            at = text.as_ref().map_or(at + 1, |text| text.end);
            spans.extend(text);
        }
        let mut bare: Vec<_> = bytes.iter().map(|&b| if b == b'\n' { b } else { b' ' }).collect();
        for span in &spans {
            bare[span.clone()].copy_from_slice(&bytes[span.clone()]);
        }
        Self { passages: passages(bytes, &spans), spans, bare }
    }

    /// Text that does not parse is read as loosely as a comment.
    pub fn whole(bytes: &[u8]) -> Self {
        Self { spans: Vec::new(), bare: bytes.to_vec(), passages: std::iter::once(0..bytes.len()).collect() }
    }

    /// Hides the comments that start within `span`.
    pub fn hide_within(&self, span: &Span, found: &mut Found) {
        let first = self.spans.partition_point(|comment| comment.start < span.start);
        for comment in self.spans[first..].iter().take_while(|comment| comment.start < span.end) {
            found.remarks.push(self.trimmed(comment.clone()));
            let text = String::from_utf8_lossy(&self.bare[comment.clone()]);
            found.values.extend(text.split('"').skip(1).step_by(2).map(str::to_owned));
        }
    }

    fn trimmed(&self, span: Span) -> Span {
        let text = self.bare[span.clone()].trim_ascii_start();
        span.end - text.len()..span.end - text.len() + text.trim_ascii_end().len()
    }

    /// Finds what comments assign to a name that `is_secret`, and the default of such a variable's block.
    /// `blocks`, in order, are those that declare one. A string that `is_doubtful` is only hidden.
    pub fn find_assignments(
        &self,
        blocks: &[Span],
        is_secret: &dyn Fn(&str) -> bool,
        is_doubtful: &dyn Fn(&str) -> bool,
        found: &mut Found,
    ) {
        for passage in &self.passages {
            let bare = &self.bare[..passage.end];
            let mentions = |wanted: &dyn Fn(&str) -> bool| words(&bare[passage.clone()]).any(wanted);
            let block = blocks.get(blocks.partition_point(|block| block.end <= passage.start));
            let declares = block.is_some_and(|block| block.start <= passage.start)
                || mentions(&|word| word == "variable")
                    && mentions(&|word| word == "sensitive" || is_secret(word));
            let mut at = passage.start;
            while let Some(sign) = bare[at..].iter().position(|b| b"=:".contains(b)) {
                let before = bare[at..at + sign].trim_ascii_end();
                let before = before.strip_suffix(b"\"").unwrap_or(before);
                let name = before
                    .rsplit(|b| !is_word_byte(b))
                    .next()
                    .and_then(|it| std::str::from_utf8(it).ok())
                    .unwrap_or_default();
                at += sign + 1;
                let is_sure = is_secret(name) || declares && name == "default";
                if is_sure || bare[at - 1] == b'=' && !name.is_empty() && is_doubtful(name) {
                    at = self.assigned(at..passage.end, is_sure, found);
                }
            }
        }
    }

    /// Takes the value at the start of `rest`, and gives the end of its last line.
    fn assigned(&self, rest: Span, is_sure: bool, found: &mut Found) -> usize {
        let bare = &self.bare[..rest.end];
        let line = self.trimmed(rest.start..line_end(bare, rest.start));
        let is_long = bare[line.clone()].first().is_some_and(|b| b"<[{(".contains(b));
        let limit = if is_long { rest.end } else { line.end };
        let value = parse_expression_at(&bare[..limit], line.start).ok();
        let end =
            value.as_ref().map_or(limit, |value| line_end(bare, value.span.end.max(1) - 1)).max(line.end);
        if is_sure || is_long || value.as_ref().is_some_and(|value| matches!(value.kind, Kind::Text(_))) {
            found.spans.push(self.trimmed(line.start..end));
        }
        value.iter().filter(|_| is_sure).for_each(|value| found.learn(value));
        end
    }
}
