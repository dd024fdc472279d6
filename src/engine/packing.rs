//! Chooses how a space's states are packed for one question, and keeps what may serve the next.

use super::bind::Variant;
use super::guess::{self, Basis};
use super::inference::Proved;
use super::lock;
use crate::analysis::{self, Facts, Interval};
use crate::diagnostic::Result;
use crate::interpret::evaluate;
use crate::layout::{Codec, Layout, Shape, Wanted};
use crate::types::Type;
use crate::value::domain::Domain;
use crate::value::{List, Value};
use std::sync::Arc;

const SIZES_KEPT: usize = 256;

type Progress = Vec<(usize, bool)>;

#[derive(Default)]
pub struct Packings {
    /// Each with the variables that it puts in the highest bits.
    shapes: Vec<(Arc<Shape>, Progress)>,
    /// The latest packing, with the values that the domains read.
    last: Option<(Vec<Value>, Arc<Packing>)>,
    /// Small packings of the latest shapes, by the one number that the domains read.
    by_size: foldhash::HashMap<i64, Arc<Packing>>,
}

pub struct Packing {
    pub domains: Vec<Domain>,
    pub layout: Arc<Layout>,
    /// The values in the domains, then the layout's universes: what native code takes beside the captures.
    pub inputs: Vec<Value>,
    pub progress: Progress,
    /// The range in which ints with no bounded domain are packed, if anything is packed by a guess.
    pub guess: Option<(i64, i64)>,
    is_endless: bool,
    pub proved: Proved,
    /// The collections that are packed by what their starts are like, each with what the guess went by.
    pub guessed: Vec<(usize, guess::Grounds)>,
}

impl Packing {
    /// Where an int, or each element of a set, is proved to stay although its domain does not say.
    pub fn proved(&self, variable: usize) -> Option<Interval> {
        range_in(&self.proved, variable)
    }

    fn is_small(&self) -> bool {
        let is_short = |input: &Value| match input {
            Value::List(list) => matches!(**list, List::Range(..)) || list.len() <= SIZES_KEPT,
            _ => input.size() <= SIZES_KEPT,
        };
        self.inputs.iter().all(is_short) && !self.layout.shape.variables.iter().any(|(codec, _)| codec.interns())
    }
}

/// Whether two universes are short lists of the same positions, as those of the cells of two grids of one size are.
fn are_equal_positions(a: &Value, b: &Value) -> bool {
    let is_position =
        |value: &Value| matches!(value, Value::Tuple(parts) if parts.iter().all(|part| matches!(part, Value::Int(_))));
    let are_alike = |(a, b): (Value, Value)| is_position(&a) && is_position(&b) && a.fields() == b.fields();
    matches!((a, b), (Value::List(a), Value::List(b)) if a.len() == b.len() && a.len() <= SIZES_KEPT && a.iter().zip(b.iter()).all(are_alike))
}

fn range_in(proved: &Proved, variable: usize) -> Option<Interval> {
    proved.iter().find(|(other, _)| *other == variable).map(|(_, range)| *range)
}

impl Variant {
    pub(super) fn packing(&self, captures: &[Value], facts: &Facts, may_guess: bool) -> Result<Arc<Packing>> {
        let (mut memory, basis) = (lock(&self.packings), || lock(&self.guesses_from).filter(|_| may_guess));
        let proved = if may_guess { lock(&self.inference).prove(&self.original, captures) } else { Vec::new() };
        let read = || self.domains_read.iter().map(|&index| &captures[index]);
        let size = if let [only] = self.domains_read[..] { captures[only].scalar() } else { None };
        let last = memory.last.as_ref().filter(|(last, _)| last.iter().zip(read()).all(|(a, b)| a.is_surely(b)));
        let earlier = last.map(|(_, packing)| packing).or_else(|| memory.by_size.get(&size?)).filter(|packing| {
            packing.progress == facts.progress.variables
                && packing.proved == proved
                && (!packing.is_endless || self.is_guessed_alike(packing, basis(), captures))
                && !packing.layout.has_interned()
        });
        if let Some(packing) = earlier {
            return Ok(packing.clone());
        }
        let packing = Arc::new(self.pack(captures, facts, proved, may_guess, &mut memory)?);
        if let Some(size) = size.filter(|_| memory.by_size.len() < SIZES_KEPT && packing.is_small()) {
            memory.by_size.insert(size, packing.clone());
        }
        memory.last = Some((read().cloned().collect(), packing.clone()));
        Ok(packing)
    }

