//! `expected` and `probability` on a lattice. A cell holds the bits of a float.

use super::{Beyond, Lattice, Step, Stretch, solve};
use crate::search::chance::{Prospect, lost, plain};
use crate::search::lanes::{Lane, Lanes, opened};
use crate::search::{Before, Found, Halt, Player};

/// A longer step would leave most of a span unreached.
const MOST_PLACES: i64 = 8;
const EXACT: u64 = 1 << 51;
/// The sums of so many cells stay in the processor's first cache.
const BLOCK: usize = 256;

/// With `totals` the expected total, and otherwise the chance of a goal.
pub fn value(lattice: &mut dyn Lattice, start: [i64; 2], totals: bool, before: Before) -> Found<f64> {
    let bits =
        solve(lattice, start, MOST_PLACES, before, &|cells, stretch, beyond| fill(cells, stretch, totals, beyond))?;
    Ok(f64::from_bits(bits as u64))
}

fn fill(cells: &mut [i64], stretch: &Stretch, totals: bool, beyond: Beyond) -> Found<()> {
    if stretch.turn == Player::Chance && stretch.ends.is(0) {
        return draw(cells, stretch, totals, beyond);
    }
    if stretch.steps.iter().any(Step::stays) {
        return Err(Halt::Declined);
    }
    let taken = stretch.steps.iter().filter(|step| step.allowed.span(cells.len()).is_some());
    let (steps, mut prospects): (Vec<_>, _) = (taken.map(|step| (step, beyond.of(step))).collect(), Vec::new());
    for (place, cell) in cells.iter_mut().enumerate() {
        prospects.clear();
        for (step, (row, shift)) in steps.iter().filter(|(step, _)| step.allowed.at(place) != 0) {
            let odds = u64::try_from(step.odds.at(place)).map_err(|_| Halt::Declined)?;
            prospects.push(Prospect {
                odds,
                cost: step.cost.at(place),
                value: f64::from_bits(row[(place as i64 + shift) as usize] as u64),
            });
        }
        let pays = (stretch.ends.at(place) != 0).then(|| stretch.pays.at(place));
        *cell = plain(totals, stretch.turn, pays, prospects.iter().copied()).to_bits() as i64;
    }
    Ok(())
}

/// The value of each state where `CHANCE` draws, with its sums taken in the same order as for a single state.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn draw(cells: &mut [i64], stretch: &Stretch, totals: bool, beyond: Beyond) -> Found<()> {
    let (count, mut steps, mut signs) = (cells.len(), Vec::new(), 0);
    for (step, span) in stretch.steps.iter().filter_map(|step| Some((step, step.allowed.span(count)?))) {
        let odds = if step.allowed.is(1) {
            step.odds.clone()
        } else {
            step.allowed.choose(&step.odds, &Lanes::Same(0), count)
        };
        (odds.largest().max(step.cost.largest()) < EXACT).then_some(()).ok_or(Halt::Declined)?;
        steps.push((step, span, odds));
    }
    for (cells, first) in cells.chunks_mut(BLOCK).zip((0..).step_by(BLOCK)) {
        let [mut leaving, mut gain] = [[0.0; BLOCK]; 2];
        for (step, span, odds) in &steps {
            let places = span.start.max(first)..span.end.min(first + cells.len());
            if places.is_empty() {
                continue;
            }
            let cost = if totals { &step.cost } else { &Lanes::Same(0) };
            let own = places.start - first..places.end - first;
            let (leaving, gain) = (&mut leaving[own.clone()], &mut gain[own]);
            signs |= match step.stays() {
                true => {
                    opened!(odds cost; add_step(leaving, gain, odds.part(places.clone()), cost.part(places), 0, 0.0))
                }
                false => {
                    let (row, shift) = beyond.of(step);
                    let values = &row[(places.start as i64 + shift) as usize..][..places.len()];
                    opened!(odds cost; add_step(leaving, gain, odds.part(places.clone()), cost.part(places), values, 1.0))
                }
            };
        }
        for (cell, (&leaving, &gain)) in cells.iter_mut().zip(leaving.iter().zip(&gain)) {
            *cell = if leaving > 0.0 { gain / leaving } else { lost(totals) }.to_bits() as i64;
        }
    }
    if signs < 0 { Err(Halt::Declined) } else { Ok(()) }
}

/// The same as `n as f64` below [`EXACT`], in instructions that take several at a time.
#[inline(always)]
fn float(n: i64) -> f64 {
    const SHIFT: f64 = (3 * EXACT) as f64;
    f64::from_bits(SHIFT.to_bits().wrapping_add_signed(n)) - SHIFT
}

/// Gives a negative number if any of the odds is one.
#[inline(always)]
fn add_step(
    leaving: &mut [f64],
    gain: &mut [f64],
    odds: impl Lane,
    cost: impl Lane,
    values: impl Lane,
    leaves: f64,
) -> i64 {
    let (count, mut signs) = (leaving.len(), 0);
    let (gain, odds, cost, values) =
        (&mut gain[..count], odds.part(0..count), cost.part(0..count), values.part(0..count));
    for place in 0..count {
        let (weight, through) =
            (float(odds.at(place)), f64::from_bits(values.at(place) as u64) + float(cost.at(place)));
        leaving[place] += weight * leaves;
        gain[place] += if weight == 0.0 { 0.0 } else { weight * through };
        signs |= odds.at(place);
    }
    signs
}
