//! Two actors at once: a stack that deploys and a pipeline that pushes, with kills, rollbacks, holds and prunes.

use std::collections::{BTreeMap, BTreeSet};

use super::entries::{PUSH, Random};
use super::run::Run;
use super::world::{DEPLOY, World, live};
use crate::plan::inputs::desired::{Entry, OnDrift};
use crate::plan::marks::Mark;
use crate::plan::version_commands::{self, VersionCommand};

fn codes(run: &Run) -> Vec<&str> {
    run.diagnostics.iter().map(|diagnostic| diagnostic.code.as_str()).collect()
}

#[test]
fn the_older_of_two_runs_gives_way_whichever_ends_first() {
    for (policy, older_ends_first) in [(PUSH, false), (PUSH, true), (DEPLOY, false), (DEPLOY, true)] {
        let mut world = World::with(&[live("a", &[])]);
        let mut older = Run::start(&world, &[live("b", &[])], policy);
        older.advance(&mut world);
        let mut newer = Run::start(&world, &[live("c", &[])], PUSH);
        newer.advance(&mut world);
        let order = if older_ends_first { [&mut older, &mut newer] } else { [&mut newer, &mut older] };
        order.into_iter().for_each(|run| assert!(run.finish(&mut world, None)));
        assert_eq!(world.active().observed.id, "v3");
        assert_eq!(codes(&older), if older_ends_first { vec![] } else { vec!["superseded"] });
        let back = world.roll(&VersionCommand::Rollback { hold: false }).version_id.unwrap();
        assert_eq!(back, if older_ends_first { "v2" } else { "v1" });
    }
}

#[test]
fn equal_runs_share_one_build_however_their_steps_interleave() {
    for seed in 0..200 {
        let mut random = Random(seed);
        let mut world = World::with(&[live("a", &["secret=0"]).given("secret", "s")]);
        let entries = [Entry {
            name: random.pick(&[None, Some("two")]).map(str::to_owned),
            ..live("b", &["secret=0"])
        }];
        let mut runs = vec![Run::start(&world, &entries, PUSH)];
        (0..random.below(2)).for_each(|_| runs[0].advance(&mut world));
        runs.push(Run::start(&world, &entries, random.pick(&[PUSH, DEPLOY])));
        // The second asks for its build before the first has given its own another name.
        for _ in 0..random.below(3) {
            if world.versions.get(1).is_none_or(|it| it.observed.is_building()) {
                runs[0].advance(&mut world);
            }
        }
        runs.iter_mut().filter(|run| run.will_build()).for_each(|run| run.advance(&mut world));
        (0..random.below(12)).for_each(|_| runs[random.below(2)].advance(&mut world));
        assert!(runs.iter_mut().all(|run| run.finish(&mut world, None)), "seed {seed}");
        assert_eq!((world.versions.len(), world.active().observed.id.as_str()), (2, "v2"), "seed {seed}");
    }
}

/// What the test itself has seen happen, apart from any mark.
#[derive(Default)]
struct Witness {
    held: BTreeSet<String>,
    rejected: BTreeSet<String>,
    counts: BTreeMap<String, usize>,
}

impl Witness {
    fn count(&mut self, what: &str) {
        *self.counts.entry(what.to_owned()).or_default() += 1;
    }

    fn advance(&mut self, run: &mut Run, world: &mut World) {
        let (before, warned) = (world.active().observed.id.clone(), run.diagnostics.len());
        run.advance(world);
        codes(run)[warned..].iter().for_each(|code| self.count(code));
        let active = &world.active().observed;
        assert!(active.is_built() && !active.archived, "the live version is unusable");
        assert!(!self.held.contains(&active.id), "a held version was activated");
        if active.id != before {
            self.rejected.remove(&active.id);
        }
    }

