//! Reads one value: picks the reader's routine, and holds what they share.

use super::cursor::{Cursor, Source};
use super::pattern::Stop;
use super::reader::{Members, Reader};
use crate::diagnostic::{Code, Diagnostic, Result};
use crate::types::Type;
use crate::value::{Set, Value, describe};
use std::ops::Range;
use std::sync::Arc;

/// What surrounds the value that is being read.
#[derive(Clone, Copy, Default)]
pub struct Scope<'a> {
    /// The value must lie on the current line.
    pub in_line: bool,
    /// The value is in a hole of a pattern.
    pub in_pattern: bool,
    pub stop: Option<&'a Stop<'a>>,
}

impl Scope<'_> {
    pub fn on_one_line(self) -> Self {
        Scope { in_line: true, ..self }
    }

    /// Whether something other than white space may follow a token.
    pub fn is_tight(self) -> bool {
        self.in_pattern || self.stop.is_some()
    }
}

pub struct Scanner<'a> {
    pub cursor: Cursor<'a>,
    /// While the fields may yet turn out to be a terminator, a value outside its domain is only noted.
    pub lenient: bool,
    pub noted: Option<Diagnostic>,
    pub warning: Option<Diagnostic>,
    /// The parts of the tuples that are being read.
    pub parts: Vec<Value>,
}

impl<'a> Scanner<'a> {
    pub fn new(source: Source<'a>) -> Scanner<'a> {
        Scanner { cursor: Cursor::new(source), lenient: false, noted: None, warning: None, parts: Vec::new() }
    }

    #[inline]
    pub fn read(&mut self, reader: &Reader, scope: Scope) -> Result<Value> {
        match reader {
            Reader::Int(ints) => self.int(ints, scope).map(Value::Int),
            _ => self.read_other(reader, scope),
        }
    }

    fn read_other(&mut self, reader: &Reader, scope: Scope) -> Result<Value> {
        match reader {
            Reader::Int(ints) => self.int(ints, scope).map(Value::Int),
            Reader::Char(chars) => self.char(chars, scope).map(Value::Char),
            Reader::Digit => self.digit(scope),
            Reader::Bool => self.bool(scope),
            Reader::Float => self.float(scope),
            Reader::Word => self.word(scope),
            Reader::Line => self.line(scope),
            Reader::Among(inner, members) => {
                let value = self.read(inner, scope)?;
                self.check_member(&value, members, None)?;
                Ok(value)
            }
            Reader::Optional(inner) => self.optional(inner, scope),
            Reader::Tuple(parts) => self.tuple(parts, scope),
            Reader::List { length, element, separator } => self.list(length.as_ref(), element, *separator, scope),
            Reader::Set(element) => Ok(Set::collect(self.open_list(element, None, scope)?.iter())?.into()),
            Reader::Perm(element, members) => self.perm(element, &members.value, scope),
            Reader::Grid { sizes, element } if sizes.is_empty() => self.open_grid(element, scope),
            Reader::Grid { sizes, element } => self.sized_grid(sizes, element, scope),
            Reader::Lines(element) => self.lines(element, scope),
            Reader::Many(element) => self.many(element, scope),
            Reader::Like(parts) => self.like(parts, scope),
        }
    }

    fn tuple(&mut self, parts: &[Reader], scope: Scope) -> Result<Value> {
        Ok(match parts {
            // The commonest sizes are built in place.
            [a, b] => Value::pair(self.read(a, scope)?, self.read(b, scope)?),
            [a, b, c] => Value::Tuple(Arc::new([self.read(a, scope)?, self.read(b, scope)?, self.read(c, scope)?])),
            _ => {
                let first = self.parts.len();
                for part in parts {
                    let value = self.read(part, scope)?;
                    self.parts.push(value);
                }
                self.tuple_from(first)
            }
        })
    }

    /// Takes the parts from index `first` on.
    #[inline]
    pub fn tuple_from(&mut self, first: usize) -> Value {
        Value::Tuple(self.parts.drain(first..).collect())
    }

    /// Moves to the next token that the scope allows, if there is one.
    #[inline]
    pub fn seek(&mut self, scope: Scope) -> Result<bool> {
        if scope.in_line { Ok(self.cursor.seek_in_line()) } else { self.cursor.seek() }
    }

    /// Moves to the next token, which should be `wanted`.
    #[inline]
    pub fn expect(&mut self, wanted: &str, scope: Scope) -> Result<()> {
        if self.seek(scope)? { Ok(()) } else { Err(self.missing(wanted)) }
    }

    /// Checks the value that was just read, from `start` on if it is known to lie on this line.
    pub fn check_member(&mut self, value: &Value, members: &Members, start: Option<usize>) -> Result<()> {
        if members.contains(value) { Ok(()) } else { self.refuse(self.outside(value, members, start)) }
    }

    pub fn outside(&self, value: &Value, members: &Members, start: Option<usize>) -> Diagnostic {
        let node = members.listed.node;
        let shown = describe(value, &node.ty.element().unwrap_or(Type::Never));
        let message = format!("{shown} is outside the domain {}", describe(&members.listed.value, &node.ty));
        match start {
            Some(start) => self.fault(message, start..self.cursor.place(), "not allowed here"),
            None => self.fault_behind(message, "not allowed here"),
        }
    }

    /// Reports a value that was read well but is outside its domain.
    pub fn refuse(&mut self, error: Diagnostic) -> Result<()> {
        if !self.lenient {
            return Err(error);
        }
        self.noted.get_or_insert(error);
        Ok(())
    }

    pub fn fault(&self, message: String, place: Range<usize>, label: &str) -> Diagnostic {
        let mut error = bad_input(message);
        error.input = Some(self.cursor.excerpt(place, label));
        error
    }

    /// An error at the token that was read last.
    pub fn fault_behind(&self, message: String, label: &str) -> Diagnostic {
        let mut error = bad_input(message);
        error.input = self.cursor.last_excerpt(label);
        error
    }

    /// An error at the token that starts here.
    fn fault_ahead(&self, message: String, label: &str) -> Diagnostic {
        let start = self.cursor.place();
        let error = self.fault(message, start..start + self.cursor.token().len(), label);
        if self.cursor.token().contains(&0) { error.help("if the input is UTF-16, save it as UTF-8") } else { error }
    }

    #[cold]
    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        if self.cursor.rest_of_line().is_empty() {
            return self.missing(wanted);
        }
        self.fault_ahead(format!("expected {wanted}, but found {}", self.quoted_token()), &format!("expected {wanted}"))
    }

