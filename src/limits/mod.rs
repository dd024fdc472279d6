//! Memory, time and interruption. Every loop that can run long calls [`poll`], and every allocation
//! whose size a user controls calls [`admit`] first.
//!
//! A thread works under the [`Guard`] that it last entered, so that neither is passed through every call.

mod meter;
mod shelves;

pub use meter::{Meter, address_space, use_huge_pages};

use crate::diagnostic::{Code, Diagnostic, Result};
use std::cell::RefCell;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU8, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

/// The stack of every thread that walks a tree; the depth limits in `docs/limits.md` fit in it.
pub const STACK_BYTES: usize = 32 << 20;
/// Below this much in use, the machine is not asked how much it has.
const SURELY_AVAILABLE: usize = 32 << 20;
/// The address space that the program, a stack and [`SURELY_AVAILABLE`] take together.
const LEAST_ADDRESS_SPACE: u64 = 96 << 20;
/// The most elements that one collection may hold.
pub const LARGEST_COLLECTION: usize = 1 << 31;

/// Why a run must stop; [`Guard::flag`] holds it as a byte, 0 while there is no reason.
#[derive(Clone, Copy)]
enum Halt {
    Memory = 1,
    Time,
    Interrupt,
}

/// How far the current search has got.
#[derive(Debug, Default)]
pub struct Progress {
    pub searching: AtomicBool,
    pub states: AtomicU64,
    /// The cost or depth that it has got to, or 0 if it has no such measure.
    pub reached: AtomicI64,
}

impl Progress {
    fn read(&self) -> Option<(u64, i64)> {
        self.searching.load(Relaxed).then(|| (self.states.load(Relaxed), self.reached.load(Relaxed)))
    }
}

/// The limits of one run.
#[derive(Debug)]
pub struct Guard {
    flag: AtomicU8,
    memory: Arc<OnceLock<usize>>,
    time: Option<Duration>,
    started: Instant,
    children: Mutex<Vec<Arc<Guard>>>,
    pub progress: Progress,
}

thread_local! {
    static CURRENT: RefCell<Arc<Guard>> = RefCell::new(Guard::new(None, None));
}

impl Guard {
    /// With no `memory` limit, one is taken from the machine.
    pub fn new(memory: Option<usize>, time: Option<Duration>) -> Arc<Guard> {
        Guard::starting(Arc::new(memory.map_or_else(OnceLock::new, OnceLock::from)), time, Instant::now())
    }

    fn starting(memory: Arc<OnceLock<usize>>, time: Option<Duration>, started: Instant) -> Arc<Guard> {
        let (flag, children, progress) = Default::default();
        Arc::new(Guard { flag, memory, time, started, children, progress })
    }

    /// A guard that shares these limits and stops when this one does, but can also be interrupted alone.
    pub fn child(&self) -> Arc<Guard> {
        let child = Guard::starting(self.memory.clone(), self.time, self.started);
        lock(&self.children).push(child.clone());
        child
    }

    /// Forgets the children, and that memory ran out while they worked.
    pub fn recover(&self) {
        let mut children = lock(&self.children);
        children.clear();
        let _ = self.flag.compare_exchange(Halt::Memory as u8, 0, Relaxed, Relaxed);
    }

    /// The states and the bound of the largest search under way, here or in a child.
    pub fn search(&self) -> Option<(u64, i64)> {
        lock(&self.children).iter().filter_map(|child| child.search()).chain(self.progress.read()).max()
    }

    pub fn current() -> Arc<Guard> {
        CURRENT.with_borrow(Arc::clone)
    }

    pub fn with_current<T>(read: impl FnOnce(&Guard) -> T) -> T {
        CURRENT.with_borrow(|guard| read(guard))
    }

    /// Makes this the current thread's guard.
    pub fn enter(self: &Arc<Guard>) {
        CURRENT.set(self.clone());
    }

    /// Asks the run to stop, as Ctrl-C does.
    pub fn interrupt(&self) {
        self.halt(Halt::Interrupt);
    }

