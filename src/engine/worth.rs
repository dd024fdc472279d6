//! Carries out a plan that solves each state from its successors: a count, the best path, or a game.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use super::solve::tried;
use crate::analysis::is_chain;
use crate::ir::{Kind, Node, Question};
use crate::layout::Codec;
use crate::library::Op;
use crate::search::Sum;
use crate::search::dense::{self, Backwards, Summed};
use crate::search::graph::Graph;
use crate::search::layers::Layered;
use crate::search::marks::MARK_BITS;
use crate::search::measure::Measure;
use crate::search::memo::{Aim, Memo};
use crate::search::narrow::Restarted;
use crate::search::strata::Strata;
use crate::search::{Found, Halt, Source, Trail, bounding};
use std::sync::atomic::Ordering::Relaxed;

const MANY_CELLS: u64 = 1 << 18;
const CELLS_PER_STATE: u64 = 4096;
/// Merely touching the pages of a table with so many bits of index takes longer than hashing some of its states.
const VAST_TABLE_BITS: usize = 25;
const CELLS_PER_HASHED_STATE: usize = 64;

impl Query<'_> {
    pub fn count(&self, strategy: Strategy, expander: &mut Expander) -> Found<i64> {
        let modulus = self.request.modulus;
        let (aim, solve) = (Aim::Count(modulus), |memo: &mut Memo| memo.count());
        if let Some(count) = self.by_rows(strategy, aim, expander, solve, |count| count.unwrap_or(0))? {
            return Ok(count);
        }
        if let Some(count) = tried(self.pruned_tours(strategy, expander))? {
            return Ok(count);
        }
        if self.is_asked_often(aim) {
            return self.with_memo(strategy, aim, None, expander, solve);
        }
        if let Some(count) = self.sparse(strategy, aim, expander, solve)? {
            return Ok(count);
        }
        let sweep = |query: &Query, expander: &mut Expander| {
            Ok(query.swept_forwards(Sum::Count(modulus), expander)?.count as i64)
        };
        if let Some(count) = self.hoping(expander, |expander, few| self.briefly(aim, expander, solve, few), sweep)? {
            return Ok(count);
        }
        let is_clocked = !self.sweeps(strategy) && self.likely_clocks(strategy).next().is_some();
        if !is_clocked && let Some(count) = tried(self.by_strata(strategy, Sum::Count(modulus), expander))? {
            return Ok(count.unwrap_or(0));
        }
        match self.swept(strategy, Sum::Count(modulus), expander)? {
            Some(summed) => Ok(summed.count as i64),
            None if let Some(count) = tried(self.count_from_the_top(strategy, expander))? => Ok(count),
            None if is_clocked && let Some(count) = tried(self.by_strata(strategy, Sum::Count(modulus), expander))? => {
                Ok(count.unwrap_or(0))
            }
            None => self.with_memo(strategy, aim, None, expander, solve),
        }
    }

    /// The cheapest path, the dearest, or that of best play, by the worth of each state.
    pub fn best(&self, strategy: Strategy, aim: Aim, expander: &mut Expander) -> Found<Option<Trail>> {
        let (route, ends_anywhere) = (self.request.reads_routes, self.bound.space().goal.is_none());
        let (sum, sign) = if aim == Aim::Dearest { (Sum::Most, -1) } else { (Sum::Least, 1) };
        let (bounded, solve) = (self.bound.variant.remaining.is_some(), |memo: &mut Memo| memo.best(route));
        if let Some(best) = self.by_rows(strategy, aim, expander, solve, |best| best.map(Trail::costing))? {
            return Ok(best);
        }
        if strategy == Strategy::Dp && self.takes_layers() {
            let dominance = &self.dominance_rule(expander);

            let layered = Layered { measures: &self.all_measures(), dominance, sign, ends_anywhere, bounded };
            return Ok(layered.best(expander)?.map(Trail::costing));
        }
        if bounded && aim == Aim::Dearest {
            return Ok(bounding::dearest(expander, ends_anywhere)?.map(Trail::costing));
        }
        if strategy == Strategy::Dfs
            && aim != Aim::Game
            && is_chain(self.bound.space())
            && self.can_fuse(expander)
            && !self.is_limited()
        {
            let (starts, width) = (expander.starts()?, expander.words().width);
            if let Some(Summed { best, .. }) = tried(dense::follow(expander, &starts, sum))? {
                let Some((_, _, start)) = best else { return Ok(None) };
                return solve(&mut self.memo(
                    Strategy::Exhaustive,
                    aim,
                    &mut Restarted(expander, starts[start * width..][..width].to_vec()),
                ));
            }
        }
        match (self.is_asked_often(aim), self.extremes()) {
            (true, Some(extremes)) => return self.by_thresholds(strategy, expander, extremes),
            (false, Some(extremes)) if self.sweeps(strategy) => {
                if let Some(best) = self.cutting_off(expander, extremes)? {
                    return Ok(best);
                }
            }
            (true, None) => return self.with_memo(strategy, aim, None, expander, solve),
            _ => {}
        }
        if self.extremes().is_none()
            && let Some(best) = self.sparse(strategy, aim, expander, solve)?
        {
            return Ok(best);
        }
        if let Some(best) =
            self.hoping_for_best(aim, expander, |expander, few| self.briefly(aim, expander, solve, few))?
        {
            return Ok(best);
        }
        if aim == Aim::Game || route {
            let (extremes, sweeps) = (self.extremes(), self.sweeps(strategy) && self.can_fuse(expander));
            let plan = Backwards { sum: (aim != Aim::Game).then_some(sum), has_route: route, extremes, totals: None };
            return match extremes {
                _ if sweeps && let Some(best) = tried(self.swept_backwards(plan, expander))? => Ok(best),
                Some(extremes) => self.by_thresholds(strategy, expander, extremes),
                None => self.with_memo(strategy, aim, None, expander, solve),
            };
        }
        if let Some(best) = tried(self.by_strata(strategy, sum, expander))? {
            return Ok(best.map(Trail::costing));
        }
        match self.swept(strategy, sum, expander)? {
            Some(summed) => Ok(summed.best.map(|(cost, ..)| Trail::costing(cost))),
            None => self.with_memo(strategy, aim, None, expander, solve),
        }
    }

    /// As an accumulator, a collector or a lattice. Those fill cells whether or not they are reached, so before they
    /// fill many, a memo is given a small share of the time. Only that uses `assume dead`.
    fn by_rows<T>(
        &self,
        strategy: Strategy,
        aim: Aim,
        expander: &mut Expander,
        solve: impl Fn(&mut Memo) -> Found<T>,
        wrap: impl Fn(Option<i64>) -> T,
    ) -> Found<Option<T>> {
        // Learning the moves may take far longer than a small question does.
        let sufficed = &self.bound.variant.lessons.memo_sufficed;
        if let budget @ 1.. = sufficed.swap(0, Relaxed)
            && let Some(answer) = self.briefly(aim, expander, &solve, budget)?
        {
            sufficed.store(budget, Relaxed);
            return Ok(Some(answer));
        }
        let rules = aim.sum().map_or(Ok(None), |_| tried(self.collecting_rules(strategy, expander)))?;
        let unpruned = self.unpruned_rows();
        let whole = unpruned.as_ref().unwrap_or(self);
        let (mut answer, is_hot) = (None, expander.is_hot());
        let mut before = |cells: u64| {
            if cells >= MANY_CELLS && answer.is_none() {
                answer = self.briefly(aim, expander, &solve, cells / CELLS_PER_STATE)?;
                sufficed.store(if answer.is_some() { cells / CELLS_PER_STATE } else { 0 }, Relaxed);
            }
            if answer.is_some() { Err(Halt::Declined) } else { Ok(()) }
        };
        let filled = match (aim.sum(), rules) {
            (Some(sum), _) if is_hot && let Some(filled) = tried(whole.rolled(strategy, sum, &mut before))? => {
                Some(filled)
            }
            (Some(sum), _) if let Some(filled) = tried(whole.accumulated(strategy, sum, &mut before))? => Some(filled),
            (Some(sum), Some(rules)) => tried(rules.solve(sum, &mut before))?,
            _ => tried(whole.by_lines(strategy, aim, &mut before))?,
        };
        Ok(answer.or(filled.map(wrap)))
    }

    /// The question without its `assume dead`, unless that compares sizes and so may cut off most of each row.
    pub(super) fn unpruned_rows(&self) -> Option<Query<'_>> {
        let mut compares =
            |node: &Node| matches!(node.kind, Kind::Call(Op::Less | Op::AtMost | Op::Greater | Op::AtLeast | Op::In));
        self.request.ask.space.dead.as_ref().filter(|dead| !dead.any(&mut compares))?;
        self.unpruned()
    }

    pub fn takes_strata(&self, strategy: Strategy) -> bool {
        let is_plain = self.level == Level::Fast && !self.needs_route() && self.question() != Question::Minimax;
        strategy == Strategy::Dp
            && is_plain
            && self.has_measure()
            && self.is_steady()
            && (!self.sweeps(strategy) || self.table_bits() >= VAST_TABLE_BITS)
    }

    /// In place of a memo, or of a vast table of which little is reached.
    fn by_strata(&self, strategy: Strategy, sum: Sum, expander: &mut Expander) -> Found<Option<i64>> {
        if !self.takes_strata(strategy) || !expander.is_hot() {
            return Err(Halt::Declined);
        }
        let budget = self.sweeps(strategy).then(|| (1 << self.table_bits()) / CELLS_PER_HASHED_STATE);
        Strata { measures: &self.all_measures(), sum, ends_anywhere: self.bound.space().goal.is_none(), budget }
            .total(expander)
    }

    /// With a memo, unless that takes more than `budget` states.
    pub(super) fn briefly<T>(
        &self,
        aim: Aim,
        expander: &mut Expander,
        solve: impl Fn(&mut Memo) -> Found<T>,
        budget: u64,
    ) -> Found<Option<T>> {
        let mut memo = self.memo(Strategy::Exhaustive, aim, expander);
        memo.budget = budget;
        memo.allow_recursion();
        tried(solve(&mut memo))
    }

    /// Of a variable that rises, or else falls.
    pub(super) fn measures(&self, (variable, rises): (usize, bool)) -> Vec<Measure> {
        let shape = &self.bound.layout().shape;
        let ((codec, at), mut fields) = (&shape.variables[variable], Vec::new());
        if !matches!(codec, Codec::List { least, most, .. } if least == most)
            || !codec.ordering_fields(*at, &mut fields)
        {
            fields =
                shape.fields(variable).into_iter().map(|field| (field, matches!(codec, Codec::Bits { .. }))).collect();
        }
        fields.into_iter().map(|(field, is_set)| Measure { field, is_set, rises }).collect()
    }

    fn all_measures(&self) -> Vec<Measure> {
        self.facts.progress.variables.iter().flat_map(|&way| self.measures(way)).collect()
    }

    pub fn memo<'s>(&self, strategy: Strategy, aim: Aim, source: &'s mut dyn Source) -> Memo<'s> {
        let mut memo = Memo::new(source, aim, self.bound.space().goal.is_none());
        (memo.acyclic, memo.forgetful) = (strategy != Strategy::Exhaustive, strategy == Strategy::Dfs);

        memo
    }

    /// Solves with a memo. A cycle that it meets may lie in a dead end, so those are then cut off first.
    pub(super) fn with_memo<T>(
        &self,
        strategy: Strategy,
        aim: Aim,
        threshold: Option<i64>,
        expander: &mut Expander,
        solve: impl Fn(&mut Memo) -> Found<T>,
    ) -> Found<T> {
        let source = &mut *self.per_path(Box::new(expander))?;
        let mut memo = self.memo(strategy, aim, source);
        memo.threshold = threshold;
        if self.level == Level::Fast && !memo.forgetful {
            memo.allow_recursion();
        }
        // Cut-offs hide how much a memo saves, so one that has a bounded size is always kept.
        memo.acyclic &= threshold.is_none() || memo.forgetful || self.bound.layout().shape.key_bits > MARK_BITS;
        match self.recalling(memo, &solve) {
            Err(Halt::Cycle(_)) if aim != Aim::Game && self.bound.space().goal.is_some() => {
                solve(&mut self.memo(strategy, aim, &mut Graph::whole(source)?.pruned()?))
            }
            other => other,
        }
    }
}
