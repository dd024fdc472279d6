//! Branch and bound.

use super::cheapest::estimate;
use super::{Batch, Found, Halt, Pulse, Source, Status, Store, add};
use crate::limits;

/// The dearest cost, where states carry an upper bound on what remains. Declines if the walk comes back to a state
/// on its path, or goes deeper than a path that does not is likely to.
pub fn dearest(source: &mut dyn Source, ends_anywhere: bool) -> Found<Option<i64>> {
    const DEEPEST: u64 = 1 << 16;
    const REMEMBERED: usize = 1 << 22;
    let width = source.words().width;
    let mut stack: Vec<u64> =
        source.starts()?.chunks_exact(width).flat_map(|start| [start, &[0, 0]].concat()).collect();
    // For each state: the dearest way to it, and its depth on that way.
    let (mut store, mut arrivals, mut path) = (Store::new(source.words()), Vec::<(i64, usize)>::new(), Vec::new());
    let (mut batch, mut pulse, mut best) = (Batch::default(), Pulse::default(), None);
    while let Some(top) = stack.len().checked_sub(width + 2) {
        let (state, cost, depth) = (&stack[top..top + width], stack[top + width] as i64, stack[top + width + 1]);
        let (mut is_hopeful, mut number) =
            (best.is_none_or(|best| cost.saturating_add(estimate(state)) > best), store.find(state));
        path.truncate(depth as usize);
        if let Some(known) = number {
            let (dearest, at) = arrivals[known as usize];
            if path.get(at) == Some(&number) {
                return Err(Halt::Declined);
            }
            is_hopeful &= cost > dearest;
        } else if is_hopeful && store.len() < REMEMBERED {
            number = Some(store.insert(state)?.0);
            limits::push(&mut arrivals, (cost, 0))?;
        }
        if !is_hopeful {
            stack.truncate(top);
            continue;
        }
        number.inspect(|&number| arrivals[number as usize] = (cost, path.len()));
        path.push(number);
        pulse.beat(1, store.len(), best.unwrap_or(0))?;
        source.expand(state, &mut batch)?;
        let head = batch.heads[0];
        if head.status == Status::Goal || ends_anywhere {
            best = best.max(Some(add(cost, head.pays)?));
        }
        if (head.status == Status::Goal || ends_anywhere) && estimate(state) < head.pays {
            return Err(Halt::Belied(state.to_vec()));
        }
        if head.status == Status::Failed || depth > DEEPEST {
            return Err(Halt::Declined);
        }
        stack.truncate(top);
        limits::reserve(&mut stack, batch.words.len())?;
        for edge in batch.words.rchunks_exact(width + 2) {
            stack.extend(edge[..width].iter().copied().chain([add(cost, edge[width] as i64)? as u64, depth + 1]));
        }
    }
    Ok(best)
}
