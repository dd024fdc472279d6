//! Loops over a range that go straight to the values that can pass their first tests.
//!
//! Sound for the tests that come before all else that could fail in a round and have the form `±x + e in set`, or
//! `not in`, where neither `e` nor the set changes with the round. Each is then a shift of the set's bits, as is a test of
//! bit `x` of an int, or of what a short list holds at `±x + e`. [`super::exclusions`] has one more form.

use super::Mode;
use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::predicate::{is_short_move, is_straight};
use super::tables::{BYTES, bytes};
use super::val::{Num, Val};
use crate::analysis::{BitTest, Interval, only_bit};
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use cranelift_codegen::ir::InstBuilder;
use cranelift_codegen::ir::condcodes::IntCC;

const PEELED: usize = 2;

/// The tests and declarations with which a round begins.
fn opening(body: &Node) -> Vec<&Node> {
    match (&body.kind, &body.args[..]) {
        (Kind::If, [filter, then, otherwise]) if otherwise.is_empty() => [filter.conjuncts(), opening(then)].concat(),
        (Kind::Attempt(_), [body]) => {
            let each = body.statements().into_iter();
            each.flat_map(|node| if let Kind::Require = node.kind { node.args[0].conjuncts() } else { vec![node] })
                .collect()
        }
        _ => Vec::new(),
    }
}

