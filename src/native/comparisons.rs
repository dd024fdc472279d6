//! Equality and order, for values of every form.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::tables::SMALL_TABLE;
use super::val::{Num, Val, element_of};
use crate::analysis::Interval;
use crate::library::Op;
use crate::types::Type;
use crate::value::{Extent, Value};
use cranelift_codegen::ir::condcodes::IntCC;

impl Compiler<'_> {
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
            (Val::Cell(cell), entry @ Val::Pick(..), _) | (entry @ Val::Pick(..), Val::Cell(cell), _) => {
                let (a, b) = (self.cell_number(cell), self.number_in(cell.frame, entry, ty)?);
                return Ok(self.compare(IntCC::Equal, a, b));
            }
            (&Val::Pick(x, _), &Val::Pick(y, _), _) if let Some(table) = self.to_rank_by([x, y], ty) => {
                let members = self.distinct(table)?;
                let (a, b) = (self.locate(members, a, ty)?.0, self.locate(members, b, ty)?.0);
                return Ok(self.compare(IntCC::Equal, a, b));
            }
            (Val::Packed(x), Val::Packed(y), _) if x.is_packed_like(y) => {
                let differs = self.differ(&[x.word, x.length], &[y.word, y.length]);
                return Ok(self.not(differs));
            }
            (Val::Packed(list), Val::Static(id), _) | (Val::Static(id), Val::Packed(list), _)
                if let Some(word) = self.packed_word(*id, list) =>
            {
                let size = self.size_of(*id);
                let differs = self.differ(&[list.word, list.length], &[word, size]);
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
            (Val::Grid(extent, cells), &Val::Static(id), _) | (&Val::Static(id), Val::Grid(extent, cells), _)
                if self.has_extent(id, *extent) =>
            {
                let other = Val::Static(self.listed(id)?);
                return self.equal(cells, &other, &Type::list(element_of(ty)));
            }
            (Val::Grid(extent, a), Val::Grid(other, b), _) if extent == other => {
                return self.equal(a, b, &Type::list(element_of(ty)));
            }
            _ => {}
        }
        let truth =
            self.call_out("`==`", &[(a, ty), (b, ty)], &Type::Bool, |values, _| Op::Equal.apply(values).ok())?;
        self.num(&truth, &Type::Bool)
    }

    fn has_extent(&mut self, grid: Id, extent: Extent) -> bool {
        self.statics.rely_on(&format!("has {extent:?}"), &[grid], move |from| from[0].grid().extent == extent)
    }

    /// One of two tables, in which the entries of both are quicker found than compared.
    fn to_rank_by(&self, tables: [Id; 2], ty: &Type) -> Option<Id> {
        let is_ranked = |table: &Id| self.statics.distinct.contains(table);
        let is_few = |table: &Id| is_ranked(table) || self.statics.values[*table].size() <= SMALL_TABLE;
        let own = (tables[0] == tables[1] && ty.position_rank().is_some()).then_some(tables[0]);
        tables.into_iter().find(is_ranked).filter(|_| tables.iter().all(is_few)).or(own)
    }

    pub fn equal_lists(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Num> {
        let ((a, m), (b, n), element) = (self.open(a, ty)?, self.open(b, ty)?, element_of(ty));
        let is_as_long = self.compare(IntCC::Equal, m, n);
        let length = match (&a, &b) {
            // Their first ints tell.
            (Val::Range(..), Val::Range(..)) => self.extreme(Op::Min, m, ONE),
            _ if n.known().is_some() => n,
            _ => m,
        };
        self.decide(ZERO, |this, _, after| {
            this.guard(is_as_long, after)?;
            this.count(length, a.most_unrolled().max(b.most_unrolled()), &mut |this, index| {
                let (x, y) = (this.element(&a, index, &element)?, this.element(&b, index, &element)?);
                let is_equal = this.equal(&x, &y, &element)?;
                this.guard(is_equal, after)
            })?;
            Ok(ONE)
        })
    }

    /// Whether `a` comes before `b`, if there is a native way to tell.
    pub fn less(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Option<Num>> {
        match ty {
            _ if ty.is_scalar() => {
                let (a, b) = (self.num(a, ty)?, self.num(b, ty)?);
                Ok(Some(self.compare(IntCC::SignedLessThan, a, b)))
            }
            _ if let (Val::Cell(a), Val::Cell(b)) = (a, b)
                && a.frame == b.frame =>
            {
                let (a, b) = (self.cell_number(a), self.cell_number(b));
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
            Type::List(_) => self.less_lists(a, b, ty),
            Type::Grid(..) if self.extent(a).is_some() && self.extent(a) == self.extent(b) => self.less_lists(a, b, ty),
            _ => Ok(None),
        }
    }

    fn less_lists(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Option<Num>> {
        let is_plain = |ty: &Type| ty.is_scalar() || matches!(ty, Type::List(_) | Type::Tuple(_));
        let element = element_of(ty);
        if element.any(&mut |inner| !is_plain(inner)) || [a, b].iter().any(|list| matches!(list, Val::Boxed(_))) {
            return Ok(None);
        }
        let ((a, m), (b, n)) = (self.open(a, ty)?, self.open(b, ty)?);
        if let (Val::Range(..), Val::Range(..)) = (&a, &b) {
            return Ok(None);
        }
        let (shorter, is_shorter) = (self.extreme(Op::Min, m, n), self.compare(IntCC::SignedLessThan, m, n));
        let mut is_known = true;
        let is_less = self.decide(is_shorter, |this, truth, after| {
            this.count(shorter, a.most_unrolled().max(b.most_unrolled()), &mut |this, index| {
                let (x, y) = (this.element(&a, index, &element)?, this.element(&b, index, &element)?);
                let (is_less, is_equal) = (this.less(&x, &y, &element)?, this.equal(&x, &y, &element)?);
                is_known &= is_less.is_some();
                this.set(truth, is_less.unwrap_or(ZERO));
                this.guard(is_equal, after)
            })?;
            Ok(is_shorter)
        })?;
        Ok(is_known.then_some(is_less))
    }
}
