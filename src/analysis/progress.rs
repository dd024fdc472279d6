//! Variables that show that no path returns to a state.
//!
//! Holds when one variable (an int, a position, a set or list by its size, or else a list by its sum) moves one way
//! only, and the same holds again for the moves that may leave it alone, until none is left. A column may thus start
//! afresh whenever its row advances.

use super::bounds::Interval;
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;

const MOST_FORKS: usize = 16;
/// A step of a position counts from 1 up to this much for each cell, so that steps along two axes never cancel.
pub(super) const PER_CELL: i64 = 1 << 32;

/// A variable, and whether it rises.
pub type Way = (usize, bool);

#[derive(Debug, Clone, Default)]
pub struct Progress {
    /// The weightiest is last. Empty if there is no proof.
    pub variables: Vec<Way>,
    /// Whether each moves one way in every move, so that their sum shows progress too.
    pub is_steady: bool,
    /// Whether a move of a game may change nothing. Such moves alone then return to a state.
    pub may_stay: bool,
    /// The most that one move changes the last variable, if that is an int, or else one axis or element of it.
    pub longest_step: u64,
    /// Whether progress also shows in the packed bits. A set that swaps one element for two grows only in size.
    pub is_in_key_order: bool,
}

fn advance(changes: &[Interval], (variable, rises): Way) -> i64 {
    if rises { changes[variable].low } else { changes[variable].high.saturating_neg() }
}

/// The ways in which none of the moves goes back.
fn steady(space: &Space, moves: &[&[Interval]]) -> Vec<Way> {
    let ways = (0..space.visible().len()).flat_map(|variable| [(variable, true), (variable, false)]);
    let mut ways: Vec<Way> = ways.filter(|&way| moves.iter().all(|changes| advance(changes, way) >= 0)).collect();
    // Of those that advance as many moves the last is taken, and a list is the slowest to measure.
    ways.sort_by_key(|way| !matches!(space.variables[way.0].ty, Type::List(_)));
    ways
}

/// Ways that between them advance in every move, weightiest first. Only those that `allowed` gives for the moves
/// that are left are taken.
fn cover(mut moves: Vec<&[Interval]>, allowed: impl Fn(&[&[Interval]]) -> Vec<Way>) -> Option<Vec<Way>> {
    let mut chosen = Vec::new();
    while !moves.is_empty() {
        let reach = |way: &Way| moves.iter().filter(|changes| advance(changes, *way) > 0).count();
        let way = allowed(&moves).into_iter().max_by_key(reach).filter(|way| reach(way) > 0)?;
        moves.retain(|changes| advance(changes, way) <= 0);
        chosen.push(way);
    }
    Some(chosen)
}

