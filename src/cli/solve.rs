//! `puzzle run` and `puzzle explain`.

use super::arguments::{PuzzleAndInput, Solving};
use super::files::{self, PuzzleFile};
use super::{Outcome, console, fail, input, interrupt};
use crate::diagnostic::{Diagnostic, printable};
use crate::limits::Guard;
use crate::run::{Observer, Options};
use std::io::{self, IsTerminal};
use std::sync::OnceLock;

pub fn run(paths: &PuzzleAndInput, solving: &Solving, stats: bool) -> Outcome {
    let (file, puzzle) = files::load_first(paths)?;
    let input = input::open(paths.input.as_deref())?;
    let mut options = Options {
        typed_input: input.is_typed,
        flush_lines: io::stdout().is_terminal(),
        leak: true,
        ..solving.options()
    };
    options.settings.stats = stats;
    interrupt::catch();
    let outcome = puzzle.run_observed(&options, input.source, console::Stdout, &file);
    console::end_progress();
    std::mem::forget(puzzle);
    outcome.map_err(|error| file.report(&error))
}

/// Keeps the report for standard output, even if the run then fails.
struct Explaining<'a> {
    file: &'a PuzzleFile,
    report: OnceLock<String>,
}

impl Observer for Explaining<'_> {
    fn warn(&self, warning: &Diagnostic) {
        self.file.warn(warning);
    }

    fn report(&self, text: &str) {
        self.report.get_or_init(|| printable(text));
    }

    fn tick(&self, guard: &Guard) {
        self.file.tick(guard);
    }
}

pub fn explain(paths: &PuzzleAndInput, solving: &Solving) -> Outcome {
    let (file, puzzle) = files::load_first(paths)?;
    let input = input::open(paths.input.as_deref())?;
    let mut options = Options { leak: true, ..solving.options() };
    options.settings.explain = true;
    let observer = Explaining { file: &file, report: OnceLock::new() };
    interrupt::catch();
    let outcome = puzzle.run_observed(&options, input.source, io::sink(), &observer);
    console::end_progress();
    match observer.report.get() {
        Some(report) => console::print(report)?,
        None if outcome.is_ok() => console::say("there is nothing to explain: the first case asks no question\n"),
        None => {}
    }
    outcome.map_err(|error| file.report(&error))
}

pub fn print_ir(paths: &PuzzleAndInput) -> Outcome {
    let (_, puzzle) = files::load(&paths.file)?;
    let text = puzzle.ir().map_err(fail)?;
    console::print(&printable(&text))
}
