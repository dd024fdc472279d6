//! A space written out in full, for the questions that look at it from both ends.

use super::column::Column;
use super::{BATCH, Batch, Found, Glance, Halt, Head, NEVER, Player, Pulse, Source, Status, Store, Words};
use crate::limits;
use std::ops::Range;
use std::sync::Arc;

#[derive(Debug, Clone, Copy)]
pub struct Link {
    pub to: u32,
    pub cost: i64,
    pub note: u64,
}

pub struct Graph {
    pub store: Store,
    /// The first states are the starts.
    pub starts: usize,
    /// Where the links of each expanded state begin, and then where the last one's end.
    bounds: Vec<u32>,
    statuses: Vec<Status>,
    /// How far before [`NEVER`] each deadline is.
    deadlines: Column,
    pays: Column,
    turns: Column,
    targets: Vec<u32>,
    pub(super) costs: Column,
    notes: Column,
}

/// For each state, the states with a link to it and that link's cost.
pub struct Reversed {
    bounds: Vec<u32>,
    sources: Vec<u32>,
    costs: Column,
}

impl Reversed {
    #[inline]
    pub fn to(&self, number: u32) -> impl Iterator<Item = (u32, i64)> {
        let places = self.bounds[number as usize] as usize..self.bounds[number as usize + 1] as usize;
        places.map(|place| (self.sources[place], self.costs.at(place)))
    }
}

impl Graph {
    /// Everything reachable. A failure anywhere is an error.
    pub fn whole(source: &mut dyn Source) -> Found<Graph> {
        Graph::explore(source, usize::MAX)?.sound()
    }

    /// The graph, unless a state in it fails.
    pub fn sound(self) -> Found<Graph> {
        match self.statuses.iter().position(|&status| status == Status::Failed) {
            Some(number) => Err(Halt::Failed(self.store.state(number as u32).to_vec())),
            None => Ok(self),
        }
    }

    /// Expands about `most` states at the most, nearest first.
    pub fn explore(source: &mut dyn Source, most: usize) -> Found<Graph> {
        let (store, width) = (Store::of(source.words(), &source.starts()?)?, source.words().width);
        let (statuses, deadlines, pays, turns, targets, costs, notes) = Default::default();
        let (starts, bounds) = (store.len(), vec![0]);
        let mut graph = Graph { store, starts, bounds, statuses, deadlines, pays, turns, targets, costs, notes };
        let (mut batch, mut glance, mut pulse) = (Batch::default(), Glance::default(), Pulse::default());
        while graph.expanded() < graph.store.len().min(most) {
            let numbers = graph.expanded()..graph.store.len().min(graph.expanded() + BATCH);
            source.expand(graph.store.states(numbers), &mut batch)?;
            pulse.beat(batch.heads.len(), graph.store.len(), 0)?;
            graph.store.insert_all(&batch, &mut glance)?;
            graph.append(&batch, width, &glance.numbers)?;
        }
        Ok(graph)
    }

    fn append(&mut self, batch: &Batch, width: usize, targets: &[u32]) -> Found<()> {
        let (heads, edges, before) =
            (batch.heads.iter(), batch.words.chunks_exact(width + 2), self.targets.len() as u32);
        limits::collection_size((self.targets.len() + targets.len()) as u128)?;
        limits::reserve(&mut self.targets, targets.len())?;
        limits::reserve(&mut self.bounds, heads.len())?;
        limits::reserve(&mut self.statuses, heads.len())?;
        self.targets.extend_from_slice(targets);
        self.bounds.extend(heads.clone().map(|head| before + head.end / (width as u32 + 2)));
        self.statuses.extend(heads.clone().map(|head| head.status));
        self.deadlines.extend(heads.clone().map(|head| NEVER.wrapping_sub(head.deadline)))?;
        self.pays.extend(heads.clone().map(|head| head.pays))?;
        self.turns.extend(heads.map(|head| head.turn as i64))?;
        self.costs.extend(edges.clone().map(|edge| edge[width] as i64))?;
        self.notes.extend(edges.map(|edge| edge[width + 1] as i64))
    }

    /// How many of the first states were expanded.
    pub fn expanded(&self) -> usize {
        self.statuses.len()
    }

