//! Cheapest paths with no negative costs, in two passes. The first labels states with their least costs, in any
//! order that is right for costs. The second, run only if a route is read, walks breadth-first along the moves
//! that keep to those labels, and so meets paths in the order of the tie-break.

use super::dominance::Front;
use super::frontier::Frontier;
use super::ties::Ties;
use super::{BATCH, Batch, Found, Halt, NEVER, NO_PARENT, Order, Pulse, Source, Status, Store, Trail, add};
use crate::limits;
use std::cmp::Ordering;

#[derive(Clone)]
pub struct Labels {
    pub store: Store,
    /// [`NEVER`] for a state that is past its deadline.
    pub costs: Vec<i64>,
    /// The goals that pay something.
    pub pays: Vec<(u32, i64)>,
    /// The least total of a goal or a failure.
    pub best: i64,
    /// Whether a state of that cost fails.
    pub failed: bool,
}

/// The best path to every state.
pub struct Tree {
    pub labels: Labels,
    pub parents: Vec<u32>,
    /// The states by the tie-break among paths of equal cost. Empty if that is the order of their numbers.
    pub order: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Until {
    FirstGoal,
    /// Every state that costs no more than the best goal is labelled.
    AllTies,
    /// Every state on a best path to a goal is labelled, and no other.
    BestPaths,
    Exhausted,
    /// The same, unless a cost turns out to be negative, at which it declines. It notes the best goal.
    Negative,
}

/// The estimate of what remains, which a state carries in its last word.
#[inline]
pub fn estimate(state: &[u64]) -> i64 {
    (state[state.len() - 1] as i64).wrapping_add(i64::MIN)
}

impl Labels {
    pub fn new(source: &mut dyn Source) -> Found<Labels> {
        let store = Store::of(source.words(), &source.starts()?)?;
        Ok(Labels { costs: vec![0; store.len()], store, pays: Vec::new(), best: NEVER, failed: false })
    }

    /// Records an arrival. Gives the state's number if it is the cheapest yet.
    #[inline]
    pub fn improve(&mut self, state: &[u64], cost: i64) -> Found<Option<u32>> {
        self.arrive(state, cost).map(|(number, order)| order.is_lt().then_some(number))
    }

    /// The state's number, and how the arrival compares with the best before it.
    #[inline(always)]
    fn arrive(&mut self, state: &[u64], cost: i64) -> Found<(u32, Ordering)> {
        let (number, is_new) = self.store.insert(state)?;
        if is_new {
            limits::push(&mut self.costs, NEVER)?;
        }
        let best = &mut self.costs[number as usize];
        Ok((number, cost.cmp(&std::mem::replace(best, cost.min(*best)))))
    }

