//! Takes a walk's move apart: into its steps, the fences that keep those on the grid, and what happens on arriving.

use super::position::Position;
use super::probes::turned;
use crate::analysis::given::{constant, is_given};
use crate::analysis::wording::{is_slight, rebuilt};
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;

/// A `require` that an axis is at most, or at least, `limit + beyond`. Nothing before it fails off the grid.
pub struct Fence {
    pub axis: usize,
    pub is_upper: bool,
    /// It reads nothing but captures.
    pub limit: Node,
    pub beyond: i64,
    /// Whether it tests the cell that the step leaves.
    pub is_before_step: bool,
}

pub struct Way {
    /// The list of steps, in move order.
    pub steps: Node,
    pub fences: Vec<Fence>,
    /// Whether nothing that could fail off the grid comes before the check of the position's domain.
    pub checks_early: bool,
}

/// Where a move takes the position, in terms of where it was.
struct Target<'a> {
    position: &'a Position,
    whole: Node,
    axes: Vec<Node>,
}

/// The way, and a block with the rest of the move as it would be if the step had been taken first.
pub fn split(space: &Space, position: &Position, code: &Node) -> Option<(Way, Node)> {
    let (mut loops, span) = (code.clone(), code.span);
    let attempt = attempt_in(&mut loops, position)?;
    let body = Node::statement(Kind::Block, opened(attempt), span);
    let (mut statements, target) = without_step(position, &body)?;
    let step = target.step()?;
    let (mut way, mut arrival) = (Way { steps: Node::empty(span), fences: Vec::new(), checks_early: true }, Vec::new());
    let mut for_step = vec![Node::statement(Kind::Yield, vec![step], span)];
    for index in (0..statements.len()).rev() {
        let Kind::Let(slot) = statements[index].kind else { continue };
        if for_step.iter().any(|node| node.reads(slot)) {
            for_step.insert(0, statements[index].clone());
        }
    }
    let for_step_only =
        |node: &Node| matches!(node.kind, Kind::Let(_)) && for_step.iter().any(|other| other.is_same(node));
    statements.retain(|node| !for_step_only(node));
    for statement in &statements {
        let is_early = arrival.iter().all(|node| !position.is_read_by(node) || cannot_fail(node));
        match target.fences(space, statement).filter(|_| is_early) {
            Some(fences) => way.fences.extend(fences),
            None if statement.checked_variable().is_some_and(|variable| position.variables.contains(&variable)) => {
                way.checks_early &= is_early
            }
            None => arrival.push(target.arrived(statement)?),
        }
    }
    *attempt = Node::statement(Kind::Block, for_step, span);
    let steps = Node::new(Kind::Fold(Op::GatherList), vec![loops], Type::list(position.whole.ty.clone()), span);
    way.steps = constant(&steps, space).map_or(steps.clone(), |value| Node::constant(value, steps.ty, span));
    is_given(space, &way.steps).then(|| (way, Node::statement(Kind::Block, arrival, span)))
}

/// The `Attempt` in a move's code, with the filters and declarations round it from the first that reads the position.
fn attempt_in<'n>(node: &'n mut Node, position: &Position) -> Option<&'n mut Node> {
    let is_attempt = |node: &Node| matches!(node.kind, Kind::Attempt(_));
    let inner = node.args.iter().position(|arg| arg.any(&mut |node| is_attempt(node)));
    match inner.filter(|&inner| !node.args[..inner].iter().any(|arg| position.is_read_by(arg))) {
        Some(inner) => attempt_in(&mut node.args[inner], position),
        None => (is_attempt(node) || inner.is_some()).then_some(node),
    }
}

/// That as the statements of one move. A loop is left as it is.
fn opened(node: &Node) -> Vec<Node> {
    match (&node.kind, &node.args[..]) {
        (Kind::Attempt(_), [body]) => vec![body.clone()],
        (Kind::If, [filter, then, _]) => {
            let require = |test: &Node| Node::statement(Kind::Require, vec![test.clone()], test.span);
            filter.conjuncts().into_iter().map(require).chain(opened(then)).collect()
        }
        (Kind::Block, statements) => statements.iter().flat_map(opened).collect(),
        _ => vec![node.clone()],
    }
}

