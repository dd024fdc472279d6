//! Lowers statements, and refuses those that stand where they may not.

use super::domain::Purpose;
use super::scope::Binding;
use super::{Checker, Context, Owner, Role, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{Kind, Node};
use crate::syntax::ast::{Block, Domain, Expr, ExprKind, Pattern, Stmt, StmtKind};
use crate::types::Type;

impl<'a> Checker<'a> {
    /// With `ends_function`, an expression in the last place is the function's result.
    pub(super) fn statements(&mut self, statements: &'a [Stmt], ends_function: bool) -> Vec<Node> {
        let mut lowered = Vec::new();
        for (index, statement) in statements.iter().enumerate() {
            self.statement(statement, ends_function && index + 1 == statements.len(), &mut lowered);
        }
        lowered
    }

    pub(super) fn block(&mut self, block: &'a Block, ends_function: bool) -> Node {
        self.deeper(block.span, |checker| {
            let statements = checker.scoped(block.span, |checker| checker.statements(&block.statements, ends_function));
            Node::statement(Kind::Block, statements, block.span)
        })
    }

    pub(super) fn statement(&mut self, statement: &'a Stmt, ends_function: bool, out: &mut Vec<Node>) {
        let span = statement.span;
        self.spend(1, span);
        let node = match &statement.kind {
            _ if self.gave_up => return,
            StmtKind::Let { mutable, pattern, domain, value } => {
                let keyword = Span { end: span.start + "let".len() as u32, ..span };
                self.let_keywords.extend(pattern.names().iter().filter(|_| !mutable).map(|name| (name.span, keyword)));
                return self.let_(*mutable, pattern, domain.as_ref(), value, out);
            }
            StmtKind::Assign { target, operator, value } => return self.assign(target, *operator, value, span, out),
            StmtKind::Function(function) => {
                return self.define(&function.name, Role::Function, Type::Never, Binding::Function(function));
            }
            StmtKind::Space(space) => return self.declare_space(space),
            StmtKind::Print(values) => {
                self.require_owner(
                    Owner::Main,
                    "print",
                    span,
                    "functions and spaces are pure: give the value back, and print it at the top level",
                );
                self.warn_of_print_call(values, span);
                Node::statement(Kind::Print, values.iter().map(|value| self.printable(value)).collect(), span)
            }
            StmtKind::For { pattern, collection, body } => {
                let collection = self.endless(collection);
                self.scoped(span, |checker| {
                    checker.for_each(pattern, collection, span, |checker| checker.loop_body(body))
                })
            }
            StmtKind::While { condition, body } => {
                Node::statement(Kind::While, vec![self.condition(condition), self.loop_body(body)], span)
            }
            StmtKind::Break => self.jump(Kind::Break, "break", span),
            StmtKind::Continue => self.jump(Kind::Continue, "continue", span),
            StmtKind::Return(value) => {
                let help = if self.context.owner == Owner::Move {
                    "to refuse a move, use `require`"
                } else {
                    "only a `fn` can return"
                };
                if self.require_owner(Owner::Function, "return", span, help) {
                    self.result(value)
                } else {
                    poisoned(span)
                }
            }
            StmtKind::Require(test) => {
                self.require_owner(
                    Owner::Move,
                    "require",
                    span,
                    "`require` belongs in the body of a move; elsewhere, use `if`",
                );
                Node::statement(Kind::Require, vec![self.condition(test)], span)
            }
            StmtKind::Expr(Expr { kind: ExprKind::If { pattern, condition, then, otherwise }, .. }) => {
                let (lets, test, then) =
                    self.guarded(pattern.as_ref(), condition, then.span, |checker| checker.block(then, ends_function));
                let otherwise = otherwise.as_ref().map_or(Node::empty(span), |block| self.block(block, ends_function));
                out.extend(lets);
                Node::branch(test, then, otherwise, Type::Never, span)
            }
            StmtKind::Expr(value) if ends_function => self.result(value),
            StmtKind::Expr(value) => self.discarded(value),
        };
        out.push(node);
    }

    pub(super) fn let_(
        &mut self,
        mutable: bool,
        pattern: &'a Pattern,
        domain: Option<&'a Domain>,
        value: &'a Expr,
        out: &mut Vec<Node>,
    ) {
        let declared = domain.map(|domain| self.domain(domain, Purpose::Annotation).1);
        let mut value = if mutable || declared.is_some() { self.expr(value) } else { self.lazy(value) };
        let role = if mutable { Role::Var } else { Role::Let };
        if let Some(ty) = declared {
            let ty = ty.completed_by(&value.ty);
            value = self.expect(value, &ty, "to fit its domain, this value");
            if let Pattern::Name(name) = pattern {
                return out.push(Node::statement(Kind::Let(self.declare(name, role, ty)), vec![value], name.span));
            }
            value = self.widened(value, ty, out);
        }
        self.bind(pattern, role, value, out);
    }

    fn loop_body(&mut self, body: &'a Block) -> Node {
        self.within(Context { in_loop: true, ..self.context }, |checker| checker.block(body, false))
    }

    fn jump(&mut self, kind: Kind, keyword: &str, span: Span) -> Node {
        if self.context.as_value && !self.context.in_loop {
            self.report(inside_value(keyword, span));
        } else if !self.context.in_loop {
            let error = Diagnostic::new(Code::Misplaced, format!("`{keyword}` is outside any loop")).at(span);
            self.report(error.help(match self.context.owner {
                Owner::Move => "to refuse a move, use `require`",
                _ => "to skip the rest, put it in an `else`",
            }));
        }
        Node::statement(kind, vec![], span)
    }

    fn require_owner(&mut self, owner: Owner, keyword: &str, span: Span, help: &str) -> bool {
        let place = match self.context.owner {
            found if found == owner && !self.context.as_value => return true,
            found if found == owner => {
                self.report(inside_value(keyword, span));
                return false;
            }
            Owner::Main => "the main program",
            Owner::Function => "a function",
            Owner::Member => "this part of a space",
            Owner::Move => "a move",
        };
        self.report(
            Diagnostic::new(Code::Misplaced, format!("`{keyword}` cannot stand in {place}")).at(span).help(help),
        );
        false
    }

    fn result(&mut self, value: &'a Expr) -> Node {
        let value = self.lazy(value);
        let span = value.span;
        if let Some(call) = self.calls.last_mut() {
            call.results.push(Node { ty: value.ty.clone(), ..Node::empty(span) });
        }
        Node::statement(Kind::Return, vec![value], span)
    }

    /// Expressions are pure, so one that stands alone is a mistake.
    fn discarded(&mut self, expr: &'a Expr) -> Node {
        let value = self.lazy(expr);
        if value.ty == Type::Error {
            return Node::empty(expr.span);
        }
        let error = Diagnostic::new(Code::Misplaced, "this value is not used")
            .label(expr.span, format!("this is `{}`", value.ty));
        self.report(error.help(match (&expr.kind, self.context.owner) {
            (_, Owner::Move) if value.ty == Type::Bool => {
                "to make it a condition of the move, write `require` before it"
            }
            (ExprKind::Compare(_, rest), _) if rest[0].0 == "==" => "to assign, write `=`",
            (ExprKind::Prefix(..), _) => "to continue the line above, put the operator at its end",
            (ExprKind::Call { .. }, Owner::Move | Owner::Function) => {
                "a function never changes its arguments: assign its result"
            }
            (_, Owner::Function) => "write `return` before it, or name it with `let`",
            (_, Owner::Main) => "show it with `print`, or assign it",
            _ => "assign it, or name it with `let`",
        }));
        Node::empty(expr.span)
    }
}

fn inside_value(keyword: &str, span: Span) -> Diagnostic {
    Diagnostic::new(Code::Misplaced, format!("`{keyword}` cannot stand in a block that gives a value"))
        .at(span)
        .help("move it to an `if` that is a statement of its own")
}
