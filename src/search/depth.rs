//! Breadth-first search for the depth of a goal alone. It numbers no state, and keeps only the latest layers.

use super::seen::Seen;
use super::{BATCH, Batch, Found, Halt, Pulse, Source, Status, add};

/// The cost of the first goal, where every move costs `step`. Declines at a long key, and at a state that is late.
pub fn cost_of_goal(source: &mut dyn Source, step: i64) -> Found<Option<i64>> {
    let words = source.words();
    // Each width of its own makes a loop with no inner ones.
    match (words.key_width, words.width) {
        (1, 1) => search::<1>(source, step, 1),
        (2, 2) => search::<2>(source, step, 2),
        (1, width) => search::<1>(source, step, width),
        (2, width) => search::<2>(source, step, width),
        (3, width) => search::<3>(source, step, width),
        _ => Err(Halt::Declined),
    }
}

#[inline(always)]
fn search<const KEY: usize>(source: &mut dyn Source, step: i64, width: usize) -> Found<Option<i64>> {
    let (mut seen, mut batch, mut pulse) = (Seen::<KEY>::new(), Batch::default(), Pulse::default());
    let (mut layer, mut next, mut cost) = (Vec::new(), Vec::new(), 0);
    seen.sift(&source.starts()?, width, width, &mut layer)?;
    while !layer.is_empty() && cost <= source.dearest() {
        let is_last = cost.saturating_add(step) > source.dearest();
        for first in (0..layer.len()).step_by(BATCH * width) {
            let states = &layer[first..layer.len().min(first + BATCH * width)];
            source.foresee(&layer[first..]);
            source.expand(states, &mut batch)?;
            pulse.beat(batch.heads.len(), seen.len(), cost)?;
            match batch.heads.iter().find(|head| head.status != Status::Open || head.is_late(cost)) {
                Some(head) if head.status == Status::Goal && !head.is_late(cost) => return Ok(Some(cost)),
                Some(_) => return Err(Halt::Declined),
                None if is_last => {}
                None => seen.sift(&batch.words, width + 2, width, &mut next)?,
            }
        }
        std::mem::swap(&mut layer, &mut next);
        next.clear();
        cost = add(cost, step).map_err(|_| Halt::Declined)?;
    }
    Ok(None)
}
