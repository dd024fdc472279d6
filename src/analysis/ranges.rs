//! Where the ints, and the elements of the sets of ints, that have no bounded domain will stay.
//!
//! Sound by induction along a path: each range holds the starts, and what any move leaves if it begins within them all.
//! That of a set holds after every assignment, since native code refuses any other element at once.

use super::bounds::{Bounds, Interval, Summaries};
use super::effects::Run;
use super::moment::Moment;
use crate::ir::{Kind, Node, Space};
use crate::library::Op;
use crate::types::Type;
use crate::value::Value;

/// A range is given up at an end that still moves after so many rounds. An int that gains bits needs two.
const PATIENT_ROUNDS: usize = 2;

/// The variables for which it is worth asking.
pub fn unbounded(space: &Space) -> Vec<usize> {
    // With a constant for its other end, the domain is known exactly.
    let is_endless = |range: &Node| {
        let Some([first, last]) = range.call_of(Op::Through) else { return false };
        first.value().is_some() && last.value().and_then(Value::scalar) == Some(i64::MAX)
    };
    let is_unbounded = |&variable: &usize| {
        let (ty, ends) =
            (&space.variables[variable].ty, Vec::from_iter(space.variables[variable].domain.expressions()));
        (*ty == Type::Int || *ty == Type::Set(Type::Int.into())) && ends.into_iter().all(is_endless)
    };
    (0..space.visible().len()).filter(is_unbounded).collect()
}

/// Those of the `variables` that have a range with two ends, each with that. It lies within the domain.
pub fn ranges(
    space: &Space,
    variables: &[usize],
    captures: &[Value],
    summaries: &mut Summaries,
) -> Vec<(usize, Interval)> {
    let (mut run, mut moment) = Run::new(space, Some(captures), summaries);
    run.reads_limits = true;
    let is_set = |variable: usize| space.variables[variable].ty != Type::Int;
    let range_of = |run: &mut Run, variable: usize, bounds: &Bounds| match if is_set(variable) {
        run.summaries.element(bounds)
    } else {
        bounds.clone()
    } {
        Bounds::Nothing => None,
        numbers => Some(numbers.interval()),
    };
    let hull = |a: Option<Interval>, b: Option<Interval>| a.into_iter().chain(b).reduce(Interval::hull);
    let declared = |&variable: &usize| range_of(&mut run, variable, &moment.slots[space.variables[variable].slot]);
    let (declared, mut starts): (Vec<_>, _) = (variables.iter().map(declared).collect(), Vec::new());
    for &variable in variables {
        let start = run.eval(&space.variables[variable].start, &mut moment);
        let start = if space.variables[variable].any { run.summaries.element(&start) } else { start };
        starts.push(range_of(&mut run, variable, &start));
    }
    let mut assumed = starts.clone();
    for round in 0.. {
        for (&variable, range) in variables.iter().zip(&assumed) {
            let numbers = range.map_or(Bounds::Nothing, Bounds::Number);
            moment.slots[space.variables[variable].slot] =
                if is_set(variable) { Bounds::Each(numbers.into()) } else { numbers };
        }
        let left = run.outcomes(&moment);
        let found: Vec<_> = variables
            .iter()
            .zip(&starts)
            .map(|(&variable, &start)| hull(start, range_of(&mut run, variable, &left[variable])))
            .collect();
        if found.iter().zip(&assumed).all(|(&found, &assumed)| hull(found, assumed) == assumed) {
            assumed = found;
            break;
        }
        for (range, found) in assumed.iter_mut().zip(found) {
            *range = match (*range, found) {
                (Some(range), Some(found)) if round >= PATIENT_ROUNDS => Some(range.widened(found)),
                _ => hull(*range, found),
            };
        }
    }
    let rounded = |((&variable, range), declared): ((&usize, Option<Interval>), Option<Interval>)| {
        let Interval { low, high } = range.filter(|range| range.low > i64::MIN && range.high < i64::MAX)?;
        // From 0, it is more likely to suit other cases too, and may be a set's bits.
        let low = if low.saturating_mul(2) <= high { low.min(0) } else { low };
        Some((variable, Interval::new(low, high).meet(declared?)?))
    };
    variables.iter().zip(assumed).zip(declared).filter_map(rounded).collect()
}

impl Run<'_> {
    /// Notes where a comparison puts the ints on each side of it.
    pub(super) fn learn_limits(&mut self, test: &Node, holds: bool, moment: &mut Moment) {
        match (&test.kind, &test.args[..]) {
            (Kind::Call(Op::Not), [inner]) => self.learn_limits(inner, !holds, moment),
            (Kind::If, _) if holds && let ref all @ [_, _, ..] = test.conjuncts()[..] => {
                all.iter().for_each(|test| self.learn_limits(test, true, moment))
            }
            (Kind::Call(Op::In), [member, all])
                if holds && member.ty == Type::Int && matches!(all.ty, Type::List(_) | Type::Set(_)) =>
            {
                let all = self.eval(all, moment);
                moment.limit(member, self.summaries.element(&all).interval());
            }
            _ if let Some((low, high, gap)) = test.ordered(holds) => {
                let (least, most) = (self.eval(low, moment).interval().low, self.eval(high, moment).interval().high);
                moment.limit(
                    low,
                    Interval::new(i64::MIN, if most == i64::MAX { most } else { most.saturating_sub(gap) }),
                );
                moment.limit(
                    high,
                    Interval::new(if least == i64::MIN { least } else { least.saturating_add(gap) }, i64::MAX),
                );
            }
            _ => {}
        }
    }
}
