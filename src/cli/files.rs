//! Finds and loads puzzle files.

use super::arguments::PuzzleAndInput;
use super::{Outcome, console, examples, fail};
use crate::diagnostic::{Code, Diagnostic, Result, Status};
use crate::limits::Guard;
use crate::run::{Observer, Puzzle};
use crate::syntax;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

pub struct PuzzleFile {
    pub name: String,
    pub text: String,
}

impl PuzzleFile {
    /// The file at `path` or, if there is none, the example of that name.
    pub fn read(path: &Path) -> Result<PuzzleFile> {
        let name = path.display().to_string();
        if let Some(example) = examples::named(&name).filter(|_| !path.exists() || path.is_dir()) {
            return Ok(PuzzleFile { name: name + ".puz", text: example.into() });
        }
        let bytes = read_bytes(path).map_err(|error| examples::suggest(error, path))?;
        PuzzleFile::decode(path, &bytes)
    }

    pub fn decode(path: &Path, bytes: &[u8]) -> Result<PuzzleFile> {
        let name = path.display().to_string();
        let text = syntax::decode(bytes).map_err(|error| error.note(format!("in {name}")))?;
        Ok(PuzzleFile { name, text })
    }

    pub fn report(&self, diagnostic: &Diagnostic) -> Status {
        console::report(diagnostic, &self.name, &self.text)
    }

    /// Shows each diagnostic, and gives the exit status that they call for.
    pub fn report_all(&self, diagnostics: &[Diagnostic]) -> Status {
        diagnostics.iter().map(|diagnostic| self.report(diagnostic)).max().unwrap_or(Status::Success)
    }

    /// Compiles the file, and shows its errors and warnings.
    pub fn compile(&self) -> Outcome<Puzzle> {
        let puzzle = Puzzle::compile(&self.text).map_err(|errors| self.report_all(&errors))?;
        self.report_all(puzzle.warnings());
        Ok(puzzle)
    }
}

/// A run of the file speaks on standard error.
impl Observer for PuzzleFile {
    fn warn(&self, warning: &Diagnostic) {
        self.report(warning);
    }

    fn report(&self, text: &str) {
        console::say(&crate::diagnostic::printable(text));
    }

    fn tick(&self, guard: &Guard) {
        console::tick(guard);
    }
}

pub fn load(path: &Path) -> Outcome<(PuzzleFile, Puzzle)> {
    let file = PuzzleFile::read(path).map_err(fail)?;
    let puzzle = file.compile()?;
    Ok((file, puzzle))
}

/// Loads the puzzle of a command that also takes an input, and notices if the two have changed places.
pub fn load_first(paths: &PuzzleAndInput) -> Outcome<(PuzzleFile, Puzzle)> {
    let Some(input) = paths.input.as_deref().filter(|input| is_puzzle(input) && !is_puzzle(&paths.file)) else {
        return load(&paths.file);
    };
    let file = PuzzleFile::read(&paths.file).ok();
    let (file, puzzle) =
        file.and_then(|file| Puzzle::compile(&file.text).ok().map(|puzzle| (file, puzzle))).ok_or_else(|| {
            let error = Diagnostic::new(Code::Usage, "the puzzle file comes first, and the input second");
            fail(error.help(format!("swap them: `{} {}`", input.display(), paths.file.display())))
        })?;
    file.report_all(puzzle.warnings());
    Ok((file, puzzle))
}

pub fn is_puzzle(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "puz")
}

/// A puzzle file's bytes: all of them, or enough to show that it is too large in any encoding.
pub fn read_bytes(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(1 << 13);
    let most = 2 * syntax::LARGEST_SOURCE as u64 + 8;
    let read = std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes));
    read.map_err(|error| unreadable(path, &error))?;
    Ok(bytes)
}

pub fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    let (reason, help) = match error.kind() {
        ErrorKind::NotFound => ("there is no such file".into(), "check the name, and the folder that you are in"),
        _ => (error.to_string(), "name a file that you have permission to read"),
    };
    Diagnostic::new(Code::Io, format!("cannot read {}: {reason}", path.display())).help(help)
}

pub fn unwritable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(Code::Io, format!("cannot write {}: {error}", path.display()))
        .help("check that its folder exists, has room, and may be written to")
}

/// `paths`, with each folder replaced by the `.puz` files below it, in order.
pub fn expand(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let mut files = Vec::new();
    for path in paths {
        let before = files.len();
        if !path.is_dir() {
            files.push(path.clone());
            continue;
        }
        collect(path, &mut files).map_err(fail)?;
        if files.len() == before {
            return Err(fail(Diagnostic::new(Code::Usage, format!("there is no .puz file in {}", path.display()))));
        }
    }
    Ok(files)
}

/// Hidden entries are left out, and links to folders are not followed.
fn collect(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    let listed = std::fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>);
    let mut entries = listed.map_err(|error| unreadable(folder, &error))?;
    entries.retain(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    entries.sort_by_key(|entry| entry.file_name());
    for entry in entries {
        let path = entry.path();
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            collect(&path, files)?;
        } else if is_puzzle(&path) {
            files.push(path);
        }
    }
    Ok(())
}
