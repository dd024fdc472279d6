//! Spaces with an int that is only added to and compared: an *accumulator*, such as the load of a knapsack.
//!
//! Holds when the amounts, the costs and the other variables never depend on it, and each test of it is a `require`,
//! a domain or a goal that compares it, plus or minus other things, with something else. For given values of the
//! other variables, a move then does the same to a whole interval of its values, and is refused outside that. A
//! move that takes a remainder of the sum is two such moves: one for the values that wrap round, and one for the rest.

use crate::diagnostic::Span;
use crate::ir::{Kind, Move, Node, Slot, SlotInfo, Space};
use crate::library::Op;
use crate::types::Type;
use crate::value::List;
use crate::value::domain::Domain;

/// A packed step holds numbers that are nearer to 0 than this, and the nearest to any others.
pub const PACKED_LIMIT: i64 = 1 << 19;
const PACKED_BITS: u32 = 20;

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
    /// 1 for the values that wrap round, and a copy that is cleared once they have.
    wraps: [Slot; 2],
    remainders: usize,
}

pub fn accumulators(space: &Space) -> Vec<Accumulator> {
    let is_plain = !space.tracks_spent && space.turn.is_none() && space.deadline.is_none();
    let ints = (0..space.variables.len()).filter(|&variable| is_plain && space.variables[variable].ty == Type::Int);
    ints.filter_map(|variable| accumulator(space, variable)).collect()
}

fn accumulator(space: &Space, variable: usize) -> Option<Accumulator> {
    let (first, span, mut steps) = (space.slots.len(), space.variables[variable].span, space.clone());
    steps.slots.resize(first + 6, SlotInfo { name: String::new(), ty: Type::Int, span, mutable: true });
    let (allowed, domain) = ([first, first + 1], [first + 2, first + 3]);
    let (rates, wraps) = (vec![(space.variables[variable].slot, 1)], [first + 4, first + 5]);
    let mut rewriter = Rewriter { variable, rates, allowed, domain, wraps, remainders: 0 };
    for each in &mut steps.moves {
        each.code = rewriter.rewrite(&each.code)?;
    }
    let goal = require(space.goal.clone().unwrap_or(Node::bool(true, span)));
    let pays = assign(space.cost, space.pays.clone().unwrap_or(Node::int(0, span)));
    let code = rewriter.rewrite(&Node::statement(Kind::Attempt(0), vec![Node::after(vec![goal], pays)], span))?;
    let ending = Space { moves: vec![Move { code, ..space.moves.first()?.clone() }], ..steps.clone() };
    Some(Accumulator { variable, steps, ending, allowed, domain })
}

impl Accumulator {
    /// A space of the other variables, which takes the ends of the domain as two more captures. Each move leaves its
    /// step packed in `odds`. A goal that reads the accumulator becomes a first move.
    pub fn places(&self) -> Space {
        let (mut space, variable) = (self.steps.clone(), &self.steps.variables[self.variable]);
        let (own, span) = (variable.slot, variable.span);
        let has_ending = space.members().any(|(_, member)| member.reads(own));
        if has_ending {
            space.moves.insert(0, self.ending.moves[0].clone());
        }
        let (int, call) = (|n| Node::int(n, span), |op, a, b| Node::call(op, vec![a, b], Type::Int, span));
        let [low, high, by] = [self.allowed[0], self.allowed[1], own].map(|slot| read(slot, span));
        let is_possible = require(Node::call(Op::AtMost, vec![low.clone(), high.clone()], Type::Bool, span));
        for (index, body) in space.moves.iter_mut().filter_map(|each| each.code.attempted_mut()).enumerate() {
            let is_ending = int((has_ending && index == 0).into());
            let packed = [&low, &high, &by].into_iter().fold(is_ending, |packed, part| {
                let part = call(Op::Min, call(Op::Max, part.clone(), int(-PACKED_LIMIT)), int(PACKED_LIMIT - 1));
                call(Op::Add, call(Op::Multiply, packed, int(1 << PACKED_BITS)), call(Op::Add, part, int(PACKED_LIMIT)))
            });
            let all = vec![body.clone(), is_possible.clone(), assign(space.odds, packed), assign(own, int(0))];
            *body = Node::statement(Kind::Block, all, body.span);
        }
        let only_zero = Node::constant(List::Range(0, 0).into(), Type::list(Type::Int), span);
        let variable = &mut space.variables[self.variable];
        (variable.domain, variable.start, variable.any) = (Domain::Among(only_zero, Type::Int), int(0), false);
        space.captures.extend(self.domain);
        space.better.clear();
        if has_ending { Space { goal: None, pays: None, ..space } } else { space }
    }

    /// Whether a move of [`Accumulator::places`] is the goal, then the least and the greatest value that it can start
    /// from, and the amount that it adds.
    #[inline]
    pub fn unpacked(odds: u64) -> (bool, [i64; 3]) {
        let part = |place: u32| (odds >> (place * PACKED_BITS)) as i64 % (1 << PACKED_BITS) - PACKED_LIMIT;
        (odds >> (3 * PACKED_BITS) != 0, [part(2), part(1), part(0)])
    }
}

