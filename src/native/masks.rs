//! Which values of a loop pass a test, as bits that are kept from state to state. `alike(i, j)` thus becomes a row of
//! bits for each `i`, which is worked out when it is first needed.
//!
//! Sound when the test depends only on the loop's value, on static values, and on a few small ones that pick the row.

use super::beforehand::is_pure;
use super::compiler::{Compiler, Flow};
use super::instance::Context;
use super::numbers::ZERO;
use super::predicate::is_straight;
use super::sieve::{Sieve, Test};
use super::tables::SMALL_TABLE;
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::types::Type;
use std::mem::offset_of;

/// Set in a row that has been worked out.
const KNOWN: Num = Num::constant(i64::MIN);
/// A row in which something has failed.
const ALL_PASS: Num = Num::constant(-1);

/// The largest parts of a test that have no loop and read none of the `changing` slots.
fn steady_parts<'n>(node: &'n Node, changing: &[Slot], parts: &mut Vec<&'n Node>) {
    if node.ty != Type::Never && is_straight(node) && !changing.iter().any(|&slot| node.reads(slot)) {
        return parts.extend((!parts.iter().any(|part| part.is_same(node))).then_some(node));
    }
    node.args.iter().for_each(|arg| steady_parts(arg, changing, parts));
}

impl Compiler<'_> {
    /// A bit for each place in a static list at which a test may come out as is wanted. A test that `is_run_for_all` of
    /// them in any case may also have loops and calls.
    pub fn kept_mask(&mut self, sieve: &Sieve, (test, wanted): Test, is_run_for_all: bool) -> Flow<Option<Num>> {
        let (mut changing, mut parts, scope) = (vec![sieve.slot], Vec::new(), self.slots.clone());
        if !test.reads(sieve.slot) || !is_pure(test, &self.slots) || !matches!(sieve.list, Val::Static(_)) {
            return Ok(None);
        }
        test.walk(&mut |node| {
            changing.extend(if let Kind::Let(slot) | Kind::For(slot) = node.kind { Some(slot) } else { None })
        });
        steady_parts(test, &changing, &mut parts);
        let (mut rows, call_outs) = (None, self.call_outs.len());
        self.aside(|this| {
            rows = this.row_of(&parts)?.map(|(_, rows)| rows).filter(|_| this.call_outs.len() == call_outs);
            this.slots[sieve.slot] = this.any_of(sieve.list);
            this.eval(test)?;
            rows = rows.filter(|_| is_run_for_all || this.call_outs.len() == call_outs);
            Ok(Val::Unset)
        })?;
        self.slots = scope;
        let Some(rows) = rows else { return Ok(None) };
        // The test may have loops with rows of their own.
        let (mut is_exact, first) = (false, self.masks);
        self.masks += rows;
        let mask = self.unless_failing(ALL_PASS, |this| {
            let faults = this.faults;
            let Some((row, _)) = this.row_of(&parts)?.filter(|&(_, now)| now <= rows) else { return this.fail() };
            let (row, after_row) = (this.plus(row, first.into()), this.faults);
            this.retreat = None;
            let bits = this.kept_row(row, |this| this.tried_bits(sieve, (test, wanted), is_run_for_all))?;
            is_exact = faults == if is_run_for_all { after_row } else { this.faults };
            Ok(bits)
        })?;
        self.settled.extend(is_exact.then_some((std::ptr::from_ref(test) as usize, wanted)));
        Ok(Some(mask))
    }

    /// What `emit` gives, which must have no loop or call, or `otherwise` where it would fault.
    fn unless_failing(&mut self, otherwise: Num, emit: impl FnOnce(&mut Self) -> Flow<Num>) -> Flow<Num> {
        let (result, scope, after) = (self.variable(otherwise), self.slots.clone(), self.block());
        self.retreat = Some(after);
        let given = self.survives(emit);
        (self.retreat, self.slots) = (None, scope);
        if let Some(given) = given? {
            self.set(result, given);
            self.jump(after);
        }
        self.enter(after);
        Ok(self.get(result, Interval::ALL))
    }

    fn kept_row(&mut self, row: Num, work_out: impl FnOnce(&mut Self) -> Flow<Num>) -> Flow<Num> {
        let (table, offset) = (self.setting(offset_of!(Context, masks)), self.times(row, Num::constant(8)));
        let place = self.plus(table, offset);
        let kept = self.load(place, 0, 8, Interval::ALL);
        let (mask, is_new) = (self.variable(kept), self.not(kept));
        self.when(is_new, |this| {
            this.builder.current_block().into_iter().for_each(|block| this.builder.set_cold_block(block));
            let bits = work_out(this)?;
            this.store(place, 0, 8, bits);
            this.set(mask, bits);
            Ok(())
        })?;
        Ok(self.get(mask, Interval::ALL))
    }

    /// A number for the values of the parts, and how many such there are, if that is few.
    fn row_of(&mut self, parts: &[&Node]) -> Flow<Option<(Num, usize)>> {
        let (mut row, mut rows) = (ZERO, 1usize);
        let is_static = |value: &Val| value.leaves().iter().all(|n| n.known().is_some());
        for part in parts {
            let value = match self.peek(part)? {
                Val::Num(_) if part.free_slots().iter().all(|&slot| is_static(&self.slots[slot])) => continue,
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

    /// Unless it `may_fault`, every bit is set if the test fails at any value.
    fn tried_bits(&mut self, sieve: &Sieve, (test, wanted): Test, may_fault: bool) -> Flow<Num> {
        let (bits, scope) = (self.variable(KNOWN), self.slots.clone());
        self.count(sieve.count, 0, &mut |this, place| {
            this.slots[sieve.slot] = this.in_range(sieve.list, place);
            let run = |this: &mut Self| {
                let truth = this.eval(test).and_then(|truth| this.num(&truth, &Type::Bool))?;
                let passes = if wanted { truth } else { this.not(truth) };
                Ok(this.left(passes, place))
            };
            let bit = if may_fault { run(this) } else { this.unless_failing(ALL_PASS, run) };
            this.slots.clone_from(&scope);
            let (bit, before) = (bit?, this.get(bits, Interval::ALL));
            let all = this.or(before, bit);
            this.set(bits, all);
            Ok(())
        })?;
        Ok(self.get(bits, Interval::ALL))
    }
}
