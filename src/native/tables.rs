//! Static lists as tables. A value that is one of few is held as its place in a list of them, and a function of
//! such values becomes another list, worked out beforehand: a neighbour table, say, or a map's values by rank.

use super::compiler::{Compiler, Flow, LENGTHS};
use super::numbers::{ZERO, range_of};
use super::statics::{FAILED, Id, has_failed};
use super::val::{Num, Val};
use crate::analysis::Interval;
use crate::layout::Scalar;
use crate::library::Op;
use crate::types::Type;
use crate::value::{List, MANY_TUPLES, Map, Set, Small, Value};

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
            let members = List::collect(from[0].iter().filter(|member| !has_failed(member))).ok()?;
            Some(Set::of_list(&members).ok()?.listed().ok()?.into())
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
                    let subsets = (0..1 << from[0].size()).map(|mask| Set::of_bits(&from[0], |_| mask).into());
                    Some(List::Values(subsets.collect()).into())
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
}
