//! Spaces with an int that is only added to and compared, by [`crate::search::rows`].

use crate::analysis::{Accumulator, Interval};
use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::interpret::{Outcome, attempt_moves};
use crate::ir::{Question, Space};
use crate::limits;
use crate::search::Sum;
use crate::search::rows::{Network, Step};
use crate::search::{Before, Found, Halt};
use crate::value::domain::Domain;
use crate::value::{List, Value};
use std::sync::atomic::Ordering::Relaxed;

/// Each value of the other variables is interpreted once, which pays only if its row is about this long.
const LONG_ROW: i64 = 256;
/// With no domain to tell, rows count as long if steps shift them this far on average.
const LONG_SHIFT: i64 = 16;
/// Interpreting a step takes as long as filling this many cells.
const CELLS_PER_STEP: u64 = 4096;
const MOST_STEPS: usize = 1 << 20;
/// Every search declines long before an amount gets this far from 0.
const NO_END: i64 = 1 << 61;

impl Query<'_> {
    /// The accumulator with the widest domain, or else one with none, and the ends of that.
    pub fn accumulator(&self, strategy: Strategy) -> Option<(&Accumulator, [i64; 2])> {
        let applies = strategy == Strategy::Dp
            && self.is_steady()
            && !self.needs_route()
            && self.question() != Question::Minimax
            && !self.is_limited();
        let forms = self.forms().filter(|_| applies)?.accumulators.iter();
        let all = forms.filter_map(|form| Some((&form.accumulator, self.ends_of_domain(form.accumulator.variable)?)));
        let shortest = if self.shared.settings.eager { 0 } else { LONG_ROW };
        all.filter(|(_, [least, most])| most - least >= shortest)
            .max_by_key(|&(_, [least, most])| (most < NO_END, most - least))
    }

    /// Those of an int, which are only far away if it has none.
    pub(super) fn ends_of_domain(&self, variable: usize) -> Option<[i64; 2]> {
        match &self.bound.packing.domains[variable] {
            _ if let Some(Interval { low, high }) = self.bound.packing.proved(variable) => {
                (-NO_END < low && high < NO_END).then_some([low, high])
            }
            Domain::All(_) => Some([-NO_END, NO_END]),
            Domain::Among(Value::List(range), _) if let List::Range(least, most) = **range => {
                Some([least.max(-NO_END), most.min(NO_END)]).filter(|[least, most]| least <= most)
            }
            _ => None,
        }
    }

    /// The count, or the best cost.
    pub fn accumulated(&self, strategy: Strategy, sum: Sum, before: Before) -> Found<Option<i64>> {
        let (form, ends) = self.accumulator(strategy).ok_or(Halt::Declined)?;
        self.network(form, ends, before)?.solve(sum, before)
    }

    fn network(&self, form: &Accumulator, [least, most]: [i64; 2], before: Before) -> Found<Network> {
        let (bound, layout, own) = (&*self.bound, self.bound.layout(), form.variable);
        let (mut places, mut words, mut slots) = (self.record_store(), Vec::new(), bound.slots());
        let mut network = Network { blocks: bound.space().goal.is_some(), ..Network::default() };
        // A place is a state with the accumulator's bits clear.
        let (field, cleared) = (layout.shape.fields(own).pop(), layout.decode(own, &vec![0; layout.shape.width]));
        for start in bound.starts()?.chunks_exact_mut(layout.shape.width) {
            let amount = layout.decode(own, start).int();
            field.inspect(|field| start[field.at / 64] ^= field.read(start) << (field.at % 64));
            limits::push(&mut network.starts, (places.insert(start)?.0 as usize, amount))?;
        }
        slots.resize(form.steps.slots.len(), Value::None);
        (slots[form.domain[0]], slots[form.domain[1]]) = (Value::Int(least), Value::Int(most));
        while network.endings.len() < places.len() {
            let from = network.endings.len();
            bound.load(places.state(from as u32), &mut slots);
            slots[bound.space().variables[own].slot] = Value::Int(0);
            let mut learn = |space: &Space, steps: &mut Vec<Step>| {
                let tried = attempt_moves(space, &bound.packing.domains, &mut slots, &mut |_, slots, outcome| {
                    let Outcome::Taken(after) = outcome else { return Ok(()) };
                    let ([low, high], mut after) = (form.allowed.map(|slot| slots[slot].int()), after.to_vec());
                    let (shift, cost) =
                        (std::mem::replace(&mut after[own], cleared.clone()).int(), slots[space.cost].int());
                    if low <= high {
                        layout.encode(&after, &mut words)?;
                        limits::push(steps, Step { from, to: from, low, high, shift, cost })?;
                    }
                    Ok(())
                });
                tried.map_err(|_| Halt::Declined)
            };
            let (mut ending, first) = (Vec::new(), network.steps.len());
            learn(&form.ending, &mut ending)?;
            if !(network.blocks && ending.first().is_some_and(|end| [end.low, end.high] == [least, most])) {
                learn(&form.steps, &mut network.steps)?;
            }
            for (step, to) in
                network.steps[first..].iter_mut().zip(words.chunks_exact(layout.shape.width).skip(ending.len()))
            {
                step.to = places.insert(to)?.0 as usize;
            }
            words.clear();
            limits::push(&mut network.endings, ending.pop())?;
            limits::poll()?;
            bound.variant.work.fetch_add(4 * (1 + network.steps.len() - first) as u64, Relaxed);
            if first.leading_zeros() != network.steps.len().leading_zeros() && first > 256 {
                let shifts = network.steps.iter().map(|step| step.shift.saturating_abs().min(LONG_ROW)).sum::<i64>();
                (most < NO_END || shifts >= first as i64 * LONG_SHIFT).then_some(()).ok_or(Halt::Declined)?;
                (!network.is_cyclic(places.len())).then_some(()).ok_or(Halt::Declined)?;
                before(first as u64 * CELLS_PER_STEP)?;
            }
            (network.steps.len() <= MOST_STEPS).then_some(()).ok_or(Halt::Declined)?;
        }
        Ok(network)
    }
}
