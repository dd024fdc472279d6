//! Paths as values. A search keeps only states and costs; which moves joined them is worked out if it is read.

use super::bind::Bound;
use super::expander::Expander;
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::ir::Slot;
use crate::layout::Scalar;
use crate::limits::{self, lock};
use crate::native::Mode;
use crate::search::{Batch, Choice, Chosen, Trail};
use crate::value::{Path, Route, Value, write_printed};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

const MOST_REPLAYED: usize = 1 << 14;

/// A move that was found again.
pub struct Taken {
    kind: usize,
    arguments: Value,
    /// Left out unless it was asked for.
    label: Value,
}

/// By the states that each joins, its cost, how many like it come first, and whether it has its label.
pub type Replayed = foldhash::HashMap<Vec<u64>, Arc<Taken>>;

/// By a move's place in its space, above its packed arguments.
pub type Labels = foldhash::HashMap<u64, Box<str>>;

pub struct Replay {
    bound: Arc<Bound>,
    trail: Trail,
    /// For a trail that does not say which choices it takes.
    known: OnceLock<Chosen>,
}

pub fn path(bound: &Arc<Bound>, trail: Trail) -> Value {
    let cost = trail.cost;
    let route = (!trail.states.is_empty()).then(|| Box::new(Replay::new(bound, trail)) as Box<dyn Route>);
    Path { cost, route }.into()
}

impl Replay {
    pub fn new(bound: &Arc<Bound>, trail: Trail) -> Replay {
        Replay { bound: bound.clone(), trail, known: OnceLock::new() }
    }

    fn words(&self, index: usize) -> &[u64] {
        &self.trail.state(index)[..self.bound.layout().shape.width]
    }

    fn recognise(&self) -> Option<Chosen> {
        let replays = (self.moves() * self.bound.space().moves.len()) as u64;
        self.bound.variant.work.fetch_add(replays, Relaxed);
        let mut expander = Expander::past_goals(&self.bound);
        // Otherwise the code of the search may serve again.
        expander.style.arguments =
            (0..self.bound.space().moves.len()).any(|kind| self.bound.space().has_few_scalars(kind));
        let (instance, width) = (expander.native(Mode::Edges)?, self.bound.layout().shape.width);
        if self.trail.width != width {
            return None;
        }
        let (mut batch, mut tags) = (Batch::default(), Vec::with_capacity(self.moves()));
        for states in self.trail.states[..self.moves() * width].chunks(256 * width) {
            batch.clear();
            let expanded = instance.expand(states, true, &mut batch).ok()?;
            for at in 0..expanded {
                let ((cost, skipped), to) = (self.trail.steps[tags.len()], self.words(tags.len() + 1));
                // Every edge is looked at, since a branch on each would be mispredicted.
                let (mut tag, mut alike) = (0, 0);
                for edge in batch.edges(at, width) {
                    let is_alike = (edge.cost() == cost) & (edge.0[0] == to[0]) & (width == 1 || edge.to() == to);
                    tag = std::hint::select_unpredictable(is_alike & (alike == skipped), edge.note() as u32, tag);
                    alike += u32::from(is_alike);
                }
                tags.push(tag);
            }
            if expanded * width < states.len() {
                break;
            }
        }
        Some((instance.choices(), tags))
    }

    fn recognised(&self) -> &Chosen {
        self.trail.choices.as_ref().unwrap_or_else(|| self.known.get_or_init(|| self.recognise().unwrap_or_default()))
    }

    fn known(&self, index: usize) -> Option<(&Choice, Option<u32>)> {
        let (choices, tags) = self.recognised();
        Choice::tagged(choices, *tags.get(index)?)
    }

    /// The arguments of a move, each with its slot, from how a tag packs them.
    fn unpacked(&self, kind: usize, packed: u32) -> impl Iterator<Item = (Slot, Value)> {
        let (space, slots) = (self.bound.space(), &self.bound.space().moves[kind].arguments);
        let bits = Choice::ARGUMENT_BITS as usize / slots.len();
        slots.iter().enumerate().filter_map(move |(place, &slot)| {
            Some((slot, Scalar::of(&space.slots[slot].ty)?.value(i64::from(packed >> (place * bits)) % (1 << bits))))
        })
    }

