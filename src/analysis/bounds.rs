//! What is known of a value: an interval for each number in it.

use crate::library::Op;
use crate::value::domain::Domain;
use crate::value::{Groups, List, Map, Set, Value};
use std::sync::Arc;

/// Both ends are included. Arithmetic saturates, which is sound because overflow is an error.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: i64,
    pub high: i64,
}

impl Interval {
    pub const ALL: Interval = Interval::new(i64::MIN, i64::MAX);
    pub const NATURAL: Interval = Interval::new(0, i64::MAX);
    pub const BIT: Interval = Interval::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Interval {
        Interval { low, high }
    }

    pub const fn point(n: i64) -> Interval {
        Interval::new(n, n)
    }

    pub fn single(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn hull(self, other: Interval) -> Interval {
        Interval::new(self.low.min(other.low), self.high.max(other.high))
    }

    pub fn meet(self, other: Interval) -> Option<Interval> {
        Some(Interval::new(self.low.max(other.low), self.high.min(other.high))).filter(|both| both.low <= both.high)
    }

    pub fn covers(self, other: Interval) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    /// How many numbers it holds, saturating.
    pub fn size(self) -> usize {
        (self.high.abs_diff(self.low) as usize).saturating_add(1)
    }

    /// Covers `other` too, and can grow only a few more times.
    pub fn widened(self, other: Interval) -> Interval {
        let low = if other.low >= self.low {
            self.low
        } else if other.low >= 0 {
            0
        } else {
            i64::MIN
        };
        let high = if other.high <= self.high {
            self.high
        } else if other.high <= 1 {
            1
        } else {
            i64::MAX
        };
        Interval::new(low, high)
    }

    /// The results of a function that is monotone in each argument, and whether they all fit in an int.
    pub fn corners(self, other: Interval, f: impl Fn(i128, i128) -> i128) -> (Interval, bool) {
        let results = [self.low, self.high].map(|a| [other.low, other.high].map(|b| f(a.into(), b.into())));
        let (low, high) =
            results.as_flattened().iter().fold((i128::MAX, i128::MIN), |(low, high), &n| (low.min(n), high.max(n)));
        let clamp = |n: i128| n.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        (Interval::new(clamp(low), clamp(high)), i64::try_from(low).is_ok() && i64::try_from(high).is_ok())
    }

    /// The results of an operator on ints. A unary one ignores `b`.
    pub fn apply(self, op: Op, b: Interval) -> Interval {
        let (a, natural) = (self, self.low >= 0 && b.low >= 0);
        match op {
            Op::Add => a.corners(b, |x, y| x + y).0,
            Op::Subtract => a.corners(b, |x, y| x - y).0,
            Op::Multiply => a.corners(b, |x, y| x * y).0,
            Op::Negate => a.corners(a, |x, _| -x).0,
            Op::Min => a.corners(b, i128::min).0,
            Op::Max => a.corners(b, i128::max).0,
            Op::Divide if b.low >= 0 => a.corners(b, |x, y| x.div_euclid(y.max(1))).0,
            Op::CeilDiv if b.low >= 0 => a.corners(b, |x, y| -(-x).div_euclid(y.max(1))).0,
            Op::Modulo if b.low >= 0 => {
                Interval::new(0, (b.high.max(1) - 1).min(if natural { a.high } else { i64::MAX }))
            }
            Op::Abs => Interval::new(a.low.max(a.high.saturating_neg()).max(0), a.high.max(a.low.saturating_neg())),
            Op::Sign => Interval::new(a.low.signum(), a.high.signum()),
            Op::BitAnd if natural => Interval::new(0, a.high.min(b.high)),
            Op::BitAnd if a.low >= 0 || b.low >= 0 => Interval::new(0, if a.low >= 0 { a.high } else { b.high }),
            Op::BitOr | Op::BitXor if natural => Interval::new(0, i64::MAX >> ((a.high | b.high).leading_zeros() - 1)),
            Op::ShiftLeft => a.corners(b, |x, y| x << y.clamp(0, 63)).0,
            Op::ShiftRight => a.corners(b, |x, y| x >> y.clamp(0, 63)).0,
            Op::Power if a.low >= 1 && b.low >= 0 => a.corners(b, |x, y| x.saturating_pow(y.min(64) as u32)).0,
            Op::Power if a.low >= 0 || b.single().is_some_and(|n| n % 2 == 0) => Interval::NATURAL,
            Op::Popcount => Interval::new(0, 64),
            Op::Isqrt | Op::Gcd | Op::Lcm => Interval::NATURAL,
            _ => Interval::ALL,
        }
    }
}

#[derive(Clone)]
pub enum Bounds {
    /// No value, or only `none`.
    Nothing,
    /// A scalar, or a path by its cost.
    Number(Interval),
    Fields(Vec<Bounds>),
    /// A collection, by its elements.
    Each(Box<Bounds>),
    /// A collection that is summed up only if its elements matter.
    Unread(Value),
    Anything,
}

/// The summaries of large collections, kept while the same ones come up in question after question.
#[derive(Default)]
pub struct Summaries(Vec<(Value, Bounds)>);

impl Bounds {
    pub fn interval(&self) -> Interval {
        if let Bounds::Number(interval) = self { *interval } else { Interval::ALL }
    }

    pub fn field(&self, index: usize) -> Bounds {
        match self {
            Bounds::Fields(fields) => fields[index].clone(),
            Bounds::Nothing => Bounds::Nothing,
            _ => Bounds::Anything,
        }
    }

