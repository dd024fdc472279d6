//! `puzzle trace` and `puzzle play`.

use super::arguments::{Format, PuzzleAndInput, Solving};
use super::{Outcome, console, fail, files, input, interrupt};
use crate::diagnostic::{Code, Diagnostic, printable};
use crate::play::{self, Console};
use crate::run::Observer;
use crate::trace::{self, Form, Selection};
use clap::Args;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub struct Selecting {
    /// Use the input and parameters of a `test` block: its name, or its number from 1
    #[arg(long, value_name = "NAME", conflicts_with = "input")]
    test: Option<String>,
    /// Which case of the input, from 1
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    case: u64,
    /// Which question of the case: its number, or the name of its space or function [default: the last that gives a path]
    #[arg(long, value_name = "WHICH")]
    question: Option<String>,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Rendering {
    /// Write a web page that steps through the solution and shows the search
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print a small space as a graph for Graphviz
    #[arg(long)]
    dot: bool,
    /// Print the path as text or as one JSON object [default: text]
    #[arg(long, value_enum, hide_possible_values = true)]
    format: Option<Format>,
    /// List the moves without pictures
    #[arg(long)]
    no_pictures: bool,
}

impl Selecting {
    fn selection(&self) -> Selection {
        Selection { test: self.test.clone(), case: self.case, question: self.question.clone() }
    }
}

pub fn trace(paths: &PuzzleAndInput, selecting: &Selecting, rendering: &Rendering, solving: &Solving) -> Outcome {
    let form = match rendering {
        Rendering { html: Some(page), .. } => {
            refuse_to_overwrite(page, paths)?;
            Form::Html
        }
        Rendering { dot: true, .. } => Form::Dot,
        Rendering { format: Some(Format::Json), .. } => Form::Json,
        Rendering { no_pictures, .. } => Form::Text { pictures: !no_pictures },
    };
    let (file, puzzle) = files::load_first(paths)?;
    let source = input::open(paths.input.as_deref())?.source;
    interrupt::catch();
    let text = trace::with_subject(&puzzle, &solving.options(), source, &selecting.selection(), &file, |subject| {
        trace::render(subject, form)
    });
    console::end_progress();
    let text = text.map_err(|error| file.report(&error))?;
    let Some(page) = &rendering.html else { return console::print(&text) };
    std::fs::write(page, text).map_err(|error| fail(files::unwritable(page, &error)))?;
    console::say(&printable(&format!("wrote {}\n", page.display())));
    Ok(())
}

/// `--html` takes a file name, and one that is forgotten makes it take the puzzle's or the input's instead.
fn refuse_to_overwrite(page: &Path, paths: &PuzzleAndInput) -> Outcome {
    let is_page = page.extension().is_some_and(|extension| extension == "html" || extension == "htm");
    if page == paths.file || paths.input.as_deref() == Some(page) || (page.is_file() && !is_page) {
        let error = Diagnostic::new(Code::Usage, format!("`--html` would overwrite {}", page.display()));
        return Err(fail(error.help("name the page to write, as in `--html trace.html`")));
    }
    Ok(())
}

/// Shows warnings, but no progress line, which would write over the prompt.
struct Quiet<'a>(&'a files::PuzzleFile);

impl Observer for Quiet<'_> {
    fn warn(&self, warning: &Diagnostic) {
        self.0.warn(warning);
    }
}

pub fn play(paths: &PuzzleAndInput, selecting: &Selecting, solving: &Solving) -> Outcome {
    let (file, puzzle) = files::load_first(paths)?;
    let source = match paths.input.as_deref().filter(|path| *path != Path::new("-")) {
        Some(path) => input::open(Some(path))?.source,
        None if selecting.test.is_some() || puzzle.program().input.is_none() => Box::new(io::empty()),
        None => {
            let error = Diagnostic::new(Code::Usage, "`play` reads its commands from standard input");
            return Err(fail(
                error.help("put the puzzle's input in a file and name it after the puzzle, or use `--test NAME`"),
            ));
        }
    };
    let (options, selection) = (solving.options(), selecting.selection());
    let outcome = trace::with_subject(&puzzle, &options, source, &selection, &Quiet(&file), |subject| {
        let mut console = Console {
            commands: &mut io::stdin().lock(),
            output: &mut io::stdout(),
            file: (&file.name, &file.text),
            style: if io::stdout().is_terminal() { console::style() } else { crate::Style::Plain },
            echoes: !io::stdin().is_terminal(),
        };
        play::play(subject, &mut console)
    });
    outcome.map_err(|error| file.report(&error))
}
