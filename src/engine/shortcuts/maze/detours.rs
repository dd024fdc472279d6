//! Checks that a maze suits a search by detours, which needs one start, one goal and steps along the axes.

use super::walk::Walk;
use crate::engine::query::Query;
use crate::search::maze::{CLASSES, Maze};
use crate::search::{Found, Halt, Trail};

impl Query<'_> {
    /// Every step costs `step`.
    pub(super) fn by_detours(
        &self,
        walk: &Walk,
        maze: &Maze,
        start: usize,
        is_goal: &[bool; CLASSES],
        step: i64,
    ) -> Found<Option<Trail>> {
        let is_worth_it = maze.is_worth_detours() || self.shared.settings.eager;
        let (frame, _) = walk.cells(&self.bound).filter(|_| is_worth_it).ok_or(Halt::Declined)?;
        let axes: Vec<isize> = frame.steps().into_iter().map(|stride| stride as isize).collect();
        let fits = maze.steps().iter().all(|step| axes.contains(&step.abs()))
            && axes.iter().all(|axis| maze.steps().contains(axis) && maze.steps().contains(&-axis))
            && !is_goal[usize::from(maze.cells[start]) % CLASSES];
        let (true, &[goal]) = (fits, &maze.cells_of(is_goal).take(2).collect::<Vec<_>>()[..]) else {
            return Err(Halt::Declined);
        };
        let [from, to] = [goal, start].map(|cell| frame.position(cell));
        let apart: Vec<i64> = to.fields().iter().zip(from.fields()).map(|(to, from)| to.int() - from.int()).collect();
        let straight: Vec<isize> =
            axes.iter().zip(&apart).map(|(&axis, &apart)| if apart < 0 { -axis } else { axis }).collect();
        let detours = maze.detours(start, goal, &straight)?;
        Ok(detours.count.map(|count| {
            let moves = apart.iter().map(|apart| apart.unsigned_abs() as usize).sum::<usize>() + 2 * count;
            let cost = moves as i64 * step;
            match self.request.reads_routes {
                true => Trail {
                    cost,
                    width: 1,
                    states: detours.path(start, moves),
                    steps: vec![(step, 0); moves],
                    choices: None,
                },
                false => Trail::costing(cost),
            }
        }))
    }
}
