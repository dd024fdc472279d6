//! Where a short list holds some scalar, as a bit for each place.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::tables::BYTES;
use super::val::{Num, Packed, Stored, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;

/// A word with the lowest `count` bits of every `period` set.
fn repeated(count: usize, period: usize) -> Num {
    let once = (1u64 << count) - 1;
    Num::constant((0..64).step_by(period).fold(0, |all, at| all | once << at) as i64)
}

/// What a test compares, the constant or variable that it is compared with unless it is a bool, and whether the two
/// have to be equal.
pub fn comparison(test: &Node, slot: Slot) -> (&Node, Option<&Node>, bool) {
    let (inner, holds) = test.without_not();
    match (&inner.kind, &inner.args[..]) {
        (Kind::Call(op @ (Op::Equal | Op::NotEqual)), [element, item] | [item, element])
            if !item.reads(slot) && item.ty == element.ty && (item.value().is_some() || item.slot().is_some()) =>
        {
            (element, Some(item), holds == (*op == Op::Equal))
        }
        _ => (inner, None, holds),
    }
}

impl Compiler<'_> {
    /// A `count`, `any` or `all` that only compares each element of a short list.
    pub fn fold_of_matches(&mut self, op: Op, fold: &Node) -> Flow<Option<Num>> {
        let [Node { kind: Kind::For(slot), args: walk, .. }] = &fold.args[..] else { return Ok(None) };
        let (Some(list), Kind::Yield) = (walk[0].slot(), &walk[1].kind) else { return Ok(None) };
        let (element, item, wanted) = comparison(&walk[1].args[0], *slot);
        let list = match &self.slots[list] {
            Val::Grid(_, cells) => (**cells).clone(),
            list => list.clone(),
        };
        if element.slot() != Some(*slot) || !element.ty.is_scalar() || !Self::can_match(&list) {
            return Ok(None);
        }
        let [found, places] = self.compared(&list, &element.ty, item, wanted != (op == Op::All))?;
        let found = self.and(found, places);
        Ok(Some(match op {
            Op::Count => self.popcount(found),
            Op::Any => self.any_bit(&[found]),
            _ => self.not(found),
        }))
    }

    /// A bit for each place at which a [`comparison`] holds, and any past the end. Then a bit for each place.
    pub fn compared(&mut self, list: &Val, ty: &Type, item: Option<&Node>, wanted: bool) -> Flow<[Num; 2]> {
        let item = item.map_or(Ok(Val::Num(ONE)), |item| self.eval(item))?;
        let (found, length) = (self.matches(list, &item, ty)?, self.open(list, &Type::list(ty.clone()))?.1);
        let (found, beyond) = (self.xor(found, Num::constant(if wanted { 0 } else { -1 })), self.left(ONE, length));
        Ok([found, self.minus(beyond, ONE)])
    }

    /// Whether [`Compiler::matches`] can look into a list.
    pub fn can_match(list: &Val) -> bool {
        match list {
            Val::Packed(list) => list.bits > 0 && list.length.range.high < 64,
            Val::Stored(list) => list.is_bytes && list.length.range.high < 64,
            _ => false,
        }
    }

    /// The bits past the end of the list may be anything.
    pub fn matches(&mut self, list: &Val, item: &Val, ty: &Type) -> Flow<Num> {
        let &Val::Stored(Stored { address, length, .. }) = list else {
            let Val::Packed(list) = list else { return self.fail() };
            return self.matches_in_word(list, item, ty);
        };
        let (item, found, padded) =
            (Val::Num(self.num(item, ty)?), self.variable(ZERO), self.plus(length, Num::constant(7)));
        let words = self.right(padded, Num::constant(3));
        self.count(words, 4, &mut |this, number| {
            let first = this.times(number, Num::constant(8));
            let address = this.plus(address, first);
            let (word, length) = (this.load(address, 0, 8, Interval::ALL), Num::constant(8));
            let bytes = Packed { word, length, bits: 8, low: 0, elements: BYTES, letters: None, permutes: None };
            let (here, before) = (this.matches_in_word(&bytes, &item, ty)?, this.get(found, Interval::ALL));
            let placed = this.left(here, first);
            let after = this.or(before, placed);
            this.set(found, after);
            Ok(())
        })?;
        Ok(self.get(found, Interval::ALL))
    }

    fn matches_in_word(&mut self, list: &Packed, item: &Val, ty: &Type) -> Flow<Num> {
        let (n, is_letter) = match list.letters {
            Some(letters) => self.locate(letters, item, ty)?,
            None => (self.num(item, ty)?, ONE),
        };
        let (bits, fits, sought) = (list.bits, self.lies_in(n, list.elements), self.minus(n, Num::constant(list.low)));
        let everywhere = self.times(sought, repeated(1, bits));
        let (differences, lower) = (self.xor(list.word, everywhere), repeated(bits - 1, bits));
        // The sum carries into the top bit of each field that has any other.
        let carried = self.and(differences, lower);
        let carried = self.plus(carried, lower);
        let differing = self.or(carried, differences);
        let differing = self.right(differing, (bits - 1).into());
        let mut found = self.and_not(repeated(1, bits), differing);
        if bits == 8 {
            let gathered = self.times(found, Num::constant(0x0102_0408_1020_4080));
            found = self.extract(gathered, Num::constant(56), 8);
        }
        for group in (0..6)
            .map(|power| 1 << power)
            .filter(|&group| ![1, 8].contains(&bits) && (group as i64) < list.length.range.high)
        {
            let closer = self.right(found, (group * (bits - 1)).into());
            let both = self.or(found, closer);
            found = self.and(both, repeated(2 * group, 2 * group * bits));
        }
        let is_there = self.and(fits, is_letter);
        Ok(self.choose(is_there, found, ZERO))
    }
}
