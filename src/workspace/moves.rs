//! How `moved` and `removed` blocks change addresses, as Terraform's `refactoring` package has it.

use std::collections::{BTreeMap, BTreeSet};

use super::address::{Address, Key, Part, block_of};
use super::program::{Call, Program};
use crate::diagnostic::Location;
use crate::hcl::constant;
use crate::hcl::syntax::Block;

const LONGEST_CHAIN: usize = 64;

#[derive(Clone, PartialEq)]
pub enum Destination {
    Address(Address),
    /// `removed`, with `destroy = false`.
    Forgotten,
    Destroyed,
}

/// A `moved` or `removed` block. It holds in every instance of its module.
pub struct Move {
    /// The calls that lead to that module.
    pub within: Address,
    pub from: Address,
    pub to: Destination,
    pub location: Location,
}

/// By the block, from the root, that they move or remove.
#[derive(Default)]
pub struct Moves {
    by_source: BTreeMap<String, Vec<Move>>,
    /// The resources that a `moved` block names on either side.
    named: BTreeSet<String>,
}

impl Move {
    fn read(block: &Block, within: &Address, location: Location) -> Option<Self> {
        let address = |name| Address::read(block.body.attribute(name)?);
        let destroys =
            || constant(block.body.blocks_of("lifecycle").next()?.body.attribute("destroy")?)?.boolean();
        let to = match block.kind.as_str() {
            "moved" => Destination::Address(address("to")?),
            _ if destroys() == Some(false) => Destination::Forgotten,
            _ => Destination::Destroyed,
        };
        Some(Self { within: within.clone(), from: address("from")?, to, location })
    }

    fn block_of(&self, relative: &Address) -> String {
        block_of(&[&self.within.0[..], &relative.0].concat())
    }

    /// Whether it is about all the instances of a block, each of which keeps its key.
    pub fn is_whole(&self) -> bool {
        match &self.to {
            Destination::Address(to) => *self.from.key() == Key::None && *to.key() == Key::None,
            _ => true,
        }
    }

    /// For an address that starts with the names of `within` and `from`.
    pub fn selects(&self, address: &Address) -> bool {
        let keys_that_count = match self.to {
            Destination::Address(_) => self.from.0.len() - usize::from(self.is_whole()),
            _ => 0,
        };
        let own = &address.0[self.within.0.len()..];
        self.from.0.iter().zip(own).take(keys_that_count).all(|(from, own)| from.key == own.key)
    }

    fn apply(&self, address: &Address, to: &Address) -> Address {
        let (above, rest) = address.0.split_at(self.within.0.len());
        let (own, below) = rest.split_at(self.from.0.len());
        let own_key = own.last().filter(|_| self.is_whole()).map(|part| part.key.clone());
        let to = own_key.map_or_else(|| to.clone(), |key| to.with_key(key));
        Address([above, &to.0, below].concat())
    }
}

impl Moves {
    pub fn of(program: &Program) -> Self {
        let mut moves = Self::default();
        for Call { address, module, entry, .. } in program.calls() {
            let declarations = ["moved.", "removed."].into_iter().filter_map(|kind| module.find(kind));
            for (source, block) in declarations.flat_map(|it| it.blocks) {
                let location = entry.clone().unwrap_or_else(|| source.locate(block.offset));
                let Some(step) = Move::read(block, &address, location) else { continue };
                if let Destination::Address(to) = &step.to {
                    moves.named.extend([step.block_of(&step.from), step.block_of(to)]);
                }
                moves.by_source.entry(step.block_of(&step.from)).or_default().push(step);
            }
        }
        moves
    }

    /// The blocks that name exactly this object as their `from`.
    pub fn from(&self, parts: &[Part]) -> &[Move] {
        self.by_source.get(&block_of(parts)).map_or(&[], Vec::as_slice)
    }

    /// The blocks that name the object or a module around it, innermost first.
    fn about<'a>(&'a self, address: &Address) -> Vec<&'a Move> {
        if self.by_source.is_empty() {
            return Vec::new();
        }
        let around = (1..=address.0.len()).rev().flat_map(|length| self.from(&address.0[..length]));
        around.filter(|step| step.selects(address)).collect()
    }

    /// Where an object of the state ends up. Nothing moves to an address that `is_taken`.
    pub fn destination(&self, address: &Address, is_taken: &dyn Fn(&Address) -> bool) -> Destination {
        let (mut address, mut used) = (address.clone(), Vec::<&Move>::new());
        while used.len() < LONGEST_CHAIN {
            let unused = self
                .about(&address)
                .into_iter()
                .filter(|it| !used.iter().any(|used| std::ptr::eq(*used, *it)));
            let mut targets = unused.filter_map(|step| match &step.to {
                Destination::Address(to) => Some((step, step.apply(&address, to))),
                _ => None,
            });
            let Some((step, target)) = targets.find(|(_, target)| !is_taken(target)) else { break };
            used.push(step);
            address = target;
        }
        match self.about(&address).iter().any(|step| step.to == Destination::Forgotten) {
            true => Destination::Forgotten,
            false => Destination::Address(address),
        }
    }

    /// Terraform moves a resource by itself between no key and `[0]`, unless a `moved` block names it.
    pub fn implied(&self, address: &Address, program: &Program) -> Option<Address> {
        let declaration = program.find(address).filter(|_| !self.named.contains(&address.block()))?;
        let has = |name| declaration.argument(name).is_some();
        match address.key() {
            Key::None if has("count") => Some(address.with_key(Key::Index(0))),
            Key::Index(0) if !has("count") && !has("for_each") => Some(address.with_key(Key::None)),
            _ => None,
        }
    }
}
