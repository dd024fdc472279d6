//! Turns a halted search into a diagnostic, with the state and the moves that led there.

use super::query::Query;
use super::route;
use crate::diagnostic::{Code, Diagnostic, plural};
use crate::ir::Question;
use crate::layout::MISFIT;
use crate::search::graph::Graph;
use crate::search::{Halt, Head, Trail};
use crate::value::{Pictures, Value, describe, write_printed};

/// The most moves that a note lists.
const SHOWN: usize = 12;

impl Query<'_> {
    fn base<'s>(&self, state: &'s [u64]) -> &'s [u64] {
        &state[..self.bound.layout().shape.width]
    }

    fn error_in(&self, state: &[u64]) -> Option<Diagnostic> {
        self.expander().interpret(self.base(state), &mut { Head::OPEN }, &mut Vec::new()).err()
    }

    /// Whether the fault is the packing's, and not the program's.
    pub fn is_misfit(&self, state: &[u64]) -> bool {
        self.error_in(state).is_none_or(|error| error.message == MISFIT)
    }

    pub fn diagnose(&self, halt: Halt) -> Diagnostic {
        let unexplained = || Diagnostic::new(Code::BadValue, "the search could not be finished");
        match halt {
            Halt::Error(error) => error,
            Halt::Failed(state) => self.in_state(self.error_in(&state).unwrap_or_else(unexplained), &state),
            Halt::Belied(state) => self.belied(&state),
            Halt::Cycle(states) => self.cycle(&states),
            Halt::Stuck(state, reason) => {
                let error = Diagnostic::new(Code::BadGame, reason).at(self.request.span);
                self.in_state(
                    error.help(
                        "make every position where play ends a `goal`; with `CHANCE`, ask `expected` or `probability`",
                    ),
                    &state,
                )
            }
            Halt::Overflow => Diagnostic::new(Code::Overflow, "the cost of a path is too large for an int")
                .help("scale the costs down"),
            Halt::Declined | Halt::Hot => unexplained(),
        }
    }

    /// For a goal at which `assume remaining` is false.
    pub fn belied(&self, state: &[u64]) -> Diagnostic {
        let hidden = self.bound.variant.remaining.unwrap_or(0);
        let claimed = format!("this is {:?}", self.bound.layout().decode(hidden, state));
        let error =
            Diagnostic::new(Code::FalseAssumption, "`assume remaining` is false at a goal, where no move remains")
                .label(self.bound.space().variables[hidden].span, claimed)
                .help("mend the claim or remove it; `--no-assume` runs without it");
        self.in_state(error, state)
    }

    pub fn shown(&self, state: &[u64]) -> String {
        describe(&self.bound.record(state), &self.bound.space().ty.state)
    }

    pub fn in_state(&self, error: Diagnostic, state: &[u64]) -> Diagnostic {
        let mut text = format!("in the state {} of `{}`", self.shown(state), self.bound.space().name());
        if let Ok(picture @ (Value::List(_) | Value::Grid(_))) = self.bound.show(self.bound.record(state).fields()) {
            text.push('\n');
            let _ = write_printed(&mut text, &picture);
        }
        let error = error.note(text);
        match self.trail_to(self.base(state)) {
            Some(trail) if trail.steps.is_empty() => error.note("that is a start state"),
            Some(trail) => error.note(format!("reached by {}", self.moves_of(trail))),
            None => error,
        }
    }

    /// A path with the fewest moves, if it is not too far to look for.
    fn trail_to(&self, state: &[u64]) -> Option<Trail> {
        let mut graphs =
            [8, 12, 16, 20, 23].into_iter().map_while(|bits| Graph::explore(&mut self.expander(), 1 << bits).ok());
        let (graph, mut at) = graphs.find_map(|graph| graph.store.find(state).map(|number| (graph, number)))?;
        let (reversed, mut states, mut steps) = (graph.reversed().ok()?, vec![at], Vec::new());
        while at as usize >= graph.starts {
            let (before, cost) = reversed.to(at).next()?;
            at = before;
            states.push(at);
            steps.push((cost, 0));
        }
        steps.reverse();
        let states = states.iter().rev().flat_map(|&number| graph.store.state(number)).copied().collect();
        Some(Trail { cost: 0, width: state.len(), states, steps, choices: None })
    }

    fn moves_of(&self, trail: Trail) -> String {
        let (count, path) = (trail.steps.len(), route::path(&self.bound, trail));
        let mut text = format!("{}: {}", plural(count, "move"), if count > SHOWN { "…, " } else { "" });
        for index in count.saturating_sub(SHOWN)..count {
            let _ = path.path().route().write_labels(index..index + 1, "", &mut text);
            text.push_str(if index + 1 < count { ", " } else { "" });
        }
        text
    }

    fn cycle(&self, states: &[Vec<u64>]) -> Diagnostic {
        let (mut trail, mut expander) =
            (Trail { width: self.base(&states[0]).len(), ..Trail::default() }, self.expander());
        trail.states.extend(states.iter().flat_map(|state| self.base(state)));
        for pair in states.windows(2) {
            let mut edges = Vec::new();
            let _ = expander.interpret(self.base(&pair[0]), &mut { Head::OPEN }, &mut edges);
            let onward = edges.chunks_exact(trail.width + 2).filter(|edge| edge.starts_with(self.base(&pair[1])));
            trail.steps.push((onward.map(|edge| edge[trail.width] as i64).min().unwrap_or(0), 0));
        }
        let cost: i128 = trail.steps.iter().map(|&(cost, _)| i128::from(cost)).sum();
        let (name, is_about_cycles) = (
            self.question().name(),
            matches!(self.question(), Question::Ways | Question::Longest | Question::Solutions | Question::Minimax),
        );
        let error = if is_about_cycles {
            Diagnostic::new(Code::Cycle, format!("`{name}` met a cycle, which a path can go round for ever"))
                .help("keep the visited places in the state, or bound the paths with `within(s, moves: k)`")
        } else {
            Diagnostic::new(
                Code::Cycle,
                format!("`{name}` met a cycle that costs {cost}, so there is no cheapest path"),
            )
            .help("check the signs of the costs, or bound the paths with `within(s, moves: k)`")
        };
        let shown: Vec<String> = states.iter().take(SHOWN).map(|state| self.shown(state)).collect();
        let ellipsis = if states.len() > SHOWN { " -> …" } else { "" };
        let error = error.at(self.request.span).note(format!("the cycle has {}", self.moves_of(trail)));
        self.in_state(error.note(format!("it goes {}{ellipsis}", shown.join(" -> "))), &states[0])
    }
}
