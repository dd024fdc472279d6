//! Lowers domains and readers, and finds the type of their values.

use super::scope::Namespace;
use super::{Checker, advice};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::Node;
use crate::syntax::ast::{self, DomainKind, Expr, ExprKind, Name};
use crate::types::Type;
use crate::value::domain::{Domain, Piece};
use std::sync::Arc;

const WORDS: [&str; 6] = ["int", "bool", "char", "word", "line", "digit"];

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// Of an input field or a parameter.
    Reading,
    State,
    /// After `let` or `var`, where it only gives a type.
    Annotation,
}

type Typed = (Domain<Node>, Type);

fn is_readable(ty: &Type) -> bool {
    !ty.any(&mut |part| matches!(part, Type::Map(..) | Type::Grid(3, _) | Type::Path(_) | Type::Move(_) | Type::Player))
}

impl<'a> Checker<'a> {
    pub(super) fn domain(&mut self, domain: &'a ast::Domain, purpose: Purpose) -> Typed {
        let span = domain.span;
        self.spend(1, span);
        if let Some(error) = out_of_place(&domain.kind, purpose) {
            return self.bad_domain(error.at(span));
        }
        match &domain.kind {
            DomainKind::Expr(expr) => self.word(expr, purpose).unwrap_or_else(|| {
                let (members, element) = self.members(expr, purpose);
                (Domain::Among(members, element.clone()), element)
            }),
            DomainKind::Perm(expr) => {
                let (members, element) = self.members(expr, purpose);
                (Domain::Perm(members, element.clone()), Type::list(element))
            }
            DomainKind::Set(inner) => self.wrapped(inner, purpose, Domain::Set, Type::set),
            DomainKind::Optional(inner) => self.wrapped(inner, purpose, Domain::Optional, Type::optional),
            DomainKind::Lines(inner) => self.wrapped(inner, purpose, Domain::Lines, Type::list),
            DomainKind::Many(inner) => self.wrapped(inner, purpose, Domain::Many, Type::list),
            DomainKind::List { length, element, separator } => {
                let length = length.as_ref().map(|length| self.length(length));
                let separator = separator.clone();
                self.wrapped(element, purpose, |element| Domain::List { length, element, separator }, Type::list)
            }
            DomainKind::Grid { sizes, element } => {
                let rank = sizes.len().max(2);
                let sizes = sizes.iter().map(|size| self.typed(size, &Type::Int, "the size of a grid")).collect();
                self.wrapped(
                    element,
                    purpose,
                    |element| Domain::Grid { sizes, element },
                    |cell| Type::Grid(rank, Arc::new(cell)),
                )
            }
            DomainKind::Tuple(parts) => {
                let (parts, types): (_, Vec<_>) = parts.iter().map(|part| self.domain(part, purpose)).unzip();
                (Domain::Tuple(parts), Type::Tuple(types.into()))
            }
            DomainKind::Record(fields) => {
                self.refuse_repeats(fields.iter().map(|(name, _)| name), "field");
                let (parts, types): (_, Vec<_>) = fields.iter().map(|(_, part)| self.domain(part, purpose)).unzip();
                (Domain::Tuple(parts), Type::record(fields.iter().map(|(name, _)| name.text.clone()).zip(types)))
            }
            DomainKind::Like(pieces) => self.like(pieces),
        }
    }

    fn bad_domain(&mut self, error: Diagnostic) -> Typed {
        self.report(error);
        (Domain::All(Type::Error), Type::Error)
    }

    fn wrapped(
        &mut self,
        inner: &'a ast::Domain,
        purpose: Purpose,
        domain: impl FnOnce(Box<Domain<Node>>) -> Domain<Node>,
        ty: impl FnOnce(Type) -> Type,
    ) -> Typed {
        let (inner, inner_type) = self.domain(inner, purpose);
        (domain(Box::new(inner)), ty(inner_type))
    }

    /// The domain that `expr` names, if it is a word such as `int`.
    fn word(&mut self, expr: &'a Expr, purpose: Purpose) -> Option<Typed> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        let is_reader = purpose == Purpose::Reading && WORDS.contains(&name.as_str());
        if !is_reader && (self.scope.find(Namespace::Value, name).is_some() || crate::library::constant(name).is_some())
        {
            return None;
        }
        let all = |ty: Type| (Domain::All(ty.clone()), ty);
        let error = |message: String| Diagnostic::new(Code::BadDomain, message).at(expr.span);
        Some(match name.as_str() {
            "int" => all(Type::Int),
            "bool" => all(Type::Bool),
            "char" => all(Type::Char),
            "word" if is_reader => (Domain::Word, Type::string()),
            "line" if is_reader => (Domain::Line, Type::string()),
            "digit" if is_reader => (Domain::Digit, Type::Int),
            "word" | "line" | "digit" => self.bad_domain(only_for_input(&format!("`{name}`")).at(expr.span)),
            "float" if purpose != Purpose::State => all(Type::Float),
            "float" => self.bad_domain(
                error("a `float` cannot be part of a state".into()).help("use ints, and `float(n)` to convert"),
            ),
            "string" | "str" | "String" => {
                self.bad_domain(error(format!("`{name}` is not a domain")).help(match purpose {
                    Purpose::Reading => "read a string with `word` or `line`",
                    Purpose::State => "write `list[n] of char`, or name the set of strings that it may be",
                    Purpose::Annotation => "a string is a `list of char`",
                }))
            }
            _ => {
                let unknown = self.report_unknown(Namespace::Value, name, expr.span, |checker| {
                    let error = Diagnostic::new(Code::UnknownName, format!("there is no variable or domain `{name}`"));
                    let error = error
                        .at(expr.span)
                        .help("a domain is `int`, `bool`, `char`, a range such as `0..n`, or a collection");
                    error.suggest(expr.span, name, checker.scope.visible(Namespace::Value).chain(WORDS))
                });
                all(unknown.ty)
            }
        })
    }

