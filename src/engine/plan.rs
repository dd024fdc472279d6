//! Chooses a strategy from the question, the proved facts and the actual sizes, and says why.

use super::query::{Level, Query};
use crate::analysis::{is_chain, is_only_spent};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::Question;
use crate::layout::{Codec, Field};
use crate::search::buckets::DEAREST_FOR_BUCKETS;
use crate::search::sweep::Window;

/// The most key bits for which DP fills a table indexed by the key.
const SWEEP_BITS: usize = 31;
/// The most bits of that table's own index.
const TABLE_BITS: usize = 28;
pub const OTHER_QUESTION: &str = "it does not answer this question";

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Strategy {
    Bfs,
    ZeroOneBfs,
    Dial,
    Dijkstra,
    Dp,
    Dfs,
    Bidirectional,
    AStar,
    IdaStar,
    Exhaustive,
}

impl Strategy {
    pub const ALL: [Strategy; 10] = {
        use Strategy::*;
        [Bfs, ZeroOneBfs, Dial, Dijkstra, Dp, Dfs, Bidirectional, AStar, IdaStar, Exhaustive]
    };

    pub fn name(self) -> &'static str {
        ["bfs", "zero-one-bfs", "dial", "dijkstra", "dp", "dfs", "bidirectional", "a-star", "ida-star", "exhaustive"]
            [self as usize]
    }

    pub fn named(name: &str) -> Option<Strategy> {
        Strategy::ALL.into_iter().find(|strategy| strategy.name() == name)
    }
}

