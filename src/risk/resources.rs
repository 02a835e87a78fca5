//! Resources that outlive a stop, and that an update would destroy or replace.

use std::collections::BTreeMap;

use super::{Finding, Outcome, Risk, RiskCode, Side, unseen};
use crate::diagnostic::prose::list;
use crate::hcl::partial::Val;
use crate::order::{Gather, Order};
use crate::workspace::address::{ANY, Address, moved};
use crate::workspace::kinds::{self, Effect, Lifecycle};
use crate::workspace::{Object, Program, TRIGGERS};

/// With `shows_keys`, no key can be a workspace's private value.
pub(super) fn compare(old: &Side, new: &Side, program: &Program, shows_keys: bool) -> Vec<Finding> {
    let moves = &new.started.moves;
    let targets: Vec<_> = old.stopped.resources.iter().map(|it| moved(&it.address, moves)).collect();
    let mut unclaimed: BTreeMap<_, _> =
        new.stopped.resources.iter().enumerate().map(|(at, it)| (it.address.identity(), at)).gather();
    let places: Vec<_> =
        targets.iter().map(|target| unclaimed.remove(&target.as_ref()?.identity())).collect();
    let mut newcomers: Vec<_> = unclaimed.into_values().map(|at| &new.stopped.resources[at]).collect();
    let mut findings: Vec<Finding> = Vec::new();
    for ((resource, target), place) in old.stopped.resources.iter().zip(&targets).zip(places) {
        let block = resource.address.block();
        let finding = match (target, place.map(|at| &new.stopped.resources[at])) {
            (None, _) => {
                let summary = format!("{block} is forgotten, and left behind when its workspace is deleted");
                Some(
                    Finding::new(
                        Outcome::Fine,
                        RiskCode::ResourceForgotten,
                        &block,
                        summary,
                        "Delete it by hand then.",
                    )
                    .at(Some(resource.locate("")))
                    .gone(true),
                )
            }
            (_, Some(later)) if later.kind != resource.kind => Some(retyped(resource, later)),
            (_, Some(later)) if later.conditions == resource.conditions => replaced(resource, later),
            (_, Some(later)) => Some(in_doubt(resource, later)),
            (Some(target), None) => {
                Some(match newcomers.iter().find(|it| it.address.block() == target.block()) {
                    Some(later) if !(resource.is_certain() && later.is_certain()) => {
                        in_doubt(resource, later)
                    }
                    _ => destroyed(resource, target, &mut newcomers, program, shows_keys),
                })
            }
        };
        findings.extend(finding.map(|it| Finding {
            risk: Risk { instances: vec![resource.address.written()], ..it.risk },
            hinges: Val::list(vec![it.hinges.clone(), resource.conditions.clone()]),
            ..it
        }));
    }
    findings
}

fn in_doubt(old: &Object, new: &Object) -> Finding {
    let (block, conditions) = (old.address.block(), [&old.conditions, &new.conditions]);
    let summary = format!("whether {block} is kept depends on {}", unseen(&conditions));
    Finding::new(
        Outcome::Unknown,
        RiskCode::ResourceUnknown,
        &block,
        summary,
        "Try the update on a workspace.",
    )
    .at(Some(new.locate("count")))
    .hinging_on(&conditions)
}

/// For a `moved` block between two types.
fn retyped(old: &Object, new: &Object) -> Finding {
    let block = old.address.block();
    let summary = format!("whether {block} can be moved to the type {} depends on its provider", new.kind);
    let fix = "Try the update on a workspace. If the provider refuses, every update fails.";
    Finding::new(Outcome::Unknown, RiskCode::ResourceUnknown, &block, summary, fix).at(Some(new.locate("")))
}

fn prevented(block: &str, what: &str) -> Finding {
    let summary = format!("{block} would be {what}, which its prevent_destroy refuses");
    Finding::new(
        Outcome::Stuck,
        RiskCode::DestroyPrevented,
        block,
        summary,
        "Every build will fail. Undo that part of the change.",
    )
}

