//! The best cost or the number of paths, where each element is a place and most places lead to most others.
//!
//! Each set has a row with the worth of going on from it to every element, so the work is done a whole row at a
//! time. An element that every start holds, or from which no step leads on, takes no part in the sets.

use super::{Rules, bits};
use crate::limits;
use crate::search::cells::Cell;
use crate::search::{Before, Found, Halt, Pulse, Sum};
use std::marker::PhantomData;

const MOST_BITS: usize = 24;
/// With no more steps than this, a row can add up counts that are each under 33 bits.
const MOST_STEPS: usize = 1 << 24;

/// How the worths of paths combine.
trait Algebra: Copy {
    type Worth: Copy;
    fn no_path() -> Self::Worth;
    /// The worth of one step or ending.
    fn of(self, cost: i64) -> Self::Worth;
    fn either(a: Self::Worth, b: Self::Worth) -> Self::Worth;
    fn then(self, before: Self::Worth, step: Self::Worth) -> Self::Worth;
}

/// With the sign that makes low better.
#[derive(Clone, Copy)]
struct Cheapest<T>(i64, PhantomData<T>);

impl<T: Cell> Cheapest<T> {
    /// Stands for "no way". Real costs stay below half of it, so that sums neither overflow nor pass for real.
    const FAR: i64 = T::FAR;

    fn holds(largest: u64) -> bool {
        largest < Self::FAR as u64 / 2
    }

    fn best(elements: &Elements, sign: i64, before: Before) -> Found<Option<i64>> {
        let best: i64 = elements.total(Cheapest::<T>(sign, PhantomData), before)?.into();
        Ok((best < Self::FAR / 2).then(|| best * sign))
    }
}

impl<T: Cell> Algebra for Cheapest<T> {
    type Worth = T;

    fn no_path() -> T {
        T::of(Self::FAR)
    }

    fn of(self, cost: i64) -> T {
        T::of(cost * self.0)
    }

    fn either(a: T, b: T) -> T {
        a.min(b)
    }

    fn then(self, before: T, step: T) -> T {
        before + step
    }
}

/// Keeps a count under twice the modulus by Barrett's method, or with a `reciprocal` of 0 leaves it exact.
#[derive(Clone, Copy)]
struct Counted {
    modulus: u64,
    reciprocal: u64,
}

impl Algebra for Counted {
    type Worth = u64;

    fn no_path() -> u64 {
        0
    }

    fn of(self, _: i64) -> u64 {
        1
    }

    fn either(a: u64, b: u64) -> u64 {
        a.wrapping_add(b)
    }

    fn then(self, before: u64, step: u64) -> u64 {
        let quotient = ((u128::from(before) * u128::from(self.reciprocal)) >> 64) as u64;
        (before - quotient * self.modulus).wrapping_mul(u64::from(step as u32))
    }
}

struct Tables<T, const LANES: usize> {
    /// For each size of set and each last element, the worth of a step to every lane.
    onward: Vec<[T; LANES]>,
    /// The set and the first steps of each start, in descending order.
    starts: Vec<(usize, [T; LANES])>,
    /// For each size of set, the lanes where the next step reaches a goal, and the worth of ending there.
    goals: Vec<Vec<(usize, T)>>,
}

struct Elements<'a> {
    rules: &'a Rules,
    places: &'a [Option<usize>],
    /// The element of each lane.
    lanes: Vec<usize>,
    /// How many elements take part in the sets. They have the first lanes.
    width: usize,
    /// How many elements every start holds.
    held: usize,
}

pub fn search(rules: &Rules, places: &[Option<usize>], sum: Sum, before: Before) -> Found<Option<i64>> {
    let (count, given) = (places.len(), rules.starts.iter().fold(u64::MAX, |all, start| all & start.0));
    let is_taken_before = |element: usize, size: usize| {
        (0..rules.places.len()).flat_map(|place| rules.steps(place, size - 1)).any(|step| step.element == 1 << element)
    };
    let leads_on = |element: usize, place: usize| match rules.collection.moves_read_size {
        true => (1..count).any(|size| !rules.steps(place, size).is_empty() && is_taken_before(element, size)),
        false => !rules.usual_steps(place).is_empty(),
    };
    let is_inner = |&element: &usize| {
        places[element].is_some_and(|place| leads_on(element, place))
            || rules.starts.iter().any(|start| start.0 >> element & 1 == 1)
    };
    let (inner, outer): (Vec<usize>, Vec<usize>) = bits(rules.collection.all() & !given).partition(is_inner);
    let middling: usize = places.iter().flatten().map(|&place| rules.steps(place, count / 2).len()).sum();
    if inner.len() + outer.len() > MOST_BITS || 5 * middling < inner.len() * inner.len() || rules.starts.is_empty() {
        return Err(Halt::Declined);
    }
    let (width, held) = (inner.len(), given.count_ones() as usize);
    // Where paths end soon, they reach few of the sets.
    (3 * (most_held(rules) - held) >= width).then_some(()).ok_or(Halt::Declined)?;
    let elements = Elements { rules, places, lanes: [inner, outer].concat(), width, held };
    if let Sum::Count(modulus) = sum {
        let is_exact = most_paths(rules, held) < 1 << 63;
        let can_reduce = (1..1 << 32).contains(&modulus) && rules.starts.len() < MOST_STEPS;
        ((is_exact || can_reduce) && rules.steps.len() < MOST_STEPS).then_some(()).ok_or(Halt::Declined)?;
        let reciprocal = if is_exact { 0 } else { u64::MAX / modulus };
        let total = elements.total(Counted { modulus, reciprocal }, before)?;
        return Ok(Some(total.checked_rem(modulus).unwrap_or(total) as i64));
    }
    let amounts = rules.steps.iter().map(|step| step.cost).chain(rules.rows.iter().filter_map(|row| row.0));
    let largest = amounts.map(i64::unsigned_abs).max().unwrap_or(0).saturating_mul(count as u64 + 1);
    match if sum == Sum::Most { -1 } else { 1 } {
        sign if Cheapest::<i32>::holds(largest) => Cheapest::<i32>::best(&elements, sign, before),
        sign if Cheapest::<i64>::holds(largest) => Cheapest::<i64>::best(&elements, sign, before),
        _ => Err(Halt::Declined),
    }
}

