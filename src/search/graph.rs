//! A space written out in full, for the questions that look at it from both ends.

use super::{BATCH, Batch, Found, Halt, Head, Pulse, Source, Status, Store, Words};
use crate::limits;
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
    /// Of the states that were expanded. Here `end` counts links.
    pub heads: Vec<Head>,
    links: Vec<Link>,
}

/// For each state, the states with a link to it and that link's cost.
pub struct Reversed {
    ends: Vec<u32>,
    links: Vec<(u32, i64)>,
}

impl Reversed {
    pub fn to(&self, number: u32) -> &[(u32, i64)] {
        &self.links[self.ends[number as usize] as usize..self.ends[number as usize + 1] as usize]
    }
}

impl Graph {
    /// Everything reachable. A failure anywhere is an error.
    pub fn whole(source: &mut dyn Source) -> Found<Graph> {
        let graph = Graph::explore(source, usize::MAX)?;
        match graph.heads.iter().position(|head| head.status == Status::Failed) {
            Some(number) => Err(Halt::Failed(graph.store.state(number as u32).to_vec())),
            None => Ok(graph),
        }
    }

    /// Expands about `most` states at the most, nearest first.
    pub fn explore(source: &mut dyn Source, most: usize) -> Found<Graph> {
        let (mut store, width) = (Store::of(source.words(), &source.starts()?)?, source.words().width);
        let (starts, mut heads, mut links) = (store.len(), Vec::new(), Vec::new());
        let (mut batch, mut pulse) = (Batch::default(), Pulse::default());
        while heads.len() < store.len().min(most) {
            source.expand(store.states(heads.len()..store.len().min(heads.len() + BATCH)), &mut batch)?;
            pulse.beat(batch.heads.len(), store.len(), 0)?;
            store.warm(&batch);
            for (index, head) in batch.heads.iter().enumerate() {
                for edge in batch.edges(index, width) {
                    limits::push(
                        &mut links,
                        Link { to: store.insert(edge.to())?.0, cost: edge.cost(), note: edge.note() },
                    )?;
                }
                limits::push(&mut heads, Head { end: limits::collection_size(links.len() as u128)? as u32, ..*head })?;
            }
        }
        Ok(Graph { store, starts, heads, links })
    }

    pub fn links(&self, number: u32) -> &[Link] {
        let Some(head) = self.heads.get(number as usize) else { return &[] };
        let start = number.checked_sub(1).map_or(0, |before| self.heads[before as usize].end);
        &self.links[start as usize..head.end as usize]
    }

    pub fn numbers(&self) -> std::ops::Range<u32> {
        0..self.heads.len() as u32
    }

    pub fn is_goal(&self, number: u32) -> bool {
        self.heads.get(number as usize).is_some_and(|head| head.status == Status::Goal)
    }

    pub fn reversed(&self) -> Found<Reversed> {
        let mut ends = limits::filled(0u32, self.store.len() + 2)?;
        self.links.iter().for_each(|link| ends[link.to as usize + 2] += 1);
        (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
        let mut links = limits::filled((0, 0), self.links.len())?;
        for from in self.numbers() {
            for link in self.links(from) {
                let next = &mut ends[link.to as usize + 1];
                links[*next as usize] = (from, link.cost);
                *next += 1;
            }
        }
        Ok(Reversed { ends, links })
    }

    /// For each state, whether it can reach a goal.
    pub fn useful(&self) -> Found<Vec<bool>> {
        let reversed = self.reversed()?;
        let mut useful: Vec<bool> = (0..self.store.len() as u32).map(|number| self.is_goal(number)).collect();
        let mut stack: Vec<u32> = self.numbers().filter(|&number| self.is_goal(number)).collect();
        while let Some(number) = stack.pop() {
            let before = reversed.to(number).iter().map(|&(from, _)| from);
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
            for link in self.graph.links(number).iter().filter(|link| self.useful[link.to as usize]) {
                batch
                    .words
                    .extend(self.graph.store.state(link.to).iter().copied().chain([link.cost as u64, link.note]));
            }
            batch.close(self.graph.heads[number as usize]);
        }
        Ok(())
    }
}
