//! Carries out a plan for `expected` or `probability`.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use super::solve::tried;
use crate::ir::Question;
use crate::search::dense::Backwards;
use crate::search::graph::Graph;
use crate::search::recursion::Recursion;
use crate::search::{Found, Halt, Source, chance};

/// Before a sweep, a graph is tried with a state for each key of so many bits fewer, and at least so many.
const TRIAL_BITS: usize = 12;

impl Query<'_> {
    pub fn sweeps_odds(&self) -> bool {
        self.is_about_odds() && self.level == Level::Fast && self.can_sweep() && self.bound.variant.settings.jit
    }

    /// Whether native code may solve each state by calling itself, which it gives up at a cycle.
    pub fn recurs_for_odds(&self) -> bool {
        self.is_about_odds() && self.level == Level::Fast && !self.is_narrowed() && !self.is_limited()
    }

    pub fn by_chance(&self, strategy: Strategy, expander: &mut Expander) -> Found<f64> {
        let totals = self.question() == Question::Expected;
        let plan = Backwards { sum: None, has_route: false, extremes: None, totals: Some(totals) };
        if let Some(value) = tried(self.odds_by_lines(strategy))? {
            return Ok(value);
        }
        let by_calls = |expander: &mut Expander, budget: u64| {
            let start = &expander.starts()?[..expander.words().width];
            let worth = tried(Recursion::default().worth(expander, plan, start, &mut 0, budget))?;
            Ok(worth.flatten().map(|bits| f64::from_bits(bits as u64)))
        };
        let if_small = |expander: &mut Expander, few: u64| {
            if expander.is_hot() && self.sweeps_odds() {
                return by_calls(expander, few);
            }
            let graph = Graph::explore(expander, few as usize)?;
            graph.is_whole().then(|| chance::value(&graph.sound()?, totals)).transpose()
        };
        let sweep = |query: &Query, expander: &mut Expander| {
            Ok(f64::from_bits(query.swept_backwards(plan, expander)?.ok_or(Halt::Declined)?.cost as u64))
        };
        let trial_bits = self.bound.layout().shape.key_bits.saturating_sub(TRIAL_BITS).max(TRIAL_BITS);
        let swept = match self.sweeps_odds() {
            true if !self.shared.settings.eager
                && let Some(value) =
                    self.before_sweep([trial_bits - 4, trial_bits], |few| if_small(expander, few))? =>
            {
                Some(value)
            }
            true => tried(sweep(self, expander))?,
            false => self.hoping(expander, if_small, sweep)?,
        };
        match swept {
            Some(value) => Ok(value),
            None if self.recurs_for_odds()
                && let Some(value) = by_calls(expander, u64::MAX)? =>
            {
                Ok(value)
            }
            None => chance::value(&Graph::whole(&mut *self.per_path(Box::new(expander))?)?, totals),
        }
    }
}