    pub fn is_whole(&self) -> bool {
        self.expanded() == self.store.len()
    }

    pub fn numbers(&self) -> Range<u32> {
        0..self.expanded() as u32
    }

    /// Of a state that was expanded.
    #[inline]
    pub fn head(&self, number: u32) -> Head {
        let at = number as usize;
        let (deadline, turn) = (NEVER.wrapping_sub(self.deadlines.at(at)), Player::ALL[self.turns.at(at) as usize]);
        Head { status: self.statuses[at], end: 0, deadline, pays: self.pays.at(at), turn }
    }

    pub fn is_goal(&self, number: u32) -> bool {
        self.statuses.get(number as usize) == Some(&Status::Goal)
    }

    #[inline]
    fn places(&self, number: u32) -> Range<usize> {
        match self.bounds.get(number as usize..number as usize + 2) {
            Some(&[start, end]) => start as usize..end as usize,
            _ => 0..0,
        }
    }

    #[inline]
    fn link_at(&self, place: usize) -> Link {
        Link { to: self.targets[place], cost: self.costs.at(place), note: self.notes.at(place) as u64 }
    }

    #[inline]
    pub fn links(&self, number: u32) -> impl DoubleEndedIterator<Item = Link> + ExactSizeIterator + Clone {
        self.places(number).map(|place| self.link_at(place))
    }

    /// By its place among the links of its state.
    #[inline]
    pub fn link(&self, number: u32, choice: usize) -> Link {
        self.link_at(self.bounds[number as usize] as usize + choice)
    }

    pub fn reversed(&self) -> Found<Reversed> {
        let mut bounds = limits::filled(0u32, self.store.len() + 2)?;
        self.targets.iter().for_each(|&to| bounds[to as usize + 2] += 1);
        (1..bounds.len()).for_each(|at| bounds[at] += bounds[at - 1]);
        let (mut sources, single) = (limits::filled(0, self.targets.len())?, self.costs.single());
        let mut costs = limits::filled(0, if single.is_some() { 0 } else { sources.len() })?;
        for from in self.numbers() {
            for place in self.places(from) {
                let next = &mut bounds[self.targets[place] as usize + 1];
                sources[*next as usize] = from;
                if let Some(cost) = costs.get_mut(*next as usize) {
                    *cost = self.costs.at(place);
                }
                *next += 1;
            }
        }
        let costs = single.map_or(Column::Words(costs), |cost| Column::Same(cost, sources.len()));
        Ok(Reversed { bounds, sources, costs })
    }

    /// For each state, whether it can reach a goal.
    pub fn useful(&self) -> Found<Vec<bool>> {
        let reversed = self.reversed()?;
        let mut useful: Vec<bool> = (0..self.store.len() as u32).map(|number| self.is_goal(number)).collect();
        let mut stack: Vec<u32> = self.numbers().filter(|&number| self.is_goal(number)).collect();
        while let Some(number) = stack.pop() {
            let before = reversed.to(number).map(|(from, _)| from);
            stack.extend(before.filter(|&from| !std::mem::replace(&mut useful[from as usize], true)));
        }
        Ok(useful)
    }

    /// The part that lies on paths to a goal, as a source.
    pub fn pruned(self) -> Found<Pruned> {
        Ok(Pruned { useful: self.useful()?.into(), graph: Arc::new(self) })
    }
}

#[derive(Clone)]
pub struct Pruned {
    graph: Arc<Graph>,
    useful: Arc<[bool]>,
}

impl Source for Pruned {
    fn words(&self) -> Words {
        self.graph.store.words
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        let starts = (0..self.graph.starts as u32).filter(|&number| self.useful[number as usize]);
        Ok(starts.flat_map(|number| self.graph.store.state(number)).copied().collect())
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        batch.clear();
        for state in states.chunks_exact(self.words().width) {
            let Some(number) = self.graph.store.find(state) else {
                batch.close(Head::OPEN);
                continue;
            };
            for link in self.graph.links(number).filter(|link| self.useful[link.to as usize]) {
                batch
                    .words
                    .extend(self.graph.store.state(link.to).iter().copied().chain([link.cost as u64, link.note]));
            }
            batch.close(self.graph.head(number));
        }
        Ok(())
    }
}
