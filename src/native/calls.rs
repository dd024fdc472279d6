//! Operators and library functions. Each is done natively where it has a form for its arguments, else by a
//! table where they have few combinations, and else by calling the interpreter's library.

use super::compiler::{Compiler, Flow};
use super::lists::MOST_ITEMS;
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Num, Val, element_of};
use crate::analysis::Interval;
use crate::ir::Node;
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, Map, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

pub type Arguments<'v> = &'v [(&'v Val, &'v Type)];

impl Compiler<'_> {
    pub fn call(&mut self, op: Op, node: &Node) -> Flow {
        if let Some(&(_, holds)) = self.settled.iter().find(|(test, _)| *test == self.here) {
            return Ok(Val::int(holds.into()));
        }
        let looked_into = match op {
            Op::Index | Op::Get | Op::Size | Op::IndexOf => 0,
            Op::In => 1,
            _ => usize::MAX,
        };
        let values = node
            .args
            .iter()
            .enumerate()
            .map(|(index, arg)| if index == looked_into { self.peek(arg) } else { self.eval(arg) });
        let values = values.collect::<Flow<Vec<Val>>>()?;
        self.apply(op, &values.iter().zip(node.args.iter().map(|arg| &arg.ty)).collect::<Vec<_>>(), &node.ty)
    }

    pub fn apply(&mut self, op: Op, args: Arguments, ty: &Type) -> Flow {
        let name = format!("{op:?}");
        let run = move |values: &mut [Value]| op.apply(values).ok();
        let is_lookup = matches!(op, Op::Index | Op::Get | Op::In | Op::Unwrap | Op::Size);
        let is_picked = |(value, ty): &(&Val, &Type)| matches!(value, Val::Pick(..)) && !ty.present().is_scalar();
        let has_cell = args.iter().any(|(value, _)| matches!(value, Val::Cell(_) | Val::Bits(..)));
        let is_structural = matches!(op, Op::Tuple | Op::ListOf | Op::SetOf | Op::Slice)
            || matches!(args, [(_, Type::Set(_)), (_, Type::Set(_))]);
        if !is_lookup
            && !is_structural
            && !has_cell
            && args.iter().any(is_picked)
            && let Some(entry) = self.tabulate(&name, args, ty, run)?
        {
            return Ok(entry);
        }
        if let Some(value) = self.natively(op, args, ty)? {
            return Ok(value);
        }
        // The size of these results is up to an argument.
        let may_be_vast = matches!(op, Op::Repeat | Op::Subsets | Op::Filled)
            && args.iter().any(|(value, _)| matches!(value, Val::Num(n) if n.range.high > 64));
        if !may_be_vast && let Some(entry) = self.tabulate(&name, args, ty, run)? {
            return Ok(entry);
        }
        self.call_out(&format!("`{}`", op.name()), args, ty, move |values, _| run(values))
    }

    fn natively(&mut self, op: Op, args: Arguments, ty: &Type) -> Flow<Option<Val>> {
        let values = || args.iter().map(|(value, _)| (*value).clone());
        let ((a, a_ty), (b, b_ty)) = match (op, args) {
            (Op::Tuple, _) => return Ok(Some(Val::Tuple(values().collect()))),
            (Op::ListOf, _) => return Ok(Some(Val::Items(values().collect()))),
            (Op::SetOf, [_, ..]) => {
                return values().try_fold(Some(Val::Items([].into())), |set, member| {
                    set.map_or(Ok(None), |set| self.inserted(&set, &member, ty))
                });
            }
            (_, []) => return Ok(None),
            (_, [a]) => (*a, *a),
            (_, [a, b, ..]) => (*a, *b),
        };
        if args.iter().all(|(_, ty)| ty.is_scalar()) {
            return self.on_scalars(op, (a, a_ty), (b, b_ty), ty);
        }
        let both = a_ty.join(b_ty).unwrap_or(Type::Never);
        let truth = |n: Num| Ok(Some(Val::Num(n)));
        Ok(Some(match op {
            Op::Equal => Val::Num(self.equal(a, b, &both)?),
            Op::NotEqual => {
                let is_equal = self.equal(a, b, &both)?;
                Val::Num(self.not(is_equal))
            }
            Op::Min | Op::Max => {
                let Some(takes_b) = (if op == Op::Min { self.less(b, a, &both)? } else { self.less(a, b, &both)? })
                else {
                    return Ok(None);
                };
                self.select(takes_b, b, a, ty)?
            }
            Op::Unwrap => {
                let (is, inner) = self.present(a, a_ty)?;
                self.expect(is).map(|()| inner)?
            }
            Op::Add | Op::Subtract
                if let Val::Cell(cell) = a
                    && let Some(moved) = self.stepped(op, cell, b, b_ty)? =>
            {
                moved
            }
            Op::Add
                if let Val::Cell(cell) = b
                    && let Some(moved) = self.stepped(op, cell, a, a_ty)? =>
            {
                moved
            }
            Op::Add | Op::Subtract | Op::Multiply | Op::Negate | Op::Manhattan => {
                return self.on_positions(op, (a, a_ty), (b, b_ty)).map(Some);
            }
            Op::TurnLeft | Op::TurnRight => {
                let (mut parts, negated) = (self.position(a, a_ty)?, usize::from(op == Op::TurnRight));
                parts.reverse();
                parts[negated] = self.checked(Op::Subtract, ZERO, parts[negated])?;
                Val::Tuple(parts.into_iter().map(Val::Num).collect())
            }
            Op::Size => match a {
                Val::Bits(_, words) => Val::Num(words.iter().fold(ZERO, |size, &word| {
                    let count = self.popcount(word);
                    self.plus(size, count)
                })),
                Val::Boxed(_) => return Ok(None),
                _ => Val::Num(self.open(a, a_ty)?.1),
            },
            Op::In => return self.contains(b, b_ty, a, a_ty).map(|truth| truth.map(Val::Num)),
            Op::Index | Op::Get => return self.look_up(op, (a, a_ty), (b, b_ty), ty),
            Op::IndexOf if !matches!(a, Val::Boxed(_)) => {
                let place = self.find(a, a_ty, b, b_ty)?;
                Val::Maybe(
                    self.compare(IntCC::SignedGreaterThanOrEqual, place, ZERO),
                    Arc::new(Val::Num(place.within(Interval::NATURAL))),
                )
            }
            Op::OnEdge if let Val::Static(grid) = a => return truth(self.on_edge(*grid, b, b_ty)?),
            Op::Slice => {
                let (start, end) = (self.num(b, b_ty)?, self.num(args[2].0, &Type::Int)?);
                return self.slice(a, start, end, a_ty);
            }
            Op::Swap if matches!(a_ty, Type::List(_)) => {
                let places = [self.num(b, b_ty)?, self.num(args[2].0, &Type::Int)?];
                self.swap(a, places, ty)?
            }
            Op::Concat if !values().any(|list| matches!(list, Val::Boxed(_))) => {
                let first = self.append(Val::Items([].into()), ty, a, a_ty)?;
                self.append(first, ty, b, b_ty)?
            }
            Op::Zip | Op::Enumerate | Op::Reversed | Op::Sorted | Op::Repeat => {
                return self.rearranged(op, (a, a_ty), (b, b_ty), ty);
            }
            Op::StartsWith if matches!(b_ty, Type::List(_)) && !values().any(|list| matches!(list, Val::Boxed(_))) => {
                let (length, wanted) = (self.open(a, a_ty)?.1, self.open(b, b_ty)?.1);
                let shorter = self.extreme(Op::Min, length, wanted);
                let Some(start) = self.slice(a, ZERO, shorter, a_ty)? else { return Ok(None) };
                Val::Num(self.equal_lists(&start, b, &both)?)
            }
            Op::Insert => return self.inserted(a, b, ty),
            Op::Remove if let Some((universe, words)) = self.shared_universe(a, a, ty)? => {
                let bits = self.bits(a, ty, universe, words, None)?;
                self.with_bit(universe, &bits, b, b_ty, None)?
            }
            Op::Union
            | Op::Intersection
            | Op::Toggle
            | Op::Difference
            | Op::Subset
            | Op::Superset
            | Op::ProperSubset
            | Op::ProperSuperset => {
                return self.set_operator(op, a, b, &both);
            }
            Op::Cells | Op::Except
                if let Val::Grid(extent, _) = a
                    && extent.cells() <= 64 =>
            {
                return self.cells_holding(op, (a, a_ty), (b, b_ty), *extent);
            }
            _ => return Ok(None),
        }))
    }

    fn on_scalars(
        &mut self,
        op: Op,
        (a, a_ty): (&Val, &Type),
        (b, b_ty): (&Val, &Type),
        ty: &Type,
    ) -> Flow<Option<Val>> {
        let (a, b) = (self.num(a, a_ty)?, self.num(b, b_ty)?);
        Ok(Some(match op {
            Op::Divmod if b.range.high > 0 => self
                .divmod(a, b)
                .map(|(quotient, remainder)| Val::Tuple([Val::Num(quotient), Val::Num(remainder)].into()))?,
            Op::Until | Op::Through if *a_ty == Type::Int => {
                let distance = if b.known() == Some(i64::MAX) {
                    Num::constant(i64::MAX - 1)
                } else {
                    self.checked(Op::Subtract, b, a)?
                };
                let count = self.checked(Op::Add, distance, Num::constant((op == Op::Through).into()))?;
                if b.known() == Some(i64::MAX) {
                    return Ok(None);
                }
                Val::Range(a, self.extreme(Op::Max, count, ZERO))
            }
            _ => match self.arithmetic(op, a, b)? {
                Some(n) if *ty == Type::Char && matches!(op, Op::Add | Op::Subtract) => {
                    Val::Num(self.expect_in(n, Interval::new(0, 0xd7ff))?)
                }
                other => return Ok(other.map(Val::Num)),
            },
        }))
    }

    fn on_positions(&mut self, op: Op, a: (&Val, &Type), b: (&Val, &Type)) -> Flow {
        let rank = a.1.fields().len().max(b.1.fields().len());
        let mut spread = |(value, ty): (&Val, &Type)| {
            if ty.is_scalar() { self.num(value, ty).map(|n| vec![n; rank]) } else { self.position(value, ty) }
        };
        let pairs = spread(a)?.into_iter().zip(spread(b)?);
        let parts = pairs
            .map(|(a, b)| Ok(self.arithmetic(if op == Op::Manhattan { Op::Subtract } else { op }, a, b)?.unwrap_or(a)));
        let parts = parts.collect::<Flow<Vec<Num>>>()?;
        if op != Op::Manhattan {
            return Ok(Val::Tuple(parts.into_iter().map(Val::Num).collect()));
        }
        let total = parts.into_iter().try_fold(ZERO, |total, part| {
            let steps = self.arithmetic(Op::Abs, part, part)?.unwrap_or(part);
            self.checked(Op::Add, total, steps)
        });
        total.map(Val::Num)
    }

    /// Functions that make a list from the elements of short ones.
    fn rearranged(
        &mut self,
        op: Op,
        (a, a_ty): (&Val, &Type),
        (b, b_ty): (&Val, &Type),
        ty: &Type,
    ) -> Flow<Option<Val>> {
        let mut short = |value: &Val, ty: &Type| -> Flow<Option<Vec<Val>>> {
            if matches!(value, Val::Boxed(_) | Val::Bits(..)) {
                return Ok(None);
            }
            let (list, length) = self.open(value, ty)?;
            length
                .known()
                .filter(|&length| length as usize <= MOST_ITEMS)
                .map(|length| self.items(&list, length as usize, &element_of(ty)))
                .transpose()
        };
        let Some(mut items) = short(a, a_ty)? else { return Ok(None) };
        let pair = |(a, b): (Val, Val)| Val::Tuple([a, b].into());
        let items = match op {
            Op::Zip if let Some(others) = short(b, b_ty)? => items.into_iter().zip(others).map(pair).collect(),
            Op::Enumerate => (0..).map(Val::int).zip(items).map(pair).collect(),
            Op::Reversed => items.into_iter().rev().collect(),
            Op::Repeat
                if let Val::Num(count) = b
                    && let Some(count @ 0..=24) = count.known() =>
            {
                items.iter().cycle().take(items.len() * count as usize).cloned().collect()
            }
            Op::Sorted if items.len() <= 8 && element_of(ty).is_scalar() => {
                for (end, at) in (1..items.len()).flat_map(|end| (0..end).map(move |at| (end, at))) {
                    let (x, y) = (self.num(&items[at], &element_of(ty))?, self.num(&items[end], &element_of(ty))?);
                    (items[at], items[end]) =
                        (Val::Num(self.extreme(Op::Min, x, y)), Val::Num(self.extreme(Op::Max, x, y)));
                }
                items
            }
            _ => return Ok(None),
        };
        Ok(Some(Val::Items(items.into())))
    }

    fn cells_holding(
        &mut self,
        op: Op,
        grid: (&Val, &Type),
        (sought, sought_ty): (&Val, &Type),
        extent: crate::value::Extent,
    ) -> Flow<Option<Val>> {
        let all = self.derived(&format!("positions {extent:?}"), &[], move |_| {
            Some(List::Values((0..extent.cells()).map(|index| extent.position(index)).collect()).into())
        })?;
        let (cells, element, mut word) = (self.open(grid.0, grid.1)?.0, element_of(grid.1), ZERO);
        for (index, cell) in self.items(&cells, extent.cells(), &element)?.iter().enumerate() {
            let Some(is_held) = self.contains(sought, sought_ty, cell, &element)? else { return Ok(None) };
            let is_wanted = if op == Op::Cells { is_held } else { self.not(is_held) };
            let bit = self.left(is_wanted, index.into());
            word = self.or(word, bit);
        }
        Ok(Some(Val::Bits(all, [word].into())))
    }

    /// A static map's keys, unless it is a search's table and too large to list.
    fn keys(&mut self, map: Id) -> Option<Id> {
        self.statics.derive("keys", &[map], |from| {
            (!matches!(from[0].map(), Map::States(_)) || from[0].size() <= 1 << 18).then_some(())?;
            let keys: Vec<Value> = match from[0].map() {
                Map::States(table) => return Some(table.keys().into()),
                Map::Groups(groups) => return Some(Value::List(groups.keys.clone())),
                Map::Tree(tree) => match tree.keys().next().zip(tree.keys().next_back()) {
                    Some((&Value::Int(first), &Value::Int(last)))
                        if last.abs_diff(first) == tree.len() as u64 - 1 && tree.len() > 256 =>
                    {
                        return Some(List::Range(first, last).into());
                    }
                    _ => tree.keys().cloned().collect(),
                },
            };
            Some(List::packed(keys).into())
        })
    }

    pub fn contains(&mut self, collection: &Val, ty: &Type, member: &Val, member_ty: &Type) -> Flow<Option<Num>> {
        let is_map = matches!(ty, Type::Map(..));
        Ok(Some(match collection {
            _ if matches!(member_ty, Type::Optional(_)) && !matches!(element_of(ty), Type::Optional(_)) => {
                return Ok(None);
            }
            Val::Bits(universe, bits) => self.has_bit(*universe, bits, member, member_ty)?,
            Val::Static(map) if is_map => {
                match (self.cell_key(*map, member, member_ty)?, self.statics.values[*map].size()) {
                    (Some((_, is_there)), _) => is_there,
                    _ if let Some(keys) = self.keys(*map) => self.locate(keys, member, member_ty)?.1,
                    _ => return Ok(None),
                }
            }
            _ if is_map => return Ok(None),
            Val::Static(set) if !matches!(member, Val::Pick(..)) && self.is_cell_set(*set) => {
                self.in_cells(*set, member, member_ty)?
            }
            Val::Static(id)
                if self.statics.is_fixed(*id) && self.statics.values[*id].size() <= 3 && member_ty.is_scalar() =>
            {
                let (n, others): (_, Vec<Value>) =
                    (self.num(member, member_ty)?, self.statics.values[*id].iter().collect());
                others.iter().filter_map(Value::scalar).fold(ZERO, |found, other| {
                    let is_it = self.compare(IntCC::Equal, n, Num::constant(other));
                    self.or(found, is_it)
                })
            }
            Val::Static(id) => {
                let universe = self.distinct(*id)?;
                self.locate(universe, member, member_ty)?.1
            }
            Val::Range(first, count) => {
                let n = self.num(member, member_ty)?;
                let index = self.minus(n, *first);
                self.compare(IntCC::UnsignedLessThan, index, *count)
            }
            Val::Pick(..)
                if matches!(ty, Type::Set(_))
                    && let Some((universe, words)) = self.shared_universe(collection, collection, ty)? =>
            {
                let bits = self.bits(collection, ty, universe, words, None)?;
                self.has_bit(universe, &bits, member, member_ty)?
            }
            Val::Boxed(_) => return Ok(None),
            _ => {
                let place = self.find(collection, ty, member, member_ty)?;
                self.compare(IntCC::SignedGreaterThanOrEqual, place, ZERO)
            }
        }))
    }

    /// The parts of what `group` made, where it has too many lists for a table of them to pay.
    fn many_groups(&mut self, map: Id) -> Option<[Id; 3]> {
        (self.statics.values[map].size() > 256).then_some(())?;
        let mut part = |which: usize| {
            self.statics.derive(&format!("groups {which}"), &[map], move |from| match from[0].map() {
                Map::Groups(groups) => Some(Value::List([&groups.keys, &groups.starts, &groups.whole][which].clone())),
                _ => None,
            })
        };
        Some([part(0)?, part(1)?, part(2)?])
    }

    fn cell_key(&mut self, map: Id, key: &Val, ty: &Type) -> Flow<Option<(Num, Num)>> {
        match (key, ty.fields()) {
            (Val::Tuple(parts), _) if let [Val::Cell(cell)] = &parts[..] => Ok(self.cell_cost(map, cell)),
            (Val::Tuple(parts), [ty]) if ty.position_rank().is_some() => self.position_cost(map, &parts[0], ty),
            _ => Ok(None),
        }
    }

    /// `[]` or `get`.
    fn look_up(
        &mut self,
        op: Op,
        (from, from_ty): (&Val, &Type),
        (key, key_ty): (&Val, &Type),
        ty: &Type,
    ) -> Flow<Option<Val>> {
        let found = |this: &mut Self, is_there: Num, emit: &mut dyn FnMut(&mut Self) -> Flow| match op {
            Op::Index => this.expect(is_there).and_then(|()| emit(this)).map(Some),
            _ => this.either(is_there, emit, &Val::None, ty).map(Some),
        };
        let element = if let Type::Map(_, value) = from_ty { (**value).clone() } else { element_of(from_ty) };
        let (list, index, is_there) = match (from, from_ty, key) {
            (Val::Boxed(_), ..) => return Ok(None),
            (Val::Static(map), Type::Map(..), _)
                if let Some((cost, is_there)) = self.cell_key(*map, key, key_ty)? =>
            {
                return found(self, is_there, &mut |_| Ok(Val::Num(cost)));
            }
            (Val::Static(map), Type::Map(..), _) if let Some([keys, starts, whole]) = self.many_groups(*map) => {
                let (rank, is_there) = self.locate(keys, key, key_ty)?;
                return found(self, is_there, &mut |this| {
                    let rank = this.placed(keys, rank);
                    let next = this.plus(rank, ONE);
                    let (start, end) = (this.entry(starts, rank)?, this.entry(starts, next)?);
                    Ok(Val::Slice(whole, start, this.minus(end, start).within(super::compiler::LENGTHS)))
                });
            }
            (Val::Static(map), Type::Map(..), _) => {
                // Building every path of a table could take far longer than the few that are read.
                let is_heavy = matches!(self.statics.values[*map].map(), Map::States(table) if table.size() > 4096 && element != Type::Int);
                let Some(keys) = (if is_heavy { None } else { self.keys(*map) }) else { return Ok(None) };
                let values = self.derived("values", &[*map], |from| Op::Values.apply(&mut from.to_vec()).ok())?;
                let (index, is_there) = self.locate(keys, key, key_ty)?;
                self.statics.set_root(values, keys);
                (Val::Slice(values, ZERO, ZERO), index, is_there)
            }
            (Val::Static(grid), Type::Grid(..), Val::Cell(cell))
                if element.is_scalar()
                    && let Some((byte, is_there)) = self.grid_byte(*grid, cell)? =>
            {
                return found(self, is_there, &mut |_| Ok(Val::Num(byte)));
            }
            (Val::Static(_) | Val::Grid(..), Type::Grid(rank, _), _) => {
                let sizes = match from {
                    Val::Static(grid) => self.sizes(*grid, *rank)?,
                    _ => {
                        self.extent(from).iter().flat_map(|extent| extent.visible()).map(|&size| size.into()).collect()
                    }
                };
                let parts = self.position(key, key_ty)?;
                let (index, is_there) = self.row_major(&parts, &sizes);
                (self.open(from, from_ty)?.0, index, is_there)
            }
            (_, Type::List(_), _) => {
                let ((list, length), index) = (self.open(from, from_ty)?, self.num(key, key_ty)?);
                (list, index.within(index.range), self.compare(IntCC::UnsignedLessThan, index, length))
            }
            _ => return Ok(None),
        };
        found(self, is_there, &mut |this| match this.element(&list, index.within(Interval::NATURAL), &element)? {
            // As an entry of a table, it would make a table of each test for `none`.
            entry if op == Op::Get && element.is_scalar() => this.num(&entry, &element).map(Val::Num),
            entry => Ok(entry),
        })
    }

    pub fn equal(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Num> {
        let is_static = |value: &Val| matches!(value, Val::Static(_));
        match (a, b, ty) {
            (Val::None, other, _) | (other, Val::None, _) => {
                let is = self.present(other, ty)?.0;
                return Ok(self.not(is));
            }
            (.., Type::Optional(inner)) => {
                let ((is_a, a), (is_b, b)) = (self.present(a, ty)?, self.present(b, ty)?);
                let (are_both, is_either) = (self.and(is_a, is_b), self.or(is_a, is_b));
                let neither = Val::Num(self.not(is_either));
                let truth =
                    self.either(are_both, &mut |this| this.equal(&a, &b, inner).map(Val::Num), &neither, &Type::Bool)?;
                return self.num(&truth, &Type::Bool);
            }
            _ if ty.is_scalar() => {
                let (a, b) = (self.num(a, ty)?, self.num(b, ty)?);
                return Ok(self.compare(IntCC::Equal, a, b));
            }
            (Val::Cell(x), Val::Cell(y), _) if x.frame == y.frame => {
                let (a, b) = (self.cell_number(x), self.cell_number(y));
                return Ok(self.compare(IntCC::Equal, a, b));
            }
            (Val::Cell(cell), Val::Static(id), _) | (Val::Static(id), Val::Cell(cell), _) => {
                let frame = cell.frame;
                let number = self.derived(&format!("number {frame:?}"), &[*id], move |from| {
                    Some(Value::Int(frame.near_index(&from[0]).map_or(-1, |index| index as i64)))
                })?;
                let (a, b) = (self.cell_number(cell), self.static_word(number, 0, Interval::ALL));
                return Ok(self.compare(IntCC::Equal, a, b));
            }
            (Val::Packed(x), Val::Packed(y), _) if (x.bits, x.low) == (y.bits, y.low) => {
                let differences = [self.xor(x.word, y.word), self.xor(x.length, y.length)];
                let differs = self.any_bit(&differences);
                return Ok(self.not(differs));
            }
            (Val::Packed(list), Val::Static(id), _) | (Val::Static(id), Val::Packed(list), _)
                if let Some(word) = self.packed_word(*id, list) =>
            {
                let size = self.size_of(*id);
                let differences = [self.xor(list.word, word), self.xor(list.length, size)];
                let differs = self.any_bit(&differences);
                return Ok(self.not(differs));
            }
            (Val::Pick(..), ..) | (_, Val::Pick(..), _)
                if (is_static(a) || is_static(b))
                    && let Some(truth) = self.tabulate("Equal", &[(a, ty), (b, ty)], &Type::Bool, |values| {
                        Op::Equal.apply(values).ok()
                    })? =>
            {
                return self.num(&truth, &Type::Bool);
            }
            (Val::Boxed(_), ..) | (_, Val::Boxed(_), _) => {}
            (.., Type::Tuple(_) | Type::Record(_)) => {
                let mut pairs = self.parts(a, ty)?.into_iter().zip(self.parts(b, ty)?).zip(ty.fields());
                return pairs.try_fold(ONE, |all, ((a, b), ty)| self.equal(&a, &b, ty).map(|is| self.and(all, is)));
            }
            (.., Type::Set(_)) if let Some(Val::Num(truth)) = self.set_operator(Op::Equal, a, b, ty)? => {
                return Ok(truth);
            }
            (.., Type::List(_)) => return self.equal_lists(a, b, ty),
            (.., Type::Grid(..)) if self.extent(a).is_some() && self.extent(a) == self.extent(b) => {
                return self.equal_lists(a, b, ty);
            }
            _ => {}
        }
        let truth =
            self.call_out("`==`", &[(a, ty), (b, ty)], &Type::Bool, |values, _| Op::Equal.apply(values).ok())?;
        self.num(&truth, &Type::Bool)
    }

    /// A static list in the packing of `like`, if it fits.
    fn packed_word(&mut self, id: Id, like: &super::val::Packed) -> Option<Num> {
        let (bits, low) = (like.bits, like.low);
        let word = self.statics.derive(&format!("packed {bits} {low}"), &[id], move |from| {
            let fits = |n: &u64| n.checked_shr(bits as u32).unwrap_or(0) == 0;
            let fields = from[0].iter().map(|n| Some(n.scalar()?.wrapping_sub(low) as u64).filter(fits));
            (from[0].size() * bits <= 64).then_some(())?;
            fields
                .zip(0..)
                .try_fold(0, |word, (field, index)| Some(word | field?.wrapping_shl(index * bits as u32)))
                .map(|word| Value::Int(word as i64))
        })?;
        Some(self.static_word(word, 0, Interval::ALL))
    }

    fn equal_lists(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Num> {
        let ((a, m), (b, n), element) = (self.open(a, ty)?, self.open(b, ty)?, element_of(ty));
        let (truth, after, is_as_long) = (self.variable(ZERO), self.block(), self.compare(IntCC::Equal, m, n));
        let length = if n.known().is_some() { n } else { m };
        self.survives(|this| {
            this.guard(is_as_long, after)?;
            this.count(
                length,
                if matches!((&a, &b), (Val::Items(_), _) | (_, Val::Items(_))) { usize::MAX } else { 4 },
                &mut |this, index| {
                    let (x, y) = (this.element(&a, index, &element)?, this.element(&b, index, &element)?);
                    let is_equal = this.equal(&x, &y, &element)?;
                    this.guard(is_equal, after)
                },
            )?;
            this.set(truth, ONE);
            this.jump(after);
            Ok(())
        })?;
        self.enter(after);
        Ok(self.get(truth, Interval::BIT))
    }

    /// Whether `a` comes before `b`, if there is a native way to tell.
    fn less(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Option<Num>> {
        match ty {
            _ if ty.is_scalar() => {
                let (a, b) = (self.num(a, ty)?, self.num(b, ty)?);
                Ok(Some(self.compare(IntCC::SignedLessThan, a, b)))
            }
            Type::Set(_) => Ok(self.set_operator(Op::Less, a, b, ty)?.and_then(|truth| truth.leaves().pop())),
            Type::Tuple(_) | Type::Record(_) => {
                let mut later = ZERO;
                for ((a, b), ty) in self.parts(a, ty)?.into_iter().zip(self.parts(b, ty)?).zip(ty.fields()).rev() {
                    let Some(is_less) = self.less(&a, &b, ty)? else { return Ok(None) };
                    let is_equal = self.equal(&a, &b, ty)?;
                    later = self.choose(is_equal, later, is_less);
                }
                Ok(Some(later))
            }
            _ => Ok(None),
        }
    }
}
