//! Resources that outlive a stop, and for which the later version has no place.

use std::collections::{BTreeMap, BTreeSet};

use crate::hcl::Value;
use crate::risk::finding::{Finding, TRY_IT, unseen};
use crate::risk::update::{Transition, Update};
use crate::risk::{Outcome, RiskCode};
use crate::workspace::address::{Address, Key};
use crate::workspace::catalogue::{Argument, Effect};
use crate::workspace::difference::differences;
use crate::workspace::lifecycle::Lifecycle;
use crate::workspace::moves::Destination;
use crate::workspace::{Object, Resource};

/// Of this many new resources, one may be taken for a destroyed one under another address.
const MOST_HEIRS: usize = 100;

pub fn prevented(block: &str, what: &str) -> Finding {
    let summary = format!("{block} would be {what}, which its prevent_destroy refuses");
    Finding::new(Outcome::Stuck, RiskCode::DestroyPrevented, block, summary, "Undo that part of the change.")
}

fn in_doubt(old: &Object, new: &Object) -> Finding {
    let (block, conditions) =
        (old.address.block(), Value::tuple([old.conditions.clone(), new.conditions.clone()]));
    let cause = if new.kind == "module" {
        format!("{}, which is not read", new.address.block())
    } else {
        unseen(&conditions)
    };
    let summary = format!("whether {block} is kept depends on {cause}");
    Finding::new(Outcome::MayLoseData, RiskCode::ResourceUnknown, &block, summary, TRY_IT).on(new, "count")
}

fn forgotten(old: &Object) -> Finding {
    let block = old.address.block();
    let summary = format!("{block} is forgotten, and left behind when its workspace is deleted");
    Finding::new(Outcome::Fine, RiskCode::ResourceForgotten, &block, summary, "Delete it by hand then.")
        .on(old, "")
        .gone()
}

/// Terraform needs the very block that made a resource to let go of it. Only the root has a default for one.
fn orphaned(update: &Update, old: &Resource) -> Option<Finding> {
    let block =
        old.provider_block.as_ref().filter(|it| !it.module.0.is_empty() || !it.address.ends_with('.'))?;
    let is_gone =
        update.change.new.module_at(&block.module.0).is_none_or(|it| it.find(&block.address).is_none());
    let (subject, name) =
        (old.object.address.block(), block.address.trim_start_matches("provider.").trim_end_matches('.'));
    let summary = format!("the build fails: {subject} is removed together with its provider {name}");
    let fix =
        "Keep the resource. To be rid of it, keep the provider's block until every workspace has updated.";
    let finding = Finding::new(Outcome::Stuck, RiskCode::BuildFails, &subject, summary, fix);
    is_gone.then(|| finding.stopping(&Value::NULL).on(&old.object, "provider").gone())
}

fn loss(old: &Object, cause: &str, fix: impl Into<String>) -> Finding {
    let block = old.address.block();
    Finding::new(
        Outcome::LosesData,
        RiskCode::ResourceDestroyed,
        &block,
        format!("{block} is destroyed: {cause}"),
        fix,
    )
}

/// The two addresses of a `moved` block, with only the keys that it needs. None if it takes one for each key.
fn endpoints(from: &Address, to: &Address) -> Option<[String; 2]> {
    let shared = from.0.iter().rev().zip(to.0.iter().rev()).take_while(|(a, b)| a == b).count();
    // What is the same at the end moves with its module.
    let shared = if shared < from.0.len().min(to.0.len()) { shared } else { 0 };
    let mut ends = [from, to].map(|it| Address(it.0[..it.0.len() - shared].to_vec()));
    if ends[0].key() == ends[1].key() {
        ends = ends.map(|it| it.with_key(Key::None));
    }
    ends.iter().flat_map(|it| &it.0).all(|part| part.key != Key::Any).then(|| ends.map(|it| it.to_string()))
}

/// The arguments that would replace it even if it were moved.
fn obstacles(old: &Resource, heir: &Resource) -> Vec<String> {
    let heeded = heir.lifecycle.heeded(&heir.object.fields, &old.object.fields, heir.row.takes_any_type);
    let replaces = |path: &str| {
        heir.row.effect(path, Argument::Other, Argument::Other, &|_| Argument::Other) == Effect::Replaces
    };
    let all = differences(heir.row, &old.object.fields, &heeded)
        .into_iter()
        .filter(|it| it.is_sure && replaces(&it.path));
    let names: BTreeSet<_> = all.map(|it| it.path.split('.').next().unwrap_or_default().to_owned()).collect();
    names.into_iter().collect()
}

