//! DP forwards over hashed states, in strata of equal progress. Each has a table of its own, which stays in the cache
//! and is freed once it is expanded.
//!
//! Sound when every move raises the measure of progress, and no route is read. It declines where a memo would do better:
//! if the strata are thin, or if so few paths meet that walking them needs no table.

use super::measure::{Measure, progress_of_each};
use super::{BATCH, Batch, Found, Glance, Halt, Pulse, Source, Status, Store, Sum, Words, add, add_counts};
use crate::limits;
use std::collections::BTreeMap;

/// Nothing is judged by fewer arrivals than this.
const SAMPLE: usize = 1 << 16;
/// Making a stratum takes as long as this many arrivals do.
const ARRIVALS_PER_STRATUM: usize = 64;
/// At least one in so many arrivals should meet another.
const MEETING: usize = 4;
/// Measures of so many bits can be added up.
const MEASURE_BITS: usize = 48;
/// The strata that lie this near ahead are found without a search.
const NEAR: usize = 512;

struct Stratum {
    store: Store,
    /// For each state: its number of ways, or its best cost.
    values: Vec<i64>,
    /// Arrivals that are yet to be looked up, each with its value in place of a cost.
    waiting: Batch,
    arrivals: usize,
}

impl Stratum {
    fn new(words: Words) -> Stratum {
        Stratum { store: Store::new(words), values: Vec::new(), waiting: Batch::default(), arrivals: 0 }
    }

    fn take_in(&mut self, sum: Sum, glance: &mut Glance) -> Found<()> {
        let width = self.store.words.width;
        self.store.insert_all(&self.waiting, glance)?;
        limits::reserve(&mut self.values, glance.missed.len())?;
        let nothing = match sum {
            Sum::Least => i64::MAX,
            Sum::Most => i64::MIN,
            Sum::Count(_) => 0,
        };
        self.values.resize(self.store.len(), nothing);
        for (&number, row) in glance.numbers.iter().zip(self.waiting.words.chunks_exact(width + 2)) {
            let value = &mut self.values[number as usize];
            *value = joined(sum, *value, row[width] as i64);
        }
        self.arrivals += glance.numbers.len();
        self.waiting.clear();
        Ok(())
    }
}

#[inline]
fn joined(sum: Sum, a: i64, b: i64) -> i64 {
    match sum {
        Sum::Least => a.min(b),
        Sum::Most => a.max(b),
        Sum::Count(modulus) => add_counts(a, b, modulus),
    }
}

pub struct Strata<'a> {
    pub measures: &'a [Measure],
    pub sum: Sum,
    pub ends_anywhere: bool,
    /// With one, it declines after so many states, and not for want of paths that meet.
    pub budget: Option<usize>,
}

/// The strata that wait. The near ones are in a ring.
struct Ahead {
    words: Words,
    now: i64,
    near: Vec<Option<Box<Stratum>>>,
    /// How many those are.
    near_count: usize,
    far: BTreeMap<i64, Box<Stratum>>,
    made: usize,
    glance: Glance,
}

impl Ahead {
    #[inline(always)]
    fn arrive(&mut self, strata: &Strata, state: &[u64], level: i64, value: i64) -> Found<()> {
        let is_near = level - self.now < NEAR as i64;
        let new = || {
            (self.made, self.near_count) = (self.made + 1, self.near_count + usize::from(is_near));
            Box::new(Stratum::new(self.words))
        };
        let stratum = match is_near {
            true => self.near[level as usize % NEAR].get_or_insert_with(new),
            false => self.far.entry(level).or_insert_with(new),
        };
        match *state {
            [only] => stratum.waiting.words.extend_from_slice(&[only, value as u64, 0]),
            _ => state.iter().chain(&[value as u64, 0]).for_each(|&word| stratum.waiting.words.push(word)),
        }
        if stratum.waiting.words.len() >= BATCH * (state.len() + 2) {
            stratum.take_in(strata.sum, &mut self.glance)?;
        }
        Ok(())
    }

