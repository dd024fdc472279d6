//! The plain interpreter. It runs every program, and what it does is what the language means.

mod assign;

use crate::diagnostic::{Diagnostic, Result, Span};
use crate::ir::{Ask, Kind, Node, Space};
use crate::library::{Fold, Op, write_joined};
use crate::limits;
use crate::value::domain::Domain;
use crate::value::{List, Value, describe, write_label, write_printed};
use std::sync::Arc;

/// What the main program needs from outside.
pub trait Host {
    fn print(&mut self, line: &str) -> Result<()>;
    fn ask(&mut self, ask: &Arc<Ask>, span: Span, arguments: Vec<Value>) -> Result<Value>;
    /// Runs a loop or fold that neither prints nor asks, in whatever way is quickest.
    fn site(&mut self, node: &Node, slots: &mut [Value]) -> Result<Value>;
}

/// How one choice of a move's parameters turned out.
pub enum Outcome<'a> {
    /// The state variables after the move.
    Taken(&'a [Value]),
    /// The `Require` or `Check` that refused it.
    Refused(&'a Node),
}

/// Hears of each attempt, by its move's index. The slots hold the state before it, its arguments and its cost.
pub type Listener<'a> = dyn FnMut(usize, &mut [Value], Outcome) -> Result<()> + 'a;

struct Moves<'a> {
    space: &'a Space,
    domains: &'a [Domain],
    listener: &'a mut Listener<'a>,
    other_state: Vec<Value>,
}

/// Why evaluation left a node early.
enum Exit {
    Error(Diagnostic),
    Break,
    Continue,
    Return,
    Refuse,
    FoldDone,
    OutOfFuel,
}

impl From<Diagnostic> for Exit {
    fn from(error: Diagnostic) -> Exit {
        Exit::Error(error)
    }
}

type Flow<T = Value> = std::result::Result<T, Exit>;

pub struct Machine<'a> {
    slots: &'a mut [Value],
    host: Option<&'a mut dyn Host>,
    moves: Option<Moves<'a>>,
    folds: Vec<Fold>,
    returned: Value,
    refused_by: Option<&'a Node>,
    /// The rounds of loops so far, which is the measure of work.
    pub rounds: u64,
    fuel: u64,
}

/// The value of a node that neither prints nor asks.
pub fn evaluate(node: &Node, slots: &mut [Value]) -> Result<Value> {
    Machine::new(slots).run(node)
}

/// Tries every move of `space` on the state in `slots`. Gives the work done.
pub fn attempt_moves(space: &Space, domains: &[Domain], slots: &mut [Value], listener: &mut Listener) -> Result<u64> {
    let mut listener = |index: usize, slots: &mut [Value], outcome: Outcome| listener(index, slots, outcome);
    let mut machine = Machine::new(slots);
    machine.moves = Some(Moves { space, domains, listener: &mut listener, other_state: Vec::new() });
    space.moves.iter().try_for_each(|each| machine.run(&each.code).map(drop))?;
    Ok(machine.rounds)
}

impl<'a> Machine<'a> {
    pub fn new(slots: &'a mut [Value]) -> Machine<'a> {
        let (folds, returned) = (Vec::new(), Value::None);
        Machine { slots, host: None, moves: None, folds, returned, refused_by: None, rounds: 0, fuel: u64::MAX }
    }

    pub fn hosted(slots: &'a mut [Value], host: &'a mut dyn Host) -> Machine<'a> {
        Machine { host: Some(host), ..Machine::new(slots) }
    }

    pub fn run(&mut self, node: &'a Node) -> Result<Value> {
        self.run_within(node, u64::MAX).map(Option::unwrap_or_default)
    }

    /// Gives `None` if the node needs more than `fuel` rounds.
    pub fn run_within(&mut self, node: &'a Node, fuel: u64) -> Result<Option<Value>> {
        self.fuel = fuel;
        match self.eval(node) {
            Ok(value) => Ok(Some(value)),
            Err(Exit::Error(error)) => Err(error.or_at(node.span)),
            Err(_) => Ok(None),
        }
    }

