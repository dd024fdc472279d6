//! Counts what became of each move, for `--stats`.

use super::expander::COUNTED;
use super::lock;
use super::query::Shared;
use crate::diagnostic::plural;
use crate::interpret::Outcome;
use crate::ir::Node;
use crate::search::{Head, Status};
use std::sync::atomic::Ordering::Relaxed;

#[derive(Default)]
pub struct Stats {
    states: u64,
    goals: u64,
    /// For each move: how often it was taken, and how often each test refused it.
    moves: Vec<(u64, Vec<(Node, u64)>)>,
}

impl Stats {
    pub fn reset(&mut self) {
        *self = Stats::default();
    }

    pub fn expanded(&mut self, head: &Head) {
        self.states += 1;
        self.goals += u64::from(head.status == Status::Goal);
    }

    pub fn attempted(&mut self, index: usize, outcome: &Outcome) {
        self.moves.resize(self.moves.len().max(index + 1), (0, Vec::new()));
        let (taken, refusals) = &mut self.moves[index];
        let Outcome::Refused(test) = outcome else { return *taken += 1 };
        let is_it = |other: &Node| other.span == test.span && other.checked_variable() == test.checked_variable();
        match refusals.iter_mut().find(|(other, _)| is_it(other)) {
            Some((_, count)) => *count += 1,
            None => refusals.push(((*test).clone(), 1)),
        }
    }
}

pub fn report(shared: &Shared) -> String {
    let mut text = String::new();
    for variant in lock(&shared.variants).iter().filter(|_| shared.settings.stats) {
        let (stats, space) = (std::mem::take(&mut *lock(&variant.stats)), &variant.space);
        text += &format!(
            "space {}: {} expanded, {} met\n",
            space.name(),
            plural(stats.states, "state"),
            plural(stats.goals, "goal")
        );
        if variant.settings.jit && variant.work.load(Relaxed) >= COUNTED {
            text += "  these counts cover the start of the work; `--no-jit` counts all of it\n";
        }
        for (index, each) in space.moves.iter().enumerate() {
            let (taken, refusals) = stats.moves.get(index).cloned().unwrap_or_default();
            let tried = taken + refusals.iter().map(|(_, count)| count).sum::<u64>();
            text += &format!("  move {}: tried {tried}, taken {taken}\n", each.name);
            for (test, count) in refusals {
                let cause = match test.checked_variable() {
                    Some(variable) => format!("the domain of `{}`", space.variables[variable].name),
                    None => {
                        format!("`{}`", space.printer().node(&test, 0).split_whitespace().collect::<Vec<_>>().join(" "))
                    }
                };
                text += &format!("    refused {count} by {cause}\n");
            }
        }
    }
    text
}
