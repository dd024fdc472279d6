//! Breadth-first search. Where all moves cost the same, its order is exactly that of the tie-break.

use super::cheapest::{Labels, Tree};
use super::dominance::Front;
use super::lookout::Lookout;
use super::{BATCH, Batch, Found, Glance, Halt, NEVER, NO_PARENT, Pulse, Source, Status, Store, add};
use crate::limits;

/// Searches with every move costing `step`. With `to_goal` it stops at the first goal, and gives its number.
pub fn search(
    source: &mut dyn Source,
    step: i64,
    to_goal: bool,
    mut front: Option<Front>,
) -> Found<(Tree, Option<u32>)> {
    let (words, dearest) = (source.words(), source.dearest());
    let (mut store, mut batch, mut pulse) = (Store::of(words, &source.starts()?)?, Batch::default(), Pulse::default());
    let (mut costs, mut parents, mut pays) = (vec![0; store.len()], vec![NO_PARENT; store.len()], Vec::new());
    let (mut next, mut goal, mut glance) = (0, None, Glance::default());
    let mut lookout = Lookout::default();
    'search: while next < store.len() {
        if to_goal
            && dearest >= 0
            && let Some(place) = lookout.scan(source, next, store.states(next..store.len()))
        {
            goal = Some((next + place) as u32);
            break;
        }
        let numbers = next..store.len().min(next + BATCH);
        next = numbers.end;
        pulse.beat(numbers.len(), store.len(), costs[numbers.start])?;
        source.foresee(store.states(numbers.start..store.len()));
        source.expand(store.states(numbers.clone()), &mut batch)?;
        store.glance(&batch, &mut glance);
        let mut missed = &glance.missed[..];
        for (number, head) in numbers.zip(&batch.heads) {
            let is_own = |&&place: &&u32| (place as usize * (words.width + 2)) < head.end as usize;
            let own = missed.split_off(..missed.iter().take_while(is_own).count()).unwrap_or_default();
            if head.is_late(costs[number]) {
                costs[number] = NEVER;
                continue;
            }
            match head.status {
                Status::Failed => return Err(Halt::Failed(store.state(number as u32).to_vec())),
                Status::Goal if to_goal => {
                    goal = Some(number as u32);
                    break 'search;
                }
                Status::Goal if head.pays != 0 => limits::push(&mut pays, (number as u32, head.pays))?,
                _ => {}
            }
            let cost = add(costs[number], step);
            if cost.as_ref().is_ok_and(|&cost| cost > dearest) {
                continue;
            }
            for edge in own.iter().map(|&place| batch.edge(place, words.width)) {
                if front.as_mut().map_or(Ok(true), |front| front.admit(edge.to()))? && store.insert(edge.to())?.1 {
                    limits::push(&mut costs, *cost.as_ref().map_err(|_| Halt::Overflow)?)?;
                    limits::push(&mut parents, number as u32)?;
                }
            }
        }
    }
    Ok((Tree { labels: Labels { store, costs, pays, best: NEVER, failed: false }, parents, order: Vec::new() }, goal))
}
