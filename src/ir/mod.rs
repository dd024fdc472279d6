//! The state-space IR: a program as data. Functions are inlined, patterns are taken apart, and every
//! name is a slot, so that analyses and both back ends see the same few kinds of [`Node`].

mod node;
mod print;
mod space;

pub use node::{Kind, Node, Slot, SlotInfo, Step};
pub use print::Printer;
pub use space::{Ask, Move, Narrowing, Question, Space, Variable};

use crate::diagnostic::Span;
use crate::types::Type;
use crate::value::domain::Domain;
use std::collections::HashSet;
use std::sync::Arc;

#[derive(Debug)]
pub struct Program {
    pub slots: Vec<SlotInfo>,
    /// What runs once, before any input is read.
    pub prelude: Vec<Prelude>,
    pub input: Option<Input>,
    /// What runs for each case.
    pub body: Node,
    pub tests: Vec<Test>,
    pub spaces: Vec<Arc<Space>>,
    /// The declarations of the spaces of whose paths more than the cost is read.
    pub routes_read: HashSet<Span>,
    /// Those of them for which it is more than the end, too.
    pub steps_read: HashSet<Span>,
    /// How many [`Kind::Site`] nodes there are.
    pub sites: usize,
}

#[derive(Debug)]
pub enum Prelude {
    Param { field: Field, default: Node },
    Run(Node),
}

/// A parameter, or a field of the input.
#[derive(Debug)]
pub struct Field {
    pub name: String,
    pub slot: Slot,
    pub ty: Type,
    pub domain: Domain<Node>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Input {
    pub keyword: Span,
    pub cases: Cases,
    pub steps: Vec<InputStep>,
    pub case_number: Slot,
}

#[derive(Debug)]
pub enum Cases {
    One,
    Counted,
    UntilEof,
    /// `condition` can be tested once `after` steps are read.
    Until {
        condition: Node,
        after: usize,
    },
}

#[derive(Debug)]
pub enum InputStep {
    Field(Field),
    /// A hole of a stand-alone `like`, with the pattern's text that follows it.
    Hole(Field, Option<String>),
    /// Text of a stand-alone `like`.
    Text(String, Span),
}

#[derive(Debug)]
pub struct Test {
    pub name: String,
    pub span: Span,
    /// Parameters, by slot.
    pub settings: Vec<(Slot, Node)>,
    pub input: String,
    pub output: String,
    pub output_span: Span,
}
