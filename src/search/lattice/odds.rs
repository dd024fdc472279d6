//! `expected` and `probability` on a lattice. A cell holds the bits of a float.

use super::{Beyond, Lattice, Stretch, solve};
use crate::search::chance::{Prospect, plain};
use crate::search::{Before, Found, Halt};

/// A longer step would leave most of a span unreached.
const MOST_PLACES: i64 = 8;

/// With `totals` the expected total, and otherwise the chance of a goal.
pub fn value(lattice: &mut dyn Lattice, start: [i64; 2], totals: bool, before: Before) -> Found<f64> {
    let bits =
        solve(lattice, start, MOST_PLACES, before, &|cells, stretch, beyond| fill(cells, stretch, totals, beyond))?;
    Ok(f64::from_bits(bits as u64))
}

fn fill(cells: &mut [i64], stretch: &Stretch, totals: bool, beyond: Beyond) -> Found<()> {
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
