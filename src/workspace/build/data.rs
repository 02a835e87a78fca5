//! Data sources: Coder's own, and those of which only the question is known.

use std::rc::Rc;

use super::blocks::Instance;
use super::{CurrentBlock, Frame};
use crate::hcl::{Budget, Cause, Id, Scope, Type, Value, constant};
use crate::terraform::declarations::Declaration;
use crate::terraform::resolve;
use crate::workspace::attributes::with_computed;
use crate::workspace::module::{references, referent};
use crate::workspace::resource::{Action, Resource};
use crate::workspace::{address::steps_of, facts};

/// The known strings in a value.
fn texts<'v>(value: &'v Value, found: &mut Vec<&'v str>) {
    found.extend(value.text());
    value.elements().into_iter().flatten().for_each(|element| texts(element, found));
}

/// The addresses in a block's `depends_on`.
fn depends_on(declaration: &Declaration) -> Vec<String> {
    let mut found = Vec::new();
    if let Some((_, list)) = declaration.argument("depends_on") {
        list.each_child(&mut |item| {
            let steps = steps_of(item, &constant).unwrap_or_default();
            let names: Vec<_> = steps.iter().map_while(|step| step.attribute()).collect();
            found.extend(names.split_first().and_then(|(root, rest)| referent(root, rest)).map(|it| it.0));
        });
    }
    found
}

impl<'a> CurrentBlock<'_, 'a> {
    pub fn data(&self, kind: &'a str, declaration: &Declaration<'a>, instance: &Instance) -> Value {
        let address =
            self.frame.address.with(&format!("data.{kind}.{}", declaration.name), instance.key.clone());
        let circumstances = self.build.circumstances;
        let mut fields = self.arguments(declaration, &instance.bound);
        let own = facts::data_source(
            kind,
            circumstances.is_starting,
            circumstances.is_update,
            circumstances.is_prebuild,
        );
        let mut value = match own {
            Some(value) => value,
            None if kind == "coder_parameter" => {
                fields = self.with_answer(&fields);
                parameter(&fields)
            }
            None => self.query(kind, declaration, &fields),
        };
        if let Some(cause) = self.postponed_by(declaration) {
            let later = Value::identified(Type::Unknown, cause, Id::of(("postponed", &address)));
            value = Value::record(Value::object::<&str>([]), later);
        }
        self.check_lifecycle(declaration, &instance.bound, &value);
        let mut found = self.build.found.borrow_mut();
        let list = match kind {
            "coder_parameter" => &mut found.parameters,
            "coder_workspace_preset" => &mut found.presets,
            _ => &mut found.data_sources,
        };
        list.push(self.object(kind, declaration, address, fields));
        value
    }

    /// A parameter's arguments, with its `value`.
    fn with_answer(&self, fields: &Value) -> Value {
        let name = fields.field("name");
        let value = match name.text() {
            Some(name) => self.build.circumstances.answers.value(name, fields),
            None => {
                Value::derived(Type::String, "parameter", &[name.clone(), fields.field("default").clone()])
            }
        };
        let arguments = fields.entries().into_iter().flatten().map(|(name, it)| (name.clone(), it.clone()));
        Value::object(arguments.chain([("value".into(), value)]))
    }

    /// The same question, put to the same place, is taken to have the same answer.
    fn query(&self, kind: &str, declaration: &Declaration, fields: &Value) -> Value {
        let source = Value::unknown(Type::Unknown, Cause::DataSource(format!("data.{kind}").into()));
        let inputs =
            [source, fields.clone(), self.provider_of(kind, declaration), self.files_named_in(fields)];
        Value::record(Value::object::<&str>([]), Value::derived(Type::Unknown, "query", &inputs))
    }

    /// A data source may read any file or folder of the template whose path it is given.
    fn files_named_in(&self, fields: &Value) -> Value {
        let (mut written, mut named) = (Vec::new(), Vec::new());
        if self.build.budget.spend(fields.weight()) {
            texts(fields, &mut written);
        }
        for path in
            written.into_iter().filter(|it| !it.is_empty() && !it.starts_with('/')).filter_map(resolve)
        {
            let rest = &self.files()[self.files().partition_point(|file| file.path < path.as_str())..];
            for file in rest
                .iter()
                .take_while(|it| it.path.starts_with(&path) && self.build.budget.spend(Budget::STEP))
            {
                if path.is_empty() || file.path == path || file.path[path.len()..].starts_with('/') {
                    named.extend([
                        file.path.into(),
                        file.unknown.clone().unwrap_or_else(|| file.sha256.into()),
                    ]);
                }
            }
        }
        Value::tuple(named)
    }

    /// Terraform reads a data source only as it applies, if a resource has changes that the source names, or
    /// that a module around it `depends_on`. Until then, all that it gives is unknown.
    fn postponed_by(&self, declaration: &Declaration) -> Option<Cause> {
        self.build.circumstances.state?;
        let named = declaration.blocks.iter().flat_map(|(_, block)| references(&block.body));
        let own = named.filter(|it| it.starts_with("resource.")).chain(depends_on(declaration));
        let mut awaited: Vec<_> = own.map(|address| (&self.frame, address)).collect();
        let mut frame = &self.frame;
        while let Some(caller) = &frame.caller {
            frame = &caller.frame;
            awaited.extend(depends_on(&caller.call).into_iter().map(|address| (frame, address)));
        }
        awaited.into_iter().filter_map(|(frame, address)| self.changes_in(frame, &address)).max()
    }

    /// What a resource, or a module's resources, leave unknown by changing.
    fn changes_in(&self, frame: &Rc<Frame<'a>>, address: &str) -> Option<Cause> {
        let resources = if address.starts_with("resource.") {
            self.at(frame, "").named(address, None);
            frame.resources.borrow().get(address).cloned().unwrap_or_default()
        } else {
            let found = self.build.found.borrow();
            self.build.budget.spend(found.resources.len());
            let is_inside = |it: &&Rc<Resource>| {
                let rest = it.object.address.0.strip_prefix(&frame.address.0[..]);
                rest.and_then(<[_]>::first).is_some_and(|part| *part.name == *address)
            };
            found.resources.iter().filter(is_inside).cloned().collect()
        };
        let cause = |resource: &Rc<Resource>| {
            let block = resource.object.address.block().into();
            match resource.action {
                Action::Keep => None,
                Action::Create | Action::Update | Action::Replace => Some(Cause::AfterApply(block)),
                Action::MayUpdate | Action::MayReplace => Some(Cause::Resource(block)),
            }
        };
        resources.iter().filter_map(cause).max()
    }
}

/// What a reference to a parameter gives.
fn parameter(fields: &Value) -> Value {
    let rest = Value::identified(
        Type::Unknown,
        Cause::DataSource("data.coder_parameter".into()),
        fields.field("name").id(),
    );
    let set = fields.entries().into_iter().flatten().filter(|(_, value)| !value.is_null());
    let known = set.map(|(name, value)| {
        let typed = if &**name == "default" { value.convert(&Type::String).ok() } else { None };
        (name.clone(), typed.unwrap_or_else(|| with_computed(value, &rest.part(&name.clone().into()))))
    });
    Value::record(Value::object(known), rest.clone())
}
