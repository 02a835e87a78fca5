//! What lets a risk through: its id, which holds for good, or `ID@DIGEST`, which holds for one change.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::diagnostic::prose::list;
use crate::diagnostic::{Code, Diagnostic};
use crate::risk::for_change;
use crate::terraform::MASK;

fn digest_of(accept: &str) -> &str {
    accept.rsplit('@').next().unwrap_or_default()
}

/// An id may repeat a secret, and commands differ in the secrets that they know. A digest is of the unmasked id.
fn is_same(given: &str, accept: &str) -> bool {
    given == accept
        || (given.contains(MASK) || accept.contains(MASK)) && digest_of(given) == digest_of(accept)
}

#[derive(Clone, Copy)]
pub struct Acceptances<'a> {
    pub given: &'a [String],
    /// The template's name, or empty.
    pub template: &'a str,
}

impl<'a> Acceptances<'a> {
    /// The acceptance for this template alone. Two templates may have the very same change.
    pub fn own(self, id: &str, accept: &str) -> String {
        let own = for_change(&self.template.to_ascii_lowercase(), digest_of(accept));
        format!("{id}@{}", digest_of(&own))
    }

    /// The given ones that fit a risk with this id and this `ID@DIGEST`.
    pub fn fitting(self, id: &str, accept: &str) -> Vec<&'a String> {
        let own = self.own(id, accept);
        let fits = |given: &str| given == id || is_same(given, accept) || is_same(given, &own);
        self.given.iter().filter(|given| fits(given.trim())).collect()
    }

    pub fn cover(self, id: &str, accept: &str) -> bool {
        !self.given.is_empty() && !self.fitting(id, accept).is_empty()
    }
}

pub fn unused<'a>(acceptances: impl Iterator<Item = &'a String>) -> Option<Diagnostic> {
    let unused: Vec<_> = acceptances.filter(|it| !it.trim().is_empty()).cloned().collect();
    (!unused.is_empty()).then(|| {
        Diagnostic::warning(Code::AcceptUnused, format!("nothing in this change matches {}", list(&unused)))
            .detail("An acceptance with a digest holds for one change. Remove it once that is live.")
    })
}

/// The acceptances of a run of several templates.
#[derive(Deserialize, Tsify)]
pub struct SharedAcceptances {
    #[tsify(type = "readonly string[]")]
    accept: Vec<String>,
    /// For each template, those that fit one of its risks.
    used: Vec<Vec<String>>,
}

#[derive(Serialize, Tsify)]
pub struct OwnAcceptances {
    /// Without those that fit more than one template.
    accept: Vec<String>,
    diagnostics: Vec<Diagnostic>,
}

/// One template's acceptance is its own, so one that does not say whose it is counts for none.
pub fn share(SharedAcceptances { accept, used }: SharedAcceptances) -> OwnAcceptances {
    let users = |given: &String| used.iter().filter(|own| own.contains(given)).count();
    let mut diagnostics = Vec::from_iter(unused(accept.iter().filter(|given| users(given) == 0)));
    let (accept, ambiguous): (Vec<_>, Vec<_>) = accept.into_iter().partition(|given| users(given) < 2);
    diagnostics.extend(ambiguous.iter().map(|given| {
        let summary = format!("{given} fits {} templates, so it counts for none of them", users(given));
        Diagnostic::warning(Code::AcceptUnused, summary)
            .detail("Give each template the acceptance that its own message shows.")
    }));
    OwnAcceptances { accept, diagnostics }
}
