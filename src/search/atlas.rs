//! A graph that is kept from one question to the next, and says how many moves lie between two states.
//!
//! Sound while the source's moves stay the same. It answers only once every state that the start reaches has been
//! expanded without a failure, so no search from there could have met one.

use super::{BATCH, Batch, Found, Halt, Source, Status, Store, Words};
use crate::limits;

/// The most that the graph and its rows may take, in bytes.
const ROOM: usize = 24 << 20;
/// What a state takes, apart from its words and its links.
const STATE_BYTES: usize = 56;

pub struct Atlas {
    store: Store,
    graph: Links,
    /// Whether each link has one that leads back, as far as `closed`.
    is_symmetric: bool,
    /// The states below this number reach only one another.
    closed: usize,
    /// For each start, how many links its searches have followed, and which row it has from 1.
    starts: Vec<(u32, u32)>,
    /// One more than the depth of each state from one start, or 0.
    rows: Vec<Box<[u16]>>,
    row_bytes: usize,
    /// Which side of a search has reached each state, from 1. All zero between searches.
    sides: Vec<u8>,
    queues: [Vec<u32>; 2],
}

struct Links {
    /// Where each state's targets begin, and then where the last one's end.
    bounds: Vec<u32>,
    targets: Vec<u32>,
}

impl Links {
    #[inline]
    fn of(&self, number: u32) -> &[u32] {
        &self.targets[self.bounds[number as usize] as usize..self.bounds[number as usize + 1] as usize]
    }

    fn expanded(&self) -> usize {
        self.bounds.len() - 1
    }
}

impl Atlas {
    pub fn new(words: Words) -> Atlas {
        let (starts, rows, sides, queues) = Default::default();
        let (store, graph) = (Store::new(words), Links { bounds: vec![0], targets: Vec::new() });
        Atlas { store, graph, is_symmetric: true, closed: 0, starts, rows, row_bytes: 0, sides, queues }
    }

    fn has_room(&self, bytes: usize) -> bool {
        let states = self.store.len() * (STATE_BYTES + 8 * self.store.words.width);
        states + 4 * self.graph.targets.len() + self.row_bytes + bytes <= ROOM && limits::has_room(ROOM)
    }

    /// The number of a state, if all that it reaches is known.
    pub fn charted(&self, state: &[u64]) -> Option<u32> {
        self.store.find(state).filter(|&number| (number as usize) < self.closed)
    }

    /// Expands what `start` reaches, for as long as `goes_on`. After a halt the atlas is of no further use.
    pub fn chart(&mut self, source: &mut dyn Source, start: &[u64], goes_on: impl Fn() -> bool) -> Found<()> {
        let (mut batch, mut own) = (Batch::default(), Vec::new());
        self.store.insert(start)?;
        while self.graph.expanded() < self.store.len() {
            let numbers = self.graph.expanded()..self.store.len().min(self.graph.expanded() + BATCH);
            limits::poll()?;
            source.expand(self.store.states(numbers.clone()), &mut batch)?;
            if !self.has_room(4 * batch.words.len()) || batch.heads.iter().any(|head| head.status == Status::Failed) {
                return Err(Halt::Declined);
            }
            for (index, number) in numbers.enumerate() {
                own.clear();
                for edge in batch.edges(index, start.len()) {
                    own.push(self.store.insert(edge.to())?.0);
                }
                own.retain(|&target| target as usize != number);
                own.sort_unstable();
                own.dedup();
                self.graph.targets.extend_from_slice(&own);
                self.graph.bounds.push(self.graph.targets.len() as u32);
            }
            if self.graph.expanded() < self.store.len() && !goes_on() {
                return Ok(());
            }
        }
        let leads_back =
            |from: u32| self.graph.of(from).iter().all(|&to| self.graph.of(to).binary_search(&from).is_ok());
        self.is_symmetric = self.is_symmetric && (self.closed as u32..self.store.len() as u32).all(leads_back);
        self.closed = self.store.len();
        self.starts.resize(self.closed, (0, 0));
        self.sides.resize(self.closed, 0);
        Ok(())
    }

    /// The fewest moves from a charted state. A start gets a row once its searches have cost as much as one does.
    pub fn moves(&mut self, from: u32, to: &[u64]) -> Option<u32> {
        let to = self.charted(to)?;
        let (from, to) = if self.is_symmetric && self.starts[to as usize].1 != 0 { (to, from) } else { (from, to) };
        let (spent, row) = self.starts[from as usize];
        if row == 0 && spent as usize > self.graph.targets.len() / 4 {
            self.starts[from as usize] = (0, self.add_row(from).unwrap_or(0));
        }
        match self.starts[from as usize].1 {
            0 => self.search(from, to),
            row => self.rows[row as usize - 1].get(to as usize)?.checked_sub(1).map(u32::from),
        }
    }

    fn add_row(&mut self, from: u32) -> Option<u32> {
        if !self.has_room(2 * self.closed) {
            return None;
        }
        let (mut row, mut queue) = (vec![0u16; self.closed], vec![from; self.closed + 1]);
        let (mut next, mut end) = (0, 1);
        row[from as usize] = 1;
        while next < end {
            let depth = row[queue[next] as usize].checked_add(1)?;
            for &target in self.graph.of(queue[next]) {
                // Without a branch, which no processor could predict.
                let mark = &mut row[target as usize];
                let is_new = *mark == 0;
                queue[end] = target;
                end += usize::from(is_new);
                *mark |= depth * u16::from(is_new);
            }
            next += 1;
        }
        self.row_bytes += 2 * self.closed;
        self.rows.push(row.into());
        Some(self.rows.len() as u32)
    }

    /// Breadth-first, and from both ends if the graph is symmetric.
    fn search(&mut self, from: u32, to: u32) -> Option<u32> {
        if from == to {
            return Some(0);
        }
        let Atlas { graph, sides, queues, .. } = self;
        for (side, end) in [from, to].into_iter().enumerate() {
            sides[end as usize] = side as u8 + 1;
            queues[side].push(end);
        }
        let (mut next, mut moves, mut followed) = ([0, 0], 0, 0);
        let found = 'search: loop {
            let waiting = |side: usize| queues[side].len() - next[side];
            let side = usize::from(self.is_symmetric && waiting(1) < waiting(0));
            let (layer, own) = (next[side]..queues[side].len(), side as u8 + 1);
            if layer.is_empty() {
                break None;
            }
            (next[side], moves) = (layer.end, moves + 1);
            for at in layer {
                for &target in graph.of(queues[side][at]) {
                    followed += 1;
                    if sides[target as usize] == 0 {
                        sides[target as usize] = own;
                        queues[side].push(target);
                    } else if sides[target as usize] != own {
                        break 'search Some(moves);
                    }
                }
            }
        };
        queues.iter_mut().flat_map(|queue| queue.drain(..)).for_each(|number| sides[number as usize] = 0);
        self.starts[from as usize].0 += followed;
        found
    }
}
