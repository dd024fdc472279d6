//! `sorted`. Each element becomes one number, and those of a short list go through a sorting network, with no branch.

use super::compiler::{Compiler, Flow};
use super::lists::MOST_ITEMS;
use super::numbers::ZERO;
use super::val::{Num, Stored, Val, element_of};
use crate::analysis::Interval;
use crate::layout::Codec;
use crate::library::Op;
use crate::types::Type;
use cranelift_codegen::ir::condcodes::IntCC;

/// The pairs of places that Batcher's odd-even merge sort puts in order, one after another.
fn network(length: usize) -> Vec<(usize, usize)> {
    let mut pairs = Vec::new();
    for run in (0..).map(|level| 1 << level).take_while(|&run| run < length) {
        for gap in std::iter::successors(Some(run), |&gap| (gap > 1).then_some(gap / 2)) {
            let firsts = (gap % run..length - gap).step_by(2 * gap).flat_map(|first| first..first + gap);
            let all = firsts.map(|first| (first, first + gap));
            pairs.extend(all.filter(|&(a, b)| b < length && a / (2 * run) == b / (2 * run)));
        }
    }
    pairs
}

/// # Safety
/// There must be so many words at `keys`, which nothing else refers to.
unsafe extern "C" fn sort(keys: *mut i64, count: usize) -> usize {
    // SAFETY: as above.
    unsafe { std::slice::from_raw_parts_mut(keys, count) }.sort_unstable();
    count
}

fn is_flat(codec: &Codec) -> bool {
    match codec {
        Codec::Tuple(parts) => parts.iter().all(is_flat),
        Codec::List { least, most, element, .. } => least == most && *most <= MOST_ITEMS && is_flat(element),
        other => matches!(other, Codec::Int { .. }),
    }
}

impl Compiler<'_> {
    pub fn sorted(&mut self, value: &Val, ty: &Type) -> Flow<Option<Val>> {
        if matches!(value, Val::Boxed(_)) {
            return Ok(None);
        }
        let ((list, length), element) = (self.open(value, ty)?, element_of(ty));
        if matches!(ty, Type::Set(_)) {
            return Ok(Some(list));
        }
        let fits = |codec: &Codec| is_flat(codec) && (codec.bits() < 63 || element.is_scalar());
        let Some(codec) = self.codec_of_elements(&list, &element)?.filter(fits) else { return Ok(None) };
        match length.range.high as usize {
            ..=MOST_ITEMS => self.sorted_by_network((&list, length), &codec, &element),
            _ => self.sorted_in_memory((&list, length), &codec, &element),
        }
        .map(Some)
    }

    fn sorted_by_network(&mut self, (list, length): (&Val, Num), codec: &Codec, ty: &Type) -> Flow {
        let key = |place: usize| {
            let is_there = self.compare(IntCC::SignedLessThan, place.into(), length);
            let mut key = |this: &mut Self| this.key_at(list, place.into(), codec, ty).map(Val::Num);
            let key = self.either(is_there, &mut key, &Val::int(i64::MAX), &Type::Int)?;
            self.num(&key, &Type::Int)
        };
        let mut keys = (0..length.range.high as usize).map(key).collect::<Flow<Vec<_>>>()?;
        for (a, b) in network(keys.len()) {
            (keys[a], keys[b]) = (self.extreme(Op::Min, keys[a], keys[b]), self.extreme(Op::Max, keys[a], keys[b]));
        }
        let items = Val::Items(keys.into_iter().map(|key| self.with_key(codec, key)).collect());
        if length.known().is_some() {
            return Ok(items);
        }
        let form = Self::stored_form(self.element_form(&items, ty)?, length.range, true);
        Ok(Val::Stored(Stored { length, ..self.copy(&items, &form, ZERO, &Type::list(ty.clone()))? }))
    }

    fn sorted_in_memory(&mut self, (list, length): (&Val, Num), codec: &Codec, ty: &Type) -> Flow {
        let keys = self.new_list(Val::Num(Num { register: None, range: Interval::ALL }), length)?;
        self.count(length, 0, &mut |this, place| {
            let key = this.key_at(list, place, codec, ty)?;
            this.write(&keys, place, &Val::Num(key), &Type::Int)
        })?;
        self.call_routine(sort as *const (), [keys.address, length]);
        let any_key = self.blank(&keys.element).leaves()[0];
        let form = self.with_key(codec, any_key);
        let sorted = self.new_list(form, length)?;
        self.count(length, 0, &mut |this, place| {
            let key = this.element(&Val::Stored(keys.clone()), place, &Type::Int)?.leaves()[0];
            let item = this.with_key(codec, key);
            this.write(&sorted, place, &item, ty)
        })?;
        Ok(Val::Stored(sorted))
    }

    fn key_at(&mut self, list: &Val, place: Num, codec: &Codec, ty: &Type) -> Flow<Num> {
        let item = self.element(list, place, ty)?;
        if ty.is_scalar() { self.num(&item, ty) } else { self.key_of(codec, &item, ty, ZERO) }
    }

    fn with_key(&mut self, codec: &Codec, key: Num) -> Val {
        match *codec {
            Codec::Int { low, high, .. } => Val::Num(key.within(Interval::new(low, high))),
            _ => self.element_of_key(codec, key, &mut codec.bits()),
        }
    }

    /// `above`, followed by the bits of a value's scalars.
    fn key_of(&mut self, codec: &Codec, value: &Val, ty: &Type, above: Num) -> Flow<Num> {
        if let Codec::Tuple(codecs) = codec {
            let mut parts = self.parts(value, ty)?.into_iter().zip(codecs).zip(ty.fields());
            return parts.try_fold(above, |above, ((part, codec), ty)| self.key_of(codec, &part, ty, above));
        }
        if let Codec::List { most, element: codec, .. } = codec {
            let (list, element) = (self.open(value, ty)?.0, element_of(ty));
            let items = self.items(&list, *most, &element)?;
            return items.iter().try_fold(above, |above, item| self.key_of(codec, item, &element, above));
        }
        let (&Codec::Int { low, high, .. }, n) = (codec, self.num(value, ty)?) else { return self.fail() };
        let (above, own) =
            (self.left(above, codec.bits().into()), self.minus(n.within(Interval::new(low, high)), Num::constant(low)));
        Ok(self.or(above, own))
    }

    /// `left` is how many bits of the key are still to be read.
    fn element_of_key(&mut self, codec: &Codec, key: Num, left: &mut usize) -> Val {
        match *codec {
            Codec::Tuple(ref parts) => {
                Val::Tuple(parts.iter().map(|part| self.element_of_key(part, key, left)).collect())
            }
            Codec::List { most, ref element, .. } => {
                Val::Items((0..most).map(|_| self.element_of_key(element, key, left)).collect())
            }
            Codec::Int { low, high, .. } => {
                *left -= codec.bits();
                let own = self.extract(key, (*left).into(), codec.bits());
                Val::Num(self.plus(own, Num::constant(low)).within(Interval::new(low, high)))
            }
            _ => Val::Unset,
        }
    }
}
