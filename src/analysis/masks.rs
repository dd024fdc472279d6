//! Ints that stand for sets.

use crate::ir::{Kind, Node};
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
        let (&Kind::Call(op @ (Op::Equal | Op::NotEqual)), [bits, wanted]) = (&test.kind, &test.args[..]) else {
            return None;
        };
        let [word, mask] = bits.call_of(Op::BitAnd)? else { return None };
        if let Some([word, place]) = word.call_of(Op::ShiftRight).filter(|_| is_int(mask, 1)) {
            let mask = Node::call(Op::ShiftLeft, vec![mask.clone(), place.clone()], Type::Int, test.span);
            let wants_any = is_int(wanted, 1) == (op == Op::Equal);
            return (is_int(wanted, 0) || is_int(wanted, 1)).then_some(BitTest { word, mask, wants_any });
        }
        is_int(wanted, 0).then(|| BitTest { word, mask: mask.clone(), wants_any: op == Op::NotEqual })
    }
}
