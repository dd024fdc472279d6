//! How one value is packed. A codec of at most 64 bits lies within a word; a larger one takes whole words.

use super::Frame;
use crate::types::Type;
use crate::value::{Extent, Value};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Scalar {
    Int,
    Char,
    Bool,
}

impl Scalar {
    pub fn of(ty: &Type) -> Option<Scalar> {
        match ty {
            Type::Int | Type::Player => Some(Scalar::Int),
            Type::Char => Some(Scalar::Char),
            Type::Bool => Some(Scalar::Bool),
            _ => None,
        }
    }

    #[inline]
    pub fn value(self, number: i64) -> Value {
        match self {
            Scalar::Int => Value::Int(number),
            Scalar::Char => Value::Char(char::from_u32(number as u32).unwrap_or_default()),
            Scalar::Bool => Value::Bool(number != 0),
        }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Codec {
    /// The distance from `low`.
    Int {
        low: i64,
        high: i64,
        kind: Scalar,
    },
    /// The rank in a universe of at most `most` values.
    Member {
        universe: usize,
        most: usize,
    },
    Cell {
        universe: usize,
        frame: Frame,
    },
    /// A bit for each value of a universe.
    Bits {
        universe: usize,
        most: usize,
    },
    Tuple(Vec<Codec>),
    /// The value, then a bit that says it is there.
    Optional(Box<Codec>),
    /// The elements, then the length if it varies. With an extent, it is a grid.
    List {
        least: usize,
        most: usize,
        element: Box<Codec>,
        extent: Option<Extent>,
    },
    /// A number that the layout hands out when it first sees the value.
    Interned,
}

/// Some bits of one word of a state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Field {
    pub at: usize,
    pub bits: usize,
}

impl Field {
    pub fn mask(self) -> u64 {
        u64::MAX.checked_shr(64 - self.bits as u32).unwrap_or(0)
    }

    #[inline]
    pub fn read(self, words: &[u64]) -> u64 {
        if self.bits == 0 { 0 } else { words[self.at / 64] >> (self.at % 64) & self.mask() }
    }

    pub fn write(self, words: &mut [u64], number: u64) {
        set_bits(words, self.at, number);
    }
}

pub(super) fn set_bits(words: &mut [u64], at: usize, number: u64) {
    if number != 0 {
        words[at / 64] |= number << (at % 64);
    }
}

fn bits_for(largest: u64) -> usize {
    (u64::BITS - largest.leading_zeros()) as usize
}

fn whole(bits: usize) -> usize {
    if bits > 64 { bits.next_multiple_of(64) } else { bits }
}

/// Where something of `bits` goes when `used` bits are taken.
pub(super) fn place(used: usize, bits: usize) -> usize {
    if used % 64 + bits > 64 { used.next_multiple_of(64) } else { used }
}

/// The offset of each part of a tuple.
pub fn offsets(parts: &[Codec]) -> impl Iterator<Item = usize> {
    parts.iter().scan(0, |used, part| {
        let bits = part.bits();
        let at = place(*used, bits);
        *used = at + bits;
        Some(at)
    })
}

impl Codec {
    #[inline]
    pub fn bits(&self) -> usize {
        if let Codec::Int { low, high, .. } = self { bits_for(high.abs_diff(*low)) } else { self.compound_bits() }
    }

    fn compound_bits(&self) -> usize {
        whole(match self {
            Codec::Int { .. } => self.bits(),
            Codec::Member { most, .. } => bits_for(most.saturating_sub(1) as u64),
            Codec::Cell { frame, .. } => bits_for(frame.span(frame.0) as u64 - 1),
            Codec::Bits { most, .. } => *most,
            Codec::Tuple(parts) => parts.iter().map(Codec::bits).fold(0, |used, bits| place(used, bits) + bits),
            Codec::Optional(inner) => inner.bits() + 1,
            Codec::List { most, .. } => {
                self.length_field(0).map_or_else(|| most * self.stride(), |field| field.at + field.bits)
            }
            Codec::Interned => 32,
        })
    }

    /// The bits from one element of a list to the next.
    #[inline]
    pub fn stride(&self) -> usize {
        let Codec::List { least, most, element, .. } = self else { return 0 };
        let (bits, length) = (element.bits(), if least == most { 0 } else { bits_for(*most as u64) });
        if bits > 64 || bits * most + length <= 64 { bits } else { bits.next_power_of_two().max(8) }
    }

    #[inline]
    pub fn length_field(&self, at: usize) -> Option<Field> {
        let Codec::List { least, most, .. } = self else { return None };
        let bits = bits_for(*most as u64);
        (least != most).then(|| Field { at: at + place(most * self.stride(), bits), bits })
    }

