//! Lists, in all the ways that their end can be known.
//!
//! A list grows with the input that is really there, never on the word of a size.

use super::cursor::count_chars;
use super::pattern::Stop;
use super::reader::{Chars, Operand, Reader};
use super::scanner::{Scanner, Scope};
use super::token::plain_int;
use crate::diagnostic::{Code, Diagnostic, Result, plural};
use crate::limits;
use crate::types::Type;
use crate::value::domain::{is_permutation, length_bounds};
use crate::value::{List, Small, Value, describe};
use std::sync::Arc;

/// The most elements that are read between two looks at the limits.
const STRIDE: usize = 4096;

/// A row of characters whose length is not the one wanted.
pub struct WrongLength {
    pub found: usize,
    pub error: Diagnostic,
}

impl Scanner<'_> {
    pub fn list(
        &mut self,
        length: Option<&Operand>,
        element: &Reader,
        separator: Option<&str>,
        scope: Scope,
    ) -> Result<Value> {
        let Some(length) = length else { return Ok(self.open_list(element, separator, scope)?.into()) };
        if let Value::Int(_) = length.value {
            return Ok(self.sized_list(self.size(length)?, element, separator, scope)?.into());
        }
        let (least, most) = length_bounds(&length.value)?;
        let list = self.open_list(element, separator, scope)?;
        if !(least..=most).contains(&(list.len() as i64)) {
            let allowed = describe(&length.value, &length.node.ty);
            let message =
                format!("this list has {}, but its length must be in {allowed}", plural(list.len(), "element"));
            self.refuse(self.fault_behind(message, "the list ends here"))?;
        }
        Ok(list.into())
    }

    pub fn size(&self, size: &Operand) -> Result<usize> {
        usize::try_from(size.value.int()).map_err(|_| {
            let message = format!("a size cannot be {}", size.value.int());
            let error = match size.varies {
                true => self.fault_behind(message, "the input is read up to here"),
                false => Diagnostic::new(Code::BadValue, message),
            };
            error.at(size.node.span)
        })
    }

    fn sized_list(&mut self, count: usize, element: &Reader, separator: Option<&str>, scope: Scope) -> Result<List> {
        let mut list = element.empty_list(count);
        let outcome = match (separator, element) {
            (Some(separator), _) => self.separated(&mut list, count, element, separator, scope),
            (None, Reader::Char(_)) => match self.row(&mut list, count, element, "list", scope) {
                Ok(Some(wrong)) => return Err(wrong.error),
                outcome => outcome.map(drop),
            },
            (None, _) => self.append(&mut list, count, element, scope),
        };
        match outcome {
            Ok(()) => Ok(list),
            Err(error) => Err(error.note(format!("at element {} of {count}", list.len() + 1))),
        }
    }

    fn separated(&mut self, list: &mut List, count: usize, element: &Reader, text: &str, scope: Scope) -> Result<()> {
        let stop = Stop { text, is_separator: true, outer: scope.stop };
        for index in 0..count {
            if index > 0 {
                self.literal(text, true, scope)?;
            }
            list.push(self.read(element, Scope { stop: Some(&stop), ..scope })?)?;
        }
        Ok(())
    }

    /// Appends `count` elements.
    pub fn append(&mut self, list: &mut List, count: usize, element: &Reader, scope: Scope) -> Result<()> {
        let end = list.len().saturating_add(count);
        while list.len() < end {
            let most = (end - list.len()).min(STRIDE);
            if self.append_plain(list, most, element, scope)? < most {
                list.push(self.read(element, scope)?)?;
                if list.len().is_multiple_of(STRIDE) {
                    limits::collection_size(list.len() as u128)?;
                    limits::poll()?;
                }
            }
        }
        Ok(())
    }

    /// Appends up to `most` elements, for as long as they need no second look, and tells how many.
    #[inline]
    fn append_plain(&mut self, list: &mut List, most: usize, element: &Reader, scope: Scope) -> Result<usize> {
        match (element, list) {
            (Reader::Int(ints), List::Ints(list)) => self.plain_ints(list, most, ints.sure, scope, |n| n),
            (Reader::Int(ints), List::Bytes(Small::Int, list)) => {
                self.plain_ints(list, most, (ints.sure.0.max(0), ints.sure.1.min(255)), scope, |n| n as u8)
            }
            (Reader::Char(Chars { members: None, .. }), List::Bytes(Small::Char, list)) => {
                self.plain_bytes(list, most, 0, |byte| byte.is_ascii_graphic())
            }
            (Reader::Char(chars), List::Bytes(Small::Char, list)) => {
                self.plain_bytes(list, most, 0, |byte| chars.sure[usize::from(byte)])
            }
            (Reader::Tuple(parts), List::Columns(columns)) => self.plain_tuples(parts, columns, most, scope),
            (_, List::Rows(flat, width)) if !scope.is_tight() => match Arc::make_mut(flat) {
                List::Bytes(_, flat) => self.plain_strings(flat, *width, most, element, scope),
                _ => Ok(0),
            },
            (Reader::Digit, List::Bytes(Small::Int, list)) => {
                self.plain_bytes(list, most, b'0', |byte| byte.is_ascii_digit())
            }
            _ => Ok(0),
        }
    }

    fn plain_ints<T>(
        &mut self,
        list: &mut Vec<T>,
        most: usize,
        (least, greatest): (i64, i64),
        scope: Scope,
        narrow: impl Fn(i64) -> T,
    ) -> Result<usize> {
        let (before, whole) = (list.len(), self.cursor.rest());
        let mut rest = whole;
        limits::reserve(list, most)?;
        for _ in 0..most {
            match plain_int(rest, scope.in_line) {
                Some((n, length)) if least <= n && n <= greatest => {
                    list.push(narrow(n));
                    rest = &rest[length..];
                }
                _ => break,
            }
        }
        self.cursor.advance(whole.len() - rest.len());
        Ok(list.len() - before)
    }

    fn plain_tuples(
        &mut self,
        parts: &[Reader],
        columns: &mut [Arc<List>],
        most: usize,
        scope: Scope,
    ) -> Result<usize> {
        let range = |part: &Reader| if let Reader::Int(ints) = part { Some(ints.sure) } else { None };
        let Some(ranges) = parts.iter().map(range).collect::<Option<Vec<_>>>() else { return Ok(0) };
        let (whole, mut numbers) = (self.cursor.rest(), Vec::new());
        let (mut rest, mut count) = (whole, 0);
        'tuples: while count < most {
            let mut after = rest;
            for &(least, greatest) in &ranges {
                match plain_int(after, scope.in_line) {
                    Some((n, length)) if least <= n && n <= greatest => {
                        numbers.push(n);
                        after = &after[length..];
                    }
                    _ => break 'tuples,
                }
            }
            (rest, count) = (after, count + 1);
        }
        self.cursor.advance(whole.len() - rest.len());
        for (field, column) in columns.iter_mut().enumerate() {
            Arc::make_mut(column).extend_column(numbers.chunks_exact(ranges.len()).map(|tuple| tuple[field]))?;
        }
        Ok(count)
    }

    fn plain_bytes(&mut self, list: &mut Vec<u8>, most: usize, zero: u8, allows: impl Fn(u8) -> bool) -> Result<usize> {
        let rest = self.cursor.rest();
        let run = &rest[..rest.len().min(most)];
        // Testing a block without a branch is faster, and only the last block can fail.
        let passes = |block: &&[u8]| block.iter().fold(true, |all, &byte| all & allows(byte));
        let (mut length, before) = (run.chunks_exact(16).take_while(passes).count() * 16, list.len());
        length += run[length..].iter().take_while(|&&byte| allows(byte)).count();
        limits::reserve(list, length)?;
        list.extend(run[..length].iter().map(|byte| byte - zero));
        while let Some(&[b' ', byte]) = rest.get(length..length + 2)
            && length > 0
            && list.len() - before < most
            && allows(byte)
        {
            limits::push(list, byte - zero)?;
            length += 2;
        }
        self.cursor.advance(length);
        Ok(list.len() - before)
    }

    /// Appends `count` characters that lie on one line and end at white space.
    pub fn row(
        &mut self,
        list: &mut List,
        count: usize,
        element: &Reader,
        noun: &str,
        scope: Scope,
    ) -> Result<Option<WrongLength>> {
        if count == 0 {
            return Ok(None);
        }
        if !self.seek(scope)? {
            return Err(self.missing(&format!("a {noun} of {}", plural(count, "character"))));
        }
        let (start, before) = (self.cursor.place(), list.len());
        while list.len() - before < count && self.cursor.seek_in_line() {
            if self.append_plain(list, count - (list.len() - before), element, scope)? == 0 {
                list.push(self.read(element, scope)?)?;
            }
        }
        let mut found = list.len() - before;
        if found == count && (self.cursor.at_space() || scope.is_tight()) {
            return Ok(None);
        }
        found += count_chars(self.cursor.token());
        let message = format!("this {noun} has {}, but should have {count}", plural(found, "character"));
        let place = start..self.cursor.place() + self.cursor.token().len();
        let mut error = self.fault(message, place, if found < count { "too short" } else { "too long" });
        if let Reader::Char(chars) = element
            && chars.members.as_ref().is_some_and(|members| members.contains(&Value::Char(' ')))
        {
            error = error.help("spaces between characters are skipped; to keep them, read `line`s and use `to_grid`");
        } else if found == 1 {
            error = error.help("its characters must be on one line; for one on each line, read `word`s");
        }
        Ok(Some(WrongLength { found, error }))
    }

    /// A list that runs to the end of its line, or to the text that is due next.
    pub fn open_list(&mut self, element: &Reader, separator: Option<&str>, scope: Scope) -> Result<List> {
        let mut list = element.empty_list(0);
        if !scope.in_line && !scope.in_pattern {
            self.cursor.seek()?;
        }
        self.append_line(&mut list, element, separator, scope)?;
        Ok(list)
    }

    pub fn append_line(
        &mut self,
        list: &mut List,
        element: &Reader,
        separator: Option<&str>,
        scope: Scope,
    ) -> Result<()> {
        let stop = separator.map(|text| Stop { text, is_separator: true, outer: scope.stop });
        let inner = Scope { stop: stop.as_ref().or(scope.stop), ..scope.on_one_line() };
        let first = list.len();
        while self.cursor.seek_in_line() && !scope.stop.is_some_and(|stop| stop.ends_list(self.cursor.rest())) {
            if let Some(text) = separator.filter(|_| list.len() > first) {
                self.literal(text, true, inner)?;
            }
            // Short runs, so that a short list gets little room.
            if inner.stop.is_some() || self.append_plain(list, list.len().clamp(4, STRIDE), element, inner)? == 0 {
                self.push_advancing(list, element, inner)?;
            }
        }
        Ok(())
    }

    /// Reads an element of a list that would never end if the element took no input.
    fn push_advancing(&mut self, list: &mut List, element: &Reader, scope: Scope) -> Result<()> {
        let before = self.cursor.progress();
        list.push(self.read(element, scope)?)?;
        if self.cursor.progress() == before {
            return Err(self.left_over("the elements of this list read nothing"));
        }
        if list.len().is_multiple_of(STRIDE) { limits::poll() } else { Ok(()) }
    }

    pub fn lines(&mut self, element: &Reader, scope: Scope) -> Result<Value> {
        let mut list = element.empty_list(0);
        let mut more = self.cursor.seek_line()?;
        while more {
            list.push(self.read(element, scope.on_one_line())?)?;
            if self.cursor.seek_in_line() {
                let error = self.left_over("this line goes on after its value");
                return Err(error.help("`lines of` reads one value from each line, up to a blank line"));
            }
            more = self.cursor.next_line()?;
        }
        Ok(list.into())
    }

    pub fn many(&mut self, element: &Reader, scope: Scope) -> Result<Value> {
        let mut list = element.empty_list(0);
        while if scope.in_line { self.cursor.seek_in_line() } else { self.cursor.seek_line()? } {
            if self.append_plain(&mut list, STRIDE, element, scope)? == 0 {
                self.push_advancing(&mut list, element, scope)?;
            }
        }
        Ok(list.into())
    }

    pub fn perm(&mut self, element: &Reader, members: &Value, scope: Scope) -> Result<Value> {
        let list = Value::from(self.sized_list(members.size(), element, None, scope)?);
        if is_permutation(&list, members)? {
            return Ok(list);
        }
        let [mut wanted, mut found] = [members.to_vec()?, list.to_vec()?];
        wanted.sort_unstable();
        found.sort_unstable();
        let count = |sorted: &[Value], value: &Value| {
            sorted.partition_point(|other| other <= value) - sorted.partition_point(|other| other < value)
        };
        let name = |more: &[Value], fewer: &[Value]| {
            let odd = more.iter().find(|value| count(more, value) > count(fewer, value));
            odd.map(|value| describe(value, &Type::Never)).unwrap_or_default()
        };
        let (extra, lacking) = (name(&found, &wanted), name(&wanted, &found));
        let message = format!("this is no permutation: it has {extra} too often, and lacks {lacking}");
        self.refuse(self.fault_behind(message, "it ends here"))?;
        Ok(list)
    }
}
