//! A small space as a graph for Graphviz.

use super::Subject;
use super::solution::{Solution, summary};
use crate::diagnostic::{Code, Diagnostic, Result, printable};
use crate::engine::inspect::{Explored, Place};
use std::collections::HashMap;

/// Graphviz takes minutes over more, and nobody could read the result.
const MOST_STATES: usize = 500;
const MARKED: &str = ", color=\"#d92d20\", penwidth=2.5";

pub fn render(subject: &Subject, solution: Option<&Solution>) -> Result<String> {
    let (inspector, stops) = (&subject.inspector, solution.map_or(&[][..], |solution| &solution.stops));
    let (explored, extent) = explore(subject, solution.is_some())?;
    // A bound on moves can list a state more than once.
    let mut numbers: HashMap<&Place, usize> = HashMap::new();
    let mut places = Vec::new();
    for (place, _) in &explored.states {
        numbers.entry(place).or_insert_with(|| {
            places.push(place);
            places.len() - 1
        });
    }

    let title = format!("{}: {}{extent}", subject.title(), summary(subject, solution));
    let mut text = format!("digraph {{\n  label={};\n  labelloc=t;\n", quoted(&title));
    text += "  node [shape=box, fontname=monospace];\n  edge [fontname=monospace, fontsize=10];\n";
    let starts = inspector.starts()?;
    for (number, &place) in places.iter().enumerate() {
        let (state, is_goal) = (inspector.record(place), inspector.standing(place)?.goal.is_some());
        let label = subject.shown(&state)?.unwrap_or_else(|| subject.changes(None, &state).join("\n"));
        let looks = [
            (starts.contains(place), ", style=filled, fillcolor=\"#fff0aa\""),
            (is_goal, ", peripheries=2"),
            (stops.iter().any(|stop| stop.state == state), MARKED),
        ];
        let looks: String = looks.iter().filter(|(applies, _)| *applies).map(|(_, look)| *look).collect();
        text += &format!("  s{number} [label={}{looks}];\n", quoted(&(label + "\n")));
        if is_goal && !subject.asked.passes_goals() {
            continue;
        }
        for step in inspector.steps(place)? {
            let Ok((cost, next)) = step.outcome else { continue };
            let Some(to) = numbers.get(&next) else { continue };
            let after = inspector.record(&next);
            let is_taken = stops.windows(2).any(|pair| {
                pair[0].state == state
                    && pair[1].state == after
                    && (&pair[1].label, pair[1].cost) == (&step.label, cost)
            });
            let label = if cost == 1 { step.label } else { format!("{} [{cost}]", step.label) };
            text +=
                &format!("  s{number} -> s{to} [label={}{}];\n", quoted(&label), if is_taken { MARKED } else { "" });
        }
    }
    Ok(text + "}\n")
}

/// The whole space if it is small, or else the part that is no dearer than the cheapest goal, with words to say so.
fn explore(subject: &Subject, is_solved: bool) -> Result<(Explored, &'static str)> {
    let whole = subject.inspector.explored(false, MOST_STATES)?;
    if !whole.is_cut_short {
        return Ok((whole, ""));
    }
    let near = subject.inspector.explored(true, MOST_STATES)?;
    if is_solved && !near.is_cut_short && subject.asked.ask().question == crate::ir::Question::Shortest {
        return Ok((near, " (dearer states are left out)"));
    }
    Err(Diagnostic::new(
        Code::TooLarge,
        format!("a graph can show at most {MOST_STATES} states, and this space has more"),
    )
    .at(subject.asked.span())
    .help("use a smaller input, narrow the space with `within`, or use `--html`"))
}

/// A DOT string that shows `text` as it is, with its lines flush left.
fn quoted(text: &str) -> String {
    let escaped = printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", escaped.replace('\n', "\\l"))
}
