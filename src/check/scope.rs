//! The names that are visible, as a stack.
//!
//! A function is inlined on top of its caller's names, so those declared after the function are hidden
//! for that time. Nothing can outlive its block, so what a function saw is always still on the stack.

use super::Role;
use super::space::Instance;
use crate::diagnostic::Span;
use crate::ir::Slot;
use crate::syntax::ast;
use crate::types::Type;
use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Namespace {
    Value,
    Function,
    Space,
}

pub struct Definition<'a> {
    pub name: &'a str,
    /// `None` for a name that the language supplies.
    pub span: Option<Span>,
    pub role: Role,
    pub binding: Binding<'a>,
}

pub enum Binding<'a> {
    Value { slot: Slot, in_space: bool },
    Function(&'a ast::Function),
    Space(&'a ast::Space, Vec<(Vec<Type>, Instance)>),
}

#[derive(Default)]
pub struct Scope<'a> {
    pub definitions: Vec<Definition<'a>>,
    pub hidden: Vec<Range<usize>>,
    /// The innermost block.
    pub block: Span,
    heights: HashMap<(Namespace, &'a str), Vec<usize>>,
}

impl Namespace {
    pub fn of(role: Role) -> Namespace {
        match role {
            Role::Function => Namespace::Function,
            Role::Space => Namespace::Space,
            _ => Namespace::Value,
        }
    }
}

impl<'a> Scope<'a> {
    pub fn height(&self) -> usize {
        self.definitions.len()
    }

    pub fn push(&mut self, definition: Definition<'a>) {
        self.heights.entry((Namespace::of(definition.role), definition.name)).or_default().push(self.definitions.len());
        self.definitions.push(definition);
    }

    pub fn truncate(&mut self, height: usize) {
        for definition in self.definitions.drain(height..) {
            self.heights.get_mut(&(Namespace::of(definition.role), definition.name)).and_then(Vec::pop);
        }
    }

    /// The height of the definition that `name` means here.
    pub fn find(&self, namespace: Namespace, name: &'a str) -> Option<usize> {
        let mut candidates = &self.heights.get(&(namespace, name))?[..];
        loop {
            let height = *candidates.last()?;
            let Some(range) = self.hidden.iter().find(|range| range.contains(&height)) else { return Some(height) };
            candidates = &candidates[..candidates.partition_point(|&other| other < range.start)];
        }
    }

    pub fn visible(&self, namespace: Namespace) -> impl Iterator<Item = &'a str> {
        let names = self.definitions.iter().map(|definition| definition.name);
        names.filter(move |name| self.find(namespace, name).is_some())
    }
}
