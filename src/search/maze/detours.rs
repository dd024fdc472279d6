//! The fewest steps between two cells, found by the number of steps that lead the wrong way, 64 cells at a time.
//!
//! Sound when the steps go one cell either way along each axis. One way along each is then *straight*, and a path is
//! longer than the distance between its ends by twice its number of other steps, its *detours*. Where there is room,
//! few are needed, and all that straight steps reach is found in one sweep.

use super::fill::{moved, runs_down, runs_up};
use super::{Maze, OPEN, open_bits};
use crate::limits;
use crate::search::{Found, Halt, Pulse};
use std::collections::VecDeque;

/// A smaller maze is searched quickly enough as a whole.
const LEAST_CELLS: usize = 1 << 16;
/// The search gives up after one word for so many cells, which adds little to one that goes cell by cell.
const CELLS_PER_VISIT: usize = 32;

/// 64 cells.
#[derive(Clone, Copy, Default)]
struct Word {
    unreached: u64,
    /// Those that wait, with the present number of detours and with one more.
    now: u64,
    later: u64,
    /// Those that an odd number of detours has reached.
    odd: u64,
}

/// A finished search, which went from the goal to the start.
pub struct Detours<'a> {
    maze: &'a Maze,
    straight: &'a [isize],
    words: Vec<Word>,
    margin: usize,
    /// `None` if there is no path.
    pub count: Option<usize>,
}

impl Maze {
    pub fn is_worth_detours(&self) -> bool {
        self.cells.len() >= LEAST_CELLS
    }

    /// `straight` has the step along each axis that leads from the goal towards the start.
    pub fn detours<'a>(&'a self, start: usize, goal: usize, straight: &'a [isize]) -> Found<Detours<'a>> {
        // The words lie inside a margin that no step crosses.
        let margin = super::reach(&self.steps) / 64 + 2;
        let mut words = limits::filled(Word::default(), self.cells.len().div_ceil(64) + 2 * margin)?;
        words[margin..]
            .iter_mut()
            .zip(self.cells.chunks(64))
            .for_each(|(word, cells)| word.unreached = open_bits(cells));
        let [(start_word, start_bit), (goal_word, goal_bit)] =
            [start, goal].map(|cell| (margin + cell / 64, 1 << (cell % 64)));
        words[start_word].unreached |= start_bit;
        words[goal_word].later = goal_bit;
        let (mut waiting, mut later, mut pulse) = (VecDeque::new(), vec![goal_word], Pulse::default());
        let (mut visits, (goes_up, goes_down)) = (0, (straight.contains(&1), straight.contains(&-1)));
        for count in 0.. {
            for at in later.drain(..) {
                words[at].now = std::mem::take(&mut words[at].later) & words[at].unreached;
                waiting.extend(Some(at).filter(|_| words[at].now != 0));
            }
            if waiting.is_empty() {
                break;
            }
            while let Some(at) = waiting.pop_front() {
                visits += 1;
                pulse.beat(1, visits, 0)?;
                if visits > 64 + self.cells.len() / CELLS_PER_VISIT {
                    return Err(Halt::Declined);
                }
                let word = &mut words[at];
                let bits = match std::mem::take(&mut word.now) {
                    seeds if goes_up => runs_up(seeds, word.unreached),
                    seeds if goes_down => runs_down(seeds, word.unreached),
                    seeds => seeds,
                };
                (word.unreached, word.odd) = (word.unreached ^ bits, word.odd | if count % 2 == 1 { bits } else { 0 });
                for &step in straight {
                    for (to, bits) in moved(at, bits, step) {
                        let (bits, word) = (bits & words[to].unreached, &mut words[to]);
                        waiting.extend(Some(to).filter(|_| word.now == 0 && bits != 0));
                        word.now |= bits;
                    }
                    for (to, bits) in moved(at, bits, -step) {
                        let (bits, word) = (bits & words[to].unreached, &mut words[to]);
                        later.extend(Some(to).filter(|_| word.later == 0 && bits != 0));
                        word.later |= bits;
                    }
                }
            }
            if words[start_word].unreached & start_bit == 0 {
                return Ok(Detours { maze: self, straight, words, margin, count: Some(count) });
            }
        }
        Ok(Detours { maze: self, straight, words, margin, count: None })
    }
}

impl Detours<'_> {
    /// The cells of the path from the start that always takes the first step that it can.
    pub fn path(&self, start: usize, moves: usize) -> Vec<u64> {
        let onward = |&(cell, is_odd): &(usize, bool)| {
            self.maze.steps.iter().find_map(|&step| {
                // The detours of two neighbours differ by one at the most.
                let (next, is_odd) = (cell.wrapping_add_signed(step), is_odd ^ self.straight.contains(&step));
                let (word, bit) = (self.words[self.margin + next / 64], 1 << (next % 64));
                let fits =
                    self.maze.cells[next] >= OPEN && word.unreached & bit == 0 && (word.odd & bit != 0) == is_odd;
                fits.then_some((next, is_odd))
            })
        };
        let stops = std::iter::successors(self.count.map(|count| (start, count % 2 == 1)), onward);
        stops.take(moves + 1).map(|(cell, _)| cell as u64).collect()
    }
}
