//! Sources that wrap another, to narrow it or to keep a running total in a further word of each state.

use super::cheapest::Labels;
use super::graph::Graph;
use super::{Batch, Found, Head, NEVER, Source, Status, Words, add, dense};

pub type Boxed<'a> = Box<dyn Source + 'a>;

impl<S: Source + ?Sized> Source for &mut S {
    fn words(&self) -> Words {
        (**self).words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        (**self).starts()
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        (**self).expand(states, batch)
    }

    fn dearest(&self) -> i64 {
        (**self).dearest()
    }

    fn fused(&mut self, job: dense::Job) -> Option<dense::Pause> {
        (**self).fused(job)
    }
}

/// Another source, from other starts.
pub struct Restarted<'a>(pub &'a mut dyn Source, pub Vec<u64>);

impl Source for Restarted<'_> {
    fn words(&self) -> Words {
        self.0.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        Ok(self.1.clone())
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        self.0.expand(states, batch)
    }
}

/// A source whose last word is the cost so far, and whose states are told apart by so many bits before that. Sound for
/// a search that goes cheapest first, if arriving later is never better.
pub struct Earliest<'a>(pub &'a mut dyn Source, pub usize);

impl Source for Earliest<'_> {
    fn words(&self) -> Words {
        let width = self.0.words().width;
        Words { width, key_width: width - 1, key_bits: self.1 }
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        self.0.starts()
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        self.0.expand(states, batch)
    }
}

/// `within(cost:)`, as a deadline on every state.
pub struct Capped<'a>(pub Boxed<'a>, pub i64);

impl Source for Capped<'_> {
    fn words(&self) -> Words {
        self.0.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        self.0.starts()
    }

    fn dearest(&self) -> i64 {
        self.1.min(self.0.dearest())
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        self.0.expand(states, batch)?;
        for head in &mut batch.heads {
            head.deadline = head.deadline.min(self.1.saturating_sub(head.pays.max(0)).saturating_add(1));
        }
        Ok(())
    }

    fn fused(&mut self, job: dense::Job) -> Option<dense::Pause> {
        matches!(job, dense::Job::Spot { .. } | dense::Job::Flood { .. }).then(|| self.0.fused(job))?
    }
}

/// What the further word counts.
#[derive(Clone, Copy)]
pub enum Tally {
    /// Moves, of which a path may have this many.
    Moves(i64),
    /// The cost, so that deadlines apply to each path. Beyond this size it stands for "without limit".
    Cost(i64),
}

pub struct Tallied<'a> {
    inner: Boxed<'a>,
    tally: Tally,
    states: Vec<u64>,
    batch: Batch,
}

