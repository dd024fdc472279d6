//! Long lists of scalars, short words or tuples of them, as plain numbers. Those are sorted and found without building
//! any value.

use super::{List, MANY_TUPLES, Small, Value};
use crate::diagnostic::Result;
use crate::limits;
use std::borrow::Cow;

/// A column for each scalar of an element, the weightiest first.
pub struct Keys<'l> {
    pub columns: Vec<Cow<'l, [i64]>>,
    /// The least and the greatest of each.
    pub sides: Vec<(i64, i64)>,
}

/// A number that compares as a short ASCII string does.
fn as_number(word: &List) -> Option<i64> {
    let letters = match word {
        List::Bytes(Small::Char, letters) if letters.len() <= 8 => letters,
        _ => return word.is_empty().then_some(0),
    };
    let mut placed = letters.iter().zip((0..64).step_by(8).rev());
    placed.try_fold(0, |all, (&letter, at)| (1..128).contains(&letter).then(|| all | i64::from(letter) << at))
}

fn append_scalars(value: &Value, all: &mut Vec<i64>) -> Option<()> {
    match value {
        Value::Tuple(parts) => parts.iter().try_for_each(|part| append_scalars(part, all)),
        Value::List(word) => as_number(word).map(|n| all.push(n)),
        _ => value.scalar().map(|n| all.push(n)),
    }
}

/// Lists the columns, unless one holds more than scalars.
fn scalar_columns<'l>(list: &'l List, all: &mut Vec<Cow<'l, [i64]>>) -> Option<()> {
    match list {
        List::Columns(columns) => return columns.iter().try_for_each(|column| scalar_columns(column, all)),
        List::Bytes(..) | List::Ints(_) | List::Shorts(_) | List::Range(..) => all.push(list.ints()),
        _ => {
            let mut flat = Vec::new();
            match list {
                List::Values(values) => values.iter().try_for_each(|value| append_scalars(value, &mut flat))?,
                _ => list.iter().try_for_each(|value| append_scalars(&value, &mut flat))?,
            }
            let width = flat.len().checked_div(list.len())?;
            all.extend((0..width).map(|column| flat[column..].iter().step_by(width).copied().collect()));
        }
    }
    Some(())
}

fn size((low, high): (i64, i64)) -> u64 {
    high.abs_diff(low).saturating_add(1)
}

impl Keys<'_> {
    /// Unless the list is empty, holds more than scalars or leaves too little memory.
    pub fn of(list: &List) -> Option<Keys<'_>> {
        let mut columns = Vec::new();
        (!list.is_empty() && limits::has_room(list.len().saturating_mul(64))).then_some(())?;
        scalar_columns(list, &mut columns).filter(|()| !columns.is_empty())?;
        let ends = |ints: &[i64]| ints.iter().fold((i64::MAX, i64::MIN), |(low, high), &n| (n.min(low), n.max(high)));
        Some(Keys { sides: columns.iter().map(|ints| ends(ints)).collect(), columns })
    }

    /// How many elements could lie within the sides. It saturates.
    pub fn volume(&self) -> u64 {
        self.sides.iter().copied().map(size).fold(1, u64::saturating_mul)
    }

    /// Each element's place in a box with these sides, or `u64::MAX` if it lies outside. The volume must be less.
    pub fn places_in(&self, sides: &[(i64, i64)]) -> Vec<u64> {
        let mut places = vec![0u64; self.columns[0].len()];
        for (ints, &(low, high)) in self.columns.iter().zip(sides) {
            for (place, &n) in places.iter_mut().zip(ints.iter()) {
                let is_inside = *place != u64::MAX && (low..=high).contains(&n);
                *place = if is_inside { *place * size((low, high)) + n.abs_diff(low) } else { u64::MAX };
            }
        }
        places
    }

    /// The index of the last of each run of equal elements, in ascending order of those.
    pub fn distinct(&self) -> Result<Vec<usize>> {
        let (count, volume) = (self.columns[0].len(), self.volume());
        limits::admit::<[u64; 4]>(count)?;
        if volume <= 2 * count as u64 {
            let mut latest = vec![usize::MAX; volume as usize];
            self.places_in(&self.sides).into_iter().zip(0..).for_each(|(place, index)| latest[place as usize] = index);
            latest.retain(|&index| index != usize::MAX);
            return Ok(latest);
        }
        if volume < u64::MAX {
            let mut order: Vec<(u64, usize)> = self.places_in(&self.sides).into_iter().zip(0..).collect();
            order.sort_unstable_by_key(|&(place, _)| place);
            return Ok(order.chunk_by(|a, b| a.0 == b.0).filter_map(|run| Some(run.iter().max()?.1)).collect());
        }
        let key = |index: usize| self.columns.iter().map(move |ints| ints[index]);
        let mut order: Vec<usize> = (0..count).rev().collect();
        order.sort_by(|&a, &b| key(a).cmp(key(b)));
        order.dedup_by(|a, b| key(*a).eq(key(*b)));
        Ok(order)
    }
}

impl List {
    /// [`List::rank`] of each of some values.
    pub fn ranks<'l>(&'l self, values: &'l List) -> Box<dyn Iterator<Item = Option<usize>> + 'l> {
        let is_worth_hashing = (MANY_TUPLES..=2 * values.len()).contains(&self.len())
            && matches!(self, List::Values(_) | List::Rows(..) | List::Columns(_))
            && limits::has_room(256 * self.len());
        if is_worth_hashing
            && let Some(own) = Keys::of(self).filter(|own| own.volume() < u64::MAX)
            && let Some(others) = Keys::of(values)
        {
            let table: foldhash::HashMap<u64, usize> = own.places_in(&own.sides).into_iter().zip(0..).collect();
            return Box::new(others.places_in(&own.sides).into_iter().map(move |place| table.get(&place).copied()));
        }
        let entries = || self.iter().zip(0..).map(|(key, rank)| key.hashes_well().then_some((key, rank))).collect();
        let table: Option<foldhash::HashMap<Value, usize>> = is_worth_hashing.then(entries).flatten();
        Box::new(values.iter().map(move |value| match &table {
            Some(table) => table.get(&value).copied(),
            None => self.rank(&value),
        }))
    }
}
