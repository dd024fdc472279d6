//! Counts paths from the top: by generations while that pays, and then by subtrees, which threads can share.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use crate::ir::Question;
use crate::search::generations::{Counting, Generation};
use crate::search::memo::Aim;
use crate::search::subtrees::{self, Watched};
use crate::search::team::Fork;
use crate::search::{Found, Halt, Source, ahead};

impl Query<'_> {
    pub fn can_split_count(&self, strategy: Strategy) -> bool {
        self.question() == Question::Ways
            && matches!(strategy, Strategy::Dp | Strategy::Dfs)
            && !self.is_narrowed()
            && !self.is_limited()
    }

    /// A variable that every move changes by as much, so that it tells how many moves have been made.
    pub fn clock(&self, strategy: Strategy) -> Option<usize> {
        let is_steady = |&variable: &usize| {
            let mut changes = self.facts.changes.iter().map(|changes| changes[variable].single());
            changes.next().flatten().is_some_and(|first| first != 0 && changes.all(|other| other == Some(first)))
        };
        let applies = strategy == Strategy::Dp && self.level == Level::Fast && self.can_split_count(strategy);
        (0..self.bound.variant.visible).filter(|_| applies).find(is_steady)
    }

    /// A count by generations or on threads, unless one memo will do as well.
    pub fn count_from_the_top(&self, strategy: Strategy, expander: &mut Expander) -> Found<i64> {
        let counting = Counting { modulus: self.request.modulus, ends_anywhere: self.bound.space().goal.is_none() };
        let (aim, threads) = (Aim::Count(counting.modulus), self.threads());
        let fork: &Fork = &|| Ok(Box::new(self.expander()));
        let roots = if self.starts_in_step(strategy, expander)? {
            let first = Generation::first(expander, counting)?;
            ahead::with_help(expander, threads, fork, |source| first.advanced(source, Generation::is_past_merging))?
        } else if threads > 1 && self.can_split_count(strategy) {
            match self.memo(strategy, aim, &mut Watched::new(expander)).count() {
                Err(Halt::Declined) => {}
                other => return other,
            }
            let wanted = threads * subtrees::SUBTREES_PER_THREAD;
            Generation::first(expander, counting)?.advanced(expander, |roots, _| roots.store.len() >= wanted)?
        } else {
            return Err(Halt::Declined);
        };
        subtrees::count(expander, &roots, threads, fork, &|source| self.memo(strategy, aim, source))
    }

    /// Whether there is a clock, and it shows the same in every start.
    fn starts_in_step(&self, strategy: Strategy, source: &mut dyn Source) -> Found<bool> {
        let Some(clock) = self.clock(strategy) else { return Ok(false) };
        if !self.bound.space().variables[..=clock].iter().any(|variable| variable.any) {
            return Ok(true);
        }
        let (starts, layout) = (source.starts()?, self.bound.layout());
        let mut times = starts
            .chunks_exact(layout.shape.width)
            .map(|start| layout.decode(clock, start))
            .map(|time| (time.scalar(), time.size()));
        Ok(times.next().is_none_or(|first| times.all(|time| time == first)))
    }
}