    pub fn cost(&self, state: &[u64]) -> i64 {
        self.store.find(state).map_or(NEVER, |number| self.costs[number as usize])
    }
}

impl Tree {
    pub fn trail(&self, last: u32, total: i64) -> Trail {
        let back = std::iter::successors(Some(last), |&number| {
            Some(self.parents[number as usize]).filter(|&parent| parent != NO_PARENT)
        });
        let Labels { store, costs, .. } = &self.labels;
        Trail::backwards(total, store.words.width, back.map(|number| (store.state(number), costs[number as usize])))
    }
}

pub fn label(source: &mut dyn Source, order: Order, until: Until, mut front: Option<Front>) -> Found<Labels> {
    let mut labels = Labels::new(source)?;
    let guess = |state: &[u64]| if order == Order::Estimate { estimate(state).max(0) } else { 0 };
    let (width, mut frontier) = (labels.store.words.width, Frontier::new(order));
    for number in 0..labels.store.len() as u32 {
        frontier.push(0, guess(labels.store.state(number)), number)?;
    }
    let (mut batch, mut pulse, mut numbers, mut states, mut late) =
        (Batch::default(), Pulse::default(), vec![], vec![], vec![]);
    let (mut overflowed, mut ties) = (false, (until == Until::BestPaths).then(Ties::default));
    let (dearest, goes_on, mut least_goal) =
        (source.dearest(), matches!(until, Until::Exhausted | Until::Negative), NEVER);
    let carries_words = labels.store.words.key_width < width && order != Order::Estimate;
    'search: while let Some((cost, total)) = frontier.pop(&mut numbers) {
        if total > labels.best || (total == labels.best && until == Until::FirstGoal) {
            break;
        }
        states.clear();
        numbers.retain(|&number| labels.costs[number as usize] == cost);
        if let Some(front) = &mut front {
            numbers.retain(|&number| front.admit(labels.store.state(number)).unwrap_or(true));
        }
        numbers.iter().for_each(|&number| states.extend(labels.store.state(number).iter().copied()));
        pulse.beat(numbers.len(), labels.store.len(), total)?;
        source.expand(&states, &mut batch)?;
        labels.store.warm(&batch);
        for (index, (&number, head)) in numbers.iter().zip(&batch.heads).enumerate() {
            match head.status {
                _ if head.is_late(cost) => {
                    if goes_on {
                        limits::push(&mut late, number)?;
                    }
                    continue;
                }
                Status::Failed if until == Until::FirstGoal && order != Order::Estimate => {
                    (labels.best, labels.failed) = (cost, true);
                    break 'search;
                }
                Status::Failed => return Err(Halt::Failed(labels.store.state(number).to_vec())),
                Status::Goal if guess(labels.store.state(number)) > head.pays && order == Order::Estimate => {
                    return Err(Halt::Belied(labels.store.state(number).to_vec()));
                }
                Status::Goal if !goes_on => {
                    labels.best = labels.best.min(add(cost, head.pays)?);
                    ties.iter_mut().try_for_each(|ties| limits::push(&mut ties.goals, (number, cost + head.pays)))?;
                }
                Status::Goal => {
                    least_goal = least_goal.min(if until == Until::Negative { add(cost, head.pays)? } else { NEVER });
                    (head.pays != 0).then(|| limits::push(&mut labels.pays, (number, head.pays))).transpose()?;
                }
                _ => {}
            }
            for edge in batch.edges(index, width) {
                match add(cost, edge.cost()) {
                    _ if edge.cost() < 0 => return Err(Halt::Declined),
                    Ok(cost) if cost.saturating_add(guess(edge.to())) > dearest => {}
                    Ok(cost) => {
                        let (next, order) = labels.arrive(edge.to(), cost)?;
                        if order.is_lt() {
                            if carries_words {
                                labels.store.replace(next, edge.to());
                            }
                            frontier.push(cost, guess(edge.to()), next)?;
                        }
                        if let Some(ties) = &mut ties
                            && order.is_le()
                        {
                            ties.note(number, next, order.is_lt())?;
                        }
                    }
                    Err(_) => overflowed |= labels.store.find(edge.to()).is_none(),
                }
            }
        }
    }
    if overflowed && labels.best == NEVER {
        return Err(Halt::Overflow);
    }
    labels.best = labels.best.min(least_goal);
    if let Some(ties) = ties {
        ties.keep_only_best(&mut labels)?;
    }
    late.into_iter().for_each(|number| labels.costs[number as usize] = NEVER);
    Ok(labels)
}

/// Which arrivals can still lie on a best path, apart from keeping to the labels.
#[derive(Clone, Copy, PartialEq)]
pub enum Hope {
    /// Those that cost no more than the best total.
    ByCost,
    ByEstimate,
    /// Any, since costs may fall again. The labels must be complete.
    Always,
}

/// A state, as one path reaches it.
struct Arrival {
    number: u32,
    parent: u32,
    cost: i64,
}

