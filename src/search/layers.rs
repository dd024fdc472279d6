//! DP in layers: states are taken in order of progress, and a layer is freed once it is expanded.
//!
//! Sound when every move raises the measure of progress, and only the best cost is read.

use super::cheapest::estimate;
use super::dominance::{Dominance, Front};
use super::measure::{Measure, progress};
use super::{BATCH, Batch, Found, Halt, Pulse, Source, Status, Store, add};
use crate::limits;
use std::collections::BTreeMap;

struct Layer {
    /// Each row is a state, then its cost times the sign.
    rows: Vec<u64>,
    /// The groups of states that can be compared, and where each one's latest row is.
    groups: Store,
    latest: Vec<usize>,
}

impl Layer {
    /// Adds a row, unless it and the latest of its group are such that one beats the other.
    #[inline]
    fn add(&mut self, rule: &Dominance, rest: &[u64], state: &[u64], cost: i64) -> Found<()> {
        let (group, is_new) = self.groups.insert(rest)?;
        if is_new {
            limits::push(&mut self.latest, 0)?;
        } else {
            let row = &mut self.rows[self.latest[group as usize]..][..=state.len()];
            let other = row[state.len()] as i64;
            if other <= cost && rule.scores(row).zip(rule.scores(state)).all(|(old, new)| old <= new) {
                return Ok(());
            }
            if cost <= other && rule.scores(row).zip(rule.scores(state)).all(|(old, new)| new <= old) {
                row.iter_mut().zip(state.iter().chain(&[cost as u64])).for_each(|(place, &word)| *place = word);
                return Ok(());
            }
        }
        self.latest[group as usize] = self.rows.len();
        Ok(state.iter().chain(&[cost as u64]).try_for_each(|&word| limits::push(&mut self.rows, word))?)
    }
}

pub struct Layered<'a> {
    pub measures: &'a [Measure],
    pub dominance: &'a Dominance,
    /// 1 for the cheapest path and -1 for the dearest.
    pub sign: i64,
    pub ends_anywhere: bool,
    /// Whether states carry a bound on what remains.
    pub bounded: bool,
}

impl Layered<'_> {
    pub fn best(&self, source: &mut dyn Source) -> Found<Option<i64>> {
        let width = source.words().width;
        let (mut layers, mut rest): (BTreeMap<i128, Layer>, _) = Default::default();
        let mut arrive = |layers: &mut BTreeMap<i128, Layer>, state: &[u64], cost: i64| {
            let empty = || Layer { rows: Vec::new(), groups: self.dominance.groups(), latest: Vec::new() };
            self.dominance.rest(state, &mut rest);
            layers.entry(progress(self.measures, state)).or_insert_with(empty).add(self.dominance, &rest, state, cost)
        };
        source.starts()?.chunks_exact(width).try_for_each(|start| arrive(&mut layers, start, 0))?;
        let (mut batch, mut pulse, mut states, mut seen) = (Batch::default(), Pulse::default(), Vec::new(), 0);
        let mut best: Option<i64> = None;
        while let Some((_, Layer { rows, latest, .. })) = layers.pop_first() {
            for chunk in self.survivors(&rows, width, latest.len())?.chunks(BATCH) {
                states.clear();
                chunk.iter().for_each(|&(_, row)| states.extend(rows[row * (width + 1)..][..width].iter().copied()));
                seen += chunk.len();
                pulse.beat(chunk.len(), seen, 0)?;
                source.expand(&states, &mut batch)?;
                for (index, (&(cost, _), head)) in chunk.iter().zip(&batch.heads).enumerate() {
                    match head.status {
                        Status::Failed => return Err(Halt::Failed(states[index * width..][..width].to_vec())),
                        Status::Open if !self.ends_anywhere => {}
                        _ => best = Some(add(cost, self.signed(head.pays)?)?.min(best.unwrap_or(i64::MAX))),
                    }
                    for edge in batch.edges(index, width) {
                        let cost = add(cost, self.signed(edge.cost())?)?;
                        let hope = || cost.saturating_add(estimate(edge.to()).saturating_mul(self.sign));
                        if !self.bounded || best.is_none_or(|best| hope() < best) {
                            arrive(&mut layers, edge.to(), cost)?;
                        }
                    }
                }
            }
        }
        best.map(|best| self.signed(best)).transpose()
    }

    fn signed(&self, cost: i64) -> Found<i64> {
        cost.checked_mul(self.sign).ok_or(Halt::Overflow)
    }

    /// The cost and number of each row that no other beats.
    fn survivors(&self, rows: &[u64], width: usize, groups: usize) -> Found<Vec<(i64, usize)>> {
        limits::admit::<(i64, usize)>(rows.len())?;
        let state = |row: usize| &rows[row * (width + 1)..][..width];
        let mut order: Vec<(i64, usize)> = rows.chunks_exact(width + 1).map(|row| row[width] as i64).zip(0..).collect();
        if order.len() == groups {
            return Ok(order);
        }
        // Among equal costs the better state must come first, or the worse would be kept too.
        order.sort_unstable_by(|a, b| {
            a.0.cmp(&b.0).then_with(|| self.dominance.scores(state(a.1)).cmp(self.dominance.scores(state(b.1))))
        });
        let mut front = Front::new(self.dominance);
        order.retain(|&(_, row)| front.admit(state(row)).unwrap_or(true));
        Ok(order)
    }
}
