//! Counts the paths from a generation of states. Threads take the subtrees below it in turn.
//!
//! Sound when no path returns to a state: a count is then the sum of those of the subtrees, in any order. Each
//! thread has its own memo, so it pays only where a memo does little.

use super::dense::{self, Job, Pause};
use super::generations::Generation;
use super::memo::Memo;
use super::sum::{add_counts, multiply_counts};
use super::team::{Fork, together};
use super::{Batch, Found, Halt, Source, Words};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A few milliseconds of work, in states.
const WORTH_SPLITTING: u64 = 1 << 18;
pub const SUBTREES_PER_THREAD: usize = 256;
/// So many states repay compiling code for one question alone.
const WORTH_COMPILING: u64 = 1 << 19;
/// About how many states a thread takes at once, where subtrees are small.
const PORTION: u64 = 1 << 17;

/// A source that declines once its search has proved to be long, and to walk most states with no memo.
pub struct Watched<'a> {
    inner: &'a mut dyn Source,
    expanded: u64,
    walked: u64,
}

impl<'a> Watched<'a> {
    pub fn new(inner: &'a mut dyn Source) -> Watched<'a> {
        Watched { inner, expanded: 0, walked: 0 }
    }
}

impl Source for Watched<'_> {
    fn words(&self) -> Words {
        self.inner.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        self.inner.starts()
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        self.expanded += 1;
        if self.walked > WORTH_SPLITTING.max(8 * self.expanded) {
            return Err(Halt::Declined);
        }
        self.inner.expand(states, batch)
    }

    fn fused(&mut self, job: Job) -> Option<Pause> {
        let Job::Walk { stack, sum, cursor } = job else { return self.inner.fused(job) };
        let fuel = cursor.fuel;
        let paused = self.inner.fused(Job::Walk { stack, sum, cursor });
        self.walked += fuel - cursor.fuel;
        paused
    }
}

/// Makes a thread's memo.
pub type Remember<'a> = dyn Fn(&mut dyn Source) -> Memo<'_> + Sync + 'a;

/// The number of all paths, those that ended before the generation included.
pub fn count(source: &mut dyn Source, roots: &Generation, threads: usize, fork: &Fork, memo: &Remember) -> Found<i64> {
    let (modulus, work) = (roots.counting.modulus, roots.subtree.map(|each| each * roots.store.len() as u64));
    let each = roots.subtree.filter(|_| work >= Some(WORTH_COMPILING) || roots.counting.is_eager);
    // Roots that are reached in as many ways can be walked together.
    let mut order: Vec<u32> = (0..roots.store.len() as u32).collect();
    if each.is_some() {
        order.sort_by_key(|&number| roots.ways[number as usize]);
    }
    let alike = order.chunk_by(|&a, &b| roots.ways[a as usize] == roots.ways[b as usize]);
    let portions: Vec<&[u32]> =
        alike.flat_map(|run| run.chunks(each.map_or(1, |each| (PORTION / each) as usize))).collect();
    let next = AtomicUsize::new(0);
    let take_turns = |source: &mut dyn Source| {
        let (mut memo, mut total) = (memo(source), 0);
        while let Some(portion) = portions.get(next.fetch_add(1, Relaxed)) {
            let mut states = portion.iter().map(|&number| roots.store.state(number));
            let walked = each.and_then(|_| {
                dense::count_in_blocks(memo.source, states.clone().flatten().copied().collect(), 16 * PORTION)
            });
            let count = match walked {
                Some(count) => Ok(count.checked_rem(modulus).unwrap_or(count) as i64),
                None => states.try_fold(0, |all, state| Ok(add_counts(all, memo.count_from(state)?, modulus))),
            };
            let count = count.inspect_err(|_: &Halt| next.store(portions.len(), Relaxed))?;
            total = add_counts(total, multiply_counts(count, roots.ways[portion[0] as usize], modulus), modulus);
        }
        Ok(total)
    };
    let is_long = !portions.is_empty() && work.is_none_or(|work| work > WORTH_SPLITTING);
    let totals = together(source, if is_long { threads - 1 } else { 0 }, fork, take_turns);
    totals.into_iter().try_fold(roots.ended, |all, total| Ok(add_counts(all, total?, modulus)))
}