/// Walks in the order of the tie-break, up to the first goal whose total is `labels.best` if there is one.
fn walk(source: &mut dyn Source, labels: &mut Labels, hope: Hope) -> Found<(Vec<Arrival>, Option<u32>)> {
    let (width, best) = (labels.store.words.width, labels.best);
    let mut arrivals = Vec::new();
    let mut walked = limits::filled(false, labels.store.len())?;
    let mut arrive =
        |labels: &mut Labels, arrivals: &mut Vec<Arrival>, state: &[u64], parent: u32, cost: i64| -> Found<()> {
            let ahead = if hope == Hope::ByEstimate { estimate(state).max(0) } else { 0 };
            if hope != Hope::Always && cost.saturating_add(ahead) > best {
                return Ok(());
            }
            let improved = if best == NEVER { None } else { labels.improve(state, cost)? };
            let Some(number) = improved.or_else(|| labels.store.find(state)) else { return Ok(()) };
            walked.resize(labels.store.len(), false);
            if improved.is_some() || (labels.costs[number as usize] == cost && !walked[number as usize]) {
                walked[number as usize] = true;
                // The stored state may be the mirror image of this one.
                labels.store.replace(number, state);
                limits::reserve(arrivals, 1)?;
                arrivals.push(Arrival { number, parent, cost });
            }
            Ok(())
        };
    for start in source.starts()?.chunks_exact(width) {
        arrive(labels, &mut arrivals, start, NO_PARENT, 0)?;
    }
    let (mut next, mut batch, mut pulse, mut states) = (0, Batch::default(), Pulse::default(), Vec::new());
    while next < arrivals.len() {
        let places = next..arrivals.len().min(next + BATCH);
        next = places.end;
        states.clear();
        arrivals[places.clone()]
            .iter()
            .for_each(|arrival| states.extend(labels.store.state(arrival.number).iter().copied()));
        pulse.beat(places.len(), labels.store.len(), best)?;
        source.expand(&states, &mut batch)?;
        for (index, (place, head)) in places.zip(&batch.heads).enumerate() {
            let cost = arrivals[place].cost;
            match head.status {
                _ if head.is_late(cost) => continue,
                Status::Failed => return Err(Halt::Failed(states[index * width..][..width].to_vec())),
                Status::Goal if best != NEVER && add(cost, head.pays)? == best => {
                    return Ok((arrivals, Some(place as u32)));
                }
                _ => {}
            }
            for edge in batch.edges(index, width) {
                if let Ok(cost) = add(cost, edge.cost()) {
                    arrive(labels, &mut arrivals, edge.to(), place as u32, cost)?;
                }
            }
        }
    }
    Ok((arrivals, None))
}

/// The best path to a goal, or the failure that the reference would meet first.
pub fn best_trail(source: &mut dyn Source, mut labels: Labels, hope: Hope, route: bool) -> Found<Option<Trail>> {
    if labels.best == NEVER || !(route || labels.failed) {
        return Ok((labels.best != NEVER).then(|| Trail::costing(labels.best)));
    }
    if hope == Hope::ByEstimate && labels.store.words.key_width + 1 < labels.store.words.width {
        // A stored state may be the mirror image of the one that this walk meets.
        return Err(Halt::Declined);
    }
    let (arrivals, last) = walk(source, &mut labels, hope)?;
    let last = &arrivals[last.ok_or(Halt::Declined)? as usize];
    let back = std::iter::successors(Some(last), |arrival| arrivals.get(arrival.parent as usize));
    let stops = back.map(|arrival| (labels.store.state(arrival.number), arrival.cost));
    Ok(Some(Trail::backwards(labels.best, labels.store.words.width, stops)))
}

/// The best path to every state, from complete labels.
pub fn tree(source: &mut dyn Source, mut labels: Labels) -> Found<Tree> {
    labels.best = NEVER;
    let (arrivals, _) = walk(source, &mut labels, Hope::Always)?;
    let mut parents = limits::filled(NO_PARENT, labels.store.len())?;
    for arrival in &arrivals {
        parents[arrival.number as usize] =
            arrivals.get(arrival.parent as usize).map_or(NO_PARENT, |parent| parent.number);
    }
    Ok(Tree { labels, parents, order: arrivals.iter().map(|arrival| arrival.number).collect() })
}
