//! The memo of one question, kept for the next that differs only in its starts.
//!
//! Sound because a state's worth depends on nothing but the moves, the members and the domains. All is forgotten as soon
//! as a capture that those read changes, or the packing does.

use super::lock;
use super::query::{Level, Query};
use crate::ir::Space;
use crate::layout::Layout;
use crate::limits;
use crate::search::Found;
use crate::search::memo::{Aim, Memo, Solved};
use crate::value::Value;
use std::sync::{Arc, MutexGuard};

/// Memos are kept while they have no more states than so many bits can number, and memory has room for as many again.
const KEPT_BITS: usize = 22;
const STATE_BYTES: usize = 64;
/// A memo takes about as long as filling a table so many times.
const OFTEN: usize = 16;

pub struct Recall {
    captures_read: Vec<usize>,
    last: Option<(Aim, Arc<[Value]>, Arc<Layout>)>,
    /// How many questions in a row have been alike.
    asked: usize,
    /// Each with the threshold of its worths, and whether they count moves.
    memos: Vec<((Option<i64>, bool), Solved)>,
}

impl Recall {
    pub fn new(space: &Space) -> Recall {
        let domains = space.variables.iter().flat_map(|variable| variable.domain.expressions());
        Recall {
            captures_read: space.captures_read(space.code().chain(domains)),
            last: None,
            asked: 0,
            memos: Vec::new(),
        }
    }
}

impl Query<'_> {
    /// Whether the starts read a capture that nothing else does.
    pub(super) fn may_recall(&self) -> bool {
        self.level == Level::Fast
            && !self.is_narrowed()
            && !self.is_limited()
            && !self.shared.settings.stats
            // That is promised only of the states that one question reaches.
            && !self.bound.variant.uses.same
            && lock(&self.bound.variant.recall).captures_read.len() < self.bound.captures.len()
    }

    fn recall(&self, aim: Aim) -> Option<MutexGuard<'_, Recall>> {
        let (mut recall, bound) = (self.may_recall().then(|| lock(&self.bound.variant.recall))?, &self.bound);
        let is_alike = |(other, captures, layout): &(Aim, Arc<[Value]>, Arc<Layout>)| {
            *other == aim
                && Arc::ptr_eq(layout, &bound.packing.layout)
                && recall.captures_read.iter().all(|&at| captures[at].is_surely(&bound.captures[at]))
        };
        if !recall.last.as_ref().is_some_and(is_alike) {
            (recall.last, recall.asked) = (Some((aim, bound.captures.clone(), bound.packing.layout.clone())), 0);
            recall.memos.clear();
        }
        Some(recall)
    }

    /// Counts this question. Gives whether so many have been alike that one memo for all beats a table for each.
    pub(super) fn is_asked_often(&self, aim: Aim) -> bool {
        let (Some(mut recall), bits) = (self.recall(aim), self.bound.layout().shape.key_bits) else { return false };
        recall.asked += 1;
        recall.asked > if self.shared.settings.eager { 2 } else { OFTEN }
            && bits <= KEPT_BITS
            && limits::has_room(STATE_BYTES << bits)
    }

    /// Solves with what earlier questions have left in the memo.
    pub(super) fn recalling<T>(&self, mut memo: Memo, solve: impl Fn(&mut Memo) -> Found<T>) -> Found<T> {
        let kind = (memo.threshold, self.needs_route());
        if let Some(mut recall) = self.recall(memo.aim)
            && let Some((_, solved)) = recall.memos.extract_if(.., |(other, _)| *other == kind).next()
        {
            memo.solved = solved;
        }
        let answer = solve(&mut memo)?;
        if let Some(mut recall) = self.recall(memo.aim).filter(|recall| recall.asked > 1) {
            recall.memos.push((kind, memo.solved));
            let states: usize = recall.memos.iter().map(|(_, solved)| solved.states()).sum();
            if states > 1 << KEPT_BITS || !limits::has_room(STATE_BYTES * states) {
                recall.memos.clear();
            }
        }
        Ok(answer)
    }
}
