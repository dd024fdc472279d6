//! The source of successors for a bound space. It interprets until the work done would have paid for compiling,
//! and afterwards only the states in which native code gives up.

use super::bind::Bound;
use super::compiled::Purpose;
use super::lock;
use crate::diagnostic::{Result, Status as Exit};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::ir::Node;
use crate::layout::Shape;

use crate::native::{Goals, Instance, Mode, Style};
use crate::search::dense::{Job, Pause};
use crate::search::{Batch, Choice, Found, Halt, Head, NEVER, Player, Source, Status, Words};
use crate::value::Value;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// The interpreter does this many rounds in about the time that compiling takes.
const WARM_UP: u64 = 2500;
/// With `--stats`, this many rounds are interpreted, and so counted.
pub const COUNTED: u64 = 20_000_000;

/// Each may have run through its whole stack.
const MOST_FAILED_RECURSIONS: usize = 8;

/// Code that calls the library is timed on so many states at once, until it is clear whether to keep it.
const TIMED_STATES: usize = 4;

/// When to halt with [`Halt::Hot`], so that the search can start again with better code.
#[derive(Clone, Copy, PartialEq)]
pub enum Restart {
    /// Instead of compiling in mid-search.
    WhenHot,
    /// Once it has gone on for long without a fused loop that there was no time to compile.
    WhenOverdue,
    Never,
}

pub struct Expander {
    pub bound: Arc<Bound>,
    pub style: Style,
    slots: Vec<Value>,
    /// Taken from the variant while this lives.
    code: Vec<(Mode, Option<Instance>)>,
    pub restarts: Restart,
    /// How much longer to put up with code that calls the library, while code for this question alone may not.
    patience: Option<Duration>,
    /// Set once that patience has run out, and the code has been replaced.
    tabulates_inputs: bool,
    /// Set once the code has been replaced for faulting.
    is_recompiled: bool,
    expanded: usize,
}

impl Expander {
    pub fn new(bound: Arc<Bound>, style: Style) -> Expander {
        Expander {
            bound,
            style,
            slots: Vec::new(),
            code: Vec::new(),
            restarts: Restart::Never,
            patience: None,
            tabulates_inputs: false,
            is_recompiled: false,
            expanded: 0,
        }
    }

    pub fn past_goals(bound: &Arc<Bound>) -> Expander {
        Expander::new(bound.clone(), Style::plain(Goals::Pass))
    }

    pub fn is_hot(&self) -> bool {
        let settings = &self.bound.variant.settings;
        settings.jit
            && (settings.eager
                || self.bound.variant.work.load(Relaxed) >= if settings.stats { COUNTED } else { WARM_UP })
    }

    pub fn native(&mut self, mode: Mode) -> Option<&mut Instance> {
        let at = match self.code.iter().position(|(other, _)| *other == mode) {
            Some(at) => at,
            None if self.is_hot() => {
                if mode == Mode::Edges && self.expanded == 0 {
                    self.tabulates_inputs |= lock(&self.bound.variant.compiled).expects_long;
                }
                let Some(instance) = lock(&self.bound.variant.compiled).take(&self.bound, self.purpose(mode)) else {
                    self.bound.variant.lessons.lacks_code.fetch_or(mode != Mode::Edges, Relaxed);
                    return None;
                };
                if mode == Mode::Edges && instance.as_ref().is_some_and(Instance::calls_library) {
                    self.patience = lock(&self.bound.variant.compiled).patience();
                }
                self.code.push((mode, instance));
                self.code.len() - 1
            }
            None => return None,
        };
        self.code[at].1.as_mut()
    }

    /// What the notes of the edges so far refer to, unless they may come from two versions of the code.
    pub fn choices(&self) -> Option<Arc<[Choice]>> {
        let (_, code) = self.code.iter().find(|(mode, _)| *mode == Mode::Edges)?;
        code.as_ref().filter(|_| !self.tabulates_inputs && !self.is_recompiled).map(Instance::choices)
    }

    fn has_to_restart(&self) -> bool {
        let variant = &self.bound.variant;
        match self.restarts {
            Restart::WhenHot => self.is_hot(),
            Restart::WhenOverdue => variant.lessons.lacks_code.load(Relaxed) && lock(&variant.compiled).is_overdue(),
            Restart::Never => false,
        }
    }

    fn purpose(&self, mode: Mode) -> Purpose {
        Purpose { style: self.style.compiled(mode), mode, tabulates_inputs: self.tabulates_inputs }
    }

    /// Has more worked out beforehand: first by tables of this question's inputs, and then with those as constants.
    fn specialise(&mut self) {
        self.give_back();
        self.tabulates_inputs = true;
        let is_enough = self.native(Mode::Edges).is_some_and(|code| !code.calls_library());
        self.patience = None;
        let (purpose, mut compiled) = (self.purpose(Mode::Edges), lock(&self.bound.variant.compiled));
        if is_enough {
            compiled.note_tables_paid(self.expanded);
        } else if let Some((_, Some(code))) = self.code.iter_mut().find(|(mode, _)| *mode == Mode::Edges) {
            compiled.specialise(&self.bound, purpose, code);
        }
    }

