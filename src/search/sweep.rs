//! DP over a table indexed by the key, by the fused loops of [`dense`](super::dense).
//!
//! Sound when every move leads to a later key, once the bits of falling variables are flipped. The table rolls,
//! reusing the cells that it has passed, if moves reach only a short way ahead.

use super::Sum;

use super::dense::{Backwards, Cursor, Job, Pause, STRETCH, Summed, summed};
use super::marks::Spare;
use super::{Batch, Edge, Found, Halt, NEVER, Pulse, Source, Trail};
use crate::layout::Field;
use crate::limits;

/// Whether most keys are reached is judged by one state for so many keys, and by this many states at least.
const TRIED_SHARE: u64 = 32;
const LEAST_TRIED: u64 = 1 << 10;
/// Bits pay with more keys than the first for each state, and not with fewer than the second.
const SPARSE: u64 = 8;
const DENSE: u64 = 4;

/// The highest field of a key, which no move changes by much, and the bits of a table that holds all that lies ahead.
#[derive(Clone, Copy)]
pub struct Window {
    pub top: Field,
    pub rises: bool,
    pub bits: usize,
}

/// A bit for each cell of a table that is in use, for as long as few are.
struct Reached {
    bits: Vec<u64>,
    flips: u64,
}

impl Reached {
    fn new(size: usize, flips: u64, is_sparse: bool) -> Reached {
        Reached { bits: vec![0; if is_sparse { size / 64 } else { 0 }], flips }
    }

    fn note(&mut self, key: u64) {
        if let Some(index) = ((key ^ self.flips) as usize).checked_rem(64 * self.bits.len()) {
            self.bits[index / 64] |= 1 << (index % 64);
        }
    }

    /// After a stretch of states that lay among so many keys. Making the bits takes as long as passing the whole table.
    fn adapt(&mut self, table: &[u64], keys: u64) {
        if keys < DENSE * STRETCH {
            self.bits = Vec::new();
        } else if self.bits.is_empty() && keys > (SPARSE * STRETCH).max(table.len() as u64 / 4) {
            *self = Reached::new(table.len(), self.flips, true);
            table.iter().zip(0..).filter(|(cell, _)| **cell != 0).for_each(|(_, key)| self.note(key));
        }
    }
}

/// A cell holds a count, with the modulus itself for 0, or else a total's distance below the largest int.
pub fn forwards(
    source: &mut dyn Source,
    spare: &Spare,
    sum: Sum,
    bits: usize,
    flips: u64,
    window: Option<Window>,
) -> Found<Summed> {
    let starts: Vec<u64> = source.starts()?.into_iter().step_by(source.words().width).collect();
    let top = |window: &Window, start: &u64| window.top.read(&[*start]);
    let window = window.filter(|window| {
        !starts.is_empty() && starts.iter().all(|start| top(window, start) == top(window, &starts[0]))
    });
    let first = window.map_or(0, |window| {
        (top(&window, &starts[0]) ^ if window.rises { 0 } else { window.top.mask() }) << window.top.at
    });
    let size = 1 << window.map_or(bits, |window| window.bits.min(bits));
    let mut table = spare.swap_table(Vec::new());
    if table.len() < size {
        drop(table);
        table = limits::filled(0, size).map_err(|_| Halt::Declined)?;
    }
    let mut reached = Reached::new(size, flips, spare.tables().was_sparse);
    for start in starts {
        table[start as usize & (size - 1)] = if let Sum::Count(_) = sum { 1 } else { i64::MAX as u64 };
        reached.note(start);
    }
    let mut cursor = Cursor { next: first, best: i64::MAX, ..Cursor::default() };
    let work = run(&mut cursor, |cursor| {
        let (table, before) = (&mut table[..size], cursor.next);
        let paused = source.fused(Job::Sweep { table, reached: &mut reached.bits, sum, cursor })?;
        (paused == Pause::Again).then(|| reached.adapt(table, cursor.next - before));
        Some(paused)
    })?;
    spare.tables().was_sparse = work * SPARSE < (1 << bits) - first;
    spare.swap_table(table);
    if let Sum::Count(modulus @ 1..) = sum {
        cursor.count %= modulus;
    }
    Ok(summed(&cursor, sum, work))
}

/// Calls a fused loop until it is done. Gives the number of states that it expanded.
fn run(cursor: &mut Cursor, mut resume: impl FnMut(&mut Cursor) -> Option<Pause>) -> Found<u64> {
    let (mut pulse, mut work) = (Pulse::default(), 0);
    loop {
        cursor.fuel = STRETCH;
        let paused = resume(cursor);
        work += STRETCH - cursor.fuel;
        match paused {
            Some(Pause::Again) => pulse.beat(1024, work as usize, 0)?,
            Some(Pause::Done) => return Ok(work),
            _ => return Err(Halt::Declined),
        }
    }
}

/// A field, and the least and the greatest number that a state has in it.
pub type Ends = (Field, u64, u64);

