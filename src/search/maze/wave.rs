//! The cells of a maze that were entered together, and are to be left together.

use super::OPEN;

/// An entry is a cell, under the number of the step that entered it.
pub const CELL_BITS: u32 = 28;
pub const MOST_STEPS: usize = 15;

/// What a search does with a cell that it has reached.
pub enum Onward {
    Spread,
    Leave,
    Stop,
}

pub struct Arrival<'a> {
    pub number: usize,
    pub cost: i64,
    /// Its class, which the search no longer needs.
    pub cell: &'a mut u8,
    /// Which step entered it, from 1, or 0 for a start.
    pub step: u8,
}

pub struct Wave {
    /// Those before `head` are done with, and are dropped when room is needed.
    entries: Vec<u32>,
    head: usize,
    dropped: usize,
}

pub fn number_of(entry: u32) -> usize {
    (entry % (1 << CELL_BITS)) as usize
}

impl Wave {
    pub fn new(starts: Vec<u32>) -> Wave {
        Wave { entries: starts, head: 0, dropped: 0 }
    }

    #[inline]
    pub fn waiting(&self) -> &[u32] {
        &self.entries[self.head..]
    }

    /// How many cells it has left.
    pub fn seen(&self) -> usize {
        self.dropped + self.head
    }

    #[cold]
    fn make_room(&mut self, more: usize) {
        self.entries.drain(..self.head);
        self.dropped += std::mem::take(&mut self.head);
        self.entries.reserve(2 * more + 200);
    }

    /// Visits the waiting cells, and replaces them by their open neighbours. Gives the cell at which `visit` stops.
    #[inline(always)]
    pub fn advance(
        &mut self,
        cells: &mut [u8],
        steps: &[isize],
        cost: i64,
        mut visit: impl FnMut(Arrival) -> Onward,
    ) -> Option<usize> {
        let most = (self.entries.len() - self.head) * steps.len();
        if self.entries.capacity() - self.entries.len() < most {
            self.make_room(most);
        }
        let assert_inside = super::margin_test(cells.len(), steps);
        let (end, entries) = (self.entries.len(), self.entries.as_mut_ptr());
        let mut tail = end;
        for at in self.head..end {
            // SAFETY: `at` is below the length.
            let entry = unsafe { entries.add(at).read() };
            let number = number_of(entry);
            assert_inside(number);
            // SAFETY: the assertion keeps `number` among the cells.
            let cell = unsafe { cells.get_unchecked_mut(number) };
            match visit(Arrival { number, cost, cell, step: (entry >> CELL_BITS) as u8 }) {
                Onward::Spread => {}
                Onward::Leave => continue,
                Onward::Stop => return Some(number),
            }
            for (&step, which) in steps.iter().zip(1u32..) {
                let next = number.wrapping_add_signed(step);
                // SAFETY: the assertion keeps `next` among the cells, and there is room for every step.
                let cell = unsafe {
                    entries.add(tail).write(next as u32 + (which << CELL_BITS));
                    cells.get_unchecked_mut(next)
                };
                // Without a branch, which no processor could predict.
                tail += usize::from(*cell / OPEN);
                *cell %= OPEN;
            }
        }
        // SAFETY: the entries up to `tail` have just been written.
        unsafe { self.entries.set_len(tail) };
        self.head = end;
        None
    }

    /// Moves some of the waiting entries to the end of `aside`.
    #[inline(always)]
    pub fn set_aside(&mut self, aside: &mut Vec<u32>, test: impl Fn(usize) -> bool) {
        let (waiting, mut kept, mut moved) = (&mut self.entries[self.head..], 0, aside.len());
        aside.reserve(waiting.len());
        for at in 0..waiting.len() {
            let entry = waiting[at];
            // SAFETY: `kept` is at most `at`, and `aside` has room for all.
            unsafe { (*waiting.get_unchecked_mut(kept) = entry, aside.as_mut_ptr().add(moved).write(entry)) };
            let moves = usize::from(test(number_of(entry)));
            (kept, moved) = (kept + 1 - moves, moved + moves);
        }
        // SAFETY: the entries up to `moved` have just been written.
        unsafe { aside.set_len(moved) };
        self.entries.truncate(self.head + kept);
    }

    /// Hands over each waiting entry, with its cell.
    #[inline(always)]
    pub fn drain(&mut self, mut take: impl FnMut(usize, u32)) {
        self.entries.drain(self.head..).for_each(|entry| take(number_of(entry), entry));
    }

    #[inline(always)]
    pub fn join(&mut self, more: &mut Vec<u32>) {
        if !more.is_empty() {
            self.entries.append(more);
        }
    }
}
