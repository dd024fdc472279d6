//! Marks the loops of the main program that could run natively.

use crate::ir::{Kind, Node, SlotInfo};
use crate::types::Type;
use crate::value::Value;

/// Which jumps have their target inside the loop in question.
#[derive(Clone, Copy, Default)]
struct Targets {
    of_loop: bool,
    of_function: bool,
    of_fold: bool,
}

/// Wraps each outermost self-contained loop or fold in a [`Kind::Site`], numbered from `count`.
pub fn mark(node: &mut Node, count: &mut usize, slots: &mut Vec<SlotInfo>) {
    if let Some(asked) = with_question_first(node, slots) {
        *node = asked;
    }
    let repeats = match node.kind {
        Kind::For(_) | Kind::While => true,
        Kind::Fold(_) => node.any(&mut |inner| matches!(inner.kind, Kind::For(_))),
        _ => false,
    };
    if repeats && is_self_contained(node, Targets::default()) {
        let site = Node::new(Kind::Site(*count), vec![], node.ty.clone(), node.span);
        let inner = std::mem::replace(node, site);
        node.args.push(inner);
        *count += 1;
    } else {
        node.args.iter_mut().for_each(|arg| mark(arg, count, slots));
    }
}

/// A loop over the answer to a question, with the question asked before it, if that makes it self-contained.
fn with_question_first(node: &Node, slots: &mut Vec<SlotInfo>) -> Option<Node> {
    let each = if let (Kind::Fold(_), [each]) = (&node.kind, &node.args[..]) { each } else { node };
    let over =
        each.args.first().filter(|over| matches!(each.kind, Kind::For(_)) && !matches!(over.ty, Type::Stream(_)))?;
    over.any(&mut |inner| matches!(inner.kind, Kind::Ask(_))).then_some(())?;
    let (mut rest, slot) = (node.clone(), slots.len());
    let own = if let Kind::Fold(_) = node.kind { &mut rest.args[0] } else { &mut rest };
    own.args[0] = Node::read(slot, over.ty.clone(), over.span);
    is_self_contained(&rest, Targets::default()).then_some(())?;
    slots.extend([&over.ty, &node.ty].map(|ty| SlotInfo {
        name: "_".into(),
        ty: ty.clone(),
        span: over.span,
        mutable: false,
    }));
    let set = |slot, value| Node::statement(Kind::Let(slot), vec![value], node.span);
    // The answer is freed when the loop ends, as it would have been.
    let freed = set(slot, Node::constant(Value::None, over.ty.clone(), over.span));
    let result = Node::new(Kind::Read(slot + 1), vec![], node.ty.clone(), node.span);
    Some(match node.kind {
        Kind::Fold(_) => Node::after(vec![set(slot, over.clone()), set(slot + 1, rest), freed], result),
        _ => Node::after(vec![set(slot, over.clone()), rest], freed),
    })
}

fn is_self_contained(node: &Node, mut inside: Targets) -> bool {
    let is_allowed = match node.kind {
        Kind::Print | Kind::Ask(_) => false,
        Kind::Break | Kind::Continue => inside.of_loop,
        Kind::Return => inside.of_function,
        Kind::Yield => inside.of_fold,
        _ => !matches!(node.ty, Type::Stream(_)),
    };
    inside.of_loop |= matches!(node.kind, Kind::For(_) | Kind::While);
    inside.of_function |= matches!(node.kind, Kind::Function);
    inside.of_fold |= matches!(node.kind, Kind::Fold(_));
    is_allowed && node.args.iter().all(|arg| is_self_contained(arg, inside))
}
