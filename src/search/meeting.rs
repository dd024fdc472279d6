//! Breadth-first search from both ends, a layer at a time, until the two meet.
//!
//! Sound when all moves cost the same, there is one goal state, and every move is undone by a move unless it
//! leaves a start or an unreachable goal. The successors of a state then serve as its predecessors.
//!
//! The forward side is in the order of the tie-break. So the best route runs through the first of its states that
//! the other side has met, and from there takes the first move that comes nearer to the goal.

use super::seen::Seen;
use super::{BATCH, Batch, Found, Glance, Halt, NO_PARENT, Pulse, Source, Status, Store, Trail};
use crate::limits;

struct Side {
    store: Store,
    /// Kept only for a route.
    parents: Option<Vec<u32>>,
    /// The number of the first state of each layer. The last layer is not yet expanded.
    layers: Vec<usize>,
}

impl Side {
    fn new(source: &dyn Source, ends: &[u64], has_parents: bool) -> Found<Side> {
        let store = Store::of(source.words(), ends)?;
        Ok(Side { parents: has_parents.then(|| vec![NO_PARENT; store.len()]), store, layers: vec![0] })
    }

    fn waiting(&self) -> std::ops::Range<usize> {
        self.layers[self.layers.len() - 1]..self.store.len()
    }

    fn depth(&self, state: &[u64]) -> Option<usize> {
        let number = self.store.find(state)? as usize;
        Some(self.layers.partition_point(|&first| first <= number) - 1)
    }

    /// Adds a layer, or unless `is_whole` as much of it as it takes to meet the other side. Gives whether they met.
    fn advance(&mut self, source: &mut dyn Source, other: &Side, is_whole: bool, pulse: &mut Pulse) -> Found<bool> {
        let (layer, mut batch, mut has_met) = (self.waiting(), Batch::default(), false);
        let (width, mut glance, mut places) = (self.store.words.width, Glance::default(), Vec::new());
        limits::push(&mut self.layers, layer.end)?;
        for first in layer.clone().step_by(BATCH) {
            let (numbers, known) = (first..layer.end.min(first + BATCH), self.store.len());
            pulse.beat(
                numbers.len(),
                known + other.store.len(),
                (self.layers.len() + other.layers.len()) as i64 - 3,
            )?;
            source.expand(self.store.states(numbers.clone()), &mut batch)?;
            if let Some(failed) = batch.heads.iter().position(|head| head.status == Status::Failed) {
                return Err(Halt::Failed(self.store.state((first + failed) as u32).to_vec()));
            }
            self.store.glance(&batch, &mut glance);
            self.parents.iter().for_each(|_| batch.list_parents(width, &mut places));
            for &place in &glance.missed {
                if let (true, Some(parents)) = (self.store.insert(batch.edge(place, width).to())?.1, &mut self.parents)
                {
                    limits::push(parents, first as u32 + places[place as usize])?;
                }
            }
            has_met |= other.store.has_any(self.store.states(known..self.store.len()));
            if has_met && !is_whole {
                break;
            }
        }
        Ok(has_met)
    }
}

/// The number of moves alone, between states of one word. Each side keeps only a set of keys and its last layer.
fn distance(source: &mut dyn Source, goal: &[u64], most: usize) -> Found<Option<usize>> {
    let (mut sides, mut batch, mut pulse) =
        ([(); 2].map(|()| (Seen::<1>::new(), Vec::new())), Batch::default(), Pulse::default());
    for ((seen, layer), ends) in sides.iter_mut().zip([&source.starts()?[..], goal]) {
        seen.sift(ends, 1, 1, layer)?;
    }
    if sides[0].0.has_any(goal, 1) {
        return Ok(Some(0));
    }
    for moves in 1..=most {
        if sides.iter().any(|(_, layer)| layer.is_empty()) || (moves == 2 && !is_entered(source, goal)?) {
            break;
        }
        // The starts go first, since no move need lead back to them.
        if moves > 1 && sides[0].1.len() > sides[1].1.len() {
            sides.reverse();
        }
        let [(seen, next), (other, _)] = &mut sides;
        for states in std::mem::take(next).chunks(BATCH) {
            pulse.beat(states.len(), seen.len() + other.len(), moves as i64 - 1)?;
            source.expand(states, &mut batch)?;
            if let Some(failed) = batch.heads.iter().position(|head| head.status == Status::Failed) {
                return Err(Halt::Failed(vec![states[failed]]));
            }
            let known = next.len();
            seen.sift(&batch.words, 3, 1, next)?;
            if other.has_any(&next[known..], 1) {
                return Ok(Some(moves));
            }
        }
    }
    Ok(None)
}

