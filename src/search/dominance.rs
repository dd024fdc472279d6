//! Drops a state when another that is no worse was reached at no worse a cost.
//!
//! Sound for the cost of a best path, given a true `assume better` or an inferred resource. It can change which
//! path wins a tie, so it is not used when a route is read.

use super::{Found, Store, Words};
use crate::layout::Field;
use crate::limits;

#[derive(Debug, Clone)]
pub struct Dominance {
    /// The ints that are compared, each with whether high is better.
    pub fields: Vec<(Field, bool)>,
    pub words: Words,
}

impl Dominance {
    /// How many words of the key are left without the compared fields, and how many bits.
    fn rest_size(&self) -> (usize, usize) {
        let is_compared = |word: usize| self.fields.iter().any(|(field, _)| field.at == 64 * word && field.bits == 64);
        let width = (1..self.words.key_width).rfind(|&word| !is_compared(word)).map_or(1, |last| last + 1);
        (width, self.words.key_bits.min(64 * width))
    }

    /// A store for what [`Dominance::rest`] gives.
    pub fn groups(&self) -> Store {
        let (width, key_bits) = self.rest_size();
        Store::new(Words { width, key_width: width, key_bits })
    }

    /// Sets `out`, which starts empty, to the state's key without the compared fields.
    #[inline]
    pub fn rest(&self, state: &[u64], out: &mut Vec<u64>) {
        if out.is_empty() {
            out.resize(self.rest_size().0, 0);
        }
        for (index, (place, &word)) in out.iter_mut().zip(state).enumerate() {
            let here = self.fields.iter().filter(|(field, _)| field.at / 64 == index);
            *place = here.fold(word, |word, (field, _)| word & !(field.mask() << (field.at % 64)));
        }
    }

    /// The compared fields, turned so that low is better.
    #[inline]
    pub fn scores(&self, state: &[u64]) -> impl Iterator<Item = u64> + Clone {
        self.fields.iter().map(|(field, high)| if *high { !field.read(state) } else { field.read(state) })
    }
}

/// The states that nothing has beaten so far, for a search that meets states in order of cost.
pub struct Front<'a> {
    rule: &'a Dominance,
    groups: Store,
    /// With one field, each group's best score; with more, its unbeaten scores.
    best: Vec<u64>,
    unbeaten: Vec<Vec<u64>>,
    rest: Vec<u64>,
}

impl<'a> Front<'a> {
    pub fn new(rule: &'a Dominance) -> Front<'a> {
        let groups = rule.groups();
        Front { rule, groups, best: Vec::new(), unbeaten: Vec::new(), rest: Vec::new() }
    }

    /// Whether nothing has beaten a state since it was admitted, where one int is compared.
    pub fn is_best(&mut self, state: &[u64]) -> bool {
        self.rule.rest(state, &mut self.rest);
        self.groups.find(&self.rest).is_none_or(|group| self.rule.scores(state).eq([self.best[group as usize]]))
    }

    /// Whether no earlier state is as good, in which case this one is remembered.
    pub fn admit(&mut self, state: &[u64]) -> Found<bool> {
        self.rule.rest(state, &mut self.rest);
        let (group, is_new) = self.groups.insert(&self.rest)?;
        let mut scores = self.rule.scores(state);
        if self.rule.fields.len() == 1 {
            let score = scores.next().unwrap_or(0);
            if is_new {
                limits::push(&mut self.best, score)?;
            }
            let best = &mut self.best[group as usize];
            return Ok(score < std::mem::replace(best, score.min(*best)) || is_new);
        }
        if is_new {
            limits::push(&mut self.unbeaten, Vec::new())?;
        }
        let kept = &mut self.unbeaten[group as usize];
        // Only the latest are tried, so that a long front does not make the search quadratic.
        let mut recent = kept.rchunks_exact(self.rule.fields.len()).take(256);
        let is_beaten = recent.any(|other| other.iter().zip(scores.clone()).all(|(other, own)| *other <= own));
        if !is_beaten {
            kept.extend(scores);
        }
        Ok(!is_beaten)
    }
}
