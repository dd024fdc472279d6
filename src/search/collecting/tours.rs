//! Counts the paths that take every element, where each element is a place and places have few neighbours.
//!
//! An element that is left needs two neighbours, one to enter by and one to leave by, unless it is the last. So a
//! path is dropped as soon as two elements would have to be the last.

use super::{Rules, bits};
use crate::limits;
use crate::search::{Batch, Found, Halt, Pulse, Source, Status, add_counts};
use foldhash::HashMap;

/// With more steps than this from the average place, little is ever stranded.
const FEW_STEPS: usize = 5;
/// A count is remembered if it took this many steps.
const WORTH_KEEPING: u64 = 64;
/// Counts are looked for, and the pruned source asked, while this many elements are left, or fewer once one of those
/// has taken `COSTLY` steps.
const WORTH_LOOKING: u32 = 16;
const COSTLY: u64 = 1 << 11;

struct Tours<'a, 's> {
    rules: &'a Rules,
    places: &'a [Option<usize>],
    pruned: Option<(&'a mut (dyn Source + 's), Batch)>,
    /// Where each element leads, by how many are left. There is one row if that does not matter.
    onward: Vec<[u64; 64]>,
    /// What each element ever leads to or is led to from.
    beside: [u64; 64],
    goals: u64,
    modulus: u64,
    known: HashMap<(u64, u64), i64>,
    looks_from: u32,
    work: u64,
    pulse: Pulse,
}

pub fn count(rules: &Rules, places: &[Option<usize>], modulus: u64, pruned: Option<&mut dyn Source>) -> Found<i64> {
    let (collection, count) = (rules.collection, places.len());
    if rules.may_end_early() {
        return Err(Halt::Declined);
    }
    // Two steps to one element would be two paths.
    let targets = |place: usize, left: usize| {
        let steps =
            if collection.moves_read_size { rules.steps(place, count - left) } else { rules.usual_steps(place) };
        let mut elements = steps.iter().map(|step| step.element);
        elements.try_fold(0, |all, element| if all & element == 0 { Ok(all | element) } else { Err(Halt::Declined) })
    };
    let mut onward = vec![[0; 64]; if collection.moves_read_size { count + 1 } else { 1 }];
    let (mut beside, mut goals, mut steps) = ([0; 64], 0, 0);
    for (element, place) in places.iter().enumerate().filter_map(|(element, place)| Some((element, (*place)?))) {
        for (left, row) in onward.iter_mut().enumerate() {
            row[element] = targets(place, left)? & !(1 << element);
        }
        let ever = onward.iter().fold(0, |all, row| all | row[element]);
        beside[element] |= ever;
        bits(ever).for_each(|other| beside[other] |= 1 << element);
        goals |= u64::from(rules.pays(place, count).is_some()) << element;
        steps += ever.count_ones() as usize;
    }
    if steps > FEW_STEPS * rules.places.len() {
        return Err(Halt::Declined);
    }
    let (pruned, (known, work, pulse)) = (pruned.map(|source| (source, Batch::default())), Default::default());
    let looks_from = WORTH_LOOKING;
    let mut tours = Tours { rules, places, pruned, onward, beside, goals, modulus, known, looks_from, work, pulse };
    let last = if goals.is_power_of_two() { goals } else { 0 };
    rules.starts.iter().try_fold(0, |total, &(held, place)| {
        let more = match collection.all() ^ held {
            0 => rules.pays(place, count).is_some().into(),
            left => tours.from(targets(place, left.count_ones() as usize)? & left, left, last & left)?,
        };
        Ok(add_counts(total, more, modulus))
    })
}

impl Tours<'_, '_> {
    /// The elements that the pruned source still takes from one, if there is such a source.
    fn unpruned(&mut self, element: usize, left: u64) -> Found<u64> {
        let (Some((source, batch)), Some(place)) = (&mut self.pruned, self.places[element]) else { return Ok(left) };
        let collection = self.rules.collection;
        source.expand(&[collection.state(self.rules.places[place], collection.all() ^ left)], batch)?;
        if batch.heads[0].status != Status::Open {
            return Err(Halt::Declined);
        }
        Ok(batch.edges(0, 1).fold(0, |all, edge| all | collection.split(edge.to()[0]).0) & left)
    }

    /// The paths that begin with one of `options` and take all that is `left`, of which `last` has to come last.
    fn from(&mut self, options: u64, left: u64, last: u64) -> Found<i64> {
        if left & (left - 1) == 0 {
            return Ok((options & self.goals != 0 && self.modulus != 1).into());
        }
        let size = left.count_ones();
        let is_large = size >= self.looks_from && options & options.wrapping_sub(1) != 0;
        if is_large && let Some(&total) = self.known.get(&(options, left)) {
            self.work += WORTH_KEEPING / 8;
            return Ok(total);
        }
        let has_one_way = |element: usize| {
            let ways = self.beside[element] & left;
            u64::from(ways & ways.wrapping_sub(1) == 0) << element
        };
        let (narrow, before, mut total) =
            (bits(options).fold(0, |all, element| all | has_one_way(element)), self.work, 0);
        let row = (size as usize - 1).min(self.onward.len() - 1);
        self.work += 1;
        for next in bits(options & !last) {
            let (left, last) = (left ^ 1 << next, (last | narrow) & !(1 << next));
            let mut options = self.onward[row][next] & left;
            if last & last.wrapping_sub(1) != 0 || last & !self.goals != 0 || options == 0 {
                continue;
            }
            if size >= self.looks_from && self.pruned.is_some() {
                options &= self.unpruned(next, left)?;
            }
            total = add_counts(total, self.from(options, left, last)?, self.modulus);
        }
        if self.work - before >= WORTH_KEEPING {
            self.pulse.beat(WORTH_KEEPING as usize, self.work as usize, 0)?;
            if self.work - before >= COSTLY {
                self.looks_from = self.looks_from.min(size);
            }
            if is_large {
                limits::admit::<[u64; 8]>(if self.known.len() == self.known.capacity() {
                    self.known.len()
                } else {
                    0
                })?;
                self.known.insert((options, left), total);
            }
        }
        Ok(total)
    }
}
