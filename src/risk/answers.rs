//! What becomes of an update that is refused or fails, once its owner has answered.
//!
//! It `asks` if some answer gets it through, and else it is `stuck`. Its other risks are those of the best answer.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::finding::{Finding, quoted};
use super::update::{Earlier, Update};
use super::{Outcome, RiskCode, rules};
use crate::diagnostic::prose::list;
use crate::hcl::{Cause, Id, Type, Value};
use crate::workspace::{Answers, facts};

const MOST_COMBINATIONS: usize = 64;
const MOST_WORK: usize = 128 << 20;
/// An answer may bring up another question.
const MOST_ROUNDS: usize = 3;
const MOST_MENTIONS: usize = 8;

type Names = BTreeSet<Rc<str>>;
/// An answer to each of several parameters.
type Combination = Vec<(Rc<str>, Value)>;

/// The findings of a workspace's update. `sent` are its values, if they are not those that it carries itself.
pub fn outcome(earlier: &Earlier, sent: Option<&Answers>) -> Vec<Finding> {
    let (sent, nobody) = (sent.cloned().unwrap_or_else(|| earlier.carried()), Names::new());
    let update = earlier.update(sent, &nobody);
    let mut findings =
        Search { earlier, hopeless: BTreeSet::new() }.resolve(&update, rules::all(&update), MOST_ROUNDS);
    rules::offer_mutability(&update, &mut findings);
    findings
}

struct Search<'e, 'a> {
    earlier: &'e Earlier<'e, 'a>,
    /// The ids of the obstacles that no answer removes. The search goes on as if they were not there.
    hopeless: BTreeSet<String>,
}

/// The answers to try for one parameter.
struct Candidates {
    name: Rc<str>,
    values: Vec<Value>,
    /// If none of them works, none will.
    is_conclusive: bool,
}

/// Stands for whatever the owner may answer.
fn any_answer(name: &Rc<str>) -> Value {
    Value::identified(Type::String, Cause::Parameter(name.clone()), Id::of(("answer", name)))
}

/// The known strings, numbers and keys in a value, of which an answer may have to be one.
fn mentions(value: &Value, found: &mut Vec<String>) {
    if found.len() < MOST_MENTIONS {
        found.extend(value.text().map(str::to_owned));
        found.extend(
            value.entries().into_iter().flatten().take(MOST_MENTIONS).map(|(key, _)| key.to_string()),
        );
        value.items().into_iter().flatten().take(MOST_MENTIONS).for_each(|item| mentions(item, found));
    }
}

fn candidates(update: &Update, name: &Rc<str>, hinging: &[&Finding]) -> Candidates {
    let parameter = update.parameter_in_form(name);
    let Some((parameter, rule)) =
        parameter.and_then(|it| Some((it, crate::workspace::rule::Rule::of(&it.fields)?)))
    else {
        return Candidates { name: name.clone(), values: Vec::new(), is_conclusive: false };
    };
    let (current, validation) =
        (update.sent.get(name).and_then(Value::text), rule.validation.clone().unwrap_or_default());
    let listed = rule.values();
    let mut values = listed.clone().unwrap_or_else(|| {
        let mut values = Vec::from_iter(
            [current, parameter.fields.field("default").text()].into_iter().flatten().map(str::to_owned),
        );
        values.extend(rule.nearest_list(current));
        let number = current.and_then(|it| it.parse::<f64>().ok()).filter(|_| rule.kind == "number");
        let around = number.into_iter().flat_map(|it| [it + 1.0, it - 1.0, it * 2.0, it * 1000.0, 1.0]);
        values.extend(
            [validation.max, validation.min].into_iter().flatten().chain(around).map(|it| it.to_string()),
        );
        let mut mentioned = Vec::new();
        hinging.iter().for_each(|finding| mentions(&finding.hinges, &mut mentioned));
        [values, mentioned].concat()
    });
    let mut seen = BTreeSet::new();
    values.retain(|it| {
        let is_taken = rule.refusal(it, update.change.surroundings.is_classic).is_none();
        is_taken && current.is_none_or(|current| rule.allows_step(current, it)) && seen.insert(it.clone())
    });
    let is_conclusive = listed.is_some() || !validation.monotonic.is_empty() && current.is_some();
    Candidates { name: name.clone(), values: values.into_iter().map(Value::from).collect(), is_conclusive }
}