    /// A byte that is not zero once the run must stop, for generated code to poll.
    pub fn flag(&self) -> &AtomicU8 {
        &self.flag
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Compares the clock and the meter with the limits. A watchdog calls this every few milliseconds.
    pub fn inspect(&self) {
        let children = lock(&self.children);
        if self.time.is_some_and(|limit| self.elapsed() >= limit) {
            self.halt(Halt::Time);
        } else if !self.has_room(0) {
            self.halt(Halt::Memory);
        }
        for child in children.iter() {
            let _ = child.flag.compare_exchange(0, self.flag.load(Relaxed), Relaxed, Relaxed);
        }
    }

    fn halt(&self, reason: Halt) {
        let _ = self.flag.compare_exchange(0, reason as u8, Relaxed, Relaxed);
    }

    fn memory_limit(&self) -> usize {
        *self.memory.get_or_init(meter::default_limit)
    }

    fn has_room(&self, bytes: usize) -> bool {
        let wanted = meter::allocated().saturating_add(bytes);
        if self.memory.get().is_none() && wanted < SURELY_AVAILABLE {
            return true;
        }
        if bytes >= 1 << 20 && wanted > self.memory_limit() / 4 && meter::allocated() > 0 {
            meter::be_thrifty();
        }
        wanted <= self.memory_limit()
    }

    /// An error that says how far this thread's search has got.
    fn stopped(&self, code: Code, message: String) -> Diagnostic {
        let error = Diagnostic::new(code, message);
        let Some((states, reached)) = self.progress.read() else { return error };
        let depth =
            if reached == 0 { String::new() } else { format!(", and got as far as a cost or depth of {reached}") };
        error.note(format!("the search had met {states} states{depth}"))
    }

    fn out_of_memory(&self) -> Diagnostic {
        let message = format!("the memory limit of {} is reached", show_bytes(self.memory_limit()));
        self.stopped(Code::OutOfMemory, message)
            .help("raise it with `--memory-limit`, or make the state smaller or its domains tighter")
    }

    /// The error that ends the run, once there is one.
    pub fn poll(&self) -> Result<()> {
        match self.flag.load(Relaxed) {
            0 => Ok(()),
            reason => Err(self.halted(reason)),
        }
    }

    #[cold]
    fn halted(&self, reason: u8) -> Diagnostic {
        if reason == Halt::Memory as u8 {
            self.out_of_memory()
        } else if reason == Halt::Time as u8 {
            let seconds = self.time.unwrap_or_default().as_secs_f64();
            self.stopped(Code::OutOfTime, format!("the time limit of {seconds} s is reached"))
                .help("raise `--time-limit`, or see what `puzzle explain` says of the search")
        } else {
            self.stopped(Code::Interrupted, "interrupted".into())
        }
    }
}

pub fn poll() -> Result<()> {
    CURRENT.with_borrow(|guard| guard.poll())
}

/// Whether `bytes` more would stay within the memory limit.
pub fn has_room(bytes: usize) -> bool {
    bytes < 1 << 16 || CURRENT.with_borrow(|guard| guard.has_room(bytes))
}

/// Checks that `count` more values of type `T` fit in memory.
pub fn admit<T>(count: usize) -> Result<()> {
    if has_room(count.saturating_mul(size_of::<T>())) { Ok(()) } else { Err(Guard::current().out_of_memory()) }
}

/// Makes room for `more` elements, within the memory limit.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    if items.capacity() - items.len() < more { grow(items, more) } else { Ok(()) }
}

#[cold]
fn grow<T>(items: &mut Vec<T>, more: usize) -> Result<()> {
    let doubled = more.max(items.len()).max(4);
    let extra = if has_room(doubled.saturating_mul(size_of::<T>())) { doubled } else { more.max(items.len() / 8) };
    admit::<T>(extra)?;
    items.try_reserve_exact(extra).map_err(|_| Guard::current().out_of_memory())
}

#[inline]
pub fn push<T>(items: &mut Vec<T>, item: T) -> Result<()> {
    reserve(items, 1)?;
    items.push(item);
    Ok(())
}

/// `vec![value; count]`, within the memory limit.
pub fn filled<T: Clone>(value: T, count: usize) -> Result<Vec<T>> {
    admit::<T>(count)?;
    Ok(vec![value; count])
}

/// A collection's size, if it is within [`LARGEST_COLLECTION`].
pub fn collection_size(size: u128) -> Result<usize> {
    if size <= LARGEST_COLLECTION as u128 {
        return Ok(size as usize);
    }
    let message = format!("a collection may hold at most {LARGEST_COLLECTION} elements, and this one would hold more");
    Err(Diagnostic::new(Code::TooLarge, message).help("go through the values with `for` or a bare comprehension"))
}

/// Starts `work` on a thread with a stack for the deepest program, under the caller's guard.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope std::thread::Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<std::thread::ScopedJoinHandle<'scope, T>> {
    if address_space() < LEAST_ADDRESS_SPACE {
        let message = format!("`ulimit` must allow at least {} of memory", show_bytes(LEAST_ADDRESS_SPACE as usize));
        return Err(Diagnostic::new(Code::OutOfMemory, message));
    }
    let guard = Guard::current();
    let started = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, move || {
        guard.enter();
        let result = work();
        meter::release_kept();
        result
    });
    started.map_err(|error| Diagnostic::new(Code::OutOfMemory, format!("cannot start a thread: {error}")))
}

/// Locks a mutex. If its last holder panicked, that panic is the one to report.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Waits for a thread from [`spawn`].
pub fn join<T>(thread: std::thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Runs `work` on a stack for the deepest program.
pub fn with_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T> {
    std::thread::scope(|scope| spawn(scope, work).map(join))
}

fn show_bytes(bytes: usize) -> String {
    match bytes {
        ..0x10_0000 => format!("{} KiB", bytes >> 10),
        0x10_0000..0x4000_0000 => format!("{} MiB", bytes >> 20),
        _ => format!("{:.1} GiB", bytes as f64 / f64::from(1 << 30)),
    }
}
