//! Builds expressions: precedence, literals and postfix forms.

use super::ast::*;
use super::tree::{Builder, Children, Pair, Rule, name, only_child, pattern, pieces, plain_text, span};
use crate::diagnostic::{Code, Diagnostic, Span};
use std::iter::Peekable;

/// The deepest tree that is built. Each operator of `a + b + c` is a level, and so is each `else if`.
const DEEPEST_EXPRESSION: usize = 1000;

/// Binary operators from the loosest to the tightest. The empty levels belong to prefixes.
const LEVELS: [&[Operator]; 14] = [
    &["or"],
    &["and"],
    &[],
    &["==", "!=", "<", "<=", ">", ">=", "in", "not in"],
    &["??"],
    &["..", "..="],
    &["|"],
    &["^"],
    &["&"],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
    &[],
    &["**"],
];
const NOT: usize = 2;
const COMPARISON: usize = 3;
const RANGE: usize = 5;
const SIGN: usize = 12;

/// An operator and its level.
pub fn operator(text: &str) -> Option<(Operator, usize)> {
    let text = if text.starts_with("not") { "not in" } else { text };
    LEVELS.iter().enumerate().find_map(|(level, ops)| ops.iter().find(|&&op| op == text).map(|&op| (op, level)))
}

/// A number that is too large becomes the largest; the checker, which also sees a minus sign, reports it.
fn integer(text: &str) -> u64 {
    let digits = text.replace('_', "");
    let parsed = match digits.split_at_checked(2) {
        Some(("0x", rest)) => u64::from_str_radix(rest, 16),
        Some(("0b", rest)) => u64::from_str_radix(rest, 2),
        _ => digits.parse(),
    };
    parsed.unwrap_or(u64::MAX)
}