    /// Runs the body of a loop once. Gives whether the loop goes on.
    pub fn run_round(&mut self, body: &'a Node, bound: Option<(usize, Value)>) -> Result<bool> {
        if let Some((slot, value)) = bound {
            self.slots[slot] = value;
        }
        match self.round(body) {
            Err(Exit::Error(error)) => Err(error.or_at(body.span)),
            other => Ok(other.unwrap_or(false)),
        }
    }

    /// Most nodes are leaves, which need no call.
    #[inline(always)]
    fn eval(&mut self, node: &'a Node) -> Flow {
        match (self.leaf(node), &node.kind) {
            (Some(&Value::Int(n)), _) => Ok(Value::Int(n)),
            (Some(value), _) => Ok(value.clone()),
            (_, Kind::Call(op)) => self.call(*op, node),
            _ => self.compound(node),
        }
    }

    #[inline(always)]
    fn leaf<'v>(&'v self, node: &'v Node) -> Option<&'v Value> {
        match &node.kind {
            Kind::Const(value) => Some(value),
            Kind::Read(slot) => Some(&self.slots[*slot]),
            _ => None,
        }
    }

    #[inline(never)]
    fn compound(&mut self, node: &'a Node) -> Flow {
        let args = &node.args[..];
        match &node.kind {
            Kind::Field(index) if let Some(tuple) = self.leaf(&args[0]) => Ok(tuple.fields()[*index].clone()),
            Kind::If => {
                let branch = if self.eval(&args[0])?.is_true() { 1 } else { 2 };
                self.eval(&args[branch])
            }
            Kind::Block => {
                let Some((last, statements)) = args.split_last() else { return Ok(Value::None) };
                for statement in statements {
                    self.eval(statement)?;
                }
                self.eval(last)
            }
            Kind::Let(slot) => {
                self.slots[*slot] = self.eval(&args[0])?;
                Ok(Value::None)
            }
            _ => self.rarer(node),
        }
    }

    /// Apart from [`Machine::compound`], which would otherwise pay for this function's large frame.
    #[inline(never)]
    fn rarer(&mut self, node: &'a Node) -> Flow {
        let args = &node.args[..];
        match &node.kind {
            Kind::Const(_) | Kind::Read(_) | Kind::Call(_) | Kind::If | Kind::Block | Kind::Let(_) => {
                return self.eval(node);
            }
            Kind::Field(index) => return Ok(self.eval(&args[0])?.fields()[*index].clone()),
            Kind::Describe => {
                let mut text = String::new();
                write_label(&mut text, &self.eval(&args[0])?, &args[0].ty);
                return Ok(Value::text(&text));
            }
            Kind::Assign(slot, path) => self.assign(node, *slot, path)?,
            Kind::For(slot) => self.for_each(*slot, &args[0], &args[1])?,
            Kind::While => while self.eval(&args[0])?.is_true() && self.round(&args[1])? {},
            Kind::Break => return Err(Exit::Break),
            Kind::Continue => return Err(Exit::Continue),
            Kind::Function => {
                return match self.eval(&args[0]) {
                    Err(Exit::Return) => Ok(std::mem::take(&mut self.returned)),
                    other => other,
                };
            }
            Kind::Return => {
                self.returned = self.eval(&args[0])?;
                return Err(Exit::Return);
            }
            Kind::Fold(op) => return self.fold(*op, node),
            Kind::Yield => {
                let element = self.eval(&args[0])?;
                let fold = self.folds.last_mut().expect("a yield lies in a fold");
                fold.push(element).map_err(|error| error.or_at(node.span))?;
                if fold.is_done() {
                    return Err(Exit::FoldDone);
                }
            }
            Kind::Print => self.print(args)?,
            Kind::Ask(ask) => {
                let arguments = self.all(args)?;
                return Ok(self.host().ask(ask, node.span, arguments).map_err(|error| error.or_at(node.span))?);
            }
            Kind::Site(_) => {
                return match &mut self.host {
                    Some(host) => Ok(host.site(&args[0], self.slots)?),
                    None => self.eval(&args[0]),
                };
            }
            Kind::Attempt(index) => self.attempt(*index, &args[0])?,
            Kind::Require => {
                let holds = self.eval(&args[0])?.is_true();
                self.require(holds, node)?;
            }
            Kind::Check { variable, sets_only } => {
                let moves = self.moves.as_ref().expect("a check lies in a move");
                let (domain, value) = (&moves.domains[*variable], &self.slots[moves.space.variables[*variable].slot]);
                let holds = if *sets_only { domain.contains_sets(value) } else { domain.contains(value) };
                self.require(holds.map_err(|error| error.or_at(node.span))?, node)?;
            }
        }
        Ok(Value::None)
    }

