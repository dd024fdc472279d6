//! Which cells of a maze can be reached at all, found 64 cells at a time.

use super::{Maze, open_bits};
use crate::limits;
use crate::search::{Found, Pulse};

/// The seeds, and the `open` bits above them in the same runs.
#[inline]
pub(super) fn runs_up(seeds: u64, open: u64) -> u64 {
    seeds | (open.wrapping_add(seeds) ^ open) & open
}

#[inline]
pub(super) fn runs_down(mut seeds: u64, mut open: u64) -> u64 {
    for by in [1, 2, 4, 8, 16, 32] {
        seeds |= seeds >> by & open;
        open &= open >> by;
    }
    seeds
}

/// The two words to which a step takes the bits of one, and what each gets.
#[inline]
pub(super) fn moved(at: usize, bits: u64, step: isize) -> [(usize, u64); 2] {
    let (to, moved) = (at.wrapping_add_signed(step >> 6), u128::from(bits) << (step & 63));
    [(to, moved as u64), (to + 1, (moved >> 64) as u64)]
}

impl Maze {
    /// A bit for each cell that the `starts` reach, which must be open.
    pub fn fill(&self, starts: &[u32]) -> Found<Vec<u64>> {
        let has_rows = self.steps.contains(&1) && self.steps.contains(&-1);
        // The words lie inside a margin that no step crosses.
        let (margin, size) = (super::reach(&self.steps) / 64 + 2, self.cells.len().div_ceil(64));
        // For each word: its open cells that have not been spread from, and those of them that are reached.
        let (mut words, mut reached) = (limits::filled([0u64; 2], size + 2 * margin)?, limits::filled(0, size)?);
        words[margin..].iter_mut().zip(self.cells.chunks(64)).for_each(|(word, cells)| word[0] = open_bits(cells));
        // A word waits at most once at a time, so the ring never fills.
        let (mut ring, mut head, mut tail) = (limits::filled(0u32, (size + 1).next_power_of_two())?, 0, 0);
        let (mask, mut pulse) = (ring.len() - 1, Pulse::default());
        let reach = |words: &mut [[u64; 2]], ring: &mut [u32], tail: &mut usize, at: usize, bits: u64| {
            let [open, seeds] = &mut words[at];
            ring[*tail & mask] = at as u32;
            *tail += usize::from((*seeds == 0) & (bits & *open != 0));
            *seeds |= bits & *open;
        };
        starts.iter().for_each(|&start| {
            reach(&mut words, &mut ring, &mut tail, margin + start as usize / 64, 1 << (start % 64))
        });
        while head < tail {
            pulse.beat(1, head, 0)?;
            let at = ring[head & mask] as usize;
            let [open, seeds] = words[at];
            let bits = if has_rows { runs_up(seeds, open) | runs_down(seeds, open) } else { seeds };
            (words[at], reached[at - margin], head) = ([open ^ bits, 0], reached[at - margin] | bits, head + 1);
            for &step in &self.steps {
                moved(at, bits, step)
                    .into_iter()
                    .for_each(|(to, bits)| reach(&mut words, &mut ring, &mut tail, to, bits));
            }
        }
        Ok(reached)
    }
}
