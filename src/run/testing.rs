//! The `test` blocks of a puzzle file.

use super::{Observer, Options, Puzzle, diff};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::ir::Test;
use std::io::{self, Write};

/// A test is stopped once it has printed this much more than it should.
const MOST_SURPLUS: usize = 1 << 20;

impl Puzzle {
    pub fn tests(&self) -> &[Test] {
        &self.program.tests
    }

    /// Runs one of [`Puzzle::tests`]. Assumptions are checked, and the test must pass without them too.
    pub fn run_test(&self, test: &Test, options: &Options, observer: &dyn Observer) -> Result<()> {
        let assumes = self.program.spaces.iter().any(|space| space.has_assumptions());
        let mut options = options.clone();
        if !assumes || !options.settings.assume || options.settings.reference {
            return self.run_test_once(test, &options, observer);
        }
        options.settings.check_claims = true;
        let trusting = self.run_test_once(test, &options, observer);
        if trusting.as_ref().is_err_and(|error| error.code != Code::TestFailed) {
            return trusting;
        }
        (options.settings.assume, options.settings.check_claims) = (false, false);
        let doubting = self.run_test_once(test, &options, observer);
        match (trusting, doubting) {
            (Ok(()), doubting) => doubting.map_err(|error| error.note("the test passes only with the assumptions")),
            (Err(error), Ok(())) => Err(error.help("the test passes without the assumptions, so one of them is false")),
            (trusting, Err(_)) => trusting,
        }
    }

    fn run_test_once(&self, test: &Test, options: &Options, observer: &dyn Observer) -> Result<()> {
        let mut printed = Capture { bytes: Vec::new(), most: test.output.len() + MOST_SURPLUS };
        let outcome = self.execute(options, Some(test), Box::new(test.input.as_bytes()), &mut printed, observer);
        if printed.bytes.len() < printed.most {
            outcome.map_err(|error| error.note(format!("in the test \"{}\"", test.name)))?;
        }
        match diff::lines(&test.output, &String::from_utf8_lossy(&printed.bytes)) {
            None => Ok(()),
            Some(diff) => Err(Diagnostic::new(
                Code::TestFailed,
                format!("the test \"{}\" prints something else", test.name),
            )
            .label(test.output_span, "the expected output")
            .note(format!("`-` marks what is expected, and `+` what is printed\n{diff}"))
            .help(
                "if the expected output is right, `puzzle trace` with `--test NAME` shows the moves that were found",
            )),
        }
    }
}

struct Capture {
    bytes: Vec<u8>,
    most: usize,
}

impl Write for Capture {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let taken = bytes.len().min(self.most - self.bytes.len());
        self.bytes.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