/// The bits of a word from `low` up to `end`.
fn between(low: u64, end: u64) -> u64 {
    let below = |bit: u64| if bit < 64 { (1 << bit) - 1 } else { u64::MAX };
    below(end) & !below(low)
}

/// Which of the 64 keys from `first` on, once they are flipped, have a field within its ends.
fn within((field, low, high): Ends, flips: u64, first: u64) -> u64 {
    let (low, high) = if field.read(&[flips]) == 0 { (low, high) } else { (field.mask() - high, field.mask() - low) };
    let (period, [low, end]) = (1 << (field.at + field.bits), [low, high + 1].map(|number| number << field.at));
    let passed = first % period;
    let once = between(low.saturating_sub(passed), end.saturating_sub(passed));
    (0..64).step_by(period as usize).fold(0, |all, shift| all | once << shift)
}

/// A bit for each state that is reached, by its key with `flips` flipped, and whether no other has one.
pub(super) fn reach(
    source: &mut dyn Source,
    starts: &[u64],
    flips: u64,
    ends: Option<&[Ends]>,
) -> Found<(Vec<u64>, bool)> {
    let keys = 1u64 << source.words().key_bits;
    let mut reached = limits::filled(0, keys.div_ceil(64) as usize).map_err(|_| Halt::Declined)?;
    starts.iter().map(|start| start ^ flips).for_each(|index| reached[index as usize / 64] |= 1 << (index % 64));
    let first = starts.iter().map(|start| start ^ flips).min().unwrap_or(0);
    let mut cursor = Cursor { next: first, ..Cursor::default() };
    let (mut trial, mut is_dense) = (((keys - first) / TRIED_SHARE).max(LEAST_TRIED), false);
    let wanted = trial;
    run(&mut cursor, |cursor| {
        cursor.fuel = if trial > 0 { cursor.fuel.min(trial) } else { cursor.fuel };
        let (fuel, paused) = (cursor.fuel, source.fused(Job::Reach { reached: &mut reached, cursor }));
        is_dense = trial > 0 && trial == fuel - cursor.fuel && ends.is_some() && cursor.next - first <= 3 * wanted;
        trial = trial.saturating_sub(fuel - cursor.fuel);
        if is_dense && paused == Some(Pause::Again) { Some(Pause::Done) } else { paused }
    })?;
    let Some(ends) = ends.filter(|_| is_dense) else { return Ok((reached, true)) };
    for (word, first) in reached.iter_mut().zip((0..keys).step_by(64)).skip(cursor.next as usize / 64) {
        let ahead = between(cursor.next.saturating_sub(first), keys - first);
        *word |= ends.iter().fold(ahead, |states, &ends| states & within(ends, flips, first));
    }
    Ok((reached, false))
}

/// The best path, or that of best play. One sweep marks the states that are reached, and a second solves those.
/// If most keys are reached and `ends` tells which are states, the first sweep is cut short and all those are solved.
pub fn backwards(
    source: &mut dyn Source,
    plan: Backwards,
    flips: u64,
    window: Option<Window>,
    ends: Option<&[Ends]>,
) -> Found<Option<Trail>> {
    let (bits, starts) = (source.words().key_bits, source.starts()?);
    let size = 1 << window.map_or(bits, |window| window.bits);
    let (reached, is_exact) = reach(source, &starts, flips, ends)?;
    let mut table = limits::filled(0, size).map_err(|_| Halt::Declined)?;
    match run(&mut Cursor::default(), |cursor| {
        source.fused(Job::Back { plan, reached: &reached, table: &mut table, cursor })
    }) {
        Err(Halt::Declined) if !is_exact => {
            drop((reached, table));
            return backwards(source, plan, flips, window, None);
        }
        ended => ended?,
    };
    let (shift, worth) =
        (plan.shift(), |state: u64| Some(table[state as usize & (size - 1)]).filter(|&worth| worth != NEVER));
    let (flip, mut batch) = (if plan.sum == Some(Sum::Most) { -1 << shift } else { 0 }, Batch::default());
    let worths = starts.into_iter().filter_map(|start| Some((start, worth(start)?)));
    let Some((start, mut left)) = worths.min_by_key(|(_, worth)| worth ^ flip) else { return Ok(None) };
    let mut trail = Trail {
        cost: left >> shift,
        width: 1,
        states: Vec::from_iter(plan.has_route.then_some(start)),
        ..Trail::default()
    };
    while left & !(-1 << shift) != 0 {
        source.expand(trail.state(trail.steps.len()), &mut batch)?;
        let after = |edge: &Edge| left.wrapping_sub((edge.cost() << shift) + 1);
        let edge = batch.edges(0, 1).find(|edge| worth(edge.to()[0]) == Some(after(edge))).ok_or(Halt::Declined)?;
        left = after(&edge);
        limits::push(&mut trail.states, edge.to()[0])?;
        limits::push(&mut trail.steps, (edge.cost(), 0))?;
    }
    Ok(Some(trail))
}
