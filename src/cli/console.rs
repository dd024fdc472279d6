//! Standard output, standard error and the progress line.

use super::{Outcome, interrupt};
use crate::diagnostic::{Code, Diagnostic, Status, Style};
use crate::limits::{Guard, lock};
use crate::run::write_failure;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::Duration;

const PROGRESS_DELAY: Duration = Duration::from_secs(1);
const PROGRESS_PERIOD: Duration = Duration::from_millis(100);
const ERASE_LINE: &str = "\r\x1b[2K";

static PROGRESS: Mutex<ProgressLine> = Mutex::new(ProgressLine { due: PROGRESS_DELAY, visible: false });

struct ProgressLine {
    /// The time into the run at which to draw it next.
    due: Duration,
    visible: bool,
}

impl ProgressLine {
    fn erase(&mut self) {
        if std::mem::take(&mut self.visible) {
            write_stderr(ERASE_LINE);
        }
    }
}

fn write_stderr(text: &str) {
    // A failure here has nowhere to be reported.
    let _ = io::stderr().write_all(text.as_bytes());
}

fn is_capable_terminal() -> bool {
    io::stderr().is_terminal() && std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Writes to standard error.
pub fn say(text: &str) {
    let mut progress = lock(&PROGRESS);
    progress.erase();
    write_stderr(text);
}

/// Writes to standard output.
pub fn print(text: &str) -> Outcome {
    Stdout.write_all(text.as_bytes()).and_then(|()| Stdout.flush()).map_err(|error| super::fail(write_failure(error)))
}

/// Shows a diagnostic, and gives the exit status that it calls for. A closed pipe is no failure.
pub fn report(diagnostic: &Diagnostic, file: &str, source: &str) -> Status {
    if diagnostic.code == Code::ClosedOutput {
        return Status::Success;
    }
    say(&(diagnostic.render(file, source, style()) + "\n"));
    diagnostic.code.status()
}

pub fn style() -> Style {
    let colour = is_capable_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    if colour { Style::Colour } else { Style::Plain }
}

/// Standard output, kept clear of the progress line.
pub struct Stdout;

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&PROGRESS).erase();
        io::stdout().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        io::stdout().flush()
    }
}

pub fn check_interrupt() -> Outcome {
    if interrupt::is_requested() { Err(super::fail(Diagnostic::new(Code::Interrupted, "interrupted"))) } else { Ok(()) }
}

/// Passes Ctrl-C on to a run, and shows a long one's progress on a terminal.
pub fn tick(guard: &Guard) {
    if interrupt::is_requested() {
        guard.interrupt();
    }
    let elapsed = guard.elapsed();
    let Ok(mut progress) = PROGRESS.try_lock() else { return };
    if elapsed < progress.due {
        return;
    }
    progress.due = elapsed + PROGRESS_PERIOD;
    match guard.search().filter(|_| is_capable_terminal()) {
        None => progress.erase(),
        Some((states, reached)) => {
            let seconds = elapsed.as_secs_f64();
            write_stderr(&format!("{ERASE_LINE}searching: {states} states, cost or depth {reached}, {seconds:.1} s"));
            progress.visible = true;
        }
    }
}

/// Takes the progress line away after a run.
pub fn end_progress() {
    let mut progress = lock(&PROGRESS);
    progress.erase();
    progress.due = PROGRESS_DELAY;
}