fn destroyed(
    old: &Object,
    target: &Address,
    newcomers: &mut Vec<&Object>,
    program: &Program,
    shows_keys: bool,
) -> Finding {
    let block = old.address.block();
    let declaration = program.find(target);
    if let Some(declaration) = declaration.as_ref().filter(|it| Lifecycle::of(it).prevents_destroy) {
        return prevented(&block, "destroyed").at(Some(declaration.location()));
    }
    // The likeliest to be it under another address: the same block, else the same arguments, else the same type.
    let likeness = |it: &&Object| {
        let is_namesake = it.declaration.name == old.declaration.name;
        (it.kind == old.kind, it.address.block() == block, it.fields == old.fields, is_namesake)
    };
    // As from a type to its `_v1`.
    let is_successor = |it: &Object| {
        it.declaration.name == old.declaration.name
            && (it.kind.starts_with(old.kind) || old.kind.starts_with(it.kind))
    };
    let heir = newcomers
        .iter()
        .enumerate()
        .take(100)
        .filter(|(_, it)| it.kind == old.kind || declaration.is_none() && is_successor(it))
        .max_by_key(|(_, it)| likeness(it))
        .map(|(at, _)| at);
    let is_gone = heir.is_none() && declaration.is_none();
    let (cause, fix, location) = match (heir.map(|at| newcomers.swap_remove(at)), declaration) {
        (Some(heir), _) => {
            let is_listed = shows_keys && !(target.written() + &heir.address.written()).contains(ANY);
            let is_whole = target.0.last().map(|it| &it.1) == heir.address.0.last().map(|it| &it.1)
                && [target, &heir.address]
                    .iter()
                    .all(|it| it.0.iter().rev().skip(1).all(|it| it.1.is_empty()));
            let [from, to] = [target, &heir.address]
                .map(|it| if is_listed && !is_whole { it.written() } else { it.block() });
            let moved = format!("add:\n  moved {{\n    from = {from}\n    to   = {to}\n  }}");
            let (cause, fix) = if heir.kind != old.kind {
                (
                    "its type changes",
                    format!("Keep its type or, if the provider can move between the two, {moved}"),
                )
            } else if from == to {
                ("its address changes", "Add a `moved` block from each old key to its new one.".to_owned())
            } else {
                ("its address changes", format!("If {to} is the same one, {moved}"))
            };
            (cause, fix, heir.locate(""))
        }
        (None, Some(declaration)) => {
            let repetition = declaration.argument("count").or(declaration.argument("for_each"));
            let location = repetition
                .map_or_else(|| declaration.location(), |(source, it)| source.locate(it.span.start));
            ("it no longer exists while the workspace is stopped", "Keep its `count` or `for_each`, and its module's, as they were. One that uses start_count destroys it at each stop.".to_owned(), location)
        }
        (None, None) => {
            let fix = format!(
                "Keep it or, to leave it where it is, add:\n  removed {{\n    from = {}\n    lifecycle {{\n      destroy = false\n    }}\n  }}",
                target.block()
            );
            ("it is removed", fix, old.locate(""))
        }
    };
    Finding::new(
        Outcome::LosesData,
        RiskCode::ResourceDestroyed,
        &block,
        format!("{block} is destroyed: {cause}"),
        fix,
    )
    .at(Some(location))
    .gone(is_gone)
}

/// Whether two values that are not the same expression are surely not the same value.
fn surely_differ(old: &Val, new: &Val) -> bool {
    let unknowns =
        |value: &Val| value.pieces().iter().filter(|it| !it.is_known()).cloned().collect::<Vec<_>>();
    let is_text = |value: &Val| value.any().is_none();
    match old.sample().zip(new.sample()) {
        Some((old, new)) => old != new && old.text().is_none_or(|text| Some(text) != new.text()),
        None => is_text(old) && is_text(new) && unknowns(old) == unknowns(new),
    }
}