    fn next(&mut self) -> Option<Box<Stratum>> {
        let near = (self.now..self.now + if self.near_count > 0 { NEAR as i64 } else { 0 })
            .find(|&level| self.near[level as usize % NEAR].is_some());
        self.now = near.or_else(|| self.far.keys().next().copied())?;
        while let Some(first) = self.far.first_entry().filter(|first| first.key() - self.now < NEAR as i64) {
            let (level, stratum) = first.remove_entry();
            self.near[level as usize % NEAR] = Some(stratum);
            self.near_count += 1;
        }
        self.near_count -= 1;
        self.near[self.now as usize % NEAR].take()
    }
}

impl Strata<'_> {
    /// The count or the best cost, unless no path ends.
    pub fn total(&self, source: &mut dyn Source) -> Found<Option<i64>> {
        let is_modest = |measure: &Measure| measure.is_set || measure.field.bits <= MEASURE_BITS;
        match source.words() {
            _ if !self.measures.iter().all(is_modest) => Err(Halt::Declined),
            words if words.width == 1 => self.total_of(source, Words { width: 1, key_width: 1, ..words }),
            words => self.total_of(source, words),
        }
    }

    #[inline(always)]
    fn total_of(&self, source: &mut dyn Source, words: Words) -> Found<Option<i64>> {
        let is_count = matches!(self.sum, Sum::Count(_));
        let starts = Store::of(words, &source.starts()?)?.into_states();
        let mut levels = Vec::new();
        progress_of_each(self.measures, &starts, words.width, &mut levels);
        let Some(&now) = levels.iter().min() else { return Ok(None) };
        let near = std::iter::repeat_with(|| None).take(NEAR).collect();
        let mut ahead =
            Ahead { words, now, near, near_count: 0, far: BTreeMap::new(), made: 0, glance: Glance::default() };
        for (start, &level) in starts.chunks_exact(words.width).zip(&levels) {
            ahead.arrive(self, start, level, if is_count { joined(self.sum, 0, 1) } else { 0 })?;
        }
        let (mut batch, mut pulse, mut total) = (Batch::default(), Pulse::default(), None);
        let (mut seen, mut edges, mut recent) = (0, 0, [0; 2]);
        while let Some(mut stratum) = ahead.next() {
            stratum.take_in(self.sum, &mut ahead.glance)?;
            recent = [recent[0] + stratum.arrivals, recent[1] + stratum.arrivals - stratum.store.len()];
            if recent[0] > SAMPLE {
                if recent[1] * MEETING < recent[0] && self.budget.is_none() {
                    return Err(Halt::Declined);
                }
                recent = recent.map(|count| count / 2);
            }
            let all = stratum.store.into_states();
            for (states, values) in all.chunks(BATCH * words.width).zip(stratum.values.chunks(BATCH)) {
                seen += values.len();
                if ahead.made * ARRIVALS_PER_STRATUM > edges + SAMPLE || self.budget.is_some_and(|budget| seen > budget)
                {
                    return Err(Halt::Declined);
                }
                pulse.beat(values.len(), seen, 0)?;
                source.expand(states, &mut batch)?;
                progress_of_each(self.measures, &batch.words, words.width + 2, &mut levels);
                edges += levels.len();
                let mut levels = levels.iter();
                for (index, (head, &value)) in batch.heads.iter().zip(values).enumerate() {
                    let after =
                        |cost: i64| if is_count { Ok(value) } else { add(value, cost).map_err(|_| Halt::Declined) };
                    match head.status {
                        Status::Failed => {
                            return Err(Halt::Failed(states[index * words.width..][..words.width].to_vec()));
                        }
                        Status::Open if !self.ends_anywhere => {}
                        _ => {
                            total = after(head.pays)
                                .map(|own| Some(total.map_or(own, |total| joined(self.sum, total, own))))?
                        }
                    }
                    for (edge, &level) in batch.edges(index, words.width).zip(&mut levels) {
                        ahead.arrive(self, &edge.0[..words.width], level, after(edge.0[words.width] as i64)?)?;
                    }
                }
            }
        }
        Ok(total)
    }
}
