//! Breadth-first search for the depth of a goal alone. It numbers no state, and keeps only the latest layers.
//!
//! While a sample of the keys shows that few paths meet, no other key is looked up. A state that is thus expanded twice
//! costs only time, since the first goal is still the nearest.

use super::lookout::Lookout;
use super::seen::Seen;
use super::{BATCH, Batch, Found, Halt, Pulse, Source, Status, add};
use crate::limits;

/// Sampling begins with a layer of so many edges, and ends for good once one edge in `REPEATS` leads to a known state.
const MANY_EDGES: usize = 256;
const REPEATS: usize = 8;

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
        (4, width) => search::<4>(source, step, width),
        _ => Err(Halt::Declined),
    }
}

#[inline(always)]
fn search<const KEY: usize>(source: &mut dyn Source, step: i64, width: usize) -> Found<Option<i64>> {
    let (mut seen, mut batch, mut pulse) = (Seen::<KEY>::new(), Batch::default(), Pulse::default());
    let (mut layer, mut next, mut cost) = (Vec::new(), Vec::new(), 0);
    let (mut sample, mut unsampled, mut is_sampling, mut may_sample) = (Vec::new(), Vec::new(), false, true);
    seen.sift(&source.starts()?, width, width, &mut layer)?;
    let (mut lookout, mut expanded, mut is_watched) = (Lookout::default(), 0, false);
    while !layer.is_empty() && cost <= source.dearest() {
        let was_watched = std::mem::replace(&mut is_watched, lookout.pays(expanded, layer.len() / width));
        if is_watched && !was_watched && lookout.first_goal(source, &layer).is_some() {
            return Ok(Some(cost));
        }
        expanded += layer.len() / width;
        let is_last = cost.saturating_add(step) > source.dearest();
        if is_last && is_watched && !lookout.is_blind() {
            break;
        }
        // The states of the last layer need only be tested, and so not told apart.
        let is_last_but_one = cost.saturating_add(step.saturating_mul(2)) > source.dearest();
        let only_tests = is_last_but_one && is_watched;
        let (known, mut sifted) = (seen.len(), 0);
        let paths_meet = |seen: &Seen<KEY>, sifted: usize| REPEATS * (sifted - (seen.len() - known)) >= sifted;
        for first in (0..layer.len()).step_by(BATCH * width) {
            let states = &layer[first..layer.len().min(first + BATCH * width)];
            source.foresee(&layer[first..]);
            source.expand(states, &mut batch)?;
            pulse.beat(batch.heads.len(), seen.len(), cost)?;
            let before = [next.len(), unsampled.len()];
            match batch.heads.iter().find(|head| head.status != Status::Open || head.is_late(cost)) {
                Some(head) if head.status == Status::Goal && !head.is_late(cost) => return Ok(Some(cost)),
                Some(_) => return Err(Halt::Declined),
                None if is_last || batch.words.is_empty() => {}
                None if only_tests && lookout.clears(source, &batch.words, width, &mut sample) => {}
                None if is_sampling => {
                    let sampled = take_sample(&batch.words, width, &mut sample, &mut unsampled)?;
                    seen.sift(sampled, width, width, &mut next)?;
                    sifted += sampled.len() / width;
                    // Many paths to a few states that are not sampled make the sample too small.
                    if paths_meet(&seen, sifted) || unsampled.len() / width > 16 * sifted {
                        (is_sampling, may_sample) = (false, false);
                        seen.sift(&std::mem::take(&mut unsampled), width, width, &mut next)?;
                    }
                }
                None => {
                    seen.sift(&batch.words, width + 2, width, &mut next)?;
                    sifted += batch.words.len() / (width + 2);
                }
            }
            let mut fresh = [&next, &unsampled].into_iter().zip(before).filter_map(|(all, before)| all.get(before..));
            if is_watched && fresh.any(|states| lookout.first_goal(source, states).is_some()) {
                return add(cost, step).map(Some).map_err(|_| Halt::Declined);
            }
        }
        if is_sampling {
            std::mem::swap(&mut next, &mut unsampled);
            limits::reserve(&mut next, unsampled.len())?;
            next.append(&mut unsampled);
        } else if may_sample && sifted >= MANY_EDGES {
            may_sample = !paths_meet(&seen, sifted);
            is_sampling = may_sample;
        }
        std::mem::swap(&mut layer, &mut next);
        next.clear();
        cost = add(cost, step).map_err(|_| Halt::Declined)?;
    }
    Ok(None)
}

/// Gives the states of an eighth of the edges, chosen by their first words, and appends the others to `rest`.
#[inline(always)]
fn take_sample<'s>(edges: &[u64], width: usize, sample: &'s mut Vec<u64>, rest: &mut Vec<u64>) -> Found<&'s [u64]> {
    let (edges, mut kept, mut sampled) = (edges.chunks_exact(width + 2), rest.len(), 0);
    limits::reserve(rest, edges.len() * width)?;
    rest.resize(kept + edges.len() * width, 0);
    sample.resize(sample.len().max(edges.len() * width), 0);
    for edge in edges {
        let is_sampled = edge[0].wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61 == 0;
        rest[kept..][..width].copy_from_slice(&edge[..width]);
        sample[sampled..][..width].copy_from_slice(&edge[..width]);
        (kept, sampled) = (kept + width * usize::from(!is_sampled), sampled + width * usize::from(is_sampled));
    }
    rest.truncate(kept);
    Ok(&sample[..sampled])
}
