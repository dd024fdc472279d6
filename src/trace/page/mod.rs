//! A self-contained web page that steps through a solution and shades the search by cost.
//!
//! The puzzle's text enters the page only as JSON data. Costs travel as strings, since JavaScript would round them.

use super::Subject;
use super::board::Board;
use super::solution::{Solution, Stop, summary};
use crate::diagnostic::{Result, Status, printable};
use crate::engine::inspect::Explored;
use crate::ir::Question;
use crate::limits;
use serde_json::{Value as Json, json};
use std::collections::{HashMap, HashSet};

/// How many states are explored for the shading; with no board to shade, they are only counted.
const MOST_STATES: usize = 2_000_000;
const MOST_STATES_WITHOUT_BOARD: usize = 100_000;

/// What a cell has in place of the rank of its cost. `board.js` has the same codes.
const UNREACHED: i64 = -1;
const WALL: i64 = -2;
const GAP: i64 = -3;

pub fn render(subject: &Subject, solution: Option<&Solution>) -> Result<String> {
    let mut summary = summary(subject, solution);
    let most = if subject.board.is_some() { MOST_STATES } else { MOST_STATES_WITHOUT_BOARD };
    let explored = match subject.inspector.explored(subject.asked.ask().question == Question::Shortest, most) {
        Ok(explored) => explored,
        // This search goes where the question's own may not have gone.
        Err(error) if error.code.status() == Status::PuzzleError => {
            summary += &format!("; the search is not shown, because {error}");
            Explored { states: vec![], is_cut_short: false }
        }
        Err(error) => return Err(error),
    };
    if explored.is_cut_short {
        summary += &format!("; only the first {most} states of the search are shown");
    }
    let levels = levels(&explored);
    let trace = json!({
        "title": subject.title(),
        "summary": summary,
        "variables": subject.asked.space().visible().iter().map(|variable| variable.name.as_str()).collect::<Json>(),
        "steps": steps(subject, solution.map_or(&[], |solution| &solution.stops), &levels)?,
        "levels": levels.iter().map(|(cost, states)| json!({"cost": cost.to_string(), "states": states})).collect::<Json>(),
        "board": null,
    });
    // The board's long arrays are written directly: as JSON values they would take many times the memory.
    let mut data = trace.to_string();
    if let Some(board) = &subject.board {
        data =
            data.replacen("\"board\":null", &format!("\"board\":{}", layout(subject, board, &explored, &levels)?), 1);
    }
    Ok(include_str!("page.html")
        .replace("/*STYLE*/", include_str!("page.css"))
        .replace("/*SCRIPT*/", concat!(include_str!("board.js"), include_str!("page.js")))
        .replace("/*TRACE*/", &data.replace('<', "\\u003c")))
}

/// Each cost that some state has, in ascending order, with how many states have that cost or less.
fn levels(explored: &Explored) -> Vec<(i64, usize)> {
    let mut costs: Vec<i64> = explored.states.iter().map(|(_, cost)| *cost).collect();
    costs.sort_unstable();
    let mut states = 0;
    let level = |equal: &[i64]| {
        states += equal.len();
        (equal[0], states)
    };
    costs.chunk_by(i64::eq).map(level).collect()
}

/// The dearest level that is within `cost`.
fn rank(levels: &[(i64, usize)], cost: i64) -> usize {
    levels.partition_point(|level| level.0 <= cost).saturating_sub(1)
}

fn steps(subject: &Subject, stops: &[Stop], levels: &[(i64, usize)]) -> Result<Json> {
    let mut marked = HashSet::new();
    let step = |stop: &Stop| {
        limits::poll()?;
        let mut step = json!({
            "label": printable(&stop.label),
            "total": stop.total.to_string(),
            "level": rank(levels, stop.total),
            "state": subject.variables(&stop.state).map(|(_, value)| printable(&value)).collect::<Json>(),
        });
        if let Some(picture) = subject.shown(&stop.state)? {
            step["picture"] = printable(&picture).into();
        }
        if let Some(board) = &subject.board {
            let marks = board.marks(&stop.state);
            let mut toggled: Vec<usize> = marks.symmetric_difference(&marked).copied().collect();
            toggled.sort_unstable();
            step["pieces"] = board.pieces(&stop.state).into_iter().map(|cell| on_page(board, cell)).collect();
            step["toggled"] = toggled.into_iter().map(|cell| on_page(board, cell)).collect();
            marked = marks;
        }
        Ok(step)
    };
    stops.iter().map(step).collect()
}

/// The page lays the levels of a grid one under another, with a row between them.
fn on_page(board: &Board, cell: usize) -> usize {
    let [_, rows, cols] = board.extent.sizes;
    cell + cell / (rows * cols) * cols
}

/// The board as a JSON object. Each of its `cells` is an index into its `texts`.
fn layout(subject: &Subject, board: &Board, explored: &Explored, levels: &[(i64, usize)]) -> Result<String> {
    let [_, level_rows, cols] = board.extent.sizes;
    let size = on_page(board, board.extent.cells() - 1) + 1;
    let (mut cells, mut ranks) = (limits::filled(0, size)?, limits::filled(GAP, size)?);
    let (mut texts, mut known) = (vec![String::new()], HashMap::new());
    for cell in 0..board.extent.cells() {
        ranks[on_page(board, cell)] = if board.is_wall(cell) { WALL } else { UNREACHED };
        cells[on_page(board, cell)] = *known.entry(board.text(cell)).or_insert_with_key(|text| {
            texts.push(printable(text));
            texts.len() - 1
        });
    }
    for (place, cost) in &explored.states {
        if let Some(&cell) = board.pieces(&subject.inspector.record(place)).first() {
            let (least, rank) = (&mut ranks[on_page(board, cell)], rank(levels, *cost) as i64);
            *least = if *least < 0 { rank } else { rank.min(*least) };
        }
    }
    let (rows, level_rows) = (size / cols, if board.extent.rank == 3 { level_rows } else { 0 });
    let [cells, ranks] = [format!("{cells:?}"), format!("{ranks:?}")].map(|array| array.replace(' ', ""));
    let texts = json!(texts);
    Ok(format!(
        r#"{{"rows":{rows},"cols":{cols},"levelRows":{level_rows},"texts":{texts},"cells":{cells},"ranks":{ranks}}}"#
    ))
}
