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

/// So many starts are searched from at once, one in each bit of a word.
const BLOCK: usize = 64;

pub struct Atlas {
    store: Store,
    graph: Links,
    /// Whether each link has one that leads back, as far as `closed`.
    is_symmetric: bool,
    /// The states below this number reach only one another.
    closed: usize,
    /// For each block of starts: how many links their searches have followed, and their rows once they have them.
    /// Those hold one more than each state's depth from each start, or 0.
    blocks: Vec<(usize, Vec<[u16; BLOCK]>)>,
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
        let (blocks, sides, queues) = Default::default();
        let (store, graph) = (Store::new(words), Links { bounds: vec![0], targets: Vec::new() });
        Atlas { store, graph, is_symmetric: true, closed: 0, blocks, row_bytes: 0, sides, queues }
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
        let before = std::mem::replace(&mut self.closed, self.store.len());
        // The rows of the last block lack its new starts.
        self.blocks.truncate(before / BLOCK);
        self.blocks.resize(self.closed.div_ceil(BLOCK), (0, Vec::new()));
        self.sides.resize(self.closed, 0);
        Ok(())
    }

    /// The fewest moves from a charted state. A block gets its rows once its searches have cost about as much.
    pub fn moves(&mut self, from: u32, to: &[u64]) -> Option<u32> {
        let to = self.charted(to)?;
        let (from, to) =
            if self.is_symmetric && !self.blocks[to as usize / BLOCK].1.is_empty() { (to, from) } else { (from, to) };
        let block = from as usize / BLOCK;
        if self.blocks[block].0 > 2 * self.graph.targets.len() {
            self.blocks[block] = (0, self.rows(block * BLOCK).unwrap_or_default());
        }
        match &self.blocks[block].1[..] {
            [] => self.search(from, to),
            rows => rows.get(to as usize)?[from as usize % BLOCK].checked_sub(1).map(u32::from),
        }
    }

    fn rows(&mut self, first: usize) -> Option<Vec<[u16; BLOCK]>> {
        self.has_room(2 * BLOCK * self.closed).then_some(())?;
        let (mut rows, mut seen, mut arriving) =
            (vec![[0; BLOCK]; self.closed], vec![0u64; self.closed], vec![0; self.closed]);
        let mut level: Vec<(u32, u64)> =
            (first..self.closed.min(first + BLOCK)).map(|start| (start as u32, 1 << (start - first))).collect();
        let (mut touched, mut depth) = (vec![0; self.closed + 1], 0u16);
        while !level.is_empty() {
            let mut count = 0;
            depth = depth.checked_add(1)?;
            for (number, mut starts) in level.drain(..) {
                seen[number as usize] |= starts;
                for &target in self.graph.of(number) {
                    // Without a branch, which no processor could predict.
                    touched[count] = target;
                    count += usize::from(arriving[target as usize] == 0);
                    arriving[target as usize] |= starts;
                }
                while starts != 0 {
                    rows[number as usize][starts.trailing_zeros() as usize] = depth;
                    starts &= starts - 1;
                }
            }
            let new = |&number: &u32| (number, std::mem::take(&mut arriving[number as usize]) & !seen[number as usize]);
            level.extend(touched[..count].iter().map(new).filter(|&(_, starts)| starts != 0));
        }
        self.row_bytes += 2 * BLOCK * self.closed;
        Some(rows)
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
        self.blocks[from as usize / BLOCK].0 += followed;
        found
    }
}
