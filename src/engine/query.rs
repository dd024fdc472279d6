//! A question as it was asked, and that question made ready for one attempt at it.

use super::bind::{Bound, Variant};
use super::expander::Expander;
use super::{Settings, Strategy, lock};
use crate::analysis::{Facts, Uses, may_wait_for_worse, plainly_worded};
use crate::diagnostic::{Code, Diagnostic, Result, Span};
use crate::ir::{Ask, Narrowing, Question, Space};
use crate::native::{Goals, Style};
use crate::search::marks::Spare;
use crate::search::narrow::{Boxed, Capped, Tallied, Tally};
use crate::search::{Found, NEVER};
use crate::types::Type;
use crate::value::Value;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

/// What an engine keeps between questions. Lazy answers hold on to it.
pub struct Shared {
    pub settings: Settings,
    pub variants: Mutex<Vec<Arc<Variant>>>,
    pub spare: Arc<Spare>,
}

#[derive(Clone)]
pub struct Request {
    pub ask: Arc<Ask>,
    pub span: Span,
    pub captures: Arc<[Value]>,
    /// The bound of each `within`, innermost first.
    pub bounds: Vec<i64>,
    /// 0 if there is none.
    pub modulus: u64,
    pub past_goals: bool,
    pub reads_routes: bool,
    /// Whether it reads more of them than their ends.
    pub reads_steps: bool,
    /// Whether the program asks about `optimal` of this space anywhere.
    pub has_optimal: bool,
}

/// How much an attempt may rely on. An attempt that meets trouble is followed by one at the next level, or by
/// one with no guessed packing.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Level {
    Fast,
    /// No assumptions, and a search that meets errors in the reference's order.
    Careful,
    /// That, in the interpreter, with a packing that holds any state.
    Reference,
}

pub struct Query<'a> {
    pub shared: &'a Arc<Shared>,
    pub request: &'a Request,
    pub level: Level,
    pub bound: Arc<Bound>,
    pub facts: Arc<Facts>,
    /// Whether `assume better` has to be left out, as [`may_wait_for_worse`] tells.
    pub waits_for_worse: bool,
}

impl Shared {
    pub fn new(settings: Settings) -> Shared {
        Shared { settings, variants: Mutex::default(), spare: Arc::default() }
    }

    pub fn first_level(&self) -> Level {
        if self.settings.reference { Level::Reference } else { Level::Fast }
    }
}

impl Request {
    pub fn new(ask: &Arc<Ask>, span: Span, mut arguments: Vec<Value>, reads_routes: bool) -> Result<Request> {
        let mut rest = arguments.drain(ask.space.captures.len()..);
        let bounded = ask.narrowings.iter().filter(|&&narrowing| narrowing != Narrowing::Optimal).count();
        let bounds = rest.by_ref().take(bounded).map(|bound| bound.int()).collect();
        let (modulus, past_goals) = match rest.next() {
            Some(Value::Int(modulus @ ..=0)) => {
                return Err(Diagnostic::new(
                    Code::BadValue,
                    format!("`modulo:` must be positive, but it is {modulus}"),
                ));
            }
            Some(Value::Int(modulus)) => (modulus as u64, false),
            other => (0, other.is_some_and(|option| option.is_true()) && !ask.narrowings.contains(&Narrowing::Optimal)),
        };
        drop(rest);
        Ok(Request {
            ask: ask.clone(),
            span,
            captures: arguments.into(),
            bounds,
            modulus,
            past_goals,
            reads_routes,
            reads_steps: reads_routes,
            has_optimal: false,
        })
    }

    /// The assumptions that can change neither the answer nor a tie in it.
    fn uses(&self) -> Uses {
        let (space, question) = (&self.ask.space, self.ask.question);
        let is_plain = self.ask.narrowings.is_empty();
        let is_about_goals = !question.surveys() && !question.is_game() && question != Question::PathsFrom;

        Uses {
            dead: space.dead.is_some() && is_about_goals,
            same: space.same.is_some() && is_plain && question.is_by_worth(),
            at_least: space.at_least.is_some()
                && question == Question::Shortest
                && !self.ask.narrowings.contains(&Narrowing::Optimal),
            at_most: space.at_most.is_some()
                && question == Question::Longest
                && is_plain
                && space.deadline.is_none()
                && !self.reads_routes,
        }
    }
}

