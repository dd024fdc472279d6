//! Gives a space its arguments: evaluates its domains, proves its facts and chooses its packing.

use super::compiled::Compiled;
use super::inference::Inference;
use super::lessons::Lessons;
use super::optimal::Optimal;
use super::packing::{Packing, Packings};
use super::recall::Recall;
use super::route::{Labels, Replayed};
use super::shortcuts::Forms;
use super::sites::Sites;
use super::stats::Stats;
use super::{Settings, guess, lock};
use crate::analysis::{self, Assumed, Facts, Summaries, Uses};
use crate::diagnostic::Result;
use crate::interpret::evaluate;
use crate::ir::{Node, Space};
use crate::layout::Layout;
use crate::search::buckets::DEAREST_FOR_BUCKETS;
use crate::value::{Pictures, State, Value};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

/// After so many questions whose inputs proved nothing, no more are tried.
const VAIN_PROOFS: usize = 64;

/// A space with one choice of assumptions built in, and all that is kept for it between questions.
pub struct Variant {
    pub space: Space,
    /// The same without the assumptions built in.
    pub(super) original: Space,
    pub uses: Uses,
    pub is_plain: bool,
    pub is_reworded: bool,
    pub settings: Settings,
    /// The hidden variables, as in [`Assumed`].
    pub key: Option<usize>,
    pub remaining: Option<usize>,
    pub is_incremental: bool,
    /// How many variables the state record has.
    pub visible: usize,
    pub resources: Vec<(usize, bool)>,
    pub forms: Forms,
    pub has_tame_loops: bool,
    /// For each variable, whether a later one's start reads it or one before it.
    pub is_read_later: Vec<bool>,
    /// The facts that hold for every input.
    pub facts: Arc<Facts>,
    /// The captures that the domains read.
    pub(super) domains_read: Vec<usize>,
    /// `None` once guessing has been given up.
    pub guesses_from: Mutex<Option<guess::Basis>>,
    pub(super) packings: Mutex<Packings>,
    pub(super) summaries: Mutex<Summaries>,
    pub(super) inference: Mutex<Inference>,
    pub lessons: Lessons,
    pub optimal: Mutex<Optimal>,
    pub recall: Mutex<Recall>,
    pub compiled: Mutex<Compiled>,
    pub sites: Mutex<Sites>,
    pub stats: Mutex<Stats>,
    /// How much the interpreter has done.
    pub work: AtomicU64,
}

/// A space with its arguments.
pub struct Bound {
    pub variant: Arc<Variant>,
    pub captures: Arc<[Value]>,
    pub packing: Arc<Packing>,
    pub replayed: Mutex<Replayed>,
    pub labels: Mutex<Labels>,
}

impl Variant {
    pub fn new(original: Space, uses: Uses, is_plain: bool, settings: &Settings) -> Variant {
        let Assumed { space, key, remaining, is_incremental } = Assumed::new(&original, uses);
        let is_read_later = |index: usize| {
            space.variables[index + 1..]
                .iter()
                .any(|later| space.variables[..=index].iter().any(|earlier| later.start.reads(earlier.slot)))
        };
        let settings = Settings { jit: settings.jit && !is_plain, ..settings.clone() };
        let facts = Arc::new(analysis::facts(&original, None, &mut Summaries::default()));
        Variant {
            uses,
            is_plain,
            is_reworded: false,
            key,
            remaining,
            is_incremental,
            visible: original.visible().len(),
            resources: analysis::resources(&original),
            forms: if is_plain { Forms::default() } else { Forms::of(&space, &facts, &settings) },
            has_tame_loops: analysis::has_tame_loops(&space),
            is_read_later: (0..space.variables.len()).map(is_read_later).collect(),
            facts,
            domains_read: space
                .captures_read(space.variables.iter().flat_map(|variable| variable.domain.expressions())),
            guesses_from: Mutex::new(Some(guess::Basis::first(&original))),
            packings: Mutex::default(),
            summaries: Mutex::default(),
            inference: Mutex::new(Inference::new(&original)),
            lessons: Lessons::default(),
            optimal: Mutex::default(),
            recall: Mutex::new(Recall::new(&space)),
            compiled: Mutex::default(),
            sites: Mutex::new(Sites::new(&settings)),
            stats: Mutex::default(),
            work: AtomicU64::new(0),
            settings,
            space,
            original,
        }
    }

    pub fn slots(&self, captures: &[Value]) -> Vec<Value> {
        let mut slots = Value::nones(self.space.slots.len());
        self.space.captures.iter().zip(captures).for_each(|(&slot, value)| slots[slot] = value.clone());
        slots
    }

    /// A variable's start, or with `any` the collection of them.
    pub fn start_of(&self, variable: usize, slots: &mut [Value]) -> Result<Value> {
        let start = &self.space.variables[variable].start;
        match start.slot() {
            Some(slot) => Ok(slots[slot].clone()),
            None => lock(&self.sites).run(start, &self.space.slots, slots),
        }
    }

    pub fn bind(
        variant: &Arc<Variant>,
        captures: &Arc<[Value]>,
        needs_progress: bool,
        may_guess: bool,
    ) -> Result<(Arc<Bound>, Arc<Facts>)> {
        let known = &variant.facts;
        let is_enough = known.cost.low >= 0
            && known.cost.high <= DEAREST_FOR_BUCKETS
            && known.pays.low >= 0
            && variant.resources.iter().all(|&resource| analysis::is_only_spent(known, resource));
        let vain_proofs = &variant.lessons.vain_proofs;
        let is_hopeless = vain_proofs.load(Relaxed) > VAIN_PROOFS && !variant.settings.eager;
        let facts = match is_enough && (known.progress.is_strongest() || !needs_progress || is_hopeless) {
            true => known.clone(),
            false => {
                let facts = analysis::facts(&variant.original, Some(captures), &mut lock(&variant.summaries));
                let is_news = facts.progress.is_strongest() || facts.progress.strength() > known.progress.strength();
                vain_proofs.store(if is_news { 0 } else { vain_proofs.load(Relaxed) + 1 }, Relaxed);
                Arc::new(if is_news { facts } else { Facts { progress: known.progress.clone(), ..facts } })
            }
        };
        Ok((Variant::bind_by(variant, captures.clone(), &facts, may_guess)?, facts))
    }

    /// The same, where the facts are known.
    pub fn bind_by(
        variant: &Arc<Variant>,
        captures: Arc<[Value]>,
        facts: &Facts,
        may_guess: bool,
    ) -> Result<Arc<Bound>> {
        let packing = variant.packing(&captures, facts, may_guess)?;
        lock(&variant.compiled).note_inputs(&captures, &packing);
        Ok(Arc::new(Bound {
            variant: variant.clone(),
            captures,
            packing,
            replayed: Mutex::default(),
            labels: Mutex::default(),
        }))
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
