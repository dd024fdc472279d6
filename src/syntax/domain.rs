//! Builds domains and readers.

use super::ast::{Domain, DomainKind, Expr, Name};
use super::tree::{Builder, Children, Pair, Rule, pieces, plain_text, span};
use crate::diagnostic::{Code, Diagnostic, Span};

impl Builder<'_> {
    pub fn domain(&mut self, pair: Pair) -> Domain {
        let span = span(&pair);
        let outer = self.depth;
        if !self.descend(8, span) {
            return Domain { kind: DomainKind::Tuple(vec![]), span };
        }
        let mut parts = Children::of(pair);
        let inner = self.bare_domain(parts.required());
        self.depth = outer;
        match parts.next() {
            Some(_) => Domain { kind: DomainKind::Optional(Box::new(inner)), span },
            None => inner,
        }
    }

    /// A domain without its `?`.
    pub fn bare_domain(&mut self, pair: Pair) -> Domain {
        let (rule, span) = (pair.as_rule(), span(&pair));
        if rule == Rule::expr {
            return Domain { kind: DomainKind::Expr(self.expr(pair)), span };
        }
        let mut parts = Children::of(pair);
        let sizes = parts.optional(Rule::sizes).into_iter().flat_map(Children::of);
        let mut sizes: Vec<Expr> = sizes.map(|size| self.expr(size)).collect();
        let kind = match rule {
            Rule::set_of => DomainKind::Set(Box::new(self.domain(parts.required()))),
            Rule::lines_of => DomainKind::Lines(Box::new(self.domain(parts.required()))),
            Rule::many => DomainKind::Many(Box::new(self.domain(parts.required()))),
            Rule::perm_of => DomainKind::Perm(self.expr(parts.required())),
            Rule::grid_of => DomainKind::Grid { sizes, element: Box::new(self.domain(parts.required())) },
            Rule::list_of => {
                if let [_, second, ..] = &sizes[..] {
                    let error = Diagnostic::new(Code::Syntax, "a list has one length").at(second.span);
                    self.errors.push(error.help("for rows and columns, write `grid[rows, cols] of …`"));
                }
                let element = Box::new(self.domain(parts.required()));
                DomainKind::List { length: sizes.pop(), element, separator: parts.next().map(plain_text) }
            }
            Rule::like => DomainKind::Like(pieces(parts.required(), |hole| {
                let mut parts = Children::of(hole);
                (parts.name(), self.domain(parts.required()))
            })),
            _ => return self.group(parts, span),
        };
        Domain { kind, span }
    }

    fn group(&mut self, mut children: Children, span: Span) -> Domain {
        let mut parts: Vec<(Option<Name>, Domain)> = Vec::new();
        while let Some(part) = children.optional(Rule::part) {
            let mut inner = Children::of(part);
            let name = inner.optional(Rule::name).map(|name| super::tree::name(&name));
            parts.push((name, self.domain(inner.required())));
        }
        if parts.len() == 1 && parts[0].0.is_none() && children.next().is_none() {
            return parts.remove(0).1;
        }
        let kind = match self.tuple_or_record(parts, span) {
            Ok(parts) => DomainKind::Tuple(parts),
            Err(fields) => DomainKind::Record(fields),
        };
        Domain { kind, span }
    }

    /// The parts of a tuple if none is named, and otherwise the fields of a record.
    pub fn tuple_or_record<T>(&mut self, parts: Vec<(Option<Name>, T)>, span: Span) -> Result<Vec<T>, Vec<(Name, T)>> {
        let named = parts.iter().filter(|(name, _)| name.is_some()).count();
        if named == 0 {
            return Ok(parts.into_iter().map(|(_, part)| part).collect());
        }
        if named < parts.len() {
            let error = Diagnostic::new(Code::Syntax, "some of these parts have names and some do not").at(span);
            self.errors.push(error.help("name every part for a record, or none for a tuple"));
        }
        Err(parts.into_iter().filter_map(|(name, part)| Some((name?, part))).collect())
    }
}
