//! Carries out a plan for `expected` or `probability`.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use super::solve::tried;
use crate::ir::Question;
use crate::search::dense::Backwards;
use crate::search::graph::Graph;
use crate::search::{Found, chance};

/// A sweep looks at a bit for every key, so a graph of one state for so many keys is tried first.
const KEYS_PER_STATE: usize = 1 << 12;

impl Query<'_> {
    pub fn sweeps_odds(&self) -> bool {
        matches!(self.question(), Question::Expected | Question::Probability)
            && self.level == Level::Fast
            && self.can_sweep()
            && self.bound.variant.settings.jit
    }

    pub fn by_chance(&self, strategy: Strategy, expander: &mut Expander) -> Found<f64> {
        let (totals, shape) = (self.question() == Question::Expected, &self.bound.layout().shape);
        if let Some(value) = tried(self.odds_by_lines(strategy))? {
            return Ok(value);
        }
        if self.sweeps_odds() {
            let few = if self.shared.settings.eager {
                0
            } else {
                ((1 << shape.key_bits) / KEYS_PER_STATE).max(KEYS_PER_STATE)
            };
            let graph = Graph::explore(expander, few)?;
            if graph.is_whole() {
                return chance::value(&graph.sound()?, totals);
            }
            let plan = Backwards { sum: None, has_route: false, extremes: None, totals: Some(totals) };
            if let Some(Some(worth)) = tried(self.swept_backwards(plan, expander))? {
                return Ok(f64::from_bits(worth.cost as u64));
            }
        }
        chance::value(&Graph::whole(&mut *self.per_path(Box::new(expander))?)?, totals)
    }
}
