//! Runs a puzzle as far as one case, and picks one of the questions that it asked.

use super::board::Board;
use crate::diagnostic::{Code, Diagnostic, Result, Status, plural};
use crate::engine::Settings;
use crate::engine::inspect::{Asked, Inspector};
use crate::input::{CaseReader, Source};
use crate::ir::{Narrowing, Question, Test};
use crate::run::{Machine, Observer, Options, Puzzle, supervise};
use crate::value::{Value, describe, write_printed};

/// How many tests or questions a help line names.
const LISTED: usize = 10;
const GIVE_INPUT: &str = "name an input file after the puzzle, or use the input of a test with `--test NAME`";

#[derive(Debug, Clone)]
pub struct Selection {
    /// The name or number of a test, whose input and parameters then replace those given.
    pub test: Option<String>,
    /// From 1.
    pub case: u64,
    /// A number from 1, or the name of a space or a question. Without it, the last question that gives a path.
    pub question: Option<String>,
}

/// The question that is being looked at.
pub struct Subject<'a> {
    pub asked: &'a Asked,
    pub inspector: Inspector<'a>,
    pub(super) board: Option<Board>,
    pub(super) case: u64,
    /// Its place among the questions of the case, from 1, and how many those are.
    pub(super) number: (usize, usize),
}

/// Hands the selected question to `work`, which runs under the limits of `options`. What the puzzle prints is dropped.
pub fn with_subject<T: Send>(
    puzzle: &Puzzle,
    options: &Options,
    input: Source,
    selection: &Selection,
    observer: &dyn Observer,
    work: impl FnOnce(&Subject) -> Result<T> + Send,
) -> Result<T> {
    let test = selection.test.as_deref().map(|wanted| find_test(puzzle.tests(), wanted)).transpose()?;
    let input: Source = match test {
        Some(test) => Box::new(test.input.as_bytes()),
        None => input,
    };
    supervise(options, observer, move || {
        let mut machine = Machine::new(puzzle.program(), &Settings { record: true, ..options.settings.clone() });
        machine.run_prelude(&options.parameters, test, &mut |_| Ok(()))?;
        seek_case(puzzle, &mut machine, input, selection.case)?;
        let failure = machine.run_case(selection.case, &mut |_| Ok(())).err();
        let questions = machine.engine.take_asked();
        let index = match (pick(&questions, selection.question.as_deref()), failure) {
            // A case that fails in a question or after it is just the kind that its author wants to see.
            (Ok(index), Some(error)) if error.code.status() == Status::PuzzleError => {
                observer.warn(&error);
                index
            }
            (_, Some(error)) => return Err(error),
            (picked, None) => picked?,
        };
        let (asked, inspector) = (&questions[index], questions[index].inspect()?);
        let board = Board::find(asked, inspector.domains(), &machine.slots);
        work(&Subject { asked, inspector, board, case: selection.case, number: (index + 1, questions.len()) })
    })
}

fn find_test<'a>(tests: &'a [Test], wanted: &str) -> Result<&'a Test> {
    let numbered = || tests.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    tests.iter().find(|test| test.name == wanted).or_else(numbered).ok_or_else(|| {
        let help = match tests {
            [] => "it has no `test` block; name an input file after the puzzle".into(),
            _ => format!("it has {}", numbered_list(tests.iter().map(|test| format!("\"{}\"", test.name)))),
        };
        Diagnostic::new(Code::Usage, format!("this puzzle has no test `{wanted}`")).help(help)
    })
}

fn numbered_list(titles: impl ExactSizeIterator<Item = String>) -> String {
    let count = titles.len();
    let mut listed: Vec<_> = titles.zip(1..=LISTED).map(|(title, number)| format!("{number}: {title}")).collect();
    listed.extend((count > LISTED).then(|| format!("and so on to {count}")));
    listed.join(", ")
}

