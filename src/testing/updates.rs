//! Which updates are rehearsed, and what their owner answers where one asks.

use std::collections::BTreeSet;

use super::forms::Version;
use super::prebuilds::avoid_claim;
use super::request::{BuiltVersion, UpdateTrial};
use super::usage::Usage;
use crate::diff::evaluated::programs;
use crate::identity::Strings;
use crate::risk::{Change, Outcome, Risk, Surroundings};

/// Each is judged by planning the update with it.
const MOST_CANDIDATES: usize = 16;

/// The way from an earlier version to the one under test.
pub struct Route<'v, 'a> {
    pub old: &'v Version<'a>,
    pub new: &'v Version<'a>,
    /// The active version, if `old` is another.
    pub active: Option<&'v BuiltVersion>,
}

fn merged(values: &Strings, later: &Strings) -> Strings {
    values.clone().into_iter().chain(later.clone()).collect()
}

impl Route<'_, '_> {
    /// The workspace gets what the earlier version takes of `wanted`, and the rest at its update. True if
    /// every question of that update has an answer.
    pub fn towards(&self, wanted: &Strings) -> (UpdateTrial, bool) {
        let (old, new) = (self.old.form(wanted), self.new.form(wanted));
        let (mut values, mut answers) = (Strings::new(), Strings::new());
        for (name, value) in wanted {
            let (old, new) = (old.fields.get(name), new.fields.get(name).map(|it| &it.rule));
            let is_taken = old.is_none_or(|it| it.takes(value));
            let is_sent =
                new.is_some_and(|new| if is_taken { old.is_none() || new.ephemeral } else { new.mutable });
            values.extend(is_taken.then(|| (name.clone(), value.clone())));
            answers.extend(is_sent.then(|| (name.clone(), value.clone())));
        }
        self.trial(self.old.settle(&Strings::new(), &values), answers, wanted)
    }

    /// Updates of what workspaces have: one for each question that `done` have not met, and at least one.
    pub fn in_use(&self, usage: &Usage, given: &Strings, done: &[UpdateTrial]) -> Vec<UpdateTrial> {
        let mut answered: BTreeSet<_> =
            done.iter().flat_map(|it| self.questions(&it.values, &Strings::new())).collect();
        let mut trials = Vec::new();
        for combination in &usage.combinations {
            let questions = self.questions(combination, &Strings::new());
            if questions.is_subset(&answered) && done.len() + trials.len() > 0 {
                continue;
            }
            let form = self.old.form(combination);
            let mut fixed = given.clone();
            fixed.retain(|name, value| {
                !questions.contains(name) && form.fields.get(name).is_none_or(|it| it.takes(value))
            });
            let values = self.old.settle(combination, &fixed);
            let (trial, is_answered) = self.trial(values, Strings::new(), given);
            if is_answered && trial.obstacle.is_none() {
                let kept = self.new.choices(&self.sent(&trial.values, &trial.answers));
                let given_up = self
                    .old
                    .choices(&trial.values)
                    .into_iter()
                    .filter(|it| questions.contains(&it.0) && !kept.contains(it));
                trials.push(UpdateTrial { options: usage.among(given_up), ..trial });
                answered.extend(questions);
            }
        }
        trials
    }

    fn trial(&self, mut values: Strings, answers: Strings, preferred: &Strings) -> (UpdateTrial, bool) {
        let obstacle =
            avoid_claim(self.old.built, &mut values, true).or_else(|| self.old.undeletable(&values));
        let answers = self.answered(&values, answers, preferred);
        let is_answered = self.questions(&values, &answers).is_empty();
        let had = self.old.in_effect(&values);
        let risks = self.active.map_or_else(Vec::new, |active| self.risks(active, &had, None));
        let already =
            risks.into_iter().filter(|it| it.outcome == Outcome::LosesData).map(|it| it.id).collect();
        let from = self.old.built.id.clone();
        (UpdateTrial { from, values, answers, options: Vec::new(), already, obstacle }, is_answered)
    }

    /// All the values that the update carries.
    fn sent(&self, values: &Strings, answers: &Strings) -> Strings {
        let mut carried = self.old.in_effect(values);
        let form = self.new.form(&carried);
        carried.retain(|name, _| !form.fields.get(name).is_some_and(|it| it.rule.ephemeral));
        merged(&carried, answers)
    }

    /// The parameters for which the update is refused, or would fail.
    fn questions(&self, values: &Strings, answers: &Strings) -> BTreeSet<String> {
        let (sent, old) = (self.sent(values, answers), self.old.form(values));
        let mut questions = self.new.questions(&sent);
        // It has a default that cannot be worked out.
        questions.retain(|name| sent.contains_key(name) || !old.fields.contains_key(name));
        questions.extend(self.new.form(&sent).failure.iter().flatten().cloned());
        questions
    }

    /// An answer may bring up another question, but none is asked twice.
    fn answered(&self, values: &Strings, mut answers: Strings, preferred: &Strings) -> Strings {
        let mut asked: BTreeSet<_> = answers.keys().cloned().collect();
        while let Some(name) = self.questions(values, &answers).difference(&asked).next().cloned() {
            answers.extend(
                self.answer(&name, values, &answers, preferred.get(&name)).map(|it| (name.clone(), it)),
            );
            asked.insert(name);
        }
        answers
    }

    /// The given answer if it is taken, and else the one that does the least harm.
    fn answer(
        &self,
        name: &str,
        values: &Strings,
        answers: &Strings,
        preferred: Option<&String>,
    ) -> Option<String> {
        let (had, sent) = (self.old.in_effect(values), self.sent(values, answers));
        let (form, current) = (self.new.form(&sent), sent.get(name));
        let field = form.fields.get(name)?;
        let is_allowed =
            |it: &String| field.takes(it) && current.is_none_or(|from| field.rule.allows_change(from, it));
        let with = |answer: &String| merged(&sent, &Strings::from([(name.to_owned(), answer.clone())]));
        let fails = |answer: &String| self.new.form(&with(answer)).failure.is_some();
        if let Some(preferred) = preferred.filter(|it| is_allowed(it) && !fails(it)) {
            return Some(preferred.clone());
        }
        let nearest =
            current.cloned().into_iter().chain(field.rule.nearest_list(current.map(String::as_str)));
        let candidates = nearest.chain(field.stand_ins()).filter(is_allowed).take(MOST_CANDIDATES);
        candidates.min_by_key(|answer| {
            let risks = self.risks(self.new.built, &had, Some(&with(answer)));
            let count = |outcome| risks.iter().filter(|it| it.outcome == outcome).count();
            (fails(answer), [Outcome::Stuck, Outcome::LosesData, Outcome::MayLoseData].map(count))
        })
    }

    fn risks(&self, to: &BuiltVersion, had: &Strings, sent: Option<&Strings>) -> Vec<Risk> {
        let (Some(before), Some(after)) = (&self.old.built.snapshot, &to.snapshot) else { return Vec::new() };
        let variables = [before.values(), after.values()];
        let pair = programs([before, after], variables.each_ref());
        let surroundings = Surroundings { is_classic: self.new.is_classic, ..Surroundings::default() };
        Change::new(&pair, surroundings).for_workspace(had, sent)
    }
}
