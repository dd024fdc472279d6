//! Breadth-first search that moves a whole level at once, as bits, while a level has many cells for the maze's size.

use super::wave::{Onward, Wave, number_of};
use super::{CLASSES, Maze, OPEN, open_bits};
use crate::limits;
use crate::search::{Found, Pulse};

/// The bits of a larger maze would not stay in the fastest cache.
const MOST_CELLS: usize = 1 << 16;
const MOST_LEVELS: i64 = 1000;
/// Bits are quicker while a level has a cell for every so many words.
const WORDS_PER_CELL: usize = 12;

impl Maze {
    /// The fewest steps to a cell of a goal class.
    pub fn steps_to(&mut self, starts: Vec<u32>, is_goal: &[bool; CLASSES]) -> Found<Option<i64>> {
        unrolled!(self, |steps| search(&mut self.cells, steps, Wave::new(starts), is_goal))
    }
}

fn search(
    cells: &mut [u8],
    steps: impl AsRef<[isize]>,
    mut wave: Wave,
    is_goal: &[bool; CLASSES],
) -> Found<Option<i64>> {
    let (mut wide, mut depth, mut pulse) = (cells.len() / 64 / WORDS_PER_CELL + 8, 0, Pulse::default());
    while !wave.waiting().is_empty() {
        if wave.waiting().len() > wide && cells.len() <= MOST_CELLS {
            if let Some(more) = as_bits(cells, &steps, wave.waiting(), is_goal)? {
                return Ok(more.map(|more| depth + more));
            }
            wide = usize::MAX;
        }
        pulse.beat(wave.waiting().len(), wave.seen(), depth)?;
        let visit = |class: u8| if is_goal[usize::from(class) % CLASSES] { Onward::Stop } else { Onward::Spread };
        if wave.advance(cells, steps.as_ref(), depth, |arrival| visit(*arrival.cell)).is_some() {
            return Ok(Some(depth));
        }
        depth += 1;
    }
    Ok(None)
}

/// Gives `None` once it has taken about as long as going cell by cell ever could.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn as_bits<S: AsRef<[isize]>>(
    cells: &[u8],
    steps: &S,
    level: &[u32],
    is_goal: &[bool; CLASSES],
) -> Found<Option<Option<i64>>> {
    if level.iter().any(|&entry| is_goal[usize::from(cells[number_of(entry)]) % CLASSES]) {
        return Ok(Some(Some(0)));
    }
    let margin = super::reach(steps.as_ref()) / 64 + 2;
    let size = cells.len().div_ceil(64);
    let mut all = limits::filled(0u64, 4 * (size + margin))?;
    let (open, rest) = all.split_at_mut(size);
    let (goals, rest) = rest.split_at_mut(size);
    let (mut now, mut next) = rest.split_at_mut(size + 2 * margin);
    open.iter_mut().zip(cells.chunks(64)).for_each(|(word, cells)| *word = open_bits(cells));
    for class in (0..OPEN).filter(|&class| is_goal[usize::from(class)]) {
        memchr::memchr_iter(class | OPEN, cells).for_each(|number| goals[number / 64] |= 1 << (number % 64));
    }
    level.iter().map(|&entry| number_of(entry)).for_each(|number| now[margin + number / 64] |= 1 << (number % 64));
    for depth in 1..=MOST_LEVELS {
        limits::poll()?;
        let (arriving, mut any, mut reached) = (&mut next[margin..][..size], 0, 0);
        arriving.fill(0);
        for &step in steps.as_ref() {
            let (from, by) = (&now[margin.wrapping_add_signed(-(step >> 6) - 1)..], (step & 63) as u32);
            // Seen as one shift of two words, this would not be vectorised.
            let back = std::hint::black_box(63 - by) & 63;
            arriving
                .iter_mut()
                .zip(from.iter().zip(&from[1..]))
                .for_each(|(word, (low, high))| *word |= high << by | low >> 1 >> back);
        }
        for ((word, open), goals) in arriving.iter_mut().zip(open.iter_mut()).zip(goals.iter()) {
            *word &= *open;
            *open ^= *word;
            (any, reached) = (any | *word, reached | *word & goals);
        }
        match [any, reached] {
            [_, 1..=u64::MAX] => return Ok(Some(Some(depth))),
            [0, _] => return Ok(Some(None)),
            _ => std::mem::swap(&mut now, &mut next),
        }
    }
    Ok(None)
}
