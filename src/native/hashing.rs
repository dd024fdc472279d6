//! Finds a string, a short list or a far-flung number in a static list, by a hash table that is made beforehand.
//!
//! Values are packed as a state would be. Each lies in one of two slots, so that a look-up needs no branch.
//! Where members fill enough of all that could be packed, an index with a bit for each takes the place of the slots.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Num, Stored, Val};
use crate::analysis::Interval;
use crate::layout::{Codec, Layout, Shape};
use crate::library::Op;
use crate::limits;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::condcodes::IntCC;

const MOST_WORDS: usize = 8;
const MOST_MEMBERS: usize = 1 << 22;
/// How sparse an index may be.
const WORDS_PER_MEMBER: usize = 64;
const FACTORS: [u64; 2] = [0x9e37_79b9_7f4a_7c15, 0xd6e8_feb8_6659_fd93];
/// Where in a hash each of the two slots is read.
const SHIFTS: [i64; 2] = [38, 12];

fn slots_of(key: &[u64], mask: usize) -> [usize; 2] {
    let hash = key.iter().fold(0, |hash: u64, word| {
        let product = (hash ^ word).wrapping_mul(FACTORS[0]);
        (product ^ product >> 32).wrapping_mul(FACTORS[1])
    });
    SHIFTS.map(|by| (hash >> by) as usize & mask)
}

/// The words of each member, and then one more than its rank. A member that does not fit the codec is left out.
fn packed(members: &List, codec: &Codec) -> Option<Vec<u64>> {
    let (layout, mut rows) =
        (Layout::new(Shape::new(vec![codec.clone()], &[vec![0]], 1).into(), Vec::new()), Vec::new());
    (members.len() <= MOST_MEMBERS).then_some(())?;
    for (member, rank) in members.iter().zip(1..) {
        if layout.encode(&[member], &mut rows).is_ok() {
            limits::push(&mut rows, rank).ok()?;
        }
    }
    Some(rows)
}

/// For each 32 keys, a bit for each that is a member, under how many lesser keys are. Then come the members' ranks, in the
/// order of their keys.
fn index(members: &List, codec: &Codec) -> Option<Vec<i64>> {
    let words = (1usize << codec.bits()).div_ceil(32);
    (words <= (WORDS_PER_MEMBER * members.len()).max(256)).then_some(())?;
    let (rows, mut index) = (packed(members, codec)?, limits::filled(0i64, words + members.len() + 1).ok()?);
    let rows = rows.as_chunks::<2>().0;
    rows.iter().for_each(|&[key, _]| index[key as usize / 32] |= 1 << (key % 32));
    index[..words].iter_mut().fold(0, |before, word| (before + i64::from(word.count_ones()), *word |= before << 32).0);
    for &[key, mark] in rows {
        let word = index[key as usize / 32];
        index[words + (word >> 32) as usize + (word & ((1 << (key % 32)) - 1)).count_ones() as usize] = mark as i64 - 1;
    }
    Some(index)
}

/// A slot is a row of [`packed`].
fn table(members: &List, codec: &Codec) -> Option<Vec<u64>> {
    let (width, mut rows) = (codec.bits().div_ceil(64).max(1), packed(members, codec)?);
    let filled = |size: usize| {
        let mut table = limits::filled(0, size * (width + 1)).ok()?;
        for row in rows.chunks_exact_mut(width + 1) {
            let (mut homeless, mut slot) = (row.to_vec(), slots_of(&row[..width], size - 1)[0]);
            // Each takes its slot, and whatever was there moves to its other one.
            (0..200).find(|_| {
                table[slot * (width + 1)..][..=width].swap_with_slice(&mut homeless);
                slot ^= slots_of(&homeless[..width], size - 1).into_iter().fold(0, |both, one| both ^ one);
                homeless[width] == 0
            })?;
        }
        Some(table)
    };
    [3, 6, 12].map(|room| (room * members.len()).next_power_of_two()).into_iter().find_map(filled)
}

