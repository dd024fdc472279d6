//! Searches of a grid in which a step's cost depends only on the class of the cell that it enters.
//!
//! The first way to a cell is then the cheapest, so one byte holds both a cell's class and whether it is still open.

mod classes;
mod landmarks;

pub use classes::Census;
pub use landmarks::Landmarks;

use super::{Found, Halt, Pulse};
use crate::limits;

/// The bit of a cell that may still be entered. The others are its class.
pub const OPEN: u8 = 0x80;
pub const CLASSES: usize = OPEN as usize;
/// An entry of a queue is a cell, under the number of the step that entered it.
const CELL_BITS: u32 = 28;
const MOST_STEPS: usize = 15;

#[derive(Clone)]
pub struct Maze {
    /// Laid out in a frame, whose margin is not open.
    pub cells: Vec<u8>,
    steps: Vec<isize>,
}

/// What it costs to enter a cell.
pub enum Costs {
    Equal(i64),
    ByClass(Box<[u16; CLASSES]>),
}

/// What a search does with a cell that it has reached.
pub enum Onward {
    Spread,
    Leave,
    Stop,
}

pub struct Arrival<'a> {
    pub number: usize,
    pub cost: i64,
    /// Its class, which the search no longer needs.
    pub cell: &'a mut u8,
    /// Which step entered it, from 1, or 0 for a start.
    pub step: u8,
}

impl Costs {
    /// From the cost of each class that can be entered.
    pub fn new(costs: &[(u8, i64)]) -> Found<Costs> {
        let mut table = [0; CLASSES];
        for &(class, cost) in costs {
            table[usize::from(class)] = u16::try_from(cost).map_err(|_| Halt::Declined)?;
        }
        Ok(match costs.windows(2).all(|pair| pair[0].1 == pair[1].1) {
            true => Costs::Equal(costs.first().map_or(0, |first| first.1)),
            false => Costs::ByClass(Box::new(table)),
        })
    }
}

impl Maze {
    pub fn new(cells: Vec<u8>, steps: Vec<isize>) -> Option<Maze> {
        (cells.len() < 1 << CELL_BITS && steps.len() <= MOST_STEPS).then_some(Maze { cells, steps })
    }

    pub fn wall_off(&mut self, class: u8) {
        self.cells.iter_mut().for_each(|cell| *cell = if *cell == OPEN | class { 0 } else { *cell });
    }

    /// The cells of the path to `last`, where each cell has been overwritten with the step that entered it.
    pub fn path_to(&self, last: usize) -> Vec<u64> {
        let before =
            |&at: &usize| Some(at.wrapping_sub(self.steps[usize::from(self.cells[at].checked_sub(1)?)] as usize));
        let mut path: Vec<u64> = std::iter::successors(Some(last), before).map(|at| at as u64).collect();
        path.reverse();
        path
    }

    /// Visits the cells that `starts` reach, cheapest first. With equal costs that is the order of the tie-break.
    /// Gives the cell at which `visit` stopped, and its cost. A start that is open can be entered once more.
    pub fn search(
        &mut self,
        starts: Vec<u32>,
        costs: &Costs,
        visit: impl FnMut(Arrival) -> Onward,
    ) -> Found<Option<(usize, i64)>> {
        // A known number of steps lets their loop be unrolled.
        match self.steps[..] {
            [a, b, c, d] => spread(&mut self.cells, [a, b, c, d], starts, costs, visit),
            [a, b, c, d, e, f] => spread(&mut self.cells, [a, b, c, d, e, f], starts, costs, visit),
            _ => spread(&mut self.cells, &self.steps, starts, costs, visit),
        }
    }
}

fn spread(
    cells: &mut [u8],
    steps: impl AsRef<[isize]>,
    mut now: Vec<u32>,
    costs: &Costs,
    mut visit: impl FnMut(Arrival) -> Onward,
) -> Found<Option<(usize, i64)>> {
    let steps = steps.as_ref();
    let reach = steps.iter().map(|step| step.unsigned_abs()).max().unwrap_or(0);
    let inside = cells.len().saturating_sub(2 * reach);
    let dearest =
        if let Costs::ByClass(table) = costs { table.iter().max().map(|&most| usize::from(most)) } else { None };
    let mut ring = vec![Vec::new(); dearest.map_or(0, |dearest| (dearest + 1).next_power_of_two())];
    let (mut found, mut cost, mut waiting, mut seen, mut pulse) = (Vec::with_capacity(240), 0, 0, 0, Pulse::default());
    while !now.is_empty() {
        found.clear();
        limits::reserve(&mut found, now.len() * steps.len() + 1)?;
        let (out, mut count): (*mut u32, _) = (found.as_mut_ptr(), 0);
        for &entry in &now {
            let number = (entry % (1 << CELL_BITS)) as usize;
            assert!(number.wrapping_sub(reach) < inside, "an open cell lies inside the margin");
            match visit(Arrival { number, cost, cell: &mut cells[number], step: (entry >> CELL_BITS) as u8 }) {
                Onward::Spread => {}
                Onward::Leave => continue,
                Onward::Stop => return Ok(Some((number, cost))),
            }
            for (&step, which) in steps.iter().zip(1u32..) {
                let next = number.wrapping_add_signed(step);
                // SAFETY: the assertion keeps `next` among the cells, and `found` has room for every step.
                let cell = unsafe {
                    out.add(count).write(next as u32 + (which << CELL_BITS));
                    cells.get_unchecked_mut(next)
                };
                // Without a branch, which no processor could predict.
                count += usize::from(*cell / OPEN);
                *cell %= OPEN;
            }
        }
        // SAFETY: the first `count` entries have just been written.
        unsafe { found.set_len(count) };
        seen += count;
        pulse.beat(now.len(), seen, cost)?;
        match costs {
            Costs::Equal(step) => {
                cost += step;
                std::mem::swap(&mut now, &mut found);
            }
            Costs::ByClass(table) => {
                let mask = ring.len() - 1;
                for &entry in &found {
                    let class = usize::from(cells[(entry % (1 << CELL_BITS)) as usize]) % CLASSES;
                    ring[(cost as usize + usize::from(table[class])) & mask].push(entry);
                }
                waiting += count;
                while waiting > 0 && ring[cost as usize & mask].is_empty() {
                    cost += 1;
                }
                now.clear();
                std::mem::swap(&mut now, &mut ring[cost as usize & mask]);
                waiting -= now.len();
            }
        }
    }
    Ok(None)
}
