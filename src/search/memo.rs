//! The value of a state from those of its successors, depth-first with a memo.
//!
//! A depth at which the memo seldom hits and little lies below stops using it, and walks each subtree whole. A walk that
//! ends has met no cycle. Unless there is none by proof, every other state is stored while it is on the path, so that a
//! cycle is noticed.

use super::dense::Backwards;
use super::recursion::Recursion;
use super::{Batch, Found, Glance, Halt, Head, NEVER, Player, Pulse, Source, Status, Store, Trail, Words, add};
use super::{Sum, add_counts, dense};
use crate::limits;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Aim {
    Cheapest,
    Dearest,
    /// With this modulus, or 0.
    Count(u64),
    Game,
}

impl Aim {
    pub fn sum(self) -> Option<Sum> {
        match self {
            Aim::Count(modulus) => Some(Sum::Count(modulus)),
            Aim::Cheapest => Some(Sum::Least),
            Aim::Dearest => Some(Sum::Most),
            Aim::Game => None,
        }
    }
}

/// A count, or the cost and the number of moves of the best way to finish.
#[derive(Debug, Clone, Copy, PartialEq)]
#[repr(Rust, packed(4))]
struct Worth {
    total: i64,
    moves: u32,
}

const NO_WAY: Worth = Worth { total: 0, moves: u32::MAX };
const ON_PATH: Worth = Worth { total: 0, moves: u32::MAX - 1 };
struct Frame {
    /// In the memo, if it is kept.
    number: Option<u32>,
    /// Its edges on the stack, and the one being followed.
    start: usize,
    next: usize,
    worth: Worth,
    sign: i64,
    /// How many states lie below it, repeats included.
    size: i64,
}

impl Frame {
    fn is_good_enough(&self, threshold: Option<i64>) -> bool {
        threshold.is_some_and(|threshold| (self.worth.total >= threshold) == (self.sign < 0)) && self.worth != NO_WAY
    }
}

/// A lookup takes as long as walking this many states does.
const LOOKUP: i64 = 24;
/// Walks give up at this many states, so no larger size needs to be told apart.
const LARGE: i64 = 1 << 12;
/// With so many edges, it pays to look them all up before following any.
const MANY_EDGES: usize = 4;

struct Depth {
    /// What the memo has saved here, less what it has cost, in states.
    credit: i64,
    /// The size of recent subtrees.
    size: i64,
}

/// The states that have been met, and the worth of each.
pub struct Solved {
    store: Store,
    worths: Vec<Worth>,
    /// Until it declines.
    recursion: Option<Recursion>,
}

impl Solved {
    pub fn states(&self) -> usize {
        self.store.len() + self.recursion.as_ref().map_or(0, |recursion| recursion.states)
    }
}

pub struct Memo<'a> {
    pub(super) source: &'a mut dyn Source,
    pub aim: Aim,
    pub ends_anywhere: bool,
    /// Whether a state need not be stored even where no walk takes it.
    pub acyclic: bool,
    /// Whether the memo is always skipped.
    pub forgetful: bool,
    /// In a game whose moves cost nothing, a player who gets to their side of this looks no further. A worth is then
    /// only a bound: the true one is on the same side, and at least as far. The threshold itself is on `MAX`'s side.
    pub threshold: Option<i64>,
    /// Declines after this many expansions.
    pub budget: u64,
    pub solved: Solved,
    has_route: bool,
    depths: Vec<Depth>,
    work: u64,
    batch: Batch,
    glance: Glance,
    frames: Vec<Frame>,
    edges: Vec<u64>,
    scratch: Vec<u64>,
}