impl Builder<'_> {
    /// Goes `levels` deeper, unless that is too deep.
    pub fn descend(&mut self, levels: usize, span: Span) -> bool {
        if self.depth + levels <= DEEPEST_EXPRESSION {
            self.depth += levels;
            return true;
        }
        if self.errors.last().is_none_or(|last| last.code != Code::TooComplex) {
            let message = format!("this expression has more than {DEEPEST_EXPRESSION} operators or levels");
            self.errors.push(Diagnostic::new(Code::TooComplex, message).at(span).help("name its parts with `let`"));
        }
        false
    }

    pub fn expr(&mut self, pair: Pair) -> Expr {
        let span = span(&pair);
        let parts: Vec<Pair> = pair.into_inner().collect();
        let outer = self.depth;
        let infixes = parts.iter().filter(|part| part.as_rule() == Rule::infix).count();
        if !self.descend(parts.len() - infixes, span) {
            return Expr { kind: ExprKind::None, span };
        }
        let mut parts = parts.into_iter().peekable();
        let built = self.climb(&mut parts, 0);
        self.depth = outer;
        built
    }

    /// The longest expression whose operators are all at `lowest` or tighter.
    fn climb<'a>(&mut self, parts: &mut Peekable<impl Iterator<Item = Pair<'a>>>, lowest: usize) -> Expr {
        let first = parts.next().expect("an operand follows every operator");
        let mut left = if first.as_rule() == Rule::prefix {
            let (prefix, level) = match first.as_str() {
                "-" => (Prefix::Negate, SIGN),
                "~" => (Prefix::Complement, SIGN),
                _ => (Prefix::Not, NOT),
            };
            let operand = self.climb(parts, level);
            Expr { span: span(&first).to(operand.span), kind: ExprKind::Prefix(prefix, Box::new(operand)) }
        } else {
            let mut operand = self.primary(first);
            while let Some(suffix) =
                parts.next_if(|part| !matches!(part.as_rule(), Rule::infix | Rule::range | Rule::open_range))
            {
                operand = self.postfix(operand, suffix);
            }
            operand
        };
        while let Some((op, level)) = parts.peek().and_then(|part| operator(part.as_str())) {
            let Some(symbol) = parts.next_if(|_| level >= lowest) else { break };
            let groups_right = op == "**" || op == "??";
            let right =
                (symbol.as_rule() != Rule::open_range).then(|| self.climb(parts, level + usize::from(!groups_right)));
            let whole = left.span.to(right.as_ref().map_or(span(&symbol), |right| right.span));
            let kind = match (right, left.kind) {
                (Some(right), ExprKind::Compare(first, mut rest)) if level == COMPARISON => {
                    rest.push((op, right));
                    ExprKind::Compare(first, rest)
                }
                (right, kind) => self.binary(Box::new(Expr { kind, span: left.span }), (op, level), right),
            };
            left = Expr { kind, span: whole };
        }
        left
    }

    fn binary(&mut self, left: Box<Expr>, (op, level): (Operator, usize), right: Option<Expr>) -> ExprKind {
        match right {
            Some(right) if level == COMPARISON => ExprKind::Compare(left, vec![(op, right)]),
            Some(right) if level != RANGE => {
                if op == "??" && matches!(right.kind, ExprKind::Binary(inner, ..) if inner != "??") {
                    let error = Diagnostic::new(Code::Syntax, "arithmetic to the right of `??` needs brackets")
                        .label(right.span, "is all of this the default?")
                        .help("write `(x ?? a) + b` or `x ?? (a + b)`");
                    self.errors.push(error);
                }
                ExprKind::Binary(op, left, Box::new(right))
            }
            end => ExprKind::Range { start: Some(left), end: end.map(Box::new), inclusive: op == "..=" },
        }
    }

    fn postfix(&mut self, operand: Expr, suffix: Pair) -> Expr {
        let (rule, own) = (suffix.as_rule(), span(&suffix));
        let span = operand.span.to(own);
        let kind = match rule {
            Rule::unwrap => ExprKind::Unwrap(Box::new(operand)),
            Rule::call => self.call(operand, suffix),
            Rule::index => ExprKind::Index(Box::new(operand), Box::new(self.index(suffix))),
            _ => {
                let field = name(&only_child(suffix));
                ExprKind::Select { from: Box::new(operand), field, optional: rule == Rule::select_optional }
            }
        };
        Expr { kind, span }
    }

    fn index(&mut self, pair: Pair) -> Expr {
        let mut parts = Children::of(pair);
        if let Some(up_to) = parts.optional(Rule::up_to) {
            let span = span(&up_to);
            let mut parts = Children::of(up_to);
            let inclusive = parts.required().as_str() == "..=";
            let end = Some(Box::new(self.expr(parts.required())));
            return Expr { kind: ExprKind::Range { start: None, end, inclusive }, span };
        }
        let mut keys: Vec<Expr> = parts.map(|key| self.expr(key)).collect();
        let span = keys[0].span.to(keys[keys.len() - 1].span);
        if keys.len() == 1 { keys.remove(0) } else { Expr { kind: ExprKind::Tuple(keys), span } }
    }

    fn call(&mut self, callee: Expr, pair: Pair) -> ExprKind {
        let (function, mut arguments, optional) = match callee.kind {
            ExprKind::Name(text) => (Name { text, span: callee.span }, vec![], false),
            ExprKind::Select { from, field, optional } => (field, vec![*from], optional),
            _ => {
                let error = Diagnostic::new(Code::Syntax, "only a function's name can be called")
                    .label(callee.span, "this is followed by `(`")
                    .help("an operator or a comma may be missing");
                self.errors.push(error);
                return ExprKind::None;
            }
        };
        let mut named = Vec::new();
        let mut parts = Children::of(pair);
        while let Some(part) = parts.next() {
            if part.as_rule() == Rule::named {
                named.push(self.named(part));
            } else if part.as_rule() == Rule::expr && named.is_empty() {
                let argument = self.expr(part);
                arguments.push(match parts.optional(Rule::clauses) {
                    Some(clauses) => {
                        let span = argument.span.to(span(&clauses));
                        Expr { kind: self.comprehension(Gather::Bare, argument, clauses), span }
                    }
                    None => argument,
                });
            } else {
                let error = Diagnostic::new(Code::Syntax, "a named argument must come last").at(span(&part));
                self.errors.push(error.help("move this in front of the named one"));
            }
        }
        ExprKind::Call { function, arguments, named, optional }
    }

    pub fn named(&mut self, pair: Pair) -> (Name, Expr) {
        let mut parts = Children::of(pair);
        (parts.name(), self.expr(parts.required()))
    }

    fn comprehension(&mut self, into: Gather, element: Expr, clauses: Pair) -> ExprKind {
        let outer = self.depth;
        if !self.descend(clauses.clone().into_inner().len(), span(&clauses)) {
            return ExprKind::None;
        }
        let clauses = Children::of(clauses).map(|clause| {
            let is_filter = clause.as_rule() == Rule::filter;
            let mut parts = Children::of(clause);
            if is_filter {
                Clause::If(self.expr(parts.required()))
            } else {
                Clause::For(pattern(parts.required()), self.expr(parts.required()))
            }
        });
        let clauses = clauses.collect();
        self.depth = outer;
        ExprKind::Comprehension { into, element: Box::new(element), clauses }
    }

    pub fn primary(&mut self, pair: Pair) -> Expr {
        let (span, text) = (span(&pair), pair.as_str());
        let kind = match pair.as_rule() {
            Rule::integer => ExprKind::Int(integer(text)),
            Rule::float => ExprKind::Float(text.replace('_', "").parse().unwrap_or(f64::INFINITY)),
            Rule::character => ExprKind::Char(plain_text(pair).chars().next().unwrap_or_default()),
            Rule::raw_string => ExprKind::String(vec![Piece::Text(plain_text(pair), span)]),
            Rule::string => ExprKind::String(pieces(pair, |hole| self.expr(only_child(hole)))),
            Rule::constant if text == "none" => ExprKind::None,
            Rule::constant => ExprKind::Bool(text == "true"),
            Rule::name => ExprKind::Name(text.to_string()),
            Rule::if_ => return self.if_(Children::of(pair), span),
            Rule::round => self.round(Children::of(pair), span),
            Rule::square => self.square(Children::of(pair)),
            _ => self.curly(Children::of(pair), span),
        };
        Expr { kind, span }
    }

    fn if_(&mut self, mut parts: Children, whole: Span) -> Expr {
        let branch = parts.required();
        let span = Span { start: span(&branch).start, end: whole.end };
        let mut head = Children::of(branch);
        let pattern = head.optional(Rule::name).or_else(|| head.optional(Rule::tuple_pattern)).map(pattern);
        let (condition, then) = (Box::new(self.expr(head.required())), self.block(head.required()));
        let outer = self.depth;
        let otherwise = match parts.optional(Rule::block) {
            Some(block) => Some(self.block(block)),
            None if parts.is_empty() || !self.descend(1, span) => None,
            None => Some(Block::of(self.if_(parts, whole))),
        };
        self.depth = outer;
        Expr { kind: ExprKind::If { pattern, condition, then, otherwise }, span }
    }

    fn round(&mut self, children: Children, span: Span) -> ExprKind {
        let mut parts: Vec<(Option<Name>, Expr)> = Vec::new();
        let mut has_comma = false;
        for child in children {
            match child.as_rule() {
                Rule::comma => has_comma = true,
                Rule::clauses => return self.comprehension(Gather::List, parts.remove(0).1, child),
                Rule::named => {
                    let (name, value) = self.named(child);
                    parts.push((Some(name), value));
                }
                _ => parts.push((None, self.expr(child))),
            }
        }
        match self.tuple_or_record(parts, span) {
            Ok(mut parts) if parts.len() == 1 && !has_comma => ExprKind::Bracketed(Box::new(parts.remove(0))),
            Ok(parts) => ExprKind::Tuple(parts),
            Err(fields) => ExprKind::Record(fields),
        }
    }

    fn square(&mut self, children: Children) -> ExprKind {
        let mut elements = Vec::new();
        for child in children {
            if child.as_rule() == Rule::clauses {
                return self.comprehension(Gather::List, elements.remove(0), child);
            }
            elements.push(self.expr(child));
        }
        ExprKind::List(elements)
    }

    fn curly(&mut self, mut children: Children, span: Span) -> ExprKind {
        if children.optional(Rule::empty_map).is_some() {
            return ExprKind::Map(vec![]);
        }
        let (mut elements, mut entries) = (Vec::new(), Vec::new());
        while let Some(entry) = children.optional(Rule::entry) {
            let mut parts = Children::of(entry);
            let key = self.expr(parts.required());
            match parts.next() {
                Some(value) => entries.push((key, self.expr(value))),
                None => elements.push(key),
            }
        }
        if !elements.is_empty() && !entries.is_empty() {
            let error = Diagnostic::new(Code::Syntax, "some of these have a `: value` and some do not").at(span);
            self.errors.push(error.help("write `{a, b}` for a set, or `{a: 1, b: 2}` for a map"));
        }
        match children.next() {
            None if entries.is_empty() => ExprKind::Set(elements),
            None => ExprKind::Map(entries),
            Some(clauses) => match entries.pop() {
                None => self.comprehension(Gather::Set, elements.remove(0), clauses),
                Some((key, value)) => {
                    let pair = Expr { span: key.span.to(value.span), kind: ExprKind::Tuple(vec![key, value]) };
                    self.comprehension(Gather::Map, pair, clauses)
                }
            },
        }
    }
}
