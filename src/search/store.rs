//! Numbers states in the order in which they are first seen.

use super::{BATCH, Batch, Found, Words};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits;
use std::hint::select_unpredictable;

/// The most key bits for which a table indexed by the key is considered.
const DENSE_BITS: usize = 28;
const SEED: u64 = 0x243f_6a88_85a3_08d3;

#[derive(Clone)]
pub struct Store {
    pub words: Words,
    states: Vec<u64>,
    count: usize,
    /// Open addressing. A slot has one more than a number, in as many bits as an index, under the rest of its hash.
    hashed: Vec<u64>,
    /// One more than the number of each key. It takes over once the states fill enough of it.
    dense: Vec<u32>,
}

/// What a first look at the edges of a batch has shown.
#[derive(Default)]
pub struct Glance {
    /// The number of each edge's state, unless the edge is among the missed.
    pub numbers: Vec<u32>,
    /// The places of the edges whose states may be new, in order.
    pub missed: Vec<u32>,
}

impl Glance {
    #[inline(always)]
    fn number_each(&mut self, batch: &Batch, width: usize, number: impl Fn(&[u64]) -> u32) {
        let edges = batch.words.chunks_exact(width + 2);
        self.numbers.resize(edges.len(), 0);
        for (place, edge) in self.numbers.iter_mut().zip(edges) {
            *place = number(edge);
        }
    }

    #[inline(always)]
    fn miss_unless(&mut self, batch: &Batch, width: usize, is_found: impl Fn(&[u64], u32) -> bool) {
        self.missed.resize(self.numbers.len(), 0);
        let (places, mut missed) = (&mut self.missed[..], 0);
        for ((edge, &number), place) in batch.words.chunks_exact(width + 2).zip(&self.numbers).zip(0..) {
            places[missed] = place;
            missed += usize::from(!is_found(edge, number));
        }
        self.missed.truncate(missed);
    }
}

