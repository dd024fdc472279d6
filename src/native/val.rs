//! The forms that a value takes in native code. With only its ranges read, a [`Val`] also serves as a template.

use super::statics::Id;
use crate::analysis::Interval;
use crate::layout::{Field, Frame, Scalar};
use crate::types::Type;
use crate::value::{Extent, Grid, List, MANY_TUPLES, Set, Value};
use cranelift_codegen::ir;
use std::sync::Arc;

/// A 64-bit number, and what is proved of it. A constant needs no register.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Num {
    pub register: Option<ir::Value>,
    pub range: Interval,
}

impl Num {
    pub const fn constant(n: i64) -> Num {
        Num { register: None, range: Interval::point(n) }
    }

    pub fn new(register: ir::Value, range: Interval) -> Num {
        Num { register: (range.low != range.high).then_some(register), range }
    }

    pub fn known(self) -> Option<i64> {
        self.range.single()
    }

    /// The same number, now known to lie in `range`. If it cannot, the code that follows never runs.
    pub fn within(self, range: Interval) -> Num {
        let range = self.range.meet(range).unwrap_or(Interval::point(range.low));
        Num { register: self.register.filter(|_| range.low != range.high), range }
    }
}

impl From<usize> for Num {
    fn from(n: usize) -> Num {
        Num::constant(n as i64)
    }
}

/// A position near a member of a set of cells.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub set: Id,
    pub frame: Frame,
    /// The member's number in the frame.
    pub number: Num,
    /// Along each axis, within the margin.
    pub offset: Vec<Num>,
    /// Whether the position itself is a member, as long as the move is alive.
    pub is_checked: bool,
}

/// A list in one word, of scalars or of places in another list. The bits past its end are zero.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Packed {
    pub word: Num,
    pub length: Num,
    pub bits: usize,
    pub low: i64,
    pub elements: Interval,
    /// The ascending list in which the elements are places, if they are.
    pub letters: Option<Id>,
    /// The variable of whose domain it is known to be a permutation.
    pub permutes: Option<usize>,
}

/// A list in scratch memory.
#[derive(Debug, Clone, PartialEq)]
pub struct Stored {
    pub address: Num,
    pub length: Num,
    /// Its capacity, if nothing else refers to it, so that it may be changed in place.
    pub room: Option<Num>,
    pub element: Arc<Val>,
    /// Whether an element is one byte. Otherwise it is a word for each leaf.
    pub is_bytes: bool,
}

#[derive(Debug, Clone, PartialEq, Default)]
pub enum Val {
    /// No value yet.
    #[default]
    Unset,
    None,
    Num(Num),
    Static(Id),
    /// An entry of a static list.
    Pick(Id, Num),
    Cell(Arc<Cell>),
    Tuple(Arc<[Val]>),
    /// Whether there is a value, and that value.
    Maybe(Num, Arc<Val>),
    /// A list, element by element.
    Items(Arc<[Val]>),
    /// The first int and the count.
    Range(Num, Num),
    /// A part of a static list: its start and its length.
    Slice(Id, Num, Num),
    Packed(Packed),
    Stored(Stored),
    Grid(Extent, Arc<Val>),
    /// A set: a bit for each entry of an ascending static list.
    Bits(Id, Arc<[Num]>),
    /// An interpreter's value, by its place in the pool.
    Boxed(Num),
}

impl Stored {
    pub fn stride(&self) -> usize {
        if self.is_bytes { 1 } else { 8 * self.element.leaves().len() }
    }
}

impl Val {
    pub fn int(n: i64) -> Val {
        Val::Num(Num::constant(n))
    }

    /// The longest loop over this list that is written out. Separate items are cheap to read only at known places.
    pub fn most_unrolled(&self) -> usize {
        if matches!(self, Val::Items(_)) { usize::MAX } else { 4 }
    }