    pub fn of(value: &Value) -> Bounds {
        match value {
            Value::None => Bounds::Nothing,
            Value::Tuple(_) | Value::State(_) => Bounds::Fields(value.fields().iter().map(Bounds::of).collect()),
            Value::Path(path) => Bounds::Number(Interval::point(path.cost)),
            Value::List(_) | Value::Set(_) | Value::Map(_) | Value::Grid(_) => Bounds::Unread(value.clone()),
            _ => value.scalar().map_or(Bounds::Anything, |n| Bounds::Number(Interval::point(n))),
        }
    }
}

impl Summaries {
    pub fn element(&mut self, collection: &Bounds) -> Bounds {
        match collection {
            Bounds::Each(element) => (**element).clone(),
            Bounds::Nothing => Bounds::Nothing,
            Bounds::Unread(value) if value.size() < 64 => self.scan(value),
            Bounds::Unread(value) => {
                if let Some((_, known)) = self.0.iter().find(|(other, _)| other.is_surely(value)) {
                    return known.clone();
                }
                let found = self.scan(value);
                self.0.retain(|(kept, _)| is_shared(kept));
                self.0.truncate(15);
                self.0.insert(0, (value.clone(), found.clone()));
                found
            }
            _ => Bounds::Anything,
        }
    }

    fn scan(&mut self, collection: &Value) -> Bounds {
        let list = match collection {
            Value::List(list) => &**list,
            Value::Grid(grid) => &grid.cells,
            Value::Set(set) if let Set::Cells(cells) = &**set => {
                let axes = cells.extent.visible().iter();
                return Bounds::Fields(axes.map(|&size| Bounds::Number(Interval::new(0, size as i64))).collect());
            }
            Value::Map(map) if let Map::Groups(Groups { keys, whole, .. }) = &**map => {
                return Bounds::Fields([self.scan_list(keys), Bounds::Each(Box::new(self.scan_list(whole)))].into());
            }
            Value::Map(map) if let Map::Sorted(keys, values) = &**map => {
                return Bounds::Fields([keys, values].map(|list| self.scan_list(list)).into());
            }
            _ => return self.join_all(collection.iter()),
        };
        self.scan_list(list)
    }

    fn scan_list(&mut self, list: &List) -> Bounds {
        match list {
            List::Range(..) | List::Bytes(..) | List::Ints(_) | List::Shorts(_) => {
                list.ends().map_or(Bounds::Nothing, |(low, high)| Bounds::Number(Interval::new(low, high)))
            }
            List::Rows(flat, _) => Bounds::Each(Box::new(self.scan_list(flat))),
            List::Columns(columns) => Bounds::Fields(columns.iter().map(|column| self.scan_list(column)).collect()),
            _ => self.join_all(list.iter()),
        }
    }

    fn join_all(&mut self, values: impl Iterator<Item = Value>) -> Bounds {
        let mut all = Bounds::Nothing;
        values.for_each(|value| self.absorb(&mut all, &value));
        all
    }

    /// Joins a value in, with no allocation in the usual cases.
    fn absorb(&mut self, all: &mut Bounds, value: &Value) {
        match (&mut *all, value) {
            (Bounds::Number(interval), Value::Int(n)) => *interval = interval.hull(Interval::point(*n)),
            (Bounds::Fields(fields), Value::Tuple(parts)) => {
                fields.iter_mut().zip(parts.iter()).for_each(|(field, part)| self.absorb(field, part));
            }
            (Bounds::Each(element), Value::List(list))
                if !matches!(**list, List::Range(..) | List::Bytes(..) | List::Ints(_)) =>
            {
                list.iter().for_each(|item| self.absorb(element, &item));
            }
            _ => *all = self.join(all, &Bounds::of(value)),
        }
    }

    pub fn join(&mut self, a: &Bounds, b: &Bounds) -> Bounds {
        match (a, b) {
            (Bounds::Nothing, other) | (other, Bounds::Nothing) => other.clone(),
            (Bounds::Number(a), Bounds::Number(b)) => Bounds::Number(a.hull(*b)),
            (Bounds::Fields(a), Bounds::Fields(b)) => {
                Bounds::Fields(a.iter().zip(b).map(|(a, b)| self.join(a, b)).collect())
            }
            (Bounds::Unread(x), Bounds::Unread(y)) if x.is_surely(y) => a.clone(),
            (Bounds::Each(_) | Bounds::Unread(_), Bounds::Each(_) | Bounds::Unread(_)) => {
                let (a, b) = (self.element(a), self.element(b));
                Bounds::Each(Box::new(self.join(&a, &b)))
            }
            _ => Bounds::Anything,
        }
    }

    pub fn domain(&mut self, domain: &Domain<Bounds>) -> Bounds {
        match domain {
            Domain::Among(members, _) => self.element(members),
            Domain::Perm(members, _) => Bounds::Each(Box::new(self.element(members))),
            Domain::Set(element) | Domain::List { element, .. } | Domain::Grid { element, .. } => {
                Bounds::Each(Box::new(self.domain(element)))
            }
            Domain::Tuple(parts) => Bounds::Fields(parts.iter().map(|part| self.domain(part)).collect()),
            Domain::Optional(inner) => self.domain(inner),
            _ => Bounds::Anything,
        }
    }
}

/// Whether the program still holds the collection.
fn is_shared(value: &Value) -> bool {
    match value {
        Value::List(list) => Arc::strong_count(list) > 1,
        Value::Set(set) => Arc::strong_count(set) > 1,
        Value::Map(map) => Arc::strong_count(map) > 1,
        Value::Grid(grid) => Arc::strong_count(grid) > 1,
        _ => false,
    }
}
