//! One Terraform file: parsing it, and turning offsets in it into locations.

use crate::diagnostic::{Code, Diagnostic, Location};
use crate::hcl::syntax::{Body, Fault, MAX_NESTING, Parsed, Span, SyntaxError, json, parse_body};
use crate::tree::TemplateFile;

/// The most Terraform source that is parsed for one purpose. Coder takes no larger template.
pub const MAX_SOURCE_BYTES: usize = 4 << 20;

/// A position is remembered this often, so that finding one costs little even in a file of one line.
const STRIDE: usize = 256;

pub struct Source<'a> {
    pub path: &'a str,
    pub bytes: &'a [u8],
    /// The line and column at each multiple of [`STRIDE`].
    positions: Vec<(u32, u32)>,
}

/// A `.tf` or `.tf.json` file, as far as it could be read.
pub struct Configuration<'a> {
    pub source: Source<'a>,
    pub body: Body,
    pub error: Option<SyntaxError>,
    /// The stretches that `body` says nothing about.
    pub unread: Vec<Span>,
}

impl<'a> Source<'a> {
    pub fn new(file: &'a TemplateFile) -> Self {
        // A byte order mark takes no column.
        let mut position = (1, u32::from(!file.bytes.starts_with("\u{FEFF}".as_bytes())));
        let mut positions = vec![position];
        for chunk in file.bytes.chunks(STRIDE) {
            position = advance(position, chunk);
            positions.push(position);
        }
        Self { path: &file.path, bytes: &file.bytes, positions }
    }

    pub fn is_json(&self) -> bool {
        file_name(self.path).contains(".tf.json") || file_name(self.path).contains(".tfvars.json")
    }

    pub fn locate(&self, offset: usize) -> Location {
        let (line, column) =
            advance(self.positions[offset / STRIDE], &self.bytes[offset - offset % STRIDE..offset]);
        Location { file: self.path.to_owned(), line: Some(line), column: Some(column.max(1)) }
    }

    pub fn text(&self, span: &Span) -> String {
        String::from_utf8_lossy(&self.bytes[span.clone()]).into_owned()
    }

    /// Reads the file as tfvars. Terraform never sees these, so harmless slips that it refuses pass.
    pub fn values(&self) -> Parsed<Body> {
        let invalid = |offset, message| Err(SyntaxError { fault: Fault::Invalid, offset, message });
        if self.is_json() {
            return json::parse_values(self.bytes);
        }
        // Otherwise a comment on the first line would swallow the whole file.
        if !self.bytes.contains(&b'\n')
            && let Some(offset) = self.bytes.iter().position(|&b| b == b'\r')
        {
            return invalid(offset, crate::hcl::syntax::LONE_RETURN);
        }
        let body = parse_body(self.bytes, 0, true)?;
        match body.blocks.first() {
            Some(block) => {
                invalid(block.offset, "A tfvars file holds name = value lines, not blocks. Is an = missing?")
            }
            None => Ok(body),
        }
    }

    /// Reads the file as configuration. After an error, each top-level block gets a chance of its own.
    pub fn configuration(self) -> Configuration<'a> {
        let parsed = if self.is_json() {
            json::parse_configuration(self.bytes)
        } else {
            parse_body(self.bytes, 0, false)
        };
        let error = match parsed {
            Ok(body) => return Configuration { source: self, body, error: None, unread: Vec::new() },
            Err(error) => Some(error),
        };
        let (mut body, mut unread) = (Body::default(), Vec::new());
        for span in self.sections() {
            match parse_body(&self.bytes[..span.end], span.start, false) {
                Ok(section) => body.blocks.extend(section.blocks),
                Err(_) => unread.push(span),
            }
        }
        Configuration { source: self, body, error, unread }
    }

    /// Splits the file before each line that looks like the start of a top-level block.
    fn sections(&self) -> Vec<Span> {
        const STARTS: [&str; 8] = [
            "variable \"",
            "resource \"",
            "data \"",
            "module \"",
            "output \"",
            "provider \"",
            "locals {",
            "terraform {",
        ];
        let mut sections = Vec::new();
        let (mut start, mut offset) = (0, 0);
        for line in self.bytes.split_inclusive(|&b| b == b'\n') {
            if STARTS.iter().any(|words| line.trim_ascii_start().starts_with(words.as_bytes())) {
                sections.push(start..offset);
                start = offset;
            }
            offset += line.len();
        }
        sections.push(start..offset);
        sections
    }

    pub fn syntax_error(&self, error: SyntaxError) -> Diagnostic {
        let path = self.path;
        let diagnostic = if error.fault == Fault::TooDeep {
            Diagnostic::error(
                Code::LimitExceeded,
                format!("{path} nests deeper than the limit of {MAX_NESTING} levels"),
            )
            .detail("Blocks, brackets and templates count together. Move inner parts into locals.")
        } else {
            Diagnostic::error(Code::SyntaxError, format!("{path} has a syntax error")).detail(error.message)
        };
        diagnostic.at(self.locate(error.offset))
    }
}

impl Configuration<'_> {
    pub fn problem(&self) -> Option<Diagnostic> {
        let error = self.error?;
        Some(if error.fault == Fault::Doubtful {
            Diagnostic::warning(Code::UnreadFile, format!("{} could not be read in full", self.source.path))
                .detail(format!(
                    "{} Terraform may accept it, so it is left to Coder to judge.",
                    error.message
                ))
                .at(self.source.locate(error.offset))
        } else {
            self.source.syntax_error(error)
        })
    }
}

/// What is left of [`MAX_SOURCE_BYTES`].
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_SOURCE_BYTES)
    }
}

impl Allowance {
    pub fn open<'a>(&mut self, file: &'a TemplateFile) -> Result<Source<'a>, Box<Diagnostic>> {
        self.0 = self.0.checked_sub(file.bytes.len()).ok_or_else(|| {
            let summary = format!("{} takes the Terraform source past the limit of 4 MiB", file.path);
            Diagnostic::error(Code::LimitExceeded, summary)
                .detail("Coder cannot build a template of this size.")
                .at(Location { file: file.path.clone(), line: None, column: None })
        })?;
        Ok(Source::new(file))
    }
}

fn advance(position: (u32, u32), bytes: &[u8]) -> (u32, u32) {
    bytes.iter().fold(position, |(line, column), byte| match byte {
        b'\n' => (line + 1, 1),
        0x80..=0xBF => (line, column),
        _ => (line, column + 1),
    })
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The folder that holds `path`: "" for the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The name, less its extension, of a file that Terraform loads as configuration.
pub fn configuration_stem(path: &str) -> Option<&str> {
    let name = Some(file_name(path)).filter(|name| !name.starts_with('.'))?;
    name.strip_suffix(".tf").or_else(|| name.strip_suffix(".tf.json"))
}

pub fn is_override(path: &str) -> bool {
    configuration_stem(path).is_some_and(|stem| stem == "override" || stem.ends_with("_override"))
}
