//! Seeded random histories of edits, outside changes and failures.

use std::collections::BTreeSet;

use super::entries::Random;
use super::run::{Fault, Run};
use super::world::{DEPLOY, World, codes, entry, strings};
use crate::plan::inputs::desired::{Entry, OnDrift};
use crate::plan::step::Action;

impl Random {
    /// Drawn from few enough choices that identities and names come round again.
    pub fn entry(&mut self) -> Entry {
        let variables: &[&str] = self.pick(&[&["secret=0", "x=1"][..], &["secret=0", "x=2"], &["x=1"]]);
        let mut entry = entry(self.pick(&["a", "b"]), variables);
        match self.below(12) {
            0 | 1 => entry = entry.given("x", self.pick(&["1", "given"])),
            2 if variables.len() > 1 => entry = entry.given("secret", self.pick(&["s1", "s2"])),
            3 => entry.triggers = strings(&[("t", self.pick(&["1", "2"]))]),
            4 => entry.provisioner_tags = strings(&[("zone", "eu")]),
            _ => {}
        }
        entry.name = (self.below(4) == 0).then(|| format!("n{}", self.below(12)));
        entry.message = self.pick(&[None, None, Some("m1"), Some("m2")]).map(str::to_owned);
        entry
    }

    fn edit(&mut self, entries: &mut Vec<Entry>) {
        let at = self.below(entries.len());
        match self.below(6) {
            0 if entries.len() < 3 => entries.push(self.entry()),
            1 if entries.len() > 1 => drop(entries.remove(at)),
            2 => entries.reverse(),
            3 => entries.iter_mut().enumerate().for_each(|(index, entry)| entry.active = index == at),
            _ => entries[at] = Entry { active: entries[at].active, ..self.entry() },
        }
        let mut names = BTreeSet::new();
        entries
            .iter_mut()
            .for_each(|entry| entry.name = entry.name.take().filter(|name| names.insert(name.clone())));
    }

    fn meddle(&mut self, world: &mut World) {
        let other = world.versions[self.below(world.versions.len())].observed.clone();
        let name = format!("outside{}", world.versions.len());
        match self.below(5) {
            0 => drop(world.outsider(&name, &Entry { active: self.below(2) == 0, ..self.entry() })),
            1 => drop(world.push(Entry { active: true, ..self.entry() }, false)),
            2 if other.is_built() && !other.archived => world.activate(&other.id),
            3 if other.id != world.active().observed.id => world.version(&other.id).archived = true,
            _ => world.version(&other.id).message = "edited".into(),
        }
    }
}

fn assert_declared(world: &mut World, entries: &[Entry]) {
    let ids: Vec<_> = world.remembered.entries.iter().map(|head| head.id.clone().unwrap()).collect();
    assert_eq!(ids.iter().collect::<BTreeSet<_>>().len(), entries.len(), "entries share a version");
    for (id, entry) in ids.iter().zip(entries) {
        let version = world.versions.iter().find(|version| version.observed.id == *id).unwrap();
        let observed = &version.observed;
        assert!(observed.is_built() && !observed.archived);
        assert_eq!(version.contents.content_hash, entry.contents.as_ref().unwrap().content_hash);
        assert!(entry.name.as_ref().is_none_or(|name| *name == observed.name));
        assert!(entry.message.as_ref().is_none_or(|message| *message == observed.parts().text));
        assert_eq!(observed.tags.get("zone"), entry.provisioner_tags.get("zone"));
        for (name, value) in entry.tf_vars.iter().chain(&entry.sensitive_tf_vars) {
            assert!(version.values.get(name).is_none_or(|stored| stored == value));
        }
        assert!(!entry.active || world.active().observed.id == *id);
    }
}

#[test]
fn every_history_converges() {
    let (mut applies, mut reruns) = (0, 0);
    for seed in 0..120 {
        let mut random = Random(seed);
        let keep_versions = random.pick(&[None, Some(0), Some(2)]);
        let mut world = World { keep_versions, on_drift: Some(OnDrift::Restore), ..World::default() };
        let mut entries = vec![Entry { active: true, ..random.entry() }];
        for round in 0..25 {
            println!("seed {seed}, round {round}");
            let before = entries.clone();
            random.edit(&mut entries);
            if world.template.is_some() && random.below(3) == 0 {
                random.meddle(&mut world);
            }
            let plan = world.plan(&entries);
            if let Some(error) = plan.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
                let lacks_active = error.summary == "a new template needs an active version";
                assert!(error.code == "version-name-taken" || lacks_active, "{error:?}");
                entries = before;
                continue;
            }
            let builds = plan.steps.iter().filter(|step| matches!(step.action, Action::Build { .. })).count();
            let built =
                |world: &World| world.versions.iter().filter(|version| version.observed.is_built()).count();
            let built_before = built(&world);
            if random.below(2) == 0 {
                let fault =
                    (random.below(4), random.pick(&[Fault::Refused, Fault::ReplyLost, Fault::BuildFails]));
                let (_, finished) = world.try_apply(&entries, Some(fault));
                reruns += usize::from(!finished);
                // Now and then the user edits again instead of running again.
                if random.below(4) == 0 {
                    continue;
                }
                assert!(!codes(&world.plan(&entries)).contains(&"version-name-taken"));
            }
            world.apply(&entries);
            assert_declared(&mut world, &entries);
            assert!(built(&world) - built_before <= builds, "a version was built twice");
            applies += 1;
        }
    }
    assert!(applies > 2000 && reruns > 300, "{applies} applies, {reruns} reruns");
}

#[test]
fn memory_stays_bounded_over_hundreds_of_edits() {
    for keep_versions in [None, Some(3), Some(70)] {
        let mut world = World { keep_versions, ..World::default() };
        let mut sizes = Vec::new();
        for edit in 0..450 {
            // A long run of failures, too.
            let fails = edit % 7 == 6 || (225..375).contains(&edit);
            let entries = [Entry { active: true, ..entry(&edit.to_string(), &["x=1"]).given("x", "2") }];
            Run::start(&world, &entries, DEPLOY).finish(&mut world, fails.then_some((0, Fault::BuildFails)));
            sizes.push(world.remembered.memory.len());
        }
        assert!(
            sizes.iter().all(|size| *size < 2 * sizes[200]),
            "{keep_versions:?}: {} bytes",
            sizes.iter().max().unwrap()
        );
        // It is full by then, so even two bytes for each later edit would show.
        assert!(sizes[449] < sizes[200] + 400, "{keep_versions:?}: {} to {} bytes", sizes[200], sizes[449]);
        let unarchived = world.versions.iter().filter(|it| it.observed.is_built() && !it.observed.archived);
        assert!(keep_versions.is_none_or(|keep| unarchived.count() == keep + 1));
    }
}
