//! Inferred dominance.
//!
//! Sound when an int variable is a *resource*: its domain is a range or has no bounds, it is only ever lowered, and
//! nothing reads it but that subtraction, its domain check and `require`s of the form `x >= e` or `x > e`. A state with
//! more of it then has every move that a state with less has, at the same cost. The mirror image, a variable that only
//! rises towards a ceiling, is better low.

use super::Facts;
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;
use crate::value::domain::Domain;

/// Whether a likely resource never goes the other way.
pub fn is_only_spent(facts: &Facts, (variable, high): (usize, bool)) -> bool {
    facts.changes.iter().all(|changes| if high { changes[variable].high <= 0 } else { changes[variable].low >= 0 })
}

/// Each variable that is a resource if it [`is_only_spent`], with whether high is better.
pub fn resources(space: &Space) -> Vec<(usize, bool)> {
    let is_range = |node: &Node| matches!(node.kind, Kind::Call(Op::Until | Op::Through));
    let candidates = space.visible().iter().enumerate().filter(|(_, variable)| {
        variable.ty == Type::Int
            && (variable.domain.is_everything()
                || matches!(&variable.domain, Domain::Among(members, _) if is_range(members)))
            && space.members().all(|(_, member)| !member.reads(variable.slot))
            && space.moves.iter().any(|each| each.code.assigns(variable.slot))
    });
    let spends = |code: &Node, slot: Slot, high: bool| {
        // Only the sum of several amounts is known to have a sign.
        let is_spending = |node: &Node| matches!(node.kind, Kind::Assign(target, _) if target == slot);
        let is_unsure =
            |node: &Node| is_spending(node) && node.args[0].args[1].value().is_none_or(|step| step.int() < 0);
        only_spends(code, slot, high) && (code.count(is_spending) == 1 || code.count(is_unsure) == 0)
    };
    let direction =
        |slot| [true, false].into_iter().find(|&high| space.moves.iter().all(|each| spends(&each.code, slot, high)));
    candidates.filter_map(|(index, variable)| Some((index, direction(variable.slot)?))).collect()
}

fn only_spends(node: &Node, slot: Slot, high: bool) -> bool {
    match node.kind {
        Kind::Read(read) => read != slot,
        Kind::Assign(target, _) if target == slot => {
            node.updates_in_place() == Some(if high { Op::Subtract } else { Op::Add })
                && !node.args[0].args[1].reads(slot)
        }
        Kind::Require if is_enough(&node.args[0], slot, high) => true,
        _ => node.args.iter().all(|arg| only_spends(arg, slot, high)),
    }
}

fn is_enough(test: &Node, slot: Slot, high: bool) -> bool {
    let wants_high = match test.kind {
        Kind::Call(Op::Greater | Op::AtLeast) => true,
        Kind::Call(Op::Less | Op::AtMost) => false,
        _ => return false,
    };
    wants_high == high && test.args[0].slot() == Some(slot) && !test.args[1].reads(slot)
}
