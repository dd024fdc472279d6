//! Lists, in each of their forms.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::numbers::{ONE, ZERO};
use super::statics::{Id, has_failed};
use super::tables::BYTES;
use super::val::{Num, Packed, Stored, Val, element_of};
use crate::analysis::Interval;
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

/// The longest list that is kept element by element.
pub const MOST_ITEMS: usize = 24;
/// In bytes.
const SHORT_COPY: usize = 64;

impl Compiler<'_> {
    /// Any collection as a list whose elements can be read by place, and its length.
    pub fn open(&mut self, value: &Val, ty: &Type) -> Flow<(Val, Num)> {
        let opened = match value {
            Val::Static(id) if self.is_range(*id) => {
                let (first, count) = self.range_parts(*id);
                // Nothing counts that far.
                let is_vast = self.compare(IntCC::SignedLessThan, count, ZERO);
                Val::Range(first, self.choose(is_vast, Num::constant(i64::MAX), count).within(Interval::NATURAL))
            }
            Val::Static(id) => {
                let list = self.listed(*id)?;
                Val::Slice(list, ZERO, self.size_of(list))
            }
            Val::Pick(table, index) if let Some((flat, width)) = self.rows_of(*table) => {
                Val::Slice(flat, self.times(*index, width), width)
            }
            Val::Pick(table, index) => {
                let sizes = self.image("sizes", *table, &[], |entry, _| Some(Value::Int(entry.size() as i64)))?;
                let flat = self.derived("flat", &[*table], |from| {
                    let mut flat = List::default();
                    from[0]
                        .iter()
                        .filter(|entry| !entry.is_none() && !has_failed(entry))
                        .try_for_each(|entry| flat.append_all(&entry))
                        .ok()?;
                    Some(flat.into())
                })?;
                let starts = self.derived("starts", &[sizes], |from| {
                    let starts = from[0]
                        .iter()
                        .scan(0, |next, size| Some(std::mem::replace(next, *next + size.scalar().unwrap_or(0))));
                    Some(List::Ints(starts.collect()).into())
                })?;
                Val::Slice(flat, self.entry(starts, *index)?, self.entry(sizes, *index)?.within(LENGTHS))
            }
            Val::Grid(_, cells) | Val::Maybe(_, cells) => return self.open(cells, &Type::list(element_of(ty))),
            Val::Bits(..) => {
                let list = Type::list(element_of(ty));
                let gathered = self.append(Val::Items([].into()), &list, value, ty)?;
                return self.open(&gathered, &list);
            }
            Val::Boxed(_) => {
                let list = match ty.present() {
                    Type::List(_) => value.clone(),
                    _ => self.call_out("a loop over a set or map", &[(value, ty)], ty, |values, _| {
                        Some(List::packed(values[0].to_vec().ok()?).into())
                    })?,
                };
                let length =
                    self.call_out("`len`", &[(&list, ty)], &Type::Int, |values, _| Op::Size.apply(values).ok())?;
                return Ok((list, self.num(&length, &Type::Int)?.within(Interval::NATURAL)));
            }
            _ => value.clone(),
        };
        let length = match &opened {
            Val::Items(items) => items.len().into(),
            Val::Range(_, length)
            | Val::Slice(_, _, length)
            | Val::Packed(Packed { length, .. })
            | Val::Stored(Stored { length, .. }) => *length,
            _ => return self.fail(),
        };
        Ok((opened, length))
    }

    /// The elements of a table of rows, and how many each has.
    pub fn rows_of(&mut self, table: Id) -> Option<(Id, Num)> {
        let &List::Rows(_, width) = self.statics.values[table].list() else { return None };
        let flat = self.statics.guess(&format!("rows of {width}"), table, move |from| match from[0].list() {
            List::Rows(flat, own) if *own == width => Some(Value::List(flat.clone())),
            other => {
                let mut flat = List::default();
                other.iter().try_for_each(|row| (row.size() == width).then(|| flat.append_all(&row).ok())?)?;
                Some(flat.into())
            }
        });
        self.statics.need(flat?);
        Some((flat?, width.into()))
    }

    /// The element of an opened list at a place that it has.
    pub fn element(&mut self, list: &Val, index: Num, ty: &Type) -> Flow {
        match list {
            Val::Range(first, _) => Ok(Val::Num(self.plus(*first, index))),
            Val::Slice(table, start, _) => {
                let place = self.plus(*start, index);
                let place = self.placed(*table, place);
                self.pick(*table, place, ty)
            }
            Val::Packed(list) => Ok(self.packed_element(list, index)),
            Val::Stored(list) => {
                let (address, width, mut offsets) =
                    (self.address(list, index), if list.is_bytes { 1 } else { 8 }, (0..).step_by(8));
                Ok(list.element.map(&mut |leaf| self.load(address, offsets.next().unwrap_or(0), width, leaf.range)))
            }
            Val::Items(items) => {
                let mut places =
                    (index.range.low.max(0)..=index.range.high.min(items.len() as i64 - 1)).map(|place| place as usize);
                let Some(first) = places.next() else { return self.fail() };
                places.try_fold(items[first].shared(), |found, place| {
                    let is_here = self.compare(IntCC::Equal, index, place.into());
                    self.select(is_here, &items[place], &found, ty)
                })
            }
            _ => self.call_out("an index", &[(list, &Type::Never), (&Val::Num(index), &Type::Int)], ty, |values, _| {
                Op::Index.apply(values).ok()
            }),
        }
    }

    fn address(&mut self, list: &Stored, index: Num) -> Num {
        let offset = self.times(index, list.stride().into());
        self.plus(list.address, offset)
    }

    pub fn items(&mut self, list: &Val, length: usize, ty: &Type) -> Flow<Vec<Val>> {
        (0..length).map(|index| self.element(list, index.into(), ty)).collect()
    }

    /// A form that holds every element of an opened list.
    pub fn element_form(&mut self, list: &Val, ty: &Type) -> Flow {
        match list {
            Val::Stored(list) => Ok((*list.element).clone()),
            Val::Items(items) => items.iter().try_fold(Val::Unset, |form, item| self.join(&form, item, ty)),
            _ => self.aside(|this| {
                let length = this.open(list, &Type::list(ty.clone()))?.1.range.high;
                if length == 0 {
                    return Ok(Val::Unset);
                }
                let index = this.blank(&Val::Num(Num { register: None, range: Interval::new(0, (length - 1).max(1)) }));
                let index = this.num(&index, &Type::Int)?;
                let element = this.element(list, index, ty)?;
                this.join(&Val::Unset, &element, ty)
            }),
        }
    }

    pub fn stored_form(element: Val, length: Interval, is_owned: bool) -> Stored {
        let leaf = |range| Num { register: None, range };
        let is_bytes = matches!(element, Val::Num(n) if BYTES.covers(n.range));
        Stored {
            address: leaf(Interval::ALL),
            length: leaf(length),
            room: is_owned.then_some(leaf(LENGTHS)),
            element: Arc::new(element.shared().template()),
            is_bytes,
        }
    }

    /// A list whose elements, of this form, are yet to be written.
    pub fn new_list(&mut self, element: Val, length: Num) -> Flow<Stored> {
        let (form, room) = (Self::stored_form(element, length.range, true), self.plus(length, ONE));
        Ok(Stored { address: self.allocate(room, form.stride())?, length, room: Some(room), ..form })
    }

    pub fn write(&mut self, list: &Stored, index: Num, value: &Val, ty: &Type) -> Flow<()> {
        let (value, address) = (self.convert(value, &list.element, ty)?, self.address(list, index));
        value
            .leaves()
            .into_iter()
            .enumerate()
            .for_each(|(place, leaf)| self.store(address, 8 * place, if list.is_bytes { 1 } else { 8 }, leaf));
        Ok(())
    }

    /// A fresh copy of a collection in the given form, with room for at least `room` elements.
    pub fn copy(&mut self, value: &Val, form: &Stored, room: Num, ty: &Type) -> Flow<Stored> {
        let ((list, length), element) = (self.open(value, ty)?, element_of(ty));
        // A few words too many are copied sooner than the end of a loop is found.
        let is_short = (length.range.high as usize).saturating_mul(form.stride()) <= SHORT_COPY;
        let copied = if is_short { Num::constant(length.range.high) } else { length };
        let least = self.plus(copied, ONE);
        let room = self.extreme(Op::Max, least, room);
        let copy = Stored { address: self.allocate(room, form.stride())?, length, room: Some(room), ..form.clone() };
        match &list {
            Val::Stored(source) if Self::is_laid_out_as(source, form) => {
                let size = self.times(copied, form.stride().into());
                let padded = self.plus(size, Num::constant(7));
                let words = self.right(padded, Num::constant(3));
                self.count(words, 16, &mut |this, index| {
                    let offset = this.times(index, Num::constant(8));
                    let (from, to) = (this.plus(source.address, offset), this.plus(copy.address, offset));
                    let word = this.load(from, 0, 8, Interval::ALL);
                    this.store(to, 0, 8, word);
                    Ok(())
                })?;
            }
            _ => self.count(length, list.most_unrolled(), &mut |this, index| {
                let item = this.element(&list, index, &element)?;
                this.write(&copy, index, &item, &element)
            })?,
        }
        Ok(copy)
    }

    /// Whether the memory of the one can be read as the other.
    pub fn is_laid_out_as(list: &Stored, form: &Stored) -> bool {
        let outline = |list: &Stored| list.element.map(&mut |_| ZERO);
        list.is_bytes == form.is_bytes && outline(list) == outline(form)
    }

    /// The list in memory of its own, in a form that also holds `extra`.
    fn own(&mut self, value: &Val, extra: &Val, room: Num, ty: &Type) -> Flow<Stored> {
        let ((list, length), element) = (self.open(value, ty)?, element_of(ty));
        let form = self.element_form(&list, &element)?;
        let form = Self::stored_form(self.join(&form, extra, &element)?, length.range, true);
        match &list {
            Val::Stored(list) if list.room.is_some() && Self::is_laid_out_as(list, &form) => {
                Ok(Stored { element: form.element, ..list.clone() })
            }
            _ => self.copy(&list, &form, room, ty),
        }
    }

    pub fn push(&mut self, value: &Val, item: &Val, ty: &Type) -> Flow {
        if let Val::Items(items) = value
            && items.len() < MOST_ITEMS
        {
            return Ok(Val::Items(items.iter().chain([item]).cloned().collect()));
        }
        let mut list = self.own(value, item, Num::constant(16), ty)?;
        let (address, room) = (self.variable(list.address), self.variable(list.room.unwrap_or(ZERO)));
        let is_full = self.compare(IntCC::SignedGreaterThanOrEqual, list.length, list.room.unwrap_or(ZERO));
        self.when(is_full, |this| {
            this.builder.current_block().into_iter().for_each(|block| this.builder.set_cold_block(block));
            let least = this.plus(list.length, Num::constant(8));
            let doubled = this.times(least, Num::constant(2));
            let grown = this.copy(&Val::Stored(list.clone()), &list, doubled, ty)?;
            this.set(address, grown.address);
            this.set(room, grown.room.unwrap_or(ZERO));
            Ok(())
        })?;
        (list.address, list.room) = (self.get(address, Interval::ALL), Some(self.get(room, LENGTHS)));
        self.write(&list, list.length, item, &element_of(ty))?;
        list.length = self.plus(list.length, ONE).within(LENGTHS);
        Ok(Val::Stored(list))
    }

    /// A list, followed by the elements of any collection.
    pub fn append(&mut self, list: Val, ty: &Type, more: &Val, more_ty: &Type) -> Flow {
        let slot = self.temporary(list, ty.clone());
        let ended = self.each(more, more_ty, &[slot], 4, &mut |this, item| {
            this.slots[slot] = this.push(&this.slots[slot].clone(), &item, ty)?;
            Ok(())
        });
        let list = self.slots.drain(slot..).next();
        ended.map(|()| list.unwrap_or_default())
    }

    /// Some lists one after another in one new piece of memory, unless they can be kept element by element.
    pub fn concatenate_in_memory(&mut self, parts: &[Val], lengths: Interval, ty: &Type) -> Flow<Option<Val>> {
        if parts.iter().any(|part| matches!(part, Val::Boxed(_))) {
            return Ok(None);
        }
        let parts = parts.iter().map(|part| self.open(part, ty)).collect::<Flow<Vec<_>>>()?;
        let total = parts.iter().try_fold(ZERO, |total, (_, length)| self.checked(Op::Add, total, *length))?;
        if total.known().is_some_and(|total| total as usize <= MOST_ITEMS) {
            return Ok(None);
        }
        let (total, element) = (self.cancelled(total).within(lengths), element_of(ty));
        let total = self.expect_in(total, LENGTHS)?;
        let form = parts.iter().try_fold(Val::Unset, |form, (list, _)| {
            let own = self.element_form(list, &element)?;
            self.join(&form, &own, &element)
        })?;
        let (form, room) = (Self::stored_form(form, total.range, true), self.plus(total, ONE));
        let (whole, mut before) = (Stored { length: total, ..self.copy(&parts[0].0, &form, room, ty)? }, parts[0].1);
        for (list, length) in &parts[1..] {
            self.count(*length, list.most_unrolled(), &mut |this, index| {
                let (item, place) = (this.element(list, index, &element)?, this.plus(before, index));
                this.write(&whole, place, &item, &element)
            })?;
            before = self.plus(before, *length);
        }
        Ok(Some(Val::Stored(whole)))
    }

    /// `repeat` of a list that is known to have one element.
    pub fn copies_of(&mut self, list: &Val, count: &Val, ty: &Type) -> Flow<Option<Val>> {
        if !matches!((list, ty), (Val::Static(_) | Val::Items(_), Type::List(_))) {
            return Ok(None);
        }
        let ((list, ONE), element) = (self.open(list, ty)?, element_of(ty)) else { return Ok(None) };
        let (item, count) = (self.element(&list, ZERO, &element)?, self.num(count, &Type::Int)?);
        let (form, count) = (self.join(&Val::Unset, &item, &element)?, self.expect_in(count, LENGTHS)?);
        let (item, whole) = (self.convert(&item, &form.shared(), &element)?, self.new_list(form, count)?);
        self.count(count, 4, &mut |this, index| this.write(&whole, index, &item, &element))?;
        Ok(Some(Val::Stored(whole)))
    }

    /// The list with another element at a place that it has.
    pub fn replace(&mut self, value: &Val, index: Num, item: &Val, ty: &Type) -> Flow {
        let packed = self.packed_row(value)?;
        let ((list, length), element) = (self.open(packed.as_ref().unwrap_or(value), ty)?, element_of(ty));
        if let Val::Packed(list) = list
            && list.takes(&element)
            && let Some(replaced) = self.replace_packed(&list, index, item, &element)?
        {
            return Ok(replaced);
        }
        if let Some(length) = length
            .known()
            .filter(|&length| length as usize <= MOST_ITEMS && matches!(list, Val::Items(_) | Val::Packed(_)))
        {
            let items = self.items(&list, length as usize, &element)?.into_iter().enumerate().map(|(place, old)| {
                let is_here = self.compare(IntCC::Equal, index, place.into());
                self.select(is_here, item, &old, &element)
            });
            return items.collect::<Flow<_>>().map(Val::Items);
        }
        let list = self.own(&list, item, ZERO, ty)?;
        self.write(&list, index, item, &element)?;
        Ok(Val::Stored(list))
    }

    pub fn swap(&mut self, value: &Val, places: [Num; 2], ty: &Type) -> Flow {
        let (list, length) = self.open(value, ty)?;
        let (i, j) = (self.bounded(places[0], length)?, self.bounded(places[1], length)?);
        if let Val::Packed(list) = list {
            return Ok(self.swap_packed(&list, [i, j]));
        }
        let (a, b) = (self.element(&list, i, &element_of(ty))?, self.element(&list, j, &element_of(ty))?);
        let half = self.replace(&list, i, &b, ty)?;
        self.replace(&half, j, &a, ty)
    }

    pub fn slice(&mut self, value: &Val, start: Num, end: Num, ty: &Type) -> Flow<Option<Val>> {
        let (list, length) = self.open(value, ty)?;
        let beyond = self.checked(Op::Add, length, ONE)?;
        let end = self.bounded(end, beyond)?;
        let beyond = self.plus(end, ONE);
        let start = self.bounded(start, beyond)?;
        let length = self.minus(end, start).within(Interval::NATURAL);
        let length = self.cancelled(length);
        Ok(Some(match &list {
            Val::Items(items) if let (Some(start), Some(end)) = (start.known(), end.known()) => {
                Val::Items(items[start as usize..end as usize].into())
            }
            Val::Range(first, _) => Val::Range(self.plus(*first, start), length),
            Val::Slice(table, first, _) => Val::Slice(*table, self.plus(*first, start), length),
            Val::Packed(list) => Val::Packed(self.slice_packed(list, start, length)),
            Val::Boxed(_) => return Ok(None),
            _ => {
                let list = if let Val::Stored(list) = list { list } else { self.own(&list, &Val::Unset, ZERO, ty)? };
                Val::Stored(Stored { address: self.address(&list, start), length, room: None, ..list })
            }
        }))
    }

    /// The first place of `item` in a collection, or -1.
    pub fn find(&mut self, value: &Val, ty: &Type, item: &Val, item_ty: &Type) -> Flow<Num> {
        let ((list, length), element) = (self.open(value, ty)?, element_of(ty));
        if let Val::Packed(list @ Packed { bits: 1.., .. }) = &list
            && list.takes(item_ty)
            && list.takes(&element)
        {
            return self.find_packed(list, item, item_ty);
        }
        if let (Val::Stored(list @ Stored { is_bytes: true, .. }), true) = (&list, item_ty.is_scalar()) {
            return self.find_byte(list, item, item_ty);
        }
        let both = element.join(item_ty).unwrap_or(Type::Never);
        let found = self.variable(Num::constant(-1));
        // Backwards, so that the first match is the last one kept, with no branch.
        self.count(length, 16, &mut |this, back| {
            let last = this.minus(length, ONE);
            let index = this.minus(last, back).within(Interval::NATURAL);
            let other = this.element(&list, index, &element)?;
            let (is_it, before) = (this.equal(&other, item, &both)?, this.get(found, Interval::ALL));
            let now = this.choose(is_it, index, before);
            this.set(found, now);
            Ok(())
        })?;
        Ok(self.get(found, Interval::new(-1, length.range.high - 1)))
    }
}
