//! A list of numbers that takes no room while they are all the same, and a byte each while they are small.

use super::Found;
use crate::limits;

pub enum Column {
    /// The number, and how often it comes.
    Same(i64, usize),
    Bytes(Vec<u8>),
    Words(Vec<i64>),
}

impl Default for Column {
    fn default() -> Column {
        Column::Same(0, 0)
    }
}

impl Column {
    #[inline]
    pub fn at(&self, place: usize) -> i64 {
        match self {
            Column::Same(n, _) => *n,
            Column::Bytes(bytes) => bytes[place].into(),
            Column::Words(words) => words[place],
        }
    }

    /// The number that they all are, if there is one.
    pub fn single(&self) -> Option<i64> {
        if let Column::Same(n, _) = self { Some(*n) } else { None }
    }

    pub fn has_negative(&self) -> bool {
        match self {
            Column::Same(n, _) => *n < 0,
            Column::Bytes(_) => false,
            Column::Words(words) => words.iter().any(|&n| n < 0),
        }
    }

    pub fn extend(&mut self, more: impl ExactSizeIterator<Item = i64> + Clone) -> Found<()> {
        let are_bytes = || more.clone().fold(0, |all, n| all | n) as u64 <= u8::MAX.into();
        match self {
            Column::Same(same, count) => {
                *same = more.clone().next().filter(|_| *count == 0).unwrap_or(*same);
                if more.clone().all(|n| n == *same) {
                    *count += more.len();
                    return Ok(());
                }
                *self = match u8::try_from(*same) {
                    Ok(byte) => Column::Bytes(limits::filled(byte, *count)?),
                    Err(_) => Column::Words(limits::filled(*same, *count)?),
                };
                return self.extend(more);
            }
            Column::Bytes(bytes) if are_bytes() => {
                limits::reserve(bytes, more.len())?;
                bytes.extend(more.map(|n| n as u8));
            }
            Column::Bytes(bytes) => {
                limits::admit::<i64>(bytes.len() + more.len())?;
                *self = Column::Words(bytes.iter().map(|&byte| byte.into()).chain(more).collect());
            }
            Column::Words(words) => {
                limits::reserve(words, more.len())?;
                words.extend(more);
            }
        }
        Ok(())
    }
}
