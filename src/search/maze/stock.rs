//! Breadth-first search of a maze for a walker who carries a small stock, of which more is never worse.
//!
//! A cell is then worth entering again only with more than ever before, so one byte for each cell is enough.

use super::Maze;
use crate::limits;
use crate::search::{Found, Halt, Pulse};

/// What each kind of cell does to one stock. Stocks count from 1, the worst.
#[derive(Clone)]
pub struct Effects {
    /// The stock after entering it, or 0 if that is refused.
    pub after: [u8; 256],
    pub is_goal: [bool; 256],
}

impl Maze {
    /// The fewest steps to a goal. Each start is a cell and a stock, and `effects` has an entry for each stock.
    pub fn steps_with_stock(&self, starts: &[(usize, u8)], effects: &[Effects]) -> Found<Option<i64>> {
        (self.cells.len() < 1 << 24).then_some(()).ok_or(Halt::Declined)?;
        // Each cell's kind, and the best stock that it has been reached with.
        limits::admit::<[u8; 2]>(self.cells.len())?;
        let mut cells: Vec<[u8; 2]> = self.cells.iter().map(|&cell| [cell, 0]).collect();
        starts.iter().for_each(|&(number, stock)| cells[number][1] = cells[number][1].max(stock));
        let starts = starts.iter().map(|&(number, stock)| (number as u32) << 8 | u32::from(stock)).collect();
        unrolled!(self, |steps| spread(&mut cells, steps, starts, effects))
    }
}

fn spread(
    cells: &mut [[u8; 2]],
    steps: impl AsRef<[isize]>,
    mut level: Vec<u32>,
    effects: &[Effects],
) -> Found<Option<i64>> {
    let (steps, mut found, mut pulse, mut seen, mut depth) =
        (steps.as_ref(), Vec::<u32>::new(), Pulse::default(), 0, 0);
    let assert_inside = super::margin_test(cells.len(), steps);

    while !level.is_empty() {
        // Drops those that were bettered within their own level. Nothing here branches on what a cell holds.
        let mut kept = 0;
        for at in 0..level.len() {
            level[kept] = level[at];
            kept += usize::from(cells[level[at] as usize >> 8][1] == level[at] as u8);
        }
        seen += kept;
        pulse.beat(kept, seen, depth)?;
        found.clear();
        limits::reserve(&mut found, kept * steps.len())?;
        let (out, mut count) = (found.as_mut_ptr(), 0);
        for &entry in &level[..kept] {
            let (number, effects) = (entry as usize >> 8, &effects[usize::from(entry as u8) - 1]);
            assert_inside(number);
            if effects.is_goal[usize::from(cells[number][0])] {
                return Ok(Some(depth));
            }
            for &step in steps {
                let next = number.wrapping_add_signed(step);
                // SAFETY: the assertion keeps `next` among the cells.
                let [kind, best] = unsafe { cells.get_unchecked_mut(next) };
                let stock = effects.after[usize::from(*kind)];
                // SAFETY: `found` has room for every step.
                unsafe { out.add(count).write((next as u32) << 8 | u32::from(stock)) };
                count += usize::from(stock > *best);
                *best = stock.max(*best);
            }
        }
        // SAFETY: the first `count` entries have just been written.
        unsafe { found.set_len(count) };
        std::mem::swap(&mut level, &mut found);
        depth += 1;
    }
    Ok(None)
}
