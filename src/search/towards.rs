//! The best path from every state to a goal, by one search backwards.

use super::column::Column;
use super::graph::{Graph, Link, Reversed};
use super::narrow::Restarted;
use super::{Found, Halt, NEVER, Pulse, Source, Trail, add, negative};
use crate::limits;
use std::collections::VecDeque;
use std::{cmp::Reverse, collections::BinaryHeap};

const NOWHERE: u32 = u32::MAX;

/// The states that can reach a goal have *places*, in the order of the moves that remain. All paths then end in the
/// same few lines of the cache.
pub struct Towards {
    pub graph: Graph,
    places: Vec<u32>,
    /// The first place for each number of moves.
    levels: Vec<u32>,
    costs: Costs,
    /// For each place: where its best move leads, and that move's note.
    onward: Vec<u32>,
    notes: Column,
}

/// What remains to be paid.
enum Costs {
    EachMove(i64),
    ByPlace(Vec<i64>),
}

/// The state at each place, the levels and the costs.
type Placed = (Vec<u32>, Vec<u32>, Costs);

/// Where every move costs `step` and no goal pays.
fn by_levels(graph: &Graph, reversed: &Reversed, step: i64) -> Found<Placed> {
    let (mut is_reached, mut numbers) = (limits::filled(false, graph.store.len())?, Vec::new());
    limits::reserve(&mut numbers, graph.store.len() + 1)?;
    numbers.extend(graph.numbers().filter(|&number| graph.is_goal(number)));
    numbers.iter().for_each(|&goal| is_reached[goal as usize] = true);
    let (mut levels, mut next, mut cost, mut pulse) = (Vec::new(), 0, 0, Pulse::default());
    while next < numbers.len() {
        cost = if next == 0 { 0 } else { add(cost, step)? };
        pulse.beat(numbers.len() - next, graph.store.len(), cost)?;
        limits::push(&mut levels, next as u32)?;
        for place in std::mem::replace(&mut next, numbers.len())..numbers.len() {
            for (from, _) in reversed.to(numbers[place]) {
                // Without a branch, so that the cache misses of a level overlap.
                let was_reached = std::mem::replace(&mut is_reached[from as usize], true);
                numbers.push(from);
                numbers.truncate(numbers.len() - usize::from(was_reached));
            }
        }
    }
    Ok((numbers, levels, Costs::EachMove(step)))
}

/// The graph must have no negative cycle that leads to a goal.
fn by_costs(graph: &Graph, reversed: &Reversed) -> Found<Placed> {
    limits::admit::<[u64; 5]>(graph.store.len())?;
    let mut remaining = vec![(NEVER, 0); graph.store.len()];
    let goals = graph.numbers().filter(|&number| graph.is_goal(number));
    let mut queue: VecDeque<_> = goals.map(|goal| ((graph.head(goal).pays, 0), goal)).collect();
    queue.iter().for_each(|&(label, goal)| remaining[goal as usize] = label);
    let falls = graph.costs.has_negative();
    let mut heap: BinaryHeap<_> = if falls { BinaryHeap::new() } else { queue.drain(..).map(Reverse).collect() };
    let mut pulse = Pulse::default();
    while let Some((label, number)) = queue.pop_front().or_else(|| heap.pop().map(|next| next.0)) {
        pulse.beat(1, graph.store.len(), label.0)?;
        if label != remaining[number as usize] {
            continue;
        }
        if label.1 as usize > remaining.len() {
            return Err(Halt::Declined);
        }
        for (from, cost) in reversed.to(number) {
            let further = (add(label.0, cost)?, label.1 + 1);
            if further < remaining[from as usize] {
                remaining[from as usize] = further;
                if falls { queue.push_back((further, from)) } else { heap.push(Reverse((further, from))) }
            }
        }
    }
    let mut numbers: Vec<u32> = graph.numbers().filter(|&number| remaining[number as usize].0 != NEVER).collect();
    numbers.sort_by_cached_key(|&number| remaining[number as usize].1);
    let level = |number: u32| remaining[number as usize].1;
    let levels = (0..numbers.len()).filter(|&place| place == 0 || level(numbers[place]) > level(numbers[place - 1]));
    let levels = levels.map(|place| place as u32).collect();
    let costs = numbers.iter().map(|&number| remaining[number as usize].0).collect();
    Ok((numbers, levels, Costs::ByPlace(costs)))
}

