//! The `let` members of a space.
//!
//! Each is lowered with the space, so that it sees the parameters, but runs in the main program, once for
//! each question. To the space its names are then captures like any other.

use super::Checker;
use super::scope::Binding;
use super::space::Instance;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{Kind, Node, Slot, SlotInfo};
use crate::syntax::ast::{Domain, Expr, Pattern};
use std::collections::{BTreeSet, HashMap};

/// Code over the slots of a space, and the slots that it fills for the space to read.
#[derive(Default)]
pub struct Derived {
    code: Vec<Node>,
    pub slots: Vec<Slot>,
}

impl<'a> Checker<'a> {
    /// `state` holds the state variables that are declared so far.
    pub(super) fn derive(
        &mut self,
        pattern: &'a Pattern,
        domain: Option<&'a Domain>,
        value: &'a Expr,
        state: &BTreeSet<Slot>,
    ) {
        let (height, mut code) = (self.scope.height(), Vec::new());
        self.let_(false, pattern, domain, value, &mut code);
        for read in code.iter().flat_map(|statement| statement.reads_of(state)) {
            let error = Diagnostic::new(Code::Misplaced, "a `let` of a space cannot depend on a state variable");
            self.report(error.at(read).help("put the `let` in a move, or write a `fn` above the space"));
        }
        let Some(space) = &mut self.open_space else { return };
        space.derived.code.extend(code);
        for definition in &self.scope.definitions[height..] {
            if let Binding::Value { slot, .. } = definition.binding {
                space.derived.slots.push(slot);
            }
        }
    }

    /// The values of all the captures of a space, given those of its parameters. Appends to `lets` what they need.
    pub(super) fn captures(
        &mut self,
        instance: &Instance,
        mut arguments: Vec<Node>,
        span: Span,
        lets: &mut Vec<Node>,
    ) -> Vec<Node> {
        let Instance { space, derived, outer } = instance;
        self.spend(outer.len() + derived.code.iter().map(Node::size).sum::<usize>(), span);
        if !derived.code.is_empty() {
            let copies = space.captures.iter().rev().zip(outer.iter().rev());
            let mut moved: HashMap<Slot, Slot> = copies.map(|(&copy, &original)| (copy, original)).collect();
            let mut place = |slot: Slot, slots: &mut Vec<SlotInfo>| {
                *moved.entry(slot).or_insert_with(|| {
                    slots.push(space.slots[slot].clone());
                    slots.len() - 1
                })
            };
            for (argument, &parameter) in arguments.iter_mut().zip(&space.captures) {
                let (slot, span) = (place(parameter, &mut self.slots), argument.span);
                let value = std::mem::replace(argument, self.read_slot(slot, span));
                lets.push(Node::statement(Kind::Let(slot), vec![value], span));
            }
            for mut statement in derived.code.iter().cloned() {
                statement.renumber(&mut |slot| place(slot, &mut self.slots));
                lets.push(statement);
            }
            for &slot in &derived.slots {
                let slot = place(slot, &mut self.slots);
                arguments.push(self.read_slot(slot, span));
            }
        }
        arguments.extend(outer.iter().map(|&slot| self.read_slot(slot, span)));
        arguments
    }
}
