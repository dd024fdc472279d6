//! Spaces that collect elements in a set, or spend them from one.
//!
//! Holds when a move either leaves the set alone, or tests one element and is proved to change the size by exactly
//! one. Apart from that the code may read only the set's size, or compare it with the whole of its domain. What a
//! move does then depends on nothing but the other variables, the size, and whether its element is still to be had.

use super::bounds::Interval;
use super::effects::Facts;
use super::given::is_given;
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
    let sets = (0..space.variables.len().min(facts.changes.first()?.len()))
        .filter(|&set| matches!(space.variables[set].ty, Type::Set(_)));
    sets.flat_map(|set| [(set, true), (set, false)]).find_map(|(set, grows)| {
        let (slot, mut compared, mut moves_read_size) = (space.variables[set].slot, Vec::new(), false);
        for (each, changes) in space.moves.iter().zip(&facts.changes) {
            let [reads, sizes, tests, updates] = uses(space, &each.code, slot, &mut compared);
            let change = if grows { updates as i64 } else { -(updates as i64) };
            let assigns = each.code.count(|node| matches!(node.kind, Kind::Assign(target, _) if target == slot));
            let is_simple = updates <= 1 && [tests, assigns] == [updates; 2] && reads == sizes + tests + updates;
            (is_simple && changes[set] == Interval::point(change)).then_some(())?;
            moves_read_size |= sizes > 0;
        }
        let mut members = space.members().map(|(_, member)| uses(space, member, slot, &mut compared));
        let holds = members.all(|[reads, sizes, ..]| reads == sizes) && !space.tracks_spent;
        let reads_place =
            |member: &Node| space.variables.iter().any(|other| other.slot != slot && member.reads(other.slot));
        let goal_reads_place = space.members().any(|(_, member)| reads_place(member));
        holds.then_some(Collector { set, grows, moves_read_size, goal_reads_place, compared })
    })
}

/// How often the set is read: in all, for its size, to find an element, and to add or remove one.
fn uses(space: &Space, code: &Node, set: Slot, compared: &mut Vec<Node>) -> [usize; 4] {
    let (mut counts, is_set) = ([0; 4], |node: &Node| node.slot() == Some(set));
    code.walk(&mut |node| match (&node.kind, &node.args[..]) {
        _ if is_set(node) => counts[0] += 1,
        (Kind::Call(Op::Size), [only]) if is_set(only) => counts[1] += 1,
        (Kind::Call(Op::Equal | Op::NotEqual), [own, other] | [other, own])
            if is_set(own) && is_given(space, other) =>
        {
            counts[1] += 1;
            compared.push(other.clone());
        }
        (Kind::Call(Op::In | Op::Difference), [_, within]) | (Kind::For(_), [within, _]) if is_set(within) => {
            counts[2] += 1
        }
        (Kind::Assign(slot, _), _)
            if *slot == set && matches!(node.updates_in_place(), Some(Op::Insert | Op::Remove)) =>
        {
            counts[3] += 1
        }
        _ => {}
    });
    counts
}
