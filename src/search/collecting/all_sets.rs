//! DP over places that cannot be returned to, with a table of all sets for each.
//!
//! A step adds its element to every set that lacks it, which moves whole stretches of one table into another.

use super::{Rules, Step, low_bits};
use crate::limits;
use crate::search::Sum;
use crate::search::add_counts;
use crate::search::cells::{Cell, is_narrow, joining};
use crate::search::{Before, Found, Halt};

const MOST_ELEMENTS: usize = 20;
const DEAREST: i64 = 1 << 48;

pub fn search(rules: &Rules, sum: Sum, before: Before) -> Found<Option<i64>> {
    let amounts = rules.steps.iter().map(|step| step.cost).chain(rules.rows.iter().filter_map(|row| row.0));
    let dearest = amounts.map(i64::saturating_abs).max().unwrap_or(0);
    let is_small = dearest < DEAREST && !matches!(sum, Sum::Count(1 | 0x1000_0000_0000_0000..));
    // If every step took an element, each table would have sets of one size only.
    let fills_tables = rules.steps.iter().any(|step| step.element == 0);
    if rules.collection.elements > MOST_ELEMENTS || rules.collection.moves_read_size || !is_small || !fills_tables {
        return Err(Halt::Declined);
    }
    let steps: Vec<&[Step]> = (0..rules.places.len()).map(|place| rules.usual_steps(place)).collect();
    let (order, mut paths) = (in_order(&steps).ok_or(Halt::Declined)?, vec![1i64; steps.len()]);
    before((rules.steps.len() as u64) << rules.collection.elements)?;
    for &place in &order {
        steps[place].iter().for_each(|step| paths[step.to] = paths[step.to].saturating_add(paths[place]));
    }
    let largest =
        if let Sum::Count(_) = sum { paths.into_iter().max().unwrap_or(0) } else { dearest * steps.len() as i64 };
    if is_narrow(sum, largest) {
        fill::<i32>(rules, &steps, &order, sum)
    } else {
        fill::<i64>(rules, &steps, &order, sum)
    }
}

fn fill<T: Cell>(rules: &Rules, steps: &[&[Step]], order: &[usize], sum: Sum) -> Found<Option<i64>> {
    let (count, sign) = (rules.collection.elements, if sum == Sum::Most { -1 } else { 1 });
    let (empty, start, mut total) =
        if let Sum::Count(_) = sum { (T::of(0), T::of(1), Some(0)) } else { (T::of(T::FAR), T::of(0), None) };
    let (mut tables, mut spare, mut by_size) = (vec![Vec::new(); steps.len()], Vec::new(), vec![Vec::new(); count + 1]);
    let open = |table: &mut Vec<T>, spare: &mut Vec<T>| {
        if table.is_empty() {
            *table = std::mem::take(spare);
            table.clear();
            limits::reserve(table, 1 << count).map_err(|_| Halt::Declined)?;
            table.resize(1 << count, empty);
        }
        Found::Ok(())
    };
    for &(held, place) in &rules.starts {
        open(&mut tables[place], &mut spare)?;
        tables[place][held as usize] = start;
    }
    for &place in order {
        limits::poll()?;
        let mut table = std::mem::take(&mut tables[place]);
        for (size, pays) in (0..=count).filter_map(|size| Some((size, rules.pays(place, size)?))) {
            if by_size[size].is_empty() {
                by_size[size].reserve(72);
                by_size[size].extend(sets_of(size, count));
            }
            let values = by_size[size].iter().map(|&set| std::mem::replace(&mut table[set], empty).into());
            total = match sum {
                Sum::Count(modulus) => {
                    let all: i128 = values.map(i128::from).sum();
                    let all = if modulus == 0 { all } else { all % i128::from(modulus) };
                    (all < <i64 as Cell>::FAR.into()).then_some(()).ok_or(Halt::Declined)?;
                    total.map(|total| add_counts(total, all as i64, modulus))
                }
                _ => values
                    .min()
                    .filter(|&least| least < T::FAR)
                    .map(|least| least + sign * pays)
                    .into_iter()
                    .chain(total)
                    .min(),
            };
        }
        for step in steps[place] {
            open(&mut tables[step.to], &mut spare)?;
            take_step(&table, &mut tables[step.to], step.element as usize, empty, sum, sign * step.cost);
        }
        spare = table;
    }
    Ok(if let Sum::Count(_) = sum { total } else { total.map(|total| sign * total) })
}

/// The places, each before all that it leads to, unless there is a cycle.
fn in_order(steps: &[&[Step]]) -> Option<Vec<usize>> {
    let mut entries = vec![0; steps.len()];
    steps.iter().copied().flatten().for_each(|step| entries[step.to] += 1);
    let mut order: Vec<usize> = (0..entries.len()).filter(|&place| entries[place] == 0).collect();
    for next in 0..entries.len() {
        for step in steps[*order.get(next)?] {
            entries[step.to] -= 1;
            order.extend((entries[step.to] == 0).then_some(step.to));
        }
    }
    Some(order)
}

fn sets_of(size: usize, count: usize) -> impl Iterator<Item = usize> {
    let next = |&set: &usize| {
        let carried = set + (set & set.wrapping_neg());
        (set != 0).then(|| carried | (set ^ carried) >> 2 >> set.trailing_zeros())
    };
    std::iter::successors(Some(low_bits(size) as usize), next).take_while(move |set| set >> count == 0)
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn take_step<T: Cell>(from: &[T], to: &mut [T], element: usize, empty: T, sum: Sum, cost: i64) {
    joining!(sum, cost, T::FAR - 1, |join| shift(from, to, element, empty, join))
}

#[inline(always)]
fn shift<T: Cell>(from: &[T], to: &mut [T], element: usize, empty: T, join: impl Fn(T, T) -> T) {
    if element == 0 {
        to.iter_mut().zip(from).for_each(|(old, &more)| *old = join(*old, more));
    } else if element < 32 {
        // Short stretches are quicker in one long loop, in which the sets that have the element bring nothing.
        for (set, (old, &more)) in to[element..].iter_mut().zip(from).enumerate() {
            *old = join(*old, if set as u32 & element as u32 == 0 { more } else { empty });
        }
    } else {
        for (from, to) in from.chunks_exact(2 * element).zip(to.chunks_exact_mut(2 * element)) {
            to[element..].iter_mut().zip(from).for_each(|(old, &more)| *old = join(*old, more));
        }
    }
}
