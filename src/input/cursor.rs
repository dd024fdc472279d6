//! A window on the input's bytes.
//!
//! Invariant: the window holds whole lines, each with its line end, so a token never straddles a refill.
//! It is refilled only once all of it is consumed, so nothing waits for a line that is not needed.

use crate::diagnostic::{Code, Diagnostic, InputExcerpt, Label, Result, Span};
use crate::limits;
use encoding_rs_io::DecodeReaderBytesBuilder;
use std::io::{self, ErrorKind, Read};
use std::ops::Range;

const CHUNK: usize = 1 << 16;
/// How many bytes of a line an excerpt keeps on each side of its place.
const MARGIN: usize = 70;

pub type Source<'a> = Box<dyn Read + Send + 'a>;

/// White space that is no line end.
#[inline]
pub fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t' | b'\r' | 0x0b | 0x0c)
}

#[inline]
pub fn is_space(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t'..=b'\r')
}

pub fn count_blanks(bytes: &[u8]) -> usize {
    bytes.iter().take_while(|&&byte| is_blank(byte)).count()
}

pub fn trim_end(bytes: &[u8]) -> &[u8] {
    &bytes[..bytes.iter().rposition(|&byte| !is_space(byte)).map_or(0, |last| last + 1)]
}

pub fn count_chars(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| !is_continuation(byte)).count()
}

fn is_continuation(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}

pub struct Cursor<'a> {
    source: Source<'a>,
    buffer: Vec<u8>,
    at: usize,
    /// The end of the last whole line.
    end: usize,
    filled: usize,
    started: bool,
    exhausted: bool,
    lines_dropped: usize,
    /// The last token that has left the window.
    last_dropped: Option<InputExcerpt>,
    bookmark: Option<usize>,
}

