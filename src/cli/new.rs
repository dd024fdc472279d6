//! `puzzle new`.

use super::{Outcome, console, examples, fail, files};
use crate::diagnostic::{Code, Diagnostic, printable};
use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::Path;

const TEMPLATE: &str = include_str!("template.puz");

pub fn new(name: &Path, example: Option<&str>) -> Outcome {
    let source = example.map_or(Ok(TEMPLATE), examples::find)?;
    let mut path = name.to_path_buf();
    if !files::is_puzzle(&path) && !path.add_extension("puz") {
        return Err(fail(Diagnostic::new(Code::Usage, format!("`{}` is no name for a file", name.display()))));
    }
    let mut file = File::create_new(&path).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => {
            fail(Diagnostic::new(Code::Usage, format!("{} already exists", path.display())).help("choose another name"))
        }
        _ => fail(files::unwritable(&path, &error)),
    })?;
    if let Err(error) = file.write_all(source.as_bytes()) {
        // Half a file would only be in the way of the next attempt.
        let _ = std::fs::remove_file(&path);
        return Err(fail(files::unwritable(&path, &error)));
    }
    console::print(&printable(&format!("wrote {0}; try `puzzle test {0}`\n", path.display())))
}
