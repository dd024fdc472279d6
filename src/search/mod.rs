//! Searches. They know nothing of the language: a state is a few opaque words from a [`Source`].

pub mod ahead;
pub mod atlas;
pub mod bounding;
pub mod breadth;
pub mod buckets;
mod cells;
pub mod chance;
pub mod cheapest;
pub mod collecting;
mod column;
pub mod cycles;
pub mod deepening;
pub mod dense;
pub mod depth;
pub mod dominance;
mod frontier;
pub mod generations;
pub mod graph;
pub mod lanes;
pub mod lattice;
pub mod layers;
mod linear;
mod lookout;
pub mod marks;
pub mod maze;
pub mod measure;
pub mod meeting;
pub mod memo;
pub mod narrow;
pub mod negative;
pub mod probing;
pub mod recursion;
pub mod rows;
mod seen;
pub mod solutions;
mod stint;
mod store;
pub mod strata;
pub mod subtrees;
mod sum;
pub mod sweep;
pub mod team;
mod ties;
pub mod towards;
pub mod unbeaten;

pub use frontier::Order;
pub use store::{Glance, Store};
pub use sum::{Sum, TOO_MANY};

use crate::diagnostic::Diagnostic;
use crate::limits::{self, Guard};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use sum::add_counts;

/// How many states are expanded in one call.
const BATCH: usize = 256;
/// The deadline of a state that has none, and the cost of one that is not reached.
pub const NEVER: i64 = i64::MAX;
const NO_PARENT: u32 = u32::MAX;

/// Why a search gave no answer.
#[derive(Debug)]
pub enum Halt {
    Error(Diagnostic),
    /// The program fails in this state.
    Failed(Vec<u64>),
    /// The states of a forbidden cycle, with the first again at the end.
    Cycle(Vec<Vec<u64>>),
    /// A game cannot go on from this state, for this reason.
    Stuck(Vec<u64>, &'static str),
    /// The estimate of what remains is false in this goal.
    Belied(Vec<u64>),
    /// A total does not fit in an int.
    Overflow,
    /// A quick method does not apply after all.
    Declined,
    /// Enough has been interpreted that it pays to compile and start again.
    Hot,
}

impl From<Diagnostic> for Halt {
    fn from(error: Diagnostic) -> Halt {
        Halt::Error(error)
    }
}

pub type Found<T> = Result<T, Halt>;

/// Is told how many cells a search is about to fill, reached or not, and may stop it.
pub type Before<'a> = &'a mut dyn FnMut(u64) -> Found<()>;

#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(u32)]
pub enum Status {
    Open,
    Goal,
    Failed,
    /// Past a limit, on the path that the state's own words describe.
    Late,
}

#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(u64)]
pub enum Player {
    Min,
    Max,
    Chance,
}

impl Player {
    pub const ALL: [Player; 3] = [Player::Min, Player::Max, Player::Chance];
}

/// What is known of an expanded state, apart from its edges.
#[derive(Debug, Clone, Copy)]
#[repr(C)]
pub struct Head {
    pub status: Status,
    /// Where its edges end in the batch, in words.
    pub end: u32,
    pub deadline: i64,
    pub pays: i64,
    pub turn: Player,
}

impl Head {
    pub const OPEN: Head = Head { status: Status::Open, end: 0, deadline: NEVER, pays: 0, turn: Player::Min };

    pub fn is_late(&self, cost: i64) -> bool {
        self.status == Status::Late || (cost >= self.deadline && self.deadline != NEVER)
    }
}

/// A successor's words, then the move's cost, then a note: its odds in a game of chance, or else a tag.
#[derive(Clone, Copy)]
pub struct Edge<'a>(pub &'a [u64]);

impl<'a> Edge<'a> {
    #[inline]
    pub fn to(self) -> &'a [u64] {
        &self.0[..self.0.len() - 2]
    }

    #[inline]
    pub fn cost(self) -> i64 {
        self.0[self.0.len() - 2] as i64
    }

    pub fn note(self) -> u64 {
        self.0[self.0.len() - 1]
    }
}

/// The successors of some states, each state's in move order.
#[derive(Default)]
pub struct Batch {
    pub heads: Vec<Head>,
    pub words: Vec<u64>,
}

impl Batch {
    pub fn clear(&mut self) {
        self.heads.clear();
        self.words.clear();
    }

    /// Ends the current state's edges.
    pub fn close(&mut self, head: Head) {
        self.heads.push(Head { end: self.words.len() as u32, ..head });
    }

    /// Sets `parents` to the place of the state that each edge leaves.
    pub fn list_parents(&self, width: usize, parents: &mut Vec<u32>) {
        // Two passes, so as not to branch on each state's number of edges.
        let edges = self.words.len() / (width + 2);
        parents.clear();
        parents.resize(edges + 1, 0);
        self.heads.iter().for_each(|head| parents[(head.end / (width as u32 + 2)) as usize] += 1);
        parents.iter_mut().fold(0, |before, parent| (*parent += before, *parent).1);
        parents.pop();
    }

