//! Points out models that compile but are probably not what their author meant.

use super::{Checker, Role};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{Kind, Node, Slot, Space};
use crate::library::Op;
use crate::syntax::ast::{Expr, ExprKind};
use crate::types::Type;
use std::collections::BTreeSet;

impl Checker<'_> {
    pub(super) fn warn_of_unused(&mut self) {
        let unused = self.symbols.declarations.iter().filter(|(_, declaration)| {
            let is_optional =
                matches!(declaration.role, Role::Param | Role::Let | Role::Var | Role::Function | Role::Space);
            is_optional && !declaration.is_read && !declaration.name.starts_with('_')
        });
        let warnings = unused.take(super::MOST_DIAGNOSTICS).map(|(&span, declaration)| {
            let (noun, name) = (declaration.role.noun(), &declaration.name);
            let warning = Diagnostic::new(Code::Unused, format!("the {noun} `{name}` is never used")).at(span);
            match declaration.role {
                Role::Space => {
                    warning.help(format!("a space does nothing until it is asked, as in `print ways({name})`"))
                }
                Role::Let | Role::Function => {
                    warning.help(format!("remove it, or call it `_{name}`")).fix(span, format!("_{name}"))
                }
                _ => warning.help(format!("remove it, or call it `_{name}`")),
            }
        });
        self.diagnostics.extend(warnings);
    }

    /// `print(a, b)` looks like a call, but prints one tuple.
    pub(super) fn warn_of_print_call(&mut self, values: &[Expr], statement: Span) {
        if let [Expr { kind: ExprKind::Tuple(_), span }] = values
            && span.start == statement.start + "print".len() as u32
        {
            let warning = Diagnostic::new(Code::PrintedTuple, "this prints one tuple, with its brackets and commas");
            self.report(warning.at(*span).help("write `print a, b`; if you mean the tuple, put a space after `print`"));
        }
    }

    pub(super) fn warn_of_space(&mut self, space: &Space, spent: Slot) {
        // An expression with an error may have lost the reads that would answer these questions.
        if self.diagnostics.iter().any(Diagnostic::is_error)
            || space.code().any(|code| code.any(&mut |node| node.ty == Type::Error))
        {
            return;
        }
        let state: BTreeSet<Slot> = space.variables.iter().map(|variable| variable.slot).chain([spent]).collect();
        let mut assigned = BTreeSet::new();
        for each in &space.moves {
            each.code.walk(&mut |node| {
                if let Kind::Assign(slot, _) = node.kind {
                    assigned.insert(slot);
                }
            });
            if let Some((list, test)) = edge_scan(&each.code, &state) {
                let warning = Diagnostic::new(Code::EdgeScan, format!("move `{}` scans a whole list in every state", each.name))
                    .label(list.span, "all of this is tried")
                    .label(test.span, "but few pass this test")
                    .help("index it once, as in `let exits = group(nodes, [(e.from, e) for e in edges])`, and choose from `exits[at]`");
                self.report(warning);
            }
        }
        // A variable that differs between starts is of use even if it never changes.
        let has_choice = space.variables.iter().position(|variable| variable.any).unwrap_or(space.variables.len());
        for (index, variable) in space.variables.iter().enumerate() {
            let varies = variable.any || index > has_choice && reads_any(&variable.start, &state);
            if !varies && !assigned.contains(&variable.slot) {
                let warning = Diagnostic::new(Code::FixedState, format!("no move changes `{}`", variable.name));
                self.report(warning.at(variable.span).help("assign it in a move, or make it a `let`"));
            }
        }
        if let Some(goal) = space.goal.as_ref().filter(|goal| !reads_any(goal, &state)) {
            let warning = Diagnostic::new(Code::ConstantGoal, "this goal reads no state variable");
            self.report(
                warning
                    .label(goal.span, "it holds in every state or in none")
                    .help("test the state, as in `goal at == exit`"),
            );
        }
        if let Some(deadline) = space.deadline.as_ref().filter(|deadline| !reads_any(deadline, &state)) {
            let warning = Diagnostic::new(Code::ConstantDeadline, "this deadline is the same in every state")
                .label(deadline.span, "a path that costs exactly this is too late")
                .help(format!("to allow costs up to a bound, ask about `within({}, cost: …)`", space.name()));
            self.report(warning);
        }
    }
}

fn reads_any(node: &Node, slots: &BTreeSet<Slot>) -> bool {
    !node.reads_of(slots).is_empty()
}

/// A named list of tuples or records that a move's parameter runs over, and the test that compares a
/// field of each with a state variable.
fn edge_scan<'n>(code: &'n Node, state: &BTreeSet<Slot>) -> Option<(&'n Node, &'n Node)> {
    let (Kind::For(edge), [list, body]) = (&code.kind, &code.args[..]) else { return None };
    let is_table = list.slot().is_some_and(|slot| !state.contains(&slot));
    if !is_table || list.ty.element()?.fields().len() < 2 {
        return None;
    }
    let is_field = |node: &Node| matches!(node.kind, Kind::Field(_)) && node.args[0].slot() == Some(*edge);
    let named: Vec<Slot> = body
        .args
        .iter()
        .filter_map(|statement| match statement.kind {
            Kind::Let(slot) if is_field(&statement.args[0]) => Some(slot),
            _ => None,
        })
        .collect();
    let is_end = |node: &Node| is_field(node) || node.slot().is_some_and(|slot| named.contains(&slot));
    let is_state = |node: &Node| node.slot().is_some_and(|slot| state.contains(&slot));
    let inner = if matches!(body.kind, Kind::Block) { body.args.last()? } else { body };
    let mut test = match inner.kind {
        Kind::If => &inner.args[0],
        Kind::Attempt(_) => &inner.args[0].args.first().filter(|first| matches!(first.kind, Kind::Require))?.args[0],
        _ => return None,
    };
    while matches!(test.kind, Kind::If) && test.args[2].value().is_some_and(|value| !value.is_true()) {
        test = &test.args[0];
    }
    let [left, right] = test.call_of(Op::Equal)? else { return None };
    (is_end(left) && is_state(right) || is_state(left) && is_end(right)).then_some((list, test))
}
