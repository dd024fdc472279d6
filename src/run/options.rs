//! What the caller of a run can choose, and what it can hear.

use crate::diagnostic::Diagnostic;
use crate::engine::Settings;
use crate::limits::Guard;
use std::time::Duration;

/// How to run a puzzle. The default is one thread and no time limit.
#[derive(Debug, Clone, Default)]
pub struct Options {
    /// Names of parameters, each with its value as text.
    pub parameters: Vec<(String, String)>,
    /// `settings.threads` serve the cases side by side if there are several, and otherwise one search.
    pub settings: Settings,
    pub time_limit: Option<Duration>,
    /// In bytes. Without one, it is taken from the machine.
    pub memory_limit: Option<usize>,
    /// Someone types the input: read nothing ahead, and await nothing after the last case.
    pub typed_input: bool,
    /// Flush each line as it is printed.
    pub flush_lines: bool,
    /// The process ends after this run, so freeing its tables would be wasted time.
    pub leak: bool,
}

/// Hears what a run has to say besides its output.
pub trait Observer: Sync {
    /// A warning about the input.
    fn warn(&self, _warning: &Diagnostic) {}

    /// The text that `settings.stats` asks for.
    fn report(&self, _text: &str) {}

    /// Called every few milliseconds. The guard shows progress, and can interrupt the run.
    fn tick(&self, _guard: &Guard) {}
}

/// The observer that ignores everything.
pub struct Unobserved;

impl Observer for Unobserved {}
