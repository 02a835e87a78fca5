//! A value is secret if it is handed to something that is, also by way of locals.

use std::collections::{BTreeMap, BTreeSet};

use crate::hcl::syntax::{Body, Expression, Kind, Step};

/// Stands for every call of `sensitive()`.
const MARKED: &str = "sensitive()";

/// For a name such as `var.token` or `local.login.password`, the names that its value is taken from.
#[derive(Default)]
pub struct Flows(BTreeMap<String, Vec<String>>);

impl Flows {
    pub fn read(&mut self, body: &Body) {
        for argument in body.blocks_of("module").flat_map(|call| &call.body.attributes) {
            self.add(format!("var.{}", argument.name), sources(&argument.value));
        }
        for (name, value) in locals(body) {
            let parts = members(&name, value).map(|(name, _)| name).collect();
            self.add(name, if matches!(value.kind, Kind::Object(_)) { parts } else { sources(value) });
        }
        self.read_marked(body);
    }

    fn add(&mut self, name: String, sources: Vec<String>) {
        if !sources.is_empty() {
            self.0.entry(name).or_default().extend(sources);
        }
    }

    fn read_marked(&mut self, body: &Body) {
        body.attributes.iter().for_each(|attribute| self.read_calls(&attribute.value));
        body.blocks.iter().for_each(|block| self.read_marked(&block.body));
    }

    fn read_calls(&mut self, expression: &Expression) {
        if let Kind::Call(function, arguments) = &expression.kind
            && &**function == "sensitive"
        {
            self.add(MARKED.to_owned(), arguments.iter().flat_map(sources).collect());
        }
        expression.each_child(&mut |child| self.read_calls(child));
    }

    /// Every name that flows into one of these variables, or into `sensitive()`.
    pub fn upstream_of(mut self, variables: &BTreeSet<String>) -> BTreeSet<String> {
        let mut pending: Vec<_> = variables.iter().map(|name| format!("var.{name}")).collect();
        pending.push(MARKED.to_owned());
        let mut reached = BTreeSet::new();
        while let Some(name) = pending.pop() {
            pending.extend(self.0.remove(&name).unwrap_or_default());
            reached.insert(name);
        }
        reached
    }
}

/// Each local by its name, and each member of one that is written as an object.
pub fn locals(body: &Body) -> Vec<(String, &Expression)> {
    let declared = body.blocks_of("locals").flat_map(|block| &block.body.attributes);
    let mut pending: Vec<_> = declared.map(|it| (format!("local.{}", it.name), &it.value)).collect();
    let mut found = Vec::new();
    while let Some((name, value)) = pending.pop() {
        pending.extend(members(&name, value));
        found.push((name, value));
    }
    found
}

fn members<'a>(name: &str, value: &'a Expression) -> impl Iterator<Item = (String, &'a Expression)> {
    let pairs = if let Kind::Object(pairs) = &value.kind { &pairs[..] } else { &[] };
    pairs.iter().filter_map(move |(key, value)| match &key.kind {
        Kind::Text(key) => Some((format!("{name}.{key}"), value)),
        _ => None,
    })
}

/// The variable that an expression is, or the locals that it is made of. With anything else mixed in,
/// as in `"${local.prefix}-${random_id.key.hex}"`, the secret may well be that.
fn sources(expression: &Expression) -> Vec<String> {
    if let Kind::Parentheses(inner) = &expression.kind {
        return sources(inner);
    }
    if let Some(name) = reference(expression) {
        return vec![name];
    }
    let mut names = Vec::new();
    references(expression, &mut names);
    if names.iter().all(|name| name.starts_with("local.")) { names } else { Vec::new() }
}

fn references(expression: &Expression, names: &mut Vec<String>) {
    match reference(expression) {
        Some(name) => names.push(name),
        None => expression.each_child(&mut |child| references(child, names)),
    }
}

/// A reference as far as it is spelled out, with dots.
fn reference(expression: &Expression) -> Option<String> {
    let Kind::Traversal(subject, steps) = &expression.kind else { return None };
    let Kind::Name(root) = &subject.kind else { return None };
    let names = steps.iter().map_while(|step| match step {
        Step::Attribute(name) | Step::Index(Expression { kind: Kind::Text(name), .. }) => Some(name.as_str()),
        _ => None,
    });
    Some(names.fold(root.clone(), |path, name| format!("{path}.{name}")))
}
