//! Lowers the moves of a space.

use super::expression::text;
use super::guards::Guards;
use super::scope::{Binding, Namespace};
use super::{Checker, Context, Owner, Role};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{self, Kind, Node, Slot};
use crate::library::Op;
use crate::syntax::ast::{self, Clause};
use crate::types::Type;
use std::collections::BTreeSet;

impl<'a> Checker<'a> {
    pub(super) fn move_(&mut self, written: &'a ast::Move, span: Span, space: &ir::Space) -> ir::Move {
        let patterns = written
            .choices
            .iter()
            .filter_map(|choice| if let Clause::For(pattern, _) = choice { Some(pattern) } else { None });
        self.refuse_repeats(patterns.flat_map(ast::Pattern::names), "parameter");
        let name = &written.name;
        let height = self.scope.height();
        let (mut arguments, mut label) = (Vec::new(), text(&name.text, name.span));
        let mut attempt = |checker: &mut Self| {
            let slot = |binding: &Binding| if let Binding::Value { slot, .. } = binding { Some(*slot) } else { None };
            arguments =
                checker.scope.definitions[height..].iter().filter_map(|parameter| slot(&parameter.binding)).collect();
            match &written.label {
                Some(written) => label = checker.expr(written),
                None if arguments.is_empty() => {}
                None => label = checker.default_label(name, &arguments),
            }
            checker.supply("cost", Role::Var, space.cost);
            if checker.scope.find(Namespace::Value, "odds").is_none() {
                checker.supply("odds", Role::Var, space.odds);
            }
            let body = checker.within(Context { owner: Owner::Move, ..checker.context }, |checker| {
                checker.block(&written.body, false)
            });
            Node::statement(Kind::Attempt(space.moves.len()), vec![body], span)
        };
        let code = self.scoped(span, |checker| checker.clauses(&written.choices, Self::expr, &mut attempt));
        ir::Move { name: name.text.clone(), span: name.span, code, arguments, label }
    }

    fn default_label(&mut self, name: &ast::Name, arguments: &[Slot]) -> Node {
        let span = name.span;
        let mut pieces = vec![text(&format!("{}(", name.text), span)];
        for (index, &slot) in arguments.iter().enumerate() {
            pieces.push(Node::new(Kind::Describe, vec![self.read_slot(slot, span)], Type::string(), span));
            pieces.push(text(if index + 1 < arguments.len() { ", " } else { ")" }, span));
        }
        Node::call(Op::Format, pieces, Type::string(), span)
    }

    /// If any move says `cost = …`, all must, on every path.
    pub(super) fn require_costs(&mut self, space: &ir::Space) {
        let settings = self.open_space.as_mut().map(|open| std::mem::take(&mut open.cost_settings)).unwrap_or_default();
        let Some(&first) = settings.first() else { return };
        for each in &space.moves {
            let mut is_set = false;
            each.code.walk(&mut |node| {
                is_set |= matches!(node.kind, Kind::Attempt(_)) && sets_cost(&node.args[0], &settings)
            });
            // A misspelt `cost` has been reported already.
            let has_error = |error: &Diagnostic| {
                error.is_error()
                    && each.code.any(&mut |node| {
                        matches!(node.kind, Kind::Attempt(_))
                            && error.span().is_some_and(|at| node.span.to(at) == node.span)
                    })
            };
            if is_set || self.diagnostics.iter().any(has_error) {
                continue;
            }
            let mut own = None;
            each.code.walk(&mut |node| own = own.or(settings.get(&node.span).copied()));
            let error =
                |message: &str| Diagnostic::new(Code::MissingCost, format!("move `{}` does not {message}", each.name));
            self.report(match own {
                Some(own) => error("always set its cost")
                    .label(each.span, "some path through this move has no `cost = …`")
                    .label(own, "this one has")
                    .help("it would cost 1 there; start the move with `cost = 1` if you mean that, or `cost = 0` if it is free"),
                None => error("set its cost")
                    .label(each.span, "no `cost = …` in this move")
                    .label(first, "but this move sets one")
                    .help("it would cost 1; write `cost = 1` if you mean that, or `cost = 0` if it is free"),
            });
        }
    }
}

fn sets_cost(statement: &Node, settings: &BTreeSet<Span>) -> bool {
    let args = &statement.args;
    match statement.kind {
        Kind::Assign(..) => settings.contains(&statement.span),
        Kind::Require => args[0].value().is_some_and(|test| !test.is_true()),
        Kind::Block => args.iter().any(|inner| sets_cost(inner, settings)),
        Kind::If => args[1..].iter().all(|branch| sets_cost(branch, settings)),
        _ => false,
    }
}

/// Adds to each move what the language does by itself: the checks of domains, and the update of `spent`.
pub fn finish(space: &mut ir::Space) {
    let mut guards = Guards::new(&space.variables);
    let spent = space.variables.last().filter(|_| space.tracks_spent).map(|variable| variable.slot);
    for each in &mut space.moves {
        let Some(body) = each.code.attempted_mut() else { continue };
        guards.insert(body);
        if let Some(spent) = spent {
            let span = each.span;
            let operands = [spent, space.cost].map(|slot| Node::read(slot, Type::Int, span));
            let total = Node::call(Op::Add, operands.into(), Type::Int, span);
            body.args.push(Node::statement(Kind::Assign(spent, [].into()), vec![total], span));
        }
    }
}
