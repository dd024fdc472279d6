//! Proves ranges for the variables that have no bounded domain, as often as that takes little of the run's time.

use crate::analysis::{self, Interval, Summaries};
use crate::ir::Space;
use crate::limits::Guard;
use crate::types::Type;
use crate::value::Value;
use std::time::Duration;

/// It may take one part in so many of the run, once it has taken `FREE`.
const SHARE: u32 = 16;
const FREE: Duration = Duration::from_millis(2);
/// A wider range says too little, and a guess may do better.
const MOST_INTS: usize = 1 << 40;
const MOST_ELEMENTS: usize = 512;

/// Variables, each with the range of its value or its elements.
pub type Proved = Vec<(usize, Interval)>;

pub struct Inference {
    variables: Vec<usize>,
    summaries: Summaries,
    time: Duration,
}

impl Inference {
    pub fn new(space: &Space) -> Inference {
        Inference { variables: analysis::unbounded(space), summaries: Summaries::default(), time: Duration::ZERO }
    }

    pub fn prove(&mut self, space: &Space, captures: &[Value]) -> Proved {
        if self.variables.is_empty() {
            return Vec::new();
        }
        let started = Guard::with_current(Guard::elapsed);
        if self.time > FREE + started / SHARE {
            return Vec::new();
        }
        let mut proved = analysis::ranges(space, &self.variables, captures, &mut self.summaries);
        self.time += Guard::with_current(Guard::elapsed).saturating_sub(started);
        proved.retain(|(variable, range)| {
            range.size() <= if space.variables[*variable].ty == Type::Int { MOST_INTS } else { MOST_ELEMENTS }
        });
        proved
    }
}
