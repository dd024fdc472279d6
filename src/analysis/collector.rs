//! Spaces that collect elements in a set, or spend them from one.
//!
//! Holds when a move either leaves the set alone, or tests one element and is proved to change the size by exactly
//! one. Apart from that the code may read only the set's size, or compare it with the whole of its domain. What a
//! move does then depends on nothing but the other variables, the size, and whether its element is still to be had.
//! The set may be written as an int's bits, or as a list of bools.

use super::bounds::Interval;
use super::effects::Facts;
use super::given::is_given;
use super::masks::{BitTest, flips_tested_bit};
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::types::Type;

pub struct Collector {
    pub set: usize,
    pub grows: bool,
    /// Whether a move, and not just the goal, reads the size.
    pub moves_read_size: bool,
    /// Whether the goal, or what it pays, reads another variable.
    pub goal_reads_place: bool,
    /// What the set is compared with. Each must turn out to be empty or the whole domain.
    pub compared: Vec<Node>,
}

pub fn collector(space: &Space, facts: &Facts) -> Option<Collector> {
    let sets = (0..space.variables.len().min(facts.changes.first()?.len())).filter(|&set| {
        matches!(space.variables[set].ty, Type::Set(_) | Type::Int) || space.variables[set].ty == Type::list(Type::Bool)
    });
    sets.flat_map(|set| [(set, true), (set, false)]).find_map(|(set, grows)| {
        let (slot, mut compared, mut moves_read_size) = (space.variables[set].slot, Vec::new(), false);
        for (each, changes) in space.moves.iter().zip(&facts.changes) {
            let [reads, sizes, tests, updates] = uses(space, &each.code, slot, &mut compared);
            let change = if grows { updates as i64 } else { -(updates as i64) };
            let assigns = each.code.count(|node| matches!(node.kind, Kind::Assign(target, _) if target == slot));
            let is_simple = updates <= 1 && [tests, assigns] == [updates; 2] && reads == sizes + tests + updates;
            let is_exact = match space.variables[set].ty {
                Type::Int => updates == 0 || flips_tested_bit(&each.code, slot, grows),
                _ => changes[set] == Interval::point(change),
            };
            (is_simple && is_exact).then_some(())?;
            moves_read_size |= sizes > 0;
        }
        let mut members = space.members().map(|(_, member)| uses(space, member, slot, &mut compared));
        let is_changed = space.moves.iter().any(|each| each.code.assigns(slot));
        let holds = members.all(|[reads, sizes, ..]| reads == sizes) && !space.tracks_spent && is_changed;
        let reads_place =
            |member: &Node| space.variables.iter().any(|other| other.slot != slot && member.reads(other.slot));
        let goal_reads_place = space.members().any(|(_, member)| reads_place(member));
        holds.then_some(Collector { set, grows, moves_read_size, goal_reads_place, compared })
    })
}

/// How often the set is read: in all, for its size, to find an element, and to add or remove one.
fn uses(space: &Space, code: &Node, set: Slot, compared: &mut Vec<Node>) -> [usize; 4] {
    let (mut counts, is_set) = ([0; 4], |node: &Node| node.slot() == Some(set));
    let (is_mask, has_flags) = (space.slots[set].ty == Type::Int, matches!(space.slots[set].ty, Type::List(_)));
    code.walk(&mut |node| match (&node.kind, &node.args[..]) {
        _ if is_set(node) => counts[0] += 1,
        (Kind::Call(Op::Size | Op::Popcount), [only]) if is_set(only) => counts[1] += 1,
        (Kind::Fold(Op::All | Op::Any | Op::Count), [each]) if has_flags && yields_flags(each, set) => counts[1] += 1,
        (Kind::Call(Op::In), [_, flags]) if has_flags && is_set(flags) => counts[1] += 1,
        (Kind::Call(Op::Index), [flags, _]) if has_flags && is_set(flags) => counts[2] += 1,
        // Unlike other updates, this one does not read the list.
        (Kind::Assign(slot, _), [flag, _]) if has_flags && *slot == set && flag.value().is_some() => {
            counts[0] += 1;
            counts[3] += 1;
        }
        _ if BitTest::of(node).is_some_and(|test| is_set(test.word)) => counts[2] += 1,
        (Kind::Call(Op::Equal | Op::NotEqual), [own, other] | [other, own])
            if is_set(own) && is_given(space, other) =>
        {
            counts[1] += 1;
            compared.push(other.clone());
        }
        (Kind::Call(Op::In | Op::Difference), [_, within]) | (Kind::For(_), [within, _])
            if is_set(within) && !has_flags =>
        {
            counts[2] += 1
        }
        (Kind::Assign(slot, _), _)
            if *slot == set
                && (is_mask || matches!(node.updates_in_place(), Some(Op::Insert | Op::Remove)))
                && !has_flags =>
        {
            counts[3] += 1
        }
        _ => {}
    });
    counts
}

/// Whether a loop only yields each of the flags, or the opposite of each.
fn yields_flags(each: &Node, flags: Slot) -> bool {
    let (&Kind::For(flag), [list, body]) = (&each.kind, &each.args[..]) else { return false };
    let [Node { kind: Kind::Yield, args, .. }] = body.statements()[..] else { return false };
    list.slot() == Some(flags) && args[0].without_not().0.slot() == Some(flag)
}
