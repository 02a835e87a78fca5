//! The order in which versions were live. It is the order of their creation, except where a mark says
//! otherwise, so an ordinary run has no mark to write.

use crate::plan::inputs::observed::{Observed, ObservedVersion};
use crate::plan::marks::{Link, Mark};

/// Versions are named by their places in `history`.
pub struct Lineage<'a> {
    pub history: &'a [ObservedVersion],
    pub observed: &'a Observed,
}

impl<'a> Lineage<'a> {
    fn mark(&self, at: usize) -> Option<Mark<'a>> {
        self.observed.mark_of(&self.history[at])
    }

    fn is_passed_over(&self, at: usize) -> bool {
        self.history[at].is_spoiled() || self.mark(at).is_some_and(Mark::rules_out)
    }

    /// The active version, and then those that were live and not rejected, the latest first.
    pub fn walk(&self) -> Vec<usize> {
        let all = 0..self.history.len();
        let replaced: Vec<_> =
            all.clone().filter_map(|at| Some((at, self.mark(at).filter(|it| !it.rules_out())?))).collect();
        let (mut line, mut is_seen) = (Vec::new(), vec![false; all.len()]);
        let mut next = self.history.iter().position(|version| self.observed.is_live(&version.id));
        while let Some(at) = next {
            is_seen[at] = true;
            if line.is_empty() || self.history[at].is_built() && !self.is_passed_over(at) {
                line.push(at);
            }
            let marked = replaced
                .iter()
                .rfind(|(it, mark)| !is_seen[*it] && mark.is_replaced_by(&self.history[at].id));
            next = marked.map(|(it, _)| *it).or_else(|| (0..at).rfind(|&it| !is_seen[it]));
        }
        line
    }

    /// Where a rollback lands: from the active version, or once a run has activated the one with the id `next`.
    pub fn way_back(&self, next: Option<&str>) -> Option<&'a ObservedVersion> {
        let line: Vec<_> = self.walk().into_iter().map(|at| &self.history[at]).collect();
        let start = match next {
            Some(id) => line.iter().position(|version| version.id == id).map_or(0, |at| at + 1),
            None => 1,
        };
        line.into_iter().skip(start).find(|version| !version.archived)
    }

    /// The mark that puts `earlier` right before `later`, if it takes one.
    fn link(&self, earlier: usize, later: usize) -> Option<Mark<'a>> {
        let goes_without_saying = earlier < later && (earlier + 1..later).all(|at| self.is_passed_over(at));
        (!goes_without_saying)
            .then(|| Mark::ReplacedBy(Link::to(&self.history[later].name, &self.history[later].id)))
    }

    /// The marks that make `target` follow the active version, which comes first, and close the gap that it leaves.
    pub fn advance_to(&self, target: usize) -> Vec<(usize, Option<Mark<'a>>)> {
        let line = self.walk();
        let mut marks = Vec::from_iter(line.first().map(|&live| (live, self.link(live, target))));
        marks.extend(line.windows(3).find(|it| it[1] == target).map(|it| (it[2], self.link(it[2], it[0]))));
        let is_stale =
            |at: &usize| self.mark(*at).is_some_and(|it| it.is_replaced_by(&self.history[target].id));
        let stale: Vec<_> = (0..self.history.len())
            .filter(is_stale)
            .filter(|at| marks.iter().all(|it| it.0 != *at))
            .collect();
        marks.extend(stale.into_iter().map(|at| (at, None)));
        marks
    }
}
