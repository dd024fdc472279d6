//! Carries out a plan: calls the search that a strategy names, in the quickest form that applies.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::{Level, Query};
use super::table::Table;
use crate::analysis::is_chain;
use crate::diagnostic::Code;
use crate::ir::Question;
use crate::layout::Codec;
use crate::native::Mode;
use crate::search::cheapest::{self, Hope, Labels, Tree, Until};
use crate::search::dense::{self, Backwards, Marks, Sum, Summed};
use crate::search::dominance::{Dominance, Front};
use crate::search::graph::Graph;
use crate::search::layers::{Layered, Measure};
use crate::search::memo::{self, Aim, Memo};
use crate::search::narrow::Restarted;
use crate::search::towards::Towards;
use crate::search::{Found, Halt, NEVER, Order, Source, Trail, deepening, negative, sweep};

/// Gives `None` where a quick method declined.
fn tried<T>(result: Found<T>) -> Found<Option<T>> {
    match result {
        Err(Halt::Declined) => Ok(None),
        other => other.map(Some),
    }
}

impl Query<'_> {
    /// Whether a fused loop may run, which sees no narrowing and no `pays`.
    fn can_fuse(&self, expander: &Expander) -> bool {
        self.level == Level::Fast && !self.is_narrowed() && expander.is_hot()
    }

    fn dominance_rule(&self, source: &dyn Source) -> Dominance {
        let shape = &self.bound.layout().shape;
        let fields = self
            .dominance()
            .iter()
            .flat_map(|&(variable, high)| shape.fields(variable).into_iter().map(move |field| (field, high)));
        Dominance { fields: fields.collect(), words: source.words() }
    }

    fn order(&self, strategy: Strategy) -> Order {
        match strategy {
            Strategy::ZeroOneBfs | Strategy::Dial => Order::Buckets(self.facts.cost.high as usize),
            Strategy::AStar => Order::Estimate,
            _ => Order::Heap,
        }
    }

    pub fn shortest(&self, strategy: Strategy, expander: &mut Expander) -> Found<Option<Trail>> {
        let (route, step) = (self.request.reads_routes, self.facts.cost.low);
        if matches!(strategy, Strategy::Dp | Strategy::Dfs) {
            return self.best(strategy, Aim::Cheapest, expander);
        }
        if strategy == Strategy::Bidirectional {
            return tried(self.met())?.map_or_else(|| self.shortest(Strategy::Bfs, expander), Ok);
        }
        for shortcut in [Query::shortest_walk, Query::rearranged, Query::recalled] {
            if let Some(trail) = tried(shortcut(self, strategy))? {
                return Ok(trail);
            }
        }
        if strategy == Strategy::Bfs
            && !route
            && self.can_fuse(expander)
            && step < 1 << 31
            && let ref resource @ ([] | [_]) = self.dominance_rule(expander).fields[..]
            && let Some(depth) =
                tried(dense::depth_of_goal(expander, &self.shared.spare, step, resource.first().copied()))?
        {
            return Ok(depth.map(|depth| Trail::costing(depth * step)));
        }
        if self.can_fuse(expander)
            && self.bound.space().pays.is_none()
            && (self.dominance().is_empty() || self.bound.space().better.is_empty() && strategy != Strategy::Bfs)
        {
            let spare = &self.shared.spare;
            if strategy == Strategy::Bfs
                && route
                && step < 1 << 31
                && let Some((marked, goal)) = tried(dense::flood(expander, spare, step, true))?
            {
                let choices = expander.native(Mode::Flood(Marks::Depths)).map(|code| code.choices());
                let trail = goal.map(|goal| marked.trail(goal, step, choices));
                spare.give_back(marked);
                return Ok(trail);
            }
            if let (Order::Buckets(dearest), false) = (self.order(strategy), route)
                && let Some((marked, goal)) = tried(dense::buckets(expander, spare, dearest))?
            {
                spare.give_back(marked);
                return Ok(goal.map(Trail::costing));
            }
        }
        self.shortest_in(strategy, &mut *self.narrowed(Box::new(expander))?)
    }

    pub fn shortest_in(&self, strategy: Strategy, source: &mut dyn Source) -> Found<Option<Trail>> {
        let (route, rule) = (self.request.reads_routes, self.dominance_rule(source));
        let front = (!rule.fields.is_empty() && strategy != Strategy::AStar).then(|| Front::new(&rule));
        let deepen = |source| {
            deepening::search(
                source,
                true,
                !route || self.facts.cost.single().is_some_and(|step| step > 0 && self.bound.space().pays.is_none()),
            )
        };
        match strategy {
            Strategy::Bfs => {
                let (tree, goal) = self.breadth_first(source, self.facts.cost.low, true, front)?;
                let cost = |goal: u32| tree.labels.costs[goal as usize];
                Ok(goal.map(|goal| if route { tree.trail(goal, cost(goal)) } else { Trail::costing(cost(goal)) }))
            }
            Strategy::IdaStar => deepen(source),
            Strategy::Exhaustive => {
                let labels = negative::label(source, false)?;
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

    fn traced(&self, source: &mut dyn Source, labels: Labels, hope: Hope) -> Found<Option<Trail>> {
        if labels.failed && self.level == Level::Fast {
            return Err(Halt::Declined);
        }
        cheapest::best_trail(source, labels, hope, self.request.reads_routes)
    }

    /// A sweep, once a short try with a memo has shown that enough of its table is reached.
    fn swept(&self, strategy: Strategy, sum: Sum, expander: &mut Expander) -> Found<Option<Summed>> {
        if strategy != Strategy::Dp || !self.can_sweep() || !self.can_fuse(expander) {
            return Ok(None);
        }
        tried(sweep::forwards(expander, &self.shared.spare, sum, self.bound.layout().shape.first_bits, self.window()))
    }

    pub fn memo<'s>(&self, strategy: Strategy, aim: Aim, source: &'s mut dyn Source) -> Memo<'s> {
        let mut memo = Memo::new(source, aim, self.bound.space().goal.is_none());
        (memo.acyclic, memo.forgetful) = (strategy != Strategy::Exhaustive, strategy == Strategy::Dfs);
        memo
    }

    /// Solves with a memo. A cycle that it meets may lie in a dead end, so those are then cut off first.
    fn with_memo<T>(
        &self,
        strategy: Strategy,
        aim: Aim,
        expander: &mut Expander,
        solve: impl Fn(Memo) -> Found<T>,
    ) -> Found<T> {
        let source = &mut *self.per_path(Box::new(expander))?;
        match solve(self.memo(strategy, aim, source)) {
            Err(Halt::Cycle(_)) if aim != Aim::Game && self.bound.space().goal.is_some() => {
                solve(self.memo(strategy, aim, &mut Graph::whole(source)?.pruned()?))
            }
            other => other,
        }
    }

    /// With a memo if few of the table's states are reached, since a sweep visits them all.
    fn sparse<T>(
        &self,
        strategy: Strategy,
        aim: Aim,
        expander: &mut Expander,
        solve: impl Fn(Memo) -> Found<T>,
    ) -> Found<Option<T>> {
        let bits = self.bound.layout().shape.first_bits;
        if strategy != Strategy::Dp || !self.can_sweep() || bits <= 14 {
            return Ok(None);
        }
        let mut memo = self.memo(strategy, aim, expander);
        (memo.acyclic, memo.budget) = (false, 1 << (bits - 10).min(17));
        tried(solve(memo))
    }

    pub fn count(&self, strategy: Strategy, expander: &mut Expander) -> Found<i64> {
        let modulus = self.request.modulus;
        let (aim, solve) = (Aim::Count(modulus), |memo: Memo| memo.count(modulus));
        if let Some(count) = tried(self.accumulated(strategy, Sum::Count(modulus)))? {
            return Ok(count.unwrap_or(0));
        }
        if let Some(count) = self.sparse(strategy, aim, expander, solve)? {
            return Ok(count);
        }
        if let Some(count) = tried(self.collected(strategy, Sum::Count(modulus), expander))? {
            return Ok(count.unwrap_or(0));
        }
        match self.swept(strategy, Sum::Count(modulus), expander)? {
            Some(summed) => Ok(summed.count as i64),
            None if self.splits_count(strategy) => self.count_on_threads(strategy, expander),
            None => self.with_memo(strategy, aim, expander, solve),
        }
    }

    /// The cheapest path, the dearest, or that of best play, by the worth of each state.
    pub fn best(&self, strategy: Strategy, aim: Aim, expander: &mut Expander) -> Found<Option<Trail>> {
        let (route, ends_anywhere) = (self.request.reads_routes, self.bound.space().goal.is_none());
        let (sum, sign) = if aim == Aim::Dearest { (Sum::Most, -1) } else { (Sum::Least, 1) };
        let (bounded, solve) = (self.bound.variant.remaining.is_some(), |memo: Memo| memo.best(route));
        if let Some(best) = tried(self.accumulated(strategy, sum))? {
            return Ok(best.map(Trail::costing));
        }
        if strategy == Strategy::Dp && self.takes_layers() {
            let (shape, dominance) = (&self.bound.layout().shape, &self.dominance_rule(expander));
            let measures = self.facts.progress.iter().flat_map(|&(variable, rises)| {
                let is_set = matches!(shape.variables[variable].0, Codec::Bits { .. });
                shape.fields(variable).into_iter().map(move |field| Measure { field, is_set, rises })
            });
            let layered = Layered { measures: &measures.collect::<Vec<_>>(), dominance, sign, ends_anywhere, bounded };
            return Ok(layered.best(expander)?.map(Trail::costing));
        }
        if bounded && aim == Aim::Dearest {
            return Ok(memo::dearest_within_bounds(expander, ends_anywhere)?.map(Trail::costing));
        }
        if strategy == Strategy::Dfs
            && aim != Aim::Game
            && is_chain(self.bound.space())
            && self.can_fuse(expander)
            && !self.is_limited()
        {
            let (starts, width) = (expander.starts()?, expander.words().width);
            if let Some(Summed { best, .. }) = tried(dense::follow(expander, &starts, sum))? {
                let Some((_, _, start)) = best else { return Ok(None) };
                return solve(self.memo(
                    Strategy::Exhaustive,
                    aim,
                    &mut Restarted(expander, starts[start * width..][..width].to_vec()),
                ));
            }
        }
        if let Some(best) = tried(self.collected(strategy, sum, expander))? {
            return Ok(best.map(Trail::costing));
        }
        if let Some(best) = self.sparse(strategy, aim, expander, solve)? {
            return Ok(best);
        }
        if aim == Aim::Game || route {
            let plan = Backwards { sum: (aim != Aim::Game).then_some(sum), has_route: route };
            let (sweeps, flips) = (strategy == Strategy::Dp && self.can_sweep() && self.can_fuse(expander), || {
                self.bound.layout().shape.flips(&self.facts.progress)
            });
            let best = if sweeps { tried(sweep::backwards(expander, plan, flips(), self.window()))? } else { None };
            return best.map_or_else(|| self.with_memo(strategy, aim, expander, solve), Ok);
        }
        match self.swept(strategy, sum, expander)? {
            Some(summed) => Ok(summed.best.map(|(cost, ..)| Trail::costing(cost))),
            None => self.with_memo(strategy, aim, expander, solve),
        }
    }

    /// `reachable`, `distances` or `paths_to`.
    pub fn survey(&self, strategy: Strategy, expander: &mut Expander) -> Found<Table> {
        if let Some(table) = tried(self.survey_walk(strategy, expander))? {
            return Ok(table);
        }
        let (question, space) = (self.question(), self.bound.space());
        let has_routes = question == Question::PathsTo && self.request.reads_routes;
        let ignores_costs = question == Question::Reachable && !self.is_limited();
        let step = if ignores_costs { 0 } else { self.facts.cost.low };
        if self.can_fuse(expander) && !has_routes && space.pays.is_none() && space.deadline.is_none() && step < 1 << 31
        {
            let spare = &self.shared.spare;
            let marked = match self.order(strategy) {
                Order::Buckets(dearest) => {
                    tried(dense::buckets(expander, spare, dearest))?.map(|(marked, _)| (marked.recounted(), 1))
                }
                _ if strategy == Strategy::Bfs => {
                    tried(dense::flood(expander, spare, step, false))?.map(|(marked, _)| (marked, step))
                }
                _ => None,
            };
            if let Some((marked, step)) = marked {
                return Ok(Table::marked(self, marked, step));
            }
        }
        let source = &mut *self.narrowed(Box::new(expander))?;
        let labels = match strategy {
            Strategy::Bfs => return Table::tree(self, self.breadth_first(source, step, false, None)?.0),
            Strategy::Exhaustive if ignores_costs => {
                return Table::tree(self, self.breadth_first(source, 0, false, None)?.0);
            }
            Strategy::Exhaustive => negative::label(source, true)?,
            _ => cheapest::label(source, self.order(strategy), Until::Exhausted, None)?,
        };
        Table::tree(
            self,
            if has_routes { cheapest::tree(source, labels)? } else { Tree { labels, parents: vec![], order: vec![] } },
        )
    }

    pub fn paths_from(&self, expander: &mut Expander) -> Found<Table> {
        let source = &mut *self.narrowed(Box::new(expander))?;
        if !self.is_limited() && !self.bound.space().tracks_spent {
            return Table::towards(self, Towards::search(source)?);
        }
        // What a path may do depends on what it has cost, so each state needs a search of its own.
        let (strategy, visible) =
            (if self.costs_rise() { Strategy::Dijkstra } else { Strategy::Exhaustive }, self.record_width());
        let (starts, width) = (source.starts()?, source.words().width);
        let reached = if self.costs_rise() {
            cheapest::label(source, Order::Heap, Until::Exhausted, None)?
        } else {
            negative::label(source, true)?
        };
        let (mut keys, mut trails) = (self.record_store(), Vec::new());
        for number in (0..reached.store.len() as u32).filter(|&number| reached.costs[number as usize] != NEVER) {
            let record = &reached.store.state(number)[..visible];
            if keys.insert(record)?.1 {
                trails.push(
                    self.shortest_in(strategy, &mut Restarted(source, [record, &starts[visible..width]].concat()))?,
                );
            }
        }
        Ok(Table::trails(self, keys, trails))
    }
}
