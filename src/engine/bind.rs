//! Gives a space its arguments: evaluates its domains, proves its facts and chooses its packing.

use super::compiled::Compiled;
use super::optimal::Optimal;
use super::route::Replayed;
use super::shortcuts::Forms;
use super::sites::Sites;
use super::stats::Stats;
use super::{Settings, guess, lock};
use crate::analysis::{self, Assumed, Facts, Interval, Summaries, Uses};
use crate::diagnostic::Result;
use crate::interpret::evaluate;
use crate::ir::{Node, Space};
use crate::layout::{Codec, Layout, Shape, Wanted};
use crate::search::buckets::DEAREST_FOR_BUCKETS;
use crate::types::Type;
use crate::value::domain::Domain;
use crate::value::{List, Pictures, State, Value};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};

const SIZES_KEPT: usize = 256;

/// A space with one choice of assumptions built in, and all that is kept for it between questions.
pub struct Variant {
    pub space: Space,
    pub uses: Uses,
    pub is_plain: bool,
    pub settings: Settings,
    /// The hidden variables, as in [`Assumed`].
    pub key: Option<usize>,
    pub remaining: Option<usize>,
    pub is_incremental: bool,
    /// Whether IDA* has met the same states too often to be tried first again.
    pub repeats_states: AtomicBool,
    /// How many variables the state record has.
    pub visible: usize,
    pub resources: Vec<(usize, bool)>,
    pub forms: Forms,
    /// For each variable, whether a later one's start reads it or one before it.
    pub is_read_later: Vec<bool>,
    /// The facts that hold for every input.
    pub facts: Arc<Facts>,
    /// The captures that the domains read.
    domains_read: Vec<usize>,
    /// `None` once guessing has been given up.
    pub guesses_from: Mutex<Option<guess::Basis>>,
    memory: Mutex<Memory>,
    pub optimal: Mutex<Optimal>,
    pub compiled: Mutex<Compiled>,
    pub sites: Mutex<Sites>,
    pub stats: Mutex<Stats>,
    /// How much the interpreter has done.
    pub work: AtomicU64,
}

type Progress = Vec<(usize, bool)>;

#[derive(Default)]
struct Memory {
    summaries: Summaries,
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
    pub progress: Vec<(usize, bool)>,
    /// The range in which ints with no bounded domain are packed, if there are any and that is guessed.
    pub guess: Option<(i64, i64)>,
    is_endless: bool,
    /// Whether a collection is packed by what its start is like, which the next question may change.
    pub has_guessed_collection: bool,
}

impl Packing {
    fn is_small(&self) -> bool {
        let is_short = |input: &Value| match input {
            Value::List(list) => matches!(**list, List::Range(..)) || list.len() <= SIZES_KEPT,
            _ => input.size() <= SIZES_KEPT,
        };
        self.inputs.iter().all(is_short) && !self.layout.shape.variables.iter().any(|(codec, _)| codec.interns())
    }
}

/// A space with its arguments.
pub struct Bound {
    pub variant: Arc<Variant>,
    pub captures: Arc<[Value]>,
    pub packing: Arc<Packing>,
    pub replayed: Mutex<Replayed>,
}

impl Variant {
    pub fn new(original: &Space, uses: Uses, is_plain: bool, settings: &Settings) -> Variant {
        let Assumed { space, key, remaining, is_incremental } = Assumed::new(original, uses);
        let is_read_later = |index: usize| {
            space.variables[index + 1..]
                .iter()
                .any(|later| space.variables[..=index].iter().any(|earlier| later.start.reads(earlier.slot)))
        };
        let settings = Settings { jit: settings.jit && !is_plain, ..settings.clone() };
        let facts = Arc::new(analysis::facts(original, None, &mut Summaries::default()));
        Variant {
            uses,
            is_plain,
            key,
            remaining,
            is_incremental,
            repeats_states: AtomicBool::new(false),
            visible: original.visible().len(),
            resources: analysis::resources(original),
            forms: if is_plain { Forms::default() } else { Forms::of(&space, &facts, &settings) },
            is_read_later: (0..space.variables.len()).map(is_read_later).collect(),
            facts,
            domains_read: space
                .captures_read(space.variables.iter().flat_map(|variable| variable.domain.expressions())),
            guesses_from: Mutex::new(Some(guess::Basis::first(original))),
            memory: Mutex::default(),
            optimal: Mutex::default(),
            compiled: Mutex::default(),
            sites: Mutex::new(Sites::new(&settings)),
            stats: Mutex::default(),
            work: AtomicU64::new(0),
            settings,
            space,
        }
    }

