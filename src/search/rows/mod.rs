//! DP over *places*, each with a row of cells for the values of one amount. A step shifts a stretch of a row.
//!
//! Sound when steps between different places form no cycle, and those that stay in a place all shift one way. Where
//! less of the amount is never worse, a row may instead hold the least amount for each cost, if that is shorter.

mod fill;
mod rolling;

pub use rolling::{Rolling, Shift};

use super::Sum;
use super::{Before, Found, Halt};
use crate::library::common_divisor;

/// Amounts, costs and their sums stay below this, so that no arithmetic here overflows.
const HUGE: i64 = 1 << 58;
const LONGEST_ROW: i64 = 1 << 27;
/// Rows may have this many cells for each that could be reached.
const SPARSEST: i64 = 64;
/// A step takes so many cells in the time that walking takes for a path.
const CELLS_PER_PATH: i64 = 16;

/// Applies to the amounts from `low` to `high`.
#[derive(Clone, Copy)]
pub struct Step {
    pub from: usize,
    pub to: usize,
    pub low: i64,
    pub high: i64,
    pub shift: i64,
    pub cost: i64,
}

#[derive(Clone, Default)]
pub struct Network {
    /// Each with its amount.
    pub starts: Vec<(usize, i64)>,
    pub steps: Vec<Step>,
    /// For each place, where a path may end and what it then pays.
    pub endings: Vec<Option<Step>>,
    /// Whether a path must end where it may.
    pub blocks: bool,
}

/// Bounds on the amounts and the costs in a place, and on the number of paths to it.
#[derive(Clone, Copy)]
struct Reach {
    amounts: (i64, i64),
    costs: (i64, i64),
    paths: i64,
}

const NOTHING: (i64, i64) = (i64::MAX, i64::MIN);

fn hull(a: (i64, i64), b: (i64, i64)) -> (i64, i64) {
    (a.0.min(b.0), a.1.max(b.1))
}

fn size((low, high): (i64, i64)) -> i64 {
    high.saturating_sub(low).saturating_add(1).max(0)
}

impl Step {
    fn is_loop(&self) -> bool {
        self.from == self.to
    }

    /// The amounts, and all that going round this loop could make of them.
    fn extends(&self, (low, high): (i64, i64)) -> (i64, i64) {
        if self.shift > 0 { (low, high.max(self.high + self.shift)) } else { (low.min(self.low + self.shift), high) }
    }
}

impl Network {
    /// The number of paths to an ending, or the best cost of one.
    pub fn solve(mut self, sum: Sum, before: Before) -> Found<Option<i64>> {
        let sign = match sum {
            Sum::Count(modulus) if modulus == 1 || modulus > HUGE as u64 => return Err(Halt::Declined),
            Sum::Count(_) => 0,
            Sum::Least => 1,
            Sum::Most => -1,
        };
        let is_modest = |n: i64| (-HUGE..HUGE).contains(&n);
        for step in self.steps.iter_mut().chain(self.endings.iter_mut().flatten()) {
            (is_modest(step.shift) && is_modest(step.cost)).then_some(()).ok_or(Halt::Declined)?;
            (step.low, step.high, step.cost) = (step.low.max(-2 * HUGE), step.high.min(2 * HUGE), step.cost * sign);
        }
        self.starts.iter().all(|start| is_modest(start.1)).then_some(()).ok_or(Halt::Declined)?;
        self.starts.sort_unstable();
        self.starts.dedup();
        self.stop_at_endings();
        let order = self.in_order().ok_or(Halt::Declined)?;
        let reach = self.reach(&order).ok_or(Halt::Declined)?;
        self.steps.retain(|step| reach[step.from].amounts.0 <= step.high && step.low <= reach[step.from].amounts.1);
        let paths = reach.iter().map(|place| place.paths).fold(0, i64::saturating_add);
        let degree = self.steps.len().div_ceil(reach.len().max(1)) as i64;
        let work = |span: fn(&Reach) -> (i64, i64)| {
            let sizes = reach.iter().map(|place| (size(span(place)), place.paths));
            let (all, used) = sizes.clone().fold((0, 0), |(all, used), (size, paths)| {
                (all + size.min(LONGEST_ROW), used + size.min(paths).min(LONGEST_ROW))
            });
            let is_dense = all <= SPARSEST * used && all.saturating_mul(degree) / CELLS_PER_PATH <= paths;
            (sizes.map(|(size, _)| size).all(|size| size < LONGEST_ROW) && is_dense).then_some(all)
        };
        let spacing = self.steps.iter().fold(0, |all, step| common_divisor(all, step.shift.unsigned_abs()));
        let by_amount = work(|place| place.amounts).filter(|_| spacing < SPARSEST as u64);
        let by_cost = work(|place| place.costs).filter(|_| sign != 0);
        let is_by_cost = by_cost.is_some_and(|by_cost| by_amount.is_none_or(|by_amount| by_cost < by_amount))
            && self.favour_less(&reach);
        before(if is_by_cost { by_cost } else { by_amount }.ok_or(Halt::Declined)? as u64)?;
        let cells = reach.iter().map(|place| if is_by_cost { place.amounts } else { place.costs }).fold((0, 0), hull);
        let added = self.steps.iter().map(|step| if is_by_cost { step.shift } else { step.cost }.abs());
        let best = fill::fill(&self, &order, sum, is_by_cost, added.fold(cells.1.max(-cells.0), i64::max))?;
        Ok(if sign == 0 { best } else { best.map(|best| best * sign) })
    }

