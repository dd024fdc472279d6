//! Resolves names, infers types and lowers the tree to the IR, all in one walk.
//!
//! Checking goes on past an error: the faulty expression gets [`Type::Error`], which fits everywhere, so
//! that each mistake is reported once. An empty literal takes its type from a later assignment, so the
//! walk is repeated with what it learnt until it learns nothing more.

mod advice;
mod assign;
mod derived;
mod domain;
mod expression;
mod function;
mod guards;
mod item;
mod library_call;
mod moves;
mod names;
mod operator;
mod question;
mod scope;
mod select;
mod sites;
mod space;
mod statement;
mod symbols;
mod typing;
mod unknown;
mod warnings;

pub use select::fields_of;
pub use symbols::{Declaration, Meaning, Role, Symbols};

use crate::diagnostic::{Code, Diagnostic, Span};
use crate::ir::{self, Node, SlotInfo};
use crate::syntax::ast;
use crate::types::Type;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

const MOST_PASSES: usize = 8;
const MOST_DIAGNOSTICS: usize = 20;

pub struct Checked {
    /// `None` if there is any error.
    pub program: Option<ir::Program>,
    /// The errors in source order or, if there are none, the warnings.
    pub diagnostics: Vec<Diagnostic>,
    pub symbols: Symbols,
}

/// Needs `limits::with_deep_stack`.
pub fn check(file: &ast::File) -> Checked {
    let mut checker = Checker::new(Hints::new(), true);
    let mut program = checker.file(file);
    for _ in 1..MOST_PASSES {
        if checker.refined.is_none() || checker.gave_up {
            break;
        }
        checker = Checker::new(checker.hints, true);
        program = checker.file(file);
    }
    if let Some(span) = checker.refined.filter(|_| !checker.gave_up) {
        let error = Diagnostic::new(Code::TooComplex, "the type of this variable does not settle").at(span);
        checker.diagnostics = vec![error.help("give it a domain, as in `var xs: list of int = []`")];
    }
    let is_valid = !checker.diagnostics.iter().any(Diagnostic::is_error);
    if is_valid {
        checker.warn_of_unused();
    }
    let Checker { mut diagnostics, symbols, hints, met_unused, .. } = checker;
    diagnostics.retain(|diagnostic| is_valid || diagnostic.is_error());
    diagnostics.sort_by_key(Diagnostic::span);
    diagnostics.truncate(MOST_DIAGNOSTICS);
    if is_valid && met_unused {
        // Code that nothing uses has left slots and spaces of unknown type behind.
        program = Checker::new(hints, false).file(file);
    }
    Checked { program: is_valid.then_some(program), diagnostics, symbols }
}

/// The types that assignments have revealed, by the variable's declaration and the calls that led to it.
type Hints = HashMap<(Span, Vec<Span>), Type>;

/// One walk over a file.
#[derive(Default)]
struct Checker<'a> {
    scope: scope::Scope<'a>,
    context: Context,
    /// The calls being inlined, and the uses of spaces with parameters, outermost first.
    calls: Vec<function::Call<'a>>,
    slots: Vec<SlotInfo>,
    /// The space being lowered, whose slots then stand in for `slots`.
    open_space: Option<space::OpenSpace>,
    spaces: Vec<Arc<ir::Space>>,
    /// Each space whose routes are read, with a place where they are, unless that reads only the end.
    routes_read: Vec<(Span, Option<Span>)>,
    /// Where `input` stands, and how many names are declared above it.
    input: Option<(Span, usize)>,
    hints: Hints,
    /// A variable of which this walk has learnt more, so that another is needed.
    refined: Option<Span>,
    checks_unused: bool,
    met_unused: bool,
    /// The functions and spaces whose bodies have been looked at.
    entered: HashSet<Span>,
    depth: usize,
    inlined: usize,
    /// Whether a limit was reached, after which nothing more is lowered.
    gave_up: bool,
    diagnostics: Vec<Diagnostic>,
    unknown: Vec<unknown::Unknown<'a>>,
    /// For each name that a `let` statement declares, the place of that word.
    let_keywords: HashMap<Span, Span>,
    symbols: Symbols,
}

/// What the code being lowered may do.
#[derive(Clone, Copy, Default)]
struct Context {
    owner: Owner,
    /// Inside a block that is used for its value.
    as_value: bool,
    in_loop: bool,
    /// Definitions below this height in the scope cannot be assigned.
    assignable_from: usize,
    /// A `var` below this height in the scope cannot be read.
    vars_from: usize,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Owner {
    #[default]
    Main,
    Function,
    /// Any part of a space but the body of a move.
    Member,
    Move,
}

/// Stands for an expression whose error is already reported.
fn poisoned(span: Span) -> Node {
    Node::new(ir::Kind::Block, vec![], Type::Error, span)
}

impl Checker<'_> {
    fn new(hints: Hints, checks_unused: bool) -> Self {
        Checker { hints, checks_unused, ..Checker::default() }
    }

    fn has_room_for(&self, is_error: bool) -> bool {
        let alike = self.diagnostics.iter().filter(|other| other.is_error() == is_error);
        !self.gave_up && alike.count() < MOST_DIAGNOSTICS
    }

    /// Records a diagnostic, once however often its code is inlined.
    fn report(&mut self, mut diagnostic: Diagnostic) {
        let is_repeat = |other: &Diagnostic| other.code == diagnostic.code && other.span() == diagnostic.span();
        if !self.has_room_for(diagnostic.is_error()) || self.diagnostics.iter().any(is_repeat) {
            return;
        }
        if matches!(diagnostic.code, Code::TypeMismatch | Code::UnknownField | Code::Unprintable | Code::BadDomain) {
            diagnostic = self.with_calls(diagnostic);
        }
        self.diagnostics.push(diagnostic);
    }

    /// Reports an error, and gives the node that stands for the faulty expression.
    fn fail(&mut self, error: Diagnostic) -> Node {
        let span = error.span().unwrap_or_default();
        self.report(error);
        poisoned(span)
    }

    fn give_up(&mut self, error: Diagnostic) -> Node {
        let node = self.fail(error);
        self.gave_up = true;
        node
    }

    fn within<T>(&mut self, context: Context, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let lowered = lower(self);
        self.context = outer;
        lowered
    }
}