impl Towards {
    pub fn search(source: &mut dyn Source, has_routes: bool) -> Found<Towards> {
        let graph = Graph::whole(source)?;
        if graph.costs.has_negative() {
            // Reports a negative cycle, without which the search below ends.
            negative::label(&mut Restarted(source, graph.store.states(0..graph.starts).to_vec()), false)?;
        }
        let pays = |number: u32| graph.is_goal(number) && graph.head(number).pays != 0;
        let (numbers, levels, costs) = match graph.costs.single() {
            Some(step @ 0..) if !graph.numbers().any(pays) => by_levels(&graph, &graph.reversed()?, step)?,
            _ => by_costs(&graph, &graph.reversed()?)?,
        };
        let mut places = limits::filled(NOWHERE, graph.store.len())?;
        numbers.iter().zip(0..).for_each(|(&number, place)| places[number as usize] = place);
        let mut towards = Towards { graph, places, levels, costs, onward: Vec::new(), notes: Column::default() };
        if has_routes {
            let (mut onward, mut notes) = (limits::filled(0, numbers.len())?, limits::filled(0, numbers.len())?);
            for (number, link) in
                towards.graph.numbers().filter_map(|number| Some((number, towards.best_link(number)?)))
            {
                let place = towards.places[number as usize] as usize;
                (onward[place], notes[place]) = (towards.places[link.to as usize], link.note as u32);
            }
            towards.onward = onward;
            towards.notes.extend(notes.iter().map(|&note| note.into()))?;
        }
        Ok(towards)
    }

    /// The cost and the number of moves that remain. The cost is [`NEVER`] if no goal can be reached.
    #[inline]
    pub fn remaining(&self, number: u32) -> (i64, u32) {
        let place = self.places[number as usize];
        if place == NOWHERE {
            return (NEVER, 0);
        }
        let moves = self.levels.partition_point(|&first| first <= place) - 1;
        match &self.costs {
            Costs::EachMove(step) => (step * moves as i64, moves as u32),
            Costs::ByPlace(costs) => (costs[place as usize], moves as u32),
        }
    }

    #[inline]
    fn best_link(&self, number: u32) -> Option<Link> {
        let (cost, moves) = self.remaining(number);
        let nearer =
            self.levels.get((moves as usize).checked_sub(1)?).map(|&first| first..self.levels[moves as usize])?;
        self.graph.links(number).find(|link| match (&self.costs, self.places[link.to as usize]) {
            (_, place) if !nearer.contains(&place) => false,
            (Costs::EachMove(_), _) => true,
            (Costs::ByPlace(costs), place) => costs[place as usize] == cost.wrapping_sub(link.cost),
        })
    }

    /// The note of each move of the best path from a state. The search must have been for routes.
    pub fn notes(&self, number: u32) -> impl Iterator<Item = u32> {
        let (mut next, goals) = (self.places[number as usize], self.levels.get(1).map_or(NOWHERE, |&first| first));
        std::iter::from_fn(move || {
            let place = Some(next as usize).filter(|_| next >= goals)?;
            next = self.onward[place];
            Some(self.notes.at(place) as u32)
        })
    }

    pub fn trail(&self, mut number: u32) -> Trail {
        let (store, (cost, moves)) = (&self.graph.store, self.remaining(number));
        let mut trail = Trail { cost, width: store.words.width, ..Trail::default() };
        trail.states.reserve((moves as usize + 1) * trail.width);
        trail.states.extend_from_slice(store.state(number));
        while let Some(link) = self.best_link(number) {
            trail.states.extend(store.state(link.to).iter().copied());
            trail.steps.push((link.cost, 0));
            number = link.to;
        }
        trail
    }
}
