//! The best path from every state to a goal, by one search backwards.

use super::graph::{Graph, Link, Reversed};
use super::narrow::Restarted;
use super::{Found, Halt, NEVER, Pulse, Source, Trail, add, negative};
use crate::limits;
use std::collections::VecDeque;
use std::{cmp::Reverse, collections::BinaryHeap};

const NOWHERE: u32 = u32::MAX;

pub struct Towards {
    pub graph: Graph,
    /// The place of each state's first step, if it can reach a goal.
    places: Vec<u32>,
    /// By place. That is in the order of the moves that remain, so that all paths end in the same few lines of the
    /// cache.
    steps: Vec<Step>,
    remaining: Vec<(i64, u32)>,
}

/// The first move of a best path.
#[derive(Clone, Copy, Default)]
struct Step {
    /// The place of the step after it.
    next: u32,
    note: u32,
}

/// The states that can reach a goal, fewest moves first, with the cost and the number of moves that remain.
struct Nearest {
    numbers: Vec<u32>,
    remaining: Vec<(i64, u32)>,
}

/// Where every move costs `step` and no goal pays.
fn by_levels(graph: &Graph, reversed: &Reversed, step: i64) -> Found<Nearest> {
    let (mut is_reached, mut numbers) = (limits::filled(false, graph.store.len())?, Vec::new());
    limits::reserve(&mut numbers, graph.store.len() + 1)?;
    numbers.extend(graph.numbers().filter(|&number| graph.is_goal(number)));
    numbers.iter().for_each(|&goal| is_reached[goal as usize] = true);
    let (mut remaining, mut label, mut pulse) = (Vec::new(), (0, 0), Pulse::default());
    while remaining.len() < numbers.len() {
        let level = remaining.len()..numbers.len();
        pulse.beat(level.len(), graph.store.len(), label.0)?;
        limits::reserve(&mut remaining, level.len())?;
        remaining.resize(level.end, label);
        for place in level.clone() {
            for (from, _) in reversed.to(numbers[place]) {
                // Without a branch, so that the cache misses of a level overlap.
                let was_reached = std::mem::replace(&mut is_reached[from as usize], true);
                numbers.push(from);
                numbers.truncate(numbers.len() - usize::from(was_reached));
            }
        }
        if numbers.len() > level.end {
            label = (add(label.0, step)?, label.1 + 1);
        }
    }
    Ok(Nearest { numbers, remaining })
}

/// The graph must have no negative cycle that leads to a goal.
fn by_costs(graph: &Graph, reversed: &Reversed) -> Found<Nearest> {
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
    Ok(Nearest { remaining: numbers.iter().map(|&number| remaining[number as usize]).collect(), numbers })
}

impl Towards {
    pub fn search(source: &mut dyn Source, has_routes: bool) -> Found<Towards> {
        let graph = Graph::whole(source)?;
        if graph.costs.has_negative() {
            // Reports a negative cycle, without which the search below ends.
            negative::label(&mut Restarted(source, graph.store.states(0..graph.starts).to_vec()), false)?;
        }
        let pays = |number: u32| graph.is_goal(number) && graph.head(number).pays != 0;
        let Nearest { numbers, remaining } = match graph.costs.single() {
            Some(step @ 0..) if !graph.numbers().any(pays) => by_levels(&graph, &graph.reversed()?, step)?,
            _ => by_costs(&graph, &graph.reversed()?)?,
        };
        let mut places = limits::filled(NOWHERE, graph.store.len())?;
        numbers.iter().zip(0..).for_each(|(&number, place)| places[number as usize] = place);
        let mut towards = Towards { graph, places, steps: Vec::new(), remaining };
        if has_routes {
            let mut steps = limits::filled(Step::default(), numbers.len())?;
            for number in towards.graph.numbers() {
                if let Some(link) = towards.first_link(number) {
                    let step = Step { next: towards.places[link.to as usize], note: link.note as u32 };
                    steps[towards.places[number as usize] as usize] = step;
                }
            }
            towards.steps = steps;
        }
        Ok(towards)
    }

    /// The cost and the number of moves that remain. The cost is [`NEVER`] if no goal can be reached.
    #[inline]
    pub fn remaining(&self, number: u32) -> (i64, u32) {
        self.remaining.get(self.places[number as usize] as usize).map_or((NEVER, 0), |&label| label)
    }

    #[inline]
    fn first_link(&self, number: u32) -> Option<Link> {
        let (cost, moves) = Some(self.remaining(number)).filter(|&(_, moves)| moves > 0)?;
        self.graph.links(number).find(|link| self.remaining(link.to) == (cost.wrapping_sub(link.cost), moves - 1))
    }

    /// The note of each move of the best path from a state. The search must have been for routes.
    pub fn notes(&self, number: u32) -> impl Iterator<Item = u32> {
        let mut next = self.places[number as usize];
        (0..self.remaining(number).1).map(move |_| {
            let step = self.steps[next as usize];
            next = step.next;
            step.note
        })
    }

    pub fn trail(&self, mut number: u32) -> Trail {
        let (store, (cost, moves)) = (&self.graph.store, self.remaining(number));
        let mut trail = Trail { cost, width: store.words.width, ..Trail::default() };
        trail.states.reserve((moves as usize + 1) * trail.width);
        trail.states.extend_from_slice(store.state(number));
        while let Some(link) = self.first_link(number) {
            trail.states.extend(store.state(link.to).iter().copied());
            trail.steps.push((link.cost, 0));
            number = link.to;
        }
        trail
    }
}
