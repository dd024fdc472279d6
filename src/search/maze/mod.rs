//! Searches of a grid in which a step's cost depends only on the class of the cell that it enters.
//!
//! The first way to a cell is then the cheapest, so one byte holds both a cell's class and whether it is still open.

/// Evaluates `$search` with `$steps` as an array where it can, since that lets their loop be unrolled.
macro_rules! unrolled {
    ($maze:expr, |$steps:ident| $search:expr) => {
        if let Ok($steps) = <[isize; 4]>::try_from(&$maze.steps[..]) {
            $search
        } else if let Ok($steps) = <[isize; 6]>::try_from(&$maze.steps[..]) {
            $search
        } else {
            let $steps = &$maze.steps[..];
            $search
        }
    };
}

mod classes;
mod detours;
mod fill;
mod landmarks;
mod levels;
mod stock;
mod wave;

pub use classes::Census;
pub use landmarks::Landmarks;
pub use stock::Effects;
pub use wave::{Arrival, Onward};

use super::{Found, Halt, Pulse};
use wave::Wave;

/// The bit of a cell that may still be entered. The others are its class.
pub const OPEN: u8 = 0x80;
pub const CLASSES: usize = OPEN as usize;

#[derive(Clone)]
pub struct Maze {
    /// Laid out in a frame, whose margin is not open.
    pub cells: Vec<u8>,
    steps: Vec<isize>,
}

/// What it costs to enter a cell.
pub enum Costs {
    Equal(i64),
    /// With the least and the greatest, if there is no third cost.
    ByClass(Box<[u16; CLASSES]>, Option<[usize; 2]>),
}

impl Costs {
    /// From the cost of each class that can be entered.
    pub fn new(costs: &[(u8, i64)]) -> Found<Costs> {
        let mut table = [0; CLASSES];
        for &(class, cost) in costs {
            table[usize::from(class)] = u16::try_from(cost).map_err(|_| Halt::Declined)?;
        }
        let mut distinct: Vec<i64> = costs.iter().map(|class| class.1).collect();
        distinct.sort_unstable();
        distinct.dedup();
        Ok(match distinct[..] {
            [] => Costs::Equal(0),
            [only] => Costs::Equal(only),
            [least, most] => Costs::ByClass(Box::new(table), Some([least as usize, most as usize])),
            _ => Costs::ByClass(Box::new(table), None),
        })
    }
}

/// How far the longest step goes, in cells.
#[inline]
fn reach(steps: &[isize]) -> usize {
    steps.iter().map(|step| step.unsigned_abs()).max().unwrap_or(0)
}

/// A test that panics unless every step from a cell stays among so many cells.
#[inline]
fn margin_test(cells: usize, steps: &[isize]) -> impl Fn(usize) + use<> {
    let (reach, inside) = (reach(steps), cells.saturating_sub(2 * reach(steps)));
    move |number| assert!(number.wrapping_sub(reach) < inside, "an open cell lies inside the margin")
}

/// Which of up to 64 cells are open.
#[inline]
fn open_bits(cells: &[u8]) -> u64 {
    let of_eight = |cells: &[u8; 8]| {
        (u64::from_le_bytes(*cells) & 0x8080_8080_8080_8080).wrapping_mul(0x0002_0408_1020_4081) >> 56
    };
    let (eights, rest) = cells.as_chunks();
    let last = rest.iter().rfold(0, |bits, cell| bits << 1 | u64::from(cell / OPEN));
    eights.iter().rfold(last, |bits, eight| bits << 8 | of_eight(eight))
}

impl Maze {
    pub fn new(cells: Vec<u8>, steps: Vec<isize>) -> Option<Maze> {
        (cells.len() < 1 << wave::CELL_BITS && steps.len() <= wave::MOST_STEPS).then_some(Maze { cells, steps })
    }

    pub fn has_steps_of(&self, other: &Maze) -> bool {
        let covers = |a: &Maze, b: &Maze| b.steps.iter().all(|step| a.steps.contains(step));
        covers(self, other) && covers(other, self)
    }

    /// Whether the same cells are open in both, but for some exceptions.
    pub fn is_open_like(&self, other: &Maze, exceptions: &foldhash::HashSet<u32>) -> bool {
        let blocks = self.cells.chunks(64).zip(other.cells.chunks(64)).zip((0..).step_by(64));
        let mut differing = blocks.filter(|((a, b), _)| a.iter().zip(*b).fold(0, |all, (a, b)| all | (a ^ b)) >= OPEN);
        self.cells.len() == other.cells.len()
            && differing.all(|((a, b), first)| {
                a.iter().zip(b).zip(first..).all(|((a, b), number)| a ^ b < OPEN || exceptions.contains(&number))
            })
    }

    pub fn steps(&self) -> &[isize] {
        &self.steps
    }

