//! Places the checks that keep a move's state variables inside their domains.
//!
//! A variable is checked as soon as nothing later in the move can assign it, and a set after every
//! assignment.

use crate::diagnostic::Span;
use crate::ir::{Kind, Node, Slot, Variable};
use crate::value::domain::Domain;
use std::collections::{BTreeMap, HashMap};

pub struct Guards<'a> {
    variables: &'a [Variable],
    /// The index of each variable that has something to check.
    guarded: HashMap<Slot, usize>,
    /// For each variable, how many assignments may still run.
    ahead: Vec<usize>,
    /// The variables that await their check, each with its latest assignment.
    unchecked: BTreeMap<usize, Span>,
}

fn check(variable: usize, sets_only: bool, span: Span) -> Node {
    Node::statement(Kind::Check { variable, sets_only }, vec![], span)
}

impl<'a> Guards<'a> {
    pub fn new(variables: &'a [Variable]) -> Self {
        let limited = variables.iter().enumerate().filter(|(_, variable)| !matches!(variable.domain, Domain::All(_)));
        let guarded = limited.map(|(index, variable)| (variable.slot, index)).collect();
        Guards { variables, guarded, ahead: vec![0; variables.len()], unchecked: BTreeMap::new() }
    }

    /// Adds the checks to the block that is a move's body.
    pub fn insert(&mut self, body: &mut Node) {
        self.expect(&self.assigned(body));
        self.block(body, &[]);
    }

    /// The variable of each assignment in `statement`.
    fn assigned(&self, statement: &Node) -> Vec<usize> {
        let mut found = Vec::new();
        statement.walk(&mut |node| {
            if let Kind::Assign(slot, _) = node.kind {
                found.extend(self.guarded.get(&slot));
            }
        });
        found
    }

    fn expect(&mut self, assignments: &[usize]) {
        assignments.iter().for_each(|&variable| self.ahead[variable] += 1);
    }

    fn rule_out(&mut self, assignments: &[usize]) {
        assignments.iter().for_each(|&variable| self.ahead[variable] -= 1);
    }

    /// Checks those of `candidates` that can no longer change.
    fn flush(&mut self, candidates: &[usize], out: &mut Vec<Node>) {
        for &variable in candidates.iter().filter(|&&variable| self.ahead[variable] == 0) {
            out.extend(self.unchecked.remove(&variable).map(|span| check(variable, false, span)));
        }
    }

    /// `skipped` are the assignments of the other branch, if this block is one.
    fn block(&mut self, block: &mut Node, skipped: &[usize]) {
        let mut out = Vec::new();
        self.flush(skipped, &mut out);
        let span = block.span;
        self.statement(std::mem::replace(block, Node::empty(span)), &mut out);
        block.args = out;
    }

    fn statement(&mut self, mut statement: Node, out: &mut Vec<Node>) {
        let span = statement.span;
        match statement.kind {
            Kind::Block => statement.args.into_iter().for_each(|inner| self.statement(inner, out)),
            Kind::Assign(slot, _) if self.guarded.contains_key(&slot) => {
                let variable = self.guarded[&slot];
                let domain = &self.variables[variable].domain;
                out.push(statement);
                self.rule_out(&[variable]);
                if self.ahead[variable] == 0 || matches!(domain, Domain::Set(_)) {
                    self.unchecked.remove(&variable);
                    return out.push(check(variable, false, span));
                }
                out.extend(domain.has_set().then(|| check(variable, true, span)));
                self.unchecked.insert(variable, span);
            }
            Kind::If => {
                let [first, second] = [1, 2].map(|index| self.assigned(&statement.args[index]));
                let awaiting = |guards: &Self| -> Vec<(usize, Span)> {
                    first
                        .iter()
                        .chain(&second)
                        .filter_map(|&variable| Some((variable, *guards.unchecked.get(&variable)?)))
                        .collect()
                };
                let before = awaiting(self);
                self.rule_out(&second);
                self.block(&mut statement.args[1], &second);
                let after_first = awaiting(self);
                self.expect(&second);
                for (variable, _) in &after_first {
                    self.unchecked.remove(variable);
                }
                self.unchecked.extend(before);
                self.block(&mut statement.args[2], &first);
                self.unchecked.extend(after_first);
                out.push(statement);
            }
            Kind::For(_) | Kind::While => {
                // Another round may always follow, so nothing is final inside a loop.
                let repeated = self.assigned(&statement);
                self.expect(&repeated);
                self.block(&mut statement.args[1], &[]);
                self.rule_out(&repeated);
                out.push(statement);
                self.flush(&repeated, out);
            }
            _ => out.push(statement),
        }
    }
}
