//! Folds over a set of bits that need no loop: its least or greatest element, and a sum by a table for each byte.
//!
//! A sum is sound if each term depends on nothing but its element and static values, and no term fails or is large.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Num, Val};

use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, Value};

/// Terms up to this size cannot overflow, in whatever order they are added.
const LARGEST_TERM: u64 = 1 << 48;

/// For each byte of a set, the sum of the terms of each value that the byte may have.
fn sums_of_bytes(terms: &Value) -> Option<Value> {
    let (terms, mut sums) = (terms.list().ints(), Vec::new());
    terms.iter().all(|term| term.unsigned_abs() <= LARGEST_TERM).then_some(())?;
    for terms in terms.chunks(8) {
        let first = sums.len();
        sums.push(0);
        for term in terms {
            let without = sums.len();
            sums.extend_from_within(first..);
            sums[without..].iter_mut().for_each(|sum| *sum += term);
        }
    }
    // The bytes past the last term are 0, and are looked up here.
    sums.push(0);
    Some(List::Ints(sums).into())
}

impl Compiler<'_> {
    /// The value of `min` or `max` of the elements themselves, where the set is not empty.
    pub fn end_of_set(&mut self, op: Op, fold: &Node) -> Flow<Option<Val>> {
        let [Node { kind: Kind::For(slot), args: walk, .. }] = &fold.args[..] else { return Ok(None) };
        let is_plain = matches!(walk[1].kind, Kind::Yield)
            && walk[1].args[0].slot() == Some(*slot)
            && !matches!(fold.ty, Type::Optional(_));
        let Some(Val::Bits(universe, words)) = walk[0].slot().filter(|_| is_plain).map(|set| self.slots[set].clone())
        else {
            return Ok(None);
        };
        let (is_any, mut words) = (self.any_bit(&words), words.iter().copied().enumerate().collect::<Vec<_>>());
        self.expect(is_any)?;
        if op == Op::Least {
            words.reverse();
        }
        let place = words.into_iter().fold(ZERO, |found, (index, word)| {
            let bit = if op == Op::Least { self.lowest_bit(word) } else { self.highest_bit(word) };
            let place = self.plus(bit, (64 * index).into());
            self.choose(word, place, found)
        });
        Ok(Some(Val::Pick(universe, self.placed(universe, place))))
    }

    /// The value of a `sum` or a `count`.
    pub fn sum_by_bytes(&mut self, fold: &Node) -> Flow<Option<Val>> {
        let [Node { kind: Kind::For(slot), args: walk, .. }] = &fold.args[..] else { return Ok(None) };
        let Some((universe, word, term)) = self.walked_bits(*slot, walk)? else { return Ok(None) };
        let count = self.statics.values[universe].size().div_ceil(8);

        let single = Node::new(fold.kind.clone(), vec![term.clone()], fold.ty.clone(), fold.span);
        let terms = self.table_over(universe, *slot, &single, &format!("terms {fold:p}"));

        let sums = terms.and_then(|terms| self.statics.guess("sums of bytes", terms, |from| sums_of_bytes(&from[0])));
        let fits = move |from: &[Value]| from[0].size() <= 8 * count;
        let Some(sums) = sums.filter(|_| self.statics.rely_on(&format!("fits {count} bytes"), &[universe], fits))
        else {
            return Ok(None);
        };
        let size = self.size_of(sums);
        let last = self.minus(size, ONE);
        let total = (0..count).try_fold(ZERO, |total, index| {
            let (byte, first) =
                (self.extract(word, (8 * index).into(), 8), self.extreme(Op::Min, (256 * index).into(), last));
            let row = self.plus(first, byte);
            let sum = self.entry(sums, row)?;
            Ok(self.plus(total, sum))
        });
        total.map(|total| Some(Val::Num(total)))
    }

    /// The universe and the bits of the elements that a loop goes through, and what it does with each.
    fn walked_bits<'n>(&mut self, slot: Slot, walk: &'n [Node]) -> Flow<Option<(Id, Num, &'n Node)>> {
        let word_of = |this: &Self, set: &Node| match set.slot().map(|set| &this.slots[set]) {
            Some(Val::Bits(universe, words)) if words.len() == 1 => Some((*universe, words[0])),
            _ => None,
        };
        if let Some((universe, word)) = word_of(self, &walk[0]) {
            return Ok(Some((universe, word, &walk[1])));
        }
        let (Kind::If, [test, then, otherwise]) = (&walk[1].kind, &walk[1].args[..]) else { return Ok(None) };
        let (test, is_wanted) = test.without_not();
        let Some([member, set]) = test.call_of(Op::In) else { return Ok(None) };
        let Some((universe, word)) = word_of(self, set).filter(|_| member.slot() == Some(slot) && otherwise.is_empty())
        else {
            return Ok(None);
        };
        let Val::Static(range) = self.peek(&walk[0])? else { return Ok(None) };
        if !self.is_range(range) || !self.statics.rely_on("is the same", &[range, universe], |from| from[0] == from[1])
        {
            return Ok(None);
        }
        let all = self.bits(&Val::Static(range), &walk[0].ty, universe, 1, None)?[0];
        Ok(Some((universe, if is_wanted { word } else { self.and_not(all, word) }, then)))
    }
}
