//! Reads values out of a state's words and writes them back, as `layout` does in the interpreter.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::lists::MOST_ITEMS;
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Num, Packed, Stored, Val, element_of};
use crate::analysis::Interval;
use crate::layout::{Codec, Field, Scalar, offsets};
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use std::sync::Arc;

/// Picking an element of a longer list is quicker from memory.
const MOST_CHOSEN_FROM: usize = 5;
/// The longest list that is packed for the sake of hashing or sorting it.
const LONGEST_LIST: i64 = 64;

/// Some words, and where a copy of them lies if they hold a long list.
#[derive(Clone, Copy)]
pub struct Packet<'w> {
    pub words: &'w [Num],
    pub address: Num,
}

impl Compiler<'_> {
    pub fn universe(&self, index: usize) -> Id {
        self.kernel.as_ref().map_or(0, |kernel| kernel.universes[index])
    }

    /// An empty list in the form of a short list's codec, if its elements are scalars or ranks side by side in one word.
    fn packed_form(&self, list: &Codec, ty: &Type) -> Option<Packed> {
        let Codec::List { element, .. } = list else { return None };
        let (elements, letters) = match **element {
            Codec::Int { low, high, .. } => (Interval::new(low, high), None),
            Codec::Member { universe, most } if Packed::can_rank(ty) => {
                (Interval::new(0, most.max(1) as i64 - 1), Some(self.universe(universe)))
            }
            _ => return None,
        };
        let (bits, low) = (list.stride(), elements.low);
        (list.bits() <= 64).then_some(Packed { word: ZERO, length: ZERO, bits, low, elements, letters, permutes: None })
    }

    /// A packing that holds whatever this value may be, if it is made of a few scalars.
    pub fn codec_of(&mut self, value: &Val, ty: &Type) -> Flow<Option<Codec>> {
        Ok(match (value, ty) {
            (Val::Boxed(_), _) => None,
            _ if let Some(kind) = Scalar::of(ty) => {
                let Interval { low, high } = self.num(value, ty)?.range;
                Some(Codec::Int { low, high, kind })
            }
            (_, Type::Tuple(_) | Type::Record(_)) => {
                let parts = self.parts(value, ty)?.into_iter().zip(ty.fields());
                parts.map(|(part, ty)| self.codec_of(&part, ty)).collect::<Flow<Option<_>>>()?.map(Codec::Tuple)
            }
            (_, Type::List(_)) => {
                let ((list, length), element) = (self.open(value, ty)?, element_of(ty));
                let scalars = |low: i64, bits| {
                    let high = low.saturating_add_unsigned(Field { at: 0, bits }.mask());
                    Scalar::of(&element).map(|kind| Codec::Int { low, high, kind })
                };
                let element = match &list {
                    _ if length.range.high > LONGEST_LIST => None,
                    Val::Packed(list) if list.letters.is_none() => scalars(list.low, list.bits),
                    Val::Stored(list) if list.is_bytes => scalars(0, 8),
                    _ => self.codec_of_elements(&list, &element)?,
                };
                let [least, most] = [length.range.low, length.range.high].map(|end| end.max(0) as usize);
                element.map(|element| Codec::List { least, most, element: Box::new(element), extent: None })
            }
            _ => None,
        })
    }

    /// The same for every element of an opened list.
    pub fn codec_of_elements(&mut self, list: &Val, ty: &Type) -> Flow<Option<Codec>> {
        let (form, mut codec) = (self.element_form(list, ty)?, None);
        self.aside(|this| {
            let element = this.blank(&form);
            codec = if form == Val::Unset { None } else { this.codec_of(&element, ty)? };
            Ok(Val::Unset)
        })?;
        Ok(codec)
    }

    pub fn read_field(&mut self, words: &[Num], field: Field) -> Num {
        if field.bits == 0 { ZERO } else { self.extract(words[field.at / 64], (field.at % 64).into(), field.bits) }
    }

    fn write_field(&mut self, words: &mut [Num], at: usize, number: Num) {
        if number != ZERO
            && let Some(word) = words.get(at / 64)
        {
            let shifted = self.left(number, (at % 64).into());
            words[at / 64] = self.or(*word, shifted);
        }
    }

    pub fn decode(&mut self, codec: &Codec, at: usize, from: Packet, ty: &Type) -> Flow {
        let bits = codec.bits();
        let number = if bits <= 64 { self.read_field(from.words, Field { at, bits }) } else { ZERO };
        Ok(match codec {
            Codec::Int { low, high, .. } => {
                Val::Num(self.plus(number, Num::constant(*low)).within(Interval::new(*low, *high)))
            }
            Codec::Member { universe, .. } => {
                let universe = self.universe(*universe);
                self.statics.distinct.push(universe);
                Val::Pick(universe, self.placed(universe, number))
            }
            Codec::Cell { universe, frame } => self.member_cell(self.universe(*universe), *frame, number),
            Codec::Bits { universe, .. } if bits <= 64 => Val::Bits(self.universe(*universe), [number].into()),
            Codec::Bits { universe, .. } => {
                Val::Bits(self.universe(*universe), from.words[at / 64..][..bits / 64].into())
            }
            Codec::Interned => {
                let read = |values: &mut [Value], layout: Option<&crate::layout::Layout>| {
                    Some(layout?.interned(values[0].int() as u64))
                };
                self.call_out("a variable with no bounded domain", &[(&Val::Num(number), &Type::Int)], ty, read)?
            }
            Codec::Optional(inner) => {
                let is = self.read_field(from.words, Field { at: at + inner.bits(), bits: 1 });
                self.either(is, &mut |this| this.decode(inner, at, from, ty.present()), &Val::None, ty)?
            }
            Codec::Tuple(parts) => {
                let fields = parts.iter().zip(offsets(parts)).zip(ty.fields());
                Val::Tuple(
                    fields.map(|((part, offset), ty)| self.decode(part, at + offset, from, ty)).collect::<Flow<_>>()?,
                )
            }
            Codec::List { extent, .. } => {
                let list = self.decode_list(codec, at, from, &element_of(ty))?;
                extent.map_or(list.clone(), |extent| Val::Grid(extent, Arc::new(list)))
            }
        })
    }

    fn decode_list(&mut self, codec: &Codec, at: usize, from: Packet, ty: &Type) -> Flow {
        let Codec::List { least, most, element, .. } = codec else { return self.fail() };
        let (stride, lengths) = (codec.stride(), Interval::new(*least as i64, *most as i64));
        let length =
            codec.length_field(at).map_or((*most).into(), |field| self.read_field(from.words, field).within(lengths));
        if let Some(form) = self.packed_form(codec, ty) {
            let word = self.read_field(from.words, Field { at, bits: most * stride });
            self.statics.distinct.extend(form.letters);
            return Ok(Val::Packed(Packed { word, length, ..form }));
        }
        if codec.is_bytes() && cfg!(target_endian = "little") {
            let form = Self::stored_form(Val::Num(Num { register: None, range: super::tables::BYTES }), lengths, false);
            return Ok(Val::Stored(Stored { address: self.plus(from.address, (at / 8).into()), length, ..form }));
        }
        if least == most && *most <= MOST_ITEMS {
            let items = (0..*most).map(|index| self.decode(element, at + index * stride, from, ty));
            let items = Val::Items(items.collect::<Flow<_>>()?);
            if *most <= MOST_CHOSEN_FROM {
                return Ok(items);
            }
            let form = Self::stored_form(self.element_form(&items, ty)?, lengths, false);
            return Ok(Val::Stored(self.copy(&items, &form, ZERO, &Type::list(ty.clone()))?).shared());
        }
        let (list_ty, count) = (Type::list(ty.clone()), element.bits().div_ceil(64).max(1));
        let slot = self.temporary(Val::Items([].into()), list_ty.clone());
        let ended = self.each(
            &Val::Range(ZERO, length),
            &Type::list(Type::Int),
            &[slot],
            usize::MAX >> 16,
            &mut |this, index| {
                let index = this.num(&index, &Type::Int)?;
                let (address, shift) = this.element_place(from.address, at, stride, index);
                let mut words: Vec<Num> =
                    (0..count).map(|word| this.load(address, 8 * word, 8, Interval::ALL)).collect();
                words[0] = this.right(words[0], shift);
                // An inner list is read through the address, so it must start at the first bit there.
                let address = if count == 1 && ty.any(&mut |ty| matches!(ty, Type::List(_) | Type::Grid(..))) {
                    let shifted = this.stack(1);
                    this.store(shifted, 0, 8, words[0]);
                    shifted
                } else {
                    address
                };
                let item = this.decode(element, 0, Packet { words: &words, address }, ty)?;
                this.slots[slot] = this.push(&this.slots[slot].clone(), &item, &list_ty)?;
                Ok(())
            },
        );
        let list = self.slots.drain(slot..).next();
        ended.map(|()| list.unwrap_or_default().shared())
    }

    /// The address of the word in which an element starts, and its bit in that word.
    fn element_place(&mut self, base: Num, at: usize, stride: usize, index: Num) -> (Num, Num) {
        let offset = self.times(index, stride.into());
        let bit = self.plus(offset, at.into());
        let word = self.right(bit, Num::constant(6));
        let byte = self.times(word, Num::constant(8));
        (self.plus(base, byte), self.and(bit, Num::constant(63)))
    }

    /// Sets a value's bits in `words`, where they are zero. Faults if it does not fit.
    pub fn encode(&mut self, codec: &Codec, at: usize, value: &Val, ty: &Type, words: &mut [Num]) -> Flow<()> {
        if matches!(value, Val::Boxed(_)) && *codec != Codec::Interned && self.kernel.is_some() {
            return self.encode_by_library(codec, at, value, ty, words);
        }
        let number = match codec {
            Codec::Int { low, high, .. } => {
                let n = self.num(value, ty)?;
                let n = self.expect_in(n, Interval::new(*low, *high))?;
                self.minus(n, Num::constant(*low))
            }
            Codec::Member { universe, .. } => {
                let (place, is_there) = self.locate(self.universe(*universe), value, ty)?;
                self.expect(is_there).map(|()| place)?
            }
            Codec::Cell { universe, frame } => {
                let is_there = self.in_cells(self.universe(*universe), value, ty)?;
                self.expect(is_there)?;
                self.number_in(*frame, value, ty)?
            }
            Codec::Interned => {
                let intern = |values: &mut [Value], layout: Option<&crate::layout::Layout>| {
                    Some(Value::Int(layout?.intern(&values[0]).ok()? as i64))
                };
                self.call_out("a variable with no bounded domain", &[(value, ty)], &Type::Int, intern)?.leaves()[0]
                    .within(Interval::new(0, u32::MAX.into()))
            }
            Codec::Bits { universe, most } => {
                let fault = self.fault();
                let bits = self.bits(value, ty, self.universe(*universe), most.div_ceil(64).max(1), Some(fault))?;
                bits.into_iter()
                    .enumerate()
                    .filter(|_| *most > 0)
                    .for_each(|(index, word)| self.write_field(words, at + 64 * index, word));
                return Ok(());
            }
            Codec::Tuple(parts) => {
                let mut fields =
                    self.parts(value, ty)?.into_iter().zip(parts.iter().zip(offsets(parts))).zip(ty.fields());
                return fields
                    .try_for_each(|((field, (part, offset)), ty)| self.encode(part, at + offset, &field, ty, words));
            }
            Codec::Optional(inner) => {
                let ((is, value), ty) = (self.present(value, ty)?, ty.present());
                let variables: Vec<_> = words.iter().map(|&word| self.variable(word)).collect();
                self.when(is, |this| {
                    let mut words = words.to_vec();
                    this.write_field(&mut words, at + inner.bits(), ONE);
                    this.encode(inner, at, &value, ty, &mut words)?;
                    variables.iter().zip(words).for_each(|(&variable, word)| this.set(variable, word));
                    Ok(())
                })?;
                words.iter_mut().zip(variables).for_each(|(word, variable)| *word = self.get(variable, Interval::ALL));
                return Ok(());
            }
            Codec::List { .. } => return self.encode_list(codec, at, value, ty, words),
        };
        self.write_field(words, at, number);
        Ok(())
    }

    /// One call for each word, where taking the value apart would make several for each element.
    fn encode_by_library(&mut self, codec: &Codec, at: usize, value: &Val, ty: &Type, words: &mut [Num]) -> Flow<()> {
        let (codec, count) = (Arc::new(codec.clone()), (at % 64 + codec.bits()).div_ceil(64).max(1));
        let packed =
            self.call_out("packing a state", &[(value, ty)], &Type::list(Type::Int), move |values, layout| {
                let mut words = vec![0; count];
                layout?.write(&codec, at % 64, &values[0], &mut words).ok()??;
                Some(List::Ints(words.into_iter().map(|word| word as i64).collect()).into())
            })?;
        for index in 0..count {
            let word = self.call_out("packing a state", &[(&packed, ty)], &Type::Int, move |values, _| {
                Some(values[0].list().at(index))
            })?;
            self.write_field(words, at / 64 * 64 + 64 * index, word.leaves()[0]);
        }
        Ok(())
    }

    fn encode_list(&mut self, codec: &Codec, at: usize, value: &Val, ty: &Type, words: &mut [Num]) -> Flow<()> {
        let Codec::List { least, most, element, extent } = codec else { return self.fail() };
        if extent.is_some() && self.extent(value) != *extent {
            let extent = *extent;
            self.call_out("a grid", &[(value, ty)], &Type::Bool, move |values, _| {
                (Some(values[0].grid().extent) == extent).then_some(Value::Bool(true))
            })?;
        }
        let ((list, length), stride, ty) = (self.open(value, ty)?, codec.stride(), element_of(ty));
        let length = self.expect_in(length, Interval::new(*least as i64, *most as i64))?;
        codec.length_field(at).inspect(|field| self.write_field(words, field.at, length));
        match (&list, self.packed_form(codec, &ty)) {
            (Val::Packed(list), Some(form)) if list.is_packed_like(&form) && form.elements.covers(list.elements) => {
                self.write_field(words, at, list.word)
            }
            (Val::Stored(list), _) if list.is_bytes && codec.is_bytes() && cfg!(target_endian = "little") => {
                for index in 0..most.div_ceil(8) {
                    let (word, left) =
                        (self.load(list.address, 8 * index, 8, Interval::ALL), self.minus(length, (8 * index).into()));
                    let (is_whole, left) = (
                        self.compare(IntCC::SignedGreaterThanOrEqual, left, Num::constant(8)),
                        self.extreme(Op::Max, left, ZERO),
                    );
                    let kept = self.times(left, Num::constant(8));
                    let top = self.left(ONE, kept);
                    let mask = self.minus(top, ONE);
                    let mask = self.choose(is_whole, Num::constant(-1), mask);
                    let word = self.and(word, mask);
                    self.write_field(words, at + 64 * index, word);
                }
            }
            _ if let Some(length) =
                length.known().filter(|&length| length as usize <= MOST_ITEMS || matches!(list, Val::Items(_))) =>
            {
                for (index, item) in self.items(&list, length as usize, &ty)?.iter().enumerate() {
                    self.encode(element, at + index * stride, item, &ty, words)?;
                }
            }
            _ => {
                let count = (at % 64 + most * stride).div_ceil(64);
                let buffer = self.stack(count);
                (0..count).for_each(|word| self.store(buffer, 8 * word, 8, ZERO));
                self.count(length.within(LENGTHS), 0, &mut |this, index| {
                    let (item, mut own) =
                        (this.element(&list, index, &ty)?, vec![ZERO; element.bits().div_ceil(64).max(1)]);
                    this.encode(element, 0, &item, &ty, &mut own)?;
                    let (address, shift) = this.element_place(buffer, at % 64, stride, index);
                    for (word, bits) in own.into_iter().enumerate() {
                        let (before, bits) = (this.load(address, 8 * word, 8, Interval::ALL), this.left(bits, shift));
                        let after = this.or(before, bits);
                        this.store(address, 8 * word, 8, after);
                    }
                    Ok(())
                })?;
                for word in 0..count {
                    let bits = self.load(buffer, 8 * word, 8, Interval::ALL);
                    self.write_field(words, at / 64 * 64 + 64 * word, bits);
                }
            }
        }
        Ok(())
    }
}
