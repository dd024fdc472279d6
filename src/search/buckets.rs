//! Dial's buckets over a table of marks, by a fused loop of [`dense`](super::dense). Where that would take too many
//! buckets, a heap gives the states of each cost.

use super::cheapest::Labels;
use super::dense::{Cursor, Job, Pause, STRETCH};
use super::frontier::{Frontier, Order};
use super::marks::{Marked, Spare};
use super::{Found, Halt, NEVER, Pulse, Source, Store};
use crate::limits;

/// Set in the key of an arrival that only equals the best before it.
pub const TIE: u32 = 1 << 31;
const MOST_STEPS: usize = 256;
/// The most that a move may cost for buckets to beat a heap.
pub const DEAREST_FOR_BUCKETS: i64 = 4096;
/// Where nothing bounds the cost of a move, buckets are tried for those up to this.
pub const DEAREST_HOPED_FOR: i64 = 255;
/// With dearer moves, a total would soon outgrow its mark.
pub const DEAREST_FOR_MARKS: i64 = 1 << 22;

/// What is needed to retrace every best path: the goals, and the *steps* of the arrivals that were no worse than those
/// before them. A step is a move's cost, above how far it changes the key.
struct Trace {
    goals: Vec<u32>,
    steps: Vec<u64>,
    /// Some of the steps, by their hashes.
    recent: Box<[u64; 1024]>,
}

impl Trace {
    #[inline]
    fn note(&mut self, step: u64) -> Found<()> {
        let recent = &mut self.recent[(step.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 54) as usize];
        if std::mem::replace(recent, step) != step && !self.steps.contains(&step) {
            self.steps.push(step);
        }
        if self.steps.len() > MOST_STEPS { Err(Halt::Declined) } else { Ok(()) }
    }
}

/// No move costs more than `dearest`. Gives the cost of the first goal, if the source stops at goals.
pub fn search(source: &mut dyn Source, spare: &Spare, dearest: usize) -> Found<(Marked, Option<i64>)> {
    traced(source, spare, dearest, None)
}

/// Labels the states on the best paths, and few others, if moves take only a few different steps. Every move must cost
/// at least 1, and the source stop at goals.
pub fn best_paths(source: &mut dyn Source, spare: &Spare, dearest: usize) -> Found<Labels> {
    let mut trace = Trace { goals: Vec::new(), steps: Vec::new(), recent: Box::new([0; _]) };
    let (marked, best) = traced(source, spare, dearest, Some(&mut trace))?;
    let mut store = Store::of(source.words(), &trace.goals.iter().map(|&goal| goal.into()).collect::<Vec<_>>())?;
    let (mut costs, mut pulse) = (Vec::new(), Pulse::default());
    while costs.len() < store.len() {
        let key = store.state(costs.len() as u32)[0] as u32;
        let mark = marked.marks[key as usize];
        pulse.beat(1, store.len(), 0)?;
        limits::push(&mut costs, i64::from(mark) - 1)?;
        for &step in &trace.steps {
            let (before, cost) = (key.wrapping_sub(step as u32), (step >> 32) as u32);
            if mark > cost && marked.marks.get(before as usize) == Some(&(mark - cost)) {
                store.insert(&[before.into()])?;
            }
        }
    }
    if marked.is_listed {
        spare.give_back(marked);
    }
    Ok(Labels { store, costs, pays: Vec::new(), best: best.unwrap_or(NEVER), failed: false })
}

/// Drops the keys whose mark is another. It has no branch, so its cache misses overlap.
fn keep_current(bucket: &mut Vec<u32>, marks: &[u32], mark: u32) {
    let mut kept = 0;
    for at in 0..bucket.len() {
        let key = bucket[at];
        bucket[kept] = key;
        kept += usize::from(marks[key as usize] == mark);
    }
    bucket.truncate(kept);
}

fn traced(
    source: &mut dyn Source,
    spare: &Spare,
    dearest: usize,
    mut trace: Option<&mut Trace>,
) -> Found<(Marked, Option<i64>)> {
    let mut marked = spare.take(source)?;
    let mut ring = std::mem::take(&mut spare.tables().ring);
    let mut heap = (dearest as i64 > DEAREST_FOR_BUCKETS).then(|| Frontier::new(Order::Heap));
    ring.resize(ring.len().max(if heap.is_some() { 1 } else { (dearest + 1).next_power_of_two() }), Vec::new());
    let (mask, mut pulse, mut bucket) = (ring.len() - 1, Pulse::default(), Vec::new());
    for start in source.starts()? {
        if std::mem::replace(&mut marked.marks[start as usize], 1) == 0 {
            limits::push(&mut marked.queue, start)?;
        }
    }
    let (mut cost, mut sorted, mut waiting, mut cursor) = (0, 0, 0, Cursor::default());
    let mut pairs = Vec::new();
    let ended = 'search: loop {
        if let Some(trace) = &mut trace {
            limits::reserve(&mut marked.queue, pairs.len() / 2)?;
            for &[entry, from] in pairs.as_chunks::<2>().0 {
                let (key, step): (u32, u64) = (entry as u32 & !TIE, (entry >> 32) - cost as u64);
                if let Err(halt) = trace.note(step << 32 | u64::from(key.wrapping_sub(from as u32))) {
                    break 'search Err(halt);
                }
                marked.queue.push(entry);
                marked.queue.truncate(marked.queue.len() - usize::from(entry as u32 & TIE != 0));
            }
            pairs.clear();
        }
        for &entry in &marked.queue[sorted as usize..] {
            match &mut heap {
                Some(heap) => heap.push((entry >> 32) as i64, 0, entry as u32)?,
                None => limits::push(&mut ring[(entry >> 32) as usize & mask], entry as u32)?,
            }
        }
        waiting += marked.queue.len() - sorted as usize;
        sorted = marked.queue.len() as u64;
        if sorted >= STRETCH || (!marked.is_listed && sorted > 0) {
            marked.forget_before(&mut sorted);
        }
        if cursor.next as usize == bucket.len() {
            let has_goal = trace.as_ref().is_some_and(|trace| !trace.goals.is_empty());
            if waiting == 0 || has_goal {
                break Ok(has_goal.then_some(cost as i64));
            }
            if let Some(heap) = &mut heap {
                cost = heap.pop(&mut bucket).map_or(cost, |(least, _)| least as usize);
            } else {
                while ring[cost & mask].is_empty() {
                    cost += 1;
                }
                bucket.clear();
                std::mem::swap(&mut bucket, &mut ring[cost & mask]);
            }
            (waiting, cursor.next) = (waiting - bucket.len(), 0);
            pulse.beat(bucket.len(), marked.count + marked.queue.len(), cost as i64)?;
            keep_current(&mut bucket, &marked.marks, cost as u32 + 1);
        }
        cursor.best = cost as i64;
        let (has_ties, improved) = if trace.is_some() { (true, &mut pairs) } else { (false, &mut marked.queue) };
        let job = Job::Relax { marks: &mut marked.marks, bucket: &bucket, improved, has_ties, cursor: &mut cursor };
        match (source.fused(job), &mut trace) {
            (Some(Pause::Goal), None) => break Ok(Some(cost as i64)),
            (Some(Pause::Goal), Some(trace)) => {
                limits::push(&mut trace.goals, bucket[cursor.next as usize])?;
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
