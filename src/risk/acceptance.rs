//! `ID@DIGEST`: the line that accepts one change to one subject.

use super::RiskCode;
use crate::hcl::partial::Val;
use crate::tree::host::sha256;
use crate::workspace::rule::Rule;
use crate::workspace::{Circumstances, Inventory, Program};

const DIGITS: usize = 8;

/// The subjects of the base version and of the new one.
pub struct Acceptances<'a>([[Inventory<'a>; 2]; 2]);

impl<'a> Acceptances<'a> {
    pub fn new(base: &'a Program<'a>, new: &'a Program<'a>) -> Self {
        Self([base, new].map(|program| {
            [true, false].map(|is_starting| {
                let circumstances =
                    Circumstances { is_starting, answers: &Val::Null, is_open: true, moves: &[] };
                Inventory::of(program, circumstances)
            })
        }))
    }

    pub fn of(&self, id: &str) -> String {
        let subject = RiskCode::split(id).map_or(id, |(_, subject)| subject);
        let describe = |[started, stopped]: &[Inventory; 2]| {
            let parameters = started.parameters.iter().filter(|it| it.name() == Some(subject));
            let blocks = stopped.resources.iter().chain(&started.remote_modules);
            let blocks = blocks.filter(|it| it.address.block() == subject);
            let parts = parameters.map(|it| Rule::source(&it.fields)).chain(blocks.flat_map(|it| {
                [it.address.written().as_str().into(), it.fields.clone(), it.conditions.clone()]
            }));
            Val::list(parts.collect()).id()
        };
        acceptance(id, &format!("{:?}", self.0.each_ref().map(describe)))
    }
}

pub fn acceptance(id: &str, change: &str) -> String {
    format!("{id}@{}", &sha256(format!("{id}\n{change}").as_bytes())[..DIGITS])
}
