//! Bytes into values, one case at a time. Knows nothing of search.
//!
//! Reading a case never waits for a line beyond those that decide it, and consumed input is released.

mod cursor;
mod grid;
mod list;
mod pattern;
mod reader;
mod scanner;
mod strings;
mod token;

pub use cursor::Source;

use crate::diagnostic::{Code, Diagnostic, Result, Status, plural};
use crate::ir::{Cases, Field, Input, InputStep, Node, Slot};
use crate::value::Value;
use pattern::Stop;
use reader::{Ints, Reader};
use scanner::{Scanner, Scope};

/// Gives the value of an expression in a domain or in the `until` condition.
pub type Evaluate<'a> = &'a mut dyn FnMut(&Node, &mut [Value]) -> Result<Value>;

/// The slots that reading a case fills.
pub fn case_slots(input: &Input) -> Vec<Slot> {
    input.steps.iter().filter_map(field_of).map(|field| field.slot).chain([input.case_number]).collect()
}

fn field_of(step: &InputStep) -> Option<&Field> {
    match step {
        InputStep::Field(field) | InputStep::Hole(field, _) => Some(field),
        InputStep::Text(..) => None,
    }
}

/// The value of a parameter, from its text on the command line.
pub fn read_parameter(field: &Field, text: &str, slots: &mut [Value], evaluate: Evaluate) -> Result<Value> {
    let mut reader = Reader::new(&field.domain, &[]).map_err(|error| error.or_at(field.span))?;
    reader.refresh(slots, evaluate)?;
    let mut scanner = Scanner::new(Box::new(text.as_bytes()));
    let outcome = scanner.read(&reader, Scope::default()).and_then(|value| match scanner.cursor.seek()? {
        true => Err(scanner.unexpected("nothing more")),
        false => Ok(value),
    });
    outcome.map_err(|error| match error.code.status() {
        Status::BadInput => {
            let message = format!("bad value for the parameter `{}`: {}", field.name, error.message);
            Diagnostic::new(Code::BadParameter, message.replace("the input", "the value"))
                .label(field.span, "declared here")
                .help("give a value from the parameter's domain, or widen the domain")
        }
        _ => error.or_at(field.span),
    })
}

/// The cases of one input.
pub struct CaseReader<'a> {
    input: &'a Input,
    /// One for each step that is a field.
    readers: Vec<Option<Reader<'a>>>,
    scanner: Scanner<'a>,
    /// How many cases `input counted` has announced.
    announced: Option<u64>,
    read: u64,
    ended: bool,
    resumable: bool,
    warning: Option<Diagnostic>,
    warned: bool,
}

