//! `puzzle check`.

use super::arguments::Format;
use super::files::{self, PuzzleFile};
use super::{Outcome, console, for_each};
use crate::diagnostic::Status;
use crate::run::Puzzle;
use std::path::{Path, PathBuf};

pub fn check(paths: &[PathBuf], format: Format) -> Outcome {
    for_each(files::expand(paths)?, |path| match format {
        Format::Text => files::load(&path).map(drop),
        Format::Json => check_as_json(&path),
    })
}

fn check_as_json(path: &Path) -> Outcome {
    let (file, diagnostics) = match PuzzleFile::read(path) {
        Ok(file) => {
            let diagnostics =
                Puzzle::compile(&file.text).map_or_else(|errors| errors, |puzzle| puzzle.warnings().into());
            (file, diagnostics)
        }
        Err(error) => (PuzzleFile { name: path.display().to_string(), text: String::new() }, vec![error]),
    };
    console::print(&diagnostics.iter().map(|each| each.to_json(&file.name, &file.text) + "\n").collect::<String>())?;
    match diagnostics.iter().map(|each| each.code.status()).max() {
        None | Some(Status::Success) => Ok(()),
        Some(status) => Err(status),
    }
}
