//! IDA* as one fused loop, for as long as it seldom meets a state twice.
//!
//! Sound when every move costs at least 1 and the estimate never exceeds what remains. A walk never steps straight
//! back, nor enters a state that a small cache shows it to have entered more cheaply. It takes the last move first,
//! so of the paths that tie, the best is the last one that it finds. Unless a route is read, a tie is skipped too.

use super::cheapest::estimate;
use super::dense::{Cursor, Job, Pause};
use super::team::{Fork, together};
use super::{Batch, Found, Halt, Pulse, Source, Status, Store, Trail, Words, add};
use crate::limits;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// The words in which the loop notes, for each of as many classes of states, the lowest set bits of their hashes.
pub const SKETCH: usize = 64;
/// About how many nanoseconds A* takes to store a state, on top of expanding it.
const STORING: f64 = 300.0;
/// As many for the quickest walk through one.
const QUICKEST_VISIT: f64 = 15.0;
const HIGHEST_BOUND: i64 = 1 << 16;
/// So many states stay in the processor's own cache.
const MOST_CACHED: usize = 1 << 15;

/// A few milliseconds of work, in states.
const WORTH_SPLITTING: u64 = 1 << 17;
const ROOTS_PER_THREAD: usize = 64;

/// About how many different states were noted, by Flajolet and Martin's method.
fn distinct(sketch: &[u64]) -> f64 {
    let bits: u32 = sketch.iter().map(|word| word.trailing_ones()).sum();
    SKETCH as f64 / 0.77351 * (f64::from(bits) / SKETCH as f64).exp2()
}

/// What one thread has found under the present bound.
struct Walker {
    bound: i64,
    has_route: bool,
    stack: Vec<u64>,
    /// The sketch, then the path.
    notes: Vec<u64>,
    cache: Vec<u64>,
    /// The states taken, under this bound and those before it.
    work: u64,
    /// The least by which the bound was passed.
    excess: u64,
    best: Option<Trail>,
    /// The fewest nanoseconds a state that a stretch of the walk has taken.
    pace: Option<f64>,
}

impl Walker {
    /// `before` is what was found under the last bound.
    fn new(words: Words, bound: i64, has_route: bool, before: &Round) -> Found<Walker> {
        let mut notes = limits::filled(0, SKETCH + (bound as usize + 2) * (words.width + 1))?;
        notes[..SKETCH].copy_from_slice(&before.sketch);
        let cache = limits::filled(
            0,
            (before.work as usize + 64).next_power_of_two().min(MOST_CACHED) * (words.key_width + 1),
        )?;
        Ok(Walker {
            bound,
            has_route,
            stack: Vec::new(),
            notes,
            cache,
            work: before.work,
            excess: u64::MAX,
            best: None,
            pace: None,
        })
    }

    /// Walks below a state and its cost. Unless a route is read, a goal that any thread finds sets `is_over`.
    fn walk(&mut self, source: &mut dyn Source, root: &[u64], is_over: &AtomicBool) -> Found<()> {
        let (width, bound, mut pulse) = (root.len() - 1, self.bound, Pulse::default());
        if let excess @ 1.. = (root[width] as i64).saturating_add(estimate(&root[..width]).max(0)) - bound {
            self.excess = self.excess.min(excess as u64);
            return Ok(());
        }
        self.notes[SKETCH..][..width].copy_from_slice(&root[..width]);
        self.stack.extend(root.iter().chain(&[0]));
        while !self.stack.is_empty() && !is_over.load(Relaxed) {
            let fuel = (self.work / 4).clamp(1 << 10, 1 << 16);
            let mut cursor = Cursor { fuel, best: self.excess as i64, ..Cursor::default() };
            let started = Instant::now();
            let Walker { stack, notes, cache, has_route, .. } = self;
            let paused =
                source.fused(Job::Probe { stack, notes, cache, bound, has_route: *has_route, cursor: &mut cursor });
            (self.work, self.excess) = (self.work + fuel - cursor.fuel, cursor.best as u64);
            pulse.beat((fuel - cursor.fuel) as usize, self.work as usize, bound)?;
            // The first stretches include compiling.
            if self.work > 1 << 13 && fuel - cursor.fuel >= 1 << 10 {
                let pace = started.elapsed().as_nanos() as f64 / (fuel - cursor.fuel) as f64;
                self.pace = Some(self.pace.map_or(pace, |before| before.min(pace)));
            }
            let most_visits = 1.5 + STORING / self.pace.unwrap_or(0.0).max(QUICKEST_VISIT);
            if matches!(paused, None | Some(Pause::Fault))
                || self.work as f64 > most_visits * distinct(&self.notes[..SKETCH])
            {
                return Err(Halt::Declined);
            }
            if paused == Some(Pause::Goal) {
                self.reach_goal(cursor.tie as usize, width)?;
            }
            if self.best.is_some() && !self.has_route {
                is_over.store(true, Relaxed);
            }
        }
        Ok(())
    }

