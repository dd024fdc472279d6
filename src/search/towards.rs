//! The best path from every state to a goal, by one search backwards.

use super::graph::{Graph, Link};
use super::narrow::Restarted;
use super::{Found, Halt, NEVER, Pulse, Source, Trail, add, negative};
use std::collections::VecDeque;
use std::sync::OnceLock;
use std::{cmp::Reverse, collections::BinaryHeap};

pub struct Towards {
    pub graph: Graph,
    /// The cost and the number of moves that remain; the cost is [`NEVER`] if no goal can be reached.
    pub remaining: Vec<(i64, u32)>,
    /// Made when a route is first read.
    onward: OnceLock<Onward>,
}

/// The first move of each best path. They are in the order of what remains, so that all paths end in the same few
/// lines of the cache.
struct Onward {
    /// The place of each state's move.
    places: Vec<u32>,
    /// The place of the next move, and the move's note.
    moves: Vec<(u32, u32)>,
    /// For each of those, its place among the links of its state.
    links: Vec<u32>,
}

impl Towards {
    pub fn search(source: &mut dyn Source) -> Found<Towards> {
        let graph = Graph::whole(source)?;
        if graph.numbers().any(|number| graph.links(number).iter().any(|link| link.cost < 0)) {
            // Reports a negative cycle, without which the search below ends.
            negative::label(&mut Restarted(source, graph.store.states(0..graph.starts).to_vec()), false)?;
        }
        Towards::over(graph)
    }

    /// The graph must have no negative cycle that leads to a goal.
    pub fn over(graph: Graph) -> Found<Towards> {
        let reversed = graph.reversed()?;
        // For what remains, and later for the first moves.
        crate::limits::admit::<[u64; 4]>(graph.store.len())?;
        let mut remaining = vec![(NEVER, 0); graph.store.len()];
        let goals = graph.numbers().filter(|&number| graph.is_goal(number));
        let mut queue: VecDeque<_> = goals.map(|goal| ((graph.heads[goal as usize].pays, 0), goal)).collect();
        queue.iter().for_each(|&(label, goal)| remaining[goal as usize] = label);
        let mut costs = graph.numbers().flat_map(|number| graph.links(number)).map(|link| link.cost);
        let (first, falls) = (costs.clone().next(), costs.clone().any(|cost| cost < 0));
        let is_fifo = falls || (costs.all(|cost| Some(cost) == first) && queue.iter().all(|(label, _)| label.0 == 0));
        let mut heap: BinaryHeap<_> = if is_fifo { BinaryHeap::new() } else { queue.drain(..).map(Reverse).collect() };
        let mut pulse = Pulse::default();
        while let Some((label, number)) = queue.pop_front().or_else(|| heap.pop().map(|next| next.0)) {
            pulse.beat(1, graph.store.len(), label.0)?;
            if label != remaining[number as usize] {
                continue;
            }
            if label.1 as usize > remaining.len() {
                return Err(Halt::Declined);
            }
            for &(from, cost) in reversed.to(number) {
                let further = (add(label.0, cost)?, label.1 + 1);
                if further < remaining[from as usize] {
                    remaining[from as usize] = further;
                    if is_fifo { queue.push_back((further, from)) } else { heap.push(Reverse((further, from))) }
                }
            }
        }
        Ok(Towards { graph, remaining, onward: OnceLock::new() })
    }

    fn first_step(&self, number: u32) -> Option<usize> {
        let (cost, moves) = self.remaining[number as usize];
        let is_best =
            |link: &Link| self.remaining[link.to as usize] == (cost.wrapping_sub(link.cost), moves.wrapping_sub(1));
        self.graph.links(number).iter().position(is_best)
    }

    fn onward(&self) -> Onward {
        let mut next = vec![0u32; self.remaining.iter().map(|(_, moves)| *moves as usize + 2).max().unwrap_or(0)];
        let useful = || self.graph.numbers().zip(&self.remaining).filter(|(_, (cost, _))| *cost != NEVER);
        useful().for_each(|(_, (_, moves))| next[*moves as usize + 1] += 1);
        (1..next.len()).for_each(|at| next[at] += next[at - 1]);
        let (mut places, mut moves) =
            (vec![0; self.remaining.len()], vec![(0, 0); next.last().map_or(0, |&all| all as usize)]);
        for (number, (_, moves)) in useful() {
            places[number as usize] = next[*moves as usize];
            next[*moves as usize] += 1;
        }
        let mut links = vec![0; moves.len()];
        for (number, at) in useful().filter_map(|(number, _)| Some((number, self.first_step(number)?))) {
            let (place, link) = (places[number as usize] as usize, &self.graph.links(number)[at]);
            (moves[place], links[place]) = ((places[link.to as usize], link.note as u32), at as u32);
        }
        Onward { places, moves, links }
    }

    /// The note of each move of the best path from a state.
    pub fn notes(&self, number: u32) -> impl Iterator<Item = u32> {
        let Onward { places, moves, .. } = self.onward.get_or_init(|| self.onward());
        let each = std::iter::successors(Some(moves[places[number as usize] as usize]), |(next, _)| {
            Some(moves[*next as usize])
        });
        each.map(|(_, note)| note).take(self.remaining[number as usize].1 as usize)
    }

    pub fn trail(&self, mut number: u32) -> Trail {
        let (store, (cost, moves)) = (&self.graph.store, self.remaining[number as usize]);
        let (width, moves) = (store.words.width, moves as usize);
        let mut trail = Trail {
            cost,
            width,
            states: Vec::with_capacity((moves + 1) * width),
            steps: Vec::with_capacity(moves),
            choices: None,
        };
        let Onward { places, links, .. } = self.onward.get_or_init(|| self.onward());
        for _ in 0..moves {
            let link = &self.graph.links(number)[links[places[number as usize] as usize] as usize];
            trail.states.extend(store.state(number).iter().copied());
            trail.steps.push((link.cost, 0));
            number = link.to;
        }
        trail.states.extend_from_slice(store.state(number));
        trail
    }
}