/// Every combination if there are few, and else enough for each value to be in one. Says which.
fn combinations(all: &[Candidates]) -> (Vec<Combination>, bool) {
    let with_values: Vec<_> = all.iter().filter(|it| !it.values.is_empty()).collect();
    let product = with_values.iter().fold(1, |product: usize, it| product.saturating_mul(it.values.len()));
    let is_complete = product <= MOST_COMBINATIONS || with_values.len() == 1;
    let count =
        if is_complete { product } else { with_values.iter().map(|it| it.values.len()).max().unwrap_or(0) };
    let combination = |mut number: usize| {
        let pick = |it: &&Candidates| {
            let value = it.values[number % it.values.len()].clone();
            number /= if is_complete { it.values.len() } else { 1 };
            (it.name.clone(), value)
        };
        with_values.iter().map(pick).collect()
    };
    ((0..count).map(combination).collect(), is_complete)
}

/// Less is better.
fn harm(findings: &[Finding]) -> [usize; 3] {
    [Outcome::LosesData, Outcome::MayLoseData, Outcome::Unknown]
        .map(|outcome| findings.iter().filter(|it| it.risk.outcome == outcome).count())
}

impl Search<'_, '_> {
    /// Whether it stops the very workspace that is being judged.
    fn is_obstacle(&self, finding: &Finding) -> bool {
        finding.avoided_by.is_some() && self.earlier.open_parameters(finding).is_empty()
    }

    fn is_blocked(&self, findings: &[Finding]) -> bool {
        let blocks = |it: &&Finding| it.risk.outcome == Outcome::Stuck && self.is_obstacle(it);
        findings.iter().filter(blocks).any(|it| !self.hopeless.contains(&it.risk.id))
    }

