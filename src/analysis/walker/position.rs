//! Where a state keeps a position: in one variable, or in an int for each axis.

use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;

pub struct Position {
    pub variables: Vec<usize>,
    pub slots: Vec<Slot>,
    /// Code that reads all of it.
    pub whole: Node,
    /// Code that reads each axis.
    pub axes: Vec<Node>,
}

/// The list, and the indices, of `rows[y][x]`.
pub fn nested_index(node: &Node) -> Option<(&Node, [&Node; 2])> {
    let [row, x] = node.call_of(Op::Index)? else { return None };
    let [rows, y] = row.call_of(Op::Index)? else { return None };
    matches!([&rows.ty, &row.ty], [Type::List(_), Type::List(_)]).then_some((rows, [y, x]))
}

impl Position {
    /// Each variable that is a position, and the first ints that the code uses as one.
    pub fn candidates(space: &Space) -> Vec<Position> {
        let variable_in = |index: &Node| {
            let mut read = index.free_slots().into_iter().filter_map(|slot| space.variable_at(slot));
            read.next().filter(|&only| read.next().is_none() && space.variables[only].ty == Type::Int)
        };
        let mut ints = None;
        for code in space.code() {
            code.walk(&mut |node| {
                let indices: Vec<&Node> = match (nested_index(node), &node.kind, &node.args[..]) {
                    (Some((_, indices)), ..) => indices.into(),
                    (_, Kind::Call(Op::Index | Op::Get), [_, key]) | (_, Kind::Call(Op::In), [key, _]) => {
                        key.call_of(Op::Tuple).into_iter().flatten().collect()
                    }
                    _ => return,
                };
                let found = indices.into_iter().map(variable_in).collect::<Option<Vec<_>>>();
                let is_distinct = |all: &Vec<usize>| (1..all.len()).all(|at| !all[..at].contains(&all[at]));
                ints = ints.take().or(found.filter(|all| (2..=3).contains(&all.len()) && is_distinct(all)));
            });
        }
        let whole = (0..space.variables.len()).filter(|&at| space.variables[at].ty.position_rank().is_some());
        whole.map(|at| vec![at]).chain(ints).map(|variables| Position::new(space, variables)).collect()
    }

    fn new(space: &Space, variables: Vec<usize>) -> Position {
        let (all, span) = (variables.iter().map(|&at| &space.variables[at]), space.variables[variables[0]].span);
        let reads: Vec<Node> = all.clone().map(|each| Node::read(each.slot, each.ty.clone(), span)).collect();
        let (whole, axes) = match &reads[..] {
            [whole] => {
                let axis = |axis| Node::new(Kind::Field(axis), vec![whole.clone()], Type::Int, span);
                (whole.clone(), (0..whole.ty.fields().len()).map(axis).collect())
            }
            _ => (Node::call(Op::Tuple, reads.clone(), Type::position(reads.len()), span), reads),
        };
        Position { slots: all.map(|each| each.slot).collect(), variables, whole, axes }
    }

    pub fn is_read_by(&self, node: &Node) -> bool {
        self.slots.iter().any(|&slot| node.reads(slot))
    }

    /// The axis that a node is.
    pub fn axis(&self, node: &Node) -> Option<usize> {
        self.axes.iter().position(|axis| axis.is_same(node))
    }

    pub fn are_axes<'n>(&self, nodes: impl IntoIterator<Item = &'n Node>) -> bool {
        nodes.into_iter().map(|node| self.axis(node)).eq((0..self.axes.len()).map(Some))
    }

    pub fn is(&self, node: &Node) -> bool {
        self.whole.is_same(node) || node.call_of(Op::Tuple).is_some_and(|fields| self.are_axes(fields))
    }
}