impl<'a> Tallied<'a> {
    pub fn new(inner: Boxed<'a>, tally: Tally) -> Tallied<'a> {
        Tallied { inner, tally, states: Vec::new(), batch: Batch::default() }
    }

    /// For a space where the cost can run away round a cycle. A total that is past every deadline by more than a
    /// path without cycles could cost behaves like any other such total, so the product stays finite.
    pub fn saturating(mut inner: Boxed<'a>) -> Found<Tallied<'a>> {
        const LARGEST_GRAPH: usize = 1 << 20;
        let graph = Graph::explore(&mut *inner, LARGEST_GRAPH)?;
        let deadlines = graph.numbers().map(|number| graph.head(number).deadline).filter(|&deadline| deadline != NEVER);
        let dearest = |number| graph.links(number).map(|link| link.cost.saturating_abs()).max().unwrap_or(0);
        let size = graph
            .numbers()
            .map(dearest)
            .fold(deadlines.map(i64::saturating_abs).max().unwrap_or(0), i64::saturating_add);
        let is_whole = graph.is_whole();
        Ok(Tallied::new(inner, Tally::Cost(if is_whole { size.saturating_add(1) } else { NEVER })))
    }
}

impl Source for Tallied<'_> {
    fn words(&self) -> Words {
        Words::whole(self.inner.words().width + 1)
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        let (starts, width) = (self.inner.starts()?, self.inner.words().width);
        Ok(starts.chunks_exact(width).flat_map(|start| start.iter().copied().chain([0])).collect())
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        let width = self.inner.words().width;
        self.states.clear();
        states.chunks_exact(width + 1).for_each(|state| self.states.extend_from_slice(&state[..width]));
        self.inner.expand(&self.states, &mut self.batch)?;
        batch.clear();
        for (index, (state, head)) in states.chunks_exact(width + 1).zip(&self.batch.heads).enumerate() {
            let total = state[width] as i64;
            let (is_late, deadline) = match self.tally {
                Tally::Moves(most) => (total > most, head.deadline),
                Tally::Cost(_) => (head.is_late(total), NEVER),
            };
            if is_late {
                batch.close(Head { status: Status::Late, ..Head::OPEN });
                continue;
            }
            for edge in self.batch.edges(index, width) {
                let next = match self.tally {
                    Tally::Moves(_) => total + 1,
                    Tally::Cost(size) if total.saturating_abs() >= size => total,
                    Tally::Cost(size) => add(total, edge.cost())?.clamp(-size, size),
                };
                batch.words.extend(edge.to().iter().copied().chain([next as u64, edge.cost() as u64, edge.note()]));
            }
            batch.close(Head { deadline, ..*head });
        }
        Ok(())
    }
}

/// The moves that keep to the least costs. Pruned to those that lead to a goal, this is `optimal`.
pub struct Tight<'a> {
    pub inner: &'a mut dyn Source,
    pub labels: Labels,
    /// Whether a state that costs more than the best goal can be left out.
    pub costs_rise: bool,
}

impl Source for Tight<'_> {
    fn words(&self) -> Words {
        self.inner.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        let (starts, width) = (self.inner.starts()?, self.words().width);
        let kept = starts.chunks_exact(width).filter(|start| self.labels.best != NEVER && self.labels.cost(start) == 0);
        Ok(kept.flatten().copied().collect())
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        let (width, best, mut all) = (self.words().width, self.labels.best, Batch::default());
        self.inner.expand(states, &mut all)?;
        batch.clear();
        for (index, (state, head)) in states.chunks_exact(width).zip(&all.heads).enumerate() {
            let cost = self.labels.cost(state);
            if head.is_late(cost) || (head.status == Status::Goal && cost.checked_add(head.pays) != Some(best)) {
                batch.close(Head::OPEN);
                continue;
            }
            for edge in all.edges(index, width) {
                let reached = cost.saturating_add(edge.cost());
                if reached != NEVER && self.labels.cost(edge.to()) == reached && !(self.costs_rise && reached > best) {
                    batch.words.extend_from_slice(edge.0);
                }
            }
            batch.close(Head { deadline: NEVER, ..*head });
        }
        Ok(())
    }
}

/// A space entered midway: the one start is `place`, and every deadline is nearer by `spent`.
pub struct Resumed<'a> {
    pub inner: &'a mut dyn Source,
    pub place: &'a [u64],
    pub spent: i64,
}

impl Source for Resumed<'_> {
    fn words(&self) -> Words {
        self.inner.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        Ok(self.place.to_vec())
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        self.inner.expand(states, batch)?;
        for head in batch.heads.iter_mut().filter(|head| head.deadline != NEVER) {
            head.deadline = head.deadline.saturating_sub(self.spent);
        }
        Ok(())
    }
}

/// A space that ends after so many expansions.
pub struct Rationed<'a> {
    pub inner: &'a mut dyn Source,
    pub left: usize,
    pub has_run_out: bool,
}

impl Source for Rationed<'_> {
    fn words(&self) -> Words {
        self.inner.words()
    }

    fn starts(&mut self) -> Found<Vec<u64>> {
        self.inner.starts()
    }

    fn expand(&mut self, states: &[u64], batch: &mut Batch) -> Found<()> {
        let width = self.words().width;
        let allowed = self.left.min(states.len() / width);
        self.left -= allowed;
        self.inner.expand(&states[..allowed * width], batch)?;
        for _ in allowed..states.len() / width {
            self.has_run_out = true;
            batch.close(Head { status: Status::Late, ..Head::OPEN });
        }
        Ok(())
    }
}
