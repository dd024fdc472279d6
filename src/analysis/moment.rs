//! What is known at one moment of a move, and what a test adds to that.

use super::bounds::{Bounds, Interval};
use super::masks::BitTest;
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;

#[derive(Clone)]
pub struct Moment<'a> {
    pub slots: Vec<Bounds>,
    /// How far each state variable has moved.
    pub changes: Vec<Interval>,
    /// An element, a set's slot, and whether the one is in the other. Or a mask, an int's slot, and whether they meet.
    /// Or an index, the slot of a list of bools, and the bool that is there.
    pub memberships: Vec<(Node, Slot, bool)>,
    /// A slot, an int variable, and how far the one is above what the other was before the move.
    pub leads: Vec<(Slot, usize, Interval)>,
    /// A sum, a product or the like, and where it lies.
    pub limits: Vec<(Node, Interval)>,
    pub space: &'a Space,
}

/// A sum in which the ends of the ints stand for no bound, since a difference of two ints may lie beyond them.
fn shifted(a: Interval, b: Interval) -> Interval {
    let end = |a: i64, b: i64, open: i64| a.checked_add(b).filter(|_| a != open && b != open).unwrap_or(open);
    Interval::new(end(a.low, b.low, i64::MIN), end(a.high, b.high, i64::MAX))
}

impl Moment<'_> {
    pub fn learn(&mut self, test: &Node, holds: bool) {
        match (&test.kind, &test.args[..]) {
            (Kind::Call(Op::Not), [inner]) => self.learn(inner, !holds),
            (Kind::If, [a, b, otherwise]) if holds && otherwise.value().is_some_and(|value| !value.is_true()) => {
                self.learn(a, true);
                self.learn(b, true);
            }
            (Kind::Call(Op::In), [element, set]) => {
                self.memberships.extend(set.slot().map(|set| (element.clone(), set, holds)))
            }
            (Kind::Call(Op::Index), [flags, place]) => {
                self.memberships.extend(flags.slot().map(|flags| (place.clone(), flags, holds)))
            }
            _ if let Some(BitTest { word, mask, wants_any }) = BitTest::of(test) => {
                self.memberships.extend(word.slot().map(|word| (mask, word, wants_any == holds)))
            }
            _ if let Some((low, high, gap)) = test.ordered(holds) => {
                high.slot().inspect(|&slot| self.note_lead(slot, low, Interval::new(gap, i64::MAX)));
                low.slot().inspect(|&slot| self.note_lead(slot, high, Interval::new(i64::MIN, -gap)));
            }
            _ => {}
        }
    }

    /// How far an int is above what a variable was before the move.
    pub fn lead(&self, node: &Node, variable: usize) -> Interval {
        let size = |node: &Node| {
            node.value()
                .map(Bounds::of)
                .or(node.slot().map(|slot| self.slots[slot].clone()))
                .map_or(Interval::ALL, |bounds| bounds.interval())
        };
        match (&node.kind, &node.args[..]) {
            (Kind::Read(slot), _) if self.space.variable_at(*slot) == Some(variable) => self.changes[variable],
            (Kind::Read(slot), _) => {
                let known = self.leads.iter().filter(|lead| (lead.0, lead.1) == (*slot, variable));
                known.fold(Interval::ALL, |all, lead| all.meet(lead.2).unwrap_or(all))
            }
            (Kind::Call(Op::Add), [a, b]) => match self.lead(a, variable) {
                Interval::ALL => shifted(self.lead(b, variable), size(a)),
                lead => shifted(lead, size(b)),
            },
            (Kind::Call(Op::Subtract), [a, b]) if size(b).low > i64::MIN => {
                shifted(self.lead(a, variable), size(b).apply(Op::Negate, size(b)))
            }
            _ => Interval::ALL,
        }
    }

    /// Notes that a slot is `by` above an int.
    pub fn note_lead(&mut self, slot: Slot, base: &Node, by: Interval) {
        for variable in (0..self.changes.len())
            .filter(|&variable| self.space.variables[variable].ty == Type::Int && base.ty == Type::Int)
        {
            let lead = shifted(self.lead(base, variable), by);
            self.leads.extend((lead != Interval::ALL).then_some((slot, variable, lead)));
        }
    }

    /// Notes that an int lies in an interval.
    pub fn limit(&mut self, node: &Node, limit: Interval) {
        match node.kind {
            Kind::Read(slot) => {
                self.slots[slot].interval().meet(limit).inspect(|&both| self.slots[slot] = Bounds::Number(both));
            }
            Kind::Call(_) => self.limits.push((node.clone(), limit)),
            _ => {}
        }
    }

    /// The bounds of a node, within all that has been noted of it.
    pub fn limited(&self, node: &Node, bounds: Bounds) -> Bounds {
        let limits = self.limits.iter().filter(|(other, _)| other.is_same(node));
        limits.fold(bounds, |bounds, (_, limit)| bounds.interval().meet(*limit).map_or(bounds, Bounds::Number))
    }

    pub fn forget(&mut self, slot: Slot) {
        self.limits.retain(|(node, _)| !node.reads(slot));
        self.leads.retain(|lead| lead.0 != slot);
        self.memberships.retain(|(element, set, _)| *set != slot && !element.reads(slot));
    }
}
