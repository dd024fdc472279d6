//! `expected` and `probability` over a table indexed by the key, which is filled last state first.
//!
//! Sound when every move leads to a later key, once the bits of falling variables are flipped, except that `CHANCE`
//! may stay where it is. It declines at anything that [`chance`](super::chance) has to solve or report.

use super::chance::{Prospect, once_it_leaves, plain};
use super::sweep::{Window, reach};
use super::{BATCH, Batch, Found, Halt, Player, Pulse, Source, Status};
use crate::limits;

/// As [`chance::value`](super::chance::value).
pub fn value(source: &mut dyn Source, totals: bool, flips: u64, window: Option<Window>) -> Found<f64> {
    let (starts, size) = (source.starts()?, 1usize << window.map_or(source.words().key_bits, |window| window.bits));
    let reached = reach(source, &starts, flips, None)?.0;
    let mut table = limits::filled(0.0, size).map_err(|_| Halt::Declined)?;
    let (mut states, mut batch, mut pulse, mut work) = (Vec::new(), Batch::default(), Pulse::default(), 0);
    for (at, mut word) in reached.into_iter().enumerate().rev() {
        while word != 0 {
            states.push((64 * at as u64 + u64::from(word.ilog2())) ^ flips);
            word ^= 1 << word.ilog2();
        }
        if states.len() < BATCH && at > 0 {
            continue;
        }
        work += states.len();
        pulse.beat(states.len(), work, 0)?;
        source.expand(&states, &mut batch)?;
        for (index, (state, head)) in states.drain(..).zip(&batch.heads).enumerate() {
            let edges = batch.edges(index, 1);
            let (stays, odds) = edges
                .clone()
                .fold((false, 0), |(stays, odds), edge| (stays | (edge.to()[0] == state), odds | edge.note()));
            if head.status == Status::Failed || (odds as i64) < 0 || (stays && head.turn != Player::Chance) {
                return Err(Halt::Declined);
            }
            table[state as usize & (size - 1)] = 0.0;
            let moves = edges.map(|edge| {
                let value = table[edge.to()[0] as usize & (size - 1)];
                (Prospect { odds: edge.note(), cost: edge.cost(), value }, edge.to()[0] == state)
            });
            table[state as usize & (size - 1)] = match stays {
                true => once_it_leaves(totals, moves),
                false => plain(
                    totals,
                    head.turn,
                    (head.status == Status::Goal).then_some(head.pays),
                    moves.map(|(each, _)| each),
                ),
            };
        }
    }
    Ok(table[starts[0] as usize & (size - 1)])
}
