//! Spreads one large search over several threads, where that cannot change its answer.

use super::expander::Expander;
use super::query::{Level, Query};
use crate::ir::Narrowing;
use crate::search::{Found, Halt, Source, Trail, ahead, probing};

impl Query<'_> {
    pub(super) fn threads(&self) -> usize {
        if self.level == Level::Fast && !self.shared.settings.stats { self.shared.settings.threads.max(1) } else { 1 }
    }

    /// [`probing::search`], whose threads share out the subtrees under each bound.
    pub fn probed(&self, expander: &mut Expander) -> Found<Option<Trail>> {
        let dearest = self.dearest_allowed().ok_or(Halt::Declined)?;
        probing::search(expander, dearest, self.request.reads_routes, self.threads(), &|| Ok(Box::new(self.expander())))
    }

    /// `optimal` is left out because each thread would have to search for it again.
    pub fn can_expand_ahead(&self) -> bool {
        !self.request.ask.narrowings.contains(&Narrowing::Optimal)
    }

    /// Runs a breadth-first search in a source that has the successors of the narrowed space.
    pub fn with_help<T>(&self, source: &mut dyn Source, search: impl FnOnce(&mut dyn Source) -> T) -> T {
        if self.threads() == 1 || !self.can_expand_ahead() {
            return search(source);
        }
        let (threads, fork) = (self.shared.settings.threads, || self.narrowed(Box::new(self.expander())));
        ahead::with_help(source, threads, &fork, search)
    }
}
