//! Short loops that go straight to the values that can pass their first tests. [`super::shifts`], [`super::exclusions`] and
//! [`super::masks`] each find those values for one form of test.
//!
//! Sound for the tests that come before all else that could fail in a round, and read nothing that a round changes.

use super::Mode;
use super::compiler::{Compiler, Flow};
use super::numbers::{ONE, ZERO};
use super::predicate::{is_short_move, is_straight};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::ir::{Kind, Node, Slot};
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;
use cranelift_codegen::ir::condcodes::IntCC;

const PEELED: usize = 2;
/// A loop of so many rounds is worth sieving for any test that looks something up.
const LONG: i64 = 8;

/// With the truth that lets a round go on.
pub type Test<'n> = (&'n Node, bool);

/// A loop whose rounds are the places in a static list or a range.
pub struct Sieve<'v> {
    pub slot: Slot,
    pub list: &'v Val,
    /// If the values are consecutive ints.
    first: Option<Num>,
    pub count: Num,
    /// Whether it takes only those that a set holds.
    is_set: bool,
    /// Whether it is sure to begin a round for each, as a loop over a move's parameter is.
    tries_all: bool,
}

fn looks_up(test: &Node, slot: Slot) -> bool {
    test.any(&mut |node| {
        matches!(node.kind, Kind::Field(_) | Kind::Call(Op::Index | Op::Get | Op::In | Op::IsPrime | Op::Gcd))
            && node.reads(slot)
    })
}

/// The tests and declarations with which a round begins. An element that is yielded counts as one
/// if the fold passes over all but the `telling` ones.
fn opening(body: &Node, telling: Option<bool>) -> Vec<Test<'_>> {
    let each = |tests: Vec<_>| tests.into_iter().map(|test| (test, true));
    match (&body.kind, &body.args[..], telling) {
        (Kind::If, [filter, then, otherwise], _) if otherwise.is_empty() => {
            each(filter.conjuncts()).chain(opening(then, telling)).collect()
        }
        (Kind::Attempt(_), [body], _) => {
            let parts = |node| {
                if let &Node { kind: Kind::Require, ref args, .. } = node { args[0].conjuncts() } else { vec![node] }
            };
            each(body.statements().into_iter().flat_map(parts).collect()).collect()
        }
        (Kind::Yield, [element], Some(true)) => each(element.conjuncts()).collect(),
        (Kind::Yield, [element], Some(false)) => vec![(element, false)],
        _ => Vec::new(),
    }
}

