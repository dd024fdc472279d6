//! Turns a walk and its inputs into a maze, by trying one cell of each class in the interpreter.

use super::ground::{Ground, cell_set, cells_in};
use crate::analysis::{Probe, Walker};
use crate::engine::bind::{Bound, Variant};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::ir::Space;
use crate::layout::Numbering;
use crate::limits::lock;
use crate::search::maze::{CLASSES, Costs, Maze, OPEN};
use crate::search::{Found, Halt};
use crate::value::{List, Set, Value};
use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, Weak};

const SMALL_MAZE: usize = 1 << 12;

type Charted = (Weak<dyn Any + Send + Sync>, Weak<[Value]>);
type Entered = Option<(i64, Vec<Value>)>;

pub struct Walk {
    pub(super) walker: Walker,
    pub(super) is_bare: bool,
    pub(super) arrival: OnceLock<Arc<Variant>>,
    /// By its address, the source of each maze that was made, and the captures of its question.
    charted: Mutex<foldhash::HashMap<usize, Charted>>,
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
        Walk { is_bare: walker.is_bare(), walker, arrival: OnceLock::new(), charted: Mutex::default() }
    }

    /// Making a maze takes time for every cell. Further questions about a large one must cost only what they visit.
    pub(super) fn is_new_maze(&self, bound: &Bound, ground: &Ground) -> bool {
        let source: Weak<dyn Any + Send + Sync> = match &ground.source {
            _ if ground.cells().is_some_and(|cells| cells.size() < SMALL_MAZE) => return true,
            Value::Set(cells) => Arc::downgrade(cells) as _,
            Value::Grid(grid) => Arc::downgrade(grid) as _,
            Value::List(rows) => Arc::downgrade(rows) as _,
            _ => return false,
        };
        let (mut charted, captures) = (lock(&self.charted), Arc::downgrade(&bound.captures));
        if charted.len() == charted.capacity() {
            charted.retain(|_, (source, _)| source.strong_count() > 0);
            let live = charted.len();
            charted.reserve(live);
        }
        charted.entry(source.as_ptr().addr()).or_insert((source, captures.clone())).1.ptr_eq(&captures)
    }

    /// The maze, in which cells have one class only if no probe tells them apart.
    pub(super) fn chart(&self, bound: &Bound, ground: &Ground) -> Option<Maze> {
        let (Numbering { frame, extent, .. }, mut grid, mut others) = (&ground.numbering, None, Vec::new());
        let (steps, extent) = (self.steps(bound, ground)?, *extent);
        for probe in &self.walker.probes {
            match probe {
                Probe::Holds(node) => {
                    let found = bound.given(node)?;
                    grid.get_or_insert(found.clone()).is_surely(&found).then_some(())?
                }
                Probe::Among(node) | Probe::Which(node) | Probe::Border(node) | Probe::Along(.., node) => {
                    others.push((probe, bound.given(node)?))
                }
            }
        }
        let held = grid.as_ref().map(|grid| cells_in(grid, extent));
        let classes = match held.as_ref().map(Option::as_deref) {
            None => &cell_set(&ground.source)?.mask,
            Some(Some(List::Bytes(_, bytes))) if bytes.is_ascii() => bytes,
            Some(_) => return None,
        };
        // A set that has given the classes has no more to tell.
        others.retain(|(probe, set)| {
            grid.is_some() || !matches!(probe, Probe::Among(_)) || !set.is_surely(&ground.source)
        });
        let framed = match ground.cells() {
            Some(cells) => {
                frame.combined(extent, classes, &cells.mask, |class, is_in| (class | OPEN) & is_in.wrapping_neg())
            }
            None => frame.combined(extent, classes, classes, |class, _| class | OPEN),
        };
        let mut maze = Maze::new(framed?, steps)?;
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
                (Probe::Border(_), _) if value.grid().extent == extent => frame.border(extent).collect(),
                (Probe::Border(_), _) => return None,
                (&&Probe::Along(axis, op, _), _) => {
                    let holds = |at: usize| Some(op.apply(&mut [Value::Int(at as i64), value.clone()]).ok()?.is_true());
                    let lines: Vec<bool> = (0..extent.visible()[axis]).map(holds).collect::<Option<_>>()?;
                    let rarer = 2 * lines.iter().filter(|&&holds| holds).count() <= lines.len();
                    let chosen = (0..lines.len()).filter(|&line| lines[line] == rarer);
                    chosen.flat_map(|line| frame.slice(extent, axis, line)).collect()
                }
                (_, Value::Set(set))
                    if let Set::Cells(set) = &**set
                        && set.extent == extent =>
                {
                    frame.members(set).collect()
                }
                (_, Value::Map(map)) => map.iter().filter_map(|(key, _)| frame.index_in(extent, &key)).collect(),
                _ => value.iter().filter_map(|member| frame.index_in(extent, &member)).collect(),
            };
            numbers.sort_unstable();
            numbers.dedup();
            maze.set_apart(numbers.into_iter(), matches!(probe, Probe::Which(_)), &mut unused)?;
        }
        Some(maze)
    }

    /// The cost of arriving at a position and the variables then, if that is allowed. The outer `None` is an error.
    pub(super) fn enter(&self, bound: &Bound, slots: &mut [Value], position: Value) -> Option<Entered> {
        self.run(&self.walker.arrival, bound, slots, position)
    }

    pub(super) fn run(&self, space: &Space, bound: &Bound, slots: &mut [Value], position: Value) -> Option<Entered> {
        let mut entered = None;
        match self.walker.at[..] {
            [at] => slots[space.variables[at].slot] = position,
            ref axes => axes
                .iter()
                .zip(position.fields())
                .for_each(|(&at, along)| slots[space.variables[at].slot] = along.clone()),
        }
        let tried = attempt_moves(space, &bound.packing.domains, slots, &mut |_, slots, outcome| {
            if let Outcome::Taken(after) = outcome {
                entered = Some((slots[space.cost].int(), after.to_vec()));
            }
            Ok(())
        });
        tried.ok().map(|_| entered)
    }

    pub(super) fn plain(&self, bound: &Bound, ground: &Ground) -> Found<Plain> {
        let (frame, mut maze) = (ground.numbering.frame, self.chart(bound, ground).ok_or(Halt::Declined)?);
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
        let numbers = bound.starts()?.into_iter().map(|start| Some(ground.numbering.number(&[start])? as u32));
        let mut starts: Vec<u32> = numbers.collect::<Option<_>>().ok_or(Halt::Declined)?;
        maze.claim(&mut starts);
        walls.into_iter().for_each(|class| maze.wall_off(class));
        Ok(Plain { maze, costs: if self.is_bare { Costs::Equal(1) } else { Costs::new(&costs)? }, is_goal, starts })
    }
}
