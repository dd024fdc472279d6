//! The value of `solutions`, which finds each path only when it is read.

use super::query::{Query, Request, Shared};
use super::route;
use crate::diagnostic::Result;
use crate::search::Found;
use crate::search::solutions::{Detail, Solutions};
use crate::value::{PathStream, Value};
use std::sync::Arc;

pub struct Stream {
    pub shared: Arc<Shared>,
    pub request: Request,
}

struct Walking<'a> {
    query: Query<'a>,
    solutions: Option<Solutions<'static>>,
    given: usize,
}

impl PathStream for Stream {
    fn walk(&self) -> Result<Box<dyn Iterator<Item = Result<Value>> + '_>> {
        let mut walking = Walking {
            query: Query::new(&self.shared, &self.request, self.shared.first_level())?,
            solutions: None,
            given: 0,
        };
        Ok(Box::new(std::iter::from_fn(move || walking.next_path().transpose())))
    }
}

impl Walking<'_> {
    fn next_path(&mut self) -> Result<Option<Value>> {
        loop {
            match self.advance() {
                Ok(path) => return Ok(path),
                Err(halt) => {
                    let Query { shared, request, .. } = self.query;
                    (self.query, self.solutions) = (Query::new(shared, request, self.query.recover(halt)?)?, None);
                }
            }
        }
    }

    fn advance(&mut self) -> Found<Option<Value>> {
        let query = &self.query;
        let solutions = match &mut self.solutions {
            Some(solutions) => solutions,
            none => {
                let source = query.per_path(Box::new(query.expander()))?;
                let solutions =
                    none.insert(Solutions::new(source, query.bound.space().goal.is_none(), query.is_acyclic())?);
                (0..self.given).try_for_each(|_| solutions.next_trail(Detail::Cost).map(drop))?;
                solutions
            }
        };
        let trail = solutions.next_trail(match query.request {
            Request { reads_steps: true, .. } => Detail::Route,
            Request { reads_routes: true, .. } => Detail::End,
            _ => Detail::Cost,
        })?;
        self.given += 1;
        Ok(trail.map(|trail| route::path(&query.bound, trail)))
    }
}
