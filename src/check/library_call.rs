//! Types operators and built-in functions by the signatures in the library's table.

use super::typing::{has_error, settle};
use super::{Checker, advice, poisoned};
use crate::diagnostic::{Code, Diagnostic, Span, plural};
use crate::ir::{Kind, Node};
use crate::library::{self, Op, Signature};
use crate::syntax::ast::{Expr, ExprKind, Gather, Name};
use crate::types::Type;
use std::collections::HashMap;
use std::sync::LazyLock;

type Overload = (Op, Signature);

fn overloads(name: &str) -> &'static [Overload] {
    static BY_NAME: LazyLock<HashMap<&str, Vec<Overload>>> = LazyLock::new(|| {
        let mut table = HashMap::<_, Vec<_>>::new();
        for entry in library::ENTRIES {
            table
                .entry(entry.name)
                .or_default()
                .extend(entry.signatures.iter().map(|text| (entry.op, Signature::parse(text))));
        }
        table
    });
    BY_NAME.get(name).map_or(&[], Vec::as_slice)
}

pub fn exists(name: &str) -> bool {
    !overloads(name).is_empty()
}

/// The first overload that fits and its result, or else the furthest argument at which one failed.
fn resolve<'o>(candidates: impl Iterator<Item = &'o Overload>, arguments: &[Node]) -> Result<(Op, Type), usize> {
    let types: Vec<&Type> = arguments.iter().map(|argument| &argument.ty).collect();
    let (mut found, mut furthest) = (None, 0);
    for (op, signature) in candidates {
        match (signature.apply(&types), &mut found) {
            (Err(index), _) => furthest = furthest.max(index),
            (Ok(ty), None) if !types.contains(&&Type::Never) => return Ok((*op, ty)),
            (Ok(ty), None) => found = Some((*op, ty)),
            // An argument's type is not known yet, and a guess could mislead the next pass.
            (Ok(ty), Some((_, first))) if ty != *first => *first = Type::Never,
            (Ok(_), Some(_)) => {}
        }
    }
    found.ok_or(furthest)
}

fn usage(name: &str) -> String {
    let forms: Vec<String> =
        overloads(name).iter().map(|(_, signature)| format!("`{name}{}`", signature.text)).collect();
    format!("it is called as {}", forms.join(" or "))
}

impl<'a> Checker<'a> {
    pub(super) fn operate(&mut self, operator: &str, operands: Vec<Node>, span: Span) -> Node {
        if operands.iter().any(|operand| has_error(&operand.ty)) {
            return poisoned(span);
        }
        let candidates = overloads(operator).iter().filter(|(_, signature)| signature.names.len() == operands.len());
        match resolve(candidates, &operands) {
            Ok((op, ty)) => self.applied(op, operands, ty, span),
            Err(_) => Node { span, ..self.fail(advice::for_operator(operator, &operands, span)) },
        }
    }

    fn applied(&mut self, op: Op, mut arguments: Vec<Node>, ty: Type, span: Span) -> Node {
        use Op::*;
        let is_none = |argument: &Node| argument.value().is_some_and(|value| value.is_none());
        let compares = match op {
            Equal | NotEqual => !arguments.iter().any(is_none),
            _ => matches!(
                op,
                Less | AtMost
                    | Greater
                    | AtLeast
                    | In
                    | Min
                    | Max
                    | Sorted
                    | IndexOf
                    | StartsWith
                    | Cells
                    | Except
                    | Find
            ),
        };
        if compares {
            arguments.iter().for_each(|argument| self.note_compared(&argument.ty));
        }
        match (op, &mut arguments[..]) {
            (Insert | Remove, [set, _]) => settle(set, &ty),
            (In, [element, collection]) => settle(collection, &Type::list(element.ty.clone())),
            (Equal | NotEqual | Concat | Union | Intersection | Difference | Toggle | Min | Max, [left, right]) => {
                settle(left, &right.ty);
                settle(right, &left.ty);
            }
            _ => {}
        }
        Node::call(op, arguments, ty, span)
    }

    /// Lowers the positional arguments of a built-in function.
    pub(super) fn library_argument(&mut self, function: &str, argument: &'a Expr) -> Node {
        if function == "zip" { self.endless(argument) } else { self.lazy(argument) }
    }

