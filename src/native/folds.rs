//! Folds and comprehensions, as loops round a running result.

use super::compiler::{Compiler, Flow, Stop};
use super::merge::Arrival;
use super::numbers::{ONE, ZERO};
use super::overlaps::overlap;
use super::predicate::is_straight;
use super::statics::Id;
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::library::{Fold, Op};
use crate::types::Type;
use crate::value::{List, Map, Set, Value};
use cranelift_codegen::ir::condcodes::IntCC;

/// Counting any further would take years.
const COUNTS: Interval = Interval::new(0, 1 << 56);

pub struct Folding {
    op: Op,
    /// Holds the running result.
    pub slot: Slot,
    element: Type,
    /// The count of `take`, or the side of a union.
    wanted: Option<Num>,
    early: Vec<Arrival>,
}

impl Folding {
    /// The only truth that makes a difference to the result, if there is one.
    pub fn telling_truth(&self) -> Option<bool> {
        matches!(self.op, Op::Any | Op::All | Op::Count).then_some(self.op != Op::All)
    }
}

/// The type that holds everything that a fold is given.
fn yielded(node: &Node) -> Type {
    match node.kind {
        Kind::Yield => node.args[0].ty.clone(),
        Kind::Fold(_) => Type::Never,
        _ => node.args.iter().fold(Type::Never, |all, arg| all.join(&yielded(arg)).unwrap_or(all)),
    }
}

