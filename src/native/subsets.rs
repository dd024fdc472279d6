//! Loops over `subsets` of a set of bits, which step from one subset to the next in dictionary order.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;
use cranelift_codegen::ir::condcodes::IntCC;

impl Compiler<'_> {
    /// Runs a loop in this way, if its collection has that form.
    pub fn each_subset(&mut self, slot: Slot, collection: &Node, body: &Node) -> Flow<Option<()>> {
        let statements = collection.statements();
        let Some((&last, arguments)) = statements.split_last() else { return Ok(None) };
        let unsorted = if let Some([inner]) = last.call_of(Op::Sorted) { inner } else { last };

        let (Some([set, sizes]), true) = (unsorted.call_of(Op::Subsets), self.takes_chances) else { return Ok(None) };
        // If this declines later, the collection is worked out again, so that must change nothing.
        if !arguments.iter().all(|node| matches!(node.kind, Kind::Let(_))) || !self.carried(collection).is_empty() {
            return Ok(None);
        }
        arguments.iter().try_for_each(|node| self.eval(node).map(drop))?;
        let Val::Bits(universe, words) = self.eval(set)? else { return Ok(None) };
        let (&[whole], Some(sizes)) = (&words[..], self.sizes_as_bits(sizes)?) else { return Ok(None) };
        let largest = self.or(sizes, ONE);
        let largest = self.highest_bit(largest);
        self.expect_brief_walk(whole, sizes, largest)?;

        let (carried, coming, has_more) = (self.carried(body), self.variable(ZERO), self.variable(ONE));
        let mut round = |this: &mut Self, ()| {
            let (head, wanted) = (this.block(), this.block());
            this.jump(head);
            this.enter(head);
            let goes_on = this.get(has_more, Interval::new(0, 1));
            this.go_on_if(goes_on)?;
            let subset = this.get(coming, Interval::ALL);
            let size = this.popcount(subset);
            let has_room = this.compare(IntCC::SignedLessThan, size, largest);
            let (next, exists) = this.subset_after(subset, whole, has_room);
            this.set(coming, next);
            this.set(has_more, exists);
            let is_wanted = this.extract(sizes, size, 1);
            this.branch(is_wanted, wanted, head);
            this.enter(wanted);
            this.poll()?;
            this.slots[slot] = Val::Bits(universe, [subset].into());
            this.eval(body).map(drop)
        };
        self.in_loop(|this| this.repeat(&carried, &mut round)).map(Some)
    }

    fn sizes_as_bits(&mut self, sizes: &Node) -> Flow<Option<Num>> {
        let value = self.eval(sizes)?;
        let Some(id) = self.as_static(&value, &sizes.ty).filter(|_| sizes.ty != Type::Int) else {
            let value = if sizes.ty == Type::Int { Val::Items([value].into()) } else { value };
            if !matches!(value, Val::Items(_) | Val::Range(..)) {
                return Ok(None);
            }
            let (all, ints) = (self.variable(ZERO), Type::list(Type::Int));
            if let Val::Range(_, count) = value {
                self.expect_in(count, Interval::new(0, 64))?;
            }
            self.each(&value, &ints, &[], 4, &mut |this, size| {
                let size = this.num(&size, &Type::Int)?;
                let (is_possible, before) = (this.lies_in(size, Interval::new(0, 63)), this.get(all, Interval::ALL));
                let bit = this.left(is_possible, size);
                let after = this.or(before, bit);
                this.set(all, after);
                Ok(())
            })?;
            return Ok(Some(self.get(all, Interval::ALL)));
        };
        let bits = self.derived("sizes as bits", &[id], |from| {
            let held = (0..64).filter(|&size| from[0].contains(&Value::Int(size)));
            Some(Value::Int(held.fold(0, |bits, size| bits | 1 << size)))
        })?;
        Ok(Some(self.static_word(bits, 0, Interval::ALL)))
    }

    /// Faults if the walk, which passes every subset up to the `largest` size, would be vast or mostly in vain.
    fn expect_brief_walk(&mut self, whole: Num, sizes: Num, largest: Num) -> Flow<()> {
        let members = self.popcount(whole);
        let half = self.right(members, ONE);
        let commonest = self.extreme(Op::Min, half, largest);
        let (is_worthwhile, is_shallow) =
            (self.extract(sizes, commonest, 1), self.lies_in(largest, Interval::new(0, 4)));
        let most = self.choose(is_shallow, Num::constant(63), Num::constant(20));
        let most = self.choose(is_worthwhile, most, Num::constant(8));
        let (is_brief, fault) = (self.compare(IntCC::SignedLessThanOrEqual, members, most), self.fault());
        self.guard(is_brief, fault)
    }

    /// The next subset, and whether there is one. It has one more element if that fits. If not, the last element that
    /// can move on does so.
    fn subset_after(&mut self, subset: Num, whole: Num, has_room: Num) -> (Num, Num) {
        let (shorter, ahead) = self.around_last(subset, whole);
        let is_open = self.any_bit(&[ahead]);
        let (stem, grows) = (self.choose(is_open, subset, shorter), self.and(is_open, has_room));
        let (shorter, ahead) = self.around_last(stem, whole);
        let (kept, negated) = (self.choose(grows, stem, shorter), self.minus(ZERO, ahead));
        let added = self.and(ahead, negated);
        (self.or(kept, added), self.any_bit(&[grows, stem]))
    }

    /// A subset without its last element, and what comes after that in the whole.
    fn around_last(&mut self, subset: Num, whole: Num) -> (Num, Num) {
        let not_empty = self.or(subset, ONE);
        let place = self.highest_bit(not_empty);
        let last = self.left(ONE, place);
        let before = self.minus(last, ONE);
        let passed = self.or(before, subset);
        (self.and(subset, before), self.and_not(whole, passed))
    }
}
