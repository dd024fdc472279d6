//! The worth of a state by native code that calls itself, with a memo of its own. It makes a move only once the one
//! before is solved, so a player who has found a good enough one makes no more.
//!
//! It needs no proof of progress. A cycle makes it run out of stack, which takes some 0.3 ms, and it then declines.

use super::dense::{Backwards, Cursor, Job, Pause};
use super::{Found, Halt, Pulse, Source, Words};
use crate::limits;

/// By which a key is multiplied, twice, for its hash.
pub const SCRAMBLE: u64 = 0x9e37_79b9_7f4a_7c15;
/// An entry is a key, and then a worth with this bit flipped, so that 0 is none.
pub const FILLED: u64 = 1 << 63;
const DIRECT_BITS: usize = 22;
const FIRST_ENTRIES: usize = 1 << 9;
/// Where subtrees can be walked instead, a memo of so many states has to be hit once for every `STATES_PER_HIT`.
const JUDGED: usize = 1 << 11;
const STATES_PER_HIT: u64 = 8;
/// That of a game can be dropped only depth by depth, and is judged once it is this large.
const JUDGED_IN_GAME: usize = 1 << 21;

#[derive(Default)]
pub struct Recursion {
    table: Vec<u64>,
    pub states: usize,
    hits: u64,
}

/// Whether a table has an entry for each key, so that a key serves as its own hash.
pub fn is_direct(key_bits: usize, entries: usize) -> bool {
    key_bits <= DIRECT_BITS && entries >> key_bits > 0
}

/// As native code has it, in `Compiler::scrambled`.
fn place(key: &[u64], key_bits: usize, entries: usize) -> usize {
    if is_direct(key_bits, entries) {
        return key[0] as usize;
    }
    let product = key.iter().rev().fold(0u64, |hash, word| (hash ^ word).wrapping_mul(SCRAMBLE));
    ((product ^ product >> 32).wrapping_mul(SCRAMBLE) >> (entries - 1).leading_zeros()) as usize
}

impl Recursion {
    /// Adds each state that it solves to `work`, and declines once that passes the `budget`. Gives `None` while the source has no such code.
    pub fn worth(
        &mut self,
        source: &mut dyn Source,
        plan: Backwards,
        state: &[u64],
        work: &mut u64,
        budget: u64,
    ) -> Found<Option<i64>> {
        let (words, mut pulse) = (source.words(), Pulse::default());
        loop {
            if self.room(words) == 0 {
                let judged = if plan.sum.is_some() { JUDGED } else { JUDGED_IN_GAME };
                (self.states < judged || self.hits * STATES_PER_HIT >= self.states as u64)
                    .then_some(())
                    .ok_or(Halt::Declined)?;
                self.grow(words)?;
            }
            let fuel = self.room(words).min(budget.checked_sub(*work).ok_or(Halt::Declined)?.saturating_add(1));
            let mut cursor = Cursor { fuel, ..Cursor::default() };
            let paused = source.fused(Job::Recur { plan, state, table: &mut self.table, cursor: &mut cursor });
            (self.states, self.hits) = (self.states + (fuel - cursor.fuel) as usize, self.hits + cursor.count);
            *work += fuel - cursor.fuel;
            match paused {
                Some(Pause::Done) => return Ok(Some(cursor.best)),
                None => return Ok(None),
                Some(Pause::Again) => pulse.beat(1024, self.states, 0)?,
                _ => return Err(limits::poll().map_or_else(Halt::Error, |()| Halt::Declined)),
            }
        }
    }

    fn room(&self, words: Words) -> u64 {
        let entries = self.table.len() / (words.key_width + 1);
        (if is_direct(words.key_bits, entries) { entries } else { entries / 2 - self.states }) as u64
    }

    fn grow(&mut self, words: Words) -> Found<()> {
        let (size, bits) = (words.key_width + 1, words.key_bits);
        let before = self.table.len() / size;
        let wanted = (before * if before < 1 << 18 { 4 } else { 2 }).max(FIRST_ENTRIES);
        let entries = if is_direct(bits, 8 * wanted) { 1 << bits } else { wanted };
        let mut table = limits::filled(0, entries * size).map_err(|_| Halt::Declined)?;
        for entry in self.table.chunks_exact(size).filter(|entry| entry[size - 1] != 0) {
            let mut at = place(&entry[..size - 1], bits, entries);
            while table[at * size + size - 1] != 0 {
                at = (at + 1) & (entries - 1);
            }
            table[at * size..][..size].iter_mut().zip(entry).for_each(|(to, &word)| *to = word);
        }
        self.table = table;
        Ok(())
    }
}
