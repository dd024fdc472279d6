//! `sorted` of a short list, with no branch: each element becomes one number, and those go through a sorting network.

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

fn is_flat(codec: &Codec) -> bool {
    match codec {
        Codec::Tuple(parts) => parts.iter().all(is_flat),
        other => matches!(other, Codec::Int { .. }),
    }
}

impl Compiler<'_> {
    pub fn sorted(&mut self, value: &Val, ty: &Type) -> Flow<Option<Val>> {
        if matches!(value, Val::Boxed(_) | Val::Bits(..)) {
            return Ok(None);
        }
        let ((list, length), element) = (self.open(value, ty)?, element_of(ty));
        let codec = self.codec_of_elements(&list, &element)?;
        let fits = |codec: &Codec| is_flat(codec) && (codec.bits() < 63 || element.is_scalar());
        let (Some(codec), most @ ..=MOST_ITEMS) = (codec.filter(fits), length.range.high as usize) else {
            return Ok(None);
        };
        let key = |place: usize| {
            let is_there = self.compare(IntCC::SignedLessThan, place.into(), length);
            let mut key = |this: &mut Self| {
                let item = this.element(&list, place.into(), &element)?;
                if element.is_scalar() { this.num(&item, &element) } else { this.key_of(&codec, &item, &element, ZERO) }
                    .map(Val::Num)
            };
            let key = self.either(is_there, &mut key, &Val::int(i64::MAX), &Type::Int)?;
            self.num(&key, &Type::Int)
        };
        let mut keys = (0..most).map(key).collect::<Flow<Vec<_>>>()?;
        for (a, b) in network(most) {
            (keys[a], keys[b]) = (self.extreme(Op::Min, keys[a], keys[b]), self.extreme(Op::Max, keys[a], keys[b]));
        }
        let items = Val::Items(
            keys.into_iter()
                .map(|key| match codec {
                    Codec::Int { low, high, .. } => Val::Num(key.within(Interval::new(low, high))),
                    _ => self.element_of_key(&codec, key, &mut codec.bits()),
                })
                .collect(),
        );
        if length.known().is_some() {
            return Ok(Some(items));
        }
        let form = Self::stored_form(self.element_form(&items, &element)?, length.range, true);
        Ok(Some(Val::Stored(Stored { length, ..self.copy(&items, &form, ZERO, &Type::list(element))? })))
    }

    /// `above`, followed by the bits of a tuple's scalars.
    fn key_of(&mut self, codec: &Codec, value: &Val, ty: &Type, above: Num) -> Flow<Num> {
        if let Codec::Tuple(codecs) = codec {
            let mut parts = self.parts(value, ty)?.into_iter().zip(codecs).zip(ty.fields());
            return parts.try_fold(above, |above, ((part, codec), ty)| self.key_of(codec, &part, ty, above));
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
            Codec::Int { low, high, .. } => {
                *left -= codec.bits();
                let own = self.extract(key, (*left).into(), codec.bits());
                Val::Num(self.plus(own, Num::constant(low)).within(Interval::new(low, high)))
            }
            _ => Val::Unset,
        }
    }
}
