//! Finds a value in an ascending static list, in the quickest way that its form allows.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::numbers::{ONE, ZERO};
use super::statics::{Id, has_failed};
use super::tables::{SMALL_TABLE, bytes, image_of};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::types::Type;
use crate::value::{Keys, List, Value};
use cranelift_codegen::ir::condcodes::IntCC;

/// Whether some scalars or tuples of them fill enough of the box round them for a table of it.
fn fill_their_box(keys: &Keys) -> bool {
    keys.volume() <= (64 * keys.columns[0].len()).clamp(SMALL_TABLE, 1 << 26) as u64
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
                    let (entries, members) = (from[0].list(), from[1].list());
                    let number = |rank: Option<usize>| Value::Int(rank.map_or(-1, |rank| rank as i64));
                    match entries {
                        List::Values(values) if values.iter().any(has_failed) => {
                            image_of(entries, |entry| Some(number(members.rank(&entry))))
                        }
                        _ => List::collect(members.ranks(entries).map(number)).ok().map(Value::from),
                    }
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

    /// Appends the scalars of a value. Gives whether it is made of nothing else.
    fn scalars_of(&mut self, value: &Val, ty: &Type, scalars: &mut Vec<Num>) -> Flow<bool> {
        let is_plain = |ty: &Type| ty.is_scalar() || !ty.fields().is_empty();
        if ty.any(&mut |inner| !is_plain(inner)) {
            return Ok(false);
        }
        if ty.is_scalar() {
            scalars.push(self.num(value, ty)?);
            return Ok(true);
        }
        let mut parts = self.parts(value, ty)?.into_iter().zip(ty.fields());
        parts.try_fold(true, |_, (part, ty)| self.scalars_of(&part, ty, scalars))
    }

    /// The rank of a scalar or a tuple of them, or -1, by a table of the box round the universe.
    fn rank_in_box(&mut self, universe: Id, value: &Val, ty: &Type) -> Flow<Option<Num>> {
        let mut parts = Vec::new();
        if !self.scalars_of(value, ty, &mut parts)? {
            return Ok(None);
        }
        let axes = parts.len();
        let sides = self.statics.derive("box", &[universe], move |from| {
            let sides = match from[0].size() {
                0 => vec![(0, 0); axes],
                _ => Keys::of(from[0].list()).filter(fill_their_box)?.sides,
            };
            Some(List::Ints(sides.iter().flat_map(|(low, high)| [*low, high - low + 1]).collect()).into())
        });
        let Some(sides) = sides else { return Ok(None) };
        let ranks = self.derived("ranks in box", &[universe], |from| {
            let Some(keys) = Keys::of(from[0].list()) else {
                return (from[0].size() == 0).then(|| bytes(vec![255; 4]));
            };
            let mut ranks =
                crate::limits::filled(255, 4 * fill_their_box(&keys).then(|| keys.volume())? as usize).ok()?;
            for (place, rank) in keys.places_in(&keys.sides).into_iter().zip(0i32..) {
                ranks[4 * place as usize..][..4].copy_from_slice(&rank.to_ne_bytes());
            }
            Some(bytes(ranks))
        })?;
        let (mut index, mut is_inside) = (ZERO, ONE);
        for (axis, n) in parts.into_iter().enumerate() {
            let mut side = |which: usize, range| -> Flow<Num> {
                let id = self.derived(&format!("entry {}", 2 * axis + which), &[sides], move |from| {
                    Some(from[0].list().at(2 * axis + which))
                })?;
                Ok(self.static_word(id, 0, range))
            };
            let (low, size) = (side(0, Interval::ALL)?, side(1, LENGTHS)?);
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
