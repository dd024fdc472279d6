//! Operators and library functions. Each is done natively where it has a form for its arguments, else by a
//! table where they have few combinations, and else by calling the interpreter's library.

use super::compiler::{Compiler, Flow};
use super::numbers::ZERO;
use super::val::{Num, Val, element_of};
use crate::analysis::Interval;
use crate::ir::Node;
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

/// Comparing with each of so many is quicker than making a set of them.
const FEW_MEMBERS: usize = 8;

pub type Arguments<'v> = &'v [(&'v Val, &'v Type)];

impl Compiler<'_> {
    pub fn call(&mut self, op: Op, node: &Node) -> Flow {
        if let Some(truth) = self.excluded(op, node)? {
            return Ok(truth);
        }
        if op == Op::Concat {
            return self.concatenate(node);
        }
        if let (Op::In, [member, set]) = (op, &node.args[..])
            && let Some(items) =
                set.call_of(Op::SetOf).filter(|items| items.len() <= FEW_MEMBERS && self.hoist(set).is_none())
        {
            let (wanted, items) = (self.eval(member)?, items.iter().map(|item| self.eval(item)).collect::<Flow<_>>()?);
            let list = Type::list(element_of(&set.ty));
            return self.apply(op, &[(&wanted, &member.ty), (&Val::Items(items), &list)], &node.ty);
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

    /// A whole chain of `+` at once, since only its total length may be known.
    fn concatenate(&mut self, node: &Node) -> Flow {
        let parts = node.concatenated().into_iter().map(|part| self.eval(part)).collect::<Flow<Vec<Val>>>()?;
        self.one_after_another(&parts, Interval::ALL, &node.ty)
    }

    /// Lists whose total length is in `lengths`.
    pub fn one_after_another(&mut self, parts: &[Val], lengths: Interval, ty: &Type) -> Flow {
        if let Some(whole) = self.concatenate_packed(parts, lengths, ty)? {
            return Ok(whole);
        }
        if let Some(whole) = self.concatenate_in_memory(parts, lengths, ty)? {
            return Ok(whole);
        }
        parts[1..]
            .iter()
            .try_fold(parts[0].clone(), |before, part| self.apply(Op::Concat, &[(&before, ty), (part, ty)], ty))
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
        if let [(a, Type::Int)] | [(a, Type::Int), (_, Type::Int)] = args
            && let (a, b) = (self.num(a, &Type::Int)?, self.num(args[args.len() - 1].0, &Type::Int)?)
            && let Some(result) = self.by_routine(op, a, b)?
        {
            return Ok(Val::Num(result));
        }
        if let Some(value) = self.on_numerals(op, args)? {
            return Ok(value);
        }
        let result = self.call_out(&format!("`{}`", op.name()), args, ty, move |values, _| run(values))?;
        // Taking a new list apart costs no more than making it did.
        let is_new = !is_lookup && !args.iter().any(|(value, _)| matches!(value, Val::Boxed(_)));
        Ok(if is_new && matches!(ty, Type::List(_)) { self.unboxed(&result, ty)? } else { None }.unwrap_or(result))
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
            Op::Swap | Op::Find | Op::AllCells if let Val::Grid(extent, cells) = a => {
                return self.on_grid(op, *extent, (cells, a_ty), &args[1..]);
            }
            Op::Levels | Op::Rows | Op::Cols if let Val::Grid(extent, _) = a => {
                let axis = [Op::Levels, Op::Rows].iter().position(|&other| other == op).unwrap_or(2);
                Val::Num(extent.sizes[axis].into())
            }
            Op::Paint if matches!(a, Val::Grid(..)) && a_ty == ty && !matches!(b, Val::Boxed(_)) => {
                self.painted((a, a_ty), (b, b_ty), args[2].0)?
            }
            Op::Swap if matches!(a_ty, Type::List(_)) => {
                let places = [self.num(b, b_ty)?, self.num(args[2].0, &Type::Int)?];
                self.swap(a, places, ty)?
            }
            Op::Concat if !values().any(|list| matches!(list, Val::Boxed(_))) => {
                let first = self.append(Val::Items([].into()), ty, a, a_ty)?;
                self.append(first, ty, b, b_ty)?
            }
            Op::Sorted => return self.sorted(a, a_ty),
            Op::Zip | Op::Enumerate | Op::Reversed | Op::Repeat | Op::Chunks | Op::Flatten | Op::ToGrid
                if let Some(short) = self.reshaped(op, args)? =>
            {
                short
            }
            Op::Zip | Op::Enumerate | Op::Reversed => return self.rebuilt(op, args, ty),
            Op::Repeat => return self.copies_of(a, b, a_ty),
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
        let (given, a, b) = (b, self.num(a, a_ty)?, self.num(b, b_ty)?);
        Ok(Some(match op {
            Op::Divide | Op::Modulo if let Some((quotient, remainder)) = self.divided_by_input(a, given)? => {
                Val::Num(if op == Op::Divide { quotient } else { remainder })
            }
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
                let count = self.cancelled(count);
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
}