impl<'a> CaseReader<'a> {
    pub fn new(input: &'a Input, source: Source<'a>) -> Result<CaseReader<'a>> {
        let varying = case_slots(input);
        let prepare = |field: &'a Field| Reader::new(&field.domain, &varying).map_err(|error| error.or_at(field.span));
        let readers = input.steps.iter().map(|step| field_of(step).map(prepare).transpose()).collect::<Result<_>>()?;
        Ok(CaseReader {
            input,
            readers,
            scanner: Scanner::new(source),
            announced: None,
            read: 0,
            ended: false,
            resumable: false,
            warning: None,
            warned: false,
        })
    }

    /// From now on a case that a limit cuts short can be read again. Its text is kept meanwhile.
    pub fn make_resumable(&mut self) {
        self.resumable = true;
    }

    /// How many cases have been read.
    pub fn count(&self) -> u64 {
        self.read
    }

    /// Whether asking for another case could mean waiting for its first line.
    pub fn would_wait(&self) -> bool {
        !self.ended && self.scanner.cursor.is_dry()
    }

    /// Whether the header allows no further case.
    pub fn has_read_all(&self) -> bool {
        self.announced == Some(self.read) || (matches!(self.input.cases, Cases::One) && self.read == 1)
    }

    /// The first warning about the input, once.
    pub fn take_warning(&mut self) -> Option<Diagnostic> {
        self.warning.take()
    }

    /// Reads the next case into its slots. After the last case, reports any input that is left over.
    pub fn next(&mut self, slots: &mut [Value], evaluate: Evaluate) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        if matches!(self.input.cases, Cases::Counted) && self.announced.is_none() {
            self.announced = Some(self.read_count()?);
        }
        if self.resumable {
            self.scanner.cursor.set_bookmark();
        }
        let outcome = self.has_more().and_then(|more| Ok(more && self.read_case(slots, evaluate)?));
        match outcome {
            Ok(true) => self.read += 1,
            Ok(false) => self.ended = true,
            Err(_) => {
                self.scanner.cursor.rewind();
                self.scanner.parts.clear();
            }
        }
        outcome
    }

    fn read_count(&mut self) -> Result<u64> {
        let count = self.scanner.int(&Ints { members: None, sure: (0, i64::MAX) }, Scope::default());
        let negative = |n| self.scanner.fault_behind(format!("there cannot be {n} cases"), "the number of cases");
        count
            .and_then(|n| u64::try_from(n).map_err(|_| negative(n)))
            .map_err(|error| error.label(self.input.keyword, "this input starts with the number of cases"))
    }

    fn has_more(&mut self) -> Result<bool> {
        let keyword = self.input.keyword;
        let wanted = match self.input.cases {
            Cases::UntilEof | Cases::Until { .. } => return self.scanner.cursor.seek_line(),
            Cases::One | Cases::Counted => self.announced.unwrap_or(1),
        };
        if self.read < wanted {
            return Ok(true);
        }
        if !self.scanner.cursor.seek()? {
            return Ok(false);
        }
        let error = self.scanner.left_over("the input goes on after the last case");
        Err(match self.announced {
            Some(count) => error
                .label(keyword, format!("the first number announced {}", plural(count, "case")))
                .help("check that number, and the sizes in the last case"),
            None => error
                .label(keyword, "this reads one case")
                .help("check the sizes; for several cases, write `input until eof` or `input counted`"),
        })
    }

    /// False if the case turns out to be the terminator.
    fn read_case(&mut self, slots: &mut [Value], evaluate: Evaluate) -> Result<bool> {
        let input = self.input;
        slots[input.case_number] = Value::Int(self.read as i64 + 1);
        let before = self.scanner.cursor.progress();
        let mut first = 0;
        if let Cases::Until { condition, after } = &input.cases {
            self.scanner.lenient = true;
            let ends = self.read_steps(0..*after, slots, evaluate).and_then(|()| evaluate(condition, slots));
            self.scanner.lenient = false;
            match (ends, self.scanner.noted.take()) {
                (Ok(Value::Bool(true)), _) => return Ok(false),
                (Err(error), _) if error.code.status() >= Status::Limit => return Err(error),
                (_, Some(error)) | (Err(error), None) => return Err(self.in_case(error)),
                _ => first = *after,
            }
        }
        let is_absent = self.announced.is_some() && !self.scanner.cursor.seek_line()?;
        match self.read_steps(first..input.steps.len(), slots, evaluate) {
            Err(error) if is_absent && error.code == Code::MissingInput => Err(self.missing_case(error)),
            Err(error) => Err(self.in_case(error)),
            Ok(()) if matches!(input.cases, Cases::One | Cases::Counted) => Ok(true),
            Ok(()) if self.scanner.cursor.progress() != before => Ok(true),
            Ok(()) => {
                Err(self.scanner.left_over("a case reads nothing, so the input would never end").at(input.keyword))
            }
        }
    }

    fn read_steps(&mut self, steps: std::ops::Range<usize>, slots: &mut [Value], evaluate: Evaluate) -> Result<()> {
        for index in steps {
            let step = &self.input.steps[index];
            if let InputStep::Text(text, span) = step {
                let follows_hole = matches!(self.input.steps[..index].last(), Some(InputStep::Hole(_, Some(_))));
                let matched = self.scanner.literal(text, !follows_hole, Scope::default());
                matched.map_err(|error| error.label(*span, "the pattern is here"))?;
            }
            let (Some(field), Some(reader)) = (field_of(step), &mut self.readers[index]) else { continue };
            let stop = if let InputStep::Hole(_, text) = step { Stop::after_hole(text.as_deref(), None) } else { None };
            let scope = Scope { in_line: false, in_pattern: matches!(step, InputStep::Hole(..)), stop: stop.as_ref() };
            reader.refresh(slots, evaluate)?;
            slots[field.slot] = self.scanner.read(reader, scope).map_err(|error| in_field(error, field))?;
            if self.scanner.noted.is_some() {
                self.scanner.noted = self.scanner.noted.take().map(|error| in_field(error, field));
            }
            if let Some(warning) = self.scanner.warning.take()
                && !std::mem::replace(&mut self.warned, true)
            {
                self.warning = Some(in_field(warning, field));
            }
        }
        Ok(())
    }

    fn in_case(&self, error: Diagnostic) -> Diagnostic {
        if matches!(self.input.cases, Cases::One) { error } else { error.note(format!("in case {}", self.read + 1)) }
    }

    fn missing_case(&self, mut error: Diagnostic) -> Diagnostic {
        let announced = plural(self.announced.unwrap_or(1), "case");
        error.message = format!("the input announces {announced}, but ends after {}", self.read);
        error.labels.clear();
        error.notes.clear();
        error.label(self.input.keyword, "this input starts with the number of cases")
    }
}

/// Points at the field, unless the error already points at a part of it.
#[cold]
fn in_field(error: Diagnostic, field: &Field) -> Diagnostic {
    match error.span() {
        None => error.label(field.span, format!("while reading `{}`", field.name)),
        Some(_) => error,
    }
}
