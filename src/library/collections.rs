//! Lists, sets and maps.

use super::{bad_value, count, overflow};
use crate::diagnostic::{Code, Diagnostic, Result, plural};
use crate::limits;
use crate::types::Type;
use crate::value::{CellSet, Groups, List, Map, Set, Value, describe};
use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

fn list(values: impl IntoIterator<Item = Value>) -> Result<Value> {
    Ok(List::collect(values)?.into())
}

pub fn size(a: &mut [Value]) -> Result<Value> {
    i64::try_from(a[0].size()).map(Value::Int).map_err(|_| overflow())
}

/// `short` is how far before its second argument the range ends.
pub fn range(a: &mut [Value], short: i64) -> Result<Value> {
    match (&a[0], a[1].int().checked_sub(short)) {
        (_, None) => list([]),
        (Value::Char(first), Some(last)) => {
            list((*first..=char::MAX).take_while(|&c| c as i64 <= last).map(Value::Char))
        }
        (first, Some(last)) => Ok(List::Range(first.int(), last).into()),
    }
}

pub fn unwrap(a: &mut [Value]) -> Result<Value> {
    if a[0].is_none() {
        let error = Diagnostic::new(Code::NoValue, "`!` found `none`");
        return Err(error.help("handle that case with `if let x = …`, or give a default with `??`"));
    }
    Ok(take(&mut a[0]))
}

pub fn get(collection: &Value, key: &Value) -> Option<Value> {
    match collection {
        Value::Map(map) => map.get(key),
        Value::Grid(grid) => grid.extent.index(key).map(|index| grid.cells.at(index)),
        _ => collection.list().place(key.int()).map(|index| collection.list().at(index)),
    }
}

/// The error for a `key` that `collection` lacks.
#[cold]
pub fn missing(collection: &Value, key: &Value) -> Diagnostic {
    let shown = describe(key, &Type::Never);
    let message = match collection {
        Value::Map(_) => format!("the map has no key {shown}"),
        Value::Grid(grid) => format!("{shown} is outside a grid of {}", grid.extent),
        _ => format!("index {shown} is outside a list of {}", plural(collection.size(), "element")),
    };
    Diagnostic::new(Code::BadIndex, message).help(match (collection, key) {
        (Value::List(_), Value::Int(..0)) => "indexes do not wrap round: the last element is `xs[len(xs) - 1]`",
        (Value::Map(_), _) => "test it with `in`, in an `if` or a `require`, or use `get`, which gives `none`",
        _ => "indexes start at 0; test first with `if` or `require`, or use `get`, which gives `none`",
    })
}

pub fn index(a: &mut [Value]) -> Result<Value> {
    get(&a[0], &a[1]).ok_or_else(|| missing(&a[0], &a[1]))
}

pub fn index_of(a: &mut [Value]) -> Result<Value> {
    let found = match &a[0] {
        Value::List(list) => list.position(&a[1]),
        other => other.iter().position(|element| element == a[1]),
    };
    Ok(found.map(|index| Value::Int(index as i64)).into())
}

pub fn slice(a: &mut [Value]) -> Result<Value> {
    let (start, end, length) = (a[1].int(), a[2].int(), a[0].size());
    if start < 0 || end < start || end as usize > length {
        let message = format!("the slice {start}..{end} does not lie in a list of {}", plural(length, "element"));
        return Err(Diagnostic::new(Code::BadIndex, message).help("a slice is never cut short; `take(xs, n)` is"));
    }
    if let (0, Value::List(list)) = (start, &mut a[0])
        && let Some(unshared) = std::sync::Arc::get_mut(list)
    {
        unshared.truncate(end as usize);
        return Ok(take(&mut a[0]));
    }
    Ok(a[0].list().slice(start as usize..end as usize).into())
}

pub fn concat(a: &mut [Value]) -> Result<Value> {
    let mut joined = take(&mut a[0]);
    joined.list_mut().append(a[1].list())?;
    Ok(joined)
}

pub fn sorted(a: &mut [Value]) -> Result<Value> {
    let mut values = a[0].to_vec()?;
    values.sort();
    list(values)
}

pub fn flatten(a: &mut [Value]) -> Result<Value> {
    let mut flat = List::default();
    a[0].iter().try_for_each(|inner| flat.append_all(&inner))?;
    Ok(flat.into())
}

pub fn enumerate(a: &mut [Value]) -> Result<Value> {
    list(a[0].iter().enumerate().map(|(index, value)| Value::pair(Value::Int(index as i64), value)))
}