/// `target` is where the `moved` blocks that there are have left it.
fn readdressed(update: &Update, old: &Resource, target: &Address, heir: &Resource) -> Finding {
    let has_private_keys =
        [&old.object, &heir.object].iter().any(|it| update.earlier.instance(it) != it.address.to_string());
    let ends = endpoints(target, &heir.object.address).filter(|_| !has_private_keys);
    let obstacles = obstacles(old, heir);
    let also = match obstacles.is_empty() {
        true => String::new(),
        false => format!("keep its {} as before, and ", obstacles.join(" and ")),
    };
    let (block, is_retyped) = (heir.object.address.block(), heir.object.kind != old.object.kind);
    let fix = match &ends {
        None => {
            format!("If {block} is the same one, {also}add a `moved` block from each old key to its new one.")
        }
        Some([from, to]) => {
            let start = match is_retyped {
                true => "Keep its type or, if the provider can move between the two,".to_owned(),
                false => format!("If {to} is the same one,"),
            };
            format!("{start} {also}add:\n  moved {{\n    from = {from}\n    to   = {to}\n  }}")
        }
    };
    let mut finding =
        loss(&old.object, if is_retyped { "its type changes" } else { "its address changes" }, fix);
    // A `moved` block may name a remote module's call, but nothing inside it.
    let is_outside = |object: &Object, end: &String| {
        object.entry.as_ref().is_none_or(|it| it.address.to_string().starts_with(end.as_str()))
    };
    finding.advises_caller = obstacles.is_empty()
        && ends.is_some_and(|[from, to]| is_outside(&old.object, &from) && is_outside(&heir.object, &to));
    let entry = heir.object.entry.clone().or(old.object.entry.clone());
    Finding { entry, ..finding.on(&heir.object, "") }
}

/// The likeliest to be it under another address: the same block, else the same arguments, else the same name.
fn take_heir<'r, 'a>(
    old: &Object,
    is_declared: bool,
    newcomers: &mut Vec<&'r Resource<'a>>,
) -> Option<&'r Resource<'a>> {
    let is_namesake = |it: &Object| it.declaration.name == old.declaration.name;
    // As from a type to its `_v1`, or from `incus_volume` to `incus_storage_volume`.
    let has_words = |own: &str, other: &str| own.split('_').all(|word| other.split('_').any(|it| it == word));
    let is_successor =
        |it: &Object| is_namesake(it) && (has_words(it.kind, old.kind) || has_words(old.kind, it.kind));
    let likeness = |it: &Object| {
        (
            it.kind == old.kind,
            it.address.block() == old.address.block(),
            it.fields == old.fields,
            is_namesake(it),
        )
    };
    let recent = newcomers.iter().map(|it| &it.object).enumerate().rev().take(MOST_HEIRS);
    let kin = recent.filter(|(_, it)| it.kind == old.kind || !is_declared && is_successor(it));
    Some(newcomers.swap_remove(kin.min_by_key(|(_, it)| std::cmp::Reverse(likeness(it)))?.0))
}

fn destroyed<'a>(
    update: &Update,
    old: &Resource,
    target: &Address,
    is_stop: bool,
    newcomers: &mut Vec<&Resource<'a>>,
) -> Option<Finding> {
    let declaration = update.change.new.find(target);
    let place = |finding: Finding| {
        let Some(declaration) = declaration.as_ref().filter(|_| old.object.entry.is_none()) else {
            return finding.on(&old.object, "").gone();
        };
        let repetition = declaration.argument("count").or(declaration.argument("for_each"));
        finding
            .at(repetition
                .map_or_else(|| declaration.location(), |(source, it)| source.locate(it.span.start)))
    };
    let after = if is_stop { &update.new.stopped } else { &update.new.started };
    let repetitions = after.repetitions_of(target);
    if declaration.as_ref().is_some_and(|it| Lifecycle::of(it).prevents_destroy) {
        return Some(place(prevented(&old.object.address.block(), "destroyed").stopping(&repetitions)));
    } else if !update.earlier.holds_data(old) {
        return None;
    }
    let finding = match take_heir(&old.object, declaration.is_some(), newcomers) {
        Some(heir) => readdressed(update, old, target, heir),
        None if declaration.is_some() => {
            let cause = format!(
                "it no longer exists while the workspace is {}",
                if is_stop { "stopped" } else { "running" }
            );
            let fix = "Keep its `count` or `for_each`, and its module's, as they were. One that uses start_count destroys it at each stop.";
            place(loss(&old.object, &cause, fix))
        }
        None => {
            let call = old
                .object
                .entry
                .as_ref()
                .map(|it| &it.address)
                .filter(|it| update.change.new.find(it).is_none());
            let from = call.unwrap_or(target).block();
            let fix = format!(
                "Keep it or, to leave it where it is but out of the workspace's reach, add:\n  removed {{\n    from = {from}\n    lifecycle {{\n      destroy = false\n    }}\n  }}"
            );
            Finding { advises_caller: call.is_some(), ..place(loss(&old.object, "it is removed", fix)) }
        }
    };
    Some(finding.hinging_on([&repetitions]))
}

