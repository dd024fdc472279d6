//! Every operator and built-in function: its signatures, its documentation and its plain implementation.
//! The checker, the interpreter, `docs/library.md` and the editor all read the one table in `table.rs`.

mod collections;
mod fold;
mod grids;
mod numbers;
mod paths;
mod sieve;
mod signature;
mod table;
mod text;

pub use collections::missing;
pub use fold::Fold;
pub use numbers::{common_divisor, floor_div, floor_mod, is_prime, power};
pub use signature::Signature;
pub use table::{CONSTANTS, ENTRIES, Op, QUESTIONS, constant};
pub use text::write_joined;

use crate::diagnostic::{Code, Diagnostic, Result};
use crate::value::Value;

/// An implementation may take its first argument and change it in place, but only once it cannot fail
/// on the arguments' account: a diagnostic shows them.
pub type Implementation = fn(&mut [Value]) -> Result<Value>;

pub struct Entry {
    pub op: Op,
    pub group: &'static str,
    pub name: &'static str,
    /// In the notation of [`Signature`]. Empty for what the checker types by itself.
    pub signatures: &'static [&'static str],
    pub doc: &'static str,
    /// `None` for a [`Fold`].
    pub run: Option<Implementation>,
}

impl Op {
    #[inline]
    pub fn entry(self) -> &'static Entry {
        &ENTRIES[self as usize]
    }

    pub fn name(self) -> &'static str {
        self.entry().name
    }

    pub fn is_fold(self) -> bool {
        self.entry().run.is_none()
    }

    #[inline]
    pub fn apply(self, arguments: &mut [Value]) -> Result<Value> {
        self.entry().run.expect("a fold is never called directly")(arguments)
    }
}

/// The entries that a program can reach by `name`.
pub fn named(name: &str) -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(move |entry| entry.name == name && !entry.signatures.is_empty())
}

/// The entries that are called by name, as opposed to operators.
pub fn functions() -> impl Iterator<Item = &'static Entry> {
    ENTRIES.iter().filter(|entry| !matches!(entry.group, "operators" | "internal"))
}

pub fn overflow() -> Diagnostic {
    Diagnostic::new(Code::Overflow, "the result is too large for an int")
        .help("an int holds about ±9.2 × 10 ** 18; reduce with `%` as you go, or keep a remainder instead")
}

fn bad_value(message: impl Into<String>) -> Diagnostic {
    Diagnostic::new(Code::BadValue, message)
}

/// A count that a user gave to `function`.
fn count(value: &Value, function: &str) -> Result<usize> {
    usize::try_from(value.int()).map_err(|_| bad_value(format!("`{function}` needs a count that is not negative")))
}
