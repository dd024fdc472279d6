//! A maze with further variables, shrunk to its few *landmarks* and the cheapest legs between them.
//!
//! Sound for the cost of a best path if every other cell is plain: entering it changes no variable, reaches no goal,
//! and has the same outcome in all states. That is tested in each state that is expanded, on a cell of each class.

use super::{Census, Costs, Maze, OPEN, Onward};
use crate::layout::Numbering;
use crate::search::{Batch, Found, Halt, Source, Status, Words};
use foldhash::HashMap;

const FEW_LEGS: usize = 1 << 10;

pub struct Landmarks<'a> {
    /// Its one move does what happens on arriving at the state's own cell, and it goes on past goals.
    arrival: &'a mut dyn Source,
    at: Numbering,
    maze: Maze,
    census: Census,
    /// What entering each common class costs, if it can be entered.
    plain: Vec<Option<i64>>,
    /// From a cell: each landmark, and the cost up to entering it.
    legs: HashMap<usize, Vec<(usize, i64)>>,
    tried: Vec<u64>,
    outcomes: Batch,
}

impl<'a> Landmarks<'a> {
    pub fn new(arrival: &'a mut dyn Source, at: Numbering, maze: Maze, census: Census) -> Landmarks<'a> {
        let (plain, legs, tried, outcomes) = Default::default();
        Landmarks { arrival, at, maze, census, plain, legs, tried, outcomes }
    }

    fn arrive(&mut self, state: &[u64], cells: impl Iterator<Item = usize>) -> Found<()> {
        self.tried.clear();
        for cell in cells {
            let first = self.tried.len();
            state.iter().for_each(|&word| self.tried.push(word));
            self.at.place(cell, &mut self.tried[first..]);
        }
        self.arrival.expand(&self.tried, &mut self.outcomes)?;
        if self.outcomes.heads.iter().any(|head| head.status == Status::Failed) { Err(Halt::Declined) } else { Ok(()) }
    }

    fn expect_plain(&mut self, state: &[u64], samples: &[usize]) -> Found<()> {
        self.arrive(state, samples.iter().copied())?;
        let plain = &mut self.plain;
        for (index, before) in self.tried.chunks_exact(state.len()).enumerate() {
            let edge = self.outcomes.edges(index, state.len()).next();
            let cost = edge.map(|edge| edge.cost());
            plain.extend((plain.len() == index).then_some(cost));
            if plain[index] != cost
                || edge.is_some_and(|edge| edge.to() != before || self.outcomes.heads[index].status == Status::Goal)
            {
                return Err(Halt::Declined);
            }
        }
        Ok(())
    }

    fn legs_from(&self, start: usize) -> Found<Vec<(usize, i64)>> {
        let (mut maze, mut costs, mut legs) = (self.maze.clone(), Vec::new(), Vec::new());
        let mut is_plain = [false; 256];
        for (&class, cost) in self.census.common.iter().zip(&self.plain) {
            is_plain[usize::from(class)] = true;
            cost.map_or_else(|| maze.wall_off(class), |cost| costs.push((class, cost)));
        }
        // Any cost would do for a landmark, and this one may keep them all equal.
        let stand_in = costs.first().map_or(0, |first| first.1);
        costs.extend(self.census.rare.iter().map(|&number| (self.maze.cells[number] % OPEN, stand_in)));
        maze.search(vec![start as u32], &Costs::new(&costs)?, |arrival| {
            if is_plain[usize::from(*arrival.cell)] || arrival.step == 0 {
                return Onward::Spread;
            }
            legs.push((arrival.number, arrival.cost - stand_in));
            Onward::Leave
        })?;
        // Where each landmark leads to most of the others, there are more legs to try than steps between cells.
        let is_shrunk = legs.len() * self.census.rare.len() <= self.maze.cells.len().max(FEW_LEGS);
        if is_shrunk { Ok(legs) } else { Err(Halt::Declined) }
    }
}

impl Source for Landmarks<'_> {
    fn words(&self) -> Words {
        self.arrival.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        self.arrival.starts()
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        let (width, Census { samples, common, .. }) = (self.words().width, &self.census);
        let sample = |class: &u8| samples.iter().find(|sample| sample.0 == *class).map(|sample| sample.1);
        let samples: Vec<usize> = common.iter().filter_map(sample).collect();
        batch.clear();
        for state in states.chunks_exact(width) {
            let cell = self.at.number(state).ok_or(Halt::Declined)?;
            self.arrive(state, [cell].into_iter())?;
            let head = self.outcomes.heads[0];
            if head.status == Status::Open {
                self.expect_plain(state, &samples)?;
                let legs = self.legs.remove(&cell).map_or_else(|| self.legs_from(cell), Ok)?;
                self.arrive(state, legs.iter().map(|leg| leg.0))?;
                for (index, leg) in legs.iter().enumerate() {
                    for edge in self.outcomes.edges(index, width) {
                        let cost = crate::search::add(leg.1, edge.cost())?;
                        edge.to().iter().chain(&[cost as u64, 0]).for_each(|&word| batch.words.push(word));
                    }
                }
                self.legs.insert(cell, legs);
            }
            batch.close(head);
        }
        Ok(())
    }
}
