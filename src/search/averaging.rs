//! `expected` and `probability` depth-first, keeping only each state's value.
//!
//! Sound when play never returns to a state, except that `CHANCE` may stay where it is. It declines at any other
//! cycle, and at anything that [`chance`](super::chance) has to report.

use super::chance::{Prospect, once_it_leaves, plain};
use super::{Batch, Found, Halt, Head, Player, Pulse, Source, Status, Store, Words};
use crate::limits;

/// Keys that differ only in so many low bits keep their values side by side, in one line of the cache.
const NEAR_BITS: usize = 3;
/// No value is either of these, which are not numbers.
const UNKNOWN: u64 = u64::MAX;
const ON_PATH: u64 = u64::MAX - 1;

struct Values {
    lines: Store,
    values: Vec<u64>,
    key: Vec<u64>,
}

impl Values {
    #[inline]
    fn place(&mut self, state: &[u64]) -> Found<usize> {
        let (line, is_new) = match state {
            [only] => self.lines.insert(&[only >> NEAR_BITS])?,
            _ => {
                self.key.copy_from_slice(state);
                self.key[0] >>= NEAR_BITS;
                self.lines.insert(&self.key)?
            }
        };
        if is_new {
            limits::reserve(&mut self.values, 1 << NEAR_BITS)?;
            self.values.extend([UNKNOWN; 1 << NEAR_BITS]);
        }
        Ok((line as usize) << NEAR_BITS | state[0] as usize % (1 << NEAR_BITS))
    }
}

struct Frame {
    place: usize,
    head: Head,
    /// Its edges on the stack, and the one being followed. That and those before it have a place for a first word.
    start: usize,
    next: usize,
}

/// As [`chance::value`](super::chance::value).
pub fn value(source: &mut dyn Source, totals: bool) -> Found<f64> {
    let (words, mut edges) = (source.words(), source.starts()?);
    let (width, key_bits) =
        (words.width, if words.width == 1 { words.key_bits.saturating_sub(NEAR_BITS) } else { words.key_bits });
    let mut known = Values { lines: Store::new(Words { key_bits, ..words }), values: Vec::new(), key: vec![0; width] };
    let (mut batch, mut pulse, mut work) = (Batch::default(), Pulse::default(), 0);
    edges.truncate(width);
    edges.extend([0, 0]);
    let mut frames = vec![Frame { place: usize::MAX, head: Head::OPEN, start: 0, next: 0 }];
    while let Some(frame) = frames.last_mut() {
        let at = frame.next;
        if at < edges.len() {
            let (place, is_drawn) = (known.place(&edges[at..at + width])?, frame.head.turn == Player::Chance);
            frame.next += width + 2;
            if (edges[at + width + 1] as i64) < 0
                || (known.values[place] == ON_PATH && !(place == frame.place && is_drawn))
            {
                return Err(Halt::Declined);
            }
            if known.values[place] == UNKNOWN {
                work += 1;
                pulse.beat(1, work, 0)?;
                source.expand(&edges[at..at + width], &mut batch)?;
                known.values[place] = ON_PATH;
                limits::push(
                    &mut frames,
                    Frame { place, head: batch.heads[0], start: edges.len(), next: edges.len() },
                )?;
                limits::reserve(&mut edges, batch.words.len())?;
                edges.extend_from_slice(&batch.words);
            }
            edges[at] = place as u64;
            continue;
        }
        let Frame { place, head, start, .. } = *frame;
        if head.status == Status::Failed {
            return Err(Halt::Declined);
        }
        frames.pop();
        if frames.is_empty() {
            break;
        }
        // Staying counts for its cost alone.
        known.values[place] = 0f64.to_bits();
        let moves = (start..edges.len()).step_by(width + 2).map(|at| {
            let value = f64::from_bits(known.values[edges[at] as usize]);
            (
                Prospect { odds: edges[at + width + 1], cost: edges[at + width] as i64, value },
                edges[at] as usize == place,
            )
        });
        let value = match moves.clone().any(|(_, stays)| stays) {
            true => once_it_leaves(totals, moves),
            false => plain(
                totals,
                head.turn,
                (head.status == Status::Goal).then_some(head.pays),
                moves.map(|(each, _)| each),
            ),
        };
        known.values[place] = if value.is_nan() { f64::NAN } else { value }.to_bits();
        edges.truncate(start);
    }
    Ok(f64::from_bits(known.values[edges[0] as usize]))
}
