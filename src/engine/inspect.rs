//! A question's space, opened up for `trace` and `play`. Everything here runs in the interpreter, with the packing
//! that holds any state and without assumptions.

use super::Strategy;
use super::query::{Level, Query, Request, Shared};
use crate::diagnostic::{Result, Span};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::ir::{Ask, Narrowing, Question, Space};
use crate::search::cheapest::{self, Until};
use crate::search::memo::{Aim, Memo};
use crate::search::narrow::{Capped, Tallied, Tally};
use crate::search::narrow::{Rationed, Resumed};
use crate::search::{NEVER, Order, Source, negative};
use crate::value::domain::Domain;
use crate::value::{Pictures, Value, write_printed};
use std::sync::Arc;

/// A question that was asked, with its answer. Its paths always have their routes.
pub struct Asked {
    shared: Arc<Shared>,
    request: Request,
    /// `None` if the question failed.
    pub answer: Option<Value>,
}

pub struct Inspector<'a>(Query<'a>);

/// A state, packed.
pub type Place = Vec<u64>;

/// One choice of a move's parameters.
pub struct Step {
    /// The move's place in its space.
    pub kind: usize,
    pub label: String,
    /// Its cost and where it leads.
    pub outcome: std::result::Result<(i64, Place), Refusal>,
}

pub enum Refusal {
    Require(Span),
    /// The assignment, and the variable that it takes out of its domain.
    Domain(Span, usize),
}

/// What a state's `goal` and `deadline` say.
pub struct Standing {
    /// What the state pays, if it is a goal.
    pub goal: Option<i64>,
    pub deadline: Option<i64>,
}

pub struct Explored {
    /// Each state with its least cost, in order of discovery.
    pub states: Vec<(Place, i64)>,
    pub is_cut_short: bool,
}

impl Asked {
    pub(super) fn new(shared: &Arc<Shared>, request: Request, answer: Option<Value>) -> Asked {
        Asked { shared: shared.clone(), request, answer }
    }

    pub fn ask(&self) -> &Ask {
        &self.request.ask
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

    pub fn passes_goals(&self) -> bool {
        self.request.past_goals
    }

    /// The tightest `within` of this kind.
    pub fn bound(&self, kind: Narrowing) -> Option<i64> {
        let bounded = self.request.ask.narrowings.iter().filter(|&&narrowing| narrowing != Narrowing::Optimal);
        bounded.zip(&self.request.bounds).filter(|(narrowing, _)| **narrowing == kind).map(|(_, &bound)| bound).min()
    }

    pub fn inspect(&self) -> Result<Inspector<'_>> {
        Query::new(&self.shared, &self.request, Level::Reference).map(Inspector)
    }
}

