//! One piece of work on several threads, each with a source of its own.

use super::narrow::Boxed;
use super::{Found, Source};
use crate::limits;

/// Makes a source with the same successors as the search's own.
pub type Fork<'a> = dyn Fn() -> Found<Boxed<'a>> + Sync + 'a;

/// Runs `work` here, and on as many of the `helpers` as can be started. This thread's result comes first.
pub(super) fn together<T: Send>(
    source: &mut dyn Source,
    helpers: usize,
    fork: &Fork,
    work: impl Fn(&mut dyn Source) -> Found<T> + Sync,
) -> Vec<Found<T>> {
    std::thread::scope(|scope| {
        let others: Vec<_> = (0..helpers).map_while(|_| limits::spawn(scope, || work(&mut *fork()?)).ok()).collect();
        std::iter::once(work(source)).chain(others.into_iter().map(limits::join)).collect()
    })
}
