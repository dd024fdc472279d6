//! The commands and their flags.

use super::trace::{Rendering, Selecting};
use crate::engine::{Settings, Strategy};
use crate::run::Options;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  puzzle new cave                     write cave.puz, a working puzzle to edit
  puzzle test cave.puz                run its tests
  puzzle run cave.puz input.txt       solve it for an input
  puzzle examples                     list the puzzles that come with this program
  echo 8 | puzzle run queens          run one of them";

const RUN_EXAMPLES: &str = "\
Examples:
  puzzle run cave.puz input.txt
  puzzle run fire < input.txt
  puzzle run prime-path -p digits=6 --time-limit 10 --memory-limit 2G < input.txt";

const TRACE_EXAMPLES: &str = "\
Examples:
  puzzle trace cave.puz input.txt
  puzzle trace cave.puz --test 1
  puzzle trace fire input.txt --case 2 --question distances --html fire.html
  echo 3 5 4 | puzzle trace pots --dot | dot -Tsvg > pots.svg";

/// Solves state-space puzzles that are described in .puz files
#[derive(Parser)]
#[command(name = "puzzle", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Solve a puzzle for an input
    #[command(after_help = RUN_EXAMPLES)]
    Run {
        #[command(flatten)]
        puzzle: PuzzleAndInput,
        #[command(flatten)]
        solving: Solving,
        /// Tell on standard error what the searches did, and why moves were refused (slower)
        #[arg(long)]
        stats: bool,
    },
    /// Report errors and warnings without running anything
    Check {
        /// Puzzle files, or folders of them
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[arg(long, value_enum, default_value = "text")]
        format: Format,
    },
    /// Say how each question of the first case is searched, and why
    Explain {
        #[command(flatten)]
        puzzle: PuzzleAndInput,
        #[command(flatten)]
        solving: Solving,
        /// Print the intermediate representation instead, and read no input
        #[arg(long)]
        ir: bool,
    },
    /// Run the `test` blocks of puzzle files
    Test {
        /// Puzzle files, or folders of them
        #[arg(default_value = ".", value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        solving: Solving,
    },
    /// Show a solution move by move, as text, a web page or a graph
    #[command(after_help = TRACE_EXAMPLES)]
    Trace {
        #[command(flatten)]
        puzzle: PuzzleAndInput,
        #[command(flatten)]
        selecting: Selecting,
        #[command(flatten)]
        rendering: Rendering,
        #[command(flatten)]
        solving: Solving,
    },
    /// Make the moves yourself, and ask why one is refused
    #[command(mut_arg("input", |input| input.help("A file that holds the input")))]
    Play {
        #[command(flatten)]
        puzzle: PuzzleAndInput,
        #[command(flatten)]
        selecting: Selecting,
        #[command(flatten)]
        solving: Solving,
    },
    /// Rewrite puzzle files in the standard style
    Fmt {
        /// Puzzle files, or folders of them
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// Change nothing, and fail if anything would change
        #[arg(long)]
        check: bool,
    },
    /// Write NAME.puz, a working puzzle to start from
    New {
        name: PathBuf,
        /// Copy this example
        #[arg(long, value_name = "EXAMPLE")]
        from: Option<String>,
    },
    /// List the puzzles that come with this program, or print one
    Examples { name: Option<String> },
    /// Serve an editor over standard input and output
    Lsp {
        /// Accepted because many editors pass it
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes commands in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    /// For people, on standard error
    Text,
    /// One object a line, on standard output
    Json,
}

#[derive(Args)]
pub struct PuzzleAndInput {
    /// A puzzle file, or the name of an example
    pub file: PathBuf,
    /// The input [default: standard input]
    pub input: Option<PathBuf>,
}

#[derive(Args)]
pub struct Solving {
    /// Set a parameter
    #[arg(short, long = "param", value_name = "NAME=VALUE", value_parser = parameter)]
    parameters: Vec<(String, String)>,
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Stop after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    time_limit: Option<Duration>,
    /// Stop at this much memory, such as 500M or 2G [default: 3/4 of what is available]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    memory_limit: Option<usize>,
    /// Search in this way, or refuse if it could give a wrong answer
    #[arg(long, value_name = "NAME", value_parser = strategy(), conflicts_with = "reference")]
    strategy: Option<Strategy>,
    /// Interpret instead of compiling to native code
    #[arg(long)]
    no_jit: bool,
    /// Ignore every `assume`
    #[arg(long)]
    no_assume: bool,
    /// Use the plain interpreter and the plain search, with no assumptions
    #[arg(long)]
    reference: bool,
}

impl Solving {
    pub fn options(&self) -> Options {
        let settings = Settings {
            strategy: self.strategy,
            jit: !self.no_jit && !self.reference,
            assume: !self.no_assume && !self.reference,
            reference: self.reference,
            threads: self.threads.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from),
            ..Settings::default()
        };
        Options {
            parameters: self.parameters.clone(),
            settings,
            time_limit: self.time_limit,
            memory_limit: self.memory_limit,
            ..Options::default()
        }
    }
}

fn parameter(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write it as NAME=VALUE")?;
    Ok((name.trim().into(), value.into()))
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).ok_or("write a positive number, such as 2.5")
}

fn bytes(text: &str) -> Result<usize, &'static str> {
    const ADVICE: &str = "write a size such as 500M or 2G";
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let shift = match unit.to_ascii_uppercase().as_str() {
        "" | "B" => 0,
        "K" | "KB" | "KIB" => 10,
        "M" | "MB" | "MIB" => 20,
        "G" | "GB" | "GIB" => 30,
        "T" | "TB" | "TIB" => 40,
        _ => return Err(ADVICE),
    };
    let size = number.trim().parse::<f64>().map_err(|_| ADVICE)? * (1u64 << shift) as f64;
    if size >= 1.0 { Ok(size as usize) } else { Err(ADVICE) }
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    let names = PossibleValuesParser::new(Strategy::ALL.iter().map(|strategy| strategy.name()));
    names.try_map(|name| Strategy::named(&name).ok_or("no such strategy"))
}