impl Inspector<'_> {
    pub fn starts(&self) -> Result<Vec<Place>> {
        let starts = self.0.bound.starts().map_err(|halt| self.0.diagnose(halt))?;
        Ok(starts.chunks_exact(self.0.bound.layout().shape.width).map(<[u64]>::to_vec).collect())
    }

    /// The domain of each state variable.
    pub fn domains(&self) -> &[Domain] {
        &self.0.bound.packing.domains
    }

    /// The state record.
    pub fn record(&self, place: &[u64]) -> Value {
        self.0.bound.record(place)
    }

    /// `none` if the space has no `show`.
    pub fn picture(&self, record: &Value) -> Result<Value> {
        self.0.bound.show(record.fields())
    }

    pub fn standing(&self, place: &[u64]) -> Result<Standing> {
        let (space, mut slots) = (self.0.bound.space(), self.0.bound.slots());
        self.0.bound.load(place, &mut slots);
        let mut member = |node: &Option<_>| node.as_ref().map_or(Ok(Value::None), |node| evaluate(node, &mut slots));
        let deadline = member(&space.deadline)?.scalar();
        let goal = if member(&space.goal)?.is_true() { Some(member(&space.pays)?.scalar().unwrap_or(0)) } else { None };
        Ok(Standing { goal, deadline })
    }

    /// Every choice that passes its filters, in move order.
    pub fn steps(&self, place: &[u64]) -> Result<Vec<Step>> {
        let (bound, mut steps) = (&self.0.bound, Vec::new());
        let (space, mut slots) = (bound.space(), bound.slots());
        bound.load(place, &mut slots);
        attempt_moves(space, &bound.packing.domains, &mut slots, &mut |kind, slots, outcome| {
            let (mut label, mut next) = (String::new(), Vec::new());
            // A label may rely on a `require` that fails here.
            match evaluate(&space.moves[kind].label, slots) {
                Ok(text) => write_printed(&mut label, &text)?,
                Err(_) => label.clone_from(&space.moves[kind].name),
            }
            let outcome = match outcome {
                Outcome::Taken(after) => {
                    bound.layout().encode(after, &mut next)?;
                    Ok((slots[space.cost].int(), next))
                }
                Outcome::Refused(test) => Err(match test.checked_variable() {
                    Some(variable) => Refusal::Domain(test.span, variable),
                    None => Refusal::Require(test.span),
                }),
            };
            crate::limits::push(&mut steps, Step { kind, label, outcome })
        })?;
        Ok(steps)
    }

    /// The best way to finish, or `none`: the dearest under `longest`, best play under `minimax`, and otherwise the
    /// cheapest. `cost` and `moves` are what remains of the bounds.
    pub fn best_from(&self, place: &[u64], spent: i64, cost: Option<i64>, moves: Option<i64>) -> Result<Value> {
        let query = &self.0;
        let mut expander = query.expander();
        expander.style.goals = crate::native::Goals::Block;
        let mut source: Box<dyn Source> = Box::new(Resumed { inner: &mut expander, place, spent });
        if let Some(cost) = cost {
            source = Box::new(Capped(source, cost));
        }
        if let Some(moves) = moves {
            source = Box::new(Tallied::new(source, Tally::Moves(moves)));
        }
        let space = query.bound.space();
        let aim = match query.question() {
            Question::Longest => Some(Aim::Dearest),
            Question::Minimax => Some(Aim::Game),
            _ => None,
        };
        let trail = match aim {
            Some(aim) if cost.is_some() || space.deadline.is_some() => Tallied::saturating(source)
                .and_then(|mut source| Memo::new(&mut source, aim, space.goal.is_none()).best(true)),
            Some(aim) => Memo::new(&mut *source, aim, space.goal.is_none()).best(true),
            None if query.costs_rise() => query.shortest_in(Strategy::Dijkstra, &mut *source),
            None => query.shortest_in(Strategy::Exhaustive, &mut *source),
        };
        Ok(trail.map_err(|halt| query.diagnose(halt))?.map(|trail| super::route::path(&query.bound, trail)).into())
    }

    /// The states that a cheapest-first search expands, up to `most`. With `to_goal` it stops at the best goal.
    pub fn explored(&self, to_goal: bool, most: usize) -> Result<Explored> {
        let (query, until) = (&self.0, if to_goal { Until::AllTies } else { Until::Exhausted });
        let mut expander = query.expander();
        if !query.request.past_goals {
            expander.style.goals = crate::native::Goals::Block;
        }
        let mut source = query.narrowed(Box::new(expander)).map_err(|halt| query.diagnose(halt))?;
        let mut rationed = Rationed { inner: &mut *source, left: most, has_run_out: false };
        let labels = match query.costs_rise() {
            true => cheapest::label(&mut rationed, Order::Heap, until, None),
            false => negative::label(&mut rationed, false),
        };
        let (labels, width) = (labels.map_err(|halt| query.diagnose(halt))?, query.bound.layout().shape.width);
        let dearest = if to_goal && query.costs_rise() { labels.best } else { NEVER };
        let expanded = labels.costs.iter().zip(0..).filter(|&(&cost, _)| cost != NEVER && cost <= dearest);
        let states = expanded.map(|(&cost, number)| (labels.store.state(number)[..width].to_vec(), cost)).collect();
        Ok(Explored { states, is_cut_short: rationed.has_run_out })
    }
}
