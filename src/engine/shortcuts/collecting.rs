//! Spaces that collect elements in a set, by [`crate::search::collecting`].

use crate::analysis::Collector;
use crate::engine::expander::{Expander, Restart};
use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::ir::Question;
use crate::layout::{Codec, Field};
use crate::search::collecting::{Collection, Rules};
use crate::search::{Found, Halt};

impl Query<'_> {
    pub fn collector(&self, strategy: Strategy) -> Option<&Collector> {
        let applies = strategy == Strategy::Dp
            && !self.needs_route()
            && self.question() != Question::Minimax
            && self.bound.space().goal.is_some()
            && !self.is_limited()
            && self.bound.layout().shape.width == 1;
        self.forms()?.collector.as_ref().filter(|_| applies)
    }

    pub fn collecting_rules(&self, strategy: Strategy, expander: &mut Expander) -> Found<Rules> {
        let collection = self.collector(strategy).and_then(|collector| self.collection(collector));
        Rules::learn(expander, collection.ok_or(Halt::Declined)?)
    }

    /// The same question without its `assume dead`, if that is its one assumption and it then counts a collector's paths.
    pub fn unpruned_collector(&self, strategy: Strategy) -> Option<Query<'_>> {
        let bare = (self.question() == Question::Ways).then(|| self.unpruned())??;
        let [own, other] = [self, &bare].map(|query| &query.bound.layout().shape.variables);
        let is_packed_alike = own == other && !own.iter().any(|(codec, _)| codec.interns());
        (is_packed_alike && bare.collector(strategy).is_some()).then_some(bare)
    }

    /// Counts tours by the moves as they are written, and by `assume dead` too wherever much is left.
    pub fn pruned_tours(&self, strategy: Strategy, expander: &mut Expander) -> Found<i64> {
        let bare = self.unpruned_collector(strategy).ok_or(Halt::Declined)?;
        let rules = bare.collecting_rules(strategy, &mut bare.expander())?;
        expander.restarts = Restart::Never;
        rules.count_pruned(self.request.modulus, expander)
    }

    fn collection(&self, collector: &Collector) -> Option<Collection> {
        let (layout, domain) = (self.bound.layout(), &self.bound.packing.domains[collector.set]);
        let (codec, at) = &layout.shape.variables[collector.set];
        let is_guessed =
            domain.is_everything() || self.bound.packing.guessed.iter().any(|guess| guess.0 == collector.set);
        let elements = match *codec {
            _ if is_guessed && self.bound.packing.proved(collector.set).is_none() => return None,
            Codec::Bits { universe, .. } => layout.universes[universe].size(),
            Codec::Int { low: 0, .. } if let [0, all] = self.ends_of_domain(collector.set)? => {
                (all & (all + 1) == 0).then_some(all.count_ones() as usize)?
            }
            Codec::List { least, most, .. } if least == most && codec.bits() == most => most,
            _ => return None,
        };
        for other in &collector.compared {
            let other = self.bound.given(other).filter(|other| !other.is_none())?;
            let is_none_or_all = match *codec {
                Codec::Bits { universe, .. } => other.size() == 0 || other.iter().eq(layout.universes[universe].iter()),
                Codec::Int { .. } => [0, (1 << elements) - 1].contains(&other.int()),
                _ => other.iter().zip(other.iter().skip(1)).all(|(a, b)| a == b),
            };
            is_none_or_all.then_some(())?;
        }
        let &Collector { grows, moves_read_size, goal_reads_place, .. } = collector;
        let field = Field { at: *at, bits: codec.bits() };
        (elements > 0).then_some(Collection { field, elements, grows, moves_read_size, goal_reads_place })
    }
}
