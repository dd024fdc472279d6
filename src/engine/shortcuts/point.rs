//! Shortcuts to a goal that is one state: a graph that is kept between questions, and a search from both ends.
//!
//! Invariant: all that is remembered here was learnt with the present values of the captures that the moves and
//! the domains read. It is forgotten as soon as one of them changes.

use crate::analysis::{self, Reversal, is_chain};
use crate::engine::expander::Expander;
use crate::engine::plan::Strategy;
use crate::engine::query::{Level, Query};
use crate::engine::{guess, lock};
use crate::interpret::{Outcome, attempt_moves, evaluate};
use crate::ir::{Node, Question, Space};
use crate::layout::Layout;
use crate::library::Op;
use crate::limits::{self, Guard};
use crate::search::atlas::Atlas;
use crate::search::marks::MARK_BITS;
use crate::search::{Found, Halt, Source, Trail, meeting};
use crate::types::Type;
use crate::value::domain::Domain;
use crate::value::{List, Value};
use foldhash::HashSet;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

/// The most key bits for which a graph is kept.
const KEPT_BITS: usize = 22;
/// Building a graph may take this many times as long as the questions before it have.
const BUILDING_SHARE: u32 = 3;
/// The most tiles for which slides are tried in every place.
const MOST_TILES: usize = 256;

/// What is known of a space whose goal is a point.
pub struct Point {
    pub goal: Vec<Node>,
    reversal: Option<Reversal>,
    captures_read: Vec<usize>,
    learnt: Mutex<Learnt>,
}

#[derive(Default)]
struct Learnt {
    captures: Option<Arc<[Value]>>,
    is_reversible: Option<bool>,
    /// When the first question was asked, and how long has been spent on the graph since.
    begun: Option<Duration>,
    spent: Duration,
    kept: Option<Kept>,
    is_unfit: bool,
}

struct Kept {
    atlas: Atlas,
    layout: Arc<Layout>,
}

impl Point {
    pub fn of(space: &Space) -> Option<Point> {
        Some(Point {
            goal: analysis::point_goal(space).filter(|_| space.deadline.is_none() && space.pays.is_none())?,
            reversal: analysis::reversal(space),
            captures_read: analysis::captures_of_moves(space),
            learnt: Mutex::default(),
        })
    }

    fn learnt(&self, captures: &Arc<[Value]>) -> MutexGuard<'_, Learnt> {
        let mut learnt = lock(&self.learnt);
        let is_same = |last: &Arc<[Value]>| self.captures_read.iter().all(|&at| last[at].is_surely(&captures[at]));
        if !learnt.captures.as_ref().is_some_and(is_same) {
            *learnt = Learnt { captures: Some(captures.clone()), ..Learnt::default() };
        }
        learnt
    }
}

