//! Collects the problems of one analysis.

use crate::diagnostic::{Code, Diagnostic};

/// How many errors are listed, and how many warnings.
const MAX_LISTED: usize = 100;

#[derive(Default)]
pub struct Report {
    listed: Vec<Diagnostic>,
    errors: usize,
    warnings: usize,
}

impl Report {
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let count = if diagnostic.is_error() { &mut self.errors } else { &mut self.warnings };
        *count += 1;
        if *count <= MAX_LISTED {
            self.listed.push(diagnostic);
        }
    }

    pub fn finish(mut self) -> Vec<Diagnostic> {
        let unlisted = self.errors + self.warnings - self.listed.len();
        if unlisted > 0 {
            let summary = format!("{unlisted} more problems in the Terraform files are not listed");
            self.listed.push(Diagnostic::warning(Code::TooManyProblems, summary));
        }
        self.listed
    }
}