/// Of sizes such as `10` or `10Gi`.
fn grows(old: &Val, new: &Val) -> bool {
    let size = |text: &str| {
        let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        Some((number.parse::<u64>().ok()?, unit.to_owned()))
    };
    old.text()
        .and_then(size)
        .zip(new.text().and_then(size))
        .is_some_and(|(old, new)| old.1 == new.1 && old.0 <= new.0)
}

fn replaced(old: &Object, new: &Object) -> Option<Finding> {
    let (before, after) = (kinds::flatten(&old.fields), kinds::flatten(&new.fields));
    let (was, is) = (Lifecycle::of(&old.declaration), Lifecycle::of(&new.declaration));
    let mut paths: Vec<_> = before.entries()?.chain(after.entries()?).map(|(path, _)| &**path).collect();
    paths.order();
    paths.dedup();
    let (mut sure, mut unsure, mut hinges) = (Vec::new(), Vec::new(), Vec::new());
    for path in paths.into_iter().filter(|path| !is.ignores(path)) {
        let (from, to, effect) =
            (before.field(path), after.field(path), kinds::effect(new.kind, path, &new.fields));
        // What was ignored may have drifted from what the state has, unless it is a constant or an id.
        let may_have_drifted = was.ignores(path)
            && effect == Effect::Replaces
            && to.causes().iter().any(|it| !it.ends_with("'s id"));
        // Only a change in what a trigger names sets it off, and not adding or removing one.
        let is_quiet = path == TRIGGERS && from.items().map(<[Val]>::len) != to.items().map(<[Val]>::len);
        if from == to && !may_have_drifted
            || effect == Effect::InPlace
            || effect == Effect::MustGrow && grows(from, to)
            || is_quiet
        {
            continue;
        }
        // An argument that is set for the first time, or no longer, may have that value by default.
        let is_default_unknown =
            (from.is_null() || to.is_null()) && !["terraform_data", "docker_volume"].contains(&new.kind);
        let is_sure = effect == Effect::Replaces
            && from != to
            && !is_default_unknown
            && (surely_differ(from, to) || from.is_null() || to.is_null());
        if is_sure { &mut sure } else { &mut unsure }.push(path.to_owned());
        hinges.extend([from, to]);
    }
    let block = old.address.block();
    let paths = if sure.is_empty() { &unsure } else { &sure };
    let mut names: Vec<_> =
        paths.iter().map(|path| path.split('.').next().unwrap_or_default().to_owned()).collect();
    names.dedup();
    let location = new.locate(names.first()?);
    // The keys of a map may be a workspace's private values.
    let what = format!("its {} {}", list(&names), if names.len() == 1 { "changes" } else { "change" });
    let fix = match &names[..] {
        [only] if only == TRIGGERS => "Undo the change to what that names.".to_owned(),
        _ => format!(
            "Undo that or, to change only new workspaces, add:\n  lifecycle {{\n    ignore_changes = [{}]\n  }}",
            names.join(", ")
        ),
    };
    let finding = match (sure.is_empty(), is.prevents_destroy) {
        (false, true) => prevented(&block, &format!("replaced, as {what}")),
        (false, false) => Finding::new(
            Outcome::LosesData,
            RiskCode::ResourceReplaced,
            &block,
            format!("{block} is replaced: {what}"),
            fix,
        ),
        (true, true) => Finding::new(
            Outcome::Unknown,
            RiskCode::ResourceChanged,
            &block,
            format!("{block} may refuse to update, by its prevent_destroy: {what}"),
            fix,
        ),
        (true, false) => Finding::new(
            Outcome::MayLoseData,
            RiskCode::ResourceChanged,
            &block,
            format!("{block} may be replaced: {what}"),
            fix,
        ),
    };
    Some(finding.at(Some(location)).hinging_on(&hinges))
}
