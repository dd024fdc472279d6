//! Counts paths on several threads, which take the subtrees below the top of the search in turn.
//!
//! Sound when no path returns to a state: a count is then the sum of those of the subtrees, in any order. Each
//! thread has its own memo, so it pays only where a memo does little.

use super::add_counts;
use super::dense::{Job, Pause};
use super::memo::Memo;
use super::narrow::Boxed;
use super::{BATCH, Batch, Found, Halt, Source, Status, Store, Words};
use crate::limits;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// A few milliseconds of work, in states.
const WORTH_SPLITTING: u64 = 1 << 18;
const SUBTREES_PER_THREAD: usize = 256;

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

pub struct Split<'a> {
    pub threads: usize,
    pub modulus: u64,
    pub ends_anywhere: bool,
    /// Gives each thread its source, and a memo for that.
    pub source: &'a (dyn Fn() -> Boxed<'a> + Sync),
    pub memo: &'a (dyn Fn(&mut dyn Source) -> Memo<'_> + Sync),
}

impl Split<'_> {
    pub fn count(&self) -> Found<i64> {
        let (above, roots, width) = self.top()?;
        let next = AtomicUsize::new(0);
        let work = || {
            let mut source = (self.source)();
            let (mut memo, mut total) = ((self.memo)(&mut *source), 0);
            while let Some(root) = roots.chunks_exact(width).nth(next.fetch_add(1, Relaxed)) {
                let count = memo.count_from(root).inspect_err(|_| next.store(roots.len(), Relaxed))?;
                total = add_counts(total, count, self.modulus);
            }
            Ok(total)
        };
        std::thread::scope(|scope| {
            let others: Vec<_> = (1..self.threads).map_while(|_| limits::spawn(scope, work).ok()).collect();
            let counts: Vec<Found<i64>> = std::iter::once(work()).chain(others.into_iter().map(limits::join)).collect();
            counts.into_iter().try_fold(above, |total, count| Ok(add_counts(total, count?, self.modulus)))
        })
    }

    /// The number of paths that end in the top layers, the ends of those that go on, and the width of a state.
    fn top(&self) -> Found<(i64, Vec<u64>, usize)> {
        let mut source = (self.source)();
        let width = source.words().width;
        let starts = Store::of(Words::whole(width), &source.starts()?)?;
        let (mut layer, mut batch, mut ended) = (starts.states(0..starts.len()).to_vec(), Batch::default(), 0);
        while (1..self.threads * SUBTREES_PER_THREAD).contains(&(layer.len() / width)) {
            for states in std::mem::take(&mut layer).chunks(BATCH * width) {
                limits::poll()?;
                source.expand(states, &mut batch)?;
                limits::reserve(&mut layer, batch.words.len())?;
                for (index, (state, head)) in states.chunks_exact(width).zip(&batch.heads).enumerate() {
                    if head.status == Status::Failed {
                        return Err(Halt::Failed(state.to_vec()));
                    }
                    let ends = head.status == Status::Goal || self.ends_anywhere;
                    ended = add_counts(ended, ends.into(), self.modulus);
                    layer.extend(batch.edges(index, width).flat_map(|edge| edge.to()));
                }
            }
        }
        Ok((ended, layer, width))
    }
}