pub fn zip(a: &mut [Value]) -> Result<Value> {
    list(a[0].iter().zip(a[1].iter()).map(|(x, y)| Value::pair(x, y)))
}

pub fn repeat(a: &mut [Value]) -> Result<Value> {
    let (once, times) = (List::collect(a[0].iter())?, count(&a[1], "repeat")?);
    match limits::collection_size(once.len() as u128 * times as u128)? {
        total if once.len() == 1 => Ok(List::filled(&once.at(0), total)?.into()),
        total => list((0..total).map(|index| once.at(index % once.len()))),
    }
}

pub fn chunks(a: &mut [Value]) -> Result<Value> {
    let size = usize::try_from(a[1].int())
        .ok()
        .filter(|&size| size > 0)
        .ok_or_else(|| bad_value("`chunks` needs a size of at least 1"))?;
    let whole = List::collect(a[0].iter())?;
    list(
        (0..whole.len())
            .step_by(size)
            .map(|start| whole.slice(start..whole.len().min(start.saturating_add(size))).into()),
    )
}

pub fn swap(a: &mut [Value]) -> Result<Value> {
    let place = |key: &Value| match &a[0] {
        Value::Grid(grid) => grid.extent.index(key).ok_or_else(|| missing(&a[0], key)),
        other => other.list().place(key.int()).ok_or_else(|| missing(other, key)),
    };
    let (i, j) = (place(&a[1])?, place(&a[2])?);
    let mut swapped = take(&mut a[0]);
    let cells = if matches!(swapped, Value::Grid(_)) { &mut swapped.grid_mut().cells } else { swapped.list_mut() };
    let (x, y) = (cells.at(i), cells.at(j));
    cells.store(i, y)?;
    cells.store(j, x)?;
    Ok(swapped)
}

pub fn set_of(a: &mut [Value]) -> Result<Value> {
    Ok(Set::collect(a.iter_mut().map(take))?.into())
}

pub fn insert(a: &mut [Value]) -> Result<Value> {
    let mut set = take(&mut a[0]);
    set.set_mut().insert(take(&mut a[1]))?;
    Ok(set)
}

pub fn remove(a: &mut [Value]) -> Result<Value> {
    let mut set = take(&mut a[0]);
    set.set_mut().remove(&a[1])?;
    Ok(set)
}

/// Combines two sets of one grid's cells by their masks.
fn by_masks(a: &[Value], combine: impl Fn(u8, u8) -> u8) -> Option<Value> {
    let (Set::Cells(x), Set::Cells(y)) = (a[0].set(), a[1].set()) else { return None };
    let mask = || x.mask.iter().zip(&y.mask).map(|(&p, &q)| combine(p, q)).collect();
    (x.extent == y.extent).then(|| Set::Cells(CellSet::new(x.extent, mask())).into())
}

/// Changes the first set once for each element of the second.
fn update(a: &mut [Value], change: impl Fn(&mut Set, Value) -> Result<()>) -> Result<Value> {
    let mut set = take(&mut a[0]);
    a[1].iter().try_for_each(|element| change(set.set_mut(), element))?;
    Ok(set)
}

pub fn union(a: &mut [Value]) -> Result<Value> {
    if a[0].size() < a[1].size() {
        a.swap(0, 1);
    }
    by_masks(a, |p, q| p | q).map_or_else(|| update(a, Set::insert), Ok)
}

pub fn difference(a: &mut [Value]) -> Result<Value> {
    if a[0].size() < a[1].size() / 4 {
        return Ok(Set::collect(a[0].iter().filter(|element| !a[1].contains(element)))?.into());
    }
    by_masks(a, |p, q| p & !q).map_or_else(|| update(a, |set, element| set.remove(&element)), Ok)
}

pub fn toggle(a: &mut [Value]) -> Result<Value> {
    let flip =
        |set: &mut Set, element: Value| if set.contains(&element) { set.remove(&element) } else { set.insert(element) };
    by_masks(a, |p, q| p ^ q).map_or_else(|| update(a, flip), Ok)
}

pub fn intersection(a: &mut [Value]) -> Result<Value> {
    let small = usize::from(a[1].size() < a[0].size());
    let by_elements = || Ok(Set::collect(a[small].iter().filter(|element| a[1 - small].contains(element)))?.into());
    by_masks(a, |p, q| p & q).map_or_else(by_elements, Ok)
}

/// Whether `whole` has all of `part`, and at least `spare` elements more.
pub fn subset(part: &Value, whole: &Value, spare: usize) -> Value {
    Value::Bool(part.size() + spare <= whole.size() && part.iter().all(|element| whole.contains(&element)))
}