    /// What a variable with one start has in the first of the start states.
    fn first_start(&self, variable: usize, captures: &[Value]) -> Option<Value> {
        let (mut slots, all) = (self.slots(captures), &self.space.variables);
        let read = if analysis::is_given(&self.space, &all[variable].start) { 0 } else { variable };
        for (index, earlier) in all[..read].iter().enumerate() {
            let start = self.start_of(index, &mut slots).ok()?;
            slots[earlier.slot] = if earlier.any { start.iter().next()? } else { start };
        }
        self.start_of(variable, &mut slots).ok()
    }

    /// Whether an earlier packing is as likely to hold as a new one would be.
    fn is_guessed_alike(&self, packing: &Packing, basis: Option<Basis>, captures: &[Value]) -> bool {
        let holds_start = |variable: usize| {
            let (codec, at) = &packing.layout.shape.variables[variable];
            let write =
                |start| packing.layout.write(codec, *at, &start, &mut vec![0; packing.layout.shape.width]).ok()?;
            self.first_start(variable, captures).and_then(write).is_some()
        };
        packing.guess == basis.and_then(|basis| basis.range(captures))
            && packing.guessed.iter().all(|&(variable, grounds)| {
                basis.is_some_and(|basis| basis.keeps_to(grounds, captures)) && holds_start(variable)
            })
    }

    fn pack(
        &self,
        captures: &[Value],
        facts: &Facts,
        proved: Proved,
        may_guess: bool,
        memory: &mut Packings,
    ) -> Result<Packing> {
        let (mut slots, mut wanted, mut guessed) = (self.slots(captures), Wanted::default(), Vec::new());
        let (mut domains, mut inputs) = (Vec::with_capacity(self.space.variables.len()), Vec::with_capacity(8));
        for (index, variable) in self.space.variables.iter().enumerate() {
            let mut domain = variable
                .domain
                .try_map(&mut |part| evaluate(part, &mut slots).inspect(|value| inputs.push(value.clone())))?;
            if self.is_plain {
                wanted.add_plain(&variable.ty);
            } else if let Some(Interval { low, high }) = range_in(&proved, index) {
                let ints = Domain::Among(List::Range(low, high).into(), Type::Int);
                wanted.add(&if variable.ty == Type::Int { ints } else { Domain::Set(ints.into()) }, true)?;
            } else {
                // A rearrangement is mostly solved without packing a state, so any domain will do.
                let is_seldom_packed = self.forms.rearranging.is_some() && !domain.is_everything();

                let is_open = may_guess && !is_seldom_packed && !variable.any && guess::is_open(&domain, &variable.ty);
                let start = is_open.then(|| self.first_start(index, captures)).flatten();
                let likely = start.and_then(|start| {
                    lock(&self.guesses_from).as_mut()?.domain(&self.space, captures, variable, &domain, start)
                });
                guessed.extend(likely.as_ref().map(|(_, grounds)| (index, *grounds)));
                let likely = likely.map(|(domain, _)| domain).or_else(|| self.proved_range(index, &domain));
                let compared = self.space.better.iter().flat_map(|(_, rule)| rule).chain(&self.resources);
                let keeps_amounts = compared.chain(&facts.progress.variables).any(|&(other, _)| other == index)
                    && !analysis::is_resized(&self.space, variable.slot);
                wanted
                    .add(likely.as_ref().unwrap_or(&domain), keeps_amounts)
                    .map_err(|error| error.or_at(variable.span))?;
            }
            domain.index_members()?;
            domains.push(domain);
        }
        let is_endless = !guessed.is_empty() || wanted.endless(self.visible).next().is_some();
        let guess = (is_endless && may_guess)
            .then(|| lock(&self.guesses_from).and_then(|basis| basis.range(captures)))
            .flatten();
        for ((low, high), (least, most)) in wanted.endless(self.visible).zip(guess.into_iter().cycle()) {
            (*low, *high) = (least.max(*low), most.max(*low));
        }
        // Code takes a universe as a constant for as long as it is the very same list.
        let earlier = memory.last.iter().flat_map(|(_, last)| &last.layout.universes);
        for (universe, earlier) in wanted.universes.iter_mut().zip(earlier) {
            if are_equal_positions(universe, earlier) {
                *universe = earlier.clone();
            }
        }
        inputs.extend(wanted.universes.iter().cloned());
        let layout = Arc::new(Layout::new(self.shape(wanted.codecs, facts, memory), wanted.universes));
        Ok(Packing {
            domains,
            layout,
            inputs,
            progress: facts.progress.variables.clone(),
            guess,
            is_endless,
            proved,
            guessed,
        })
    }

