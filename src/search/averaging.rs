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
        let (edges, mut next) = (batch.words.as_chunks::<3>().0, 0);
        if (edges.iter().fold(0, |all, [.., odds]| all | odds) as i64) < 0 {
            return Err(Halt::Declined);
        }
        for (state, head) in states.drain(..).zip(&batch.heads) {
            let edges = &edges[std::mem::replace(&mut next, head.end as usize / 3)..next];
            table[state as usize & (size - 1)] = 0.0;
            let prospect = |&[to, cost, odds]: &[u64; 3]| Prospect {
                odds,
                cost: cost as i64,
                value: table[to as usize & (size - 1)],
            };
            table[state as usize & (size - 1)] = match (head.status, head.turn) {
                (Status::Open, Player::Chance) => {
                    once_it_leaves(totals, edges.iter().map(|edge| (prospect(edge), edge[0] == state)))
                }
                _ if head.status == Status::Failed || edges.iter().any(|edge| edge[0] == state) => {
                    return Err(Halt::Declined);
                }
                (status, turn) => {
                    plain(totals, turn, (status == Status::Goal).then_some(head.pays), edges.iter().map(prospect))
                }
            };
        }
    }
    Ok(table[starts[0] as usize & (size - 1)])
}
