//! What an earlier version left in a workspace's state, at the addresses that a later one gives it.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use super::address::{Address, Key};
use super::moves::{Destination, Moves};
use super::{Inventory, Program, Resource};
use crate::hcl::Value;

pub struct State<'a> {
    /// Each resource, with where it ends up.
    pub resources: Vec<(Rc<Resource<'a>>, Destination)>,
    by_target: BTreeMap<Address, usize>,
    /// The blocks that have instances, with the conditions of one that cannot be counted, if there is one.
    blocks: BTreeMap<String, Value>,
    /// The same version's resources after the opposite transition, by their own addresses.
    opposite: BTreeMap<Address, Rc<Resource<'a>>>,
}

impl<'a> State<'a> {
    pub fn new(built: &Inventory<'a>, opposite: &Inventory<'a>, later: &Program, moves: &Moves) -> Self {
        let addresses: BTreeSet<_> = built.resources.iter().map(|it| &it.object.address).collect();
        // What moves away itself makes room, as Terraform takes the moves in that order.
        let stays = |address: &Address| {
            moves.destination(address, &|_| false) == Destination::Address(address.clone())
        };
        let is_taken = |address: &Address| addresses.contains(address) && stays(address);
        let mut state = Self {
            resources: Vec::new(),
            by_target: BTreeMap::new(),
            blocks: BTreeMap::new(),
            opposite: opposite.resources.iter().map(|it| (it.object.address.clone(), it.clone())).collect(),
        };
        for resource in &built.resources {
            let own = &resource.object.address;
            let implied = moves.implied(own, later);
            let destination = match moves.destination(implied.as_ref().unwrap_or(own), &is_taken) {
                Destination::Address(target) if state.by_target.contains_key(&target) => {
                    Destination::Address(own.clone())
                }
                destination => destination,
            };
            if let Destination::Address(target) = &destination {
                state.by_target.entry(target.clone()).or_insert(state.resources.len());
                let conditions = state.blocks.entry(target.block()).or_insert(Value::NULL);
                if !resource.object.is_certain() {
                    *conditions = resource.object.conditions.clone();
                }
            }
            state.resources.push((resource.clone(), destination));
        }
        state
    }

    pub fn at(&self, address: &Address) -> Option<&Rc<Resource<'a>>> {
        Some(&self.resources[*self.by_target.get(address)?].0)
    }

    /// For an instance that is not here under its address: if it may be here all the same, on what that depends.
    pub fn unsure_conditions(&self, address: &Address) -> Option<Value> {
        let is_counted = address.0.iter().all(|part| part.key != Key::Any);
        self.blocks.get(&address.block()).filter(|it| !is_counted || !it.is_known()).cloned()
    }

    /// A resource of this state, as it was after the opposite transition.
    pub fn opposite_of(&self, resource: &Resource) -> Option<&Rc<Resource<'a>>> {
        self.opposite.get(&resource.object.address)
    }
}
