//! A guess at the values that a variable with no bounded domain will take, from its start and the sizes that its space
//! mentions.
//!
//! It only decides the packing. A state that does not fit is a fault, and the question is then asked again.

use crate::ir::{Kind, Node, Space, Variable};
use crate::library::Op;
use crate::types::Type;
use crate::value::domain::Domain;
use crate::value::{CellSet, List, Set, Small, Value};

/// With a larger size in play, narrow fields would gain little.
const LARGEST: u64 = 1 << 28;
/// A larger collection may take far less room as a number.
const LONGEST_LIST: usize = 128;
const MOST_ELEMENTS: usize = 512;

fn size(value: &Value) -> u64 {
    match value {
        Value::Int(n) => n.unsigned_abs(),
        Value::Tuple(parts) => parts.iter().map(size).max().unwrap_or(0),
        Value::Grid(grid) => grid.extent.sizes.into_iter().max().unwrap_or(0) as u64,
        Value::List(list) => list.len() as u64,
        _ => 0,
    }
}

/// What the next guess goes by.
#[derive(Clone, Copy)]
pub struct Basis {
    largest_constant: u64,
    failures: u8,
    /// A bit for each ASCII char in the moves, or in a start so far.
    letters: u128,
}

/// What a guess at a collection went by.
#[derive(Clone, Copy)]
pub struct Grounds {
    failures: u8,
    largest: u64,
}

fn letters_in(value: &Value) -> u128 {
    match value {
        Value::Char(letter) => 1u128.checked_shl(*letter as u32).unwrap_or(0),
        Value::Tuple(parts) => parts.iter().fold(0, |all, part| all | letters_in(part)),
        Value::List(list)
            if let List::Bytes(Small::Char, letters) = &**list
                && letters.len() <= 2 * MOST_ELEMENTS =>
        {
            letters.iter().fold(0, |all, &letter| all | 1u128.checked_shl(letter.into()).unwrap_or(0))
        }
        Value::List(_) | Value::Grid(_) if value.size() <= 2 * MOST_ELEMENTS => {
            value.iter().fold(0, |all, element| all | letters_in(&element))
        }
        _ => 0,
    }
}

impl Basis {
    pub fn first(space: &Space) -> Basis {
        let (mut largest_constant, starts) = (0, space.variables.iter().map(|variable| &variable.start));
        for code in space.code().chain(starts) {
            code.walk(&mut |node| largest_constant = largest_constant.max(node.value().map_or(0, size)));
        }
        let mut letters = 0;
        space.moves.iter().for_each(|each| each.code.walk(&mut |node| letters |= node.value().map_or(0, letters_in)));
        Basis { largest_constant, failures: 0, letters }
    }

    /// One wider guess follows the first, and for a collection one more.
    pub fn after_failure(self, has_collection: bool) -> Option<Basis> {
        (self.failures < 1 + u8::from(has_collection)).then_some(Basis { failures: self.failures + 1, ..self })
    }

    fn largest(self, captures: &[Value]) -> Option<u64> {
        Some(captures.iter().map(size).fold(self.largest_constant, u64::max)).filter(|&size| size < LARGEST)
    }

    /// For an int.
    pub fn range(self, captures: &[Value]) -> Option<(i64, i64)> {
        let span = (self.largest(captures)? + 5).next_power_of_two().max(64) as i64;
        Some(match () {
            _ if self.failures > 0 => (-16 * span, 16 * span - 1),
            _ if is_reliable(captures) => (-2, span - 3),
            _ => (-span, 3 * span - 1),
        })
    }