    /// Appends the label of a move whose arguments are known. It is kept for the next, unless it reads the state.
    fn write_label(&self, index: usize, [kind, packed]: [u32; 2], kept: &mut Labels, out: &mut String) -> Result<()> {
        let key = u64::from(kind) << 32 | u64::from(packed);
        if let Some(label) = kept.get(&key) {
            out.push_str(label);
            return Ok(());
        }
        let (space, mut slots, before) = (self.bound.space(), self.bound.slots(), out.len());
        let label = &space.moves[kind as usize].label;
        self.bound.load(self.words(index), &mut slots);
        self.unpacked(kind as usize, packed).for_each(|(slot, value)| slots[slot] = value);
        write_printed(out, &evaluate(label, &mut slots)?)?;
        if kept.len() < MOST_REPLAYED && !space.variables.iter().any(|variable| label.reads(variable.slot)) {
            kept.insert(key, out[before..].into());
        }
        Ok(())
    }

    /// Many paths of one question mostly share their moves.
    fn found(&self, index: usize, has_label: bool) -> Result<Arc<Taken>> {
        let (cost, skipped) = self.trail.steps[index];
        let key = [self.words(index), self.words(index + 1), &[cost as u64, skipped.into(), has_label.into()]].concat();
        if let Some(known) = lock(&self.bound.replayed).get(&key) {
            return Ok(known.clone());
        }
        let taken = Arc::new(self.replay(index, has_label)?);
        let mut replayed = lock(&self.bound.replayed);
        if replayed.len() >= MOST_REPLAYED {
            replayed.clear();
        }
        replayed.insert(key, taken.clone());
        Ok(taken)
    }

    /// Finds a move again with the interpreter.
    fn replay(&self, index: usize, has_label: bool) -> Result<Taken> {
        let (bound, (cost, mut skipped)) = (&self.bound, self.trail.steps[index]);
        let (mut slots, mut words, mut found) = (bound.slots(), Vec::new(), None);
        bound.load(self.words(index), &mut slots);
        let rounds = attempt_moves(bound.space(), &bound.packing.domains, &mut slots, &mut |kind, slots, outcome| {
            if let (Outcome::Taken(after), None) = (outcome, &found) {
                words.clear();
                if bound.layout().encode(after, &mut words).is_ok()
                    && words == self.words(index + 1)
                    && slots[bound.space().cost].int() == cost
                {
                    match skipped.checked_sub(1) {
                        Some(fewer) => skipped = fewer,
                        None => {
                            let each = &bound.space().moves[kind];
                            let arguments =
                                Value::Tuple(each.arguments.iter().map(|&slot| slots[slot].clone()).collect());
                            let label = if has_label { evaluate(&each.label, slots)? } else { Value::None };
                            found = Some(Taken { kind, arguments, label });
                        }
                    }
                }
            }
            Ok(())
        });
        bound.variant.work.fetch_add(*rounds.as_ref().unwrap_or(&0), Relaxed);
        let lost = || {
            Diagnostic::new(Code::FalseAssumption, "no move joins two states of this path")
                .help("run `puzzle test` to check the assumptions")
        };
        found.ok_or_else(|| rounds.err().unwrap_or_else(lost))
    }
}

impl Route for Replay {
    fn moves(&self) -> usize {
        self.trail.steps.len()
    }

    fn state(&self, index: usize) -> Value {
        self.bound.record(self.words(index))
    }

    fn cost(&self, index: usize) -> i64 {
        self.trail.steps[index].0
    }

    fn kind(&self, index: usize) -> (usize, &str) {
        // A replay fails only at a limit, which then ends the run before anything is printed.
        let kind = self
            .known(index)
            .map_or_else(|| self.found(index, false).map_or(0, |taken| taken.kind), |(choice, _)| choice.kind);
        (kind, &self.bound.space().moves[kind].name)
    }

    fn arguments(&self, index: usize) -> Result<Value> {
        match self.known(index) {
            Some((choice, Some(packed))) => {
                Ok(Value::Tuple(self.unpacked(choice.kind, packed).map(|(_, value)| value).collect()))
            }
            _ => self.found(index, false).map(|taken| taken.arguments.clone()),
        }
    }

    fn write_labels(&self, indices: Range<usize>, end: &str, out: &mut String) -> Result<()> {
        let (choices, tags) = self.recognised();
        limits::admit::<[u8; 8]>(indices.len())?;
        out.reserve(8 * indices.len());
        let mut kept = None;
        for index in indices {
            if index % 1024 == 1023 {
                limits::admit::<u8>(2 * out.len())?;
                limits::poll()?;
            }
            if !tags.get(index).is_some_and(|&tag| Choice::write_label(choices, tag, end, out)) {
                match tags.get(index).and_then(|&tag| Choice::tagged(choices, tag)) {
                    Some((choice, Some(packed))) => {
                        let kept = kept.get_or_insert_with(|| lock(&self.bound.labels));
                        self.write_label(index, [choice.kind as u32, packed], kept, out)?
                    }
                    _ => write_printed(out, &self.found(index, true)?.label)?,
                }
                out.push_str(end);
            }
        }
        Ok(())
    }
}
