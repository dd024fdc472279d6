//! `expected` and `probability` on a lattice. A cell holds the bits of a float.

use super::{Beyond, Lattice, Step, Stretch, solve};
use crate::search::chance::{Prospect, lost, plain};
use crate::search::lanes::{Lane, Lanes, opened};
use crate::search::{Before, Found, Halt, Player};

/// A longer step would leave most of a span unreached.
const MOST_PLACES: i64 = 8;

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

/// [`once_it_leaves`](crate::search::chance::once_it_leaves) for each state, with its sums taken in the same order.
fn draw(cells: &mut [i64], stretch: &Stretch, totals: bool, beyond: Beyond) -> Found<()> {
    let (mut sums, mut signs) = (vec![[0.0; 2]; cells.len()], 0);
    for (step, span) in stretch.steps.iter().filter_map(|step| Some((step, step.allowed.span(cells.len())?))) {
        let odds = &step.allowed.choose(&step.odds, &Lanes::Same(0), cells.len());
        let cost = if totals { &step.cost } else { &Lanes::Same(0) };
        let (sums, leaves) = (&mut sums[span.clone()], f64::from(!step.stays()));
        signs |= match step.stays() {
            true => opened!(odds cost; add_step(sums, odds.part(span.clone()), cost.part(span), 0, leaves)),
            false => {
                let (row, shift) = beyond.of(step);
                let values = &row[(span.start as i64 + shift) as usize..];
                opened!(odds cost; add_step(sums, odds.part(span.clone()), cost.part(span), values, leaves))
            }
        };
    }
    for (cell, [leaving, gain]) in cells.iter_mut().zip(sums) {
        *cell = if leaving > 0.0 { gain / leaving } else { lost(totals) }.to_bits() as i64;
    }
    if signs < 0 { Err(Halt::Declined) } else { Ok(()) }
}

/// Gives a negative number if any of the odds is one.
fn add_step(sums: &mut [[f64; 2]], odds: impl Lane, cost: impl Lane, values: impl Lane, leaves: f64) -> i64 {
    sums.iter_mut().enumerate().fold(0, |signs, (place, [leaving, gain])| {
        let (weight, through) =
            (odds.at(place) as f64, f64::from_bits(values.at(place) as u64) + cost.at(place) as f64);
        *leaving += weight * leaves;
        *gain += if weight == 0.0 { 0.0 } else { weight * through };
        signs | odds.at(place)
    })
}
