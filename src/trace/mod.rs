//! Shows one question of one case: its solution as text or JSON, its search as a web page, its space as a graph.

mod board;
mod dot;
mod json;
mod page;
mod solution;
mod subject;
mod text;

pub use subject::{Selection, Subject, with_subject};
pub use text::{indented, move_line};

use crate::diagnostic::Result;
use solution::Solution;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Form {
    Text { pictures: bool },
    Json,
    Html,
    Dot,
}

pub fn render(subject: &Subject, form: Form) -> Result<String> {
    let solution = Solution::of(subject)?;
    let solution = solution.as_ref();
    match form {
        Form::Text { pictures } => text::render(subject, solution, pictures),
        Form::Json => json::render(subject, solution),
        Form::Html => page::render(subject, solution),
        Form::Dot => dot::render(subject, solution),
    }
}
