//! Which entries of a stack's `.terraform.lock.hcl` still hold.

use serde::Deserialize;
use tsify::Tsify;

use super::versions::{Range, Subject, provider};
use crate::hcl::constant_text;
use crate::hcl::syntax::{Block, parse_body};

/// An entry of `required_providers`.
#[derive(Debug, Deserialize, Tsify)]
pub struct RequiredProvider {
    pub source: String,
    #[tsify(optional)]
    pub version: Option<String>,
}

/// The file without the entry of the provider `replaced`, and without those that `required` no longer allows.
/// A file that does not parse stays as it is, for Terraform to report.
pub fn without_stale_entries(text: &str, replaced: &str, required: &[RequiredProvider]) -> String {
    let body = parse_body(text.as_bytes(), 0, false).unwrap_or_default();
    let is_stale = |entry: &&Block| {
        entry
            .labels
            .first()
            .is_some_and(|address| address == replaced || is_outgrown(address, entry, required))
    };
    let (mut kept, mut start) = (String::new(), 0);
    for entry in body.blocks_of("provider").filter(is_stale) {
        kept += &text[start..entry.offset];
        start = text.len() - text[entry.end..].trim_ascii_start().len();
    }
    kept + &text[start..]
}

fn is_outgrown(address: &str, entry: &Block, required: &[RequiredProvider]) -> bool {
    let Some(locked) = entry.body.attribute("version").and_then(constant_text) else { return false };
    // OpenTofu locks a short address under its own registry.
    let spellings = [address, address.trim_start_matches("registry.opentofu.org/")].map(provider);
    let own = required.iter().filter(|it| spellings.contains(&provider(&it.source)));
    let mut terms = own.filter_map(|it| it.version.as_deref()).flat_map(|it| it.split(','));
    terms.any(|term| !allows(term.trim(), &locked, &spellings[0]))
}

/// Only a term that names a prerelease exactly allows it. Terraform judges a malformed term.
fn allows(term: &str, locked: &str, subject: &Subject) -> bool {
    let exact = term.trim_start_matches(['=', ' ']);
    match (Range::parse(term, subject), Range::parse(locked, subject)) {
        (Some(mut allowed), Some(release)) => {
            allowed.narrow(&release);
            !allowed.is_empty()
        }
        _ if exact.starts_with(|c: char| c.is_ascii_digit()) => exact == locked,
        (_, release) => release.is_some(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(address: &str, version: &str) -> String {
        format!("provider \"{address}\" {{\n  version = \"{version}\"\n}}\n\n")
    }

    #[test]
    fn an_entry_is_found_however_it_is_laid_out_and_the_rest_stays_as_written() {
        let (before, after) = ("# provider \"a/b/ours\" {\r\n", entry("a/b/other", "1.0.0"));
        let ours = "provider   \"a/b/ours\" {\r\n  hashes = [\r\n\"}\",\r\n]\r\n  }\r\n\r\n";
        let text = format!("{before}{ours}{after}");
        assert_eq!(without_stale_entries(&text, "a/b/ours", &[]), format!("{before}{after}"));
        let conflicted = format!("<<<<<<< HEAD\n{text}");
        assert_eq!(without_stale_entries(&conflicted, "a/b/ours", &[]), conflicted);
    }

    #[test]
    fn a_prerelease_stays_only_while_it_is_named() {
        for (locked, constraint, stays) in [
            ("2.0.0-rc1", "= 2.0.0-rc1", true),
            ("2.0.0-rc1", "2.0.0-rc2", false),
            ("2.0.0-rc1", ">= 2.0.0", false),
            ("1.0.0", "2.0.0-rc1", false),
            ("1.0.0", "latest", true),
        ] {
            let text = entry("registry.terraform.io/hashicorp/random", locked);
            let required = [RequiredProvider { source: "random".into(), version: Some(constraint.into()) }];
            assert_eq!(without_stale_entries(&text, "", &required) == text, stays, "{locked} {constraint}");
        }
    }
}
