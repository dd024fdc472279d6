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
