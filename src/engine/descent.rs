//! The paths of `paths_from`, which share their ends and are listed only as far as they are read.

use super::bind::Bound;
use super::route::Replay;
use crate::diagnostic::Result;
use crate::search::towards::Towards;
use crate::search::{Choice, Trail};
use crate::value::{Path, Route, Value};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The best paths from many states, and the choices that the notes of their moves refer to.
pub struct Descents {
    pub bound: Arc<Bound>,
    pub towards: Towards,
    choices: Arc<[Choice]>,
    /// By note, the label that is one ASCII character, or else 0.
    letters: Vec<u8>,
}

impl Descents {
    pub fn new(bound: Arc<Bound>, towards: Towards, choices: Arc<[Choice]>) -> Descents {
        let letter = |choice: &Choice| {
            if let Some(&[letter]) = choice.label.as_ref().map(String::as_bytes) { letter } else { 0 }
        };
        let letters = [0].into_iter().chain(choices.iter().map(letter)).collect();
        Descents { bound, towards, choices, letters }
    }
}

/// One of those paths. Its states are listed only if more than its labels is read.
struct Descent {
    all: Arc<Descents>,
    start: u32,
    listed: OnceLock<Box<Replay>>,
}

pub fn path(all: &Arc<Descents>, start: u32) -> Value {
    let route = Box::new(Descent { all: all.clone(), start, listed: OnceLock::new() });
    Path { cost: all.towards.remaining(start).0, route: Some(route) }.into()
}

impl Descent {
    fn listed(&self) -> &Replay {
        let Descents { bound, towards, choices, .. } = &*self.all;
        self.listed.get_or_init(|| {
            let choices = (!choices.is_empty()).then(|| (choices.clone(), towards.notes(self.start).collect()));
            Box::new(Replay::new(bound, Trail { choices, ..towards.trail(self.start) }))
        })
    }
}

impl Route for Descent {
    fn moves(&self) -> usize {
        self.all.towards.remaining(self.start).1 as usize
    }

    fn state(&self, index: usize) -> Value {
        self.listed().state(index)
    }

    fn cost(&self, index: usize) -> i64 {
        self.listed().cost(index)
    }

    fn kind(&self, index: usize) -> (usize, &str) {
        self.listed().kind(index)
    }

    fn arguments(&self, index: usize) -> Result<Value> {
        self.listed().arguments(index)
    }

    fn write_labels(&self, indices: Range<usize>, end: &str, out: &mut String) -> Result<()> {
        let (before, Descents { towards, choices, letters, .. }) = (out.len(), &*self.all);
        out.reserve(64);
        let is_written = indices == (0..self.moves())
            && indices.len() < 1024
            && towards.notes(self.start).all(|note| match letters.get(note as usize) {
                Some(&letter @ 1..0x80) if end.is_empty() => {
                    out.push(letter.into());
                    true
                }
                _ => Choice::write_label(choices, note, end, out),
            });
        if is_written {
            return Ok(());
        }
        out.truncate(before);
        self.listed().write_labels(indices, end, out)
    }
}
