//! How often a permutation must be applied to turn one list into another, found cycle by cycle.
//!
//! The counts that put one cycle right are evenly spaced, and so are those that put several right. Each cycle
//! therefore tries only the counts that the earlier ones have left, and the time does not depend on the answer.

use super::{Found, Halt};

pub struct Cycles {
    /// Cycle after cycle, longest first. A place takes its element from the next.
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
        Some(Cycles { places: spans.into_iter().flat_map(|span| &places[span]).copied().collect(), lengths })
    }

    pub fn size(&self) -> usize {
        self.places.len()
    }

    /// The fewest applications. Both lists must have the permutation's size.
    pub fn moves<T: Copy + Default + PartialEq>(&self, start: &[T], goal: &[T]) -> Found<Option<i64>> {
        let (mut first, mut period, mut rest) = (0u64, 1u64, &self.places[..]);
        // Lists that nearly match at every shift would take quadratic time.
        let mut allowed = 16 * self.size() + (1 << 14);
        let (goal, longest) = (&goal[..start.len()], self.lengths.first().map_or(0, |&length| length));
        let mut along = vec![T::default(); 3 * longest];
        for &length in &self.lengths {
            let cycle = rest.split_off(..length).unwrap_or_default();
            // The goal along the cycle, and the start twice along it.
            let (to, from) = along[..3 * length].split_at_mut(length);
            for ((from, to), &place) in from.iter_mut().zip(to.iter_mut()).zip(cycle) {
                (*from, *to) = (start[place as usize], goal[place as usize]);
            }
            from.copy_within(..length, length);
            let (shift, stride) = ((first % length as u64) as usize, (period % length as u64) as usize);
            let (mut at, mut tries, mut earliest) = (shift, 0, None);
            // The gap to the second match is the new spacing.
            let gap = loop {
                if let (1, 0, Some(leading)) = (stride, shift, to.first_chunk::<4>()) {
                    // Testing four places at once seldom passes, which the processor can predict.
                    let skipped = from[at..length + 2].array_windows().take_while(|&four| four != leading).count();
                    (at, tries) = (at + skipped, tries + skipped as u64);
                }
                if from[at] == to[0] && from[at..][..length] == *to {
                    match earliest {
                        Some(earliest) => break tries - earliest,
                        None => earliest = Some(tries),
                    }
                } else {
                    let agreeing = from[at..].iter().zip(&*to).take_while(|(a, b)| a == b).count();
                    allowed = allowed.checked_sub(agreeing).ok_or(Halt::Declined)?;
                }
                (at, tries) = (at + stride - if at + stride >= length { length } else { 0 }, tries + 1);
                if at == shift {
                    break tries;
                }
            };
            let Some(earliest) = earliest else { return Ok(None) };
            let spacing = period.checked_mul(gap).filter(|&spacing| spacing < 1 << 62).ok_or(Halt::Declined)?;
            (first, period) = (first + earliest * period, spacing);
        }
        Ok(Some(first as i64))
    }
}
