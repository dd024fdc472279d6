//! The best cost where each element is a place, and most places lead to most others (Held and Karp's method).
//!
//! Each set has a row with the best cost of going on from it to every element, so the work is done a whole row at a
//! time. An element that every start holds, or from which no step leads on, takes no part in the sets.

use super::{Rules, bits};
use crate::limits;
use crate::search::{Before, Found, Halt, Pulse};

const MOST_BITS: usize = 24;
/// Stands for "no way". Real costs stay below an eighth of it, so that sums neither overflow nor pass for real.
const FAR: i32 = 1 << 29;

struct Tables<const LANES: usize> {
    /// How many elements take part in the sets. They have the first lanes.
    width: usize,
    /// For each size of set and each last element, the cost of a step to every lane.
    onward: Vec<[i32; LANES]>,
    /// The set and the first steps of each start, in descending order.
    starts: Vec<(usize, [i32; LANES])>,
    /// For each size of set, the lanes where the next step reaches a goal, and what that pays.
    goals: Vec<Vec<(usize, i32)>>,
}

/// `sign` is 1 for the least cost and -1 for the greatest.
pub fn search(rules: &Rules, places: &[Option<usize>], sign: i32, before: Before) -> Found<Option<i64>> {
    let (count, given) = (places.len(), rules.starts.iter().fold(u64::MAX, |all, start| all & start.0));
    let is_inner = |&element: &usize| {
        places[element].is_some_and(|place| !rules.usual_steps(place).is_empty())
            || rules.starts.iter().any(|start| start.0 >> element & 1 == 1)
    };
    let (inner, outer): (Vec<usize>, Vec<usize>) = bits(rules.collection.all() & !given).partition(is_inner);
    let amounts = rules.steps.iter().map(|step| step.cost).chain(rules.rows.iter().filter_map(|row| row.0));
    let is_small = amounts.map(i64::unsigned_abs).all(|amount| amount < FAR as u64 / 8 / (count as u64 + 1));
    let middling: usize = places.iter().flatten().map(|&place| rules.steps(place, count / 2).len()).sum();
    if !is_small || inner.len() > MOST_BITS || 4 * middling < inner.len() * inner.len() || rules.starts.is_empty() {
        return Err(Halt::Declined);
    }
    before((inner.len() as u64) << inner.len())?;
    let (lanes, held) = ([&inner[..], &outer].concat(), given.count_ones() as usize);
    let best = match lanes.len() {
        ..=8 => fill(tables::<8>(rules, places, &lanes, inner.len(), held, sign))?,
        9..=16 => fill(tables::<16>(rules, places, &lanes, inner.len(), held, sign))?,
        17..=24 => fill(tables::<24>(rules, places, &lanes, inner.len(), held, sign))?,
        _ => return Err(Halt::Declined),
    };
    let at_once = rules.starts.iter().filter_map(|&(set, place)| rules.pays(place, set.count_ones() as usize));
    let best = at_once.map(|pays| pays as i32 * sign).fold(best, i32::min);
    Ok((best < FAR / 2).then(|| (best * sign).into()))
}

fn tables<const LANES: usize>(
    rules: &Rules,
    places: &[Option<usize>],
    lanes: &[usize],
    width: usize,
    held: usize,
    sign: i32,
) -> Tables<LANES> {
    let mut lane_of = [None; 64];
    lanes.iter().enumerate().for_each(|(lane, &element)| lane_of[element] = Some(lane));
    let row = |place: Option<usize>, size: usize| {
        let mut row = [FAR; LANES];
        for step in place.iter().flat_map(|&place| rules.steps(place, size)) {
            lane_of[step.element.trailing_zeros() as usize]
                .inspect(|&lane| row[lane] = row[lane].min(step.cost as i32 * sign));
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
        let pays = |lane: usize| Some((lane, rules.pays(places[lanes[lane]]?, held + size + 1)? as i32 * sign));
        (0..lanes.len()).filter(|_| size < lanes.len()).filter_map(pays).collect()
    };
    let (onward, goals) = (onward.map(|(place, size)| row(place, size)).collect(), (0..=width).map(goals).collect());
    Tables { width, onward, starts, goals }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+popcnt"))]
fn fill<const LANES: usize>(mut tables: Tables<LANES>) -> Found<i32> {
    let (mut rows, mut best, mut pulse): (Vec<[i32; LANES]>, _, _) = (Vec::new(), FAR, Pulse::default());
    limits::reserve(&mut rows, 1 << tables.width).map_err(|_| Halt::Declined)?;
    for set in 0usize..1 << tables.width {
        let size = set.count_ones() as usize;
        let (mut row, onward) = ([FAR; LANES], &tables.onward[size * tables.width..][..tables.width]);
        while let Some((_, first)) = tables.starts.pop_if(|start| start.0 == set) {
            row = std::array::from_fn(|lane| row[lane].min(first[lane]));
        }
        for last in bits(set as u64) {
            let (before, steps) = (rows[set ^ 1 << last][last], &onward[last]);
            for lane in 0..LANES {
                row[lane] = row[lane].min(before + steps[lane]);
            }
        }
        rows.push(row);
        for &(lane, pays) in &tables.goals[size] {
            best = best.min(if set >> lane & 1 == 0 { rows[set][lane] + pays } else { FAR });
        }
        pulse.beat(1, set, 0)?;
    }
    Ok(best)
}