/// A key of one word is only scrambled, into as many of the highest bits as it has.
#[inline(always)]
pub(super) fn hash(state: &[u64], words: Words) -> u64 {
    let mix = |hash: u64, [a, b]: [u64; 2]| {
        let product = u128::from(hash ^ a) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
        (product >> 64) as u64 ^ product as u64
    };
    let (folded, spare) = match words.key_width {
        1 => (state[0], 64 - words.key_bits.clamp(2, 64)),
        width => {
            let (pairs, odd) = state[..width].as_chunks();
            (pairs.iter().copied().fold(odd.first().map_or(SEED, |&word| mix(SEED, [word, 0])), mix), 0)
        }
    };
    let once = (folded << spare).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (once ^ once >> (32 + spare / 2) << spare).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

impl Store {
    pub fn new(words: Words) -> Store {
        Store { words, states: Vec::new(), count: 0, hashed: vec![0; 32], dense: Vec::new() }
    }

    pub fn of(words: Words, states: &[u64]) -> Found<Store> {
        let mut store = Store::new(words);
        store.expect(states.len() / words.width)?;
        for some in states.chunks(BATCH * words.width) {
            store.touch(some, words.width);
            some.chunks_exact(words.width).try_for_each(|state| store.insert(state).map(drop))?;
        }
        Ok(store)
    }

    /// Makes room in an empty store for about so many states.
    pub fn expect(&mut self, count: usize) -> Found<()> {
        if count > 1 << 8 && self.words.key_bits > DENSE_BITS {
            self.hashed = limits::filled(0, (3 * count).next_power_of_two())?;
        }
        Ok(())
    }

    pub fn into_states(self) -> Vec<u64> {
        self.states
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    #[inline]
    pub fn state(&self, number: u32) -> &[u64] {
        self.states(number as usize..number as usize + 1)
    }

    #[inline]
    pub fn states(&self, numbers: std::ops::Range<usize>) -> &[u64] {
        &self.states[numbers.start * self.words.width..numbers.end * self.words.width]
    }

    /// Keeps `state` in place of the one with the same key.
    pub fn replace(&mut self, number: u32, state: &[u64]) {
        self.states[number as usize * state.len()..][..state.len()].copy_from_slice(state);
    }

    /// The state's number, or else the free slot for it.
    #[inline(always)]
    fn probe(&self, state: &[u64], hash: u64) -> Result<u32, usize> {
        let mask = self.hashed.len() - 1;
        let (mut at, holds_whole_key) =
            ((hash >> mask.leading_zeros()) as usize, self.words.key_bits <= mask.leading_zeros() as usize);
        loop {
            let slot = self.hashed[at];
            if slot == 0 {
                return Err(at);
            }
            let number = (slot as usize & mask) - 1;
            let is_same = || self.state(number as u32)[..self.words.key_width].iter().zip(state).all(|(a, b)| a == b);
            if (slot ^ hash) <= mask as u64 && (holds_whole_key || is_same()) {
                return Ok(number as u32);
            }
            at = (at + 1) & mask;
        }
    }

    #[inline]
    pub fn find(&self, state: &[u64]) -> Option<u32> {
        if !self.dense.is_empty() {
            return self.dense[state[0] as usize].checked_sub(1);
        }
        self.probe(state, hash(state, self.words)).ok()
    }

    pub fn has_any(&self, states: &[u64]) -> bool {
        self.touch(states, self.words.width);
        states.chunks_exact(self.words.width).any(|state| self.find(state).is_some())
    }

    /// The state's number, and whether it is new.
    #[inline(always)]
    pub fn insert(&mut self, state: &[u64]) -> Found<(u32, bool)> {
        let number = self.count as u32;
        if self.dense.is_empty() {
            let hash = hash(state, self.words);
            match self.probe(state, hash) {
                Ok(known) => return Ok((known, false)),
                Err(at) => self.hashed[at] = hash & !(self.hashed.len() as u64 - 1) | u64::from(number + 1),
            }
        } else {
            match &mut self.dense[state[0] as usize] {
                free @ 0 => *free = number + 1,
                known => return Ok((*known - 1, false)),
            }
        }
        self.append(state).map(|()| (number, true))
    }

    #[inline]
    fn append(&mut self, state: &[u64]) -> Found<()> {
        match state {
            &[only] => limits::push(&mut self.states, only)?,
            _ => {
                limits::reserve(&mut self.states, state.len())?;
                self.states.extend(state.iter().copied());
            }
        }
        self.count += 1;
        if self.count * 8 > self.hashed.len() * 5 && self.dense.is_empty() {
            self.grow()?;
        }
        Ok(())
    }

    /// Finds most of the known states of a batch. It has no branch to mispredict, so its cache misses overlap.
    pub fn glance(&self, batch: &Batch, glance: &mut Glance) {
        match self.words.width {
            1 => self.glance_as(Words { width: 1, key_width: 1, ..self.words }, batch, glance),
            _ => self.glance_as(self.words, batch, glance),
        }
    }

    #[inline(always)]
    fn glance_as(&self, words: Words, batch: &Batch, glance: &mut Glance) {
        let (hashed, mask) = (&self.hashed[..], self.hashed.len().wrapping_sub(1));
        if self.dense.is_empty() {
            glance.number_each(
                batch,
                words.width,
                #[inline(always)]
                |edge| {
                    let hash = hash(edge, words);
                    let at = (hash >> mask.leading_zeros()) as usize;
                    let slot =
                        select_unpredictable(hashed[at] ^ hash <= mask as u64, hashed[at], hashed[(at + 1) & mask]);
                    select_unpredictable(slot ^ hash <= mask as u64, slot as u32 & mask as u32, 0).wrapping_sub(1)
                },
            );
        } else {
            glance.number_each(batch, words.width, |edge| self.dense[edge[0] as usize].wrapping_sub(1));
        }
        if !self.dense.is_empty() || self.count == 0 || words.key_bits <= mask.leading_zeros() as usize {
            return glance.miss_unless(batch, words.width, |_, number| number != u32::MAX);
        }
        glance.miss_unless(batch, words.width, |edge, number| {
            let stored = &self.states[(number as usize).min(self.count - 1) * words.width..];
            let differences = edge[..words.key_width].iter().zip(stored).fold(0, |all, (a, b)| all | a ^ b);
            (differences == 0) & (number != u32::MAX)
        });
    }

    /// Inserts the state of each edge in turn, and leaves their numbers in `glance`.
    pub fn insert_all(&mut self, batch: &Batch, glance: &mut Glance) -> Found<()> {
        self.glance(batch, glance);
        for &place in &glance.missed {
            glance.numbers[place as usize] = self.insert(batch.edge(place, self.words.width).to())?.0;
        }
        Ok(())
    }

    /// Touches the slots that a batch will need, so that their cache misses overlap.
    #[inline]
    pub fn warm(&self, batch: &Batch) {
        self.touch(&batch.words, self.words.width + 2);
    }

    #[inline]
    fn touch(&self, rows: &[u64], stride: usize) {
        if self.hashed.len() >= 1 << 16 && rows.len() > 16 {
            let shift = (self.hashed.len() - 1).leading_zeros();
            let slots = rows.chunks_exact(stride).map(|state| hash(state, self.words) >> shift);
            std::hint::black_box(slots.fold(0, |all, at| all ^ self.hashed[at as usize]));
        }
    }

    #[cold]
    fn grow(&mut self) -> Found<()> {
        let bits = self.words.key_bits;
        if bits <= DENSE_BITS && 1 << bits <= self.count * 32 && limits::has_room(4 << bits) {
            self.dense = vec![0; 1 << bits];
            self.hashed = Vec::new();
            for (state, number) in self.states.chunks_exact(self.words.width).zip(1..) {
                self.dense[state[0] as usize] = number;
            }
            return Ok(());
        }
        if self.count >= 1 << 31 {
            return Err(Diagnostic::new(Code::TooLarge, "a search may hold at most two billion states").into());
        }
        let size = self.hashed.len() * if self.count < 1 << 14 { 4 } else { 2 };
        let old = std::mem::replace(&mut self.hashed, limits::filled(0, size)?);
        limits::use_huge_pages(self.hashed.as_ptr().cast(), 8 * size);
        let given_up = (size - old.len()) as u64;
        for slot in old.into_iter().filter(|&slot| slot != 0) {
            let mut at = (slot >> (size - 1).leading_zeros()) as usize;
            while self.hashed[at] != 0 {
                at = (at + 1) & (size - 1);
            }
            self.hashed[at] = slot & !given_up;
        }
        Ok(())
    }
}
