//! Searches of a space that collects elements in a set. The other variables together are its *place*.
//!
//! Sound when what a move does depends only on the place, on how many elements are held, and on its own element
//! not being held. A few sample sets of each size then show every move, and the searches run on that table.

mod all_sets;
mod held_karp;
mod tours;

use super::Sum;
use super::{Batch, Before, Found, Halt, Head, Source, Status};
use crate::layout::Field;
use crate::limits;
use std::ops::Range;

const MOST_PLACES: usize = 256;

/// Where a state of one word keeps its set.
#[derive(Clone, Copy)]
pub struct Collection {
    pub field: Field,
    pub elements: usize,
    /// Otherwise an element counts as held once it has left the set.
    pub grows: bool,
    pub moves_read_size: bool,
    pub goal_reads_place: bool,
}

#[derive(Clone, Copy)]
struct Step {
    /// The bit of the element that it takes, or 0.
    element: u64,
    to: usize,
    cost: i64,
}

pub struct Rules {
    collection: Collection,
    places: Vec<u64>,
    /// For each place, the elements that all its samples hold.
    sure: Vec<u64>,
    /// What is held, and the place.
    starts: Vec<(u64, usize)>,
    /// For each place and each size: what it pays if it is a goal, and its steps.
    rows: Vec<(Option<i64>, Range<usize>)>,
    steps: Vec<Step>,
}

fn low_bits(count: usize) -> u64 {
    Field { at: 0, bits: count }.mask()
}

fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

impl Collection {
    fn all(self) -> u64 {
        low_bits(self.elements)
    }

    fn flipped(self, set: u64) -> u64 {
        if self.grows { set } else { set ^ self.all() }
    }

    fn split(self, state: u64) -> (u64, u64) {
        (self.flipped(self.field.read(&[state])), state & !(self.field.mask() << self.field.at))
    }

    /// What a sample that holds `size` elements lacks: of all but the `sure` ones, those from `first` on, or else the last.
    fn lacking(self, size: usize, first: usize, sure: u64) -> u64 {
        let (count, first) = (self.elements - size, first.min(size - sure.count_ones() as usize));
        match sure {
            0 => low_bits(count).wrapping_shl(first as u32),
            _ => bits(self.all() & !sure).skip(first).take(count).map(|element| 1 << element).sum(),
        }
    }

    fn state(self, place: u64, held: u64) -> u64 {
        place | self.flipped(held) << self.field.at
    }
}

impl Rules {
    /// Declines unless the places are few, and no sample that may be reached fails.
    pub fn learn(source: &mut dyn Source, collection: Collection) -> Found<Rules> {
        match Rules::sampled(source, collection, false) {
            Err(Halt::Failed(_)) => Rules::sampled(source, collection, true).map_err(|halt| match halt {
                Halt::Failed(_) => Halt::Declined,
                other => other,
            }),
            rules => rules,
        }
    }

    /// If it `is_wary`, each place is taken to be entered by one element alone, which its samples then hold, as they do
    /// what every start holds. A table of distances may well lack that from a place to itself.
    fn sampled(source: &mut dyn Source, collection: Collection, is_wary: bool) -> Found<Rules> {
        let (places, rows, steps) = (Vec::with_capacity(32), Vec::with_capacity(128), Vec::with_capacity(128));
        let mut rules = Rules { collection, places, sure: Vec::with_capacity(32), starts: Vec::new(), rows, steps };
        let (starts, trusted) = (source.starts()?, if is_wary { u64::MAX } else { 0 });
        let given = starts.iter().fold(trusted, |all, &start| all & collection.split(start).0);
        for start in starts {
            let (held, place) = collection.split(start);
            let start = (held, rules.number(place, given | (held & trusted))?);
            limits::push(&mut rules.starts, start)?;
        }
        rules.starts.sort_unstable();
        rules.starts.dedup();
        let (count, mut batch, mut samples) = (collection.elements, Batch::default(), Vec::new());
        let (mut heads, mut next, mut failed): (Vec<Head>, _, _) = (Vec::new(), 0, Vec::new());
        // No path holds fewer elements than its start, and a sample that did might fail.
        let least = rules.starts.iter().map(|start| start.0.count_ones() as usize).min().unwrap_or(0);
        while let Some((&place, &sure)) = rules.places.get(next).zip(rules.sure.get(next)) {
            limits::poll()?;
            let fewest = least.max(sure.count_ones() as usize);
            if next == 0 || collection.goal_reads_place || is_wary {
                samples.clear();
                samples.extend(
                    (fewest..=count)
                        .map(|size| collection.state(place, collection.all() ^ collection.lacking(size, 0, sure))),
                );
                source.expand(&samples, &mut batch)?;
                heads.clone_from(&batch.heads);
            }
            let mut known = None;
            rules.rows.resize(rules.rows.len() + fewest, (None, 0..0));
            for (size, head) in (fewest..).zip(&heads) {
                let row = match (head.status, known.clone().filter(|_| !collection.moves_read_size)) {
                    (Status::Goal, _) => (Some(head.pays), 0..0),
                    (Status::Open, Some(steps)) => (None, steps),
                    (Status::Open, None) => (
                        None,
                        known.insert(rules.learn_steps(source, next, size, [given, trusted], &mut batch)?).clone(),
                    ),
                    _ if is_wary => (failed.push((size, next)), (None, 0..0)).1,
                    _ => return Err(Halt::Failed(Vec::new())),
                };
                rules.rows.push(row);
            }
            next += 1;
        }
        let may_be_reached = |&(size, place): &(usize, usize)| {
            rules.steps.iter().any(|step| step.to == place)
                || rules.starts.iter().any(|start| (start.0.count_ones() as usize, start.1) == (size, place))
        };
        if failed.iter().any(may_be_reached) { Err(Halt::Declined) } else { Ok(rules) }
    }

