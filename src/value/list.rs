//! Lists. Scalars are stored unboxed, many tuples field by field, many short rows end to end, and a range is never built.

use super::{Path, Value};
use crate::diagnostic::Result;
use crate::limits;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

/// A list of tuples that grows to this length is stored in columns, and one of rows end to end.
pub const MANY_TUPLES: usize = 256;
/// Reading a row copies it, so a longer one is stored by itself.
const SHORT_ROW: usize = 16;

/// What the bytes of [`List::Bytes`] stand for.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Small {
    Char,
    Bool,
    Int,
}

impl Small {
    #[inline]
    pub fn value(self, byte: u8) -> Value {
        match self {
            Small::Char => Value::Char(byte as char),
            Small::Bool => Value::Bool(byte != 0),
            Small::Int => Value::Int(byte.into()),
        }
    }

    #[inline]
    pub fn of(value: &Value) -> Option<(Small, u8)> {
        match *value {
            Value::Char(c) => Some((Small::Char, u8::try_from(c).ok()?)),
            Value::Bool(b) => Some((Small::Bool, b.into())),
            Value::Int(n) => Some((Small::Int, u8::try_from(n).ok()?)),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub enum List {
    /// Both ends are included.
    Range(i64, i64),
    Bytes(Small, Vec<u8>),
    Ints(Vec<i64>),
    /// A long column of the input, in half the room.
    Shorts(Vec<i32>),
    Values(Vec<Value>),
    /// Tuples, as a list for each field.
    Columns(Vec<Arc<List>>),
    /// Lists of this many ints or chars each, end to end.
    Rows(Arc<List>, usize),
    /// A stretch of a longer list.
    Part(Arc<List>, Range<usize>),
    /// The moves of a path.
    Moves(Arc<Path>),
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn ends_of<T: Copy + Ord>(ints: &[T]) -> Option<(T, T)> {
    let (mut low, mut high) = (*ints.first()?, ints[0]);
    for &n in ints {
        (low, high) = (low.min(n), high.max(n));
    }
    Some((low, high))
}

/// The length of a short list of ints or of a short string, and whether it is a string.
fn row_form(row: &Value) -> Option<(usize, bool)> {
    let Value::List(row) = row else { return None };
    let is_string = match **row {
        List::Ints(_) | List::Bytes(Small::Int, _) => false,
        List::Bytes(Small::Char, _) => true,
        _ => return None,
    };
    (1..=SHORT_ROW).contains(&row.len()).then(|| (row.len(), is_string))
}

impl Default for List {
    fn default() -> List {
        List::Values(Vec::new())
    }
}

impl List {
    pub fn columns(columns: impl IntoIterator<Item = List>) -> List {
        List::Columns(columns.into_iter().map(Arc::new).collect())
    }

    pub fn text(text: &str) -> List {
        if text.is_ascii() {
            List::Bytes(Small::Char, text.into())
        } else {
            List::Values(text.chars().map(Value::Char).collect())
        }
    }

    pub fn collect(values: impl IntoIterator<Item = Value>) -> Result<List> {
        let mut list = List::default();
        list.extend(values)?;
        Ok(list)
    }

    /// The values, in the tightest storage that holds them.
    pub fn packed(values: Vec<Value>) -> List {
        let kind = values.first().and_then(Small::of).map(|(kind, _)| kind);
        let bytes = values.iter().map(|value| Small::of(value).map(|(_, byte)| byte)).collect::<Option<Vec<u8>>>();
        match kind.zip(bytes) {
            Some((kind, bytes)) => List::Bytes(kind, bytes),
            None if !values.is_empty() && values.iter().all(|value| matches!(value, Value::Int(_))) => {
                List::Ints(values.iter().map(Value::int).collect())
            }
            None => List::Values(values),
        }
    }

    pub fn filled(value: &Value, count: usize) -> Result<List> {
        Ok(match (Small::of(value), value) {
            (Some((kind, byte)), _) => List::Bytes(kind, limits::filled(byte, count)?),
            (_, Value::Int(n)) => List::Ints(limits::filled(*n, count)?),
            _ => List::Values(limits::filled(value.clone(), count)?),
        })
    }

    #[inline]
    pub fn len(&self) -> usize {
        match self {
            List::Range(first, last) if first > last => 0,
            List::Range(first, last) => (last.abs_diff(*first) as usize).saturating_add(1),
            List::Bytes(_, bytes) => bytes.len(),
            List::Ints(ints) => ints.len(),
            List::Values(values) => values.len(),
            _ => self.derived_len(),
        }
    }

    fn derived_len(&self) -> usize {
        match self {
            List::Columns(columns) => columns[0].len(),
            List::Rows(flat, width) => flat.len() / width,
            List::Shorts(shorts) => shorts.len(),
            List::Part(_, places) => places.len(),
            List::Moves(path) => path.route().moves(),
            _ => self.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The element at an index below the length.
    #[inline]
    pub fn at(&self, index: usize) -> Value {
        match self {
            List::Range(first, _) => Value::Int(first.wrapping_add(index as i64)),
            List::Bytes(kind, bytes) => kind.value(bytes[index]),
            List::Ints(ints) => Value::Int(ints[index]),
            List::Values(values) => values[index].clone(),
            _ => self.derived_at(index),
        }
    }

    fn derived_at(&self, index: usize) -> Value {
        match self {
            List::Columns(columns) => Value::Tuple(columns.iter().map(|column| column.at(index)).collect()),
            List::Rows(flat, width) => flat.slice(index * width..(index + 1) * width).into(),
            List::Shorts(shorts) => Value::Int(shorts[index].into()),
            List::Part(whole, places) => whole.at(places.start + index),
            List::Moves(path) => Value::Move(path.clone(), index),
            _ => self.at(index),
        }
    }

    /// Compares an element with a value, without building it.
    pub fn compare_at(&self, index: usize, value: &Value) -> Ordering {
        match self {
            List::Values(values) => values[index].cmp(value),
            List::Columns(columns) if !value.is_none() => {
                let mut fields =
                    columns.iter().zip(value.fields()).map(|(column, field)| column.compare_at(index, field));
                fields.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
            }
            List::Rows(flat, width)
                if let (List::Bytes(_, flat), Value::List(row)) = (&**flat, value)
                    && let List::Bytes(_, row) = &**row =>
            {
                flat[index * width..][..*width].cmp(row)
            }
            _ => self.at(index).cmp(value),
        }
    }

    /// The elements at some places.
    pub fn gathered(&self, places: impl ExactSizeIterator<Item = usize> + Clone) -> List {
        match self {
            _ if places.len() == 0 => List::default(),
            List::Bytes(kind, bytes) => List::Bytes(*kind, places.map(|place| bytes[place]).collect()),
            List::Ints(ints) => List::Ints(places.map(|place| ints[place]).collect()),
            List::Shorts(shorts) if places.len() < MANY_TUPLES => {
                List::Ints(places.map(|place| shorts[place].into()).collect())
            }
            List::Shorts(shorts) => List::Shorts(places.map(|place| shorts[place]).collect()),
            List::Rows(flat, width) if let (List::Bytes(kind, bytes), MANY_TUPLES..) = (&**flat, places.len()) => {
                let bytes = places.flat_map(|place| &bytes[place * width..][..*width]).copied().collect();
                List::Rows(List::Bytes(*kind, bytes).into(), *width)
            }
            List::Columns(columns) => List::columns(columns.iter().map(|column| column.gathered(places.clone()))),
            _ => List::packed(places.map(|place| self.at(place)).collect()),
        }
    }

    /// One field of each element, which must be a tuple.
    pub fn column(&self, field: usize) -> Arc<List> {
        match self {
            List::Columns(columns) => columns[field].clone(),
            _ => List::packed(self.iter().map(|tuple| tuple.fields()[field].clone()).collect()).into(),
        }
    }

    /// The least and the greatest of the scalars in the list.
    pub fn ends(&self) -> Option<(i64, i64)> {
        let widen = |(low, high): (i64, i64), n: i64| (low.min(n), high.max(n));
        let (low, high) = match self {
            List::Range(first, last) => (*first, *last),
            List::Bytes(_, bytes) => {
                (bytes.iter().copied().reduce(u8::min)?.into(), bytes.iter().copied().fold(0, u8::max).into())
            }
            List::Ints(ints) => ends_of(ints)?,
            List::Shorts(shorts) => ends_of(shorts).map(|(low, high)| (low.into(), high.into()))?,
            _ => self.iter().filter_map(|value| value.scalar()).fold((i64::MAX, i64::MIN), widen),
        };
        (low <= high).then_some((low, high))
    }

    /// `index` as a place in this list, if it is one.
    #[inline]
    pub fn place(&self, index: i64) -> Option<usize> {
        usize::try_from(index).ok().filter(|&index| index < self.len())
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Value> + ExactSizeIterator {
        (0..self.len()).map(|index| self.at(index))
    }

    pub fn position(&self, value: &Value) -> Option<usize> {
        match self {
            List::Range(first, last) => {
                value.scalar().filter(|n| (*first..=*last).contains(n)).map(|n| n.abs_diff(*first) as usize)
            }
            List::Bytes(_, bytes) => memchr::memchr(Small::of(value)?.1, bytes),
            List::Ints(ints) => value.scalar().and_then(|n| ints.iter().position(|&other| other == n)),
            List::Values(values) => values.iter().position(|other| other == value),
            _ => (0..self.len()).find(|&index| self.compare_at(index, value).is_eq()),
        }
    }

    /// The place of `value` in this list, which must ascend.
    pub fn rank(&self, value: &Value) -> Option<usize> {
        match self {
            List::Values(values) => values.binary_search(value).ok(),
            List::Ints(ints) => ints.binary_search(&value.scalar()?).ok(),
            List::Range(..) | List::Bytes(..) => self.position(value),
            _ => {
                let (mut low, mut high) = (0, self.len());
                while low < high {
                    let middle = low.midpoint(high);
                    if self.compare_at(middle, value).is_lt() { low = middle + 1 } else { high = middle }
                }
                (low < self.len() && self.compare_at(low, value).is_eq()).then_some(low)
            }
        }
    }

    /// The numbers of a list of scalars.
    pub fn ints(&self) -> Cow<'_, [i64]> {
        match self {
            List::Ints(ints) => ints.into(),
            List::Shorts(shorts) => shorts.iter().map(|&n| i64::from(n)).collect(),
            List::Bytes(_, bytes) => bytes.iter().map(|&n| i64::from(n)).collect(),
            _ => self.iter().map(|value| value.int()).collect(),
        }
    }

    /// The characters of a string.
    pub fn to_text(&self) -> String {
        self.iter().map(|c| if let Value::Char(c) = c { c } else { char::REPLACEMENT_CHARACTER }).collect()
    }

    pub fn slice(&self, range: Range<usize>) -> List {
        match self {
            List::Range(..) if range.is_empty() => List::default(),
            List::Range(first, _) => {
                List::Range(first.wrapping_add(range.start as i64), first.wrapping_add(range.end as i64 - 1))
            }
            List::Bytes(kind, bytes) => List::Bytes(*kind, bytes[range].to_vec()),
            List::Ints(ints) => List::Ints(ints[range].to_vec()),
            _ => self.gathered(range),
        }
    }

    pub fn truncate(&mut self, length: usize) {
        match self {
            List::Range(..) | List::Moves(_) => *self = self.slice(0..length),
            List::Shorts(shorts) => shorts.truncate(length),
            List::Columns(columns) => columns.iter_mut().for_each(|column| Arc::make_mut(column).truncate(length)),
            List::Rows(flat, width) => Arc::make_mut(flat).truncate(length.saturating_mul(*width)),
            List::Part(_, places) => places.end = places.end.min(places.start + length),
            List::Bytes(_, bytes) => bytes.truncate(length),
            List::Ints(ints) => ints.truncate(length),
            List::Values(values) => values.truncate(length),
        }
    }

    #[inline]
    pub fn push(&mut self, value: Value) -> Result<()> {
        match (&mut *self, &value) {
            (List::Ints(ints), Value::Int(n)) => return limits::push(ints, *n),
            (List::Values(values), _) if ![0, MANY_TUPLES].contains(&values.len()) => {
                return limits::push(values, value);
            }
            (List::Bytes(kind, bytes), _) => match Small::of(&value) {
                Some((found, byte)) if found == *kind => return limits::push(bytes, byte),
                _ => {}
            },
            _ => {}
        }
        self.push_unlike(value)
    }

    fn push_unlike(&mut self, value: Value) -> Result<()> {
        let is_tuple = |value: &Value| matches!(value, Value::Tuple(fields) if !fields.is_empty());
        match (&mut *self, &value) {
            (List::Columns(columns), Value::Tuple(fields)) if columns.len() == fields.len() => {
                return columns
                    .iter_mut()
                    .zip(fields.iter())
                    .try_for_each(|(column, field)| Arc::make_mut(column).push(field.clone()));
            }
            (List::Shorts(shorts), &Value::Int(n)) if let Ok(n) = i32::try_from(n) => return limits::push(shorts, n),
            (List::Rows(flat, width), Value::List(row))
                if row_form(&value) == Some((*width, matches!(**flat, List::Bytes(..)))) =>
            {
                return Arc::make_mut(flat).append(row);
            }
            (List::Values(rows), _)
                if let Some(form @ (width, is_string)) = row_form(&value)
                    && !rows.is_empty()
                    && rows.iter().all(|row| row_form(row) == Some(form)) =>
            {
                let mut flat = if is_string { List::Bytes(Small::Char, Vec::new()) } else { List::Ints(Vec::new()) };
                rows.iter().try_for_each(|row| flat.append(row.list()))?;
                *self = List::Rows(flat.into(), width);
            }
            (list, _) if list.is_empty() => return List::filled(&value, 1).map(|list| *self = list),
            (List::Values(values), _) if !is_tuple(&value) || !values.iter().all(is_tuple) => {
                return limits::push(values, value);
            }
            (List::Values(values), _) => {
                let column = |field: usize| List::collect(values.iter().map(|tuple| tuple.fields()[field].clone()));
                *self = List::columns((0..value.fields().len()).map(column).collect::<Result<Vec<_>>>()?);
            }
            _ => self.widen(&value)?,
        }
        self.push(value)
    }

    pub fn extend(&mut self, values: impl IntoIterator<Item = Value>) -> Result<()> {
        let values = values.into_iter();
        limits::collection_size(self.len() as u128 + values.size_hint().0 as u128)?;
        for (count, value) in values.enumerate() {
            if count % 4096 == 4095 {
                limits::poll()?;
            }
            self.push(value)?;
        }
        Ok(())
    }

    pub fn append(&mut self, other: &List) -> Result<()> {
        match (&mut *self, other) {
            (List::Bytes(kind, bytes), List::Bytes(other_kind, more)) if kind == other_kind => {
                limits::collection_size((bytes.len() + more.len()) as u128)?;
                limits::reserve(bytes, more.len())?;
                bytes.extend_from_slice(more);
                Ok(())
            }
            (List::Ints(ints), List::Ints(more)) => {
                limits::collection_size((ints.len() + more.len()) as u128)?;
                limits::reserve(ints, more.len()).map(|()| ints.extend_from_slice(more))
            }
            (List::Columns(columns), List::Columns(more)) => {
                columns.iter_mut().zip(more).try_for_each(|(column, more)| Arc::make_mut(column).append(more))
            }
            _ => self.extend(other.iter()),
        }
    }

    /// Appends the elements of any collection.
    pub fn append_all(&mut self, collection: &Value) -> Result<()> {
        let Value::List(other) = collection else { return self.extend(collection.iter()) };
        if let (true, List::Bytes(..) | List::Ints(_)) = (self.is_empty() && !other.is_empty(), &**other) {
            *self = other.slice(0..0);
        }
        self.append(other)
    }

    /// Appends ints to a column, which they keep in 32 bits if they can.
    pub fn extend_column(&mut self, more: impl ExactSizeIterator<Item = i64> + Clone) -> Result<()> {
        let fit = |(low, high): (i64, i64)| i32::try_from(low).and(i32::try_from(high)).is_ok();
        let ends = more.clone().fold((0, 0), |(low, high), n| (n.min(low), n.max(high)));
        match self {
            List::Ints(ints) if ints.len() <= 2 * MANY_TUPLES && fit(ends) && ends_of(ints).is_some_and(fit) => {
                *self = List::Shorts(ints.iter().copied().chain(more).map(|n| n as i32).collect());
                Ok(())
            }
            List::Ints(ints) => limits::reserve(ints, more.len()).map(|()| ints.extend(more)),
            List::Shorts(shorts) if fit(ends) => {
                limits::reserve(shorts, more.len()).map(|()| shorts.extend(more.map(|n| n as i32)))
            }
            _ => self.extend(more.map(Value::Int)),
        }
    }

    pub fn store(&mut self, index: usize, value: Value) -> Result<()> {
        match (&mut *self, Small::of(&value), &value) {
            (List::Bytes(kind, bytes), Some((found, byte)), _) if found == *kind => bytes[index] = byte,
            (List::Ints(ints), _, Value::Int(n)) => ints[index] = *n,
            (List::Values(values), ..) => values[index] = value,
            _ => {
                self.widen(&value)?;
                self.store(index, value)?;
            }
        }
        Ok(())
    }

    /// Moves an element out, to be changed in place and stored again.
    pub fn take(&mut self, index: usize) -> Value {
        match self {
            List::Values(values) => std::mem::take(&mut values[index]),
            _ => self.at(index),
        }
    }

    /// Changes to a storage that can also hold `value`.
    #[cold]
    fn widen(&mut self, value: &Value) -> Result<()> {
        let length = limits::collection_size(self.len() as u128)?;
        *self = if matches!(value, Value::Int(_))
            && matches!(self, List::Range(..) | List::Bytes(Small::Int, _) | List::Shorts(_))
        {
            limits::admit::<i64>(length)?;
            List::Ints(self.iter().map(|n| n.int()).collect())
        } else {
            limits::admit::<Value>(length)?;
            List::Values(self.iter().collect())
        };
        Ok(())
    }

    pub fn compare(&self, other: &List) -> Ordering {
        match (self, other) {
            // Some C libraries take a hundred times as long to compare nothing at an address that is not mapped.
            (List::Bytes(_, a), List::Bytes(_, b)) if a.is_empty() || b.is_empty() => a.len().cmp(&b.len()),
            (List::Bytes(_, a), List::Bytes(_, b)) => a.cmp(b),
            (List::Ints(a), List::Ints(b)) => a.cmp(b),
            (List::Values(a), List::Values(b)) => a.cmp(b),
            (List::Range(a, _), List::Range(b, _)) if a == b => self.len().cmp(&other.len()),
            _ => self.iter().cmp(other.iter()),
        }
    }

    pub(super) fn is_surely(&self, other: &List) -> bool {
        const SHORT: usize = 16;
        match (self, other) {
            (List::Range(a, b), List::Range(c, d)) => (a, b) == (c, d),
            _ => {
                self.len() == other.len()
                    && self.len() <= SHORT
                    && self.iter().zip(other.iter()).all(|(a, b)| a.is_surely(&b))
            }
        }
    }
}