    /// For a variable whose domain has a collection with no bounds.
    pub fn domain(
        &mut self,
        space: &Space,
        captures: &[Value],
        variable: &Variable,
        domain: &Domain,
        start: Value,
    ) -> Option<(Domain, Grounds)> {
        self.letters |= letters_in(&start);
        let is_appended = |node: &Node| {
            matches!(node.kind, Kind::Assign(slot, _) if slot == variable.slot)
                && node.updates_in_place() == Some(Op::Concat)
        };
        let grows = self.failures > 0 || space.code().any(|code| code.any(&mut |node| is_appended(node)));
        let grounds = Grounds { failures: self.failures, largest: self.largest(captures)? };
        let guess = Guess { basis: *self, captures, largest: grounds.largest as i64, grows };
        Some((guess.bounded(domain, &variable.ty, &[start])?, grounds))
    }

    /// Whether the grounds of an earlier guess hold for these inputs too. The shape of a grid may have counted as well.
    pub fn keeps_to(self, grounds: Grounds, captures: &[Value]) -> bool {
        let is_no_larger = self.largest(captures).is_some_and(|largest| largest <= grounds.largest);
        self.failures == grounds.failures && is_no_larger && !is_reliable(captures)
    }
}

/// A walk is likely to stay on its grid, or next to it.
pub fn is_reliable(captures: &[Value]) -> bool {
    captures.iter().any(|value| matches!(value, Value::Grid(_)))
}

/// Whether a domain has a collection, or the elements of one, with no bounds.
pub fn is_open(domain: &Domain, ty: &Type) -> bool {
    match domain {
        Domain::List { element, .. } | Domain::Grid { element, .. } | Domain::Set(element) => {
            let inner = ty.element().unwrap_or(Type::Never);
            (element.is_everything() && inner != Type::Bool) || is_open(element, &inner)
        }
        Domain::Tuple(parts) => parts.iter().zip(ty.fields()).any(|(part, ty)| is_open(part, ty)),
        Domain::All(_) => {
            let is_part_open = |part: &Type| is_open(&Domain::All(part.clone()), part);
            matches!(ty, Type::List(_) | Type::Grid(..) | Type::Set(_)) || ty.fields().iter().any(is_part_open)
        }
        _ => false,
    }
}

struct Guess<'a> {
    basis: Basis,

    captures: &'a [Value],
    largest: i64,
    /// Whether lists are likely to change their lengths.
    grows: bool,
}

fn ints(low: i64, high: i64) -> Domain {
    Domain::Among(List::Range(low, high).into(), Type::Int)
}

