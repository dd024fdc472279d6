//! Small blocks that a thread has freed, kept for it to take again. A short case makes and drops dozens of values, and
//! the system allocator would take a seventh of its time.

use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::null_mut;

/// Sizes are rounded up to a multiple of this, which is also the alignment of every block that is kept.
const STEP: usize = 16;
const SIZES: usize = 64;
const MOST_OF_A_SIZE: usize = 16;

/// The start of a block that is kept.
#[derive(Clone, Copy)]
struct Link {
    next: *mut Link,
    /// How many blocks there are from this one on.
    count: usize,
}

thread_local! {
    static SHELVES: [Cell<*mut Link>; SIZES] = const { [const { Cell::new(null_mut()) }; SIZES] };
}

#[inline]
fn shelf_for(layout: Layout) -> Option<usize> {
    let shelf = layout.size().wrapping_sub(1) / STEP;
    (shelf < SIZES && layout.align() <= STEP).then_some(shelf)
}

pub fn suits(layout: Layout) -> bool {
    shelf_for(layout).is_some()
}

/// What to ask the system for, so that the block suits every layout of its shelf.
#[inline]
pub fn rounded(layout: Layout) -> Layout {
    shelf_for(layout).and_then(|shelf| Layout::from_size_align(STEP * (shelf + 1), STEP).ok()).unwrap_or(layout)
}

#[inline]
pub fn take(layout: Layout) -> Option<*mut u8> {
    let shelf = shelf_for(layout)?;
    SHELVES.with(|shelves| {
        let block = shelves[shelf].get();
        // SAFETY: a shelf is empty or leads to a block that `keep` has written and nothing else refers to.
        shelves[shelf].set(unsafe { block.as_ref() }?.next);
        Some(block.cast())
    })
}

/// Gives whether there was room for the block.
///
/// # Safety
/// The block must have been allocated as [`rounded`] says, and be of no further use.
#[inline]
pub unsafe fn keep(block: *mut u8, layout: Layout) -> bool {
    let Some(shelf) = shelf_for(layout) else { return false };
    SHELVES.with(|shelves| {
        let next = shelves[shelf].get();
        // SAFETY: as in `take`.
        let count = unsafe { next.as_ref() }.map_or(0, |next| next.count) + 1;
        if count <= MOST_OF_A_SIZE {
            // SAFETY: a rounded block is large and aligned enough for a link.
            unsafe { block.cast::<Link>().write(Link { next, count }) };
            shelves[shelf].set(block.cast());
        }
        count <= MOST_OF_A_SIZE
    })
}

/// Takes every block off this thread's shelves, each with its layout.
pub fn take_all() -> impl Iterator<Item = (*mut u8, Layout)> {
    let layouts = (1..=SIZES).filter_map(|steps| Layout::from_size_align(STEP * steps, STEP).ok());
    layouts.flat_map(|layout| std::iter::from_fn(move || Some((take(layout)?, layout))))
}