/// No path holds more elements than this.
fn most_held(rules: &Rules) -> usize {
    let goes_on = |size: &usize| (0..rules.places.len()).any(|place| !rules.steps(place, *size).is_empty());
    let largest_start = rules.starts.iter().map(|start| start.0.count_ones() as usize).max().unwrap_or(0);
    largest_start + (largest_start..rules.collection.elements).take_while(goes_on).count()
}

/// No more paths than this end at a goal, or have any one length.
fn most_paths(rules: &Rules, held: usize) -> u64 {
    let count = rules.collection.elements;
    let choices = |place: usize, size: usize| {
        let (steps, mut repeats) = (rules.steps(place, size), [0; 64]);
        steps.iter().for_each(|step| repeats[step.element.trailing_zeros() as usize] += 1);
        steps.len().min((count - size) * repeats.into_iter().max().unwrap_or(0)) as u64
    };
    let most = |size| (0..rules.places.len()).map(|place| choices(place, size)).fold(1, u64::max);
    (held..count).map(most).fold(rules.starts.len() as u64, u64::saturating_mul)
}

impl Elements<'_> {
    fn total<A: Algebra>(&self, algebra: A, before: Before) -> Found<A::Worth> {
        before((self.width as u64) << self.width)?;
        let total = match self.lanes.len() {
            ..=8 => fill(algebra, self.tables::<A, 8>(algebra), self.width)?,
            9..=16 => fill(algebra, self.tables::<A, 16>(algebra), self.width)?,
            17..=20 => fill(algebra, self.tables::<A, 20>(algebra), self.width)?,
            _ => fill(algebra, self.tables::<A, MOST_BITS>(algebra), self.width)?,
        };
        let starts = self.rules.starts.iter();
        let at_once = starts.filter_map(|&(set, place)| self.rules.pays(place, set.count_ones() as usize));
        Ok(at_once.map(|pays| algebra.of(pays)).fold(total, A::either))
    }

    fn tables<A: Algebra, const LANES: usize>(&self, algebra: A) -> Tables<A::Worth, LANES> {
        let &Elements { rules, places, ref lanes, width, held } = self;
        let mut lane_of = [None; 64];
        lanes.iter().enumerate().for_each(|(lane, &element)| lane_of[element] = Some(lane));
        let row = |place: Option<usize>, size: usize| {
            let mut row = [A::no_path(); LANES];
            for step in place.iter().flat_map(|&place| rules.steps(place, size)) {
                lane_of[step.element.trailing_zeros() as usize]
                    .inspect(|&lane| row[lane] = A::either(row[lane], algebra.of(step.cost)));
            }
            row
        };
        let onward = (0..=width).flat_map(|size| lanes[..width].iter().map(move |&last| (places[last], held + size)));
        let start = |&(set, place): &(u64, usize)| {
            let lanes = bits(set).filter_map(|element| lane_of[element]);
            (lanes.map(|lane| 1 << lane).sum(), row(Some(place), set.count_ones() as usize))
        };
        let mut starts: Vec<(usize, _)> = rules.starts.iter().map(start).collect();
        starts.sort_unstable_by_key(|start| std::cmp::Reverse(start.0));
        let goals = |size: usize| {
            let pays = |lane: usize| Some((lane, algebra.of(rules.pays(places[lanes[lane]]?, held + size + 1)?)));
            (0..lanes.len()).filter(|_| size < lanes.len()).filter_map(pays).collect()
        };
        let (onward, goals) =
            (onward.map(|(place, size)| row(place, size)).collect(), (0..=width).map(goals).collect());
        Tables { onward, starts, goals }
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn fill<A: Algebra, const LANES: usize>(
    algebra: A,
    mut tables: Tables<A::Worth, LANES>,
    width: usize,
) -> Found<A::Worth> {
    let (mut rows, mut total, mut pulse): (Vec<[A::Worth; LANES]>, _, _) = (Vec::new(), A::no_path(), Pulse::default());
    limits::reserve(&mut rows, 1 << width).map_err(|_| Halt::Declined)?;
    for set in 0usize..1 << width {
        let size = set.count_ones() as usize;
        let (mut row, onward) = ([A::no_path(); LANES], &tables.onward[size * width..][..width]);
        while let Some((_, first)) = tables.starts.pop_if(|start| start.0 == set) {
            row = std::array::from_fn(|lane| A::either(row[lane], first[lane]));
        }
        for last in bits(set as u64) {
            let (before, steps) = (rows[set ^ 1 << last][last], &onward[last]);
            for lane in 0..LANES {
                row[lane] = A::either(row[lane], algebra.then(before, steps[lane]));
            }
        }
        rows.push(row);
        for &(lane, ending) in &tables.goals[size] {
            total = A::either(
                total,
                if set >> lane & 1 == 0 { algebra.then(rows[set][lane], ending) } else { A::no_path() },
            );
        }
        pulse.beat(1, set, 0)?;
    }
    Ok(total)
}