    /// Whether the steps so far, among so many places, already form a cycle.
    pub fn is_cyclic(&self, places: usize) -> bool {
        let mut part = self.clone();
        part.endings.resize(places, None);
        part.stop_at_endings();
        part.in_order().is_none()
    }

    /// Also sorts the steps by the place that they lead to, with loops last.
    fn stop_at_endings(&mut self) {
        let parts = |&step: &Step| match self.endings[step.from].filter(|_| self.blocks) {
            Some(end) => [
                Some(Step { high: step.high.min(end.low - 1), ..step }),
                Some(Step { low: step.low.max(end.high + 1), ..step }),
            ],
            None => [Some(step), None],
        };
        self.steps = self.steps.iter().flat_map(parts).flatten().filter(|step| step.low <= step.high).collect();
        self.steps.sort_by_key(|step| (step.to, step.is_loop()));
    }

    /// The steps that lead to a place from others, and from itself.
    fn steps_into(&self, place: usize) -> (&[Step], &[Step]) {
        let all = &self.steps
            [self.steps.partition_point(|step| step.to < place)..self.steps.partition_point(|step| step.to <= place)];
        all.split_at(all.partition_point(|step| !step.is_loop()))
    }

    fn starts_in(&self, place: usize) -> impl Iterator<Item = i64> {
        self.starts[self.starts.partition_point(|start| start.0 < place)..]
            .iter()
            .take_while(move |start| start.0 == place)
            .map(|start| start.1)
    }

    /// How many steps leave each place for another.
    fn exits(&self) -> Vec<usize> {
        let mut exits = vec![0; self.endings.len()];
        self.steps.iter().for_each(|step| exits[step.from] += usize::from(!step.is_loop()));
        exits
    }

    /// The places, each before all that it leads to, unless there is a cycle.
    fn in_order(&self) -> Option<Vec<usize>> {
        let mut exits = self.exits();
        let mut order: Vec<usize> = (0..exits.len()).filter(|&place| exits[place] == 0).collect();
        for next in 0..exits.len() {
            for step in self.steps_into(*order.get(next)?).0 {
                exits[step.from] -= 1;
                order.extend((exits[step.from] == 0).then_some(step.from));
            }
        }
        order.reverse();
        Some(order)
    }

    fn reach(&self, order: &[usize]) -> Option<Vec<Reach>> {
        let mut all = vec![Reach { amounts: NOTHING, costs: NOTHING, paths: 0 }; order.len()];
        for &place in order {
            let (mut here, (entries, loops)) = (all[place], self.steps_into(place));
            let mut arrive = |amounts, costs, paths: i64| {
                here = Reach {
                    amounts: hull(here.amounts, amounts),
                    costs: hull(here.costs, costs),
                    paths: here.paths.saturating_add(paths),
                }
            };
            self.starts_in(place).for_each(|amount| arrive((amount, amount), (0, 0), 1));
            for step in entries {
                let Reach { amounts, costs, paths } = all[step.from];
                let (low, high) = (amounts.0.max(step.low), amounts.1.min(step.high));
                (low <= high).then(|| {
                    arrive((low + step.shift, high + step.shift), (costs.0 + step.cost, costs.1 + step.cost), paths)
                });
            }
            if let (Some(first), 1..) = (loops.first(), here.paths) {
                loops.iter().all(|step| step.shift.signum() * first.shift.signum() > 0).then_some(())?;
                here.amounts = loops.iter().fold(here.amounts, |span, step| step.extends(span));
                // Several loops take turns, each for as many cells as the shortest of them shifts.
                let shortest =
                    loops.iter().map(|step| step.shift.abs()).min().filter(|&shift| loops.len() == 1 || shift >= 4)?;
                let rounds = size(here.amounts) / shortest + 1;
                let most =
                    rounds.checked_mul(loops.iter().map(|step| step.cost.abs()).max()?).filter(|&most| most < HUGE)?;
                let ways = rounds.saturating_pow(loops.len().min(8) as u32);
                (here.costs, here.paths) =
                    ((here.costs.0 - most, here.costs.1 + most), here.paths.saturating_mul(ways));
            }
            let (low, high) = hull(here.amounts, here.costs);
            all[place] = Some(here).filter(|_| low > -HUGE && high < HUGE)?;
        }
        Some(all)
    }

    /// Whether less of the amount is never worse. If more is never worse, it turns the amount round to make it so.
    fn favour_less(&mut self, reach: &[Reach]) -> bool {
        let all = || self.steps.iter().chain(self.endings.iter().flatten());
        if self.steps.iter().any(Step::is_loop) || all().all(|step| step.low <= reach[step.from].amounts.0) {
            return !self.steps.iter().any(Step::is_loop);
        }
        let favours_more = all().all(|step| step.high >= reach[step.from].amounts.1);
        if favours_more {
            self.starts.iter_mut().for_each(|start| start.1 = -start.1);
            for step in self.steps.iter_mut().chain(self.endings.iter_mut().flatten()) {
                (step.low, step.high, step.shift) = (-step.high, -step.low, -step.shift);
            }
        }
        favours_more
    }
}
