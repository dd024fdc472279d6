//! Builds items, statements and the members of a space.

use super::ast::*;
use super::expression::operator;
use super::tree::{Builder, Children, Pair, Rule, only_child, pattern, plain_text, span};
use crate::diagnostic::Span;

impl Builder<'_> {
    pub fn file(&mut self, pairs: pest::iterators::Pairs<Rule>) -> File {
        let items = pairs.flat_map(Children::of).filter(|pair| pair.as_rule() != Rule::EOI);
        File { items: items.map(|pair| self.item(pair)).collect() }
    }

    fn item(&mut self, pair: Pair) -> Item {
        match pair.as_rule() {
            Rule::param => {
                let mut parts = Children::of(pair);
                let (name, domain) = (parts.name(), self.domain(parts.required()));
                Item::Param { name, domain, default: self.expr(parts.required()) }
            }
            Rule::input => self.input(pair),
            Rule::test => Item::Test(self.test(Children::of(pair))),
            _ => Item::Statement(self.statement(pair)),
        }
    }

    fn input(&mut self, pair: Pair) -> Item {
        let start = pair.as_span().start();
        let mut parts = Children::of(pair);
        let cases = if parts.optional(Rule::counted).is_some() {
            Cases::Counted
        } else if parts.optional(Rule::until_eof).is_some() {
            Cases::UntilEof
        } else {
            parts.optional(Rule::until).map_or(Cases::One, |until| Cases::Until(self.expr(only_child(until))))
        };
        let fields = Children::of(parts.required()).map(|field| match field.as_rule() {
            Rule::like => Field { name: None, domain: self.bare_domain(field) },
            _ => {
                let mut parts = Children::of(field);
                Field { name: Some(parts.name()), domain: self.domain(parts.required()) }
            }
        });
        Item::Input { keyword: Span::new(start, start + "input".len()), cases, fields: fields.collect() }
    }

    fn test(&mut self, mut parts: Children) -> Test {
        let literal = |pair: Pair| Name { span: span(&pair), text: plain_text(pair) };
        let name = literal(parts.required());
        let settings = parts.optional(Rule::settings).into_iter().flat_map(Children::of);
        let settings = settings.map(|setting| self.named(setting)).collect();
        let input = parts.optional(Rule::test_input).map(only_child).map(plain_text).unwrap_or_default();
        Test { name, settings, input, output: literal(only_child(parts.required())) }
    }

    pub fn block(&mut self, pair: Pair) -> Block {
        Block { span: span(&pair), statements: Children::of(pair).map(|child| self.statement(child)).collect() }
    }

    fn statement(&mut self, pair: Pair) -> Stmt {
        let (rule, span) = (pair.as_rule(), span(&pair));
        let mut parts = Children::of(pair);
        let kind = match rule {
            Rule::let_ | Rule::var_ => StmtKind::Let {
                mutable: rule == Rule::var_,
                pattern: pattern(parts.required()),
                domain: parts.optional(Rule::domain).map(|domain| self.domain(domain)),
                value: self.expr(parts.required()),
            },
            Rule::function => StmtKind::Function(Function {
                name: parts.name(),
                inputs: Children::of(parts.required()).map(pattern).collect(),
                body: match parts.optional(Rule::block) {
                    Some(block) => self.block(block),
                    None => Block::of(self.expr(parts.required())),
                },
            }),
            Rule::space => StmtKind::Space(Space {
                name: parts.name(),
                inputs: parts.optional(Rule::inputs).into_iter().flat_map(Children::of).map(pattern).collect(),
                members: parts.map(|member| self.member(member)).collect(),
            }),
            Rule::print => StmtKind::Print(parts.map(|value| self.expr(value)).collect()),
            Rule::for_ => StmtKind::For {
                pattern: pattern(parts.required()),
                collection: self.expr(parts.required()),
                body: self.block(parts.required()),
            },
            Rule::while_ => {
                StmtKind::While { condition: self.expr(parts.required()), body: self.block(parts.required()) }
            }
            Rule::break_ => StmtKind::Break,
            Rule::continue_ => StmtKind::Continue,
            Rule::return_ => StmtKind::Return(self.expr(parts.required())),
            Rule::require => StmtKind::Require(self.expr(parts.required())),
            _ => {
                let target = self.expr(parts.required());
                match parts.next() {
                    None => StmtKind::Expr(target),
                    Some(assign) => {
                        let operator = operator(assign.as_str().trim_end_matches('=')).map(|(text, _)| text);
                        StmtKind::Assign { target, operator, value: self.expr(parts.required()) }
                    }
                }
            }
        };
        Stmt { kind, span }
    }

    fn member(&mut self, pair: Pair) -> Member {
        let (rule, span) = (pair.as_rule(), span(&pair));
        let mut parts = Children::of(pair);
        let kind = match rule {
            Rule::let_ => MemberKind::Let {
                pattern: pattern(parts.required()),
                domain: parts.optional(Rule::domain).map(|domain| self.domain(domain)),
                value: self.expr(parts.required()),
            },
            Rule::state => {
                let name = parts.name();
                let domain = parts.optional(Rule::domain).map(|domain| self.domain(domain));
                let any = parts.optional(Rule::any_of).map(only_child);
                MemberKind::State {
                    name,
                    domain,
                    any: any.is_some(),
                    start: self.expr(any.unwrap_or_else(|| parts.required())),
                }
            }
            Rule::move_ => MemberKind::Move(self.move_(parts)),
            Rule::goal => {
                MemberKind::Goal { test: self.expr(parts.required()), pays: parts.next().map(|pays| self.expr(pays)) }
            }
            Rule::better => {
                let preferences = parts.map(|part| (Children::of(part.clone()).name(), part.as_rule() == Rule::high));
                MemberKind::Better(preferences.collect())
            }
            _ => {
                let make = match rule {
                    Rule::deadline => MemberKind::Deadline,
                    Rule::show => MemberKind::Show,
                    Rule::turn => MemberKind::Turn,
                    Rule::dead => MemberKind::Dead,
                    Rule::same => MemberKind::Same,
                    _ if parts.required().as_rule() == Rule::at_least => MemberKind::AtLeast,
                    _ => MemberKind::AtMost,
                };
                make(self.expr(parts.required()))
            }
        };
        Member { kind, span }
    }

    fn move_(&mut self, mut parts: Children) -> Move {
        let name = parts.name();
        let mut choices = Vec::new();
        let outer = self.depth;
        while let Some(choice) = parts.optional(Rule::choice) {
            if !self.descend(2, span(&choice)) {
                continue;
            }
            let mut parts = Children::of(choice);
            choices.push(Clause::For(pattern(parts.required()), self.expr(parts.required())));
            choices.extend(parts.next().map(|filter| Clause::If(self.expr(filter))));
        }
        let label = parts.optional(Rule::string).map(|label| self.primary(label));
        let body = self.block(parts.required());
        self.depth = outer;
        Move { name, choices, label, body }
    }
}

impl Block {
    /// A block whose value is `value`.
    pub(super) fn of(value: Expr) -> Block {
        let span = value.span;
        Block { statements: vec![Stmt { kind: StmtKind::Expr(value), span }], span }
    }
}
