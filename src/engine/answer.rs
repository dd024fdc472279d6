//! Answers a question: tries the quickest way, and asks again more carefully if that meets trouble, so that an
//! error is reported only where the reference would meet it.

use super::expander::Restart;
use super::lock;
use super::query::{Level, Query, Request, Shared};
use super::route;
use super::stream::Stream;
use crate::diagnostic::{Code, Diagnostic, Result, Status};
use crate::ir::Question;
use crate::limits::{self, Guard};
use crate::search::memo::Aim;
use crate::search::{Found, Halt, Source, Store, TOO_MANY};
use crate::value::{Map, Set, Value};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub fn answer(shared: &Arc<Shared>, request: &Request) -> Result<Value> {
    let mut level = shared.first_level();
    let answer = loop {
        let query = Query::new(shared, request, level)?;
        match query.attempt() {
            Ok(value) => break Ok(value),
            Err(halt) => level = query.recover(halt)?,
        }
    };
    Guard::with_current(|guard| guard.progress.searching.store(false, Relaxed));
    answer
}

impl Query<'_> {
    /// The level at which to ask again, or the error to report.
    pub(super) fn recover(&self, halt: Halt) -> Result<Level> {
        match (halt, self.level) {
            // Numbering a few large collections may take far less room than packing them into every state.
            (Halt::Error(error), _)
                if error.code == Code::OutOfMemory
                    && !self.bound.packing.guessed.is_empty()
                    && limits::poll().is_ok() =>
            {
                *lock(&self.bound.variant.guesses_from) = None;
                Ok(Level::Fast)
            }
            (Halt::Error(error), _) if error.code.status() != Status::PuzzleError => Err(error),
            (Halt::Belied(state), _) => Err(self.belied(&state)),
            (_, Level::Fast) => {
                lock(&self.bound.variant.stats).reset();
                let mut basis = lock(&self.bound.variant.guesses_from);
                let has_guessed = self.bound.packing.guess.is_some() && basis.is_some();
                if has_guessed {
                    *basis = basis.and_then(|basis| basis.after_failure(!self.bound.packing.guessed.is_empty()));
                }
                Ok(if has_guessed { Level::Fast } else { Level::Careful })
            }
            (Halt::Declined, Level::Careful) => Ok(Level::Reference),
            (Halt::Failed(state), Level::Careful) if self.is_misfit(&state) => Ok(Level::Reference),
            (halt, _) => Err(self.diagnose(halt)),
        }
    }

    fn attempt(&self) -> Found<Value> {
        let strategy = self.plan()?.0;
        let mut expander = self.expander();
        self.bound.variant.lessons.lacks_code.store(false, Relaxed);
        if !self.shared.settings.stats {
            expander.restarts = if expander.is_hot() { Restart::WhenOverdue } else { Restart::WhenHot };
        }
        loop {
            let path = |trail: Option<_>| trail.map(|trail| route::path(&self.bound, trail)).into();
            let question = self.question();
            if question.is_game() {
                self.expect_one_start(&mut expander)?;
            }
            let found = match question {
                Question::Shortest => self.shortest(strategy, &mut expander).map(path),
                Question::Longest => self.best(strategy, Aim::Dearest, &mut expander).map(path),
                Question::Minimax => {
                    self.best(strategy, Aim::Game, &mut expander).map(path).and_then(|path: Value| match path {
                        Value::None => Err(Halt::Stuck(expander.starts()?, "the game starts past its limit")),
                        path => Ok(path),
                    })
                }
                Question::Ways => self
                    .count(strategy, &mut expander)
                    .and_then(|count| if count == TOO_MANY { Err(too_many().into()) } else { Ok(Value::Int(count)) }),
                Question::Reachable => {
                    self.survey(strategy, &mut expander).map(|table| Set::States(Arc::new(table)).into())
                }
                Question::Distances | Question::PathsTo => {
                    self.survey(strategy, &mut expander).map(|table| Map::States(Arc::new(table)).into())
                }
                Question::PathsFrom => self.paths_from(&mut expander).map(|table| Map::States(Arc::new(table)).into()),
                Question::Solutions => {
                    Ok(Value::Stream(Arc::new(Stream { shared: self.shared.clone(), request: self.request.clone() })))
                }
                Question::Expected | Question::Probability => {
                    let value = self.by_chance(strategy, &mut expander);
                    value.map(|value| value.is_finite().then_some(Value::Float(value)).into())
                }
            };
            match found {
                Err(Halt::Hot) if expander.restarts == Restart::WhenHot => expander.restarts = Restart::WhenOverdue,
                Err(Halt::Hot) => expander.restarts = Restart::Never,
                other => return other,
            }
        }
    }

    fn expect_one_start(&self, source: &mut dyn Source) -> Found<()> {
        let distinct = Store::of(source.words(), &source.starts()?)?;
        if distinct.len() == 1 {
            return Ok(());
        }
        let message = format!("`{}` needs one start, but this space has {}", self.question().name(), distinct.len());
        Err(Diagnostic::new(Code::BadGame, message)
            .help("give the space a parameter, and ask once for each start")
            .into())
    }
}

fn too_many() -> Diagnostic {
    Diagnostic::new(Code::Overflow, "the number of ways is too large for an int")
        .help("ask for a remainder, as in `ways(s, modulo: 10 ** 9 + 7)`")
}
