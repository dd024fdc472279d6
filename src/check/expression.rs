//! Lowers expressions: literals, comprehensions and `if`, and the limits on their size.

use super::typing::settle;
use super::{Checker, Context, Role, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{Kind, Node};
use crate::library::Op;
use crate::syntax::ast::{Block, Clause, Expr, ExprKind, Gather, Pattern, Piece, Prefix, StmtKind};
use crate::types::Type;
use crate::value::Value;

/// Levels of nesting, counted through inlined functions.
const DEEPEST: usize = 2000;
/// Expressions and statements that inlining may produce.
const MOST_INLINED: usize = 500_000;
const LARGEST_TYPE: usize = 1000;

pub fn text(text: &str, span: Span) -> Node {
    Node::constant(Value::text(text), Type::string(), span)
}

pub fn tuple(parts: Vec<Node>, span: Span) -> Node {
    let ty = Type::Tuple(parts.iter().map(|part| part.ty.clone()).collect());
    Node::call(Op::Tuple, parts, ty, span)
}

/// One statement that runs all of `statements`.
pub fn sequence(mut statements: Vec<Node>, span: Span) -> Node {
    if statements.len() == 1 { statements.remove(0) } else { Node::statement(Kind::Block, statements, span) }
}

fn yielding(element: Node) -> Node {
    let span = element.span;
    Node::statement(Kind::Yield, vec![element], span)
}

impl<'a> Checker<'a> {
    /// An ordinary value: the paths of `solutions` are gathered into a list.
    pub(super) fn expr(&mut self, expr: &'a Expr) -> Node {
        let node = self.lazy(expr);
        self.gathered(node)
    }

    pub(super) fn gathered(&mut self, node: Node) -> Node {
        let Type::Stream(path) = &node.ty else { return node };
        let (ty, span) = (Type::List(path.clone()), node.span);
        Node::new(Kind::Fold(Op::GatherList), vec![self.yield_each(node)], ty, span)
    }

    /// What a loop may run over, which includes a range with no end.
    pub(super) fn endless(&mut self, expr: &'a Expr) -> Node {
        let ExprKind::Range { start: Some(start), end: None, .. } = &expr.unbracketed().kind else {
            return self.lazy(expr);
        };
        let start = self.typed(start, &Type::Int, "the start of an open range");
        Node::call(Op::Through, vec![start, Node::int(i64::MAX, expr.span)], Type::list(Type::Int), expr.span)
    }

    /// A value, which may be a [`Type::Stream`].
    pub(super) fn lazy(&mut self, expr: &'a Expr) -> Node {
        let node = self.deeper(expr.span, |checker| checker.lower(expr));
        let (mut size, mut has_paths) = (0, false);
        let is_huge = node.ty.any(&mut |part| {
            has_paths |= matches!(part, Type::Path(_));
            size += 1;
            size > LARGEST_TYPE
        });
        if is_huge {
            let error = Diagnostic::new(Code::TooComplex, format!("this value's type has over {LARGEST_TYPE} parts"));
            return self.give_up(error.at(expr.span).help("use a list in place of a long or deep tuple"));
        }
        self.spend(size / 8, expr.span);
        if has_paths {
            self.note_keys(&node.ty);
        }
        node
    }

    pub(super) fn deeper(&mut self, span: Span, lower: impl FnOnce(&mut Self) -> Node) -> Node {
        self.spend(1, span);
        if self.depth >= DEEPEST {
            let error =
                Diagnostic::new(Code::TooComplex, format!("with its functions, this nests over {DEEPEST} deep"));
            self.give_up(error.at(span).help("name the inner parts with `let`"));
        }
        if self.gave_up {
            return poisoned(span);
        }
        self.depth += 1;
        let node = lower(self);
        self.depth -= 1;
        node
    }

    /// Counts work that a call causes, since that can grow much faster than the source.
    pub(super) fn spend(&mut self, amount: usize, span: Span) {
        let Some(outermost) = self.calls.first() else { return };
        self.inlined += amount;
        if self.inlined > MOST_INLINED && !self.gave_up {
            let message = format!("with every call written out, the program has over {MOST_INLINED} parts");
            let error = Diagnostic::new(Code::TooComplex, message).label(outermost.span, "this call passes the limit");
            let error = if outermost.span == span { error } else { error.label(span, "on reaching this") };
            self.give_up(error.help("each call is a copy of its function; call it once, in a loop or a `let`"));
        }
    }

    fn lower(&mut self, expr: &'a Expr) -> Node {
        let span = expr.span;
        match &expr.kind {
            ExprKind::Int(n) => self.integer(i128::from(*n), span),
            ExprKind::Float(x) if x.is_finite() => Node::constant(Value::Float(*x), Type::Float, span),
            ExprKind::Float(_) => self.fail(Diagnostic::new(Code::Overflow, "this is too large for a float").at(span)),
            ExprKind::Char(c) => Node::constant(Value::Char(*c), Type::Char, span),
            ExprKind::Bool(b) => Node::bool(*b, span),
            ExprKind::None => Node::constant(Value::None, Type::Never.optional(), span),
            ExprKind::String(pieces) => self.string(pieces, span),
            ExprKind::Name(name) => self.read(name, span),
            ExprKind::Bracketed(inner) => self.lazy(inner),
            ExprKind::Tuple(parts) => tuple(self.exprs(parts), span),
            ExprKind::Record(fields) => {
                self.refuse_repeats(fields.iter().map(|(name, _)| name), "field");
                let parts = self.exprs(fields.iter().map(|(_, value)| value));
                let named = fields.iter().zip(&parts).map(|((name, _), part)| (name.text.clone(), part.ty.clone()));
                let ty = Type::record(named);
                Node::call(Op::Tuple, parts, ty, span)
            }
            ExprKind::List(elements) => self.literal(Op::ListOf, Type::list, elements, span),
            ExprKind::Set(elements) => self.literal(Op::SetOf, Type::set, elements, span),
            ExprKind::Map(entries) => self.map(entries, span),
            ExprKind::Comprehension { into, element, clauses } => self.comprehension(*into, element, clauses, span),
            ExprKind::Prefix(prefix, operand) => match (prefix, &operand.kind) {
                (Prefix::Negate, ExprKind::Int(n)) => self.integer(-i128::from(*n), span),
                _ => self.prefix(*prefix, operand, span),
            },
            ExprKind::Binary(operator, left, right) => self.binary(operator, left, right, span),
            ExprKind::Compare(first, rest) => self.comparison(first, rest),
            ExprKind::Range { start: Some(start), end: Some(end), inclusive } => {
                self.binary(if *inclusive { "..=" } else { ".." }, start, end, span)
            }
            ExprKind::Range { .. } => {
                let error = Diagnostic::new(Code::Misplaced, "this range needs an end").at(span);
                self.fail(
                    error.help("an open range may stand only in a domain, a `for`, a slice, `zip`, or after `in`"),
                )
            }
            ExprKind::Call { function, arguments, named, optional } => {
                self.call(function, arguments, named, *optional, span)
            }
            ExprKind::Index(collection, key) => self.index(collection, key, span),
            ExprKind::Select { from, field, optional } => self.select(from, field, *optional, span),
            ExprKind::Unwrap(optional) => super::operator::unwrapped(self.expr(optional), span),
            ExprKind::If { pattern, condition, then, otherwise } => {
                self.if_value(pattern.as_ref(), condition, then, otherwise.as_ref(), span)
            }
        }
    }

    pub(super) fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) -> Vec<Node> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn integer(&mut self, n: i128, span: Span) -> Node {
        i64::try_from(n).map(|n| Node::int(n, span)).unwrap_or_else(|_| {
            let error = Diagnostic::new(Code::Overflow, "this number is too large for an int").at(span);
            self.fail(error.help(format!("the largest is {}", i64::MAX)))
        })
    }

    fn string(&mut self, pieces: &'a [Piece<Expr>], span: Span) -> Node {
        let parts = pieces.iter().map(|piece| match piece {
            Piece::Text(literal, _) => {
                self.spend(literal.len() / 64, span);
                text(literal, span)
            }
            Piece::Hole(hole) => self.printable(hole),
        });
        let mut parts: Vec<Node> = parts.collect();
        match pieces {
            [] => text("", span),
            [Piece::Text(..)] => parts.remove(0),
            _ => Node::call(Op::Format, parts, Type::string(), span),
        }
    }

    fn literal(&mut self, op: Op, collection: fn(Type) -> Type, elements: &'a [Expr], span: Span) -> Node {
        let mut elements = self.exprs(elements);
        let ty = collection(self.unify(&mut elements, "these elements"));
        Node::call(op, elements, ty, span)
    }

    fn map(&mut self, entries: &'a [(Expr, Expr)], span: Span) -> Node {
        let (mut keys, mut values): (Vec<_>, Vec<_>) =
            entries.iter().map(|(k, v)| (self.expr(k), self.expr(v))).unzip();
        let ty = Type::map(self.unify(&mut keys, "these keys"), self.unify(&mut values, "these values"));
        let pairs = keys.into_iter().zip(values).map(|(key, value)| yielding(tuple(vec![key, value], span)));
        Node::new(Kind::Fold(Op::GatherMap), vec![sequence(pairs.collect(), span)], ty, span)
    }

    fn comprehension(&mut self, into: Gather, element: &'a Expr, clauses: &'a [Clause], span: Span) -> Node {
        let mut each = Type::Error;
        let mut innermost = |checker: &mut Self| {
            let element = checker.expr(element);
            each = element.ty.clone();
            yielding(element)
        };
        let statement = self.scoped(span, |checker| checker.clauses(clauses, Self::endless, &mut innermost));
        let (op, ty) = match (into, each.fields()) {
            (Gather::Set, _) => (Op::GatherSet, Type::set(each)),
            (Gather::Map, [key, value]) => (Op::GatherMap, Type::map(key.clone(), value.clone())),
            _ => (Op::GatherList, Type::list(each)),
        };
        Node::new(Kind::Fold(op), vec![statement], ty, span)
    }

    /// Nested loops and filters round a statement. Their names are left in scope.
    pub(super) fn clauses(
        &mut self,
        clauses: &'a [Clause],
        collection: fn(&mut Self, &'a Expr) -> Node,
        innermost: &mut dyn FnMut(&mut Self) -> Node,
    ) -> Node {
        let Some((first, rest)) = clauses.split_first() else { return innermost(self) };
        let (Clause::For(_, expr) | Clause::If(expr)) = first;
        let mut inner =
            |checker: &mut Self| checker.deeper(expr.span, |checker| checker.clauses(rest, collection, innermost));
        match first {
            Clause::For(pattern, _) => {
                let collection = collection(self, expr);
                self.for_each(pattern, collection, expr.span, inner)
            }
            Clause::If(_) => {
                Node::branch(self.condition(expr), inner(self), Node::empty(expr.span), Type::Never, expr.span)
            }
        }
    }

    pub(super) fn for_each(
        &mut self,
        pattern: &'a Pattern,
        collection: Node,
        span: Span,
        body: impl FnOnce(&mut Self) -> Node,
    ) -> Node {
        let element = self.element_of(&collection);
        let mut statements = Vec::new();
        let slot = match pattern {
            Pattern::Name(name) => self.declare(name, Role::Bound, element),
            Pattern::Tuple(_, span) => {
                let slot = self.new_slot("_", element, *span, false);
                let whole = self.read_slot(slot, collection.span);
                self.bind(pattern, Role::Bound, whole, &mut statements);
                slot
            }
        };
        statements.push(body(self));
        Node::statement(Kind::For(slot), vec![collection, sequence(statements, span)], span)
    }

    /// A loop that hands each element of a collection to a fold.
    pub(super) fn yield_each(&mut self, collection: Node) -> Node {
        let span = collection.span;
        let slot = self.new_slot("_", collection.ty.element().unwrap_or(Type::Error), span, false);
        let body = yielding(self.read_slot(slot, span));
        Node::statement(Kind::For(slot), vec![collection, body], span)
    }

    fn if_value(
        &mut self,
        pattern: Option<&'a Pattern>,
        condition: &'a Expr,
        then: &'a Block,
        otherwise: Option<&'a Block>,
        span: Span,
    ) -> Node {
        let (lets, test, then) = self.guarded(pattern, condition, then.span, |checker| checker.block_value(then));
        let Some(otherwise) = otherwise else {
            let error = Diagnostic::new(Code::TypeMismatch, "an `if` that gives a value needs an `else`");
            return self.fail(error.at(span).help("add `else { … }`, with `none` if there is no value then"));
        };
        let mut branches = [then, self.block_value(otherwise)];
        let ty = self.unify(&mut branches, "the branches of this `if`");
        let [then, otherwise] = branches;
        Node::after(lets, Node::branch(test, then, otherwise, ty, span))
    }

    /// For an `if` or `if let`: the statements before its test, the test, and its first branch.
    pub(super) fn guarded(
        &mut self,
        pattern: Option<&'a Pattern>,
        condition: &'a Expr,
        reach: Span,
        then: impl FnOnce(&mut Self) -> Node,
    ) -> (Vec<Node>, Node, Node) {
        let mut before = Vec::new();
        let Some(pattern) = pattern else { return (before, self.condition(condition), then(self)) };
        let optional = self.expr(condition);
        let (test, present) = self.test_presence(optional, &mut before);
        let then = self.scoped(reach, |checker| {
            let mut lets = Vec::new();
            checker.bind(pattern, Role::Bound, present, &mut lets);
            Node::after(lets, then(checker))
        });
        (before, test, then)
    }

    fn block_value(&mut self, block: &'a Block) -> Node {
        let context = Context { as_value: true, in_loop: false, assignable_from: self.scope.height(), ..self.context };
        let lower = |checker: &mut Self| {
            if let Some((last, before)) = block.statements.split_last()
                && let StmtKind::Expr(value) = &last.kind
            {
                return Node::after(checker.statements(before, false), checker.expr(value));
            }
            let errors = checker.diagnostics.len();
            checker.statements(&block.statements, false);
            if checker.diagnostics.len() > errors {
                return poisoned(block.span);
            }
            let error = Diagnostic::new(Code::TypeMismatch, "this block gives no value").at(block.span);
            checker.fail(error.help("end it with an expression"))
        };
        self.within(context, |checker| checker.scoped(block.span, lower))
    }

    /// `node`, seen as having the wider type `ty`.
    pub(super) fn widened(&mut self, mut node: Node, ty: Type, lets: &mut Vec<Node>) -> Node {
        settle(&mut node, &ty);
        if node.ty == ty { node } else { self.temporary(node, ty, lets) }
    }
}