    fn host(&mut self) -> &mut dyn Host {
        &mut **self.host.as_mut().expect("only the main program prints and asks")
    }

    fn all(&mut self, nodes: &'a [Node]) -> Flow<Vec<Value>> {
        let mut values = Vec::with_capacity(nodes.len());
        for node in nodes {
            values.push(self.eval(node)?);
        }
        Ok(values)
    }

    #[inline(never)]
    fn call(&mut self, op: Op, node: &'a Node) -> Flow {
        match &node.args[..] {
            [a] => apply(op, node, &mut [self.eval(a)?]),
            [a, b] => {
                if let (Some(a), Some(b)) = (self.leaf(a), self.leaf(b))
                    && let Some(result) = quickly(op, a, b)
                {
                    return Ok(result);
                }
                let mut pair = [self.eval(a)?, self.eval(b)?];
                quickly(op, &pair[0], &pair[1]).map_or_else(|| apply(op, node, &mut pair), Ok)
            }
            [a, b, c] => apply(op, node, &mut [self.eval(a)?, self.eval(b)?, self.eval(c)?]),
            more => apply(op, node, &mut self.all(more)?),
        }
    }

    #[inline]
    fn round(&mut self, body: &'a Node) -> Flow<bool> {
        self.rounds += 1;
        if self.rounds.is_multiple_of(64) {
            limits::poll()?;
            if self.rounds > self.fuel {
                return Err(Exit::OutOfFuel);
            }
        }
        match self.eval(body) {
            Ok(_) | Err(Exit::Continue) => Ok(true),
            Err(Exit::Break) => Ok(false),
            Err(other) => Err(other),
        }
    }

    fn for_each(&mut self, slot: usize, collection: &'a Node, body: &'a Node) -> Flow<()> {
        let mut each = |machine: &mut Self, element: Result<Value>| {
            machine.slots[slot] = element.map_err(|error| error.or_at(collection.span))?;
            machine.round(body)
        };
        type Each<'e, 'a> = &'e mut dyn FnMut(&mut Machine<'a>, Result<Value>) -> Flow<bool>;
        fn drive<'a>(
            machine: &mut Machine<'a>,
            all: impl Iterator<Item = Result<Value>>,
            each: Each<'_, 'a>,
        ) -> Flow<()> {
            all.map(|element| each(machine, element)).find(|more| !matches!(more, Ok(true))).transpose().map(drop)
        }
        match &self.eval(collection)? {
            Value::Stream(stream) => {
                drive(self, stream.walk().map_err(|error| error.or_at(collection.span))?, &mut each)
            }
            Value::List(list)
                if let List::Moves(path) = &**list
                    && only_prints(body, slot) =>
            {
                let mut lines = String::new();
                let written = path.route().write_labels(0..list.len(), "\n", &mut lines);
                self.host().print(&lines)?;
                Ok(written.map_err(|error| error.or_at(body.span))?)
            }
            Value::List(list) => drive(self, List::iter(list).map(Ok), &mut each),
            other => drive(self, other.iter().map(Ok), &mut each),
        }
    }

    fn fold(&mut self, op: Op, node: &'a Node) -> Flow {
        let extra = node.args.get(1).map(|extra| self.eval(extra)).transpose()?;
        let fold = Fold::new(op, &node.ty, extra).map_err(|error| error.or_at(node.span))?;
        let is_done = fold.is_done();
        self.folds.push(fold);
        let ended = if is_done { Ok(Value::None) } else { self.eval(&node.args[0]) };
        let fold = self.folds.pop().expect("it was pushed above");
        match ended {
            Ok(_) | Err(Exit::FoldDone) => Ok(fold.finish().map_err(|error| error.or_at(node.span))?),
            Err(other) => Err(other),
        }
    }

    fn print(&mut self, values: &'a [Node]) -> Flow<()> {
        let mut line = String::with_capacity(56);
        for (index, node) in values.iter().enumerate() {
            line.push_str(if index == 0 { "" } else { " " });
            // Building the string first would only copy it twice.
            for piece in node.call_of(Op::Format).unwrap_or(std::slice::from_ref(node)) {
                if let Some([list, separator]) = piece.call_of(Op::Join) {
                    let pair = [self.eval(list)?, self.eval(separator)?];
                    write_joined(&mut line, &pair).map_err(|error| with_operands(error, piece, &pair))?;
                } else {
                    write_printed(&mut line, &self.eval(piece)?).map_err(|error| error.or_at(piece.span))?;
                }
            }
        }
        line.push('\n');
        Ok(self.host().print(&line)?)
    }

    fn require(&mut self, holds: bool, node: &'a Node) -> Flow<()> {
        if holds {
            return Ok(());
        }
        self.refused_by = Some(node);
        Err(Exit::Refuse)
    }

    fn attempt(&mut self, index: usize, body: &'a Node) -> Flow<()> {
        let moves = self.moves.as_mut().expect("an attempt lies in a move");
        let space = moves.space;
        moves.other_state.clear();
        moves.other_state.extend(space.variables.iter().map(|variable| self.slots[variable.slot].clone()));
        self.slots[space.cost] = Value::Int(1);
        self.slots[space.odds] = Value::Int(1);
        self.rounds += 1;
        let ended = self.eval(body);
        let moves = self.moves.as_mut().expect("as above");
        for (variable, before) in space.variables.iter().zip(&mut moves.other_state) {
            std::mem::swap(&mut self.slots[variable.slot], before);
        }
        let outcome = match (ended, self.refused_by) {
            (Ok(_), _) => Outcome::Taken(&moves.other_state),
            (Err(Exit::Refuse), Some(node)) => Outcome::Refused(node),
            (Err(other), _) => return Err(other),
        };
        Ok((moves.listener)(index, self.slots, outcome)?)
    }
}