    /// `written` are the positional arguments as they stand in the source, and `arguments` their nodes.
    pub(super) fn library_call(
        &mut self,
        function: &Name,
        written: &'a [Expr],
        mut arguments: Vec<Node>,
        named: &'a [(Name, Expr)],
        span: Span,
    ) -> Node {
        let name = function.text.as_str();
        arguments.extend(named.iter().map(|(_, value)| self.expr(value)));
        if arguments.iter().any(|argument| has_error(&argument.ty)) {
            return poisoned(span);
        }
        let positional = arguments.len() - named.len();
        match name {
            "min" | "max" if positional >= 2 && named.is_empty() => return self.extreme(name, arguments, span),
            "cells" | "except" | "find" if positional >= 2 && named.is_empty() => {
                arguments = self.pack_sought(arguments)
            }
            "get" if positional == 2 => {
                let key = super::select::as_key(arguments.remove(1), &arguments[0].ty);
                arguments.insert(1, key);
            }
            _ => {}
        }
        if let ("len", [steps], []) = (name, &arguments[..], named)
            && let Some(length) = self.length_by_cost(steps, span)
        {
            return length;
        }
        let count = arguments.len();
        let takes_these = |(op, signature): &&Overload| {
            let given = named.iter().map(|(name, _)| name.text.as_str());
            !matches!(op, Op::Min | Op::Max)
                && signature.names.len() == count
                && signature.names[count - named.len()..].iter().copied().eq(given)
        };
        let candidates = overloads(name).iter().filter(takes_these);
        let Some((first, _)) = candidates.clone().next() else {
            return self.fail(wrong_arguments(function, count, named));
        };
        let keeps_lazy = |index| index == 0 && first.is_fold();
        let mut arguments: Vec<Node> = arguments
            .into_iter()
            .enumerate()
            .map(|(index, node)| if keeps_lazy(index) { node } else { self.gathered(node) })
            .collect();
        match resolve(candidates, &arguments) {
            Ok((op, ty)) if op.is_fold() => {
                let is_bare = matches!(
                    written.first(),
                    Some(Expr { kind: ExprKind::Comprehension { into: Gather::Bare, .. }, .. })
                );
                self.fold(op, arguments, is_bare, ty, span)
            }
            Ok((Op::Flatten, ty)) if let [Node { kind: Kind::Fold(Op::GatherList), args, .. }] = &mut arguments[..] => {
                self.yield_elements(&mut args[0]);
                Node::new(Kind::Fold(Op::GatherList), std::mem::take(args), ty, span)
            }
            Ok((op, ty)) => {
                if op == Op::Join {
                    self.require_printable(&arguments[0].ty.element().unwrap_or(Type::Never), &arguments[0]);
                }
                self.applied(op, arguments, ty, span)
            }
            Err(_) if arguments.iter().any(|argument| has_error(&argument.ty)) => poisoned(span),
            Err(index) => {
                let culprit = &arguments[index];
                let error = Diagnostic::new(Code::TypeMismatch, format!("`{name}` cannot take `{}` here", culprit.ty))
                    .label(culprit.span, format!("this is `{}`", culprit.ty));
                let error = arguments[..index]
                    .iter()
                    .fold(error, |error, other| error.label(other.span, format!("this is `{}`", other.ty)));
                Node { span, ..self.fail(advice::for_argument(error.help(usage(name)), name, &arguments, index)) }
            }
        }
    }

    /// The length of a path's `moves` or `states` where every move costs 1, which needs no route.
    fn length_by_cost(&mut self, steps: &Node, span: Span) -> Option<Node> {
        let [path] = steps.call_of(Op::PathMoves).or(steps.call_of(Op::PathStates))? else { return None };
        let Type::Path(ty) = &path.ty else { return None };
        let space = self.spaces.iter().find(|space| space.ty.declared == ty.declared)?;
        (space.pays.is_none() && !space.moves.iter().any(|each| each.code.assigns(space.cost))).then_some(())?;
        self.routes_read.pop_if(|read| *read == (ty.declared, Some(steps.span)))?;
        let cost = Node::call(Op::PathCost, vec![path.clone()], Type::Int, span);
        let has_start = steps.call_of(Op::PathStates).is_some();
        Some(if has_start { Node::call(Op::Add, vec![cost, Node::int(1, span)], Type::Int, span) } else { cost })
    }

    /// Makes a comprehension yield the elements of what it yielded, so that those collections are never all held at once.
    fn yield_elements(&mut self, node: &mut Node) {
        match node.kind {
            Kind::Yield => *node = self.yield_each(node.args.remove(0)),
            Kind::Fold(_) => {}
            _ => node.args.iter_mut().for_each(|arg| self.yield_elements(arg)),
        }
    }

