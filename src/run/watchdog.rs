//! The calling thread watches the limits while another one works.

use super::{Observer, Options};
use crate::diagnostic::Result;
use crate::limits::{self, Guard};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

const TICK: Duration = Duration::from_millis(4);

/// Runs `work` on a deep stack, under the limits of `options`.
pub fn supervise<T: Send>(
    options: &Options,
    observer: &dyn Observer,
    work: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    supervise_with(options, observer, work, || {})
}

/// `each_tick` is called on this thread, and never if the work is brief.
pub fn supervise_with<T: Send>(
    options: &Options,
    observer: &dyn Observer,
    work: impl FnOnce() -> Result<T> + Send,
    mut each_tick: impl FnMut(),
) -> Result<T> {
    let (outer, guard) = (Guard::current(), Guard::new(options.memory_limit, options.time_limit));
    guard.enter();
    let outcome = std::thread::scope(|scope| {
        // Nothing is sent: the channel closes when the work returns or panics.
        let (alive, ended) = mpsc::sync_channel::<()>(0);
        let worker = limits::spawn(scope, move || {
            let _alive = alive;
            work()
        })?;
        while ended.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            observer.tick(&guard);
            guard.inspect();
            each_tick();
        }
        limits::join(worker)
    });
    outer.enter();
    outcome
}
