//! Where control meets: finds one form that holds the values from every side, and converts each to it.

use super::compiler::{Compiler, Flow, LENGTHS, Stop};
use super::lists::MOST_ITEMS;
use super::numbers::{ONE, ZERO};
use super::statics::has_failed;
use super::tables::image_of;
use super::val::{Cell, Num, Packed, Stored, Val, element_of};
use crate::analysis::Interval;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{Block, BlockArg, InstBuilder, TrapCode};
use std::sync::Arc;

const LONG_RANGE: i64 = 1 << 12;

/// One way into a meeting point. Its block is filled once the forms are known.
pub struct Arrival {
    pub block: Block,
    pub slots: Vec<Val>,
    pub value: Val,
}

fn leaf(range: Interval) -> Num {
    Num { register: None, range }
}

impl Compiler<'_> {
    pub fn arrive(&mut self, value: Val) -> Arrival {
        let block = self.block();
        self.jump(block);
        Arrival { block, slots: self.slots.clone(), value }
    }

    /// Goes on from all the arrivals. Slots that were not set in `scope` are forgotten.
    pub fn merge(&mut self, mut arrivals: Vec<Arrival>, scope: &[Val], ty: &Type) -> Flow {
        let Some(first) = arrivals.first() else { return Err(Stop::Dead) };
        let is_live = |slot: &usize| scope[*slot] != Val::Unset;
        let is_alone = arrivals.len() == 1;
        self.slots = (0..scope.len())
            .map(|slot| {
                if is_live(&slot) && (is_alone || self.is_assigned[slot]) {
                    first.slots[slot].clone()
                } else {
                    scope[slot].clone()
                }
            })
            .collect();
        if is_alone {
            self.enter(first.block);
            return Ok(arrivals.remove(0).value);
        }
        let differs = |slot: &usize| {
            self.is_assigned[*slot] && arrivals.iter().any(|arrival| arrival.slots[*slot] != first.slots[*slot])
        };
        let changed: Vec<usize> = (0..scope.len()).filter(is_live).filter(differs).collect();
        let types: Vec<Type> = changed.iter().map(|&slot| self.types[slot].clone()).chain([ty.clone()]).collect();
        let carried = |arrival: &Arrival| -> Vec<Val> {
            changed
                .iter()
                .map(|&slot| arrival.slots[slot].clone())
                .chain([if *ty == Type::Never { Val::Unset } else { arrival.value.clone() }])
                .collect()
        };
        let (meeting, waiting) = (self.block(), self.block());
        self.enter(waiting);
        let mut forms = vec![Val::Unset; types.len()];
        for arrival in &arrivals {
            for ((form, value), ty) in forms.iter_mut().zip(carried(arrival)).zip(&types) {
                *form = self.join(form, &value, ty)?;
            }
        }
        self.builder.ins().trap(TrapCode::unwrap_user(1));
        let mut values = self.parameters(meeting, &forms);
        for arrival in &arrivals {
            self.enter(arrival.block);
            let merged = std::mem::replace(&mut self.slots, arrival.slots.clone());
            self.survives(|this| this.pass(meeting, &carried(arrival), &forms, &types))?;
            self.slots = merged;
        }
        self.enter(meeting);
        let value = values.pop().unwrap_or_default();
        changed.into_iter().zip(values).for_each(|(slot, value)| self.slots[slot] = value);
        Ok(value)
    }

    pub fn parameters(&mut self, block: Block, forms: &[Val]) -> Vec<Val> {
        forms
            .iter()
            .map(|form| form.map(&mut |leaf| Num::new(self.builder.append_block_param(block, I64), leaf.range)))
            .collect()
    }

    /// Jumps to a block that takes values of these forms.
    pub fn pass(&mut self, block: Block, values: &[Val], forms: &[Val], types: &[Type]) -> Flow<()> {
        let mut leaves = Vec::new();
        for ((value, form), ty) in values.iter().zip(forms).zip(types) {
            leaves.extend(self.convert(value, form, ty)?.leaves());
        }
        self.jump_with(block, &leaves);
        Ok(())
    }

    pub fn jump_with(&mut self, block: Block, leaves: &[Num]) {
        let arguments: Vec<BlockArg> = leaves.iter().map(|&leaf| self.register(leaf).into()).collect();
        self.builder.ins().jump(block, &arguments);
    }

    /// Runs `emit` in a block that is never reached, only to learn the form of its result.
    pub fn aside(&mut self, emit: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let (nowhere, back, call_outs) = (self.block(), self.block(), self.call_outs.len());
        self.jump(back);
        self.enter(nowhere);
        let (life, retreat) = (self.life.take(), self.retreat.take());
        let form = self.survives(emit);
        (self.life, self.retreat) = (life, retreat);
        let form = form?.inspect(|_| _ = self.builder.ins().trap(TrapCode::unwrap_user(1)));
        self.call_outs.truncate(call_outs);
        self.enter(back);
        Ok(form.unwrap_or_default().template())
    }

    /// A stand-in value of a form. It is no plain constant, which [`Compiler::cancelled`] would take at its word.
    pub fn blank(&mut self, form: &Val) -> Val {
        form.map(&mut |leaf| {
            let ones = self.builder.ins().iconst(I64, -1);
            Num::new(self.builder.ins().bnot(ones), leaf.range)
        })
    }

    /// A form that holds both values, either of which may itself be only a form.
    pub fn join(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow {
        match (a, b) {
            (Val::Unset, Val::Unset) => Ok(Val::Unset),
            (Val::Num(a), Val::Num(b)) if ty.is_scalar() => Ok(Val::Num(leaf(a.range.hull(b.range)))),
            (Val::Unset, Val::Num(n)) | (Val::Num(n), Val::Unset) if ty.is_scalar() => Ok(Val::Num(leaf(n.range))),
            _ => self.aside(|this| {
                let (a, b) = if *a == Val::Unset {
                    (b, b)
                } else if *b == Val::Unset {
                    (a, a)
                } else {
                    (a, b)
                };
                let (a, b) = (this.blank(a), this.blank(b));
                this.join_forms(&a, &b, ty)
            }),
        }
    }

    fn join_forms(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow {
        let hull = |a: Num, b: Num| leaf(a.range.hull(b.range));
        let boxed = Val::Boxed(leaf(LENGTHS));
        Ok(match (a, b, ty) {
            (.., Type::Never) => Val::Unset,
            (.., Type::Optional(inner)) => {
                let ((is_a, a), (is_b, b)) = (self.present(a, ty)?, self.present(b, ty)?);
                Val::Maybe(hull(is_a, is_b), Arc::new(self.join(&a, &b, inner)?))
            }
            _ if ty.is_scalar() => Val::Num(hull(self.num(a, ty)?, self.num(b, ty)?)),
            (Val::Static(x), Val::Static(y), _) if x == y => a.clone(),
            (Val::Pick(x, i), Val::Pick(y, j), _) if x == y => Val::Pick(*x, hull(*i, *j)),
            (Val::Boxed(_), ..) | (_, Val::Boxed(_), _) => boxed,
            (Val::Cell(x), Val::Cell(y), _) if (x.set, x.frame) == (y.set, y.frame) => {
                let offset = x.offset.iter().zip(&y.offset).map(|(&a, &b)| hull(a, b)).collect();
                Val::Cell(Arc::new(Cell {
                    number: hull(x.number, y.number),
                    offset,
                    is_checked: x.is_member() && y.is_member(),
                    ..**x
                }))
            }
            (.., Type::Tuple(_)) | (.., Type::Record(_)) if !matches!(ty, Type::Record(record) if record.state_of.is_some()) =>
            {
                let pairs = self.parts(a, ty)?.into_iter().zip(self.parts(b, ty)?).zip(ty.fields());
                Val::Tuple(pairs.map(|((a, b), ty)| self.join(&a, &b, ty)).collect::<Flow<_>>()?)
            }
            (Val::Bits(..), ..) | (_, Val::Bits(..), _) if let Some(form) = self.join_bits(a, b, ty)? => form,
            (Val::Static(_) | Val::Pick(..), Val::Static(_) | Val::Pick(..), _)
                if let (Some(x), Some(y)) = (self.universe_round(a, ty)?, self.universe_round(b, ty)?) =>
            {
                let table = self.common_universe(x, y)?;
                let index = self.placed(table, leaf(LENGTHS));
                Val::Pick(table, index)
            }
            (Val::Packed(x), Val::Packed(y), _) if x.is_packed_like(y) => {
                let permutes = x.permutes.filter(|_| x.permutes == y.permutes);
                Val::Packed(Packed {
                    word: hull(x.word, y.word),
                    length: hull(x.length, y.length),
                    elements: x.elements.hull(y.elements),
                    permutes,
                    ..*x
                })
            }
            (Val::Grid(extent, _), ..) | (_, Val::Grid(extent, _), _) if self.extent(a) == self.extent(b) => {
                Val::Grid(*extent, Arc::new(self.join_lists(a, b, ty)?))
            }
            (.., Type::List(_)) => self.join_lists(a, b, ty)?,
            _ => boxed,
        })
    }

    /// A set that is being gathered starts as an empty list.
    fn join_bits(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Option<Val>> {
        let is_empty = |value: &Val| matches!(value, Val::Items(items) if items.is_empty());
        let shared = self.shared_universe(if is_empty(a) { b } else { a }, if is_empty(b) { a } else { b }, ty)?;
        Ok(shared.map(|(universe, words)| Val::Bits(universe, vec![leaf(Interval::ALL); words].into())))
    }

    fn join_lists(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow {
        let (((a, m), (b, n)), element) = ((self.open(a, ty)?, self.open(b, ty)?), element_of(ty));
        let is_stored = |list: &Val| matches!(list, Val::Stored(_));
        if let (Val::Slice(x, i, _), Val::Slice(y, j, _)) = (&a, &b)
            && x == y
        {
            return Ok(Val::Slice(*x, leaf(i.range.hull(j.range)), leaf(m.range.hull(n.range))));
        }
        // A range may be far too long to write out.
        match (&a, &b) {
            (Val::Range(i, _), Val::Range(j, _)) => {
                return Ok(Val::Range(leaf(i.range.hull(j.range)), leaf(m.range.hull(n.range))));
            }
            (Val::Range(_, count), other) | (other, Val::Range(_, count))
                if count.range.high > LONG_RANGE && !matches!(other, Val::Stored(Stored { room: Some(_), .. })) =>
            {
                return Ok(Val::Boxed(leaf(LENGTHS)));
            }
            _ => {}
        }
        if let Some(length) = m.known().filter(|&length| {
            n.known() == Some(length) && length as usize <= MOST_ITEMS && !is_stored(&a) && !is_stored(&b)
        }) {
            let pairs = self.items(&a, length as usize, &element)?.into_iter().zip(self.items(
                &b,
                length as usize,
                &element,
            )?);
            return pairs.map(|(a, b)| self.join(&a, &b, &element)).collect::<Flow<_>>().map(Val::Items);
        }
        let (x, y) = (self.element_form(&a, &element)?, self.element_form(&b, &element)?);
        let is_owned =
            [&a, &b].iter().any(|list| matches!(list, Val::Stored(Stored { room: Some(_), .. }) | Val::Items(_)));
        Ok(Val::Stored(Self::stored_form(self.join(&x, &y, &element)?, m.range.hull(n.range), is_owned)))
    }

    /// The value in a form that is known to hold it.
    pub fn convert(&mut self, value: &Val, form: &Val, ty: &Type) -> Flow {
        Ok(match (form, value) {
            (Val::Unset | Val::None | Val::Static(_), _) => form.clone(),
            (_, Val::Unset) => form.map(&mut |_| ZERO),
            (Val::Num(_), _) => Val::Num(self.num(value, ty)?),
            (Val::Maybe(_, inner_form), _) => {
                let (is, inner) = self.present(value, ty)?;
                let leaves: Vec<_> = inner_form.leaves().iter().map(|_| self.variable(ZERO)).collect();
                self.when(if matches!(inner, Val::Num(_)) { ONE } else { is }, |this| {
                    let converted = this.convert(&inner, inner_form, ty.present())?;
                    leaves.iter().zip(converted.leaves()).for_each(|(&variable, leaf)| this.set(variable, leaf));
                    Ok(())
                })?;
                let mut leaves = leaves.into_iter();
                Val::Maybe(
                    is,
                    Arc::new(
                        inner_form
                            .map(&mut |leaf| leaves.next().map_or(leaf, |variable| self.get(variable, leaf.range))),
                    ),
                )
            }
            // A known entry of a table has become a constant, and that table need not ascend.
            (Val::Pick(table, _), Val::Static(id)) if self.statics.is_fixed(*table) && self.statics.is_fixed(*id) => {
                let (entries, value) = (self.statics.values[*table].list(), &self.statics.values[*id]);
                let place = entries.iter().position(|entry| !has_failed(&entry) && entry == *value);
                Val::Pick(*table, place.map_or_else(|| self.fail(), |place| Ok(place.into()))?)
            }
            (Val::Pick(table, _), _) => Val::Pick(*table, self.locate(*table, value, ty)?.0),
            (Val::Boxed(_), Val::Boxed(_)) | (Val::Cell(_) | Val::Packed(_), _) => value.clone(),
            (Val::Boxed(_), _) => {
                self.call_for_box("a value that takes several forms", &[(value, ty)], |values, _| {
                    Some(std::mem::take(&mut values[0]))
                })?
            }
            (Val::Slice(..) | Val::Range(..), _) => self.open(value, ty)?.0,
            (Val::Tuple(forms), _) => {
                let parts = self.parts(value, ty)?.into_iter().zip(forms.iter()).zip(ty.fields());
                Val::Tuple(parts.map(|((part, form), ty)| self.convert(&part, form, ty)).collect::<Flow<_>>()?)
            }
            (Val::Items(forms), _) => {
                let (list, element) = (self.open(value, ty)?.0, element_of(ty));
                let items = self.items(&list, forms.len(), &element)?.into_iter().zip(forms.iter());
                Val::Items(items.map(|(item, form)| self.convert(&item, form, &element)).collect::<Flow<_>>()?)
            }
            (Val::Grid(extent, form), _) => {
                let cells = self.open(value, ty)?.0;
                Val::Grid(*extent, Arc::new(self.convert(&cells, form, &Type::list(element_of(ty)))?))
            }
            (Val::Bits(universe, words), _) => {
                Val::Bits(*universe, self.bits(value, ty, *universe, words.len(), None)?.into())
            }
            (Val::Stored(form), _) => {
                let list = match value {
                    Val::Stored(list)
                        if Self::is_laid_out_as(list, form) && (list.room.is_some() || form.room.is_none()) =>
                    {
                        list.clone()
                    }
                    _ => {
                        let likely = self
                            .expected_length
                            .filter(|_| matches!(value, Val::Items(_)))
                            .unwrap_or(Num::constant(16));
                        self.copy(value, form, if form.length.known().is_some() { ZERO } else { likely }, ty)?
                    }
                };
                Val::Stored(Stored { room: form.room.and(list.room), element: form.element.clone(), ..list })
            }
        })
    }

    /// One of two values, both of which are safe to compute.
    pub fn select(&mut self, condition: Num, yes: &Val, no: &Val, ty: &Type) -> Flow {
        if let Some(known) = condition.known() {
            return Ok(if known == 0 { no } else { yes }.clone());
        }
        let form = self.join(yes, no, ty)?.shared();
        let (yes, no) = (self.convert(yes, &form, ty)?, self.convert(no, &form, ty)?);
        let mut pairs = yes.leaves().into_iter().zip(no.leaves());
        Ok(form
            .map(&mut |leaf| pairs.next().map_or(leaf, |(yes, no)| self.choose(condition, yes, no).within(leaf.range))))
    }

    /// Whether an optional has a value, and that value, which may be used only if so.
    pub fn present(&mut self, value: &Val, ty: &Type) -> Flow<(Num, Val)> {
        let is_some = |value: &Value| Some(Value::Bool(!value.is_none()));
        Ok(match value {
            Val::None | Val::Unset => (ZERO, Val::Unset),
            Val::Maybe(is, inner) => (*is, (**inner).clone()),
            _ if !matches!(ty, Type::Optional(_)) => (ONE, value.clone()),
            Val::Static(id) if ty.present().is_scalar() => {
                let is = self.derived("is some", &[*id], move |from| is_some(&from[0]))?;
                (
                    self.static_word(is, 0, Interval::BIT),
                    Val::Num(self.static_word(*id, 0, super::numbers::range_of(ty))),
                )
            }
            Val::Static(id) if self.statics.rely_on("is there", &[*id], |from| !from[0].is_none()) => {
                (ONE, value.clone())
            }
            Val::Static(id) => {
                (self.statics.rely_on("is none", &[*id], |from| from[0].is_none()), (ZERO, Val::Unset)).1
            }
            Val::Pick(table, index) => {
                let are = self.image("is some", *table, &[], move |entry, _| is_some(&entry))?;
                let inner = self.image("unwrapped", *table, &[], |entry, _| (!entry.is_none()).then_some(entry))?;
                (self.entry(are, *index)?.within(Interval::BIT), Val::Pick(inner, *index))
            }
            Val::Boxed(_) => {
                let is = self
                    .call_out("a test for `none`", &[(value, ty)], &Type::Bool, move |values, _| is_some(&values[0]))?;
                (self.num(&is, &Type::Bool)?, value.clone())
            }
            _ => (ONE, value.clone()),
        })
    }

    pub fn field(&mut self, value: &Val, index: usize, ty: &Type) -> Flow {
        let (name, ty) = (format!("field {index}"), ty.present());
        let get = move |value: &Value| (!value.is_none()).then(|| value.fields()[index].clone());
        match value {
            Val::Tuple(parts) => Ok(parts[index].clone()),
            Val::Cell(cell) => Ok(Val::Num(self.coordinates(cell)?[index])),
            Val::Maybe(_, inner) => self.field(inner, index, ty),
            Val::Static(id) => self.derived(&name, &[*id], move |from| get(&from[0])).map(|id| self.wrap(id)),
            Val::Pick(table, place) => {
                let column = self.derived(&name, &[*table], move |from| match from[0].list() {
                    List::Columns(columns) => Some(Value::List(columns[index].clone())),
                    list => image_of(list, |entry| get(&entry)),
                })?;
                self.statics.set_root(column, *table);
                Ok(Val::Pick(column, *place))
            }
            _ => self.call_out(
                "a field",
                &[(value, ty)],
                ty.fields().get(index).unwrap_or(&Type::Never),
                move |values, _| get(&values[0]),
            ),
        }
    }

    pub fn parts(&mut self, value: &Val, ty: &Type) -> Flow<Vec<Val>> {
        match value {
            Val::Cell(cell) => Ok(self.coordinates(cell)?.into_iter().map(Val::Num).collect()),
            _ => (0..ty.present().fields().len()).map(|index| self.field(value, index, ty)).collect(),
        }
    }

    /// The extent of a grid, if it is known.
    pub fn extent(&self, grid: &Val) -> Option<crate::value::Extent> {
        match grid {
            Val::Grid(extent, _) => Some(*extent),
            Val::Static(id) if self.statics.is_fixed(*id) => Some(self.statics.values[*id].grid().extent),
            _ => None,
        }
    }
}
