//! Runs the IR: interprets the main program, and answers each question with the search and back end that suit it.

mod answer;
mod bind;
mod claims;
mod compiled;
mod counting;
mod cutoffs;
mod descent;
mod expander;
mod explain;
mod failure;
mod guess;
mod hoping;
mod inference;
pub mod inspect;
mod lessons;
mod odds;
mod optimal;
mod packing;
mod plan;
mod projection;
mod query;
mod recall;
mod route;
mod shortcuts;
mod sites;
mod solve;
mod starts;
mod stats;
mod stream;
mod survey;
mod sweeping;
mod table;
mod threads;
mod worth;

pub use plan::Strategy;

use crate::diagnostic::{Result, Span};
use crate::interpret::{Host, Machine};
use crate::ir::{Ask, Kind, Narrowing, Node, Program};
use crate::limits::lock;
use crate::value::Value;
use query::{Query, Request, Shared};
use std::sync::Arc;

#[derive(Debug, Clone)]
pub struct Settings {
    pub strategy: Option<Strategy>,
    pub jit: bool,
    /// Compiles, and takes shortcuts, even where that does not pay. For tests.
    pub eager: bool,
    pub assume: bool,
    pub reference: bool,
    /// For splitting one search.
    pub threads: usize,
    pub check_claims: bool,
    pub stats: bool,
    /// Prints how each question is searched, in place of what the program prints.
    pub explain: bool,
    /// Keeps each question and its answer, for [`Engine::take_asked`].
    pub record: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        let (jit, assume, threads) = (true, true, 1);
        Settings {
            strategy: None,
            jit,
            eager: false,
            assume,
            reference: false,
            threads,
            check_claims: false,
            stats: false,
            explain: false,
            record: false,
        }
    }
}

/// One thread's means of running a program. It keeps compiled code and tables from case to case.
pub struct Engine<'p> {
    program: &'p Program,
    shared: Arc<Shared>,
    sites: sites::Sites,
    asked: Vec<inspect::Asked>,
    /// The spaces of which the program takes `optimal`.
    optimised: Vec<usize>,
    /// The questions whose paths are only costed, if the program reads any route at all.
    costed: Vec<Span>,
    explained: Vec<Span>,
}

struct Session<'a, 'p> {
    engine: &'a mut Engine<'p>,
    print: &'a mut dyn FnMut(&str) -> Result<()>,
}

impl<'p> Engine<'p> {
    pub fn new(program: &'p Program, settings: &Settings) -> Engine<'p> {
        let mut settings = settings.clone();
        settings.jit &= !settings.reference;
        settings.assume &= !settings.reference;
        let sites = sites::Sites::new(&settings);
        let mut optimised = Vec::new();
        program.body.walk(&mut |node| {
            if let Kind::Ask(ask) = &node.kind
                && ask.narrowings.first() == Some(&Narrowing::Optimal)
            {
                optimised.push(ask.space.id)
            }
        });
        Engine {
            program,
            shared: Arc::new(Shared::new(settings)),
            sites,
            asked: Vec::new(),
            optimised,
            costed: if program.routes_read.is_empty() {
                Vec::new()
            } else {
                crate::analysis::asked_for_cost(&program.body)
            },
            explained: Vec::new(),
        }
    }

    /// Evaluates a node of the main program. `print` is given whole lines.
    pub fn evaluate(
        &mut self,
        node: &Node,
        slots: &mut [Value],
        print: &mut dyn FnMut(&str) -> Result<()>,
    ) -> Result<Value> {
        Machine::hosted(slots, &mut Session { engine: self, print }).run(node)
    }

    /// What `--stats` has to say so far.
    pub fn report(&self) -> String {
        stats::report(&self.shared)
    }

    /// The end of the text of `explain`.
    pub fn explain_loops(&self) -> String {
        self.sites.report()
    }

    pub fn take_asked(&mut self) -> Vec<inspect::Asked> {
        std::mem::take(&mut self.asked)
    }
}

impl Host for Session<'_, '_> {
    fn print(&mut self, line: &str) -> Result<()> {
        if self.engine.shared.settings.explain { Ok(()) } else { (self.print)(line) }
    }

    fn ask(&mut self, ask: &Arc<Ask>, span: Span, arguments: Vec<Value>) -> Result<Value> {
        let Engine { program, shared, asked, optimised, costed, explained, .. } = &mut *self.engine;
        let reads_routes = shared.settings.record
            || (program.routes_read.iter().any(|space| *space == ask.space.ty.declared) && !costed.contains(&span));
        let request = Request {
            reads_steps: reads_routes
                && (shared.settings.record || program.steps_read.contains(&ask.space.ty.declared)),
            has_optimal: optimised.contains(&ask.space.id),
            ..Request::new(ask, span, arguments, reads_routes)?
        };
        if shared.settings.explain && !explained.contains(&span) {
            let text = Query::new(shared, &request, shared.first_level())?.explanation()?;
            (self.print)(&format!("{}{text}", if explained.is_empty() { "" } else { "\n" }))?;
            explained.push(span);
        }
        if shared.settings.check_claims && ask.space.has_assumptions() {
            claims::check(shared, &request)?;
        }
        let answer = answer::answer(shared, &request);
        if shared.settings.record {
            asked.push(inspect::Asked::new(shared, request, answer.as_ref().ok().cloned()));
        }
        answer
    }

    fn site(&mut self, node: &Node, slots: &mut [Value]) -> Result<Value> {
        self.engine.sites.run(node, &self.engine.program.slots, slots)
    }
}
