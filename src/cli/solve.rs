//! `puzzle run` and `puzzle explain`.

use super::arguments::{PuzzleAndInput, Solving};
use super::{Outcome, console, fail, files, input, interrupt};
use crate::diagnostic::printable;
use crate::run::Options;
use std::io::{self, IsTerminal, Write};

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

/// Standard output, and whether anything has been written to it.
struct Watched(bool);

impl Write for Watched {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = true;
        console::Stdout.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        console::Stdout.flush()
    }
}

pub fn explain(paths: &PuzzleAndInput, solving: &Solving) -> Outcome {
    let (file, puzzle) = files::load_first(paths)?;
    let input = input::open(paths.input.as_deref())?;
    // The search that is being explained may well be one that never ends.
    let (mut options, mut output) = (Options { leak: true, flush_lines: true, ..solving.options() }, Watched(false));
    options.settings.explain = true;
    interrupt::catch();
    let outcome = puzzle.run_observed(&options, input.source, &mut output, &file);
    console::end_progress();
    if outcome.is_ok() && !output.0 {
        console::say("there is nothing to explain: the first case asks no question\n");
    }
    outcome.map_err(|error| file.report(&error))
}

pub fn print_ir(paths: &PuzzleAndInput) -> Outcome {
    let (_, puzzle) = files::load(&paths.file)?;
    let text = puzzle.ir().map_err(fail)?;
    console::print(&printable(&text))
}
