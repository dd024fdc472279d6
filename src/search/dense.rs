//! Searches whose inner loop is one piece of native code, with the table update fused into the moves.
//!
//! Each declines when its source has no such code or meets anything unusual, and a general search takes over.

use super::Sum;
use super::lookout::Lookout;
use super::marks::{Marked, Spare, clear};
use super::{Found, Halt, Pulse, Source};
use crate::layout::Field;
use crate::limits;

/// How many states a piece of native code expands before it reports back.
pub(super) const STRETCH: u64 = 1 << 16;
/// With more key bits than this, a byte for each key would not stay in the cache.
const BYTE_MARK_BITS: usize = 21;

/// A field of which more, or if false less, is never worse.
pub type Resource = (Field, bool);

/// What a flood notes of each state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Marks {
    /// One more than its depth. Its entry has the index of its parent, under the tag of its move.
    Depths,
    /// Whether it was seen, in a byte or else a bit. Here and below, its entry has one more than its depth.
    Seen { in_bytes: bool },
    /// The best amount of the resource among the states that are otherwise the same, above the parity of its depth.
    Best(Resource),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Backwards {
    /// `None` in a game, where it depends on whose turn it is.
    pub sum: Option<Sum>,
    pub has_route: bool,
    /// `MIN` looks no further than a worth of at most the first, and `MAX` than one of at least the second.
    pub extremes: Option<[i64; 2]>,
    /// In a game of chance, whether a worth is an expected total or else a probability. It is the bits of a float.
    pub totals: Option<bool>,
}

impl Backwards {
    /// A worth has the cost above this many bits, in which a route's ties are broken by its number of moves.
    pub fn shift(self) -> u32 {
        if self.has_route { 28 } else { 0 }
    }
}

/// The registers of a fused loop.
#[derive(Default)]
pub struct Cursor {
    /// The next entry to take, or for a sweep the next key.
    pub next: u64,
    /// Stops after this many states, or in a flood once about so many have joined the queue.
    pub fuel: u64,
    pub count: u64,
    /// The best total so far, turned so that low is better, and what breaks its ties. For a flood it is instead the
    /// cost of a step, and for `Relax` that of the bucket.
    pub best: i64,
    pub tie: u64,
}

impl Cursor {
    /// Its `tie` is the most that a state may have cost for its moves to be made.
    fn of_flood(source: &dyn Source, step: i64) -> Found<Cursor> {
        let dearest = Some(source.dearest()).filter(|&dearest| dearest >= 0).ok_or(Halt::Declined)?;
        Ok(Cursor { best: step, tie: (dearest - step) as u64, ..Cursor::default() })
    }
}

