//! Searches for spaces of a proved form. Each checks what its proof needs of the actual inputs, or declines.

mod accumulating;
mod chain;
mod collecting;
mod lattice;
mod maze;
mod point;
mod rearranging;
mod rolling;

use super::Settings;
use crate::analysis::{self, Collector, Facts};
use crate::ir::Space;
use crate::search::{Found, Halt, NEVER, Trail};
use std::sync::atomic::AtomicBool;

/// The forms that a space has, and what is kept for them between questions.
#[derive(Default)]
pub struct Forms {
    point: Option<point::Point>,
    walk: Option<maze::Walk>,
    collector: Option<Collector>,
    accumulators: Vec<rolling::Form>,
    pub rearranging: Option<rearranging::Rearranging>,
    /// Whether solving by lines has been tried in vain.
    is_no_lattice: AtomicBool,
}

impl Forms {
    pub fn of(space: &Space, facts: &Facts, settings: &Settings) -> Forms {
        Forms {
            is_no_lattice: AtomicBool::new(false),
            point: point::Point::of(space),
            walk: analysis::walker(space).map(maze::Walk::new),
            collector: analysis::collector(space, facts),
            accumulators: analysis::accumulators(space).into_iter().map(rolling::Form::new).collect(),
            rearranging: analysis::rearrangement(space).map(|form| rearranging::Rearranging::new(form, settings)),
        }
    }
}

impl super::query::Query<'_> {
    /// The answer, where a best path has so many moves and all cost the same.
    fn costing(&self, moves: Option<i64>) -> Found<Option<Trail>> {
        let cost = |moves: i64| moves.checked_mul(self.facts.cost.low).filter(|&cost| cost != NEVER);
        moves.map(|moves| cost(moves).map(Trail::costing).ok_or(Halt::Declined)).transpose()
    }

    /// The space's forms, unless it is narrowed or has assumptions built in, or each move is to be counted.
    fn forms(&self) -> Option<&Forms> {
        let variant = &self.bound.variant;
        let applies = self.level == super::query::Level::Fast
            && !self.is_narrowed()
            && !variant.settings.stats
            && variant.uses == analysis::Uses::default();
        applies.then_some(&variant.forms)
    }
}
