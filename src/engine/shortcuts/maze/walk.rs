//! Turns a walk and its inputs into a maze, by trying one cell of each class in the interpreter.

use crate::analysis::{Probe, Walker};
use crate::engine::bind::{Bound, Variant};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::layout::{Codec, Frame, MARGIN};
use crate::limits::lock;
use crate::search::maze::{CLASSES, Costs, Maze, OPEN};
use crate::search::{Found, Halt};
use crate::value::{CellSet, List, Set, Value};
use std::sync::{Arc, Mutex, OnceLock, Weak};

const SMALL_MAZE: usize = 1 << 12;

pub struct Walk {
    pub(super) walker: Walker,
    pub(super) is_bare: bool,
    pub(super) arrival: OnceLock<Arc<Variant>>,
    /// The cells of the last large maze, and the captures of its question.
    last: Mutex<(Weak<Set>, Weak<[Value]>)>,
}

/// A maze with no other variable, ready to be searched.
pub(super) struct Plain {
    pub(super) maze: Maze,
    pub(super) costs: Costs,
    pub(super) is_goal: [bool; CLASSES],
    pub(super) starts: Vec<u32>,
}

pub(super) fn is_goal(bound: &Bound, slots: &mut [Value]) -> Found<bool> {
    let verdict = bound.space().goal.as_ref().map(|goal| evaluate(goal, slots));
    Ok(verdict.transpose().map_err(|_| Halt::Declined)?.is_some_and(|verdict| verdict.is_true()))
}

impl Walk {
    pub fn new(walker: Walker) -> Walk {
        Walk {
            is_bare: walker.is_bare(),
            walker,
            arrival: OnceLock::new(),
            last: Mutex::new((Weak::new(), Weak::<[Value; 0]>::new())),
        }
    }

    /// Making a maze takes time for every cell. Further questions about a large one must cost only what they visit.
    pub(super) fn is_new_maze(&self, bound: &Bound) -> bool {
        let Codec::Cell { universe, .. } = bound.layout().shape.variables[self.walker.at].0 else { return false };
        let Value::Set(cells) = &bound.layout().universes[universe] else { return false };
        cells.len() < SMALL_MAZE || {
            let (mut last, now) = (lock(&self.last), (Arc::downgrade(cells), Arc::downgrade(&bound.captures)));
            if !last.0.ptr_eq(&now.0) {
                *last = now.clone();
            }
            last.1.ptr_eq(&now.1)
        }
    }

    pub(super) fn cells<'b>(&self, bound: &'b Bound) -> Option<(Frame, &'b CellSet)> {
        let Codec::Cell { universe, frame } = bound.layout().shape.variables[self.walker.at].0 else { return None };
        if let Set::Cells(cells) = bound.layout().universes[universe].set() { Some((frame, cells)) } else { None }
    }

    /// The maze, in which cells have one class only if no probe tells them apart.
    pub(super) fn chart(&self, bound: &Bound) -> Option<Maze> {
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
    pub(super) fn enter(
        &self,
        bound: &Bound,
        slots: &mut [Value],
        position: Value,
    ) -> Option<Option<(i64, Vec<Value>)>> {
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

    pub(super) fn plain(&self, bound: &Bound) -> Found<Plain> {
        let (frame, mut maze) = (self.cells(bound).ok_or(Halt::Declined)?.0, self.chart(bound).ok_or(Halt::Declined)?);
        let (mut is_goal, mut costs, mut walls) = ([false; CLASSES], Vec::new(), Vec::new());
        if !self.is_bare || bound.space().goal.is_some() {
            let mut slots = bound.slots();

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