    /// For a list of scalars that has one length and lies in one word: what packs such a list of bytes, if it fits.
    #[inline]
    pub fn byte_packer(&self) -> Option<impl Fn(&[u8]) -> Option<u64> + use<>> {
        let Codec::List { least, most, element, extent: None } = self else { return None };
        let Codec::Int { low, high, .. } = **element else { return None };
        let (length, span) = (*most, high.abs_diff(low));
        let bits = bits_for(span);
        (least == most && (1..=64).contains(&(bits * length))).then_some(move |bytes: &[u8]| {
            let (mut word, mut furthest) = (0u64, 0);
            for &byte in bytes.iter().rev() {
                let above = i64::from(byte).wrapping_sub(low) as u64;
                (word, furthest) = (word.wrapping_shl(bits as u32) | above, above.max(furthest));
            }
            (furthest <= span && bytes.len() == length).then_some(word)
        })
    }

    /// Whether it is a long list whose bytes in the state are its elements.
    pub fn is_bytes(&self) -> bool {
        matches!(self, Codec::List { element, .. } if matches!(**element, Codec::Int { low: 0, high: 255, .. }))
            && self.bits() > 64
    }

    /// Whether its bits mean something only in one layout.
    pub fn interns(&self) -> bool {
        match self {
            Codec::Tuple(parts) => parts.iter().any(Codec::interns),
            Codec::Optional(inner) | Codec::List { element: inner, .. } => inner.interns(),
            other => *other == Codec::Interned,
        }
    }

    /// Whether this can hold all that `wanted` does.
    pub fn covers(&self, wanted: &Codec) -> bool {
        match (self, wanted) {
            (Codec::Int { low, high, .. }, Codec::Int { low: l, high: h, .. }) => low <= l && h <= high,
            (Codec::Member { universe, most }, Codec::Member { universe: u, most: m })
            | (Codec::Bits { universe, most }, Codec::Bits { universe: u, most: m }) => universe == u && m <= most,
            (Codec::Cell { universe, frame }, Codec::Cell { universe: u, frame: f }) => {
                universe == u && frame.0.sizes.iter().zip(f.0.sizes).all(|(&room, size)| size <= room)
            }
            (Codec::Tuple(parts), Codec::Tuple(others)) => {
                parts.iter().zip(others).all(|(part, other)| part.covers(other))
            }
            (Codec::Optional(inner), Codec::Optional(other)) => inner.covers(other),
            (
                Codec::List { least, most, element, extent },
                Codec::List { least: l, most: m, element: e, extent: x },
            ) => least <= l && m <= most && extent == x && element.covers(e),
            _ => self == wanted,
        }
    }

    /// A codec that covers both, with room to grow where they differ.
    pub fn widened(&self, wanted: &Codec) -> Option<Codec> {
        let grown = |old: usize, new: usize| if new > old { new.max(old + old / 2) } else { old };
        Some(match (self, wanted) {
            _ if self.covers(wanted) => self.clone(),
            (&Codec::Int { low, high, kind }, &Codec::Int { low: l, high: h, .. }) => {
                let low =
                    if l < low { l.min(low.saturating_sub_unsigned(high.abs_diff(low))).max(l.min(0)) } else { low };
                let span = Field { at: 0, bits: bits_for(high.max(h).abs_diff(low)) }.mask();
                Codec::Int { low, high: low.saturating_add_unsigned(span), kind }
            }
            (&Codec::Member { universe, .. }, &Codec::Member { universe: u, most }) if universe == u => {
                Codec::Member { universe, most: most.next_power_of_two() }
            }
            (&Codec::Bits { universe, most: old }, &Codec::Bits { universe: u, most }) if universe == u => {
                Codec::Bits {
                    universe,
                    most: if most > 24 { grown(old, most).min(most.next_multiple_of(64)) } else { most },
                }
            }
            (&Codec::Cell { universe, frame }, &Codec::Cell { universe: u, frame: f }) if universe == u => {
                let sizes = std::array::from_fn(|axis| grown(frame.0.sizes[axis], f.0.sizes[axis]));
                Codec::Cell { universe, frame: Frame(Extent { sizes, ..f.0 }) }
            }
            (Codec::Tuple(parts), Codec::Tuple(others)) => {
                Codec::Tuple(parts.iter().zip(others).map(|(part, other)| part.widened(other)).collect::<Option<_>>()?)
            }
            (Codec::Optional(inner), Codec::Optional(other)) => Codec::Optional(Box::new(inner.widened(other)?)),
            (
                Codec::List { least, most, element, extent },
                Codec::List { least: l, most: m, element: e, extent: x },
            ) if extent == x => {
                let least = if (least, most) == (l, m) { *least } else { 0 };
                Codec::List { least, most: grown(*most, *m), element: Box::new(element.widened(e)?), extent: *extent }
            }
            _ => return None,
        })
    }
}
