//! Spaces of two ints that moves change by steady amounts, by [`crate::search::lattice`].
//!
//! Sound when progress is proved. If one int shows it, a line is a value of that int, and otherwise a diagonal on
//! which the two have advanced by the same total. Any other variable, such as whose turn it is, must be the same all
//! along a line. [`stretch`] checks the rest as it runs the moves.

mod operators;
mod stretch;

use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::ir::Question;
use crate::layout::{Codec, Scalar};
use crate::search::lattice::{self, Lattice};
use crate::search::memo::Aim;
use crate::search::{Before, Found, Halt};
use std::sync::atomic::Ordering::Relaxed;
use stretch::{Axes, Runner};

/// Shorter lines are quicker in native code, a state at a time.
const LONG_LINE: u64 = 500;
const MOST_FLOATS: u64 = 1 << 28;

impl Query<'_> {
    /// The lattice, and the line and place of its one start.
    fn lattice(&self, strategy: Strategy) -> Option<(Runner<'_>, [i64; 2])> {
        let (space, layout) = (self.bound.space(), self.bound.layout());
        let shortest = if self.shared.settings.eager { 0 } else { LONG_LINE };
        let length = |variable: &usize| match layout.shape.variables[*variable].0 {
            Codec::Int { low, high, kind: Scalar::Int } => {
                Some(high.abs_diff(low)).filter(|&length| length >= shortest)
            }
            _ => None,
        };
        let is_by_chance = matches!(self.question(), Question::Expected | Question::Probability);
        let applies = (strategy == Strategy::Dp || is_by_chance)
            && (self.is_steady() || (is_by_chance && self.facts.progress.is_steady))
            && self.forms().is_some_and(|forms| !forms.is_no_lattice.load(Relaxed))
            && !self.needs_route()
            && !self.is_limited()
            && !space.tracks_spent
            && space.variables.iter().all(|variable| Scalar::of(&variable.ty).is_some());
        let mut long = applies.then(|| (0..space.variables.len()).filter(|variable| length(variable).is_some()))?;
        let variables = [long.next()?, long.next()?];
        (long.next().is_none() || self.shared.settings.eager).then_some(())?;
        let mut signs = [0; 2];
        for &(variable, rises) in &self.facts.progress.variables {
            signs[variables.iter().position(|&other| other == variable)?] = if rises { 1 } else { -1 };
        }
        let start = self.bound.starts().ok().filter(|starts| starts.len() == layout.shape.width)?;
        let start: Vec<i64> =
            (0..space.variables.len()).map(|variable| layout.decode(variable, &start).int()).collect();
        let (axes, place) = (Axes::new(variables, signs), variables.map(|variable| start[variable]));
        let is_near = place.iter().all(|n| n.unsigned_abs() < 1 << 40);
        is_near.then(|| (Runner::new(&self.bound, axes, &start, self.question().is_game()), axes.locate(place)))
    }

    /// Whether the space is a lattice as far as its start shows.
    pub fn is_lattice(&self, strategy: Strategy) -> bool {
        self.lattice(strategy)
            .is_some_and(|(mut runner, [line, place])| runner.stretch(line, place..place + 1, false).is_ok())
    }

    /// The count, or the best cost.
    pub fn by_lines(&self, strategy: Strategy, aim: Aim, before: Before) -> Found<Option<i64>> {
        self.on_lattice(strategy, |runner, start| lattice::total(runner, start, aim, before))
    }

    /// The value of `expected` or `probability`.
    pub fn odds_by_lines(&self, strategy: Strategy) -> Found<f64> {
        // No memo is tried first, so the number of cells is capped instead.
        let mut before = |cells| if cells <= MOST_FLOATS { Ok(()) } else { Err(Halt::Declined) };
        self.on_lattice(strategy, |runner, start| {
            lattice::value(runner, start, self.question() == Question::Expected, &mut before)
        })
    }

    fn on_lattice<T>(&self, strategy: Strategy, solve: impl FnOnce(&mut Runner, [i64; 2]) -> Found<T>) -> Found<T> {
        let (mut runner, start) = self.lattice(strategy).ok_or(Halt::Declined)?;
        let solved = solve(&mut runner, start);
        self.bound
            .variant
            .forms
            .is_no_lattice
            .store(matches!(solved, Err(Halt::Declined)) && !runner.is_eager(), Relaxed);
        solved
    }
}
