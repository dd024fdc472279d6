//! Spaces with an accumulator of few values and many places, by [`Rolling`]. The places are a space of their own, so
//! their moves run natively.

use crate::analysis::{Accumulator, PACKED_LIMIT, Uses};
use crate::engine::bind::{Bound, Variant};
use crate::engine::expander::Expander;
use crate::engine::lock;
use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::ir::Question;
use crate::layout::Codec;
use crate::native::{Goals, Style};
use crate::search::rows::{Rolling, Shift};
use crate::search::{Before, Edge, Found, Halt, Sum};
use crate::value::Value;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

/// Shorter rows are quicker a state at a time.
const SHORTEST_ROW: i64 = 24;
/// A longer one outweighs interpreting its steps, and may be shorter by cost.
const LONGEST_ROW: i64 = 1 << 14;
const MOST_PLACE_BITS: usize = 24;

/// An accumulator, and what is kept for it between questions.
pub struct Form {
    pub accumulator: Accumulator,
    places: OnceLock<Arc<Variant>>,
    /// A state with fewer bits than this has been tried in vain.
    fewest_bits: AtomicUsize,
}

impl Form {
    pub fn new(accumulator: Accumulator) -> Form {
        Form { accumulator, places: OnceLock::new(), fewest_bits: AtomicUsize::new(0) }
    }
}

impl Query<'_> {
    /// The accumulator with the longest row that suits, and the first and last amount in that.
    pub fn rolling_accumulator(&self, strategy: Strategy) -> Option<(&Form, (i64, i64))> {
        let (shape, progress) = (&self.bound.layout().shape, &self.facts.progress);
        let applies = strategy == Strategy::Dp
            && self.bound.variant.settings.jit
            && self.has_measure()
            && progress.is_in_key_order
            && shape.width == 1
            && !self.needs_route()
            && self.question() != Question::Minimax;
        let shortest = if self.shared.settings.eager { 0 } else { SHORTEST_ROW };
        let amounts = |variable: usize| {
            let (codec @ &Codec::Int { low, high, .. }, [least, most]) =
                (&shape.variables[variable].0, self.ends_of_domain(variable)?)
            else {
                return None;
            };
            let (low, high) = (low.max(least), high.min(most));
            let suits = low > -PACKED_LIMIT / 2
                && high < PACKED_LIMIT / 2
                && (shortest..LONGEST_ROW).contains(&(high - low))
                && shape.key_bits - codec.bits() <= MOST_PLACE_BITS
                && progress.variables.iter().all(|&(other, _)| other != variable);
            suits.then_some((low, high))
        };
        let forms = self.forms().filter(|_| applies)?.accumulators.iter();
        forms
            .filter_map(|form| Some((form, amounts(form.accumulator.variable)?)))
            .max_by_key(|(_, (low, high))| high - low)
    }

    /// The count, or the best cost.
    pub fn rolled(&self, strategy: Strategy, sum: Sum, before: Before) -> Found<Option<i64>> {
        let (form, amounts) = self.rolling_accumulator(strategy).ok_or(Halt::Declined)?;
        let bits = self.bound.layout().shape.key_bits;
        (bits >= form.fewest_bits.load(Relaxed)).then_some(()).ok_or(Halt::Declined)?;
        before(1 << bits.min(29))?;
        let (places, own, layout) = (self.places(form)?, form.accumulator.variable, self.bound.layout());
        let shape = places.layout().shape.clone();
        (shape.width == 1 && shape.key_bits <= MOST_PLACE_BITS).then_some(()).ok_or(Halt::Declined)?;
        let mut starts = Vec::new();
        for start in self.bound.starts()? {
            let mut values: Vec<Value> = (0..shape.variables.len()).map(|at| layout.decode(at, &[start])).collect();
            let (amount, mut place) = (std::mem::replace(&mut values[own], Value::Int(0)).int(), Vec::new());
            places.layout().encode(&values, &mut place).map_err(|_| Halt::Declined)?;
            crate::limits::push(&mut starts, (place[0], amount))?;
        }
        let shift_of = |edge: Edge| {
            let (is_ending, [low, high, by]) = Accumulator::unpacked(edge.note());
            Shift { low, high, by, is_ending }
        };
        let ends = [self.facts.cost, self.facts.pays].into_iter().flat_map(|range| [range.low, range.high]);
        let rolling = Rolling {
            starts,
            amounts,
            flips: shape.flips(&self.facts.progress.variables),
            sum,
            dearest: ends.map(i64::saturating_abs).fold(0, i64::max),
            ends_anywhere: self.bound.space().goal.is_none(),
            is_eager: self.shared.settings.eager,
            shift_of,
        };
        let style = Style { odds: true, ..Style::plain(Goals::Block) };
        let solved = rolling.solve(&mut Expander::new(places, style));
        if matches!(solved, Err(Halt::Declined)) && !rolling.is_eager {
            form.fewest_bits.store(bits + 1, Relaxed);
        }
        solved
    }

    fn places(&self, Form { accumulator: form, places: variant, .. }: &Form) -> Found<Arc<Bound>> {
        let variant = variant
            .get_or_init(|| Arc::new(Variant::new(form.places(), Uses::default(), false, &self.shared.settings)));
        variant.work.store(self.bound.variant.work.load(Relaxed), Relaxed);
        *lock(&variant.guesses_from) = *lock(&self.bound.variant.guesses_from);
        let ends = self.ends_of_domain(form.variable).ok_or(Halt::Declined)?;
        let captures: Arc<[Value]> = self.bound.captures.iter().cloned().chain(ends.map(Value::Int)).collect();
        Variant::bind_by(variant, captures, &self.facts, true).map_err(|_| Halt::Declined)
    }
}
