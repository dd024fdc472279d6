//! Carries out a plan for a question about every state.

use super::expander::Expander;
use super::plan::Strategy;
use super::query::Query;
use super::solve::tried;
use super::table::Table;
use crate::ir::Question;
use crate::search::cheapest::{self, Tree, Until};
use crate::search::dense::{self};
use crate::search::narrow::Restarted;
use crate::search::towards::Towards;
use crate::search::{Found, NEVER, Order, Source, breadth, negative};

impl Query<'_> {
    /// `reachable`, `distances` or `paths_to`.
    pub fn survey(&self, strategy: Strategy, expander: &mut Expander) -> Found<Table> {
        if let Some(table) = tried(self.survey_walk(strategy))? {
            return Ok(table);
        }
        let (question, space) = (self.question(), self.bound.space());
        let has_routes = question == Question::PathsTo && self.request.reads_routes;
        let ignores_costs = self.ignores_costs();
        let step = if ignores_costs { 0 } else { self.facts.cost.low };
        if !has_routes && space.pays.is_none() && space.deadline.is_none() {
            let marked = if self.can_flood(strategy, expander, step) {
                let source = &mut *self.narrowed(Box::new(&mut *expander))?;
                tried(dense::flood(source, &self.shared.spare, step, false))?.map(|(marked, _)| (marked, step))
            } else if self.can_fuse(expander) {
                tried(self.marked_costs(strategy, expander))?.map(|(marked, _)| (marked.recounted(), 1))
            } else {
                None
            };
            if let Some((marked, step)) = marked {
                return Ok(Table::marked(self, marked, step));
            }
        }
        let source = &mut *self.narrowed(Box::new(expander))?;
        let labels = match strategy {
            Strategy::Bfs => {
                return Table::tree(
                    self,
                    self.with_help(source, |source| breadth::search(source, step, false, None))?.0,
                );
            }
            Strategy::Exhaustive if ignores_costs => {
                return Table::tree(self, self.with_help(source, |source| breadth::search(source, 0, false, None))?.0);
            }
            Strategy::Exhaustive => self.label_everything(source, true)?,
            _ => cheapest::label(source, self.order(strategy), Until::Exhausted, None)?,
        };
        Table::tree(
            self,
            if has_routes { cheapest::tree(source, labels)? } else { Tree { labels, parents: vec![], order: vec![] } },
        )
    }

    pub fn paths_from(&self, expander: &mut Expander) -> Found<Table> {
        if !self.is_limited() && !self.bound.space().tracks_spent {
            let towards = Towards::search(&mut *self.narrowed(Box::new(&mut *expander))?, self.request.reads_routes)?;
            return Table::towards(
                self,
                towards,
                expander.choices().filter(|_| !self.is_narrowed()).unwrap_or_default(),
            );
        }
        let source = &mut *self.narrowed(Box::new(expander))?;
        // What a path may do depends on what it has cost, so each state needs a search of its own.
        let (strategy, visible) =
            (if self.costs_rise() { Strategy::Dijkstra } else { Strategy::Exhaustive }, self.record_width());
        let (starts, width) = (source.starts()?, source.words().width);
        let reached = if self.costs_rise() {
            cheapest::label(source, Order::Heap, Until::Exhausted, None)?
        } else {
            negative::label(source, true)?
        };
        let (mut keys, mut trails) = (self.record_store(), Vec::new());
        for number in (0..reached.store.len() as u32).filter(|&number| reached.costs[number as usize] != NEVER) {
            let record = &reached.store.state(number)[..visible];
            if keys.insert(record)?.1 {
                trails.push(
                    self.shortest_in(strategy, &mut Restarted(source, [record, &starts[visible..width]].concat()))?,
                );
            }
        }
        Ok(Table::trails(self, keys, trails))
    }
}