fn only_prints(body: &Node, slot: usize) -> bool {
    match (&body.kind, &body.args[..]) {
        (Kind::Block, [only]) => only_prints(only, slot),
        (Kind::Print, [value]) => value.slot() == Some(slot),
        _ => false,
    }
}

/// The commonest operators, where they succeed.
#[inline(always)]
fn quickly(op: Op, a: &Value, b: &Value) -> Option<Value> {
    Some(match (op, a, b) {
        (Op::Index, Value::List(list), &Value::Int(index)) => list.at(list.place(index)?),
        (_, &Value::Int(a), &Value::Int(b)) => match op {
            Op::Add => Value::Int(a.checked_add(b)?),
            Op::Subtract => Value::Int(a.checked_sub(b)?),
            Op::Multiply => Value::Int(a.checked_mul(b)?),
            Op::Equal => Value::Bool(a == b),
            Op::NotEqual => Value::Bool(a != b),
            Op::Less => Value::Bool(a < b),
            _ => return None,
        },
        _ => return None,
    })
}

#[inline]
fn apply(op: Op, node: &Node, arguments: &mut [Value]) -> Flow {
    op.apply(arguments).map_err(|error| Exit::Error(with_operands(error, node, arguments)))
}

/// Points a library's error at the call, and shows the value of each operand that is not a literal.
#[cold]
fn with_operands(error: Diagnostic, node: &Node, arguments: &[Value]) -> Diagnostic {
    if !error.labels.is_empty() {
        return error;
    }
    let operands = node.args.iter().zip(arguments).take(4).map(|(operand, value)| as_written(operand, value));
    let shown =
        operands.filter(|(operand, value)| operand.value().is_none() && operand.span != node.span && !value.is_none());
    shown.fold(error.at(node.span), |error, (operand, value)| {
        error.label(operand.span, format!("this is {}", describe(&value, &operand.ty)))
    })
}

/// Where a function takes one value or several, the checker makes a list of the one. This takes it out again.
fn as_written<'n>(operand: &'n Node, value: &Value) -> (&'n Node, Value) {
    match operand.call_of(Op::ListOf) {
        Some([only]) if only.span == operand.span && !value.is_none() => (only, value.list().at(0)),
        _ => (operand, value.clone()),
    }
}
