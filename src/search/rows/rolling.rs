//! Fills short rows for many places, taking the places in the order of their keys and keeping no steps.
//!
//! Sound when every step leads to a later key, once the bits of falling variables are flipped. It declines at one that
//! does not, at an amount that leaves the row, and where rows turn out to be nearly empty.

use super::{NOTHING, hull};
use crate::limits;
use crate::search::cells::{Cell, is_narrow, joining};
use crate::search::sweep::reach;
use crate::search::{BATCH, Batch, Edge, Found, Halt, Pulse, Source, Status, Sum, add_counts};

/// Cells are taken so many at a time, whether or not they are all wanted.
const CHUNK: usize = 8;
const NO_ROW: u32 = 0;
/// One row in so many is sampled. They are judged once a quarter of the places are done, or rows have `MANY_CELLS`.
const SAMPLING: usize = 15;
const MANY_CELLS: usize = 1 << 22;
/// A row pays if it holds so many states, and one more for every `SPARSEST` cells.
const FEWEST_STATES: usize = 4;
const SPARSEST: usize = 128;

/// What an edge does to the amounts from `low` to `high`.
pub struct Shift {
    pub low: i64,
    pub high: i64,
    pub by: i64,
    /// Such an edge stands for the goal. It comes before the moves, and costs what the goal pays.
    pub is_ending: bool,
}

pub struct Rolling<F> {
    /// Each place with its amount.
    pub starts: Vec<(u64, i64)>,
    /// The amounts that a row has cells for.
    pub amounts: (i64, i64),
    pub flips: u64,
    pub sum: Sum,
    /// Neither a move nor an ending costs more than this, either way.
    pub dearest: i64,
    /// Whether a path may end in any state, and go on from it too.
    pub ends_anywhere: bool,
    /// Whether to go on even where rows do not pay.
    pub is_eager: bool,
    pub shift_of: F,
}

/// The rows of the places that wait. Each cell outside its row's span is empty.
struct Rows<T> {
    /// A row is so long, with a margin at each end.
    stride: usize,
    cells: Vec<T>,
    spans: Vec<(i64, i64)>,
    free: Vec<u32>,
    by_place: Vec<u32>,
    empty: T,
}

impl<T: Cell> Rows<T> {
    #[inline(always)]
    fn of(&mut self, place: u64) -> Found<usize> {
        if self.by_place[place as usize] == NO_ROW {
            self.by_place[place as usize] = self.free.pop().map_or_else(|| self.add_row(), Ok)?;
        }
        Ok(self.by_place[place as usize] as usize)
    }

    #[cold]
    fn add_row(&mut self) -> Found<u32> {
        limits::reserve(&mut self.cells, self.stride).map_err(|_| Halt::Declined)?;
        self.cells.resize(self.cells.len() + self.stride, self.empty);
        self.spans.push(NOTHING);
        Ok(self.spans.len() as u32 - 1)
    }

    fn within(&mut self, row: usize, (low, high): (i64, i64)) -> &mut [T] {
        if low > high { &mut [] } else { &mut self.cells[row * self.stride..][low as usize..=high as usize] }
    }

    /// Joins the cells of a span into another row, `by` further along.
    #[inline(always)]
    fn take_step(&mut self, [from, to]: [usize; 2], (low, high): (i64, i64), by: i64, join: impl Fn(T, T) -> T) {
        self.spans[to] = hull(self.spans[to], (low + by, high + by));
        // Whole chunks of the target, so that each step can read what the last one has just written.
        let (skipped, count) = ((low + by) as usize % CHUNK, (high - low + 1) as usize);
        let length = (skipped + count).next_multiple_of(CHUNK);
        let [source, target] = [(from, low), (to, low + by)].map(|(row, first)| {
            let start = row * self.stride + first as usize - skipped;
            start..start + length
        });
        let [source, target] = self.cells.get_disjoint_mut([source, target]).expect("rows differ, and have margins");
        let (first, end, empty) = (T::of(skipped as i64), T::of((skipped + count) as i64), self.empty);
        let mut indices: [T; CHUNK] = std::array::from_fn(|lane| T::of(lane as i64));
        for (old, source) in target.as_chunks_mut::<CHUNK>().0.iter_mut().zip(source.as_chunks::<CHUNK>().0) {
            let (mut new, source) = (*old, *source);
            for lane in 0..CHUNK {
                let is_wanted = (first <= indices[lane]) & (indices[lane] < end);
                new[lane] = join(new[lane], std::hint::select_unpredictable(is_wanted, source[lane], empty));
                indices[lane] = indices[lane] + T::of(CHUNK as i64);
            }
            *old = new;
        }
    }
}

