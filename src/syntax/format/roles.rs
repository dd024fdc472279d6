//! What the grammar knows about a token that its text does not tell: whether `-` negates, whether `(` calls,
//! whether `{` opens a block. Tokens are named by their byte offsets.

use crate::syntax::tree::{self, Pair, Rule};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
pub struct Roles {
    pub no_space_before: HashSet<u32>,
    pub no_space_after: HashSet<u32>,
    /// The first token of each item, statement and member.
    pub statements: HashSet<u32>,
    /// The first token of each input field. Unlike statements, fields may share a line.
    pub fields: HashSet<u32>,
    /// For the `}` of each block, the first token of the construct that owns it.
    pub block_owners: HashMap<u32, u32>,
}

impl Roles {
    pub fn of<'a>(pairs: impl Iterator<Item = Pair<'a>>) -> Roles {
        let mut roles = Roles::default();
        for pair in pairs {
            roles.note_spacing(&pair);
            roles.note_structure(&pair);
        }
        roles
    }

    fn note_spacing(&mut self, pair: &Pair) {
        let start = start(pair);
        match pair.as_rule() {
            Rule::call | Rule::index | Rule::sizes | Rule::inputs => _ = self.no_space_before.insert(start),
            Rule::unwrap | Rule::optional | Rule::open_range => _ = self.no_space_before.insert(start),
            Rule::prefix if pair.as_str() != "not" => _ = self.no_space_after.insert(start),
            Rule::range => {
                self.no_space_before.insert(start);
                self.no_space_after.insert(start);
            }
            Rule::move_ => {
                let name = tree::span(&tree::only_child(pair.clone()));
                if pair.as_str()[(name.end - start) as usize..].trim_start().starts_with('(') {
                    self.no_space_after.insert(name.start);
                }
            }
            _ => {}
        }
    }

    fn note_structure(&mut self, pair: &Pair) {
        let rule = pair.as_rule();
        if matches!(rule, Rule::space | Rule::test) {
            self.block_owners.insert(tree::span(pair).end - 1, start(pair));
        }
        for child in pair.clone().into_inner() {
            match (rule, child.as_rule()) {
                (_, Rule::block | Rule::fields) => {
                    _ = self.block_owners.insert(tree::span(&child).end - 1, start(pair))
                }
                (Rule::space, Rule::k_space | Rule::name | Rule::inputs) => {}
                (Rule::file | Rule::block | Rule::space, _) | (Rule::test, Rule::test_input | Rule::test_output) => {
                    self.statements.insert(start(&child));
                }
                (Rule::fields, _) => _ = self.fields.insert(start(&child)),
                _ => {}
            }
        }
    }
}

fn start(pair: &Pair) -> u32 {
    pair.as_span().start() as u32
}
