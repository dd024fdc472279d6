//! DP over places that cannot be returned to, with a table of all sets for each.
//!
//! A step adds its element to every set that lacks it, which moves whole stretches of one table into another.

use super::{Rules, low_bits};
use crate::limits;
use crate::search::dense::Sum;
use crate::search::memo::add_counts;
use crate::search::{Found, Halt};

const MOST_ELEMENTS: usize = 20;
/// Stands for "no way". Real costs stay far below half of it.
const FAR: i64 = 1 << 62;
const DEAREST: u64 = 1 << 48;

pub fn search(rules: &Rules, sum: Sum) -> Found<Option<i64>> {
    let (count, sign) = (rules.collection.elements, if sum == Sum::Most { -1 } else { 1 });
    let amounts = rules.steps.iter().map(|step| step.cost).chain(rules.rows.iter().filter_map(|row| row.0));
    let is_small = amounts.map(i64::unsigned_abs).all(|amount| amount < DEAREST)
        && !matches!(sum, Sum::Count(1 | 0x4000_0000_0000_0000..));
    // If every step took an element, each table would have sets of one size only.
    let fills_tables = rules.steps.iter().any(|step| step.element == 0);
    if count > MOST_ELEMENTS || rules.collection.moves_read_size || !is_small || !fills_tables {
        return Err(Halt::Declined);
    }
    let (empty, start) = if let Sum::Count(_) = sum { (0, 1) } else { (FAR, 0) };
    let (mut tables, mut spare, mut total) = (vec![Vec::new(); rules.places.len()], Vec::new(), empty);
    let open = |table: &mut Vec<i64>, spare: &mut Vec<i64>| {
        if table.is_empty() {
            *table = std::mem::take(spare);
            table.clear();
            limits::reserve(table, 1 << count).map_err(|_| Halt::Declined)?;
            table.resize(1 << count, empty);
        }
        Found::Ok(())
    };
    let (mut ceilings, roomy) = (vec![1i64; tables.len()], i64::MAX / (rules.steps.len() as i64 + 1));
    let mut by_size: Vec<Vec<usize>> = vec![Vec::new(); count + 1];
    for &(held, place) in &rules.starts {
        open(&mut tables[place], &mut spare)?;
        tables[place][held as usize] = start;
    }
    for place in in_order(rules).ok_or(Halt::Declined)? {
        limits::poll()?;
        let mut table = std::mem::take(&mut tables[place]);
        // No count in a table exceeds the number of ways to its place.
        if sum == Sum::Count(0) && ceilings[place] > roomy {
            ceilings[place] = table.iter().fold(0, |all, count| all | count);
            (ceilings[place] <= roomy).then_some(()).ok_or(Halt::Declined)?;
        }
        for (size, pays) in (0..=count).filter_map(|size| Some((size, rules.pays(place, size)?))) {
            if by_size[size].is_empty() {
                by_size[size] = sets_of(size, count).collect();
            }
            let values = by_size[size].iter().map(|&set| std::mem::replace(&mut table[set], empty));
            total = match sum {
                Sum::Count(modulus) => values.fold(total, |total, value| add_counts(total, value, modulus)),
                _ => values.fold(total, |total, value| total.min(value + sign * pays)),
            };
        }
        for step in rules.usual_steps(place) {
            open(&mut tables[step.to], &mut spare)?;
            ceilings[step.to] = ceilings[step.to].saturating_add(ceilings[place]);
            take_step(&table, &mut tables[step.to], step.element as usize, sum, sign * step.cost);
        }
        spare = table;
    }
    Ok(if let Sum::Count(_) = sum { Some(total) } else { (total < FAR / 2).then_some(sign * total) })
}

/// The places, each before all that it leads to, unless there is a cycle.
fn in_order(rules: &Rules) -> Option<Vec<usize>> {
    let mut entries = vec![0; rules.places.len()];
    rules.steps.iter().for_each(|step| entries[step.to] += 1);
    let mut order: Vec<usize> = (0..entries.len()).filter(|&place| entries[place] == 0).collect();
    for next in 0..entries.len() {
        for step in rules.usual_steps(*order.get(next)?) {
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
fn take_step(from: &[i64], to: &mut [i64], element: usize, sum: Sum, cost: i64) {
    match sum {
        Sum::Count(0) => shift(from, to, element, |old, more| old + more),
        Sum::Count(modulus) => {
            let modulus = modulus as i64;
            shift(from, to, element, |old, more| old + more - if old + more >= modulus { modulus } else { 0 })
        }
        _ => shift(from, to, element, |old, before| old.min(before + cost)),
    }
}

#[inline(always)]
fn shift(from: &[i64], to: &mut [i64], element: usize, join: impl Fn(i64, i64) -> i64) {
    #[inline(always)]
    fn by(from: &[i64], to: &mut [i64], element: usize, join: impl Fn(i64, i64) -> i64) {
        for (from, to) in from.chunks_exact(2 * element).zip(to.chunks_exact_mut(2 * element)) {
            to[element..].iter_mut().zip(from).for_each(|(old, &more)| *old = join(*old, more));
        }
    }
    // Short stretches are quick only if their length is a constant.
    match element {
        0 => to.iter_mut().zip(from).for_each(|(old, &more)| *old = join(*old, more)),
        1 => by(from, to, 1, join),
        2 => by(from, to, 2, join),
        4 => by(from, to, 4, join),
        8 => by(from, to, 8, join),
        _ => by(from, to, element, join),
    }
}