/// The statements that do not change the position, each in terms of where that was at first.
fn without_step<'p>(position: &'p Position, body: &Node) -> Option<(Vec<Node>, Target<'p>)> {
    let (mut values, mut others): (Vec<(Slot, Node)>, _) = (Vec::new(), Vec::new());
    let is_steady = |slot: &Slot| position.slots.contains(slot) || !body.assigns(*slot);
    for statement in body.statements() {
        let mut statement = with_values(statement, &values);
        match &statement.kind {
            Kind::Assign(slot, path) if position.slots.contains(slot) && path.is_empty() => {
                values.push((*slot, statement.args.remove(0)))
            }
            _ if position.slots.iter().any(|&slot| statement.assigns(slot)) => return None,
            _ if statement.any(&mut |node| matches!(node.kind, Kind::Attempt(_))) => return None,
            Kind::Let(slot)
                if let [value] = &statement.args[..]
                    && position.is_read_by(value)
                    && is_slight(value)
                    && !body.assigns(*slot)
                    && value.free_slots().iter().all(is_steady) =>
            {
                values.push((*slot, value.clone()))
            }
            _ => others.push(statement),
        }
    }
    let axes = position.axes.iter().map(|axis| with_values(axis, &values)).collect();
    Some((others, Target { position, whole: with_values(&position.whole, &values), axes }))
}

fn with_values(node: &Node, values: &[(Slot, Node)]) -> Node {
    match values.iter().rfind(|(slot, _)| node.slot() == Some(*slot)) {
        Some((_, value)) => value.clone(),
        None => rebuilt(node, node.args.iter().map(|arg| with_values(arg, values)).collect()),
    }
}

/// What a sum adds to `from`.
fn added(sum: &Node, from: &Node) -> Option<Node> {
    match (&sum.kind, &sum.args[..]) {
        _ if sum.ty == Type::Int && sum.is_same(from) => Some(Node::int(0, sum.span)),
        (Kind::Call(Op::Add), [own, step] | [step, own]) if own.is_same(from) => Some(step.clone()),
        (Kind::Call(Op::Subtract), [own, step]) if own.is_same(from) => {
            Some(Node::call(Op::Negate, vec![step.clone()], step.ty.clone(), step.span))
        }
        _ => None,
    }
}

impl Target<'_> {
    fn step(&self) -> Option<Node> {
        let Position { whole, axes, .. } = self.position;
        added(&self.whole, whole).filter(|step| step.ty.position_rank().is_some()).or_else(|| {
            let steps = self.axes.iter().zip(axes).map(|(to, from)| added(to, from)).collect::<Option<_>>()?;
            Some(Node::call(Op::Tuple, steps, whole.ty.clone(), whole.span))
        })
    }

    /// The code with the position in place of the target. It must not read the position otherwise.
    fn arrived(&self, node: &Node) -> Option<Node> {
        match self.axes.iter().position(|axis| axis.is_same(node)) {
            Some(axis) => Some(self.position.axes[axis].clone()),
            None if self.whole.is_same(node) => Some(self.position.whole.clone()),
            None if node.slot().is_some_and(|slot| self.position.slots.contains(&slot)) => None,
            None => Some(rebuilt(node, node.args.iter().map(|arg| self.arrived(arg)).collect::<Option<_>>()?)),
        }
    }

    /// The fences that a statement amounts to, if it does nothing else.
    fn fences(&self, space: &Space, statement: &Node) -> Option<Vec<Fence>> {
        let (Kind::Require, [test]) = (&statement.kind, &statement.args[..]) else { return None };
        let (&Kind::Call(op), [a, b]) = (&test.kind, &test.args[..]) else { return None };
        let fence = |place: &Node, op: Op, limit: &Node| {
            let after = self.axes.iter().position(|axis| axis.is_same(place));
            let (is_upper, beyond) = match op {
                Op::Less => (true, -1),
                Op::AtMost => (true, 0),
                Op::Greater => (false, 1),
                Op::AtLeast => (false, 0),
                _ => return None,
            };
            let (axis, is_before_step) = (after.or(self.position.axis(place))?, after.is_none());
            (limit.ty == Type::Int && is_given(space, limit)).then(|| Fence {
                axis,
                is_upper,
                limit: limit.clone(),
                beyond,
                is_before_step,
            })
        };
        match (op, &b.kind, &b.args[..]) {
            (Op::In, Kind::Call(range @ (Op::Until | Op::Through)), [first, end]) => Some(vec![
                fence(a, Op::AtLeast, first)?,
                fence(a, if *range == Op::Until { Op::Less } else { Op::AtMost }, end)?,
            ]),
            _ => fence(a, op, b).or_else(|| fence(b, turned(op)?, a)).map(|fence| vec![fence]),
        }
    }
}

/// Only cells of the grid are tried, so what comes before a fence or the check of the domain must not fail on any other.
fn cannot_fail(node: &Node) -> bool {
    let is_total = |op| matches!(op, Op::In | Op::Get | Op::Not | Op::Equal | Op::NotEqual | Op::OnEdge | Op::Tuple);
    !node.any(&mut |inner| {
        matches!(inner.kind, Kind::Call(op) if !is_total(op))
            || matches!(inner.kind, Kind::Assign(..) | Kind::Let(_) | Kind::Fold(_))
    })
}
