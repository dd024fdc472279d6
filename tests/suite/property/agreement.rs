//! Runs one program in several ways, and compares each with the reference.

use puzzle::{Diagnostic, Options, Puzzle, Settings, Status};
use std::time::Duration;

/// A random program can take for ever. One that takes this long is passed over.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Ending {
    pub output: String,
    pub error: Option<Diagnostic>,
}

#[derive(Debug, PartialEq)]
pub enum Verdict {
    Rejected(String),
    TooLarge,
    SameOutput,
    SameError,
    Differs(String),
}

pub fn eager() -> Settings {
    Settings { eager: true, ..Settings::default() }
}

pub fn reference() -> Settings {
    Settings { reference: true, ..Settings::default() }
}

pub fn run(puzzle: &Puzzle, input: &str, settings: Settings, time_limit: Option<Duration>) -> Ending {
    let options = Options { settings, time_limit, memory_limit: Some(1 << 30), ..Options::default() };
    let mut output = Vec::new();
    let error = puzzle.run(&options, input.as_bytes(), &mut output).err();
    Ending { output: String::from_utf8(output).expect("output is text"), error }
}

impl std::fmt::Display for Ending {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:?}", self.output)?;
        self.error.iter().try_for_each(|error| write!(formatter, " and the error: {}", error.message))
    }
}

impl Ending {
    fn lines(&self) -> impl Iterator<Item = String> {
        let end = self.error.as_ref().map_or("the end".into(), |error| format!("error: {}", error.message));
        self.output.lines().map(String::from).chain([end])
    }
}

pub fn compare(source: &str, input: &str) -> Verdict {
    let puzzle = match Puzzle::compile(source) {
        Ok(puzzle) => puzzle,
        Err(errors) => {
            let error = errors.iter().find(|error| error.is_error()).expect("a failure has an error");
            return Verdict::Rejected(error.render("main.puz", source, puzzle::Style::Plain));
        }
    };
    let expected = run(&puzzle, input, reference(), Some(PATIENCE));
    if expected.error.as_ref().is_some_and(|error| error.code.status() == Status::Limit) {
        return Verdict::TooLarge;
    }
    for (name, settings) in [("eager native code", eager()), ("the default", Settings::default())] {
        let actual = run(&puzzle, input, settings, Some(60 * PATIENCE));
        if let Some((wanted, got)) = expected.lines().zip(actual.lines()).find(|(wanted, got)| wanted != got) {
            return Verdict::Differs(format!("the reference gives\n  {wanted}\nbut {name} gives\n  {got}"));
        }
    }
    if expected.error.is_some() { Verdict::SameError } else { Verdict::SameOutput }
}
