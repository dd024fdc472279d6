//! Compiles IR to machine code with Cranelift.

use crate::ir::{Node, Slot, SlotInfo, Space};
use crate::layout::Layout;
use crate::search::dense::{Job, Pause, Sum};
use crate::search::{Batch, Found};
use crate::value::Value;
use std::sync::Arc;

/// What a search does at a goal.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Goals {
    /// It ends.
    Stop,
    /// It goes on, but not from there.
    Block,
    Pass,
}

/// What a question needs to know of each state.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Style {
    pub goals: Goals,
    pub turns: bool,
    pub odds: bool,
}

/// What is done with each successor.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mode {
    Edges,
    Flood,
    Relax,
    Sweep(Sum),
    Walk(Sum),
}

impl Mode {
    pub fn of(job: &Job) -> Mode {
        match job {
            Job::Flood { .. } => Mode::Flood,
            Job::Relax { .. } => Mode::Relax,
            Job::Sweep { sum, .. } => Mode::Sweep(*sum),
            Job::Walk { sum, .. } => Mode::Walk(*sum),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Options<'a> {
    pub mode: Mode,
    pub style: Style,
    pub progress: &'a [(usize, bool)],
    /// Whether to guess nothing about inputs that vary from the values that they have now.
    pub is_wary: bool,
}

/// The values that compiled code depends on.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub captures: &'a [Value],
    /// The values in the domains, then the layout's universes.
    pub rest: &'a [Value],
    pub layout: Option<&'a Arc<Layout>>,
}

/// A move with its parameters, as far as they are known when it is compiled.
pub struct Choice {
    pub kind: usize,
    pub label: Option<Value>,
}

pub struct Refusal {
    pub reason: String,
    /// Whether other inputs would fare no better.
    pub is_lasting: bool,
}
//STUB
pub struct Instance;
impl Instance {
    pub fn bind(&mut self, _: Inputs) -> bool {
        false
    }
    pub fn expand(&mut self, _: &[u64], _: &mut Batch) -> Found<usize> {
        Ok(0)
    }
    pub fn run(&mut self, _: Job) -> Pause {
        Pause::Fault
    }
    pub fn evaluate(&mut self) -> Option<Vec<Value>> {
        None
    }
    pub fn choices(&self) -> Arc<[Choice]> {
        Arc::default()
    }
    pub fn call_outs(&self) -> &[String] {
        &[]
    }
}
pub fn compile_space(_: &Space, _: Inputs, _: &[bool], _: Options) -> Result<Instance, Refusal> {
    Err(Refusal { reason: "the compiler is not built yet".into(), is_lasting: true })
}
pub fn compile_site(_: &Node, _: &[SlotInfo], _: &[Slot], _: Inputs, _: &[bool], _: bool) -> Result<Instance, Refusal> {
    Err(Refusal { reason: "the compiler is not built yet".into(), is_lasting: true })
}
