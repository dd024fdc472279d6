//! Sets as bits. A set's universe is an ascending static list that holds every element that it could have.

use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::val::{Num, Val, element_of};
use crate::analysis::Interval;
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::Block;
use cranelift_codegen::ir::condcodes::IntCC;
use std::collections::BTreeSet;

/// The largest universe that is made for a set that is no state variable.
const LARGEST_UNIVERSE: usize = 512;

/// A number that is worked out from a set and a universe.
type OfSet = Box<dyn Fn(&Value, &Value) -> Option<Value> + Send + Sync>;

fn mask_word(set: &Value, universe: &Value, word: usize) -> Option<Value> {
    let ranks = set.iter().map(|member| universe.list().rank(&member));
    let bits = ranks.flatten().filter(|rank| rank / 64 == word).fold(0, |bits, rank| bits | 1 << (rank % 64));
    Some(Value::Int(bits))
}

impl Compiler<'_> {
    /// A universe that holds both.
    pub fn common_universe(&mut self, a: Id, b: Id) -> Flow<Id> {
        let covers = |from: &[Value]| {
            from[1].size() <= from[0].size() && from[1].iter().all(|member| from[0].list().rank(&member).is_some())
        };
        match () {
            _ if a == b || self.statics.rely_on("covers", &[a, b], covers) => Ok(a),
            _ if self.statics.rely_on("covers", &[b, a], covers) => Ok(b),
            _ => self.derived("union", &[a, b], |from| {
                let members: BTreeSet<Value> = from.iter().flat_map(Value::iter).collect();
                Some(List::packed(members.into_iter().collect()).into())
            }),
        }
    }

    /// How many words a set over this universe takes, if it is small enough.
    pub fn words_for(&mut self, universe: Id) -> Option<usize> {
        let words = self.statics.values[universe].size().div_ceil(64).max(1);
        let fits = move |from: &[Value]| from[0].size() <= 64 * words;
        (words <= LARGEST_UNIVERSE / 64 && self.statics.rely_on(&format!("fits {words}"), &[universe], fits))
            .then_some(words)
    }

    /// A universe that holds a value.
    pub fn universe_round(&mut self, value: &Val, ty: &Type) -> Flow<Option<Id>> {
        if let Some(id) = self.as_static(value, ty) {
            return self.derived("alone", &[id], |from| Some(List::packed(from.to_vec()).into())).map(Some);
        }
        let Some((table, _)) = self.as_pick(value, ty)? else { return Ok(None) };
        if self.statics.values[table].size() > 64 * LARGEST_UNIVERSE {
            return Ok(None);
        }
        self.distinct(table).map(Some)
    }

    /// A universe that holds a set's elements.
    pub fn universe_of(&mut self, set: &Val, ty: &Type) -> Flow<Option<Id>> {
        match set {
            Val::Bits(universe, _) => Ok(Some(*universe)),
            Val::Static(id) if self.statics.values[*id].size() <= 16 * LARGEST_UNIVERSE => self.distinct(*id).map(Some),
            Val::Pick(..) => match self.open(set, ty)?.0 {
                Val::Slice(flat, ..) => self.distinct(flat).map(Some),
                _ => Ok(None),
            },
            _ => Ok(None),
        }
    }

    /// A universe for both sets, and its size in words.
    pub fn shared_universe(&mut self, a: &Val, b: &Val, ty: &Type) -> Flow<Option<(Id, usize)>> {
        let (Some(x), Some(y)) = (self.universe_of(a, ty)?, self.universe_of(b, ty)?) else { return Ok(None) };
        let (x, y) = if matches!(b, Val::Bits(..)) && !matches!(a, Val::Bits(..)) { (y, x) } else { (x, y) };
        let universe = self.common_universe(x, y)?;
        let own = [a, b].into_iter().find_map(|set| {
            if let Val::Bits(own, words) = set
                && *own == universe
            {
                Some(words.len())
            } else {
                None
            }
        });
        Ok(own.or_else(|| self.words_for(universe)).map(|words| (universe, words)))
    }

    /// A collection's bits over a universe. An element outside it leads to `stray`, or with none is left out.
    pub fn bits(&mut self, set: &Val, ty: &Type, universe: Id, words: usize, stray: Option<Block>) -> Flow<Vec<Num>> {
        let is_inside = |set: &Value, universe: &Value| {
            Some(Value::Bool(set.iter().all(|member| universe.list().rank(&member).is_some())))
        };
        let answer = |this: &mut Self, name: &str, f: OfSet| match set {
            Val::Pick(table, index) => {
                let image = this.image(name, *table, &[universe], move |set, others| {
                    f(&(!set.is_none()).then_some(set)?, &others[0])
                })?;
                this.entry(image, *index)
            }
            Val::Static(id) => {
                let word = this.derived(name, &[*id, universe], move |from| f(&from[0], &from[1]))?;
                Ok(this.static_word(word, 0, Interval::ALL))
            }
            _ => this.fail(),
        };
        match set {
            Val::Bits(own, bits) if *own == universe => {
                Ok(bits.iter().copied().chain(std::iter::repeat(ZERO)).take(words).collect())
            }
            Val::Static(_) | Val::Pick(..) => {
                if let Some(stray) = stray {
                    let is_inside = answer(self, "is inside", Box::new(is_inside))?;
                    self.guard(is_inside, stray)?;
                }
                (0..words)
                    .map(|word| {
                        answer(
                            self,
                            &format!("bits {word}"),
                            Box::new(move |set, universe| mask_word(set, universe, word)),
                        )
                    })
                    .collect()
            }
            Val::Bits(own, bits)
                if words == 1
                    && let Some(shift) = self.shift_between(*own, universe) =>
            {
                Ok(vec![self.left(bits[0], shift.into())])
            }
            _ => {
                let (bits, element): (Vec<_>, _) = ((0..words).map(|_| self.variable(ZERO)).collect(), element_of(ty));
                self.each(set, ty, &[], 8, &mut |this, member| {
                    let (place, is_there) = this.locate(universe, &member, &element)?;
                    stray.map_or(Ok(()), |stray| this.guard(is_there, stray))?;
                    let is_there = if stray.is_some() { ONE } else { is_there };
                    for (&variable, bit) in bits.iter().zip(this.single_bit(place, is_there, words)) {
                        let before = this.get(variable, Interval::ALL);
                        let after = this.or(before, bit);
                        this.set(variable, after);
                    }
                    Ok(())
                })?;
                Ok(bits.into_iter().map(|variable| self.get(variable, Interval::ALL)).collect())
            }
        }
    }

    /// Where a fixed universe starts in another of which it is an unbroken stretch.
    fn shift_between(&self, part: Id, whole: Id) -> Option<usize> {
        let [part, whole] = [part, whole].map(|id| self.statics.is_fixed(id).then(|| self.statics.values[id].list()));
        let (part, whole) = (part?, whole?);
        let first = part.iter().next().map_or(Some(0), |least| whole.rank(&least))?;
        part.iter().eq(whole.iter().skip(first).take(part.len())).then_some(first)
    }

    /// The words of the set of just the element at `place`, or of none unless `is_there`.
    fn single_bit(&mut self, place: Num, is_there: Num, words: usize) -> Vec<Num> {
        let (bit, word) = (self.left(is_there, place), self.right(place, Num::constant(6)));
        let in_word = |index: usize| {
            let is_here = if words == 1 { ONE } else { self.compare(IntCC::Equal, word, index.into()) };
            self.choose(is_here, bit, ZERO)
        };
        (0..words).map(in_word).collect()
    }

    pub fn has_bit(&mut self, universe: Id, bits: &[Num], member: &Val, ty: &Type) -> Flow<Num> {
        if let (&[word], &Val::Pick(table, index), false) = (bits, member, ty.is_scalar())
            && self.statics.is_fixed(table)
            && self.statics.is_fixed(universe)
        {
            let masks = self.image("masks", table, &[universe], |member, others| {
                Some(Value::Int(others[0].list().rank(&member).map_or(0, |rank| 1 << rank)))
            })?;
            let mask = self.entry(masks, index)?;
            let held = self.and(word, mask);
            return Ok(self.any_bit(&[held]));
        }
        let (place, is_there) = self.locate(universe, member, ty)?;
        let number = self.right(place, Num::constant(6));
        let word = bits.iter().enumerate().skip(1).fold(bits[0], |found, (index, &word)| {
            let is_here = self.compare(IntCC::Equal, number, index.into());
            self.choose(is_here, word, found)
        });
        let shifted = self.right(word, place);
        Ok(self.and(shifted, is_there))
    }

    /// Adds an element, going to `stray` if the universe lacks it; with no `stray`, removes one.
    pub fn with_bit(&mut self, universe: Id, bits: &[Num], member: &Val, ty: &Type, stray: Option<Block>) -> Flow {
        let (place, is_there) = self.locate(universe, member, ty)?;
        let is_unsure = match stray {
            Some(stray) if stray == self.refusal() && self.life.is_some() => self.require(is_there)?,
            Some(stray) => self.guard(is_there, stray).map(|()| false)?,
            None => true,
        };
        let single = self.single_bit(place, if is_unsure { is_there } else { ONE }, bits.len());
        let words = bits
            .iter()
            .zip(single)
            .map(|(&word, bit)| if stray.is_some() { self.or(word, bit) } else { self.and_not(word, bit) });
        Ok(Val::Bits(universe, words.collect()))
    }

    /// A set with one more element, in a universe that is widened to hold it, if there is a small one.
    pub fn inserted(&mut self, set: &Val, member: &Val, ty: &Type) -> Flow<Option<Val>> {
        let Some(round) = self.universe_round(member, &element_of(ty))? else { return Ok(None) };
        let own =
            if matches!(set, Val::Items(items) if items.is_empty()) { Some(round) } else { self.universe_of(set, ty)? };
        let Some(own) = own else { return Ok(None) };
        let universe = self.common_universe(own, round)?;
        let Some(words) = self.words_for(universe) else { return Ok(None) };
        let bits = self.bits(set, ty, universe, words, None)?;
        let fault = self.fault();
        self.with_bit(universe, &bits, member, &element_of(ty), Some(fault)).map(Some)
    }

    pub fn any_bit(&mut self, words: &[Num]) -> Num {
        let all = words.iter().fold(ZERO, |all, &word| self.or(all, word));
        self.compare(IntCC::NotEqual, all, ZERO)
    }

    pub fn differ(&mut self, a: &[Num], b: &[Num]) -> Num {
        let differences: Vec<Num> = a.iter().zip(b).map(|(&x, &y)| self.xor(x, y)).collect();
        self.any_bit(&differences)
    }

    /// An operator on two sets, if they have a small universe.
    pub fn set_operator(&mut self, op: Op, a: &Val, b: &Val, ty: &Type) -> Flow<Option<Val>> {
        let swaps = match op {
            Op::Intersection => !matches!(a, Val::Bits(..)) || self.is_of_state(b) && !self.is_of_state(a),
            Op::Equal => self.is_of_state(a),
            _ => matches!(op, Op::Superset | Op::ProperSuperset),
        };
        let (a, b) = if swaps { (b, a) } else { (a, b) };
        if let (Op::Subset | Op::Superset | Op::Equal, Val::Bits(universe, words)) = (op, b)
            && self.is_of_state(b)
            && !self.is_of_state(a)
            && matches!(a, Val::Bits(..) | Val::Pick(..) | Val::Static(_))
        {
            return self.within_universe(op, a, (*universe, words), ty).map(|truth| Some(Val::Num(truth)));
        }
        // What lies outside the first set's universe cannot matter to these.
        let own = match (op, a) {
            (Op::Difference | Op::Intersection | Op::Subset | Op::Superset, Val::Bits(universe, words)) => {
                Some((*universe, words.len()))
            }
            _ => None,
        };
        let Some((universe, words)) = own.map_or_else(|| self.shared_universe(a, b, ty), |own| Ok(Some(own)))? else {
            return Ok(None);
        };
        let (a, b) = (self.bits(a, ty, universe, words, None)?, self.bits(b, ty, universe, words, None)?);
        let mut pairwise = |f: fn(&mut Self, Num, Num) -> Num| -> Vec<Num> {
            a.iter().zip(&b).map(|(&a, &b)| f(self, a, b)).collect()
        };
        let set = |words: Vec<Num>| Val::Bits(universe, words.into());
        Ok(Some(match op {
            Op::Union => set(pairwise(Self::or)),
            Op::Intersection => set(pairwise(Self::and)),
            Op::Toggle => set(pairwise(Self::xor)),
            Op::Difference => set(pairwise(Self::and_not)),
            Op::Less if words == 1 => Val::Num(self.comes_first(a[0], b[0])),
            Op::Less => return Ok(None),
            _ => {
                let (differing, extra) = (pairwise(Self::xor), pairwise(Self::and_not));
                let (differs, exceeds) = (self.any_bit(&differing), self.any_bit(&extra));
                Val::Num(match op {
                    Op::Equal => self.not(differs),
                    Op::Subset | Op::Superset => self.not(exceeds),
                    _ => self.compare(IntCC::SignedGreaterThan, differs, exceeds),
                })
            }
        }))
    }

    /// Whether a set has the universe of one of the state's. That tends to be the larger set, and so keeps its form.
    fn is_of_state(&self, set: &Val) -> bool {
        matches!((set, &self.kernel), (Val::Bits(universe, _), Some(kernel)) if kernel.universes.contains(universe))
    }

    /// Whether a set equals another, or else is a subset of it. It is neither if it leaves the other's universe.
    fn within_universe(&mut self, op: Op, set: &Val, (universe, other): (Id, &[Num]), ty: &Type) -> Flow<Num> {
        self.decide(ZERO, |this, _, after| {
            let bits = this.bits(set, ty, universe, other.len(), Some(after))?;
            let mismatch = if op == Op::Equal { Self::xor } else { Self::and_not };
            let wrong: Vec<Num> = bits.iter().zip(other).map(|(&a, &b)| mismatch(this, a, b)).collect();
            let is_wrong = this.any_bit(&wrong);
            Ok(this.not(is_wrong))
        })
    }

    /// Dictionary order. The set that has the first differing element comes first, unless the other ends there.
    fn comes_first(&mut self, a: Num, b: Num) -> Num {
        let differing = self.xor(a, b);
        let negated = self.minus(ZERO, differing);
        let first = self.and(differing, negated);
        let (is_in_a, onward) = (self.and(a, first), self.minus(ZERO, first));
        let (rest_of_a, rest_of_b) = (self.and(a, onward), self.and(b, onward));
        let (b_goes_on, a_ends) = (self.compare(IntCC::NotEqual, rest_of_b, ZERO), self.not(rest_of_a));
        let unless_in_a = self.and(a_ends, b_goes_on);
        self.choose(is_in_a, b_goes_on, unless_in_a)
    }
}
