//! Every cheapest way into each state, so that the best paths can be retraced without looking at any other.

use super::cheapest::Labels;
use super::{Found, NEVER, NO_PARENT};
use crate::limits;

/// A state that leads here, and the place in `further` of the next such.
type Way = (u32, u32);
const NO_WAY: Way = (NO_PARENT, u32::MAX);

#[derive(Default)]
pub struct Ties {
    first: Vec<Way>,
    further: Vec<Way>,
    /// Each with its total.
    pub goals: Vec<(u32, i64)>,
}

impl Ties {
    #[inline]
    pub fn note(&mut self, from: u32, to: u32, is_cheaper: bool) -> Found<()> {
        while self.first.len() <= to as usize {
            limits::push(&mut self.first, NO_WAY)?;
        }
        let next = if is_cheaper { NO_WAY.1 } else { limits::collection_size(self.further.len() as u128)? as u32 };
        let before = std::mem::replace(&mut self.first[to as usize], (from, next));
        Ok(if is_cheaper { Ok(()) } else { limits::push(&mut self.further, before) }?)
    }

    pub fn keep_only_best(self, labels: &mut Labels) -> Found<()> {
        let mut is_kept = limits::filled(false, labels.costs.len())?;
        let mut stack: Vec<u32> = self.goals.iter().filter(|goal| goal.1 == labels.best).map(|goal| goal.0).collect();
        while let Some(number) = stack.pop() {
            if number != NO_PARENT && !std::mem::replace(&mut is_kept[number as usize], true) {
                let ways =
                    std::iter::successors(self.first.get(number as usize), |way| self.further.get(way.1 as usize));
                stack.extend(ways.map(|way| way.0));
            }
        }
        labels.costs.iter_mut().zip(is_kept).filter(|(_, is_kept)| !is_kept).for_each(|(cost, _)| *cost = NEVER);
        Ok(())
    }
}
