//! Static lists as tables. A value that is one of few is held as its place in a list of them, and a function of
//! such values becomes another list, worked out beforehand: a neighbour table, say, or a map's values by rank.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::numbers::{ONE, ZERO, range_of};
use super::statics::{FAILED, Id, has_failed};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::layout::Scalar;
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, MANY_TUPLES, Map, Set, Small, Value};
use cranelift_codegen::ir::condcodes::IntCC;
use std::collections::BTreeSet;

/// The most entries in a table that combines several values, or that is made again for each question.
pub const SMALL_TABLE: usize = 4096;
pub const WORDS: Interval = Interval::new(i32::MIN as i64, i32::MAX as i64);
pub const BYTES: Interval = Interval::new(0, 255);

pub fn bytes(bytes: Vec<u8>) -> Value {
    List::Bytes(Small::Int, bytes).into()
}

/// `f` of each entry, with [`FAILED`] where there is none.
pub fn image_of(table: &List, f: impl Fn(Value) -> Option<Value>) -> Option<Value> {
    let each = |entry| if has_failed(&entry) { FAILED } else { f(entry).unwrap_or(FAILED) };
    List::collect(table.iter().map(each)).ok().map(Value::from)
}

/// A table's scalars, in `width` bytes each, unless one lies outside `class`.
fn column(table: &Value, class: Interval, width: usize) -> Option<Value> {
    let list = table.list();
    let is_in_class = || list.ends().is_some_and(|(low, high)| class.covers(Interval::new(low, high)));
    if matches!((list, width), (List::Bytes(..), 1) | (List::Ints(_), 8))
        || (matches!(list, List::Shorts(_)) && width == 4 && is_in_class())
    {
        return Some(table.clone());
    }
    let mut packed = crate::limits::filled(0, list.len() * width).ok()?;
    if let (List::Ints(ints), 4) = (list, width) {
        packed.as_chunks_mut().0.iter_mut().zip(ints).for_each(|(place, &n)| *place = (n as i32).to_ne_bytes());
        return ints.iter().all(|n| (class.low..=class.high).contains(n)).then(|| bytes(packed));
    }
    for (place, value) in packed.chunks_exact_mut(width).zip(list.iter()) {
        let n = value.scalar().map_or(Some(0), |n| class.covers(Interval::point(n)).then_some(n))?;
        match width {
            1 => place[0] = n as u8,
            4 => place.copy_from_slice(&(n as i32).to_ne_bytes()),
            _ => place.copy_from_slice(&n.to_ne_bytes()),
        }
    }
    Some(bytes(packed))
}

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
    pub fn wrap(&self, id: Id) -> Val {
        match &self.statics.values[id] {
            _ if !self.statics.is_fixed(id) => Val::Static(id),
            Value::None => Val::None,
            value => value.scalar().map_or(Val::Static(id), Val::int),
        }
    }

    pub fn constant(&mut self, value: &Value, ty: &Type) -> Val {
        value.scalar().map(Val::int).unwrap_or_else(|| {
            let id = self.statics.constant(value.clone(), ty);
            self.wrap(id)
        })
    }

    pub fn as_static(&mut self, value: &Val, ty: &Type) -> Option<Id> {
        match value {
            Val::Static(id) => Some(*id),
            Val::None => Some(self.statics.constant(Value::None, ty)),
            Val::Num(n) => Some(self.statics.constant(Scalar::of(ty.present())?.value(n.known()?), ty)),
            _ => None,
        }
    }

    /// Like `Statics::derive`, for a recipe that fails only for want of memory.
    pub fn derived(
        &mut self,
        name: &str,
        from: &[Id],
        recipe: impl Fn(&[Value]) -> Option<Value> + Send + Sync + 'static,
    ) -> Flow<Id> {
        self.statics.derive(name, from, recipe).map_or_else(|| self.fail(), Ok)
    }

    pub fn size_of(&mut self, id: Id) -> Num {
        self.static_word(id, 1, LENGTHS)
    }

    /// A static collection's elements, as a list.
    pub fn listed(&mut self, id: Id) -> Flow<Id> {
        match self.statics.values[id] {
            Value::List(_) => Ok(id),
            Value::Grid(_) => self.derived("list", &[id], |from| Some(from[0].grid().cells.clone().into())),
            Value::Set(_) => self.derived("list", &[id], |from| Some(from[0].set().listed().ok()?.into())),
            _ => self.derived("list", &[id], |from| match &from[0] {
                Value::Map(map)
                    if let Map::States(table) = &**map
                        && table.size() >= MANY_TUPLES =>
                {
                    Some(
                        List::columns([table.keys().ok()?, Op::Values.apply(&mut from.to_vec()).ok()?.list().clone()])
                            .into(),
                    )
                }
                other => Some(List::packed(other.to_vec().ok()?).into()),
            }),
        }
    }

    /// The distinct entries of a static collection, ascending.
    pub fn distinct(&mut self, id: Id) -> Flow<Id> {
        if matches!(self.statics.values[id], Value::Set(_)) || self.is_range(id) {
            return self.listed(id);
        }
        if self.statics.distinct.contains(&id) {
            return Ok(id);
        }
        let members = self.derived("distinct", &[id], |from| {
            let members: BTreeSet<Value> =
                from[0].to_vec().ok()?.into_iter().filter(|member| !has_failed(member)).collect();
            Some(List::packed(members.into_iter().collect()).into())
        })?;
        self.statics.distinct.push(members);
        Ok(members)
    }

    pub fn is_range(&mut self, id: Id) -> bool {
        self.statics.rely_on(
            "is a range",
            &[id],
            |from| matches!(&from[0], Value::List(list) if matches!(**list, List::Range(..))),
        )
    }

    /// A static range's first int and its count, which is unsigned.
    pub fn range_parts(&mut self, id: Id) -> (Num, Num) {
        let [first, count] = self.statics.words[id].map(|word| word as i64);
        let mut guess = |which: usize, now: i64, guesses: &[(&str, Interval)]| {
            let holds = |&&(name, range): &&(&str, Interval)| {
                let fits = move |value: &Value| match (which, value.list()) {
                    (0, List::Range(first, _)) => range.covers(Interval::point(*first)),
                    _ => range.covers(Interval::point(value.size() as i64)),
                };
                range.covers(Interval::point(now)) && self.statics.bet_on(name, id, fits)
            };
            let range = guesses.iter().find(holds).map_or(Interval::ALL, |(_, range)| *range);
            self.static_word(id, which, range)
        };
        let usual = Interval::point(first.clamp(0, 2));
        (guess(0, first, &[("starts alike", usual), ("starts low", WORDS)]), guess(1, count, &[("is short", LENGTHS)]))
    }

    /// A scalar. Small inputs are taken to stay small, which spares most checks for overflow.
    pub fn num(&mut self, value: &Val, ty: &Type) -> Flow<Num> {
        match value {
            Val::Num(n) => Ok(*n),
            Val::Static(id) => {
                let guesses = [("is natural", Interval::new(0, WORDS.high)), ("is small", WORDS)]
                    .into_iter()
                    .filter(|_| *ty == Type::Int);
                let mut holds = |&(name, range): &(&str, Interval)| {
                    self.statics.bet_on(name, *id, move |n| range.covers(Interval::point(n.scalar().unwrap_or(0))))
                };
                let range = guesses.into_iter().find(&mut holds).map_or(range_of(ty), |(_, range)| range);
                Ok(self.static_word(*id, 0, range))
            }
            Val::Pick(table, index) => self.entry(*table, *index),
            Val::Maybe(_, inner) => self.num(inner, ty),
            Val::Boxed(_) => match self
                .call_out("a lookup", &[(value, ty)], &Type::Int, |values, _| values[0].scalar().map(Value::Int))?
            {
                Val::Num(n) => Ok(n.within(range_of(ty))),
                _ => self.fail(),
            },
            _ => self.fail(),
        }
    }

    /// An entry of a table of scalars.
    pub fn entry(&mut self, table: Id, index: Num) -> Flow<Num> {
        if self.is_range(table) {
            let (first, count) = self.range_parts(table);
            let index =
                if count.range.low >= 0 { index.within(Interval::new(0, count.range.high.max(1) - 1)) } else { index };
            return Ok(self.plus(first, index));
        }
        let is_bytes = matches!(self.statics.values[table].list(), List::Bytes(..));
        let found = if is_bytes && !self.statics.is_fixed(table) { BYTES } else { self.ends(table) };
        // Narrowing a long list takes longer than it saves.
        let is_vast = matches!(self.statics.values[table].list(), List::Ints(ints) if ints.len() > 1 << 19)
            && self.statics.is_fixed(table);
        let classes = [(BYTES, 1), (Interval::new(0, WORDS.high), 4), (WORDS, 4)].into_iter();
        let narrow = classes.filter(|(class, _)| class.covers(found) && !is_vast).find_map(|(class, width)| {
            let column =
                self.statics.guess(&format!("column {class:?}"), table, move |from| column(&from[0], class, width));
            Some((column?, class, width))
        });
        let (column, class, width) = match narrow {
            Some(narrow) => narrow,
            None => (self.derived("column", &[table], |from| column(&from[0], Interval::ALL, 8))?, Interval::ALL, 8),
        };
        Ok(self.read_column(column, index, width, if self.statics.is_fixed(table) { found } else { class }))
    }

    /// The least and the greatest scalar that a table has now. A long one is scanned only once.
    pub fn ends(&mut self, table: Id) -> Interval {
        let ends = |from: &[Value]| from[0].list().ends().map(|(low, high)| Value::position(&[low, high]));
        let ends = self.statics.derive("ends", &[table], ends).map(|ends| self.statics.values[ends].fields());
        ends.map_or(Interval::point(0), |ends| Interval::new(ends[0].int(), ends[1].int()))
    }

    pub fn read_column(&mut self, column: Id, index: Num, width: usize, range: Interval) -> Num {
        let (base, offset) = (self.static_word(column, 0, Interval::ALL), self.times(index, width.into()));
        let address = self.plus(base, offset);
        self.load_static(address, width, range)
    }

    pub fn pick(&mut self, table: Id, index: Num, ty: &Type) -> Flow {
        let Some(place) = index.known() else { return Ok(Val::Pick(table, index)) };
        let at = move |from: &[Value]| {
            from[0].list().place(place).map(|place| from[0].list().at(place)).filter(|value| !has_failed(value))
        };
        match self.statics.is_fixed(table).then(|| at(&self.statics.values[table..=table])) {
            Some(Some(value)) => Ok(self.constant(&value, ty)),
            Some(None) => self.fail(),
            None => Ok(Val::Pick(table, index)),
        }
    }

    /// The table of `f` of each entry, given some other static values. Where it fails the entry is [`FAILED`].
    pub fn image(
        &mut self,
        name: &str,
        table: Id,
        others: &[Id],
        f: impl Fn(Value, &[Value]) -> Option<Value> + Send + Sync + 'static,
    ) -> Flow<Id> {
        let image = self.derived(name, &[&[table], others].concat(), move |from| {
            image_of(from[0].list(), |entry| f(entry, &from[1..]))
        })?;
        self.statics.set_root(image, table);
        Ok(image)
    }

    /// An entry of a table that may have failed.
    fn checked_pick(&mut self, table: Id, index: Num, ty: &Type) -> Flow {
        let is_sound = |table: &Value| !matches!(table.list(), List::Values(values) if values.iter().any(has_failed));
        if !self.statics.bet_on("is sound", table, is_sound) {
            let soundness = self.derived("soundness", &[table], |from| {
                Some(bytes(from[0].iter().map(|entry| (!has_failed(&entry)).into()).collect()))
            })?;
            let is_sound = self.read_column(soundness, index, 1, Interval::BIT);
            self.expect(is_sound)?;
        }
        self.pick(table, index, ty)
    }

    /// The value as an entry of a table, if it is one of few enough.
    pub fn as_pick(&mut self, value: &Val, ty: &Type) -> Flow<Option<(Id, Num)>> {
        Ok(match value {
            Val::Pick(table, index) => Some((*table, *index)),
            Val::Num(n)
                if n.range.size() <= SMALL_TABLE
                    && let Some(kind) = Scalar::of(ty.present()) =>
            {
                let Interval { low, high } = n.range;
                let name = format!("{kind:?} {low}..={high}");
                let all = move |_: &[Value]| {
                    Some(
                        if kind == Scalar::Int {
                            List::Range(low, high)
                        } else {
                            List::packed((low..=high).map(|n| kind.value(n)).collect())
                        }
                        .into(),
                    )
                };
                Some((self.derived(&name, &[], all)?, self.minus(*n, Num::constant(low))))
            }
            Val::Cell(cell) if cell.is_member() && self.statics.values[cell.set].size() <= 16 * SMALL_TABLE => {
                let members = self.listed(cell.set)?;
                let (rank, is_there) = self.locate(members, value, ty.present())?;
                self.expect(is_there)?;
                Some((members, self.placed(members, rank)))
            }
            Val::Bits(universe, words)
                if self.statics.is_fixed(*universe) && self.statics.values[*universe].size() <= 10 =>
            {
                let subsets = self.derived("subsets", &[*universe], |from| {
                    let subset = |mask: usize| {
                        Set::Tree(
                            from[0]
                                .iter()
                                .enumerate()
                                .filter(|(bit, _)| mask >> bit & 1 == 1)
                                .map(|(_, member)| member)
                                .collect(),
                        )
                    };
                    Some(List::Values((0..1 << from[0].size()).map(|mask| subset(mask).into()).collect()).into())
                })?;
                Some((subsets, words[0]))
            }
            Val::Tuple(_) | Val::Cell(_) => {
                let parts = self.parts(value, ty)?;
                let inputs: Vec<_> = parts.iter().zip(ty.present().fields()).collect();
                match self.tabulate("tuple", &inputs, ty, |parts| Op::Tuple.apply(parts).ok())? {
                    Some(Val::Pick(table, index)) => Some((table, index)),
                    _ => None,
                }
            }
            _ => None,
        })
    }

    /// `f` of some values by a table, if they have few enough combinations.
    pub fn tabulate(
        &mut self,
        name: &str,
        inputs: &[(&Val, &Type)],
        ty: &Type,
        f: impl Fn(&mut [Value]) -> Option<Value> + Send + Sync + 'static,
    ) -> Flow<Option<Val>> {
        // Inputs that are entries at the same place of parallel tables share an axis.
        let (mut axes, mut from, mut axis_of) = (Vec::<(Id, Num)>::new(), Vec::new(), Vec::new());
        for (value, ty) in inputs {
            if let Some(id) = self.as_static(value, ty) {
                from.push(id);
                axis_of.push(None);
                continue;
            }
            let Some((table, index)) = self.as_pick(value, ty)? else { return Ok(None) };
            let known = axes
                .iter()
                .position(|&(other, at)| self.statics.root(other) == self.statics.root(table) && at == index);
            axis_of.push(Some(known.unwrap_or(axes.len())));
            axes.extend(known.is_none().then_some((table, index)));
            from.push(table);
        }
        let is_fixed = from.iter().all(|&id| self.statics.is_fixed(id));
        let is_cheap = name.starts_with("field") || name.starts_with("PathCost");
        let most = match axes.len() {
            1 if is_cheap => usize::MAX,
            1 if is_fixed => 64 * SMALL_TABLE,
            _ => SMALL_TABLE,
        };
        let (count, layout) = (axes.len(), axis_of.clone());
        let made = self.statics.derive(&format!("{name} {axis_of:?}"), &from, move |from| {
            let size =
                |axis| layout.iter().position(|&other| other == Some(axis)).map_or(1, |input| from[input].size());
            let sizes: Vec<usize> = (0..count).map(size).collect();
            let total =
                sizes.iter().try_fold(1usize, |total, &size| total.checked_mul(size)).filter(|&total| total <= most)?;
            let (mut entries, mut arguments, mut weight) = (List::default(), from.to_vec(), 0);
            for number in 0..total {
                for ((argument, source), axis) in arguments.iter_mut().zip(from).zip(&layout) {
                    let along = |axis: usize| {
                        if count == 1 {
                            number
                        } else {
                            number / sizes[axis + 1..].iter().product::<usize>() % sizes[axis]
                        }
                    };
                    *argument = axis.map_or_else(|| source.clone(), |axis| source.list().at(along(axis)));
                }
                let entry = if arguments.iter().any(has_failed) { FAILED } else { f(&mut arguments).unwrap_or(FAILED) };
                weight += entry.size();
                (is_cheap || weight <= 1 << 22).then_some(())?;
                entries.push(entry).ok()?;
            }
            crate::limits::poll().ok().map(|()| entries.into())
        });
        let is_partial = |table: &Id| {
            name.starts_with("whole") && self.statics.values[*table].iter().any(|entry| has_failed(&entry))
        };
        let Some(table) = made.filter(|table| !is_partial(table)) else { return Ok(None) };
        if let [(only, _)] = axes[..] {
            self.statics.set_root(table, only);
        }
        let index = axes.iter().fold(ZERO, |index, &(axis, at)| {
            let size = self.size_of(axis);
            let scaled = self.times(index, size);
            self.plus(scaled, at)
        });
        self.checked_pick(table, index, ty).map(Some)
    }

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
        let (index, count) = (self.choose(is_inside, index, ZERO), self.size_of(universe));
        let rank = self.read_column(ranks, index, 4, Interval::new(-1, count.range.high - 1));
        Ok(Some(self.choose(is_inside, rank, Num::constant(-1))))
    }
}