impl Progress {
    /// From the code of each move, and how far it changes each variable.
    pub(super) fn of<'a>(space: &Space, all: impl Iterator<Item = (&'a Node, &'a [Interval])>) -> Progress {
        let stays =
            |code: &Node| space.turn.is_some() && !space.variables.iter().any(|variable| code.assigns(variable.slot));
        let (staying, moves): (Vec<_>, Vec<_>) = all.partition(|(code, _)| stays(code));
        let moves: Vec<&[Interval]> = moves.into_iter().map(|(_, changes)| changes).collect();
        let always = steady(space, &moves);
        let (variables, is_steady) = match cover(moves.clone(), |_| always.clone()) {
            Some(ways) => (ways, true),
            None => (cover(moves.clone(), |left| steady(space, left)).into_iter().flatten().rev().collect(), false),
        };
        Progress::by(space, &moves, variables, is_steady, !staying.is_empty())
    }

    /// For a game in which every variable moves one way or not at all, so that a move advances unless it changes nothing.
    pub(super) fn or_staying(space: &Space, moves: &[&[Interval]]) -> Option<Progress> {
        let always = steady(space, moves);
        let way = |variable: usize| always.iter().copied().find(|way| way.0 == variable);
        let ways = (0..space.variables.len()).map(way).collect::<Option<Vec<_>>>()?;
        Some(Progress::by(space, moves, ways, true, true))
            .filter(|progress| progress.is_in_key_order && space.turn.is_some())
    }

    /// An order of the packed variables that some moves keep to, with room for steps twice as long. It proves nothing.
    pub fn seen(space: &Space, moves: &[Vec<Interval>]) -> Option<Progress> {
        let mut variables = cover(moves.iter().map(Vec::as_slice).collect(), |left| steady(space, left))?;
        let &(top, _) = variables.first()?;
        let steps = moves.iter().map(|changes| changes[top].low.unsigned_abs().max(changes[top].high.unsigned_abs()));
        variables.reverse();
        Some(Progress { variables, may_stay: true, longest_step: 2 * steps.max()?, ..Progress::default() })
    }

    fn by(space: &Space, moves: &[&[Interval]], mut variables: Vec<Way>, is_steady: bool, may_stay: bool) -> Progress {
        let step = |&(variable, _): &Way| {
            let sizes = moves
                .iter()
                .map(|changes| changes[variable].low.unsigned_abs().max(changes[variable].high.unsigned_abs()));
            let (ty, longest) = (&space.variables[variable].ty, sizes.max().unwrap_or(0));
            match ty.position_rank() {
                Some(_) => longest.div_ceil(PER_CELL as u64),
                None if *ty == Type::Int || *ty == Type::list(Type::Int) => longest,
                None => u64::MAX,
            }
        };
        if is_steady {
            // Any order will do, and the int that moves least lets a table roll.
            variables.sort_by_key(|way| (space.variables[way.0].ty == Type::Int, std::cmp::Reverse(step(way))));
        }
        Progress {
            is_steady,
            may_stay,
            longest_step: variables.last().map_or(u64::MAX, step),
            is_in_key_order: !variables
                .iter()
                .map(|&(variable, _)| &space.variables[variable])
                .any(|each| is_resized(space, each.slot) || gains_and_loses(space, each.slot)),
            variables,
        }
    }

    /// A greater one says more.
    pub fn strength(&self) -> (bool, bool, bool) {
        (!self.variables.is_empty(), !self.may_stay, self.is_steady)
    }

    pub fn is_strongest(&self) -> bool {
        self.is_steady && !self.may_stay
    }
}

fn is_updated_by(space: &Space, slot: Slot, ops: &[Op]) -> bool {
    let mut is_one = |node: &Node| {
        matches!(node.kind, Kind::Assign(target, _) if target == slot)
            && node.updates_in_place().is_some_and(|op| ops.contains(&op))
    };
    space.moves.iter().any(|each| each.code.any(&mut is_one))
}

fn gains_and_loses(space: &Space, slot: Slot) -> bool {
    is_updated_by(space, slot, &[Op::Insert, Op::Union])
        && is_updated_by(space, slot, &[Op::Remove, Op::Difference, Op::Intersection])
}

/// Whether a list's progress is that of its size.
pub fn is_resized(space: &Space, slot: Slot) -> bool {
    is_updated_by(space, slot, &[Op::Concat, Op::Slice])
}

/// A move as several, each of which requires one side of the `if`s in its body that assign.
pub(super) fn forks(code: &Node) -> Vec<Node> {
    fn first_fork(node: &mut Node) -> Option<&mut Node> {
        match node.kind {
            Kind::If if node.ty == Type::Never && node.any(&mut |inner| matches!(inner.kind, Kind::Assign(..))) => {
                Some(node)
            }
            Kind::Block => node.args.iter_mut().find_map(first_fork),
            _ => None,
        }
    }
    let side = |code: &Node, holds: bool| {
        let mut code = code.clone();
        let fork = first_fork(code.attempted_mut()?)?;
        let (test, span) = (fork.args[0].clone(), fork.span);
        let test = if holds { test } else { Node::call(Op::Not, vec![test], Type::Bool, span) };
        *fork = Node::after(
            vec![Node::statement(Kind::Require, vec![test], span)],
            fork.args[2 - usize::from(holds)].clone(),
        );
        Some(code)
    };
    let (mut done, mut open) = (Vec::new(), vec![code.clone()]);
    while let Some(code) = open.pop() {
        match side(&code, true).zip(side(&code, false)).filter(|_| done.len() + open.len() + 2 <= MOST_FORKS) {
            Some(sides) => open.extend(<[Node; 2]>::from(sides)),
            None => done.push(code),
        }
    }
    done
}
