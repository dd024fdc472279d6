//! Dial's buckets over a table of marks, by a fused loop of [`dense`](super::dense).

use super::cheapest::Labels;
use super::dense::{Cursor, Job, Pause, STRETCH};
use super::marks::{Marked, Spare};
use super::{Found, Halt, NEVER, Pulse, Source, Store};
use crate::limits;

/// Set in the key of an arrival that only equals the best before it.
pub const TIE: u32 = 1 << 31;

/// What is needed to retrace every best path.
#[derive(Default)]
struct Log {
    /// Each arrival that was no worse than those before it, in order: its key, under that of the state that it left.
    arrivals: Vec<u64>,
    goals: Vec<u32>,
}

/// No move costs more than `dearest`. Gives the cost of the first goal, if the source stops at goals.
pub fn search(source: &mut dyn Source, spare: &Spare, dearest: usize) -> Found<(Marked, Option<i64>)> {
    logged(source, spare, dearest, None)
}

/// Labels the states on the best paths, and no other. Every move must cost at least 1, and the source stop at goals.
pub fn best_paths(source: &mut dyn Source, spare: &Spare, dearest: usize) -> Found<Labels> {
    let mut log = Log::default();
    let (marked, best) = logged(source, spare, dearest, Some(&mut log))?;
    // The filter has a bit for each kept key's low bits, and spares most arrivals a search of the store.
    let size = (log.arrivals.len() / 4).min(marked.marks.len() / 64).next_power_of_two();
    let (mut store, mut filter, mut is_closed) = (Store::new(source.words()), limits::filled(0u64, size)?, Vec::new());
    let bit = |key: u32| ((key as usize / 64) & (size - 1), 1 << (key % 64));
    for &goal in &log.goals {
        store.insert(&[goal.into()])?;
        filter[bit(goal).0] |= bit(goal).1;
    }
    // Every best way into a state was logged before any way out of it, and what came before the first is dearer.
    for &arrival in log.arrivals.iter().rev() {
        let (key, from) = (arrival as u32 & !TIE, (arrival >> 32) as u32);
        if filter[bit(key).0] & bit(key).1 != 0
            && let Some(number) = store.find(&[key.into()])
        {
            is_closed.resize(store.len(), false);
            if !is_closed[number as usize] {
                is_closed[number as usize] = arrival as u32 & TIE == 0;
                store.insert(&[from.into()])?;
                filter[bit(from).0] |= bit(from).1;
            }
        }
    }
    let costs = store.states(0..store.len()).iter().map(|&key| i64::from(marked.marks[key as usize]) - 1).collect();
    if marked.is_listed {
        spare.give_back(marked);
    }
    Ok(Labels { store, costs, pays: Vec::new(), best: best.unwrap_or(NEVER), failed: false })
}

fn logged(
    source: &mut dyn Source,
    spare: &Spare,
    dearest: usize,
    mut log: Option<&mut Log>,
) -> Found<(Marked, Option<i64>)> {
    let mut marked = spare.take(source)?;
    let mut ring = std::mem::take(&mut spare.tables().ring);
    ring.resize(ring.len().max((dearest + 1).next_power_of_two()), Vec::new());
    let (mask, mut pulse, mut bucket) = (ring.len() - 1, Pulse::default(), Vec::new());
    for start in source.starts()? {
        if std::mem::replace(&mut marked.marks[start as usize], 1) == 0 {
            limits::push(&mut marked.queue, start)?;
        }
    }
    let (mut cost, mut sorted, mut waiting, mut cursor) = (0, 0, 0, Cursor::default());
    let mut pairs = Vec::new();
    let ended = loop {
        if let Some(log) = &mut log {
            limits::reserve(&mut log.arrivals, pairs.len() / 2)?;
            log.arrivals.extend(pairs.as_chunks().0.iter().map(|&[entry, from]| u64::from(entry as u32) | from << 32));
            marked.queue.extend(pairs.drain(..).step_by(2).filter(|&entry| entry as u32 & TIE == 0));
        }
        for &entry in &marked.queue[sorted as usize..] {
            limits::push(&mut ring[(entry >> 32) as usize & mask], entry as u32)?;
        }
        waiting += marked.queue.len() - sorted as usize;
        sorted = marked.queue.len() as u64;
        if sorted >= STRETCH {
            marked.forget_before(&mut sorted);
        }
        if cursor.next as usize == bucket.len() {
            let has_goal = log.as_ref().is_some_and(|log| !log.goals.is_empty());
            if waiting == 0 || has_goal {
                break Ok(has_goal.then_some(cost as i64));
            }
            while ring[cost & mask].is_empty() {
                cost += 1;
            }
            bucket.clear();
            std::mem::swap(&mut bucket, &mut ring[cost & mask]);
            (waiting, cursor.next) = (waiting - bucket.len(), 0);
            pulse.beat(bucket.len(), marked.count + marked.queue.len(), cost as i64)?;
        }
        cursor.best = cost as i64;
        let (has_ties, improved) = if log.is_some() { (true, &mut pairs) } else { (false, &mut marked.queue) };
        match (
            source.fused(Job::Relax {
                marks: &mut marked.marks,
                bucket: &bucket,
                improved,
                has_ties,
                cursor: &mut cursor,
            }),
            &mut log,
        ) {
            (Some(Pause::Goal), None) => break Ok(Some(cost as i64)),
            (Some(Pause::Goal), Some(log)) => {
                limits::push(&mut log.goals, bucket[cursor.next as usize])?;
                cursor.next += 1;
            }
            (Some(Pause::Done | Pause::Again), _) if cost < 1 << 30 => {}
            _ => break Err(Halt::Declined),
        }
    };
    ring.iter_mut().for_each(Vec::clear);
    spare.tables().ring = ring;
    match ended {
        Ok(goal) => Ok((marked, goal)),
        Err(halt) => {
            // Some of what was marked may not be listed yet.
            marked.is_listed &= pairs.is_empty();
            spare.give_back(marked);
            Err(halt)
        }
    }
}
