//! What tests plan with, and how they read a plan.

use serde_json::json;

use crate::contents::Summary;
use crate::diagnostic::Location;
use crate::identity::{Strings, digest};
use crate::plan::Plan;
use crate::plan::inputs::desired::{Entry, Policy};
use crate::plan::settings::{SettingValue, Settings};
use crate::plan::step::Step;
use crate::terraform::{Module, Variable};

pub const DEPLOY: Policy =
    Policy { manages_settings: true, relabels: true, remembers: true, stores_values: true, ..NONE };
pub const PUSH: Policy = Policy { inherits_tags: true, activates_first: true, ..NONE };
const NONE: Policy = Policy {
    manages_settings: false,
    relabels: false,
    remembers: false,
    stores_values: false,
    inherits_tags: false,
    activates_first: false,
    rebuilds: false,
};

pub fn strings(pairs: &[(&str, &str)]) -> Strings {
    pairs.iter().map(|(key, value)| ((*key).into(), (*value).into())).collect()
}

/// An entry whose only file holds `text`. Variables are `name=default`, or `name` if required;
/// those whose name starts with `secret` are sensitive.
pub fn entry(text: &str, variables: &[&str]) -> Entry {
    let digest = digest::quick(text, &variables.join(","));
    let variables = variables.iter().map(|variable| {
        let (name, default) =
            variable.split_once('=').map_or((*variable, None), |(n, d)| (n, Some(d.into())));
        Variable {
            name: name.into(),
            type_constraint: None,
            description: None,
            required: default.is_none(),
            default,
            sensitive: name.starts_with("secret"),
            location: Location { file: "main.tf".into(), line: Some(1), column: Some(1) },
        }
    });
    let mut variables: Vec<_> = variables.collect();
    variables.sort_by(|a, b| a.name.cmp(&b.name));
    let contents = Summary {
        manifest: strings(&[("main.tf", &format!("644 {digest}"))]),
        content_hash: digest,
        module: Module { variables, complete: true, ..Module::default() },
        values: Vec::new(),
    };
    Entry { contents: Some(contents), ..Entry::default() }
}

pub fn live(text: &str, variables: &[&str]) -> Entry {
    Entry { active: true, ..entry(text, variables) }
}

impl Entry {
    pub fn named(self, name: &str) -> Self {
        Self { name: Some(name.into()), ..self }
    }

    pub fn given(mut self, name: &str, value: &str) -> Self {
        let values = if name.starts_with("secret") { &mut self.sensitive_tf_vars } else { &mut self.tf_vars };
        values.insert(name.into(), value.into());
        self
    }

    pub fn stem(&self) -> String {
        self.contents.as_ref().unwrap().content_hash[..12].to_owned()
    }
}

pub fn name_only() -> Settings {
    Settings::from([("name".to_owned(), SettingValue::Text("docker".into()))])
}

pub fn codes(plan: &Plan) -> Vec<&str> {
    plan.diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect()
}

pub fn kinds(steps: &[Step]) -> Vec<String> {
    steps.iter().map(|step| json!(step.action)["kind"].as_str().unwrap().to_owned()).collect()
}

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}