    fn reach_goal(&mut self, moves: usize, width: usize) -> Found<()> {
        let path = &self.notes[SKETCH + width + 1..][..(moves + 1) * (width + 1)];
        let stops = path.rchunks_exact(width + 1).map(|row| (&row[..width], row[width] as i64));
        let Some((goal, cost)) = stops.clone().next() else { return Err(Halt::Declined) };
        if estimate(goal) > 0 {
            return Err(Halt::Belied(goal.to_vec()));
        }
        if self.best.as_ref().is_none_or(|best| (cost, moves) <= (best.cost, best.steps.len())) {
            self.best = Some(if self.has_route { Trail::backwards(cost, width, stops) } else { Trail::costing(cost) });
        }
        Ok(())
    }
}

/// What all the threads found under one bound.
struct Round {
    sketch: [u64; SKETCH],
    work: u64,
}

/// The best path that costs at most `dearest`. `fork` makes a source for each further thread. Those help only if no route is read.
pub fn search(
    source: &mut dyn Source,
    dearest: i64,
    has_route: bool,
    threads: usize,
    fork: &Fork,
) -> Found<Option<Trail>> {
    let (words, starts) = (source.words(), source.starts()?);
    let mut roots: Vec<u64> = starts.chunks_exact(words.width).flat_map(|start| [start, &[0]].concat()).collect();
    let mut bound = starts.chunks_exact(words.width).map(estimate).min().unwrap_or(0).max(0);
    let (mut round, mut helpers) = (Round { sketch: [0; SKETCH], work: 0 }, 0);
    while bound <= HIGHEST_BOUND.min(dearest) {
        if round.work > WORTH_SPLITTING && !has_route && helpers + 1 < threads {
            (roots, helpers) = (below(source, roots, threads * ROOTS_PER_THREAD)?, threads - 1);
        }
        let (next, is_over) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = |source: &mut dyn Source| {
            let mut walker = Walker::new(words, bound, has_route, &round)?;
            while let Some(root) =
                roots.rchunks_exact(words.width + 1).nth(next.fetch_add(1, Relaxed)).filter(|_| !is_over.load(Relaxed))
            {
                walker.walk(source, root, &is_over).inspect_err(|_| is_over.store(true, Relaxed))?;
            }
            Ok(walker)
        };
        let walkers = together(source, helpers, fork, work);
        let (before, mut excess) = (round.work, u64::MAX);
        for walker in walkers {
            let walker = walker?;
            if walker.best.is_some() {
                return Ok(walker.best);
            }
            round.sketch.iter_mut().zip(&walker.notes).for_each(|(all, own)| *all |= own);
            (round.work, excess) = (round.work + walker.work - before, excess.min(walker.excess));
        }
        if excess == u64::MAX {
            return Ok(None);
        }
        bound = bound.saturating_add_unsigned(excess);
    }
    if bound > dearest { Ok(None) } else { Err(Halt::Declined) }
}

/// About `wanted` states with their costs, of which every path from the roots to a goal has one.
fn below(source: &mut dyn Source, mut roots: Vec<u64>, wanted: usize) -> Found<Vec<u64>> {
    let (width, mut batch) = (source.words().width, Batch::default());
    let mut seen = Store::new(Words::whole(width + 1));
    for _ in 0..wanted.ilog2() * 2 {
        if roots.len() >= wanted * (width + 1) {
            break;
        }
        for root in std::mem::take(&mut roots).chunks_exact(width + 1) {
            source.expand(&root[..width], &mut batch)?;
            if batch.heads[0].status != Status::Open {
                roots.extend_from_slice(root);
                continue;
            }
            for edge in batch.edges(0, width) {
                let next = [edge.to(), &[add(root[width] as i64, edge.cost())? as u64]].concat();
                if seen.insert(&next)?.1 {
                    limits::reserve(&mut roots, next.len())?;
                    roots.extend(next);
                }
            }
        }
    }
    Ok(roots)
}
