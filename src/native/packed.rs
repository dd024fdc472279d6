//! Scalars side by side in a word, as those of a short list are, and what can be done without taking them apart.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::tables::BYTES;
use super::val::{Num, Packed, Stored, Val, element_of};
use crate::analysis::Interval;
use crate::layout::Field;
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::condcodes::IntCC;

/// The most elements that are put into a word one by one.
const MOST_ADDED: i64 = 8;

impl Packed {
    /// What stands for a value in a field, if anything can.
    pub fn code_of(value: &Value, bits: usize, low: i64, letters: Option<&Value>) -> Option<u64> {
        let code = match letters {
            Some(letters) => letters.list().rank(value)? as u64,
            None => value.scalar()?.wrapping_sub(low) as u64,
        };
        (code.checked_shr(bits as u32).unwrap_or(0) == 0).then_some(code)
    }

    /// Whether values of this type can be its elements.
    pub fn takes(&self, ty: &Type) -> bool {
        ty.is_scalar() || self.letters.is_some() && Packed::can_rank(ty)
    }

    pub fn can_rank(ty: &Type) -> bool {
        !ty.any(&mut |inner| matches!(inner, Type::Optional(_)))
    }

    pub fn is_packed_like(&self, other: &Packed) -> bool {
        (self.bits, self.low, self.letters) == (other.bits, other.low, other.letters)
    }
}

