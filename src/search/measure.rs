//! How far a state has come, read off its words.

use crate::layout::Field;

/// A field whose number, or number of set bits, only rises or only falls.
#[derive(Debug, Clone)]
pub struct Measure {
    pub field: Field,
    pub is_set: bool,
    pub rises: bool,
}

#[inline]
pub fn progress(measures: &[Measure], state: &[u64]) -> i128 {
    let part = |measure: &Measure| {
        let bits = measure.field.read(state);
        let size = if measure.is_set { bits.count_ones().into() } else { i128::from(bits) };
        if measure.rises { size } else { -size }
    };
    measures.iter().map(part).sum()
}

/// Sets `levels` to the [`progress`] of the state at the start of each row, which must fit in an int. Taking a measure
/// at a time keeps the loops free of branches.
#[multiversion::multiversion(targets("x86_64+avx2+popcnt"))]
pub fn progress_of_each(measures: &[Measure], rows: &[u64], stride: usize, levels: &mut Vec<i64>) {
    levels.clear();
    levels.resize(rows.len() / stride, 0);
    for &Measure { field, is_set, rises } in measures.iter().filter(|measure| measure.field.bits > 0) {
        let (sign, mask) = (if rises { 1 } else { -1 }, field.mask());
        for (place, level) in levels.iter_mut().enumerate() {
            let bits = rows[place * stride + field.at / 64] >> (field.at % 64) & mask;
            *level += sign * if is_set { bits.count_ones().into() } else { bits as i64 };
        }
    }
}