    fn fold(&mut self, op: Op, mut arguments: Vec<Node>, is_bare: bool, ty: Type, span: Span) -> Node {
        let mut source = arguments.remove(0);
        if matches!(op, Op::Least | Op::Greatest) {
            self.note_compared(&ty);
        }
        let ignores_order = matches!(op, Op::Tally | Op::GatherSet | Op::Least | Op::Greatest | Op::Len | Op::Count);
        let is_one_loop =
            is_bare && matches!(source.kind, Kind::Fold(Op::GatherList)) && matches!(source.args[0].kind, Kind::For(_));
        let walked = if is_one_loop { &mut source.args[0].args[0] } else { &mut source };
        if ignores_order && walked.call_of(Op::Values).is_some() {
            walked.kind = Kind::Call(Op::UnorderedValues);
        }
        let elements = match source.kind {
            Kind::Fold(Op::GatherList) if is_bare => source.args.remove(0),
            _ if op == Op::Len && !matches!(source.ty, Type::Stream(_)) => {
                return Node::call(Op::Size, vec![source], ty, span);
            }
            _ => self.yield_each(source),
        };
        arguments.iter_mut().for_each(|default| settle(default, &ty));
        arguments.insert(0, elements);
        Node::new(Kind::Fold(op), arguments, ty, span)
    }

    /// `min` or `max` of several values, paired off so that the tree stays shallow.
    fn extreme(&mut self, name: &str, arguments: Vec<Node>, span: Span) -> Node {
        let mut round: Vec<Node> = arguments.into_iter().map(|argument| self.gathered(argument)).collect();
        if let [values, default] = &round[..]
            && values.ty.join(&default.ty).is_none()
            && values.ty.element().is_some_and(|element| element.join(&default.ty).is_some())
        {
            let start = default.span.start as usize;
            let error =
                Diagnostic::new(Code::Arguments, format!("the default of `{name}` must be named")).at(default.span);
            return self
                .fail(error.help(format!("write `{name}(xs, default: x)`")).fix(Span::new(start, start), "default: "));
        }
        if self.unify(&mut round, &format!("the arguments of `{name}`")) == Type::Error {
            return poisoned(span);
        }
        let op = if name == "min" { Op::Min } else { Op::Max };
        while round.len() > 1 {
            let mut rest = std::mem::take(&mut round).into_iter();
            while let Some(left) = rest.next() {
                round.push(match rest.next() {
                    None => left,
                    Some(right) => {
                        let ty = left.ty.join(&right.ty).unwrap_or(Type::Error);
                        self.applied(op, vec![left, right], ty, span)
                    }
                });
            }
        }
        round.remove(0)
    }

    /// Makes a collection of the values that are sought in a grid, unless they are one already.
    fn pack_sought(&mut self, mut arguments: Vec<Node>) -> Vec<Node> {
        let cell = arguments[0].ty.element().unwrap_or(Type::Never);
        if let [_, only] = &arguments[..]
            && only.ty.element().is_some()
            && cell.join(&only.ty).is_none()
        {
            return arguments;
        }
        let mut sought: Vec<Node> = arguments.split_off(1).into_iter().map(|value| self.gathered(value)).collect();
        let span = sought.iter().fold(sought[0].span, |span, value| span.to(value.span));
        let ty = Type::list(self.unify(&mut sought, "these values"));
        arguments.push(Node::call(Op::ListOf, sought, ty, span));
        arguments
    }
}

fn wrong_arguments(function: &Name, count: usize, named: &[(Name, Expr)]) -> Diagnostic {
    let name = &function.text;
    let known = || overloads(name).iter().flat_map(|(_, signature)| signature.names.iter().copied());
    match named.iter().map(|(given, _)| given).find(|given| known().all(|other| other != given.text)) {
        Some(stray) => Diagnostic::new(Code::Arguments, format!("`{name}` has no argument `{}`", stray.text))
            .at(stray.span)
            .help(if stray.text == "key" {
                "put the key first in a tuple: `min((key, x) for x in xs).1`".into()
            } else {
                usage(name)
            })
            .suggest(stray.span, &stray.text, known()),
        None => {
            Diagnostic::new(Code::Arguments, format!("`{name}` cannot take {} like this", plural(count, "argument")))
                .at(function.span)
                .help(usage(name))
        }
    }
}