    /// Appends a state's edges to `words`. On an error, `head` has what was known before it.
    pub fn interpret(&mut self, state: &[u64], head: &mut Head, words: &mut Vec<u64>) -> Result<()> {
        if self.slots.is_empty() {
            self.slots = self.bound.slots();
        }
        let (bound, slots, style) = (&*self.bound, &mut self.slots, self.style);
        let space = bound.space();
        bound.load(state, slots);
        let mut member = |node: &Option<Node>| node.as_ref().map_or(Ok(Value::None), |node| evaluate(node, slots));
        head.deadline = member(&space.deadline)?.scalar().unwrap_or(NEVER);
        if member(&space.goal)?.is_true() {
            (head.status, head.pays) = (Status::Goal, member(&space.pays)?.scalar().unwrap_or(0));
        } else if style.turns {
            head.turn = Player::ALL[member(&space.turn)?.int() as usize];
        }
        let mut stats = bound.variant.settings.stats.then(|| lock(&bound.variant.stats));
        stats.iter_mut().for_each(|stats| stats.expanded(head));
        if head.status == Status::Goal && style.goals != Goals::Pass {
            return Ok(());
        }
        let rounds = attempt_moves(space, &bound.packing.domains, slots, &mut |index, slots, outcome| {
            stats.iter_mut().for_each(|stats| stats.attempted(index, &outcome));
            let Outcome::Taken(after) = outcome else { return Ok(()) };
            bound.layout().encode(after, words)?;
            words.extend([slots[space.cost].int() as u64, if style.odds { slots[space.odds].int() as u64 } else { 0 }]);
            Ok(())
        })?;
        bound.variant.work.fetch_add(rounds + 2 + state.len() as u64, Relaxed);
        Ok(())
    }

    fn give_back(&mut self) {
        if !self.code.is_empty() {
            let mut compiled = lock(&self.bound.variant.compiled);
            for (mode, instance) in std::mem::take(&mut self.code) {
                instance.into_iter().for_each(|instance| compiled.give_back(&self.bound, self.purpose(mode), instance));
            }
            compiled.note_length(self.tabulates_inputs.then_some(self.expanded));
        }
    }
}

impl Drop for Expander {
    fn drop(&mut self) {
        self.give_back();
    }
}

impl Source for Expander {
    fn words(&self) -> Words {
        let Shape { width, key_width, key_bits, .. } = *self.bound.layout().shape;
        Words { width, key_width, key_bits }
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        self.bound.starts()
    }

    fn expand(&mut self, mut states: &[u64], batch: &mut Batch) -> Found<()> {
        let width = self.bound.layout().shape.width;
        batch.clear();
        while !states.is_empty() {
            if self.has_to_restart() {
                return Err(Halt::Hot);
            }
            let (passes_goals, patience, mut has_faulted) = (self.style.goals == Goals::Pass, self.patience, false);
            if let Some(instance) = self.native(Mode::Edges) {
                let given = patience.map_or(states.len(), |_| states.len().min(TIMED_STATES * width));
                let started = patience.map(|_| Instant::now());
                let done = instance.expand(&states[..given], passes_goals, batch)? * width;
                (states, self.expanded) = (&states[done..], self.expanded + done);
                if let Some((patience, started)) = patience.zip(started) {
                    self.patience = patience.checked_sub(started.elapsed());
                    self.patience.is_none().then(|| self.specialise());
                }
                if done == given {
                    continue;
                }
                has_faulted = true;
            }
            let Some((state, rest)) = states.split_at_checked(width) else { break };
            let (mut head, before) = (Head::OPEN, batch.words.len());
            match self.interpret(state, &mut head, &mut batch.words) {
                Err(error) if error.code.status() >= Exit::Limit => return Err(error.into()),
                Err(_) => {
                    batch.words.truncate(before);
                    head.status = Status::Failed;
                }
                Ok(()) if has_faulted && lock(&self.bound.variant.compiled).note_needless_fault() => {
                    self.code.clear();
                    self.is_recompiled = true;
                }
                Ok(()) => {}
            }
            batch.close(head);
            states = rest;
        }
        Ok(())
    }

    fn fused(&mut self, job: Job) -> Option<Pause> {
        let ends_at_any_goal = self.style.goals == Goals::Stop && self.bound.space().deadline.is_none();
        (ends_at_any_goal || !matches!(job, Job::Spot { .. })).then_some(())?;
        let (recurs, failures) =
            (matches!(job, Job::Recur { .. }), self.bound.variant.lessons.failed_recursions.load(Relaxed));
        if recurs && failures >= MOST_FAILED_RECURSIONS {
            return Some(Pause::Fault);
        }
        let paused = self.native(Mode::of(&job))?.run(job);
        if recurs && paused == Pause::Fault {
            self.bound.variant.lessons.failed_recursions.store(failures + 1, Relaxed);
        }
        Some(paused)
    }
}
