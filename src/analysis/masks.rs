//! Ints that stand for sets.

use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;

/// A test of whether an int has any of the bits of a mask.
pub struct BitTest<'n> {
    pub word: &'n Node,
    pub mask: Node,
    /// Whether it holds if so, as opposed to if not.
    pub wants_any: bool,
}

fn is_int(node: &Node, n: i64) -> bool {
    node.value().is_some_and(|value| value.scalar() == Some(n))
}

/// The `i` of `1 << i`.
pub fn only_bit(mask: &Node) -> Option<&Node> {
    mask.call_of(Op::ShiftLeft).filter(|pair| is_int(&pair[0], 1)).map(|pair| &pair[1])
}

impl BitTest<'_> {
    /// From `word >> i & 1 == 0`, `word & mask != 0` and their like.
    pub fn of(test: &Node) -> Option<BitTest<'_>> {
        let (&Kind::Call(op @ (Op::Equal | Op::NotEqual | Op::Greater)), [bits, wanted]) = (&test.kind, &test.args[..])
        else {
            return None;
        };
        let lowest_of = match (&bits.kind, &bits.args[..]) {
            (Kind::Call(Op::BitAnd), [word, one]) if is_int(one, 1) => word.call_of(Op::ShiftRight),
            (Kind::Call(Op::Modulo), [word, two]) if is_int(two, 2) => word.call_of(Op::ShiftRight),
            _ => None,
        };
        if let Some([word, place]) = lowest_of {
            let mask = Node::call(Op::ShiftLeft, vec![Node::int(1, test.span), place.clone()], Type::Int, test.span);
            let wants_any = is_int(wanted, 1) == (op == Op::Equal);
            let is_test = is_int(wanted, 0) || (is_int(wanted, 1) && op != Op::Greater);
            return is_test.then_some(BitTest { word, mask, wants_any });
        }
        let (word, mask) = match bits.call_of(Op::BitAnd)? {
            [mask, word] if only_bit(mask).is_some() && only_bit(word).is_none() => (word, mask),
            pair => (&pair[0], &pair[1]),
        };
        let is_test = is_int(wanted, 0) && (op != Op::Greater || only_bit(mask).is_some());
        is_test.then(|| BitTest { word, mask: mask.clone(), wants_any: op != Op::Equal })
    }
}

/// Whether a move requires that one bit of an int is clear and then sets it, or unless it `sets` the reverse.
pub fn flips_tested_bit(code: &Node, word: Slot, sets: bool) -> bool {
    let mut steps = Vec::new();
    code.walk(&mut |node| match (&node.kind, &node.args[..]) {
        (Kind::If, [filter, then, _]) if matches!(then.kind, Kind::Attempt(_)) => {
            steps.extend(filter.conjuncts().into_iter().map(|test| (test, true)))
        }
        (Kind::Attempt(_), [body]) => steps.extend(body.statements().into_iter().map(|step| match step.kind {
            Kind::Require => (&step.args[0], true),
            _ => (step, false),
        })),
        _ => {}
    });
    let tested = |(place, &(step, is_test)): (usize, &(&Node, bool))| {
        let (inner, holds) = step.without_not();
        let test = BitTest::of(inner).filter(|test| is_test && test.word.slot() == Some(word))?;
        ((test.wants_any == holds) != sets).then_some((place, test.mask))
    };
    let Some((place, bit)) = steps.iter().enumerate().find_map(tested) else { return false };
    let names_one_bit = |node: &Node| {
        matches!(node.kind, Kind::Let(name) if bit.slot() == Some(name) && !code.assigns(name))
            && only_bit(&node.args[0]).is_some()
    };
    let keeps_bit = |step: &&Node| !bit.free_slots().into_iter().any(|slot| step.assigns(slot));
    let flips = |step: &Node| {
        let is_update = matches!(step.kind, Kind::Assign(slot, _) if slot == word);
        match (is_update.then(|| step.updates_in_place()).flatten(), sets) {
            (Some(Op::BitXor), _) | (Some(Op::BitOr | Op::Add), true) | (Some(Op::Subtract), false) => {
                step.args[0].args[1].is_same(&bit)
            }
            (Some(Op::BitAnd), false) => {
                step.args[0].args[1].call_of(Op::Complement).is_some_and(|mask| mask[0].is_same(&bit))
            }
            _ => false,
        }
    };
    (only_bit(&bit).is_some() || code.any(&mut |node| names_one_bit(node)))
        && steps[place..].iter().map(|step| step.0).take_while(keeps_bit).any(flips)
}