fn in_transition(
    update: &Update,
    Transition { state, after, is_stop, .. }: &Transition,
    found: &mut BTreeSet<Address>,
) -> Vec<Finding> {
    let places: BTreeSet<_> = after.resources.iter().map(|it| &it.object.address).collect();
    let mut blocks = BTreeMap::<String, &Object>::new();
    for object in after.resources.iter().map(|it| &it.object) {
        let first = blocks.entry(object.address.block()).or_insert(object);
        *first = if object.is_certain() { *first } else { object };
    }
    let lasting_blocks: BTreeSet<_> =
        update.new.stopped.resources.iter().map(|it| it.object.address.block()).collect();
    let is_newcomer =
        |it: &&Resource| it.prior.is_none() && lasting_blocks.contains(&it.object.address.block());
    let mut newcomers: Vec<_> = after.resources.iter().rev().map(|it| &**it).filter(is_newcomer).collect();
    let mut findings = Vec::new();
    for (resource, destination) in &state.resources {
        let (old, holds_data) = (&resource.object, update.earlier.holds_data(resource));
        let Some(lasts_if) = update.earlier.lasts(resource).filter(|_| !found.contains(&old.address)) else {
            continue;
        };
        let finding = match destination {
            Destination::Address(target) if places.contains(target) => None,
            Destination::Address(target) => {
                let uncounted =
                    blocks.get(&target.block()).copied().filter(|it| !(it.is_certain() && old.is_certain()));
                let unread = || {
                    after
                        .unread_modules
                        .iter()
                        .find(|it| target.block().starts_with(&(it.address.block() + ".")))
                };
                match uncounted.or_else(unread) {
                    Some(later) => holds_data.then(|| in_doubt(old, later)),
                    None => {
                        let is_declared = update.change.new.find(target).is_some();
                        orphaned(update, resource)
                            .filter(|_| !is_declared)
                            .or_else(|| destroyed(update, resource, target, *is_stop, &mut newcomers))
                    }
                }
            }
            _ => holds_data.then(|| forgotten(old)),
        };
        if let Some(mut finding) = finding {
            found.insert(old.address.clone());
            finding.risk.instances.push(update.earlier.instance(old));
            findings.push(finding.only_if(&old.conditions).only_if(lasts_if));
        }
    }
    findings
}

/// What a stop destroys cannot have `prevent_destroy`.
fn unstoppable(update: &Update) -> Vec<Finding> {
    let lasting: BTreeSet<_> =
        update.new.stopped.resources.iter().map(|it| it.object.address.block()).collect();
    let is_newly_guarded = |it: &Resource| {
        it.lifecycle.prevents_destroy && !it.prior.as_ref().is_some_and(|it| it.lifecycle.prevents_destroy)
    };
    let guarded = update.new.started.resources.iter().filter(|it| is_newly_guarded(it)).map(|it| &it.object);
    let finding = |it: &Object| {
        prevented(&it.address.block(), "destroyed at each stop").stopping(&it.conditions).on(it, "lifecycle")
    };
    guarded.filter(|it| !lasting.contains(&it.address.block())).map(finding).collect()
}

pub fn find(update: &Update) -> Vec<Finding> {
    let mut found = BTreeSet::new();
    let gone = update.transitions().map(|transition| in_transition(update, &transition, &mut found));
    gone.into_iter().flatten().chain(unstoppable(update)).collect()
}
