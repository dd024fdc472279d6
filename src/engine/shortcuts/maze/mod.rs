//! Spaces that are a walk through a grid, by [`crate::search::maze`].

mod carrying;
mod detours;
mod ground;
mod walk;

pub use walk::Walk;

use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::engine::solve::tried;
use crate::engine::table::{Spread, Table};
use crate::ir::Question;
use crate::layout::Numbering;
use crate::search::maze::{Arrival, CLASSES, Costs, Maze, OPEN, Onward};
use crate::search::{Found, Halt, NEVER, Trail};
use crate::value::{CellCosts, Map, StateTable, Value};
use foldhash::HashSet;
use ground::Ground;
use std::any::Any;
use walk::Plain;

impl Query<'_> {
    /// The space as a walk, if the question can be answered so.
    fn walk(&self, strategy: Strategy) -> Option<(&Walk, Ground)> {
        let walk = self.forms()?.walk.as_ref()?;
        let (is_alone, reads_routes) = (self.carried(walk) == 0, self.request.reads_routes);
        (!is_alone || self.bound.layout().shape.width == 1).then_some(())?;
        let applies = match self.question() {
            Question::Shortest if is_alone => !reads_routes || strategy == Strategy::Bfs,
            Question::Shortest => !reads_routes && !self.is_limited(),
            Question::Reachable | Question::Distances => is_alone && !self.is_limited() && walk.walker.pays == 0,
            _ => false,
        };
        (applies && matches!(strategy, Strategy::Bfs | Strategy::ZeroOneBfs | Strategy::Dial)).then_some(())?;
        Some((walk, walk.ground(&self.bound)?))
    }

    /// The same, if its maze is worth making.
    fn new_walk(&self, strategy: Strategy) -> Found<(&Walk, Ground)> {
        self.walk(strategy).filter(|(walk, ground)| walk.is_new_maze(&self.bound, ground)).ok_or(Halt::Declined)
    }

    /// How many variables there are beside the position.
    fn carried(&self, walk: &Walk) -> usize {
        self.bound.space().variables.len() - walk.walker.at.len()
    }

    /// For `explain`.
    pub fn ways_to_walk(&self, strategy: Strategy) -> Vec<&'static str> {
        let walk = self.walk(strategy).filter(|(walk, ground)| walk.steps(&self.bound, ground).is_some());
        let Some((walk, ground)) = walk else { return Vec::new() };
        let (space, question) = (self.bound.space(), self.question());
        let all = [
            (true, "the moves are fixed steps through a grid, so cells that look alike are tried once"),
            (
                question == Question::Shortest
                    && self.carried(walk) == 0
                    && walk.plain(&self.bound, &ground).is_ok_and(|plain| self.errand(walk, &ground, &plain).is_some()),
                "there is one start and one goal, so the paths with the fewest steps the wrong way are tried first",
            ),
            (question == Question::Reachable, "cells are reached 64 at a time, unless a goal stops the search"),
            (
                question == Question::Distances && self.facts.cost.single() == Some(1) && space.goal.is_none(),
                "the distances are worked out only when they are read; a `deadline` on the same maze races them instead",
            ),
            (
                self.stock(walk, strategy).is_some(),
                "the walker carries one small stock, so a byte for each cell holds the best that has been there",
            ),
            (
                self.carried(walk) > 0,
                "if only a few cells change the state, the search goes straight from one of them to the next",
            ),
        ];
        all.into_iter().filter_map(|(applies, text)| applies.then_some(text)).collect()
    }

    pub fn shortest_walk(&self, strategy: Strategy) -> Found<Option<Trail>> {
        let (walk, ground) = self.new_walk(strategy)?;
        let found = match self.carried(walk) {
            0 => self.through_maze(walk, &ground)?,
            _ if let Some(found) = tried(self.with_stock(walk, &ground, strategy))? => found,
            _ => self.between_landmarks(walk)?,
        };
        let Some(mut trail) = found else { return Ok(None) };
        trail.cost = trail.cost.checked_add(walk.walker.pays).filter(|&cost| cost != NEVER).ok_or(Halt::Declined)?;
        if !ground.numbering.is_direct() {
            trail.states.iter_mut().for_each(|state| *state = ground.numbering.key(*state as usize));
        }
        Ok(Some(trail))
    }

    /// The path's states are the numbers of its cells.
    fn through_maze(&self, walk: &Walk, ground: &Ground) -> Found<Option<Trail>> {
        let plain = walk.plain(&self.bound, ground)?;
        if let Some(trail) = tried(self.by_detours(walk, ground, &plain))? {
            return Ok(trail);
        }
        let Plain { mut maze, costs, is_goal, mut starts } = plain;
        let is_unit = matches!(costs, Costs::Equal(1));
        let is_out_of_reach = |default: i64| default == NEVER || (is_unit && default > maze.cells.len() as i64);
        let map = match &walk.walker.deadlines {
            Some((map, default)) => {
                Some(self.bound.given(map).filter(|_| is_out_of_reach(*default)).ok_or(Halt::Declined)?)
            }
            None => None,
        };
        let onward = |class: u8| if is_goal[usize::from(class) % CLASSES] { Onward::Stop } else { Onward::Spread };
        let traced = |arrival: Arrival| onward(std::mem::replace(arrival.cell, arrival.step));
        let found = match map.as_ref().map(Value::map) {
            None if let (Costs::Equal(step), false) = (&costs, self.request.reads_routes) => {
                return Ok(maze.steps_to(starts, &is_goal)?.map(|steps| Trail::costing(steps * step)));
            }
            None => maze.search(starts, &costs, traced)?,
            Some(Map::States(table))
                if is_unit && let Some(rival) = rival_in(walk, ground, &maze, &starts, &**table) =>
            {
                let taken: HashSet<u32> = rival.iter().copied().collect();
                starts.retain(|start| !taken.contains(start));
                maze.claim(&mut rival.clone());
                maze.race(rival, starts, traced)?
            }
            Some(Map::States(table)) => {
                let is_alike = |table: &CellCosts| table.frame == ground.numbering.frame.0;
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

    /// `reachable` or `distances`.
    pub fn survey_walk(&self, strategy: Strategy) -> Found<Table> {
        let (walk, ground) = self.new_walk(strategy)?;
        let is_in_order = walk.walker.at.is_sorted();
        Ok(self.survey_maze(walk, &ground)?.by_cells(ground.numbering, is_in_order))
    }

    fn survey_maze(&self, walk: &Walk, ground: &Ground) -> Found<Table> {
        let (Plain { mut maze, costs, is_goal, starts }, mut count) = (walk.plain(&self.bound, ground)?, 0);
        let is_end = if self.request.past_goals { [false; CLASSES] } else { is_goal };
        let (is_endless, is_reach) = (!is_end.contains(&true), self.question() == Question::Reachable);
        if is_endless && is_reach {
            starts.iter().for_each(|&start| maze.cells[start as usize] = OPEN);
            return Ok(Table::reached(self, maze.fill(&starts)?));
        }
        let Numbering { frame, .. } = ground.numbering;
        let bits = frame.span(frame.0).next_power_of_two().ilog2() as usize;
        let (mut marked, mut dearest) = (self.shared.spare.take_unlisted(bits)?, 0);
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

/// The starts of a search that has been put off, if it goes wherever this walk does and as fast.
fn rival_in(walk: &Walk, ground: &Ground, maze: &Maze, starts: &[u32], table: &dyn StateTable) -> Option<Vec<u32>> {
    let (rival, spread) = (table as &dyn Any).downcast_ref::<Table>()?.put_off()?;
    let other = rival.variant.forms.walk.as_ref().filter(|other| other.walker.at.is_sorted())?;
    let others = other.ground(rival)?;
    let is_same_domain = || others.cells().zip(ground.cells()).is_some_and(|(a, b)| std::ptr::eq(a, b));
    // A maze has closed its own starts already.
    let has_same_cells = || maze.is_open_like(&spread.maze, &starts.iter().chain(&spread.starts).copied().collect());
    let is_alike = ground.numbering.frame == others.numbering.frame
        && maze.has_steps_of(&spread.maze)
        && ((walk.is_bare && other.is_bare && is_same_domain()) || has_same_cells());
    is_alike.then(|| spread.starts.clone())
}
