//! Which values of a loop pass a test, as bits that are kept from state to state. `alike(i, j)` thus becomes a row of
//! bits for each `i`, which is worked out when it is first needed.
//!
//! Sound when the test depends only on the loop's value, on static values, and on a few small ones that pick the row.

use super::beforehand::is_pure;
use super::compiler::{Compiler, Flow};
use super::instance::Context;
use super::numbers::{ONE, ZERO};
use super::predicate::is_straight;
use super::tables::SMALL_TABLE;
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::types::Type;
use std::mem::offset_of;

/// Set in a row that has been worked out.
const KNOWN: Num = Num::constant(i64::MIN);

/// The largest parts of a test that read none of the `changing` slots, nor any that it declares.
fn steady_parts<'n>(node: &'n Node, changing: &mut Vec<Slot>, parts: &mut Vec<&'n Node>) {
    if node.ty != Type::Never && !changing.iter().any(|&slot| node.reads(slot)) {
        return parts.extend((!parts.iter().any(|part| part.is_same(node))).then_some(node));
    }
    node.args.iter().for_each(|arg| steady_parts(arg, changing, parts));
    if let Kind::Let(slot) = node.kind {
        changing.push(slot);
    }
}

impl Compiler<'_> {
    /// A bit for each place in a static list of under 64 values at which the test may come out as `wanted`.
    pub fn kept_mask(
        &mut self,
        (test, wanted): (&Node, bool),
        slot: Slot,
        list: &Val,
        count: Num,
    ) -> Flow<Option<Num>> {
        let (mut parts, scope) = (Vec::new(), self.slots.clone());
        if !test.reads(slot)
            || !is_straight(test)
            || !is_pure(test, &self.slots)
            || test.any(&mut |node| matches!(node.kind, Kind::Assign(..)))
        {
            return Ok(None);
        }
        steady_parts(test, &mut vec![slot], &mut parts);
        let (mut rows, call_outs) = (None, self.call_outs.len());
        self.aside(|this| {
            rows = this.row_of(&parts)?.map(|(_, rows)| rows);
            this.slots[slot] = this.any_of(list);
            this.eval(test)?;
            rows = rows.filter(|_| this.call_outs.len() == call_outs);
            Ok(Val::Unset)
        })?;
        self.slots.clone_from(&scope);
        let Some(rows) = rows else { return Ok(None) };
        let (mask, faults, [unsure, after]) =
            (self.variable(Num::constant(-1)), self.faults, [(); 2].map(|()| self.block()));
        self.retreat = Some(unsure);
        let ended = self.survives(|this| {
            let Some((row, _)) = this.row_of(&parts)?.filter(|&(_, now)| now <= rows) else { return this.fail() };
            let (table, row) = (this.setting(offset_of!(Context, masks)), this.plus(row, this.masks.into()));
            let offset = this.times(row, Num::constant(8));
            let place = this.plus(table, offset);
            let kept = this.load(place, 0, 8, Interval::ALL);
            this.set(mask, kept);
            let is_new = this.not(kept);
            this.when(is_new, |this| {
                this.builder.current_block().into_iter().for_each(|block| this.builder.set_cold_block(block));
                let bits = this.tried_bits((test, wanted), slot, list, count)?;
                this.store(place, 0, 8, bits);
                this.set(mask, bits);
                Ok(())
            })
        });
        (self.retreat, self.masks, self.slots) = (None, self.masks + rows, scope);
        ended?.inspect(|()| self.jump(after));
        self.enter(unsure);
        self.set(mask, Num::constant(-1));
        self.jump(after);
        self.enter(after);
        self.settled.extend((self.faults == faults).then_some((std::ptr::from_ref(test) as usize, wanted)));
        Ok(Some(self.get(mask, Interval::ALL)))
    }

    /// A number for the values of the parts, and how many such there are, if that is few.
    fn row_of(&mut self, parts: &[&Node]) -> Flow<Option<(Num, usize)>> {
        let (mut row, mut rows) = (ZERO, 1usize);
        let is_given = |this: &Self, part: &Node| {
            part.free_slots().iter().all(|&slot| this.slots[slot].leaves().iter().all(|n| n.known().is_some()))
        };
        for part in parts {
            let value = match self.peek(part)? {
                Val::Num(_) if is_given(self, part) => continue,
                // What a `none` holds may lie outside its range.
                Val::Maybe(is, inner) if let Val::Num(n) = *inner => {
                    Val::Tuple([is, self.choose(is, n, Num::constant(n.range.low))].map(Val::Num).into())
                }
                value if value.has_part(|part| matches!(part, Val::Stored(_) | Val::Boxed(_) | Val::Maybe(..))) => {
                    return Ok(None);
                }
                value => value,
            };
            for leaf in value.leaves() {
                rows = rows.saturating_mul(leaf.range.size());
                if rows > SMALL_TABLE {
                    return Ok(None);
                }
                let (scaled, along) =
                    (self.times(row, leaf.range.size().into()), self.minus(leaf, Num::constant(leaf.range.low)));
                row = self.plus(scaled, along);
            }
        }
        Ok(Some((row, rows)))
    }

    fn tried_bits(&mut self, (test, wanted): (&Node, bool), slot: Slot, list: &Val, count: Num) -> Flow<Num> {
        let (bits, scope, retreat) = (self.variable(KNOWN), self.slots.clone(), self.retreat.take());
        self.count(count, 0, &mut |this, place| {
            let (passes, [unsure, after]) = (this.variable(ONE), [(); 2].map(|()| this.block()));
            this.retreat = Some(unsure);
            let ended = this.survives(|this| {
                this.slots[slot] = this.in_range(list, place);
                let truth = this.eval(test).and_then(|truth| this.num(&truth, &Type::Bool))?;
                let is_wanted = if wanted { truth } else { this.not(truth) };
                this.set(passes, is_wanted);
                Ok(())
            });
            (this.retreat, this.slots) = (None, scope.clone());
            ended?.inspect(|()| this.jump(after));
            this.enter(unsure);
            this.jump(after);
            this.enter(after);
            let (passes, before) = (this.get(passes, Interval::BIT), this.get(bits, Interval::ALL));
            let bit = this.left(passes, place);
            let all = this.or(before, bit);
            this.set(bits, all);
            Ok(())
        })?;
        self.retreat = retreat;
        Ok(self.get(bits, Interval::ALL))
    }
}
