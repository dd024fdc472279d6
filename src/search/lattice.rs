//! DP over states that lie on lines, a stretch of one line at a time.
//!
//! Sound when every move leads to a later line. A first pass finds the span of each line that moves may reach, and
//! a second solves all the states in those spans, last line first. Some of them may not be reached after all, so any
//! trouble makes the search decline.

use super::lanes::{Lane, Lanes, opened};
use super::memo::Aim;
use super::{Before, Found, Halt, Pulse};
use crate::limits;
use std::collections::VecDeque;
use std::ops::Range;

/// Stands for "no way", or for too many ways. Totals stay under a quarter of it.
const FAR: i64 = 1 << 61;
/// Longer steps would leave most of a span unreached.
const LONGEST_STEP: i64 = 16;
/// Describing a stretch takes as long as solving this many of its states.
const STATES_PER_STRETCH: u64 = 128;
/// So many cells stay in the processor's first cache while every move updates them.
const BLOCK: usize = 1024;

/// What one move does to the states of a stretch.
pub struct Step {
    pub lines: i64,
    pub places: i64,
    pub cost: Lanes,
    pub allowed: Lanes,
}

/// Neighbouring states that all have the same steps.
pub struct Stretch {
    pub length: usize,
    /// Whether a path can end in a state, and what that pays.
    pub ends: Lanes,
    pub pays: Lanes,
    pub is_turn_of_max: bool,
    pub steps: Vec<Step>,
}

pub trait Lattice {
    /// A stretch from the first of `places` on, which holds at least that one. Unless `is_filled`, its lanes that
    /// differ may be left empty.
    fn stretch(&mut self, line: i64, places: Range<i64>, is_filled: bool) -> Found<Stretch>;
    /// Whether to solve it even where the stretches are too short to pay.
    fn is_eager(&self) -> bool;
}

/// The count or the best cost from the state at a line and a place.
pub fn solve(lattice: &mut dyn Lattice, start: [i64; 2], aim: Aim, before: Before) -> Found<Option<i64>> {
    let stretches = chart(lattice, start, before)?;
    // The lines that a step can reach, nearest first, each with its first place.
    let mut rows = VecDeque::from(vec![(0, Vec::new()); LONGEST_STEP as usize + 1]);
    let (mut largest, mut pulse, mut work) = (0u64, Pulse::default(), 0);
    for (line, edges) in stretches.iter().enumerate().rev() {
        let mut row = rows.pop_back().unwrap_or_default().1;
        let (first, size) =
            edges.first().zip(edges.last()).map_or((0, 0), |(first, last)| (*first, (last - first) as usize));
        limits::reserve(&mut row, size)?;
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
            fill(&mut row[(pair[0] - first) as usize..][..stretch.length], &stretch, aim, |step| {
                let (first, row) = &rows[step.lines as usize - 1];
                (row, pair[0] + step.places - first)
            })?;
        }
        (largest, work) = (largest + dearest, work + size);
        pulse.beat(size, work, line as i64)?;
        rows.push_front((first, row));
    }
    match (aim, rows[0].1[0]) {
        (Aim::Count(0), FAR) => Err(Halt::Declined),
        (Aim::Count(_), count) => Ok(Some(count)),
        (_, total) => Ok((total.abs() < FAR / 2).then_some(total)),
    }
}

