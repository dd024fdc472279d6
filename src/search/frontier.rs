//! The states that wait to be expanded, cheapest first. Equals leave in the order in which they came, so that
//! an endless region of free moves cannot hide a goal of the same cost.

use super::{BATCH, Found};
use crate::limits;
use std::collections::{BTreeMap, VecDeque};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Order {
    /// No move costs more than this.
    Buckets(usize),
    Heap,
    /// By cost plus the estimate in a state's last word, then by the estimate.
    Estimate,
}

pub enum Frontier {
    Buckets {
        ring: Vec<VecDeque<u32>>,
        cost: i64,
        waiting: usize,
    },
    /// A radix heap: a state waits by the highest bit in which its cost differs from the last that was taken.
    Heap {
        levels: Vec<Vec<(i64, u32)>>,
        cost: i64,
        taken: usize,
    },
    Estimate(BTreeMap<(i64, i64), VecDeque<u32>>),
}

fn level(cost: i64, last: i64) -> usize {
    64 - (cost ^ last).leading_zeros() as usize
}

fn enqueue(queue: &mut VecDeque<u32>, number: u32) -> Found<()> {
    if queue.len() == queue.capacity() {
        limits::admit::<u32>(queue.len())?;
    }
    queue.push_back(number);
    Ok(())
}

impl Frontier {
    pub fn new(order: Order) -> Frontier {
        match order {
            Order::Buckets(most) => {
                Frontier::Buckets { ring: vec![VecDeque::new(); (most + 1).next_power_of_two()], cost: 0, waiting: 0 }
            }
            Order::Heap => Frontier::Heap { levels: vec![Vec::new(); 65], cost: 0, taken: 0 },
            Order::Estimate => Frontier::Estimate(BTreeMap::new()),
        }
    }

    #[inline]
    pub fn push(&mut self, cost: i64, estimate: i64, number: u32) -> Found<()> {
        match self {
            Frontier::Buckets { ring, waiting, .. } => {
                *waiting += 1;
                let at = cost as usize & (ring.len() - 1);
                enqueue(&mut ring[at], number)
            }
            Frontier::Heap { levels, cost: last, .. } => {
                Ok(limits::push(&mut levels[level(cost, *last)], (cost, number))?)
            }
            Frontier::Estimate(queues) => {
                enqueue(queues.entry((cost.saturating_add(estimate), estimate)).or_default(), number)
            }
        }
    }

    /// Moves some of the first states to `out`. Gives their cost, and that plus their estimate.
    pub fn pop(&mut self, out: &mut Vec<u32>) -> Option<(i64, i64)> {
        out.clear();
        match self {
            Frontier::Buckets { waiting: 0, .. } => None,
            Frontier::Buckets { ring, cost, waiting } => {
                let mask = ring.len() - 1;
                while ring[*cost as usize & mask].is_empty() {
                    *cost += 1;
                }
                let queue = &mut ring[*cost as usize & mask];
                out.extend(queue.drain(..queue.len().min(BATCH)));
                *waiting -= out.len();
                Some((*cost, *cost))
            }
            Frontier::Heap { levels, cost, taken } => {
                if *taken == levels[0].len() {
                    levels[0].clear();
                    let lowest = levels.iter().position(|level| !level.is_empty())?;
                    let (lower, rest) = levels.split_at_mut(lowest);
                    (*cost, *taken) = (rest[0].iter().map(|waiting| waiting.0).min()?, 0);
                    rest[0].drain(..).for_each(|waiting| lower[level(waiting.0, *cost)].push(waiting));
                }
                out.extend(levels[0][*taken..].iter().take(BATCH).map(|waiting| waiting.1));
                *taken += out.len();
                Some((*cost, *cost))
            }
            Frontier::Estimate(queues) => {
                let mut first = queues.first_entry()?;
                let ((total, estimate), queue) = (*first.key(), first.get_mut());
                out.extend(queue.drain(..queue.len().min(BATCH)));
                if queue.is_empty() {
                    first.remove();
                }
                Some((total - estimate, total))
            }
        }
    }
}
