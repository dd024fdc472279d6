//! A sweep where progress is not proved, in an order that a sample of the moves keeps to.
//!
//! Sound because its code tests that each move leads to a later key within the table's reach, and gives up if not.

use super::bind::Variant;
use super::expander::Expander;
use super::lock;
use super::query::{Level, Query};
use super::solve::tried;
use crate::analysis::{Facts, Interval, Progress};
use crate::ir::Question;
use crate::layout::Field;
use crate::search::dense::Backwards;
use crate::search::memo::Aim;
use crate::search::{Batch, Found, Source, Trail};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The sample is the moves of so many states, along a few random paths.
const SAMPLE: usize = 512;
const LONGEST_PATH: usize = 64;
/// A hope is not worth a larger table than one with so many bits of index, or keys of more bits than the second.
const TABLE_BITS: usize = 24;
const KEY_BITS: usize = 28;
/// A wrong guess at the packing also ends a sweep, so one failure proves little.
const MOST_FAILURES: usize = 3;

#[derive(Default)]
pub struct Observed {
    order: Option<Progress>,
    failures: usize,
}

/// For each pattern of rising and falling that moves show, how far they change each field.
fn changes_seen(source: &mut dyn Source, fields: &[Field]) -> Found<Vec<Vec<Interval>>> {
    let (starts, mut batch, mut seen) = (source.starts()?, Batch::default(), BTreeMap::new());
    let (mut state, mut dice) = (None, 1u64);
    for round in 0..SAMPLE {
        dice = dice.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(1);
        let pick = |count: usize| (dice >> 33) as usize % count.max(1);
        let Some(from) = state.filter(|_| round % LONGEST_PATH != 0).or(starts.get(pick(starts.len())).copied()) else {
            break;
        };
        source.expand(&[from], &mut batch)?;
        for edge in batch.edges(0, 1).take(LONGEST_PATH) {
            let change = |field: &Field| Interval::point(field.read(edge.to()) as i64 - field.read(&[from]) as i64);
            let changes: Vec<Interval> = fields.iter().map(change).collect();
            let signs: Vec<i64> = changes.iter().map(|change| change.low.signum()).collect();
            let all: &mut Vec<Interval> = seen.entry(signs).or_insert_with(|| changes.clone());
            all.iter_mut().zip(changes).for_each(|(all, change)| *all = all.hull(change));
        }
        state = batch.edges(0, 1).nth(pick(batch.words.len() / 3)).map(|edge| edge.to()[0]);
    }
    Ok(seen.into_values().collect())
}

impl Query<'_> {
    pub fn may_hope(&self) -> bool {
        let (variant, shape) = (&self.bound.variant, &self.bound.layout().shape);
        let is_proved = if self.is_about_odds() { self.can_sweep() } else { self.is_acyclic() };
        // The reference may then stop long before the end of the table, and never run what lies there.
        let may_stop_early = self.question() == Question::Shortest && self.costs_rise();
        self.level == Level::Fast
            && shape.width == 1
            && shape.key_bits <= if may_stop_early { TABLE_BITS } else { KEY_BITS }
            && (!may_stop_early || variant.has_tame_loops)
            && !is_proved
            && (self.question().is_by_worth() || self.is_about_odds())
            && variant.settings.jit
            && variant.settings.strategy.is_none()
            && !(self.needs_route() || self.is_narrowed() || self.is_limited())
            && self.dominance().is_empty()
            && self.extremes().is_none()
            && lock(&variant.lessons.hope).failures < MOST_FAILURES
    }

    /// What `sweep` gives for this question in the order that is hoped for, unless `if_small` finds the answer first.
    pub(super) fn hoping<T>(
        &self,
        expander: &mut Expander,
        if_small: impl FnOnce(&mut Expander, u64) -> Found<Option<T>>,
        sweep: impl FnOnce(&Query, &mut Expander) -> Found<T>,
    ) -> Found<Option<T>> {
        if !self.may_hope() || !expander.is_hot() {
            return Ok(None);
        }
        let (variant, bits) = (&self.bound.variant, self.bound.layout().shape.key_bits);
        let Some(progress) = self.order_seen(expander)? else { return Ok(None) };
        let trial = [bits.saturating_sub(12), bits.min(TABLE_BITS).saturating_sub(6)].map(|bits| bits.max(9));
        if !variant.settings.eager
            && let Some(answer) = self.before_sweep(trial, |few| if_small(expander, few))?
        {
            return Ok(Some(answer));
        }
        let facts = Arc::new(Facts { progress, ..Facts::clone(&self.facts) });
        let bound = Variant::bind_by(variant, self.bound.captures.clone(), &facts, true)?;
        let ordered = Query { bound, facts, ..*self };
        if ordered.bound.layout().shape.width > 1 || ordered.table_bits() > TABLE_BITS {
            return Ok(None);
        }
        let answer = tried(sweep(&ordered, &mut ordered.checking_expander()))?;
        if answer.is_none() {
            let mut hope = lock(&variant.lessons.hope);
            *hope = Observed { order: None, failures: hope.failures + 1 };
        }
        Ok(answer)
    }

    pub(super) fn hoping_for_best(
        &self,
        aim: Aim,
        expander: &mut Expander,
        if_small: impl FnOnce(&mut Expander, u64) -> Found<Option<Option<Trail>>>,
    ) -> Found<Option<Option<Trail>>> {
        self.hoping(expander, if_small, |query, expander| match aim.sum() {
            Some(sum) => Ok(query.swept_forwards(sum, expander)?.best.map(|(cost, ..)| Trail::costing(cost))),
            None => {
                query.swept_backwards(Backwards { sum: None, has_route: false, extremes: None, totals: None }, expander)
            }
        })
    }

    fn order_seen(&self, expander: &mut Expander) -> Found<Option<Progress>> {
        let (variant, shape) = (&self.bound.variant, &self.bound.layout().shape);
        if let Some(known) = &lock(&variant.lessons.hope).order {
            return Ok(Some(known.clone()));
        }
        let fields = Vec::from_iter(shape.variables.iter().map(|(codec, at)| Field { at: *at, bits: codec.bits() }));
        let mut moves = changes_seen(expander, &fields)?;
        if self.is_about_odds() || self.question() == Question::Shortest {
            moves.retain(|changes| changes.iter().any(|change| *change != Interval::point(0)));
        }
        let (order, mut hope) = (Progress::seen(&variant.space, &moves), lock(&variant.lessons.hope));
        hope.failures += usize::from(order.is_none());
        hope.order.clone_from(&order);
        Ok(order)
    }
}
