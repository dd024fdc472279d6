//! Branch and bound.
//!
//! While the memo seldom hits, only one state in many goes through it, and a fused loop walks the others.

use super::cheapest::estimate;
use super::dense::{Cursor, Job, Pause};
use super::stint::Stint;
use super::{Batch, Found, Halt, Pulse, Source, Status, Store, Sum, add};
use crate::limits;

const DEEPEST: usize = 1 << 16;
const REMEMBERED: usize = 1 << 22;
/// A fused loop takes totals up to this size.
const LARGEST: u64 = 1 << 61;

fn negated(cost: i64) -> Found<i64> {
    cost.checked_neg().ok_or(Halt::Overflow)
}

/// The dearest cost, where states carry an upper bound on what remains. Declines if the walk comes back to a state
/// on its path, or goes deeper than a path that does not is likely to.
pub fn dearest(source: &mut dyn Source, ends_anywhere: bool) -> Found<Option<i64>> {
    let width = source.words().width;
    // As in a walk, a row is a state, its negated cost, and its depth in the upper half of a word.
    let mut stack: Vec<u64> =
        source.starts()?.chunks_exact(width).flat_map(|start| [start, &[0, 0]].concat()).collect();
    // For each state: the dearest way to it, and its depth on that way.
    let (mut store, mut arrivals, mut path) = (Store::new(source.words()), Vec::<(i64, usize)>::new(), Vec::new());
    let (mut batch, mut pulse, mut best) = (Batch::default(), Pulse::default(), None);
    let (mut row, mut stint) = (Vec::new(), Stint::default());
    while let Some(top) = stack.len().checked_sub(width + 2) {
        row.clear();
        row.extend(stack.drain(top..));
        let (state, cost, depth) = (&row[..width], negated(row[width] as i64)?, (row[width + 1] >> 32) as usize);
        let is_hopeless = best.is_some_and(|best| cost.saturating_add(estimate(state)) <= best);
        if is_hopeless && stint.length().is_some() {
            continue;
        }
        path.resize(depth, None);
        let mut number = store.find(state);
        if let Some(known) = number {
            let (dearest, at) = arrivals[known as usize];
            if path.get(at) == Some(&number) {
                return Err(Halt::Declined);
            }
            if cost <= dearest {
                stint.hit();
                continue;
            }
        }
        if is_hopeless {
            continue;
        }
        if number.is_none() && store.len() < REMEMBERED {
            number = Some(store.insert(state)?.0);
            limits::push(&mut arrivals, (cost, 0))?;
        }
        stint.miss();
        number.inspect(|&number| arrivals[number as usize] = (cost, depth));
        path.push(number);
        pulse.beat(stint.length().unwrap_or(1) as usize, store.len(), best.unwrap_or(0))?;
        if depth > DEEPEST {
            return Err(Halt::Declined);
        }
        if stint.length().is_some_and(|fuel| walked(source, &row, fuel, &mut best, &mut batch.words)) {
            limits::reserve(&mut stack, batch.words.len())?;
            stack.extend_from_slice(&batch.words);
            continue;
        }
        source.expand(state, &mut batch)?;
        let head = batch.heads[0];
        if head.status == Status::Goal || ends_anywhere {
            best = best.max(Some(add(cost, head.pays)?));
            if estimate(state) < head.pays {
                return Err(Halt::Belied(state.to_vec()));
            }
        }
        if head.status == Status::Failed {
            return Err(Halt::Declined);
        }
        limits::reserve(&mut stack, batch.words.len())?;
        for edge in batch.words.rchunks_exact(width + 2) {
            stack.extend_from_slice(&edge[..width]);
            stack.extend([negated(add(cost, edge[width] as i64)?)? as u64, (depth as u64 + 1) << 32]);
        }
    }
    Ok(best)
}

/// Walks so many states from a row on, and leaves the rows that wait in `rest`. Gives whether that could be done.
fn walked(source: &mut dyn Source, row: &[u64], fuel: u64, best: &mut Option<i64>, rest: &mut Vec<u64>) -> bool {
    if [row[row.len() - 2] as i64, best.unwrap_or(0)].iter().any(|total| total.unsigned_abs() > LARGEST) {
        return false;
    }
    rest.clear();
    rest.extend_from_slice(row);
    let mut cursor = Cursor { fuel, best: best.map_or(i64::MAX, |best| -best), ..Cursor::default() };
    let paused = source.fused(Job::Walk { stack: rest, sum: Sum::Most, cursor: &mut cursor });
    let has_walked = matches!(paused, Some(Pause::Done | Pause::Again)) && cursor.fuel < fuel;
    if has_walked && cursor.best != i64::MAX {
        *best = Some(-cursor.best);
    }
    has_walked
}
