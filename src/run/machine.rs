//! An engine with the slots of the main program: all that one thread needs to run cases.

use crate::diagnostic::{Code, Diagnostic, Result, nearest};
use crate::engine::{Engine, Settings};
use crate::input::{self, CaseReader};
use crate::ir::{Cases, Field, Kind, Node, Prelude, Program, Slot, Test};
use crate::limits;
use crate::value::{Value, describe};

/// Takes whole lines, each with its line end.
pub type Print<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

pub struct Machine<'p> {
    pub engine: Engine<'p>,
    pub slots: Vec<Value>,
    program: &'p Program,
    /// The slots in which a case may leave something large.
    transient: Vec<Slot>,
}

impl<'p> Machine<'p> {
    pub fn new(program: &'p Program, settings: &Settings) -> Machine<'p> {
        let mut transient = program.input.as_ref().map(input::case_slots).unwrap_or_default();
        program.body.walk(&mut |node| {
            if let Kind::Let(slot) | Kind::For(slot) = node.kind {
                transient.push(slot);
            }
        });
        transient.retain(|&slot| !program.slots[slot].ty.is_scalar());
        let slots = vec![Value::None; program.slots.len()];
        Machine { engine: Engine::new(program, settings), slots, program, transient }
    }

    /// Runs what stands above `input`. A parameter is set by `test`, else by `parameters`, else by its default.
    pub fn run_prelude(&mut self, parameters: &[(String, String)], test: Option<&Test>, print: Print) -> Result<()> {
        parameters.iter().try_for_each(|(name, _)| expect_parameter(self.program, name))?;
        for item in &self.program.prelude {
            match item {
                Prelude::Run(node) => drop(self.engine.evaluate(node, &mut self.slots, print)?),
                Prelude::Param { field, default } => {
                    let setting = test.and_then(|test| test.settings.iter().find(|(slot, _)| *slot == field.slot));
                    let given = parameters.iter().rfind(|(name, _)| *name == field.name);
                    self.slots[field.slot] = match (setting, given) {
                        (Some((_, node)), _) => self.parameter(field, node)?,
                        (None, None) => self.parameter(field, default)?,
                        (None, Some((_, text))) => {
                            input::read_parameter(field, text, &mut self.slots, &mut evaluator(&mut self.engine))?
                        }
                    };
                }
            }
        }
        Ok(())
    }

    fn parameter(&mut self, field: &Field, node: &Node) -> Result<Value> {
        let mut evaluate = evaluator(&mut self.engine);
        let value = evaluate(node, &mut self.slots)?;
        let domain = field.domain.try_map(&mut |part| evaluate(part, &mut self.slots))?;
        if domain.contains(&value).map_err(|error| error.or_at(node.span))? {
            return Ok(value);
        }
        let message = format!("{} is outside the domain {}", describe(&value, &field.ty), domain.describe());
        Err(Diagnostic::new(Code::BadValue, message)
            .label(node.span, format!("the value of `{}`", field.name))
            .help("give a value from the parameter's domain, or widen the domain"))
    }

    /// Fills the input's slots, unless there are no more cases.
    pub fn read_case(&mut self, reader: &mut CaseReader) -> Result<bool> {
        reader.next(&mut self.slots, &mut evaluator(&mut self.engine))
    }

    /// Runs what stands below `input`, on the case with this number that is in the slots.
    pub fn run_case(&mut self, number: u64, print: Print) -> Result<()> {
        let outcome = limits::poll().and_then(|()| self.engine.evaluate(&self.program.body, &mut self.slots, print));
        let has_cases = self.program.input.as_ref().is_some_and(|input| !matches!(input.cases, Cases::One));
        outcome.map(drop).map_err(|error| if has_cases { error.note(format!("in case {number}")) } else { error })
    }

    /// Frees what the last case has left in the slots.
    pub fn clear_case(&mut self) {
        for &slot in &self.transient {
            self.slots[slot] = Value::None;
        }
    }
}

/// For expressions, which cannot print.
fn evaluator(engine: &mut Engine) -> impl FnMut(&Node, &mut [Value]) -> Result<Value> {
    |node, slots| engine.evaluate(node, slots, &mut |_| Ok(()))
}

fn expect_parameter(program: &Program, name: &str) -> Result<()> {
    let declared: Vec<&str> = (program.prelude.iter())
        .filter_map(|item| if let Prelude::Param { field, .. } = item { Some(field.name.as_str()) } else { None })
        .collect();
    if declared.contains(&name) {
        return Ok(());
    }
    let help = match nearest(name, declared.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None if declared.is_empty() => format!("declare it above `input`, as in `param {name}: int = 1`"),
        None => format!("its parameters are `{}`", declared.join("`, `")),
    };
    Err(Diagnostic::new(Code::BadParameter, format!("this puzzle has no parameter `{name}`")).help(help))
}
