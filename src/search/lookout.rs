//! Tests the states that wait in a breadth-first queue for a goal, long before their turn. Where layers grow, that spares
//! most of the search.
//!
//! Sound when the search ends at its first goal and no state in the queue can be late, since the first goal to join the
//! queue is then the first to leave it.

use super::Source;
use super::dense::{Cursor, Job, Pause, STRETCH};

/// A look is worth its call only if so many states wait, and one for every `SHARE` that have been expanded.
const MANY_WAITING: usize = 128;
const SHARE: usize = 4;

#[derive(Default)]
pub struct Lookout {
    /// How many states are known to be no goals, counted from the first that joined the queue.
    cleared: usize,
    is_blind: bool,
}

impl Lookout {
    pub fn pays(&self, expanded: usize, waiting: usize) -> bool {
        !self.is_blind && waiting >= MANY_WAITING.max(expanded / SHARE)
    }

    /// How many more states may join a queue that has had so many, before it is time to look again.
    pub fn interval(&self, queued: usize) -> u64 {
        if self.is_blind { STRETCH } else { STRETCH.min((queued / SHARE).max(2 * MANY_WAITING) as u64) }
    }

    /// The place of the first goal in the part of a queue that waits, if it pays to look.
    pub fn scan(&mut self, source: &mut dyn Source, expanded: usize, waiting: &[u64]) -> Option<usize> {
        let width = source.words().width;
        let (count, skipped) = (waiting.len() / width, self.cleared.saturating_sub(expanded));
        self.pays(expanded, count).then_some(())?;
        self.cleared = expanded + count;
        self.first_goal(source, &waiting[skipped * width..]).map(|place| skipped + place)
    }

    pub fn is_blind(&self) -> bool {
        self.is_blind
    }

    /// Whether none of the states that some edges lead to is a goal, for sure.
    #[inline(always)]
    pub fn clears(&mut self, source: &mut dyn Source, edges: &[u64], width: usize, states: &mut Vec<u64>) -> bool {
        states.clear();
        match width {
            1 => states.extend(edges.chunks_exact(3).map(|edge| edge[0])),
            _ => edges.chunks_exact(width + 2).for_each(|edge| states.extend(&edge[..width])),
        }
        self.first_goal(source, states).is_none() && !self.is_blind
    }

    /// Once a state could not be tested, no later goal is known to be the first.
    pub fn first_goal(&mut self, source: &mut dyn Source, states: &[u64]) -> Option<usize> {
        let mut cursor = Cursor::default();
        (!self.is_blind).then_some(())?;
        let paused = source.fused(Job::Spot { states, cursor: &mut cursor });
        self.is_blind = !matches!(paused, Some(Pause::Done | Pause::Goal));
        (paused == Some(Pause::Goal)).then_some(cursor.next as usize)
    }
}
