//! Spreads one large search over several threads, where that cannot change its answer.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use crate::ir::{Narrowing, Question};
use crate::search::cheapest::Tree;
use crate::search::dominance::Front;
use crate::search::memo::Aim;
use crate::search::subtrees::{Split, Watched};
use crate::search::{Found, Halt, Source, Trail, ahead, breadth, probing};

impl Query<'_> {
    fn has_threads(&self) -> bool {
        self.level == Level::Fast && self.shared.settings.threads > 1 && !self.shared.settings.stats
    }

    pub fn can_split_count(&self, strategy: Strategy) -> bool {
        self.question() == Question::Ways
            && matches!(strategy, Strategy::Dp | Strategy::Dfs)
            && !self.is_narrowed()
            && !self.is_limited()
    }

    pub fn splits_count(&self, strategy: Strategy) -> bool {
        self.has_threads() && self.can_split_count(strategy)
    }

    /// Counts on one thread until the search shows that more would help.
    pub fn count_on_threads(&self, strategy: Strategy, expander: &mut Expander) -> Found<i64> {
        let (modulus, aim) = (self.request.modulus, Aim::Count(self.request.modulus));
        match self.memo(strategy, aim, &mut Watched::new(expander)).count() {
            // Dropping the old expander leaves its code for a thread to take.
            Err(Halt::Declined) => *expander = self.expander(),
            other => return other,
        }
        let split = Split {
            threads: self.shared.settings.threads,
            modulus,
            ends_anywhere: self.bound.space().goal.is_none(),
            source: &|| Box::new(self.expander()),
            memo: &|source| self.memo(strategy, aim, source),
        };
        split.count()
    }

    /// [`probing::search`], whose threads share out the subtrees under each bound.
    pub fn probed(&self, expander: &mut Expander) -> Found<Option<Trail>> {
        let threads = if self.has_threads() { self.shared.settings.threads } else { 1 };
        probing::search(expander, self.request.reads_routes, threads, &|| Ok(Box::new(self.expander())))
    }

    /// `optimal` is left out because each thread would have to search for it again.
    pub fn can_expand_ahead(&self) -> bool {
        !self.request.ask.narrowings.contains(&Narrowing::Optimal)
    }

    /// [`breadth::search`] in a source that has the successors of the narrowed space.
    pub fn breadth_first(
        &self,
        source: &mut dyn Source,
        step: i64,
        to_goal: bool,
        front: Option<Front>,
    ) -> Found<(Tree, Option<u32>)> {
        if !self.has_threads() || !self.can_expand_ahead() {
            return breadth::search(source, step, to_goal, front);
        }
        let (threads, fork) = (self.shared.settings.threads, || self.narrowed(Box::new(self.expander())));
        ahead::with_help(source, threads, &fork, |source| breadth::search(source, step, to_goal, front))
    }
}
