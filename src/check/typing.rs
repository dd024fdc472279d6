//! Holds nodes to the types that their places need.

use super::{Checker, advice, poisoned};
use crate::diagnostic::{Code, Diagnostic};
use crate::ir::{Kind, Node};
use crate::library::Op;
use crate::syntax::ast::Expr;
use crate::types::Type;

pub fn has_error(ty: &Type) -> bool {
    ty.any(&mut |part| *part == Type::Error)
}

/// Fills the gaps that `[]`, `{}` and `none` leave in a node's type, and in the literals it is made of.
pub fn settle(node: &mut Node, wanted: &Type) {
    // A statement has no type to fill in, and a slot has only its own.
    if node.ty == Type::Never || node.slot().is_some() || !node.ty.any(&mut |part| *part == Type::Never) {
        return;
    }
    node.ty = node.ty.completed_by(if matches!(node.ty, Type::Optional(_)) { wanted } else { wanted.present() });
    let (ty, args) = (&node.ty, &mut node.args);
    match node.kind {
        Kind::Call(Op::Tuple) => args.iter_mut().zip(ty.fields()).for_each(|(part, ty)| settle(part, ty)),
        Kind::Call(Op::ListOf | Op::SetOf) => {
            let element = ty.element().unwrap_or(Type::Never);
            args.iter_mut().for_each(|part| settle(part, &element));
        }
        Kind::Call(Op::Concat | Op::Union | Op::Difference) => args.iter_mut().for_each(|part| settle(part, ty)),
        Kind::Call(Op::Insert | Op::Repeat) if args[0].ty.join(ty).is_some() => settle(&mut args[0], ty),
        Kind::Call(Op::Filled) => settle(&mut args[1], &ty.element().unwrap_or(Type::Never)),
        Kind::If => args[1..].iter_mut().for_each(|branch| settle(branch, ty)),
        Kind::Block => args.last_mut().into_iter().for_each(|last| settle(last, ty)),
        Kind::Fold(Op::GatherList | Op::GatherSet | Op::GatherMap) => {
            settle_yields(&mut args[0], &ty.element().unwrap_or(Type::Never));
        }
        _ => {}
    }
}

fn settle_yields(statement: &mut Node, element: &Type) {
    match statement.kind {
        Kind::Yield => settle(&mut statement.args[0], element),
        Kind::For(_) | Kind::If => statement.args[1..].iter_mut().for_each(|inner| settle_yields(inner, element)),
        Kind::Block => statement.args.iter_mut().for_each(|inner| settle_yields(inner, element)),
        _ => {}
    }
}

/// The part of a type that `print` cannot show.
fn unprintable(ty: &Type) -> Option<&Type> {
    match ty {
        Type::Never | Type::Error | Type::Int | Type::Bool | Type::Char | Type::Move(_) => None,
        Type::List(element) if matches!(**element, Type::Char | Type::Error) => None,
        Type::Tuple(parts) => parts.iter().find_map(unprintable),
        Type::Grid(_, cell) => unprintable(cell),
        _ => Some(ty),
    }
}

impl<'a> Checker<'a> {
    /// `subject` completes "… must be `int`".
    pub(super) fn expect(&mut self, mut node: Node, wanted: &Type, subject: &str) -> Node {
        if wanted.accepts(&node.ty) {
            settle(&mut node, wanted);
            return node;
        }
        let error = Diagnostic::new(Code::TypeMismatch, format!("{subject} must be `{wanted}`"))
            .help(format!("write a value of type `{wanted}` here"));
        self.fail(advice::for_mismatch(error.label(node.span, format!("this is `{}`", node.ty)), wanted, &node))
    }

    pub(super) fn typed(&mut self, expr: &'a Expr, wanted: &Type, subject: &str) -> Node {
        let node = self.expr(expr);
        self.expect(node, wanted, subject)
    }

    pub(super) fn condition(&mut self, expr: &'a Expr) -> Node {
        self.typed(expr, &Type::Bool, "a condition")
    }

    /// The type that all of `nodes` fit. `subject` completes "… have different types".
    pub(super) fn unify(&mut self, nodes: &mut [Node], subject: &str) -> Type {
        let (mut common, mut witness) = (Type::Never, Default::default());
        for node in nodes.iter() {
            let Some(joined) = common.join(&node.ty) else {
                let error = Diagnostic::new(Code::TypeMismatch, format!("{subject} have different types"))
                    .label(node.span, format!("this is `{}`", node.ty))
                    .label(witness, format!("but this is `{common}`"))
                    .help("make them alike; `none` may stand beside any type");
                self.report(advice::for_mismatch(error, &common, node));
                return Type::Error;
            };
            if joined != common {
                (common, witness) = (joined, node.span);
            }
        }
        nodes.iter_mut().for_each(|node| settle(node, &common));
        common
    }

    /// What iterating over `collection` gives.
    pub(super) fn element_of(&mut self, collection: &Node) -> Type {
        collection.ty.element().unwrap_or_else(|| {
            let error = Diagnostic::new(Code::TypeMismatch, format!("`{}` is not a collection", collection.ty));
            self.report(error.label(collection.span, "a list, set, map or grid is needed here").help(
                match collection.ty {
                    Type::Int => "to count up to `n`, write the range `0..n`",
                    Type::Optional(_) => advice::UNWRAP,
                    Type::Path(_) => "a path has `.states` and `.moves`",
                    _ => "a list is written in square brackets: `[a, b]`",
                },
            ));
            Type::Error
        })
    }

    pub(super) fn printable(&mut self, expr: &'a Expr) -> Node {
        let node = self.expr(expr);
        if self.require_printable(&node.ty, &node) { node } else { poisoned(node.span) }
    }

    /// `ty` is that of `node`, or of its elements.
    pub(super) fn require_printable(&mut self, ty: &Type, node: &Node) -> bool {
        let Some(part) = unprintable(ty) else { return true };
        let help = match part {
            Type::Optional(_) => "say what to show for `none` with `??`, or use `if let` or `!`",
            Type::Float => "choose the decimal places with `fixed(x, 6)`",
            Type::Path(_) => "show its `.cost`, or `join(path.moves, \" \")`",
            Type::Record(record) if record.state_of.is_some() => "show one of its variables, or `show(state)`",
            Type::Record(_) => "show its fields one by one",
            Type::Player => "choose a text for it with `if`",
            _ => "choose a separator with `join(xs, \" \")`",
        };
        let error = Diagnostic::new(Code::Unprintable, format!("`{part}` cannot be shown as text"));
        self.report(error.label(node.span, format!("this is `{}`", node.ty)).help(help));
        false
    }

    /// The elements of a set and the keys of a map are compared.
    pub(super) fn note_keys(&mut self, ty: &Type) {
        match ty {
            Type::Set(element) => self.note_compared(element),
            Type::Map(key, value) => {
                self.note_compared(key);
                self.note_keys(value);
            }
            Type::List(inner) | Type::Grid(_, inner) | Type::Optional(inner) => self.note_keys(inner),
            _ => ty.fields().iter().for_each(|field| self.note_keys(field)),
        }
    }

    /// Paths that are compared need their routes, to break ties of cost.
    pub(super) fn note_compared(&mut self, ty: &Type) {
        ty.any(&mut |part| {
            if let Type::Path(space) = part {
                self.routes_read.push((space.declared, Some(space.declared)));
            }
            false
        });
    }
}
