//! Declares names, gives them slots, and reads them.

use super::scope::{Binding, Definition, Namespace};
use super::{Checker, Declaration, Meaning, Owner, Role, advice, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::ir::{Kind, Node, Slot, SlotInfo};
use crate::library;
use crate::syntax::ast::{Name, Pattern};
use crate::types::Type;
use std::collections::HashMap;

impl<'a> Checker<'a> {
    /// Runs `lower` in the block at `span`.
    pub(super) fn scoped<T>(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> T) -> T {
        let height = self.scope.height();
        let outer = std::mem::replace(&mut self.scope.block, span);
        let lowered = lower(self);
        self.check_unused(height);
        self.scope.truncate(height);
        self.scope.block = outer;
        lowered
    }

    pub(super) fn slots(&mut self) -> &mut Vec<SlotInfo> {
        self.open_space.as_mut().map_or(&mut self.slots, |space| &mut space.slots)
    }

    pub(super) fn new_slot(&mut self, name: &str, ty: Type, span: Span, mutable: bool) -> Slot {
        self.slots().push(SlotInfo { name: name.into(), ty, span, mutable });
        self.slots().len() - 1
    }

    pub(super) fn read_slot(&mut self, slot: Slot, span: Span) -> Node {
        Node::read(slot, self.slots()[slot].ty.clone(), span)
    }

    /// Binds `value` to a fresh slot, and gives the node that reads it.
    pub(super) fn temporary(&mut self, value: Node, ty: Type, lets: &mut Vec<Node>) -> Node {
        let span = value.span;
        let slot = self.new_slot("_", ty, span, false);
        lets.push(Node::statement(Kind::Let(slot), vec![value], span));
        self.read_slot(slot, span)
    }

    /// A node with the same value that can be copied without repeating any work.
    pub(super) fn reusable(&mut self, value: Node, lets: &mut Vec<Node>) -> Node {
        match value.kind {
            Kind::Const(_) | Kind::Read(_) => value,
            _ => {
                let ty = value.ty.clone();
                self.temporary(value, ty, lets)
            }
        }
    }

    pub(super) fn define(&mut self, name: &'a Name, role: Role, ty: Type, binding: Binding<'a>) {
        let block = self.scope.block;
        let declaration = || Declaration { name: name.text.clone(), role, ty, block, is_read: false };
        self.symbols.declarations.entry(name.span).or_insert_with(declaration);
        self.scope.push(Definition { name: &name.text, span: Some(name.span), role, binding });
    }

    pub(super) fn declare(&mut self, name: &'a Name, role: Role, mut ty: Type) -> Slot {
        if name.text == "cost" && matches!(self.context.owner, Owner::Member | Owner::Move) {
            let error = Diagnostic::new(Code::Duplicate, "in a space, `cost` is the cost of a move").at(name.span);
            self.report(error.help("choose another name; to set what a move costs, write `cost = …` in it"));
            ty = Type::Error;
        }
        let mutable = matches!(role, Role::Var | Role::State);
        if mutable && let Some(hint) = self.hints.get(&self.hint_key(name.span)) {
            ty = ty.completed_by(hint);
        }
        let slot = self.new_slot(&name.text, ty.clone(), name.span, mutable);
        if name.text != "_" {
            self.define(name, role, ty, Binding::Value { slot, in_space: self.open_space.is_some() });
        }
        slot
    }

    /// Makes one of the language's own variables visible.
    pub(super) fn supply(&mut self, name: &'static str, role: Role, slot: Slot) {
        let binding = Binding::Value { slot, in_space: self.open_space.is_some() };
        self.scope.push(Definition { name, span: None, role, binding });
    }

    pub(super) fn hint_key(&self, declaration: Span) -> (Span, Vec<Span>) {
        (declaration, self.calls.iter().map(|call| call.span).collect())
    }

    /// Pairs each name of a pattern with its part of `value`.
    pub(super) fn destructure(
        &mut self,
        pattern: &'a Pattern,
        value: Node,
        lets: &mut Vec<Node>,
    ) -> Vec<(&'a Name, Node)> {
        let (parts, span) = match pattern {
            Pattern::Name(name) => return vec![(name, value)],
            Pattern::Tuple(parts, span) => (parts, *span),
        };
        self.spend(parts.len(), span);
        let values = self.split(value, parts.len(), span, lets);
        parts.iter().zip(values).flat_map(|(part, value)| self.destructure(part, value, lets)).collect()
    }

    /// The parts of a tuple, of which the pattern at `span` expects `count`.
    pub(super) fn split(&mut self, value: Node, count: usize, span: Span, lets: &mut Vec<Node>) -> Vec<Node> {
        let types = match &value.ty {
            Type::Tuple(types) if types.len() == count => types.to_vec(),
            vague if vague.is_vague() => vec![vague.clone(); count],
            other => {
                let message = format!("this pattern needs a tuple of {}", plural(count, "part"));
                let error = Diagnostic::new(Code::TypeMismatch, message)
                    .at(span)
                    .label(value.span, format!("this gives `{other}`"));
                self.report(error.help(match other {
                    Type::Tuple(_) => "give each part a name, or `_` to discard it",
                    Type::Record(_) => "bind the record to one name, and read its fields with `.`",
                    Type::Optional(_) => advice::UNWRAP,
                    _ => "only a tuple can be taken apart; bind this to one name",
                }));
                vec![Type::Error; count]
            }
        };
        let whole = self.reusable(value, lets);
        let field = |(index, ty)| Node::new(Kind::Field(index), vec![whole.clone()], ty, whole.span);
        types.into_iter().enumerate().map(field).collect()
    }

    /// Declares the names of a pattern, and appends the statements that fill them from `value`.
    pub(super) fn bind(&mut self, pattern: &'a Pattern, role: Role, value: Node, lets: &mut Vec<Node>) {
        let parts = self.destructure(pattern, value, lets);
        self.refuse_repeats(parts.iter().map(|(name, _)| *name), "name");
        for (name, mut part) in parts {
            let slot = self.declare(name, role, part.ty.clone());
            super::typing::settle(&mut part, &self.slots()[slot].ty);
            lets.push(Node::statement(Kind::Let(slot), vec![part], name.span));
        }
    }

    pub(super) fn refuse_repeats<'n>(&mut self, names: impl IntoIterator<Item = &'n Name>, noun: &str) {
        let mut seen = HashMap::new();
        for name in names.into_iter().filter(|name| name.text != "_") {
            if let Some(first) = seen.insert(&name.text, name.span) {
                let error = Diagnostic::new(Code::Duplicate, format!("the {noun} `{}` appears twice", name.text));
                self.report(
                    error.label(name.span, "again here").label(first, "first here").help("rename or remove one"),
                );
            }
        }
    }

    /// Notes that the name at `span` means the definition at `height`.
    pub(super) fn mention(&mut self, height: usize, span: Span, is_read: bool) {
        let Some(declared) = self.scope.definitions[height].span else {
            self.symbols.uses.insert(span, Meaning::Predefined(Type::Int));
            return;
        };
        self.symbols.uses.insert(span, Meaning::Declared(declared));
        self.symbols.declarations.entry(declared).and_modify(|declaration| declaration.is_read |= is_read);
    }

    /// Whether the definition at `height` is above `input`, and `span` below it.
    pub(super) fn is_frozen(&self, height: usize, span: Span) -> bool {
        self.input.is_some_and(|(keyword, above)| height < above && span.start > keyword.start)
    }

    pub(super) fn read(&mut self, name: &'a str, span: Span) -> Node {
        let Some(height) = self.scope.find(Namespace::Value, name) else {
            let Some((value, ty)) = library::constant(name) else { return self.unknown_value(name, span) };
            self.symbols.uses.insert(span, Meaning::Predefined(ty.clone()));
            return Node::constant(value, ty, span);
        };
        self.mention(height, span, true);
        let Definition { binding: Binding::Value { slot, in_space }, role, span: declared, .. } =
            self.scope.definitions[height]
        else {
            return poisoned(span);
        };
        if matches!(role, Role::Var | Role::State) && height < self.context.vars_from && !self.is_frozen(height, span) {
            let reader = if self.context.owner == Owner::Function { "function" } else { "space" };
            let error = Diagnostic::new(Code::Misplaced, format!("a {reader} cannot read `{name}`, which can change"));
            let error = declared.into_iter().fold(error.at(span), |error, span| error.label(span, "declared here"));
            return self.fail(error.help("pass it as an argument, or copy it first with `let`"));
        }
        if self.open_space.is_some() && !in_space { self.capture(slot, span) } else { self.read_slot(slot, span) }
    }
}
