//! A solution as one JSON object, for other programs.

use super::Subject;
use super::solution::{Solution, Stop, summary};
use crate::diagnostic::Result;
use crate::types::Type;
use crate::value::{Value, describe};
use serde_json::{Value as Json, json};

pub fn render(subject: &Subject, solution: Option<&Solution>) -> Result<String> {
    let trace = json!({
        "case": subject.case,
        "question": subject.question(),
        "answer": summary(subject, solution),
        "path": solution.map(|solution| path(subject, solution)).transpose()?,
    });
    Ok(format!("{trace}\n"))
}

fn path(subject: &Subject, solution: &Solution) -> Result<Json> {
    let state = |stop: &Stop| value(&stop.state, &subject.asked.space().ty.state);
    let step = |stop: &Stop| json!({"name": stop.name, "label": stop.label, "cost": stop.cost, "total": stop.total});
    let pictures = solution.stops.iter().map(|stop| subject.shown(&stop.state)).collect::<Result<Option<Vec<_>>>>()?;
    Ok(json!({
        "cost": solution.cost,
        "states": solution.stops.iter().map(state).collect::<Json>(),
        "moves": solution.stops[1..].iter().map(step).collect::<Json>(),
        "pictures": pictures,
    }))
}

/// Records are objects and strings are strings. Other collections are arrays: a grid of its rows, a map of its pairs.
fn value(of: &Value, ty: &Type) -> Json {
    match (of, ty.present()) {
        (Value::None, _) => Json::Null,
        (Value::Bool(truth), _) => json!(truth),
        (Value::Int(number), Type::Int) => json!(number),
        (Value::Char(character), _) => json!(character),
        (Value::List(text), ty) if *ty == Type::string() => json!(text.to_text()),
        (_, Type::List(element) | Type::Set(element)) => of.iter().map(|item| value(&item, element)).collect(),
        (_, Type::Tuple(types)) => of.fields().iter().zip(types.iter()).map(|(part, ty)| value(part, ty)).collect(),
        (_, Type::Record(record)) => {
            let fields = record.names.iter().zip(of.fields()).zip(&record.types);
            fields.map(|((name, field), ty)| (name.clone(), value(field, ty))).collect()
        }
        (Value::Map(map), Type::Map(keys, values)) => {
            map.iter().map(|(key, item)| json!([value(&key, keys), value(&item, values)])).collect()
        }
        (Value::Grid(grid), Type::Grid(_, element)) => {
            let cells = grid.cells.iter().map(|cell| value(&cell, element)).collect();
            let nest = |flat: Vec<Json>, &size: &usize| flat.chunks(size.max(1)).map(Json::from).collect();
            Json::Array(grid.extent.visible()[1..].iter().rev().fold(cells, nest))
        }
        _ => json!(describe(of, ty)),
    }
}
