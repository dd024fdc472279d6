//! Spaces that are a walk through a grid.
//!
//! Holds when the state has a position, each move adds to it a step that does not depend on the state, and what
//! else the move does depends neither on the step nor on the cell that it left, apart from *fences* that keep it on the
//! grid. The position may then only be looked up, by *probes*. Cells that no probe tells apart behave alike, so one of
//! them can be tried for all.

mod position;
mod probes;
mod steps;

pub use probes::Probe;
pub use steps::{Fence, Way};

use super::given::{constant, is_given};
use crate::ir::{Kind, Move, Node, Slot, Space};
use crate::library::Op;
use position::Position;

pub struct Walker {
    /// The variable that is the position, or one for each axis.
    pub at: Vec<usize>,
    /// One for each move.
    pub ways: Vec<Way>,
    /// The space with one move, which does all that happens on arriving where the position already is.
    pub arrival: Space,
    /// The same, as far as it involves no other variable.
    pub gate: Space,
    /// Those of the gate come first.
    pub probes: Vec<Probe>,
    pub gate_probes: usize,
    /// The map in which the deadline looks the position up, and the deadline where that has none.
    pub deadlines: Option<(Node, i64)>,
    pub pays: i64,
}

impl Walker {
    /// Whether arriving does nothing.
    pub fn is_bare(&self) -> bool {
        self.arrival.moves[0].code.args[0].is_empty()
    }
}

pub fn walker(space: &Space) -> Option<Walker> {
    (!space.tracks_spent && space.turn.is_none()).then_some(())?;
    Position::candidates(space).iter().find_map(|position| walker_at(space, position))
}

fn walker_at(space: &Space, position: &Position) -> Option<Walker> {
    let (first, mut probes) = (space.moves.first()?, Vec::new());
    let (ways, mut bodies): (Vec<Way>, Vec<Node>) =
        space.moves.iter().map(|each| steps::split(space, position, &each.code)).collect::<Option<_>>()?;
    let body = bodies.pop()?;
    let is_known = |slot: Slot| {
        space.captures.contains(&slot) || space.variable_at(slot).is_some() || [space.cost, space.odds].contains(&slot)
    };
    let is_other = |slot: &Slot| space.variable_at(*slot).is_some() && !position.slots.contains(slot);
    let is_gate = |node: &&Node| !node.free_slots().iter().any(is_other) && node.checked_variable().is_none();
    let (gate, rest) = body.args.split_at(body.args.iter().take_while(is_gate).count());
    gate.iter().all(|node| probes::only(space, position, node, &mut probes)).then_some(())?;
    let gate_probes = probes.len();
    let holds = bodies.into_iter().all(|other| is_alike(&body, other))
        && body.free_slots().into_iter().all(is_known)
        && rest.iter().chain(&space.goal).all(|node| probes::only(space, position, node, &mut probes));
    let deadlines = match &space.deadline {
        Some(deadline) => Some(looked_up_in(deadline, position).filter(|(map, _)| is_given(space, map))?),
        None => None,
    };
    let pays = space.pays.as_ref().map_or(Some(0), |pays| constant(pays, space)?.scalar())?;
    let [arrival, gate] = [&body.args[..], gate].map(|statements| {
        let body = Node::statement(Kind::Block, statements.to_vec(), first.span);
        let code = Node::statement(Kind::Attempt(0), vec![body], first.span);
        let only = Move { code, arguments: Vec::new(), label: Node::empty(first.span), ..first.clone() };
        Space { moves: vec![only], deadline: None, pays: None, ..space.clone() }
    });
    holds.then(|| Walker { at: position.variables.clone(), ways, arrival, gate, probes, gate_probes, deadlines, pays })
}

/// Whether both are the same code but for the names that they declare.
fn is_alike(own: &Node, mut other: Node) -> bool {
    let [names, others] = [own, &other].map(|code| {
        let mut names = Vec::new();
        code.walk(&mut |node| names.extend(if let Kind::Let(slot) = node.kind { Some(slot) } else { None }));
        names
    });
    other.renumber(&mut |slot| others.iter().zip(&names).find(|pair| *pair.0 == slot).map_or(slot, |pair| *pair.1));
    own.is_same(&other)
}

/// The map and the default, if the node is `map.get(at)` or `map.get(at) ?? default` for a map of states.
fn looked_up_in(node: &Node, position: &Position) -> Option<(Node, i64)> {
    if let [declaration, choice] = node.statements()[..]
        && let (Kind::Let(slot), Kind::If, [test, present, default]) =
            (&declaration.kind, &choice.kind, &choice.args[..])
    {
        let ([held, none], [unwrapped]) = (test.call_of(Op::NotEqual)?, present.call_of(Op::Unwrap)?) else {
            return None;
        };
        ([held.slot(), unwrapped.slot()] == [Some(*slot); 2] && none.value()?.is_none()).then_some(())?;
        let (map, i64::MAX) = looked_up_in(&declaration.args[0], position)? else { return None };
        return Some((map, default.value()?.scalar()?));
    }
    let [map, key] = node.call_of(Op::Get)? else { return None };
    let place = if let Some([only]) = key.call_of(Op::Tuple) { only } else { key };
    (position.is(place) && matches!(map.ty, crate::types::Type::Map(..))).then(|| (map.clone(), i64::MAX))
}