    fn learn_steps(
        &mut self,
        source: &mut dyn Source,
        from: usize,
        size: usize,
        [given, trusted]: [u64; 2],
        batch: &mut Batch,
    ) -> Found<Range<usize>> {
        let (collection, start, sure, mut tried) = (self.collection, self.steps.len(), self.sure[from], 0);
        let firsts =
            (0..(collection.elements - sure.count_ones() as usize).max(1)).step_by((collection.elements - size).max(1));
        for first in firsts.take(if size == collection.elements { 1 } else { usize::MAX }) {
            let lacking = collection.lacking(size, first, sure);
            source.expand(&[collection.state(self.places[from], collection.all() ^ lacking)], batch)?;
            match batch.heads[0].status {
                Status::Open => {}
                Status::Failed => return Err(Halt::Failed(Vec::new())),
                _ => return Err(Halt::Declined),
            }
            for edge in batch.edges(0, 1) {
                let (held, to) = collection.split(edge.to()[0]);
                let element = held ^ collection.all() ^ lacking;
                if first == 0 || element & !tried != 0 {
                    let step = Step { element, to: self.number(to, given | (element & trusted))?, cost: edge.cost() };
                    limits::push(&mut self.steps, step)?;
                }
            }
            tried |= lacking;
        }
        Ok(start..self.steps.len())
    }

    /// Of a place that is entered with these elements. Declines if its samples hold others.
    fn number(&mut self, place: u64, held: u64) -> Found<usize> {
        match self.places.iter().position(|&other| other == place) {
            None if self.places.len() == MOST_PLACES => Err(Halt::Declined),
            None => Ok((self.places.len(), self.places.push(place), self.sure.push(held)).0),
            Some(known) if self.sure[known] & !held != 0 => Err(Halt::Declined),
            Some(known) => Ok(known),
        }
    }

    fn pays(&self, place: usize, size: usize) -> Option<i64> {
        self.rows[place * (self.collection.elements + 1) + size].0
    }

    fn steps(&self, place: usize, size: usize) -> &[Step] {
        &self.steps[self.rows[place * (self.collection.elements + 1) + size].1.clone()]
    }

    /// Whether a path may reach a goal while an element is left, where every step takes one.
    fn may_end_early(&self) -> bool {
        let count = self.collection.elements;
        let is_early_goal = |place: usize, size: usize| size < count && self.pays(place, size).is_some();
        let rows = || (0..self.places.len()).flat_map(|place| (0..count).map(move |size| (place, size)));
        let leads_to_one = |(place, size)| self.steps(place, size).iter().any(|step| is_early_goal(step.to, size + 1));
        rows().any(|(place, size)| is_early_goal(place, size))
            && (rows().any(leads_to_one)
                || self.starts.iter().any(|&(held, place)| is_early_goal(place, held.count_ones() as usize)))
    }

    /// A place's steps, where they do not depend on the size.
    fn usual_steps(&self, place: usize) -> &[Step] {
        (0..=self.collection.elements)
            .map(|size| self.steps(place, size))
            .find(|steps| !steps.is_empty())
            .unwrap_or(&[])
    }

    /// The place that taking each element leads to, if every step takes one and it always leads to the same.
    fn places_by_element(&self) -> Option<Vec<Option<usize>>> {
        let mut places = vec![None; self.collection.elements];
        let agrees = |step: &Step| {
            places
                .get_mut(step.element.trailing_zeros() as usize)
                .is_some_and(|place| *place.get_or_insert(step.to) == step.to)
        };
        self.steps.iter().all(agrees).then_some(places)
    }

    /// The number of tours. `pruned` has the same states, but leaves out moves that are known to lead to no goal.
    pub fn count_pruned(&self, modulus: u64, pruned: &mut dyn Source) -> Found<i64> {
        tours::count(self, &self.places_by_element().ok_or(Halt::Declined)?, modulus, Some(pruned))
    }

    /// The number of paths to a goal, or the best cost of one.
    pub fn solve(&self, sum: Sum, before: Before) -> Found<Option<i64>> {
        let Some(places) = self.places_by_element() else { return all_sets::search(self, sum, before) };
        let counted = match sum {
            Sum::Count(modulus) => tours::count(self, &places, modulus, None).map(Some),
            _ => Err(Halt::Declined),
        };
        match counted {
            // With one place, a table of sets needs no row for each.
            Err(Halt::Declined) if self.places.len() > 1 => held_karp::search(self, &places, sum, before),
            counted => counted,
        }
    }
}
