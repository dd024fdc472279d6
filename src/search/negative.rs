//! Least costs where moves may cost less than nothing: Bellman–Ford with a queue.

use super::cheapest::Labels;
use super::{Batch, Found, Halt, NEVER, NO_PARENT, Pulse, Source, Status, add};
use crate::limits;
use std::collections::VecDeque;

/// The label of a state that a negative cycle leads to.
const BOTTOMLESS: i64 = i64::MIN;

/// Labels everything reachable. A negative cycle is an error if it leads to a goal, or with `any_cycle` at all.
pub fn label(source: &mut dyn Source, any_cycle: bool) -> Found<Labels> {
    let mut labels = Labels::new(source)?;
    let width = labels.store.words.width;
    let mut queue: VecDeque<u32> = (0..labels.store.len() as u32).collect();
    let mut parents = vec![NO_PARENT; queue.len()];
    let mut waiting = vec![true; queue.len()];
    // Each state's deadline, and what it pays if it is a goal.
    let mut ends: Vec<(i64, Option<i64>)> = vec![(NEVER, None); queue.len()];
    let (mut batch, mut pulse, mut rounds) = (Batch::default(), Pulse::default(), 0);
    let mut last_cycle = Vec::new();
    while let Some(number) = queue.pop_front() {
        let at = number as usize;
        waiting[at] = false;
        pulse.beat(1, labels.store.len(), 0)?;
        source.expand(labels.store.state(number), &mut batch)?;
        let (head, cost) = (batch.heads[0], labels.costs[at]);
        let deadline = if head.status == Status::Late { i64::MIN } else { head.deadline };
        ends[at] = (deadline, (head.status == Status::Goal).then_some(head.pays));
        match head.status {
            _ if head.is_late(cost) => continue,
            Status::Failed => return Err(Halt::Failed(labels.store.state(number).to_vec())),
            Status::Goal if cost == BOTTOMLESS => return Err(Halt::Cycle(last_cycle)),
            _ => {}
        }
        for edge in batch.edges(0, width) {
            let reached = if cost == BOTTOMLESS { cost } else { add(cost, edge.cost())? };
            let Some(next) = labels.improve(edge.to(), reached)? else { continue };
            if next as usize == parents.len() {
                limits::push(&mut parents, NO_PARENT)?;
                limits::push(&mut waiting, false)?;
                limits::push(&mut ends, (NEVER, None))?;
            }
            parents[next as usize] = if cost == BOTTOMLESS { NO_PARENT } else { number };
            if cost == BOTTOMLESS {
                // Settled first, so that a goal is blamed on the cycle that leads to it.
                queue.push_front(next);
            } else if !std::mem::replace(&mut waiting[next as usize], true) {
                queue.push_back(next);
            }
        }
        rounds += usize::from(cost != BOTTOMLESS);
        if rounds > labels.store.len() {
            rounds = 0;
            let Some(cycle) = find_cycle(&parents) else { continue };
            last_cycle = cycle.iter().map(|&number| labels.store.state(number).to_vec()).collect();
            if any_cycle {
                return Err(Halt::Cycle(last_cycle));
            }
            (labels.costs[cycle[0] as usize], parents[cycle[0] as usize]) = (BOTTOMLESS, NO_PARENT);
            queue.push_front(cycle[0]);
        }
    }
    for (number, (cost, (deadline, pays))) in labels.costs.iter_mut().zip(ends).enumerate() {
        if *cost >= deadline {
            *cost = if any_cycle { NEVER } else { *cost };
        } else if let Some(pays) = pays {
            labels.best = labels.best.min(add(*cost, pays)?);
            labels.pays.push((number as u32, pays));
        }
    }
    Ok(labels)
}

/// A cycle among the parents, which is always a negative one, in the direction of its moves.
fn find_cycle(parents: &[u32]) -> Option<Vec<u32>> {
    let mut seen_from = vec![NO_PARENT; parents.len()];
    for first in 0..parents.len() as u32 {
        let mut at = first;
        while at != NO_PARENT && seen_from[at as usize] == NO_PARENT {
            seen_from[at as usize] = first;
            at = parents[at as usize];
        }
        if at != NO_PARENT && seen_from[at as usize] == first {
            let rest =
                std::iter::successors(Some(parents[at as usize]), |&next| (next != at).then(|| parents[next as usize]));
            let mut cycle: Vec<u32> = std::iter::once(at).chain(rest).collect();
            cycle.reverse();
            return Some(cycle);
        }
    }
    None
}