pub fn subsets(a: &mut [Value]) -> Result<Value> {
    let members: Vec<Value> = Set::collect(a[0].iter())?.iter().collect();
    let n = members.len();
    let is_wanted = |size: &usize| {
        a[1].scalar().map_or_else(|| a[1].contains(&Value::Int(*size as i64)), |only| only == *size as i64)
    };
    let binomial = |k: usize| {
        (0..k.min(n - k)).try_fold(1u128, |ways, i| Some(ways.checked_mul((n - i) as u128)? / (i as u128 + 1)))
    };
    limits::collection_size(
        (0..=n).filter(is_wanted).fold(0, |total: u128, k| total.saturating_add(binomial(k).unwrap_or(u128::MAX))),
    )?;
    let mut found = Set::default();
    for size in (0..=n).filter(is_wanted) {
        let mut picks: Vec<usize> = (0..size).collect();
        loop {
            found.insert(Set::collect(picks.iter().map(|&pick| members[pick].clone()))?.into())?;
            let Some(movable) = (0..size).rfind(|&i| picks[i] < n - size + i) else { break };
            for (pick, next) in (picks[movable] + 1..).zip(&mut picks[movable..]) {
                *next = pick;
            }
        }
    }
    Ok(found.into())
}

pub fn keys(a: &mut [Value]) -> Result<Value> {
    Ok(match a[0].map() {
        Map::Tree(tree) => Set::Tree(tree.keys().cloned().collect()).into(),
        Map::Sorted(keys, _) | Map::Groups(Groups { keys, .. }) => Set::Sorted((**keys).clone()).into(),
        Map::States(table) => Set::States(table.clone()).into(),
    })
}

pub fn values(a: &mut [Value]) -> Result<Value> {
    match a[0].map() {
        map @ (Map::Tree(_) | Map::Groups(_)) => list(map.iter().map(|(_, value)| value)),
        Map::Sorted(_, values) => Ok(Value::List(values.clone())),
        Map::States(table) => list((0..table.size()).map(|rank| table.value(rank))),
    }
}

/// `values`, for a fold that cannot see their order: a search's table then needs no sorting.
pub fn unordered_values(a: &mut [Value]) -> Result<Value> {
    match a[0].map() {
        Map::States(table) => list(table.unordered_values()),
        _ => values(a),
    }
}

fn stray_key(key: &Value) -> Diagnostic {
    let message = format!("a pair has the key {}, which is not among the keys", describe(key, &Type::Never));
    Diagnostic::new(Code::BadIndex, message).help("the first argument of `group` must list every key")
}

pub fn group(a: &mut [Value]) -> Result<Value> {
    limits::admit::<[Value; 4]>(limits::collection_size(a[0].size() as u128)?)?;
    let keys = match &a[0] {
        Value::List(range) if matches!(**range, List::Range(..)) => range.clone(),
        Value::Set(set) => Arc::new(set.listed()?),
        keys => Arc::new(List::packed(keys.iter().collect::<BTreeSet<_>>().into_iter().collect())),
    };
    let pairs = match &a[1] {
        Value::List(pairs) => pairs.clone(),
        other => List::collect(other.iter())?.into(),
    };
    limits::admit::<[Value; 2]>(pairs.len())?;
    // A counting sort. Each group is then a part of one list.
    let (mut ends, mut places) = (vec![0u32; keys.len() + 1], Vec::with_capacity(pairs.len()));
    let own_keys = pairs.column(0);
    if let (List::Range(first, last), List::Shorts(shorts)) = (&*keys, &*own_keys)
        && own_keys.ends().is_some_and(|(low, high)| *first <= low && high <= *last)
    {
        places.extend(shorts.iter().map(|&key| i64::from(key).abs_diff(*first) as u32));
    } else {
        for (index, rank) in keys.ranks(&own_keys).enumerate() {
            places.push(rank.ok_or_else(|| stray_key(&own_keys.at(index)))? as u32);
        }
    }
    places.iter().for_each(|&place| ends[place as usize] += 1);
    (1..ends.len()).for_each(|at| ends[at] += ends[at - 1]);
    let mut order = vec![0; places.len()];
    for (index, &place) in places.iter().enumerate().rev() {
        ends[place as usize] -= 1;
        order[ends[place as usize] as usize] = index as u32;
    }
    drop(places);
    let whole = Arc::new(pairs.column(1).gathered(order.iter().map(|&index| index as usize)));
    let starts = Arc::new(List::Ints(ends.into_iter().map(i64::from).collect()));
    Ok(Map::Groups(Groups { keys, starts, whole }).into())
}
