//! The program's output: buffered, but never held back while the run waits for input.

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::limits::lock;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::Mutex;

const CAPACITY: usize = 1 << 15;

pub struct Output<'a>(Mutex<Buffer<'a>>);

struct Buffer<'a> {
    sink: &'a mut (dyn Write + Send),
    pending: Vec<u8>,
    flush_lines: bool,
    awaiting_input: bool,
    /// Once a write has failed, so does every later one.
    failure: Option<Diagnostic>,
}

impl<'a> Output<'a> {
    pub fn new(sink: &'a mut (dyn Write + Send), flush_lines: bool) -> Output<'a> {
        Output(Mutex::new(Buffer { sink, pending: Vec::new(), flush_lines, awaiting_input: false, failure: None }))
    }

    pub fn write(&self, bytes: &[u8]) -> Result<()> {
        let mut buffer = lock(&self.0);
        if buffer.flush_lines || buffer.awaiting_input || buffer.pending.len() + bytes.len() > CAPACITY {
            return buffer.flush_with(bytes);
        }
        buffer.pending.extend_from_slice(bytes);
        Ok(())
    }

    pub fn flush(&self) -> Result<()> {
        lock(&self.0).flush_with(&[])
    }

    /// `source`, with this output flushed whenever it is read.
    pub fn flushed_before(&self, source: impl Read + Send) -> impl Read + Send {
        FlushingSource { output: self, source }
    }
}

impl Buffer<'_> {
    fn flush_with(&mut self, more: &[u8]) -> Result<()> {
        if self.failure.is_none() && self.pending.len() + more.len() > 0 {
            let written = self.sink.write_all(&self.pending).and_then(|()| self.sink.write_all(more));
            self.failure = written.and_then(|()| self.sink.flush()).err().map(write_failure);
        }
        self.pending.clear();
        self.failure.clone().map_or(Ok(()), Err)
    }
}

pub fn write_failure(error: io::Error) -> Diagnostic {
    match error.kind() {
        ErrorKind::BrokenPipe => Diagnostic::new(Code::ClosedOutput, "nothing reads the output any more"),
        _ => Diagnostic::new(Code::Io, format!("cannot write the output: {error}")),
    }
}

struct FlushingSource<'a, 'sink, R> {
    output: &'a Output<'sink>,
    source: R,
}

impl<R: Read> Read for FlushingSource<'_, '_, R> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        {
            let mut buffer = lock(&self.output.0);
            buffer.flush_with(&[]).map_err(io::Error::other)?;
            buffer.awaiting_input = true;
        }
        let outcome = self.source.read(bytes);
        lock(&self.output.0).awaiting_input = false;
        outcome
    }
}
