//! The puzzles that are built into the binary, and `puzzle examples`.

use super::{Outcome, console, fail};
use crate::diagnostic::{Code, Diagnostic, nearest};
use include_dir::{Dir, include_dir};
use std::path::Path;

static PUZZLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/puzzles");

/// Each example's name and source.
fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = PUZZLES.files().chain(PUZZLES.dirs().flat_map(Dir::files));
    files
        .filter_map(|file| Some((file.path().file_name()?.to_str()?.strip_suffix(".puz")?, file.contents())))
        .map(|(name, source)| (name, str::from_utf8(source).unwrap_or_default()))
}

pub fn named(wanted: &str) -> Option<&'static str> {
    // Most paths are told from names without touching the examples.
    if wanted.contains(['.', '/']) { None } else { all().find(|(name, _)| *name == wanted).map(|(_, source)| source) }
}

pub fn find(name: &str) -> Outcome<&'static str> {
    named(name.strip_suffix(".puz").unwrap_or(name)).ok_or_else(|| {
        let help = match nearest(name, all().map(|(name, _)| name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`puzzle examples` lists them".into(),
        };
        fail(Diagnostic::new(Code::Usage, format!("there is no example `{name}`")).help(help))
    })
}

/// Adds to the error for a missing file what may have been meant.
pub fn suggest(error: Diagnostic, path: &Path) -> Diagnostic {
    let Some(stem) = path.file_stem().and_then(|stem| stem.to_str()).filter(|_| !path.exists()) else { return error };
    let completed = path.with_extension("puz");
    if completed.is_file() {
        return error.help(format!("did you mean {}?", completed.display()));
    }
    match named(stem).map(|_| stem).or_else(|| nearest(stem, all().map(|(name, _)| name))) {
        Some(name) => error.help(format!("there is an example `{name}`, which `puzzle run {name}` runs")),
        None => error,
    }
}

pub fn show(name: Option<&str>) -> Outcome {
    if let Some(name) = name {
        return console::print(find(name)?);
    }
    let width = all().map(|(name, _)| name.len()).max().unwrap_or(0);
    console::print(&all().map(|(name, source)| format!("{name:width$}  {}\n", summary(source))).collect::<String>())
}

/// The first sentence of the opening comment.
fn summary(source: &str) -> String {
    let comment = source.lines().map_while(|line| line.strip_prefix("# ")).collect::<Vec<_>>().join(" ");
    comment.split_inclusive(". ").next().unwrap_or_default().trim_end().into()
}