/// For each line, where its stretches begin and where the last ends.
fn chart(lattice: &mut dyn Lattice, [first, place]: [i64; 2], before: Before) -> Found<Vec<Vec<i64>>> {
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
                if !(1..=LONGEST_STEP).contains(&step.lines) || step.places.abs() > LONGEST_STEP {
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

/// How the worths of some paths make one.
#[derive(Clone, Copy)]
struct Algebra<F> {
    join: F,
    /// The worth of no path, and that of the empty one.
    nothing: i64,
    ended: i64,
    has_costs: bool,
}

/// `beyond` gives the worths on the line that a step leads to, and where among them it takes the first cell.
fn fill<'r>(cells: &mut [i64], stretch: &Stretch, aim: Aim, beyond: impl Fn(&Step) -> (&'r [i64], i64)) -> Found<()> {
    fn counting<F>(join: F) -> Algebra<F> {
        Algebra { join, nothing: 0, ended: 1, has_costs: false }
    }
    fn costing<F>(join: F, nothing: i64) -> Algebra<F> {
        Algebra { join, nothing, ended: 0, has_costs: true }
    }
    match aim {
        Aim::Count(0) => fold(cells, stretch, beyond, counting(|old: i64, more: i64| (old + more).min(FAR))),
        Aim::Count(modulus) => {
            let modulus = Some(modulus as i64).filter(|modulus| (2..FAR).contains(modulus)).ok_or(Halt::Declined)?;
            fold(
                cells,
                stretch,
                beyond,
                counting(|old, more| old + more - if old + more >= modulus { modulus } else { 0 }),
            )
        }
        _ if aim == Aim::Dearest || stretch.is_turn_of_max => fold(cells, stretch, beyond, costing(i64::max, -FAR)),
        _ => fold(cells, stretch, beyond, costing(i64::min, FAR)),
    }
    let goes_on = stretch.ends.is(1) || stretch.steps.iter().any(|step| step.allowed.is(1));
    let is_stuck = aim == Aim::Game && !goes_on && cells.iter().any(|cell| cell.abs() >= FAR / 2);
    if is_stuck { Err(Halt::Declined) } else { Ok(()) }
}

/// Joins the worth of ending with that of each step.
fn fold<'r>(
    cells: &mut [i64],
    stretch: &Stretch,
    beyond: impl Fn(&Step) -> (&'r [i64], i64),
    Algebra { join, nothing, ended, has_costs }: Algebra<impl Fn(i64, i64) -> i64 + Copy>,
) {
    let priced = |cost| if has_costs { cost } else { &Lanes::Same(0) };
    let spans: Vec<_> = stretch.steps.iter().filter_map(|step| Some((step, step.allowed.span(cells.len())?))).collect();
    for first in (0..cells.len()).step_by(BLOCK) {
        let block = first..cells.len().min(first + BLOCK);
        let mut is_blank = stretch.ends.is(0) && spans.first().is_some_and(|(step, _)| step.allowed.is(1));
        if !is_blank {
            let (pays, ends) = (priced(&stretch.pays), &stretch.ends);
            opened!(pays ends; offer(cells, block.clone(), ended, pays, ends, nothing, |_, new| new));
        }
        for (step, span) in &spans {
            let (places, (row, shift)) = (block.start.max(span.start)..block.end.min(span.end), beyond(step));
            if places.is_empty() {
                continue;
            }
            let (beyond, cost, allowed) =
                (&row[(places.start as i64 + shift) as usize..], priced(&step.cost), &step.allowed);
            match std::mem::take(&mut is_blank) {
                true => opened!(cost; offer(cells, places, beyond, cost, 1, nothing, |_, new| new)),
                false => opened!(cost allowed; offer(cells, places, beyond, cost, allowed, nothing, join)),
            }
        }
    }
}

/// `beyond` starts with the worth for the first of the places.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn offer<B: Lane, C: Lane, A: Lane, F: Fn(i64, i64) -> i64>(
    cells: &mut [i64],
    places: Range<usize>,
    beyond: B,
    cost: C,
    allowed: A,
    nothing: i64,
    join: F,
) {
    let cells = &mut cells[places.clone()];
    let (beyond, cost, allowed) = (beyond.part(0..places.len()), cost.part(places.clone()), allowed.part(places));
    for (place, cell) in cells.iter_mut().enumerate() {
        let total = beyond.at(place) + cost.at(place);
        *cell = join(*cell, if allowed.at(place) != 0 { total } else { nothing });
    }
}
