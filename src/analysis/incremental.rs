//! Sums over a list that are brought up to date, rather than added up again after each move.
//!
//! Sound when each term reads only one place of the list, that place's element and the captures, and a move changes
//! the list only by `swap` or by assigning to places, outside any branch or loop. The other terms then stay the same.

use super::given::is_given;
use crate::ir::{Kind, Node, Slot, SlotInfo, Space, Step};
use crate::library::Op;
use crate::types::Type;

pub struct ListSum {
    list: Slot,
    /// The places that have a term, unless all do.
    places: Option<Node>,
    /// A term, which reads the slots of the place and of its element.
    term: Node,
    inputs: [Slot; 2],
}

fn declare(space: &mut Space, ty: &Type) -> Slot {
    space.slots.push(SlotInfo { name: "_".into(), ty: ty.clone(), span: space.ty.declared, mutable: false });
    space.slots.len() - 1
}

fn read(space: &Space, slot: Slot) -> Node {
    Node::read(slot, space.slots[slot].ty.clone(), space.slots[slot].span)
}

fn bind(slot: Slot, value: Node) -> Node {
    Node::statement(Kind::Let(slot), vec![value.clone()], value.span)
}

fn or_zero(test: Node, amount: Node) -> Node {
    let span = amount.span;
    Node::branch(test, amount, Node::int(0, span), Type::Int, span)
}

/// What a round of a sum yields, as an expression.
fn yielded(round: &Node) -> Option<Node> {
    match (&round.kind, &round.args[..]) {
        (Kind::Yield, [term]) if term.ty == Type::Int => Some(term.clone()),
        (Kind::If, [test, then, otherwise]) if otherwise.is_empty() => Some(or_zero(test.clone(), yielded(then)?)),
        (Kind::Block, [first @ .., last]) if !first.iter().any(Node::yields) => {
            Some(Node::after(first.to_vec(), yielded(last)?))
        }
        _ => None,
    }
}

fn replace(node: &mut Node, old: &Node, new: &Node) {
    if node.is_same(old) {
        *node = new.clone();
    }
    node.args.iter_mut().for_each(|arg| replace(arg, old, new));
}

impl ListSum {
    pub fn of(space: &mut Space, sum: &Node) -> Option<ListSum> {
        let (Kind::Fold(Op::Sum), [each]) = (&sum.kind, &sum.args[..]) else { return None };
        let (&Kind::For(round), [over, body]) = (&each.kind, &each.args[..]) else { return None };
        let list = space.visible().iter().find(|variable| sum.reads(variable.slot))?;
        let (list, Type::List(element)) = (list.slot, list.ty.clone()) else { return None };
        let (mut term, inputs) = (yielded(body)?, [declare(space, &Type::Int), declare(space, &element)]);
        let [place, item] = inputs.map(|slot| read(space, slot));
        let is_list = |args: &[Node]| args[0].slot() == Some(list);
        let places = if over.call_of(Op::Enumerate).is_some_and(|args| args.len() == 1 && is_list(args)) {
            let pair = Node::call(Op::Tuple, vec![place, item], space.slots[round].ty.clone(), sum.span);
            term = Node::after(vec![bind(round, pair)], term);
            None
        } else {
            let ends = over.call_of(Op::Until).or(over.call_of(Op::Through))?;
            let is_steady = |end: &Node| is_given(space, end) || end.call_of(Op::Size).is_some_and(is_list);
            ends.iter().all(is_steady).then_some(())?;
            let indexed = Node::call(Op::Index, vec![read(space, list), read(space, round)], item.ty.clone(), sum.span);
            replace(&mut term, &indexed, &item);
            term = Node::after(vec![bind(round, place)], term);
            Some(over.clone())
        };
        let is_local = term.free_slots().iter().all(|slot| inputs.contains(slot) || space.captures.contains(slot));
        // As a function, it can become a table.
        is_local.then(|| ListSum {
            list,
            places,
            term: Node::new(Kind::Function, vec![term], Type::Int, sum.span),
            inputs,
        })
    }

    /// Has a move's body note what it changes, and gives the sum after it from `total`, the sum before it.
    pub fn after(&self, space: &mut Space, body: &mut Node, total: Slot) -> Option<Node> {
        let (before, span) = (declare(space, &read(space, self.list).ty), body.span);
        let (mut statements, mut changes) = (vec![bind(before, read(space, self.list))], Vec::<Vec<Slot>>::new());
        for mut statement in body.statements().into_iter().cloned() {
            let places = match &statement.kind {
                _ if !statement.assigns(self.list) => &mut [],
                Kind::Assign(_, path) if path[..] == [Step::Index] => &mut statement.args[1..],
                Kind::Assign(_, path) if path.is_empty() && statement.updates_in_place() == Some(Op::Swap) => {
                    &mut statement.args[0].args[1..]
                }
                _ => return None,
            };
            changes.push(places.iter().map(|_| declare(space, &Type::Int)).collect());
            statements
                .extend(places.iter().zip(&changes[changes.len() - 1]).map(|(place, &slot)| bind(slot, place.clone())));
            statements.push(statement);
        }
        *body = Node::statement(Kind::Block, statements, span);
        let call = |op, a, b, ty| Node::call(op, vec![a, b], ty, span);
        let term = |list, place| {
            let item = call(Op::Index, read(space, list), read(space, place), read(space, self.inputs[1]).ty);
            Node::after(vec![bind(self.inputs[0], read(space, place)), bind(self.inputs[1], item)], self.term.clone())
        };
        let gains = changes
            .iter()
            .enumerate()
            .flat_map(|(number, own)| own.iter().map(move |&place| (number, place)))
            .map(|(number, place)| {
                // A place counts once, but a lone swap of a place with itself gains nothing anyway.
                let gain = call(Op::Subtract, term(self.list, place), term(before, place), Type::Int);
                let is_alone = changes.iter().filter(|own| !own.is_empty()).count() == 1;
                let earlier = changes[..=number].iter().flatten().take_while(|&&other| other != place && !is_alone);
                let tests =
                    earlier.map(|&other| call(Op::NotEqual, read(space, other), read(space, place), Type::Bool));
                let has_term = self.places.clone().map(|places| call(Op::In, read(space, place), places, Type::Bool));
                tests.chain(has_term).fold(gain, |gain, test| or_zero(test, gain))
            });
        let gain = gains.reduce(|a, b| call(Op::Add, a, b, Type::Int)).unwrap_or_else(|| Node::int(0, span));
        Some(call(Op::Add, read(space, total), gain, Type::Int))
    }
}
