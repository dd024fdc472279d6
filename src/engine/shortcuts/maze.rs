//! Spaces that are a walk through a grid, by [`crate::search::maze`].

use crate::analysis::{Probe, Uses, Walker};
use crate::engine::bind::{Bound, Variant};
use crate::engine::expander::Expander;
use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::engine::table::{Spread, Table};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::ir::Question;
use crate::layout::{Codec, Frame, MARGIN};
use crate::native::{Goals, Style};
use crate::search::cheapest::{self, Until};
use crate::search::maze::{Arrival, CLASSES, Costs, Effects, Landmarks, Maze, OPEN, Onward};
use crate::search::{Found, Halt, NEVER, Order, Trail};
use crate::value::domain::Domain;
use crate::value::{CellCosts, CellSet, List, Map, Set, StateTable, Value};
use foldhash::HashSet;
use std::any::Any;
use std::sync::{Arc, OnceLock};

/// Each landmark needs a search of its own, so there may be this many for each value of the other variables.
const LANDMARKS_PER_LAYER: usize = 4;

/// Interpreting one arrival takes about as long as searching this many cells.
const CELLS_PER_TRIAL: usize = 50;

pub struct Walk {
    walker: Walker,
    is_bare: bool,
    arrival: OnceLock<Arc<Variant>>,
}

/// A maze with no other variable, ready to be searched.
struct Plain {
    maze: Maze,
    costs: Costs,
    is_goal: [bool; CLASSES],
    starts: Vec<u32>,
}

fn is_goal(bound: &Bound, slots: &mut [Value]) -> Found<bool> {
    let verdict = bound.space().goal.as_ref().map(|goal| evaluate(goal, slots));
    Ok(verdict.transpose().map_err(|_| Halt::Declined)?.is_some_and(|verdict| verdict.is_true()))
}

impl Walk {
    pub fn new(walker: Walker) -> Walk {
        Walk { is_bare: walker.is_bare(), walker, arrival: OnceLock::new() }
    }

