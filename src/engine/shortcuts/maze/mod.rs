//! Spaces that are a walk through a grid, by [`crate::search::maze`].

mod carrying;
mod detours;
mod walk;

pub use walk::Walk;

use crate::engine::expander::Expander;
use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::engine::solve::tried;
use crate::engine::table::{Spread, Table};
use crate::ir::Question;
use crate::search::maze::{Arrival, CLASSES, Costs, Maze, OPEN, Onward};
use crate::search::{Found, Halt, Trail};
use crate::value::{CellCosts, Map, StateTable, Value};
use foldhash::HashSet;
use std::any::Any;
use walk::Plain;

impl Query<'_> {
    /// The space as a walk, if the question can be answered so.
    fn walk(&self, strategy: Strategy) -> Option<&Walk> {
        let walk = self.forms()?.walk.as_ref().filter(|walk| walk.cells(&self.bound).is_some())?;
        let (is_alone, reads_routes) = (self.bound.space().variables.len() == 1, self.request.reads_routes);
        let applies = match self.question() {
            Question::Shortest if is_alone => !reads_routes || strategy == Strategy::Bfs,
            Question::Shortest => !reads_routes && !self.is_limited(),
            Question::Reachable | Question::Distances => is_alone && !self.is_limited(),
            _ => false,
        };
        (applies && matches!(strategy, Strategy::Bfs | Strategy::ZeroOneBfs | Strategy::Dial)).then_some(walk)
    }

    /// For `explain`.
    pub fn ways_to_walk(&self, strategy: Strategy) -> Vec<&'static str> {
        let Some(walk) = self.walk(strategy) else { return Vec::new() };
        let (space, question) = (self.bound.space(), self.question());
        let all = [
            (true, "the moves are fixed steps through a grid, so cells that look alike are tried once"),
            (
                question == Question::Shortest
                    && space.variables.len() == 1
                    && walk.plain(&self.bound).is_ok_and(|plain| self.errand(walk, &plain).is_some()),
                "there is one start and one goal, so the paths with the fewest steps the wrong way are tried first",
            ),
            (question == Question::Reachable, "cells are reached 64 at a time, unless a goal stops the search"),
            (
                question == Question::Distances && walk.is_bare && space.goal.is_none(),
                "the distances are worked out only when they are read; a `deadline` on the same maze races them instead",
            ),
            (
                self.stock(strategy).is_some(),
                "the walker carries one small stock, so a byte for each cell holds the best that has been there",
            ),
            (
                space.variables.len() > 1,
                "if only a few cells change the state, the search goes straight from one of them to the next",
            ),
        ];
        all.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }

    pub fn shortest_walk(&self, strategy: Strategy) -> Found<Option<Trail>> {
        let walk = self.walk(strategy).filter(|walk| walk.is_new_maze(&self.bound)).ok_or(Halt::Declined)?;
        if self.bound.space().variables.len() > 1 {
            return match self.with_stock(walk, strategy) {
                Err(Halt::Declined) => self.between_landmarks(walk),
                found => found,
            };
        }
        let map = walk.walker.deadlines.as_ref().map(|map| self.bound.given(map).ok_or(Halt::Declined)).transpose()?;
        let plain = walk.plain(&self.bound)?;
        if let Some(trail) = tried(self.by_detours(walk, &plain))? {
            return Ok(trail);
        }
        let Plain { mut maze, costs, is_goal, mut starts } = plain;
        let onward = |class: u8| if is_goal[usize::from(class) % CLASSES] { Onward::Stop } else { Onward::Spread };
        let traced = |arrival: Arrival| onward(std::mem::replace(arrival.cell, arrival.step));
        let found = match map.as_ref().map(Value::map) {
            None if let (Costs::Equal(step), false) = (&costs, self.request.reads_routes) => {
                return Ok(maze.steps_to(starts, &is_goal)?.map(|steps| Trail::costing(steps * step)));
            }
            None => maze.search(starts, &costs, traced)?,
            Some(Map::States(table)) if let Some(rival) = self.rival_in(walk, &maze, &**table) => {
                let taken: HashSet<u32> = rival.iter().copied().collect();
                starts.retain(|start| !taken.contains(start));
                maze.claim(&mut rival.clone());
                maze.race(rival, starts, traced)?
            }
            Some(Map::States(table)) => {
                let is_alike =
                    |table: &CellCosts| walk.cells(&self.bound).is_some_and(|(frame, _)| table.frame == frame.0);
                let deadlines = table.cell_costs().filter(is_alike).ok_or(Halt::Declined)?.costs;
                maze.search(starts, &costs, |arrival| match deadlines.get(arrival.number) {
                    Some(&mark) if arrival.cost >= i64::from(mark.wrapping_sub(1)) && mark != 0 => Onward::Leave,
                    _ => traced(arrival),
                })?
            }
            Some(_) => return Err(Halt::Declined),
        };
        Ok(found.map(|(goal, cost)| match costs {
            Costs::Equal(step) if self.request.reads_routes => {
                let states = maze.path_to(goal);
                Trail { cost, width: 1, steps: vec![(step, 0); states.len() - 1], states, choices: None }
            }
            _ => Trail::costing(cost),
        }))
    }

    /// The starts of a search that has been put off, if it goes wherever this walk does and as fast.
    fn rival_in(&self, walk: &Walk, maze: &Maze, table: &dyn StateTable) -> Option<Vec<u32>> {
        let (rival, spread) = (table as &dyn Any).downcast_ref::<Table>()?.put_off()?;
        let other = rival.variant.forms.walk.as_ref()?;
        let ((frame, cells), (other_frame, others)) = (walk.cells(&self.bound)?, other.cells(rival)?);
        let has_same_cells =
            std::ptr::eq(cells, others) || (cells.extent, &cells.mask) == (others.extent, &others.mask);
        (walk.is_bare && other.is_bare && frame == other_frame && has_same_cells && maze.has_steps_of(&spread.maze))
            .then(|| spread.starts.clone())
    }

    /// `reachable` or `distances`.
    pub fn survey_walk(&self, strategy: Strategy, expander: &Expander) -> Found<Table> {
        let walk = self.walk(strategy).filter(|walk| walk.is_new_maze(&self.bound)).ok_or(Halt::Declined)?;
        let (Plain { mut maze, costs, is_goal, starts }, mut count) = (walk.plain(&self.bound)?, 0);
        let is_end = if self.request.past_goals { [false; CLASSES] } else { is_goal };
        let (is_endless, is_reach) = (!is_end.contains(&true), self.question() == Question::Reachable);
        if is_endless && is_reach {
            starts.iter().for_each(|&start| maze.cells[start as usize] = OPEN);
            return Ok(Table::reached(self, maze.fill(&starts)?));
        }
        let (mut marked, mut dearest) = (self.shared.spare.take_unlisted(expander)?, 0);
        if is_endless && matches!(costs, Costs::Equal(1)) {
            return Ok(Table::lazy(self, Spread { maze, starts }, marked));
        }
        maze.search(starts, if is_reach { &Costs::Equal(0) } else { &costs }, |arrival| {
            (count, dearest, marked.marks[arrival.number]) = (count + 1, arrival.cost, arrival.cost as u32 + 1);
            if is_end[usize::from(*arrival.cell) % CLASSES] { Onward::Leave } else { Onward::Spread }
        })?;
        marked.count = count;
        if dearest >= 1 << 30 { Err(Halt::Declined) } else { Ok(Table::marked(self, marked, 1)) }
    }
}
