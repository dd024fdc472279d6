//! Walks a space by hand: reads a command a line, and answers it.

mod game;

use crate::diagnostic::{Code, Diagnostic, Result, Status, Style, plural, printable};
use crate::run::write_failure;
use crate::trace::{Subject, indented, move_line};
use game::{Choice, Game};
use std::io::{BufRead, Write};

/// How many moves are listed unasked.
const LISTED: usize = 30;

const HELP: &str = "\
  NUMBER or LABEL   make that move
  moves             list all available moves
  why [LABEL]       show what refuses a move; without a label, list the refused ones
  best              name the next move of the best way to finish
  undo [COUNT]      take moves back
  start [NUMBER]    begin again, from that start if there are several
  path              list the moves so far
  quit              leave
";

/// Where a session is held.
pub struct Console<'a> {
    pub commands: &'a mut dyn BufRead,
    pub output: &'a mut dyn Write,
    /// The puzzle file's name and text, for pointing into it.
    pub file: (&'a str, &'a str),
    pub style: Style,
    /// Repeat each command after the prompt, because no terminal does.
    pub echoes: bool,
}

/// Plays until `quit` or the end of the commands.
pub fn play(subject: &Subject, console: &mut Console) -> Result<()> {
    let mut session = Session { game: Game::new(subject)?, subject, file: console.file, style: console.style };
    let mut reply = format!("playing {}; type `help` for the commands\n", subject.title());
    let starts = session.game.starts();
    if starts > 1 {
        reply += &format!("this is the first of {starts} starts; `start NUMBER` picks another\n");
    }
    reply += &session.obey("")?;
    loop {
        write!(console.output, "{reply}> ").and_then(|()| console.output.flush()).map_err(write_failure)?;
        let mut line = Vec::new();
        let read = console.commands.read_until(b'\n', &mut line);
        let length = read.map_err(|error| Diagnostic::new(Code::Io, format!("cannot read a command: {error}")))?;
        let line = String::from_utf8_lossy(&line);
        if console.echoes || length == 0 {
            writeln!(console.output, "{}", printable(line.trim())).map_err(write_failure)?;
        }
        if length == 0 || matches!(line.trim(), "quit" | "exit") {
            return Ok(());
        }
        reply = session.obey(line.trim())?;
    }
}

struct Session<'a> {
    game: Game<'a>,
    subject: &'a Subject<'a>,
    file: (&'a str, &'a str),
    style: Style,
}

