//! Solves a Markov chain by eliminating its states one at a time.
//!
//! The chance of leaving a state is summed from its exits, never found as one minus the chance of staying, so
//! nothing cancels however slowly the chain mixes.

use super::{Found, Pulse};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

/// `value × (leaving + Σ weight) = gain + Σ weight × value of the other`.
#[derive(Default, Clone)]
pub struct Row {
    pub gain: f64,
    pub leaving: f64,
    pub weights: BTreeMap<usize, f64>,
}

/// Each state's value; not a number for one that may never leave.
pub fn solve(mut rows: Vec<Row>) -> Found<Vec<f64>> {
    let mut users = vec![BTreeSet::new(); rows.len()];
    for (own, row) in rows.iter_mut().enumerate() {
        row.weights.remove(&own);
        row.weights.keys().for_each(|&other| _ = users[other].insert(own));
    }
    // The state whose elimination adds the fewest weights goes first.
    let fill = |rows: &[Row], users: &[BTreeSet<usize>], own: usize| rows[own].weights.len() * users[own].len();
    let mut heap: BinaryHeap<_> = (0..rows.len()).map(|own| Reverse((fill(&rows, &users, own), own))).collect();
    let (mut order, mut pulse) = (Vec::new(), Pulse::default());
    while let Some(Reverse((expected, own))) = heap.pop() {
        if fill(&rows, &users, own) > expected {
            heap.push(Reverse((fill(&rows, &users, own), own)));
            continue;
        }
        let mut row = std::mem::take(&mut rows[own]);
        let total = row.leaving + row.weights.values().sum::<f64>();
        (row.gain, row.leaving) = if total > 0.0 { (row.gain / total, row.leaving / total) } else { (f64::NAN, 1.0) };
        for (&other, weight) in &mut row.weights {
            *weight /= total;
            users[other].remove(&own);
        }
        for user in std::mem::take(&mut users[own]) {
            pulse.beat(row.weights.len(), rows.len(), 0)?;
            let changed = &mut rows[user];
            let share = changed.weights.remove(&own).unwrap_or(0.0);
            changed.gain += share * row.gain;
            changed.leaving += share * row.leaving;
            for (&other, weight) in row.weights.iter().filter(|(other, _)| **other != user) {
                *changed.weights.entry(other).or_insert(0.0) += share * weight;
                users[other].insert(user);
            }
        }
        order.push((own, row));
    }
    let mut values = vec![0.0; rows.len()];
    for (own, row) in order.into_iter().rev() {
        values[own] = row.gain + row.weights.iter().map(|(&other, weight)| weight * values[other]).sum::<f64>();
    }
    Ok(values)
}