impl Query<'_> {
    /// Why a strategy could be wrong here, if it could.
    pub fn objection(&self, strategy: Strategy) -> Option<&'static str> {
        use {Question as Q, Strategy as S};
        let (question, cost, variant) = (self.question(), self.facts.cost, &self.bound.variant);
        let by_least_cost = question == Q::Shortest || question.surveys();
        let (by_worth, ignores_costs) = (question.is_by_worth(), self.ignores_costs());
        let has_pays = self.bound.space().pays.is_some() && question == Q::Shortest;
        Some(match strategy {
            S::Exhaustive if question != Q::Solutions => return None,
            S::Dfs if question == Q::Solutions => return None,
            S::Bfs if ignores_costs => return None,
            S::Dp | S::Dfs if !by_worth => OTHER_QUESTION,
            S::Dp | S::Dfs if !self.is_acyclic() => "no variable is proved to make progress, so there may be cycles",
            S::Dp | S::Dfs => return None,
            _ if !by_least_cost => OTHER_QUESTION,
            S::Bidirectional | S::AStar | S::IdaStar if question != Q::Shortest => OTHER_QUESTION,
            _ if !self.costs_rise() => "a cost may be negative",
            S::Bfs | S::Bidirectional if cost.single().is_none() => "the moves may differ in cost",
            S::Bfs | S::Bidirectional if has_pays => "the goals may differ in what they pay",
            S::Bidirectional => return self.objection_to_meeting(),
            S::ZeroOneBfs if cost.high > 1 => "a move may cost more than 1",
            S::Dial if cost.high > DEAREST_FOR_BUCKETS => {
                "a move may cost more than 4096, which needs too many buckets"
            }
            S::AStar | S::IdaStar if variant.remaining.is_none() && self.dearest_allowed().is_none() => {
                "an estimate serves neither `optimal` nor a bound on moves that differ in cost"
            }
            S::AStar | S::IdaStar if variant.remaining.is_none() => "no `assume remaining >=` applies",
            _ => return None,
        })
    }

    /// The variables that `assume better` compares, or failing that the inferred resources.
    pub fn dominance(&self) -> &[(usize, bool)] {
        let variant = &self.bound.variant;
        let is_int = |&(variable, _): &(usize, bool)| {
            matches!(self.bound.layout().shape.variables[variable].0, Codec::Int { .. })
        };
        let claimed = variant.space.better.first().filter(|_| variant.settings.assume && !self.waits_for_worse);
        let is_proved = variant.resources.iter().all(|&resource| is_only_spent(&self.facts, resource));
        let rule = claimed.map_or(if is_proved { &variant.resources[..] } else { &[] }, |(_, rule)| rule);
        let applies = self.level == Level::Fast
            && matches!(self.question(), Question::Shortest | Question::Longest)
            && !self.request.reads_routes
            && !self.is_narrowed()
            && variant.key.is_none();
        if applies && rule.iter().all(is_int) { rule } else { &[] }
    }

    /// Whether progress can be read off the packed state.
    pub fn has_measure(&self) -> bool {
        let is_packed = |&(variable, _): &(usize, bool)| match &self.bound.layout().shape.variables[variable].0 {
            Codec::Int { .. } | Codec::Cell { .. } | Codec::Tuple(_) | Codec::Bits { .. } => true,
            Codec::List { element, .. } => {
                self.facts.progress.is_in_key_order && matches!(**element, Codec::Int { .. })
            }
            // The rank of a set or a list does not follow its size.
            Codec::Member { .. } => self.bound.space().variables[variable].ty.position_rank().is_some(),
            Codec::Optional(_) | Codec::Interned => false,
        };
        !self.facts.progress.variables.is_empty()
            && self.facts.progress.variables.iter().all(is_packed)
            && !self.is_narrowed()
            && !self.is_limited()
            && self.bound.variant.key.is_none()
    }

    /// Whether DP goes a layer at a time, which pays where dominance prunes and there is no small table.
    pub fn takes_layers(&self) -> bool {
        self.has_measure()
            && self.is_steady()
            && !self.dominance().is_empty()
            && !(self.can_sweep() && self.table_bits() <= 24)
    }

    pub fn ignores_costs(&self) -> bool {
        self.question() == Question::Reachable && !self.is_limited()
    }

    /// A sweep exists only as native code.
    pub fn sweeps(&self, strategy: Strategy) -> bool {
        strategy == Strategy::Dp && self.can_sweep() && self.bound.variant.settings.jit
    }

    pub fn needs_route(&self) -> bool {
        self.request.reads_routes && self.question() != Question::Ways && !self.is_about_odds()
    }

    pub fn window(&self) -> Option<Window> {
        let (&(variable, rises), shape) = (self.facts.progress.variables.last()?, &self.bound.layout().shape);
        let (stride, top) = match (&shape.variables[variable].0, &shape.fields(variable)[..]) {
            (Codec::Int { .. }, &[top]) => (1, top),
            (Codec::Tuple(parts), &[whole]) if let Some(last @ Codec::Int { .. }) = parts.last() => {
                (1, Field { at: whole.at + whole.bits - last.bits(), bits: last.bits() })
            }
            (list @ Codec::List { least, most, .. }, &[whole]) if least == most && *most > 0 => {
                (1, Field { at: whole.at + (most - 1) * list.stride(), bits: list.stride() })
            }
            (Codec::Cell { frame, .. }, &[top]) => (frame.strides().iter().sum::<usize>() as u64, top),
            _ => return None,
        };
        let bits = top.at + (64 - self.facts.progress.longest_step.saturating_mul(stride).leading_zeros()) as usize;
        ((4..shape.first_bits).contains(&bits) && !self.needs_route()).then_some(Window { top, rises, bits })
    }

    pub(super) fn table_bits(&self) -> usize {
        self.window().map_or(self.bound.layout().shape.first_bits, |window| window.bits)
    }

    pub fn can_sweep(&self) -> bool {
        let (space, shape, question) = (self.bound.space(), &self.bound.layout().shape, self.question());
        // If less `spent` is never worse, a cell's cost is the only value of it that matters.
        let is_spent_in_cell = space.tracks_spent
            && question == Question::Shortest
            && self.dominance() == [(space.visible().len(), false)];
        self.has_measure()
            && self.facts.progress.is_in_key_order
            && shape.width == 1 + usize::from(is_spent_in_cell)
            && shape.first_bits <= SWEEP_BITS
            && self.table_bits() <= TABLE_BITS
            && (question != Question::Minimax || space.goal.is_some())
    }

    /// The strategy, and the reason for it.
    pub fn plan(&self) -> Result<(Strategy, &'static str)> {
        use {Question as Q, Strategy as S};
        let (question, is_fast) = (self.question(), self.level == Level::Fast);
        if let Some(forced) = self.shared.settings.strategy.filter(|_| is_fast) {
            let Some(objection) = self.objection(forced) else {
                return Ok((forced, "`--strategy` asks for it, and it is sure to be right here"));
            };
            let error =
                Diagnostic::new(Code::RefusedStrategy, format!("`{}` is refused here: {objection}", forced.name()));
            return Err(error
                .at(self.request.span)
                .help("leave `--strategy` out, and the engine chooses one that is right"));
        }
        let is_shortest = question == Q::Shortest;
        let prefers_dp = !is_shortest
            || (!self.is_limited() && !self.costs_rise())
            || (self.can_sweep() && (self.is_steady() || self.bound.layout().shape.first_bits <= 24))
            || (self.has_measure() && self.is_steady() && !self.dominance().is_empty());
        let choices = [
            (S::Dfs, question == Q::Solutions, "the paths are wanted one by one, in move order"),
            (
                S::AStar,
                is_fast,
                "`assume remaining >=` says how much is left at least, so the states that look nearest to a goal go first",
            ),
            (
                S::Dfs,
                is_fast && is_shortest && !self.is_limited() && is_chain(self.bound.space()),
                "a state has at most one successor and paths cannot loop, so each start is followed to its end with no table",
            ),
            (S::Bfs, self.ignores_costs(), "only which states are reached matters, not what they cost"),
            (
                S::Bidirectional,
                self.prefers_meeting(),
                "every move costs the same and can be undone, and there is one goal state, so two small searches can meet in the middle",
            ),
            (
                S::Bfs,
                self.level != Level::Reference,
                "every move costs the same, so states are met cheapest first just by taking them in turn",
            ),
            (
                S::Dp,
                is_fast && prefers_dp,
                "every move makes progress, so no path returns to a state and each state is solved once",
            ),
            (S::ZeroOneBfs, is_fast, "every move costs 0 or 1, so two queues keep the states in order of cost"),
            (
                S::Dial,
                is_fast,
                "costs are small and never negative, so one bucket for each cost keeps the states in order",
            ),
            (S::Dijkstra, true, "costs differ widely but are never negative, so a heap gives the cheapest state next"),
        ];
        let chosen =
            choices.into_iter().find(|&(strategy, is_wanted, _)| is_wanted && self.objection(strategy).is_none());
        Ok(chosen.map(|(strategy, _, reason)| (strategy, reason)).unwrap_or((
            S::Exhaustive,
            match question {
                Q::PathsFrom => "every reachable state is listed, and one search runs backwards from the goals",
                Q::Expected | Q::Probability => {
                    "every reachable state is solved, and where play can circle, as linear equations"
                }
                Q::Longest | Q::Ways | Q::Minimax => {
                    "progress is not proved, so every reachable state is solved once, with a watch for cycles"
                }
                _ => "a cost may be negative, so every reachable state is explored, and improved until nothing changes",
            },
        )))
    }
}
