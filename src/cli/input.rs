//! A puzzle's input, from a file or from standard input.

use super::{Outcome, console, fail, files};
use crate::input::Source;
use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

pub struct Input {
    pub source: Source<'static>,
    pub is_typed: bool,
}

/// No path, or `-`, means standard input.
pub fn open(path: Option<&Path>) -> Outcome<Input> {
    if let Some(path) = path.filter(|path| *path != Path::new("-")) {
        let file = File::open(path).map_err(|error| fail(files::unreadable(path, &error)))?;
        return Ok(Input { source: patient(file), is_typed: false });
    }
    let is_typed = io::stdin().is_terminal();
    let source = standard_input().map_err(|error| fail(files::unreadable(Path::new("standard input"), &error)))?;
    Ok(Input { source: if is_typed { Box::new(Prompting { source, prompted: false }) } else { source }, is_typed })
}

/// Says that the run waits for typing, when it first does.
struct Prompting {
    source: Source<'static>,
    prompted: bool,
}

impl Read for Prompting {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        if !std::mem::replace(&mut self.prompted, true) {
            let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            console::say(&format!("reading the input from the terminal; end it with {keys}\n"));
        }
        self.source.read(bytes)
    }
}

#[cfg(not(unix))]
fn standard_input() -> io::Result<Source<'static>> {
    Ok(Box::new(io::stdin()))
}

#[cfg(not(unix))]
fn patient(file: File) -> Source<'static> {
    Box::new(file)
}

/// Unbuffered, so that waiting for the descriptor tells the truth.
#[cfg(unix)]
fn standard_input() -> io::Result<Source<'static>> {
    use std::os::fd::AsFd;
    Ok(patient(io::stdin().as_fd().try_clone_to_owned()?.into()))
}

/// A source that gives up waiting now and then, so that a limit or Ctrl-C can end the run.
#[cfg(unix)]
fn patient(file: File) -> Source<'static> {
    use std::os::fd::AsRawFd;
    const WAIT_MILLISECONDS: libc::c_int = 50;

    struct Patient(File);
    impl Read for Patient {
        fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
            let mut wanted = libc::pollfd { fd: self.0.as_raw_fd(), events: libc::POLLIN, revents: 0 };
            // SAFETY: the pointer is to one valid `pollfd`, which outlives the call.
            match unsafe { libc::poll(&mut wanted, 1, WAIT_MILLISECONDS) } {
                0 => Err(io::ErrorKind::Interrupted.into()),
                ..0 => Err(io::Error::last_os_error()),
                _ => self.0.read(bytes),
            }
        }
    }
    if file.metadata().is_ok_and(|about| about.is_file()) { Box::new(file) } else { Box::new(Patient(file)) }
}
