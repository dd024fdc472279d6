//! Cases side by side, with the output and the error that one thread would give.
//!
//! One worker starts at once. The watchdog adds more only once the run has lasted a while. If memory runs
//! out while several have worked, all stop, and one goes on alone from the first unfinished case.

mod board;
mod worker;

use super::{Job, Machine, watchdog};
use crate::diagnostic::Result;
use crate::input::{self, CaseReader, Source};
use crate::ir::{Input, Slot};
use crate::limits::{self, Guard};
use crate::value::Value;
use board::{Board, Seat};
use std::sync::{Mutex, OnceLock};
use worker::Worker;

struct Crew<'a, 'sink> {
    job: &'a Job<'a, 'sink>,
    board: Board<'a, 'sink>,
    /// Locked only by the worker whose turn it is to read.
    reader: Mutex<CaseReader<'a>>,
    case_slots: Vec<Slot>,
    /// The slots as the prelude leaves them.
    prelude: OnceLock<Vec<Value>>,
}

pub fn run<'a>(job: &'a Job<'a, '_>, input: &'a Input, source: Source<'a>) -> Result<()> {
    let mut reader = CaseReader::new(input, source)?;
    reader.make_resumable();
    let crew = &Crew {
        job,
        board: Board::new(job.output),
        reader: Mutex::new(reader),
        case_slots: input::case_slots(input),
        prelude: OnceLock::new(),
    };
    std::thread::scope(|scope| {
        let recruit = || {
            for seat in crew.board.recruit(job.threads) {
                // If no thread can be had, the seat is given up and the others do the work.
                let _ = limits::spawn(scope, move || crew.help(seat));
            }
        };
        watchdog::supervise_with(job.options, job.observer, || crew.lead(), recruit)
    })
}

impl<'a, 'sink> Crew<'a, 'sink> {
    fn lead(&self) -> Result<()> {
        let guard = Guard::current();
        let seat = self.board.seat(guard.child());
        seat.enter();
        let mut machine = self.job.machine(1);
        self.job.run_prelude(&mut machine)?;
        self.prelude.get_or_init(|| machine.slots.clone());
        Worker::new(self, seat, machine).lead();
        if let Some(outcome) = self.board.wait_for_outcome() {
            return outcome;
        }
        guard.recover();
        self.help(self.board.seat(guard));
        self.board.wait_for_outcome().unwrap_or(Ok(()))
    }

    fn help<'c>(&'c self, seat: Seat<'c, 'sink>) {
        seat.enter();
        Worker::new(self, seat, self.machine(1)).work();
    }

    /// A machine that is ready for a case.
    fn machine(&self, threads: usize) -> Machine<'a> {
        let mut machine = self.job.machine(threads);
        if let Some(slots) = self.prelude.get() {
            machine.slots.clone_from(slots);
        }
        machine
    }
}
