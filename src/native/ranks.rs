//! Finds a value in an ascending static list, in the quickest way that its form allows.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::numbers::{ONE, ZERO};
use super::statics::Id;
use super::tables::{SMALL_TABLE, bytes, image_of};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::types::Type;
use crate::value::{List, Value};
use cranelift_codegen::ir::condcodes::IntCC;

fn scalars(list: &List) -> impl Iterator<Item = i64> {
    list.iter().filter_map(|value| value.scalar())
}

fn hull(numbers: impl Iterator<Item = i64>) -> Option<Interval> {
    numbers.map(Interval::point).reduce(Interval::hull)
}

/// The bounds of each coordinate of some scalars or positions, if they fill enough of that box for a table of it.
fn bounding_box(members: &List, axes: usize) -> Option<Vec<Interval>> {
    let along = |axis| hull(members.iter().map(|member| coordinate(&member, axis))).unwrap_or(Interval::point(0));
    let sides: Vec<Interval> = (0..axes).map(along).collect();
    let volume = sides.iter().fold(1, |volume: usize, side| volume.saturating_mul(side.size()));
    (volume <= (64 * members.len()).clamp(SMALL_TABLE, 1 << 26)).then_some(sides)
}

fn coordinate(member: &Value, axis: usize) -> i64 {
    member.scalar().unwrap_or_else(|| member.fields()[axis].int())
}

impl Compiler<'_> {
    /// A value's place in an ascending static list, and whether it is there at all.
    pub fn locate(&mut self, universe: Id, value: &Val, ty: &Type) -> Flow<(Num, Num)> {
        let place = |value: &Value, universe: &Value| {
            Some(Value::Int(universe.list().rank(value).map_or(-1, |rank| rank as i64)))
        };
        let is_plain = !matches!(ty, Type::Optional(_));
        let rank = match value {
            Val::Pick(table, index) if *table == universe => return Ok((*index, ONE)),
            _ if *ty == Type::Int && self.is_range(universe) => {
                let (n, (first, count)) = (self.num(value, ty)?, self.range_parts(universe));
                let index = self.minus(n, first);
                return Ok((index, self.compare(IntCC::UnsignedLessThan, index, count)));
            }
            _ if let Some(id) = self.as_static(value, ty) => {
                let rank = self.derived("rank", &[id, universe], move |from| place(&from[0], &from[1]))?;
                self.static_word(rank, 0, Interval::new(-1, LENGTHS.high))
            }
            Val::Pick(table, index) if !ty.is_scalar() || self.statics.values[*table].size() <= SMALL_TABLE => {
                let ranks = self.derived("ranks", &[*table, universe], |from| {
                    let rank = from[1].list().ranker(from[0].size());
                    image_of(from[0].list(), |entry| Some(Value::Int(rank(&entry).map_or(-1, |rank| rank as i64))))
                })?;
                self.statics.set_root(ranks, *table);
                self.entry(ranks, *index)?
            }
            Val::Cell(cell) if is_plain => self.cell_rank(universe, cell)?,
            Val::Tuple(parts) if is_plain && parts.len() == 1 => {
                let inner = self.image("field 0", universe, &[], |entry, _| entry.fields().first().cloned())?;
                return self.locate(inner, &parts[0], &ty.fields()[0]);
            }
            _ if is_plain && let Some(rank) = self.rank_in_box(universe, value, ty)? => rank,
            _ if let Some((table, index)) = self.as_pick(value, ty)?
                && !ty.is_scalar() =>
            {
                return self.locate(universe, &Val::Pick(table, index), ty);
            }
            _ if let Some(rank) = self.rank_by_hash(universe, value, ty)? => rank,
            _ => {
                let inputs = [(value, ty), (&Val::Static(universe), &Type::Never)];
                let rank = self.call_out("a search of a set or map", &inputs, &Type::Int, move |values, _| {
                    place(&values[0], &values[1])
                })?;
                self.num(&rank, &Type::Int)?
            }
        };
        Ok((rank, self.compare(IntCC::SignedGreaterThanOrEqual, rank, ZERO)))
    }

    /// `place`, once it is known to be a place in `table`.
    pub fn placed(&mut self, table: Id, place: Num) -> Num {
        let size = self.size_of(table).range.high;
        place.within(Interval::new(
            0,
            if size > 0 {
                size - 1
            } else if size == 0 {
                0
            } else {
                i64::MAX
            },
        ))
    }

    /// The rank of a scalar or a position, or -1, by a table of the box round the universe.
    fn rank_in_box(&mut self, universe: Id, value: &Val, ty: &Type) -> Flow<Option<Num>> {
        let parts = match ty.fields() {
            _ if ty.is_scalar() => vec![value.clone()],
            fields if !fields.is_empty() && fields.iter().all(Type::is_scalar) => self.parts(value, ty)?,
            _ => return Ok(None),
        };
        let axes = parts.len();
        let sides = self.statics.derive("box", &[universe], move |from| {
            let sides = bounding_box(from[0].list(), axes)?;
            Some(List::Ints(sides.iter().flat_map(|side| [side.low, side.size() as i64]).collect()).into())
        });
        let Some(sides) = sides else { return Ok(None) };
        let ranks = self.derived("ranks in box", &[universe, sides], |from| {
            let sides: Vec<i64> = scalars(from[1].list()).collect();
            let mut ranks = vec![255; 4 * sides.chunks(2).map(|side| side[1] as usize).product::<usize>()];
            for (member, rank) in from[0].iter().zip(0i32..) {
                let at = sides
                    .chunks(2)
                    .enumerate()
                    .fold(0, |at, (axis, side)| at * side[1] + (coordinate(&member, axis) - side[0]));
                ranks[4 * at as usize..][..4].copy_from_slice(&rank.to_ne_bytes());
            }
            Some(bytes(ranks))
        })?;
        let (mut index, mut is_inside) = (ZERO, ONE);
        for (axis, part) in parts.iter().enumerate() {
            let mut side = |which: usize, range| -> Flow<Num> {
                let id = self.derived(&format!("entry {}", 2 * axis + which), &[sides], move |from| {
                    Some(from[0].list().at(2 * axis + which))
                })?;
                Ok(self.static_word(id, 0, range))
            };
            let (low, size) = (side(0, Interval::ALL)?, side(1, LENGTHS)?);
            let n = self.num(part, ty.fields().get(axis).unwrap_or(ty))?;
            let (along, scaled) = (self.minus(n, low), self.times(index, size));
            let fits = self.compare(IntCC::UnsignedLessThan, along, size);
            (index, is_inside) = (self.plus(scaled, along), self.and(is_inside, fits));
        }
        let count = self.size_of(universe);
        let is_full = self.statics.is_fixed(ranks) && self.statics.values[ranks].size() as i64 == 4 * count.range.high;
        let rank = if is_full {
            index.within(Interval::new(0, count.range.high - 1))
        } else {
            let index = self.choose(is_inside, index, ZERO);
            self.read_column(ranks, index, 4, Interval::new(-1, count.range.high - 1))
        };
        Ok(Some(self.choose(is_inside, rank, Num::constant(-1))))
    }
}
