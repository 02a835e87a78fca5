//! Traps that need no earlier version: mistakes that Coder finds only after the upload, or that a developer
//! finds for it. Each is reported only where it is certain, and is an error only if no workspace could start.

mod disks;
mod options;
mod presets;
mod refusals;
mod replacements;
mod scripts;
mod test_options;
#[cfg(test)]
mod tests;
mod variables;
mod versions;

use std::cell::Cell;
use std::collections::BTreeSet;

use super::program::is_remote;
use super::{Answers, Circumstances, Inventory, Program, names};
use crate::diagnostic::{Code, Diagnostic};
pub use test_options::check_test;

const MOST_LISTED: usize = 100;
/// What one check may spend on evaluations of its own, in the units of a budget.
const TRIALS_WORK: usize = 16 << 20;
/// However small the template, an evaluation counts as this much.
const LEAST_TRIAL_WORK: usize = TRIALS_WORK / 256;

pub fn check(program: &Program) -> Vec<Diagnostic> {
    let started = Inventory::at_start(program, &Answers::defaults());
    let stopped = Inventory::at_stop(program, &Answers::any());
    let mut found = scripts::check(program, &started);
    found.extend(of_text(program));
    if started.is_cut_short || stopped.is_cut_short {
        found.push(
            Diagnostic::warning(Code::TooComplex, "the template is too large to evaluate in full").detail(
                "Its parameters are listed only in part, and the risks of a change to it are unknown.",
            ),
        );
    } else if program.is_complete() {
        found.extend(refusals::check(&started));
        found.extend(presets::check(&Trials::new(program), &started));
        found.extend(options::check(&Trials::new(program), &started));
        found.extend(disks::check(&stopped));
        found.extend(replacements::check(&Trials::new(program), &started));
    }
    listed(found)
}

/// For a caller that has many templates and little time. It evaluates a template only if that may find an
/// error: a script that was saved with CRLF.
pub fn check_quickly(program: &Program) -> Vec<Diagnostic> {
    if scripts::has_crlf(program) { check(program) } else { listed(of_text(program)) }
}

/// What takes no evaluation of the whole to see.
fn of_text(program: &Program) -> Vec<Diagnostic> {
    let own_modules = program.modules.iter().filter(|(folder, _)| !is_remote(folder));
    let undeclared = own_modules.flat_map(|(_, module)| names::undeclared(module));
    let errors = backend(program).into_iter().chain(variables::check(program));
    errors.chain(undeclared).chain(versions::check(program)).collect()
}

fn listed(mut found: Vec<Diagnostic>) -> Vec<Diagnostic> {
    // The instances of one block share their mistakes.
    let mut seen = BTreeSet::new();
    found.retain(|it| {
        seen.insert((it.summary.clone(), it.location.as_ref().map(|at| (at.file.clone(), at.line))))
    });
    found.sort_by_key(|it| !it.is_error());
    found.truncate(MOST_LISTED);
    found
}

/// Further evaluations of a template, for as long as their shared budget lasts.
struct Trials<'a> {
    program: &'a Program<'a>,
    work: Cell<usize>,
}

impl<'a> Trials<'a> {
    fn new(program: &'a Program<'a>) -> Self {
        Self { program, work: Cell::new(0) }
    }

    fn run(&self, circumstances: Circumstances<'_, 'a>) -> Option<Inventory<'a>> {
        let inventory =
            (self.work.get() < TRIALS_WORK).then(|| Inventory::of(self.program, circumstances))?;
        self.work.update(|work| work + inventory.work.max(LEAST_TRIAL_WORK));
        (!inventory.is_cut_short).then_some(inventory)
    }

    fn start(&self, answers: &Answers) -> Option<Inventory<'a>> {
        self.run(Circumstances::new(true, answers))
    }
}

fn backend(program: &Program) -> Option<Diagnostic> {
    let location =
        program.modules.get("")?.find("terraform.")?.blocks.iter().find_map(|(source, block)| {
            let found = block.body.blocks_of("backend").chain(block.body.blocks_of("cloud")).next()?;
            Some(source.locate(found.offset))
        })?;
    let detail = "Coder keeps each workspace's state itself. With a backend, builds fail or share one state. \
                  Remove the block.";
    Some(Diagnostic::error(Code::BackendBlock, "the template has a backend").detail(detail).at(location))
}