impl<'a> Memo<'a> {
    pub fn new(source: &'a mut dyn Source, aim: Aim, ends_anywhere: bool) -> Memo<'a> {
        let (store, batch) = (Store::new(source.words()), Batch::default());
        let (worths, depths, frames, edges, scratch) = Default::default();
        let (acyclic, forgetful, budget, work) = (false, false, u64::MAX, 0);
        Memo {
            source,
            aim,
            ends_anywhere,
            acyclic,
            forgetful,
            threshold: None,
            budget,
            solved: Solved { store, worths, recursion: None },
            has_route: false,
            depths,
            work,
            batch,
            glance: Glance::default(),
            frames,
            edges,
            scratch,
        }
    }

    /// Lets native code that calls itself go first.
    pub fn allow_recursion(&mut self) {
        self.solved.recursion = Some(Recursion::default());
    }

    fn by_recursion(&mut self, state: &[u64]) -> Found<Option<Worth>> {
        let Some(recursion) = &mut self.solved.recursion else { return Ok(None) };
        let extremes = self.threshold.map(|threshold| [threshold.saturating_sub(1), threshold]);
        let plan = Backwards { sum: self.aim.sum(), has_route: self.has_route, extremes, totals: None };
        let worth = match recursion.worth(self.source, plan, state, &mut self.work, self.budget) {
            Err(Halt::Declined) if self.work <= self.budget => {
                // A budget stands for time, of which a state now takes far more.
                let left = if self.budget == u64::MAX {
                    self.budget
                } else {
                    self.work + ((self.budget - self.work) / 8).min(1 << 14)
                };
                (self.solved.recursion, self.budget) = (None, left);
                return Ok(None);
            }
            worth => worth?,
        };
        Ok(worth.map(|worth| match self.aim {
            Aim::Count(modulus) => {
                Worth { total: (worth as u64).checked_rem(modulus).map_or(worth, |rest| rest as i64), moves: 0 }
            }
            _ if worth == NEVER => NO_WAY,
            _ => Worth { total: worth >> plan.shift(), moves: (worth & !(-1 << plan.shift())) as u32 },
        }))
    }

    fn sign(&self, head: &Head) -> i64 {
        if self.aim == Aim::Dearest || (self.aim == Aim::Game && head.turn == Player::Max) { -1 } else { 1 }
    }

    /// The worth of stopping in a state.
    fn stop(&self, head: &Head) -> Worth {
        let ends = head.status == Status::Goal || (head.status == Status::Open && self.ends_anywhere);
        match self.aim {
            Aim::Count(modulus) => Worth { total: (ends && modulus != 1).into(), moves: 0 },
            _ if ends => Worth { total: head.pays, moves: 0 },
            _ => NO_WAY,
        }
    }

    /// Takes a move into account. The earlier of two equals stays.
    #[inline]
    fn offer(aim: Aim, sign: i64, worth: &mut Worth, cost: i64, beyond: Worth) -> Found<()> {
        if let Aim::Count(modulus) = aim {
            worth.total = add_counts(worth.total, beyond.total, modulus);
        } else if beyond != NO_WAY {
            let (total, moves) = (add(cost, beyond.total)?, beyond.moves + 1);
            let is_better = if sign > 0 { total < { worth.total } } else { total > { worth.total } };
            if *worth == NO_WAY || is_better || (total == { worth.total } && moves < { worth.moves }) {
                *worth = Worth { total, moves };
            }
        }
        Ok(())
    }

    /// The worth of the state at `at` on the stack, or `None` once it has a frame.
    #[inline]
    fn enter(&mut self, at: usize) -> Found<Option<Worth>> {
        let (width, depth) = (self.solved.store.words.width, self.frames.len());
        if self.depths.len() == depth {
            limits::push(&mut self.depths, Depth { credit: 64 * LOOKUP, size: 1 })?;
        }
        let mut number = None;
        let is_stored = self.stores_at(depth);
        if !is_stored && let Some(worth) = self.run_through(at, depth) {
            return Ok(Some(worth));
        }
        let state = &self.edges[at..at + width];
        if is_stored || !self.acyclic {
            let (found, is_new) = self.solved.store.insert(state)?;
            self.depths[depth].credit -= LOOKUP;
            if !is_new {
                self.depths[depth].credit += self.depths[depth].size;
                self.note_size(self.depths[depth].size);
                let worth = self.solved.worths[found as usize];
                return if worth == ON_PATH { Err(self.cycle(found)) } else { Ok(Some(worth)) };
            }

            limits::push(&mut self.solved.worths, ON_PATH)?;
            number = Some(found);
        }
        let state = &self.edges[at..at + width];
        self.work += 1;
        self.source.expand(state, &mut self.batch)?;
        let head = self.batch.heads[0];
        match head.status {
            Status::Failed => return Err(Halt::Failed(state.to_vec())),
            Status::Open if self.aim == Aim::Game && head.turn == Player::Chance => {
                return Err(Halt::Stuck(state.to_vec(), "`minimax` met a state where it is the turn of `CHANCE`"));
            }
            _ => {}
        }
        let (start, worth, sign) = (self.edges.len(), self.stop(&head), self.sign(&head));
        if head.status != Status::Open {
            self.note_size(1);
            number.inspect(|&number| self.solved.worths[number as usize] = worth);
            return Ok(Some(worth));
        }
        limits::reserve(&mut self.edges, self.batch.words.len())?;
        let mut frame = Frame { number, start, next: start, worth, sign, size: 1 };
        if self.batch.words.len() >= MANY_EDGES * (width + 2)
            && self.depths.len() > depth + 1
            && self.stores_at(depth + 1)
        {
            self.take_known(&mut frame);
        } else {
            self.batch.words.iter().for_each(|&word| self.edges.push(word));
        }
        limits::push(&mut self.frames, frame)?;
        Ok(None)
    }

    fn stores_at(&self, depth: usize) -> bool {
        self.depths[depth].credit > 0 && !self.forgetful
    }

    /// Takes account of the edges in the batch that lead to solved states, and puts the others on the stack, unless one of
    /// the first is good enough.
    fn take_known(&mut self, frame: &mut Frame) {
        let (Solved { store, worths, .. }, mut hits) = (&self.solved, 0);
        store.glance(&self.batch, &mut self.glance);
        let (width, mut missed) = (store.words.width, self.glance.missed.iter().copied().peekable());
        for ((edge, &number), place) in self.batch.words.chunks_exact(width + 2).zip(&self.glance.numbers).zip(0..) {
            let known =
                missed.next_if_eq(&place).is_none().then(|| worths[number as usize]).filter(|&worth| worth != ON_PATH);
            match known.map(|beyond| Memo::offer(self.aim, frame.sign, &mut frame.worth, edge[width] as i64, beyond)) {
                Some(Ok(())) => hits += 1,
                _ => edge.iter().for_each(|&word| self.edges.push(word)),
            }
        }
        let below = &mut self.depths[self.frames.len() + 1];
        below.credit += hits * (below.size - LOOKUP);
        frame.size += hits * below.size;
        if frame.is_good_enough(self.threshold) {
            self.edges.truncate(frame.start);
        }
    }

    /// Takes note of a finished subtree. A little credit is free, so that a memo that has been dropped is tried again.
    #[inline]
    fn note_size(&mut self, size: i64) {
        let (depth, size) = (&mut self.depths[self.frames.len()], size.min(LARGE));
        depth.size = (3 * depth.size + size + 3) / 4;
        depth.credit += size / 32;
        if let Some(parent) = self.frames.last_mut() {
            parent.size += size;
        }
    }

    /// Walks a small subtree in one piece of native code.
    fn run_through(&mut self, at: usize, depth: usize) -> Option<Worth> {
        let sum = self.aim.sum()?;
        let budget = if self.forgetful { 1 << 16 } else { LARGE as u64 };
        let walked = dense::walk(
            self.source,
            &self.edges[at..at + self.solved.store.words.width],
            sum,
            budget,
            &mut self.scratch,
        );
        self.work += walked.as_ref().map_or_else(|&work| work, |walked| walked.work);
        let Ok(walked) = walked else {
            self.depths[depth].credit += 16 * LARGE;
            return None;
        };
        self.note_size(walked.work as i64);
        Some(match (self.aim, walked.best) {
            (Aim::Count(modulus), _) => {
                Worth { total: walked.count.checked_rem(modulus).unwrap_or(walked.count) as i64, moves: 0 }
            }
            (_, Some((total, moves, _))) => Worth { total, moves },
            (_, None) => NO_WAY,
        })
    }

    #[cold]
    fn cycle(&self, first: u32) -> Halt {
        let path = self.frames.iter().filter_map(|frame| frame.number).skip_while(|&number| number != first);
        Halt::Cycle(path.chain([first]).map(|number| self.solved.store.state(number).to_vec()).collect())
    }

    fn worth(&mut self, state: &[u64]) -> Found<Worth> {
        if let Some(worth) = self.by_recursion(state)? {
            return Ok(worth);
        }
        let (width, mut pulse) = (state.len(), Pulse::default());
        self.edges.clear();
        self.edges.extend_from_slice(state);
        let mut beyond = self.enter(0)?;
        while let Some(frame) = self.frames.last_mut() {
            if let Some(beyond) = beyond {
                Memo::offer(self.aim, frame.sign, &mut frame.worth, self.edges[frame.next + width] as i64, beyond)?;
                frame.next += width + 2;
                if frame.is_good_enough(self.threshold) {
                    frame.next = self.edges.len();
                }
            }
            if frame.next < self.edges.len() {
                let next = frame.next;
                pulse.beat(1, self.work as usize, self.frames.len() as i64)?;
                if self.work > self.budget {
                    return Err(Halt::Declined);
                }
                beyond = self.enter(next)?;
                continue;
            }
            let Frame { number, start, worth, size, .. } = *frame;
            self.frames.pop();
            self.edges.truncate(start);
            self.note_size(size);
            if self.aim == Aim::Game && worth == NO_WAY {
                let at = self.frames.last().map_or(0, |parent| parent.next);
                return Err(Halt::Stuck(self.edges[at..at + width].to_vec(), "this state is no goal, and has no move"));
            }
            number.inspect(|&number| self.solved.worths[number as usize] = worth);
            beyond = Some(worth);
        }
        Ok(beyond.unwrap_or(NO_WAY))
    }

    /// The number of paths from one state.
    pub fn count_from(&mut self, state: &[u64]) -> Found<i64> {
        Ok(self.worth(state)?.total)
    }

    /// The number of paths, which may be [`TOO_MANY`](super::TOO_MANY).
    pub fn count(&mut self) -> Found<i64> {
        let modulus = if let Aim::Count(modulus) = self.aim { modulus } else { 0 };
        // Mirror images are different starts.
        let starts = Store::of(Words::whole(self.solved.store.words.width), &self.source.starts()?)?;
        (0..starts.len() as u32)
            .try_fold(0, |total, start| Ok(add_counts(total, self.count_from(starts.state(start))?, modulus)))
    }

    pub fn best(&mut self, route: bool) -> Found<Option<Trail>> {
        let width = self.solved.store.words.width;
        let (mut best, mut first) = (NO_WAY, Vec::new());
        self.has_route = route;
        for start in self.source.starts()?.chunks_exact(width) {
            let (before, worth) = (best, self.worth(start)?);
            Memo::offer(self.aim, self.sign(&Head::OPEN), &mut best, 0, worth)?;
            if best != before {
                first = start.to_vec();
            }
        }
        if best == NO_WAY || !route {
            return Ok((best != NO_WAY).then(|| Trail::costing(best.total)));
        }
        let mut trail = Trail { cost: best.total, width, states: first, ..Trail::default() };
        let (mut left, mut batch) = (Worth { total: best.total, moves: best.moves - 1 }, Batch::default());
        'path: while left.moves > 0 {
            self.source.expand(trail.state(trail.steps.len()), &mut batch)?;
            for edge in batch.edges(0, width) {
                let beyond = self.worth(edge.to())?;
                if beyond.moves.checked_add(1) == Some(left.moves)
                    && edge.cost().checked_add(beyond.total) == Some(left.total)
                {
                    trail.states.extend_from_slice(edge.to());
                    trail.steps.push((edge.cost(), 0));
                    left = beyond;
                    continue 'path;
                }
            }
            return Err(Halt::Declined);
        }
        Ok(Some(trail))
    }
}
