//! Carries out a plan that finds least costs: calls the search that a strategy names, in the quickest form that applies.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use crate::diagnostic::Code;
use crate::ir::Question;
use crate::native::Mode;
use crate::search::cheapest::{self, Hope, Labels, Until};
use crate::search::dense::{self, Marks};
use crate::search::dominance::{Dominance, Front};
use crate::search::marks::{MARK_BITS, Marked};
use crate::search::memo::Aim;
use crate::search::narrow::{Earliest, Rationed, Tight};
use crate::search::{Found, Halt, Order, Source, Trail, breadth, buckets, deepening, depth, negative, unbeaten};
use std::sync::atomic::Ordering::Relaxed;

/// Gives `None` where a quick method declined.
pub(super) fn tried<T>(result: Found<T>) -> Found<Option<T>> {
    match result {
        Err(Halt::Declined) => Ok(None),
        other => other.map(Some),
    }
}

impl Query<'_> {
    /// Whether a fused loop may run, which sees no narrowing and no `pays`.
    pub(super) fn can_fuse(&self, expander: &Expander) -> bool {
        self.level == Level::Fast && !self.is_narrowed() && expander.is_hot()
    }

    /// A flood also sees a bound on the cost.
    pub(super) fn can_flood(&self, strategy: Strategy, expander: &Expander, step: i64) -> bool {
        let is_seen = self.dearest_allowed().is_some() && self.bound.space().pays.is_none() && step < 1 << 31;
        strategy == Strategy::Bfs && self.level == Level::Fast && is_seen && expander.is_hot()
    }

    /// Of the variables that tell the source's states apart.
    pub(super) fn dominance_rule(&self, source: &dyn Source) -> Dominance {
        let (shape, words) = (&self.bound.layout().shape, source.words());
        let fields = self
            .dominance()
            .iter()
            .flat_map(|&(variable, high)| shape.fields(variable).into_iter().map(move |field| (field, high)));
        Dominance { fields: fields.filter(|(field, _)| field.at < 64 * words.key_width).collect(), words }
    }

    /// Whether only the cheapest arrival at a state is kept, although moves read `spent`.
    pub(super) fn keeps_earliest(&self, strategy: Strategy) -> bool {
        use Strategy::{Bfs, Dial, Dijkstra, Exhaustive, ZeroOneBfs};
        self.bound.space().tracks_spent
            && self.dominance().contains(&(self.bound.variant.visible, false))
            && self.bound.variant.remaining.is_none()
            && self.question() == Question::Shortest
            && matches!(strategy, Bfs | ZeroOneBfs | Dial | Dijkstra | Exhaustive)
    }

    pub(super) fn order(&self, strategy: Strategy) -> Order {
        match strategy {
            Strategy::ZeroOneBfs | Strategy::Dial => Order::Buckets(self.facts.cost.high as usize),
            Strategy::AStar => Order::Estimate,
            _ => Order::Heap,
        }
    }

    /// The most that a move costs, if the strategy can keep its costs in a table of marks.
    fn dearest_to_mark(&self, strategy: Strategy) -> Option<usize> {
        let applies = matches!(strategy, Strategy::ZeroOneBfs | Strategy::Dial | Strategy::Dijkstra);
        (applies && self.facts.cost.high <= buckets::DEAREST_FOR_MARKS).then_some(self.facts.cost.high as usize)
    }

    /// Whether buckets are tried although nothing bounds the cost of a move.
    pub fn hopes_for_small_costs(&self, strategy: Strategy) -> bool {
        strategy == Strategy::Dijkstra
            && self.facts.cost.high == i64::MAX
            && !self.bound.variant.lessons.has_dear_moves.load(Relaxed)
    }

    /// The marks of the least costs, and that of the first goal if the search stops there.
    pub(super) fn marked_costs(&self, strategy: Strategy, expander: &mut Expander) -> Found<(Marked, Option<i64>)> {
        if !self.hopes_for_small_costs(strategy) || self.bound.layout().shape.key_bits > MARK_BITS {
            return buckets::search(
                expander,
                &self.shared.spare,
                self.dearest_to_mark(strategy).ok_or(Halt::Declined)?,
            );
        }
        let found =
            buckets::search(&mut self.checking_expander(), &self.shared.spare, buckets::DEAREST_HOPED_FOR as usize);
        self.bound.variant.lessons.has_dear_moves.store(found.is_err(), Relaxed);
        found
    }

    /// Whether a breadth-first search need only tell the states that it has seen from those that it has not.
    pub fn needs_only_depth(&self) -> bool {
        let is_never_late =
            !self.is_limited() || (self.bound.space().deadline.is_none() && self.dearest_allowed().is_some());
        let is_plain = !self.request.reads_routes && self.dominance().is_empty() && is_never_late;
        self.level == Level::Fast && self.question() == Question::Shortest && is_plain
    }

    /// Whether IDA* is tried first, as a fused loop.
    pub fn probes(&self, strategy: Strategy) -> bool {
        let is_wanted =
            strategy == Strategy::IdaStar || (strategy == Strategy::AStar && self.shared.settings.strategy.is_none());
        is_wanted
            && self.facts.cost.low >= 1
            && self.bound.space().deadline.is_none()
            && self.bound.space().pays.is_none()
            && !self.bound.variant.lessons.repeats_states.load(Relaxed)
    }

    /// A sweep goes through its whole table, so before a large one so many states are searched cheapest first.
    pub(super) fn budget_for_near_goal(&self, strategy: Strategy) -> Option<usize> {
        let bits = self.bound.layout().shape.first_bits;
        let is_chosen = self.question() == Question::Shortest && self.shared.settings.strategy.is_none();
        (is_chosen && bits > 22 && self.costs_rise() && self.sweeps(strategy)).then(|| 1 << (bits - 12).min(17))
    }

    pub fn shortest(&self, strategy: Strategy, expander: &mut Expander) -> Found<Option<Trail>> {
        let (route, step) = (self.request.reads_routes, self.facts.cost.low);
        if self.shares_optimal(strategy) {
            return self.shortest_in(strategy, &mut self.kept_optimal(expander)?);
        }
        if let Some(left) = self.budget_for_near_goal(strategy)
            && let Some(trail) = self.rationed(Strategy::Dijkstra, expander, left)?
        {
            return Ok(trail);
        }
        if matches!(strategy, Strategy::Dijkstra | Strategy::Exhaustive)
            && let Some(trail) = self.hoping_for_best(Aim::Cheapest, expander, |expander, few| {
                self.rationed(strategy, expander, few as usize)
            })?
        {
            return Ok(trail);
        }
        if matches!(strategy, Strategy::Dp | Strategy::Dfs) {
            return self.best(strategy, Aim::Cheapest, expander);
        }
        if strategy == Strategy::Bidirectional {
            return tried(self.met())?.map_or_else(|| self.shortest(Strategy::Bfs, expander), Ok);
        }
        if self.probes(strategy) && expander.is_hot() {
            match tried(self.probed(expander))? {
                Some(trail) => return Ok(trail),
                None => self.bound.variant.lessons.repeats_states.store(!self.shared.settings.eager, Relaxed),
            }
        }
        for shortcut in [Query::shortest_walk, Query::rearranged, Query::recalled, Query::chained] {
            if let Some(trail) = tried(shortcut(self, strategy))? {
                return Ok(trail);
            }
        }
        let (spare, floods) = (&self.shared.spare, self.can_flood(strategy, expander, step));
        if floods
            && !route
            && let ref resource @ ([] | [_]) = self.dominance_rule(expander).fields[..]
            && let Some(depth) = tried(dense::depth_of_goal(
                &mut *self.narrowed(Box::new(&mut *expander))?,
                spare,
                step,
                resource.first().copied(),
            ))?
        {
            return Ok(depth.map(|depth| Trail::costing(depth * step)));
        }
        if route
            && strategy == Strategy::Dial
            && self.can_fuse(expander)
            && let Some(labels) = tried(self.retraced())?
        {
            let mut source = Tight { inner: expander, labels: labels.clone(), costs_rise: true };
            return cheapest::best_trail(&mut source, labels, Hope::ByCost, true);
        }
        if floods
            && route
            && let Some((marked, goal)) =
                { tried(dense::flood(&mut *self.narrowed(Box::new(&mut *expander))?, spare, step, true))? }
        {
            let choices = expander.native(Mode::Flood(Marks::Depths)).map(|code| code.choices());
            let trail = goal.map(|goal| marked.trail(goal, step, choices));
            spare.give_back(marked);
            return Ok(trail);
        }
        if !route
            && self.can_fuse(expander)
            && self.bound.space().pays.is_none()
            && (self.dominance().is_empty() || self.bound.space().better.is_empty())
            && let Some((marked, goal)) = tried(self.marked_costs(strategy, expander))?
        {
            spare.give_back(marked);
            return Ok(goal.map(Trail::costing));
        }
        self.shortest_in(strategy, &mut *self.narrowed(Box::new(expander))?)
    }

    /// Unless that takes more than so many states.
    fn rationed(&self, strategy: Strategy, expander: &mut Expander, left: usize) -> Found<Option<Option<Trail>>> {
        let mut rationed = Rationed { inner: expander, left, has_run_out: false };
        let trail = self.shortest_in(strategy, &mut rationed);
        if rationed.has_run_out { Ok(None) } else { trail.map(Some) }
    }

    pub fn shortest_in(&self, strategy: Strategy, source: &mut dyn Source) -> Found<Option<Trail>> {
        let (key_bits, keeps_earliest) = (self.bound.layout().shape.first_bits, self.keeps_earliest(strategy));
        let source: &mut dyn Source =
            if keeps_earliest && strategy != Strategy::Exhaustive { &mut Earliest(source, key_bits) } else { source };
        let (route, rule) = (self.request.reads_routes, self.dominance_rule(source));
        let front = (!rule.fields.is_empty() && strategy != Strategy::AStar).then(|| Front::new(&rule));
        let deepen = |source| {
            deepening::search(
                source,
                !route || self.facts.cost.single().is_some_and(|step| step > 0 && self.bound.space().pays.is_none()),
            )
        };
        match strategy {
            Strategy::Bfs => {
                let step = self.facts.cost.low;
                if self.needs_only_depth()
                    && let Some(cost) = tried(self.with_help(source, |source| depth::cost_of_goal(source, step)))?
                {
                    return Ok(cost.map(Trail::costing));
                }
                if rule.fields.len() == 1
                    && let Some(cost) = tried(unbeaten::cost_of_goal(source, step, Front::new(&rule)))?
                {
                    return Ok(cost.map(Trail::costing));
                }
                let (tree, goal) = self.with_help(source, |source| breadth::search(source, step, true, front))?;
                let cost = |goal: u32| tree.labels.costs[goal as usize];
                Ok(goal.map(|goal| if route { tree.trail(goal, cost(goal)) } else { Trail::costing(cost(goal)) }))
            }
            Strategy::IdaStar => deepen(source),
            Strategy::Exhaustive => {
                let earliest =
                    |source| cheapest::label(&mut Earliest(source, key_bits), Order::Heap, Until::Negative, None);
                let labels = if keeps_earliest { tried(earliest(&mut *source))? } else { None };
                let labels = labels.map_or_else(|| self.label_everything(source, false), Ok)?;
                self.traced(source, labels, Hope::Always)
            }
            _ => match cheapest::label(source, self.order(strategy), Until::FirstGoal, front) {
                Err(Halt::Error(error))
                    if error.code == Code::OutOfMemory
                        && strategy == Strategy::AStar
                        && crate::limits::poll().is_ok() =>
                {
                    deepen(source)
                }
                labels => self.traced(
                    source,
                    labels?,
                    if strategy == Strategy::AStar { Hope::ByEstimate } else { Hope::ByCost },
                ),
            },
        }
    }

    /// Cheapest first, for as long as no move turns out to cost less than nothing.
    pub(super) fn label_everything(&self, source: &mut dyn Source, any_cycle: bool) -> Found<Labels> {
        if self.level == Level::Fast
            && self.shared.settings.strategy.is_none()
            && let Some(labels) = tried(cheapest::label(source, Order::Heap, Until::Negative, None))?
        {
            return Ok(labels);
        }
        negative::label(source, any_cycle)
    }

    fn traced(&self, source: &mut dyn Source, labels: Labels, hope: Hope) -> Found<Option<Trail>> {
        if labels.failed && self.level == Level::Fast {
            return Err(Halt::Declined);
        }
        cheapest::best_trail(source, labels, hope, self.request.reads_routes)
    }
}