fn total(step: i64, moves: usize) -> Found<i64> {
    step.checked_mul(moves as i64).filter(|&cost| cost != super::NEVER).ok_or(Halt::Overflow)
}

/// The source must go on past goals. Every move costs `step`, and a path may cost up to `dearest`.
pub fn search(source: &mut dyn Source, goal: &[u64], [step, dearest]: [i64; 2], route: bool) -> Found<Option<Trail>> {
    let most = match dearest {
        ..0 => return Err(Halt::Declined),
        super::NEVER => usize::MAX,
        _ => dearest.checked_div(step).map_or(usize::MAX, |moves| moves as usize),
    };
    if !route && goal.len() == 1 {
        return distance(source, goal, most)?.map(|moves| total(step, moves).map(Trail::costing)).transpose();
    }
    let starts = source.starts()?;
    let (mut forward, mut backward) = (Side::new(source, &starts, route)?, Side::new(source, goal, false)?);
    let mut pulse = Pulse::default();
    // The starts go first, since no move need lead back to them.
    let mut has_met = forward.store.find(goal).is_some() || forward.advance(source, &backward, false, &mut pulse)?;
    if !has_met && !is_entered(source, goal)? {
        return Ok(None);
    }
    while !has_met {
        has_met = match (forward.waiting().len(), backward.waiting().len()) {
            (0, _) | (_, 0) => return Ok(None),
            _ if forward.layers.len() + backward.layers.len() - 2 >= most => return Ok(None),
            (ahead, behind) if ahead <= behind => forward.advance(source, &backward, false, &mut pulse)?,
            _ => backward.advance(source, &forward, route, &mut pulse)?,
        };
    }
    let moves = forward.layers.len() + backward.layers.len() - 2;
    if moves > most {
        return Ok(None);
    }
    let cost = total(step, moves)?;
    let Some(parents) = &forward.parents else { return Ok(Some(Trail::costing(cost))) };
    let is_met = |&number: &usize| backward.store.find(forward.store.state(number as u32)).is_some();
    let met = forward.waiting().find(is_met).ok_or(Halt::Declined)? as u32;
    let back: Vec<u32> =
        std::iter::successors(Some(met), |&at| Some(parents[at as usize]).filter(|&up| up != NO_PARENT)).collect();
    let mut states: Vec<u64> = back.iter().rev().flat_map(|&number| forward.store.state(number)).copied().collect();
    let (width, mut batch) = (goal.len(), Batch::default());
    for left in (0..backward.layers.len() - 1).rev() {
        source.expand(&states[states.len() - width..], &mut batch)?;
        let nearer = batch.edges(0, width).find(|edge| backward.depth(edge.to()) == Some(left));
        states.extend_from_slice(nearer.ok_or(Halt::Declined)?.to());
    }
    Ok(Some(Trail { cost, width, states, steps: vec![(step, 0); moves], choices: None }))
}

/// Whether a move from a neighbour leads into the goal.
fn is_entered(source: &mut dyn Source, goal: &[u64]) -> Found<bool> {
    let (mut out, mut back) = (Batch::default(), Batch::default());
    source.expand(goal, &mut out)?;
    let neighbours: Vec<u64> = out.edges(0, goal.len()).flat_map(|edge| edge.to()).copied().collect();
    source.expand(&neighbours, &mut back)?;
    if out.heads.iter().chain(&back.heads).any(|head| head.status == Status::Failed) {
        return Err(Halt::Declined);
    }
    Ok(back.words.chunks_exact(goal.len() + 2).any(|edge| edge.starts_with(goal)))
}
