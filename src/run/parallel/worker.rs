//! One thread's part: it reads cases when it is its turn, and answers them in batches.

use super::Crew;
use super::board::{Answer, Batch, MOST_HELD_BACK, Seat, Task};
use crate::diagnostic::Result;
use crate::limits::{self, lock};
use crate::run::Machine;
use std::time::{Duration, Instant};

/// Long enough to hide the cost of locking, and short enough to share the work evenly.
const BATCH_TIME: Duration = Duration::from_micros(500);
const LARGEST_BATCH: u64 = 2048;

pub struct Worker<'c, 'a, 'sink> {
    crew: &'c Crew<'a, 'sink>,
    // Dropped before the seat, so that its memory is free by the time that the others see it leave.
    machine: Machine<'a>,
    seat: Seat<'c, 'sink>,
    batch_size: u64,
}

impl<'c, 'a, 'sink> Worker<'c, 'a, 'sink> {
    pub fn new(crew: &'c Crew<'a, 'sink>, seat: Seat<'c, 'sink>, machine: Machine<'a>) -> Worker<'c, 'a, 'sink> {
        Worker { crew, machine, seat, batch_size: 1 }
    }

    /// Works as the first worker. If the input seems to hold one case, its searches get all the threads.
    pub fn lead(mut self) {
        if self.read() && !lock(&self.crew.reader).would_wait() {
            self.read();
        }
        if lock(&self.crew.reader).count() == 1 {
            self.machine = self.crew.machine(self.crew.job.threads);
        }
        self.work();
    }

    pub fn work(mut self) {
        while let Some(task) = self.seat.next_task() {
            match task {
                Task::Read => drop(self.read()),
                Task::Run(batch) => self.answer(batch),
            }
        }
        if !self.seat.is_disbanding() {
            self.crew.job.retire(self.machine);
        }
    }

    /// Reads a batch, without waiting for any case but its first. False if nothing more should be read.
    fn read(&mut self) -> bool {
        let mut reader = lock(&self.crew.reader);
        let mut batch = Batch { first: reader.count() + 1, ..Batch::default() };
        let started = Instant::now();
        let ending = loop {
            match self.machine.read_case(&mut reader) {
                Ok(true) => batch.count += 1,
                outcome => break Some(outcome.map(drop)),
            }
            batch.values.extend(self.crew.case_slots.iter().map(|&slot| std::mem::take(&mut self.machine.slots[slot])));
            let is_slow = batch.count.is_multiple_of(16) && is_overdue(batch.count, started);
            if batch.count == self.batch_size || reader.would_wait() || is_slow {
                break None;
            }
        };
        if let Some(warning) = reader.take_warning() {
            self.crew.job.observer.warn(&warning);
        }
        drop(reader);
        let more = ending.is_none();
        let ending = ending.filter(|ending| !matches!(ending, Err(error) if self.seat.should_retry(error.code)));
        self.seat.hand_in_cases(batch, ending);
        more
    }

    fn answer(&mut self, mut batch: Batch) {
        let width = self.crew.case_slots.len();
        let mut answer = Answer { first: batch.first, next: batch.first, text: Vec::new(), ending: None };
        let (started, mut done) = (Instant::now(), 0);
        while done < batch.count && !is_overdue(done, started) {
            // The batch keeps its own copy, in case the work has to be done again.
            for (&slot, value) in self.crew.case_slots.iter().zip(&batch.values[done as usize * width..]) {
                self.machine.slots[slot] = value.clone();
            }
            let earlier_text = answer.text.len();
            match self.run_case(&mut answer, &mut batch.written) {
                Ok(()) => (done, answer.next, batch.written) = (done + 1, answer.next + 1, 0),
                Err(error) if self.seat.should_retry(error.code) => {
                    answer.text.truncate(earlier_text);
                    break;
                }
                Err(error) => (done, answer.ending) = (batch.count, Some(Err(error))),
            }
        }
        let pace = started.elapsed().as_nanos() / u128::from(done.max(1));
        let fitting = (BATCH_TIME.as_nanos() / pace.max(1)) as u64;
        self.batch_size = fitting.clamp(1, (2 * self.batch_size).min(LARGEST_BATCH));
        batch.values.drain(..done as usize * width);
        self.seat.hand_in_answer(answer, Batch { first: batch.first + done, count: batch.count - done, ..batch });
    }

    /// Prints straight to the output once all earlier batches are written, and to `answer` until then.
    /// `written` counts the bytes of this case that are in the output.
    fn run_case(&mut self, answer: &mut Answer, written: &mut usize) -> Result<()> {
        let (board, output) = (&self.crew.board, self.crew.job.output);
        let Answer { first, next, text, .. } = answer;
        let mut printed = 0;
        let outcome = self.machine.run_case(*next, &mut |line| {
            printed += line.len();
            if printed <= *written {
                return Ok(());
            }
            while text.len() > MOST_HELD_BACK && !board.is_head(*first) {
                limits::poll()?;
                std::thread::sleep(BATCH_TIME);
            }
            if !board.is_head(*first) {
                limits::reserve(text, line.len())?;
                text.extend_from_slice(line.as_bytes());
                return Ok(());
            }
            if !text.is_empty() {
                output.write(&std::mem::take(text))?;
            }
            *written = printed;
            output.write(line.as_bytes())
        });
        self.machine.clear_case();
        outcome
    }
}

/// Whether a batch that has got through so many cases should stop here.
fn is_overdue(cases: u64, started: Instant) -> bool {
    cases > 0 && started.elapsed() > 4 * BATCH_TIME
}