    #[cold]
    pub fn missing(&self, wanted: &str) -> Diagnostic {
        let what = if self.cursor.rest().is_empty() { "input" } else { "line" };
        let message = format!("expected {wanted}, but the {what} ends");
        let mut error = self.fault_behind(message, &format!("the {what} ends after this"));
        error.code = Code::MissingInput;
        if error.input.is_none() {
            error.message = format!("expected {wanted}, but the input is empty");
            return error.help("name an input file after the puzzle, or send the input to standard input");
        }
        error.help("check that the input is complete, and that the sizes in it are right")
    }

    pub fn left_over(&self, message: &str) -> Diagnostic {
        let mut error = self.fault_ahead(message.into(), "nothing reads this");
        error.code = Code::LeftOverInput;
        error
    }

    fn quoted_token(&self) -> String {
        const LONGEST: usize = 40;
        let token = self.cursor.token();
        let kept = String::from_utf8_lossy(&token[..token.len().min(LONGEST)]);
        match token.len() {
            0 => "a space".into(),
            1..=LONGEST => format!("`{kept}`"),
            _ => format!("`{}…`", kept.trim_end_matches(char::REPLACEMENT_CHARACTER)),
        }
    }
}

fn bad_input(message: String) -> Diagnostic {
    Diagnostic::new(Code::BadInput, message).help("mend the input, or change the `input` block to accept it")
}
