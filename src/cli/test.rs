//! `puzzle test`.

use super::arguments::Solving;
use super::{Outcome, console, files, for_each, interrupt};
use crate::diagnostic::{Status, plural, printable};
use crate::run::Options;
use std::path::{Path, PathBuf};

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
    broken_files: usize,
}

pub fn test(paths: &[PathBuf], solving: &Solving) -> Outcome {
    let (options, mut tally) = (solving.options(), Tally::default());
    interrupt::catch();
    let outcome = for_each(files::expand(paths)?, |path| test_file(&path, &options, &mut tally));
    let mut summary = format!("{} passed, {} failed", tally.passed, tally.failed);
    if tally.broken_files > 0 {
        summary += &format!(", {} could not be run", plural(tally.broken_files, "file"));
    }
    outcome.and(console::print(&(summary + "\n")))
}

fn test_file(path: &Path, options: &Options, tally: &mut Tally) -> Outcome {
    let (file, puzzle) = files::load(path).inspect_err(|_| tally.broken_files += 1)?;
    if puzzle.tests().is_empty() {
        console::print(&printable(&format!("none  {} has no tests\n", file.name)))?;
    }
    for_each(puzzle.tests(), |test| {
        console::check_interrupt()?;
        let outcome = puzzle.run_test(test, options, &file);
        console::end_progress();
        let (verdict, count) = if outcome.is_ok() { ("ok  ", &mut tally.passed) } else { ("FAIL", &mut tally.failed) };
        *count += 1;
        console::print(&printable(&format!("{verdict}  {}: {}\n", file.name, test.name)))?;
        outcome.map_err(|error| match file.report(&error) {
            status @ (Status::Interrupted | Status::Usage) => status,
            _ => Status::PuzzleError,
        })
    })
}