    /// By its place among all the edges.
    #[inline]
    pub fn edge(&self, place: u32, width: usize) -> Edge<'_> {
        Edge(&self.words[place as usize * (width + 2)..][..width + 2])
    }

    #[inline]
    pub fn edges(&self, index: usize, width: usize) -> impl Iterator<Item = Edge<'_>> + Clone {
        let start = if index == 0 { 0 } else { self.heads[index - 1].end as usize };
        let mut rest = &self.words[start..self.heads[index].end as usize];
        // `chunks` would divide, which costs more than a typical state's edges do.
        std::iter::from_fn(move || {
            let (edge, after) = rest.split_at_checked(width + 2)?;
            rest = after;
            Some(Edge(edge))
        })
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Words {
    pub width: usize,
    /// The leading words that tell states apart.
    pub key_width: usize,
    pub key_bits: usize,
}

impl Words {
    /// Where every word tells states apart.
    pub fn whole(width: usize) -> Words {
        Words { width, key_width: width, key_bits: 64 * width }
    }
}

pub trait Source {
    fn words(&self) -> Words;
    /// In order, one after another. They may repeat.
    fn starts(&mut self) -> Found<Vec<u64>>;
    /// Replaces the batch by one with a head for each state.
    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()>;
    /// No path that costs more than this reaches a goal in time.
    fn dearest(&self) -> i64 {
        NEVER
    }
    /// Tells of the states that are to be expanded next, a full batch at a time while they last. See [`ahead`].
    fn foresee(&mut self, _queue: &[u64]) {}
    /// Runs a whole loop of a search as one piece of code, if the source has one. See [`dense`].
    fn fused(&mut self, _job: dense::Job) -> Option<dense::Pause> {
        None
    }
}

/// A place in a source's code where it gives a successor.
#[derive(Debug)]
pub struct Choice {
    /// The index of its move.
    pub kind: usize,
    /// If that is the same in every state.
    pub label: Option<String>,
}

impl Choice {
    /// A tag is a choice's number, from 1. If it `HAS_ARGUMENTS`, that takes so many bits, and each argument of the
    /// move has an equal share of those between.
    pub const BITS: u32 = 11;
    pub const ARGUMENT_BITS: u32 = 31 - Choice::BITS;
    pub const HAS_ARGUMENTS: u32 = 1 << 31;

    /// The choice with this tag, and its arguments if the tag has them.
    #[inline]
    pub fn tagged(choices: &[Choice], tag: u32) -> Option<(&Choice, Option<u32>)> {
        let has_arguments = tag >= Choice::HAS_ARGUMENTS;
        let number = if has_arguments { tag % (1 << Choice::BITS) } else { tag };
        Some((
            choices.get((number as usize).checked_sub(1)?)?,
            has_arguments.then_some((tag & !Choice::HAS_ARGUMENTS) >> Choice::BITS),
        ))
    }

    /// Appends the label of the choice with this tag, and then `end`. Gives whether that label is known.
    #[inline]
    pub fn write_label(choices: &[Choice], tag: u32, end: &str, out: &mut String) -> bool {
        let Some(Choice { label: Some(label), .. }) = choices.get((tag as usize).wrapping_sub(1)) else { return false };
        for text in [label, end] {
            // Copying a single byte needs no call.
            match *text.as_bytes() {
                [] => {}
                [byte @ ..0x80] => out.push(byte.into()),
                _ => out.push_str(text),
            }
        }
        true
    }
}

/// Some choices, and which of them each move of a path is, from 1. 0 is none of them.
pub type Chosen = (Arc<[Choice]>, Vec<u32>);

/// A path.
#[derive(Debug, Clone, Default)]
pub struct Trail {
    pub cost: i64,
    pub width: usize,
    /// Empty if only the cost was asked for.
    pub states: Vec<u64>,
    /// Each move's cost, and how many earlier moves from that state have the same cost and successor.
    pub steps: Vec<(i64, u32)>,
    pub choices: Option<Chosen>,
}

impl Trail {
    pub fn costing(cost: i64) -> Trail {
        Trail { cost, ..Trail::default() }
    }

    pub fn state(&self, index: usize) -> &[u64] {
        &self.states[index * self.width..][..self.width]
    }

    /// From the states of a path, last first, each with the cost so far.
    fn backwards<'a>(cost: i64, width: usize, back: impl Iterator<Item = (&'a [u64], i64)>) -> Trail {
        let stops: Vec<_> = back.collect();
        let states = stops.iter().rev().flat_map(|(state, _)| state.iter().copied()).collect();
        let steps = stops.windows(2).rev().map(|pair| (pair[0].1.wrapping_sub(pair[1].1), 0)).collect();
        Trail { cost, width, states, steps, choices: None }
    }
}

#[inline]
fn add(a: i64, b: i64) -> Found<i64> {
    // `ok_or` would make and drop a `Halt` each time.
    match a.checked_add(b) {
        Some(NEVER) | None => Err(Halt::Overflow),
        Some(sum) => Ok(sum),
    }
}

/// Checks the limits and publishes progress, now and then.
#[derive(Default)]
struct Pulse(usize);

impl Pulse {
    #[inline]
    fn beat(&mut self, work: usize, states: usize, reached: i64) -> Found<()> {
        self.0 += work;
        if self.0 >= 1024 {
            self.0 = 0;
            let guard = Guard::current();
            guard.progress.searching.store(true, Relaxed);
            guard.progress.states.store(states as u64, Relaxed);
            guard.progress.reached.store(reached, Relaxed);
            limits::poll()?;
        }
        Ok(())
    }
}
