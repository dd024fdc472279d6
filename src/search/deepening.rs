//! IDA*: depth-first walks under a rising bound on cost plus estimate. It stores only the current path.
//!
//! Sound when no move costs less than nothing and the estimate never exceeds what remains. The last walk goes on
//! after a goal, for a path with fewer moves, unless all moves cost the same or only the cost is read.

use super::cheapest::estimate;
use super::{Batch, Found, Halt, NEVER, Pulse, Source, Status, Trail, add};
use crate::limits;

pub fn search(source: &mut dyn Source, first_is_best: bool) -> Found<Option<Trail>> {
    let (width, starts) = (source.words().width, source.starts()?);
    let (mut batch, mut pulse, mut work, mut bound) = (Batch::default(), Pulse::default(), 0, 0);
    while bound != NEVER && bound <= source.dearest() {
        let (mut next_bound, mut best): (i64, Option<Trail>) = (NEVER, None);
        // Each row is a state, its cost so far and its depth.
        let mut stack: Vec<u64> = starts.rchunks_exact(width).flat_map(|start| [start, &[0, 0]].concat()).collect();
        let mut path: Vec<u64> = Vec::new();
        while let Some(top) = stack.len().checked_sub(width + 2) {
            let (cost, depth) = (stack[top + width] as i64, stack[top + width + 1] as usize);
            path.truncate(depth * (width + 1));
            path.extend_from_slice(&stack[top..=top + width]);
            stack.truncate(top);
            if best.as_ref().is_some_and(|best| best.steps.len() <= depth) {
                continue;
            }
            work += 1;
            pulse.beat(1, work, bound)?;
            source.expand(&path[depth * (width + 1)..][..width], &mut batch)?;
            match batch.heads[0] {
                head if head.is_late(cost) => continue,
                head if head.status == Status::Failed => return Err(Halt::Declined),
                head if head.status == Status::Goal && add(cost, head.pays)? > bound => {
                    next_bound = next_bound.min(cost + head.pays)
                }
                head if head.status == Status::Goal => {
                    let stops = path.rchunks_exact(width + 1).map(|row| (&row[..width], row[width] as i64));
                    best = Some(Trail::backwards(cost + head.pays, width, stops));
                    if first_is_best {
                        return Ok(best);
                    }
                }
                _ => {}
            }
            limits::reserve(&mut stack, batch.words.len())?;
            for edge in batch.words.rchunks_exact(width + 2) {
                let (state, cost) = (&edge[..width], add(cost, edge[width] as i64)?);
                if path.rchunks_exact(width + 1).any(|row| row[0] == state[0] && row[..width] == *state) {
                    continue;
                }
                match cost.saturating_add(estimate(state).max(0)) {
                    hope if hope > bound => next_bound = next_bound.min(hope),
                    _ => stack.extend(state.iter().copied().chain([cost as u64, depth as u64 + 1])),
                }
            }
        }
        if best.is_some() {
            return Ok(best);
        }
        bound = next_bound;
    }
    Ok(None)
}