impl Guess<'_> {
    /// The domain with bounds wherever it lacks them, from the values that the start has there.
    fn bounded(&self, domain: &Domain, ty: &Type, samples: &[Value]) -> Option<Domain> {
        let inner = ty.element().unwrap_or(Type::Never);
        let element = match domain {
            Domain::List { element, .. } | Domain::Grid { element, .. } | Domain::Set(element) => (**element).clone(),
            _ => Domain::All(inner.clone()),
        };
        let elements = || {
            let count = samples.iter().map(Value::size).fold(0, usize::saturating_add);
            (count <= 2 * MOST_ELEMENTS).then(|| Vec::from_iter(samples.iter().flat_map(Value::iter)))
        };
        Some(match (domain, ty) {
            (Domain::Among(..) | Domain::Perm(..), _) | (_, Type::Bool) => domain.clone(),
            (_, Type::Int) => self.ints(samples)?,
            (_, Type::Char) => self.letters(samples).unwrap_or_else(|| domain.clone()),
            (_, Type::List(_)) => {
                let (given, elements) =
                    (if let Domain::List { length, .. } = domain { length.clone() } else { None }, elements()?);
                let element = Box::new(self.bounded(&element, &inner, &elements)?);
                let length = Some(given.or_else(|| self.length(samples, elements.len(), &element))?);
                Domain::List { length, element, separator: None }
            }
            (_, Type::Grid(..)) => {
                let sizes = samples.first()?.grid().extent.visible().iter().map(|&size| Value::Int(size as i64));
                Domain::Grid {
                    sizes: sizes.collect(),
                    element: Box::new(self.bounded(&element, &inner, &elements()?)?),
                }
            }
            (_, Type::Set(_)) if element.is_everything() => Domain::Set(Box::new(self.universe(&inner, &elements()?)?)),
            (_, Type::Tuple(_) | Type::Record(_)) => {
                let part = |(field, ty): (usize, &Type)| {
                    let own =
                        if let Domain::Tuple(parts) = domain { parts[field].clone() } else { Domain::All(ty.clone()) };
                    self.bounded(&own, ty, &Vec::from_iter(samples.iter().map(|sample| sample.fields()[field].clone())))
                };
                Domain::Tuple(ty.fields().iter().enumerate().map(part).collect::<Option<_>>()?)
            }
            _ => domain.clone(),
        })
    }

    /// First as few bits as may do, then a byte, and then many.
    fn ints(&self, samples: &[Value]) -> Option<Domain> {
        let (low, high) =
            samples.iter().fold((0, self.largest), |(low, high), n| (n.int().min(low), n.int().max(high)));
        let span = Some(high.max(low.saturating_neg()) as u64).filter(|&size| size < LARGEST)?;
        let span = (span + 1).next_power_of_two() as i64;
        Some(match self.basis.failures {
            0 if low == 0 && span <= 256 => ints(0, span - 1),
            0 | 1 if samples.iter().all(|n| (0..256).contains(&n.int())) => ints(0, 255),
            0 | 1 => ints(-2 * span, 2 * span - 1),
            _ => ints(-1024 * span, 1024 * span - 1),
        })
    }

    fn letters(&self, samples: &[Value]) -> Option<Domain> {
        let letters = (0..128u8).filter(|&letter| self.basis.letters >> letter & 1 == 1).collect::<Vec<_>>();
        let applies =
            self.basis.failures == 0 && !letters.is_empty() && samples.iter().all(|letter| letter.int() < 128);
        applies.then(|| Domain::Among(List::Bytes(Small::Char, letters).into(), Type::Char))
    }

    /// Of lists that have so many elements between them.
    fn length(&self, samples: &[Value], elements: usize, element: &Domain) -> Option<Value> {
        let first = samples.first().map_or(0, Value::size);
        if !self.grows && first > 0 && samples.iter().all(|sample| sample.size() == first) {
            return (first <= LONGEST_LIST).then_some(Value::Int(first as i64));
        }
        let bits =
            if let Domain::Among(members, _) = element { (members.size().max(2) - 1).ilog2() as usize + 1 } else { 8 };
        let most = match (samples.len(), self.basis.failures) {
            // One of several piles may come to hold all that they do.
            (2.., 0 | 1) => elements,
            (2.., _) => 2 * elements,
            (_, 0) if elements < 58 / bits => (58 / bits).min(self.largest.max(7) as usize).max(elements),
            (_, 0 | 1) => (elements + elements / 2).max(self.largest.clamp(15, 31) as usize),
            _ => LONGEST_LIST.max(elements),
        };
        (most <= LONGEST_LIST).then(|| List::Range(0, most as i64).into())
    }

    /// What a set is likely to be a subset of.
    fn universe(&self, ty: &Type, samples: &[Value]) -> Option<Domain> {
        if *ty == Type::Int {
            let high = samples.iter().map(Value::int).fold(self.largest, i64::max);
            let (low, high) =
                if self.basis.failures == 0 { (0, high) } else { (high.checked_mul(-2)?, high.checked_mul(2)?) };
            return (high.abs_diff(low) < MOST_ELEMENTS as u64).then(|| ints(low, high));
        }
        (self.basis.failures == 0).then_some(())?;
        if *ty == Type::Char {
            return Some(Domain::Among(List::packed(('A'..='z').map(Value::Char).collect()).into(), Type::Char));
        }
        let extent = self.captures.iter().find_map(|value| match value {
            Value::Grid(grid) if Some(grid.extent.rank) == ty.position_rank() => Some(grid.extent),
            _ => None,
        });
        let extent = extent.filter(|extent| extent.cells() <= MOST_ELEMENTS)?;
        Some(Domain::Among(Set::Cells(CellSet::new(extent, vec![1; extent.cells()])).into(), ty.clone()))
    }
}
