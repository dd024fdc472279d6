//! A set of short keys. It holds the keys themselves, so that a look-up goes to one place in memory.

use super::store::hash;
use super::{Found, Words};
use crate::limits;

const SLOTS: usize = 7;
/// The table grows when its buckets hold more than this on average.
const FULLEST: usize = 4;
const ONES: u64 = 0x0001_0101_0101_0101;
/// How far ahead of the look-ups their buckets are fetched.
const LEAD: usize = 16;

/// Keys that do not fit go to the next bucket.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Bucket<const WIDTH: usize> {
    /// A byte of each key's hash, never 0, under a byte that counts the keys.
    tags: u64,
    keys: [[u64; WIDTH]; SLOTS],
}

pub struct Seen<const WIDTH: usize> {
    buckets: Vec<Bucket<WIDTH>>,
    count: usize,
    hashes: Vec<u64>,
}

fn hash_of<const WIDTH: usize>(key: &[u64]) -> u64 {
    hash(key, Words::whole(WIDTH))
}

fn tag_of(hash: u64) -> u64 {
    ((hash >> 24) & 0xff).max(1)
}

impl<const WIDTH: usize> Bucket<WIDTH> {
    const EMPTY: Self = Bucket { tags: 0, keys: [[0; WIDTH]; SLOTS] };

    fn len(&self) -> usize {
        (self.tags >> 56) as usize
    }

    /// The lowest bit, if any, lies in the byte of the first key with this tag.
    #[inline(always)]
    fn matches(&self, hash: u64) -> u64 {
        let differences = self.tags ^ (tag_of(hash) * ONES);
        differences.wrapping_sub(ONES) & !differences & ONES << 7
    }

    /// The bucket must have room.
    #[inline(always)]
    fn push_if(&mut self, is_new: bool, key: [u64; WIDTH], hash: u64) {
        let place = self.len();
        self.keys[place] = key;
        self.tags += u64::from(is_new).wrapping_neg() & (1 << 56 | tag_of(hash) << (8 * place));
    }

    #[inline(always)]
    fn fetch(&self) {
        #[cfg(target_arch = "x86_64")]
        for line in (0..size_of::<Self>()).step_by(64) {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: a prefetch is only a hint, and every x86-64 processor has it.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(self).cast::<i8>().wrapping_add(line)) }
        }
    }
}

impl<const WIDTH: usize> Seen<WIDTH> {
    pub fn new() -> Self {
        Seen { buckets: vec![Bucket::EMPTY; 16], count: 0, hashes: Vec::new() }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    /// Adds the key at the start of each row of `stride` words. Appends the first `width` words of those that are new.
    #[inline(always)]
    pub fn sift(&mut self, rows: &[u64], stride: usize, width: usize, out: &mut Vec<u64>) -> Found<()> {
        let (rows, before) = (rows.chunks_exact(stride), out.len());
        while self.count + rows.len() > FULLEST * self.buckets.len() {
            self.grow()?;
        }
        limits::reserve(out, rows.len() * width)?;
        out.resize(before + rows.len() * width, 0);
        self.hashes.clear();
        self.hashes.extend(rows.clone().map(hash_of::<WIDTH>));
        self.hashes.extend([0; LEAD]);
        let (buckets, fresh, mut added) = (&mut self.buckets[..], &mut out[before..], 0);
        let shift = (buckets.len() - 1).leading_zeros();
        self.hashes[..LEAD].iter().for_each(|hash| buckets[(hash >> shift) as usize].fetch());
        for ((row, &hash), later) in rows.zip(&self.hashes).zip(&self.hashes[LEAD..]) {
            buckets[(later >> shift) as usize].fetch();
            let is_new = insert(buckets, std::array::from_fn(|word| row[word]), hash, (hash >> shift) as usize);
            fresh[added * width..][..width].iter_mut().zip(row).for_each(|(place, &word)| *place = word);
            added += usize::from(is_new);
        }
        self.count += added;
        out.truncate(before + added * width);
        Ok(())
    }

    /// Whether it has the key of any of these states of `width` words.
    pub fn has_any(&mut self, states: &[u64], width: usize) -> bool {
        let (shift, states) = ((self.buckets.len() - 1).leading_zeros(), states.chunks_exact(width));
        self.hashes.clear();
        self.hashes.extend(states.clone().map(hash_of::<WIDTH>));
        self.hashes.iter().for_each(|hash| self.buckets[(hash >> shift) as usize].fetch());
        states.zip(&self.hashes).any(|(state, &hash)| {
            let mut at = (hash >> shift) as usize;
            loop {
                let bucket = &self.buckets[at];
                if bucket.matches(hash) != 0 && bucket.keys[..bucket.len()].iter().any(|key| key[..] == state[..WIDTH])
                {
                    return true;
                }
                if bucket.len() < SLOTS {
                    return false;
                }
                at = (at + 1) & (self.buckets.len() - 1);
            }
        })
    }

    #[cold]
    fn grow(&mut self) -> Found<()> {
        let size = self.buckets.len() * if self.buckets.len() < 1 << 14 { 4 } else { 2 };
        let mut buckets = Vec::new();
        limits::reserve(&mut buckets, size)?;

        buckets.resize(size, Bucket::EMPTY);
        for key in self.buckets.iter().flat_map(|bucket| &bucket.keys[..bucket.len()]) {
            let hash = hash_of::<WIDTH>(key);
            let mut at = (hash >> (size - 1).leading_zeros()) as usize;
            while buckets[at].len() == SLOTS {
                at = (at + 1) & (size - 1);
            }
            buckets[at].push_if(true, *key, hash);
        }
        self.buckets = buckets;
        Ok(())
    }
}

/// Gives whether the key is new. That is hard to guess, so no branch depends on it.
#[inline(always)]
fn insert<const WIDTH: usize>(buckets: &mut [Bucket<WIDTH>], key: [u64; WIDTH], hash: u64, at: usize) -> bool {
    let bucket = &mut buckets[at];
    let matches = bucket.matches(hash);
    let first = &bucket.keys[(matches | 1 << (8 * SLOTS - 1)).trailing_zeros() as usize / 8];
    let differs = first.iter().zip(key).fold(0, |all, (a, b)| all | a ^ b);
    let doubts = std::hint::select_unpredictable(matches == 0, 0, differs) | u64::from(bucket.len() >= SLOTS);
    if std::hint::black_box(doubts) != 0 {
        return insert_slowly(buckets, key, hash, at);
    }
    bucket.push_if(matches == 0, key, hash);
    matches == 0
}

#[inline(never)]
fn insert_slowly<const WIDTH: usize>(
    buckets: &mut [Bucket<WIDTH>],
    key: [u64; WIDTH],
    hash: u64,
    mut at: usize,
) -> bool {
    loop {
        let bucket = &mut buckets[at];
        if bucket.keys[..bucket.len()].contains(&key) {
            return false;
        }
        if bucket.len() < SLOTS {
            bucket.push_if(true, key, hash);
            return true;
        }
        at = (at + 1) & (buckets.len() - 1);
    }
}
