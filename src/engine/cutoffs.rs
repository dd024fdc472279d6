//! Games with few outcomes, in which a player who has found a good enough move looks no further.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use super::solve::tried;
use crate::ir::Question;
use crate::search::memo::{Aim, Memo};
use crate::search::{Found, Halt, Trail};

/// With more outcomes of a game than this, a player seldom finds the very best.
const FEW_OUTCOMES: usize = 8;
/// A game with few outcomes is swept only if cut-offs leave more states than so many bits number: at least
/// the first, and at first the second, or more before a large table.
const CUT_OFF_BITS: [usize; 2] = [12, 17];

/// Narrows down the value of a game, by asking each time only on which side of a threshold it lies.
fn bisect([mut low, mut high]: [i64; 2], mut ask: impl FnMut(i64) -> Found<Option<Trail>>) -> Found<Option<Trail>> {
    loop {
        let threshold = high - (high - low) / 2;
        let Some(bound) = ask(threshold)? else { return Ok(None) };
        *(if bound.cost >= threshold { &mut low } else { &mut high }) = bound.cost;
        if low == high {
            return Ok(Some(bound));
        }
    }
}

impl Query<'_> {
    /// The least and the greatest value of a game in which only the goal pays, unless ties must be broken too.
    pub(super) fn extremes(&self) -> Option<[i64; 2]> {
        let (cost, pays) = (self.facts.cost, self.facts.pays);
        let is_value = self.question() == Question::Minimax && self.level == Level::Fast && !self.request.reads_routes;
        (is_value && cost.single() == Some(0) && pays.size() <= FEW_OUTCOMES).then_some([pays.low, pays.high])
    }

    pub(super) fn by_thresholds(
        &self,
        strategy: Strategy,
        expander: &mut Expander,
        extremes: [i64; 2],
    ) -> Found<Option<Trail>> {
        bisect(extremes, |threshold| {
            self.with_memo(strategy, Aim::Game, Some(threshold), expander, |memo| memo.best(false))
        })
    }

    /// The same, unless good moves cut off too little for that to beat a sweep.
    pub(super) fn cutting_off(&self, expander: &mut Expander, extremes: [i64; 2]) -> Found<Option<Option<Trail>>> {
        let [least, most] = CUT_OFF_BITS;
        self.before_sweep([least, most.max(self.table_bits().saturating_sub(6))], |budget| {
            tried(bisect(extremes, |threshold| {
                let solve = |memo: &mut Memo| {
                    memo.threshold = Some(threshold);
                    memo.best(false)
                };
                self.briefly(Aim::Game, expander, solve, budget)?.ok_or(Halt::Declined)
            }))
        })
    }
}
