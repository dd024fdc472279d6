//! A solution, move by move, for a terminal.

use super::Subject;
use super::solution::{Solution, summary};
use crate::diagnostic::{Result, printable};
use crate::limits;

pub fn render(subject: &Subject, solution: Option<&Solution>, pictures: bool) -> Result<String> {
    let mut text = format!("{}: {}\n", subject.title(), summary(subject, solution));
    let stops = solution.map_or(&[][..], |solution| &solution.stops);
    for (index, stop) in stops.iter().enumerate() {
        let picture = if pictures { subject.picture(&stop.state)? } else { None };
        if picture.is_some() || index == 0 {
            text.push('\n');
        }
        text += &match index.checked_sub(1).map(|before| &stops[before].state) {
            None => format!("start  {}\n", subject.changes(None, &stop.state).join(", ")),
            before => {
                let costs = format!("cost {}, total {}", stop.cost, stop.total);
                move_line(index, &stop.label, &costs, &subject.changes(before, &stop.state))
            }
        };
        text.extend(picture.map(|picture| indented(&picture)));
        limits::poll()?;
    }
    Ok(printable(&text))
}

pub fn move_line(number: usize, label: &str, costs: &str, changes: &[String]) -> String {
    let changes = if changes.is_empty() { "no change".into() } else { changes.join(", ") };
    format!("{number:>5}  {}  [{costs}]  {changes}\n", label.replace('\n', "\\n"))
}

/// A picture, set under the label of a move.
pub fn indented(picture: &str) -> String {
    picture.lines().map(|line| format!("       {line}").trim_end().to_string() + "\n").collect()
}