impl Compiler<'_> {
    pub fn fold(&mut self, given: Op, node: &Node) -> Flow {
        if given == Op::GatherSet
            && let Some(image) = self.image_of_set(&node.args[0])?
        {
            return Ok(image);
        }
        if given == Op::GatherSet
            && let Some(union) = self.union_of_images(node)?
        {
            return Ok(union);
        }
        if given == Op::GatherList
            && let Some(chosen) = self.sublist(&node.args[0])?
        {
            return Ok(chosen);
        }
        if matches!(given, Op::All | Op::Any)
            && let Some(truth) = self.meets_union(given, node)?
        {
            return Ok(truth);
        }
        // A run that gathers what a value has to differ from has no such value to compare with.
        if matches!(given, Op::All | Op::Any | Op::Count)
            && self.exclusion.is_none()
            && let Some(result) = self.fold_of_matches(given, node)?
        {
            return Ok(Val::Num(result));
        }
        if matches!(given, Op::Least | Op::Greatest)
            && let Some(end) = self.end_of_set(given, node)?
        {
            return Ok(end);
        }
        if matches!(given, Op::Sum | Op::Count | Op::Len)
            && node.ty == Type::Int
            && let Some(sum) = self.sum_by_bytes(node)?
        {
            return Ok(sum);
        }
        if given == Op::Sum
            && node.ty == Type::Int
            && let Some(sum) = self.sum_of_slice(&node.args[0])?
        {
            return Ok(sum);
        }
        let element = yielded(&node.args[0]);
        let extra = node.args.get(1).map(|extra| self.eval(extra)).transpose()?;
        let is_optional = matches!(element, Type::Optional(_) | Type::Never);
        // What has no running form of its own is gathered in a list, and folded by the library.
        let (op, first, ty) = match given {
            Op::Len | Op::Count | Op::Sum | Op::Product if node.ty == Type::Int => {
                (given, Val::int((given == Op::Product).into()), Type::Int)
            }
            Op::Sum => (given, Val::Tuple(vec![Val::int(0); node.ty.fields().len()].into()), node.ty.clone()),
            Op::All | Op::Any => (given, Val::int((given == Op::All).into()), Type::Bool),
            Op::First => (given, Val::None, node.ty.clone()),
            Op::Least | Op::Greatest if !is_optional => (given, Val::None, element.clone().optional()),
            _ => (
                if given == Op::GatherSet { given } else { Op::GatherList },
                Val::Items([].into()),
                Type::list(element.clone()),
            ),
        };
        let wanted =
            extra.as_ref().filter(|_| given == Op::Take).map(|count| self.num(count, &Type::Int)).transpose()?;
        let result = self.folded(&node.args[0], op, first, &ty, element, wanted)?;
        match (op, &result, &extra) {
            (Op::Least | Op::Greatest, ..) => {
                let (is, best) = self.present(&result, &ty)?;
                match extra {
                    Some(default) => self.either(is, &mut |_| Ok(best.clone()), &default, &node.ty),
                    None => self.expect(is).map(|()| best),
                }
            }
            (Op::Len | Op::Count, Val::Num(count), _) => Ok(Val::Num(count.within(COUNTS))),
            (Op::GatherSet, Val::Bits(..), _) => Ok(result),
            (Op::GatherSet | Op::GatherList, ..) if given != Op::GatherList => {
                let (fold_ty, extra_ty) = (node.ty.clone(), node.args.get(1).map(|extra| &extra.ty));
                let inputs: Vec<_> = [(&result, &ty)].into_iter().chain(extra.as_ref().zip(extra_ty)).collect();
                self.call_out(&format!("`{}`", given.name()), &inputs, &node.ty, move |values, _| {
                    if given == Op::GatherSet {
                        return Set::of_list(values[0].list()).ok().map(Value::from);
                    }
                    if let Some(map) = (given == Op::GatherMap).then(|| Map::of_pairs(values[0].list())).flatten() {
                        return Some(map.into());
                    }
                    let mut fold = Fold::new(given, &fold_ty, values.get(1).cloned()).ok()?;
                    values[0]
                        .iter()
                        .try_for_each(|value: Value| if fold.is_done() { Ok(()) } else { fold.push(value) })
                        .ok()?;
                    fold.finish().ok()
                })
            }
            _ => Ok(result),
        }
    }

    /// `sum(list[a..b])` for a static list, as the difference of two running totals.
    fn sum_of_slice(&mut self, each: &Node) -> Flow<Option<Val>> {
        let (&Kind::For(slot), [slice, body]) = (&each.kind, &each.args[..]) else { return Ok(None) };
        let is_plain = matches!(body.statements()[..], [only] if matches!(only.kind, Kind::Yield) && only.args[0].slot() == Some(slot));
        let list = slice.call_of(Op::Slice).filter(|_| is_plain).and_then(|args| args[0].slot());
        if !list.is_some_and(|list| matches!(self.slots[list], Val::Static(_))) {
            return Ok(None);
        }
        let Val::Slice(list, start, length) = self.eval(slice)? else { return Ok(None) };
        let totals = self.statics.guess("running totals", list, |from| {
            (!matches!(from[0].list(), List::Range(..)) && crate::limits::has_room(32 * from[0].size()))
                .then_some(())?;
            let ints = from[0].list().ints();
            ints.iter().try_fold(0i64, |all, n| all.checked_add(n.checked_abs()?))?;
            let totals = ints.iter().scan(0, |total, n| Some((*total += n, *total).1));
            List::collect([0].into_iter().chain(totals).map(Value::Int)).ok().map(Value::from)
        });
        let (Some(totals), end) = (totals, self.plus(start, length)) else { return Ok(None) };
        let (before, after) = (self.entry(totals, start)?, self.entry(totals, end)?);
        Ok(Some(Val::Num(self.minus(after, before))))
    }

    /// Runs the statements of a fold round a running result.
    fn folded(&mut self, body: &Node, op: Op, first: Val, ty: &Type, element: Type, wanted: Option<Num>) -> Flow {
        let slot = self.temporary(first, ty.clone());
        let scope = self.slots[..slot].to_vec();
        self.folds.push(Folding { op, slot, element, wanted, early: Vec::new() });
        let ended = self.survives(|this| this.eval(body));
        let mut arrivals = self.folds.pop().map(|fold| fold.early).unwrap_or_default();
        arrivals.extend(ended?.map(|_| self.arrive(self.slots[slot].clone())));
        self.merge(arrivals, &scope, ty)
    }

    /// The union of the sets on one side of the [`overlap`] that `body` yields.
    pub fn union_of(&mut self, body: &Node, side: usize, empty: Val, ty: &Type) -> Flow {
        self.folded(body, Op::Union, empty, ty, Type::Never, Some(side.into()))
    }

    pub fn take_element(&mut self, node: &Node) -> Flow<()> {
        match (self.folds.last(), overlap(node)) {
            (Some(&Folding { op: Op::Union, slot, wanted: Some(side), .. }), Some((sets, _))) => {
                self.slots[slot] = self.united(&self.slots[slot].clone(), &sets[usize::from(side == ONE)])?;
                Ok(())
            }
            _ => self.eval(node).and_then(|element| self.gather(&element)),
        }
    }

    /// `[x for x in list if test]` of a short fixed list, as an entry in a table of all that it could be.
    fn sublist(&mut self, body: &Node) -> Flow<Option<Val>> {
        let (&Kind::For(slot), [list, each]) = (&body.kind, &body.args[..]) else { return Ok(None) };
        let (Kind::If, [test, then, otherwise]) = (&each.kind, &each.args[..]) else { return Ok(None) };
        if !matches!(then.kind, Kind::Yield)
            || then.args[0].slot() != Some(slot)
            || !otherwise.is_empty()
            || !is_straight(test)
            || self.kernel.is_none()
        {
            return Ok(None);
        }
        let Some(table) = self.fixed_list(list, 8) else { return Ok(None) };
        let chosen = self.filter_bits(slot, table, test)?;
        let sublists = self.derived("sublists", &[table], |from| {
            let sublist = |mask: usize| {
                from[0].iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1).map(|(_, item)| item).collect()
            };
            Some(List::Values((0..1 << from[0].size()).map(|mask| List::packed(sublist(mask)).into()).collect()).into())
        })?;
        self.pick(sublists, chosen, &Type::list(self.types[slot].clone())).map(Some)
    }

    /// The node as a fixed list, if it is one of at most `most` elements.
    fn fixed_list(&mut self, node: &Node, most: usize) -> Option<Id> {
        let id = match (&node.kind, node.slot().map(|slot| &self.slots[slot])) {
            (Kind::Const(value), _) => self.statics.constant(value.clone(), &node.ty),
            (_, Some(Val::Static(id))) => *id,
            _ => self.hoist(node)?,
        };
        (self.statics.is_fixed(id) && matches!(node.ty, Type::List(_)) && self.statics.values[id].size() <= most)
            .then_some(id)
    }

    /// A bit for each element of a fixed list that passes a test.
    fn filter_bits(&mut self, slot: Slot, list: Id, test: &Node) -> Flow<Num> {
        let scope = self.slots.clone();
        let bits = (0..self.statics.values[list].size()).try_fold(ZERO, |bits, place| {
            self.slots[slot] = self.pick(list, place.into(), &self.types[slot].clone())?;
            let passes = self.eval(test).and_then(|truth| self.num(&truth, &Type::Bool))?;
            let bit = self.left(passes.within(Interval::BIT), place.into());
            Ok(self.or(bits, bit))
        })?;
        self.slots = scope;
        Ok(bits)
    }

    /// Gives the innermost fold a `true` for each bit, if it is a count.
    pub fn count_bits(&mut self, bits: Num) -> Flow<bool> {
        let Some(&Folding { op: Op::Count, slot, .. }) = self.folds.last() else { return Ok(false) };
        let (before, more) = (self.num(&self.slots[slot].clone(), &Type::Int)?, self.popcount(bits));
        self.slots[slot] = Val::Num(self.plus(before.within(COUNTS), more));
        Ok(true)
    }

    /// Ends the innermost fold with `result` unless `goes_on`.
    fn finish_unless(&mut self, goes_on: Num, result: Val) -> Flow<()> {
        let (block, slots) = (self.block(), self.slots.clone());
        if goes_on.known().is_none_or(|holds| holds == 0)
            && let Some(fold) = self.folds.last_mut()
        {
            fold.early.push(Arrival { block, slots, value: result });
        }
        self.guard(goes_on, block)
    }

    fn gather(&mut self, value: &Val) -> Flow<()> {
        let Some(&Folding { op, slot, ref element, wanted, .. }) = self.folds.last() else {
            return Err(Stop::Refused("it yields outside a fold".into()));
        };
        let (element, ty, so_far) = (element.clone(), self.types[slot].clone(), self.slots[slot].clone());
        self.slots[slot] = match op {
            Op::Len | Op::Count => {
                let (before, more) =
                    (self.num(&so_far, &ty)?, if op == Op::Len { ONE } else { self.num(value, &element)? });
                Val::Num(self.plus(before.within(COUNTS), more))
            }
            Op::Sum | Op::Product => self.apply(
                if op == Op::Product { Op::Multiply } else { Op::Add },
                &[(&so_far, &ty), (value, &element)],
                &ty,
            )?,
            Op::All | Op::Any => {
                let truth = self.num(value, &Type::Bool)?;
                let goes_on = if op == Op::All { truth } else { self.not(truth) };
                return self.finish_unless(goes_on, Val::int((op == Op::Any).into()));
            }
            Op::First => return self.finish_unless(Num::constant(0), value.clone()),
            Op::Least | Op::Greatest => {
                let ((is, best), op) = (self.present(&so_far, &ty)?, if op == Op::Least { Op::Min } else { Op::Max });
                self.either(
                    is,
                    &mut |this| this.apply(op, &[(&best, &element), (value, &element)], &element),
                    value,
                    &element,
                )?
            }
            Op::GatherSet if let Some(set) = self.inserted(&so_far, value, &ty)? => set,
            _ => self.push(&so_far, value, &ty)?,
        };
        if let Some(wanted) = wanted {
            let list = self.slots[slot].clone();
            let length = self.open(&list, &ty)?.1;
            let goes_on = self.compare(IntCC::SignedLessThan, length, wanted);
            self.finish_unless(goes_on, list)?;
        }
        Ok(())
    }

    /// What `emit` gives where `condition` holds, and `otherwise` elsewhere.
    pub fn either(
        &mut self,
        condition: Num,
        emit: &mut dyn FnMut(&mut Self) -> Flow,
        otherwise: &Val,
        ty: &Type,
    ) -> Flow {
        if let Some(known) = condition.known() {
            return if known == 0 { Ok(otherwise.clone()) } else { emit(self) };
        }
        let (yes, no, scope) = (self.block(), self.block(), self.slots.clone());
        self.branch(condition, yes, no);
        self.enter(yes);
        let value = self.survives(emit)?;
        let mut arrivals: Vec<_> = value.map(|value| self.arrive(value)).into_iter().collect();
        arrivals.push(Arrival { block: no, slots: scope.clone(), value: otherwise.clone() });
        self.merge(arrivals, &scope, ty)
    }
}
