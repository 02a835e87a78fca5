//! What users make of warnings: which of them stop a run, and which are not shown.

use serde::Deserialize;
use tsify::Tsify;

use super::prose::nearest;
use super::{Code, Diagnostic, Severity};

/// Stands for every code.
const ALL: &str = "warnings";

#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Strictness {
    /// The codes of warnings that become errors.
    #[tsify(optional, type = "readonly string[]")]
    pub fail_on: Option<Vec<String>>,
    /// The codes of warnings that are dropped.
    #[tsify(optional, type = "readonly string[]")]
    pub silence: Option<Vec<String>>,
}

impl Strictness {
    fn lists(&self) -> [(&'static str, &[String]); 2] {
        [("failOn", &self.fail_on), ("silence", &self.silence)]
            .map(|(field, codes)| (field, codes.as_deref().unwrap_or_default()))
    }

    /// Whether a warning fails or is silenced, if either list has this word.
    fn fails(&self, word: &str) -> Option<bool> {
        let [fails, silent] = self.lists().map(|(_, codes)| codes.iter().any(|code| code == word));
        (fails || silent).then_some(fails)
    }

    /// An error for each code that the catalogue does not have.
    pub fn check(&self) -> Vec<Diagnostic> {
        let known = || Code::ALL.iter().map(|code| code.as_str()).chain([ALL]);
        let unknown = |field, code: &String| {
            let near = nearest(code, known()).or_else(|| known().find(|it| it.contains(code.as_str())));
            let hint = near.filter(|_| !code.is_empty()).map(|near| format!("Did you mean \"{near}\"? "));
            Diagnostic::error(Code::InvalidOption, format!("there is no diagnostic code \"{code}\""))
                .detail(format!("{}docs/diagnostics.md lists them.", hint.unwrap_or_default()))
                .attribute(field)
        };
        let codes =
            self.lists().into_iter().flat_map(|(field, codes)| codes.iter().map(move |code| (field, code)));
        codes
            .filter(|(_, code)| !known().any(|it| it == *code))
            .map(|(field, code)| unknown(field, code))
            .collect()
    }
}

/// Applies `levels`, the most specific first, to the warnings. Naming a code counts for more than
/// naming all warnings, and at one level failing counts for more than silence. Errors always stay.
pub fn judge(diagnostics: Vec<Diagnostic>, levels: &[Strictness]) -> Vec<Diagnostic> {
    let fails = |word: &str| levels.iter().find_map(|level| level.fails(word));
    let choice = |diagnostic: &Diagnostic| {
        let (by_name, by_all) = (fails(&diagnostic.code), fails(ALL));
        if diagnostic.is(Code::RiskAccepted) {
            // A loss that is let through is always shown, and is not refused after all.
            by_name.filter(|fails| *fails)
        } else if diagnostic.is(Code::WorkspacesBehind) || diagnostic.is(Code::SecretUnset) {
            // One stranded workspace must not block every later run, nor must a synth need secrets.
            by_name.or(by_all.filter(|fails| !fails))
        } else {
            by_name.or(by_all)
        }
    };
    let judged = |diagnostic: Diagnostic| match choice(&diagnostic) {
        Some(fails) if !diagnostic.is_error() => {
            let detail =
                format!("{}\nThe warning {} is set to fail the run.", diagnostic.detail, diagnostic.code);
            fails.then(|| Diagnostic { severity: Severity::Error, ..diagnostic }.detail(detail))
        }
        _ => Some(diagnostic),
    };
    diagnostics.into_iter().filter_map(judged).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn level(fail_on: &[&str], silence: &[&str]) -> Strictness {
        let owned = |codes: &[&str]| Some(codes.iter().map(|&code| code.to_owned()).collect());
        Strictness { fail_on: owned(fail_on), silence: owned(silence) }
    }

    #[test]
    fn the_most_specific_choice_decides() {
        use Severity::{Error, Warning};
        for (levels, expected) in [
            (vec![level(&["variable-kept"], &["name-unused"])], Some(Warning)),
            (vec![level(&["drift"], &[])], Some(Error)),
            (vec![level(&["warnings"], &[])], Some(Error)),
            (vec![level(&[], &["warnings"])], None),
            (vec![level(&["warnings"], &["drift"])], None),
            (vec![level(&["drift"], &["warnings"])], Some(Error)),
            (vec![level(&["drift"], &["drift"])], Some(Error)),
            (vec![level(&[], &["drift"]), level(&["drift"], &[])], None),
            (vec![level(&[], &["warnings"]), level(&["drift"], &[])], Some(Error)),
        ] {
            let judged = judge(vec![Diagnostic::warning(Code::Drift, "")], &levels);
            assert_eq!(judged.first().map(|it| it.severity), expected, "{levels:?}");
        }
    }

    #[test]
    fn an_error_cannot_be_silenced() {
        let errors = vec![Diagnostic::error(Code::SyntaxError, "")];
        assert_eq!(judge(errors.clone(), &[level(&[], &["syntax-error", "warnings"])]), errors);
    }

    #[test]
    fn an_unknown_code_gets_the_nearest() {
        for (given, near) in [("drfit", "drift"), ("variable_kept", "variable-kept"), ("warning", "warnings")]
        {
            let errors = level(&["drift"], &[given]).check();
            assert_eq!((errors.len(), errors[0].attribute.as_deref()), (1, Some("silence")));
            assert!(errors[0].detail.contains(&format!("\"{near}\"")), "{errors:?}");
        }
    }
}
