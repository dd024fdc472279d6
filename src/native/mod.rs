//! Compiles IR to machine code with Cranelift, by partial evaluation: whatever does not depend on the state is
//! worked out beforehand by the interpreter, and the rest is given the leanest form that its bounds allow.
//!
//! Native code never reports an error. Wherever it meets one, or anything that it did not expect, it *faults*,
//! and the interpreter does that piece of work again.

mod additions;
mod assignments;
mod beforehand;
mod call_outs;
mod calls;
mod cancelling;
mod cells;
mod comparisons;
mod compiler;
mod control;
mod domains;
mod exclusions;
mod filters;
mod folds;
mod grids;
mod hashing;
mod images;
mod instance;
mod invariants;
mod kernel;
mod lists;
mod lookups;
mod loops;
mod masks;
mod matches;
mod merge;
mod module;
mod numbers;
mod numerals;
mod overlaps;
mod packed;
mod packing;
mod predicate;
mod pruning;
mod ranks;
mod repeats;
mod reshaping;
mod routines;
mod set_folds;
mod sets;
mod shifts;
mod sieve;
mod sorting;
mod statics;
mod subsets;
mod tables;
mod val;
mod views;

pub use instance::Instance;
pub use module::{compile_site, compile_space};

use crate::layout::Layout;
use crate::search::Choice;
use crate::search::Sum;
use crate::search::dense::{Backwards, Job, Marks, Resource};
use crate::value::Value;
use std::sync::Arc;

/// What a search does at a goal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goals {
    /// It ends.
    Stop,
    /// It goes on, but not from there.
    Block,
    Pass,
}

/// What a question needs to know of each state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    pub goals: Goals,
    pub turns: bool,
    pub odds: bool,
    /// Whether the tag of an edge is to tell the arguments of its move, where it can.
    pub arguments: bool,
    /// Whether the last word of a state is the most that a path from it can still cost.
    pub is_bounded: bool,
    /// Whether a flood makes no move that would pass a total cost.
    pub is_capped: bool,
    /// Whether the loop runs on a hope, and so has to test it: that a move keeps to the order of a sweep, that its cost
    /// suits a ring of buckets, or that a chain does not come round.
    pub checks_hope: bool,
}

impl Style {
    /// With none of the extras.
    pub fn plain(goals: Goals) -> Style {
        Style {
            goals,
            turns: false,
            odds: false,
            arguments: false,
            is_bounded: false,
            is_capped: false,
            checks_hope: false,
        }
    }

    /// The style that code is kept under. Code that lists edges is told at each call what to do at a goal.
    pub fn compiled(self, mode: Mode) -> Style {
        if mode == Mode::Edges { Style { goals: Goals::Pass, ..self } } else { self }
    }
}

/// What is done with each successor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Edges,
    Flood(Marks),
    Relax {
        has_ties: bool,
    },
    /// With the size of the table, which is smaller than the number of keys if it rolls, and whether it has bits.
    Sweep(Sum, usize, bool),
    Reach,
    /// With the size of the table, likewise.
    Back(Backwards, usize),
    Recur(Backwards),
    Walk(Sum),
    Seek,
    Spread,
    Spot,
    Probe {
        has_route: bool,
    },
    Follow(Sum),
}

impl Mode {
    fn resource(self) -> Option<Resource> {
        if let Mode::Flood(Marks::Best(resource)) = self { Some(resource) } else { None }
    }

    /// Whether successors go on a stack, from which a state is taken for good.
    fn is_depth_first(self) -> bool {
        matches!(self, Mode::Walk(_) | Mode::Seek | Mode::Probe { .. })
    }

    pub fn of(job: &Job) -> Mode {
        match job {
            Job::Flood { kind, .. } => Mode::Flood(*kind),
            Job::Relax { has_ties, .. } => Mode::Relax { has_ties: *has_ties },
            Job::Sweep { sum, table, reached, .. } => Mode::Sweep(*sum, table.len(), !reached.is_empty()),
            Job::Reach { .. } => Mode::Reach,
            Job::Back { plan, table, .. } => Mode::Back(*plan, table.len()),
            Job::Recur { plan, .. } => Mode::Recur(*plan),
            Job::Walk { sum, .. } => Mode::Walk(*sum),
            Job::Seek { .. } => Mode::Seek,
            Job::Spread { .. } => Mode::Spread,
            Job::Spot { .. } => Mode::Spot,
            Job::Probe { has_route, .. } => Mode::Probe { has_route: *has_route },
            Job::Follow { sum, .. } => Mode::Follow(*sum),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub mode: Mode,
    pub style: Style,
    pub progress: &'a [(usize, bool)],
    /// Whether the question is long enough to make tables anew from the inputs that vary.
    pub tabulates_inputs: bool,
}

/// What earlier runs have shown of the inputs. With none, every input is a constant.
#[derive(Default)]
pub struct Experience {
    /// Which of them have ever changed.
    pub varying: Vec<bool>,
    /// The guesses about those that have turned out wrong.
    doubts: Vec<String>,
    /// Whether code has faulted in many states in which nothing was wrong. The next then takes no such chances.
    pub has_faulted_often: bool,
}

impl Experience {
    /// For code in which every input is a constant.
    pub fn without_variation(&self) -> Experience {
        Experience { has_faulted_often: self.has_faulted_often, ..Experience::default() }
    }
}

/// The values that compiled code depends on.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub captures: &'a [Value],
    /// The values in the domains, then the layout's universes.
    pub rest: &'a [Value],
    pub layout: Option<&'a Arc<Layout>>,
}

pub struct Refusal {
    pub reason: String,
    /// Whether other inputs would fare no better.
    pub is_lasting: bool,
}
