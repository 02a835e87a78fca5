//! Where an object is in Terraform's state.

use std::fmt;
use std::rc::Rc;

use crate::hcl::syntax::{Expression, Kind, Step, parse_expression};
use crate::hcl::{Type, Value, constant, quote};

/// Which instance of a block.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Key {
    /// The block has neither `count` nor `for_each`.
    None,
    Index(usize),
    Name(Rc<str>),
    /// It stands for instances that cannot be counted.
    Any,
}

/// A module call or a resource, such as `module.disk[0]`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part {
    pub name: Rc<str>,
    pub key: Key,
}

/// The calls that lead to an object, and then the object.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Address(pub Vec<Part>);

/// One step of a reference that Terraform reads as it is written.
#[derive(Clone, Debug, PartialEq)]
pub enum PathStep {
    Attribute(String),
    Index(Value),
}

/// The steps of such a reference, with `index` to work out each key. JSON gives a reference as a string.
pub fn steps_of(
    reference: &Expression,
    index: &dyn Fn(&Expression) -> Option<Value>,
) -> Option<Vec<PathStep>> {
    match &reference.kind {
        Kind::Text(text) => {
            steps_of(&parse_expression(text).ok().filter(|it| !matches!(it.kind, Kind::Text(_)))?, index)
        }
        Kind::Name(name) => Some(vec![PathStep::Attribute(name.clone())]),
        Kind::Traversal(subject, steps) => {
            let mut all = steps_of(subject, index)?;
            for step in steps {
                all.push(match step {
                    Step::Attribute(name) => PathStep::Attribute(name.clone()),
                    Step::Index(key) => PathStep::Index(index(key)?),
                    Step::Splat { .. } => return None,
                });
            }
            Some(all)
        }
        _ => None,
    }
}

impl PathStep {
    pub fn attribute(&self) -> Option<&str> {
        if let Self::Attribute(name) = self { Some(name) } else { None }
    }

    /// An attribute is a key that is a string.
    pub fn key(&self) -> Value {
        match self {
            Self::Attribute(name) => name.as_str().into(),
            Self::Index(key) => key.clone(),
        }
    }
}

impl Key {
    pub fn of(value: &Value) -> Self {
        let key = match value.ty() {
            Type::Number => value.integer().and_then(|at| usize::try_from(at).ok()).map(Self::Index),
            _ => value.text().map(|name| Self::Name(name.into())),
        };
        key.unwrap_or(Self::Any)
    }
}

impl Part {
    pub fn is_module(&self) -> bool {
        self.name.starts_with("module.")
    }

    /// A resource's type, or `module`.
    pub fn kind(&self) -> &str {
        self.name.split('.').next().unwrap_or_default()
    }
}

impl Address {
    pub fn read(reference: &Expression) -> Option<Self> {
        let (mut parts, mut steps) = (Vec::new(), steps_of(reference, &constant)?.into_iter().peekable());
        while let Some(kind) = steps.next() {
            let name = format!("{}.{}", kind.attribute()?, steps.next()?.attribute()?).into();
            let key = steps.next_if(|step| step.attribute().is_none());
            parts.push(Part { name, key: key.map_or(Key::None, |step| Key::of(&step.key())) });
        }
        Some(Self(parts))
    }

    pub fn with(&self, name: &str, key: Key) -> Self {
        Self([&self.0[..], &[Part { name: name.into(), key }]].concat())
    }

    /// The same block in the same instance of its module.
    pub fn with_key(&self, key: Key) -> Self {
        let mut address = self.clone();
        if let Some(last) = address.0.last_mut() {
            last.key = key;
        }
        address
    }

    pub fn key(&self) -> &Key {
        self.0.last().map_or(&Key::None, |part| &part.key)
    }

    pub fn kind(&self) -> &str {
        self.0.last().map_or("", Part::kind)
    }

    /// Without keys, which may be a workspace's private values.
    pub fn block(&self) -> String {
        block_of(&self.0)
    }
}

pub fn block_of(parts: &[Part]) -> String {
    parts.iter().map(|part| &*part.name).collect::<Vec<_>>().join(".")
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        for (at, Part { name, key }) in self.0.iter().enumerate() {
            write!(out, "{}{name}", if at == 0 { "" } else { "." })?;
            match key {
                Key::None => {}
                Key::Index(index) => write!(out, "[{index}]")?,
                Key::Name(name) => write!(out, "[{}]", quote(name))?,
                Key::Any => out.write_str("[*]")?,
            }
        }
        Ok(())
    }
}
