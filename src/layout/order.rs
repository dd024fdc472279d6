//! The order of values, read off their packed bits.

use super::{Codec, Field, offsets};
use crate::diagnostic::Result;
use crate::limits;

/// A field of a state, and whether it holds a set.
pub type OrderingField = (Field, bool);

/// How many sets of these elements come before a set, in dictionary order.
fn rank_of_set(set: u64, field: Field) -> u64 {
    let Some(backwards) = set.reverse_bits().checked_shr(64 - field.bits as u32).filter(|_| set != 0) else { return 0 };
    field.mask() - backwards - ((1 << backwards.trailing_zeros()) - 1) + u64::from(set.count_ones())
}

impl Codec {
    /// Appends the fields that compare as the values do, the weightiest first. Gives whether there are such.
    pub fn ordering_fields(&self, at: usize, fields: &mut Vec<OrderingField>) -> bool {
        match self {
            Codec::Interned | Codec::Bits { most: 65.., .. } => false,
            Codec::Tuple(parts) => {
                parts.iter().zip(offsets(parts)).all(|(part, offset)| part.ordering_fields(at + offset, fields))
            }
            Codec::Optional(inner) => {
                fields.push((Field { at: at + inner.bits(), bits: 1 }, false));
                inner.ordering_fields(at, fields)
            }
            // The bits past the end are zero, so a list comes no later than any that starts with it.
            Codec::List { most, element, .. } => {
                let has_order = (0..*most).all(|index| element.ordering_fields(at + index * self.stride(), fields));
                fields.extend(self.length_field(at).map(|length| (length, false)));
                has_order
            }
            _ => {
                fields.push((Field { at, bits: self.bits() }, matches!(self, Codec::Bits { .. })));
                true
            }
        }
    }
}

/// Sorts the numbers of some states by these fields. `append` gives the words of one.
pub fn sort_states(rows: &mut Vec<u32>, fields: &[OrderingField], append: impl Fn(u32, &mut Vec<u64>)) -> Result<()> {
    let (mut words, mut free) = (Vec::<Vec<OrderingField>>::new(), 0);
    for &(field, is_set) in fields.iter().filter(|(field, _)| field.bits > 0) {
        match words.last_mut() {
            Some(word) if field.bits <= free => word.push((field, is_set)),
            _ => {
                words.push(vec![(field, is_set)]);
                free = 64;
            }
        }
        free -= field.bits;
    }
    limits::admit::<u64>(rows.len() * (words.len() + 3))?;
    let (mut state, mut later, mut keys) = (Vec::new(), Vec::new(), Vec::with_capacity(rows.len()));
    for (&row, place) in rows.iter().zip(0u32..) {
        state.clear();
        append(row, &mut state);
        let mut key = words.iter().map(|fields| {
            fields.iter().fold(0u64, |key, &(field, is_set)| {
                let number = field.read(&state);
                key.wrapping_shl(field.bits as u32) | if is_set { rank_of_set(number, field) } else { number }
            })
        });
        keys.push((key.next().unwrap_or(0), place, row));
        later.extend(key);
    }
    let width = words.len().saturating_sub(1);
    let rest = |place: u32| &later[place as usize * width..][..width];
    keys.sort_unstable_by_key(|&(first, ..)| first);
    keys.chunk_by_mut(|a, b| a.0 == b.0).for_each(|tied| tied.sort_unstable_by_key(|&(_, place, _)| rest(place)));
    *rows = keys.into_iter().map(|(.., row)| row).collect();
    Ok(())
}