impl<'a> Cursor<'a> {
    pub fn new(source: Source<'a>) -> Cursor<'a> {
        Cursor {
            source,
            buffer: Vec::new(),
            at: 0,
            end: 0,
            filled: 0,
            started: false,
            exhausted: false,
            lines_dropped: 0,
            last_dropped: None,
            bookmark: None,
        }
    }

    /// What is left of the window. Unless it is empty, it ends in a line end.
    #[inline]
    pub fn rest(&self) -> &[u8] {
        &self.buffer[self.at..self.end]
    }

    /// What is left of the line, without trailing white space.
    pub fn rest_of_line(&self) -> &[u8] {
        let rest = self.rest();
        trim_end(&rest[..memchr::memchr(b'\n', rest).unwrap_or(0)])
    }

    /// The run of non-space bytes that starts here.
    pub fn token(&self) -> &[u8] {
        let rest = self.rest();
        &rest[..rest.iter().position(|&byte| is_space(byte)).unwrap_or(0)]
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        self.at += bytes;
    }

    /// A place in the window, which holds until the cursor leaves its line.
    pub fn place(&self) -> usize {
        self.at
    }

    /// Differs between any two points of the input.
    pub fn progress(&self) -> (usize, usize) {
        (self.lines_dropped, self.at)
    }

    pub fn at_line_start(&self) -> bool {
        self.at == 0 || self.buffer[self.at - 1] == b'\n'
    }

    pub fn at_space(&self) -> bool {
        self.rest().first().is_none_or(|&byte| is_space(byte))
    }

    /// Whether looking for another token could mean waiting for it.
    pub fn is_dry(&self) -> bool {
        !self.exhausted && self.rest().iter().all(|&byte| is_space(byte))
    }

    /// Moves to the next token of this line, if there is one.
    #[inline]
    pub fn seek_in_line(&mut self) -> bool {
        self.at += count_blanks(self.rest());
        !self.at_space()
    }

    /// Moves to the next token, if there is one.
    #[inline]
    pub fn seek(&mut self) -> Result<bool> {
        loop {
            if let Some(skipped) = self.rest().iter().position(|&byte| !is_space(byte)) {
                self.at += skipped;
                return Ok(true);
            }
            self.at = self.end;
            if !self.refill()? {
                return Ok(false);
            }
        }
    }

    /// Like [`Cursor::seek`], but stays before the token's indentation.
    #[inline]
    pub fn seek_line(&mut self) -> Result<bool> {
        loop {
            let blanks = count_blanks(self.rest());
            match self.rest().get(blanks).copied() {
                Some(b'\n') => self.at += blanks + 1,
                Some(_) => return Ok(true),
                None if self.refill()? => {}
                None => return Ok(false),
            }
        }
    }

    /// From a line's end, moves to the start of the next. False if that is blank or missing.
    pub fn next_line(&mut self) -> Result<bool> {
        self.at = (self.at + 1).min(self.end);
        if self.at == self.end && !self.refill()? {
            return Ok(false);
        }
        Ok(self.rest()[count_blanks(self.rest())] != b'\n')
    }

    /// Keeps everything from here on, for [`Cursor::rewind`].
    pub fn set_bookmark(&mut self) {
        self.bookmark = Some(self.at);
    }

    pub fn rewind(&mut self) {
        self.at = self.bookmark.unwrap_or(self.at);
    }

    #[cold]
    fn refill(&mut self) -> Result<bool> {
        if self.exhausted {
            return Ok(false);
        }
        self.drop_consumed();
        while self.at == self.end && !self.exhausted {
            limits::poll()?;
            if self.buffer.len() - self.filled < CHUNK / 2 {
                limits::reserve(&mut self.buffer, CHUNK)?;
                self.buffer.resize(self.buffer.len() + CHUNK, 0);
            }
            match self.source.read(&mut self.buffer[self.filled..]) {
                Ok(0) => self.close_last_line(),
                Ok(count) => self.receive(count),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(Diagnostic::new(Code::Io, format!("cannot read the input: {error}"))),
            }
        }
        Ok(self.at < self.end)
    }

    fn receive(&mut self, count: usize) {
        let fresh = &self.buffer[self.filled..][..count];
        // Only a possible byte-order mark gets a decoder, which would wait for three bytes.
        if !std::mem::replace(&mut self.started, true) && matches!(fresh[0], 0xef | 0xfe | 0xff) {
            let whole =
                io::Cursor::new(fresh.to_vec()).chain(std::mem::replace(&mut self.source, Box::new(io::empty())));
            self.source = Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole));
            return;
        }
        if let Some(last) = memchr::memrchr(b'\n', fresh) {
            self.end = self.filled + last + 1;
        }
        self.filled += count;
    }

    fn close_last_line(&mut self) {
        self.exhausted = true;
        if self.filled > self.end {
            self.buffer[self.filled] = b'\n';
            self.filled += 1;
            self.end = self.filled;
        }
    }

    fn drop_consumed(&mut self) {
        let dropped = self.line_start(self.bookmark.unwrap_or(self.at));
        if dropped == 0 {
            return;
        }
        let lines = memchr::memchr_iter(b'\n', &self.buffer[..dropped]).count();
        if let Some(token) = self.token_before(dropped) {
            let later_lines = memchr::memchr_iter(b'\n', &self.buffer[token.start..dropped]).count();
            self.last_dropped = Some(self.excerpt_on(lines - later_lines, token, ""));
        }
        self.lines_dropped += lines;
        self.buffer.copy_within(dropped..self.filled, 0);
        self.bookmark = self.bookmark.map(|bookmark| bookmark - dropped);
        self.at -= dropped;
        self.end -= dropped;
        self.filled -= dropped;
        if self.buffer.len() > 64 * CHUNK && self.filled < CHUNK {
            self.buffer.truncate(CHUNK);
            self.buffer.shrink_to_fit();
        }
    }

    fn line_start(&self, place: usize) -> usize {
        memchr::memrchr(b'\n', &self.buffer[..place]).map_or(0, |end| end + 1)
    }

    fn token_before(&self, place: usize) -> Option<Range<usize>> {
        let end = trim_end(&self.buffer[..place]).len();
        let length = self.buffer[..end].iter().rev().take(MARGIN).take_while(|&&byte| !is_space(byte)).count();
        (end > 0).then_some(end - length..end)
    }

    /// The token that was read last, if any was.
    pub fn last_excerpt(&self, label: &str) -> Option<InputExcerpt> {
        let mut excerpt =
            self.token_before(self.at).map(|token| self.excerpt(token, "")).or_else(|| self.last_dropped.clone())?;
        excerpt.label.text = label.into();
        Some(excerpt)
    }

    pub fn excerpt(&self, place: Range<usize>, label: &str) -> InputExcerpt {
        self.excerpt_on(memchr::memchr_iter(b'\n', &self.buffer[..place.start]).count(), place, label)
    }

    fn excerpt_on(&self, line_in_window: usize, place: Range<usize>, label: &str) -> InputExcerpt {
        let first = self.line_start(place.start);
        let length = memchr::memchr(b'\n', &self.buffer[first..self.end]).unwrap_or(0);
        let line = trim_end(&self.buffer[first..first + length]);
        let boundary = |at: usize| {
            let at = at.min(line.len());
            at + line[at..].iter().take(3).take_while(|&&byte| is_continuation(byte)).count()
        };
        let start = (place.start - first).min(line.len());
        let end = boundary((place.end - first).min(start + MARGIN));
        let (from, to) = (boundary(start.saturating_sub(MARGIN)).min(start), boundary(end + MARGIN));

        let mut text = String::from(if from > 0 { "…" } else { "" });
        let [marked_start, marked_end, _] = [from..start, start..end, end..to].map(|part| {
            text += &String::from_utf8_lossy(&line[part]);
            text.len()
        });
        text += if to < line.len() { "…" } else { "" };
        InputExcerpt {
            line: self.lines_dropped + line_in_window + 1,
            column: count_chars(&line[..start]) + 1,
            text,
            label: Label { span: Span::new(marked_start, marked_end), text: label.into() },
        }
    }
}
