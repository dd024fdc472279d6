//! The questions of whose paths a program is sure to read no more than the cost, whatever it reads of the space's others.

use crate::diagnostic::Span;
use crate::ir::{Kind, Node};
use crate::library::Op;

/// Each takes a pass over the whole program.
const MOST_QUESTIONS: usize = 16;

/// Whether every node that `is_path` is only compared with `none`, or has its cost read.
fn is_only_costed(node: &Node, is_path: &impl Fn(&Node) -> bool) -> bool {
    let is_none = |other: &Node| other.value().is_some_and(|value| value.is_none());
    match (&node.kind, &node.args[..]) {
        (Kind::Call(Op::Equal | Op::NotEqual), [path, other]) if is_path(path) && is_none(other) => true,
        (Kind::Call(Op::PathCost), [path]) if is_path(path.call_of(Op::Unwrap).map_or(path, |inner| &inner[0])) => true,
        _ => !is_path(node) && node.args.iter().all(|arg| is_only_costed(arg, is_path)),
    }
}

pub fn asked_for_cost(body: &Node) -> Vec<Span> {
    let mut places = Vec::new();
    body.walk(&mut |node| places.extend(matches!(node.kind, Kind::Ask(_)).then_some(node.span)));
    places.truncate(MOST_QUESTIONS);
    places.retain(|&place| is_only_costed(body, &|node| matches!(node.kind, Kind::Ask(_)) && node.span == place));
    places
}
