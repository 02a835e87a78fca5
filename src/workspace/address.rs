//! Where an object is in Terraform's state, and how `moved` and `removed` blocks change that.

use crate::hcl::evaluate::evaluate;
use crate::hcl::syntax::{Block, Expression, Kind, Step, parse_expression};

/// The key of instances that cannot be counted.
pub const ANY: &str = "[*]";

/// Modules and then a resource, each as its name and its key, such as `module.m` and `[0]`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Address(pub Vec<(String, String)>);

/// The names and keys of a reference. JSON gives one as a string.
pub fn steps_of(reference: &Expression) -> Option<Vec<Result<String, String>>> {
    match &reference.kind {
        Kind::Text(text) => {
            steps_of(&parse_expression(text).ok().filter(|it| !matches!(it.kind, Kind::Text(_)))?)
        }
        Kind::Name(name) => Some(vec![Ok(name.clone())]),
        Kind::Traversal(subject, steps) => {
            let step = |step: &Step| match step {
                Step::Attribute(name) => Some(Ok(name.clone())),
                Step::Index(key) => Some(Err(evaluate(key).ok()?.encoded())),
                Step::Splat { .. } => None,
            };
            Some([steps_of(subject)?, steps.iter().map(step).collect::<Option<_>>()?].concat())
        }
        _ => None,
    }
}

impl Address {
    pub fn read(reference: &Expression) -> Option<Self> {
        let (mut parts, mut steps) = (Vec::new(), steps_of(reference)?.into_iter().peekable());
        while let Some(kind) = steps.next() {
            let name = format!("{}.{}", kind.ok()?, steps.next()?.ok()?);
            let key = steps.next_if(Result::is_err).and_then(Result::err);
            parts.push((name, key.map(|key| format!("[{key}]")).unwrap_or_default()));
        }
        Some(Self(parts))
    }

    pub fn with(&self, name: &str, key: &str) -> Self {
        Self([&self.0[..], &[(name.to_owned(), key.to_owned())]].concat())
    }

    /// Without keys, which may be a workspace's private values.
    pub fn block(&self) -> String {
        self.0.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>().join(".")
    }

    pub fn written(&self) -> String {
        self.0.iter().map(|(name, key)| format!("{name}{key}")).collect::<Vec<_>>().join(".")
    }

    /// Terraform moves a resource by itself between no key and `[0]`.
    pub fn identity(&self) -> String {
        let written = self.written();
        let is_resource = self.0.last().is_some_and(|(name, _)| !name.starts_with("module."));
        written.strip_suffix("[0]").filter(|_| is_resource).unwrap_or(&written).to_owned()
    }
}

pub struct Move {
    from: Address,
    /// None for what is forgotten and not destroyed.
    to: Option<Address>,
}

impl Move {
    /// For a `moved` or `removed` block of the module at `within`.
    pub fn read(block: &Block, within: &Address) -> Option<Self> {
        let address =
            |name| Some(Address([&within.0[..], &Address::read(block.body.attribute(name)?)?.0].concat()));
        let destroys =
            || evaluate(block.body.blocks_of("lifecycle").next()?.body.attribute("destroy")?).ok()?.boolean();
        let to = if block.kind == "moved" {
            Some(address("to")?)
        } else {
            (destroys() == Some(false)).then_some(None)?
        };
        Some(Self { from: address("from")?, to })
    }

    fn apply(&self, address: &Address) -> Option<Option<Address>> {
        let ((name, key), above) = self.from.0.split_last()?;
        let (own, below) = address.0.strip_prefix(above)?.split_first()?;
        let mut to = self.to.clone();
        let is_whole =
            key.is_empty() && to.as_ref().and_then(|to| to.0.last()).is_none_or(|last| last.1.is_empty());
        if own.0 != *name || !(is_whole || own.1 == *key) {
            return None;
        }
        if let Some(Address(parts)) = &mut to {
            parts.last_mut().filter(|_| is_whole).into_iter().for_each(|last| last.1.clone_from(&own.1));
            parts.extend_from_slice(below);
        }
        Some(to)
    }
}

/// Where the object ends up. None if it is forgotten.
pub fn moved(address: &Address, moves: &[Move]) -> Option<Address> {
    const LONGEST_CHAIN: usize = 32;
    let (mut address, mut used) = (address.clone(), Vec::new());
    while used.len() < LONGEST_CHAIN {
        let mut unused = moves.iter().enumerate().filter(|(at, _)| !used.contains(at));
        let Some((at, next)) = unused.find_map(|(at, it)| Some((at, it.apply(&address)?))) else { break };
        address = next?;
        used.push(at);
    }
    Some(address)
}