    /// For an int with no domain that starts at a constant, and is only given values in a short range.
    fn proved_range(&self, variable: usize, domain: &Domain) -> Option<Domain> {
        let start = self.space.variables[variable]
            .start
            .value()
            .filter(|_| matches!(domain, Domain::All(Type::Int)))?
            .scalar()?;
        let range = self.facts.assigned.get(variable).copied()??.hull(Interval::point(start));
        (range.size() <= SIZES_KEPT).then(|| Domain::Among(List::Range(range.low, range.high).into(), Type::Int))
    }

    /// A shape that is already in use if one suits, since code is compiled for a shape.
    fn shape(&self, wanted: Vec<Codec>, facts: &Facts, memory: &mut Packings) -> Arc<Shape> {
        let mut alike = memory
            .shapes
            .iter()
            .rev()
            .filter(|(_, progress)| *progress == facts.progress.variables)
            .map(|(shape, _)| shape);
        let is_exacting = lock(&self.compiled).has_long_questions();
        let suits = |shape: &Shape| shape.suits(&wanted) && (!is_exacting || shape.has_exact_lengths(&wanted));
        if let Some(shape) = alike.clone().find(|shape| suits(shape)) {
            return shape.clone();
        }
        let highest = if facts.progress.variables.is_empty() { &self.resources } else { &facts.progress.variables };
        let is_late = |variable: &usize| highest.iter().any(|(other, _)| other == variable);
        let mut early: Vec<usize> = (0..self.visible).filter(|variable| !is_late(variable)).collect();
        // States that differ only in a direction or a flag then share a line of the cache.
        if early.iter().any(|&variable| wanted[variable].bits() >= 16) {
            early.sort_by_key(|&variable| wanted[variable].bits() > 2);
        }
        let late = highest.iter().map(|&(variable, _)| variable).collect();
        let (record, spent) = ([early, late].concat(), self.space.tracks_spent.then(|| vec![self.visible]));
        let mut groups: Vec<_> =
            std::iter::once(self.key.map_or(record.clone(), |key| vec![key])).chain(spent).collect();
        let key_groups = groups.len();
        groups.extend(self.key.map(|_| record).into_iter().chain(self.remaining.map(|remaining| vec![remaining])));
        let widened = alike.find_map(|shape| {
            let codecs = shape.variables.iter().zip(&wanted).map(|((codec, _), wanted)| codec.widened(wanted));
            Some(Shape::new(codecs.collect::<Option<_>>()?, &groups, key_groups)).filter(suits)
        });
        let shape = Arc::new(widened.unwrap_or_else(|| Shape::new(wanted, &groups, key_groups)));
        memory.by_size.clear();
        memory.shapes.drain(..memory.shapes.len().saturating_sub(31));
        memory.shapes.push((shape.clone(), facts.progress.variables.clone()));
        shape
    }
}
