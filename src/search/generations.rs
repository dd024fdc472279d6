//! Counts paths a move at a time, keeping only the states that so many moves lead to, each with its number of ways.
//!
//! That is right in any space, but ends only if no path returns to a state, and is quick only if each state is in one
//! generation. A *clock* shows both: a variable that is the same throughout a generation, and moves on with each.

use super::measure::{Measure, progress};
use super::{BATCH, Batch, Found, Glance, Halt, Pulse, Source, Status, Store, Sum, Words, add_counts, dense};
use crate::limits;

/// A smaller generation is always merged.
const MANY_STATES: usize = 1 << 14;
/// A larger one is followed by another only if many paths meet.
const VAST: usize = 1 << 22;
/// Merging an arrival takes as long as walking this many states does.
const MERGING: u64 = 3;
const SAMPLES: usize = 32;
/// A walk below a sample gives up after so many states.
const LARGE_SUBTREE: u64 = 1 << 12;

#[derive(Clone, Copy)]
pub struct Counting {
    /// 0 if there is none.
    pub modulus: u64,
    pub ends_anywhere: bool,
    /// Whether to hand over to walks, and to compile those, even where that does not pay.
    pub is_eager: bool,
}

pub struct Generation {
    pub counting: Counting,
    pub store: Store,
    pub ways: Vec<i64>,
    /// The paths that ended in earlier generations.
    pub ended: i64,
    /// How many moves led here, and how many of them met another. Earlier generations count too, for less and less.
    arrivals: usize,
    merged: usize,
    /// About how many states lie below each of these, if it is known to be few.
    pub subtree: Option<u64>,
}

/// The variables that may still be clocks, each with its last reading. The last is read until it fails.
pub struct Clocks(Vec<(Vec<Measure>, Option<i128>)>);

impl Clocks {
    pub fn new(variables: impl Iterator<Item = Vec<Measure>>) -> Clocks {
        Clocks(variables.map(|measures| (measures, None)).collect())
    }

    pub fn are_stopped(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the next generation, and declines unless a clock is left.
    pub fn keep_time(&mut self, generation: &Generation) -> Found<()> {
        let Generation { store, .. } = generation;
        while let Some((measures, last)) = self.0.last_mut() {
            let mut readings = (0..store.len() as u32).map(|number| Some(progress(measures, store.state(number))));
            let now = readings.next().flatten();
            if now > std::mem::replace(last, now) && readings.all(|other| other == now) {
                return Ok(());
            }
            self.0.pop();
        }
        Err(Halt::Declined)
    }
}

impl Generation {
    pub fn first(source: &mut dyn Source, counting: Counting) -> Found<Generation> {
        // Mirror images are different starts.
        let (words, starts) = (source.words(), Store::of(Words::whole(source.words().width), &source.starts()?)?);
        let mut first = Generation::empty(words, counting, 0);
        for start in 0..starts.len() as u32 {
            let number = first.store.insert(starts.state(start))?.0 as usize;
            first.make_room()?;
            first.ways[number] = add_counts(first.ways[number], 1, counting.modulus);
        }
        Ok(first)
    }

    fn empty(words: Words, counting: Counting, ended: i64) -> Generation {
        Generation {
            counting,
            store: Store::new(words),
            ways: Vec::new(),
            ended,
            arrivals: 0,
            merged: 0,
            subtree: None,
        }
    }

    fn make_room(&mut self) -> Found<()> {
        let more = self.store.len() - self.ways.len();
        limits::reserve(&mut self.ways, more)?;
        self.ways.resize(self.store.len(), 0);
        Ok(())
    }

    /// Goes on until a generation is empty or `is_enough`.
    pub fn advanced(
        mut self,
        source: &mut dyn Source,
        mut is_enough: impl FnMut(&mut Generation, &mut dyn Source) -> Found<bool>,
    ) -> Found<Generation> {
        let (words, Counting { modulus, ends_anywhere, .. }) = (self.store.words, self.counting);
        let (mut batch, mut glance, mut pulse) = (Batch::default(), Glance::default(), Pulse::default());
        let (mut seen, mut depth, mut parents) = (0, 0, Vec::new());
        while !self.store.is_empty() && !is_enough(&mut self, source)? {
            let mut next = Generation::empty(words, self.counting, self.ended);
            next.store.expect(self.store.len())?;
            let states = self.store.into_states();
            for (first, ways) in (0..).step_by(BATCH * words.width).zip(self.ways.chunks(BATCH)) {
                seen += ways.len();
                pulse.beat(ways.len(), seen, depth)?;
                source.foresee(&states[first..]);
                source.expand(&states[first..][..ways.len() * words.width], &mut batch)?;
                next.store.insert_all(&batch, &mut glance)?;
                next.make_room()?;
                batch.list_parents(words.width, &mut parents);
                for (&number, &parent) in glance.numbers.iter().zip(&parents) {
                    let total = &mut next.ways[number as usize];
                    *total = add_counts(*total, ways[parent as usize], modulus);
                }
                next.arrivals += glance.numbers.len();
                for (index, (head, &ways)) in batch.heads.iter().zip(ways).enumerate() {
                    if head.status == Status::Failed {
                        return Err(Halt::Failed(states[first + index * words.width..][..words.width].to_vec()));
                    }
                    if head.status == Status::Goal || ends_anywhere {
                        next.ended = add_counts(next.ended, ways, modulus);
                    }
                }
            }
            next.merged = next.arrivals - next.store.len() + self.merged * 3 / 4;
            next.arrivals += self.arrivals * 3 / 4;
            (self, depth) = (next, depth + 1);
        }
        Ok(self)
    }

    /// Whether so few paths meet, or so little lies below those that do, that merging no longer pays.
    pub fn is_past_merging(&mut self, source: &mut dyn Source) -> bool {
        let (size, merged) = (self.store.len(), self.merged);
        let is_eager = self.counting.is_eager && size >= SAMPLES / 4;
        if !is_eager && (size < MANY_STATES || merged * MERGING as usize > self.arrivals) {
            return false;
        }
        let (sum, mut stack) = (Sum::Count(self.counting.modulus), Vec::new());
        let below =
            |number: usize| dense::walk(source, self.store.state(number as u32), sum, LARGE_SUBTREE, &mut stack);
        let sizes = (0..size).step_by(size.div_ceil(SAMPLES)).map(below).map(|walked| Some(walked.ok()?.work));
        self.subtree = sizes.sum::<Option<u64>>().map(|all| all.div_ceil(SAMPLES as u64));
        let saved = merged as u64 * self.subtree.unwrap_or(LARGE_SUBTREE);
        let is_vast = size >= VAST || !limits::has_room(256 * size * self.store.words.width);
        is_eager || saved < MERGING * self.arrivals as u64 || (is_vast && 16 * merged < self.arrivals)
    }
}
