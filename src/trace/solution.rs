//! The path that a trace shows.

use super::Subject;
use crate::diagnostic::{Result, plural};
use crate::ir::Question;
use crate::limits;
use crate::value::{Path, Value};

pub struct Solution {
    pub cost: i64,
    /// The start, then one for each move.
    pub stops: Vec<Stop>,
}

/// A state of a path, and the move that led to it.
pub struct Stop {
    pub name: String,
    pub label: String,
    pub cost: i64,
    pub total: i64,
    pub state: Value,
}

impl Solution {
    /// The question's answer if that is a path, or the first of its `solutions`.
    pub fn of(subject: &Subject) -> Result<Option<Solution>> {
        let path = match &subject.asked.answer {
            Some(Value::Stream(paths)) => paths.walk()?.next().transpose()?.unwrap_or_default(),
            answer => answer.clone().unwrap_or_default(),
        };
        if let Value::Path(path) = path { Solution::along(&path).map(Some) } else { Ok(None) }
    }

    fn along(path: &Path) -> Result<Solution> {
        let route = path.route();
        let mut stops =
            vec![Stop { name: String::new(), label: "start".into(), cost: 0, total: 0, state: route.state(0) }];
        for index in 0..route.moves() {
            let (mut label, cost) = (String::new(), route.cost(index));
            route.write_labels(index..index + 1, "", &mut label)?;
            let (name, total) = (route.kind(index).1.into(), stops[index].total.saturating_add(cost));
            limits::push(&mut stops, Stop { name, label, cost, total, state: route.state(index + 1) })?;
        }
        Ok(Solution { cost: path.cost, stops })
    }

    /// What the goal adds to the cost of the moves.
    fn pays(&self) -> i64 {
        self.cost.saturating_sub(self.stops.last().map_or(0, |stop| stop.total))
    }
}

/// The answer, in a few words.
pub fn summary(subject: &Subject, solution: Option<&Solution>) -> String {
    if let Some(solution) = solution {
        let moves = format!("cost {} in {}", solution.cost, plural(solution.stops.len() - 1, "move"));
        return match solution.pays() {
            0 => moves,
            pays => format!("{moves}, of which the goal pays {pays}"),
        };
    }
    let Some(answer) = &subject.asked.answer else { return "the question fails".into() };
    match (answer, subject.asked.ask().question) {
        (Value::Int(ways), _) => plural(ways, "way"),
        (Value::Float(number), _) => number.to_string(),
        (table @ (Value::Set(_) | Value::Map(_)), _) => plural(table.size(), "state"),
        (_, Question::Expected) => "play may never reach a goal".into(),
        _ => "there is no path".into(),
    }
}