impl Query<'_> {
    pub(super) fn point(&self) -> Option<&Point> {
        let applies = self.level == Level::Fast && self.question() == Question::Shortest;
        self.bound.variant.forms.point.as_ref().filter(|_| applies)
    }

    /// The words of the goal, unless working it out fails or it does not fit. One that is to be expanded must also
    /// lie in the domains.
    fn goal_state(&self, point: &Point, is_expanded: bool) -> Option<Vec<u64>> {
        let (mut slots, mut words) = (self.bound.slots(), Vec::new());
        let values = point.goal.iter().zip(&self.bound.packing.domains).map(|(node, domain)| {
            evaluate(node, &mut slots).ok().filter(|value| !is_expanded || domain.contains(value).unwrap_or(false))
        });
        self.bound.layout().encode(&values.collect::<Option<Vec<_>>>()?, &mut words).ok()?;
        Some(words)
    }

    pub fn keeps_graph(&self, strategy: Strategy) -> bool {
        strategy == Strategy::Bfs
            && self.point().is_some()
            && !self.is_narrowed()
            && !self.request.reads_routes
            && !self.shared.settings.stats
            && self.bound.layout().shape.key_bits <= KEPT_BITS
    }

    /// Answers from the kept graph, or declines.
    pub fn recalled(&self, strategy: Strategy) -> Found<Option<Trail>> {
        let point = self.point().filter(|_| self.keeps_graph(strategy)).ok_or(Halt::Declined)?;
        let learnt = &mut *point.learnt(&self.bound.captures);
        let (layout, now) = (&self.bound.packing.layout, || Guard::with_current(Guard::elapsed));
        let Some(begun) = learnt.begun.filter(|_| !learnt.is_unfit) else {
            learnt.begun = Some(now());
            return Err(Halt::Declined);
        };
        let (start, goal) = (self.bound.starts()?, self.goal_state(point, false).ok_or(Halt::Declined)?);
        if start.len() != goal.len() {
            learnt.is_unfit = true;
            return Err(Halt::Declined);
        }
        learnt.kept.take_if(|kept| !Arc::ptr_eq(&kept.layout, layout));
        let kept = learnt.kept.get_or_insert_with(|| {
            let atlas = Atlas::new(Expander::past_goals(&self.bound).words());
            Kept { atlas, layout: layout.clone() }
        });
        if kept.atlas.charted(&start).is_none() {
            let resumed = now();
            let earned = resumed.saturating_sub(begun + learnt.spent) * BUILDING_SHARE;
            let allowed = earned.checked_sub(learnt.spent).ok_or(Halt::Declined)?;
            if kept.atlas.chart(&mut Expander::past_goals(&self.bound), &start, || now() < resumed + allowed).is_err() {
                (learnt.kept, learnt.is_unfit) = (None, true);
                limits::poll()?;
                return Err(Halt::Declined);
            }
            learnt.spent += now() - resumed;
        }
        let from = kept.atlas.charted(&start).ok_or(Halt::Declined)?;
        self.costing(kept.atlas.moves(from, &goal).map(i64::from))
    }

    pub fn objection_to_meeting(&self) -> Option<&'static str> {
        if self.dearest_allowed().is_none() || self.bound.space().deadline.is_some() {
            return Some("the space has a deadline, or is narrowed by more than a bound on its cost");
        }
        let Some(point) = self.point() else { return Some("the goal is not proved to be one state") };
        let is_reversible = point.reversal.as_ref().is_some_and(|reversal| {
            let mut learnt = point.learnt(&self.bound.captures);
            *learnt.is_reversible.get_or_insert_with(|| self.samples_lead_back(reversal).unwrap_or(false))
        });
        (!is_reversible).then_some("the moves are not proved to be reversible")
    }

    /// Whether meeting is likely to beat one search, which is hard to do where that has a table of marks.
    pub fn prefers_meeting(&self) -> bool {
        let may_be_endless = self.bound.packing.guess.is_some() && !guess::is_reliable(&self.bound.captures);
        // Toggles and shuffles reach many times as many states with each move.
        let reversal = self.point().and_then(|point| point.reversal.as_ref());
        let fans_out =
            matches!(reversal, Some(Reversal::Toggles | Reversal::Shuffles(_))) && !is_chain(self.bound.space());
        self.level == Level::Fast
            && (may_be_endless || self.bound.layout().shape.key_bits > if fans_out { KEPT_BITS } else { MARK_BITS })
            && !self.shared.settings.stats
    }

    /// Declines if the goal is no state.
    pub fn met(&self) -> Found<Option<Trail>> {
        let goal = self.point().and_then(|point| self.goal_state(point, true)).ok_or(Halt::Declined)?;
        let costs = [self.facts.cost.low, self.dearest_allowed().ok_or(Halt::Declined)?];
        meeting::search(&mut Expander::past_goals(&self.bound), &goal, costs, self.request.reads_routes)
    }

    /// The half of the proof of a [`Reversal`] that needs the inputs.
    fn samples_lead_back(&self, reversal: &Reversal) -> Option<bool> {
        let (space, samples) = match reversal {
            Reversal::Steps(bare) => (&**bare, vec![bare.variables.iter().map(|each| origin(&each.ty)).collect()]),
            Reversal::Slides(gap) => (self.bound.space(), self.gap_in_each_place(gap)?),
            Reversal::Shuffles(bare) => return self.has_each_inverse(bare),
            Reversal::Toggles => return Some(true),
        };
        for sample in samples {
            for after in self.successors(space, &sample)? {
                if !self.successors(space, &after)?.contains(&sample) {
                    return Some(false);
                }
            }
        }
        Some(true)
    }

    /// Whether the inverse of each shuffle is one too.
    fn has_each_inverse(&self, space: &Space) -> Option<bool> {
        let identity = self.indices()?;
        let (size, shuffled) = (identity.size(), self.successors(space, &[identity])?);
        let orders: HashSet<_> = shuffled.iter().map(|after| after[0].list().ints().into_owned()).collect();
        Some(orders.iter().all(|order| inverse(order, size).is_some_and(|back| orders.contains(&back))))
    }

    fn successors(&self, space: &Space, state: &[Value]) -> Option<Vec<Vec<Value>>> {
        let (mut slots, mut found) = (self.bound.slots(), Vec::new());
        space.variables.iter().zip(state).for_each(|(variable, value)| slots[variable.slot] = value.clone());
        let tried = attempt_moves(space, &self.bound.packing.domains, &mut slots, &mut |_, _, outcome| {
            let Outcome::Taken(after) = outcome else { return Ok(()) };
            limits::push(&mut found, after.to_vec())
        });
        tried.ok().map(|_| found)
    }

    /// Those of the one variable, a list.
    fn indices(&self) -> Option<Value> {
        let length = match &self.bound.packing.domains[0] {
            Domain::Perm(members, _) => members.size() as i64,
            Domain::List { length: Some(length), .. } => length.scalar()?,
            _ => return None,
        };
        (length <= MOST_TILES as i64).then(|| List::Range(0, length - 1).into())
    }

    fn gap_in_each_place(&self, gap: &Node) -> Option<Vec<Vec<Value>>> {
        let Domain::Perm(members, _) = &self.bound.packing.domains[0] else { return None };
        let tiles = Some(members).filter(|members| members.size() <= MOST_TILES)?.to_vec().ok()?;
        let gap = evaluate(gap, &mut self.bound.slots()).ok()?;
        let home = tiles.iter().position(|tile| *tile == gap)?;
        if (1..tiles.len()).any(|at| tiles[..at].contains(&tiles[at])) {
            return None;
        }
        let board: Value = List::collect(tiles.iter().cloned()).ok()?.into();
        let slid = |place| Op::Swap.apply(&mut [board.clone(), Value::Int(home as i64), Value::Int(place as i64)]);
        (0..tiles.len()).map(|place| Some(vec![slid(place).ok()?])).collect()
    }
}

/// What undoes an order of the indices below `size`, unless it loses one of them.
fn inverse(order: &[i64], size: usize) -> Option<Vec<i64>> {
    let mut back = vec![-1; size];
    order.iter().zip(0..).for_each(|(&from, to)| back[from as usize] = to);
    (order.len() == size && !back.contains(&-1)).then_some(back)
}

fn origin(ty: &Type) -> Value {
    match ty {
        Type::Tuple(parts) => Value::position(&vec![0; parts.len()]),
        _ => Value::Int(0),
    }
}
