//! A declarative language for state-space puzzles. A puzzle file says what the states, the moves and the
//! goal are; the library picks a search and compiles the moves to native code.
//!
//! Compile a source with [`Puzzle::compile`], then [`Puzzle::run`] it on a reader and a writer:
//!
//! ```
//! use puzzle::{Options, Puzzle};
//!
//! let source = "
//!     input until eof { target: 1.. }
//!     space counting {
//!       state n: 1..=target = 1
//!       move add { n += 1 }
//!       move double { n *= 2 }
//!       goal n == target
//!     }
//!     print shortest(counting)!.cost
//! ";
//! let puzzle = Puzzle::compile(source).expect("the source has no errors");
//! let mut output = Vec::new();
//! puzzle.run(&Options::default(), "10 64".as_bytes(), &mut output)?;
//! assert_eq!(output, b"4\n6\n");
//!
//! let error = puzzle.run(&Options::default(), "ten".as_bytes(), &mut output).unwrap_err();
//! assert!(error.render("count.puz", source, puzzle::Style::Plain).contains("expected an int"));
//! # Ok::<(), puzzle::Diagnostic>(())
//! ```
//!
//! [`Puzzle::explain`] says how a puzzle is searched, and [`Puzzle::run_test`] runs a `test` block. For
//! [`Options::memory_limit`] to cover all memory in use, install [`limits::Meter`] as the global allocator.
//!
//! The items at the top of this crate are its interface. The modules are the compiler's phases, open for
//! tools and tests, and may change.

pub mod analysis;
pub mod check;
pub mod cli;
pub mod diagnostic;
pub mod engine;
pub mod input;
pub mod interpret;
pub mod ir;
pub mod layout;
pub mod library;
pub mod limits;
pub mod lsp;
pub mod native;
pub mod play;
pub mod run;
pub mod search;
pub mod syntax;
pub mod trace;
pub mod types;
pub mod value;

pub use diagnostic::{Diagnostic, Status, Style};
pub use engine::{Settings, Strategy};
pub use run::{Observer, Options, Puzzle};
