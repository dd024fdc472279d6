//! The native code of a space, which is kept from question to question, and when to compile more.

use super::bind::Bound;
use super::packing::Packing;
use crate::layout::Shape;
use crate::limits::Guard;
use crate::native::{self, Experience, Inputs, Instance, Mode, Options, Refusal, Style};
use crate::value::Value;
use std::sync::Arc;
use std::time::Duration;

/// Compiling one space again and again may take one part in this many of the run.
const COMPILING_SHARE: u32 = 3;
/// So many pieces of code are free: the first learn which inputs vary, and how large they get.
const FREE_COMPILES: u64 = 6;
const LONG_QUESTION: Duration = Duration::from_millis(2);
/// After so many, reading the clock for each would show.
const MANY_QUESTIONS: u32 = 4096;
const MOST_KEPT: usize = 24;
/// Interpreting so many states takes about as long as compiling again.
const MANY_FAULTS: usize = 1024;

/// What a piece of code was compiled for.
#[derive(Clone, Copy, PartialEq)]
pub struct Purpose {
    pub style: Style,
    pub mode: Mode,
    pub tabulates_inputs: bool,
}

#[derive(Default)]
pub struct Compiled {
    instances: Vec<(Arc<Shape>, Purpose, Instance)>,
    /// The inputs of the last question.
    last: Option<(Arc<[Value]>, Arc<Packing>)>,
    experience: Experience,
    compiles: u64,
    questions: u32,
    /// How many there had been when the latest free ones began.
    free_from: u64,
    /// When this question was first told to wait for code.
    put_off_at: Option<Duration>,
    /// In how many states the code has faulted although nothing was wrong.
    faults: usize,
    /// Whether code for one question alone has turned out to be no better.
    is_general_enough: bool,
    has_specialised: bool,
    /// How many words of states had been expanded when tables of a question's own inputs last proved enough.
    tables_paid_after: usize,
    /// Whether the last question went on for much longer than that.
    pub expects_long: bool,
    time: Duration,
    /// Why the space stays interpreted, if it does.
    refusal: Option<String>,
}

impl Compiled {
    /// About as long as compiling takes, or much less once that has been seen to pay.
    pub fn patience(&self) -> Option<Duration> {
        let share = self.compiles.clamp(1, 1 << 20) as u32 * if self.has_specialised { 32 } else { 1 };
        (!self.is_general_enough && self.experience.varying.contains(&true)).then(|| self.time / share)
    }

    /// Whether they have been long enough for code that fits only some of them to pay.
    pub fn has_long_questions(&self) -> bool {
        self.questions < MANY_QUESTIONS
            && Guard::with_current(Guard::elapsed) > self.time + LONG_QUESTION * self.questions
    }

    pub fn note_inputs(&mut self, captures: &Arc<[Value]>, packing: &Arc<Packing>) {
        self.questions = self.questions.saturating_add(1);
        self.experience.varying.resize(self.experience.varying.len().max(captures.len() + packing.inputs.len()), false);
        if let Some((last_captures, last)) = &self.last {
            let pairs = captures.iter().zip(last_captures.iter()).chain(packing.inputs.iter().zip(&last.inputs));
            self.experience
                .varying
                .iter_mut()
                .zip(pairs)
                .for_each(|(varies, (now, before))| *varies = *varies || !now.is_surely(before));
        }
        (self.last, self.put_off_at) = (Some((captures.clone(), packing.clone())), None);
    }

    /// Takes out code that fits, or compiles it. The outer `None` means "not yet".
    pub fn take(&mut self, bound: &Bound, purpose: Purpose) -> Option<Option<Instance>> {
        let Compiled { instances, experience, .. } = self;
        let fits = |(shape, own, instance): &mut (Arc<Shape>, Purpose, Instance)| {
            Arc::ptr_eq(shape, &bound.layout().shape) && *own == purpose && instance.bind(bound.inputs(), experience)
        };
        if let Some(at) = instances.iter_mut().rposition(fits) {
            return Some(Some(instances.remove(at).2));
        }
        if self.refusal.is_some() {
            return Some(None);
        }
        let started = Guard::with_current(Guard::elapsed);
        let is_free = bound.variant.settings.eager || self.compiles < self.free_from + FREE_COMPILES;
        if !is_free && self.time * COMPILING_SHARE > started {
            self.put_off_at.get_or_insert(started);
            return None;
        }
        self.compiles += 1;
        // Only a long search spreads, so its code takes every input as a constant.
        let experience =
            if purpose.mode == Mode::Spread { &self.experience.without_variation() } else { &self.experience };
        let code = bound.compile(purpose, experience);
        self.time += Guard::with_current(Guard::elapsed) - started;
        let refused =
            |refusal: Refusal| self.refusal = (self.compiles > 3 || refusal.is_lasting).then_some(refusal.reason);
        Some(code.map_err(refused).ok())
    }

    /// Whether this question has waited for longer than compiling takes. If so, its code is now free.
    pub fn is_overdue(&mut self) -> bool {
        let patience = self.time / self.compiles.clamp(1, 1 << 20) as u32 * COMPILING_SHARE;
        let is_overdue =
            self.put_off_at.take_if(|since| Guard::with_current(Guard::elapsed) > *since + patience).is_some();
        self.free_from = if is_overdue { self.compiles } else { self.free_from };
        is_overdue
    }

    pub fn give_back(&mut self, bound: &Bound, purpose: Purpose, instance: Instance) {
        self.instances.push((bound.layout().shape.clone(), purpose, instance));
        self.instances.drain(..self.instances.len().saturating_sub(MOST_KEPT));
    }

    /// Gives whether there have now been so many that all code is to be made anew.
    pub fn note_needless_fault(&mut self) -> bool {
        self.faults += 1;
        if self.faults == MANY_FAULTS {
            self.experience.has_faulted_often = true;
            self.instances.clear();
        }
        self.faults == MANY_FAULTS
    }

    /// Notes that tables of a question's own inputs did away with the calls, after so many words of states.
    pub fn note_tables_paid(&mut self, expanded: usize) {
        (self.has_specialised, self.tables_paid_after) = (true, expanded);
    }

    /// Notes how many words of states a question has expanded, if it had such tables.
    pub fn note_length(&mut self, expanded: Option<usize>) {
        self.expects_long =
            self.tables_paid_after > 0 && expanded.is_some_and(|words| words > 4 * self.tables_paid_after);
    }

    /// Puts code with this question's inputs as constants in place of `code`, if that calls the library less.
    pub fn specialise(&mut self, bound: &Bound, purpose: Purpose, code: &mut Instance) {
        match bound.compile(purpose, &self.experience.without_variation()) {
            Ok(special) if special.call_outs().len() < code.call_outs().len() => {
                self.give_back(bound, purpose, std::mem::replace(code, special));
                self.has_specialised = true;
            }
            _ => self.is_general_enough = !self.has_specialised,
        }
    }
}

impl Bound {
    fn inputs(&self) -> Inputs<'_> {
        Inputs { captures: &self.captures, rest: &self.packing.inputs, layout: Some(&self.packing.layout) }
    }

    pub fn compile(&self, purpose: Purpose, experience: &Experience) -> Result<Instance, Refusal> {
        let Purpose { style, mode, tabulates_inputs } = purpose;
        let options = Options { mode, style, progress: &self.packing.progress, tabulates_inputs };
        native::compile_space(self.space(), self.inputs(), experience, options)
    }
}
