//! DP over states that lie on lines, a stretch of one line at a time.
//!
//! Sound when every move leads to a later line, except that `CHANCE` may stay where it is. A first pass finds the span of each line that moves may reach, and
//! a second solves all the states in those spans, last line first. Some of them may not be reached after all, so any
//! trouble makes the search decline.

mod odds;
mod totals;

pub use odds::value;
pub use totals::total;

use super::lanes::Lanes;
use super::{Before, Found, Halt, Player, Pulse};
use crate::limits;
use std::collections::VecDeque;
use std::ops::Range;

/// Stands for "no way", or for too many ways. Totals stay under a quarter of it.
const FAR: i64 = 1 << 61;
/// A step may pass so many lines.
const MOST_LINES: i64 = 16;

/// Describing a stretch takes as long as solving this many of its states.
const STATES_PER_STRETCH: u64 = 128;

/// What one move does to the states of a stretch.
pub struct Step {
    pub lines: i64,
    pub places: i64,
    pub cost: Lanes,
    pub odds: Lanes,
    pub allowed: Lanes,
}

impl Step {
    fn stays(&self) -> bool {
        (self.lines, self.places) == (0, 0)
    }
}

/// Neighbouring states that all have the same steps.
pub struct Stretch {
    pub length: usize,
    /// Whether a path can end in a state, and what that pays.
    pub ends: Lanes,
    pub pays: Lanes,
    pub turn: Player,
    pub steps: Vec<Step>,
}

pub trait Lattice {
    /// A stretch from the first of `places` on, which holds at least that one. Unless `is_filled`, its lanes that
    /// differ may be left empty.
    fn stretch(&mut self, line: i64, places: Range<i64>, is_filled: bool) -> Found<Stretch>;
    /// Whether to solve it even where the stretches are too short to pay.
    fn is_eager(&self) -> bool;
}

/// The lines after a stretch, nearest first and each with its first place, and the stretch's own first place.
#[derive(Clone, Copy)]
struct Beyond<'a>(&'a VecDeque<(i64, Vec<i64>)>, i64);

impl<'a> Beyond<'a> {
    /// The cells of the line that a step leads to, and where among them it takes the first state.
    fn of(self, step: &Step) -> (&'a [i64], i64) {
        let (first, row) = &self.0[step.lines as usize - 1];
        (row, self.1 + step.places - first)
    }
}

type Fill<'a> = &'a dyn Fn(&mut [i64], &Stretch, Beyond) -> Found<()>;

/// The cell of the state at a line and a place, unless a step passes more than `most_places`.
fn solve(lattice: &mut dyn Lattice, start: [i64; 2], most_places: i64, before: Before, fill: Fill) -> Found<i64> {
    let stretches = chart(lattice, start, most_places, before)?;
    let mut rows = VecDeque::from(vec![(0, Vec::new()); MOST_LINES as usize + 1]);
    let (mut largest, mut pulse, mut work) = (0u64, Pulse::default(), 0);
    for (line, edges) in stretches.iter().enumerate().rev() {
        let mut row = rows.pop_back().unwrap_or_default().1;
        let (first, size) =
            edges.first().zip(edges.last()).map_or((0, 0), |(first, last)| (*first, (last - first) as usize));
        let more = size.saturating_sub(row.len());
        limits::reserve(&mut row, more).map_err(|_| Halt::Declined)?;
        row.resize(size, 0);
        let mut dearest = 0;
        for pair in edges.windows(2) {
            let stretch = lattice.stretch(start[0] + line as i64, pair[0]..pair[1], true)?;
            dearest = stretch
                .steps
                .iter()
                .map(|step| step.cost.largest())
                .fold(dearest.max(stretch.pays.largest()), u64::max);
            if largest.saturating_add(dearest) > FAR as u64 / 4 || stretch.length as i64 != pair[1] - pair[0] {
                return Err(Halt::Declined);
            }
            fill(&mut row[(pair[0] - first) as usize..][..stretch.length], &stretch, Beyond(&rows, pair[0]))?;
        }
        (largest, work) = (largest + dearest, work + size);
        pulse.beat(size, work, line as i64)?;
        rows.push_front((first, row));
    }
    Ok(rows[0].1[0])
}

/// For each line, where its stretches begin and where the last ends.
fn chart(
    lattice: &mut dyn Lattice,
    [first, place]: [i64; 2],
    most_places: i64,
    before: Before,
) -> Found<Vec<Vec<i64>>> {
    let (mut spans, mut lines) = (VecDeque::from([Some((place, place + 1))]), Vec::new());
    let (mut cells, mut told, mut stretches, mut pulse) = (0, 1, 0, Pulse::default());
    while let Some(span) = spans.pop_front() {
        let (mut edges, (mut next, end)) = (Vec::from_iter(span.map(|span| span.0)), span.unwrap_or_default());
        while next < end {
            let line = first + lines.len() as i64;
            let mut stretch = lattice.stretch(line, next..end, false)?;
            if stretch.steps.iter().any(|step| !step.allowed.is(1)) {
                stretch = lattice.stretch(line, next..next + stretch.length as i64, true)?;
            }
            for (step, allowed) in
                stretch.steps.iter().filter_map(|step| Some((step, step.allowed.span(stretch.length)?)))
            {
                if step.stays() && stretch.turn == Player::Chance {
                    continue;
                }
                if !(1..=MOST_LINES).contains(&step.lines) || step.places.abs() > most_places {
                    return Err(Halt::Declined);
                }
                spans.resize(spans.len().max(step.lines as usize), None);
                let (low, high) = (next + step.places + allowed.start as i64, next + step.places + allowed.end as i64);
                let span = spans[step.lines as usize - 1].get_or_insert((low, high));
                *span = (low.min(span.0), high.max(span.1));
            }
            (next, cells, stretches) = (next + stretch.length as i64, cells + stretch.length as u64, stretches + 1);
            edges.push(next);
            if stretches > 2048 + cells / STATES_PER_STRETCH {
                return Err(Halt::Declined);
            }
            if cells >= 16 * told {
                told = cells;
                before(cells)?;
            }
        }
        pulse.beat(64, cells as usize, lines.len() as i64)?;
        limits::push(&mut lines, edges)?;
    }
    if cells < stretches * STATES_PER_STRETCH && !lattice.is_eager() {
        return Err(Halt::Declined);
    }
    before(cells).map(|()| lines)
}
