//! Spaces with an int that is only added to and compared: an *accumulator*, such as the load of a knapsack.
//!
//! Holds when the amounts, the costs and the other variables never depend on it, and each test of it is a `require`,
//! a domain or a goal that compares it, plus or minus other things, with something else. For given values of the
//! other variables, a move then does the same to a whole interval of its values, and is refused outside that.

use crate::ir::{Kind, Move, Node, Slot, SlotInfo, Space};
use crate::library::Op;
use crate::types::Type;

pub struct Accumulator {
    pub variable: usize,
    /// The moves, rewritten to be run with the accumulator at 0. They leave in it the amount that they add.
    pub steps: Space,
    /// The goal as one such move, which costs what the goal pays.
    pub ending: Space,
    /// The slots in which a move leaves the least and the greatest value that it can start from.
    pub allowed: [Slot; 2],
    /// The slots from which it reads the ends of the domain.
    pub domain: [Slot; 2],
}

struct Rewriter {
    variable: usize,
    /// The accumulator, then the locals that move with it.
    rates: Vec<(Slot, i64)>,
    allowed: [Slot; 2],
    domain: [Slot; 2],
}

pub fn accumulators(space: &Space) -> Vec<Accumulator> {
    let is_plain = !space.tracks_spent && space.turn.is_none() && space.deadline.is_none();
    let ints = (0..space.variables.len()).filter(|&variable| is_plain && space.variables[variable].ty == Type::Int);
    ints.filter_map(|variable| accumulator(space, variable)).collect()
}

fn accumulator(space: &Space, variable: usize) -> Option<Accumulator> {
    let (first, span, mut steps) = (space.slots.len(), space.variables[variable].span, space.clone());
    steps.slots.resize(first + 4, SlotInfo { name: String::new(), ty: Type::Int, span, mutable: true });
    let (allowed, domain) = ([first, first + 1], [first + 2, first + 3]);
    let mut rewriter = Rewriter { variable, rates: vec![(space.variables[variable].slot, 1)], allowed, domain };
    for each in &mut steps.moves {
        each.code = rewriter.rewrite(&each.code)?;
    }
    let goal = Node::statement(Kind::Require, vec![space.goal.clone().unwrap_or(Node::bool(true, span))], span);
    let pays = assign(space.cost, space.pays.clone().unwrap_or(Node::int(0, span)));
    let code = rewriter.rewrite(&Node::statement(Kind::Attempt(0), vec![Node::after(vec![goal], pays)], span))?;
    let ending = Space { moves: vec![Move { code, ..space.moves.first()?.clone() }], ..steps.clone() };
    Some(Accumulator { variable, steps, ending, allowed, domain })
}

fn assign(slot: Slot, value: Node) -> Node {
    let span = value.span;
    Node::statement(Kind::Assign(slot, [].into()), vec![value], span)
}

impl Rewriter {
    fn rewrite(&mut self, node: &Node) -> Option<Node> {
        let (own, span) = (self.rates[0].0, node.span);
        let (read, block) = (
            |slot| Node::new(Kind::Read(slot), vec![], Type::Int, span),
            |all| Node::statement(Kind::Block, all, span),
        );
        let moves_with = |rates: &[(Slot, i64)], slot: Slot| rates.iter().any(|&(other, _)| other == slot);
        Some(match (&node.kind, &node.args[..]) {
            (Kind::If, [filter, then, _]) if matches!(then.kind, Kind::Attempt(_)) => {
                let body =
                    block(vec![Node::statement(Kind::Require, vec![filter.clone()], span), then.args[0].clone()]);
                self.rewrite(&Node::statement(then.kind.clone(), vec![body], span))?
            }
            (Kind::Attempt(_), [body]) => {
                let [low, high] = [0, 1].map(|end| assign(self.allowed[end], read(self.domain[end])));
                Node::statement(node.kind.clone(), vec![block(vec![low, high, self.rewrite(body)?])], span)
            }
            (Kind::Require, [test]) => {
                block(test.conjuncts().into_iter().map(|test| self.narrow(test)).collect::<Option<_>>()?)
            }
            (Kind::Check { variable, .. }, _) if *variable == self.variable => {
                let test = |op, end: usize| {
                    self.narrow(&Node::call(op, vec![read(own), read(self.domain[end])], Type::Bool, span))
                };
                block(vec![test(Op::AtLeast, 0)?, test(Op::AtMost, 1)?])
            }
            (Kind::Assign(slot, _), [value]) if *slot == own => {
                (value.slope(&self.rates)? == 1).then(|| self.after_margins(value, node.clone()))?
            }
            (Kind::Let(slot), [value])
                if let Some(rate @ (-1 | 1)) = value.slope(&self.rates)
                    && !moves_with(&self.rates, *slot) =>
            {
                self.rates.push((*slot, rate));
                self.after_margins(value, node.clone())
            }
            (Kind::Read(slot) | Kind::Assign(slot, _) | Kind::Let(slot), _) if moves_with(&self.rates, *slot) => {
                return None;
            }
            (kind, args) => Node::new(
                kind.clone(),
                args.iter().map(|arg| self.rewrite(arg)).collect::<Option<_>>()?,
                node.ty.clone(),
                span,
            ),
        })
    }

    /// A statement that narrows the allowed interval to where the test holds.
    fn narrow(&self, test: &Node) -> Option<Node> {
        let (span, call) = (test.span, |op, a: Node, b: Node| Node::call(op, vec![a, b], Type::Int, test.span));
        if test.slope(&self.rates) == Some(0) {
            return Some(Node::statement(Kind::Require, vec![test.clone()], span));
        }
        let (Kind::Call(op), [a, b]) = (&test.kind, &test.args[..]) else { return None };
        // Each bound says that `a - b` is at least, or at most, that much.
        let bounds: &[(bool, i64)] = match op {
            Op::Less => &[(false, -1)],
            Op::AtMost => &[(false, 0)],
            Op::Greater => &[(true, 1)],
            Op::AtLeast => &[(true, 0)],
            Op::Equal if a.ty == b.ty => &[(true, 0), (false, 0)],
            _ => return None,
        };
        let gap = call(Op::Subtract, a.clone(), b.clone());
        let rate = gap.slope(&self.rates).filter(|rate| rate.abs() == 1)?;
        let statements = bounds.iter().map(|&(is_least, by)| {
            let bound = call(Op::Multiply, call(Op::Subtract, Node::int(by, span), gap.clone()), Node::int(rate, span));
            let (slot, op) =
                if is_least == (rate > 0) { (self.allowed[0], Op::Max) } else { (self.allowed[1], Op::Min) };
            assign(slot, call(op, Node::new(Kind::Read(slot), vec![], Type::Int, span), bound))
        });
        Some(self.after_margins(test, Node::statement(Kind::Block, statements.collect(), span)))
    }

    /// `then`, after code that fails if a sum in `source` is so large that it could overflow with some other amount.
    fn after_margins(&self, source: &Node, then: Node) -> Node {
        let mut margins = Vec::new();
        source.walk(&mut |sum| {
            if matches!(sum.kind, Kind::Call(_)) && sum.slope(&self.rates).is_some_and(|rate| rate != 0) {
                margins.push(Node::call(Op::Multiply, vec![sum.clone(), Node::int(16, sum.span)], Type::Int, sum.span));
            }
        });
        Node::after(margins, then)
    }
}
