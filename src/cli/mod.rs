//! The command line: arguments into library calls, and their results into text and an exit status.

mod arguments;
mod check;
mod console;
mod examples;
mod files;
mod format;
mod input;
mod interrupt;
mod new;
mod solve;
mod test;
mod trace;

use crate::diagnostic::{Diagnostic, Status};
use arguments::{Arguments, Command};
use clap::{CommandFactory, Parser};
use std::process::ExitCode;

/// A command's failure, which has been reported.
type Outcome<T = ()> = Result<T, Status>;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run { puzzle, solving, stats } => solve::run(&puzzle, &solving, stats),
        Command::Check { files, format } => check::check(&files, format),
        Command::Explain { puzzle, solving, ir: false } => solve::explain(&puzzle, &solving),
        Command::Explain { puzzle, ir: true, .. } => solve::print_ir(&puzzle),
        Command::Test { paths, solving } => test::test(&paths, &solving),
        Command::Trace { puzzle, selecting, rendering, solving } => {
            trace::trace(&puzzle, &selecting, &rendering, &solving)
        }
        Command::Play { puzzle, selecting, solving } => trace::play(&puzzle, &selecting, &solving),
        Command::Fmt { paths, check } => format::format(&paths, check),
        Command::New { name, from } => new::new(&name, from.as_deref()),
        Command::Examples { name } => examples::show(name.as_deref()),
        Command::Lsp { .. } => crate::lsp::serve().map_err(fail),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "puzzle", &mut script);
            console::print(&String::from_utf8_lossy(&script))
        }
    };
    ExitCode::from(outcome.err().unwrap_or(Status::Success) as u8)
}

/// Reports an error that concerns no puzzle file's text.
fn fail(error: Diagnostic) -> Status {
    console::report(&error, "", "")
}

/// Does `work` for every item, unless it is interrupted or its output is closed, and keeps the worst failure.
fn for_each<T>(items: impl IntoIterator<Item = T>, mut work: impl FnMut(T) -> Outcome) -> Outcome {
    let mut worst = None;
    for item in items {
        let failure = work(item).err();
        worst = worst.max(failure);
        if matches!(failure, Some(Status::Interrupted | Status::Success)) {
            break;
        }
    }
    worst.map_or(Ok(()), Err)
}
