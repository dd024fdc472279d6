//! The part of a space that lies on its best paths, which is kept for the next question.

use super::bind::Bound;
use super::expander::Expander;
use super::lock;
use super::packing::Packing;
use super::plan::Strategy;
use super::query::{Level, Query};
use super::solve::tried;
use crate::ir::Question;
use crate::native::{Goals, Style};
use crate::search::buckets::DEAREST_FOR_BUCKETS;
use crate::search::cheapest::{self, Labels, Until};
use crate::search::graph::{Graph, Pruned};
use crate::search::narrow::Tight;
use crate::search::{Found, Halt, Order, Source, buckets, negative};
use crate::value::Value;
use std::sync::Arc;

/// What a space keeps between questions.
#[derive(Default)]
pub struct Optimal {
    last: Option<Kept>,
    /// Whether paths have been found for `shortest` that no `optimal` then asked for.
    was_wasted: bool,
}

struct Kept {
    captures: Arc<[Value]>,
    packing: Arc<Packing>,
    paths: Pruned,
    was_wanted: bool,
}

impl Query<'_> {
    /// With the labels of the states on those paths, if they are known.
    pub(super) fn optimal(&self, inner: &mut dyn Source, labels: Option<Labels>) -> Found<Pruned> {
        let (costs_rise, dearest) = (self.costs_rise(), self.facts.cost.high);
        let order = if dearest <= DEAREST_FOR_BUCKETS { Order::Buckets(dearest.max(0) as usize) } else { Order::Heap };
        let labels = match labels {
            Some(labels) => labels,
            None if costs_rise => cheapest::label(inner, order, Until::BestPaths, None)?,
            None => negative::label(inner, false)?,
        };
        Graph::whole(&mut Tight { inner, labels, costs_rise })?.pruned()
    }

    /// Of the space itself. Several questions in a row are often about the same paths.
    pub(super) fn kept_optimal(&self, inner: &mut dyn Source) -> Found<Pruned> {
        let Bound { variant, captures, packing, .. } = &*self.bound;
        let is_same = |kept: &Kept| {
            Arc::ptr_eq(&kept.packing, packing)
                && captures.iter().zip(kept.captures.iter()).all(|(a, b)| a.is_surely(b))
        };
        let last = {
            let Optimal { last, was_wasted } = &mut *lock(&variant.optimal);
            *was_wasted |= last.as_ref().is_some_and(|last| !last.was_wanted && !is_same(last));
            last.take().filter(is_same)
        };
        let was_wanted = self.is_narrowed() || last.as_ref().is_some_and(|last| last.was_wanted);
        let paths = last.map_or_else(|| self.optimal(inner, tried(self.retraced())?), |last| Ok(last.paths))?;
        lock(&variant.optimal).last =
            Some(Kept { captures: captures.clone(), packing: packing.clone(), paths: paths.clone(), was_wanted });
        Ok(paths)
    }

    fn can_retrace(&self) -> bool {
        let cost = self.facts.cost;
        self.level == Level::Fast
            && cost.low >= 1
            && cost.high <= DEAREST_FOR_BUCKETS
            && self.bound.space().pays.is_none()
    }

    /// Labels little more than the states on the best paths, by a fused loop.
    pub(super) fn retraced(&self) -> Found<Labels> {
        let mut expander = Expander::new(self.bound.clone(), Style::plain(Goals::Stop));
        if !self.can_retrace() || !expander.is_hot() {
            return Err(Halt::Declined);
        }
        buckets::best_paths(&mut expander, &self.shared.spare, self.facts.cost.high as usize)
    }

    /// Whether `shortest` is answered from `optimal`, which the program also asks for.
    pub fn shares_optimal(&self, strategy: Strategy) -> bool {
        self.request.has_optimal
            && matches!(strategy, Strategy::Bfs | Strategy::Dial)
            && self.question() == Question::Shortest
            && !self.is_narrowed()
            && self.can_retrace()
            && self.bound.variant.uses == Default::default()
            && self.shared.settings.strategy.is_none()
            && !self.shared.settings.stats
            && !lock(&self.bound.variant.optimal).was_wasted
    }
}
