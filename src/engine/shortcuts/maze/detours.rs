//! Checks that a maze suits a search by detours, which needs one start, one goal and steps along the axes.

use super::ground::Ground;
use super::walk::{Plain, Walk};
use crate::engine::query::Query;
use crate::search::maze::{CLASSES, Costs};
use crate::search::{Found, Halt, NEVER, Trail};

pub(super) struct Errand {
    start: usize,
    goal: usize,
    /// The step along each axis that leads from the goal towards the start, and how many of those it would take.
    straight: Vec<isize>,
    distance: usize,
    step_cost: i64,
}

impl Query<'_> {
    pub(super) fn errand(
        &self,
        walk: &Walk,
        ground: &Ground,
        Plain { maze, costs, is_goal, starts }: &Plain,
    ) -> Option<Errand> {
        let is_worth_it = maze.is_worth_detours() || self.shared.settings.eager;
        let (&Costs::Equal(step_cost), &[start], true) = (costs, &starts[..], is_worth_it) else { return None };
        let (frame, start) = (ground.numbering.frame, start as usize);
        let axes: Vec<isize> = frame.steps().into_iter().map(|stride| stride as isize).collect();
        let fits = walk.walker.deadlines.is_none()
            && maze.steps().iter().all(|step| axes.contains(&step.abs()))
            && axes.iter().all(|axis| maze.steps().contains(axis) && maze.steps().contains(&-axis))
            && !is_goal[usize::from(maze.cells[start]) % CLASSES];
        let mut goals = fits.then(|| maze.cells_of(is_goal))?;
        let goal = goals.next().filter(|_| goals.next().is_none())?;
        let [from, to] = [goal, start].map(|cell| frame.position(cell));
        let apart = to.fields().iter().zip(from.fields()).map(|(to, from)| to.int() - from.int());
        let straight =
            axes.iter().zip(apart.clone()).map(|(&axis, apart)| if apart < 0 { -axis } else { axis }).collect();
        Some(Errand {
            start,
            goal,
            straight,
            distance: apart.map(|apart| apart.unsigned_abs() as usize).sum(),
            step_cost,
        })
    }

    pub(super) fn by_detours(&self, walk: &Walk, ground: &Ground, plain: &Plain) -> Found<Option<Trail>> {
        let Errand { start, goal, straight, distance, step_cost } =
            self.errand(walk, ground, plain).ok_or(Halt::Declined)?;
        let detours = plain.maze.detours(start, goal, &straight)?;
        let Some(moves) = detours.count.map(|count| distance + 2 * count) else { return Ok(None) };
        let cost = step_cost.checked_mul(moves as i64).filter(|&cost| cost != NEVER).ok_or(Halt::Declined)?;
        let trail = Trail::costing(cost);
        if !self.request.reads_routes {
            return Ok(Some(trail));
        }
        Ok(Some(Trail { width: 1, states: detours.path(start, moves), steps: vec![(step_cost, 0); moves], ..trail }))
    }
}
