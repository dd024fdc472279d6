//! Tables indexed by the key, which are kept from one question to the next.

use super::{Choice, Found, Halt, Source, Trail};
use crate::limits;
use std::sync::{Arc, Mutex, MutexGuard};

/// The most key bits for which a table of marks is made.
pub const MARK_BITS: usize = 27;
/// An entry of a flood has room to tell so many choices apart.
pub const TAGS: usize = 1 << (32 - MARK_BITS);

/// Tables that are kept between questions, all zero.
#[derive(Default)]
pub struct Spare(Mutex<Tables>);

#[derive(Default)]
pub(super) struct Tables {
    marked: Vec<Marked>,
    table: Vec<u64>,
    /// Whether the latest sweep reached few of its keys.
    pub was_sparse: bool,
    pub ring: Vec<Vec<u32>>,
}

/// The states that a search marked, with their costs.
#[derive(Default)]
pub struct Marked {
    /// One more than the cost in steps, or 0.
    pub marks: Vec<u32>,
    /// The low half of each entry is a marked key. Left empty by a large search that needs no route.
    pub queue: Vec<u64>,
    pub count: usize,
    pub(super) is_listed: bool,
}

impl Spare {
    /// Never held during a search, in which dropping an old answer may give its table back.
    pub(super) fn tables(&self) -> MutexGuard<'_, Tables> {
        limits::lock(&self.0)
    }

    pub(super) fn take(&self, source: &dyn Source) -> Found<Marked> {
        let words = source.words();
        if words.width > 1 { Err(Halt::Declined) } else { self.take_with(words.key_bits) }
    }

    fn take_with(&self, bits: usize) -> Found<Marked> {
        if bits > MARK_BITS {
            return Err(Halt::Declined);
        }
        let Marked { mut marks, queue, .. } = self.tables().marked.pop().unwrap_or_default();
        if marks.len() < 1 << bits {
            drop(marks);
            marks = limits::filled(0, 1 << bits).map_err(|_| Halt::Declined)?;
        }
        Ok(Marked { marks, queue, count: 0, is_listed: true })
    }

    pub(super) fn swap_table(&self, table: Vec<u64>) -> Vec<u64> {
        std::mem::replace(&mut self.tables().table, table)
    }

    /// Empty marks, for a search that does not list what it marks.
    pub fn take_unlisted(&self, bits: usize) -> Found<Marked> {
        Ok(Marked { is_listed: false, ..self.take_with(bits)? })
    }

    pub fn give_back(&self, mut marked: Marked) {
        if marked.is_listed && marked.queue.len() * 16 < marked.marks.len() {
            marked.queue.iter().for_each(|&entry| marked.marks[entry as u32 as usize] = 0);
        } else {
            clear(&mut marked.marks);
        }
        marked.queue.clear();
        self.tables().marked.truncate(2);
        self.tables().marked.push(marked);
    }
}

/// Reading a page that was never written costs no memory, but writing it would.
pub(super) fn clear(marks: &mut [u32]) {
    marks
        .chunks_mut(1024)
        .filter(|page| page.iter().fold(0, |all, mark| all | mark) != 0)
        .for_each(|page| page.fill(0));
}

impl Marked {
    /// Notes that nothing was marked, which spares clearing it.
    pub fn untouched(self) -> Marked {
        Marked { is_listed: true, ..self }
    }

    /// The path to the entry at `last`, where every move costs `step`.
    pub fn trail(&self, last: usize, step: i64, choices: Option<Arc<[Choice]>>) -> Trail {
        let moves = self.marks[self.queue[last] as u32 as usize] as usize - 1;
        let (mut states, mut tags, mut at) = (vec![0; moves + 1], vec![0; moves + 1], last);
        for (state, tag) in states.iter_mut().zip(&mut tags).rev() {
            let entry = self.queue[at];
            (*state, *tag, at) = (
                u64::from(entry as u32),
                (entry >> (32 + MARK_BITS)) as u32,
                (entry >> 32) as usize % (1 << MARK_BITS),
            );
        }
        tags.remove(0);
        let choices = choices.filter(|choices| choices.len() < TAGS).map(|choices| (choices, tags));
        Trail { cost: moves as i64 * step, width: 1, states, steps: vec![(step, 0); moves], choices }
    }

    pub fn keys(&self) -> Box<dyn Iterator<Item = u32> + '_> {
        if self.is_listed {
            Box::new(self.queue.iter().map(|&entry| entry as u32))
        } else {
            Box::new((0..self.marks.len() as u32).filter(|&key| self.marks[key as usize] != 0))
        }
    }

    /// Counts each key once, although buckets list it again each time that it is improved.
    pub fn recounted(mut self) -> Marked {
        self.queue.retain(|&entry| u64::from(self.marks[entry as u32 as usize]) == (entry >> 32) + 1);
        self.count = self.keys().count();
        self
    }

    pub(super) fn forget_before(&mut self, next: &mut u64) {
        self.count += *next as usize;
        self.queue.drain(..std::mem::take(next) as usize);
        self.is_listed = false;
    }
}