    /// A collection that serves as a domain, and the type of its elements.
    fn members(&mut self, expr: &'a Expr, purpose: Purpose) -> (Node, Type) {
        let members = self.endless(expr);
        let members = self.gathered(members);
        let (message, help) = match &members.ty {
            Type::List(element) | Type::Set(element) if purpose == Purpose::Reading && !is_readable(element) => (
                format!("`{element}` cannot be read as one of a collection"),
                "describe its shape, as in `list[n] of int`",
            ),
            Type::List(_) | Type::Set(_) | Type::Never | Type::Error => {
                let element = self.element_of(&members);
                return (members, element);
            }
            other => (
                format!("`{other}` is not a domain"),
                match other {
                    Type::Int => "write a range, such as `0..n` or `0..=n`",
                    Type::Map(..) => "for its keys, write `keys(m)`",
                    Type::Grid(..) => "for its positions, write `g.cells()` or `g.except('#')`",
                    Type::Optional(_) => advice::UNWRAP,
                    _ => "a domain is a range, a set, a list or a string",
                },
            ),
        };
        self.report(
            Diagnostic::new(Code::BadDomain, message)
                .label(members.span, format!("this is `{}`", members.ty))
                .help(help),
        );
        (members, Type::Error)
    }

    fn length(&mut self, length: &'a Expr) -> Node {
        if !matches!(length.unbracketed().kind, ExprKind::Range { .. }) {
            return self.typed(length, &Type::Int, "the length of a list");
        }
        let range = self.endless(length);
        self.expect(range, &Type::list(Type::Int), "a range of lengths")
    }

    fn like(&mut self, pieces: &'a [ast::Piece<(Name, ast::Domain)>]) -> Typed {
        let mut fields: Vec<(&Name, Type)> = Vec::new();
        let lowered = pieces.iter().map(|piece| match piece {
            ast::Piece::Text(text, span) => Piece::Text(text.clone(), *span),
            ast::Piece::Hole((name, domain)) => {
                let ((reader, ty), kept) = (self.domain(domain, Purpose::Reading), name.text != "_");
                fields.extend(kept.then_some((name, ty)));
                Piece::Hole { kept, reader, span: Span::to(name.span, domain.span) }
            }
        });
        let lowered = lowered.collect();
        self.refuse_repeats(fields.iter().map(|(name, _)| *name), "hole");
        (Domain::Like(lowered), Type::record(fields.into_iter().map(|(name, ty)| (name.text.clone(), ty))))
    }
}

fn only_for_input(what: &str) -> Diagnostic {
    Diagnostic::new(Code::BadDomain, format!("{what} says how to read input, and is not a domain"))
        .help("a domain is a range, a collection, `set of D`, `list[n] of D` or `grid[r, c] of D`")
}

/// The error for a form that cannot serve this purpose.
fn out_of_place(kind: &DomainKind, purpose: Purpose) -> Option<Diagnostic> {
    let error = |message: &str, help: &str| Some(Diagnostic::new(Code::BadDomain, message).help(help));
    match (kind, purpose) {
        (DomainKind::Grid { sizes, .. }, _) if sizes.len() == 1 || sizes.len() > 3 => {
            error("a grid has two or three dimensions", "write `grid[rows, cols] of …`, or `list[n] of …`")
        }
        (DomainKind::List { separator: Some(separator), .. }, Purpose::Reading) if separator.is_empty() => {
            error("the separator is empty", "leave `sep` out")
        }
        (_, Purpose::Reading) => None,
        (DomainKind::Lines(_), _) => Some(only_for_input("`lines of`")),
        (DomainKind::Many(_), _) => Some(only_for_input("`many`")),
        (DomainKind::Like(_), _) => Some(only_for_input("`like`")),
        (DomainKind::List { separator: Some(_), .. }, _) => Some(only_for_input("`sep`")),
        (DomainKind::List { length: None, .. }, Purpose::State) => {
            error("a list in a state needs a length", "write `list[n] of …`, or `list[0..=n] of …` if it varies")
        }
        (DomainKind::Grid { sizes, .. }, Purpose::State) if sizes.is_empty() => {
            error("a grid in a state needs a size", "write `grid[rows, cols] of …`")
        }
        _ => None,
    }
}
