//! Counts and best costs on a lattice, several cells at a time.

use super::{Beyond, FAR, Lattice, Stretch, solve};
use crate::search::lanes::{Lane, Lanes, opened};
use crate::search::memo::Aim;
use crate::search::{Before, Found, Halt, Player};
use std::ops::Range;

/// A longer step would leave too much of a span unreached, even for cells that cost so little.
const MOST_PLACES: i64 = 1024;
/// So many cells stay in the processor's first cache while every move updates them.
const BLOCK: usize = 1024;

/// The count or the best cost from the state at a line and a place.
pub fn total(lattice: &mut dyn Lattice, start: [i64; 2], aim: Aim, before: Before) -> Found<Option<i64>> {
    match (
        aim,
        solve(lattice, start, MOST_PLACES, before, &|cells, stretch, beyond| fill(cells, stretch, aim, beyond))?,
    ) {
        (Aim::Count(0), FAR) => Err(Halt::Declined),
        (Aim::Count(_), count) => Ok(Some(count)),
        (_, total) => Ok((total.abs() < FAR / 2).then_some(total)),
    }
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

fn fill(cells: &mut [i64], stretch: &Stretch, aim: Aim, beyond: Beyond) -> Found<()> {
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
        _ if stretch.turn == Player::Chance => return Err(Halt::Declined),
        _ if aim == Aim::Dearest || stretch.turn == Player::Max => {
            fold(cells, stretch, beyond, costing(i64::max, -FAR))
        }
        _ => fold(cells, stretch, beyond, costing(i64::min, FAR)),
    }
    let goes_on = stretch.ends.is(1) || stretch.steps.iter().any(|step| step.allowed.is(1));
    let is_stuck = aim == Aim::Game && !goes_on && cells.iter().any(|cell| cell.abs() >= FAR / 2);
    if is_stuck { Err(Halt::Declined) } else { Ok(()) }
}

/// Joins the worth of ending with that of each step.
fn fold(
    cells: &mut [i64],
    stretch: &Stretch,
    beyond: Beyond,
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
            let (places, (row, shift)) = (block.start.max(span.start)..block.end.min(span.end), beyond.of(step));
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
