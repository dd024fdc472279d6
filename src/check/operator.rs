//! Lowers operators. Those that may skip their right side become `If` nodes.

use super::Checker;
use crate::diagnostic::Span;
use crate::ir::Node;
use crate::library::Op;
use crate::syntax::ast::{Expr, Operator, Prefix};
use crate::types::Type;
use crate::value::Value;

/// The value of an optional. A plain value is accepted wherever an optional is.
pub fn unwrapped(optional: Node, span: Span) -> Node {
    let Type::Optional(inner) = &optional.ty else { return optional };
    let ty = (**inner).clone();
    Node::call(Op::Unwrap, vec![optional], ty, span)
}

fn both(left: Node, right: Node, span: Span) -> Node {
    Node::branch(left, right, Node::bool(false, span), Type::Bool, span)
}

impl<'a> Checker<'a> {
    pub(super) fn prefix(&mut self, prefix: Prefix, operand: &'a Expr, span: Span) -> Node {
        if prefix == Prefix::Not {
            let operand = self.typed(operand, &Type::Bool, "what follows `not`");
            return Node::call(Op::Not, vec![operand], Type::Bool, span);
        }
        let operand = self.expr(operand);
        self.operate(if prefix == Prefix::Negate { "-" } else { "~" }, vec![operand], span)
    }

    pub(super) fn binary(&mut self, operator: Operator, left: &'a Expr, right: &'a Expr, span: Span) -> Node {
        match operator {
            "and" | "or" => {
                let subject = format!("each side of `{operator}`");
                let [left, right] = [left, right].map(|side| self.typed(side, &Type::Bool, &subject));
                match operator {
                    "and" => both(left, right, span),
                    _ => Node::branch(left, Node::bool(true, span), right, Type::Bool, span),
                }
            }
            "??" => {
                let (optional, mut lets) = (self.expr(left), Vec::new());
                let (test, present) = self.test_presence(optional, &mut lets);
                let mut sides = [present, self.expr(right)];
                let ty = self.unify(&mut sides, "the value and its default");
                let [present, default] = sides;
                Node::after(lets, Node::branch(test, present, default, ty, span))
            }
            _ => {
                let operands = self.exprs([left, right]);
                self.operate(operator, operands, span)
            }
        }
    }

    /// The test that an optional is not `none`, and its value if so.
    pub(super) fn test_presence(&mut self, optional: Node, lets: &mut Vec<Node>) -> (Node, Node) {
        let (span, ty) = (optional.span, optional.ty.clone().optional());
        let held =
            if optional.ty == ty { self.reusable(optional, lets) } else { self.temporary(optional, ty.clone(), lets) };
        let none = Node::constant(Value::None, ty, span);
        (Node::call(Op::NotEqual, vec![held.clone(), none], Type::Bool, span), unwrapped(held, span))
    }

    /// What `?.` does: `then` of the optional's value, or `none`.
    pub(super) fn if_present(
        &mut self,
        optional: Node,
        span: Span,
        then: impl FnOnce(&mut Self, Node) -> Node,
    ) -> Node {
        let mut lets = Vec::new();
        let (test, present) = self.test_presence(optional, &mut lets);
        let result = then(self, present);
        let result = self.gathered(result);
        let ty = result.ty.clone().optional();
        Node::after(lets, Node::branch(test, result, Node::constant(Value::None, ty.clone(), span), ty, span))
    }

    pub(super) fn comparison(&mut self, first: &'a Expr, rest: &'a [(Operator, Expr)]) -> Node {
        let mut left = self.expr(first);
        let mut links = Vec::new();
        for (index, (operator, right)) in rest.iter().enumerate() {
            let mut lets = Vec::new();
            let right = if operator.ends_with("in") { self.endless(right) } else { self.lazy(right) };
            let mut right = self.gathered(right);
            let mut next = Node::empty(right.span);
            if index + 1 < rest.len() {
                left = self.reusable(left, &mut lets);
                right = self.reusable(right, &mut lets);
                next = right.clone();
            }
            links.push((lets, self.compare(operator, std::mem::replace(&mut left, next), right)));
        }
        let joined = links.into_iter().rev().fold(None, |later: Option<Node>, (lets, test)| {
            let Some(later) = later else { return Some(Node::after(lets, test)) };
            let span = test.span.to(later.span);
            Some(Node::after(lets, both(test, later, span)))
        });
        joined.unwrap_or(left)
    }

    fn compare(&mut self, operator: Operator, left: Node, right: Node) -> Node {
        let span = left.span.to(right.span);
        if !operator.ends_with("in") {
            return self.operate(operator, vec![left, right], span);
        }
        let key = super::select::as_key(left, &right.ty);
        let test = self.operate("in", vec![key, right], span);
        if operator == "in" { test } else { Node::call(Op::Not, vec![test], Type::Bool, span) }
    }
}
