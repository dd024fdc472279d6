//! A question's space, opened up for `trace` and `play`. Everything here runs in the interpreter.

use super::query::{Level, Query, Request, Shared};
use crate::diagnostic::{Result, Span};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::ir::{Question, Space};
use crate::search::cheapest::{self, Until};
use crate::search::narrow::Restarted;
use crate::search::{Head, NEVER, Order, Status, negative};
use crate::value::{Pictures, Value, write_printed};
use std::sync::Arc;

/// A question that was asked, with its answer. Its paths always have their routes.
pub struct Asked {
    shared: Arc<Shared>,
    request: Request,
    pub answer: Value,
}

pub struct Walk<'a>(Query<'a>);

/// A state, packed.
pub type Place = Vec<u64>;

/// One choice of a move's parameters.
pub struct Step {
    pub label: String,
    /// Its cost and where it leads, or the place of the `require` or the assignment that refuses it, with the
    /// name of the variable if it is a domain that does.
    pub outcome: std::result::Result<(i64, Place), (Span, Option<String>)>,
}

impl Asked {
    pub(super) fn new(shared: &Arc<Shared>, request: Request, answer: Value) -> Asked {
        Asked { shared: shared.clone(), request, answer }
    }

    pub fn question(&self) -> Question {
        self.request.ask.question
    }

    pub fn span(&self) -> Span {
        self.request.span
    }

    pub fn space(&self) -> &Space {
        &self.request.ask.space
    }

    /// The value of each of the space's captures.
    pub fn captures(&self) -> &[Value] {
        &self.request.captures
    }

    pub fn walk(&self) -> Result<Walk<'_>> {
        Query::new(&self.shared, &self.request, Level::Careful).map(Walk)
    }
}

impl Walk<'_> {
    pub fn starts(&self) -> Result<Vec<Place>> {
        let starts = self.0.bound.starts().map_err(|halt| self.0.diagnose(halt))?;
        Ok(starts.chunks_exact(self.0.bound.layout().shape.width).map(<[u64]>::to_vec).collect())
    }

    /// The state record.
    pub fn record(&self, place: &[u64]) -> Value {
        self.0.bound.record(place)
    }

    /// `none` if the space has no `show`.
    pub fn picture(&self, record: &Value) -> Result<Value> {
        self.0.bound.show(record.fields())
    }

    /// What the state pays if it is a goal, and its deadline.
    pub fn inspect(&self, place: &[u64]) -> Result<(Option<i64>, Option<i64>)> {
        let mut head = Head::OPEN;
        self.0.expander().interpret(place, &mut head, &mut Vec::new())?;
        Ok(((head.status == Status::Goal).then_some(head.pays), (head.deadline != NEVER).then_some(head.deadline)))
    }

    pub fn steps(&self, place: &[u64]) -> Result<Vec<Step>> {
        let (bound, mut steps) = (&self.0.bound, Vec::new());
        let (space, mut slots) = (bound.space(), bound.slots());
        bound.load(place, &mut slots);
        attempt_moves(space, &bound.packing.domains, &mut slots, &mut |index, slots, outcome| {
            let (mut label, mut next) = (String::new(), Vec::new());
            match evaluate(&space.moves[index].label, slots) {
                Ok(text) => write_printed(&mut label, &text)?,
                Err(_) => label.clone_from(&space.moves[index].name),
            }
            let outcome = match outcome {
                Outcome::Taken(after) => {
                    Ok((slots[space.cost].int(), bound.layout().encode(after, &mut next).map(|()| next)?))
                }
                Outcome::Refused(test) => {
                    Err((test.span, test.checked_variable().map(|variable| space.variables[variable].name.clone())))
                }
            };
            steps.push(Step { label, outcome });
            Ok(())
        })?;
        Ok(steps)
    }

    /// The best path from `place` as if it were the start, or `none`: the dearest under `longest`, best play
    /// under `minimax`, and otherwise the cheapest.
    pub fn best_from(&self, place: &[u64]) -> Result<Value> {
        use crate::search::memo::{Aim, Memo};
        let (query, mut expander) = (&self.0, self.0.expander());
        let mut source = Restarted(&mut expander, place.to_vec());
        let ends_anywhere = query.bound.space().goal.is_none();
        let trail = match query.question() {
            Question::Longest => query
                .per_path(Box::new(source))
                .and_then(|mut source| Memo::new(&mut *source, Aim::Dearest, ends_anywhere).best(true)),
            Question::Minimax => query
                .per_path(Box::new(source))
                .and_then(|mut source| Memo::new(&mut *source, Aim::Game, false).best(true)),
            _ => query.shortest_in(
                if query.costs_rise() { super::Strategy::Dijkstra } else { super::Strategy::Exhaustive },
                &mut source,
            ),
        };
        Ok(trail.map_err(|halt| query.diagnose(halt))?.map(|trail| super::route::path(&query.bound, trail)).into())
    }

    /// Each state that a cheapest-first search expands, with its cost. With `to_goal` it stops at the best goal.
    pub fn explored(&self, to_goal: bool) -> Result<Vec<(Place, i64)>> {
        let (query, until) = (&self.0, if to_goal { Until::AllTies } else { Until::Exhausted });
        let labels = query.narrowed(Box::new(query.expander())).and_then(|mut source| match query.costs_rise() {
            true => cheapest::label(&mut *source, Order::Heap, until, None),
            false => negative::label(&mut *source, false),
        });
        let (labels, width) = (labels.map_err(|halt| query.diagnose(halt))?, query.bound.layout().shape.width);
        let counted = labels
            .costs
            .iter()
            .zip(0..)
            .filter(|&(&cost, _)| cost != NEVER && (cost <= labels.best || !query.costs_rise()));
        Ok(counted.map(|(&cost, number)| (labels.store.state(number)[..width].to_vec(), cost)).collect())
    }
}
