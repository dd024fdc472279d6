//! `like` patterns, and the texts at which a word or a list ends.

use super::cursor::count_blanks;
use super::reader::Part;
use super::scanner::{Scanner, Scope};
use crate::diagnostic::{Diagnostic, Result};
use crate::value::Value;

/// A text that is due after the current value, and those that are due further out.
pub struct Stop<'a> {
    pub text: &'a str,
    /// Otherwise it is the text that follows a hole.
    pub is_separator: bool,
    pub outer: Option<&'a Stop<'a>>,
}

impl<'a> Stop<'a> {
    pub fn after_hole(text: Option<&'a str>, outer: Option<&'a Stop<'a>>) -> Option<Stop<'a>> {
        text.filter(|text| !text.trim().is_empty()).map(|text| Stop { text, is_separator: false, outer })
    }

    pub fn ends_word(&self, rest: &[u8]) -> bool {
        let length = if self.is_separator { self.text.len() } else { self.text.ceil_char_boundary(1) };
        rest.starts_with(&self.text.as_bytes()[..length]) || self.outer.is_some_and(|outer| outer.ends_word(rest))
    }

    pub fn ends_list(&self, rest: &[u8]) -> bool {
        self.begins(rest) || self.outer.is_some_and(|outer| outer.ends_list(rest))
    }

    /// Whether `rest` agrees with the text, as far as its line goes.
    fn begins(&self, mut rest: &[u8]) -> bool {
        for word in self.text.split_ascii_whitespace() {
            rest = &rest[count_blanks(rest)..];
            match rest.strip_prefix(word.as_bytes()) {
                Some(after) => rest = after,
                None => return rest[0] == b'\n',
            }
        }
        // The word `and` does not begin `android`.
        let is_word = self.text.starts_with(' ') && self.text.trim_end().ends_with(char::is_alphabetic);
        !(is_word && rest[0].is_ascii_alphabetic())
    }
}

impl Scanner<'_> {
    pub fn like(&mut self, parts: &[Part], scope: Scope) -> Result<Value> {
        let first = self.parts.len();
        self.seek(scope)?;
        for (index, part) in parts.iter().enumerate() {
            match part {
                Part::Text(text, span) => {
                    self.literal(text, false, scope).map_err(|error| error.label(*span, "the pattern is here"))?;
                }
                Part::Hole { kept, reader, span } => {
                    let following =
                        if let Some(Part::Text(text, _)) = parts.get(index + 1) { Some(*text) } else { None };
                    let stop = Stop::after_hole(following, scope.stop);
                    let inner = Scope { in_pattern: true, stop: stop.as_ref().or(scope.stop), ..scope };
                    let in_hole = |error: Diagnostic| match error.span() {
                        None => error.label(*span, "the pattern is here"),
                        Some(_) => error,
                    };
                    let value = self.read(reader, inner).map_err(in_hole)?;
                    if *kept {
                        self.parts.push(value);
                    }
                }
            }
        }
        Ok(self.tuple_from(first))
    }

    /// Takes a pattern's text. White space may come before it if it is `loose`.
    pub fn literal(&mut self, text: &str, loose: bool, scope: Scope) -> Result<()> {
        if loose {
            self.seek(scope)?;
        }
        for (index, word) in text.split_ascii_whitespace().enumerate() {
            if index > 0 || !text.starts_with(word) {
                self.seek(scope)?;
            }
            if !self.cursor.rest().starts_with(word.as_bytes()) {
                return Err(self.unexpected(&format!("`{word}`")));
            }
            self.cursor.advance(word.len());
        }
        Ok(())
    }
}
