//! `puzzle fmt`.

use super::files::{self, PuzzleFile};
use super::{Outcome, console, fail, for_each};
use crate::diagnostic::{Status, printable};
use crate::{limits, syntax};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

pub fn format(paths: &[PathBuf], only_check: bool) -> Outcome {
    for_each(files::expand(paths)?, |path| format_file(&path, only_check))
}

fn format_file(path: &Path, only_check: bool) -> Outcome {
    let bytes = files::read_bytes(path).map_err(fail)?;
    let file = PuzzleFile::decode(path, &bytes).map_err(fail)?;
    let formatted = limits::with_deep_stack(|| syntax::format(&file.text)).map_err(fail)?;
    let formatted = formatted.map_err(|errors| file.report_all(&errors))?;
    if formatted.as_bytes() == bytes {
        return Ok(());
    }
    if only_check {
        console::print(&printable(&format!("{} is not formatted\n", file.name)))?;
        return Err(Status::PuzzleError);
    }
    replace(path, &formatted).map_err(|error| fail(files::unwritable(path, &error)))
}

/// Replaces a file in one step, so that a failure leaves it whole. Links and permissions are kept.
fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let permissions = path.metadata()?.permissions();
    if permissions.readonly() {
        return Err(io::ErrorKind::PermissionDenied.into());
    }
    let mut fresh = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    fresh.write_all(text.as_bytes())?;
    fresh.as_file().set_permissions(permissions)?;
    fresh.as_file().sync_all()?;
    fresh.persist(&path)?;
    Ok(())
}
