//! Grids that change with the state, which are lists of their cells.

use super::calls::Arguments;
use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Num, Val, element_of};
use crate::analysis::Interval;
use crate::library::Op;
use crate::types::Type;
use crate::value::{CellSet, Extent, List, Set};
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

impl Compiler<'_> {
    /// `swap`, `find`, or `cells` of them all.
    pub fn on_grid(
        &mut self,
        op: Op,
        extent: Extent,
        (cells, ty): (&Val, &Type),
        rest: Arguments,
    ) -> Flow<Option<Val>> {
        let list = Type::list(element_of(ty));
        Ok(Some(match rest {
            [] => {
                let all = move |_: &[_]| Some(Set::Cells(CellSet::new(extent, vec![1; extent.cells()])).into());
                Val::Static(self.derived(&format!("cells of {extent:?}"), &[], all)?)
            }
            &[p, q] if op == Op::Swap => {
                let places = [self.place_in(extent, p)?, self.place_in(extent, q)?];
                Val::Grid(extent, Arc::new(self.swap(cells, places, &list)?))
            }
            &[(sought, sought_ty)] if !matches!(sought, Val::Boxed(_)) => {
                let (sought, count) = self.open(sought, sought_ty)?;
                let Some(1) = count.known() else { return Ok(None) };
                let (item, item_ty) = (self.element(&sought, ZERO, &element_of(sought_ty))?, element_of(sought_ty));
                let place = self.find(cells, &list, &item, &item_ty)?;
                let place = self.bounded(place, extent.cells().into())?;
                let next = self.plus(place, ONE);
                let Some(later) = self.slice(cells, next, extent.cells().into(), &list)? else { return Ok(None) };
                let second = self.find(&later, &list, &item, &item_ty)?;
                let is_only = self.compare(IntCC::SignedLessThan, second, ZERO);
                self.expect(is_only)?;
                Val::Pick(self.positions(extent)?, place)
            }
            _ => return Ok(None),
        }))
    }

    pub fn painted(&mut self, (grid, ty): (&Val, &Type), (positions, of): (&Val, &Type), paint: &Val) -> Flow {
        let (slot, position_ty) = (self.temporary(grid.shared(), ty.clone()), element_of(of));
        let ended = self.each(positions, of, &[slot], 16, &mut |this, position| {
            let before = this.slots[slot].clone();
            let place = this.place_to_change(&before, ty, &(position, position_ty.clone()))?;
            this.slots[slot] = this.with_element(&before, ty, place, paint)?;
            Ok(())
        });
        let grid = self.slots.drain(slot..).next();
        ended.map(|()| grid.unwrap_or_default())
    }

    /// The place of a position among the cells.
    pub fn place_in(&mut self, extent: Extent, (position, ty): (&Val, &Type)) -> Flow<Num> {
        let (parts, sizes) =
            (self.position(position, ty)?, Vec::from_iter(extent.visible().iter().map(|&size| size.into())));
        let (place, is_inside) = self.row_major(&parts, &sizes);
        self.expect(is_inside).map(|()| place.within(Interval::new(0, extent.cells().max(1) as i64 - 1)))
    }

    fn positions(&mut self, extent: Extent) -> Flow<Id> {
        self.derived(&format!("positions {extent:?}"), &[], move |_| {
            Some(List::Values((0..extent.cells()).map(|index| extent.position(index)).collect()).into())
        })
    }

    /// `cells` or `except`, where there are at most 64.
    pub fn cells_holding(
        &mut self,
        op: Op,
        grid: (&Val, &Type),
        (sought, sought_ty): (&Val, &Type),
        extent: Extent,
    ) -> Flow<Option<Val>> {
        let all = self.positions(extent)?;
        let (cells, element, mut word) = (self.open(grid.0, grid.1)?.0, element_of(grid.1), ZERO);
        for (index, cell) in self.items(&cells, extent.cells(), &element)?.iter().enumerate() {
            let Some(is_held) = self.contains(sought, sought_ty, cell, &element)? else { return Ok(None) };
            let is_wanted = if op == Op::Cells { is_held } else { self.not(is_held) };
            let bit = self.left(is_wanted, index.into());
            word = self.or(word, bit);
        }
        Ok(Some(Val::Bits(all, [word].into())))
    }
}