impl Compiler<'_> {
    /// Runs a loop over a short range, list or set in this way, if it has such tests. It must carry no slot that they read.
    pub fn sieved(&mut self, slot: Slot, collection: &Val, body: &Node, carried: &[Slot]) -> Flow<Option<()>> {
        let tests = opening(body, self.folds.last().and_then(|fold| fold.telling_truth()));
        let is_short = |from: &[Value]| matches!(&from[0], Value::List(list) if list.len() < 64);
        let (list, members) = match *collection {
            _ if tests.is_empty() || self.kernel.is_none() || self.retreat.is_some() => return Ok(None),
            // Such a run has to make every comparison.
            _ if self.exclusion.is_some() => return Ok(None),
            Val::Bits(universe, ref words) if let [word] = words[..] => (Val::Static(universe), word),
            _ => (collection.clone(), Num::constant(-1)),
        };
        let is_set = members.known() != Some(-1);
        let (first, count) = match list {
            Val::Static(id) if !is_short(&self.statics.values[id..=id]) => return Ok(None),
            Val::Static(id) if self.is_range(id) => (Some(self.range_parts(id).0), self.range_parts(id).1),
            Val::Static(id)
                if is_set || self.statics.values[id].size() >= LONG as usize || !is_straight(tests[0].0) =>
            {
                (None, self.size_of(id))
            }
            Val::Range(first, count) if count.range.high < 64 => (Some(first), count),
            _ => return Ok(None),
        };
        let (scope, settled) = (self.slots.clone(), self.settled.len());
        let sieve = Sieve {
            slot,
            list: &list,
            first,
            count: count.within(Interval::new(0, 63)),
            is_set,
            tries_all: !is_set && body.any(&mut |node| matches!(node.kind, Kind::Attempt(_))),
        };
        let passing = self.sift(&sieve, &tests, carried);
        self.slots = scope;
        if passing.is_err() {
            self.settled.truncate(settled);
        }
        let passing = passing?.filter(
            |_| !matches!(list, Val::Static(id) if !self.statics.rely_on("is a list under 64", &[id], is_short)),
        );
        let Some(passing) = passing else {
            self.settled.truncate(settled);
            return Ok(None);
        };
        let beyond = self.left(ONE, sieve.count);
        let all = if sieve.is_set { members } else { self.minus(beyond, ONE) };
        let passing = self.and(passing, all);
        if let [(test, true)] = tests[..]
            && matches!(body.kind, Kind::Yield)
            && self.outcome_of(test) == Some(true)
            && self.count_bits(passing)?
        {
            self.settled.truncate(settled);
            return Ok(Some(()));
        }
        let ended = self.peeled(slot, &list, body, passing).and_then(|rest| {
            self.each_bit(&[rest], carried, &mut |this, place| {
                this.slots[slot] = this.in_range(&list, place);
                this.eval(body).map(drop)
            })
        });
        self.settled.truncate(settled);
        ended.map(Some)
    }

    /// A bit for each place that has to be tried, unless no test rules any out.
    fn sift(&mut self, sieve: &Sieve, tests: &[Test], carried: &[Slot]) -> Flow<Option<Num>> {
        let &Sieve { slot, list, first, count, is_set, tries_all } = sieve;
        // The values at which a test may fail have to be tried, for the sake of the error.
        let (mut found, mut doubtful, mut sure) = (Vec::new(), ZERO, usize::MAX);
        for &(test, wanted) in tests {
            let is_steady = !carried.iter().any(|&slot| test.reads(slot));
            let has_effect =
                test.any(&mut |node| matches!(node.kind, Kind::Assign(..) | Kind::Require | Kind::Check { .. }));
            // A short loop that is not sieved is unrolled, and then makes light of a plain test.
            let is_worth_keeping = is_set || !found.is_empty() || count.range.high >= LONG && looks_up(test, slot);
            let is_run_for_all = tries_all && std::ptr::eq(test, tests[0].0) && self.takes_chances;
            let first = first.filter(|_| wanted);
            self.slots[slot] = first.map_or(Val::Boxed(ZERO), Val::Num);
            match test.kind {
                _ if !is_steady || has_effect => break,
                _ if let Some(first) = first
                    && let Some(bits) = self.not_excluded(test, slot, first)? =>
                {
                    found.push(bits)
                }
                Kind::Fold(Op::All)
                    if first.is_some()
                        && let Some(bits) = self.passing_all(test, slot, count)? =>
                {
                    found.push(bits)
                }
                _ if !is_straight(test) => {
                    if is_run_for_all && test.ty == Type::Bool {
                        found.extend(self.kept_mask(sieve, (test, wanted), true)?);
                    }
                    break;
                }
                // The loop may have no round to need it.
                Kind::Let(_) if !test.reads(slot) && self.takes_chances && !self.calls_out(&test.args[0])? => {
                    drop(self.eval(test)?)
                }
                _ if test.ty != Type::Bool => break,
                _ if first.is_some()
                    && let Some(bits) = self.passing(test, slot, count)? =>
                {
                    found.push(bits)
                }
                _ if first.is_some()
                    && let Some([bits, inside]) = self.passing_in_list(test, slot, count)? =>
                {
                    let outside =
                        found.iter().fold(self.xor(inside, Num::constant(-1)), |all, &bits| self.and(all, bits));
                    doubtful = self.or(doubtful, outside);
                    found.push(bits);
                }
                _ if is_worth_keeping && let Some(bits) = self.kept_mask(sieve, (test, wanted), is_run_for_all)? => {
                    if self.outcome_of(test).is_none() {
                        let has_failed = self.compare(IntCC::Equal, bits, Num::constant(-1));
                        let unsure = found.iter().fold(self.minus(ZERO, has_failed), |all, &bits| self.and(all, bits));
                        (doubtful, sure) = (self.or(doubtful, unsure), sure.min(self.settled.len()));
                    }
                    found.push(bits);
                }
                _ if self.is_harmless(test, slot, list)? => {}
                _ => break,
            }
        }
        // Where a row is in doubt, later tests have not ruled anything out.
        self.settled.truncate(sure);
        let passing = found.into_iter().reduce(|all, bits| self.and(all, bits));
        Ok(passing.map(|passing| self.or(passing, doubtful)))
    }

    pub fn in_range(&mut self, range: &Val, place: Num) -> Val {
        match *range {
            Val::Static(id) => Val::Pick(id, self.placed(id, place)),
            Val::Range(first, count) => {
                Val::Num(self.plus(first, place.within(Interval::new(0, count.range.high.max(1) - 1))))
            }
            _ => Val::Unset,
        }
    }

    /// A stand-in for the value at any place.
    pub fn any_of(&mut self, range: &Val) -> Val {
        let place = self.blank(&Val::Num(Num { register: None, range: Interval::new(0, 63) })).leaves()[0];
        self.in_range(range, place)
    }

    pub fn outcome_of(&self, test: &Node) -> Option<bool> {
        self.settled.iter().find(|(address, _)| *address == std::ptr::from_ref(test) as usize).map(|&(_, holds)| holds)
    }

    fn calls_out(&mut self, node: &Node) -> Flow<bool> {
        let (scope, before, mut calls) = (self.slots.clone(), self.call_outs.len(), false);
        self.aside(|this| this.eval(node).inspect(|_| calls = this.call_outs.len() > before))?;
        self.slots = scope;
        Ok(calls)
    }

    /// Whether a test is sure to give an answer for every value in the range, so that leaving it out hides no error.
    fn is_harmless(&mut self, test: &Node, slot: Slot, range: &Val) -> Flow<bool> {
        let (scope, faults) = (self.slots.clone(), self.faults);
        self.aside(|this| {
            this.slots[slot] = this.any_of(range);
            this.eval(test)
        })?;
        self.slots = scope;
        Ok(self.faults == faults)
    }

    /// Runs the first rounds of a short move's loop whether or not there are so many, since the processor cannot guess
    /// their number. Gives the bits that are left.
    fn peeled(&mut self, slot: Slot, range: &Val, body: &Node, mut rest: Num) -> Flow<Num> {
        let &Val::Static(range) = range else { return Ok(rest) };
        let attempt = match &body.args[..] {
            [_, then, otherwise] if matches!(body.kind, Kind::If) && otherwise.is_empty() => then,
            _ => body,
        };
        let is_short = matches!(attempt.kind, Kind::Attempt(_)) && is_short_move(&attempt.args[0]);
        let applies = is_short && self.kernel.as_ref().is_some_and(|kernel| kernel.options.mode == Mode::Spread);
        let Some(count @ 1..) = self.size_of(range).known().filter(|_| applies) else { return Ok(rest) };
        for _ in 0..PEELED {
            let (is_wanted, stopped) =
                (self.compare(IntCC::NotEqual, rest, ZERO), self.or(rest, Num::constant(1 << (count - 1))));
            let (place, below) = (self.lowest_bit(stopped), self.minus(rest, ONE));
            self.slots[slot] = Val::Pick(range, self.placed(range, place));
            self.kernel.iter_mut().for_each(|kernel| kernel.is_wanted = is_wanted);
            self.eval(body)?;
            self.kernel.iter_mut().for_each(|kernel| kernel.is_wanted = ONE);
            (self.slots[slot], rest) = (Val::Unset, self.and(rest, below));
        }
        Ok(rest)
    }
}
