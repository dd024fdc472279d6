//! Who works on which cases, and the answers that wait for their turn to be written.
//!
//! Invariant: every case from `head` up to the last one read is in exactly one place: waiting, with a
//! worker, or answered. Workers take the earliest waiting cases first, so `head` always advances.

use crate::diagnostic::{Code, Result, Status};
use crate::limits::{Guard, lock};
use crate::run::output::Output;
use crate::value::Value;
use std::collections::BTreeMap;
use std::ops::RangeBounds;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

/// No more is read while this many bytes of answers wait for an earlier case.
pub const MOST_HELD_BACK: usize = 4 << 20;

/// Consecutive cases.
#[derive(Default)]
pub struct Batch {
    pub first: u64,
    pub count: u64,
    /// The values of each case's slots in turn.
    pub values: Vec<Value>,
    /// How many bytes of the first case an earlier attempt has written.
    pub written: usize,
}

/// What the cases from `first` up to `next` have printed.
pub struct Answer {
    pub first: u64,
    pub next: u64,
    pub text: Vec<u8>,
    /// How the run ends, if it does so here.
    pub ending: Option<Result<()>>,
}

impl Answer {
    fn weight(&self) -> usize {
        self.text.len() + size_of::<Answer>()
    }
}

pub enum Task {
    Read,
    Run(Batch),
}

struct Member {
    guard: Arc<Guard>,
    /// The first case of its batch; `u64::MAX` while it has none.
    working_on: u64,
    dismissed: bool,
}

#[derive(Default)]
struct State {
    members: Vec<Member>,
    seated: usize,
    idle: usize,
    waiting: BTreeMap<u64, Batch>,
    answered: BTreeMap<u64, Answer>,
    held_back: usize,
    reading: bool,
    /// The case at which the run is known to end.
    horizon: Option<u64>,
    /// Whether a worker other than the first has had cases.
    shared: bool,
    disbanding: bool,
    alone: bool,
    outcome: Option<Result<()>>,
}

impl State {
    /// Stops the workers whose batches start at these cases.
    fn dismiss(&mut self, cases: impl RangeBounds<u64>) {
        for member in self.members.iter_mut().filter(|member| cases.contains(&member.working_on)) {
            member.dismissed = true;
            member.guard.interrupt();
        }
    }
}

pub struct Board<'a, 'sink> {
    output: &'a Output<'sink>,
    state: Mutex<State>,
    changed: Condvar,
    /// The first case whose output is not all written.
    head: AtomicU64,
}

impl<'a, 'sink> Board<'a, 'sink> {
    pub fn new(output: &'a Output<'sink>) -> Board<'a, 'sink> {
        Board { output, state: Mutex::default(), changed: Condvar::new(), head: AtomicU64::new(1) }
    }

    pub fn seat(&self, guard: Arc<Guard>) -> Seat<'_, 'sink> {
        self.add_member(&mut lock(&self.state), guard)
    }

    fn add_member(&self, state: &mut State, guard: Arc<Guard>) -> Seat<'_, 'sink> {
        state.members.push(Member { guard: guard.clone(), working_on: u64::MAX, dismissed: false });
        state.seated += 1;
        Seat { board: self, index: state.members.len() - 1, guard }
    }

    /// Seats for as many workers again, if all are busy with cases and there may be more to do.
    pub fn recruit(&self, most: usize) -> Vec<Seat<'_, 'sink>> {
        // The watchdog must not wait for a worker that is writing.
        let Ok(mut state) = self.state.try_lock() else { return vec![] };
        let is_busy = state.idle == 0 && state.members.iter().any(|member| member.working_on != u64::MAX);
        let has_work = !state.waiting.is_empty() || (state.horizon.is_none() && !state.reading);
        if !is_busy || !has_work || state.disbanding || state.alone || state.outcome.is_some() {
            return vec![];
        }
        let wanted = state.seated.min(most.saturating_sub(state.members.len()));
        (0..wanted).map(|_| self.add_member(&mut state, Guard::current().child())).collect()
    }

    /// Waits until all have left. There is no outcome if they disbanded, and then one may go on alone.
    pub fn wait_for_outcome(&self) -> Option<Result<()>> {
        let mut state = lock(&self.state);
        while state.seated > 0 {
            state = self.wait(state);
        }
        state.members.clear();
        (state.disbanding, state.alone) = (false, true);
        state.outcome.take()
    }

