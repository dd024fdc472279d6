//! Counts paths from the top: by generations while that pays, and then by subtrees, which threads can share.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use super::solve::tried;
use crate::analysis::Interval;
use crate::ir::Question;
use crate::layout::Codec;
use crate::search::generations::{Clocks, Counting, Generation};
use crate::search::memo::Aim;
use crate::search::subtrees::{self, Watched};
use crate::search::team::Fork;
use crate::search::{Found, Halt, ahead};

impl Query<'_> {
    fn counts_plainly(&self) -> bool {
        self.level == Level::Fast && self.question() == Question::Ways && !self.is_narrowed() && !self.is_limited()
    }

    pub fn can_split_count(&self, strategy: Strategy) -> bool {
        self.counts_plainly() && matches!(strategy, Strategy::Dp | Strategy::Dfs)
    }

    /// The ints and sets that may turn out to tell how many moves have been made, each with whether it would rise.
    pub fn likely_clocks(&self, strategy: Strategy) -> impl Iterator<Item = (usize, bool)> {
        let applies = self.counts_plainly() && strategy != Strategy::Dfs && !self.shared.settings.stats;
        let variables = &self.bound.layout().shape.variables[..if applies { self.bound.variant.visible } else { 0 }];
        let ways = (0..variables.len()).flat_map(|variable| [(variable, true), (variable, false)]);
        ways.filter(|&(variable, rises)| {
            let may_advance = |change: &Interval| if rises { change.high > 0 } else { change.low < 0 };
            matches!(variables[variable].0, Codec::Int { .. } | Codec::Bits { .. })
                && self.facts.changes.iter().all(|changes| may_advance(&changes[variable]))
        })
    }

    /// Declines where one memo will do as well.
    pub fn count_from_the_top(&self, strategy: Strategy, expander: &mut Expander) -> Found<i64> {
        let (ends_anywhere, is_eager) = (self.bound.space().goal.is_none(), self.shared.settings.eager);
        let counting = Counting { modulus: self.request.modulus, ends_anywhere, is_eager };
        let (aim, threads) = (Aim::Count(counting.modulus), self.threads());
        let fork: &Fork = &|| Ok(Box::new(self.expander()));
        let mut clocks = Clocks::new(self.likely_clocks(strategy).map(|way| self.measures(way)));
        let merged = match clocks.are_stopped() {
            true => None,
            false => tried(ahead::with_help(expander, threads, fork, |source| {
                Generation::first(source, counting)?.advanced(source, |generation, source| {
                    clocks.keep_time(generation).map(|()| generation.is_past_merging(source))
                })
            }))?,
        };
        let roots = match merged {
            Some(roots) => roots,
            None if threads > 1 && self.can_split_count(strategy) => {
                if let Some(count) = tried(self.memo(strategy, aim, &mut Watched::new(expander)).count())? {
                    return Ok(count);
                }
                let wanted = threads * subtrees::SUBTREES_PER_THREAD;
                Generation::first(expander, counting)?.advanced(expander, |roots, _| Ok(roots.store.len() >= wanted))?
            }
            None => return Err(Halt::Declined),
        };
        match subtrees::count(expander, &roots, threads, fork, &|source| self.memo(strategy, aim, source)) {
            // It may lie in a dead end.
            Err(Halt::Cycle(_)) => Err(Halt::Declined),
            count => count,
        }
    }
}
