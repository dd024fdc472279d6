//! Fills a table in the order of its index, once a short search has shown that enough of it is reached.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::Query;
use super::solve::tried;
use crate::layout::{Codec, Field, offsets};
use crate::search::Sum;
use crate::search::dense::{Backwards, Summed};
use crate::search::memo::{Aim, Memo};
use crate::search::sweep::Ends;
use crate::search::{Found, Trail, sweep};
use crate::value::domain::Domain;
use crate::value::{List, Value};
use std::sync::atomic::Ordering::Relaxed;

impl Query<'_> {
    /// With a memo if few of the table's states are reached, since a sweep visits them all.
    pub(super) fn sparse<T>(
        &self,
        strategy: Strategy,
        aim: Aim,
        expander: &mut Expander,
        solve: impl Fn(&mut Memo) -> Found<T>,
    ) -> Found<Option<T>> {
        let bits = self.bound.layout().shape.first_bits;
        if strategy != Strategy::Dp || !self.can_sweep() || bits <= 14 {
            return Ok(None);
        }
        let most = (bits - 10).min(17);
        self.before_sweep([most - 3, most], |budget| self.briefly(aim, expander, solve, budget))
    }

    /// Gives a search of the states that are reached a budget of at first the `most` bits. Each try in vain halves the next.
    pub(super) fn before_sweep<T>(
        &self,
        [least, most]: [usize; 2],
        search: impl FnOnce(u64) -> Found<Option<T>>,
    ) -> Found<Option<T>> {
        let vain_tries = &self.bound.variant.lessons.vain_tries;
        let found = search(1 << most.saturating_sub(vain_tries.load(Relaxed)).max(least))?;
        vain_tries.store(if found.is_some() { 0 } else { vain_tries.load(Relaxed) + 1 }, Relaxed);
        Ok(found)
    }

    /// A sweep, once a short try with a memo has shown that enough of its table is reached.
    pub(super) fn swept(&self, strategy: Strategy, sum: Sum, expander: &mut Expander) -> Found<Option<Summed>> {
        if !self.sweeps(strategy) || !self.can_fuse(expander) {
            return Ok(None);
        }
        tried(self.swept_forwards(sum, expander))
    }

    pub(super) fn swept_forwards(&self, sum: Sum, expander: &mut Expander) -> Found<Summed> {
        let shape = &self.bound.layout().shape;
        let flips = shape.flips(&self.facts.progress.variables);
        sweep::forwards(expander, &self.shared.spare, sum, shape.first_bits, flips, self.window())
    }

    pub(super) fn swept_backwards(&self, plan: Backwards, expander: &mut Expander) -> Found<Option<Trail>> {
        let flips = self.bound.layout().shape.flips(&self.facts.progress.variables);
        let ends = self.ends_of_fields().filter(|_| self.bound.variant.has_tame_loops);
        sweep::backwards(expander, plan, flips, self.window(), ends.as_deref())
    }

    /// Which keys are states, if each variable takes all the numbers from one to another.
    fn ends_of_fields(&self) -> Option<Vec<Ends>> {
        let (layout, domains) = (self.bound.layout(), &self.bound.packing.domains);
        let ends = |(codec, at, domain): (&Codec, usize, &Domain)| {
            let (least, most) = match (codec, domain) {
                (&Codec::Int { low, high, .. }, Domain::All(_)) => (0, high.abs_diff(low)),
                (&Codec::Int { low, high, .. }, Domain::Among(Value::List(range), _))
                    if let List::Range(first, last) = **range =>
                {
                    (first.max(low).abs_diff(low), last.clamp(low, high).abs_diff(low))
                }
                (&Codec::Bits { universe, .. }, _) => {
                    (0, Field { at: 0, bits: layout.universes[universe].size() }.mask())
                }
                _ => return None,
            };
            Some((Field { at, bits: codec.bits() }, least, most))
        };
        let parts =
            layout.shape.variables.iter().zip(domains).flat_map(|((codec, at), domain)| match (codec, domain) {
                (Codec::Tuple(codecs), Domain::Tuple(domains)) => {
                    let places = codecs.iter().zip(offsets(codecs)).zip(domains);
                    places.map(|((codec, offset), domain)| (codec, at + offset, domain)).collect()
                }
                _ => vec![(codec, *at, domain)],
            });
        parts.map(ends).collect()
    }
}
