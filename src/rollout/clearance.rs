//! The values that an update sends, and whether its risks let it go.

use std::collections::BTreeMap;

use serde::Deserialize;
use tsify::Tsify;

use super::history::PastBuild;
use super::options::Policy;
use crate::diagnostic::Term;
use crate::gate::Acceptances;
use crate::risk::{Outcome, Risk, RiskCode};

pub type Values = BTreeMap<String, String>;

/// The version that workspaces move to.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RolloutTarget {
    pub version_id: String,
    /// The template's name.
    pub template: String,
    /// The run has other templates, so only an acceptance that is made for this one counts.
    pub is_one_of_several: bool,
    /// Acceptances that were written for this template, and so count in any form.
    #[tsify(type = "readonly string[]")]
    pub own_accept: Vec<String>,
    /// The names of the parameters that Coder lists for it. A value may switch others on.
    pub parameters: Vec<String>,
    pub ephemeral: Vec<String>,
}

/// The risks of one workspace's update, if it sends these values.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
pub struct JudgedUpdate {
    #[tsify(type = "Record<string, string>")]
    pub sent: Values,
    pub risks: Vec<Risk>,
}

pub struct Clearance<'a> {
    pub policy: &'a Policy,
    pub target: &'a RolloutTarget,
    /// Newest first.
    pub builds: &'a [PastBuild],
}

fn subject(risk: &Risk) -> &str {
    RiskCode::split(&risk.id).map_or(&risk.id, |(_, subject)| subject)
}

/// The parameters for which another value could end the risk.
fn questions(risk: &Risk) -> Vec<&str> {
    if risk.asks_for.is_empty() && risk.code.is_refused_value() {
        return vec![subject(risk)];
    }
    risk.asks_for.iter().map(String::as_str).collect()
}

impl Clearance<'_> {
    fn held(&self, name: &str) -> Option<&String> {
        self.builds[0].values.as_ref()?.get(name)
    }

    fn is_listed(&self, name: &str) -> bool {
        self.target.parameters.iter().any(|it| it == name)
    }

    /// What to send beside the values that Coder keeps by itself, given what is known of the risks so far.
    pub fn values_to_send(&self, judged: Option<&JudgedUpdate>) -> Values {
        let mut sent = judged.map_or_else(|| self.dropped(), |it| it.sent.clone());
        let risks = judged.map_or(&[][..], |it| &it.risks);
        for (old, new) in &self.policy.carry {
            let exists = self.is_listed(new) || risks.iter().any(|it| it.renamed_to.as_ref() == Some(new));
            let is_answered = sent.get(new).is_some_and(|it| self.policy.answer.get(new) == Some(it));
            if let Some(value) = self.held(old).filter(|_| exists && !is_answered && self.held(new).is_none())
            {
                sent.insert(new.clone(), value.clone());
            }
        }
        for name in risks.iter().flat_map(questions) {
            sent.extend(self.policy.answer.get(name).map(|answer| (name.to_owned(), answer.clone())));
        }
        sent
    }

    /// Values that a version without their parameters has dropped. Coder would give them the default.
    fn dropped(&self) -> Values {
        let mut dropped = Values::new();
        for build in self.builds[1..].iter().rev() {
            let is_wanted = |name: &String| {
                (self.is_listed(name) || build.version_id == self.target.version_id)
                    && self.held(name).is_none()
                    && !self.target.ephemeral.contains(name)
            };
            dropped.extend(build.values.clone().into_iter().flatten().filter(|(name, _)| is_wanted(name)));
        }
        dropped
    }

    /// Why the update must not go, each with the way through. Empty if it may.
    pub fn objections(&self, JudgedUpdate { sent, risks }: &JudgedUpdate) -> Vec<String> {
        let objection = |risk: &Risk| Some(format!("{}. {}", risk.summary, self.way_through(risk, sent)?));
        risks.iter().filter_map(objection).map(|it| it.trim().to_owned()).collect()
    }

    /// None if the risk does not stand in the way.
    fn way_through(&self, risk: &Risk, sent: &Values) -> Option<String> {
        let acceptances = Acceptances { given: &self.policy.accept, template: &self.target.template };
        let (is_accepted, how_to_accept) = if self.target.is_one_of_several {
            let own = acceptances.own(&risk.id, &risk.accept);
            (self.policy.accept.contains(&own), Term::HowToAccept.of(own))
        } else {
            (acceptances.cover(&risk.id, &risk.accept), Term::HowToAccept.of(&risk.accept))
        };
        let own = Acceptances { given: &self.target.own_accept, ..acceptances };
        let is_accepted = is_accepted || own.cover(&risk.id, &risk.accept);
        let questions = questions(risk);
        let is_answered =
            |name: &&str| sent.get(*name).is_some_and(|it| self.policy.answer.get(*name) == Some(it));
        // Coder does not build with a value that it refuses, whoever accepts that.
        let is_refused = risk.outcome == Outcome::Asks
            || risk.code.is_refused_value() && !matches!(risk.outcome, Outcome::Unknown | Outcome::Fine);
        match risk.outcome {
            Outcome::Fine if risk.code == RiskCode::ValueLost => {
                let old = subject(risk);
                let mut successors = self.policy.carry.get(old).into_iter().chain(&risk.renamed_to);
                let is_kept = successors.any(|new| sent.contains_key(new) && sent.get(new) == self.held(old));
                let carry = risk.renamed_to.as_ref().map(|new| Term::Carry.of(format!("{old}={new}")));
                let advice = carry.map_or(String::new(), |it| format!("Use {it}. "));
                (!is_kept && !is_accepted).then(|| advice + &how_to_accept)
            }
            Outcome::Fine => None,
            Outcome::Stuck if is_refused => Some("No answer would be taken.".to_owned()),
            _ if is_refused && (is_accepted || risk.outcome == Outcome::Asks) => {
                Some(match questions.iter().find(|it| !is_answered(it)) {
                    Some(name) => format!("Use {}", Term::Answer.of(format!("{name}=VALUE"))),
                    None => "The given answer does not end that.".to_owned(),
                })
            }
            _ => (!is_accepted).then_some(how_to_accept),
        }
    }
}