impl<'a> Query<'a> {
    pub fn new(shared: &'a Arc<Shared>, request: &'a Request, level: Level) -> Result<Query<'a>> {
        // A search from both ends needs the moves as they are written.
        let assumes = shared.settings.assume && shared.settings.strategy != Some(Strategy::Bidirectional);
        let uses = if level == Level::Fast && assumes { request.uses() } else { Uses::default() };
        let query = Query::using(shared, request, level, uses)?;
        // The estimate and a count of the moves would each have to be the last word of a state.
        if uses.at_least && request.ask.narrowings.contains(&Narrowing::Moves) && query.step().is_none() {
            return Query::using(shared, request, level, Uses { at_least: false, ..uses });
        }
        Ok(query)
    }

    pub fn using(shared: &'a Arc<Shared>, request: &'a Request, level: Level, uses: Uses) -> Result<Query<'a>> {
        let (space, is_plain) = (&request.ask.space, level == Level::Reference);
        // Errors and counts of refusals point at the code as it was written.
        let is_reworded = level == Level::Fast && !shared.settings.stats;
        let mut variants = lock(&shared.variants);
        let wanted = (space.id, uses, is_plain, is_reworded);
        let known = variants
            .iter()
            .position(|variant| (variant.space.id, variant.uses, variant.is_plain, variant.is_reworded) == wanted);
        let index = known.unwrap_or_else(|| {
            let space = if is_reworded { plainly_worded(space) } else { Space::clone(space) };
            variants.push(Arc::new(Variant { is_reworded, ..Variant::new(space, uses, is_plain, &shared.settings) }));
            variants.len() - 1
        });
        let needs_progress = request.ask.question.is_game()
            || matches!(request.ask.question, Question::Ways | Question::Longest | Question::Solutions);
        let (bound, facts) = Variant::bind(&variants[index], &request.captures, needs_progress, level == Level::Fast)?;
        let waits_for_worse = request.ask.question == Question::Shortest
            && space.better.first().is_some_and(|(_, rule)| may_wait_for_worse(&bound.variant.original, &facts, rule));
        Ok(Query { shared, request, level, bound, facts, waits_for_worse })
    }

    /// The same question without its `assume dead`, if that is its one assumption.
    pub fn unpruned(&self) -> Option<Query<'a>> {
        (self.bound.variant.uses == Uses { dead: true, ..Uses::default() }).then_some(())?;
        let bare = Query::using(self.shared, self.request, self.level, Uses::default()).ok()?;
        bare.bound.variant.work.fetch_max(self.bound.variant.work.load(Relaxed), Relaxed);
        Some(bare)
    }

    pub fn question(&self) -> Question {
        self.request.ask.question
    }

    pub fn is_about_odds(&self) -> bool {
        matches!(self.question(), Question::Expected | Question::Probability)
    }

    pub fn is_narrowed(&self) -> bool {
        !self.request.ask.narrowings.is_empty()
    }

    pub fn is_acyclic(&self) -> bool {
        !self.facts.progress.variables.is_empty() && !self.facts.progress.may_stay
    }

    /// Whether, besides, no variable that shows progress ever goes back.
    pub fn is_steady(&self) -> bool {
        self.is_acyclic() && self.facts.progress.is_steady
    }

    pub fn costs_rise(&self) -> bool {
        self.facts.cost.low >= 0 && self.facts.pays.low >= 0
    }

    /// Whether a state can be past a deadline or a bound.
    pub fn is_limited(&self) -> bool {
        let outer =
            self.request.ask.narrowings.iter().rev().take_while(|&&narrowing| narrowing != Narrowing::Optimal).count();
        outer > 0 || (!self.is_narrowed() && self.bound.space().deadline.is_some())
    }

    /// What each move costs, if the cost of a path tells its number of moves.
    fn step(&self) -> Option<i64> {
        self.facts.cost.single().filter(|&step| step > 0 && self.bound.space().pays.is_none())
    }

    /// The most that a path may cost, unless the space is narrowed in some other way.
    pub fn dearest_allowed(&self) -> Option<i64> {
        let narrowings = &self.request.ask.narrowings;
        (!narrowings.contains(&Narrowing::Optimal)).then_some(())?;
        narrowings.iter().zip(&self.request.bounds).try_fold(NEVER, |most, (&narrowing, &bound)| {
            Some(most.min(if narrowing == Narrowing::Cost { bound } else { bound.saturating_mul(self.step()?) }))
        })
    }

    pub fn expander(&self) -> Expander {
        let question = self.question();
        let goals = match question {
            _ if self.request.past_goals => Goals::Pass,
            Question::Shortest => Goals::Stop,
            _ => Goals::Block,
        };
        let (odds, is_bounded) = (self.is_about_odds(), self.bound.variant.uses.at_most);
        Expander::new(
            self.bound.clone(),
            Style { turns: question.is_game(), odds, is_bounded, is_capped: self.is_narrowed(), ..Style::plain(goals) },
        )
    }

    /// For a loop that runs without its proof, and so tests each move for what it relies on.
    pub fn checking_expander(&self) -> Expander {
        let mut expander = self.expander();
        expander.style.checks_hope = true;
        expander
    }

    /// The space with its narrowings.
    pub fn narrowed<'s>(&self, mut source: Boxed<'s>) -> Found<Boxed<'s>> {
        let mut bounds = self.request.bounds.iter().copied();

        for (depth, narrowing) in self.request.ask.narrowings.iter().enumerate() {
            let bound = if *narrowing == Narrowing::Optimal { 0 } else { bounds.next().unwrap_or(0) };
            source = match (narrowing, self.step()) {
                (Narrowing::Cost, _) => Box::new(Capped(source, bound)),
                (Narrowing::Moves, Some(step)) => Box::new(Capped(source, bound.saturating_mul(step))),
                (Narrowing::Moves, None) => Box::new(Tallied::new(source, Tally::Moves(bound))),
                (Narrowing::Optimal, _) if depth == 0 && !self.question().is_game() => {
                    Box::new(self.kept_optimal(&mut *source)?)
                }
                (Narrowing::Optimal, _) => Box::new(self.optimal(&mut *source, None)?),
            };
        }
        Ok(source)
    }

    /// The narrowed space, with its limits applied to each path separately.
    pub fn per_path<'s>(&self, source: Boxed<'s>) -> Found<Boxed<'s>> {
        let source = self.narrowed(source)?;
        if !self.is_limited() {
            return Ok(source);
        }
        let narrowings = &self.request.ask.narrowings;
        let always_limited = narrowings.contains(&Narrowing::Cost)
            || self.bound.space().deadline.as_ref().is_some_and(|deadline| deadline.ty == Type::Int);
        let is_finite =
            self.is_acyclic() || narrowings.contains(&Narrowing::Moves) || (always_limited && self.costs_rise());
        Ok(Box::new(if is_finite { Tallied::new(source, Tally::Cost(NEVER)) } else { Tallied::saturating(source)? }))
    }
}
