//! Expands the queue of a breadth-first search on other threads, ahead of the search.
//!
//! Sound when a state's successors depend on that state alone. The search still takes the batches one by one and in
//! order, so it numbers states as it does on one thread, and never hears of a failure in a batch that it leaves.

use super::dense::{Job, Pause};
use super::team::Fork;
use super::{BATCH, Batch, Found, Source, Words};
use crate::limits::{self, lock};
use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::thread::Scope;

/// So many batches are expanded on one thread before others are started.
const WORTH_HELP: usize = 128;
/// The most batches that are expanded ahead.
const WINDOW: usize = 32;

#[derive(Default)]
struct Task {
    number: usize,
    states: Vec<u64>,
    batch: Batch,
}

#[derive(Default)]
struct Tasks {
    waiting: VecDeque<Task>,
    done: Vec<(Task, Found<()>)>,
    is_over: bool,
}

#[derive(Default)]
struct Board {
    tasks: Mutex<Tasks>,
    posted: Condvar,
    finished: Condvar,
}

impl Board {
    fn carry_out(&self, mut task: Task, source: &mut dyn Source) {
        let result = source.expand(&task.states, &mut task.batch);
        lock(&self.tasks).done.push((task, result));
    }

    fn help(&self, source: &mut dyn Source) {
        loop {
            let idle = self.posted.wait_while(lock(&self.tasks), |tasks| tasks.waiting.is_empty() && !tasks.is_over);
            let Some(task) = idle.unwrap_or_else(PoisonError::into_inner).waiting.pop_front() else { return };
            self.carry_out(task, source);
            self.finished.notify_one();
        }
    }

    /// Waits for a task, and meanwhile does others.
    fn collect(&self, number: usize, source: &mut dyn Source) -> (Task, Found<()>) {
        let mut tasks = lock(&self.tasks);
        loop {
            if let Some(at) = tasks.done.iter().position(|(task, _)| task.number == number) {
                return tasks.done.swap_remove(at);
            }
            tasks = match tasks.waiting.pop_front() {
                Some(task) => {
                    drop(tasks);
                    self.carry_out(task, source);
                    lock(&self.tasks)
                }
                None => self.finished.wait(tasks).unwrap_or_else(PoisonError::into_inner),
            };
        }
    }
}

struct Ahead<'scope, 'env, 'a> {
    inner: &'scope mut dyn Source,
    scope: &'scope Scope<'scope, 'env>,
    board: &'scope Board,
    fork: &'scope Fork<'a>,
    unstarted: usize,
    /// The number of the batch that the search takes next, and of the first after it that is not posted.
    next: usize,
    posted: usize,
    spare: Vec<Task>,
}

/// Runs a search that calls [`Source::foresee`] before each batch.
pub fn with_help<T>(
    source: &mut dyn Source,
    threads: usize,
    fork: &Fork,
    search: impl FnOnce(&mut dyn Source) -> T,
) -> T {
    let board = &Board::default();
    std::thread::scope(|scope| {
        let (unstarted, spare) = (threads - 1, Vec::new());
        search(&mut Ahead { inner: source, scope, board, fork, unstarted, next: 0, posted: 0, spare })
    })
}

impl Source for Ahead<'_, '_, '_> {
    fn words(&self) -> Words {
        self.inner.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        self.inner.starts()
    }

    fn dearest(&self) -> i64 {
        self.inner.dearest()
    }

    /// Posts several batches at a time, since waking a thread costs about as much as one does.
    fn foresee(&mut self, queue: &[u64]) {
        let (size, ahead) = (BATCH * self.words().width, self.posted - self.next);
        let batches = queue.chunks_exact(size).take(WINDOW).skip(ahead);
        if self.next < WORTH_HELP || batches.len() < ahead.max(2) {
            return;
        }
        let (board, fork) = (self.board, self.fork);
        for _ in 0..std::mem::take(&mut self.unstarted) {
            // Without a helper, the search does the tasks itself.
            drop(limits::spawn(self.scope, move || fork().map(|mut source| board.help(&mut *source))));
        }
        let mut tasks = lock(&board.tasks);
        for states in batches {
            let mut task = self.spare.pop().unwrap_or_default();
            states.clone_into(&mut task.states);
            tasks.waiting.push_back(Task { number: self.posted, ..task });
            self.posted += 1;
        }
        drop(tasks);
        board.posted.notify_all();
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        let number = self.next;
        self.next += 1;
        if number == self.posted {
            self.posted += 1;
            return self.inner.expand(states, batch);
        }
        let (mut task, result) = self.board.collect(number, self.inner);
        debug_assert_eq!(task.states, states);
        std::mem::swap(batch, &mut task.batch);
        self.spare.push(task);
        result
    }

    fn fused(&mut self, job: Job) -> Option<Pause> {
        self.inner.fused(job)
    }
}

impl Drop for Ahead<'_, '_, '_> {
    fn drop(&mut self) {
        *lock(&self.board.tasks) = Tasks { is_over: true, ..Tasks::default() };
        self.board.posted.notify_all();
    }
}
