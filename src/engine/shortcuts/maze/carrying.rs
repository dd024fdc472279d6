//! Walks with further variables beside the position.

use super::ground::Ground;
use super::walk::{Walk, is_goal};
use crate::analysis::Uses;
use crate::engine::bind::Variant;
use crate::engine::expander::Expander;
use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::search::cheapest::{self, Until};
use crate::search::maze::{Effects, Landmarks, OPEN};
use crate::search::{Found, Halt, NEVER, Order, Trail};
use crate::value::Value;
use crate::value::domain::Domain;
use std::sync::Arc;

/// Each landmark needs a search of its own, so there may be this many for each value of the other variables.
const LANDMARKS_PER_LAYER: usize = 4;
/// Interpreting one arrival takes about as long as searching this many cells.
const CELLS_PER_TRIAL: usize = 50;

impl Query<'_> {
    /// The one variable beside the position, if more of it or less is never worse.
    pub(super) fn stock(&self, walk: &Walk, strategy: Strategy) -> Option<(usize, bool)> {
        let &[stock] = self.dominance() else { return None };
        (strategy == Strategy::Bfs && self.carried(walk) == 1 && !walk.walker.at.contains(&stock.0)).then_some(stock)
    }

    pub(super) fn with_stock(&self, walk: &Walk, ground: &Ground, strategy: Strategy) -> Found<Option<Trail>> {
        let (bound, arrival) = (&*self.bound, &walk.walker.arrival);
        let (own, high) = self.stock(walk, strategy).ok_or(Halt::Declined)?;
        let Domain::Among(amounts, _) = &bound.packing.domains[own] else { return Err(Halt::Declined) };
        let mut amounts = Some(amounts).filter(|amounts| amounts.size() < 256).ok_or(Halt::Declined)?.to_vec()?;
        amounts.sort_by(|a, b| if high { a.cmp(b) } else { b.cmp(a) });
        let stock = |amount: &Value| amounts.iter().position(|other| other == amount).map_or(0, |rank| rank as u8 + 1);
        let (frame, maze) = (ground.numbering.frame, walk.chart(bound, ground).ok_or(Halt::Declined)?);
        let (samples, mut slots) = (maze.census().samples, bound.slots());
        let is_worth_it =
            samples.len() * amounts.len() * CELLS_PER_TRIAL <= maze.cells.len() || self.shared.settings.eager;
        is_worth_it.then_some(()).ok_or(Halt::Declined)?;
        let mut effects = vec![Effects { after: [0; 256], is_goal: [false; 256] }; amounts.len()];
        for (amount, effects) in amounts.iter().zip(&mut effects) {
            slots[arrival.variables[own].slot] = amount.clone();

            for &(class, number) in &samples {
                let (kind, entered) =
                    (usize::from(class | OPEN), walk.enter(bound, &mut slots, frame.position(number)));
                effects.after[kind] = entered.ok_or(Halt::Declined)?.map_or(0, |(_, after)| stock(&after[own]));
                effects.is_goal[kind] = is_goal(bound, &mut slots)?;
            }
        }
        let (starts, layout) = (bound.starts()?, bound.layout());
        let start = |words: &[u64]| Some((ground.numbering.number(words)?, stock(&layout.decode(own, words))));
        let starts: Option<Vec<_>> = starts.chunks_exact(layout.shape.width).map(start).collect();
        self.costing(maze.steps_with_stock(&starts.ok_or(Halt::Declined)?, &effects)?)
    }

    pub(super) fn between_landmarks(&self, walk: &Walk) -> Found<Option<Trail>> {
        let arrival = &walk.walker.arrival;
        let variant = walk
            .arrival
            .get_or_init(|| Arc::new(Variant::new(arrival.clone(), Uses::default(), false, &self.shared.settings)));
        let bound = Variant::bind(variant, &self.bound.captures, false, false)?.0;
        let ground = walk.ground(&bound).ok_or(Halt::Declined)?;
        let (maze, shape) = (walk.chart(&bound, &ground).ok_or(Halt::Declined)?, &bound.layout().shape);
        let (census, at, starts) = (maze.census(), ground.numbering, bound.starts()?);
        let searches = census.rare.len() + starts.len() / shape.width;
        let pays = searches <= LANDMARKS_PER_LAYER << (shape.key_bits - at.bits()).min(6) && !census.common.is_empty();
        if !pays {
            return Err(Halt::Declined);
        }
        let mut expander = Expander::past_goals(&bound);
        let labels =
            cheapest::label(&mut Landmarks::new(&mut expander, at, maze, census), Order::Heap, Until::FirstGoal, None)?;
        Ok((labels.best != NEVER).then(|| Trail::costing(labels.best)))
    }
}