    fn intervene(&mut self, random: &mut Random, world: &mut World) {
        let before = world.active().observed.id.clone();
        let (hold, any) =
            (random.below(2) == 0, world.versions[random.below(world.versions.len())].observed.clone());
        match random.below(4) {
            0 => drop(world.roll(&VersionCommand::Prune { keep: random.below(3) })),
            1 => {
                if world
                    .roll(&VersionCommand::Promote { version: any.id.clone(), test: false, force: false })
                    .steps
                    .is_empty()
                {
                    return;
                }
                self.held.retain(|id| world.version(id).file_id != any.file_id);
                self.rejected.remove(&any.id);
            }
            _ => {
                let plan = world
                    .ask(|observed| version_commands::plan(&VersionCommand::Rollback { hold }, observed))
                    .0;
                let mut run = Run::of_command(&plan);
                run.writes_left = random.pick(&[None, None, None, Some(0), Some(1), Some(2)]);
                run.finish(world, None);
                let now = &world.active().observed.id;
                if *now != before {
                    assert!(!self.rejected.contains(now), "a rollback landed on a rejected version");
                    self.count("rollback");
                    self.rejected.insert(before.clone());
                    self.held.extend(hold.then_some(before));
                }
            }
        }
    }
}

#[test]
fn every_history_of_two_actors_is_safe_and_converges() {
    let mut witness = Witness::default();
    for seed in 0..120 {
        println!("seed {seed}");
        let mut random = Random(seed);
        let mut world = World::with(&[live("first", &["x=1"])]);
        world.keep_versions = random.pick(&[None, Some(0), Some(2)]);
        world.on_drift = random.pick(&[None, Some(OnDrift::Restore)]);
        (witness.held, witness.rejected) = Default::default();
        for round in 0..12 {
            let mut wish = |actor| {
                let entry = random.entry();
                let name = entry.name.as_ref().map(|_| format!("{actor}{round}"));
                [Entry { name, active: actor == "deploy" || random.below(5) > 0, ..entry }]
            };
            let wishes = [(wish("deploy"), DEPLOY), (wish("push"), PUSH)];
            let mut runs = [None, None];
            for _ in 0..16 {
                let actor = random.below(2);
                match (&mut runs[actor], random.below(14)) {
                    (_, 0 | 1) => witness.intervene(&mut random, &mut world),
                    // A run that is killed stores nothing.
                    (run @ Some(_), 2) => *run = None,
                    (Some(run), choice) => {
                        let run: &mut Run = run;
                        run.writes_left = (choice == 3).then(|| random.below(3));
                        witness.advance(run, &mut world);
                    }
                    (run, _) => *run = Some(Run::start(&world, &wishes[actor].0, wishes[actor].1)),
                }
            }
            for run in runs.iter_mut().flatten() {
                while !run.is_over() {
                    witness.advance(run, &mut world);
                }
                run.finish(&mut world, None);
            }
            world
                .versions
                .iter_mut()
                .filter(|it| it.observed.is_building())
                .for_each(|it| it.observed.status = "succeeded".into());

            let entries = &wishes[0].0;
            let mut rerun = Run::start(&world, entries, DEPLOY);
            codes(&rerun).iter().for_each(|code| witness.count(code));
            let leaves_other = world.plan(entries).leaves_other;
            while !rerun.is_over() {
                witness.advance(&mut rerun, &mut world);
            }
            assert!(rerun.finish(&mut world, None), "round {round}: {:?}", rerun.diagnostics);
            assert!(!world.plan(entries).changes, "round {round}: {:?}", world.plan(entries).steps);
            assert!(leaves_other || rerun.ids[0].as_ref() == Some(&world.active().observed.id));
            for id in &witness.held {
                assert_eq!(world.version(id).parts().mark, Some(Mark::Held));
            }
        }
    }
    for what in ["rollback", "superseded", "version-held", "drift", "drift-kept"] {
        assert!(witness.counts.get(what).is_some_and(|count| *count > 10), "{:?}", witness.counts);
    }
}
