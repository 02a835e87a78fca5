//! What a user may choose about a rollout, and whether it makes sense.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::waves::Wave;
use crate::diagnostic::{Code, Diagnostic};
use crate::plan::duration;

const DEFAULT_WAVES: [Wave; 3] = [Wave::Count(1), Wave::Percent(10), Wave::Percent(100)];
const DEFAULT_WORKSPACE_TIMEOUT_MS: f64 = 15.0 * 60_000.0;
const MOST_PARALLEL: f64 = 1000.0;

/// A duration is a text such as `90s`, `10m` or `2h`.
#[derive(Clone, Debug, Default, Deserialize, Tsify)]
#[serde(default, rename_all = "camelCase")]
pub struct RolloutOptions {
    /// The size of each wave: a count, or a percentage of the workspaces that can go.
    #[tsify(type = "readonly string[]")]
    pub waves: Option<Vec<String>>,
    /// How long to watch between two waves.
    pub bake: Option<String>,
    /// A running workspace is restarted once it has been idle for so long.
    pub restart_idle: Option<String>,
    pub restart_running: Option<bool>,
    /// Values for the workspaces whose own are refused or missing.
    #[tsify(type = "Readonly<Record<string, string>>")]
    pub answer: Option<BTreeMap<String, String>>,
    /// For the old name of a renamed parameter, the new one.
    #[tsify(type = "Readonly<Record<string, string>>")]
    pub carry: Option<BTreeMap<String, String>>,
    #[tsify(type = "readonly string[]")]
    pub accept: Option<Vec<String>>,
    /// In Coder's own filter syntax.
    pub search: Option<String>,
    pub parallel: Option<f64>,
    pub max_failures: Option<f64>,
    pub rollback_on_failure: Option<bool>,
    /// For one workspace's builds and agents.
    pub workspace_timeout: Option<String>,
    /// No workspace is begun after it.
    pub timeout: Option<String>,
}

/// What the engine keeps to, with the defaults filled in.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RolloutLimits {
    pub bake_ms: f64,
    pub workspace_timeout_ms: f64,
    #[tsify(type = "number | null")]
    pub timeout_ms: Option<f64>,
    pub max_failures: f64,
}

/// The options as the rules use them. One that is at fault has its default, and a diagnostic.
#[derive(Debug, Default)]
pub struct Policy {
    pub waves: Vec<Wave>,
    /// How long a running workspace must have been idle. None if it is never restarted.
    pub restart_after_ms: Option<f64>,
    pub answer: BTreeMap<String, String>,
    pub carry: BTreeMap<String, String>,
    pub accept: Vec<String>,
    pub limits: RolloutLimits,
    pub diagnostics: Vec<Diagnostic>,
}

impl Policy {
    pub fn of(options: &RolloutOptions) -> Self {
        let mut policy = Self {
            answer: options.answer.clone().unwrap_or_default(),
            carry: options.carry.clone().unwrap_or_default(),
            accept: options.accept.clone().unwrap_or_default(),
            ..Self::default()
        };
        policy.waves = policy.read_waves(options.waves.as_deref()).unwrap_or(DEFAULT_WAVES.to_vec());
        policy.limits = RolloutLimits {
            bake_ms: policy.read_duration("bake", &options.bake).unwrap_or(0.0),
            workspace_timeout_ms: policy
                .read_time_limit("workspaceTimeout", &options.workspace_timeout)
                .unwrap_or(DEFAULT_WORKSPACE_TIMEOUT_MS),
            timeout_ms: policy.read_time_limit("timeout", &options.timeout),
            max_failures: policy
                .read_count("maxFailures", options.max_failures, 0.0, u32::MAX.into())
                .unwrap_or(0.0),
        };
        policy.read_count("parallel", options.parallel, 1.0, MOST_PARALLEL);
        policy.restart_after_ms = policy.read_duration("restartIdle", &options.restart_idle);
        if options.restart_running == Some(true) {
            if options.restart_idle.is_some() {
                let summary = "a rollout cannot restart all running workspaces, and also only idle ones";
                policy.refuse("restartRunning", summary.to_owned(), "Choose one of the two.");
            }
            policy.restart_after_ms = Some(f64::NEG_INFINITY);
        }
        policy.check_carry();
        policy
    }

    fn refuse(&mut self, attribute: &str, summary: String, detail: &str) {
        let error = Diagnostic::error(Code::InvalidOption, summary).detail(detail).attribute(attribute);
        self.diagnostics.push(error);
    }

    fn read_waves(&mut self, texts: Option<&[String]>) -> Option<Vec<Wave>> {
        let advice = "Give each wave as a count from 1 or a percentage from 1% to 100%, as in 1,10%,100%.";
        let mut waves = Vec::new();
        for text in texts? {
            let summary = match Wave::read(text) {
                None => format!("\"{text}\" is not the size of a wave"),
                Some(_) if waves.last() == Some(&Wave::Percent(100)) => {
                    format!("the wave \"{text}\" comes after one of 100%")
                }
                Some(wave) => {
                    waves.push(wave);
                    continue;
                }
            };
            self.refuse("waves", summary, advice);
            return None;
        }
        if waves.is_empty() {
            self.refuse("waves", "a rollout needs at least one wave".to_owned(), advice);
            return None;
        }
        Some(waves)
    }

    fn read_duration(&mut self, attribute: &str, text: &Option<String>) -> Option<f64> {
        let text = text.as_deref()?;
        let parsed = duration::parse(text);
        if parsed.is_none() {
            let advice = "Give a number and its unit, such as 90s, 10m, 2h or 1d.";
            self.refuse(attribute, format!("\"{text}\" is not a duration"), advice);
        }
        Some(parsed?.as_secs_f64() * 1000.0)
    }

    fn read_time_limit(&mut self, attribute: &str, text: &Option<String>) -> Option<f64> {
        let ms = self.read_duration(attribute, text)?;
        if ms < 1000.0 {
            let summary = "a time limit of less than a second leaves no time for a build";
            self.refuse(attribute, summary.to_owned(), "Give a longer one, such as 15m.");
        }
        Some(ms)
    }

    fn read_count(&mut self, attribute: &str, count: Option<f64>, least: f64, most: f64) -> Option<f64> {
        let count = count?;
        if count.fract() != 0.0 || !(least..=most).contains(&count) {
            self.refuse(attribute, format!("{count} is not a whole number from {least} to {most}"), "");
        }
        Some(count)
    }

    fn check_carry(&mut self) {
        let mut sources = BTreeMap::new();
        for (old, new) in self.carry.clone() {
            let summary = if new.is_empty() || old == new {
                format!("the value of \"{old}\" is carried to no other parameter")
            } else if let Some(other) = sources.insert(new.clone(), old.clone()) {
                format!("both \"{other}\" and \"{old}\" are carried to \"{new}\"")
            } else {
                continue;
            };
            self.refuse("carry", summary, "Give a renamed parameter's old name, and its new one.");
        }
    }
}