fn read(slot: Slot, span: Span) -> Node {
    Node::read(slot, Type::Int, span)
}

fn require(test: Node) -> Node {
    let span = test.span;
    Node::statement(Kind::Require, vec![test], span)
}

fn assign(slot: Slot, value: Node) -> Node {
    let span = value.span;
    Node::statement(Kind::Assign(slot, [].into()), vec![value], span)
}

impl Rewriter {
    fn rewrite(&mut self, node: &Node) -> Option<Node> {
        let (own, span) = (self.rates[0].0, node.span);
        let (read, block) = (|slot| read(slot, span), |all| Node::statement(Kind::Block, all, span));
        let moves_with = |rates: &[(Slot, i64)], slot: Slot| rates.iter().any(|&(other, _)| other == slot);
        Some(match (&node.kind, &node.args[..]) {
            (Kind::If, [filter, then, _]) if matches!(then.kind, Kind::Attempt(_)) => {
                let body = block(vec![require(filter.clone()), then.args[0].clone()]);
                self.rewrite(&Node::statement(then.kind.clone(), vec![body], span))?
            }
            (Kind::Attempt(_), [body]) => {
                let [low, high] = [0, 1].map(|end| assign(self.allowed[end], read(self.domain[end])));
                let attempt = |all| Node::statement(node.kind.clone(), vec![block(all)], span);
                let (body, [wraps, is_pending]) = (self.rewrite(body)?, self.wraps);
                if std::mem::take(&mut self.remainders) == 0 {
                    return Some(attempt(vec![low, high, body]));
                }
                let has_wrapped = Node::call(Op::Equal, vec![read(is_pending), Node::int(0, span)], Type::Bool, span);
                let all = vec![low, high, assign(is_pending, read(wraps)), body, require(has_wrapped)];
                let both = Node::constant(List::Range(0, 1).into(), Type::list(Type::Int), span);
                Node::statement(Kind::For(wraps), vec![both, attempt(all)], span)
            }
            (Kind::Require, [test]) => self.narrow(test)?,
            (Kind::Assign(slot, _), [value])
                if *slot == own
                    && let Some([sum, modulus]) = value.call_of(Op::Modulo) =>
            {
                self.remainders += 1;
                (self.remainders == 1).then(|| self.wrapped(sum, modulus, value))??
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
            (kind, args) => {
                let before = self.remainders;
                let args = args.iter().map(|arg| self.rewrite(arg)).collect::<Option<_>>()?;
                // A loop might take the remainder twice.
                (self.remainders == before || matches!(kind, Kind::Block | Kind::If)).then_some(())?;
                Node::new(kind.clone(), args, node.ty.clone(), span)
            }
        })
    }

    /// Gives the accumulator the `remainder` of a sum, for one of the two intervals. It fails if there could be a third.
    fn wrapped(&self, sum: &Node, modulus: &Node, remainder: &Node) -> Option<Node> {
        (sum.slope(&self.rates)? == 1 && modulus.slope(&self.rates)? == 0).then_some(())?;
        let (own, is_pending, span) = (self.rates[0].0, self.wraps[1], remainder.span);
        let (int, call) = (|n| Node::int(n, span), |op, a, b| Node::call(op, vec![a, b], Type::Int, span));
        let [low, high] = self.allowed.map(|slot| read(slot, span));
        let room = call(Op::Min, call(Op::Min, low, call(Op::Subtract, modulus.clone(), high)), modulus.clone());
        let fails_unless_room = call(Op::Divide, int(1), call(Op::Max, call(Op::Add, room, int(1)), int(0)));
        let wrap = call(Op::Multiply, read(is_pending, span), modulus.clone());
        let within = |op, end: Node| self.narrow(&Node::call(op, vec![read(own, span), end], Type::Bool, span));
        let all = vec![
            fails_unless_room,
            assign(own, call(Op::Subtract, remainder.clone(), wrap)),
            assign(is_pending, int(0)),
            within(Op::AtLeast, int(0))?,
            within(Op::Less, modulus.clone())?,
        ];
        Some(self.after_margins(sum, Node::statement(Kind::Block, all, span)))
    }

    /// A statement that narrows the allowed interval to where the test holds.
    fn narrow(&self, test: &Node) -> Option<Node> {
        let (span, call) = (test.span, |op, a: Node, b: Node| Node::call(op, vec![a, b], Type::Int, test.span));
        if test.slope(&self.rates) == Some(0) {
            return Some(require(test.clone()));
        }
        match (&test.kind, &test.args[..]) {
            (Kind::If, [first, yes, no]) if first.slope(&self.rates) == Some(0) => {
                return Some(Node::branch(first.clone(), self.narrow(yes)?, self.narrow(no)?, Type::Never, span));
            }
            _ if let ref all @ [_, _, ..] = test.conjuncts()[..] => {
                let all = all.iter().map(|test| self.narrow(test)).collect::<Option<_>>()?;
                return Some(Node::statement(Kind::Block, all, span));
            }
            _ => {}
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
            assign(slot, call(op, read(slot, span), bound))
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
