//! A number for each of many neighbouring states, in a form that the processor works on several at a time.

use std::rc::Rc;

#[derive(Clone)]
pub enum Lanes {
    Same(i64),
    /// Those of `numbers` from `first` on. None is further from 0 than `largest`.
    Each {
        numbers: Rc<Vec<i64>>,
        first: usize,
        largest: u64,
    },
}

/// Lets one loop be compiled for each form of [`Lanes`].
pub trait Lane: Copy {
    fn part(self, places: std::ops::Range<usize>) -> Self;
    fn at(self, place: usize) -> i64;
}

impl Lane for i64 {
    #[inline(always)]
    fn part(self, _: std::ops::Range<usize>) -> i64 {
        self
    }

    #[inline(always)]
    fn at(self, _: usize) -> i64 {
        self
    }
}

impl Lane for &[i64] {
    #[inline(always)]
    fn part(self, places: std::ops::Range<usize>) -> Self {
        &self[places]
    }

    #[inline(always)]
    fn at(self, place: usize) -> i64 {
        self[place]
    }
}

/// Evaluates `$work` with each of the named [`Lanes`] as a [`Lane`].
macro_rules! opened {
    (; $work:expr) => { $work };
    ($name:ident $($more:ident)*; $work:expr) => {
        match $name {
            Lanes::Same(n) => { let $name = *n; opened!($($more)*; $work) }
            Lanes::Each { numbers, first, .. } => { let $name = &numbers[*first..]; opened!($($more)*; $work) }
        }
    };
}
pub(super) use opened;

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn joined<A: Lane, B: Lane, C: Lane, F: Fn(i64, i64, i64) -> i64>(count: usize, a: A, b: B, c: C, join: F) -> Vec<i64> {
    let (a, b, c, mut results) = (a.part(0..count), b.part(0..count), c.part(0..count), vec![0; count]);
    for (place, result) in results.iter_mut().enumerate() {
        *result = join(a.at(place), b.at(place), c.at(place));
    }
    results
}

impl Lanes {
    pub fn each(numbers: Vec<i64>, largest: u64) -> Lanes {
        Lanes::Each { numbers: Rc::new(numbers), first: 0, largest }
    }

    pub fn largest(&self) -> u64 {
        match self {
            Lanes::Same(n) => n.unsigned_abs(),
            Lanes::Each { largest, .. } => *largest,
        }
    }

    #[inline]
    pub fn at(&self, place: usize) -> i64 {
        match self {
            Lanes::Same(n) => *n,
            Lanes::Each { numbers, first, .. } => numbers[first + place],
        }
    }

    pub fn is(&self, wanted: i64) -> bool {
        matches!(self, Lanes::Same(n) if *n == wanted)
    }

    /// From the first to the last of `count` lanes that is true, if any is.
    pub fn span(&self, count: usize) -> Option<std::ops::Range<usize>> {
        match self {
            Lanes::Same(truth) => (*truth != 0).then_some(0..count),
            Lanes::Each { numbers, first, .. } => {
                let truths = &numbers[*first..][..count];
                Some(truths.iter().position(|&truth| truth != 0)?..truths.iter().rposition(|&truth| truth != 0)? + 1)
            }
        }
    }

    /// `join` of the first `count` pairs. No result may be further from 0 than `largest`.
    pub fn zip(&self, other: &Lanes, count: usize, largest: u64, join: impl Fn(i64, i64) -> i64) -> Lanes {
        match (self, other) {
            (Lanes::Same(a), Lanes::Same(b)) => Lanes::Same(join(*a, *b)),
            (a, b) => Lanes::each(opened!(a b; joined(count, a, b, 0, |a, b, _| join(a, b))), largest),
        }
    }

    /// `yes` where this is true, and `no` elsewhere.
    pub fn choose(&self, yes: &Lanes, no: &Lanes, count: usize) -> Lanes {
        let (test, largest) = (self, yes.largest().max(no.largest()));
        Lanes::each(
            opened!(test yes no; joined(count, test, yes, no, |test, yes, no| if test != 0 { yes } else { no })),
            largest,
        )
    }

    /// Where this is true, and `test` has the truth `wanted`.
    pub fn and(&self, test: &Lanes, wanted: bool, count: usize) -> Lanes {
        if self.is(1) && wanted { test.clone() } else { self.zip(test, count, 1, |a, b| a & (b ^ i64::from(!wanted))) }
    }
}