    fn resolve(&mut self, update: &Update, mut findings: Vec<Finding>, rounds: usize) -> Vec<Finding> {
        for finding in &mut findings {
            let Some(names) = &finding.avoided_by else { continue };
            let askable =
                names.iter().filter(|name| update.takes_answer(name) && !update.answered.contains(*name));
            finding.risk.asks_for = askable.map(|name| name.to_string()).collect();
            finding.risk.outcome =
                if finding.risk.asks_for.is_empty() { Outcome::Stuck } else { Outcome::Asks };
        }
        let (mut obstacles, mut others): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|it| self.is_obstacle(it));
        if update.answered.is_empty() {
            self.hopeless.extend(
                obstacles.iter().filter(|it| it.risk.outcome == Outcome::Stuck).map(|it| it.risk.id.clone()),
            );
        }
        let asked: Names =
            obstacles.iter().flat_map(|it| &it.risk.asks_for).map(|name| name.as_str().into()).collect();
        if !asked.is_empty() && rounds > 0 && !self.is_blocked(&obstacles) {
            if let Some(best) = self.best_answer(update, &asked, &mut obstacles, rounds) {
                // What is dropped is dropped whatever is answered.
                others.retain(|it| it.risk.code == RiskCode::ValueLost);
                return [obstacles, others, best].concat();
            }
            for obstacle in &mut obstacles {
                (obstacle.risk.outcome, obstacle.risk.asks_for) = (Outcome::Stuck, Vec::new());
            }
        }
        // What an error leaves unknown is no risk of its own.
        others.retain(|it| {
            !(it.is_doubt() && it.hinges.causes().contains(&Cause::Failure)) || obstacles.is_empty()
        });
        [obstacles, others].concat()
    }

    fn attempt(
        &mut self,
        update: &Update,
        asked: &Names,
        answers: &[(Rc<str>, Value)],
        rounds: usize,
    ) -> Vec<Finding> {
        let mut sent = update.sent.clone();
        sent.given
            .extend(asked.iter().map(|name| (name.clone(), any_answer(name))).chain(answers.iter().cloned()));
        let answered = update.answered.union(asked).cloned().collect();
        let next = self.earlier.update(sent, &answered);
        self.resolve(&next, rules::all(&next), rounds - 1)
    }

    /// The findings that are left. None if no answer gets the update through.
    fn best_answer(
        &mut self,
        update: &Update,
        asked: &Names,
        obstacles: &mut [Finding],
        rounds: usize,
    ) -> Option<Vec<Finding>> {
        let asked_in = |finding: &Finding| {
            facts::open_parameters(&finding.hinges).into_iter().filter(|it| asked.contains(it))
        };
        let unanswered = self.attempt(update, asked, &[], rounds);
        let hinging: Vec<_> = unanswered
            .iter()
            .filter(|it| it.risk.outcome != Outcome::Fine && asked_in(it).next().is_some())
            .collect();
        let entangled: Names = hinging.iter().flat_map(|it| asked_in(it)).collect();
        if entangled.is_empty() {
            return (!self.is_blocked(&unanswered)).then_some(unanswered);
        }
        self.earlier.has_weighed_answers.set(true);
        let all: Vec<_> = entangled.iter().map(|name| candidates(update, name, &hinging)).collect();
        let (combinations, is_complete) = combinations(&all);
        let (mut best, mut is_conclusive) =
            (None::<Vec<Finding>>, is_complete && all.iter().all(|it| it.is_conclusive));
        let unavoidable: Vec<_> =
            unanswered.iter().filter(|it| asked_in(it).next().is_none()).cloned().collect();
        let unavoidable = harm(&unavoidable);
        let has_none = all.iter().any(|it| it.is_conclusive && it.values.is_empty());
        for answers in combinations.iter().filter(|_| !has_none) {
            if self.earlier.work.get() > MOST_WORK {
                is_conclusive = false;
                break;
            }
            let findings = self.attempt(update, asked, answers, rounds);
            if !self.is_blocked(&findings) && best.as_ref().is_none_or(|best| harm(&findings) < harm(best)) {
                let is_unbeatable = harm(best.insert(findings)) <= unavoidable;
                if is_unbeatable {
                    break;
                }
            }
        }
        let at_stake: Vec<_> =
            hinging.iter().filter(|it| it.concerns_data()).map(|it| it.risk.subject().to_owned()).collect();
        let mut best = best.or_else(|| (!is_conclusive && !has_none).then(|| unanswered.clone()))?;
        // That another answer may fail too goes without saying.
        best.retain(|it| asked_in(it).next().is_none() || it.concerns_data());
        blame(&mut best, obstacles, &entangled, at_stake);
        Some(best)
    }
}

/// Says which loss comes of which question, and warns where only some answers are safe.
fn blame(findings: &mut [Finding], obstacles: &mut [Finding], entangled: &Names, mut at_stake: Vec<String>) {
    for loss in findings.iter_mut().filter(|it| it.concerns_data()) {
        let names: Vec<_> =
            loss.hinges.parameters().into_iter().filter(|name| entangled.contains(name)).collect();
        let asks =
            |it: &&Finding| names.iter().any(|name| it.risk.asks_for.iter().any(|asked| **asked == **name));
        if let Some(obstacle) = obstacles.iter().find(asks) {
            loss.risk.summary += &format!(", once its owner has to answer {}", quoted(&names));
            (loss.risk.detail, loss.entry) = (obstacle.risk.detail.clone(), obstacle.entry.clone());
            (loss.risk.location, loss.risk.gone) = (obstacle.risk.location.clone(), obstacle.risk.gone);
            if obstacle.risk.code == RiskCode::ParameterRequired {
                loss.risk.detail =
                    "Keep what workspaces have now among its values, and make that its default.".to_owned();
            }
        }
    }
    let lost: BTreeSet<_> =
        findings.iter().filter(|it| it.concerns_data()).map(|it| it.risk.subject()).collect();
    at_stake.retain(|subject| !lost.contains(subject.as_str()));
    at_stake.sort();
    at_stake.dedup();
    let is_entangled =
        |it: &&mut Finding| it.risk.asks_for.iter().any(|name| entangled.contains(name.as_str()));
    for obstacle in obstacles.iter_mut().filter(is_entangled).filter(|_| !at_stake.is_empty()) {
        obstacle.risk.summary += &format!(", and not every answer is sure to keep {}", list(&at_stake));
    }
}
