//! Membership, and what a key or an index leads to.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Num, Packed, Val, element_of};
use crate::analysis::Interval;
use crate::library::Op;
use crate::search::NEVER;
use crate::types::Type;
use crate::value::{Groups, List, MANY_TUPLES, Map, Value};
use cranelift_codegen::ir::condcodes::IntCC;

/// The most states of a search's table that are listed for the sake of looking them up.
const MOST_LISTED: usize = 1 << 18;

impl Compiler<'_> {
    /// A static map's keys, unless it is a search's table and too large to list.
    fn keys(&mut self, map: Id) -> Option<Id> {
        self.statics.derive("keys", &[map], |from| {
            (!matches!(from[0].map(), Map::States(_)) || from[0].size() <= MOST_LISTED).then_some(())?;
            let keys: Vec<Value> = match from[0].map() {
                Map::States(table) => return table.keys().ok().map(Value::from),
                Map::Sorted(keys, _) | Map::Groups(Groups { keys, .. }) => return Some(Value::List(keys.clone())),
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
            Val::Static(map) if is_map => match self.cell_key(*map, member, member_ty)? {
                Some((_, is_there)) => is_there,
                None if let Some(keys) = self.keys(*map) => self.locate(keys, member, member_ty)?.1,
                None => return Ok(None),
            },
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
            Val::Packed(list @ Packed { bits: 1.., .. }) if list.takes(member_ty) && list.takes(&element_of(ty)) => {
                self.is_in_packed(list, member, member_ty)?
            }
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
            (Val::Tuple(parts), [Type::Int]) if self.statics.values[map].size() > MANY_TUPLES => {
                self.int_cost(map, &parts[0])
            }
            (_, axes @ [_, _, ..]) if axes.iter().all(|axis| *axis == Type::Int) => {
                self.position_cost(map, key, &Type::position(axes.len()))
            }
            _ => Ok(None),
        }
    }

    /// The cost of a state that is one int, and whether it has one, from a column of them all.
    fn int_cost(&mut self, map: Id, state: &Val) -> Flow<Option<(Num, Num)>> {
        let column = self.statics.derive("costs by int", &[map], |from| match from[0].map() {
            Map::States(table) => {
                table.int_costs().map(|(first, costs)| Value::pair(Value::Int(first), List::Ints(costs).into()))
            }
            _ => None,
        });
        let Some(column) = column else { return Ok(None) };
        let first = self.derived("first int", &[column], |from| Some(from[0].fields()[0].clone()))?;
        let costs = self.derived("costs of ints", &[column], |from| Some(from[0].fields()[1].clone()))?;
        let (n, first) = (self.num(state, &Type::Int)?, self.num(&Val::Static(first), &Type::Int)?);
        let (index, size) = (self.minus(n, first), self.size_of(costs));
        let is_inside = self.compare(IntCC::UnsignedLessThan, index, size);
        let index = self.choose(is_inside, index, ZERO).within(Interval::NATURAL);
        let cost = self.entry(costs, index)?;
        let is_reached = self.compare(IntCC::NotEqual, cost, Num::constant(NEVER));
        Ok(Some((cost, self.and(is_reached, is_inside))))
    }

    /// `[]` or `get`.
    pub fn look_up(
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
                (list, index, self.compare(IntCC::UnsignedLessThan, index, length))
            }
            _ => return Ok(None),
        };
        if let (Op::Get, Val::Packed(list @ Packed { letters: None, .. }), None) = (op, &list, is_there.known()) {
            return Ok(Some(Val::Maybe(is_there, self.packed_element(list, index).into())));
        }
        found(self, is_there, &mut |this| match this.element(&list, index.within(Interval::NATURAL), &element)? {
            // As an entry of a table, it would make a table of each test for `none`.
            entry if op == Op::Get && element.is_scalar() => this.num(&entry, &element).map(Val::Num),
            entry => Ok(entry),
        })
    }
}