    pub fn is_head(&self, case: u64) -> bool {
        self.head.load(Ordering::Acquire) == case
    }

    fn wait<'s>(&self, state: MutexGuard<'s, State>) -> MutexGuard<'s, State> {
        self.changed.wait(state).unwrap_or_else(PoisonError::into_inner)
    }

    fn wake(&self, state: &State) {
        if state.idle > 0 {
            self.changed.notify_all();
        }
    }

    fn post(&self, state: &mut State, answer: Answer) {
        if answer.ending.is_some() {
            state.horizon = Some(state.horizon.map_or(answer.first, |case| case.min(answer.first)));
            if matches!(answer.ending, Some(Err(_))) {
                state.dismiss(answer.first + 1..u64::MAX);
            }
        }
        state.held_back += answer.weight();
        state.answered.insert(answer.first, answer);
        while state.outcome.is_none()
            && let Some(answer) = state.answered.remove(&self.head.load(Ordering::Relaxed))
        {
            state.held_back -= answer.weight();
            state.outcome = self.output.write(&answer.text).err().map(Err).or(answer.ending);
            match state.outcome {
                None => self.head.store(answer.next, Ordering::Release),
                Some(_) => state.dismiss(..),
            }
        }
    }
}

/// A worker's place at the board, which it leaves by dropping this.
pub struct Seat<'a, 'sink> {
    board: &'a Board<'a, 'sink>,
    index: usize,
    guard: Arc<Guard>,
}

impl Seat<'_, '_> {
    pub fn enter(&self) {
        self.guard.enter();
    }

    /// Waits for something to do, unless the worker should leave.
    pub fn next_task(&self) -> Option<Task> {
        let mut state = lock(&self.board.state);
        loop {
            if state.members[self.index].dismissed {
                return None;
            }
            let horizon = state.horizon.unwrap_or(u64::MAX);
            if let Some(entry) = state.waiting.first_entry().filter(|entry| *entry.key() < horizon) {
                let batch = entry.remove();
                state.members[self.index].working_on = batch.first;
                state.shared |= self.index > 0;
                return Some(Task::Run(batch));
            }
            if !state.reading && state.horizon.is_none() && state.held_back < MOST_HELD_BACK {
                state.reading = true;
                return Some(Task::Read);
            }
            state.idle += 1;
            state = self.board.wait(state);
            state.idle -= 1;
        }
    }

    /// Whether the worker should leave its work to be done again, rather than report this failure.
    pub fn should_retry(&self, code: Code) -> bool {
        let mut state = lock(&self.board.state);
        if code == Code::OutOfMemory && (state.shared || self.index > 0) && !state.alone {
            state.disbanding = true;
            state.dismiss(..);
            self.board.wake(&state);
        }
        state.disbanding && code.status() >= Status::Limit
    }

    /// Ends a turn at reading. `ending` is how the input has ended, if it has.
    pub fn hand_in_cases(&self, batch: Batch, ending: Option<Result<()>>) {
        let next = batch.first + batch.count;
        let answer = ending.map(|ending| Answer { first: next, next, text: vec![], ending: Some(ending) });
        let mut state = lock(&self.board.state);
        state.reading = false;
        state.shared |= self.index > 0 && batch.count > 0;
        self.hand_in(&mut state, answer, batch);
    }

    /// Ends the work on a batch, of which `rest` is not done.
    pub fn hand_in_answer(&self, answer: Answer, rest: Batch) {
        let mut state = lock(&self.board.state);
        state.members[self.index].working_on = u64::MAX;
        let has_news = answer.next > answer.first || answer.ending.is_some();
        self.hand_in(&mut state, has_news.then_some(answer), rest);
    }

    fn hand_in(&self, state: &mut State, answer: Option<Answer>, batch: Batch) {
        if batch.count > 0 {
            state.waiting.insert(batch.first, batch);
        }
        if let Some(answer) = answer {
            self.board.post(state, answer);
        }
        self.board.wake(state);
    }

    pub fn is_disbanding(&self) -> bool {
        lock(&self.board.state).disbanding
    }
}

impl Drop for Seat<'_, '_> {
    fn drop(&mut self) {
        let mut state = lock(&self.board.state);
        state.seated -= 1;
        if std::thread::panicking() {
            state.dismiss(..);
        }
        self.board.changed.notify_all();
    }
}