impl Compiler<'_> {
    fn rank_by_index(&mut self, universe: Id, codec: &Codec, value: &Val, ty: &Type) -> Flow<Option<Num>> {
        let (packing, mut key) = (codec.clone(), [ZERO]);
        let make = move |from: &[Value]| Some(List::Ints(index(from[0].list(), &packing)?).into());
        let Some(index) = self.statics.guess(&format!("index {codec:?}"), universe, make) else { return Ok(None) };
        self.encode(codec, 0, value, ty, &mut key)?;
        let (number, bit) = (
            self.extract(key[0], Num::constant(5), codec.bits().saturating_sub(5)),
            self.and(key[0], Num::constant(31)),
        );
        let word = self.read_column(index, number, 8, Interval::NATURAL);
        let (is_there, own) = (self.extract(word, bit, 1), self.left(ONE, bit));
        let below = self.minus(own, ONE);
        let lesser = self.and(word, below);
        let (here, before) = (self.popcount(lesser), self.right(word, Num::constant(32)));
        let order = self.plus(before, here);
        // A key that is no member goes to one place, which stays in the cache.
        let order = self.choose(is_there, order, ZERO);
        let (place, ranks) =
            (self.plus(order, (1usize << codec.bits()).div_ceil(32).into()), self.size_of(universe).range.high);
        let rank = self.read_column(index, place, 8, Interval::new(0, ranks.max(1) - 1));
        Ok(Some(self.choose(is_there, rank, Num::constant(-1))))
    }

    /// The same for a list that may be far longer than any member, of which only so much has to be packed.
    fn rank_of_long_list(&mut self, universe: Id, value: &Val, ty: &Type) -> Flow<Option<Num>> {
        let (Val::Slice(.., length) | Val::Stored(Stored { length, .. })) = *value else { return Ok(None) };
        let longest = |members: &Value| members.iter().map(|member| member.size()).max().unwrap_or(0);
        let most = longest(&self.statics.values[universe]);
        if !matches!(ty, Type::List(_))
            || length.range.high <= most as i64
            || !self
                .statics
                .bet_on(&format!("has no more than {most}"), universe, move |members| longest(members) <= most)
        {
            return Ok(None);
        }
        let (kept, fits) = (
            self.extreme(Op::Min, length, most.into()).within(Interval::NATURAL),
            self.compare(IntCC::SignedLessThanOrEqual, length, most.into()),
        );
        let start = match value.clone() {
            Val::Stored(list) => Val::Stored(Stored { length: kept, room: None, ..list }),
            Val::Slice(list, first, _) => Val::Slice(list, first, kept),
            other => other,
        };
        let rank = self.rank_by_hash(universe, &start, ty)?;
        Ok(rank.map(|rank| self.choose(fits, rank, Num::constant(-1))))
    }

    /// A value's place in a static list with no repeats, or -1.
    pub fn rank_by_hash(&mut self, universe: Id, value: &Val, ty: &Type) -> Flow<Option<Num>> {
        if let Some(rank) = self.rank_of_long_list(universe, value, ty)? {
            return Ok(Some(rank));
        }
        let Some(codec) = self.codec_of(value, ty)?.filter(|codec| codec.bits() <= 64 * MOST_WORDS) else {
            return Ok(None);
        };
        if codec.bits() < 32
            && let Some(rank) = self.rank_by_index(universe, &codec, value, ty)?
        {
            return Ok(Some(rank));
        }
        let (width, packing) = (codec.bits().div_ceil(64).max(1), codec.clone());
        let slots = self.statics.derive(&format!("hashed {codec:?}"), &[universe], move |from| {
            Some(List::Ints(table(from[0].list(), &packing)?.into_iter().map(|word| word as i64).collect()).into())
        });
        let Some(slots) = slots else { return Ok(None) };
        let mask = self
            .derived("last slot", &[slots], move |from| Some(Value::Int((from[0].size() / (width + 1)) as i64 - 1)))?;
        let (mut key, mask) = (vec![ZERO; width], self.static_word(mask, 0, Interval::new(0, 1 << 26)));
        self.encode(&codec, 0, value, ty, &mut key)?;
        let hash = key.iter().fold(ZERO, |hash, &word| {
            let mixed = self.xor(hash, word);
            let product = self.times(mixed, Num::constant(FACTORS[0] as i64));
            let high = self.right(product, Num::constant(32));
            let folded = self.xor(product, high);
            self.times(folded, Num::constant(FACTORS[1] as i64))
        });
        let (base, ranks) =
            (self.static_word(slots, 0, Interval::ALL), Interval::new(0, self.size_of(universe).range.high));
        let mark = SHIFTS.into_iter().fold(ZERO, |mark, by| {
            let half = self.right(hash, Num::constant(by));
            let slot = self.and(half, mask);
            let offset = self.times(slot, (8 * (width + 1)).into());
            let address = self.plus(base, offset);
            let stored: Vec<Num> = (0..width).map(|word| self.load(address, 8 * word, 8, Interval::ALL)).collect();
            let (differs, own) = (self.differ(&key, &stored), self.load(address, 8 * width, 8, ranks));
            let own = self.choose(differs, ZERO, own);
            self.or(mark, own).within(ranks)
        });
        Ok(Some(self.minus(mark, Num::constant(1))))
    }
}