    /// The same form with each of its numbers replaced, in order.
    pub fn map(&self, f: &mut dyn FnMut(Num) -> Num) -> Val {
        match self {
            Val::Unset | Val::None | Val::Static(_) => self.clone(),
            Val::Num(n) => Val::Num(f(*n)),
            Val::Boxed(n) => Val::Boxed(f(*n)),
            Val::Pick(table, index) => Val::Pick(*table, f(*index)),
            Val::Cell(cell) => Val::Cell(Arc::new(Cell {
                number: f(cell.number),
                offset: cell.offset.iter().map(|n| f(*n)).collect(),
                ..**cell
            })),
            Val::Tuple(parts) => Val::Tuple(parts.iter().map(|part| part.map(f)).collect()),
            Val::Items(items) => Val::Items(items.iter().map(|item| item.map(f)).collect()),
            Val::Maybe(is, inner) => Val::Maybe(f(*is), Arc::new(inner.map(f))),
            Val::Range(first, count) => Val::Range(f(*first), f(*count)),
            Val::Slice(table, start, length) => Val::Slice(*table, f(*start), f(*length)),
            Val::Packed(list) => Val::Packed(Packed { word: f(list.word), length: f(list.length), ..*list }),
            Val::Stored(list) => Val::Stored(Stored {
                address: f(list.address),
                length: f(list.length),
                room: list.room.map(f),
                ..list.clone()
            }),
            Val::Grid(extent, cells) => Val::Grid(*extent, Arc::new(cells.map(f))),
            Val::Bits(universe, words) => Val::Bits(*universe, words.iter().map(|word| f(*word)).collect()),
        }
    }

    pub fn leaves(&self) -> Vec<Num> {
        let mut leaves = Vec::new();
        self.map(&mut |leaf| (leaves.push(leaf), leaf).1);
        leaves
    }

    /// Gives the leaves of a value that has this form, which must be made of numbers, tuples and optionals.
    pub fn write(&self, value: &Value, put: &mut impl FnMut(i64)) {
        match self {
            Val::Tuple(parts) if value.is_none() => parts.iter().for_each(|part| part.write(value, put)),
            Val::Tuple(parts) => parts.iter().zip(value.fields()).for_each(|(part, field)| part.write(field, put)),
            Val::Maybe(_, inner) => {
                put((!value.is_none()).into());
                inner.write(value, put);
            }
            _ => put(value.scalar().unwrap_or(0)),
        }
    }

    /// Without its registers, for comparing forms.
    pub fn template(&self) -> Val {
        self.map(&mut |leaf| Num { register: None, ..leaf })
    }

    /// Calls `visit` on this and every form inside it.
    pub fn walk(&self, visit: &mut dyn FnMut(&Val)) {
        visit(self);
        match self {
            Val::Tuple(parts) | Val::Items(parts) => parts.iter().for_each(|part| part.walk(visit)),
            Val::Maybe(_, inner) | Val::Grid(_, inner) | Val::Stored(Stored { element: inner, .. }) => {
                inner.walk(visit)
            }
            _ => {}
        }
    }

    pub fn has_part(&self, test: impl Fn(&Val) -> bool) -> bool {
        let mut has = false;
        self.walk(&mut |part| has |= test(part));
        has
    }

    /// A further reference to the value, through which nothing may be changed in place.
    pub fn shared(&self) -> Val {
        match self {
            Val::Stored(list) => Val::Stored(Stored { room: None, ..list.clone() }),
            Val::Grid(extent, cells) => Val::Grid(*extent, Arc::new(cells.shared())),
            Val::Maybe(is, inner) => Val::Maybe(*is, Arc::new(inner.shared())),
            Val::Tuple(parts) => Val::Tuple(parts.iter().map(Val::shared).collect()),
            Val::Items(items) => Val::Items(items.iter().map(Val::shared).collect()),
            _ => self.clone(),
        }
    }
}

pub fn element_of(ty: &Type) -> Type {
    ty.present().element().unwrap_or(Type::Never)
}

/// Turns what native code holds back into values.
pub struct Reader<'a> {
    pub statics: &'a [Value],
    pub pool: &'a [Value],
}