impl Compiler<'_> {
    /// Runs a loop over a short range in this way, if it has such tests. It must carry no slot that they read.
    pub fn sieved(&mut self, slot: Slot, range: &Val, body: &Node, carried: &[Slot]) -> Flow<Option<()>> {
        let (tests, scope, settled) = (opening(body), self.slots.clone(), self.settled.len());
        let is_short = |from: &[crate::value::Value]| from[0].size() < 64;
        let (first, count) = match *range {
            _ if tests.is_empty() || self.kernel.is_none() => return Ok(None),
            Val::Static(id) if self.is_range(id) && is_short(&self.statics.values[id..=id]) => self.range_parts(id),
            Val::Range(first, count) if count.range.high < 64 => (first, count),
            _ => return Ok(None),
        };
        // The values at which a list has no element have to be tried, since that may be an error.
        let (mut passing, mut doubtful) = (Num::constant(-1), None);
        self.slots[slot] = Val::Num(first);
        for test in tests {
            let is_steady = !carried.iter().any(|&slot| test.reads(slot));
            let has_effect =
                test.any(&mut |node| matches!(node.kind, Kind::Assign(..) | Kind::Require | Kind::Check { .. }));
            match test.kind {
                _ if !is_steady || has_effect => break,
                _ if let Some(bits) = self.not_excluded(test, slot, first)? => passing = self.and(passing, bits),
                _ if !is_straight(test) => break,
                Kind::Let(_) if !test.reads(slot) => drop(self.eval(test)?),
                _ if let Some(bits) = self.passing(test, slot, count)? => passing = self.and(passing, bits),
                _ if let Some([bits, inside]) = self.passing_in_list(test, slot, count)? => {
                    let outside = self.and_not(passing, inside);
                    (passing, doubtful) = (self.and(passing, bits), Some(self.or(doubtful.unwrap_or(ZERO), outside)));
                }
                _ if test.ty == Type::Bool && self.is_harmless(test, slot, range)? => {}
                _ => break,
            }
        }
        self.slots = scope;
        let is_sieved = self.settled.len() > settled || doubtful.is_some();
        if !is_sieved || matches!(*range, Val::Static(id) if !self.statics.rely_on("is under 64", &[id], is_short)) {
            self.settled.truncate(settled);
            return Ok(None);
        }
        let beyond = self.left(ONE, count.within(Interval::new(0, 63)));
        let all = self.minus(beyond, ONE);
        let passing = self.or(passing, doubtful.unwrap_or(ZERO));
        let passing = self.and(passing, all);
        let ended = self.peeled(slot, range, body, passing).and_then(|rest| {
            self.each_bit(&[rest], carried, &mut |this, place| {
                this.slots[slot] = this.in_range(range, place);
                this.eval(body).map(drop)
            })
        });
        self.settled.truncate(settled);
        ended.map(Some)
    }

    fn in_range(&mut self, range: &Val, place: Num) -> Val {
        match *range {
            Val::Static(id) => Val::Pick(id, self.placed(id, place)),
            Val::Range(first, count) => {
                Val::Num(self.plus(first, place.within(Interval::new(0, count.range.high.max(1) - 1))))
            }
            _ => Val::Unset,
        }
    }

    pub fn outcome_of(&self, test: &Node) -> Option<bool> {
        self.settled.iter().find(|(address, _)| *address == std::ptr::from_ref(test) as usize).map(|&(_, holds)| holds)
    }

    /// Whether a test is sure to give an answer for every value in the range, so that leaving it out hides no error.
    fn is_harmless(&mut self, test: &Node, slot: Slot, range: &Val) -> Flow<bool> {
        let (scope, faults) = (self.slots.clone(), self.faults);
        self.aside(|this| {
            let place = this.blank(&Val::Num(Num { register: None, range: Interval::new(0, 63) })).leaves()[0];
            this.slots[slot] = this.in_range(range, place);
            this.eval(test)
        })?;
        self.slots = scope;
        Ok(self.faults == faults)
    }

    /// Runs the first rounds of a short move's loop whether or not there are so many, since the processor cannot guess
    /// their number. Gives the bits that are left.
    fn peeled(&mut self, slot: Slot, range: &Val, body: &Node, mut rest: Num) -> Flow<Num> {
        let &Val::Static(range) = range else { return Ok(rest) };
        let attempt = match &body.args[..] {
            [_, then, otherwise] if matches!(body.kind, Kind::If) && otherwise.is_empty() => then,
            _ => body,
        };
        let is_short = matches!(attempt.kind, Kind::Attempt(_)) && is_short_move(&attempt.args[0]);
        let applies = is_short && self.kernel.as_ref().is_some_and(|kernel| kernel.options.mode == Mode::Spread);
        let Some(count @ 1..) = self.range_parts(range).1.known().filter(|_| applies) else { return Ok(rest) };
        for _ in 0..PEELED {
            let (is_wanted, stopped) =
                (self.compare(IntCC::NotEqual, rest, ZERO), self.or(rest, Num::constant(1 << (count - 1))));
            let (place, below) = (self.lowest_bit(stopped), self.minus(rest, ONE));
            self.slots[slot] = Val::Pick(range, self.placed(range, place));
            self.kernel.iter_mut().for_each(|kernel| kernel.is_wanted = is_wanted);
            self.eval(body)?;
            self.kernel.iter_mut().for_each(|kernel| kernel.is_wanted = ONE);
            (self.slots[slot], rest) = (Val::Unset, self.and(rest, below));
        }
        Ok(rest)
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

    /// A bit for each value of the slot, from its present one up, that passes the test.
    fn passing(&mut self, test: &Node, slot: Slot, count: Num) -> Flow<Option<Num>> {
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

    /// The same for a test of an element of a list, with a bit for each value at which there is one.
    fn passing_in_list(&mut self, test: &Node, slot: Slot, count: Num) -> Flow<Option<[Num; 2]>> {
        let (inner, holds) = test.without_not();
        let (element, item, wanted) = match (&inner.kind, &inner.args[..]) {
            (Kind::Call(op @ (Op::Equal | Op::NotEqual)), [element, item] | [item, element])
                if !item.reads(slot) && item.ty == element.ty && (item.value().is_some() || item.slot().is_some()) =>
            {
                (element, Some(item), holds == (*op == Op::Equal))
            }
            _ => (inner, None, holds),
        };
        let Some([list, index]) = element.call_of(Op::Index).filter(|_| element.ty.is_scalar()) else {
            return Ok(None);
        };
        let (Some(rate @ (-1 | 1)), Some(list)) = (index.slope(&[(slot, 1)]), list.slot()) else { return Ok(None) };
        let (ty, list) = (self.types[list].clone(), self.slots[list].clone());
        if !Self::can_match(&list) {
            return Ok(None);
        }
        let item = item.map_or(Ok(Val::Num(ONE)), |item| self.eval(item))?;
        let (found, length) = (self.matches(&list, &item, &element.ty)?, self.open(&list, &ty)?.1);
        let (found, beyond) = (self.xor(found, Num::constant(if wanted { 0 } else { -1 })), self.left(ONE, length));
        let (places, offset) =
            (self.minus(beyond, ONE), self.eval(index).and_then(|index| self.num(&index, &Type::Int))?);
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
}
