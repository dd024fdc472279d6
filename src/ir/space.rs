//! Spaces, and the questions that are asked of them.

use super::{Node, Slot, SlotInfo};
use crate::diagnostic::Span;
use crate::types::{SpaceType, Type};
use crate::value::domain::Domain;
use std::sync::Arc;

/// A space at one choice of argument types. It has slots of its own.
#[derive(Debug, Clone)]
pub struct Space {
    /// Its index in the program's spaces.
    pub id: usize,
    pub ty: Arc<SpaceType>,
    pub slots: Vec<SlotInfo>,
    /// The slots that a question fills: the parameters, the `let` members, then what the space reads from outside.
    pub captures: Vec<Slot>,
    /// The state variables, then `spent` if it is read.
    pub variables: Vec<Variable>,
    pub tracks_spent: bool,
    pub cost: Slot,
    pub odds: Slot,
    pub moves: Vec<Move>,
    pub goal: Option<Node>,
    pub pays: Option<Node>,
    pub deadline: Option<Node>,
    pub turn: Option<Node>,
    pub show: Option<Node>,
    /// `assume remaining >=`.
    pub at_least: Option<Node>,
    /// `assume remaining <=`.
    pub at_most: Option<Node>,
    pub dead: Option<Node>,
    pub same: Option<Node>,
    /// Each `assume better`: its place, and each variable with whether high is better.
    pub better: Vec<(Span, Vec<(usize, bool)>)>,
}

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    pub span: Span,
    pub slot: Slot,
    pub ty: Type,
    pub domain: Domain<Node>,
    /// The start value, or with `any` a collection of them.
    pub start: Node,
    pub any: bool,
}

#[derive(Debug, Clone)]
pub struct Move {
    pub name: String,
    pub span: Span,
    /// Loops over the parameters, round an `Attempt`.
    pub code: Node,
    pub arguments: Vec<Slot>,
    pub label: Node,
}

impl Space {
    pub fn name(&self) -> &str {
        &self.ty.name
    }

    /// The variables of the state record.
    pub fn visible(&self) -> &[Variable] {
        &self.variables[..self.variables.len() - usize::from(self.tracks_spent)]
    }

    pub fn variable_at(&self, slot: Slot) -> Option<usize> {
        self.variables.iter().position(|variable| variable.slot == slot)
    }

    /// The members that are evaluated in a state, by their names in the source.
    pub fn members(&self) -> impl Iterator<Item = (&'static str, &Node)> {
        let members = [
            ("deadline", &self.deadline),
            ("goal", &self.goal),
            ("pays", &self.pays),
            ("turn", &self.turn),
            ("assume remaining >=", &self.at_least),
            ("assume remaining <=", &self.at_most),
            ("assume dead", &self.dead),
            ("assume same", &self.same),
        ];
        members.into_iter().filter_map(|(name, member)| Some((name, member.as_ref()?)))
    }

    /// The code of the moves and of [`Space::members`].
    pub fn code(&self) -> impl Iterator<Item = &Node> {
        self.members().map(|(_, member)| member).chain(self.moves.iter().map(|each| &each.code))
    }

    /// The places among the captures of those that some code reads.
    pub fn captures_read<'n>(&self, code: impl IntoIterator<Item = &'n Node>) -> Vec<usize> {
        let code: Vec<&Node> = code.into_iter().collect();
        (0..self.captures.len()).filter(|&index| code.iter().any(|node| node.reads(self.captures[index]))).collect()
    }

    /// Whether a move has from one to four arguments, all ints, chars or bools.
    pub fn has_few_scalars(&self, kind: usize) -> bool {
        let is_scalar = |&slot: &Slot| matches!(self.slots[slot].ty, Type::Int | Type::Char | Type::Bool);
        (1..=4).contains(&self.moves[kind].arguments.len()) && self.moves[kind].arguments.iter().all(is_scalar)
    }

    pub fn has_assumptions(&self) -> bool {
        [&self.at_least, &self.at_most, &self.dead, &self.same].iter().any(|claim| claim.is_some())
            || !self.better.is_empty()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Shortest,
    Longest,
    Ways,
    Reachable,
    Distances,
    Solutions,
    PathsTo,
    PathsFrom,
    Minimax,
    Expected,
    Probability,
}

impl Question {
    /// In the order of `library::QUESTIONS`.
    const ALL: [Question; 11] = {
        use Question::*;
        [Shortest, Longest, Ways, Reachable, Distances, Solutions, PathsTo, PathsFrom, Minimax, Expected, Probability]
    };

    pub fn name(self) -> &'static str {
        crate::library::QUESTIONS[self as usize].0
    }

    pub fn named(name: &str) -> Option<Question> {
        Question::ALL.into_iter().find(|question| question.name() == name)
    }

    /// Whether it is about every reachable state, and so takes `past_goals`.
    pub fn surveys(self) -> bool {
        matches!(self, Question::Reachable | Question::Distances | Question::PathsTo)
    }

    /// Whether its answer for a state follows from those for the successors.
    pub fn is_by_worth(self) -> bool {
        matches!(self, Question::Shortest | Question::Longest | Question::Ways | Question::Minimax)
    }

    pub fn is_game(self) -> bool {
        matches!(self, Question::Minimax | Question::Expected | Question::Probability)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Narrowing {
    Optimal,
    Cost,
    Moves,
}

#[derive(Debug)]
pub struct Ask {
    pub question: Question,
    pub space: Arc<Space>,
    /// Innermost first.
    pub narrowings: Vec<Narrowing>,
}