    fn cells<'b>(&self, bound: &'b Bound) -> Option<(Frame, &'b CellSet)> {
        let Codec::Cell { universe, frame } = bound.layout().shape.variables[self.walker.at].0 else { return None };
        if let Set::Cells(cells) = bound.layout().universes[universe].set() { Some((frame, cells)) } else { None }
    }

    /// The maze, in which cells have one class only if no probe tells them apart.
    fn chart(&self, bound: &Bound) -> Option<Maze> {
        let ((frame, cells), mut grid, mut others) = (self.cells(bound)?, None, Vec::new());
        for probe in &self.walker.probes {
            match probe {
                Probe::Holds(node) => {
                    let found = bound.given(node)?;
                    grid.get_or_insert(found.clone()).is_surely(&found).then_some(())?
                }
                Probe::Among(node) | Probe::Which(node) | Probe::Border(node) => {
                    others.push((probe, bound.given(node)?))
                }
            }
        }
        let classes = match grid.as_ref().map(|grid| (&grid.grid().cells, grid.grid().extent == cells.extent)) {
            None => &cells.mask,
            Some((List::Bytes(_, bytes), true)) if bytes.is_ascii() => bytes,
            Some(_) => return None,
        };
        let framed =
            frame.combined(cells.extent, classes, &cells.mask, |class, is_in| (class | OPEN) & is_in.wrapping_neg())?;
        let offset = |step: Value| {
            let mut parts = step.fields().iter().map(Value::int).rev().zip(frame.strides().into_iter().rev());
            parts.try_fold(0, |all, (part, stride)| {
                (part.unsigned_abs() <= MARGIN as u64).then(|| all + part as isize * stride as isize)
            })
        };
        let steps = self.walker.steps.value().cloned().or_else(|| bound.given(&self.walker.steps))?;
        let mut maze = Maze::new(framed, steps.list().iter().map(offset).collect::<Option<_>>()?)?;
        if others.is_empty() {
            return Some(maze);
        }
        let used = maze.census().samples;
        let mut unused: Vec<u8> = (0..OPEN).filter(|&class| used.iter().all(|sample| sample.0 != class)).collect();
        for (index, (probe, value)) in others.iter().enumerate() {
            let is_repeat =
                |(other, earlier): &(&Probe, Value)| earlier.is_surely(value) && matches!(other, Probe::Which(_));
            let mut numbers: Vec<usize> = match (probe, value) {
                _ if others[..index].iter().any(is_repeat) => continue,
                (Probe::Border(_), _) if value.grid().extent == cells.extent => frame.border(cells.extent).collect(),
                (Probe::Border(_), _) => return None,
                (_, Value::Set(set))
                    if let Set::Cells(set) = &**set
                        && set.extent == cells.extent =>
                {
                    frame.members(set).collect()
                }
                (_, Value::Map(map)) => map.iter().filter_map(|(key, _)| frame.index_in(cells.extent, &key)).collect(),
                _ => value.iter().filter_map(|member| frame.index_in(cells.extent, &member)).collect(),
            };
            numbers.sort_unstable();
            numbers.dedup();
            maze.set_apart(numbers.into_iter(), matches!(probe, Probe::Which(_)), &mut unused)?;
        }
        Some(maze)
    }

    /// The cost of arriving at a position and the variables then, if that is allowed. The outer `None` is an error.
    fn enter(&self, bound: &Bound, slots: &mut [Value], position: Value) -> Option<Option<(i64, Vec<Value>)>> {
        let (space, mut entered) = (&self.walker.arrival, None);
        slots[space.variables[self.walker.at].slot] = position;
        let tried = attempt_moves(space, &bound.packing.domains, slots, &mut |_, slots, outcome| {
            if let Outcome::Taken(after) = outcome {
                entered = Some((slots[space.cost].int(), after.to_vec()));
            }
            Ok(())
        });
        tried.ok().map(|_| entered)
    }

    /// Whether a step off the grid is refused. If it is an error, the plain search has to say whether it happens.
    fn has_safe_edge(&self, bound: &Bound, slots: &mut [Value]) -> bool {
        let rank = self.walker.arrival.variables[self.walker.at].ty.fields().len();
        self.is_bare || self.enter(bound, slots, Value::position(&vec![-1; rank])) == Some(None)
    }

    fn plain(&self, bound: &Bound) -> Found<Plain> {
        let (frame, mut maze) = (self.cells(bound).ok_or(Halt::Declined)?.0, self.chart(bound).ok_or(Halt::Declined)?);
        let (mut is_goal, mut costs, mut walls) = ([false; CLASSES], Vec::new(), Vec::new());
        if !self.is_bare || bound.space().goal.is_some() {
            let mut slots = bound.slots();
            self.has_safe_edge(bound, &mut slots).then_some(()).ok_or(Halt::Declined)?;
            for (class, number) in maze.census().samples {
                match self.enter(bound, &mut slots, frame.position(number)).ok_or(Halt::Declined)? {
                    Some((cost, _)) => costs.push((class, cost)),
                    None => walls.push(class),
                }
                is_goal[usize::from(class)] = self::is_goal(bound, &mut slots)?;
            }
        }
        let mut starts: Vec<u32> = bound.starts()?.into_iter().map(|start| start as u32).collect();
        maze.claim(&mut starts);
        walls.into_iter().for_each(|class| maze.wall_off(class));
        Ok(Plain { maze, costs: if self.is_bare { Costs::Equal(1) } else { Costs::new(&costs)? }, is_goal, starts })
    }
}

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

    /// The one variable beside the position, if more of it or less is never worse.
    fn stock(&self, strategy: Strategy) -> Option<(usize, bool)> {
        let &[stock] = self.dominance() else { return None };
        (strategy == Strategy::Bfs && self.bound.space().variables.len() == 2).then_some(stock)
    }

    pub fn shortest_walk(&self, strategy: Strategy) -> Found<Option<Trail>> {
        let walk = self.walk(strategy).ok_or(Halt::Declined)?;
        if self.bound.space().variables.len() > 1 {
            return match self.with_stock(walk, strategy) {
                Err(Halt::Declined) => self.between_landmarks(walk),
                found => found,
            };
        }
        let map = walk.walker.deadlines.as_ref().map(|map| self.bound.given(map).ok_or(Halt::Declined)).transpose()?;
        let Plain { mut maze, costs, is_goal, mut starts } = walk.plain(&self.bound)?;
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
        let ((frame, cells), (other_frame, others)) =
            (walk.cells(&self.bound)?, rival.variant.forms.walk.as_ref()?.cells(rival)?);
        let has_same_cells =
            std::ptr::eq(cells, others) || (cells.extent, &cells.mask) == (others.extent, &others.mask);
        (walk.is_bare && frame == other_frame && has_same_cells && maze.has_steps_of(&spread.maze))
            .then(|| spread.starts.clone())
    }

    /// `reachable` or `distances`.
    pub fn survey_walk(&self, strategy: Strategy, expander: &Expander) -> Found<Table> {
        let walk = self.walk(strategy).ok_or(Halt::Declined)?;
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

    fn with_stock(&self, walk: &Walk, strategy: Strategy) -> Found<Option<Trail>> {
        let (bound, arrival, at) = (&*self.bound, &walk.walker.arrival, walk.walker.at);
        let (own, high) = self.stock(strategy).ok_or(Halt::Declined)?;
        let Domain::Among(amounts, _) = &bound.packing.domains[own] else { return Err(Halt::Declined) };
        let mut amounts = Some(amounts).filter(|amounts| amounts.size() < 256).ok_or(Halt::Declined)?.to_vec()?;
        amounts.sort_by(|a, b| if high { a.cmp(b) } else { b.cmp(a) });
        let stock = |amount: &Value| amounts.iter().position(|other| other == amount).map_or(0, |rank| rank as u8 + 1);
        let ((frame, _), maze) = walk.cells(bound).zip(walk.chart(bound)).ok_or(Halt::Declined)?;
        let (samples, mut slots) = (maze.census().samples, bound.slots());
        let is_worth_it =
            samples.len() * amounts.len() * CELLS_PER_TRIAL <= maze.cells.len() || self.shared.settings.eager_jit;
        is_worth_it.then_some(()).ok_or(Halt::Declined)?;
        let mut effects = vec![Effects { after: [0; 256], is_goal: [false; 256] }; amounts.len()];
        for (amount, effects) in amounts.iter().zip(&mut effects) {
            slots[arrival.variables[own].slot] = amount.clone();
            walk.has_safe_edge(bound, &mut slots).then_some(()).ok_or(Halt::Declined)?;
            for &(class, number) in &samples {
                let (kind, entered) =
                    (usize::from(class | OPEN), walk.enter(bound, &mut slots, frame.position(number)));
                effects.after[kind] = entered.ok_or(Halt::Declined)?.map_or(0, |(_, after)| stock(&after[own]));
                effects.is_goal[kind] = is_goal(bound, &mut slots)?;
            }
        }
        let (starts, layout) = (bound.starts()?, bound.layout());
        let start =
            |words: &[u64]| (layout.shape.fields(at)[0].read(words) as usize, stock(&layout.decode(own, words)));
        let steps =
            maze.steps_with_stock(&starts.chunks_exact(layout.shape.width).map(start).collect::<Vec<_>>(), &effects)?;
        let cost =
            |steps: i64| steps.checked_mul(self.facts.cost.low).filter(|&cost| cost != NEVER).ok_or(Halt::Declined);
        steps.map(|steps| cost(steps).map(Trail::costing)).transpose()
    }

    fn between_landmarks(&self, walk: &Walk) -> Found<Option<Trail>> {
        let arrival = &walk.walker.arrival;
        let variant =
            walk.arrival.get_or_init(|| Arc::new(Variant::new(arrival, Uses::default(), false, &self.shared.settings)));
        let bound = Variant::bind(variant, arrival, &self.bound.captures, false, false)?.0;
        let (maze, shape) = (walk.chart(&bound).ok_or(Halt::Declined)?, &bound.layout().shape);
        let (census, at, mut slots) = (maze.census(), shape.fields(walk.walker.at)[0], bound.slots());
        let starts = bound.starts()?;
        bound.load(starts.get(..shape.width).ok_or(Halt::Declined)?, &mut slots);
        let searches = census.rare.len() + starts.len() / shape.width;
        let pays = searches <= LANDMARKS_PER_LAYER << (shape.key_bits - at.bits).min(6) && !census.common.is_empty();
        if !pays || !walk.has_safe_edge(&bound, &mut slots) {
            return Err(Halt::Declined);
        }
        let mut expander = Expander::new(bound.clone(), Style { goals: Goals::Pass, turns: false, odds: false });
        let labels =
            cheapest::label(&mut Landmarks::new(&mut expander, at, maze, census), Order::Heap, Until::FirstGoal, None)?;
        Ok((labels.best != NEVER).then(|| Trail::costing(labels.best)))
    }
}