    pub fn slots(&self, captures: &[Value]) -> Vec<Value> {
        let mut slots = Value::nones(self.space.slots.len());
        self.space.captures.iter().zip(captures).for_each(|(&slot, value)| slots[slot] = value.clone());
        slots
    }

    pub fn bind(
        variant: &Arc<Variant>,
        original: &Space,
        captures: &Arc<[Value]>,
        needs_progress: bool,
        may_guess: bool,
    ) -> Result<(Arc<Bound>, Arc<Facts>)> {
        let (mut memory, known) = (lock(&variant.memory), &variant.facts);
        let is_enough = known.cost.low >= 0
            && known.cost.high <= DEAREST_FOR_BUCKETS
            && known.pays.low >= 0
            && variant.resources.iter().all(|&resource| analysis::is_only_spent(known, resource));
        let facts = match is_enough && ((known.progress.is_steady && !known.progress.may_stay) || !needs_progress) {
            true => known.clone(),
            false => {
                let facts = analysis::facts(original, Some(captures), &mut memory.summaries);
                Arc::new(
                    if facts.progress.strength() <= known.progress.strength()
                        && facts.progress.strength() != (true, true, true)
                    {
                        Facts { progress: known.progress.clone(), ..facts }
                    } else {
                        facts
                    },
                )
            }
        };
        let basis = || lock(&variant.guesses_from).filter(|_| may_guess);
        let read = || variant.domains_read.iter().map(|&index| &captures[index]);
        let size = if let [only] = variant.domains_read[..] { captures[only].scalar() } else { None };
        let last = memory.last.as_ref().filter(|(last, _)| last.iter().zip(read()).all(|(a, b)| a.is_surely(b)));
        let earlier = last.map(|(_, packing)| packing).or_else(|| memory.by_size.get(&size?)).filter(|packing| {
            packing.progress == facts.progress.variables
                && !packing.has_guessed_collection
                && (!packing.is_endless || packing.guess == basis().and_then(|basis| basis.range(captures)))
                && !packing.layout.has_interned()
        });
        let packing = match earlier {
            Some(packing) => packing.clone(),
            None => {
                let packing = Arc::new(variant.pack(captures, &facts, basis, &mut memory)?);
                if let Some(size) = size.filter(|_| memory.by_size.len() < SIZES_KEPT && packing.is_small()) {
                    memory.by_size.insert(size, packing.clone());
                }
                memory.last = Some((read().cloned().collect(), packing.clone()));
                packing
            }
        };
        lock(&variant.compiled).note_inputs(captures, &packing);
        Ok((
            Arc::new(Bound {
                variant: variant.clone(),
                captures: captures.clone(),
                packing,
                replayed: Mutex::default(),
            }),
            facts,
        ))
    }