impl Session<'_> {
    /// An error in the puzzle is shown, and the session goes on.
    fn obey(&mut self, line: &str) -> Result<String> {
        let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
        let count = if rest.is_empty() { Ok(1) } else { rest.parse::<usize>() };
        let reply = match (word, rest, count) {
            ("", ..) => self.position(LISTED),
            ("help" | "?", "", _) => Ok(HELP.into()),
            ("moves", "", _) => self.position(usize::MAX),
            ("best", "", _) => self.best(),
            ("path", "", _) => Ok(self.path()),
            ("why", ..) => self.why(rest),
            ("undo", _, Ok(count)) if self.game.undo(count) => self.position(LISTED),
            ("undo", _, Ok(_)) => Ok("there is no move to take back\n".into()),
            ("start", _, Ok(number)) if self.game.restart(number) => self.position(LISTED),
            ("start", _, Ok(_)) => Ok(format!("this space has {}\n", plural(self.game.starts(), "start"))),
            _ => self.make(line),
        };
        match reply {
            Err(error) if error.code.status() == Status::PuzzleError => Ok(self.rendered(&error)),
            reply => reply,
        }
    }

    fn rendered(&self, diagnostic: &Diagnostic) -> String {
        diagnostic.render(self.file.0, self.file.1, self.style).trim_end().to_string() + "\n"
    }

    /// The state, and up to `most` of its moves.
    fn position(&self, most: usize) -> Result<String> {
        let (state, moves, spent) = (self.game.state(), self.game.path().len(), self.game.spent());
        let variables = self.subject.changes(None, &state).join(", ");
        let mut text = format!("after {} at cost {spent}: {variables}\n", plural(moves, "move"));
        text.extend(self.subject.picture(&state)?.map(|picture| indented(&picture)));
        if let Some(ending) = self.game.ending()? {
            text += &format!("{ending}\n");
        }
        let (available, refused) = self.game.choices()?;
        for (choice, number) in available.iter().take(most).zip(1..) {
            let changes = self.subject.changes(Some(&state), &self.subject.inspector.record(&choice.place));
            text += &move_line(number, &choice.label, &format!("cost {}", choice.cost), &changes);
        }
        if available.len() > most {
            text += &format!("and {} more; `moves` lists them all\n", available.len() - most);
        }
        if available.is_empty() && !refused.is_empty() {
            text += "no move is available; `why` says why\n";
        }
        Ok(printable(&text))
    }

    /// A number picks from the list, even where some label is that number too.
    fn make(&mut self, wanted: &str) -> Result<String> {
        let (available, refused) = self.game.choices()?;
        let numbered = wanted.parse::<usize>().ok().and_then(|number| available.get(number.checked_sub(1)?));
        if let Some(choice) = numbered.or_else(|| available.iter().find(|choice| same_label(&choice.label, wanted))) {
            self.game.make(choice.clone());
            return self.position(LISTED);
        }
        if refused.iter().any(|refused| same_label(&refused.label, wanted)) {
            return self.why(wanted);
        }
        Ok(printable(&format!("`{wanted}` is neither a command nor an available move; try `help` or `moves`\n")))
    }

    fn why(&self, wanted: &str) -> Result<String> {
        let (available, refused) = self.game.choices()?;
        if wanted.is_empty() {
            let lines = refused.iter().map(|refused| {
                let line = refused.reason.span().map(|span| format!(" (line {})", span.position(self.file.1).0));
                printable(&format!("  {}: {}{}\n", refused.label, refused.reason, line.unwrap_or_default()))
            });
            return Ok(if refused.is_empty() { "no move is refused here\n".into() } else { lines.collect() });
        }
        if available.iter().any(|choice| same_label(&choice.label, wanted)) {
            return Ok(printable(&format!("`{wanted}` is available\n")));
        }
        let moves = &self.subject.asked.space().moves;
        let by_label = refused.iter().find(|refused| same_label(&refused.label, wanted));
        if let Some(refused) = by_label.or_else(|| refused.iter().find(|refused| moves[refused.kind].name == wanted)) {
            let mut reason = refused.reason.clone();
            reason.message = format!("`{}` is refused: {}", refused.label, reason.message);
            return Ok(self.rendered(&reason));
        }
        let name = wanted.split('(').next().unwrap_or(wanted).trim();
        Ok(match (self.game.ending()?, moves.iter().position(|each| each.name == name)) {
            (Some(ending), _) if available.is_empty() => format!("{ending}\n"),
            (_, Some(kind)) if name == wanted && available.iter().any(|choice| choice.kind == kind) => {
                printable(&format!("no `{name}` is refused here\n"))
            }
            (_, Some(kind)) => {
                let reason = Diagnostic::new(Code::RefusedMove, format!("`{wanted}` is not among the choices here"));
                self.rendered(&reason.label(moves[kind].span, "its collections and filters leave it out"))
            }
            (_, None) => printable(&format!("no move here is labelled `{wanted}`; a filter may have left it out\n")),
        })
    }

    fn best(&self) -> Result<String> {
        Ok(printable(&match self.game.best()? {
            Err(reason) => format!("{reason}\n"),
            Ok(advice) => {
                let (moves, total) = (plural(advice.moves, "move"), advice.total);
                format!(
                    "the best move is {}, `{}`: it finishes in {moves} at cost {total}\n",
                    advice.number, advice.label
                )
            }
        }))
    }

    fn path(&self) -> String {
        let line =
            |(choice, number): (&Choice, usize)| format!("{number:>5}  {}  [cost {}]\n", choice.label, choice.cost);
        let lines: String = self.game.path().iter().zip(1..).map(line).collect();
        if lines.is_empty() { "no move has been made\n".into() } else { printable(&lines) }
    }
}

/// Spaces need not be typed.
fn same_label(label: &str, typed: &str) -> bool {
    label.replace(' ', "") == typed.replace(' ', "")
}
