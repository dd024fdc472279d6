//! Breadth-first search for the cost of a goal alone, where one int is compared. Of the states in a layer that are otherwise
//! the same it expands only the best, and only if that beats all the earlier ones. Sound as [`super::dominance`] is.

use super::dominance::Front;
use super::{BATCH, Batch, Found, Halt, Pulse, Source, Status, add};
use crate::limits;

/// Every move costs `step`. Declines at a state that is late or fails.
pub fn cost_of_goal(source: &mut dyn Source, step: i64, mut front: Front) -> Found<Option<i64>> {
    let (width, mut batch, mut pulse) = (source.words().width, Batch::default(), Pulse::default());
    let (mut layer, mut next, mut cost, mut seen) = (Vec::new(), Vec::new(), 0, 0);
    let admit = |front: &mut Front, state: &[u64], next: &mut Vec<u64>| -> Found<()> {
        let admitted = if front.admit(state)? { state } else { &[] };
        Ok(admitted.iter().try_for_each(|&word| limits::push(next, word))?)
    };
    source.starts()?.chunks_exact(width).try_for_each(|start| admit(&mut front, start, &mut next))?;
    while !next.is_empty() {
        layer.clear();
        limits::reserve(&mut layer, next.len())?;
        layer.extend(next.chunks_exact(width).filter(|state| front.is_best(state)).flatten());
        next.clear();
        for states in layer.chunks(BATCH * width) {
            source.expand(states, &mut batch)?;
            seen += batch.heads.len();
            pulse.beat(batch.heads.len(), seen, cost)?;
            match batch.heads.iter().find(|head| head.status != Status::Open || head.is_late(cost)) {
                Some(head) if head.status == Status::Goal && !head.is_late(cost) => return Ok(Some(cost)),
                Some(_) => return Err(Halt::Declined),
                None => batch
                    .words
                    .chunks_exact(width + 2)
                    .try_for_each(|edge| admit(&mut front, &edge[..width], &mut next))?,
            }
        }
        cost = add(cost, step).map_err(|_| Halt::Declined)?;
    }
    Ok(None)
}
