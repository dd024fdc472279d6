//! A space in which a state has at most one successor, followed with no table although it may run in a circle.
//!
//! Sound when no cost is negative. A path that returns to a state has met no goal on the way round, and never will.

use crate::analysis::is_chain;
use crate::engine::plan::Strategy;
use crate::engine::query::{Level, Query};
use crate::ir::Question;
use crate::search::{Found, Halt, Source, Sum, Trail, dense};

impl Query<'_> {
    pub fn follows_chain(&self, strategy: Strategy) -> bool {
        let variant = &self.bound.variant;
        matches!(strategy, Strategy::Bfs | Strategy::ZeroOneBfs | Strategy::Dial | Strategy::Dijkstra)
            && self.question() == Question::Shortest
            && self.level == Level::Fast
            && variant.settings.jit
            && variant.settings.strategy.is_none()
            && !(self.needs_route() || self.is_narrowed() || self.is_limited())
            && !variant.space.variables.iter().any(|variable| variable.any)
            && is_chain(&variant.space)
    }

    pub fn chained(&self, strategy: Strategy) -> Found<Option<Trail>> {
        self.follows_chain(strategy).then_some(()).ok_or(Halt::Declined)?;
        let mut expander = self.checking_expander();
        let starts = expander.starts()?;
        Ok(dense::follow(&mut expander, &starts, Sum::Least)?.best.map(|(cost, ..)| Trail::costing(cost)))
    }
}
