//! Counts the paths that take every element, where each element is a place and places have few neighbours.
//!
//! An element that is left needs two neighbours, one to enter by and one to leave by, unless it is the last. So a
//! path is dropped as soon as two elements would have to be the last.

use super::{Rules, bits};
use crate::limits;
use crate::search::add_counts;
use crate::search::{Found, Halt, Pulse};
use foldhash::HashMap;

/// With more steps than this from the average place, little is ever stranded.
const FEW_STEPS: usize = 5;
/// A count is remembered if it took this many steps.
const WORTH_KEEPING: u64 = 64;
/// Counts are looked for while this many elements are left, or fewer once one of those has taken `COSTLY` steps.
const WORTH_LOOKING: u32 = 16;
const COSTLY: u64 = 1 << 11;

struct Tours {
    /// For each element: where it leads, and what it leads to or is led to from.
    onward: [u64; 64],
    beside: [u64; 64],
    goals: u64,
    modulus: u64,
    known: HashMap<(u64, u64), i64>,
    looks_from: u32,
    work: u64,
    pulse: Pulse,
}

pub fn count(rules: &Rules, places: &[Option<usize>], modulus: u64) -> Found<i64> {
    let (collection, count) = (rules.collection, places.len());
    let ends_early = (0..rules.places.len()).any(|place| (0..count).any(|size| rules.pays(place, size).is_some()));
    if collection.moves_read_size || ends_early || rules.steps.len() > FEW_STEPS * rules.places.len() {
        return Err(Halt::Declined);
    }
    // Two steps to one element would be two paths.
    let targets = |place: usize| {
        let mut steps = rules.usual_steps(place).iter();
        steps
            .try_fold(0, |all, step| if all & step.element == 0 { Ok(all | step.element) } else { Err(Halt::Declined) })
    };
    let (known, pulse) = Default::default();
    let mut tours =
        Tours { onward: [0; 64], beside: [0; 64], goals: 0, modulus, known, looks_from: WORTH_LOOKING, work: 0, pulse };
    for (element, place) in places.iter().enumerate().filter_map(|(element, place)| Some((element, (*place)?))) {
        tours.onward[element] = targets(place)? & !(1 << element);
        tours.beside[element] |= tours.onward[element];
        bits(tours.onward[element]).for_each(|other| tours.beside[other] |= 1 << element);
        tours.goals |= u64::from(rules.pays(place, count).is_some()) << element;
    }
    rules.starts.iter().try_fold(0, |total, &(held, place)| {
        let more = match collection.all() ^ held {
            0 => rules.pays(place, count).is_some().into(),
            left => tours.from(targets(place)? & left, left, 0)?,
        };
        Ok(add_counts(total, more, modulus))
    })
}

impl Tours {
    /// The paths that begin with one of `options` and take all that is `left`, of which `last` has to come last.
    fn from(&mut self, options: u64, left: u64, last: u64) -> Found<i64> {
        if left & (left - 1) == 0 {
            return Ok((options & self.goals != 0 && self.modulus != 1).into());
        }
        let is_large = left.count_ones() >= self.looks_from && options & options.wrapping_sub(1) != 0;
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
        self.work += 1;
        for next in bits(options & !last) {
            let (left, last) = (left ^ 1 << next, (last | narrow) & !(1 << next));
            if last & last.wrapping_sub(1) == 0 && last & !self.goals == 0 && self.onward[next] & left != 0 {
                total = add_counts(total, self.from(self.onward[next] & left, left, last)?, self.modulus);
            }
        }
        if self.work - before >= WORTH_KEEPING {
            self.pulse.beat(WORTH_KEEPING as usize, self.work as usize, 0)?;
            if self.work - before >= COSTLY {
                self.looks_from = self.looks_from.min(left.count_ones());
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
