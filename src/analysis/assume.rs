//! Builds assumptions into a space, so that both back ends run them as ordinary code.
//!
//! Sound when the claims are true. `dead` becomes a last `require` of every move. `same` and `remaining` become
//! hidden variables that every move sets last: the first is then the key by which states are told apart, and the
//! second travels with the state.

use super::incremental::ListSum;
use crate::ir::{Kind, Node, SlotInfo, Space, Variable};
use crate::library::Op;
use crate::types::Type;
use crate::value::domain::Domain;

/// The assumptions that a question may use.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Uses {
    pub dead: bool,
    pub same: bool,
    pub at_least: bool,
    pub at_most: bool,
}

pub struct Assumed {
    pub space: Space,
    /// The hidden variables.
    pub key: Option<usize>,
    pub remaining: Option<usize>,
    /// Whether every move only updates that, as a [`ListSum`].
    pub is_incremental: bool,
}

impl Assumed {
    pub fn new(original: &Space, uses: Uses) -> Assumed {
        let mut space = Space { dead: None, same: None, at_least: None, at_most: None, ..original.clone() };
        let mut epilogue = Vec::new();
        if let Some(dead) = original.dead.clone().filter(|_| uses.dead) {
            let span = dead.span;
            // A goal is never cut off, so that a claim that is false of one changes nothing.
            let goal = original.goal.clone().unwrap_or_else(|| Node::bool(true, span));
            let alive = Node::branch(dead, goal, Node::bool(true, span), Type::Bool, span);
            epilogue.push(Node::statement(Kind::Require, vec![alive], span));
        }
        let mut hide = |name: &str, value: &Node, domain: Domain<Node>| {
            let (slot, ty, span) = (space.slots.len(), value.ty.clone(), value.span);
            space.slots.push(SlotInfo { name: name.into(), ty: ty.clone(), span, mutable: true });
            space.variables.push(Variable {
                name: name.into(),
                span,
                slot,
                ty,
                domain,
                start: value.clone(),
                any: false,
            });
            epilogue.push(Node::statement(Kind::Assign(slot, [].into()), vec![value.clone()], span));
            space.variables.len() - 1
        };
        let key =
            original.same.as_ref().filter(|_| uses.same).map(|same| hide("same", same, likely_domain(original, same)));
        let bound =
            original.at_least.as_ref().filter(|_| uses.at_least).or(original.at_most.as_ref().filter(|_| uses.at_most));
        let remaining = bound.map(|bound| hide("remaining", bound, Domain::All(Type::Int)));
        let sum = bound.and_then(|bound| ListSum::of(&mut space, bound));
        let (mut moves, mut is_incremental) = (std::mem::take(&mut space.moves), sum.is_some());
        for body in moves.iter_mut().filter_map(|each| each.code.attempted_mut()) {
            let mut epilogue = epilogue.clone();
            if let (Some(sum), Some(remaining), Some(last)) = (&sum, remaining, epilogue.last_mut()) {
                let total = space.variables[remaining].slot;
                match sum.after(&mut space, body, total) {
                    Some(updated) => last.args[0] = updated,
                    None => is_incremental = false,
                }
            }
            *body = Node::statement(Kind::Block, [vec![body.clone()], epilogue].concat(), body.span);
        }
        space.moves = moves;
        Assumed { space, key, remaining, is_incremental }
    }
}

/// A guess that only affects packing: a mirror image lies in the domain of the variable of its type.
fn likely_domain(space: &Space, value: &Node) -> Domain<Node> {
    if let Some(parts) = value.call_of(Op::Tuple) {
        return Domain::Tuple(parts.iter().map(|part| likely_domain(space, part)).collect());
    }
    let alike = space.visible().iter().find(|variable| variable.ty == value.ty && value.reads(variable.slot));
    alike
        .filter(|_| value.ty.element().is_some())
        .map_or_else(|| Domain::All(value.ty.clone()), |variable| variable.domain.clone())
}
