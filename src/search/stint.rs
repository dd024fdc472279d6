//! How many states a depth-first search may leave to a fused loop between two looks at its memo. The longer the memo has
//! been of no use, the more.

/// This is also the most, as a factor, that can be lost by not looking.
const LONGEST: u64 = 256;
/// A shorter stint does not pay for the call.
const SHORTEST: u64 = 4;
/// So many misses lengthen a stint by one state, and one hit undoes as many.
const MISSES: u64 = 8;
/// The loop goes through so many states in the time that one look takes.
const STATES_PER_LOOK: u64 = 16;

#[derive(Default)]
pub struct Stint {
    misses: u64,
}

impl Stint {
    pub fn hit(&mut self) {
        self.misses = self.misses.saturating_sub(MISSES);
    }

    /// A hit that is known to have spared so many states.
    pub fn spare(&mut self, states: u64) {
        self.misses = self.misses.saturating_sub(states / STATES_PER_LOOK);
    }

    pub fn miss(&mut self) {
        self.misses = (self.misses + 1).min(LONGEST * MISSES);
    }

    pub fn length(&self) -> Option<u64> {
        Some(self.misses / MISSES).filter(|&length| length >= SHORTEST)
    }
}