    fn pack(
        &self,
        captures: &[Value],
        facts: &Facts,
        basis: impl Fn() -> Option<guess::Basis>,
        memory: &mut Memory,
    ) -> Result<Packing> {
        let (mut slots, mut wanted) = (self.slots(captures), Wanted::default());
        let (mut domains, mut inputs) = (Vec::with_capacity(self.space.variables.len()), Vec::with_capacity(8));
        let mut has_guessed_collection = false;
        for variable in &self.space.variables {
            let mut domain = variable
                .domain
                .try_map(&mut |part| evaluate(part, &mut slots).inspect(|value| inputs.push(value.clone())))?;
            if self.is_plain {
                wanted.add_plain(&variable.ty);
            } else {
                let is_open = !variable.any
                    && guess::is_open(&domain, &variable.ty)
                    && analysis::is_given(&self.space, &variable.start);
                let likely = is_open.then(&basis).flatten().and_then(|basis| {
                    basis.domain(&self.space, captures, variable, &domain, evaluate(&variable.start, &mut slots).ok()?)
                });
                has_guessed_collection |= likely.is_some();
                let likely = likely.or_else(|| self.proved_range(domains.len(), &domain));
                wanted.add(likely.as_ref().unwrap_or(&domain)).map_err(|error| error.or_at(variable.span))?;
            }
            domain.index_members()?;
            domains.push(domain);
        }
        let is_endless = has_guessed_collection || wanted.endless(self.visible).next().is_some();
        let guess = is_endless.then(basis).flatten().and_then(|basis| basis.range(captures));
        for ((low, high), (least, most)) in wanted.endless(self.visible).zip(guess.into_iter().cycle()) {
            (*low, *high) = (least.max(*low), most.max(*low));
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
            has_guessed_collection,
        })
    }

    /// For an int with no domain that starts at a constant, and is only given values in a short range.
    fn proved_range(&self, variable: usize, domain: &Domain) -> Option<Domain> {
        let start =
            self.space.variables[variable].start.value().filter(|_| matches!(domain, Domain::All(Type::Int)))?;
        let range = self.facts.assigned.get(variable).copied()??.hull(Interval::point(start.int()));
        (range.size() <= SIZES_KEPT).then(|| Domain::Among(List::Range(range.low, range.high).into(), Type::Int))
    }

    /// A shape that is already in use if one suits, since code is compiled for a shape.
    fn shape(&self, wanted: Vec<Codec>, facts: &Facts, memory: &mut Memory) -> Arc<Shape> {
        let mut alike = memory
            .shapes
            .iter()
            .rev()
            .filter(|(_, progress)| *progress == facts.progress.variables)
            .map(|(shape, _)| shape);
        if let Some(shape) = alike.clone().find(|shape| shape.suits(&wanted)) {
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
            Some(Shape::new(codecs.collect::<Option<_>>()?, &groups, key_groups)).filter(|shape| shape.suits(&wanted))
        });
        let shape = Arc::new(widened.unwrap_or_else(|| Shape::new(wanted, &groups, key_groups)));
        memory.by_size.clear();
        memory.shapes.drain(..memory.shapes.len().saturating_sub(31));
        memory.shapes.push((shape.clone(), facts.progress.variables.clone()));
        shape
    }
}

impl Bound {
    pub fn space(&self) -> &Space {
        &self.variant.space
    }

    pub fn layout(&self) -> &Layout {
        &self.packing.layout
    }

    pub fn slots(&self) -> Vec<Value> {
        self.variant.slots(&self.captures)
    }

    /// The value of an expression that reads nothing but captures, unless it fails.
    pub fn given(&self, node: &Node) -> Option<Value> {
        let captured = node.slot().and_then(|slot| self.space().captures.iter().position(|&other| other == slot));
        captured.map(|index| self.captures[index].clone()).or_else(|| evaluate(node, &mut self.slots()).ok())
    }

    /// Puts a state's variables in their slots.
    pub fn load(&self, state: &[u64], slots: &mut [Value]) {
        for (index, variable) in self.space().variables.iter().enumerate() {
            slots[variable.slot] = self.layout().decode(index, state);
        }
    }

    /// The state as a program sees it.
    pub fn record(self: &Arc<Bound>, state: &[u64]) -> Value {
        let fields = (0..self.variant.visible).map(|index| self.layout().decode(index, state));
        match self.space().show {
            Some(_) => Value::State(Arc::new(State { fields: fields.collect(), space: self.clone() })),
            None => Value::Tuple(fields.collect()),
        }
    }
}

impl Pictures for Bound {
    fn show(&self, variables: &[Value]) -> Result<Value> {
        let mut slots = self.slots();
        self.space().variables.iter().for_each(|variable| slots[variable.slot] = Value::Int(0));
        self.space().variables.iter().zip(variables).for_each(|(variable, value)| slots[variable.slot] = value.clone());
        self.space().show.as_ref().map_or(Ok(Value::None), |show| evaluate(show, &mut slots))
    }
}