impl<F: Fn(Edge) -> Shift> Rolling<F> {
    /// The number of paths to an ending, or the best cost of one.
    pub fn solve(&self, source: &mut dyn Source) -> Found<Option<i64>> {
        let places: Vec<u64> = self.starts.iter().map(|start| start.0).collect();
        let reached = reach(source, &places, self.flips, None)?.0;
        let count: usize = reached.iter().map(|word| word.count_ones() as usize).sum();
        let largest = match self.sum {
            Sum::Count(modulus) if modulus != 1 && modulus < <i64 as Cell>::FAR as u64 => i64::MAX,
            Sum::Least | Sum::Most if let largest @ ..super::HUGE = (count as i64 + 1).saturating_mul(self.dearest) => {
                largest
            }
            _ => return Err(Halt::Declined),
        };
        if is_narrow(self.sum, largest) {
            fill::<i32, F>(self, source, reached, count)
        } else {
            fill::<i64, F>(self, source, reached, count)
        }
    }

    /// `total`, with the paths that end in some cells.
    fn ended<T: Cell>(&self, total: Option<i64>, cells: &[T], pays: i64) -> Found<Option<i64>> {
        let cells = cells.iter().map(|&cell| cell.into());
        Ok(match self.sum {
            Sum::Count(0) if cells.clone().any(|count| count >= T::FAR) => return Err(Halt::Declined),
            Sum::Count(modulus) => total.map(|total| cells.fold(total, |all, count| add_counts(all, count, modulus))),
            _ => cells.min().filter(|&cost| cost < T::FAR).map(|cost| cost + pays).into_iter().chain(total).min(),
        })
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2"))]
fn fill<T: Cell, F: Fn(Edge) -> Shift>(
    plan: &Rolling<F>,
    source: &mut dyn Source,
    reached: Vec<u64>,
    count: usize,
) -> Found<Option<i64>> {
    let (sign, empty, start, mut total) = match plan.sum {
        Sum::Count(_) => (0, 0, 1, Some(0)),
        sum => (if sum == Sum::Most { -1 } else { 1 }, T::FAR, 0, None),
    };
    let origin = plan.amounts.0 - CHUNK as i64;
    let last = plan.amounts.1 - origin;
    let (stride, by_place) = ((last as usize).next_multiple_of(CHUNK) + 2 * CHUNK, 64 * reached.len());
    let by_place = limits::filled(NO_ROW, by_place).map_err(|_| Halt::Declined)?;
    let mut rows = Rows { stride, cells: vec![], spans: vec![], free: vec![], by_place, empty: T::of(empty) };
    rows.add_row()?;
    for &(place, amount) in &plan.starts {
        let (row, span) = (rows.of(place)?, (amount - origin, amount - origin));
        rows.within(row, span).fill(T::of(start));
        rows.spans[row] = hull(rows.spans[row], span);
    }
    let (mut places, mut batch, mut pulse, mut work) = (Vec::new(), Batch::default(), Pulse::default(), 0);
    let (mut taken, mut sampled_states) = (0, 0);
    for (at, mut word) in reached.iter().copied().enumerate() {
        while word != 0 {
            places.push((64 * at as u64 + u64::from(word.trailing_zeros())) ^ plan.flips);
            word &= word - 1;
        }
        if places.len() < BATCH && at + 1 < reached.len() {
            continue;
        }
        let is_sparse = sampled_states < taken / SAMPLING * (FEWEST_STATES + stride / SPARSEST);
        if is_sparse && !plan.is_eager && (4 * work > count || rows.cells.len() > MANY_CELLS) {
            return Err(Halt::Declined);
        }
        work += places.len();
        pulse.beat(places.len() * stride, sampled_states * SAMPLING, 0)?;
        source.expand(&places, &mut batch)?;
        for (index, place) in places.drain(..).enumerate() {
            let (from, head) = (rows.by_place[place as usize] as usize, batch.heads[index]);
            if from == NO_ROW as usize {
                continue;
            }
            let used = std::mem::replace(&mut rows.spans[from], NOTHING);
            taken += 1;
            if taken % SAMPLING == 0 {
                sampled_states += rows.within(from, used).iter().filter(|&&cell| cell != T::of(empty)).count();
            }
            match head.status {
                Status::Open if !plan.ends_anywhere => {}
                Status::Open | Status::Goal => total = plan.ended(total, rows.within(from, used), sign * head.pays)?,
                _ => return Err(Halt::Declined),
            }
            for edge in batch.edges(index, 1) {
                let (shift, cost) = ((plan.shift_of)(edge), sign * edge.cost());
                let (low, high) = (used.0.max(shift.low - origin), used.1.min(shift.high - origin));
                if low > high {
                    continue;
                }
                if shift.is_ending {
                    total = plan.ended(total, rows.within(from, (low, high)), cost)?;
                    rows.within(from, (low, high)).fill(T::of(empty));
                    continue;
                }
                let is_onward = edge.to()[0] ^ plan.flips > place ^ plan.flips;
                if !is_onward || low + shift.by < CHUNK as i64 || high + shift.by > last {
                    return Err(Halt::Declined);
                }
                let to = rows.of(edge.to()[0])?;
                joining!(plan.sum, cost, T::FAR - 1, |join| rows.take_step([from, to], (low, high), shift.by, join));
            }
            rows.within(from, used).fill(T::of(empty));
            rows.free.push(from as u32);
        }
    }
    Ok(if sign == 0 { total } else { total.map(|total| sign * total) })
}
