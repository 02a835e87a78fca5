//! The one shape in which every layer reports a problem.

mod codes;
pub mod prose;
pub mod strictness;
pub mod words;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

pub use codes::{CATALOGUE, Code};
pub use words::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    Error,
    Warning,
}

/// A place in a template's contents. Lines and columns count from 1, columns in characters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Location {
    pub file: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
}

/// A problem and its fix. It names files and variables, never their contents or values.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Tsify)]
pub struct Diagnostic {
    pub severity: Severity,
    /// Stable and in kebab-case, for programs to match on. docs/diagnostics.md lists them.
    pub code: String,
    pub summary: String,
    /// The cause and the way out. May be empty.
    pub detail: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub location: Option<Location>,
    /// The field of the request at fault, as a dotted camelCase path such as `versions.0.tfVars`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attribute: Option<String>,
}

impl Diagnostic {
    pub fn error(code: Code, summary: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            code: code.as_str().to_owned(),
            summary: summary.into(),
            detail: String::new(),
            location: None,
            attribute: None,
        }
    }

    pub fn warning(code: Code, summary: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(code, summary) }
    }

    pub fn detail(self, detail: impl Into<String>) -> Self {
        // A front end may have no words for a piece of advice.
        Self { detail: detail.into().trim().to_owned(), ..self }
    }

    pub fn at(self, location: Location) -> Self {
        Self { location: Some(location), ..self }
    }

    pub fn attribute(self, attribute: impl Into<String>) -> Self {
        Self { attribute: Some(attribute.into()), ..self }
    }

    pub fn is(&self, code: Code) -> bool {
        self.code == code.as_str()
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}