impl Compiler<'_> {
    /// An entry of a table of short rows of bytes, in one word, where that takes a copy quickest.
    pub fn packed_row(&mut self, value: &Val) -> Flow<Option<Val>> {
        let &Val::Pick(table, index) = value else { return Ok(None) };
        let Some((flat, width)) = self.rows_of(table) else { return Ok(None) };
        let (List::Bytes(..), Some(width)) = (self.statics.values[flat].list(), width.known()) else { return Ok(None) };
        let Interval { low, high } = self.ends(flat);
        let bits = (high - low).max(1).ilog2() as usize + 1;
        let elements = Interval::new(low, low + (1 << bits) - 1);
        let words = self.statics.guess(&format!("packed rows {width} {elements:?}"), flat, move |from| {
            let List::Bytes(_, bytes) = from[0].list() else { return None };
            let word = |row: &[u8]| {
                let mut fields = row.iter().rev().map(|&byte| i64::from(byte) - low);
                fields.try_fold(0, |word, field| (field >> bits == 0).then_some(word << bits | field))
            };
            (bits * (width as usize) < 64).then_some(())?;
            Some(List::Ints(bytes.chunks_exact(width as usize).map(word).collect::<Option<_>>()?).into())
        });
        let Some(words) = words else { return Ok(None) };
        let (word, length) = (self.entry(words, index)?, Num::constant(width));
        Ok(Some(Val::Packed(Packed { word, length, bits, low, elements, letters: None, permutes: None })))
    }

    /// A static list in the packing of `like`, if it fits.
    pub fn packed_word(&mut self, id: Id, like: &Packed) -> Option<Num> {
        let (bits, low, from) = (like.bits, like.low, Vec::from_iter([id].into_iter().chain(like.letters)));
        let word = self.statics.derive(&format!("packed {bits} {low}"), &from, move |from| {
            (from[0].size() * bits <= 64).then_some(())?;
            let mut fields = from[0].iter().map(|value| Packed::code_of(&value, bits, low, from.get(1))).zip(0..);
            let word =
                fields.try_fold(0, |word, (field, index)| Some(word | field?.wrapping_shl(index * bits as u32)))?;
            Some(Value::Int(word as i64))
        })?;
        Some(self.static_word(word, 0, Interval::ALL))
    }

    pub fn packed_element(&mut self, list: &Packed, index: Num) -> Val {
        let at = self.times(index, list.bits.into());
        let bits = self.extract(list.word, at, list.bits);
        match list.letters {
            Some(letters) => Val::Pick(letters, self.placed(letters, bits)),
            None => Val::Num(self.plus(bits, Num::constant(list.low)).within(list.elements)),
        }
    }

    /// What stands for a scalar in a list, before `low` is taken away, if it fits. Faults at a char that was only likely
    /// to be one of the letters.
    fn code_in(&mut self, list: &Packed, item: &Val, ty: &Type) -> Flow<Option<Num>> {
        let Some(letters) = list.letters else {
            let most = list.low.saturating_add_unsigned(Field { at: 0, bits: list.bits }.mask());
            return self.num(item, ty).map(|n| Some(n).filter(|n| Interval::new(list.low, most).covers(n.range)));
        };
        let is_absent = |this: &mut Self, id: Id| {
            this.statics.rely_on("is no letter", &[id, letters], |from| !from[1].contains(&from[0]))
        };
        if self.as_static(item, ty).is_some_and(|id| is_absent(self, id)) {
            return Ok(None);
        }
        let (rank, is_there) = self.locate(letters, item, ty)?;
        if is_there != ONE && !self.takes_chances {
            return Ok(None);
        }
        self.expect(is_there).map(|()| Some(rank.within(list.elements)))
    }

    pub fn replace_packed(&mut self, list: &Packed, index: Num, item: &Val, ty: &Type) -> Flow<Option<Val>> {
        let Some(n) = self.code_in(list, item, ty)? else { return Ok(None) };
        let (at, bits) = (self.times(index, list.bits.into()), self.minus(n, Num::constant(list.low)));
        let old = self.extract(list.word, at, list.bits);
        let change = self.xor(old, bits);
        let change = self.left(change, at);
        let (word, elements) = (self.xor(list.word, change), list.elements.hull(n.range));
        Ok(Some(Val::Packed(Packed { word, elements, permutes: None, ..*list })))
    }

    pub fn swap_packed(&mut self, list: &Packed, places: [Num; 2]) -> Val {
        let at = places.map(|index| self.times(index, list.bits.into()));
        let [a, b] = at.map(|at| self.extract(list.word, at, list.bits));
        let change = self.xor(a, b);
        let word = at.into_iter().fold(list.word, |word, at| {
            let change = self.left(change, at);
            self.xor(word, change)
        });
        Val::Packed(Packed { word, ..*list })
    }

    pub fn slice_packed(&mut self, list: &Packed, start: Num, length: Num) -> Packed {
        let (at, kept) = (self.times(start, list.bits.into()), self.times(length, list.bits.into()));
        let (shifted, top) = (self.right(list.word, at), self.left(ONE, kept));
        let (below, is_whole) = (self.minus(top, ONE), self.compare(IntCC::Equal, kept, Num::constant(64)));
        let mask = self.choose(is_whole, Num::constant(-1), below);
        Packed { word: self.and(shifted, mask), length, permutes: None, ..*list }
    }

    /// Some lists one after another, if one is packed and all are sure to fit in its word. Their total is in `lengths`.
    pub fn concatenate_packed(&mut self, parts: &[Val], lengths: Interval, ty: &Type) -> Flow<Option<Val>> {
        let packed = parts.iter().find_map(|part| if let Val::Packed(list) = part { Some(*list) } else { None });
        let is_open = |part: &Val| matches!(part, Val::Packed(_) | Val::Items(_) | Val::Static(_));
        let (Some(like), element) = (packed.filter(|_| parts.iter().all(is_open)), element_of(ty)) else {
            return Ok(None);
        };
        let parts = parts.iter().map(|part| self.open(part, ty)).collect::<Flow<Vec<_>>>()?;
        let length = parts.iter().fold(ZERO, |all, (_, length)| self.plus(all, *length));
        let length = self.cancelled(length).within(lengths);
        if !like.takes(&element) || !Interval::new(0, 64 / like.bits.max(1) as i64).covers(length.range) {
            return Ok(None);
        }
        let (mut whole, mut before) = (Packed { word: ZERO, length, permutes: None, ..like }, ZERO);
        for (part, length) in parts {
            let Some((word, elements)) = self.word_like(&like, &part, length, &element)? else { return Ok(None) };
            let at = self.times(before, like.bits.into());
            let placed = self.left(word, at);
            (whole.word, whole.elements) = (self.or(whole.word, placed), whole.elements.hull(elements));
            before = self.plus(before, length);
        }
        Ok(Some(Val::Packed(whole)))
    }

    /// An opened list in the packing of `like`, and the range of its elements.
    fn word_like(&mut self, like: &Packed, list: &Val, length: Num, ty: &Type) -> Flow<Option<(Num, Interval)>> {
        if let Val::Packed(list) = list {
            return Ok(list.is_packed_like(like).then_some((list.word, list.elements)));
        }
        let Some(length @ ..=MOST_ADDED) = length.known() else { return Ok(None) };
        let (mut word, mut elements) = (ZERO, like.elements);
        for (place, item) in self.items(list, length as usize, ty)?.iter().enumerate() {
            let Some(n) = self.code_in(like, item, ty)? else { return Ok(None) };
            let bits = self.minus(n, Num::constant(like.low));
            let placed = self.left(bits, (place * like.bits).into());
            (word, elements) = (self.or(word, placed), elements.hull(n.range));
        }
        Ok(Some((word, elements)))
    }

    /// [`Compiler::find`], a word at a time. It goes backwards, so that the first match is the last one kept.
    pub fn find_byte(&mut self, list: &Stored, item: &Val, ty: &Type) -> Flow<Num> {
        let (item, found) = (Val::Num(self.num(item, ty)?), self.variable(Num::constant(-1)));
        let padded = self.plus(list.length, Num::constant(7));
        let words = self.right(padded, Num::constant(3));
        self.count(words, 4, &mut |this, back| {
            let number = this.minus(words, back);
            let end = this.times(number, Num::constant(8));
            let first = this.minus(end, Num::constant(8));
            let (address, length) = (this.plus(list.address, first), this.minus(list.length, first));
            let (word, length) =
                (this.load(address, 0, 8, Interval::ALL), this.extreme(Op::Min, length, Num::constant(8)));
            let bytes = Packed { word, length, bits: 8, low: 0, elements: BYTES, letters: None, permutes: None };
            let place = this.find_packed(&bytes, &item, ty)?;
            let (is_here, before) =
                (this.compare(IntCC::SignedGreaterThanOrEqual, place, ZERO), this.get(found, Interval::ALL));
            let place = this.plus(first, place);
            let now = this.choose(is_here, place, before);
            this.set(found, now);
            Ok(())
        })?;
        Ok(self.get(found, Interval::new(-1, list.length.range.high - 1)))
    }

    /// Whether an item could be an element, and a word whose lowest bit lies in the first field that holds it.
    fn fields_holding(&mut self, list: &Packed, item: &Val, ty: &Type) -> Flow<(Num, Num)> {
        let n = match list.letters {
            Some(letters) => self.locate(letters, item, ty)?.0,
            None => self.num(item, ty)?,
        };
        let ones = (0..64 / list.bits).fold(0, |ones, place| ones | 1 << (place * list.bits));
        let (fits, sought) = (self.lies_in(n, list.elements), self.minus(n, Num::constant(list.low)));
        let everywhere = self.times(sought, Num::constant(ones));
        let differences = self.xor(list.word, everywhere);
        // Taking one from each field borrows first in the lowest that is zero.
        let borrowed = self.minus(differences, Num::constant(ones));
        let flipped = self.and_not(borrowed, differences);
        let tops = Packed { word: Num::constant(ones << (list.bits - 1)), ..*list };
        let tops = self.slice_packed(&tops, ZERO, list.length).word;
        Ok((fits, self.and(flipped, tops)))
    }

    pub fn is_in_packed(&mut self, list: &Packed, item: &Val, ty: &Type) -> Flow<Num> {
        let (fits, holding) = self.fields_holding(list, item, ty)?;
        let is_any = self.any_bit(&[holding]);
        Ok(self.and(fits, is_any))
    }

    /// [`Compiler::find`], in all the fields of a word at once.
    pub fn find_packed(&mut self, list: &Packed, item: &Val, ty: &Type) -> Flow<Num> {
        let (fits, holding) = self.fields_holding(list, item, ty)?;
        let (bit, is_any) = (self.lowest_bit(holding), self.any_bit(&[holding]));
        let (place, is_found) = (self.divmod(bit, list.bits.into())?.0, self.and(fits, is_any));
        Ok(self.choose(is_found, place, Num::constant(-1)).within(Interval::new(-1, list.length.range.high - 1)))
    }
}
