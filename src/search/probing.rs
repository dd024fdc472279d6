//! IDA* as one fused loop, for as long as it seldom meets a state twice.
//!
//! Sound when every move costs at least 1 and the estimate never exceeds what remains. A walk never steps straight
//! back, nor enters a state that a small cache shows it to have entered more cheaply. It takes the last move first,
//! so of the paths that tie, the best is the last one that it finds. Unless a route is read, a tie is skipped too.

use super::cheapest::estimate;
use super::dense::{Cursor, Job, Pause};
use super::{Found, Halt, Pulse, Source, Trail};
use crate::limits;

/// The words in which the loop notes, for each of as many classes of states, the lowest set bits of their hashes.
pub const SKETCH: usize = 64;
/// Walking through a state this many times takes about as long as storing it once.
const MOST_VISITS: f64 = 24.0;
const HIGHEST_BOUND: i64 = 1 << 16;
/// So many states stay in the processor's own cache.
const MOST_CACHED: usize = 1 << 15;

/// About how many different states were noted, by Flajolet and Martin's method.
fn distinct(sketch: &[u64]) -> f64 {
    let bits: u32 = sketch.iter().map(|word| word.trailing_ones()).sum();
    SKETCH as f64 / 0.77351 * (f64::from(bits) / SKETCH as f64).exp2()
}

pub fn search(source: &mut dyn Source, route: bool) -> Found<Option<Trail>> {
    let (width, starts) = (source.words().width, source.starts()?);
    let (mut notes, mut stack, mut pulse, mut work) = (vec![0; SKETCH], Vec::new(), Pulse::default(), 0);
    let mut bound = starts.chunks_exact(width).map(estimate).min().unwrap_or(0).max(0);
    while bound <= HIGHEST_BOUND {
        let size = SKETCH + (bound as usize + 2) * (width + 1);
        limits::reserve(&mut notes, size)?;
        notes.resize(size, 0);
        let cached = (work + 64usize).next_power_of_two().min(MOST_CACHED);
        let mut cache = limits::filled(0, cached * (source.words().key_width + 1))?;
        let (mut cursor, mut best) = (Cursor { best: -1, ..Cursor::default() }, None::<Trail>);
        for start in starts.rchunks_exact(width) {
            notes[SKETCH..][..width].copy_from_slice(start);
            stack.extend(start.iter().chain(&[0, 0]));
            while !stack.is_empty() {
                let fuel = (work as u64 / 4).clamp(1 << 10, 1 << 16);
                cursor.fuel = fuel;
                let paused = source.fused(Job::Probe {
                    stack: &mut stack,
                    notes: &mut notes,
                    cache: &mut cache,
                    bound,
                    has_route: route,
                    cursor: &mut cursor,
                });
                work += (fuel - cursor.fuel) as usize;
                pulse.beat((fuel - cursor.fuel) as usize, work, bound)?;
                if matches!(paused, None | Some(Pause::Fault)) || work as f64 > MOST_VISITS * distinct(&notes[..SKETCH])
                {
                    return Err(Halt::Declined);
                }
                if paused != Some(Pause::Goal) {
                    continue;
                }
                let (moves, path) = (cursor.tie as usize, &notes[SKETCH + width + 1..]);
                let (goal, cost) = (&path[moves * (width + 1)..][..width], path[moves * (width + 1) + width] as i64);
                if estimate(goal) > 0 {
                    return Err(Halt::Belied(goal.to_vec()));
                }
                if !route {
                    return Ok(Some(Trail::costing(cost)));
                }
                if best.as_ref().is_none_or(|best| (cost, moves) <= (best.cost, best.steps.len())) {
                    let rows = path[..(moves + 1) * (width + 1)].rchunks_exact(width + 1);
                    best = Some(Trail::backwards(cost, width, rows.map(|row| (&row[..width], row[width] as i64))));
                }
            }
        }
        if best.is_some() || cursor.best == -1 {
            return Ok(best);
        }
        bound = bound.saturating_add_unsigned(cursor.best as u64);
    }
    Err(Halt::Declined)
}
