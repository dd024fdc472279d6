//! Spaces whose one move only rearranges a list, by [`crate::search::cycles`].

use crate::analysis::Rearrangement;
use crate::engine::plan::Strategy;
use crate::engine::query::Query;
use crate::engine::sites::Sites;
use crate::engine::{Settings, lock};
use crate::search::cycles::Cycles;
use crate::search::{Found, Halt, Trail};
use crate::value::{List, Value};
use std::sync::Mutex;

/// So many permutations are kept between questions, if they are short.
const KEPT: usize = 64;
const SHORT: usize = 1024;

pub struct Rearranging {
    form: Rearrangement,
    sites: Mutex<Sites>,
    /// Each with the captures that it was worked out from.
    known: Mutex<Vec<(Vec<Value>, Cycles)>>,
}

impl Rearranging {
    pub fn new(form: Rearrangement, settings: &Settings) -> Rearranging {
        Rearranging { form, sites: Mutex::new(Sites::new(settings)), known: Mutex::default() }
    }
}

impl Query<'_> {
    pub fn rearranges(&self, strategy: Strategy) -> bool {
        strategy == Strategy::Bfs
            && self.forms().is_some_and(|forms| forms.rearranging.is_some())
            && self.point().is_some()
            && !self.request.reads_routes
            && !self.bound.space().variables[0].any
    }

    pub fn rearranged(&self, strategy: Strategy) -> Found<Option<Trail>> {
        let Some((Some(rearranging), Some(point))) =
            self.forms().filter(|_| self.rearranges(strategy)).map(|forms| (&forms.rearranging, &forms.point))
        else {
            return Err(Halt::Declined);
        };
        let (bound, read, mut slots) = (&self.bound, &rearranging.form.captures_read, self.bound.slots());
        let start = bound.variant.start_of(0, &mut slots)?;
        let goal = bound.given(&point.goal[0]).filter(|goal| goal.size() == start.size()).ok_or(Halt::Declined)?;
        bound.expect_in_domain(0, &start)?;
        let (mut known, size) = (lock(&rearranging.known), start.size());
        let is_it = |(captures, cycles): &(Vec<Value>, Cycles)| {
            cycles.size() == size && captures.iter().zip(read).all(|(value, &at)| value.is_surely(&bound.captures[at]))
        };
        let at = match known.iter().position(is_it) {
            Some(at) => at,
            None => {
                slots[bound.space().variables[0].slot] = List::Range(0, size as i64 - 1).into();
                let sources = lock(&rearranging.sites).run(&rearranging.form.code, &rearranging.form.slots, &mut slots);
                let sources = sources.ok().filter(|sources| sources.size() == size).ok_or(Halt::Declined)?;
                let cycles = Cycles::new(&sources.list().ints()).ok_or(Halt::Declined)?;
                let is_full = known.len() == KEPT;
                known.pop_if(|(_, last)| is_full || last.size() > SHORT);
                known.push((read.iter().map(|&at| bound.captures[at].clone()).collect(), cycles));
                known.len() - 1
            }
        };
        let moves = match (start.list(), goal.list()) {
            (List::Bytes(_, start), List::Bytes(_, goal)) => known[at].1.moves(start, goal)?,
            (start, goal) => known[at].1.moves(&start.ints(), &goal.ints())?,
        };
        self.costing(moves)
    }
}