pub enum Job<'a> {
    /// Breadth-first. An entry is a key, under what the kind of marks calls for.
    Flood { kind: Marks, marks: &'a mut [u32], queue: &'a mut Vec<u64>, cursor: &'a mut Cursor },
    /// Expands the keys in `bucket`, whose cost is `cursor.best`. Each improved key joins `improved`, under its cost.
    /// With `has_ties` so does one that is only equalled, and each is followed by the key that led to it.
    Relax {
        marks: &'a mut [u32],
        bucket: &'a [u32],
        improved: &'a mut Vec<u64>,
        has_ties: bool,
        cursor: &'a mut Cursor,
    },
    /// Takes the keys in order of progress, and leaves the table empty. A cell is 0 if its state is not reached.
    /// Unless `reached` is empty it has a bit for each cell that is not 0, in order of progress, and only those are taken.
    Sweep { table: &'a mut [u64], reached: &'a mut [u64], sum: Sum, cursor: &'a mut Cursor },
    /// Sets the bit of each state that is reached, where the bits are in order of progress.
    Reach { reached: &'a mut [u64], cursor: &'a mut Cursor },
    /// Takes those states last first, and gives each the worth of its best way to a goal, or [`NEVER`](super::NEVER).
    Back { plan: Backwards, reached: &'a [u64], table: &'a mut [i64], cursor: &'a mut Cursor },
    /// Leaves the worth of a state in `best`, as for `Back`, and counts the hits of the memo. That has a power of two of
    /// entries, of which more than `fuel` are free.
    Recur { plan: Backwards, state: &'a [u64], table: &'a mut [u64], cursor: &'a mut Cursor },
    /// Depth-first with no table. A row is a state, its cost so far, and its depth above the number of its start.
    Walk { stack: &'a mut Vec<u64>, sum: Sum, cursor: &'a mut Cursor },
    /// Depth-first in move order, up to a goal, whose depth `tie` becomes. A row is a state, any word, and its depth.
    Seek { stack: &'a mut Vec<u64>, cursor: &'a mut Cursor },
    /// Appends the successors of the states, and counts the paths that end in them.
    Spread { states: &'a [u64], successors: &'a mut Vec<u64>, cursor: &'a mut Cursor },
    /// Depth-first, through the states whose cost and estimate are within the bound. A row is a state, its cost and its
    /// depth. The notes are a sketch, a row that stands before the start, and the current path as states with costs.
    /// `best` becomes the least amount, unsigned, by which the bound is passed, and `tie` a goal's depth.
    Probe {
        stack: &'a mut Vec<u64>,
        notes: &'a mut [u64],
        /// A power of two of keys, each with one more than what its cost left of the bound.
        cache: &'a mut [u64],
        bound: i64,
        has_route: bool,
        cursor: &'a mut Cursor,
    },
    /// Stops at the first of the states that is a goal. They may be the entries of a flood.
    Spot { states: &'a [u64], cursor: &'a mut Cursor },
    /// Takes each start to the end of its one path, with the variables in registers.
    Follow { starts: &'a [u64], sum: Sum, cursor: &'a mut Cursor },
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pause {
    Done,
    /// The entry at `next` is a goal.
    Goal,
    /// Out of fuel or of room; call again.
    Again,
    Fault,
}

/// Breadth-first search. Gives the place in the queue of the first goal, if the source stops at goals.
pub fn flood(source: &mut dyn Source, spare: &Spare, step: i64, route: bool) -> Found<(Marked, Option<usize>)> {
    let mut cursor = Cursor::of_flood(source, step)?;
    let mut marked = spare.take(source)?;
    for start in source.starts()? {
        if std::mem::replace(&mut marked.marks[start as usize], 1) == 0 {
            limits::push(&mut marked.queue, start)?;
        }
    }
    let mut pulse = Pulse::default();
    let mut lookout = Lookout::default();
    loop {
        cursor.fuel = if route { lookout.interval(marked.queue.len()) } else { STRETCH };
        let paused = source.fused(Job::Flood {
            kind: Marks::Depths,
            marks: &mut marked.marks,
            queue: &mut marked.queue,
            cursor: &mut cursor,
        });
        match paused
            .map(|paused| if route { look_ahead(source, &mut lookout, &marked, &mut cursor, paused) } else { paused })
        {
            Some(Pause::Again) => {
                let depth = marked.queue.last().map_or(0, |&entry| marked.marks[entry as u32 as usize]);
                pulse.beat(1024, marked.count + marked.queue.len(), i64::from(depth) - 2)?;
                if !route && cursor.next >= STRETCH.max(marked.queue.len() as u64 / 2) {
                    marked.forget_before(&mut cursor.next);
                }
            }
            Some(ended @ (Pause::Done | Pause::Goal)) => {
                marked.count += marked.queue.len();
                return Ok((marked, (ended == Pause::Goal).then_some(cursor.next as usize)));
            }
            _ => {
                spare.give_back(marked);
                return Err(Halt::Declined);
            }
        }
    }
}

/// Moves a flood that has only paused on to a goal that waits in its queue, if one is seen.
fn look_ahead(
    source: &mut dyn Source,
    lookout: &mut Lookout,
    marked: &Marked,
    cursor: &mut Cursor,
    paused: Pause,
) -> Pause {
    let next = cursor.next as usize;
    let goal =
        (paused == Pause::Again).then(|| lookout.scan(source, marked.count + next, &marked.queue[next..])).flatten();
    cursor.next += goal.unwrap_or(0) as u64;
    goal.map_or(paused, |_| Pause::Goal)
}

/// The depth of the first goal. With a resource, a state counts only if it has more of that than each earlier one
/// that is otherwise the same.
pub fn depth_of_goal(
    source: &mut dyn Source,
    spare: &Spare,
    step: i64,
    resource: Option<Resource>,
) -> Found<Option<i64>> {
    let mut cursor = Cursor::of_flood(source, step)?;
    let (mut marked, bits) = (spare.take(source)?, source.words().key_bits);
    let (in_bytes, per_mark) = if bits <= BYTE_MARK_BITS { (true, 4) } else { (false, 32) };
    let kind = resource.map_or(Marks::Seen { in_bytes }, Marks::Best);
    let place =
        |key: u32| resource.map_or(key / per_mark, |(field, _)| key & !(field.mask() << field.at) as u32) as usize;
    if kind == (Marks::Seen { in_bytes: false }) {
        limits::use_huge_pages(marked.marks.as_ptr().cast(), 1 << (bits - 3));
    }
    for start in source.starts()? {
        let mark = &mut marked.marks[place(start as u32)];
        *mark = match resource {
            Some((field, high)) => {
                (2 * (field.read(&[start]) ^ if high { 0 } else { field.mask() }) as u32 + 3).max(*mark)
            }
            None => *mark | u32::from_le(1 << (start as u32 % per_mark * (32 / per_mark))),
        };
        limits::push(&mut marked.queue, start | 1 << 32)?;
    }
    let mut pulse = Pulse::default();
    let depth = |entry: Option<&u64>| entry.map_or(0, |entry| (entry >> 32) as i64 - 1);
    let mut lookout = Lookout::default();
    let ended = loop {
        cursor.fuel = lookout.interval(marked.count + marked.queue.len());
        let paused =
            source.fused(Job::Flood { kind, marks: &mut marked.marks, queue: &mut marked.queue, cursor: &mut cursor });
        match paused.map(|paused| look_ahead(source, &mut lookout, &marked, &mut cursor, paused)) {
            Some(Pause::Again) => {
                pulse.beat(1024, marked.count + marked.queue.len(), depth(marked.queue.get(cursor.next as usize)))?
            }
            Some(Pause::Goal) => break Ok(Some(depth(marked.queue.get(cursor.next as usize)))),
            Some(Pause::Done) => break Ok(None),
            _ => break Err(Halt::Declined),
        }
        if cursor.next >= (marked.queue.len() as u64 / 2).max(STRETCH / 16)
            && marked.queue.len() * 64 > marked.marks.len()
        {
            marked.forget_before(&mut cursor.next);
        }
    };
    if marked.is_listed {
        marked.queue.drain(..).for_each(|entry| marked.marks[place(entry as u32)] = 0);
    } else {
        clear(&mut marked.marks[..=place((1 << bits) - 1)]);
        marked.queue.clear();
    }
    spare.give_back(marked.untouched());
    ended
}

/// What a sweep or a walk adds up.
pub struct Summed {
    pub count: u64,
    /// The best path's cost, its number of moves and the number of its start.
    pub best: Option<(i64, u32, usize)>,
    pub work: u64,
}

pub(super) fn summed(cursor: &Cursor, sum: Sum, work: u64) -> Summed {
    let total = if sum == Sum::Most { cursor.best.wrapping_neg() } else { cursor.best };
    let best = (cursor.best != i64::MAX).then_some((total, (cursor.tie >> 32) as u32, cursor.tie as u32 as usize));
    Summed { count: cursor.count, best, work }
}

/// Every path from `start`, with no table. Gives up after `budget` states, and then says how many it expanded.
pub fn walk(
    source: &mut dyn Source,
    start: &[u64],
    sum: Sum,
    budget: u64,
    stack: &mut Vec<u64>,
) -> Result<Summed, u64> {
    stack.clear();
    stack.extend(start.iter().chain(&[0, 0]));
    let (mut cursor, mut work) = (Cursor { best: i64::MAX, ..Cursor::default() }, 0);
    while work < budget {
        let fuel = STRETCH.min(budget - work);
        cursor.fuel = fuel;

        let paused = source.fused(Job::Walk { stack, sum, cursor: &mut cursor });
        work += fuel - cursor.fuel;
        match paused {
            Some(Pause::Done) => return Ok(summed(&cursor, sum, work)),
            Some(Pause::Again) if limits::poll().is_ok() => {}
            _ => break,
        }
    }
    Err(work)
}

/// The number of paths from the states on a stack, unless they lead to more than `budget` states. A block of them is
/// expanded at a time, since no state in it need then wait for the one before.
pub fn count_in_blocks(source: &mut dyn Source, mut stack: Vec<u64>, mut budget: u64) -> Option<u64> {
    let (size, mut block, mut cursor) = (512 * source.words().width, Vec::new(), Cursor::default());
    while !stack.is_empty() {
        block.clear();
        block.extend(stack.drain(stack.len().saturating_sub(size)..));
        cursor.next = 0;
        loop {
            match source.fused(Job::Spread { states: &block, successors: &mut stack, cursor: &mut cursor })? {
                Pause::Done => break,
                Pause::Again => {}
                _ => return None,
            }
        }
        limits::poll().ok()?;
        budget = budget.checked_sub(cursor.next)?;
    }
    Some(cursor.count)
}

/// The best of the paths from `starts`, where a state has at most one successor.
pub fn follow(source: &mut dyn Source, starts: &[u64], sum: Sum) -> Found<Summed> {
    let mut cursor = Cursor { best: i64::MAX, ..Cursor::default() };
    match source.fused(Job::Follow { starts, sum, cursor: &mut cursor }) {
        Some(Pause::Done) => Ok(summed(&cursor, sum, 0)),
        _ => Err(limits::poll().map_or_else(Halt::Error, |()| Halt::Declined)),
    }
}
