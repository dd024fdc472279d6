//! A whole run in one call: parameters, cases, threads and limits. Knows nothing of terminals.

mod diff;
mod listing;
mod machine;
mod options;
mod output;
mod parallel;
mod sequential;
mod testing;
mod watchdog;

pub use machine::Machine;
pub use options::{Observer, Options, Unobserved};
pub use output::write_failure;
pub use watchdog::supervise;

use crate::diagnostic::{Diagnostic, Result};
use crate::input::Source;
use crate::ir::{Cases, Program, Test};
use crate::{check, limits, syntax};
use output::Output;
use std::io::{Read, Write};

const MOST_THREADS: usize = 256;
/// The address space to allow for each thread's stack and allocator when `ulimit` caps it.
const ADDRESS_SPACE_PER_THREAD: u64 = 1 << 30;

/// A compiled puzzle file, which can be run any number of times.
#[derive(Debug)]
pub struct Puzzle {
    program: Program,
    warnings: Vec<Diagnostic>,
}

impl Puzzle {
    /// Parses and checks a puzzle file. A failure lists every error and warning.
    pub fn compile(source: &str) -> std::result::Result<Puzzle, Vec<Diagnostic>> {
        let compile = || {
            let checked = check::check(&syntax::parse(source)?);
            match checked.program {
                Some(program) => Ok(Puzzle { program, warnings: checked.diagnostics }),
                None => Err(checked.diagnostics),
            }
        };
        limits::with_deep_stack(compile).map_err(|error| vec![error])?
    }

    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    /// Solves each case of `input`. After an error, `output` has all that was printed before it.
    pub fn run(&self, options: &Options, input: impl Read + Send, output: impl Write + Send) -> Result<()> {
        self.run_observed(options, input, output, &Unobserved)
    }

    /// Like [`Puzzle::run`], with someone who hears of warnings, reports and progress, and can interrupt.
    pub fn run_observed(
        &self,
        options: &Options,
        input: impl Read + Send,
        mut output: impl Write + Send,
        observer: &dyn Observer,
    ) -> Result<()> {
        self.execute(options, None, Box::new(input), &mut output, observer)
    }

    /// Runs the first case, and says how each of its questions is searched and why.
    pub fn explain(&self, options: &Options, input: impl Read + Send) -> Result<String> {
        let (mut options, mut text) = (options.clone(), Vec::new());
        options.settings.explain = true;
        self.run(&options, input, &mut text)?;
        Ok(String::from_utf8_lossy(&text).into())
    }

    fn execute(
        &self,
        options: &Options,
        test: Option<&Test>,
        source: Source,
        sink: &mut (dyn Write + Send),
        observer: &dyn Observer,
    ) -> Result<()> {
        let output = Output::new(sink, options.flush_lines);
        let affordable = (limits::address_space() / ADDRESS_SPACE_PER_THREAD).min(MOST_THREADS as u64) as usize;
        let threads = options.settings.threads.min(affordable).max(1);
        let job = Job { program: &self.program, options, test, threads, output: &output, observer };
        let source = Box::new(output.flushed_before(source));
        let in_order = threads == 1 || options.typed_input || options.settings.explain || options.settings.stats;
        let outcome = match &self.program.input {
            Some(input) if !in_order && !matches!(input.cases, Cases::One) => parallel::run(&job, input, source),
            _ => supervise(options, observer, || sequential::run(&job, source)),
        };
        output.flush().and(outcome)
    }
}

/// What the threads of one run share.
struct Job<'a, 'sink> {
    program: &'a Program,
    options: &'a Options,
    /// The test whose parameters apply.
    test: Option<&'a Test>,
    threads: usize,
    output: &'a Output<'sink>,
    observer: &'a dyn Observer,
}

impl<'a> Job<'a, '_> {
    /// A machine whose searches may each use this many threads.
    fn machine(&self, threads: usize) -> Machine<'a> {
        Machine::new(self.program, &crate::engine::Settings { threads, ..self.options.settings.clone() })
    }

    fn run_prelude(&self, machine: &mut Machine) -> Result<()> {
        machine.run_prelude(&self.options.parameters, self.test, &mut |line| self.output.write(line.as_bytes()))
    }

    fn retire(&self, machine: Machine) {
        if self.options.leak {
            std::mem::forget(machine);
        }
    }
}
