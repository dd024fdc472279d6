//! Which values of a range pass a test, by one shift of some bits.
//!
//! Sound for a test of the form `±x + e in set`, or `not in`, where neither `e` nor the set changes with `x`. So is a test
//! of bit `x` of an int, or of what a short list holds at `±x + e`.

use super::compiler::{Compiler, Flow};
use super::matches::comparison;
use super::numbers::ZERO;
use super::predicate::is_straight;
use super::tables::{BYTES, bytes};
use super::val::{Num, Val};
use crate::analysis::{BitTest, Interval, only_bit};
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use cranelift_codegen::ir::InstBuilder;

impl Compiler<'_> {
    /// A bit for each value of the slot, from its present one up, that passes the test.
    pub(super) fn passing(&mut self, test: &Node, slot: Slot, count: Num) -> Flow<Option<Num>> {
        if let Some(BitTest { word, mask, wants_any }) = BitTest::of(test)
            && only_bit(&mask).is_some_and(|place| place.slot() == Some(slot))
            && !word.reads(slot)
            && self.takes_chances
        {
            let (word, first) =
                (self.eval(word).and_then(|word| self.num(&word, &Type::Int))?, self.slots[slot].leaves()[0]);
            let (first, end) = (self.expect_in(first, Interval::new(0, 62))?, self.plus(first, count));
            self.expect_in(end, Interval::new(0, 63))?;
            self.settled.push((std::ptr::from_ref(test) as usize, true));
            let held = self.right(word, first);
            return Ok(Some(self.xor(held, Num::constant(if wants_any { 0 } else { -1 }))));
        }
        let (inner, wanted) = test.without_not();
        let Some([member, set]) = inner.call_of(Op::In) else { return Ok(None) };
        let (Some(rate @ (-1 | 1)), Type::Set(_), false) = (member.slope(&[(slot, 1)]), &set.ty, set.reads(slot))
        else {
            return Ok(None);
        };
        let Val::Bits(universe, words) = self.peek(set)? else { return Ok(None) };
        let (&[word], true) = (&words[..], self.is_range(universe)) else { return Ok(None) };
        let (member, least) =
            (self.eval(member).and_then(|member| self.num(&member, &Type::Int))?, self.range_parts(universe).0);
        let offset = self.checked(Op::Subtract, member, least)?;
        let held = self.lined_up(word, offset, rate, count)?;
        self.settled.push((std::ptr::from_ref(inner) as usize, wanted));
        Ok(Some(self.xor(held, Num::constant(if wanted { 0 } else { -1 }))))
    }

    /// [`Compiler::passing`], for a test that has to hold for every element of a set.
    pub(super) fn passing_all(&mut self, all: &Node, slot: Slot, count: Num) -> Flow<Option<Num>> {
        let [&Node { kind: Kind::For(inner), args: ref walk, .. }] = all.args[0].statements()[..] else {
            return Ok(None);
        };
        let (Some(Val::Bits(universe, words)), Kind::Yield) =
            (walk[0].slot().map(|set| self.slots[set].clone()), &walk[1].kind)
        else {
            return Ok(None);
        };
        let (test, scope, settled, mut applies) = (&walk[1].args[0], self.slots.clone(), self.settled.len(), false);
        self.aside(|this| {
            this.slots[inner] = this.any_of(&Val::Static(universe));
            applies = is_straight(test) && this.passing(test, slot, count)?.is_some();
            Ok(Val::Unset)
        })?;
        let passing = self.variable(Num::constant(-1));
        if applies {
            self.each_bit(&words, &[], &mut |this, place| {
                this.slots[inner] = this.in_range(&Val::Static(universe), place);
                let (bits, before) = (
                    this.passing(test, slot, count)?.map_or_else(|| this.fail(), Ok)?,
                    this.get(passing, Interval::ALL),
                );
                let after = this.and(before, bits);
                this.set(passing, after);
                Ok(())
            })?;
        }
        self.settled.truncate(settled);
        self.settled.extend(applies.then_some((std::ptr::from_ref(all) as usize, true)));
        self.slots = scope;
        Ok(applies.then(|| self.get(passing, Interval::ALL)))
    }

    /// The same for a test of an element of a list, with a bit for each value at which there is one.
    pub(super) fn passing_in_list(&mut self, test: &Node, slot: Slot, count: Num) -> Flow<Option<[Num; 2]>> {
        let (element, item, wanted) = comparison(test, slot);
        let Some([list, index]) = element.call_of(Op::Index).filter(|_| element.ty.is_scalar()) else {
            return Ok(None);
        };
        let (Some(rate @ (-1 | 1)), Some(list)) = (index.slope(&[(slot, 1)]), list.slot()) else { return Ok(None) };
        let list = self.slots[list].clone();
        if !Self::can_match(&list) {
            return Ok(None);
        }
        let [found, places] = self.compared(&list, &element.ty, item, wanted)?;
        let offset = self.eval(index).and_then(|index| self.num(&index, &Type::Int))?;
        Ok(Some([self.lined_up(found, offset, rate, count)?, self.lined_up(places, offset, rate, count)?]))
    }

    /// The bits of a word from `offset` up, or with a negative `rate` down, of which `count` are needed.
    fn lined_up(&mut self, word: Num, offset: Num, rate: i64, count: Num) -> Flow<Num> {
        // The first value's bit goes to the bottom of the word, or to its top if that is then turned round.
        let offset = self.checked(Op::Subtract, offset, Num::constant(if rate < 0 { 63 } else { 0 }))?;
        let (back, shifts) = (self.minus(ZERO, offset), Interval::new(0, 63));
        let (is_ahead, is_behind) = (self.lies_in(offset, shifts), self.lies_in(back, shifts));
        let (ahead, behind) = (self.right(word, offset), self.left(word, back));
        let behind = self.choose(is_behind, behind, ZERO);
        let held = self.choose(is_ahead, ahead, behind);
        if rate < 0 { self.mirrored(held, if count.range.low < 0 { 64 } else { count.range.high }) } else { Ok(held) }
    }

    /// The word backwards, of which `wanted` bits are needed. Cranelift's own `bitrev` takes twice as many instructions
    /// on x86-64.
    fn mirrored(&mut self, word: Num, wanted: i64) -> Flow<Num> {
        if wanted <= 24 {
            let table =
                self.derived("bytes backwards", &[], |_| Some(bytes((0..=255).map(u8::reverse_bits).collect())))?;
            return Ok((0..wanted).step_by(8).fold(ZERO, |all, at| {
                let byte = self.extract(word, Num::constant(56 - at), 8);
                let backwards = self.read_column(table, byte, 1, BYTES);
                let placed = self.left(backwards, Num::constant(at));
                self.or(all, placed)
            }));
        }
        let register = self.register(word);
        let swapped = Num::new(self.builder.ins().bswap(register), Interval::ALL);
        Ok([(4, 0x0f0f_0f0f_0f0f_0f0f), (2, 0x3333_3333_3333_3333), (1, 0x5555_5555_5555_5555)].into_iter().fold(
            swapped,
            |word, (by, mask)| {
                let (by, mask) = (Num::constant(by), Num::constant(mask));
                let (high, low) = (self.right(word, by), self.and(word, mask));
                let (high, low) = (self.and(high, mask), self.left(low, by));
                self.or(high, low)
            },
        ))
    }
}
