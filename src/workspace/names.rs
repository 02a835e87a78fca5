//! References to what a module does not declare.

use std::collections::BTreeSet;

use super::module::Module;
use crate::diagnostic::prose::nearest;
use crate::diagnostic::{Code, Diagnostic};
use crate::hcl::syntax::{Body, Expression, Kind, Part, Step};
use crate::terraform::source::Source;

const MOST_LISTED: usize = 20;
/// These name providers, attributes or addresses of the past.
const NOT_EVALUATED: [&str; 9] = [
    "provider",
    "providers",
    "ignore_changes",
    "iterator",
    "moved",
    "removed",
    "import",
    "terraform",
    "check",
];

struct Search<'a> {
    module: &'a Module<'a>,
    source: &'a Source<'a>,
    /// Every name that something in the file binds, wherever.
    bound: BTreeSet<String>,
    found: Vec<(String, usize)>,
}

pub fn undeclared(module: &Module) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for file in module.files.iter().filter(|_| module.is_complete) {
        let mut search = Search { module, source: &file.source, bound: BTreeSet::new(), found: Vec::new() };
        file.body
            .blocks
            .iter()
            .filter(|it| it.kind == "provider" || !NOT_EVALUATED.contains(&it.kind.as_str()))
            .for_each(|it| search.body(&it.body));
        let Search { bound, found, .. } = search;
        let unbound =
            found.iter().filter(|(name, _)| !bound.contains(name.split('.').next().unwrap_or_default()));
        for (name, offset) in unbound.take(MOST_LISTED - warnings.len()) {
            let declared = module.addresses.iter().map(|it| it.strip_prefix("resource.").unwrap_or(it));
            let fix = nearest(name, declared).map_or("Declare it, or correct the name.".to_owned(), |near| {
                format!("Did you mean {near}?")
            });
            let warning = Diagnostic::warning(Code::ReferenceUndeclared, format!("{name} is not declared"));
            warnings
                .push(warning.detail(format!("The build will fail. {fix}")).at(file.source.locate(*offset)));
        }
    }
    warnings
}

impl Search<'_> {
    fn body(&mut self, body: &Body) {
        for attribute in &body.attributes {
            match &attribute.value.kind {
                Kind::Name(name) if attribute.name == "iterator" => _ = self.bound.insert(name.clone()),
                _ if NOT_EVALUATED.contains(&attribute.name.as_str()) => {}
                _ => self.expression(&attribute.value),
            }
        }
        for block in &body.blocks {
            self.bound.extend(block.labels.iter().filter(|_| block.kind == "dynamic").cloned());
            self.body(&block.body);
        }
    }

    fn parts(&mut self, parts: &[Part]) {
        for part in parts {
            match part {
                Part::For(head, body) => {
                    self.bound.extend(head.key.iter().chain([&head.value]).cloned());
                    self.parts(body);
                }
                Part::If(_, then, otherwise) => [then, otherwise].into_iter().for_each(|it| self.parts(it)),
                _ => {}
            }
        }
    }

    fn expression(&mut self, expression: &Expression) {
        match &expression.kind {
            Kind::For(each) => self.bound.extend(each.head.key.iter().chain([&each.head.value]).cloned()),
            Kind::Template(parts) => self.parts(parts),
            Kind::Traversal(subject, steps) => {
                if let (Kind::Name(root), [Step::Attribute(first), rest @ ..]) = (&subject.kind, &steps[..]) {
                    let address = match (root.as_str(), rest) {
                        ("var" | "local" | "module", _) => Some(format!("{root}.{first}")),
                        ("data", [Step::Attribute(second), ..]) => Some(format!("data.{first}.{second}")),
                        // In JSON, the name of a nested dynamic block cannot be told from a resource's type.
                        _ => (root.contains('_') && !self.source.is_json())
                            .then(|| format!("resource.{root}.{first}")),
                    };
                    let missing = address.filter(|address| self.module.find(address).is_none());
                    self.found
                        .extend(missing.map(|it| {
                            (it.trim_start_matches("resource.").to_owned(), expression.span.start)
                        }));
                }
            }
            _ => {}
        }
        expression.each_child(&mut |child| self.expression(child));
    }
}
