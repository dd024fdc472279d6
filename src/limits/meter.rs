//! Counts the bytes that the process has allocated, and finds how many the machine offers.

use super::shelves;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

static ALLOCATED: AtomicIsize = AtomicIsize::new(0);

/// A thread reports once its own count has drifted this far, so that threads rarely share a cache line.
const DRIFT: isize = 1 << 18;
/// What the system allocator keeps beside each block.
const OVERHEAD: isize = 16;

/// A larger block of zeros may be a table of which little is touched, and huge pages would make all of it real.
const LARGEST_FULL: usize = 64 << 20;

thread_local! {
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}

/// The system allocator, with a count. Install it as the `#[global_allocator]` to have the memory limit
/// apply to the total in use; without it, the limit applies to each table separately.
pub struct Meter;

impl Meter {
    /// Suits the system allocator to a process that does nothing but solve. Call it before any thread starts.
    pub fn tune() {
        keep_freed(if address_space() < 8 << 30 { 4 << 20 } else { 32 << 20 });
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        if address_space() < 8 << 30 {
            // A thread's own heap reserves address space that the meter cannot see.
            // SAFETY: `mallopt` takes no pointers, and this setting accepts any positive value.
            unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
        }
    }
}

/// Leaves freed blocks of up to this size mapped, so that the next case need not fault them in again.
#[cfg_attr(not(all(target_os = "linux", target_env = "gnu")), expect(unused_variables))]
fn keep_freed(size: i32) {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [(libc::M_TOP_PAD, size), (libc::M_MMAP_THRESHOLD, size)] {
        // SAFETY: `mallopt` takes no pointers, and these settings accept any positive value.
        unsafe { libc::mallopt(setting, value) };
    }
}

/// Gives freed memory back to the system, now and from now on. The meter does not count it, but the system does.
pub fn be_thrifty() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    ONCE.call_once(|| keep_freed(1 << 18));
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: `malloc_trim` touches only memory that is free.
    unsafe {
        libc::malloc_trim(0)
    };
}

/// Asks for a large block to get huge pages, which spares it most page faults and many cache misses.
pub fn use_huge_pages(block: *const u8, size: usize) {
    #[cfg(target_os = "linux")]
    if size >= 1 << 19 && !block.is_null() {
        let before = block as usize % 4096;
        // SAFETY: this advice changes no byte, and is harmless wherever it is refused.
        unsafe { libc::madvise(block.wrapping_sub(before).cast_mut().cast(), before + size, libc::MADV_HUGEPAGE) };
    }
}

fn advised(block: *mut u8, size: usize) -> *mut u8 {
    use_huge_pages(block, size);
    block
}

fn count(bytes: isize) {
    let drift = UNREPORTED.get() + bytes;
    if drift.abs() < DRIFT {
        UNREPORTED.set(drift);
    } else {
        UNREPORTED.set(0);
        ALLOCATED.fetch_add(drift, Relaxed);
    }
}

#[inline(never)]
fn obtain(layout: Layout, is_zeroed: bool) -> *mut u8 {
    let layout = shelves::rounded(layout);
    count(layout.size() as isize + OVERHEAD);
    // SAFETY: an allocator is never asked for an empty block.
    let block = unsafe { if is_zeroed { System.alloc_zeroed(layout) } else { System.alloc(layout) } };
    advised(block, if is_zeroed && layout.size() > LARGEST_FULL { 0 } else { layout.size() })
}

/// # Safety
/// The block must come from [`obtain`] with this layout, or with one that is rounded alike.
#[inline(never)]
unsafe fn release(block: *mut u8, layout: Layout) {
    let layout = shelves::rounded(layout);
    count(-(layout.size() as isize) - OVERHEAD);
    // SAFETY: that is the layout that `System` was given.
    unsafe { System.dealloc(block, layout) }
}

/// For a thread that is about to end.
pub fn release_kept() {
    // SAFETY: only blocks from `obtain` are kept.
    shelves::take_all().for_each(|(block, layout)| unsafe { release(block, layout) });
}

// SAFETY: every block comes from `System` with its layout rounded up, and goes back with the same. In between it has
// one owner at a time. Counting neither allocates nor unwinds.
unsafe impl GlobalAlloc for Meter {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        shelves::take(layout).unwrap_or_else(|| obtain(layout, false))
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the block has room for the layout.
        let cleared = shelves::take(layout).inspect(|block| unsafe { block.write_bytes(0, layout.size()) });
        cleared.unwrap_or_else(|| obtain(layout, true))
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller had the block from this allocator, and is done with it.
        unsafe {
            if !shelves::keep(block, layout) {
                release(block, layout);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        // SAFETY: the caller vouches for the new size, and that the block is this allocator's and has this layout.
        unsafe {
            let wanted = Layout::from_size_align_unchecked(size, layout.align());
            if !shelves::suits(layout) && !shelves::suits(wanted) {
                count(size as isize - layout.size() as isize);
                return advised(System.realloc(block, layout, size), size);
            }
            let moved = self.alloc(wanted);
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

pub fn allocated() -> usize {
    ALLOCATED.load(Relaxed).max(0) as usize
}

/// Three quarters of what the machine, the container and `ulimit` leave to this process.
pub fn default_limit() -> usize {
    let Ok(mut system) = sysinfo::System::new() else { return (address_space() / 4 * 3) as usize };
    system.refresh_memory();
    let mut offered = Some(system.available_memory()).filter(|&bytes| bytes > 0).unwrap_or(u64::MAX);
    let mut mapped = 0;
    if let Ok(pid) = sysinfo::get_current_pid() {
        let memory = sysinfo::ProcessRefreshKind::nothing().with_memory();
        system.refresh_processes_specifics(sysinfo::ProcessesToUpdate::Some(&[pid]), false, memory);
        if let Some(process) = system.process(pid) {
            offered = offered.min(process.cgroup_limits().map_or(u64::MAX, |group| group.total_memory));
            mapped = process.virtual_memory().saturating_sub(allocated() as u64);
        }
    }
    (offered.min(address_space().saturating_sub(mapped)) / 4 * 3) as usize
}

/// The cap that `ulimit -v` or `-d` sets.
pub fn address_space() -> u64 {
    #[cfg(unix)]
    let caps = [rlimit::Resource::AS, rlimit::Resource::DATA].map(|cap| cap.get_soft().unwrap_or(u64::MAX));
    #[cfg(not(unix))]
    let caps = [u64::MAX; 2];
    caps[0].min(caps[1])
}
