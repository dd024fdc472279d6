//! Ctrl-C. The handler only sets a flag, so that a run can write its output and say how far it got.

use crate::diagnostic::Status;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// How long a run then has to stop, which it cannot do while it is stuck in a write.
const GRACE_SECONDS: u32 = 3;

static REQUESTED: AtomicBool = AtomicBool::new(false);

pub fn is_requested() -> bool {
    REQUESTED.load(Relaxed)
}

/// Catches Ctrl-C from now on. Plain handlers spare every run the start of a thread.
#[cfg(unix)]
pub fn catch() {
    extern "C" fn on_interrupt(_: libc::c_int) {
        if !REQUESTED.swap(true, Relaxed) {
            // SAFETY: both calls, and the handler, are async-signal-safe.
            unsafe {
                libc::signal(libc::SIGALRM, give_up as *const () as libc::sighandler_t);
                libc::alarm(GRACE_SECONDS);
            }
        }
    }
    extern "C" fn give_up(_: libc::c_int) {
        // SAFETY: `_exit` is async-signal-safe.
        unsafe { libc::_exit(Status::Interrupted as libc::c_int) }
    }
    // SAFETY: the handler has the signature that `signal` expects, and is async-signal-safe.
    unsafe { libc::signal(libc::SIGINT, on_interrupt as *const () as libc::sighandler_t) };
}

/// Catches Ctrl-C from now on.
#[cfg(not(unix))]
pub fn catch() {
    // Without a handler, Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(|| {
        REQUESTED.store(true, Relaxed);
        std::thread::sleep(std::time::Duration::from_secs(GRACE_SECONDS.into()));
        std::process::exit(Status::Interrupted as i32);
    });
}