impl Reader<'_> {
    /// # Safety
    /// `first` must point to the leaves of `length` values of this form and type, which lie `stride` words apart.
    unsafe fn column(&self, form: &Val, ty: &Type, mut first: *const i64, stride: usize, length: usize) -> List {
        let places = (0..length).map(move |index| first.wrapping_add(index * stride));
        // SAFETY: each place has the leaves of this form, and those of a tuple's parts follow one another.
        unsafe {
            match form {
                Val::Num(_) if *ty == Type::Int => List::Ints(places.map(|at| at.read_unaligned()).collect()),
                Val::Pick(table, _) => {
                    self.statics[*table].list().gathered(places.map(|at| at.read_unaligned() as usize))
                }
                Val::Tuple(parts) if length >= MANY_TUPLES && !parts.is_empty() => {
                    let columns = parts.iter().zip(ty.present().fields()).map(|(part, ty)| {
                        let after = first.wrapping_add(part.leaves().len());
                        self.column(part, ty, std::mem::replace(&mut first, after), stride, length)
                    });
                    List::columns(columns)
                }
                _ => List::packed(places.map(|mut at| self.read(form, ty, &mut at)).collect()),
            }
        }
    }

    /// # Safety
    /// `words` must point to the leaves of a value of this form and type; it is moved past them.
    pub unsafe fn read(&self, form: &Val, ty: &Type, words: &mut *const i64) -> Value {
        // SAFETY: each form takes exactly its own leaves, in the order of `Val::map`, and a stored list's address
        // leads to `length` elements of its form.
        unsafe {
            let mut next = || (words.read_unaligned(), *words = words.add(1)).0;
            let (ty, scalar) = (ty.present(), |ty: &Type, n| Scalar::of(ty.present()).unwrap_or(Scalar::Int).value(n));
            match form {
                Val::Unset | Val::None => Value::None,
                Val::Static(id) => self.statics[*id].clone(),
                Val::Num(_) => scalar(ty, next()),
                Val::Boxed(_) => self.pool[next() as usize].clone(),
                Val::Pick(table, _) => self.statics[*table].list().at(next() as usize),
                Val::Cell(cell) => {
                    let member = cell.frame.position(next() as usize);
                    Value::Tuple(member.fields().iter().map(|part| Value::Int(part.int() + next())).collect())
                }
                Val::Tuple(parts) => {
                    Value::Tuple(parts.iter().zip(ty.fields()).map(|(part, ty)| self.read(part, ty, words)).collect())
                }
                Val::Items(items) => {
                    List::packed(items.iter().map(|item| self.read(item, &element_of(ty), words)).collect()).into()
                }
                Val::Maybe(_, inner) if next() != 0 => self.read(inner, ty, words),
                Val::Maybe(_, inner) => (*words = words.add(inner.leaves().len()), Value::None).1,
                Val::Range(..) => match (next(), next()) {
                    (_, 0) => List::default().into(),
                    (first, count) => List::Range(first, first + (count - 1)).into(),
                },
                Val::Slice(table, ..) => {
                    let (start, length) = (next() as usize, next() as usize);
                    self.statics[*table].list().slice(start..start + length).into()
                }
                Val::Packed(list) => {
                    let (word, length, element) = ([next() as u64], next() as usize, element_of(ty));
                    let at = |index| match (Field { at: index * list.bits, bits: list.bits }.read(&word), list.letters)
                    {
                        (place, Some(letters)) => self.statics[letters].list().at(place as usize),
                        (number, None) => scalar(&element, list.low.wrapping_add(number as i64)),
                    };
                    List::packed((0..length).map(at).collect()).into()
                }
                Val::Stored(list) => {
                    let (at, length, element) = (next() as *const i64, next() as usize, element_of(ty));
                    list.room.inspect(|_| _ = next());
                    match crate::value::Small::of(&scalar(&element, 0)) {
                        _ if length == 0 => List::default().into(),
                        Some((kind, _)) if list.is_bytes => {
                            List::Bytes(kind, std::slice::from_raw_parts(at.cast(), length).to_vec()).into()
                        }
                        _ => self.column(&list.element, &element, at, list.stride() / 8, length).into(),
                    }
                }
                Val::Grid(extent, cells) => {
                    Grid { extent: *extent, cells: self.read(cells, &Type::list(element_of(ty)), words).list().clone() }
                        .into()
                }
                Val::Bits(universe, bits) => {
                    let first = *words;
                    *words = first.add(bits.len());
                    let word = |index| if index < bits.len() { first.add(index).read_unaligned() as u64 } else { 0 };
                    Set::of_bits(&self.statics[*universe], word).into()
                }
            }
        }
    }
}
