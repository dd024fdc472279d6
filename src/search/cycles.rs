//! How often a permutation must be applied to turn one list into another, found cycle by cycle.
//!
//! The counts that put one cycle right are evenly spaced, and so are those that put several right. Each cycle
//! therefore tries only the counts that the earlier ones have left, and the time does not depend on the answer.

use super::{Found, Halt, Pulse};

pub struct Cycles {
    /// Cycle after cycle, longest first. Each place takes its element from the next one round.
    places: Vec<u32>,
    lengths: Vec<usize>,
}

impl Cycles {
    /// From the place that each takes its element from, unless two take the same.
    pub fn new(sources: &[i64]) -> Option<Cycles> {
        let (mut is_taken, mut places, mut spans) = (vec![false; sources.len()], Vec::new(), Vec::new());
        for first in 0..sources.len() {
            let (start, mut place) = (places.len(), first);
            while !std::mem::replace(is_taken.get_mut(place)?, true) {
                places.push(place as u32);
                place = sources[place] as usize;
            }
            (place == first).then_some(())?;
            spans.extend(Some(start..places.len()).filter(|span| !span.is_empty()));
        }
        spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
        let lengths = spans.iter().map(|span| span.len()).collect();
        Some(Cycles { places: spans.into_iter().map(|span| &places[span]).collect::<Vec<_>>().concat(), lengths })
    }

    pub fn size(&self) -> usize {
        self.places.len()
    }

    /// The fewest applications. Both lists must have the permutation's size.
    pub fn moves<T: Copy + PartialEq>(&self, start: &[T], goal: &[T]) -> Found<Option<i64>> {
        let (mut first, mut period, mut rest, mut pulse) = (0u64, 1u64, &self.places[..], Pulse::default());
        for &length in &self.lengths {
            let cycle = rest.split_off(..length).unwrap_or_default();
            let (shift, stride) = ((first % length as u64) as usize, (period % length as u64) as usize);
            let (mut at, mut tries, mut earliest) = (shift, 0, None);
            // The gap to the second match is the new spacing.
            let gap = loop {
                let agree = |from: &[u32], to: &[u32]| {
                    from.iter().zip(to).all(|(&a, &b)| start[a as usize] == goal[b as usize])
                };
                if agree(&cycle[at..], cycle) && agree(&cycle[..at], &cycle[length - at..]) {
                    match earliest {
                        Some(earliest) => break tries - earliest,
                        None => earliest = Some(tries),
                    }
                }
                (at, tries) = (at + stride - if at + stride >= length { length } else { 0 }, tries + 1);
                if at == shift {
                    break tries;
                }
                pulse.beat(1, 0, 0)?;
            };
            let Some(earliest) = earliest else { return Ok(None) };
            let spacing = period.checked_mul(gap).filter(|&spacing| spacing < 1 << 62).ok_or(Halt::Declined)?;
            (first, period) = (first + earliest * period, spacing);
        }
        Ok(Some(first as i64))
    }
}
