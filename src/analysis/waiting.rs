//! Where `assume better` may be true only because the better state can turn into the worse, by waiting or by throwing
//! something away. Dropping the worse one would then cut the very path that the claim rests on.
//!
//! That takes a way back to a state that is otherwise the same, which is free unless `spent` is compared. If there may
//! be one, three signs count: a move that does nothing else, a test that the worse state may pass alone, and a cost that
//! may be lower for it. A cost that reads only `spent` is no sign, since a timetable is what the claim is for.

use super::{Facts, Interval};
use crate::ir::{Kind, Node, Slot, Space};

/// `rule` has the compared variables, each with whether high is better.
pub fn may_wait_for_worse(space: &Space, facts: &Facts, rule: &[(usize, bool)]) -> bool {
    let is_compared = |variable: usize| rule.iter().any(|&(other, _)| other == variable);
    let (visible, progress) = (space.visible().len(), &facts.progress);
    let moves_on = !progress.variables.is_empty()
        && !progress.may_stay
        && progress.variables.iter().all(|&(variable, _)| !is_compared(variable));
    let is_timed = space.tracks_spent && is_compared(visible);
    if moves_on || (facts.cost.low > 0 && !is_timed) {
        return false;
    }
    let only_worsens = |(code, changes): (&Node, &Vec<Interval>)| {
        let mut gains = rule.iter().filter(|(variable, _)| *variable < visible).map(|&(variable, high)| {
            let change = changes[variable];
            (change != Interval::ALL).then(|| if high { change.low } else { change.high.saturating_neg() })
        });
        (0..visible).all(|variable| is_compared(variable) || !code.assigns(space.variables[variable].slot))
            && if is_timed {
                gains.all(|gain| gain.is_none_or(|gain| gain <= 0))
            } else {
                gains.flatten().any(|gain| gain < 0)
            }
    };
    let favours_worse =
        |test: &Node| rule.iter().any(|&(variable, high)| !is_monotone(test, space.variables[variable].slot, high));
    let mut shows_favour = |node: &Node| match (&node.kind, &node.args[..]) {
        (Kind::Require, [test]) => favours_worse(test),
        (Kind::If, [test, then, _]) => {
            then.any(&mut |inner| matches!(inner.kind, Kind::Attempt(_))) && favours_worse(test)
        }
        (&Kind::Assign(slot, _), [cost]) if slot == space.cost => {
            rule.iter().any(|&(variable, _)| variable < visible && cost.reads(space.variables[variable].slot))
        }
        _ => false,
    };
    let mut moves = space.moves.iter().map(|each| &each.code);
    moves.clone().zip(&facts.changes).any(only_worsens)
        || moves.any(|code| code.any(&mut shows_favour))
        || space.goal.as_ref().is_some_and(favours_worse)
}

/// Whether a test that holds surely does so too with more in a slot, or unless `high` with less.
fn is_monotone(test: &Node, slot: Slot, high: bool) -> bool {
    let rates = [(slot, if high { 1 } else { -1 })];
    test.conjuncts().into_iter().filter(|part| part.reads(slot)).all(|part| {
        let (inner, holds) = part.without_not();
        let slopes = inner.ordered(holds).and_then(|(low, high, _)| low.slope(&rates).zip(high.slope(&rates)));
        slopes.is_some_and(|(low, high)| low <= high)
    })
}
