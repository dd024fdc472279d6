//! Loops over a move's parameters that first gather, as bits, the values that pass their filter. Which values those are
//! is hard for the processor to guess, and it then has only the end of the loop to guess.
//!
//! Sound because a move changes nothing that a later round reads, and never ends the loop.

use super::compiler::{Compiler, Flow};
use super::numbers::ZERO;
use super::predicate::{is_short_move, is_straight};
use super::val::{Val, element_of};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::types::Type;

/// The lengths of the lists for which it pays.
const FILTERED: Interval = Interval::new(4, 63);

impl Compiler<'_> {
    /// Runs a loop in this way, if its filter looks into a collection of the state. The elements lie in `bounds`.
    pub fn filtered(
        &mut self,
        slot: Slot,
        (collection, ty): (&Val, &Type),
        bounds: Interval,
        body: &Node,
    ) -> Flow<Option<()>> {
        let (Kind::If, [test, then, otherwise]) = (&body.kind, &body.args[..]) else { return Ok(None) };
        let Some(kernel) = &self.kernel else { return Ok(None) };

        let is_compound_state =
            |&slot: &Slot| kernel.space.variable_at(slot).is_some() && self.types[slot].element().is_some();
        let is_long_move = then.any(&mut |node| matches!(node.kind, Kind::Attempt(_)))
            && !(matches!(then.kind, Kind::Attempt(_)) && is_short_move(&then.args[0]));
        let applies = otherwise.is_empty()
            && is_long_move
            && is_straight(test)
            && test.free_slots().iter().any(is_compound_state)
            && !matches!(collection, Val::Bits(..) | Val::Boxed(_) | Val::Items(_));
        if !applies {
            return Ok(None);
        }
        let (list, mut length) = self.open(collection, ty)?;
        if let Val::Static(id) = collection
            && self.statics.bet_on("is under 64", *id, |list| list.size() < 64)
        {
            length = length.within(Interval::new(0, FILTERED.high));
        }
        if !FILTERED.covers(Interval::point(length.range.high)) {
            return Ok(None);
        }
        let (scope, passing, element) = (self.slots.clone(), self.variable(ZERO), element_of(ty));
        self.count(length, 16, &mut |this, place| {
            let item = this.element(&list, place, &element)?;
            this.slots[slot] = this.as_element(item, &element, bounds)?;
            let truth = this.eval(test)?;
            let truth = this.num(&truth, &Type::Bool)?;
            let (bit, before) = (this.left(truth, place), this.get(passing, Interval::ALL));
            let after = this.or(before, bit);
            this.set(passing, after);
            this.slots.clone_from(&scope);
            Ok(())
        })?;
        let passing = self.get(passing, Interval::ALL);
        self.each_bit(&[passing], &[], &mut |this, place| {
            let item = this.element(&list, place.within(Interval::new(0, length.range.high - 1)), &element)?;
            this.slots[slot] = this.as_element(item, &element, bounds)?;
            this.assume(test, true)?;
            this.eval(then).map(drop)
        })
        .map(Some)
    }
}
