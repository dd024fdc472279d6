//! Fills the rows of a network, many cells at a time.

use super::{NOTHING, Network, Step, hull, size};
use crate::limits;
use crate::search::Sum;
use crate::search::add_counts;
use crate::search::cells::{Cell, is_narrow, joining};
use crate::search::{Found, Halt, Pulse};

#[derive(Clone)]
struct Row<T> {
    /// The index of the first cell.
    origin: i64,
    cells: Vec<T>,
    /// The indices outside which all are empty.
    used: (i64, i64),
}

/// A step in terms of a row: which indices it takes, how far it moves them, and what it does to a cell.
#[derive(Clone, Copy)]
struct Pass {
    span: (i64, i64),
    by: i64,
    adds: i64,
    most: i64,
}

impl<T> Row<T> {
    fn places(&self, (low, high): (i64, i64)) -> std::ops::Range<usize> {
        if low > high { 0..0 } else { (low - self.origin) as usize..(high - self.origin) as usize + 1 }
    }
}

/// No cell, and nothing that is added to one, is further from 0 than `largest`.
pub fn fill(network: &Network, order: &[usize], sum: Sum, is_by_cost: bool, largest: i64) -> Found<Option<i64>> {
    if is_narrow(sum, if let Sum::Count(_) = sum { i64::MAX } else { largest }) {
        fill_with::<i32>(network, order, sum, is_by_cost)
    } else {
        fill_with::<i64>(network, order, sum, is_by_cost)
    }
}

fn fill_with<T: Cell>(network: &Network, order: &[usize], sum: Sum, is_by_cost: bool) -> Found<Option<i64>> {
    let (empty, mut total) = if let Sum::Count(_) = sum { (T::of(0), Some(0)) } else { (T::of(T::FAR), None) };
    let (mut rows, mut spare) = (vec![Row { origin: 0, cells: Vec::new(), used: NOTHING }; order.len()], Vec::new());
    let (mut exits, mut pulse, mut work) = (network.exits(), Pulse::default(), 0);
    let pass = |step: &Step, (low, high): (i64, i64)| match is_by_cost {
        true => Pass { span: (low, high), by: step.cost, adds: step.shift, most: step.high.clamp(-T::FAR, T::FAR - 1) },
        false => {
            Pass { span: (low.max(step.low), high.min(step.high)), by: step.shift, adds: step.cost, most: T::FAR - 1 }
        }
    };
    let moved =
        |pass: Pass| if pass.span.0 > pass.span.1 { NOTHING } else { (pass.span.0 + pass.by, pass.span.1 + pass.by) };
    let start = |amount: i64| if is_by_cost { (0, amount) } else { (amount, i64::from(matches!(sum, Sum::Count(_)))) };
    for &place in order {
        let (entries, loops) = network.steps_into(place);
        let arriving = entries.iter().map(|step| moved(pass(step, rows[step.from].used)));
        let span = arriving
            .chain(network.starts_in(place).map(|amount| (start(amount).0, start(amount).0)))
            .fold(NOTHING, hull);
        let span = loops.iter().filter(|_| span != NOTHING).fold(span, |span, step| step.extends(span));
        let mut row = Row { origin: span.0, cells: spare.pop().unwrap_or_default(), used: span };
        row.cells.clear();
        limits::reserve(&mut row.cells, size(span) as usize).map_err(|_| Halt::Declined)?;
        row.cells.resize(size(span) as usize, empty);
        for (index, value) in network.starts_in(place).map(start) {
            let cell = &mut row.cells[(index - row.origin) as usize];
            *cell = if *cell == empty { T::of(value) } else { T::of(value).min(*cell) };
        }
        for step in entries {
            let from = &mut rows[step.from];
            let pass = pass(step, from.used);
            let (source, target) = (from.places(pass.span), row.places(moved(pass)));
            take_step(&from.cells[source], &mut row.cells[target], sum, pass);
            work += size(pass.span) as usize;
            pulse.beat(1 + size(pass.span) as usize, work, 0)?;
            exits[step.from] -= 1;
            spare.extend((exits[step.from] == 0).then(|| std::mem::take(&mut from.cells)));
        }
        circle(&mut row, &loops.iter().map(|step| pass(step, span)).collect::<Vec<_>>(), sum, &mut pulse)?;
        let is_used = |cell: &T| *cell != empty;
        let ends = row.cells.iter().position(is_used).zip(row.cells.iter().rposition(is_used));
        row.used = ends.map_or(NOTHING, |(first, last)| (row.origin + first as i64, row.origin + last as i64));
        if let Some(end) = &network.endings[place] {
            let Pass { span, most, .. } = pass(end, row.used);
            let mut cells = row.cells[row.places(span)].iter().map(|&cell| cell.into()).zip(span.0..);
            total = match sum {
                Sum::Count(0) if cells.clone().any(|(count, _)| count >= T::FAR) => return Err(Halt::Declined),
                Sum::Count(modulus) => {
                    total.map(|total| cells.fold(total, |total, (count, _)| add_counts(total, count, modulus)))
                }
                _ if is_by_cost => cells
                    .find(|&(amount, _)| amount <= most)
                    .map(|(_, cost)| cost + end.cost)
                    .into_iter()
                    .chain(total)
                    .min(),
                _ => cells.filter(|&(cost, _)| cost <= most).map(|(cost, _)| cost + end.cost).chain(total).min(),
            };
        }
        if exits[place] == 0 { spare.push(row.cells) } else { rows[place] = row }
    }
    Ok(total)
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn take_step<T: Cell>(from: &[T], to: &mut [T], sum: Sum, pass: Pass) {
    joining!(sum, pass.adds, pass.most, |join| to.iter_mut().zip(from).for_each(|(old, &from)| *old = join(*old, from)))
}

/// Takes the steps that stay in the row. Each cell is complete before any step leaves it.
fn circle<T: Cell>(row: &mut Row<T>, loops: &[Pass], sum: Sum, pulse: &mut Pulse) -> Found<()> {
    let Some(reach) = loops.iter().map(|pass| pass.by.abs()).min().filter(|_| !row.cells.is_empty()) else {
        return Ok(());
    };
    let ((low, high), rises, stride) = (row.used, loops[0].by > 0, if loops.len() == 1 { 1 << 16 } else { reach });
    for done in (0..size(row.used)).step_by(stride as usize) {
        let (first, last) =
            if rises { (low + done, low + done + stride - 1) } else { (high - done - stride + 1, high - done) };
        pulse.beat(loops.len() * stride as usize, done as usize, 0)?;
        for pass in loops {
            let (sources, cells) = (row.places((first.max(pass.span.0), last.min(pass.span.1))), &mut row.cells[..]);
            joining!(sum, pass.adds, pass.most, |join| {
                let take = |at: usize| {
                    let to = at.wrapping_add_signed(pass.by as isize);
                    cells[to] = join(cells[to], cells[at]);
                };
                if rises { sources.for_each(take) } else { sources.rev().for_each(take) }
            });
        }
    }
    Ok(())
}