    /// The open cells of the classes that are wanted.
    pub fn cells_of(&self, is_wanted: &[bool; CLASSES]) -> impl Iterator<Item = usize> {
        let classes = (0..OPEN).filter(|&class| is_wanted[usize::from(class)]);
        classes.flat_map(|class| memchr::memchr_iter(class | OPEN, &self.cells))
    }

    /// Closes the cells, and keeps those that were open.
    pub fn claim(&mut self, numbers: &mut Vec<u32>) {
        numbers.retain(|&number| {
            let cell = &mut self.cells[number as usize];
            std::mem::replace(cell, *cell % OPEN) >= OPEN
        });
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
        let (cells, start) = (&mut self.cells, Wave::new(starts));
        match *costs {
            Costs::Equal(step) => unrolled!(self, |steps| race(cells, steps, None, start, step, visit)),
            Costs::ByClass(ref table, two) => unrolled!(self, |steps| by_class(cells, steps, start, table, two, visit)),
        }
    }

    /// A search with steps of cost 1, in which a cell is lost to a rival that can be there as early. The rival takes
    /// the same steps, so from a cell that it reaches second it could never get ahead: each cell is visited once.
    pub fn race(
        &mut self,
        rival: Vec<u32>,
        starts: Vec<u32>,
        visit: impl FnMut(Arrival) -> Onward,
    ) -> Found<Option<(usize, i64)>> {
        let (rival, start) = (Some(Wave::new(rival)), Wave::new(starts));
        unrolled!(self, |steps| race(&mut self.cells, steps, rival, start, 1, visit))
    }

    /// Sets the mark of each cell that `starts` reach to one more than its number of steps, and counts them.
    /// It heeds no limit, since it takes no longer than making the maze does, to within a constant.
    pub fn mark(&mut self, starts: Vec<u32>, marks: &mut [u32]) -> usize {
        let (mut wave, mut mark) = (Wave::new(starts), 0);
        unrolled!(self, |steps| while !wave.waiting().is_empty() {
            mark += 1;
            wave.advance(&mut self.cells, steps.as_ref(), 0, |arrival| {
                (marks[arrival.number] = mark, Onward::Spread).1
            });
        });
        wave.seen()
    }
}

#[inline(never)]
fn race(
    cells: &mut [u8],
    steps: impl AsRef<[isize]>,
    mut rival: Option<Wave>,
    mut wave: Wave,
    step: i64,
    mut visit: impl FnMut(Arrival) -> Onward,
) -> Found<Option<(usize, i64)>> {
    let (mut cost, mut pulse) = (0, Pulse::default());
    while !wave.waiting().is_empty() {
        if let Some(rival) = &mut rival {
            rival.advance(cells, steps.as_ref(), cost, |_| Onward::Spread);
        }
        pulse.beat(wave.waiting().len(), wave.seen(), cost)?;
        if let Some(number) = wave.advance(cells, steps.as_ref(), cost, &mut visit) {
            return Ok(Some((number, cost)));
        }
        cost += step;
    }
    Ok(None)
}

#[inline(never)]
fn by_class(
    cells: &mut [u8],
    steps: impl AsRef<[isize]>,
    mut wave: Wave,
    table: &[u16; CLASSES],
    two: Option<[usize; 2]>,
    mut visit: impl FnMut(Arrival) -> Onward,
) -> Found<Option<(usize, i64)>> {
    let mask = (table.iter().max().map_or(0, |&most| usize::from(most)) + 1).next_power_of_two() - 1;
    let (mut ring, mut pulse, mut cost, mut last) = (vec![Vec::new(); mask + 1], Pulse::default(), 0, 0);
    loop {
        pulse.beat(wave.waiting().len() + 1, wave.seen(), cost as i64)?;
        if let Some(number) = wave.advance(cells, steps.as_ref(), cost as i64, &mut visit) {
            return Ok(Some((number, cost as i64)));
        }
        let price = |number: usize| usize::from(table[usize::from(cells[number]) % CLASSES]);
        last = if wave.waiting().is_empty() { last } else { cost + mask };
        if let Some([least @ (0 | 1), most]) = two {
            // The cheap cells stay in the wave.
            wave.set_aside(&mut ring[(cost + most) & mask], |number| price(number) == most);
            if least == 0 && !wave.waiting().is_empty() {
                continue;
            }
        } else {
            wave.drain(|number, entry| ring[(cost + price(number)) & mask].push(entry));
            cost = cost.wrapping_sub(usize::from(!ring[cost & mask].is_empty()));
        }
        cost = cost.wrapping_add(1);
        while wave.waiting().is_empty() && ring[cost & mask].is_empty() && cost <= last {
            cost += 1;
        }
        if cost > last {
            return Ok(None);
        }
        wave.join(&mut ring[cost & mask]);
    }
}