fn seek_case(puzzle: &Puzzle, machine: &mut Machine, source: Source, wanted: u64) -> Result<()> {
    let mut cases = 1;
    if let Some(input) = &puzzle.program().input {
        let mut reader = CaseReader::new(input, source)?;
        cases = 0;
        let advise = |error: Diagnostic| {
            let is_empty = error.code == Code::MissingInput && error.input.is_none();
            if is_empty { error.help(GIVE_INPUT) } else { error }
        };
        while cases < wanted && machine.read_case(&mut reader).map_err(advise)? {
            cases += 1;
        }
    }
    if cases == wanted {
        return Ok(());
    }
    let error =
        Diagnostic::new(Code::Usage, format!("there is no case {wanted}: the input has {}", plural(cases, "case")));
    Err(if cases == 0 { error.help(GIVE_INPUT) } else { error })
}

fn pick(questions: &[Asked], wanted: Option<&str>) -> Result<usize> {
    if questions.is_empty() {
        return Err(Diagnostic::new(Code::Usage, "this case asks no question")
            .help("ask one about a space, as in `print shortest(walk)!.cost`"));
    }
    let Some(wanted) = wanted else {
        use Question::{Longest, Minimax, Shortest, Solutions};
        let gives_path = |asked: &Asked| matches!(asked.ask().question, Shortest | Longest | Minimax | Solutions);
        return Ok(questions.iter().rposition(gives_path).unwrap_or(questions.len() - 1));
    };
    let found = questions.iter().zip(1..).position(|(asked, number)| {
        wanted.parse() == Ok(number) || [asked.space().name(), asked.ask().question.name()].contains(&wanted)
    });
    found.ok_or_else(|| {
        Diagnostic::new(Code::Usage, format!("this case has no question `{wanted}`"))
            .help(format!("it asks {}", numbered_list(questions.iter().map(title))))
    })
}

fn title(asked: &Asked) -> String {
    let space = asked.ask().narrowings.iter().fold(asked.space().name().to_string(), |inner, &narrowing| {
        let bound = asked.bound(narrowing).unwrap_or(0);
        match narrowing {
            Narrowing::Optimal => format!("optimal({inner})"),
            Narrowing::Cost => format!("within({inner}, cost: {bound})"),
            Narrowing::Moves => format!("within({inner}, moves: {bound})"),
        }
    });
    format!("{}({space})", asked.ask().question.name())
}

impl Subject<'_> {
    /// Such as `shortest(joe)`.
    pub(super) fn question(&self) -> String {
        title(self.asked)
    }

    /// The question, and where it was asked.
    pub fn title(&self) -> String {
        match self.number {
            (_, 1) => format!("{} in case {}", self.question(), self.case),
            (number, of) => format!("{} in case {}, question {number} of {of}", self.question(), self.case),
        }
    }

    /// Each variable's name, and its value as a program would write it.
    pub(super) fn variables(&self, state: &Value) -> impl Iterator<Item = (&str, String)> {
        let variables = self.asked.space().visible().iter().zip(state.fields().to_vec());
        variables.map(|(variable, value)| (variable.name.as_str(), describe(&value, &variable.ty)))
    }

    /// `name = value` for each variable that differs from `before`, or for all of them.
    pub fn changes(&self, before: Option<&Value>, state: &Value) -> Vec<String> {
        let is_changed = |index: usize| before.is_none_or(|before| before.fields()[index] != state.fields()[index]);
        let changed = self.variables(state).enumerate().filter(|(index, _)| is_changed(*index));
        changed.map(|(_, (name, value))| format!("{name} = {value}")).collect()
    }

    /// The picture from the space's `show`, if it has one.
    pub(super) fn shown(&self, state: &Value) -> Result<Option<String>> {
        let (picture, mut text) = (self.inspector.picture(state)?, String::new());
        if picture.is_none() {
            return Ok(None);
        }
        write_printed(&mut text, &picture)?;
        Ok(Some(text))
    }

    /// The picture from `show`, or else the state drawn on its grid.
    pub fn picture(&self, state: &Value) -> Result<Option<String>> {
        Ok(self.shown(state)?.or_else(|| Some(self.board.as_ref()?.draw(state))))
    }
}
